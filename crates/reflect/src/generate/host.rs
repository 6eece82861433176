//! Host structs with the same bytes as a shader's.
//!
//! All padding is spelled out, so the host's own rules have nothing to add. What they cannot say is a constant
//! buffer's habit of putting a member in the unused end of the one before it. There the earlier member is broken up:
//! an array into `name` and `name_last`, and a struct into its members.

use std::collections::HashMap;

use super::names::{Case, Scope};
use crate::{Contents, Member, Reflection, Scalar, Struct, Type};

/// Names that the generated code has its own use for.
const TAKEN_TYPE_NAMES: &[&str] = &[
    "Plain",
    "Shader",
    "Default",
    "Copy",
    "Sized",
    "Option",
    "i16",
    "u16",
    "i32",
    "u32",
    "i64",
    "u64",
    "f32",
    "f64",
    "u8",
    "bindings",
    "constants",
    "code",
    "shader",
    "vertex_inputs",
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Element {
    /// Padding.
    Byte,
    Scalar(Scalar),
    Struct(String),
}

/// An element in any number of array dimensions, the outermost first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub element: Element,
    pub lengths: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub name: String,
    pub offset: u32,
    pub shape: Shape,
    /// The type in HLSL. Empty for padding.
    pub origin: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct HostStruct {
    pub name: String,
    pub size: u32,
    pub fields: Vec<Field>,
}

/// The structs of all shaders, each distinct one once, so that stages share their types.
pub(super) struct HostStructs {
    /// Each follows those that it contains.
    all: Vec<HostStruct>,
    /// From a struct under its HLSL name to its identifier.
    identifiers: HashMap<HostStruct, String>,
    scope: Scope,
}

impl Default for HostStructs {
    fn default() -> Self {
        Self { all: Vec::new(), identifiers: HashMap::new(), scope: Scope::reserving(TAKEN_TYPE_NAMES) }
    }
}

impl HostStructs {
    pub fn all(&self) -> &[HostStruct] {
        &self.all
    }

    /// Adds a shader's structs, and returns them under names that no other shader affects.
    pub fn add(&mut self, reflection: &Reflection) -> Vec<(String, Shape)> {
        let mut planner = Planner { host: self, reflection, extents: Vec::new(), made: Vec::new() };
        for structure in &reflection.structs {
            let extent = planner.struct_extent(structure);
            planner.extents.push(extent);
        }
        for Contents { ty, size } in reflection.all_contents() {
            planner.shape(ty, planner.extent(ty).size.max(*size));
        }
        let mut scope = Scope::reserving(TAKEN_TYPE_NAMES);
        let mut seen = Vec::new();
        let distinct = planner.made.into_iter().filter(|(_, _, identifier)| {
            let is_new = !seen.contains(identifier);
            seen.push(identifier.clone());
            is_new
        });
        let alias = |(index, _, identifier): (usize, u32, String)| {
            let shape = Shape { element: Element::Struct(identifier), lengths: Vec::new() };
            (scope.claim(&reflection.structs[index].name, Case::Same), shape)
        };
        distinct.map(alias).collect()
    }

    fn intern(&mut self, structure: HostStruct) -> String {
        let identifier = self.identifiers.entry(structure).or_insert_with_key(|structure| {
            let name = self.scope.claim(&structure.name, Case::Same);
            self.all.push(HostStruct { name: name.clone(), ..structure.clone() });
            name
        });
        identifier.clone()
    }
}

/// What a type takes on the host when it is kept whole.
#[derive(Clone, Copy)]
struct Extent {
    size: u32,
    alignment: u32,
}

struct Planner<'a> {
    host: &'a mut HostStructs,
    reflection: &'a Reflection,
    /// Of each of the shader's structs.
    extents: Vec<Extent>,
    /// A struct's index, the size that it was padded to, and the result.
    made: Vec<(usize, u32, String)>,
}

