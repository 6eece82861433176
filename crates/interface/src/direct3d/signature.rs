//! Stage signatures: the rows and columns that each input and output occupies.

use super::packing::{ROWS, has_room_for_view_id, pack_optimized, pack_prefix_stable};
use hlslc_ir::{GlobalId, Interpolation, Module, Role, Scalar, SignaturePoint, StageVariable, SystemValue};
use hlslc_source::{Diagnostic, Interner, Span, Symbol};

const LONGEST_SEMANTIC: usize = 64;

/// DXIL's number for a system value, in metadata and in `PSV0`.
pub fn semantic_kind(value: Option<SystemValue>) -> u8 {
    value.map_or(0, |value| value as u8 + 1)
}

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
    elements: Vec<Element>,
    /// What packing there is follows from the point of the listed elements.
    point: Option<SignaturePoint>,
}

impl<'a> SignatureBuilder<'a> {
    pub fn new(module: &'a Module, names: &'a Interner) -> Self {
        Self { module, names, elements: Vec::new(), point: None }
    }

    /// Adds an input or an output, whose semantic has been validated.
    pub fn add(&mut self, global: GlobalId) -> Result<Added, Diagnostic> {
        let module = self.module;
        let types = &self.module.types;
        let definition = &module.globals[global];
        let variable = module.stage_variable(global);
        let ty = module.stage_type(global);
        let StageVariable { point, system_value, stream, .. } = *variable;
        let name = self.names.name(variable.semantic);
        let fail = |problem: &str| Diagnostic::error(definition.span, format!("semantic '{name}' {problem}"));
        let role = point.role(system_value).expect("the semantic is allowed here");
        let scalar = types.scalar_of(types.innermost(ty)).expect("a stage variable is numeric");
        let rows = types.line_count(ty, definition.order);
        if name.len() > LONGEST_SEMANTIC {
            return Err(fail("is longer than 64 characters"));
        } else if scalar.bits() == 64 {
            return Err(fail("cannot have a 64-bit type"));
        } else if rows == 0 {
            return Err(fail("cannot be on an array without elements"));
        }
        let columns = types.scalar_count(types.innermost(ty)) / types.line_count(types.innermost(ty), definition.order);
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
            interpolation: interpolation_mode(variable, scalar),
            rows,
            columns,
            location: None,
            stream,
            used_columns: 0,
            indexed_columns: 0,
        };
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

fn interpolation_mode(variable: &StageVariable, scalar: Scalar) -> InterpolationMode {
    use InterpolationMode::*;
    let written = variable.interpolation;
    if !variable.point.is_interpolated() {
        return Undefined;
    }
    if variable.point == SignaturePoint::MeshPrimitiveOut || !scalar.is_float() || written.contains(Interpolation::FLAT)
    {
        return Constant;
    }
    let is_position = variable.system_value == Some(SystemValue::Position);
    let [center, centroid, sample] = match is_position || written.contains(Interpolation::NO_PERSPECTIVE) {
        true => [NoPerspective, NoPerspectiveCentroid, NoPerspectiveSample],
        false => [Linear, LinearCentroid, LinearSample],
    };
    match written {
        _ if written.contains(Interpolation::SAMPLE) => sample,
        _ if written.contains(Interpolation::CENTROID) => centroid,
        _ => center,
    }
}
