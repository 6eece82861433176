//! Gives TOML's tables their meaning.

use std::collections::HashSet;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use hlslc::arguments::OutputFiles;
use hlslc::{Command, Emit, Target, parse_profile};
use hlslc_source::{Diagnostic, FileKind, SourceMap, SourceText, Span};
use toml::de::{DeTable, DeValue};

use crate::arguments::Arguments;
use crate::filter::{Filter, is_word};
use crate::names::{macros_in_flags, words_in};
use crate::table::{Checked, Pair, Table, Value, span_of, unknown};
use crate::variant::combinations;
use crate::{
    Axis, Configuration, Entry, Manifest, Mistakes, Name, NameKind, Settings, Shader, TARGETS, is_inside, way_out,
};

const SETTING_KEYS: [&str; 3] = ["include", "defines", "flags"];
const ROOT_KEYS: [&str; 11] = [
    "targets",
    "output",
    "reflection",
    "rust",
    "header",
    "source",
    "shader",
    "configuration",
    "format",
    "spirv",
    "dxil",
];
const CONFIGURATION_KEYS: [&str; 3] = ["output", "spirv", "dxil"];
const SHADER_KEYS: [&str; 11] =
    ["path", "exclude", "profile", "entry", "entries", "targets", "permutations", "filter", "suffix", "spirv", "dxil"];

/// Flags that a key of the manifest decides, and that key.
const RESERVED_FLAGS: [(&str, &str); 4] = [("T", "profile"), ("E", "entry"), ("spirv", "targets"), ("Fo", "output")];

const DEFAULT_OUTPUT: &str = "build/shaders";
/// Even a filter that few of them pass has to be tried on each.
const MAX_PERMUTATIONS: u64 = 1 << 24;

pub(crate) fn manifest(path: &str, text: SourceText) -> Result<Manifest, Box<Mistakes>> {
    let mut sources = SourceMap::new();
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let mut reader = Reader { folder, text: &text, names: Vec::new(), accepted: HashSet::new(), errors: Vec::new() };
    let document = match sources.add_file(path.to_owned(), text.clone(), FileKind::User, Span::NONE) {
        Some(_) => DeTable::parse(&text)
            .map_err(|error| Diagnostic::error(error.span().map_or(Span::NONE, span_of), error.message())),
        None => Err(Diagnostic::error(Span::NONE, format!("'{path}' is too large"))),
    };
    let manifest = reader.take(document).map(|document| reader.root(&Table::new(document.get_ref(), Span::NONE)));
    reader.errors.sort_by_key(|error| error.span.start());
    reader.errors.dedup();
    match manifest.filter(|_| reader.errors.is_empty()) {
        Some(manifest) => Ok(Manifest { sources, names: reader.names, ..manifest }),
        None => Err(Box::new(Mistakes { diagnostics: reader.errors, sources })),
    }
}

