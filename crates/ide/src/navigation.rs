//! Definitions and references.

use std::ops::Range;

use hlslc_preprocess::TokenKind;
use hlslc_sema::{Item, Storage};
use hlslc_source::Span;
use hlslc_syntax::{Decl, DeclKind};
use rustc_hash::FxHashSet;

use crate::lexical::lexemes;
use crate::mention::{Meaning, Mention};
use crate::templates::Guess;
use crate::unit::{Unit, place, touches};
use crate::{Kind, Place, Workspace};

/// How many of a shader's other variants a search looks at.
const MAX_VISITED: usize = 16;

/// Gathers the mentions of one thing from many shaders. Each has its own ids, so the thing is known by its
/// name and the places where it is declared.
pub(crate) struct Search {
    pub name: String,
    pub kind: Kind,
    pub declarations: FxHashSet<Place>,
    pub found: FxHashSet<Place>,
    /// Where the name stands for something else.
    pub others: FxHashSet<Place>,
    /// Where a macro pastes the name together.
    pub pasted: Option<Place>,
    /// The files whose text was looked at.
    pub covered: FxHashSet<String>,
    /// The function that it is local to.
    pub function: Option<Place>,
}

impl Search {
    fn new(unit: &Unit, mention: &Mention) -> Option<Self> {
        let definition = unit.name_place(mention.name, mention.definition)?;
        let is_local = |storage| matches!(storage, Storage::Local | Storage::StaticLocal | Storage::Parameter(_));
        let function = match mention.meaning {
            Meaning::Item(Item::Variable(id)) if is_local(unit.program.variables[id].storage) => {
                function_around(unit, mention.definition)
            }
            _ => None,
        };
        let (name, kind) = (unit.name(mention.name).to_owned(), unit.kind_of(mention.name, mention.meaning));
        let (found, others, pasted, covered) = Default::default();
        Some(Self {
            name,
            kind,
            declarations: [definition].into_iter().collect(),
            found,
            others,
            pasted,
            covered,
            function,
        })
    }

    fn visit(&mut self, unit: &Unit) {
        let Some(name) = unit.names.get(&self.name) else { return };
        let namesakes: Vec<_> = unit.mentions().iter().filter(|mention| mention.name == name).collect();
        let written = |mention: &Mention| place(&unit.sources, mention.written.clone());
        let is_known = |place: Option<Place>| place.is_some_and(|place| self.declarations.contains(&place));
        let is_ours = |mention: &&&Mention| {
            is_known(unit.name_place(name, mention.definition))
                || mention.is_declaration && unit.is_verbatim(mention) && is_known(written(mention))
                // Which of a macro's definitions is in force may differ between permutations, and all go by one name.
                || self.kind == Kind::Macro && mention.meaning == Meaning::Macro
        };
        let definitions: FxHashSet<Span> = namesakes.iter().filter(is_ours).map(|mention| mention.definition).collect();
        if self.kind == Kind::Macro && !definitions.iter().any(|&span| is_known(unit.name_place(name, span))) {
            return;
        }
        self.covered.extend(unit.files().filter(|_| !definitions.is_empty()).map(|file| file.name.to_string()));
        for (mention, place) in namesakes.iter().filter_map(|&mention| Some((mention, written(mention)?))) {
            if !definitions.contains(&mention.definition) {
                self.others.insert(place);
            } else if !unit.is_verbatim(mention) {
                self.pasted = Some(place);
            } else {
                self.declarations.extend(mention.is_declaration.then(|| place.clone()));
                self.found.insert(place);
            }
        }
    }
}

fn function_around(unit: &Unit, span: Span) -> Option<Place> {
    let inner = unit.sources.spelling(span)?;
    let functions = unit.tree[unit.tree.all::<Decl>()].iter().filter(|decl| matches!(decl.kind, DeclKind::Function(_)));
    let mut places = functions.filter_map(|decl| unit.sources.resolve(decl.span));
    place(&unit.sources, places.find(|outer| outer.file == inner.file && outer.range.contains(&inner.range.start))?)
}

pub(crate) fn sorted(places: impl IntoIterator<Item = Place>) -> Vec<Place> {
    let mut places: Vec<_> = places.into_iter().collect();
    places.sort_by(|a, b| a.order().cmp(&b.order()));
    places
}

impl Workspace {
    /// Where the name at `offset` is declared, or the header that an `#include` there names.
    pub fn definition(&mut self, path: &str, offset: usize) -> Option<Place> {
        let unit = self.unit_at(path, offset)?;
        let is_here = |span| unit.written_in(span, path).is_some_and(|range| touches(&range, offset));
        if let Some((_, header)) = unit.records.includes.iter().find(|include| is_here(include.0)) {
            return Some(Place { path: self.project.files.usual_name(header).unwrap_or(header.clone()), range: 0..0 });
        }
        let guess = || unit.guess_at(path, &self.text(path)?, offset);
        match unit.mention_at(path, offset).map(Guess::Outside).or_else(guess)? {
            Guess::Outside(mention) => unit.name_place(mention.name, mention.definition),
            Guess::Own { name, .. } => Some(Place { path: path.to_owned(), range: name }),
        }
    }