impl Planner<'_> {
    fn extent(&self, ty: &Type) -> Extent {
        let run = |scalar: Scalar, length: u32| Extent {
            size: scalar.bytes().saturating_mul(length),
            alignment: scalar.bytes(),
        };
        match *ty {
            Type::Scalar { scalar } => run(scalar, 1),
            Type::Vector { scalar, length } => run(scalar, length),
            Type::Matrix { .. } => self.extent(&without_matrix(ty)),
            Type::Array { ref element, length, stride } => {
                Extent { size: stride.saturating_mul(length), ..self.extent(element) }
            }
            Type::Struct { index } => self.extents[index],
        }
    }

    fn struct_extent(&self, structure: &Struct) -> Extent {
        let mut size = structure.size;
        let mut alignment = 1;
        for member in &structure.members {
            let extent = self.extent(&member.ty);
            (size, alignment) = (size.max(member.offset.saturating_add(extent.size)), alignment.max(extent.alignment));
        }
        Extent { size: size.checked_next_multiple_of(alignment).unwrap_or(size), alignment }
    }

    /// `ty` padded to `size` bytes. A scalar or a vector is padded with further components.
    fn shape(&mut self, ty: &Type, size: u32) -> Shape {
        let element = |element| Shape { element, lengths: Vec::new() };
        match *ty {
            Type::Scalar { scalar } if size == scalar.bytes() => element(Element::Scalar(scalar)),
            Type::Scalar { scalar } | Type::Vector { scalar, .. } => {
                Shape { element: Element::Scalar(scalar), lengths: vec![size / scalar.bytes()] }
            }
            Type::Matrix { .. } => self.shape(&without_matrix(ty), size),
            Type::Array { ref element, length, stride } => {
                let mut shape = self.shape(element, stride);
                shape.lengths.insert(0, length);
                shape
            }
            Type::Struct { index } => element(Element::Struct(self.structure(index, size))),
        }
    }

    fn structure(&mut self, index: usize, size: u32) -> String {
        if let Some((.., identifier)) = self.made.iter().find(|made| (made.0, made.1) == (index, size)) {
            return identifier.clone();
        }
        let source = &self.reflection.structs[index];
        let mut fields = Fields::default();
        self.place_members(&mut fields, "", source, 0, size);
        fields.pad_to(size);
        let identifier = self.host.intern(HostStruct { name: source.name.clone(), size, fields: fields.list });
        if size > 0 {
            self.made.push((index, size, identifier.clone()));
        }
        identifier
    }

    /// Puts the members of a struct that is at `start` in the bytes before `end`.
    fn place_members(&mut self, fields: &mut Fields, prefix: &str, structure: &Struct, start: u32, end: u32) {
        let mut members: Vec<&Member> = structure.members.iter().filter(|it| self.extent(&it.ty).size > 0).collect();
        members.sort_by_key(|member| member.offset);
        let offset = |member: &Member| start.saturating_add(member.offset);
        for (index, member) in members.iter().enumerate() {
            let end = members.get(index + 1).map_or(end, |next| offset(next));
            self.place(fields, &format!("{prefix}{}", member.name), &member.ty, offset(member), end);
        }
    }

    fn place(&mut self, fields: &mut Fields, name: &str, ty: &Type, offset: u32, end: u32) {
        let size = self.extent(ty).size;
        let fits = offset.saturating_add(size) <= end;
        match without_matrix(ty) {
            Type::Array { element, length: length @ 1.., stride } if !fits => {
                let last = offset.saturating_add(stride.saturating_mul(length - 1));
                if length > 1 {
                    let leading = Type::Array { element: element.clone(), length: length - 1, stride };
                    self.place(fields, name, &leading, offset, last);
                }
                self.place(fields, &format!("{name}{}", if length > 1 { "_last" } else { "" }), &element, last, end);
            }
            Type::Struct { index } if !fits => {
                self.place_members(fields, &format!("{name}_"), &self.reflection.structs[index], offset, end);
            }
            _ => {
                fields.pad_to(offset);
                let shape = self.shape(ty, size);
                fields.push(name, shape, self.reflection.spell(ty), size);
            }
        }
    }
}

/// A matrix as the array of rows or columns that it is in memory. Any other type is itself.
fn without_matrix(ty: &Type) -> Type {
    let &Type::Matrix { scalar, rows, columns, row_major, stride } = ty else { return ty.clone() };
    let (lines, length) = if row_major { (rows, columns) } else { (columns, rows) };
    let line = Type::Vector { scalar, length };
    if lines == 1 { line } else { Type::Array { element: Box::new(line), length: lines, stride } }
}

#[derive(Default)]
struct Fields {
    list: Vec<Field>,
    names: Scope,
    end: u32,
}

impl Fields {
    fn push(&mut self, name: &str, shape: Shape, origin: String, size: u32) {
        self.list.push(Field { name: self.names.claim(name, Case::Same), offset: self.end, shape, origin });
        self.end = self.end.saturating_add(size);
    }

    /// After this the next field is checked against `offset`, even if the last one went past it.
    fn pad_to(&mut self, offset: u32) {
        if let Some(gap @ 1..) = offset.checked_sub(self.end) {
            let shape = Shape { element: Element::Byte, lengths: vec![gap] };
            self.push(&format!("_pad{}", self.end), shape, String::new(), gap);
        }
        self.end = offset;
    }
}
