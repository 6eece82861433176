//! Stage signatures: the rows and columns that each input and output occupies.

use super::packing::{ROWS, has_room_for_view_id, pack_optimized, pack_prefix_stable};
use super::semantics::{Role, SignaturePoint, first_model};
use hlslc_ir::{
    Global, GlobalId, Interpolation, MatrixOrder, Module, Scalar, ShaderModel, StageVariable, SystemValue, Type,
    TypeId, Types,
};
use hlslc_source::{Diagnostic, Interner, Span, Symbol};
use std::ops::Range;

const RENDER_TARGETS: u32 = 8;
const LONGEST_SEMANTIC: usize = 64;

/// With DXIL's numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InterpolationMode {
    Undefined,
    Constant,
    Linear,
    LinearCentroid,
    NoPerspective,
    NoPerspectiveCentroid,
    LinearSample,
    NoPerspectiveSample,
}

impl InterpolationMode {
    pub fn is_per_sample(self) -> bool {
        matches!(self, Self::LinearSample | Self::NoPerspectiveSample)
    }

    pub fn has_no_perspective(self) -> bool {
        matches!(self, Self::NoPerspective | Self::NoPerspectiveCentroid | Self::NoPerspectiveSample)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Location {
    pub row: u32,
    pub column: u32,
}

/// One input or output. Its id is its place in its signature.
#[derive(Debug, Clone)]
pub struct Element {
    pub global: GlobalId,
    pub span: Span,
    /// As written; see [`Element::name`].
    pub semantic: Symbol,
    /// Of the first row; see [`Element::index_of`].
    pub semantic_index: u32,
    /// For a member of an array of structs: the index of the first row in each struct after the first.
    later_indices: Vec<u32>,
    /// Absent where the pipeline gives the semantic no meaning.
    pub system_value: Option<SystemValue>,
    pub role: Role,
    /// A bool is `U32`, except in `SV_CullPrimitive`.
    pub scalar: Scalar,
    pub interpolation: InterpolationMode,
    pub rows: u32,
    pub columns: u32,
    /// Absent if the role has no register.
    pub location: Option<Location>,
    pub stream: u32,
    /// The columns, counted from the element's first, that the code reads or writes.
    pub used_columns: u8,
    /// Those that it reaches with a row that is not constant.
    pub indexed_columns: u8,
}

impl Element {
    /// The semantic indices that it takes.
    fn index_ranges(&self) -> impl Iterator<Item = Range<u32>> {
        let run = self.rows / (self.later_indices.len() as u32 + 1);
        [self.semantic_index]
            .into_iter()
            .chain(self.later_indices.iter().copied())
            .map(move |start| start..start.saturating_add(run))
    }

    /// The semantic index of a row.
    pub fn index_of(&self, row: u32) -> u32 {
        let run = self.rows / (self.later_indices.len() as u32 + 1);
        let start = (row / run).checked_sub(1).map_or(self.semantic_index, |later| self.later_indices[later as usize]);
        start.wrapping_add(row % run)
    }

    /// The semantic without its index. System values have one spelling.
    pub fn name<'a>(&self, names: &'a Interner) -> &'a str {
        self.system_value.map_or_else(|| names.name(self.semantic), |value| value.name())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Signature {
    pub elements: Vec<Element>,
}

impl Signature {
    /// One more than the highest register in use.
    pub fn rows(&self, stream: u32) -> u32 {
        self.placed(stream).map(|(element, at)| at.row + element.rows).max().unwrap_or(0)
    }

    /// One more than the highest component in use, counting four to a register.
    pub fn scalars(&self, stream: u32) -> u32 {
        let end = |(element, at): (&Element, Location)| (at.row + element.rows - 1) * 4 + at.column + element.columns;
        self.placed(stream).map(end).max().unwrap_or(0)
    }

    pub fn find(&self, value: SystemValue) -> Option<&Element> {
        self.elements.iter().find(|element| element.system_value == Some(value))
    }

    pub fn has_room_for_view_id(&self) -> bool {
        has_room_for_view_id(&self.elements)
    }

    fn placed(&self, stream: u32) -> impl Iterator<Item = (&Element, Location)> {
        self.elements.iter().filter(move |e| e.stream == stream).filter_map(|e| Some((e, e.location?)))
    }
}

/// A stage variable, as its entry point has it.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub global: GlobalId,
    pub variable: &'a StageVariable,
    /// The global's type, less the array of vertices or primitives.
    pub ty: TypeId,
    pub point: SignaturePoint,
    pub stream: u32,
}

/// Where a stage variable went.
#[derive(Debug, Clone, Copy)]
pub struct Added {
    /// Of its first element, if it is listed.
    pub id: u32,
    /// Within that element.
    pub first_row: u32,
    pub role: Role,
    pub system_value: Option<SystemValue>,
    pub columns: u32,
}

/// Collects the elements of one signature, and packs them.
pub struct SignatureBuilder<'a> {
    module: &'a Module,
    names: &'a Interner,
    model: ShaderModel,
    elements: Vec<Element>,
    /// What packing there is follows from the point of the listed elements.
    point: Option<SignaturePoint>,
}

