//! What could be written at the cursor.
//!
//! Names come from the checker: a marker is written at the cursor, and the look-up that fails to find it
//! says what it could have found. Directives, attributes and semantics are told from the tokens alone.

use std::ops::Range;

use hlslc::{Options, Target};
use hlslc_ir::{ResourceKind, Stage, SystemValue};
use hlslc_manifest::NameKind;
use hlslc_preprocess::TokenKind;
use hlslc_sema::{AttributeKind, Form, Item, Object, Type, Visible};
use hlslc_source::{Symbol, kw};
use hlslc_syntax::ScalarKeyword;
use rustc_hash::FxHashSet;

use crate::attributes::{self, attribute_namespace};
use crate::files::folder_of;
use crate::lexical::{Before, include_operand, line_before, word_at};
use crate::mention::Meaning;
use crate::unit::Unit;
use crate::{Kind, Workspace, semantics, vulkan};

const DIRECTIVES: [&str; 13] = [
    "include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "pragma", "error", "warning",
    "line",
];
/// Words that the compiler knows and that are neither reserved nor in the standard library.
const OTHER_WORDS: [(&str, Kind); 9] = [
    ("vector", Kind::Type),
    ("matrix", Kind::Type),
    ("precise", Kind::Keyword),
    ("linear", Kind::Keyword),
    ("centroid", Kind::Keyword),
    ("globallycoherent", Kind::Keyword),
    ("ResourceDescriptorHeap", Kind::Variable),
    ("SamplerDescriptorHeap", Kind::Variable),
    ("printf", Kind::Function),
];
/// The scalars whose matrices are offered. Those of the others would be hundreds of names that few shaders use.
const MATRIX_SCALARS: [&str; 2] = ["float", "half"];
/// A longer list is cut, and asked for again as the word grows.
const MAX_COMPLETIONS: usize = 300;

#[derive(Debug, Clone)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    /// Its declaration, in HLSL.
    pub detail: Option<String>,
    /// Markdown.
    pub documentation: Option<&'static str>,
}

#[derive(Debug, Clone)]
pub struct Completions {
    /// What each would replace.
    pub range: Range<usize>,
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// Typing on may bring names that are not here.
    pub is_partial: bool,
}

/// Gathers the names that fit what has been typed. The first of a name hides later ones.
struct List<'a> {
    typed: &'a str,
    items: Vec<Completion>,
    seen: FxHashSet<String>,
    is_partial: bool,
}

impl List<'_> {
    /// Returns the item if it is wanted, so that only those are described.
    fn add(&mut self, label: &str, kind: Kind) -> Option<&mut Completion> {
        if !crate::outline::fits(self.typed, label) || !self.seen.insert(label.to_owned()) {
            return None;
        }
        // Those that start with what was typed are never crowded out.
        let is_prefix = !self.typed.is_empty()
            && label.get(..self.typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(self.typed));
        if self.items.len() >= MAX_COMPLETIONS && !is_prefix {
            self.is_partial = true;
            return None;
        }
        self.items.push(Completion { label: label.to_owned(), kind, detail: None, documentation: None });
        self.items.last_mut()
    }

    fn add_all(&mut self, labels: impl IntoIterator<Item = impl AsRef<str>>, kind: Kind) {
        labels.into_iter().for_each(|label| _ = self.add(label.as_ref(), kind));
    }
}

impl Workspace {
    /// Whether the punctuation before `offset` calls for a list, as `.` does and the `<` of a comparison does not.
    pub fn invites_completion(&self, path: &str, offset: usize) -> bool {
        let Some(text) = self.text(path) else { return false };
        let before = Before::new(&text[..offset]);
        include_operand(line_before(&text, offset)).is_some()
            || matches!(before.back(0), "." | "::" | "#")
            || before.text.ends_with("(\"")
            || attribute_namespace(&before).is_some()
            || expects_semantic(&before)
    }

