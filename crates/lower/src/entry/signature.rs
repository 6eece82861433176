//! Flattens an entry point's parameters into stage variables, and checks their semantics.

use super::system_values::{self, Role};
use crate::context::Context;
use crate::error::Error;
use crate::inline_spirv;
use crate::types::innermost;
use crate::value::{Scatter, Step};
use hlslc_ir::{
    Global, GlobalId, Interpolation, MatrixOrder, Module, Rate, SpirvDecoration, StageVariable, Storage, SystemValue,
    Type, TypeId,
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

/// The semantic indices that a variable takes.
struct Claim {
    global: GlobalId,
    role: Role,
    stream: u32,
    semantic: Semantic,
    rows: u32,
}

#[derive(Default)]
pub struct Signature {
    pub inputs: Vec<GlobalId>,
    pub outputs: Vec<GlobalId>,
    claims: Vec<Claim>,
    /// The claims before this are of an earlier phase of a hull shader, whose inputs a later one shares.
    phase_start: usize,
}

impl Signature {
    pub fn start_phase(&mut self) {
        self.phase_start = self.claims.len();
    }
}

/// Flattens one parameter or result.
pub struct Flattener<'a, 'c> {
    context: &'a mut Context<'c>,
    module: &'a mut Module,
    signature: &'a mut Signature,
    role: Role,
    pub stream: u32,
    /// How many vertices or primitives there are, if each has its own value.
    count: Option<u32>,
    /// A semantic on an enclosing struct, which numbers all its fields.
    outer: Option<Semantic>,
    /// Likewise `[[vk::location]]`.
    location: Option<u32>,
}

impl<'a, 'c> Flattener<'a, 'c> {
    pub fn new(context: &'a mut Context<'c>, module: &'a mut Module, signature: &'a mut Signature, role: Role) -> Self {
        Self { context, module, signature, role, stream: 0, count: None, outer: None, location: None }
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
        Some(Semantic {
            name: self.context.names.intern(name),
            index: text[name.len()..].parse().unwrap_or(0),
            shows_index: name.len() < text.len(),
            span,
        })
    }

    fn flatten(&mut self, declared: Declared, mut inherited: Inherited) -> Rc<Scatter> {
        let (types, annotations) = (&self.context.program.types, declared.annotations);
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
            _ if self.signature.claims.len() > MAX_VARIABLES as usize
                || matches!(types[declared.ty], sema::Type::Array(_, Some(MAX_VARIABLES..))) =>
            {
                self.context.fail(declared.span, Error::TooMany("inputs and outputs", MAX_VARIABLES));
            }
            sema::Type::Array(element, Some(length)) => {
                let start = self.signature.claims.len();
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

    /// Ties the variables of an array's later elements, which are the claims from `start`, to those of its first.
    fn link_elements(&mut self, start: usize, length: u32) {
        let claims = &self.signature.claims[start..];
        let (first, later) = claims.split_at(claims.len() / length.max(1) as usize);
        for (claim, first) in later.iter().zip(first.iter().cycle()) {
            let origin = variable_of(self.module, first.global).continues.unwrap_or(first.global);
            variable_of(self.module, claim.global).continues = Some(origin);
        }
    }

    /// How many registers, and so how many semantic indices, a value takes.
    fn rows(&self, ty: TypeId, order: MatrixOrder) -> u32 {
        match self.module.types[ty] {
            Type::Array(element, length) => length.unwrap_or(1).saturating_mul(self.rows(element, order)),
            Type::Matrix { columns, .. } if order == MatrixOrder::ColumnMajor && self.context.is_dxil() => {
                columns.into()
            }
            Type::Matrix { rows, .. } => rows.into(),
            _ => 1,
        }
    }

    fn leaf(&mut self, declared: Declared, inherited: Inherited, is_own_semantic: bool) -> Rc<Scatter> {
        let Declared { name, span, annotations, .. } = declared;
        let ty = self.context.types.lower(&mut self.module.types, declared.ty);
        let rows = self.rows(ty, annotations.order);
        let vulkan = |kind| annotations.attributes.get(kind).filter(|_| !self.context.is_dxil());
        let vulkan_builtin = vulkan(AttributeKind::Builtin).and_then(|builtin| builtin.text(0));
        let blend_index = vulkan(AttributeKind::BlendIndex).and_then(|index| index.integer(0));
        let decorations = inline_spirv::decorations(self.context, self.module, &annotations.attributes);
        let is_builtin =
            vulkan_builtin.is_some() || decorations.iter().any(|it| it.number == SpirvDecoration::BUILT_IN);
        self.check_type(declared, ty, inherited.interpolation);
        let mut semantic = self.outer.unwrap_or(Semantic { name: sym::EMPTY, index: 0, shows_index: false, span });
        if is_own_semantic {
            semantic.index = semantic.index.saturating_add(inherited.element.saturating_mul(rows));
        }
        let (role, system_value) = match (self.outer, is_builtin) {
            (_, true) => (self.role, None),
            (Some(_), false) => self.interpret(semantic, ty, rows),
            (None, false) => {
                self.context.fail(span, Error::MissingSemantic(self.context.name(name)));
                (self.role, None)
            }
        };
        let count = self.count.filter(|_| role == self.role);
        let variable = StageVariable {
            semantic: semantic.name,
            semantic_index: semantic.index,
            shows_index: semantic.shows_index || semantic.index > 0 || !is_own_semantic,
            system_value,
            rate: rate(role, count, system_value),
            continues: None,
            stream: self.stream,
            interpolation: inherited.interpolation,
            is_precise: inherited.is_precise,
            location: self.location,
            blend_index,
            vulkan_builtin,
            decorations,
        };
        self.outer.iter_mut().for_each(|outer| outer.index = outer.index.saturating_add(rows));
        self.location = self.location.map(|location| location.saturating_add(rows));
        let ty = count.map_or(ty, |count| self.module.types.intern(Type::Array(ty, Some(count))));
        let storage = if role.is_output() { Storage::Output(variable.into()) } else { Storage::Input(variable.into()) };
        let global = self.claim(Global { name, span, ty, order: annotations.order, storage }, role, semantic, rows);
        Rc::new(Scatter::Leaf(global, count.map(|_| Step::Index(0)).into_iter().collect()))
    }

    fn check_type(&mut self, declared: Declared, ty: TypeId, interpolation: Interpolation) {
        let types = &self.module.types;
        let element = innermost(types, ty);
        let is_long = matches!(types[element], Type::Vector(_, 5..)) || matches!(types[ty], Type::Array(_, None));
        let is_interpolated = self.role == Role::PixelIn && !(interpolation - Interpolation::FLAT).is_empty();
        match types.scalar_of(element).filter(|_| !is_long) {
            None => self.context.fail(declared.span, Error::NotAStageValue(self.context.name(declared.name))),
            Some(scalar) if is_interpolated && !scalar.is_float() => {
                self.context.fail(declared.span, Error::InterpolatedInteger(self.context.name(declared.name)));
            }
            Some(_) if self.role == Role::MeshPrimitiveOut && !(interpolation - Interpolation::FLAT).is_empty() => {
                self.context.fail(declared.span, Error::Rule("a primitive's value", "cannot be interpolated"));
            }
            Some(_) => {}
        }
    }

    /// What a semantic means here, and in which role.
    fn interpret(&mut self, semantic: Semantic, ty: TypeId, rows: u32) -> (Role, Option<SystemValue>) {
        let name = self.context.name(semantic.name);
        let misplaced = |semantic| Error::MisplacedSemantic { semantic, role: self.role.description() };
        let Some(value) = SystemValue::from_name(&name) else {
            if self.context.is_dxil() && name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
                self.context.fail(semantic.span, Error::UnknownSystemValue(name));
            } else if !self.role.takes_user_values() && (self.context.is_dxil() || self.role != Role::PixelOut) {
                self.context.fail(semantic.span, misplaced(name));
            }
            return (self.role, None);
        };
        // A vertex struct may hold the primitive's number, which is the same for all its vertices.
        let role = match (self.role, value) {
            (Role::GeometryVertexIn, SystemValue::PrimitiveID) => Role::GeometryIn,
            (role, _) => role,
        };
        let rules = system_values::rules(value);
        if rules.plain_roles.contains(&role) {
            return (role, None);
        }
        self.context.require_model(semantic.span, rules.minor, &name);
        if !rules.roles.contains(&role) {
            self.context.fail(semantic.span, misplaced(name));
        } else if !rules.form.admits(&self.module.types, innermost(&self.module.types, ty)) {
            self.context
                .fail(semantic.span, Error::SemanticType { semantic: name, expected: rules.form.description() });
        } else if semantic.index.saturating_add(rows.saturating_sub(1)) > rules.highest_index && self.context.is_dxil()
        {
            self.context.fail(semantic.span, Error::SemanticIndex { semantic: name, most: rules.highest_index });
        }
        (role, Some(value))
    }

    /// Adds a variable, unless an earlier phase has the same one.
    fn claim(&mut self, global: Global, role: Role, semantic: Semantic, rows: u32) -> GlobalId {
        let role = if role == Role::PatchIn { Role::HullIn } else { role };
        // In SPIR-V an array takes only its own semantic.
        let rows = if self.context.is_dxil() { rows } else { 1 };
        let (names, claims) = (&self.context.names, &self.signature.claims);
        let overlapping = claims.iter().rposition(|claim| {
            (claim.role, claim.stream) == (role, self.stream)
                && claim.semantic.index < semantic.index.saturating_add(rows)
                && semantic.index < claim.semantic.index.saturating_add(claim.rows)
                && semantic.name != sym::EMPTY
                && names.name(claim.semantic.name).eq_ignore_ascii_case(names.name(semantic.name))
        });
        // What is not part of a signature may be asked for any number of times.
        let may_repeat = !role.is_output() && !role.takes_user_values();
        match overlapping {
            Some(at)
                if (may_repeat || at < self.signature.phase_start)
                    && self.module.globals[claims[at].global].ty == global.ty =>
            {
                return claims[at].global;
            }
            Some(_) if may_repeat => {}
            Some(_) => {
                let written = format!("{}{}", names.name(semantic.name), semantic.index);
                self.context.fail(semantic.span, Error::DuplicateSemantic(written));
            }
            None => {}
        }
        let global = self.module.globals.push(global);
        self.signature.claims.push(Claim { global, role, stream: self.stream, semantic, rows });
        if role.is_output() { &mut self.signature.outputs } else { &mut self.signature.inputs }.push(global);
        global
    }
}

fn rate(role: Role, count: Option<u32>, value: Option<SystemValue>) -> Rate {
    let is_patch_constant = matches!(value, None | Some(SystemValue::TessFactor | SystemValue::InsideTessFactor));
    match role {
        Role::MeshPrimitiveOut => Rate::PerPrimitive,
        Role::PatchOut | Role::DomainIn if is_patch_constant => Rate::PerPatch,
        _ if count.is_some() => Rate::PerVertex,
        _ => Rate::Single,
    }
}

fn variable_of(module: &mut Module, global: GlobalId) -> &mut StageVariable {
    match &mut module.globals[global].storage {
        Storage::Input(variable) | Storage::Output(variable) => variable,
        _ => unreachable!("a signature holds stage variables"),
    }
}
