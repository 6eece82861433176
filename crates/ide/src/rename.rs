//! Renaming, in the sources and in the manifest.

use std::ops::Range;

use hlslc::SourceText;
use hlslc_manifest::{FILE_NAME, Manifest, Name, NameKind, is_header};
use hlslc_preprocess::TokenKind;
use hlslc_sema::Item;
use hlslc_source::Interner;
use hlslc_syntax::ScalarKeyword;
use rustc_hash::FxHashSet;

use crate::lexical::{directives, is_word_character, lexemes, word_at};
use crate::navigation::{Search, sorted};
use crate::project::Context;
use crate::unit::Unit;
use crate::{Kind, Place, Workspace};

/// How many variants, of all shaders together, a rename is tried on.
const MAX_TRIED: usize = 256;

#[derive(Debug, Clone)]
pub struct Rename {
    /// Each place and its new text, sorted by file.
    pub edits: Vec<(Place, String)>,
    /// The same word in text that the compiler did not read: an inactive branch, or a macro or template without a use.
    pub left: Vec<Place>,
}

impl Workspace {
    /// The name at `offset`, or why it cannot be renamed.
    pub fn renamable(&mut self, path: &str, offset: usize) -> Result<Range<usize>, String> {
        if let Some(range) = self.macro_of_manifest_at(path, offset) {
            return Ok(range);
        }
        let unit = self.unit_at(path, offset).ok_or("this file is not a shader")?;
        let mention = unit.mention_at(path, offset).ok_or("there is no name here to rename")?;
        match unit.name_place(mention.name, mention.definition) {
            Some(place) if !place.is_built_in() => Ok(mention.written.range.clone()),
            _ => Err(format!("'{}' is not declared in a file of the project", unit.name(mention.name))),
        }
    }

    pub fn rename(&mut self, path: &str, offset: usize, new_name: &str) -> Result<Rename, String> {
        check_name(new_name)?;
        let range = self.renamable(path, offset)?;
        let manifest = self.project.sound_manifest_for(path);
        let names = manifest.as_ref().map_or(&[][..], |manifest| &manifest.names);
        if names.iter().any(|name| name.kind == NameKind::Macro && name.text == new_name) {
            return Err(format!("'{new_name}' is a macro of {FILE_NAME}"));
        }
        if let (Some(manifest), Some(text)) = (&manifest, self.text(path))
            && self.macro_of_manifest_at(path, offset).is_some()
        {
            return self.rename_everywhere(manifest, &text[range], new_name);
        }

        let search = self.search(path, offset).ok_or("there is no name here to rename")?;
        let name = &search.name;
        if let Some(place) = &search.pasted {
            return Err(format!("a macro puts '{name}' together with '##', at {}", self.line_of(place)));
        }
        if let Some(place) = sorted(search.found.intersection(&search.others).cloned()).first() {
            return Err(format!("'{name}' at {} stands for different things in different uses", self.line_of(place)));
        }
        let places = sorted(search.found.iter().cloned());
        self.check_rename(path, &places, new_name)?;
        let mut edits: Vec<_> = places.into_iter().map(|place| (place, new_name.to_owned())).collect();
        if let Some(manifest) = &manifest {
            for name in names.iter().filter(|name| name.text == search.name) {
                if self.is_about(manifest, name, &search)? {
                    edits.push(edit_of(manifest, name, new_name));
                }
            }
        }
        Ok(Rename { edits, left: sorted(search.covered.iter().flat_map(|file| self.unread_mentions(file, &search))) })
    }

    fn macro_of_manifest_at(&mut self, path: &str, offset: usize) -> Option<Range<usize>> {
        let text = self.text(path)?;
        let range = word_at(&text, offset);
        let manifest = self.project.sound_manifest_for(path)?;
        let is_macro =
            manifest.names.iter().any(|name| name.kind == NameKind::Macro && name.text == text[range.clone()]);
        is_macro.then_some(range)
    }

    /// A macro of the manifest may be defined in any file and any branch, so its name means it wherever that stands.
    fn rename_everywhere(&mut self, manifest: &Manifest, name: &str, new_name: &str) -> Result<Rename, String> {
        let mut edits = Vec::new();
        for file in self.project.sources(Some(&path_of(manifest))) {
            let is_foreign = self.project.sound_manifest_for(&file).is_some_and(|own| own.folder != manifest.folder);
            let Some(text) = self.text(&file).filter(|_| !is_foreign) else { continue };
            let place = |range| Place { path: file.clone(), range };
            if let Some(clash) = words(&text, new_name).next() {
                return Err(format!("'{new_name}' is in use already, at {}", self.line_of(&place(clash))));
            }
            edits.extend(words(&text, name).map(|range| (place(range), new_name.to_owned())));
        }
        let names =
            manifest.names.iter().filter(|it| it.text == name && matches!(it.kind, NameKind::Macro | NameKind::Use));
        let mut own: Vec<_> = names.map(|name| edit_of(manifest, name, new_name)).collect();
        own.sort_by_key(|edit| edit.0.range.start);
        edits.extend(own);
        Ok(Rename { edits, left: Vec::new() })
    }

