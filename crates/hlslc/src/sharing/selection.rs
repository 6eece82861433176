//! Chooses the declarations of a shader that must be parsed and checked, and gives their tokens.
//!
//! This is tree shaking by name. The entry point is *reached*, and so is every item that the outline cannot tell apart,
//! such as a resource. A function, a struct, an enum or a constant is reached when something that is reached names it, and a
//! method when its struct is reached too. Names are not resolved, so all overloads and namesakes count, and what is
//! left means exactly what it meant in the whole file.
//!
//! The other items are needed only for their diagnostics. Those that are not known to be clean are *kept* as well, with
//! all that they name. If they draw no diagnostic this time, the next shader leaves them out.

use std::ops::Range;

use hlslc_preprocess::{Pragma, Preprocessed, Token, TokenKind};
use hlslc_source::{Interner, SourceMap, Symbol};
use hlslc_syntax::{Item, ItemKind};

use super::CleanSet;
use super::fingerprint::{self, Fingerprint, group, is_template};
use crate::session::Session;
use crate::warnings::reading_order;
use crate::{Emit, Options};

pub(crate) struct Selection<'a> {
    input: &'a Preprocessed,
    clean: &'a CleanSet,
    group: u64,
    items: Vec<Item>,
    fingerprints: Vec<Fingerprint>,
    /// By item: whether it is known to be clean.
    known: Vec<bool>,
    reached: Vec<bool>,
    kept: Vec<bool>,
    /// Whether anything is kept only to be checked, because it has not been seen before.
    pub has_unknown: bool,
    /// An editor wants every declaration, so a function that is left out becomes a prototype.
    keeps_declarations: bool,
}

impl<'a> Selection<'a> {
    /// `None` if all of `input` must be checked.
    pub fn new(session: &Session, input: &'a Preprocessed, clean: &'a CleanSet) -> Option<Self> {
        let Session { options, names, output, .. } = session;
        let keeps_declarations = options.emit == Emit::Analysis;
        // Debug information describes every global, also those of the templates that only unreached code instantiates.
        let wants_all = if keeps_declarations { options.analyzed_file.is_none() } else { options.has_debug_info() };
        if wants_all
            || options.for_sema().exports_by_default
            || input.aborted
            || input.tokens.len() < clean.least_tokens
        {
            return None;
        }
        let (items, fingerprints) = fingerprint::items(input, names)?;

        let mut search = Search::new(&items, &input.tokens, names);
        let entry_point = options.entry_point.rsplit("::").next().and_then(|name| names.get(name));
        search.mention(entry_point.unwrap_or_default());
        for (index, item) in items.iter().enumerate() {
            let is_declaration = keeps_declarations && !matches!(item.kind, ItemKind::Function { .. });
            if is_declaration || is_root(item, options) {
                search.keep(index);
            } else if keeps_declarations && let ItemKind::Function { name, .. } = item.kind {
                search.mention_all(item.tokens.start..item.body, Some(name));
            }
        }
        if let Some(file) = &options.analyzed_file {
            for index in (0..items.len()).filter(|&index| is_in(file, &items[index], input, &output.sources)) {
                search.keep(index);
            }
        }
        let reached = search.finish().to_vec();

        let group = group(options);
        let known: Vec<_> = clean.read(group, |clean| {
            let is_clean =
                |it: &Fingerprint| clean.contains(&it.on(None)) || clean.contains(&it.on(Some(options.target)));
            fingerprints.iter().map(is_clean).collect()
        });
        let mut has_unknown = false;
        for index in (0..items.len()).filter(|&index| !reached[index] && !known[index]) {
            search.keep(index);
            has_unknown = true;
        }
        let kept = search.finish().to_vec();
        Some(Self { input, clean, group, items, fingerprints, known, reached, kept, has_unknown, keeps_declarations })
    }

    pub fn reached_tokens(&self) -> Preprocessed {
        self.tokens_of(&self.reached)
    }

    pub fn kept_tokens(&self) -> Preprocessed {
        self.tokens_of(&self.kept)
    }