impl<'a> SignatureBuilder<'a> {
    pub fn new(module: &'a Module, names: &'a Interner, model: ShaderModel) -> Self {
        Self { module, names, model, elements: Vec::new(), point: None }
    }

    pub fn add(&mut self, declaration: Declaration) -> Result<Added, Diagnostic> {
        let Declaration { global, variable, point, stream, .. } = declaration;
        let definition = &self.module.globals[global];
        let name = self.names.name(variable.semantic);
        let fail = |problem: &str| Diagnostic::error(definition.span, format!("semantic '{name}' {problem}"));
        let is_reserved = name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"));
        let named_value = is_reserved.then(|| SystemValue::from_name(name)).flatten();
        if is_reserved && named_value.is_none() {
            return Err(fail("is not a system value"));
        }
        if name.len() > LONGEST_SEMANTIC {
            return Err(fail("is longer than 64 characters"));
        }
        let role = point.role(named_value).ok_or_else(|| fail("cannot be used here in this stage"))?;
        let system_value = named_value.filter(|_| role != Role::Arbitrary);
        if let Some(minor) = system_value.map(first_model).filter(|&minor| minor > self.model.minor) {
            return Err(fail(&format!("needs shader model 6.{minor}")));
        }
        let (scalar, rows, columns) = extent(&self.module.types, declaration.ty, definition)
            .ok_or_else(|| fail("needs a type that is at most four components wide"))?;
        if scalar.bits() == 64 {
            return Err(fail("cannot have a 64-bit type"));
        }
        let is_flag = system_value == Some(SystemValue::CullPrimitive);
        let element = Element {
            global,
            span: definition.span,
            semantic: variable.semantic,
            semantic_index: variable.semantic_index,
            later_indices: Vec::new(),
            system_value,
            role,
            scalar: if scalar == Scalar::Bool && !is_flag { Scalar::U32 } else { scalar },
            interpolation: interpolation_mode(variable, scalar, point).map_err(fail)?,
            rows,
            columns,
            location: None,
            stream,
            used_columns: 0,
            indexed_columns: 0,
        };
        check_system_value(&element).map_err(fail)?;
        if let Some(other) = self.elements.iter().find(|other| self.clash(&element, other)) {
            let problem = match other.system_value == system_value {
                true => "is used twice".to_owned(),
                false => format!("cannot be used with '{}'", other.name(self.names)),
            };
            return Err(fail(&problem).with_note(other.span, "also used here"));
        }
        if !matches!(role, Role::Unlisted | Role::Shadow) {
            self.point = Some(point);
        }
        Ok(self.append(element, variable.continues))
    }

