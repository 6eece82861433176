//! The current value of each promoted variable and the version of each kind of memory, with an undo log.

use hlslc_ir::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot(u32);

impl Slot {
    /// Writable buffers and textures, any two of which may alias.
    pub const DEVICE: Self = Self(0);
    pub const WORKGROUP: Self = Self(1);
    /// Outputs, payloads and whatever else the caller can see.
    pub const INTERFACE: Self = Self(2);
    /// The memory that others can write.
    pub const SHARED: [Self; 3] = [Self::DEVICE, Self::WORKGROUP, Self::INTERFACE];

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The start of a level: a construct whose changes may have to be undone.
#[derive(Debug, Clone, Copy)]
pub struct Mark {
    log: usize,
    slots: usize,
    outer_level: u32,
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    value: Value,
    /// The level that can change the slot without logging it, since it has already or since it made the slot.
    level: u32,
}

/// Slots form a stack: those made in a level go when it ends.
#[derive(Default)]
pub struct Slots {
    entries: Vec<Entry>,
    log: Vec<(Slot, Entry)>,
    level: u32,
    levels_opened: u32,
}

impl Slots {
    pub fn push(&mut self, value: Value) -> Slot {
        self.entries.push(Entry { value, level: self.level });
        Slot(self.entries.len() as u32 - 1)
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// [`Value::ABSENT`] for a slot that has gone.
    pub fn get(&self, slot: Slot) -> Value {
        self.entries.get(slot.index()).map_or(Value::ABSENT, |entry| entry.value)
    }

    pub fn set(&mut self, slot: Slot, value: Value) {
        let old = std::mem::replace(&mut self.entries[slot.index()], Entry { value, level: self.level });
        if old.level != self.level {
            self.log.push((slot, old));
        }
    }

    pub fn is_set_at_this_level(&self, slot: Slot) -> bool {
        self.entries[slot.index()].level == self.level
    }

    pub fn open(&mut self) -> Mark {
        self.levels_opened += 1;
        let outer_level = std::mem::replace(&mut self.level, self.levels_opened);
        Mark { log: self.log.len(), slots: self.entries.len(), outer_level }
    }

    /// The slots from before `mark` that have been set since, with their values. A slot may repeat.
    pub fn changes_since(&self, mark: Mark) -> impl Iterator<Item = (Slot, Value)> {
        let older = self.log[mark.log..].iter().filter(move |(slot, _)| slot.index() < mark.slots);
        older.map(|&(slot, _)| (slot, self.get(slot)))
    }

    /// Undoes the level's changes, and stays in it.
    pub fn undo(&mut self, mark: Mark) {
        for (slot, old) in self.log.drain(mark.log..).rev() {
            self.entries[slot.index()] = old;
        }
        self.entries.truncate(mark.slots);
    }

    /// Ends a level, undoing its changes.
    pub fn abandon(&mut self, mark: Mark) {
        self.undo(mark);
        self.level = mark.outer_level;
    }

    /// Ends a level, keeping its changes.
    pub fn commit(&mut self, mark: Mark) {
        self.entries.truncate(mark.slots);
        self.level = mark.outer_level;
        let mut kept = mark.log;
        for at in mark.log..self.log.len() {
            let (slot, old) = self.log[at];
            if let Some(entry) = self.entries.get_mut(slot.index()) {
                entry.level = self.level;
                self.log[kept] = (slot, old);
                kept += usize::from(old.level != self.level);
            }
        }
        self.log.truncate(kept);
    }
}