/// Goes on after an error, so that all of them are reported at once.
struct Reader<'a> {
    folder: &'a str,
    text: &'a str,
    names: Vec<Name>,
    /// The lists of arguments that have passed. Most tables have the same as another.
    accepted: HashSet<Vec<String>>,
    errors: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn take<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    /// What `read` makes of the value at `key`, if there is one and it is sound.
    fn field<'t, T>(&mut self, table: &Table<'t>, key: &str, read: impl FnOnce(Value<'t>) -> Checked<T>) -> Option<T> {
        self.take(read(table.get(key)?))
    }

    fn check_keys(&mut self, table: &Table, own: &[&str]) {
        self.errors.extend(table.strangers(&[own, &SETTING_KEYS].concat()));
    }

    fn resolve(&self, path: &str) -> String {
        let is_absolute = path.starts_with(['/', '\\']) || path.as_bytes().get(1) == Some(&b':');
        format!("{}{path}", if is_absolute { "" } else { self.folder })
    }

    fn root(&mut self, table: &Table) -> Manifest {
        self.check_keys(table, &ROOT_KEYS);
        let output = self.field(table, "output", Value::string).unwrap_or(DEFAULT_OUTPUT);
        let mut manifest = Manifest {
            folder: self.folder.to_owned(),
            output: self.resolve(output),
            reflection: self.field(table, "reflection", Value::boolean).unwrap_or(false),
            rust: self.field(table, "rust", generated_file),
            header: self.field(table, "header", generated_file),
            source: self.field(table, "source", generated_file),
            targets: self.field(table, "targets", targets).unwrap_or_else(|| vec![Target::Spirv]),
            settings: self.settings(table),
            shaders: Vec::new(),
            configurations: Vec::new(),
            overrides: Vec::new(),
            style: self.field(table, "format", crate::style::read).unwrap_or_default(),
            names: Vec::new(),
            sources: SourceMap::new(),
        };
        self.check_common_arguments(table, &manifest);
        let is_sound = self.errors.is_empty();
        for value in table.list("shader") {
            let Some(table) = self.take(value.table()) else { continue };
            let Some(shader) = self.shader(&table, &manifest.targets) else { continue };
            for variant in shader.samples().filter(|_| is_sound) {
                self.check_arguments(&table, variant.target, manifest.arguments(&variant));
            }
            self.note_shader_names(&table, manifest.shaders.len());
            manifest.shaders.push(shader);
        }
        for pair in self.field(table, "configuration", Value::table).map(|all| all.pairs).unwrap_or_default() {
            self.add_configuration(&pair, &mut manifest);
        }
        manifest
    }

    fn add_configuration(&mut self, pair: &Pair, manifest: &mut Manifest) {
        let Some(table) = self.take(pair.value.table()) else { return };
        self.check_keys(&table, &CONFIGURATION_KEYS);
        if manifest.configuration(pair.key).is_some() {
            self.errors.push(Diagnostic::error(pair.span, "this name differs from another only in letter case"));
        }
        let output = self.field(&table, "output", Value::string).map(|output| self.resolve(output));
        manifest.overrides.push(self.settings(&table));
        if self.errors.is_empty() {
            self.check_common_arguments(&table, manifest);
            for variant in manifest.shaders.iter().flat_map(Shader::samples) {
                self.check_arguments(&table, variant.target, manifest.arguments(&variant));
            }
        }
        let settings = manifest.overrides.remove(0);
        manifest.configurations.push(Configuration { name: pair.key.to_owned(), output, settings });
    }

    fn check_common_arguments(&mut self, table: &Table, manifest: &Manifest) {
        for &target in &manifest.targets {
            let mut arguments = manifest.common_arguments(target);
            arguments.extend(["-T".into(), "lib_6_9".into()]);
            self.check_arguments(table, target, arguments);
        }
    }

    /// Blames `table`'s flags if the `arguments` that end with them are refused.
    fn check_arguments(&mut self, table: &Table, target: Target, arguments: Vec<String>) {
        if self.accepted.contains(&arguments) {
            return;
        }
        let Err(message) = check_flags(&arguments) else {
            self.accepted.insert(arguments);
            return;
        };
        let name = TARGETS.iter().find(|known| known.1 == target).map_or("", |known| known.0);
        let own = table.get(name).and_then(|own| own.table().ok());
        let lists: Vec<_> = own.iter().chain([table]).filter_map(|table| table.get("flags")).collect();
        let is_named = |flag: &Value| {
            let stem = flag.string().unwrap_or("").split('=').next().unwrap_or("");
            message.split([' ', '\'', ':', '=']).any(|word| word == stem)
        };
        let named = lists.iter().flat_map(|list| list.elements()).find(is_named);
        let error = Diagnostic::error(named.or(lists.first().copied()).map_or(table.span, Value::span), &message);
        self.errors.push(match message.ends_with("-spirv") {
            true => error.with_help("a flag for one target goes in `spirv.flags` or `dxil.flags`"),
            false => error,
        });
    }

    fn settings(&mut self, table: &Table) -> Settings {
        let [spirv, dxil] = TARGETS.map(|(name, _)| {
            let Some(own) = self.field(table, name, Value::table) else { return Arguments::default() };
            self.check_keys(&own, &[]);
            self.arguments(&own)
        });
        Settings { shared: self.arguments(table), spirv, dxil }
    }

    fn arguments(&mut self, table: &Table) -> Arguments {
        let mut arguments = Arguments::default();
        for folder in table.list("include") {
            if let Some(folder) = self.take(folder.string()) {
                arguments.words.extend(["-I".to_owned(), self.resolve(folder)]);
            }
        }
        for pair in self.field(table, "defines", Value::table).map(|defines| defines.pairs).unwrap_or_default() {
            if let (Some(name), Some(value)) = (self.take(macro_name(&pair)), self.take(macro_value(pair.value))) {
                arguments
                    .words
                    .extend(value.into_iter().flat_map(|value| ["-D".to_owned(), format!("{name}={value}")]));
                arguments.macros.push(name.to_owned());
                self.note_macro(&pair);
            }
        }
        let flags = table.list("flags");
        self.names.extend(macros_in_flags(&flags, self.text));
        arguments.words.extend(flags.into_iter().filter_map(|value| self.take(flag(value))));
        arguments
    }

    fn note_macro(&mut self, pair: &Pair) {
        self.names.push(Name::new(pair.key, NameKind::Macro, pair.span));
        self.names.extend(pair.value.elements().into_iter().flat_map(|value| words_in(value, self.text)));
    }

    /// `table` is that of the shader with this index.
    fn note_shader_names(&mut self, table: &Table, index: usize) {
        for pair in &table.pairs {
            let inner = pair.value.table().map(|inner| inner.pairs).unwrap_or_default();
            match (pair.key, pair.value.string()) {
                ("permutations", _) => inner.iter().for_each(|axis| self.note_macro(axis)),
                ("filter", _) => self.names.extend(words_in(pair.value, self.text)),
                ("entries", _) => {
                    self.names.extend(inner.iter().map(|it| Name::new(it.key, NameKind::Entry(index), it.span)));
                }
                ("entry", Ok(name)) => self.names.push(Name::new(name, NameKind::Entry(index), pair.value.span())),
                ("profile", _) if table.get("entry").is_none() => {
                    self.names.push(Name::new("main", NameKind::DefaultEntry(index), pair.span));
                }
                _ => {}
            }
        }
    }

    fn shader(&mut self, table: &Table, default_targets: &[Target]) -> Option<Shader> {
        self.check_keys(table, &SHADER_KEYS);
        let lacking = || Diagnostic::error(table.span, "this shader has no 'path'");
        let paths = self.take(table.get("path").ok_or_else(lacking).and_then(Value::some_elements));
        let included = self.take(globs(paths.as_deref().unwrap_or_default()));
        let excluded = self.take(globs(&table.list("exclude")));
        let entries = self.take(entries(table));
        let targets = self.field(table, "targets", targets).unwrap_or_else(|| default_targets.to_vec());
        let settings = self.settings(table);
        let axes = self.take(table.get("permutations").map_or(Ok(Vec::new()), axes))?;
        let filter = self.field(table, "filter", |value| Filter::new(value.string()?, value.span(), &axes));
        let suffix = self.field(table, "suffix", |value| value.string().map(str::to_owned));
        let patterns = paths?.iter().filter_map(|&path| Some((pattern(path).ok()?.to_owned(), path.span()))).collect();
        Some(Shader {
            patterns,
            entries: entries?,
            targets,
            settings,
            axes,
            suffix,
            filter,
            included: included?,
            excluded: excluded?,
        })
    }
}

