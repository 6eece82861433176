//! Variables, loads and stores.
//!
//! A variable is *promoted* unless an array in it has a dynamic index or an op takes its address: it becomes an SSA
//! variable that holds its whole value, a store to a part makes a new aggregate, and nothing is written. A struct with
//! such an array is first split into its members, which is *scalar replacement of aggregates*.
//!
//! For the memory that remains, each store links to the version before it. A load follows those links past the stores
//! that cannot overlap it, and takes the stored value if it meets one that covers it: *store-to-load forwarding*.
//!
//! ```text
//! store a[0], x        version 1
//! store a[1], y        version 2, after 1
//! load a[0]            skips version 2, meets version 1, and is x
//! load a[i]            stops at version 2, and equals any other load of a[i] that does
//! ```

use super::Phase;
use super::definitions::{Definitions, SsaVariable};
use crate::error::{Error, MAX_PARTS, Result};
use crate::fold::{Folder, Memory};
use crate::usage::Usage;
use hlslc_ir::{Family, Op, Storage, Type, TypeId, Value, Values};

/// How many stores a load looks back past.
const LOOK_BACK: usize = 16;

/// The parts of a rebuild that ops on memory need.
pub struct MemoryAccess<'a, 'm> {
    pub folder: &'a mut Folder<'m>,
    pub definitions: &'a mut Definitions,
    pub usage: &'a Usage,
    pub phase: Phase,
}

/// How a store's pointer relates to a load's.
enum Overlap {
    None,
    Unknown,
    /// The store's pointer has this many indices, with which the load's starts.
    Contains(usize),
}

/// What a load finds when it looks back.
struct LastWrite {
    version: Value,
    /// If that is a store which gives the load's value: what it stored, and the indices into that.
    forwarded: Option<(Value, Values)>,
}

impl MemoryAccess<'_, '_> {
    /// A pointer to a new variable. Unless `stays_in_memory` says that some part of it must, it is promoted.
    pub fn declare(&mut self, ty: TypeId, stays_in_memory: bool) -> Value {
        let contents = self.folder.contents(ty);
        let is_huge = contents.parts > MAX_PARTS && !contents.has_resource;
        if !stays_in_memory || !is_huge && !self.usage.holds_memory_type(self.folder.types(), ty) {
            return self.declare_promoted(ty);
        }
        if let Type::Struct(id) = self.folder.types()[ty]
            && (contents.has_resource || !is_huge && !self.usage.is_memory_type(ty))
        {
            let count = self.folder.types().structs[id].members.len() as u32;
            let members: Values =
                (0..count).map(|at| self.declare(self.folder.types().element(ty, at), true)).collect();
            let pointer = self.folder.out.module.types.pointer(ty);
            return self.folder.emit(Op::Combine, pointer, 0, &members);
        }
        // No target can keep a resource in memory.
        if contents.has_resource { self.declare_promoted(ty) } else { self.declare_in_memory(ty) }
    }

    fn declare_promoted(&mut self, ty: TypeId) -> Value {
        let module = &mut *self.folder.out.module;
        let first = if self.phase == Phase::Last { module.zero(ty) } else { module.unset(ty) };
        let pointer = module.types.pointer(ty);
        let variable = self.folder.create(Op::Variable, pointer, 0, &[]);
        self.folder.set_memory(variable, Memory::Promoted(self.definitions.declare(first)))
    }

    pub fn declare_in_memory(&mut self, ty: TypeId) -> Value {
        let pointer = self.folder.out.module.types.pointer(ty);
        let variable = self.folder.append(Value::ABSENT, Op::Variable, pointer, 0, &[]);
        let state = self.definitions.declare(self.folder.new_version());
        self.folder.set_memory(variable, Memory::Versioned(state))
    }

    /// Adds the SSA variables that a write through `pointer` may change.
    pub fn add_variables_behind(&self, pointer: Value, found: &mut Vec<SsaVariable>) {
        let function = &self.folder.out.function;
        match self.folder.memory_of(pointer) {
            Memory::Versioned(variable) | Memory::Promoted(variable) => found.push(variable),
            Memory::Scattered => {
                let root = function.root_of(pointer).as_inst().expect("a scattered pointer starts at an instruction");
                for &part in function.operands(root) {
                    self.add_variables_behind(part, found);
                }
            }
            Memory::ReadOnly | Memory::Volatile => {}
        }
    }

