//! Finds the ids that hold the parts of a variable, for a debugger.
//!
//! A `DebugValue` gives a whole id to a part of a variable that indices lead to. It cannot take an id apart, so a part that
//! is only inside a larger value has none. At `-Od` a deferred instruction is written if a variable needs it. Otherwise no
//! instruction is added, and no capability.

use super::Body;
use crate::binary::Id;
use crate::form::{Form, is_single_row, is_true_matrix};
use hlslc_ir::{Components, Constant, Extents, Op, Scalar, Type, TypeId, Types, Update, Value};
use smallvec::SmallVec;
use spirv::Capability;
use std::ops::Range;

/// A longer array has a value only as a whole.
const MOST_ELEMENTS: u32 = 256;

type Path = SmallVec<[u32; 4]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Value(Id),
    /// A pointer.
    Memory(Id),
}

#[derive(Clone)]
pub struct Piece {
    pub path: Path,
    pub ty: TypeId,
    pub scalars: Range<u32>,
    pub source: Source,
    is_in_matrix: bool,
}

impl Piece {
    pub fn overlaps(&self, scalars: Range<u32>) -> bool {
        self.scalars.start < scalars.end && scalars.start < self.scalars.end
    }
}

pub fn holds_struct(types: &Types, ty: TypeId) -> bool {
    matches!(types[types.innermost(ty)], Type::Struct(_))
}

impl Body<'_, '_> {
    /// The largest pieces that an update's variable is in. With `as_rows`, no matrix value counts as one piece.
    pub(super) fn pieces(&mut self, extents: &mut Extents, update: &Update, as_rows: bool) -> Vec<Piece> {
        let ty = self.module.debug.locals[update.local].ty;
        let mut search = Search { body: self, extents, update, as_rows, path: Path::new(), found: Vec::new() };
        search.part(ty, 0, false);
        search.found
    }

    pub(super) fn splits_matrix(&mut self, extents: &mut Extents, update: &Update) -> bool {
        self.holds_matrix(self.module.debug.locals[update.local].ty)
            && self.pieces(extents, update, false).iter().any(|piece| piece.is_in_matrix)
    }

    fn holds_matrix(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        is_true_matrix(types, Form::plain(ty))
            || types.members(types.innermost(ty)).iter().any(|member| self.holds_matrix(member.ty))
    }

    /// Whether the module can have values of a type, at no more cost than the options allow.
    fn can_declare(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        let has = |capability| self.writer.request.skip_optimization || self.writer.binary.features.has(capability);
        match types[ty] {
            Type::Vector(_, 5..) | Type::Array(_, None | Some(0)) => false,
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => match scalar {
                Scalar::F16 => has(Capability::Float16),
                Scalar::F64 => has(Capability::Float64),
                Scalar::I16 | Scalar::U16 => has(Capability::Int16),
                Scalar::I64 | Scalar::U64 => has(Capability::Int64),
                Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => true,
                Scalar::MinI16 | Scalar::MinU16 | Scalar::MinF16 => true,
            },
            Type::Array(element, _) => self.can_declare(element),
            Type::Struct(_) => types.spirv(ty).is_none() && types.members(ty).iter().all(|it| self.can_declare(it.ty)),
            Type::Void | Type::Pointer(_) | Type::Resource(_) => false,
        }
    }

    /// The id that a value has, or can have for free.
    fn id_for_debugger(&mut self, value: Value) -> Option<Id> {
        let Some(inst) = value.as_inst() else {
            let is_data = self.module.constants.is_data(value) && self.can_declare(self.type_of(value));
            return is_data.then(|| self.value(value));
        };
        let is_free = !self.is_pending(value);
        if is_free || self.writer.request.skip_optimization && self.can_declare(self.type_of(value)) {
            return Some(self.value(value)).filter(|&id| id != 0);
        }
        // What was loaded from a buffer has the same numbers, unless the layout takes a matrix apart.
        let &(loaded, form) = self.loaded.get(&inst)?;
        (!self.holds_any_matrix(form.ty)).then_some(loaded)
    }

    fn holds_any_matrix(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        let ty = types.innermost(ty);
        matches!(types[ty], Type::Matrix { .. }) || types.members(ty).iter().any(|it| self.holds_any_matrix(it.ty))
    }

    fn pointer_for_debugger(&self, pointer: Value) -> Option<Id> {
        match self.module.global_behind(self.function, pointer) {
            Some(global) => self.variables.in_use(global).map(|variable| variable.id),
            None => Some(self.written[pointer.as_inst()?.as_u32() as usize].id).filter(|&id| id != 0),
        }
    }
}

