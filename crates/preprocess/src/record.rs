//! What the preprocessor did, for an editor: the tokens alone no longer show it.

use hlslc_source::{SourceMap, Span, Symbol};

/// Kept only if [`Options::keeps_records`](crate::Options::keeps_records) is set.
#[derive(Clone, Debug, Default)]
pub struct Records {
    pub definitions: Vec<MacroDefinition>,
    pub uses: Vec<MacroUse>,
    /// The name in each `#include` with its quotes, and the path of the file that was found.
    pub includes: Vec<(Span, String)>,
    /// The text between a directive whose condition is false and the `#` of the one that ends its branch.
    pub inactive: Vec<Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct MacroDefinition {
    pub name: Symbol,
    /// Of the name.
    pub span: Span,
    /// The parameters and the body.
    pub rest: Span,
    pub has_parameters: bool,
}

/// A macro that is expanded, tested or undefined.
#[derive(Clone, Copy, Debug)]
pub struct MacroUse {
    pub name: Symbol,
    /// Where the name was written, which is never in an expansion.
    pub span: Span,
    /// The [`MacroDefinition::span`] in force.
    pub definition: Span,
}

/// How many records there are of each kind.
pub(crate) type RecordCounts = [usize; 4];

impl Records {
    pub(crate) fn counts(&self) -> RecordCounts {
        [self.definitions.len(), self.uses.len(), self.includes.len(), self.inactive.len()]
    }

    /// The records that were added after there were `counts`.
    pub(crate) fn since(&self, [definitions, uses, includes, inactive]: RecordCounts) -> Self {
        Self {
            definitions: self.definitions[definitions..].to_vec(),
            uses: self.uses[uses..].to_vec(),
            includes: self.includes[includes..].to_vec(),
            inactive: self.inactive[inactive..].to_vec(),
        }
    }

    /// Adds the records of another compilation, whose spans `moved` translates.
    pub(crate) fn append(&mut self, other: &Self, moved: impl Fn(Span) -> Span) {
        let definition = |it: &MacroDefinition| MacroDefinition { span: moved(it.span), rest: moved(it.rest), ..*it };
        let macro_use = |it: &MacroUse| MacroUse { span: moved(it.span), definition: moved(it.definition), ..*it };
        self.definitions.extend(other.definitions.iter().map(definition));
        self.uses.extend(other.uses.iter().map(macro_use));
        self.includes.extend(other.includes.iter().map(|(span, path)| (moved(*span), path.clone())));
        self.inactive.extend(other.inactive.iter().map(|&span| moved(span)));
    }

    #[cold]
    pub(crate) fn add_use(&mut self, name: Symbol, span: Span, definition: Span, sources: &SourceMap) {
        // The expansions of a condition are forgotten, so a span in one would later mean something else.
        if let Some(place) = sources.spelling(span).filter(|_| !definition.is_none()) {
            let start = sources.file(place.file).start();
            let span = Span::new(start + place.range.start as u32, start + place.range.end as u32);
            self.uses.push(MacroUse { name, span, definition });
        }
    }
}