    /// The pointers to the elements, if what `pointer` points to is to be loaded or stored an element at a time.
    fn split(&mut self, pointer: Value, memory: Memory, is_load: bool) -> Result<Option<Values>> {
        if let Memory::Promoted(_) = memory {
            return Ok(None);
        }
        let ty = self.folder.out.pointee(pointer);
        let Some(count) = self.folder.types().element_count(ty) else { return Ok(None) };
        let is_split = match (self.folder.types()[ty], memory) {
            (_, Memory::Scattered) => true,
            (Type::Vector(..) | Type::Matrix { .. }, _) => {
                self.folder.takes_apart(ty) && self.folder.holds_scalars(pointer)
            }
            _ if self.folder.rules.scalarize => true,
            // The members that turn out to be unused can then go, wherever the others are needed.
            (Type::Struct(_), Memory::Versioned(_) | Memory::Volatile) => {
                is_load && self.folder.is_in_buffer(pointer) && self.folder.contents(ty).parts <= MAX_PARTS
            }
            _ => false,
        };
        if !is_split {
            return Ok(None);
        }
        if memory != Memory::Scattered && self.folder.contents(ty).parts > MAX_PARTS {
            return Err(Error::TooManyParts(self.folder.out.span));
        }
        let element = |at| {
            let index = self.folder.out.u32(at);
            self.folder.element_pointer(pointer, index)
        };
        Ok(Some((0..count).map(element).collect()))
    }

    /// Whether a dynamic index had to pick among parts that live apart. Only the whole can then be read or written.
    fn is_inside_scattered(&self, pointer: Value, memory: Memory) -> bool {
        memory == Memory::Scattered && self.folder.matching::<2>(Op::Access, pointer).is_some()
    }