    pub fn completions(&mut self, path: &str, offset: usize) -> Option<Completions> {
        let text = self.text(path)?;
        let header = include_operand(line_before(&text, offset)).filter(|operand| !operand.contains(['"', '>']));
        let word = word_at(&text, offset);
        let start = header.map_or(word.start, |header| offset - header.len() + folder_of(header).len());
        let mut list =
            List { typed: &text[start..offset], items: Vec::new(), seen: FxHashSet::default(), is_partial: false };
        let before = Before::new(&text[..start]);
        if let Some(header) = header {
            list.add_headers(path, folder_of(header), &self.context(path)?.options);
            if text[..offset - header.len()].ends_with('<') {
                list.add_built_in_headers(folder_of(header));
            }
        } else if before.is_in_comment_or_string {
            list.add_choices(before.text);
        } else if list.typed.starts_with(|first: char| first.is_ascii_digit()) || is_fraction(&before) {
            return None;
        } else if before.is_in_directive && before.lexemes.len() == 1 {
            list.add_all(DIRECTIVES, Kind::Keyword);
        } else if before.is_in_directive {
            list.add_macros(&*self.unit_at(path, offset)?);
            let names =
                self.project.sound_manifest_for(path).map(|manifest| manifest.names.clone()).unwrap_or_default();
            list.add_all(names.iter().filter(|name| name.kind == NameKind::Macro).map(|name| &name.text), Kind::Macro);
        } else if ScalarKeyword::decode(before.back(0)).is_some() {
            // A new name follows a type.
            return None;
        } else if let Some(namespace) = attribute_namespace(&before) {
            list.add_attributes(namespace);
        } else if expects_semantic(&before) {
            list.add_semantics();
        } else {
            self.add_names(path, &before, &text[word.end..], &mut list)?;
        }
        Some(Completions { range: start..offset, items: list.items, is_partial: list.is_partial })
    }

    fn add_names(&mut self, path: &str, before: &Before, rest: &str, list: &mut List) -> Option<()> {
        let is_qualified = matches!(before.back(0), "." | "::");
        let context = self.context_at(path, before.text.len())?;
        let mut unit = None;
        for text in before.repairs(rest) {
            unit = self.check_as_if(context.clone(), &[(path, text.into())]);
            if unit.as_ref()?.program.index.completion.is_some() {
                break;
            }
        }
        let unit = unit?;
        match &unit.program.index.completion {
            Some(visible) => list.add_visible(&unit, visible),
            None if is_qualified => {}
            // The checker never got there: the cursor is on a new name, or in a template without instances.
            None => list.add_words_before(before),
        }
        if !is_qualified {
            list.add_language(&unit);
            list.add_macros(&unit);
        }
        Some(())
    }
}

/// Whether the cursor follows the `1.` of a number.
fn is_fraction(before: &Before) -> bool {
    before.lexemes.last().is_some_and(|last| last.kind == TokenKind::Number && last.range.end == before.text.len())
}

fn expects_semantic(before: &Before) -> bool {
    let earlier = (1..before.lexemes.len()).map(|distance| before.back(distance));
    let mut statement = earlier.take_while(|word| !matches!(*word, ";" | "{" | "}"));
    before.back(0) == ":"
        && !statement.any(|word| matches!(word, "?" | "case" | "default" | "struct" | "class" | "enum"))
}

