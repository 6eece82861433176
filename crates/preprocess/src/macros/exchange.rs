//! What a header takes from the table of macros, and what it leaves there.
//!
//! A header depends on every name in it, since a name that is no macro today may be one in the next shader. So while a
//! header is recorded, the table logs the first use of each name with what the name then stood for.

use hlslc_source::{Shift, Span, Symbol};
use rustc_hash::FxHashSet;

use super::{Macro, Macros};
use crate::token::{Token, append_shifted};

#[derive(Default)]
pub(super) struct ReadLog {
    /// Each name with its slot at the time. A name is here once for each of the headers that use it.
    entries: Vec<(Symbol, u32)>,
    /// By symbol: the length of `entries` after its last entry.
    latest: Vec<u32>,
    /// Where the entries of the innermost header start, if one is being recorded.
    start: Option<u32>,
}

impl ReadLog {
    #[inline]
    pub fn note(&mut self, name: Symbol, slot: u32) {
        if let Some(start) = self.start
            && self.latest.get(name.index()).is_none_or(|&latest| latest <= start)
        {
            self.push(name, slot);
        }
    }

    #[inline(never)]
    fn push(&mut self, name: Symbol, slot: u32) {
        if self.latest.len() <= name.index() {
            self.latest.resize((name.index() + 1).next_multiple_of(1024), 0);
        }
        self.entries.push((name, slot));
        self.latest[name.index()] = self.entries.len() as u32;
    }
}

/// The state of the table at the start of a header.
pub(crate) struct MacroMark {
    definitions: usize,
    bodies: usize,
    entries: usize,
    outer_start: Option<u32>,
}

/// A macro that was defined before the header.
struct Input {
    name: Symbol,
    definition: Macro,
    body: Vec<Token>,
}

pub(crate) struct Exchange {
    /// The names that must be no macros before the header.
    undefined: Vec<Symbol>,
    inputs: Vec<Input>,
    /// The header's own definitions, whose bodies count from the start of `bodies`.
    definitions: Vec<Macro>,
    bodies: Vec<Token>,
    /// The names that the header changes, each with its index in `definitions`, or none if it ends up undefined.
    outputs: Vec<(Symbol, Option<u32>)>,
}

impl Exchange {
    /// Whether the header uses the macro `name`, and has not defined it itself.
    pub fn reads(&self, name: Symbol) -> bool {
        self.inputs.iter().any(|input| input.name == name)
    }

    pub fn bytes(&self) -> usize {
        let tokens = self.bodies.len() + self.inputs.iter().map(|input| input.body.len()).sum::<usize>();
        tokens * size_of::<Token>() + size_of_val(self.undefined.as_slice()) + size_of_val(self.definitions.as_slice())
    }
}

impl Macros {
    pub fn start_header(&mut self) -> MacroMark {
        let entries = self.log.entries.len();
        let outer_start = self.log.start.replace(entries as u32);
        MacroMark { definitions: self.definitions.len(), bodies: self.bodies.len(), entries, outer_start }
    }

    pub fn end_header(&mut self, mark: &MacroMark) {
        self.log.start = mark.outer_start;
    }

    /// What the header that started at `mark` has done.
    pub fn exchange(&self, mark: &MacroMark) -> Exchange {
        let first_token = mark.bodies as u32;
        let own =
            |it: &Macro| Macro { body_start: it.body_start - first_token, body_end: it.body_end - first_token, ..*it };
        let mut exchange = Exchange {
            undefined: Vec::new(),
            inputs: Vec::new(),
            definitions: self.definitions[mark.definitions..].iter().map(own).collect(),
            bodies: self.bodies[mark.bodies..].to_vec(),
            outputs: Vec::new(),
        };
        let mut seen = FxHashSet::default();
        for &(name, before) in self.log.entries[mark.entries..].iter().filter(|entry| seen.insert(entry.0)) {
            match self.definition_in(before) {
                Some(&definition) => {
                    exchange.inputs.push(Input { name, definition, body: self.bodies[definition.body()].to_vec() });
                }
                None => exchange.undefined.push(name),
            }
            let after = self.peek_slot(name);
            if after != before {
                exchange.outputs.push((name, after.checked_sub(mark.definitions as u32 + 1)));
            }
        }
        exchange
    }

    fn definition_in(&self, slot: u32) -> Option<&Macro> {
        self.definitions.get(slot.checked_sub(1)? as usize)
    }

    /// Whether each name that the header uses stands for what it did then, wherever it was defined.
    pub fn satisfy(&self, exchange: &Exchange) -> bool {
        let is_same = |input: &Input| {
            self.definition_in(self.peek_slot(input.name)).is_some_and(|now| {
                now.form == input.definition.form && shape(&self.bodies[now.body()]).eq(shape(&input.body))
            })
        };
        exchange.inputs.iter().all(is_same) && exchange.undefined.iter().all(|&name| self.peek_slot(name) == 0)
    }

    /// Where the names and bodies of the header's inputs were, and where they are now, sorted by the first. A position
    /// within a body moves as its start does.
    pub fn moved_inputs(&self, exchange: &Exchange) -> Vec<(u32, u32)> {
        let mut moves = Vec::with_capacity(3 * exchange.inputs.len());
        for Input { name, definition: then, body } in &exchange.inputs {
            let now = self.definition_in(self.peek_slot(*name)).expect("the inputs are defined");
            moves.extend([(then.span.start(), now.span.start()), (then.span.end(), now.span.end())]);
            moves.extend(body.first().map(|first| (first.span.start(), self.bodies[now.body().start].span.start())));
        }
        moves.sort_unstable();
        moves
    }

    /// Does to the table what the header did.
    pub fn replay(&mut self, exchange: &Exchange, shift: Shift) {
        // A header that includes this one depends on the same names.
        if self.log.start.is_some() {
            for &name in exchange.undefined.iter().chain(exchange.inputs.iter().map(|input| &input.name)) {
                self.slot(name);
            }
        }
        let first_token = self.bodies.len() as u32;
        let first_slot = self.definitions.len() as u32 + 1;
        append_shifted(&mut self.bodies, &exchange.bodies, shift);
        self.definitions.extend(exchange.definitions.iter().map(|it| Macro {
            span: shift.span(it.span),
            body_start: it.body_start + first_token,
            body_end: it.body_end + first_token,
            ..*it
        }));
        for &(name, index) in &exchange.outputs {
            self.set_slot(name, index.map_or(0, |index| first_slot + index));
        }
    }
}

/// The tokens of a body, with positions that count from the first.
fn shape(body: &[Token]) -> impl Iterator<Item = Token> {
    let start = body.first().map_or(0, |first| first.span.start());
    body.iter().map(move |it| Token { span: Span::new(it.span.start() - start, it.span.end() - start), ..*it })
}