/// Whether a build can use these arguments.
pub(crate) fn check_flags(arguments: &[String]) -> Result<(), String> {
    match Command::parse(arguments)? {
        Command { input: Some(word), .. } => Err(format!("'{word}' is not a flag")),
        command if makes_only_an_object(&command) => Ok(()),
        _ => Err("flags in a manifest cannot choose what is written, or where".into()),
    }
}

fn makes_only_an_object(command: &Command) -> bool {
    // As text, so that every field counts, whichever there are.
    let names_no_file = format!("{:?}", command.files) == format!("{:?}", OutputFiles::default());
    command.options.emit == Emit::Object && command.query.is_none() && names_no_file
}

fn generated_file(value: Value) -> Checked<String> {
    let error = || Diagnostic::error(value.span(), "this must be a path within the output folder");
    Some(value.string()?).filter(|path| is_inside(path)).map(str::to_owned).ok_or_else(error)
}

fn targets(value: Value) -> Checked<Vec<Target>> {
    let target = |value: Value| {
        let name = value.string()?;
        let found = TARGETS.iter().find(|known| known.0 == name).map(|known| known.1);
        found.ok_or_else(|| unknown("target", name, value.span(), &TARGETS.map(|known| known.0)))
    };
    distinct(value, target)
}

/// What `read` makes of each element of a list that has some, and none twice.
fn distinct<T: PartialEq>(list: Value, read: impl Fn(Value) -> Checked<T>) -> Checked<Vec<T>> {
    list.some_elements()?.into_iter().try_fold(Vec::new(), |mut items, value| {
        let item = read(value)?;
        if items.contains(&item) {
            return Err(Diagnostic::error(value.span(), "this is in the list already"));
        }
        items.push(item);
        Ok(items)
    })
}

/// The key of the manifest that decides what `flag` would.
pub(crate) fn key_instead_of(flag: &str) -> Option<&'static str> {
    // A value may be joined to its flag. After a slash, that could be a path.
    let is = |name: &str| {
        flag.strip_prefix('/') == Some(name) || flag.strip_prefix('-').is_some_and(|it| it.starts_with(name))
    };
    RESERVED_FLAGS.iter().find(|reserved| is(reserved.0)).map(|reserved| reserved.1)
}

