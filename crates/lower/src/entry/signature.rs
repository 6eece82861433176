//! Flattens an entry point's parameters into stage variables. Whether their semantics are right is not
//! decided here.

use crate::context::Context;
use crate::error::Error;
use crate::inline_spirv;
use crate::value::{Scatter, Step};
use hlslc_ir::{
    Global, GlobalId, Interpolation, MatrixOrder, Module, Rate, Role, SignaturePoint, StageVariable, Storage,
    SystemValue, Type, TypeId,
};
use hlslc_sema::{self as sema, Annotations, AttributeKind, Qualifiers};
use hlslc_source::{Span, Symbol, sym};
use std::rc::Rc;

/// The most variables that one entry point may have. No API allows nearly as many.
const MAX_VARIABLES: u32 = 1024;

/// A parameter, a result or a field.
#[derive(Clone, Copy)]
pub struct Declared<'p> {
    pub name: Symbol,
    pub span: Span,
    pub ty: sema::TypeId,
    pub annotations: &'p Annotations,
}

#[derive(Clone, Copy)]
struct Semantic {
    name: Symbol,
    index: u32,
    shows_index: bool,
    /// A variable has taken an earlier index of it.
    is_continued: bool,
    span: Span,
}

/// What a struct hands down to its fields.
#[derive(Clone, Copy, Default)]
struct Inherited {
    interpolation: Interpolation,
    is_precise: bool,
    /// Added to the index of a field's own semantic, in an array of structs.
    element: u32,
}

#[derive(Default)]
pub struct Signature {
    pub inputs: Vec<GlobalId>,
    pub outputs: Vec<GlobalId>,
    /// Both, in the order in which they were made.
    variables: Vec<GlobalId>,
    /// The variables before this are of an earlier phase of a hull shader, whose inputs a later one shares.
    phase_start: usize,
}

impl Signature {
    pub fn start_phase(&mut self) {
        self.phase_start = self.variables.len();
    }
}

/// Flattens one parameter or result.
pub struct Flattener<'a, 'c> {
    context: &'a mut Context<'c>,
    module: &'a mut Module,
    signature: &'a mut Signature,
    point: SignaturePoint,
    pub stream: u32,
    /// It names control points that an earlier phase has declared.
    pub is_second_view: bool,
    /// How many vertices or primitives there are, if each has its own value.
    count: Option<u32>,
    /// A semantic on an enclosing struct, which numbers all its fields.
    outer: Option<Semantic>,
    /// Likewise `[[vk::location]]`.
    location: Option<u32>,
}

impl<'a, 'c> Flattener<'a, 'c> {
    pub fn new(
        context: &'a mut Context<'c>,
        module: &'a mut Module,
        signature: &'a mut Signature,
        point: SignaturePoint,
    ) -> Self {
        Self {
            context,
            module,
            signature,
            point,
            stream: 0,
            is_second_view: false,
            count: None,
            outer: None,
            location: None,
        }
    }

    pub fn single(mut self, declared: Declared) -> Rc<Scatter> {
        self.flatten(declared, Inherited::default())
    }

    /// An array with one `declared` for each vertex or primitive.
    pub fn arrayed(mut self, declared: Declared, count: u32) -> Rc<Scatter> {
        self.count = Some(count);
        let element = self.context.types.lower(&mut self.module.types, declared.ty);
        let ty = self.module.types.intern(Type::Array(element, Some(count)));
        Rc::new(Scatter::Array(ty, self.flatten(declared, Inherited::default())))
    }

    fn semantic(&mut self, annotations: &Annotations) -> Option<Semantic> {
        let (written, span) = annotations.semantic?;
        let text = self.context.name(written);
        let name = text.trim_end_matches(|character: char| character.is_ascii_digit());
        let modern = modern_semantic(self.point, name).filter(|_| self.context.program.has_direct3d9_semantics);
        Some(Semantic {
            name: self.context.names.intern(modern.unwrap_or(name)),
            index: text[name.len()..].parse().unwrap_or(0),
            shows_index: name.len() < text.len(),
            is_continued: false,
            span,
        })
    }

