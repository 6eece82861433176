//! Interned constants. A constant's parts are always made before it.

use std::hash::BuildHasher;

use cranelift_entity::packed_option::PackedOption;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::instruction::CastOp;
use crate::module::{Kind, Module, Value};
use crate::types::{Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    /// The bits of an integer or a float, zero-extended. As 0, it is also the zero of every other type.
    Bits(u64),
    Undef,
    Aggregate,
    Cast(CastOp),
    GetElementPtr {
        in_bounds: bool,
    },
}

/// Finds a constant by its contents, which stay in the module's arena.
#[derive(Clone)]
pub(crate) struct ConstantTable {
    values: HashTable<(u64, Value)>,
    /// The small `i32` constants that have been made. The number of every DXIL operation is one.
    small: [PackedOption<Value>; 256],
}

impl ConstantTable {
    pub fn new() -> Self {
        Self { values: HashTable::with_capacity(56), small: [None.into(); 256] }
    }
}

impl Module {
    pub(crate) fn intern_constant(&mut self, ty: TypeId, constant: Constant, parts: &[Value]) -> Value {
        let hash = FxBuildHasher.hash_one((ty, constant, parts));
        let is_same = |&(_, value): &(u64, Value)| {
            self.type_of(value) == ty
                && self.constant(value) == Some(constant)
                && (parts.is_empty() || self.operands(value) == parts)
        };
        if let Some(&(_, value)) = self.constants.values.find(hash, is_same) {
            return value;
        }
        let value = self.push_value(ty, Kind::Constant(constant), parts);
        self.constants.values.insert_unique(hash, (hash, value), |entry| entry.0);
        value
    }

    pub(crate) fn constant(&self, value: Value) -> Option<Constant> {
        match self.values[value].kind {
            Kind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// An integer or float constant from its bits. An integer is cut to the width of `ty`, and a vector has the
    /// same bits in every element.
    pub fn scalar(&mut self, ty: TypeId, bits: u64) -> Value {
        let bits = match self.types[ty] {
            Type::Int(width) => bits & (u64::MAX >> (64 - width)),
            Type::Vector { element, length } => {
                let element = self.scalar(element, bits);
                return self.aggregate(ty, &vec![element; length as usize]);
            }
            _ => bits,
        };
        self.intern_constant(ty, Constant::Bits(bits), &[])
    }

    pub fn i1(&mut self, value: bool) -> Value {
        self.intern_constant(TypeId::I1, Constant::Bits(value.into()), &[])
    }

    pub fn i8(&mut self, value: u8) -> Value {
        self.intern_constant(TypeId::I8, Constant::Bits(value.into()), &[])
    }

    pub fn i32(&mut self, value: u32) -> Value {
        if let Some(known) = self.constants.small.get(value as usize).and_then(|slot| slot.expand()) {
            return known;
        }
        let constant = self.intern_constant(TypeId::I32, Constant::Bits(value.into()), &[]);
        if let Some(slot) = self.constants.small.get_mut(value as usize) {
            *slot = constant.into();
        }
        constant
    }

    pub fn i64(&mut self, value: u64) -> Value {
        self.intern_constant(TypeId::I64, Constant::Bits(value), &[])
    }

    pub fn f32(&mut self, value: f32) -> Value {
        self.intern_constant(TypeId::FLOAT, Constant::Bits(value.to_bits().into()), &[])
    }

    /// Zero, `null` or `zeroinitializer`.
    pub fn zero(&mut self, ty: TypeId) -> Value {
        self.intern_constant(ty, Constant::Bits(0), &[])
    }

    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.intern_constant(ty, Constant::Undef, &[])
    }

    /// A constant structure, array or vector of constant members.
    pub fn aggregate(&mut self, ty: TypeId, members: &[Value]) -> Value {
        // LLVM has one spelling for each of these.
        for uniform in [Constant::Bits(0), Constant::Undef] {
            if members.iter().all(|&member| self.constant(member) == Some(uniform)) {
                return self.intern_constant(ty, uniform, &[]);
            }
        }
        self.intern_constant(ty, Constant::Aggregate, members)
    }

    /// Whether the value is a constant or the address of a global.
    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self.values[value].kind, Kind::Constant(_) | Kind::Variable(_) | Kind::Function(_))
    }

    pub fn is_undef(&self, value: Value) -> bool {
        self.constant(value) == Some(Constant::Undef)
    }

    /// The zero-extended bits of a scalar constant; 0 for the zero of any type.
    pub fn constant_bits(&self, value: Value) -> Option<u64> {
        match self.constant(value)? {
            Constant::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// Whether an aggregate constant is a run of plain numbers, which bitcode holds without naming each.
    pub(crate) fn is_plain_data(&self, aggregate: Value) -> bool {
        let (Type::Array { element, .. } | Type::Vector { element, .. }) = self.types[self.type_of(aggregate)] else {
            return false;
        };
        matches!(element, TypeId::I8 | TypeId::I16 | TypeId::I32 | TypeId::I64 | TypeId::FLOAT | TypeId::DOUBLE)
            && self.operands(aggregate).iter().all(|&member| self.constant_bits(member).is_some())
    }
}

/// The signed value of an integer constant, which is how LLVM both writes and prints it.
pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}
