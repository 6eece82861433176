//! Definitions, references and renaming.

use std::ops::Range;

use hlslc_preprocess::TokenKind;
use hlslc_sema::{Item, Storage};
use hlslc_source::{Interner, Span};
use hlslc_syntax::{Decl, DeclKind, ScalarKeyword};
use rustc_hash::FxHashSet;

use crate::lexical::lexemes;
use crate::mention::{Meaning, Mention};
use crate::unit::{Unit, place, touches};
use crate::{Kind, Place, Workspace};

/// What to replace with the new name.
#[derive(Debug, Clone)]
pub struct Rename {
    pub places: Vec<Place>,
    /// The same word in text that the compiler did not read: an inactive branch, or a macro or template without a use.
    pub left: Vec<Place>,
}

/// Gathers the mentions of one thing from many shaders. Each has its own ids, so the thing is known by its
/// name and the places where it is declared.
struct Search {
    name: String,
    kind: Kind,
    declarations: FxHashSet<Place>,
    found: FxHashSet<Place>,
    /// Where the name stands for something else.
    others: FxHashSet<Place>,
    /// Where a macro pastes the name together.
    pasted: Option<Place>,
    /// The files whose text was looked at.
    covered: FxHashSet<String>,
    /// The function that it is local to.
    function: Option<Place>,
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

fn sorted(places: impl IntoIterator<Item = Place>) -> Vec<Place> {
    let mut places: Vec<_> = places.into_iter().collect();
    places.sort_by(|a, b| a.order().cmp(&b.order()));
    places
}

impl Workspace {
    /// Where the name at `offset` is declared, or the header that an `#include` there names.
    pub fn definition(&mut self, path: &str, offset: usize) -> Option<Place> {
        let unit = self.unit(path)?;
        let is_here = |span| unit.written_in(span, path).is_some_and(|range| touches(&range, offset));
        if let Some((_, header)) = unit.records.includes.iter().find(|include| is_here(include.0)) {
            return Some(Place { path: header.clone(), range: 0..0 });
        }
        let mention = unit.mention_at(path, offset)?;
        unit.name_place(mention.name, mention.definition)
    }

    /// The mentions in this file of what the name at `offset` stands for.
    pub fn occurrences(&mut self, path: &str, offset: usize) -> Option<Vec<Range<usize>>> {
        let unit = self.unit(path)?;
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

    /// The name at `offset`, or why it cannot be renamed.
    pub fn renamable(&mut self, path: &str, offset: usize) -> Result<Range<usize>, String> {
        let unit = self.unit(path).ok_or("this file is not a shader")?;
        let mention = unit.mention_at(path, offset).ok_or("there is no name here to rename")?;
        match unit.name_place(mention.name, mention.definition) {
            Some(_) => Ok(mention.written.range.clone()),
            None => Err(format!("'{}' is not declared in a file of the project", unit.name(mention.name))),
        }
    }

    pub fn rename(&mut self, path: &str, offset: usize, new_name: &str) -> Result<Rename, String> {
        check_name(new_name)?;
        self.renamable(path, offset)?;
        let search = self.search(path, offset).ok_or("there is no name here to rename")?;
        let name = &search.name;
        if let Some(place) = &search.pasted {
            return Err(format!("a macro puts '{name}' together with '##', at {}", self.line_of(place)));
        }
        if let Some(place) = sorted(search.found.intersection(&search.others).cloned()).first() {
            return Err(format!("'{name}' at {} stands for different things in different uses", self.line_of(place)));
        }
        let left = sorted(search.covered.iter().flat_map(|file| self.unread_mentions(file, &search)));
        let rename = Rename { places: sorted(search.found), left };
        self.check_rename(path, &rename.places, new_name)?;
        Ok(rename)
    }

    /// Tries the rename on the shader of `path`, where the new name may clash with another or hide it.
    fn check_rename(&mut self, path: &str, places: &[Place], new_name: &str) -> Result<(), String> {
        let Some(before) = self.unit(path) else { return Ok(()) };
        let renamed = |places: &[Place]| {
            let mut text = self.text(&places[0].path)?.to_string();
            places.iter().rev().for_each(|place| text.replace_range(place.range.clone(), new_name));
            Some((places[0].path.clone(), text))
        };
        let texts = places.chunk_by(|a, b| a.path == b.path).filter_map(renamed).collect();
        let Some(after) = self.check_with_texts(path, texts) else { return Ok(()) };
        if let Some(error) = after.diagnostics.iter().find(|it| it.is_error()).filter(|_| !before.has_errors()) {
            return Err(format!("the new name would cause an error: {}", error.message));
        }
        // The same names are met in the same order, so each must stand for the item that it did.
        // A template's id also depends on how much of an earlier check was reused.
        let comparable =
            |item| Some(item).filter(|item| !matches!(item, Item::FunctionTemplate(_) | Item::Template(_)));
        let items =
            |unit: &Unit| unit.program.index.occurrences.iter().map(|it| comparable(it.item)).collect::<Vec<_>>();
        let is_same = before.has_errors() || items(&before) == items(&after);
        is_same.then_some(()).ok_or_else(|| format!("the rename would change what '{new_name}' means somewhere"))
    }

    /// `file:line`.
    pub fn line_of(&self, place: &Place) -> String {
        let breaks = self
            .text(&place.path)
            .map_or(0, |text| text.bytes().take(place.range.start).filter(|&byte| byte == b'\n').count());
        format!("{}:{}", crate::files::name_of(&place.path), breaks + 1)
    }

    fn search(&mut self, path: &str, offset: usize) -> Option<Search> {
        let unit = self.unit(path)?;
        let mut search = Search::new(&unit, unit.mention_at(path, offset)?)?;
        search.visit(&unit);
        self.visit_other_configurations(&unit, &mut search);
        let files = if search.function.is_some() { Vec::new() } else { self.project.sources(Some(path)) };
        for file in files {
            if !search.covered.contains(&file)
                && self.text(&file).is_some_and(|text| text.contains(&search.name))
                && let Some(unit) = self.unit(&file)
            {
                search.visit(&unit);
                self.visit_other_configurations(&unit, &mut search);
            }
        }
        if search.kind == Kind::Macro {
            // A macro's name means the macro wherever it stands: before the definition, and in text that is skipped.
            let unread: Vec<_> = search.covered.iter().flat_map(|file| self.unread_mentions(file, &search)).collect();
            search.found.extend(unread.into_iter().filter(|place| place.range.len() == search.name.len()));
        }
        Some(search)
    }

    /// Other permutations and targets may read what this one skips.
    fn visit_other_configurations(&mut self, unit: &Unit, search: &mut Search) {
        if unit.records.inactive.iter().any(|&span| unit.sources.text(span).contains(&search.name)) {
            let others = self.configurations(&unit.path).into_iter().skip(1);
            others.filter_map(|options| self.check(&unit.path, options)).for_each(|other| search.visit(&other));
        }
    }

    fn unread_mentions(&self, path: &str, search: &Search) -> Vec<Place> {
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

fn check_name(name: &str) -> Result<(), String> {
    if !lexemes(name).next().is_some_and(|first| first.kind == TokenKind::Identifier && first.range == (0..name.len()))
    {
        return Err(format!("'{name}' is not a name"));
    }
    let is_keyword = Interner::new().intern(name).is_keyword();
    if is_keyword || ScalarKeyword::decode(name).is_some() || hlslc_sema::builtin_name(name).is_some() {
        return Err(format!("'{name}' is a keyword or a built-in type"));
    }
    Ok(())
}
