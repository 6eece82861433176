//! Variables, loads and stores: promotion to SSA, and forwarding in the memory that remains.

use super::slots::{Slot, Slots};
use crate::error::{Error, MAX_PARTS, Result};
use crate::fold::{Folder, Memory};
use crate::usage::Usage;
use hlslc_ir::{Family, Op, Type, TypeId, Value, Values};

/// How many stores a load looks back past.
const LOOK_BACK: usize = 16;

/// A view of the output and the slots, for the ops that need both.
pub struct State<'a, 'm> {
    pub folder: &'a mut Folder<'m>,
    pub slots: &'a mut Slots,
}

/// How a store's pointer relates to a load's.
enum Overlap {
    None,
    Unknown,
    /// The store's pointer has this many indices, with which the load's starts.
    Contains(usize),
}

impl State<'_, '_> {
    /// A pointer to a new variable. `pinned` says what stays in memory, if anything does.
    pub fn declare(&mut self, ty: TypeId, pinned: Option<&Usage>) -> Value {
        let pointer = self.folder.out.module.types.pointer(ty);
        let contents = self.folder.contents(ty);
        let is_huge = contents.parts > MAX_PARTS && !contents.has_resource;
        let Some(usage) = pinned.filter(|usage| is_huge || self.holds_pinned(ty, usage)) else {
            let slot = self.slots.push(self.folder.undefined(ty));
            let variable = self.folder.create(Op::Variable, pointer, 0, &[]);
            return self.folder.set_memory(variable, Memory::Promoted(slot));
        };
        if let Type::Struct(id) = self.folder.types()[ty]
            && (contents.has_resource || !is_huge && !usage.is_pinned_type(ty))
        {
            let count = self.folder.types().structs[id].members.len() as u32;
            let members: Values =
                (0..count).map(|at| self.declare(self.folder.types().element(ty, at), pinned)).collect();
            return self.folder.create(Op::Construct, pointer, 0, &members).into();
        }
        if contents.has_resource {
            return self.declare(ty, None);
        }
        let variable = self.folder.append(Value::ABSENT, Op::Variable, pointer, 0, &[]);
        let slot = self.slots.push(self.folder.token());
        self.folder.set_memory(variable, Memory::Tracked(slot))
    }

    fn holds_pinned(&self, ty: TypeId, usage: &Usage) -> bool {
        let types = self.folder.types();
        let distinct = if matches!(types[ty], Type::Struct(_)) { u32::MAX } else { 1 };
        let count = types.element_count(ty).unwrap_or(0).min(distinct);
        usage.is_pinned_type(ty) || (0..count).any(|at| self.holds_pinned(types.element(ty, at), usage))
    }

    /// The slots that a write through `pointer` may change.
    pub fn slots_behind(&self, pointer: Value, found: &mut Vec<Slot>) {
        if let Some(members) = self.folder.out.function.operands_if(Op::Construct, pointer) {
            members.iter().for_each(|&member| self.slots_behind(member, found));
        } else if let Memory::Tracked(slot) | Memory::Promoted(slot) = self.folder.memory_of(pointer) {
            found.push(slot);
        }
    }