    /// The name in each `#include` of a file, and the header that it leads to.
    pub fn links(&mut self, path: &str) -> Vec<(Range<usize>, String)> {
        let Some(unit) = self.unit(path) else { return Vec::new() };
        let link = |(span, header): &(Span, String)| {
            Some((unit.written_in(*span, path)?, self.project.files.usual_name(header).unwrap_or(header.clone())))
        };
        let mut links: Vec<_> = unit.records.includes.iter().filter_map(link).collect();
        links.sort_by_key(|link| link.0.start);
        links.dedup();
        links
    }

    /// The mentions in this file of what the name at `offset` stands for.
    pub fn occurrences(&mut self, path: &str, offset: usize) -> Option<Vec<Range<usize>>> {
        let unit = self.unit_at(path, offset)?;
        let mention = unit.mention_at(path, offset)?;
        let definition = |mention: &Mention| unit.sources.spelling(mention.definition);
        let same = unit.mentions_in(path).filter(|other| {
            other.name == mention.name && definition(other) == definition(mention) && unit.is_verbatim(other)
        });
        let mut ranges: Vec<_> = same.map(|other| other.written.range.clone()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup();
        Some(ranges)
    }

    /// The same in the whole project. An intrinsic's are those of this file.
    pub fn references(&mut self, path: &str, offset: usize, with_declarations: bool) -> Option<Vec<Place>> {
        let Some(Search { found, declarations, .. }) = self.search(path, offset) else {
            return Some(
                self.occurrences(path, offset)?.into_iter().map(|range| Place { path: path.into(), range }).collect(),
            );
        };
        Some(sorted(found.into_iter().filter(|place| with_declarations || !declarations.contains(place))))
    }

    /// `file:line`.
    pub fn line_of(&self, place: &Place) -> String {
        let breaks = self
            .text(&place.path)
            .map_or(0, |text| text.bytes().take(place.range.start).filter(|&byte| byte == b'\n').count());
        format!("{}:{}", crate::files::name_of(&place.path), breaks + 1)
    }

    pub(crate) fn search(&mut self, path: &str, offset: usize) -> Option<Search> {
        let unit = self.whole_unit_at(path, offset)?;
        let mut search = Search::new(&unit, unit.mention_at(path, offset)?)?;
        search.visit(&unit);
        self.visit_other_configurations(&unit, &mut search);
        let files = if search.function.is_some() { Vec::new() } else { self.project.sources(Some(path)) };
        for file in files {
            if !search.covered.contains(&file)
                && self.text(&file).is_some_and(|text| text.contains(&search.name))
                && let Some(unit) = self.whole_unit_at(&file, 0)
            {
                search.visit(&unit);
                self.visit_other_configurations(&unit, &mut search);
            }
        }
        // Another shader may compile a branch of a header that this one skips.
        for place in sorted(search.covered.iter().flat_map(|file| self.unread_mentions(file, &search))) {
            let is_known = search.found.contains(&place) || search.others.contains(&place);
            if search.kind != Kind::Macro
                && !is_known
                && self.is_inactive(&place.path, place.range.start)
                && let Some(unit) = self.whole_unit_at(&place.path, place.range.start)
            {
                search.visit(&unit);
            }
        }
        if search.kind == Kind::Macro {
            // A macro's name means the macro wherever it stands: before the definition, and in text that is skipped.
            let unread: Vec<_> = search.covered.iter().flat_map(|file| self.unread_mentions(file, &search)).collect();
            search.found.extend(unread.into_iter().filter(|place| place.range.len() == search.name.len()));
        }
        Some(search)
    }

    fn whole_unit_at(&mut self, path: &str, offset: usize) -> Option<Unit> {
        let context = self.context_at(path, offset)?;
        self.check(context.whole())
    }

    /// Other permutations and targets may read what this one skips.
    fn visit_other_configurations(&mut self, unit: &Unit, search: &mut Search) {
        if unit.records.inactive.iter().any(|&span| unit.sources.text(span).contains(&search.name)) {
            let others =
                self.project.sample(&unit.context.shader, &[]).into_iter().filter(|it| !it.is_same(&unit.context));
            others.take(MAX_VISITED).filter_map(|context| self.check(context)).for_each(|other| search.visit(&other));
        }
    }

    pub(crate) fn unread_mentions(&self, path: &str, search: &Search) -> Vec<Place> {
        let text = self.text(path).unwrap_or("".into());
        let is_member = matches!(search.kind, Kind::Field | Kind::Method | Kind::Function | Kind::Macro);
        let in_reach = |place: &Place| {
            search.function.as_ref().is_none_or(|outer| outer.path == path && outer.range.contains(&place.range.start))
        };
        let mut previous = TokenKind::End;
        let namesakes = lexemes(&text).filter(|lexeme| {
            // A swizzle may look like any name. A field that nothing resolved is known by its dot.
            let is_other = match std::mem::replace(&mut previous, lexeme.kind) {
                TokenKind::Dot => !is_member,
                before => search.kind == Kind::Field && before != TokenKind::ColonColon,
            };
            !is_other && text[lexeme.range.clone()].trim_matches('"') == search.name
        });
        let places = namesakes.map(|lexeme| Place { path: path.to_owned(), range: lexeme.range });
        places
            .filter(|place| in_reach(place) && !search.found.contains(place) && !search.others.contains(place))
            .collect()
    }
}
