//! Writes a first manifest from the shaders in a folder.
//!
//! Entry points are recognised by their attributes and semantics, and each is given the first profile that it
//! compiles with.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use hlslc::{Analysis, Command, Compiler, Disk, Emit, IncludeResolver, Output, Stage};
use hlslc_sema::{Annotations, AttributeKind, Function, Passing, Storage, Type, TypeId};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use crate::plan::{relative_name, walk};
use crate::{Error, thread_pool};

/// Vulkan projects often name HLSL by its stage, as they do GLSL.
const EXTENSIONS: [&str; 15] = [
    "hlsl", "vert", "frag", "comp", "geom", "tesc", "tese", "mesh", "task", "rgen", "rchit", "rahit", "rint", "rmiss",
    "rcall",
];
const LATEST_MINOR: u8 = 9;
const SIXTEEN_BITS: &str = "-enable-16bit-types";
const RECENT_VULKAN: &str = "-fspv-target-env=vulkan1.3";

/// A manifest, and what it leaves out.
pub struct Draft {
    pub text: String,
    pub entry_points: usize,
    /// Each file without an entry point that compiles, and the reason.
    pub skipped: Vec<(String, String)>,
}

/// How a file is compiled.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Recipe {
    /// Names and profiles.
    entries: Vec<(String, String)>,
    flags: BTreeSet<&'static str>,
}

/// Looks at every file in and below `root` that ends in `.hlsl` or in a stage's extension.
pub fn draft(root: &Path) -> Result<Draft, Error> {
    let mut files: Vec<_> = walk(root, usize::MAX).filter_map(|entry| relative_name(root, entry.path())).collect();
    files.sort_unstable();
    let compiler = Compiler::new(Disk(root));
    let mut survey = Survey { compiler, files: &files, include: Vec::new() };
    let mut groups = BTreeMap::<Recipe, Vec<&str>>::new();
    let mut skipped = Vec::new();
    let is_shader = |file: &&String| file.rsplit_once('.').is_some_and(|name| EXTENSIONS.contains(&name.1));
    let shaders: Vec<_> = files.iter().filter(is_shader).collect();
    shaders.iter().for_each(|file| survey.find_headers(file));
    let recipes: Vec<_> = thread_pool(0)?.install(|| shaders.par_iter().map(|file| survey.recipe(file)).collect());
    for (file, recipe) in shaders.into_iter().zip(recipes) {
        match recipe {
            Ok(recipe) => groups.entry(recipe).or_default().push(file),
            Err(reason) => skipped.push((file.clone(), reason)),
        }
    }

    let mut text = String::from("targets = [\"spirv\"]  # or \"dxil\", or both\noutput = \"build/shaders\"\n");
    if !survey.include.is_empty() {
        _ = writeln!(text, "include = {}", list(survey.include.iter().map(|folder| quote(folder))));
    }
    for (recipe, files) in &groups {
        _ = writeln!(text, "\n[[shader]]\npath = {}", list(files.iter().map(|file| quote(&as_pattern(file)))));
        recipe.write(&mut text);
    }
    Ok(Draft {
        text,
        entry_points: groups.iter().map(|(recipe, files)| recipe.entries.len() * files.len()).sum(),
        skipped,
    })
}

impl Recipe {
    fn write(&self, text: &mut String) {
        match &self.entries[..] {
            [(name, profile)] if name == "main" => _ = writeln!(text, "profile = \"{profile}\""),
            entries => {
                let pairs: Vec<_> =
                    entries.iter().map(|(name, profile)| format!("{} = \"{profile}\"", key(name))).collect();
                _ = writeln!(text, "entries = {{ {} }}", pairs.join(", "));
            }
        }
        for (key, flag) in [("flags", SIXTEEN_BITS), ("spirv.flags", RECENT_VULKAN)] {
            if self.flags.contains(flag) {
                _ = writeln!(text, "{key} = [\"{flag}\"]");
            }
        }
    }
}

struct Survey<'a, R> {
    compiler: Compiler<R>,
    files: &'a [String],
    include: Vec<String>,
}

