//! The table of LLVM types.

use super::bitstream::Block;
use crate::machine::value::{POINTER, Scalar};

pub type TypeId = u64;

#[derive(Clone)]
pub enum Type {
    /// Void, a label or metadata.
    Empty,
    Scalar(Scalar),
    Pointer,
    /// A vector too.
    Array(u64, TypeId),
    Struct(Vec<TypeId>),
    Function {
        result: TypeId,
        parameters: Vec<TypeId>,
    },
}

pub struct Types(Vec<Type>);

impl Types {
    pub fn read(table: &Block) -> Self {
        let types = table.records().filter_map(|record| {
            Some(match (record.code, &record.fields[..]) {
                // The number of types, and the name of the next struct.
                (1 | 19, _) => return None,
                (3, _) => Type::Scalar(Scalar::Float),
                (4, _) => Type::Scalar(Scalar::Double),
                (10, _) => Type::Scalar(Scalar::Half),
                (7, &[width]) => Type::Scalar(Scalar::Int(width as u32)),
                (8, _) => Type::Pointer,
                (11 | 12, &[length, element]) => Type::Array(length, element),
                (18 | 20, [_is_packed, members @ ..]) => Type::Struct(members.to_vec()),
                (21, [_is_variadic, result, parameters @ ..]) => {
                    Type::Function { result: *result, parameters: parameters.to_vec() }
                }
                _ => Type::Empty,
            })
        });
        Self(types.collect())
    }

    pub fn get(&self, ty: TypeId) -> &Type {
        &self.0[ty as usize]
    }

    /// The scalars that a value of the type consists of.
    pub fn scalars(&self, ty: TypeId) -> Vec<Scalar> {
        match self.get(ty) {
            Type::Empty => Vec::new(),
            Type::Scalar(scalar) => vec![*scalar],
            Type::Pointer | Type::Function { .. } => vec![POINTER],
            Type::Array(length, element) => self.scalars(*element).repeat(*length as usize),
            Type::Struct(members) => members.iter().flat_map(|&member| self.scalars(member)).collect(),
        }
    }

    /// How many scalars that is.
    pub fn size(&self, ty: TypeId) -> u32 {
        match self.get(ty) {
            Type::Array(length, element) => self.size(*element) * *length as u32,
            _ => self.scalars(ty).len() as u32,
        }
    }
}