    /// Whether a word of the manifest stands for what `search` has found.
    fn is_about(&mut self, manifest: &Manifest, name: &Name, search: &Search) -> Result<bool, String> {
        let shader = match name.kind {
            NameKind::Entry(index) | NameKind::DefaultEntry(index) if search.kind == Kind::Function => {
                &manifest.shaders[index]
            }
            NameKind::Use => return Ok(search.function.is_none() && !matches!(search.kind, Kind::Field | Kind::Method)),
            _ => return Ok(false),
        };
        let mut files = self.project.sources(Some(&path_of(manifest)));
        files.retain(|file| manifest.shaders_for(file).any(|other| std::ptr::eq(other, shader)));
        let declares = |unit: &Unit| search.declarations.iter().any(|place| unit.reads(&place.path));
        let (ours, others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| self.unit(file).is_some_and(|unit| declares(&unit)));
        match others.first() {
            Some(other) if !ours.is_empty() => Err(format!(
                "{FILE_NAME} names '{}' for '{}' too; first give this shader a table of its own",
                name.text,
                self.project.short(other)
            )),
            _ => Ok(!ours.is_empty()),
        }
    }

    /// Tries the rename wherever the new name may clash with another or hide it.
    fn check_rename(&mut self, path: &str, places: &[Place], new_name: &str) -> Result<(), String> {
        let mut texts = Vec::new();
        for places in places.chunk_by(|a, b| a.path == b.path) {
            let mut text = self.text(&places[0].path).map(|text| text.to_string()).unwrap_or_default();
            places.iter().rev().for_each(|place| text.replace_range(place.range.clone(), new_name));
            texts.push((places[0].path.as_str(), SourceText::from(text)));
        }
        for mut context in self.contexts_to_try(path, &texts, new_name) {
            let place = context.label.as_ref().map(|label| format!(" in {label}")).unwrap_or_default();
            let Some(before) = self.check(context.clone()).filter(|unit| !unit.has_errors()) else { continue };
            let entry = before.program.roots.first().map(|&root| &before.program.functions[root]);
            if entry.and_then(|it| before.name_place(it.name, it.span)).is_some_and(|it| places.contains(&it)) {
                context.options.entry_point = new_name.to_owned();
            }
            let Some(after) = self.check_as_if(context, &texts) else { continue };
            if let Some(error) = after.diagnostics.iter().find(|it| it.is_error()) {
                return Err(format!("the new name would cause an error{place}: {}", error.message));
            }
            if meanings(&before) != meanings(&after) {
                return Err(format!("the rename would change what '{new_name}' means somewhere{place}"));
            }
        }
        Ok(())
    }

    /// The chosen one of the file at `path`, and the variants of the shaders that read both a `changed` file and one
    /// that has `new_name` already.
    fn contexts_to_try(&mut self, path: &str, changed: &[(&str, SourceText)], new_name: &str) -> Vec<Context> {
        let affected: FxHashSet<_> = changed.iter().flat_map(|(file, _)| self.shaders_with(file)).collect();
        let mut contexts = Vec::from_iter(self.context(path).map(Context::whole));
        let mut files = self.project.sources(Some(path));
        files.sort_by_key(|file| file != path);
        for file in files {
            let Some(text) = self.text(&file).filter(|text| words(text, new_name).next().is_some()) else { continue };
            let macros: Vec<_> = directives(&text).flat_map(|it| it.rest.split(|it| !is_word_character(it))).collect();
            let mut shaders = self.shaders_with(&file);
            shaders.retain(|shader| affected.contains(shader));
            for context in shaders.iter().flat_map(|shader| self.project.sample(shader, &macros)) {
                if contexts.len() == MAX_TRIED {
                    return contexts;
                }
                if !contexts.iter().any(|known| known.is_same(&context)) {
                    contexts.push(context);
                }
            }
        }
        contexts
    }

    /// Those that are the file at `path`, or may include it.
    fn shaders_with(&mut self, path: &str) -> Vec<String> {
        let own = Some(path.to_owned()).filter(|path| !is_header(path));
        own.into_iter().chain(self.project.includers(path)).collect()
    }
}

/// The same names are met in the same order after a rename, so each must stand for the item that it did.
fn meanings(unit: &Unit) -> Vec<Option<Item>> {
    // A template's id also depends on how much of an earlier check was reused.
    let comparable = |item| Some(item).filter(|item| !matches!(item, Item::FunctionTemplate(_) | Item::Template(_)));
    unit.program.index.occurrences.iter().map(|it| comparable(it.item)).collect()
}

/// Where `word` is a token of `text`.
fn words(text: &str, word: &str) -> impl Iterator<Item = Range<usize>> {
    let searched = if text.contains(word) { text } else { "" };
    lexemes(searched).map(|lexeme| lexeme.range).filter(move |range| text[range.clone()] == *word)
}

fn path_of(manifest: &Manifest) -> String {
    format!("{}{FILE_NAME}", manifest.folder)
}

fn edit_of(manifest: &Manifest, name: &Name, new_name: &str) -> (Place, String) {
    (Place { path: path_of(manifest), range: name.range.clone() }, name.replacement(new_name))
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
