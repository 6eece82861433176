//! The types of resource symbols, and the annotations from which `ID3D12ShaderReflection` reads buffers' members.

use std::ops::Range;

use hlslc_bitcode::{self as llvm, Metadata};
use hlslc_interface::direct3d::Binding;
use hlslc_interface::layout::{Layouts, Rules};
use hlslc_ir::{
    self as ir, Declared, GlobalId, MatrixOrder, Resource, ResourceOrigin, Scalar, Shape, Storage, Target, Type, TypeId,
};
use hlslc_source::{Interner, Symbol};
use rustc_hash::FxHashMap;

use crate::shader::{Shader, component_type};

/// A member of a struct or of a buffer.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: &'a str,
    pub ty: TypeId,
    pub order: MatrixOrder,
    pub offset: u32,
    pub bit_fields: &'a [(Symbol, u32)],
    pub declared: Declared,
}

impl Field<'_> {
    /// The component type of the numbers that it holds, unless it holds structs.
    pub fn scalar(&self, types: &ir::Types) -> Option<Scalar> {
        let scalar = types.scalar_of(types.innermost(self.ty))?;
        Some(if self.declared.is_unsigned_enum { Scalar::U32 } else { scalar })
    }

    /// The length of the vectors that it holds, if it holds any.
    pub fn vector_length(&self, types: &ir::Types) -> Option<u32> {
        match types[types.innermost(self.ty)] {
            Type::Vector(_, length) => Some(length.into()),
            _ => self.declared.is_vector.then_some(1),
        }
    }
}

/// What a named LLVM struct stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Struct(TypeId),
    /// A constant or texture buffer, whose annotation says which members are read.
    Buffer(GlobalId),
    Resource(Resource),
}

/// Makes LLVM types that are laid out as the application sees the data, and remembers them to annotate them.
pub struct ResourceTypes<'a> {
    pub ir: &'a ir::Module,
    names: &'a Interner,
    layouts: Layouts,
    made: FxHashMap<Subject, llvm::TypeId>,
    annotated: Vec<(Subject, llvm::TypeId, Vec<Field<'a>>)>,
    /// How many structs have asked for each name.
    name_counts: FxHashMap<String, u32>,
    /// DXC's linker takes two resources for the same only if their structs have the same members.
    is_for_linker: bool,
}

impl<'a> ResourceTypes<'a> {
    pub fn new(ir: &'a ir::Module, names: &'a Interner, is_for_linker: bool) -> Self {
        let layouts = Layouts::new(Target::Dxil);
        Self {
            ir,
            names,
            layouts,
            made: <_>::default(),
            annotated: Vec::new(),
            name_counts: <_>::default(),
            is_for_linker,
        }
    }

    /// What a resource's symbol points to: a struct, or an array of them.
    pub fn symbol_type(&mut self, module: &mut llvm::Module, binding: &Binding) -> llvm::TypeId {
        let ty = self.resource_type(module, binding);
        match self.ir.types[self.ir.globals[binding.global].ty] {
            Type::Array(..) => module.types.array(ty, if binding.count == Binding::OPEN { 0 } else { binding.count }),
            _ => ty,
        }
    }

    /// The struct for one resource of a binding.
    pub fn resource_type(&mut self, module: &mut llvm::Module, binding: &Binding) -> llvm::TypeId {
        let resource = binding.resource;
        let is_buffer = matches!(resource.kind.shape(), Shape::ConstantBuffer | Shape::TextureBuffer);
        let subject = if is_buffer { Subject::Buffer(binding.global) } else { Subject::Resource(resource) };
        if let Some(&ty) = self.made.get(&subject) {
            return ty;
        }
        let name = self.resource_name(binding);
        if resource.element == TypeId::VOID {
            return module.types.named_struct(&name, &[llvm::TypeId::I32]);
        }
        let fields = self.contents(binding);
        self.make_struct(module, subject, name, fields)
    }

