//! What a debugger would show of one thread, from the module's debug information.
//!
//! There are two ways to read that, and the machine tries both. One follows control, and applies each binding that it
//! passes. The other, which is RenderDoc's, gives each instruction the bindings that come before it in the text.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::program::Register;
use super::value::Value;

/// A variable of the source. Two modules of one program agree on this.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Variable {
    pub name: Rc<str>,
    pub line: u32,
}

/// A line, and then the line of each inlined call that leads to it.
pub type Place = Rc<[u32]>;

/// A variable in one inlined call, by a number that only its module knows.
pub type Instance = (u64, u64);

#[derive(Clone, Copy)]
pub enum Cell {
    Register(Register),
    /// A pointer, and an offset from it.
    Memory(Register, u32),
    /// What a register held when it was bound.
    Held(Value),
}

/// Forgets a range of a variable's scalars, and then says where some are. A scalar's number may be its offset in bits.
#[derive(Clone)]
pub struct Binding {
    pub instance: Instance,
    pub forgotten: Range<u32>,
    pub cells: Vec<(u32, Cell)>,
}

/// Where the scalars of the variables are.
#[derive(Default)]
pub struct Bindings(FxHashMap<Instance, Rc<BTreeMap<u32, Cell>>>);

impl Bindings {
    pub fn apply(&mut self, binding: &Binding, hold: impl Fn(Cell) -> Cell) {
        let cells = Rc::make_mut(self.0.entry(binding.instance).or_default());
        cells.retain(|scalar, _| !binding.forgotten.contains(scalar));
        cells.extend(binding.cells.iter().map(|&(scalar, cell)| (scalar, hold(cell))));
    }

    /// Nothing before the variable's first binding.
    pub fn of(&self, instance: Instance) -> Option<Rc<BTreeMap<u32, Cell>>> {
        self.0.get(&instance).cloned()
    }
}

/// A variable that is in scope, with where the text says that it is.
pub struct InScope {
    pub variable: Variable,
    pub instance: Instance,
    pub by_text: Option<Rc<BTreeMap<u32, Cell>>>,
}

/// An instruction that only the debugger runs.
pub enum Note {
    Bind(Binding),
    /// The next instruction has a line.
    Stop(Place, Vec<InScope>),
}

/// What is shown of a variable: a value for some of its scalars.
pub type Shown = Vec<(u32, Value)>;

/// The thread was at a line.
pub struct Stop {
    pub place: Place,
    /// Only memory has changed since the last stop, which was at the same place.
    pub is_within_statement: bool,
    /// Each variable in scope, as control and as the text give it.
    pub variables: Vec<(Variable, [Shown; 2])>,
}

#[derive(Default)]
pub struct Debugger {
    by_control: Bindings,
    has_bound_since_stop: bool,
    pub stops: Vec<Stop>,
}

impl Debugger {
    pub fn run(&mut self, note: &Note, register: impl Fn(Register) -> Value, read: impl Fn(Cell) -> Option<Value>) {
        match note {
            Note::Bind(binding) => {
                self.has_bound_since_stop = true;
                self.by_control.apply(binding, |cell| match cell {
                    Cell::Register(bound) => Cell::Held(register(bound)),
                    Cell::Memory(..) | Cell::Held(_) => cell,
                });
            }
            Note::Stop(place, in_scope) => {
                let mut variables = Vec::new();
                for InScope { variable, instance, by_text } in in_scope {
                    // What an earlier iteration has left does not count until the text has declared the variable.
                    let by_control = self.by_control.of(*instance).filter(|_| by_text.is_some());
                    let shown = [&by_control, by_text].map(|cells| {
                        cells
                            .iter()
                            .flat_map(|cells| cells.iter())
                            .filter_map(|(&scalar, &cell)| Some((scalar, read(cell)?)))
                            .collect()
                    });
                    variables.push((variable.clone(), shown));
                }
                let last = self.stops.last().filter(|last| last.place == *place);
                let is_within_statement = !std::mem::take(&mut self.has_bound_since_stop) && last.is_some();
                if last.is_none_or(|last| last.variables != variables) {
                    self.stops.push(Stop { place: place.clone(), is_within_statement, variables });
                }
            }
        }
    }
}