    /// Where the bodies of the clean functions start, in ascending order. Of the overloads and namesakes that are kept,
    /// the checker can pass over those that no call resolves to.
    pub fn clean_bodies(&self) -> Vec<u32> {
        let mut clean = Vec::new();
        let mut others = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            if self.kept[index] && item.body < item.tokens.end {
                let may_wait = self.known[index] && matches!(item.kind, ItemKind::Function { is_marked: false, .. });
                if may_wait { &mut clean } else { &mut others }.push(self.input.tokens[item.body].span.start());
            }
        }
        // A macro that repeats its argument gives two bodies one position.
        others.sort_unstable();
        clean.retain(|start| others.binary_search(start).is_err());
        clean.sort_unstable();
        clean
    }

    fn tokens_of(&self, is_chosen: &[bool]) -> Preprocessed {
        let Preprocessed { tokens, pragmas, final_macro, .. } = self.input;
        let mut result = Preprocessed { final_macro: final_macro.clone(), ..Preprocessed::default() };
        let chosen = self.items.iter().zip(is_chosen).filter(|pair| *pair.1);
        result.tokens.reserve(chosen.map(|(item, _)| item.tokens.len()).sum::<usize>() + 1);
        let mut pragmas = pragmas.iter().peekable();
        let mut copy = |range: Range<usize>, result: &mut Preprocessed| {
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.token_index < range.end) {
                let token_index = result.tokens.len() + pragma.token_index.saturating_sub(range.start);
                result.pragmas.push(Pragma { token_index, ..pragma.clone() });
            }
            result.tokens.extend_from_slice(&tokens[range]);
        };
        let mut next = 0;
        for (item, _) in self.items.iter().zip(is_chosen).filter(|pair| !pair.1) {
            let gap = if self.keeps_declarations { item.body..item.tokens.end } else { item.tokens.clone() };
            // The methods of a struct that is left out have gone with it.
            if gap.start < next || gap.is_empty() {
                continue;
            }
            copy(next..gap.start, &mut result);
            if self.keeps_declarations {
                result.tokens.push(Token::new(TokenKind::Semicolon, Symbol::default(), tokens[gap.end - 1].span));
            }
            next = gap.end;
        }
        copy(next..tokens.len(), &mut result);
        result
    }

    /// Remembers the kept items that have none of the session's diagnostics, which have been put in order.
    pub fn remember_clean(&self, session: &Session) {
        // An error may hide other diagnostics anywhere.
        if !self.has_unknown || !session.output.succeeded() {
            return;
        }
        let sources = &session.output.sources;
        let warnings: Vec<_> = session.output.diagnostics.iter().map(|it| reading_order(it.span, sources)).collect();
        let tokens_of = |index: usize| &self.input.tokens[self.items[index].tokens.clone()];
        let has_warning = |index: usize| {
            let [first, .., last] = tokens_of(index) else { return false };
            let start = reading_order(first.span, sources);
            let next = warnings.get(warnings.partition_point(|warning| *warning < start));
            next.is_some_and(|warning| *warning <= reading_order(last.span.after(), sources))
        };
        // What this shader reaches counts too, since the next may not reach it.
        let is_checked =
            |&index: &usize| self.kept[index] && !self.known[index] && is_reached_by_name(&self.items[index]);
        let mut clean: Vec<_> = (0..self.items.len()).filter(is_checked).collect();
        if !warnings.is_empty() {
            // A warning in a template is the doing of whatever uses the template.
            let is_warned_template =
                |index: usize| self.kept[index] && is_template(tokens_of(index)) && has_warning(index);
            let blames_templates = (0..self.items.len()).any(is_warned_template);
            clean.retain(|&index| {
                !(has_warning(index) || blames_templates && self.fingerprints[index].depends_on_template())
            });
        }
        let target = session.has_asked_target.then_some(session.options.target);
        self.clean.add(self.group, clean.into_iter().map(|index| self.fingerprints[index].on(target)).collect());
    }
}