    pub fn load(&mut self, pointer: Value) -> Result<Value> {
        let ty = self.folder.out.pointee(pointer);
        let memory = self.folder.memory_of(pointer);
        if self.is_inside_scattered(pointer, memory) {
            let (root, path) = self.path_of(pointer);
            let whole = self.load(root)?;
            return self.read_path(whole, &path);
        }
        if let Some(pointers) = self.split(pointer, memory, true)? {
            let elements: Values = pointers.iter().map(|&element| self.load(element)).collect::<Result<_>>()?;
            return Ok(self.folder.construct(ty, &elements));
        }
        Ok(match memory {
            Memory::ReadOnly => self.folder.load_read_only(pointer),
            Memory::Volatile => self.folder.append(Value::ABSENT, Op::Load, ty, 0, &[pointer]).into(),
            Memory::Promoted(variable) => self.read_path(self.definitions.get(variable), &self.path_of(pointer).1)?,
            Memory::Versioned(state) => {
                let write = self.last_write(state, pointer);
                match write.forwarded {
                    Some((stored, path)) => self.read_path(stored, &path)?,
                    None => self.folder.number_at(write.version, Op::Load, ty, 0, &[pointer]),
                }
            }
            Memory::Scattered => unreachable!("what is scattered is loaded by parts"),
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
        if let Some([pointer]) = self.folder.matching(Op::Load, aggregate)
            && self.folder.types().scalar_of(self.folder.type_of(aggregate)).is_none()
            && let Memory::Versioned(state) = self.folder.memory_of(pointer)
            && self.still_holds(state, pointer, aggregate)
        {
            let element = self.folder.element_pointer(pointer, index);
            return self.load(element);
        }
        Ok(self.folder.extract_dynamic(aggregate, index))
    }

    fn last_write(&self, state: SsaVariable, pointer: Value) -> LastWrite {
        let mut version = self.definitions.get(state);
        for _ in 0..LOOK_BACK {
            let (Some(store), Some([target, stored])) = (version.as_inst(), self.folder.matching(Op::Store, version))
            else {
                break;
            };
            match self.overlap(state, target, pointer) {
                Overlap::None => version = self.folder.version_of(store),
                // A store outside a buffer's bounds is dropped, and a load there gives zero.
                Overlap::Contains(depth) if state != SsaVariable::DEVICE && self.folder.is_visible(stored) => {
                    let path = Values::from_slice(&self.path_of(pointer).1[depth..]);
                    let is_constant = path.iter().all(|index| index.as_constant().is_some());
                    let is_cheap = is_constant || self.folder.read_only_source(stored).is_some();
                    return LastWrite { version, forwarded: is_cheap.then_some((stored, path)) };
                }
                Overlap::Contains(_) | Overlap::Unknown => break,
            }
        }
        LastWrite { version, forwarded: None }
    }

    fn overlap(&self, state: SsaVariable, store: Value, load: Value) -> Overlap {
        let (store_root, stored) = self.path_of(store);
        let (load_root, loaded) = self.path_of(load);
        if store_root != load_root {
            let are_globals = store_root.as_constant().is_some() && load_root.as_constant().is_some();
            return if are_globals && state != SsaVariable::DEVICE { Overlap::None } else { Overlap::Unknown };
        }
        if crate::fold::paths_diverge(&stored, &loaded) {
            Overlap::None
        } else if loaded.starts_with(&stored) {
            Overlap::Contains(stored.len())
        } else {
            Overlap::Unknown
        }
    }

    pub fn store(&mut self, pointer: Value, mut value: Value) -> Result<()> {
        let memory = self.folder.memory_of(pointer);
        if let Memory::Promoted(variable) = memory {
            let whole = self.folder.insert_path(self.definitions.get(variable), &self.path_of(pointer).1, value);
            self.definitions.set(variable, whole);
            return Ok(());
        }
        if self.is_inside_scattered(pointer, memory) {
            let (root, path) = self.path_of(pointer);
            let old = self.load(root)?;
            let new = self.folder.insert_path(old, &path, value);
            return self.store(root, new);
        }
        if self.is_idle_store(pointer, value) {
            return Ok(());
        }
        if let Some(pointers) = self.split(pointer, memory, false)? {
            for (pointer, element) in pointers.into_iter().zip(self.folder.elements(value)) {
                self.store(pointer, element)?;
            }
            return Ok(());
        }
        if self.phase == Phase::First && self.is_precise_output(pointer) {
            value = self.folder.mark(Op::Precise, value);
        }
        let state = if let Memory::Versioned(state) = memory { state } else { SsaVariable::DEVICE };
        if state != SsaVariable::DEVICE && self.still_holds(state, pointer, value) {
            return Ok(());
        }
        let store = self.folder.append(self.definitions.get(state), Op::Store, TypeId::VOID, 0, &[pointer, value]);
        self.definitions.set(state, store.into());
        Ok(())
    }

    /// Whether a store puts nothing in a local variable. An array in memory starts undefined, and not as zeros, so the
    /// copy of one that was never set may stay so too.
    fn is_idle_store(&self, pointer: Value, value: Value) -> bool {
        let is_array = matches!(self.folder.types()[self.folder.type_of(value)], Type::Array(..));
        (self.folder.is_undefined(value) || is_array && self.folder.is_unset(value))
            && self.folder.matching::<0>(Op::Variable, self.folder.out.function.root_of(pointer)).is_some()
    }

    fn is_precise_output(&self, pointer: Value) -> bool {
        let storage = self.folder.global_of(pointer).map(|global| &global.storage);
        matches!(storage, Some(Storage::Output(output)) if output.is_precise)
    }

    /// Whether `value` is a load through `pointer`, with no write there since.
    fn still_holds(&self, state: SsaVariable, pointer: Value, value: Value) -> bool {
        self.folder.matching(Op::Load, value) == Some([pointer])
            && value
                .as_inst()
                .is_some_and(|load| self.folder.version_of(load) == self.last_write(state, pointer).version)
    }

    /// An op other than a load that reads the memory behind its first operand.
    pub fn read(&mut self, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> Value {
        match self.folder.memory_of(operands[0]) {
            Memory::ReadOnly => self.folder.number_at(Value::ABSENT, op, ty, immediate, operands),
            Memory::Versioned(state) => self.folder.number_at(self.definitions.get(state), op, ty, immediate, operands),
            Memory::Volatile | Memory::Promoted(_) | Memory::Scattered => {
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
            Family::Atomic | Family::Image | Family::Pixel => vec![SsaVariable::DEVICE],
            _ => SsaVariable::SHARED_MEMORY.to_vec(),
        };
        for &operand in operands {
            if self.folder.types().pointee(self.folder.type_of(operand)).is_some() {
                self.add_variables_behind(operand, &mut changed);
                // An inline instruction may give a pointer of its own into a variable, and another write through that.
                let root = self.folder.out.function.root_of(operand);
                if self.folder.types().spirv(ty).is_some()
                    && let Some(variable) = root.as_inst()
                    && self.folder.matching::<0>(Op::Variable, root).is_some()
                {
                    self.folder.set_memory(variable, Memory::Volatile);
                }
            }
        }
        let version = self.folder.new_version();
        for state in changed {
            self.definitions.set(state, version);
        }
        self.folder.change_lanes();
        self.folder.append(Value::ABSENT, op, ty, immediate, operands).into()
    }
}