    fn flatten(&mut self, declared: Declared, mut inherited: Inherited) -> Rc<Scatter> {
        let types = &self.context.program.types;
        let annotations = declared.annotations;
        if !annotations.interpolation.is_empty() {
            inherited.interpolation = annotations.interpolation;
        }
        inherited.is_precise |= annotations.qualifiers.contains(Qualifiers::PRECISE);
        let outer = (self.outer, self.location);
        if self.outer.is_none() {
            self.outer = self.semantic(annotations);
        }
        let location = annotations.attributes.get(AttributeKind::Location).and_then(|location| location.integer(0));
        self.location = location.or(self.location);
        let scatter = match types[types.innermost(declared.ty)] {
            sema::Type::Struct(_) => self.aggregate(declared, inherited, outer.0.is_none() && self.outer.is_none()),
            _ => self.leaf(declared, inherited, outer.0.is_none()),
        };
        self.outer = outer.0.and(self.outer);
        self.location = outer.1.and(self.location);
        scatter
    }

    fn aggregate(&mut self, declared: Declared, inherited: Inherited, has_own_semantics: bool) -> Rc<Scatter> {
        let types = &self.context.program.types;
        let ty = self.context.types.lower(&mut self.module.types, declared.ty);
        let mut parts = Vec::new();
        match types[declared.ty] {
            _ if self.signature.variables.len() > MAX_VARIABLES as usize
                || matches!(types[declared.ty], sema::Type::Array(_, Some(MAX_VARIABLES..))) =>
            {
                self.context.fail(declared.span, Error::TooMany("inputs and outputs", MAX_VARIABLES));
            }
            sema::Type::Array(element, Some(length)) => {
                let start = self.signature.variables.len();
                for index in 0..length {
                    let element_number = if has_own_semantics { inherited.element * length + index } else { 0 };
                    let inherited = Inherited { element: element_number, ..inherited };
                    parts.push(self.aggregate(Declared { ty: element, ..declared }, inherited, has_own_semantics));
                }
                self.link_elements(start, length);
            }
            sema::Type::Struct(id) => {
                for (index, field) in (0..).zip(&types.structs[id].fields) {
                    if self.context.types.slot(ty, index).member as usize == parts.len() {
                        let sema::Field { name, span, ty, ref annotations, .. } = *field;
                        parts.push(self.flatten(Declared { name, span, ty, annotations }, inherited));
                    }
                }
            }
            _ => self.context.fail(declared.span, Error::NotAStageValue(self.context.name(declared.name))),
        }
        Rc::new(Scatter::Parts(ty, parts))
    }

    /// Ties the variables of an array's later elements, which are those from `start`, to those of its first.
    fn link_elements(&mut self, start: usize, length: u32) {
        let variables = &self.signature.variables[start..];
        let (first, later) = variables.split_at(variables.len() / length.max(1) as usize);
        for (&variable, &first) in later.iter().zip(first.iter().cycle()) {
            let origin = self.module.stage_variable(first).continues.unwrap_or(first);
            variable_of(self.module, variable).continues = Some(origin);
        }
    }

    fn leaf(&mut self, declared: Declared, inherited: Inherited, is_own_semantic: bool) -> Rc<Scatter> {
        let Declared { name, span, annotations, .. } = declared;
        let ty = self.context.types.lower(&mut self.module.types, declared.ty);
        self.require_stage_type(declared, ty);
        let indices = self.module.types.line_count(ty, annotations.order);
        let unnamed = Semantic { name: sym::EMPTY, index: 0, shows_index: false, is_continued: false, span };
        let mut semantic = self.outer.unwrap_or(unnamed);
        if is_own_semantic {
            semantic.index = semantic.index.saturating_add(inherited.element.saturating_mul(indices));
        }
        let vulkan = |kind| annotations.attributes.get(kind);
        let mut variable = StageVariable {
            point: self.point,
            semantic: semantic.name,
            semantic_index: semantic.index,
            semantic_span: semantic.span,
            follows_previous: semantic.is_continued,
            shows_index: semantic.shows_index || semantic.index > 0 || !is_own_semantic,
            stream: self.stream,
            is_unmatched: self.is_second_view,
            interpolation: inherited.interpolation,
            is_precise: inherited.is_precise,
            location: self.location,
            blend_index: vulkan(AttributeKind::BlendIndex).and_then(|index| index.integer(0)),
            vulkan_builtin: vulkan(AttributeKind::Builtin).and_then(|builtin| builtin.text(0)),
            vulkan_builtin_span: vulkan(AttributeKind::Builtin).map_or(span, |builtin| builtin.span),
            decorations: inline_spirv::decorations(self.context, self.module, &annotations.attributes),
            ..StageVariable::default()
        };
        if !variable.is_vulkan_builtin() {
            interpret(&mut variable, self.context.names.name(semantic.name));
        }
        let count = self.count.filter(|_| variable.point == self.point);
        variable.rate = rate(&variable, count.is_some());
        if let Some(outer) = &mut self.outer {
            outer.index = outer.index.saturating_add(indices);
            outer.is_continued = true;
        }
        if let Some(location) = &mut self.location {
            *location = location.saturating_add(self.module.types.line_count(ty, MatrixOrder::RowMajor));
        }
        let ty = count.map_or(ty, |count| self.module.types.intern(Type::Array(ty, Some(count))));
        let global = self.find_twin(&variable, ty).unwrap_or_else(|| {
            let is_output = variable.point.is_output();
            let storage = if is_output { Storage::Output(variable.into()) } else { Storage::Input(variable.into()) };
            let global = self.module.globals.push(Global { name, span, ty, order: annotations.order, storage });
            self.signature.variables.push(global);
            if is_output { &mut self.signature.outputs } else { &mut self.signature.inputs }.push(global);
            global
        });
        Rc::new(Scatter::Leaf(global, count.map(|_| Step::Index(0)).into_iter().collect()))
    }

