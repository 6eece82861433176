//! From HLSL's types to the IR's.

use crate::inline_spirv::constant_decorations;
use crate::spelling;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{
    Declared, MatrixOrder, Member, Resource, Scalar, Shape, SpirvDecoration, SpirvOperand, SpirvType, Struct, Type,
    TypeId, Types,
};
use hlslc_sema::{self as sema, Annotations, AttributeKind, Attributes, ExprId, ExprKind, Form, Program, Word};
use hlslc_source::{Interner, Span, Symbol, sym};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Part of an integer member.
#[derive(Debug, Clone, Copy)]
pub struct BitField {
    pub shift: u32,
    pub width: u32,
    /// The field's own type, whose sign may differ from the member's.
    pub scalar: Scalar,
    /// Whether reading it extends its highest bit.
    pub is_signed: bool,
}

/// Where a field is in its IR struct.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    pub member: u32,
    pub bits: Option<BitField>,
    pub is_padding: bool,
}

pub struct TypeMap<'a> {
    source: &'a sema::Types,
    /// Void until a type is first asked for.
    lowered: SecondaryMap<sema::TypeId, TypeId>,
    structs: SecondaryMap<sema::StructId, TypeId>,
    /// For each struct with bit-fields, a slot for each field. In the others a field's index is its member's.
    slots: FxHashMap<TypeId, Vec<Slot>>,
    /// Those of the inline SPIR-V types and the fields so far, where there are any.
    pub attributes: Vec<&'a Attributes>,
    /// For a struct that holds resources, the struct of its other members, once a constant buffer has needed that.
    pub data_parts: FxHashMap<TypeId, TypeId>,
    tuples: FxHashMap<SmallVec<[TypeId; 4]>, TypeId>,
    /// The type of a `vk::BufferPointer`, by what it points to.
    addresses: FxHashMap<sema::TypeId, TypeId>,
    /// Those of them whose target waits until no struct is open, since it may be that struct.
    unresolved: Vec<(TypeId, sema::TypeId)>,
    open_structs: u32,
    /// Each `vk::ext_type`, by its number.
    defined: FxHashMap<u64, TypeId>,
}

