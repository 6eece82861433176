//! Describes types as they lie in memory, and gathers the structs and the enums among them.

use hlslc_interface::layout::{Form, Layouts, Rules};
use hlslc_ir::{self as ir, MatrixOrder, Module, Target, TypeId};
use hlslc_reflect::{
    BitField, Contents, Enum, Enumerator, Member, Scalar, Struct, Type, UntypedAccess, UntypedContents,
};
use hlslc_source::Interner;
use rustc_hash::FxHashMap;

use super::Declarations;
use crate::Options;

pub(super) struct Types<'a> {
    module: &'a Module,
    names: &'a Interner,
    options: &'a Options,
    declarations: &'a Declarations,
    pub layouts: Layouts,
    pub structs: Vec<Struct>,
    pub enums: Vec<Enum>,
    pub untyped: Vec<UntypedContents>,
    /// By form, and by `is_packed`.
    indices: FxHashMap<(Form, bool), usize>,
    /// In a byte-address buffer on Vulkan, a struct has its usual offsets, but its arrays and matrices have no padding.
    is_packed: bool,
    /// The struct, the member and the target of each pointer. They are described last, since they may form cycles.
    pointers: Vec<(usize, usize, TypeId)>,
}

impl<'a> Types<'a> {
    pub fn new(module: &'a Module, declarations: &'a Declarations, options: &'a Options, names: &'a Interner) -> Self {
        Self {
            module,
            names,
            options,
            declarations,
            layouts: Layouts::new(options.target),
            structs: Vec::new(),
            enums: Vec::new(),
            untyped: Vec::new(),
            indices: FxHashMap::default(),
            is_packed: false,
            pointers: Vec::new(),
        }
    }

    pub fn is_vulkan(&self) -> bool {
        self.options.target == Target::Spirv
    }

    pub fn contents(&mut self, form: Form, rules: Rules) -> Option<Contents> {
        let size = self.layouts.of(&self.module.types, form.ty, rules, form.order).size;
        Some(Contents { ty: self.ty(form, rules)?, size })
    }

    /// Adds what the code reaches by address, and then whatever the pointers in all the structs lead to.
    pub fn add_untyped(&mut self) {
        // In the order of the code, an edit that only moves statements would change the generated types.
        let mut untyped = self.declarations.untyped.clone();
        untyped.sort_by_key(|&(access, ty)| match self.module.types[ty] {
            ir::Type::Struct(id) => Some((self.names.name(self.module.types.structs[id].name), access as u8)),
            _ => None,
        });
        for (access, ty) in untyped {
            self.untyped(access, ty);
        }
        while let Some((structure, member, target)) = self.pointers.pop() {
            self.structs[structure].members[member].pointee = self.untyped(UntypedAccess::DeviceAddress, target);
        }
    }

    fn untyped(&mut self, access: UntypedAccess, ty: TypeId) -> Option<Type> {
        let is_vulkan = self.is_vulkan();
        let rules = if is_vulkan { self.options.spirv.layout.storage_buffers() } else { Rules::Scalar };
        let has_integer_rows = access == UntypedAccess::DeviceAddress;
        self.is_packed = is_vulkan && access == UntypedAccess::ByteAddress;
        let contents =
            self.contents(Form { has_integer_rows, ..Form::stored(ty, rules, MatrixOrder::default()) }, rules)?;
        let untyped = UntypedContents { access, contents };
        if matches!(untyped.contents.ty.innermost(), Type::Struct { .. }) && !self.untyped.contains(&untyped) {
            self.untyped.push(untyped.clone());
        }
        Some(untyped.contents.ty)
    }