    /// The pointers to the elements, if what `pointer` points to is to be loaded or stored an element at a time.
    fn split(&mut self, pointer: Value, is_load: bool) -> Result<Option<Values>> {
        if let Some(members) = self.folder.out.function.operands_if(Op::Construct, pointer) {
            return Ok(Some(Values::from_slice(members)));
        }
        let (ty, memory) = (self.folder.out.pointee(pointer), self.folder.memory_of(pointer));
        let Some(count) = self.folder.types().element_count(ty) else { return Ok(None) };
        let is_split = match (self.folder.types()[ty], memory) {
            (_, Memory::Promoted(_)) => false,
            (Type::Vector(..) | Type::Matrix { .. }, _) => {
                self.folder.rules.scalarize && self.folder.holds_scalars(pointer)
            }
            _ if self.folder.rules.scalarize => true,
            // The members that turn out to be unused can then go, wherever the others are needed.
            (Type::Struct(_), Memory::Tracked(_) | Memory::Volatile) => {
                is_load && self.folder.is_in_buffer(pointer) && self.folder.contents(ty).parts <= MAX_PARTS
            }
            _ => false,
        };
        if is_split && self.folder.contents(ty).parts > MAX_PARTS {
            return Err(Error::TooManyParts(self.folder.out.span));
        }
        let element = |at| {
            let index = self.folder.out.u32(at);
            self.folder.element_pointer(pointer, index)
        };
        Ok(is_split.then(|| (0..count).map(element).collect()))
    }

    pub fn load(&mut self, pointer: Value) -> Result<Value> {
        let ty = self.folder.out.pointee(pointer);
        if let Some(pointers) = self.split(pointer, true)? {
            let elements: Values = pointers.iter().map(|&element| self.load(element)).collect::<Result<_>>()?;
            return Ok(self.folder.construct(ty, &elements));
        }
        Ok(match self.folder.memory_of(pointer) {
            Memory::ReadOnly => self.folder.load_read_only(pointer),
            Memory::Volatile => self.folder.append(Value::ABSENT, Op::Load, ty, 0, &[pointer]).into(),
            Memory::Promoted(slot) => self.read_path(self.slots.get(slot), &self.path_of(pointer).1)?,
            Memory::Tracked(slot) => match self.last_write(slot, pointer) {
                (_, Some((stored, path))) => self.read_path(stored, &path)?,
                (version, None) => self.folder.number_at(version, Op::Load, ty, 0, &[pointer]),
            },
        })
    }

    fn path_of(&self, pointer: Value) -> (Value, Values) {
        self.folder.out.function.path_of(pointer)
    }

    fn read_path(&mut self, aggregate: Value, path: &[Value]) -> Result<Value> {
        path.iter().try_fold(aggregate, |outer, &index| self.element(outer, index))
    }

    /// An element of an aggregate. If that is a copy of memory that has not changed since, only the element is read.
    pub fn element(&mut self, aggregate: Value, index: Value) -> Result<Value> {
        if let Some(load) = aggregate.as_inst()
            && let Some([pointer]) = self.folder.matching(Op::Load, aggregate)
            && self.folder.types().scalar_of(self.folder.type_of(aggregate)).is_none()
            && let Memory::Tracked(slot) = self.folder.memory_of(pointer)
            && self.last_write(slot, pointer).0 == self.folder.version_of(load)
        {
            let element = self.folder.element_pointer(pointer, index);
            return self.load(element);
        }
        Ok(self.folder.extract_dynamic(aggregate, index))
    }

    /// The version that a load sees and, if that is a store which gives its value, the path into what was stored.
    fn last_write(&self, slot: Slot, pointer: Value) -> (Value, Option<(Value, Values)>) {
        let mut version = self.slots.get(slot);
        for _ in 0..LOOK_BACK {
            let (Some(store), Some([target, stored])) = (version.as_inst(), self.folder.matching(Op::Store, version))
            else {
                break;
            };
            match self.overlap(slot, target, pointer) {
                Overlap::None => version = self.folder.version_of(store),
                // A store outside a buffer's bounds is dropped, and a load there gives zero.
                Overlap::Contains(depth) if slot != Slot::DEVICE && self.folder.is_visible(stored) => {
                    let path = Values::from_slice(&self.path_of(pointer).1[depth..]);
                    let is_constant = path.iter().all(|index| index.as_inst().is_none());
                    let is_cheap = is_constant || self.folder.read_only_source(stored).is_some();
                    return (version, is_cheap.then_some((stored, path)));
                }
                _ => break,
            }
        }
        (version, None)
    }