    fn require_stage_type(&mut self, declared: Declared, ty: TypeId) {
        let types = &self.module.types;
        let element = types.innermost(ty);
        let is_long = matches!(types[element], Type::Vector(_, 5..)) || matches!(types[ty], Type::Array(_, None));
        if is_long || types.scalar_of(element).is_none() && types.address_target(element).is_none() {
            self.context.fail(declared.span, Error::NotAStageValue(self.context.name(declared.name)));
        }
    }

    /// The same variable, where it may be named twice: in both phases of a hull shader, or as a value that the
    /// pipeline supplies.
    fn find_twin(&self, variable: &StageVariable, ty: TypeId) -> Option<GlobalId> {
        let Signature { variables, phase_start, .. } = &*self.signature;
        let candidates = if variable.point.is_supplied() { &variables[..] } else { &variables[..*phase_start] };
        let names = &self.context.names;
        candidates.iter().copied().rfind(|&global| {
            let other = self.module.stage_variable(global);
            let is_in_both_phases = (other.point, variable.point)
                == (SignaturePoint::HullIn, SignaturePoint::PatchConstantIn)
                && variable.point.role(variable.system_value).is_some();
            (other.point == variable.point || is_in_both_phases)
                && self.module.globals[global].ty == ty
                && other.semantic_index == variable.semantic_index
                && variable.semantic != sym::EMPTY
                && names.name(other.semantic).eq_ignore_ascii_case(names.name(variable.semantic))
        })
    }
}

/// The system value that a semantic stood for in Direct3D 9.
fn modern_semantic(point: SignaturePoint, name: &str) -> Option<&'static str> {
    let is = |old: &str| name.eq_ignore_ascii_case(old);
    match point {
        SignaturePoint::VertexOut if is("POSITION") => Some("SV_Position"),
        SignaturePoint::PixelIn if is("VPOS") => Some("SV_Position"),
        SignaturePoint::PixelOut if is("COLOR") => Some("SV_Target"),
        SignaturePoint::PixelOut if is("DEPTH") => Some("SV_Depth"),
        _ => None,
    }
}

/// Fills in the system value that `semantic` names, if it means anything where the variable is.
fn interpret(variable: &mut StageVariable, semantic: &str) {
    let value = SystemValue::from_name(semantic);
    // A vertex struct may hold the primitive's number, which is the same for all its vertices.
    if (variable.point, value) == (SignaturePoint::GeometryVertexIn, Some(SystemValue::PrimitiveID)) {
        variable.point = SignaturePoint::GeometryIn;
    }
    variable.system_value = value.filter(|_| variable.point.role(value) != Some(Role::Arbitrary));
}

fn rate(variable: &StageVariable, is_arrayed: bool) -> Rate {
    let is_patch_constant =
        matches!(variable.system_value, None | Some(SystemValue::TessFactor | SystemValue::InsideTessFactor));
    match variable.point {
        SignaturePoint::MeshPrimitiveOut => Rate::PerPrimitive,
        SignaturePoint::PatchConstantOut | SignaturePoint::DomainIn if is_patch_constant => Rate::PerPatch,
        _ if is_arrayed => Rate::PerVertex,
        _ => Rate::Single,
    }
}

fn variable_of(module: &mut Module, global: GlobalId) -> &mut StageVariable {
    match &mut module.globals[global].storage {
        Storage::Input(variable) | Storage::Output(variable) => variable,
        _ => unreachable!("a signature holds stage variables"),
    }
}