    /// `None` for a resource, which takes no room in a buffer.
    fn ty(&mut self, mut form: Form, rules: Rules) -> Option<Type> {
        let types = &self.module.types;
        let stride = match types[form.ty] {
            ir::Type::Matrix { .. } if self.is_packed => {
                form.order = self.options.spirv.raw_matrix_order();
                self.layouts.of(types, form.ty, Rules::Scalar, form.order).stride
            }
            ir::Type::Array(element, _) if self.is_packed => self.layouts.packed_size(types, element, rules),
            _ => self.layouts.of(types, form.ty, rules, form.order).stride,
        };
        Some(match types[form.ty] {
            _ if types.address_target(form.ty).is_some() => Type::Scalar { scalar: Scalar::U64 },
            ir::Type::Scalar(scalar) => Type::Scalar { scalar: stored(scalar) },
            ir::Type::Vector(scalar, length) => Type::Vector { scalar: stored(scalar), length: length.into() },
            ir::Type::Matrix { scalar, rows, columns } => {
                let may_ignore_order = self.is_vulkan() && !self.is_packed;
                let row_major = form.order == MatrixOrder::RowMajor || may_ignore_order && form.ignores_order(types);
                Type::Matrix { scalar: stored(scalar), rows: rows.into(), columns: columns.into(), row_major, stride }
            }
            ir::Type::Array(_, length) => Type::Array {
                element: Box::new(self.ty(form.part(types, 0), rules)?),
                length: length.unwrap_or(0),
                stride,
            },
            ir::Type::Struct(id) => Type::Struct { index: self.structure(form, &types.structs[id], rules) },
            ir::Type::Void | ir::Type::Pointer(_) | ir::Type::Resource(_) => return None,
        })
    }

    fn structure(&mut self, form: Form, source: &ir::Struct, rules: Rules) -> usize {
        if let Some(&index) = self.indices.get(&(form, self.is_packed)) {
            return index;
        }
        let types = &self.module.types;
        let offsets = self.layouts.offsets(types, form.ty, rules).to_vec();
        let mut members = Vec::new();
        let mut targets = Vec::new();
        for ((index, member), offset) in (0..).zip(&source.members).zip(offsets) {
            let Some(ty) = self.ty(form.part(types, index), rules) else { continue };
            targets.extend(types.address_target(types.innermost(member.ty)).map(|target| (members.len(), target)));
            members.push(self.member(member, offset, ty));
        }
        let size = self.layouts.of(types, form.ty, rules, MatrixOrder::default()).size;
        let structure = Struct { name: self.names.name(source.name).into(), size, members };
        // What pointers lead to is not known yet, so a struct that has some cannot be compared.
        let known = self.structs.iter().position(|known| targets.is_empty() && *known == structure);
        let index = known.unwrap_or(self.structs.len());
        if known.is_none() {
            self.structs.push(structure);
        }
        self.pointers.extend(targets.into_iter().map(|(member, target)| (index, member, target)));
        self.indices.insert((form, self.is_packed), index);
        index
    }

    fn member(&mut self, source: &ir::Member, offset: u32, ty: Type) -> Member {
        let name = if source.is_base { "base" } else { self.names.name(source.name) };
        let mut member = Member::new(name.into(), offset, ty);
        for field in self.declarations.fields.get(&source.span).into_iter().flatten() {
            let enumeration = field.enumeration.as_ref().map(|enumeration| self.enumeration(enumeration));
            match field.bits {
                Some((shift, width)) => {
                    member.bit_fields.push(BitField {
                        name: self.names.name(field.name).into(),
                        shift,
                        width,
                        enumeration,
                    });
                }
                None => member.enumeration = enumeration,
            }
        }
        member
    }

    fn enumeration(&mut self, source: &hlslc_sema::Enum) -> usize {
        let enumerator = |(&name, &bits)| Enumerator {
            name: self.names.name(name).into(),
            value: source.underlying.ir().to_i64(bits),
        };
        let enumerators = source.names.iter().zip(&source.values).map(enumerator).collect();
        let enumeration = Enum { name: self.names.name(source.name).into(), enumerators };
        self.enums.iter().position(|known| *known == enumeration).unwrap_or_else(|| {
            self.enums.push(enumeration);
            self.enums.len() - 1
        })
    }
}

pub(super) fn stored(scalar: ir::Scalar) -> Scalar {
    match scalar {
        ir::Scalar::Bool => Scalar::Bool,
        ir::Scalar::I16 => Scalar::I16,
        ir::Scalar::U16 => Scalar::U16,
        ir::Scalar::F16 => Scalar::F16,
        ir::Scalar::I32 | ir::Scalar::MinI16 => Scalar::I32,
        ir::Scalar::U32 | ir::Scalar::MinU16 => Scalar::U32,
        ir::Scalar::F32 | ir::Scalar::MinF16 => Scalar::F32,
        ir::Scalar::I64 => Scalar::I64,
        ir::Scalar::U64 => Scalar::U64,
        ir::Scalar::F64 => Scalar::F64,
    }
}