struct Search<'s, 'w, 'a> {
    body: &'s mut Body<'w, 'a>,
    extents: &'s mut Extents,
    update: &'s Update,
    as_rows: bool,
    /// To the part that is being looked for.
    path: Path,
    found: Vec<Piece>,
}

impl Search<'_, '_, '_> {
    /// Looks for the part of type `ty` that starts at a scalar of the variable, and failing that for its elements.
    fn part(&mut self, ty: TypeId, start: u32, is_in_matrix: bool) {
        let types = &self.body.module.types;
        let scalars = start..start.saturating_add(self.extents.scalars(types, ty));
        let runs = &self.update.runs;
        let Some(run) = runs.get(runs.partition_point(|run| run.end() <= start)).filter(|_| !scalars.is_empty()) else {
            return;
        };
        if scalars.end <= run.end() {
            if run.value == Value::ABSENT {
                return;
            }
            if let Some(source) = self.source(run.value, run.offset + (start - run.start), ty) {
                return self.found.push(Piece { path: self.path.clone(), ty, scalars, source, is_in_matrix });
            }
        }
        let is_in_matrix = is_in_matrix || matches!(types[ty], Type::Matrix { .. }) && self.body.holds_matrix(ty);
        let depth = self.path.len();
        for index in 0..types.element_count(ty).filter(|&count| count <= MOST_ELEMENTS).unwrap_or(0) {
            self.path.extend((!is_single_row(types, ty)).then_some(index));
            let inner = self.extents.position(types, ty, index).scalar;
            self.part(types.element(ty, index), start.saturating_add(inner), is_in_matrix);
            self.path.truncate(depth);
        }
    }

    /// What holds exactly the `ty` that starts at a scalar of `value`.
    fn source(&mut self, value: Value, offset: u32, ty: TypeId) -> Option<Source> {
        let Body { module, function, .. } = *self.body;
        let types = &module.types;
        let own = self.body.type_of(value);
        if let Some(pointee) = types.pointee(own) {
            return self.body.pointer_for_debugger(value).filter(|_| pointee == ty).map(Source::Memory);
        }
        // A value may stand for one that differs only in its sign.
        let is_vector = |ty| matches!(types[ty], Type::Scalar(_) | Type::Vector(..));
        let fits = own == ty || is_vector(own) && is_vector(ty) && types.element_count(own) == types.element_count(ty);
        // RenderDoc does not name the members or the elements of a constant. At `-Od` a struct is copied to memory.
        let is_nameless = if holds_struct(types, ty) {
            !self.body.writer.request.skip_optimization
        } else {
            matches!(types[ty], Type::Array(..)) && self.extents.scalars(types, ty) <= MOST_ELEMENTS
        };
        if self.as_rows && self.body.holds_matrix(ty) || is_nameless && value.as_constant().is_some() {
            return None;
        }
        if fits && let Some(id) = self.body.id_for_debugger(value) {
            return Some(Source::Value(id));
        }
        let definition = function.definition(value).map(|inst| (inst, function.list(inst.operands)));
        match definition {
            Some((inst, &[operand])) if inst.op == Op::Extract => {
                let start = self.extents.position(types, self.body.type_of(operand), inst.immediate).scalar;
                self.source(operand, start + offset, ty)
            }
            Some((inst, &[operand])) if matches!(inst.op, Op::Bitcast | Op::Convert) => {
                if self.body.changes_only_sign(inst) { self.source(operand, offset, ty) } else { None }
            }
            _ if fits || types.element_count(own).is_none() => None,
            Some((inst, &[operand])) if inst.op == Op::Swizzle => {
                self.source(operand, Components(inst.immediate).get(offset), ty)
            }
            Some((inst, elements)) if inst.op == Op::Construct => self.element(own, elements, offset, ty),
            Some(_) => None,
            None => match module.constants.get(value)? {
                Constant::Composite(elements) => self.element(own, elements, offset, ty),
                Constant::Zero if self.body.can_declare(ty) => {
                    let ty = self.body.writer.ty(ty);
                    Some(Source::Value(self.body.writer.binary.intern(spirv::Op::ConstantNull, Some(ty), &[])))
                }
                _ => None,
            },
        }
    }

    /// Looks in the one of an aggregate's elements that has the scalar at `offset`.
    fn element(&mut self, aggregate: TypeId, elements: &[Value], offset: u32, ty: TypeId) -> Option<Source> {
        let types = &self.body.module.types;
        let index = self.extents.index_of(types, aggregate, offset);
        let inner = offset - self.extents.position(types, aggregate, index).scalar;
        let has_room =
            inner + self.extents.scalars(types, ty) <= self.extents.scalars(types, types.element(aggregate, index));
        if has_room { self.source(elements[index as usize], inner, ty) } else { None }
    }
}