impl<R: IncludeResolver> Survey<'_, R> {
    fn recipe(&self, file: &str) -> Result<Recipe, String> {
        let output = self.compile(file, &["-T", "lib_6_9"], Emit::Analysis);
        let analysis = output.analysis.as_ref().ok_or("it cannot be read")?;
        let is_own = |function: &&Function| {
            let place = output.sources.resolve(function.span);
            !function.has_this && place.is_some_and(|place| output.sources.file(place.file).name == file)
        };
        let functions = analysis.program.functions.values().filter(is_own);
        let mut entries: Vec<_> = functions.filter_map(|function| entry_point(analysis, function)).collect();
        // Nothing else tells an amplification shader from a compute shader.
        if self.compiler.load(file).is_some_and(|text| text.contains("DispatchMesh")) {
            entries.iter_mut().filter(|entry| entry.1 == "cs").for_each(|entry| entry.1 = "as");
        }
        entries.dedup();
        let mut reason = first_error(&output).unwrap_or("it has no entry point".into());
        for flags in
            [&[][..], &[RECENT_VULKAN], &[RECENT_VULKAN, SIXTEEN_BITS]].into_iter().filter(|_| !entries.is_empty())
        {
            let profiles =
                entries.iter().map(|&(name, kind)| Ok((name.into(), self.profile(file, name, kind, flags)?)));
            match profiles.collect::<Result<_, String>>() {
                Ok(entries) => return Ok(Recipe { entries, flags: flags.iter().copied().collect() }),
                Err(error) => reason = error,
            }
        }
        Err(reason)
    }

    /// Adds include folders until every header that exists is found.
    fn find_headers(&mut self, file: &str) {
        loop {
            let output = self.compile(file, &["-T", "lib_6_9"], Emit::Preprocessed);
            let missing = output.diagnostics.iter().filter(|error| error.message.contains("not found"));
            let names = missing.filter_map(|error| Some(format!("/{}", error.message.split('\'').nth(1)?)));
            let folder_with = |name: String| {
                let name = name.replace('\\', "/");
                self.files.iter().map(|file| format!("./{file}")).find_map(|file| {
                    let (folder, end) = file.split_at_checked(file.len().checked_sub(name.len())?)?;
                    (end.to_lowercase() == name.to_lowercase()).then(|| folder.to_owned())
                })
            };
            let mut folders = names.filter_map(folder_with).map(|folder| folder.trim_start_matches("./").to_owned());
            let Some(folder) = folders.find(|folder| !self.include.contains(folder)) else { return };
            self.include.push(folder);
        }
    }

    fn profile(&self, file: &str, entry: &str, kind: &str, flags: &[&str]) -> Result<String, String> {
        let error_with = |profile: &str| {
            first_error(&self.compile(file, &[&["-T", profile, "-E", entry], flags].concat(), Emit::Object))
        };
        let first = match kind {
            "lib" => 3,
            "ms" | "as" => 5,
            _ => 0,
        };
        let profiles: Vec<_> = (first..=LATEST_MINOR).map(|minor| format!("{kind}_6_{minor}")).collect();
        if error_with(&profiles[0]).is_none() {
            return Ok(profiles[0].clone());
        }
        if let Some(error) = profiles.last().and_then(|latest| error_with(latest)) {
            return Err(error);
        }
        Ok(profiles.into_iter().skip(1).find(|profile| error_with(profile).is_none()).expect("the latest compiles"))
    }

    fn compile(&self, file: &str, arguments: &[&str], emit: Emit) -> Output {
        let mut options = Command::parse([arguments, &["-spirv"]].concat()).expect("these flags are valid").options;
        options.emit = emit;
        options.listing = false;
        options.include_dirs = self.include.clone();
        self.compiler.compile(file, self.compiler.load(file).unwrap_or("".into()), &options)
    }
}

fn first_error(output: &Output) -> Option<String> {
    let error = output.diagnostics.iter().find(|diagnostic| diagnostic.is_error())?;
    Some(output.sources.location(error.span).map(|place| format!("{place}: ")).unwrap_or_default() + &error.message)
}

/// Its name and the start of its profile, if `function` looks like an entry point.
fn entry_point<'a>(analysis: &'a Analysis, function: &Function) -> Option<(&'a str, &'static str)> {
    let Analysis { program, names, .. } = analysis;
    let name = names.name(function.name);
    let has = |kind| function.annotations.attributes.has(kind);
    let parameters = || function.parameters.iter().map(|&id| &program.variables[id]);
    let mut outputs = semantics(analysis, function.result, &function.annotations);
    for parameter in parameters().filter(|it| matches!(it.storage, Storage::Parameter(Passing::Out | Passing::InOut))) {
        outputs.extend(semantics(analysis, parameter.ty, &parameter.annotations));
    }
    let writes = |prefix: &str| outputs.iter().any(|semantic| semantic.starts_with(prefix));
    // A helper may take or return an entry point's struct, but seldom has semantics on all that it takes.
    let has_inputs = parameters().all(|it| !semantics(analysis, it.ty, &it.annotations).is_empty());
    let kind = match function.declared_stage(names) {
        Some(
            Stage::RayGeneration
            | Stage::Intersection
            | Stage::AnyHit
            | Stage::ClosestHit
            | Stage::Miss
            | Stage::Callable
            | Stage::Node,
        ) => {
            return Some(("main", "lib"));
        }
        _ if has(AttributeKind::PatchConstantFunction) => "hs",
        _ if has(AttributeKind::Domain) => "ds",
        _ if has(AttributeKind::MaxVertexCount) => "gs",
        _ if has(AttributeKind::OutputTopology) => "ms",
        Some(Stage::Amplification) => "as",
        // The attribute is allowed, and means nothing, on a helper.
        _ if has(AttributeKind::NumThreads) && matches!(program.types[function.result], Type::Void) => "cs",
        Some(Stage::Vertex) => "vs",
        Some(Stage::Pixel) => "ps",
        _ if !has_inputs => return None,
        _ if writes("sv_target") || writes("sv_depth") => "ps",
        _ if writes("sv_position") => "vs",
        _ if name == "main" => {
            if outputs.is_empty() {
                "ps"
            } else {
                "vs"
            }
        }
        _ => return None,
    };
    Some((name, kind))
}

/// In lower case.
fn semantics(analysis: &Analysis, ty: TypeId, annotations: &Annotations) -> Vec<String> {
    let types = &analysis.program.types;
    match (annotations.semantic, types[types.innermost(ty)]) {
        (Some((semantic, _)), _) => vec![analysis.names.name(semantic).to_lowercase()],
        (None, Type::Struct(id)) => types.structs[id]
            .fields
            .iter()
            .flat_map(|field| semantics(analysis, field.ty, &field.annotations))
            .collect(),
        (None, _) => Vec::new(),
    }
}

/// A pattern that matches `file` alone.
fn as_pattern(file: &str) -> String {
    file.chars().map(|it| if "*?[]{}".contains(it) { format!("[{it}]") } else { it.into() }).collect()
}

/// JSON's strings are TOML's too.
fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn key(name: &str) -> String {
    if name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') { name.into() } else { quote(name) }
}

fn list(items: impl Iterator<Item = String>) -> String {
    match &items.collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        items => format!("[\n    {},\n]", items.join(",\n    ")),
    }
}
