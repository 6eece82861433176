//! Moves a debugger's notes off the values that are about to be removed.
//!
//! A value that only rearranges others is dead far more often than they are, so a note on it becomes notes on them:
//!
//! ```text
//! %x = multiply(%a, %b)                        %x = multiply(%a, %b)
//! %y = sqrt(%c)                  dead          declare[v, scalar 0](%x)
//! %v = construct(%x, %y, 1.0)    dead    =>    declare[v, scalar 1](none)
//! declare[v](%v)                               declare[v, scalar 2](1.0)
//! ```
//!
//! In the same way a struct from a buffer, which is loaded member by member, shows the members that are loaded.
//!
//! A live vector may have components that nothing reads. They are computed from what is left undefined, so they have no
//! value to show either.

use super::{ALL, Marker, Mask, bit};
use crate::Options;
use crate::graph::Graph;
use cranelift_entity::EntityRef;
use hlslc_ir::{Builder, Components, Constant, InstId, Op, Part, Scalar, Type, TypeId, Value};
use rustc_hash::FxHashMap;

impl Marker<'_> {
    /// For each instruction, the components that will still be computed as the source says.
    pub(super) fn exact_components(&self) -> Vec<Mask> {
        let function = self.function;
        let mut exact = self.live.clone();
        if self.target.reflects_dead_values {
            for (id, _) in function.insts.iter().filter(|(id, it)| it.op == Op::Parameter && self.live[id.index()] != 0)
            {
                exact[id.index()] = ALL;
            }
        }
        for id in self.graph.insts(function).filter(|id| self.live[id.index()] != 0) {
            let inst = &function.insts[id];
            let operands = function.operands(id);
            let of = |operand: Value| match operand.as_inst() {
                Some(operand) if matches!(self.module.types[function.insts[operand].ty], Type::Scalar(_)) => {
                    if self.live[operand.index()] != 0 { ALL } else { 0 }
                }
                Some(operand) => exact[operand.index()],
                None => ALL,
            };
            let is_whole = |operand: Value| {
                let count = self.module.types.element_count(self.module.type_of(function, operand)).unwrap_or(1);
                (0..count.min(Mask::BITS)).all(|at| of(operand) & bit(at) != 0)
            };
            let without = |mask: Mask, at: u32| mask & !bit(at);
            exact[id.index()] |= match inst.op {
                Op::Construct => {
                    (0..).zip(operands).filter(|&(_, &it)| !is_whole(it)).map(|(at, _)| at).fold(ALL, without)
                }
                Op::Swizzle => {
                    let is_lost = |&at: &u32| of(operands[0]) & bit(Components(inst.immediate).get(at)) == 0;
                    (0..4).filter(is_lost).fold(ALL, without)
                }
                _ if self.keeps_components_apart(inst) => operands.iter().fold(ALL, |mask, &it| mask & of(it)),
                _ => ALL,
            };
        }
        exact
    }
}

/// Rewrites the notes in the regions that stay, and marks them as live.
pub(super) fn salvage(builder: &mut Builder, options: &Options, graph: &Graph, exact: &[Mask], live: &mut Vec<Mask>) {
    let members = loaded_members(builder, graph);
    let mut salvager = Salvager { builder, options, exact, members, found: Vec::new() };
    for &(region, owner) in &graph.regions {
        if owner.is_some_and(|owner| live[owner.index()] == 0) {
            continue;
        }
        let old = std::mem::take(&mut salvager.builder.function.regions[region].insts);
        let mut new = Vec::with_capacity(old.len());
        for id in old {
            match salvager.builder.function.insts[id].op {
                Op::Declare => salvager.replace(id, &mut new),
                op if op == Op::Stop || live[id.index()] != 0 => new.push(id),
                _ => {}
            }
        }
        live.resize(salvager.builder.function.insts.len(), 0);
        for &id in new.iter().filter(|&&id| salvager.builder.function.insts[id].op.is_note()) {
            live[id.index()] = ALL;
        }
        salvager.builder.function.regions[region].insts = new;
    }
}

/// For a load of an aggregate, the loads of its elements that follow it at once, each with its index.
type Members = FxHashMap<InstId, Vec<(u32, InstId)>>;

fn loaded_members(Builder { module, function, .. }: &Builder, graph: &Graph) -> Members {
    let mut members = Members::default();
    let mut wholes = FxHashMap::default();
    for &(region, _) in &graph.regions {
        wholes.clear();
        for &id in &function.regions[region].insts {
            match function.insts[id].op {
                Op::Load => {
                    let pointer = function.operands(id)[0];
                    if let Some(&[base, index]) = function.operands_if(Op::Access, pointer)
                        && let Some(&whole) = wholes.get(&base)
                        && let Some(index) = module.constants.bits(index)
                    {
                        members.entry(whole).or_default().push((index as u32, id));
                    }
                    if matches!(module.types[function.insts[id].ty], Type::Struct(_) | Type::Array(..)) {
                        wholes.insert(pointer, id);
                    }
                }
                Op::Access => {}
                _ => wholes.clear(),
            }
        }
    }
    members
}