fn flag(value: Value) -> Checked<String> {
    let flag = value.string()?;
    match key_instead_of(flag) {
        Some(key) => Err(Diagnostic::error(value.span(), format!("'{flag}' cannot be one of the flags"))
            .with_help(format!("set '{key}' instead"))),
        None => Ok(flag.to_owned()),
    }
}

fn pattern(value: Value<'_>) -> Checked<&str> {
    let pattern = value.string()?.trim_start_matches("./");
    if pattern[way_out(pattern).len()..].split('/').any(|part| part == "..") {
        return Err(Diagnostic::error(value.span(), "'..' can only be at the start of a pattern"));
    }
    if pattern.contains('\\') {
        return Err(
            Diagnostic::error(value.span(), "a pattern cannot contain '\\'").with_help("separate folders with '/'")
        );
    }
    Ok(pattern)
}

fn globs(patterns: &[Value]) -> Checked<GlobSet> {
    let invalid = |span, error: globset::Error| Diagnostic::error(span, format!("invalid pattern: {}", error.kind()));
    let mut set = GlobSetBuilder::new();
    for &value in patterns {
        let glob = GlobBuilder::new(pattern(value)?).literal_separator(true).build();
        set.add(glob.map_err(|error| invalid(value.span(), error))?);
    }
    set.build().map_err(|error| invalid(patterns.first().map_or(Span::NONE, |first| first.span()), error))
}

fn entries(table: &Table) -> Checked<Vec<Entry>> {
    let entry = |name: &str, profile: Value| match profile.string()? {
        known if parse_profile(known).is_some() => Ok(Entry { name: name.to_owned(), profile: known.to_owned() }),
        other => Err(Diagnostic::error(profile.span(), format!("unknown profile '{other}'"))
            .with_help("a profile is vs, ps, cs, gs, hs, ds, ms, as or lib, and a shader model: 'ps_6_0'")),
    };
    match (table.get("entries"), table.get("profile"), table.get("entry")) {
        (Some(entries), None, None) => match &entries.table()?.pairs[..] {
            [] => Err(Diagnostic::error(entries.span(), "this table is empty, so nothing would be compiled")),
            pairs => pairs.iter().map(|pair| entry(pair.key, pair.value)).collect(),
        },
        (Some(entries), ..) => Err(Diagnostic::error(entries.span(), "'entries' replaces 'profile' and 'entry'")),
        (None, Some(profile), name) => Ok(vec![entry(name.map_or(Ok("main"), Value::string)?, profile)?]),
        (None, None, _) => Err(Diagnostic::error(table.span, "this shader has no 'profile'")
            .with_help(r#"add `profile = "ps_6_0"`, or `entries = { vertex = "vs_6_0", pixel = "ps_6_0" }`"#)),
    }
}

fn axes(value: Value) -> Checked<Vec<Axis>> {
    let axis =
        |pair: &Pair| Ok(Axis { name: macro_name(pair)?.to_owned(), values: distinct(pair.value, macro_value)? });
    let axes = value.table()?.pairs.iter().map(axis).collect::<Checked<Vec<_>>>()?;
    if combinations(&axes).is_none_or(|count| count > MAX_PERMUTATIONS) {
        return Err(Diagnostic::error(value.span(), format!("there are more than {MAX_PERMUTATIONS} permutations")));
    }
    Ok(axes)
}

fn macro_name<'a>(pair: &Pair<'a>) -> Checked<&'a str> {
    let error = || Diagnostic::error(pair.span, format!("'{}' cannot be a macro's name", pair.key));
    is_word(pair.key).then_some(pair.key).ok_or_else(error)
}

/// `false` leaves the macro undefined, which suits both `#if` and `#ifdef`.
fn macro_value(value: Value) -> Checked<Option<String>> {
    match value.raw() {
        DeValue::Boolean(is_defined) => Ok(is_defined.then(|| "1".to_owned())),
        DeValue::Integer(integer) => match i64::from_str_radix(integer.as_str(), integer.radix()) {
            Ok(integer) => Ok(Some(integer.to_string())),
            Err(error) => Err(Diagnostic::error(value.span(), error.to_string())),
        },
        DeValue::Float(float) => Ok(Some(float.as_str().to_owned())),
        DeValue::String(text) if !text.contains(['\n', '\r']) => Ok(Some(text.to_string())),
        _ => Err(value.expected("a number, a boolean or a string of one line")),
    }
}