    /// `continues` is the same member in the first of an array of structs, whose element takes more rows.
    fn append(&mut self, element: Element, continues: Option<GlobalId>) -> Added {
        let Element { role, system_value, rows, columns, semantic_index, .. } = element;
        let is_it = |other: &Element| Some(other.global) == continues && role != Role::Target;
        let listed = self.elements.iter().filter(|other| other.role != Role::Unlisted);
        let id = listed.take_while(|other| !is_it(other)).count() as u32;
        let mut first_row = 0;
        if let Some(first) = self.elements.iter_mut().find(|other| is_it(other)) {
            first_row = first.rows;
            first.rows = first.rows.saturating_add(rows);
            first.later_indices.push(semantic_index);
        } else if role == Role::Target {
            // Render targets cannot be indexed, so each is an element.
            let target = |row| Element { rows: 1, semantic_index: semantic_index + row, ..element.clone() };
            self.elements.extend((0..rows).map(target));
        } else {
            self.elements.push(element);
        }
        Added { id, first_row, role, system_value, columns }
    }

    fn clash(&self, a: &Element, b: &Element) -> bool {
        use SystemValue::*;
        match (a.system_value, b.system_value) {
            _ if a.stream != b.stream => false,
            (Some(Depth | DepthLessEqual | DepthGreaterEqual), Some(Depth | DepthLessEqual | DepthGreaterEqual))
            | (Some(Coverage), Some(InnerCoverage))
            | (Some(InnerCoverage), Some(Coverage)) => true,
            _ if a.role == Role::Unlisted => false,
            (Some(Barycentrics), Some(Barycentrics))
                if a.interpolation.has_no_perspective() == b.interpolation.has_no_perspective() =>
            {
                true
            }
            _ => {
                a.index_ranges().any(|a| b.index_ranges().any(|b| a.start < b.end && b.start < a.end))
                    && a.name(self.names).eq_ignore_ascii_case(b.name(self.names))
            }
        }
    }

    pub fn finish(mut self, packs_optimally: bool) -> Result<Signature, Diagnostic> {
        self.elements.retain(|element| element.role != Role::Unlisted);
        let has_register = |element: &Element| !matches!(element.role, Role::NotPacked | Role::Shadow);
        let mut packed: Vec<_> = self.elements.iter_mut().filter(|element| has_register(element)).collect();
        match self.point {
            Some(SignaturePoint::VertexIn) => {
                let mut row = 0u32;
                for element in packed {
                    let next = row.saturating_add(element.rows);
                    element.location = (next <= ROWS).then_some(Location { row, column: 0 });
                    row = next;
                }
            }
            Some(SignaturePoint::PixelOut) => {
                packed.into_iter().for_each(|e| e.location = Some(Location { row: e.semantic_index, column: 0 }));
            }
            _ => {
                packed.sort_by_key(|element| element.stream);
                let pack = if packs_optimally { pack_optimized } else { pack_prefix_stable };
                packed.chunk_by_mut(|a, b| a.stream == b.stream).for_each(pack);
            }
        }
        match self.elements.iter().find(|element| has_register(element) && element.location.is_none()) {
            Some(element) => {
                let room = match element.role {
                    Role::ClipCull => "the two registers of clip and cull distances",
                    _ => "the signature's 32 registers",
                };
                let message = format!("semantic '{}' does not fit in {room}", element.name(self.names));
                Err(Diagnostic::error(element.span, message))
            }
            None => Ok(Signature { elements: self.elements }),
        }
    }
}

/// The component type, rows and columns of `ty` in registers.
fn extent(types: &Types, ty: TypeId, global: &Global) -> Option<(Scalar, u32, u32)> {
    match types[ty] {
        Type::Scalar(scalar) => Some((scalar, 1, 1)),
        Type::Vector(scalar, length @ ..=4) => Some((scalar, 1, length.into())),
        Type::Matrix { scalar, rows, columns } => Some(match global.order {
            MatrixOrder::RowMajor => (scalar, rows.into(), columns.into()),
            MatrixOrder::ColumnMajor => (scalar, columns.into(), rows.into()),
        }),
        Type::Array(element, Some(length @ 1..)) => {
            extent(types, element, global).map(|(scalar, rows, columns)| (scalar, rows.saturating_mul(length), columns))
        }
        _ => None,
    }
}

