//! The current definition of each SSA variable, with an undo log.
//!
//! SSA construction needs to know, at each point of the text, which value every variable has. A store updates this table
//! and a load reads it. Before the two arms of a branch the rebuild takes a [`Checkpoint`]; after each it asks what has
//! changed, and rolls back. The work at a join is thus proportional to what the arms wrote, however many variables there
//! are.
//!
//! Memory that stays memory is treated in the same way, as in *memory SSA*: its SSA variable holds a *version*, which
//! is the last store or an anonymous value. Two loads of one address that see one version are equal.

use hlslc_ir::Value;

/// A promoted variable, or the state of some memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SsaVariable(u32);

impl SsaVariable {
    /// Writable buffers and textures, any two of which may alias.
    pub const DEVICE: Self = Self(0);
    pub const WORKGROUP: Self = Self(1);
    /// Outputs, payloads and whatever else the caller can see.
    pub const INTERFACE: Self = Self(2);
    /// The memory that others can write. These are declared first.
    pub const SHARED_MEMORY: [Self; 3] = [Self::DEVICE, Self::WORKGROUP, Self::INTERFACE];

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The start of a *level*: a construct whose changes may have to be undone.
#[derive(Debug, Clone, Copy)]
pub struct Checkpoint {
    log_length: usize,
    variable_count: usize,
    outer_level: u32,
}

#[derive(Debug, Clone, Copy)]
struct Definition {
    value: Value,
    /// The level that can change the variable without logging it, because it has done so already or declared it.
    level: u32,
}

/// What [`Definitions::take_changes`] tells.
#[derive(Debug, Clone, Copy)]
pub enum Change {
    Declared(SsaVariable),
    Set(SsaVariable),
}

/// Variables form a stack: those declared in a level go when it ends.
#[derive(Default)]
pub struct Definitions {
    current: Vec<Definition>,
    /// The definition that each level's first change of a variable replaced.
    log: Vec<(SsaVariable, Definition)>,
    level: u32,
    levels_opened: u32,
    /// Recorded only once someone has asked.
    changes: Option<Vec<Change>>,
}

impl Definitions {
    /// What has happened since the last call.
    pub fn take_changes(&mut self) -> impl Iterator<Item = Change> {
        self.changes.get_or_insert_default().drain(..)
    }

    fn record(&mut self, change: Change) {
        if let Some(changes) = &mut self.changes {
            changes.push(change);
        }
    }

    pub fn declare(&mut self, value: Value) -> SsaVariable {
        let variable = SsaVariable(self.current.len() as u32);
        self.current.push(Definition { value, level: self.level });
        self.record(Change::Declared(variable));
        variable
    }

    pub fn count(&self) -> usize {
        self.current.len()
    }

    /// [`Value::ABSENT`] for a variable that has gone.
    pub fn get(&self, variable: SsaVariable) -> Value {
        self.current.get(variable.index()).map_or(Value::ABSENT, |definition| definition.value)
    }

    pub fn set(&mut self, variable: SsaVariable, value: Value) {
        let old = std::mem::replace(&mut self.current[variable.index()], Definition { value, level: self.level });
        if old.level != self.level {
            self.log.push((variable, old));
        }
        self.record(Change::Set(variable));
    }

    pub fn is_set_at_this_level(&self, variable: SsaVariable) -> bool {
        self.current[variable.index()].level == self.level
    }

    /// Opens a level.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.levels_opened += 1;
        let outer_level = std::mem::replace(&mut self.level, self.levels_opened);
        Checkpoint { log_length: self.log.len(), variable_count: self.current.len(), outer_level }
    }

    /// The variables from before `checkpoint` that have been set since, with their values. A variable may repeat.
    pub fn changes_since(&self, checkpoint: Checkpoint) -> impl Iterator<Item = (SsaVariable, Value)> {
        let changed = self.log[checkpoint.log_length..].iter().map(|&(variable, _)| variable);
        changed.filter(move |it| it.index() < checkpoint.variable_count).map(|it| (it, self.get(it)))
    }

    /// Undoes the level's changes, and stays in it.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        for (variable, old) in self.log.drain(checkpoint.log_length..).rev() {
            self.current[variable.index()] = old;
        }
        self.current.truncate(checkpoint.variable_count);
    }

    /// Ends a level, undoing its changes.
    pub fn abandon(&mut self, checkpoint: Checkpoint) {
        self.roll_back(checkpoint);
        self.level = checkpoint.outer_level;
    }

    /// Ends a level, keeping its changes. They become changes of the level around it.
    pub fn commit(&mut self, checkpoint: Checkpoint) {
        self.current.truncate(checkpoint.variable_count);
        self.level = checkpoint.outer_level;
        let mut kept = checkpoint.log_length;
        for at in checkpoint.log_length..self.log.len() {
            let (variable, old) = self.log[at];
            let Some(definition) = self.current.get_mut(variable.index()) else { continue };
            definition.level = self.level;
            if old.level != self.level {
                self.log[kept] = (variable, old);
                kept += 1;
            }
        }
        self.log.truncate(kept);
    }
}