    /// The name of that struct. The validator and reflection know objects by these.
    pub fn resource_name(&self, binding: &Binding) -> String {
        let Resource { kind, element, parameter, .. } = binding.resource;
        let class = |arguments: &str| {
            let space = if arguments.ends_with('>') { " " } else { "" };
            format!("class.{}<{arguments}{space}>", kind.name())
        };
        match kind.shape() {
            Shape::ConstantBuffer | Shape::TextureBuffer => {
                self.host_name(element, self.names.name(self.ir.globals[binding.global].name))
            }
            Shape::FeedbackTexture(_) => class(&parameter.to_string()),
            _ if element == TypeId::VOID => format!("struct.{}", kind.name()),
            Shape::StructuredBuffer => self.host_name(element, &class(&self.argument_name(element))),
            Shape::Texture(dimension) if dimension.is_multisampled() => {
                class(&format!("{}, {parameter}", self.argument_name(element)))
            }
            _ => class(&self.argument_name(element)),
        }
    }

    pub fn struct_name(&self, ty: TypeId) -> String {
        match self.ir.types.spellings.get(&ty) {
            Some(&spelling) => self.host_name(ty, self.names.name(spelling)),
            None => self.host_name(ty, &format!("struct.{}", self.argument_name(ty))),
        }
    }

    /// Marks the `name` of a type whose `contents` lie otherwise in a buffer than in registers, as DXC does. Reflection
    /// takes an unmarked struct such as `ConstantBufferData` for an object.
    fn host_name(&self, contents: TypeId, name: &str) -> String {
        let is_marked = !self.ir.types.packing.has_16_bit_types && has_host_layout(&self.ir.types, contents);
        [if is_marked { "hostlayout." } else { "" }, name].concat()
    }

