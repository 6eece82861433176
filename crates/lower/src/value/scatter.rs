//! Aggregates whose parts are separate globals: stage inputs and outputs, and uniform structs with resources.

use super::{Emitter, Place};
use hlslc_ir::{GlobalId, Op, Type, TypeId, Value, Values};
use smallvec::SmallVec;
use std::rc::Rc;

#[derive(Debug)]
pub enum Scatter {
    /// Something that has an address, which these steps reach from a global.
    Leaf(GlobalId, SmallVec<[Step; 4]>),
    /// A struct or an array, with one entry for each member or element.
    Parts(TypeId, Vec<Rc<Scatter>>),
    /// An array whose index is passed down, since each leaf is an array.
    Array(TypeId, Rc<Scatter>),
}

#[derive(Debug, Clone, Copy)]
pub enum Step {
    /// Into the buffer that the global is.
    Contents,
    Member(u32),
    /// By the index of one of the enclosing [`Scatter::Array`]s, counted from the outermost.
    Index(usize),
}

impl Scatter {
    /// The place that this is, given the indices of the enclosing arrays.
    pub fn place(self: &Rc<Self>, emit: &mut Emitter, indices: Values) -> Place {
        let Self::Leaf(global, steps) = &**self else { return Place::Scattered(self.clone(), indices) };
        let address = emit.module.address(*global);
        Place::Pointer(steps.iter().fold(address, |pointer, &step| match step {
            Step::Contents => {
                let buffer = emit.load(pointer);
                emit.contents(buffer)
            }
            Step::Member(index) => emit.access_at(pointer, index),
            Step::Index(depth) => emit.access(pointer, indices[depth]),
        }))
    }

    /// A member or an element, unless the index would have to pick between globals at run time.
    pub(super) fn element(&self, emit: &mut Emitter, mut indices: Values, index: Value) -> Option<Place> {
        match self {
            Self::Parts(_, parts) => Some(parts.get(emit.bits(index)? as usize)?.place(emit, indices)),
            Self::Array(_, element) => {
                indices.push(index);
                Some(element.place(emit, indices))
            }
            Self::Leaf(..) => unreachable!("a leaf's place is a pointer"),
        }
    }

    /// One pointer for all the parts of a stage's inputs or outputs. With a `count`, each has that many values, one for
    /// each vertex or primitive, and the pointer is to an array.
    pub(super) fn pointer(&self, emit: &mut Emitter, count: Option<u32>) -> Value {
        let (op, element, parts): (_, _, Values) = match (self, count) {
            (Self::Array(ty, element), _) => return element.pointer(emit, emit.module.types.element_count(*ty)),
            // All the vertices of a primitive share its `SV_PrimitiveID`.
            (Self::Leaf(global, steps), Some(count)) if steps.is_empty() => {
                let address = emit.module.address(*global);
                (Op::Combine, emit.pointee(address), Values::from_elem(address, count as usize))
            }
            (Self::Leaf(global, _), _) => return emit.module.address(*global),
            (Self::Parts(ty, parts), _) => {
                let op = if count.is_some() { Op::Interleave } else { Op::Combine };
                (op, *ty, parts.iter().map(|part| part.pointer(emit, count)).collect())
            }
        };
        let ty = if count.is_some() { emit.module.types.intern(Type::Array(element, count)) } else { element };
        let pointer = emit.module.types.pointer(ty);
        emit.emit(op, pointer, &parts)
    }

    pub(super) fn ty(&self) -> TypeId {
        match *self {
            Self::Parts(ty, _) | Self::Array(ty, _) => ty,
            Self::Leaf(..) => unreachable!("a leaf's place is a pointer"),
        }
    }
}