impl<'a> TypeMap<'a> {
    pub fn new(source: &'a sema::Types) -> Self {
        let lowered = SecondaryMap::with_default(TypeId::VOID);
        Self {
            source,
            lowered,
            structs: SecondaryMap::with_default(TypeId::VOID),
            slots: FxHashMap::default(),
            data_parts: FxHashMap::default(),
            tuples: FxHashMap::default(),
            attributes: Vec::new(),
            addresses: FxHashMap::default(),
            unresolved: Vec::new(),
            open_structs: 0,
            defined: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn lower(&mut self, types: &mut Types, ty: sema::TypeId) -> TypeId {
        if self.lowered[ty] == TypeId::VOID {
            self.lowered[ty] = self.convert(types, ty);
        }
        self.lowered[ty]
    }

    #[inline(never)]
    fn convert(&mut self, types: &mut Types, ty: sema::TypeId) -> TypeId {
        match self.source[ty] {
            sema::Type::Error | sema::Type::Void | sema::Type::Text => TypeId::VOID,
            sema::Type::Pointer { pointee, .. } => self.address_type(types, pointee),
            sema::Type::Spirv(id) => self.spirv_type(types, &self.source.spirv[id]),
            sema::Type::SpirvConstant { kind, .. } => TypeId::scalar(kind.ir()),
            sema::Type::HeapElement { .. } => TypeId::U32,
            sema::Type::Numeric(kind, Form::Matrix(rows, columns)) => {
                types.intern(Type::Matrix { scalar: kind.ir(), rows, columns })
            }
            sema::Type::Numeric(kind, form) => types.vector(kind.ir(), form.count()),
            sema::Type::Enum(id) => TypeId::scalar(self.source.enums[id].underlying.ir()),
            sema::Type::Array(element, length) => {
                let element = self.lower(types, element);
                types.intern(Type::Array(element, length))
            }
            sema::Type::Struct(id) => self.structure(types, id),
            sema::Type::Object(object) => self.object(types, object),
        }
    }

    fn address_type(&mut self, types: &mut Types, pointee: sema::TypeId) -> TypeId {
        if let Some(&known) = self.addresses.get(&pointee) {
            return known;
        }
        let ty = types.add_spirv(sym::EMPTY, address_of(TypeId::VOID));
        self.addresses.insert(pointee, ty);
        self.unresolved.push((ty, pointee));
        self.resolve_addresses(types);
        ty
    }

    fn resolve_addresses(&mut self, types: &mut Types) {
        if self.open_structs > 0 {
            return;
        }
        // A long chain of pointers is followed by this loop, and not by recursion.
        self.open_structs += 1;
        while let Some((ty, pointee)) = self.unresolved.pop() {
            let target = self.lower(types, pointee);
            types.describe_spirv(ty, address_of(target));
        }
        self.open_structs -= 1;
    }

    /// `vk::ext_type<number>`, which may be named before it is defined.
    pub fn defined_type(&mut self, types: &mut Types, number: u64) -> TypeId {
        *self.defined.entry(number).or_insert_with(|| types.add_spirv(sym::EMPTY, SpirvType::default()))
    }

    fn spirv_type(&mut self, types: &mut Types, source: &'a sema::SpirvType) -> TypeId {
        self.attributes.push(&source.attributes);
        if let (0, &[number]) = (source.opcode, &source.operands[..])
            && let sema::Type::SpirvConstant { bits, .. } = self.source[number]
        {
            return self.defined_type(types, bits);
        }
        let operand = |&operand: &sema::TypeId| match self.source[operand] {
            sema::Type::SpirvConstant { kind, bits, is_literal: true } => SpirvOperand::Literal(kind.ir(), bits),
            sema::Type::SpirvConstant { kind, bits, is_literal: false } => SpirvOperand::Constant(kind.ir(), bits),
            _ => SpirvOperand::Type(self.lower(types, operand)),
        };
        let operands = source.operands.iter().map(operand).collect();
        let decorations = constant_decorations(&source.attributes);
        let sema::SpirvType { opcode, layout, .. } = *source;
        types.add_spirv(sym::EMPTY, SpirvType { opcode, layout, operands, decorations, target: None })
    }

    fn object(&mut self, types: &mut Types, object: sema::Object) -> TypeId {
        let sema::Object { kind, order, normalization, parameter, .. } = object;
        let element = self.lower(types, object.element);
        let element = match kind.shape() {
            // A stream is its number.
            Shape::Stream => return TypeId::U32,
            Shape::Patch => return types.intern(Type::Array(element, Some(parameter))),
            _ => element,
        };
        types.intern(Type::Resource(Resource { kind, element, order, normalization, parameter }))
    }

    pub fn structure(&mut self, types: &mut Types, id: sema::StructId) -> TypeId {
        if self.structs[id] == TypeId::VOID {
            self.open_structs += 1;
            self.structs[id] = self.convert_struct(types, &self.source.structs[id]);
            self.open_structs -= 1;
            self.resolve_addresses(types);
        }
        self.structs[id]
    }

    fn convert_struct(&mut self, types: &mut Types, structure: &'a sema::Struct) -> TypeId {
        let has_bit_fields = structure.fields.iter().any(|field| field.bit_width.is_some());
        let mut members: Vec<Member> = Vec::with_capacity(structure.fields.len());
        let mut slots = Vec::new();
        let unportable = if has_bit_fields { self.source.first_unportable(&structure.fields) } else { None };
        for (index, field) in structure.fields.iter().enumerate() {
            let ty = self.lower(types, field.ty);
            self.attributes.extend(Some(&field.annotations.attributes).filter(|attributes| !attributes.0.is_empty()));
            if field.word == Word::Own {
                let word = if field.bit_width.is_some() && ty == TypeId::BOOL { TypeId::U32 } else { ty };
                let is_base = field.is_base;
                let is_word_aligned = self.is_word_aligned(field.ty);
                members.push(Member {
                    is_base,
                    is_word_aligned,
                    declared: self.declared(field.ty),
                    ..member(field.name, field.span, word, &field.annotations)
                });
            }
            if let (Some(width @ 1..), Some(word)) = (field.bit_width, members.last_mut()) {
                word.bit_fields.push((field.name, width));
                if Some(index) == unportable {
                    word.unportable_bit_field = Some((field.name, field.span));
                }
            }
            if has_bit_fields {
                let shift = if let Word::Shared(shift) = field.word { shift } else { 0 };
                let is_signed = self.source.is_signed_bit_field(field.ty);
                let bits = field.bit_width.zip(types.scalar_of(ty));
                let bits = bits.map(|(width, scalar)| BitField { shift, width, scalar, is_signed });
                slots.push(Slot {
                    member: members.len().saturating_sub(1) as u32,
                    bits,
                    is_padding: field.is_padding(),
                });
            }
        }
        if has_bit_fields {
            for member in &mut members {
                member.times_counted = 0;
            }
            for (slot, is_counted) in slots.iter().zip(self.source.counted_words(&structure.fields)) {
                if let Some(member) = members.get_mut(slot.member as usize) {
                    member.times_counted += u32::from(is_counted);
                }
            }
        }
        let ty = types.add_struct(Struct { name: structure.name, members });
        if has_bit_fields {
            self.slots.insert(ty, slots);
        }
        ty
    }

    pub fn declared(&self, ty: sema::TypeId) -> Declared {
        let element = self.source.innermost(ty);
        let is_open_enum = matches!(self.source[element], sema::Type::Enum(id) if !self.source.enums[id].is_fixed);
        Declared {
            is_vector: matches!(self.source[element], sema::Type::Numeric(_, Form::Vector(_))),
            is_unsigned_enum: is_open_enum && !self.source.is_signed_bit_field(element),
            qualified_name: None,
        }
    }

    /// See [`Member::is_word_aligned`].
    fn is_word_aligned(&self, ty: sema::TypeId) -> bool {
        use sema::ScalarKind::{ExactMin10Float, ExactMin12Int, ExactMin16Float, ExactMin16Int, ExactMin16Uint};
        matches!(
            self.source[ty],
            sema::Type::Enum(_)
                | sema::Type::Numeric(
                    ExactMin10Float | ExactMin12Int | ExactMin16Float | ExactMin16Int | ExactMin16Uint,
                    _
                )
        )
    }

    /// Gives each struct so far the names that reflection shows, such as `Scene::Light`.
    pub fn qualify_names(&self, types: &mut Types, names: &mut Interner) {
        for (id, &whole) in self.structs.iter() {
            let structure = &self.source.structs[id];
            let is_plain = structure.owners.is_empty() && structure.arguments.is_none() && !structure.is_class;
            if is_plain && structure.name != sym::EMPTY {
                continue;
            }
            for ty in [whole].into_iter().chain(self.data_parts.get(&whole).copied()) {
                if let Type::Struct(lowered) = types[ty] {
                    let name = spelling::qualified(names, &structure.owners, structure.name);
                    types.structs[lowered].name = names.intern(&name);
                    types.spellings.insert(ty, names.intern(&spelling::of_struct(self.source, names, structure)));
                }
            }
        }
    }

    /// The slots of a struct that has bit-fields.
    pub fn slots(&self, structure: TypeId) -> Option<&[Slot]> {
        self.slots.get(&structure).map(Vec::as_slice)
    }

    pub fn slot(&self, structure: TypeId, field: u32) -> Slot {
        self.slots(structure)
            .map_or(Slot { member: field, bits: None, is_padding: false }, |slots| slots[field as usize])
    }

    /// The struct in which an op gives several values.
    pub fn tuple(&mut self, types: &mut Types, parts: &[TypeId]) -> TypeId {
        *self.tuples.entry(parts.into()).or_insert_with(|| {
            let members = parts.iter().map(|&ty| member(sym::EMPTY, Span::NONE, ty, &Annotations::default())).collect();
            types.add_struct(Struct { name: sym::EMPTY, members })
        })
    }
}

fn address_of(target: TypeId) -> SpirvType {
    SpirvType { layout: Some((8, 8)), target: Some(target), ..SpirvType::default() }
}

pub fn member(name: Symbol, span: Span, ty: TypeId, annotations: &Annotations) -> Member {
    Member {
        order: annotations.order,
        pack_offset: annotations.pack_offset,
        vulkan_offset: annotations.attributes.0.iter().find_map(|attribute| match attribute.kind {
            AttributeKind::Offset => attribute.integer(0),
            AttributeKind::SpirvDecoration if attribute.integer(0) == Some(SpirvDecoration::OFFSET) => {
                attribute.integer(1)
            }
            _ => None,
        }),
        decorations: constant_decorations(&annotations.attributes),
        ..Member::new(name, span, ty)
    }
}

/// The order of a matrix that a call of `function` stores in a byte-address buffer. As in DXC, it is that of the
/// template argument, or else the one that the stored value was declared with.
pub fn stored_order(
    program: &Program,
    function: &sema::Function,
    arguments: &[ExprId],
    default: MatrixOrder,
) -> MatrixOrder {
    let (Some(&parameter), Some(&value)) = (function.parameters.last(), arguments.last()) else { return default };
    let parameter = &program.variables[parameter];
    match program.types[parameter.ty] {
        sema::Type::Numeric(_, Form::Matrix(..)) if parameter.annotations.order == default => {
            declared_order(program, value).unwrap_or(default)
        }
        sema::Type::Numeric(_, Form::Matrix(..)) => parameter.annotations.order,
        _ => default,
    }
}

/// An operator's result has the order of its first operand.
fn declared_order(program: &Program, mut matrix: ExprId) -> Option<MatrixOrder> {
    let exprs = &program.bodies.exprs;
    loop {
        match exprs[matrix].kind {
            ExprKind::Index(first, _) | ExprKind::Unary(_, first) | ExprKind::Binary(_, first, _) => matrix = first,
            ExprKind::Variable(id) => return Some(program.variables[id].annotations.order),
            ExprKind::Call(id, _) => return Some(program.functions[id].annotations.order),
            ExprKind::Field(owner, index) => {
                let sema::Type::Struct(id) = program.types[exprs[owner].ty] else { return None };
                return Some(program.types.structs[id].fields[index as usize].annotations.order);
            }
            _ => return None,
        }
    }
}

/// The size in bytes of the widest scalar in `ty`.
pub fn scalar_alignment(types: &Types, ty: TypeId) -> u32 {
    match types[types.innermost(ty)] {
        Type::Struct(_) if let Some(inline) = types.spirv(types.innermost(ty)) => {
            inline.layout.map(|(_, alignment)| alignment.max(1).next_power_of_two())
        }
        Type::Struct(id) => types.structs[id].members.iter().map(|member| scalar_alignment(types, member.ty)).max(),
        _ => types.scalar_of(types.innermost(ty)).map(|scalar| scalar.bits() / 8),
    }
    .unwrap_or(4)
}

/// The element of an array of any depth, or `ty` itself.
pub fn innermost(types: &Types, mut ty: TypeId) -> TypeId {
    while let Type::Array(element, _) = types[ty] {
        ty = element;
    }
    ty
}

/// Whether some part of `ty` is not data.
pub fn has_resources(types: &Types, ty: TypeId) -> bool {
    match types[types.innermost(ty)] {
        Type::Struct(id) => types.structs[id].members.iter().any(|member| has_resources(types, member.ty)),
        ty => matches!(ty, Type::Resource(_) | Type::Void),
    }
}