impl List<'_> {
    /// The files and folders in `within`, wherever an `#include` in the file at `path` would look for that.
    fn add_headers(&mut self, path: &str, within: &str, options: &Options) {
        let folders = [folder_of(path)].into_iter().chain(options.include_dirs.iter().map(String::as_str));
        let entries =
            folders.filter_map(|folder| std::path::Path::new(folder).join(within).read_dir().ok()).flatten().flatten();
        let mut entries: Vec<_> =
            entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path()))).collect();
        entries.sort();
        for (name, entry) in
            entries.iter().filter(|(name, entry)| !name.starts_with('.') && entry.to_str() != Some(path))
        {
            if entry.is_dir() {
                self.add(&format!("{name}/"), Kind::Folder);
            } else if hlslc_manifest::is_shader_or_header(name) {
                self.add(name, Kind::File);
            }
        }
    }

    /// Those that the compiler carries, which are named in angle brackets.
    fn add_built_in_headers(&mut self, within: &str) {
        for rest in hlslc_stdlib::headers::names().filter_map(|name| name.strip_prefix(within)) {
            match rest.find('/') {
                Some(slash) => self.add(&rest[..=slash], Kind::Folder),
                None => self.add(rest, Kind::File),
            };
        }
    }

    /// The strings that an attribute such as `[shader("` takes.
    fn add_choices(&mut self, before: &str) {
        if let Some(head) = before.strip_suffix("(\"") {
            let name = &head[word_at(head, head.len())];
            match AttributeKind::ALL.iter().find(|kind| kind.name().eq_ignore_ascii_case(name)) {
                Some(AttributeKind::Shader) => {
                    self.add_all(Stage::ALL.iter().map(|stage| stage.name()), Kind::Enumerator)
                }
                kind => self.add_all(kind.map_or(&[][..], |kind| kind.choices()), Kind::Enumerator),
            }
        }
    }

    fn add_attributes(&mut self, namespace: String) {
        for kind in attributes::public() {
            if let Some(item) = kind.name().strip_prefix(&namespace).and_then(|name| self.add(name, Kind::Attribute))
                && let Some(help) = attributes::help(kind.name())
            {
                item.detail = Some(help.usage.to_owned());
                item.documentation = Some(help.purpose);
            }
        }
    }

    fn add_semantics(&mut self) {
        for &value in SystemValue::ALL {
            if let Some(item) = self.add(value.name(), Kind::Semantic) {
                let (ty, purpose) = semantics::describe(value);
                (item.detail, item.documentation) = (Some(ty.to_owned()), Some(purpose));
            }
        }
        self.add_all(semantics::CUSTOMARY, Kind::Semantic);
        self.add_all(["register", "packoffset"], Kind::Keyword);
    }

    fn add_macros(&mut self, unit: &Unit) {
        for definition in unit.records.definitions.iter().rev() {
            let name = unit.name(definition.name);
            if (!name.starts_with("__") || self.typed.starts_with('_'))
                && let Some(item) = self.add(name, Kind::Macro)
            {
                item.detail = Some(unit.macro_declaration(definition));
            }
        }
    }

    fn add_words_before(&mut self, before: &Before) {
        let indices =
            (0..before.lexemes.len()).rev().filter(|&index| before.lexemes[index].kind == TokenKind::Identifier);
        let is_in_template = indices.clone().any(|index| before.spelling(index) == "template");
        self.add_all(indices.filter(|_| is_in_template).map(|index| before.spelling(index)), Kind::Variable);
    }

    /// Keywords and built-in types.
    fn add_language(&mut self, unit: &Unit) {
        for scalar in ScalarKeyword::ALL.iter().map(|scalar| scalar.name()) {
            self.add(scalar, Kind::Type);
            for rows in (2..=4).filter(|_| !scalar.ends_with("packed")) {
                self.add(&format!("{scalar}{rows}"), Kind::Type);
                let columns = (2..=4).filter(|_| MATRIX_SCALARS.contains(&scalar));
                self.add_all(columns.map(|columns| format!("{scalar}{rows}x{columns}")), Kind::Type);
            }
        }
        self.add_all(
            (kw::Auto.index()..kw::Asm.index()).map(|index| unit.name(Symbol::from_index(index))),
            Kind::Keyword,
        );
        OTHER_WORDS.into_iter().for_each(|(word, kind)| _ = self.add(word, kind));
        self.add_all((unit.context.options.target == Target::Spirv).then_some("vk"), Kind::Namespace);
    }

    fn add_visible(&mut self, unit: &Unit, visible: &Visible) {
        for &(name, item) in visible.names.iter().filter(|(name, _)| !unit.name(*name).starts_with("operator")) {
            let kind = unit.kind_of(name, Meaning::Item(item));
            if let Some(completion) = self.add(unit.name(name), kind).filter(|_| !matches!(item, Item::Type(_))) {
                completion.detail = Some(unit.declaration(name, item));
            }
        }
        let receiver = visible.receiver.map(|ty| unit.program.types[ty]);
        match receiver {
            Some(Type::Numeric(kind, form)) => self.add_swizzles(kind.name(), form),
            Some(Type::Object(object)) => {
                let methods = hlslc_stdlib::names(object.kind.name()).filter(|name| !name.starts_with("operator"));
                methods.for_each(|name| self.add_from_library(unit, name, name, Some(object)));
            }
            Some(Type::Pointer { .. }) => self.add_all(["Get"], Kind::Method),
            _ => {}
        }
        for &namespace in &visible.library_namespaces {
            let member =
                |key: &'static str| Some(key.rsplit_once("::").unwrap_or(("", key))).filter(|it| it.0 == namespace);
            for (key, (_, name)) in hlslc_stdlib::names("").filter_map(|key| Some((key, member(key)?))) {
                self.add_from_library(unit, name, key, None);
            }
            self.add_all(ResourceKind::ALL.iter().filter_map(|kind| Some(member(kind.name())?.1)), Kind::Type);
            for template in vulkan::TEMPLATES.iter().filter(|_| namespace == "vk") {
                if let Some(item) = self.add(template.name, template.kind) {
                    (item.detail, item.documentation) = (Some(template.usage()), Some(template.purpose));
                }
            }
        }
    }

    /// `key` is `name` with its namespace.
    fn add_from_library(&mut self, unit: &Unit, name: &str, key: &str, object: Option<Object>) {
        let owner = object.map_or("", |object| object.kind.name());
        let Some(item) = self.add(name, if object.is_some() { Kind::Method } else { Kind::Function }) else { return };
        let text = hlslc_stdlib::methods(owner, key).next().unwrap_or("");
        item.documentation = hlslc_stdlib::documentation(owner, key);
        if text.starts_with("static const ") {
            (item.kind, item.detail) = (Kind::Constant, Some(text.trim_end_matches(';').to_owned()));
        } else if hlslc_stdlib::is_type(name) {
            item.kind = Kind::Type;
        } else {
            item.detail = unit.library_signature(text, object).map(|signature| signature.label);
        }
    }

    /// Each component and each run of the first few, and whatever goes on from what has been typed.
    fn add_swizzles(&mut self, scalar: &str, form: Form) {
        let mut swizzles = Vec::new();
        self.is_partial = true;
        if let Form::Matrix(rows, columns) = form {
            let elements = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
            swizzles.extend(elements().map(|(row, column)| format!("_m{row}{column}")));
            swizzles.extend(elements().map(|(row, column)| format!("_{}{}", row + 1, column + 1)));
        } else {
            for letters in ["xyzw", "rgba"].into_iter().filter_map(|letters| letters.get(..form.count() as usize)) {
                if self.typed.chars().all(|letter| letters.contains(letter)) {
                    swizzles.push(self.typed.to_owned());
                    swizzles.extend(letters.chars().map(|letter| format!("{}{letter}", self.typed)));
                }
                swizzles.extend((2..=letters.len()).map(|length| letters[..length].to_owned()));
            }
        }
        for swizzle in swizzles.iter().filter(|swizzle| (1..=4).contains(&swizzle.len())) {
            if let Some(item) = self.add(swizzle, Kind::Field) {
                let is_scalar = swizzle.len() == 1 || swizzle.starts_with('_');
                item.detail = Some(if is_scalar { scalar.to_owned() } else { format!("{scalar}{}", swizzle.len()) });
            }
        }
    }
}
