//! Who calls a function, and what it calls.

use std::ops::Range;

use crate::unit::Unit;
use crate::{Kind, Place, Symbol, Workspace};

/// A function, and the file that defines it.
#[derive(Debug, Clone)]
pub struct Callable {
    pub path: String,
    pub symbol: Symbol,
}

/// The other end of some calls, and where they are in the caller.
#[derive(Debug, Clone)]
pub struct Calls {
    pub function: Callable,
    pub ranges: Vec<Range<usize>>,
}

impl Workspace {
    /// The function that the name at `offset` stands for.
    pub fn callable(&mut self, path: &str, offset: usize) -> Option<Callable> {
        let unit = self.unit_at(path, offset)?;
        unit.function_named_at(&self.definition(path, offset)?)
    }

    /// The callers, in the whole project, of the function whose name is at `offset`.
    pub fn incoming_calls(&mut self, path: &str, offset: usize) -> Vec<Calls> {
        let mut calls = Vec::new();
        for place in self.references(path, offset, false).unwrap_or_default() {
            let is_around = |known: &&mut Calls| known.function.holds(&place);
            if let Some(known) = calls.iter_mut().rfind(is_around) {
                known.ranges.push(place.range);
            } else if let Some(unit) = self.unit_at(&place.path, place.range.start)
                && let Some(function) = unit.function_around(&place)
            {
                calls.push(Calls { function, ranges: vec![place.range] });
            }
        }
        calls
    }

    /// What that function calls, in the order of the first call of each. Intrinsics are left out.
    pub fn outgoing_calls(&mut self, path: &str, offset: usize) -> Vec<Calls> {
        let Some(unit) = self.unit_at(path, offset) else { return Vec::new() };
        let Some(caller) = unit.function_around(&Place { path: path.to_owned(), range: offset..offset }) else {
            return Vec::new();
        };
        let mut calls: Vec<Calls> = Vec::new();
        for mention in unit.mentions_in(path).filter(|it| caller.symbol.range.contains(&it.written.range.start)) {
            let is_call = !mention.is_declaration && is_function(unit.kind_of(mention.name, mention.meaning));
            let Some(callee) = unit.name_place(mention.name, mention.definition).filter(|_| is_call) else { continue };
            let range = mention.written.range.clone();
            match calls.iter_mut().find(|known| known.function.holds(&callee)) {
                Some(known) if known.ranges.contains(&range) => {}
                Some(known) => known.ranges.push(range),
                None => calls
                    .extend(unit.function_named_at(&callee).map(|function| Calls { function, ranges: vec![range] })),
            }
        }
        calls.sort_by_key(|calls| calls.ranges[0].start);
        calls
    }
}

fn is_function(kind: Kind) -> bool {
    matches!(kind, Kind::Function | Kind::Method)
}

impl Callable {
    fn holds(&self, place: &Place) -> bool {
        self.path == place.path && self.symbol.range.contains(&place.range.start)
    }
}

impl Unit {
    fn function_named_at(&self, place: &Place) -> Option<Callable> {
        self.function_around(place).filter(|function| function.symbol.name_range == place.range)
    }

    fn function_around(&self, place: &Place) -> Option<Callable> {
        let mut symbols = self.outline(&place.path);
        loop {
            let symbol = symbols.into_iter().find(|symbol| symbol.range.contains(&place.range.start))?;
            if is_function(symbol.kind) {
                return Some(Callable { path: place.path.clone(), symbol });
            }
            symbols = symbol.children;
        }
    }
}