fn interpolation_mode(
    variable: &StageVariable,
    scalar: Scalar,
    point: SignaturePoint,
) -> Result<InterpolationMode, &'static str> {
    use InterpolationMode::*;
    let written = variable.interpolation;
    let is_position = variable.system_value == Some(SystemValue::Position);
    let is_smooth = !written.is_empty() && !written.contains(Interpolation::FLAT);
    if !point.is_interpolated() {
        return Ok(Undefined);
    }
    if point == SignaturePoint::MeshPrimitiveOut || !scalar.is_float() || written.contains(Interpolation::FLAT) {
        return match variable.system_value {
            _ if is_smooth => Err("cannot be interpolated, being an integer or a primitive's attribute"),
            Some(SystemValue::Position | SystemValue::Barycentrics) => Err("must be an interpolated float vector"),
            _ => Ok(Constant),
        };
    }
    let [center, centroid, sample] = match is_position || written.contains(Interpolation::NO_PERSPECTIVE) {
        true => [NoPerspective, NoPerspectiveCentroid, NoPerspectiveSample],
        false => [Linear, LinearCentroid, LinearSample],
    };
    Ok(match written {
        _ if written.contains(Interpolation::SAMPLE) => sample,
        _ if written.contains(Interpolation::CENTROID) => centroid,
        _ => center,
    })
}

/// Whether a system value has a type and an index that the pipeline knows.
fn check_system_value(element: &Element) -> Result<(), &'static str> {
    use SystemValue::*;
    let Some(value) = element.system_value else { return Ok(()) };
    let Element { scalar, rows, columns, semantic_index, .. } = *element;
    let is_uint = scalar.is_unsigned() && columns == 1;
    let (is_right, wanted) = match value {
        DispatchThreadID | GroupID | GroupThreadID => {
            (scalar.is_integer() && columns <= 3, "must be up to three uints")
        }
        DomainLocation => (scalar.is_float() && columns <= 3, "must be up to three floats"),
        CullPrimitive => (scalar == Scalar::Bool && columns == 1, "must be a bool"),
        _ if element.role == Role::Unlisted => (scalar.is_integer() && columns == 1, "must be a uint"),
        Position => (scalar.is_float() && columns == 4, "must be a float4"),
        Barycentrics => (scalar.is_float() && columns == 3, "must be a float3"),
        Depth | DepthLessEqual | DepthGreaterEqual => (scalar.is_float() && columns == 1, "must be a float"),
        TessFactor | InsideTessFactor => (scalar.is_float() && columns == 1, "must be a float or an array of floats"),
        ClipDistance | CullDistance => (scalar.is_float(), "must have float components"),
        IsFrontFace => (matches!(scalar, Scalar::U32 | Scalar::I32) && columns == 1, "must be a bool or a uint"),
        Coverage => (scalar == Scalar::U32 && columns == 1, "must be a uint"),
        Target => (true, ""),
        _ => (is_uint, "must be a uint"),
    };
    match value {
        _ if !is_right => Err(wanted),
        Target if semantic_index.saturating_add(rows) > RENDER_TARGETS => Err("has indices from 0 to 7 only"),
        Target | ClipDistance | CullDistance => Ok(()),
        Barycentrics if semantic_index > 1 => Err("has indices 0 and 1 only"),
        _ if semantic_index > 0 && value != Barycentrics && element.role != Role::Unlisted => Err("has index 0 only"),
        _ if rows > 1 && element.role != Role::TessFactor => Err("cannot be an array or a matrix"),
        _ => Ok(()),
    }
}