    /// The members of a `cbuffer` or `tbuffer` block, or the one element of any other resource.
    pub fn contents(&mut self, binding: &Binding) -> Vec<Field<'a>> {
        let global = &self.ir.globals[binding.global];
        let resource = binding.resource;
        // DXC declares the element of every other resource as a member `h`.
        let is_buffer = matches!(resource.kind.shape(), Shape::ConstantBuffer | Shape::TextureBuffer);
        match &global.storage {
            Storage::Resource(it) if matches!(it.origin, ResourceOrigin::Block | ResourceOrigin::LooseUniforms) => {
                self.fields(resource.element, Rules::ConstantRows)
            }
            _ => vec![Field {
                name: if is_buffer { self.names.name(global.name) } else { "h" },
                ty: resource.element,
                order: resource.order,
                offset: 0,
                bit_fields: &[],
                declared: Declared::default(),
            }],
        }
    }

    /// The members of a struct that take room in a buffer.
    pub fn fields(&mut self, ty: TypeId, rules: Rules) -> Vec<Field<'a>> {
        let types = &self.ir.types;
        let Type::Struct(id) = types[ty] else { return Vec::new() };
        let members = types.structs[id].members.iter().zip(self.layouts.offsets(types, ty, rules));
        let members = members.filter(|(member, _)| {
            let is_empty_base = member.is_base && is_empty(types, member.ty);
            !is_empty_base && !matches!(types[types.innermost(member.ty)], Type::Resource(_))
        });
        members
            .map(|(it, &offset)| Field {
                name: if it.bit_fields.is_empty() {
                    self.names.name(it.declared.qualified_name.unwrap_or(it.name))
                } else {
                    ""
                },
                ty: it.ty,
                order: it.order,
                offset,
                bit_fields: &it.bit_fields,
                declared: it.declared,
            })
            .collect()
    }

    /// The bytes that a field takes in a constant buffer.
    fn extent(&mut self, field: &Field) -> Range<u32> {
        let size = self.layouts.of(&self.ir.types, field.ty, Rules::ConstantRows, field.order).size;
        field.offset..field.offset.saturating_add(size)
    }

    /// A type as DXC spells it in a template's arguments.
    fn argument_name(&self, ty: TypeId) -> String {
        match self.ir.types[ty] {
            Type::Scalar(scalar) => scalar_name(scalar).to_owned(),
            Type::Vector(scalar, length) => format!("vector<{}, {length}>", scalar_name(scalar)),
            Type::Matrix { scalar, rows, columns } => format!("matrix<{}, {rows}, {columns}>", scalar_name(scalar)),
            Type::Array(element, length) => format!("{} [{}]", self.argument_name(element), length.unwrap_or(0)),
            Type::Struct(id) => {
                match self.ir.types.spellings.get(&ty).and_then(|&it| self.names.name(it).split_once('.')) {
                    Some((_keyword, name)) => name.to_owned(),
                    None => self.names.name(self.ir.types.structs[id].name).to_owned(),
                }
            }
            ty => unreachable!("no buffer holds {ty:?}"),
        }
    }

    fn make_struct(
        &mut self,
        module: &mut llvm::Module,
        subject: Subject,
        mut name: String,
        fields: Vec<Field<'a>>,
    ) -> llvm::TypeId {
        let mut members: Vec<_> = fields.iter().map(|field| self.data_type(module, field.ty, field.order)).collect();
        if let Some(member) = indexer(subject).filter(|_| self.is_for_linker) {
            members.push(module.types.named_struct(&format!("{name}::{member}"), &[llvm::TypeId::I32]));
        }
        let count = self.name_counts.entry(name.clone()).or_default();
        if *count > 0 {
            name = format!("{name}.{}", *count - 1);
        }
        *count += 1;
        let ty = module.types.named_struct(&name, &members);
        self.made.insert(subject, ty);
        let is_typed = matches!(subject, Subject::Resource(it) if it.kind.shape() != Shape::StructuredBuffer);
        if !is_typed && !fields.is_empty() {
            self.annotated.push((subject, ty, fields));
        }
        ty
    }

    fn data_type(&mut self, module: &mut llvm::Module, ty: TypeId, order: MatrixOrder) -> llvm::TypeId {
        match self.ir.types[ty] {
            Type::Scalar(scalar) => stored_type(scalar),
            Type::Vector(scalar, length) => module.types.vector(stored_type(scalar), length.into()),
            Type::Matrix { scalar, rows, columns } => {
                let (count, length) = order.lines(rows, columns);
                let line = module.types.vector(stored_type(scalar), length);
                if count == 1 { line } else { module.types.array(line, count) }
            }
            Type::Array(element, length) => {
                let element = self.data_type(module, element, order);
                module.types.array(element, length.unwrap_or(0))
            }
            Type::Struct(_) => self.made.get(&Subject::Struct(ty)).copied().unwrap_or_else(|| {
                let fields = self.fields(ty, Rules::ConstantRows);
                self.make_struct(module, Subject::Struct(ty), self.struct_name(ty), fields)
            }),
            ty => unreachable!("no buffer holds {ty:?}"),
        }
    }

    /// Adds the annotations of every struct made so far to `!dx.typeAnnotations`.
    pub fn annotate(&mut self, module: &mut llvm::Module, shader: &Shader) {
        const LIST: &str = "dx.typeAnnotations";
        const STRUCTS: u32 = 0;
        let reads: FxHashMap<_, _> =
            shader.resources.iter().map(|it| (it.binding.global, &it.read_bytes[..])).collect();
        let mut operands = vec![module.md_i32(STRUCTS)];
        for (subject, ty, fields) in std::mem::take(&mut self.annotated) {
            let extents: Vec<_> = fields.iter().map(|field| self.extent(field)).collect();
            let reads = ReadBytes::new(match subject {
                Subject::Buffer(global) => reads.get(&global).copied().unwrap_or_default(),
                Subject::Struct(_) | Subject::Resource(_) => &[],
            });
            let mut annotation = vec![module.md_i32(extents.iter().map(|extent| extent.end).max().unwrap_or(0))];
            for (field, extent) in fields.iter().zip(&extents) {
                annotation.push(annotate_field(module, &self.ir.types, self.names, field, reads.meet(extent)));
            }
            let instance = module.undef(ty);
            operands.extend([module.md_value(instance), module.md_node(&annotation)]);
        }
        if operands.len() > 1 {
            let mut nodes = vec![module.md_node(&operands)];
            nodes.extend(module.named_metadata(LIST));
            module.set_named_metadata(LIST, &nodes);
        }
    }
}

/// The type of the member `mips` or `sample`, which DXC's struct for a texture has after the texel.
fn indexer(subject: Subject) -> Option<&'static str> {
    let Subject::Resource(Resource { kind, .. }) = subject else { return None };
    match kind.shape() {
        Shape::Texture(dimension) if dimension.is_multisampled() => Some("sample_type"),
        Shape::Texture(dimension) if !dimension.is_cube() && kind.access() == ir::Access::Read => Some("mips_type"),
        _ => None,
    }
}

