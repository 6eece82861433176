//! How types, values and metadata are spelt where something refers to them.

use std::cell::Cell;
use std::fmt::{self, Display, Formatter, Write, from_fn};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::metadata::nodes_in_order_of_mention;
use crate::constant::sign_extend;
use crate::reader::{Constant, Kind, Metadata, MetadataId, Module, Operand, StructForm, ValueId};
use crate::types::{Type, TypeId};

/// How deeply types and constants may nest.
const MAX_DEPTH: u32 = 128;

pub(super) struct Syntax<'a> {
    pub module: &'a Module,
    /// For each value without a name, the `n` of its `@n` or `%n`.
    slots: Vec<u32>,
    /// In the order of their `!n`.
    pub nodes: IndexSet<MetadataId, FxBuildHasher>,
    depth: Cell<u32>,
}

impl<'a> Syntax<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut syntax = Self {
            module,
            slots: vec![0; module.values.len()],
            nodes: nodes_in_order_of_mention(module),
            depth: Cell::new(0),
        };
        syntax.number(module.variables.iter().map(|it| it.value).chain(module.functions.iter().map(|it| it.value)));
        for body in module.functions.iter().flat_map(|function| &function.body) {
            let code = body.blocks().flat_map(|(block, instructions)| {
                std::iter::once(block).chain(instructions.iter().filter_map(|instruction| instruction.result))
            });
            syntax.number(body.parameters.clone().map(ValueId).chain(code));
        }
        syntax
    }

    fn number(&mut self, values: impl Iterator<Item = ValueId>) {
        for (value, slot) in values.filter(|value| self.module.values[value.0].name.is_none()).zip(0..) {
            self.slots[value.0] = slot;
        }
    }

    pub fn slot(&self, value: ValueId) -> u32 {
        self.slots[value.0]
    }

    pub fn type_of(&self, value: ValueId) -> Result<TypeId, fmt::Error> {
        Ok(self.module.value(value).ok_or(fmt::Error)?.ty)
    }

    /// Runs a step that may lead back to itself.
    fn nested(&self, step: impl FnOnce() -> fmt::Result) -> fmt::Result {
        let depth = self.depth.get();
        if depth == MAX_DEPTH {
            return Err(fmt::Error);
        }
        self.depth.set(depth + 1);
        let outcome = step();
        self.depth.set(depth);
        outcome
    }

    pub fn ty(&self, ty: TypeId) -> impl Display {
        from_fn(move |f| self.nested(|| self.write_type(f, ty)))
    }

    /// What a structure is made of.
    pub fn fields(&self, ty: TypeId) -> impl Display {
        from_fn(move |f| self.write_braced(f, ty, list(self.module.types[ty].parts().iter(), |&field| self.ty(field))))
    }

    fn write_braced(&self, f: &mut Formatter, ty: TypeId, members: impl Display) -> fmt::Result {
        match self.module.struct_forms.get(&ty) {
            Some(StructForm::Opaque) => f.write_str("opaque"),
            Some(StructForm::Packed) => write!(f, "<{{ {members} }}>"),
            None if self.module.types[ty].parts().is_empty() => f.write_str("{}"),
            None => write!(f, "{{ {members} }}"),
        }
    }

    fn write_type(&self, f: &mut Formatter, ty: TypeId) -> fmt::Result {
        match &self.module.types[ty] {
            Type::Void => f.write_str("void"),
            Type::Label => f.write_str("label"),
            Type::Metadata => f.write_str("metadata"),
            Type::Half => f.write_str("half"),
            Type::Float => f.write_str("float"),
            Type::Double => f.write_str("double"),
            Type::Int(width) => write!(f, "i{width}"),
            Type::Pointer { pointee, address_space: 0 } => write!(f, "{}*", self.ty(*pointee)),
            Type::Pointer { pointee, address_space } => write!(f, "{} addrspace({address_space})*", self.ty(*pointee)),
            Type::Array { element, length } => write!(f, "[{length} x {}]", self.ty(*element)),
            Type::Vector { element, length } => write!(f, "<{length} x {}>", self.ty(*element)),
            Type::Struct { name: Some(text), .. } => write!(f, "%{}", name(text)),
            Type::Struct { name: None, .. } => self.fields(ty).fmt(f),
            Type::Function(parts) => {
                write!(f, "{} ({})", self.ty(parts[0]), list(parts[1..].iter(), |&ty| self.ty(ty)))
            }
        }
    }

    pub fn value(&self, id: ValueId) -> impl Display {
        from_fn(move |f| {
            let value = self.module.value(id).ok_or(fmt::Error)?;
            let sigil = match &value.kind {
                Kind::Constant(constant) => return self.nested(|| self.write_constant(f, value.ty, constant)),
                Kind::Global => '@',
                Kind::Local => '%',
            };
            match &value.name {
                Some(text) => write!(f, "{sigil}{}", name(text)),
                None => write!(f, "{sigil}{}", self.slot(id)),
            }
        })
    }

    /// A value with its type in front.
    fn typed(&self, value: ValueId) -> impl Display {
        from_fn(move |f| write!(f, "{} {}", self.ty(self.type_of(value)?), self.value(value)))
    }

    fn typed_list(&self, values: &[ValueId]) -> impl Display {
        list(values.iter(), |&value| self.typed(value))
    }

    pub fn operand(&self, operand: Operand) -> impl Display {
        from_fn(move |f| match operand {
            Operand::Typed(value) => self.typed(value).fmt(f),
            Operand::Bare(value) => self.value(value).fmt(f),
            Operand::Type(ty) => self.ty(ty).fmt(f),
            Operand::Metadata(id) => self.metadata(Some(id)).fmt(f),
            Operand::Index(index) => index.fmt(f),
            Operand::Alignment(field) => write!(f, "align {}", 1_u64 << field.min(32) >> 1),
        })
    }

    pub fn operands(&self, operands: &[Operand]) -> impl Display {
        list(operands.iter(), |&operand| self.operand(operand))
    }

    fn write_constant(&self, f: &mut Formatter, ty: TypeId, constant: &Constant) -> fmt::Result {
        match constant {
            Constant::Undef => f.write_str("undef"),
            Constant::Zero => self.write_bits(f, ty, 0),
            &Constant::Integer(value) => self.write_bits(f, ty, value as u64),
            &Constant::Float(bits) => self.write_bits(f, ty, bits),
            Constant::Data(numbers) => match self.module.types[ty] {
                Type::Array { element: TypeId::I8, .. } => {
                    write!(f, "c\"{}\"", escaped(&numbers.iter().map(|&number| number as u8).collect::<Vec<_>>()))
                }
                Type::Array { element, .. } | Type::Vector { element, .. } => {
                    let bits = |bits| from_fn(move |f| self.write_bits(f, element, bits));
                    let member = |&number| from_fn(move |f| write!(f, "{} {}", self.ty(element), bits(number)));
                    self.write_aggregate(f, ty, list(numbers.iter(), member))
                }
                _ => Err(fmt::Error),
            },
            Constant::Aggregate(members) => self.write_aggregate(f, ty, self.typed_list(members)),
            &Constant::Cast(op, value) => write!(f, "{} ({} to {})", op.word(), self.typed(value), self.ty(ty)),
            Constant::ElementPointer { in_bounds, operands } => {
                let pointer = self.type_of(*operands.first().ok_or(fmt::Error)?)?;
                let pointee = self.ty(*self.module.types[pointer].parts().first().ok_or(fmt::Error)?);
                let word = if *in_bounds { "inbounds " } else { "" };
                write!(f, "getelementptr {word}({pointee}, {})", self.typed_list(operands))
            }
            Constant::Operation(words, operands) => write!(f, "{} ({})", words.join(" "), self.typed_list(operands)),
            Constant::Other => Err(fmt::Error),
        }
    }

    /// A number, or the zero of any other type.
    fn write_bits(&self, f: &mut Formatter, ty: TypeId, bits: u64) -> fmt::Result {
        match self.module.types[ty] {
            Type::Int(1) => write!(f, "{}", bits != 0),
            Type::Int(width) => write!(f, "{}", sign_extend(bits, width.min(64))),
            Type::Half => write!(f, "0xH{bits:04X}"),
            Type::Float => write_float(f, f32::from_bits(bits as u32).into()),
            Type::Double => write_float(f, f64::from_bits(bits)),
            Type::Pointer { .. } => f.write_str("null"),
            _ => f.write_str("zeroinitializer"),
        }
    }

    fn write_aggregate(&self, f: &mut Formatter, ty: TypeId, members: impl Display) -> fmt::Result {
        match self.module.types[ty] {
            Type::Array { .. } => write!(f, "[{members}]"),
            Type::Vector { .. } => write!(f, "<{members}>"),
            _ => self.write_braced(f, ty, members),
        }
    }

    pub fn metadata(&self, id: Option<MetadataId>) -> impl Display {
        from_fn(move |f| {
            let Some(id) = id else { return f.write_str("null") };
            match self.module.metadata(id).ok_or(fmt::Error)? {
                Metadata::Text(text) => write!(f, "!\"{}\"", escaped(text.as_bytes())),
                &Metadata::Value(_, value) => self.typed(value).fmt(f),
                Metadata::Tuple { .. } | Metadata::Debug(_) => {
                    write!(f, "!{}", self.nodes.get_index_of(&id).ok_or(fmt::Error)?)
                }
            }
        })
    }
}

