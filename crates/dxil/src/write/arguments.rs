//! The arguments of an operation.

use hlslc_bitcode::{TypeId, Value};
use smallvec::SmallVec;

/// An operation's argument, so that constants can be written in place.
#[derive(Clone, Copy)]
pub enum Argument {
    Value(Value),
    I32(u32),
    I8(u8),
    Bool(bool),
    Undefined(TypeId),
}

macro_rules! argument_from {
    ($($ty:ty => $variant:ident),*) => {
        $(impl From<$ty> for Argument {
            fn from(value: $ty) -> Self {
                Self::$variant(value)
            }
        })*
    };
}
argument_from!(Value => Value, u32 => I32, u8 => I8, bool => Bool);

/// An integer that is undefined when absent.
impl From<Option<Value>> for Argument {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Undefined(TypeId::I32), Self::Value)
    }
}

macro_rules! arguments {
    ($($argument:expr),* $(,)?) => { &[$($crate::write::arguments::Argument::from($argument)),*] };
}
pub(crate) use arguments;

/// An argument list that is made piece by piece.
#[derive(Default)]
pub struct Arguments(SmallVec<[Argument; 20]>);

impl Arguments {
    pub fn of(values: &[Value]) -> Self {
        let mut list = Self::default();
        list.extend(values);
        list
    }

    pub fn push(&mut self, argument: impl Into<Argument>) {
        self.0.push(argument.into());
    }

    pub fn extend(&mut self, arguments: &[impl Into<Argument> + Copy]) {
        self.0.extend(arguments.iter().map(|&argument| argument.into()));
    }

    /// Adds `count` arguments: `values`, then undefined ones of type `ty`.
    pub fn padded(&mut self, values: &[Value], count: usize, ty: TypeId) {
        self.0.extend((0..count).map(|at| values.get(at).map_or(Argument::Undefined(ty), |&value| value.into())));
    }
}

impl std::ops::Deref for Arguments {
    type Target = [Argument];

    fn deref(&self) -> &[Argument] {
        &self.0
    }
}