/// Ranges in the order of their starts, each stretched to the furthest end so far.
struct ReadBytes(Vec<Range<u32>>);

impl ReadBytes {
    fn new(ranges: &[Range<u32>]) -> Self {
        let mut ranges = ranges.to_vec();
        ranges.sort_unstable_by_key(|range| range.start);
        let mut furthest = 0;
        for range in &mut ranges {
            furthest = range.end.max(furthest);
            range.end = furthest;
        }
        Self(ranges)
    }

    fn meet(&self, extent: &Range<u32>) -> bool {
        let earlier = &self.0[..self.0.partition_point(|range| range.start < extent.end)];
        earlier.last().is_some_and(|range| range.end > extent.start)
    }
}

fn annotate_field(
    module: &mut llvm::Module,
    types: &ir::Types,
    names: &Interner,
    field: &Field,
    is_read: bool,
) -> Metadata {
    const MATRIX: u32 = 2;
    const OFFSET: u32 = 3;
    const NAME: u32 = 6;
    const COMPONENT_TYPE: u32 = 7;
    const IS_READ: u32 = 9;
    const BIT_FIELDS: u32 = 11;
    const BIT_WIDTH: u32 = 12;
    const VECTOR_SIZE: u32 = 13;
    let mut pairs = smallvec::SmallVec::<[Metadata; 10]>::new();
    if !field.name.is_empty() {
        pairs.extend([module.md_i32(NAME), module.md_string(field.name)]);
    }
    let element = types.innermost(field.ty);
    if let Type::Matrix { rows, columns, .. } = types[element] {
        let orientation = if field.order == MatrixOrder::RowMajor { 1 } else { 2 };
        pairs.extend([module.md_i32(MATRIX), module.md_i32_node(&[rows.into(), columns.into(), orientation])]);
    }
    pairs.extend([module.md_i32(OFFSET), module.md_i32(field.offset)]);
    if let Some(scalar) = field.scalar(types) {
        let component = [module.md_i32(COMPONENT_TYPE), module.md_i32(component_type(scalar, None).into())];
        pairs.extend(component);
        let describe = |&(name, width): &(Symbol, u32)| {
            let name = [module.md_i32(NAME), module.md_string(names.name(name))];
            let width = [module.md_i32(BIT_WIDTH), module.md_i32(width)];
            module.md_node([name, component, width].as_flattened())
        };
        let bit_fields: Vec<_> = field.bit_fields.iter().map(describe).collect();
        if !bit_fields.is_empty() {
            pairs.extend([module.md_i32(BIT_FIELDS), module.md_node(&bit_fields)]);
        }
    }
    if is_read {
        let yes = module.i1(true);
        pairs.extend([module.md_i32(IS_READ), module.md_value(yes)]);
    }
    if let Some(length) = field.vector_length(types) {
        pairs.extend([module.md_i32(VECTOR_SIZE), module.md_i32(length)]);
    }
    module.md_node(&pairs)
}

/// Whether a struct has no members but empty bases.
fn is_empty(types: &ir::Types, ty: TypeId) -> bool {
    types.members(ty).iter().all(|member| member.is_base && is_empty(types, member.ty))
}

fn has_host_layout(types: &ir::Types, ty: TypeId) -> bool {
    let element = types.innermost(ty);
    matches!(types[element], Type::Matrix { .. })
        || types.scalar_of(element).is_some_and(Scalar::is_min_precision)
        || types.members(element).iter().any(|member| has_host_layout(types, member.ty))
}

fn stored_type(scalar: Scalar) -> llvm::TypeId {
    match (scalar.is_float(), scalar.bits()) {
        (true, 16) => llvm::TypeId::HALF,
        (true, 32) => llvm::TypeId::FLOAT,
        (true, _) => llvm::TypeId::DOUBLE,
        (false, 16) => llvm::TypeId::I16,
        (false, 32) => llvm::TypeId::I32,
        (false, _) => llvm::TypeId::I64,
    }
}

/// As DXC spells it in the names of types.
pub fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I16 => "short",
        Scalar::U16 => "unsigned short",
        Scalar::U32 => "unsigned int",
        Scalar::I64 => "long",
        Scalar::U64 => "unsigned long",
        _ => scalar.name(),
    }
}