/// C's `%e` if its six decimals are exact, and otherwise the bits of the value as a double.
fn write_float(f: &mut Formatter, value: f64) -> fmt::Result {
    let decimal = format!("{value:.6e}");
    match decimal.split_once('e').map(|(mantissa, exponent)| (mantissa, exponent.parse::<i32>())) {
        Some((mantissa, Ok(exponent))) if decimal.parse() == Ok(value) => write!(f, "{mantissa}e{exponent:+03}"),
        _ => write!(f, "0x{:X}", value.to_bits()),
    }
}

pub(super) fn list<T, D: Display>(items: impl Iterator<Item = T> + Clone, show: impl Fn(T) -> D) -> impl Display {
    from_fn(move |f| {
        let mut items = items.clone().enumerate();
        items.try_for_each(|(index, item)| write!(f, "{}{}", if index == 0 { "" } else { ", " }, show(item)))
    })
}

pub(super) fn escaped(bytes: &[u8]) -> impl Display {
    from_fn(move |f| {
        bytes.iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into()),
            _ => write!(f, "\\{byte:02X}"),
        })
    })
}

/// A name without its sigil, in quotes unless it is an identifier.
pub(super) fn name(text: &str) -> impl Display {
    let is_identifier = !text.starts_with(|first: char| first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    from_fn(move |f| if is_identifier { f.write_str(text) } else { write!(f, "\"{}\"", escaped(text.as_bytes())) })
}
