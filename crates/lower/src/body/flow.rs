//! Where control goes: labels, branches and scopes.

use super::Body;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{ConstructKind, Hint, LabelId, RegionId, TypeId, Value};
use hlslc_sema::Qualifiers;
use std::mem::replace;

#[derive(Default)]
pub struct Flow {
    /// The current region has its terminator.
    pub has_ended: bool,
    pub on_break: Option<LabelId>,
    pub on_continue: Option<LabelId>,
    pub result_qualifiers: Qualifiers,
    /// How many jumps go to each label.
    jumps: SecondaryMap<LabelId, u32>,
}

impl Body<'_, '_> {
    /// A label that takes a value of type `ty`, or none if that is void.
    pub(super) fn label(&mut self, ty: TypeId) -> LabelId {
        self.emit.new_label((ty != TypeId::VOID).then_some(ty).as_slice())
    }

    /// Ends the region, unless it has ended.
    pub(super) fn jump(&mut self, label: LabelId, value: Value) {
        if !replace(&mut self.flow.has_ended, true) {
            self.flow.jumps[label] += 1;
            self.emit.jump(label, value.present().as_slice());
        }
    }

    /// A new region that goes on to `next` with what `fill` gives.
    pub(super) fn region(&mut self, next: LabelId, fill: impl FnOnce(&mut Self) -> Value) -> RegionId {
        let inner = self.emit.new_region();
        let outer = replace(&mut self.emit.region, inner);
        let value = fill(self);
        self.jump(next, value);
        self.emit.region = outer;
        self.flow.has_ended = false;
        inner
    }

    /// Appends a construct whose regions are filled, and gives its result.
    pub(super) fn control(&mut self, kind: ConstructKind, merge: LabelId, hint: Hint, operand: Value) -> Value {
        self.emit.control(kind, merge, hint, operand.present().as_slice());
        self.flow.has_ended = self.flow.jumps[merge] == 0;
        self.emit.parameters(merge).first().copied().unwrap_or(Value::ABSENT)
    }

    /// Lowers `arm` for each way that `condition` may go.
    pub fn branch(
        &mut self,
        condition: Value,
        ty: TypeId,
        hint: Hint,
        mut arm: impl FnMut(&mut Self, bool) -> Value,
    ) -> Value {
        let merge = self.label(ty);
        let span = self.emit.span;
        let [then, otherwise] = [true, false].map(|holds| self.region(merge, |body| arm(body, holds)));
        self.emit.span = span;
        self.control(ConstructKind::If { then, otherwise }, merge, hint, condition)
    }

    /// Lowers what `fill` does, which may leave early through the label that it is given.
    pub(super) fn scope(&mut self, fill: impl FnOnce(&mut Self, LabelId)) {
        let merge = self.label(TypeId::VOID);
        let body = self.region(merge, |body| {
            fill(body, merge);
            Value::ABSENT
        });
        self.control(ConstructKind::Scope { body }, merge, Hint::None, Value::ABSENT);
    }
}