struct Salvager<'a, 'm> {
    builder: &'a mut Builder<'m>,
    options: &'a Options,
    /// None of a dead instruction.
    exact: &'a [Mask],
    members: Members,
    /// What replaces the current note.
    found: Vec<(Part, Value)>,
}

impl Salvager<'_, '_> {
    fn replace(&mut self, note: InstId, region: &mut Vec<InstId>) {
        let part = self.builder.module.debug.part_of(&self.builder.function, note);
        let value = self.builder.function.operands(note)[0];
        self.found.clear();
        self.find(part, value);
        if self.found == [(part, value)] {
            return region.push(note);
        }
        let Builder { module, function, .. } = &mut *self.builder;
        let hlslc_ir::Inst { span, scope, .. } = function.insts[note];
        for &(part, value) in &self.found {
            let new =
                function.add_inst(Op::Declare, TypeId::VOID, module.debug.parts.push(part).as_u32(), &[value], span);
            function.insts[new].scope = scope;
            region.push(new);
        }
    }

    fn lose(&mut self, part: Part) {
        match self.found.last_mut() {
            Some((last, Value::ABSENT)) => last.count = last.count.saturating_add(part.count),
            _ => self.found.push((Part { offset: 0, ..part }, Value::ABSENT)),
        }
    }

    /// Finds where the scalars of `value` that `part` speaks of will be.
    fn find(&mut self, part: Part, value: Value) {
        let Some(id) = value.as_inst() else {
            return match self.builder.module.constants.get(value) {
                Some(Constant::Absent | Constant::Undefined) => self.lose(part),
                // It reads as zero, but a debugger of optimised code has better things to show.
                Some(Constant::Unset) if self.options.optimize => self.lose(part),
                _ => self.found.push((part, value)),
            };
        };
        let inst = self.builder.function.insts[id];
        let exact = self.exact[id.index()];
        let first = self.builder.function.list(inst.operands).first().copied().unwrap_or(Value::ABSENT);
        let types = &self.builder.module.types;
        let count = types.element_count(inst.ty);
        let is_exact = count.map_or(exact != 0, |count| (0..count.min(Mask::BITS)).all(|at| exact & bit(at) != 0));
        let is_integer = |ty| types.scalar_of(ty).is_some_and(Scalar::is_integer);
        let changes_only_sign = || {
            let from = self.builder.type_of(first);
            let bits = |ty| types.scalar_of(ty).map(Scalar::bits);
            is_integer(inst.ty) && is_integer(from) && bits(inst.ty) == bits(from)
        };
        match inst.op {
            _ if matches!(types[inst.ty], Type::Resource(_)) => self.lose(part),
            // Without vectors it is only a name for its scalars, of which a later note may change few.
            Op::Construct if !self.options.target.has_vectors => self.find_by_element(part, id),
            _ if is_exact && exact != 0 => self.found.push((part, value)),
            Op::Precise | Op::NonUniform => self.find(part, first),
            Op::Bitcast | Op::Convert if changes_only_sign() => self.find(part, first),
            Op::Extract => {
                let whole = self.builder.type_of(first);
                let hlslc_ir::Module { types, debug, .. } = &mut *self.builder.module;
                let start = debug.extents.position(types, whole, inst.immediate).scalar;
                self.find(Part { offset: part.offset.saturating_add(start), ..part }, first);
            }
            Op::Construct | Op::Swizzle => self.find_by_element(part, id),
            _ if exact != 0 || self.members.contains_key(&id) => self.find_by_element(part, id),
            _ => self.lose(part),
        }
    }

    fn member(&self, whole: InstId, index: u32) -> Option<InstId> {
        self.members.get(&whole)?.iter().find(|&&(at, _)| at == index).map(|&(_, member)| member)
    }

    fn find_by_element(&mut self, mut part: Part, id: InstId) {
        let inst = self.builder.function.insts[id];
        while part.count > 0 {
            let hlslc_ir::Module { types, debug, .. } = &mut *self.builder.module;
            let index = debug.extents.index_of(types, inst.ty, part.offset);
            let inner = part.offset - debug.extents.position(types, inst.ty, index).scalar;
            let count = part.count.min(debug.extents.scalars(types, types.element(inst.ty, index)) - inner);
            let piece = Part { count, ..part };
            let operands = self.builder.function.list(inst.operands);
            match inst.op {
                Op::Construct => self.find(Part { offset: inner, ..piece }, operands[index as usize]),
                Op::Swizzle => self.find(Part { offset: Components(inst.immediate).get(index), ..piece }, operands[0]),
                _ if self.exact[id.index()] & bit(index) != 0 => self.found.push((piece, id.into())),
                Op::Load if let Some(member) = self.member(id, index) => {
                    self.find(Part { offset: inner, ..piece }, member.into());
                }
                _ => self.lose(piece),
            }
            part = Part { start: piece.end(), count: part.count - count, offset: part.offset + count, ..part };
        }
    }
}