/// Any other item is always reached.
fn is_reached_by_name(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Function { .. } | ItemKind::Struct(_) | ItemKind::Constant(_) | ItemKind::Enum)
}

fn is_root(item: &Item, options: &Options) -> bool {
    let is_library = options.profile.stage.is_none();
    !is_reached_by_name(item) || is_library && matches!(item.kind, ItemKind::Function { is_marked: true, .. })
}

/// Whether some of an item may be in `file`.
fn is_in(file: &str, item: &Item, input: &Preprocessed, sources: &SourceMap) -> bool {
    let [first, last] =
        [item.tokens.start, item.tokens.end - 1].map(|at| sources.resolve(input.tokens[at].span).map(|it| it.file));
    first != last || first.is_none_or(|id| sources.file(id).name == file)
}

/// A search of the graph in which an item leads to its names, and a name to the items that declare it.
struct Search<'a> {
    items: &'a [Item],
    tokens: &'a [Token],
    names: &'a Interner,
    is_kept: Vec<bool>,
    /// The kept items whose names have not been followed yet.
    pending: Vec<usize>,
    /// By symbol.
    states: Vec<NameState>,
    /// Each item that waits for a name, with the state that the name had before. So these form linked lists.
    waiting: Vec<(usize, NameState)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum NameState {
    Unused,
    /// This entry of [`Search::waiting`] is the last that waits for the name to be mentioned.
    Awaited(u32),
    Mentioned,
}

impl<'a> Search<'a> {
    fn new(items: &'a [Item], tokens: &'a [Token], names: &'a Interner) -> Self {
        let mut search = Self {
            items,
            tokens,
            names,
            is_kept: vec![false; items.len()],
            pending: Vec::new(),
            states: vec![NameState::Unused; names.count()],
            waiting: Vec::with_capacity(2 * items.len()),
        };
        let mut index = 0;
        while let Some(item) = items.get(index) {
            search.await_names(index);
            index += 1 + item.methods;
        }
        search
    }

    fn await_names(&mut self, index: usize) {
        let item = &self.items[index];
        if !is_reached_by_name(item) {
            return;
        }
        item.declared_names(self.tokens, |name| match self.states[name.index()] {
            NameState::Mentioned => self.keep(index),
            state => {
                self.states[name.index()] = NameState::Awaited(self.waiting.len() as u32);
                self.waiting.push((index, state));
            }
        });
    }

    fn keep(&mut self, index: usize) {
        if !std::mem::replace(&mut self.is_kept[index], true) {
            self.pending.push(index);
        }
    }

    #[inline]
    fn mention(&mut self, name: Symbol) {
        let mut state = std::mem::replace(&mut self.states[name.index()], NameState::Mentioned);
        while let NameState::Awaited(entry) = state {
            let (index, earlier) = self.waiting[entry as usize];
            self.keep(index);
            state = earlier;
        }
    }

    /// Mentions the names in `range`, apart from `except`.
    fn mention_all(&mut self, range: Range<usize>, except: Option<Symbol>) {
        for token in self.tokens[range].iter().filter(|token| Some(token.symbol) != except) {
            self.mention(token.symbol);
            // An attribute names a function by a string, as in `[patchconstantfunc("hull::edges")]`.
            if token.kind == TokenKind::String {
                let last_word = self.names.name(token.symbol).trim_matches('"').rsplit(':').next();
                self.mention(last_word.and_then(|word| self.names.get(word)).unwrap_or_default());
            }
        }
    }

    /// Follows all that is pending, and says which items are kept.
    fn finish(&mut self) -> &[bool] {
        while let Some(index) = self.pending.pop() {
            let Item { tokens, methods, .. } = &self.items[index];
            let mut next = tokens.start;
            for method in index + 1..=index + methods {
                self.mention_all(next..self.items[method].tokens.start, None);
                next = self.items[method].tokens.end;
                self.await_names(method);
            }
            self.mention_all(next..tokens.end, None);
        }
        &self.is_kept
    }
}