    fn overlap(&self, slot: Slot, stored: Value, loaded: Value) -> Overlap {
        let ((stored_root, stored), (loaded_root, loaded)) = (self.path_of(stored), self.path_of(loaded));
        if stored_root != loaded_root {
            let are_globals = slot != Slot::DEVICE && stored_root.as_inst().or(loaded_root.as_inst()).is_none();
            return if are_globals { Overlap::None } else { Overlap::Unknown };
        }
        let mut pairs = stored.iter().zip(&loaded);
        if pairs.clone().any(|(x, y)| x != y && x.as_inst().or(y.as_inst()).is_none()) {
            Overlap::None
        } else if stored.len() <= loaded.len() && pairs.all(|(x, y)| x == y) {
            Overlap::Contains(stored.len())
        } else {
            Overlap::Unknown
        }
    }

    pub fn store(&mut self, pointer: Value, value: Value) -> Result<()> {
        let is_split_variable = self.folder.out.function.operands_if(Op::Construct, pointer).is_some();
        let memory = self.folder.memory_of(pointer);
        if self.folder.is_undefined(value) && !is_split_variable && !matches!(memory, Memory::Promoted(_)) {
            let root = self.folder.out.function.root_of(pointer);
            if self.folder.matching::<0>(Op::Variable, root).is_some() {
                return Ok(());
            }
        }
        if let Some(pointers) = self.split(pointer, false)? {
            let elements = self.folder.elements(value);
            return pointers.iter().zip(elements).try_for_each(|(&pointer, element)| self.store(pointer, element));
        }
        if let Memory::Promoted(slot) = memory {
            let whole = self.folder.insert_path(self.slots.get(slot), &self.path_of(pointer).1, value);
            self.slots.set(slot, whole);
            return Ok(());
        }
        let slot = if let Memory::Tracked(slot) = memory { slot } else { Slot::DEVICE };
        if memory != Memory::Volatile && slot != Slot::DEVICE && self.holds(slot, pointer, value) {
            return Ok(());
        }
        let store = self.folder.append(self.slots.get(slot), Op::Store, TypeId::VOID, 0, &[pointer, value]);
        self.slots.set(slot, store.into());
        Ok(())
    }

    /// Whether `value` is a load through `pointer`, with no write since.
    fn holds(&self, slot: Slot, pointer: Value, value: Value) -> bool {
        self.folder.matching(Op::Load, value) == Some([pointer])
            && value.as_inst().is_some_and(|load| self.folder.version_of(load) == self.last_write(slot, pointer).0)
    }

    /// An op other than a load that reads the memory behind its first operand.
    pub fn read(&mut self, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> Value {
        match self.folder.memory_of(operands[0]) {
            Memory::ReadOnly => self.folder.number_at(Value::ABSENT, op, ty, immediate, operands),
            Memory::Tracked(slot) => self.folder.number_at(self.slots.get(slot), op, ty, immediate, operands),
            Memory::Volatile | Memory::Promoted(_) => {
                self.folder.append(Value::ABSENT, op, ty, immediate, operands).into()
            }
        }
    }

    /// An op other than a store that has effects.
    pub fn write(&mut self, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> Value {
        if op == Op::Discard && self.folder.truth(operands[0]) == Some(false) {
            return Value::ABSENT;
        }
        let mut changed = match op.family() {
            Family::RayQuery => Vec::new(),
            Family::Atomic | Family::Image | Family::Pixel => vec![Slot::DEVICE],
            _ => Slot::SHARED.to_vec(),
        };
        for &operand in operands {
            if self.folder.types().pointee(self.folder.type_of(operand)).is_some() {
                self.slots_behind(operand, &mut changed);
            }
        }
        let token = self.folder.token();
        changed.into_iter().for_each(|slot| self.slots.set(slot, token));
        self.folder.change_lanes();
        self.folder.append(Value::ABSENT, op, ty, immediate, operands).into()
    }
}
