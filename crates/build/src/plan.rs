//! A manifest with its patterns matched. Its jobs are made on demand, however many there are.

use std::fs;
use std::path::{Path, PathBuf};

use hlslc::source::{Format, Span};
use hlslc::{Diagnostic, SourceMap, SourceText};
use hlslc_diagnostics::Style;
use hlslc_manifest::{Manifest, Settings, Shader, Variant, is_inside, nearest, way_out};
use walkdir::{DirEntry, WalkDir};

use crate::choice::Choice;
use crate::generated;
use crate::key::Key;
use crate::outputs::{NOTES, identity};
use crate::{Build, Error};

pub(crate) const REFLECTION_EXTENSION: &str = ".json";
const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

pub(crate) struct Plan {
    /// The manifest's folder. Paths in compilations are relative to it, so results do not depend on where it is.
    pub root: PathBuf,
    pub file_name: String,
    pub manifest: Manifest,
    pub output: PathBuf,
    /// The files of each of the manifest's shaders.
    files: Vec<Vec<String>>,
    /// Where a new file might match a pattern.
    pub searched: Vec<PathBuf>,
    /// Stands for all of the above, except where the folders are.
    pub key: Key,
    /// The part of it that is wanted; empty for all.
    choices: Vec<Choice>,
    style: Style,
}

/// One compilation.
pub(crate) struct Job<'a> {
    /// Its place among all of them.
    pub number: u64,
    pub source: &'a str,
    pub variant: Variant<'a>,
    /// Within the output folder.
    pub output: String,
}

impl Job<'_> {
    pub fn reflection_output(&self) -> String {
        [&self.output, REFLECTION_EXTENSION].concat()
    }
}

impl Plan {
    pub fn load(build: &Build) -> Result<Self, Error> {
        let path = build.manifest_file();
        let text = SourceText::decode(fs::read(&path).map_err(Error::io("read", &path))?);
        let root = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_owned();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let format = if build.json { Format::Json } else { Format::Clang };
        let style = Style { format, terminal: build.terminal, ..Style::default() };
        let mut manifest = Manifest::parse(&file_name, text.clone())
            .map_err(|mistakes| blame(&mistakes.diagnostics, &mistakes.sources, style))?;
        // Building nothing would remove every output, and a file is empty for a moment while it is saved.
        if manifest.shaders.is_empty() {
            return Err(Error::Other(format!("'{}' has no [[shader]] table", path.display())));
        }
        adjust(&mut manifest, build)?;
        let output = build.output.clone().unwrap_or_else(|| root.join(&manifest.output));

        let mut search = Search { root: &root, searched: Vec::new(), errors: Vec::new() };
        let files: Vec<_> = manifest.shaders.iter().map(|shader| search.files_of(shader)).collect();
        let Search { mut searched, errors, .. } = search;
        if !errors.is_empty() {
            return Err(blame(&errors, &manifest.sources, style));
        }
        searched.sort_unstable();
        searched.dedup();
        let key = files.iter().fold(Key::start("plan").text(&text), |parts, files| parts.texts(files));
        let key = key.text(&format!("{:?}", (&manifest.rust, &manifest.header, &manifest.source, &manifest.overrides)));
        let choices = build.only.iter().map(|text| Choice::new(text)).collect::<Result<_, _>>()?;
        let plan = Self { root, file_name, manifest, output, files, searched, key: key.finish(), choices, style };
        plan.generated().check()?;
        match plan.choices.iter().find(|choice| !plan.jobs().any(|job| choice.takes(&job, &plan.root))) {
            Some(Choice { text, .. }) => Err(Error::Other(format!("no shader of the manifest matches '{text}'"))),
            None => Ok(plan),
        }
    }

    pub fn generated(&self) -> generated::Files<'_> {
        let Manifest { rust, header, source, .. } = &self.manifest;
        generated::Files { rust: rust.as_deref(), header: header.as_deref(), source: source.as_deref() }
    }

    pub fn is_whole(&self) -> bool {
        self.choices.is_empty()
    }

    pub fn chosen_jobs(&self) -> impl Iterator<Item = Job<'_>> + Send {
        self.jobs().filter(|job| self.is_whole() || self.choices.iter().any(|choice| choice.takes(job, &self.root)))
    }

    /// A file's permutations are neighbours, so that they find what the last one shared.
    pub fn jobs(&self) -> impl Iterator<Item = Job<'_>> + Send {
        let shaders = self.manifest.shaders.iter().zip(&self.files);
        let pairs = shaders.flat_map(|(shader, files)| {
            files.iter().flat_map(|source| shader.variants().map(move |variant| (source, variant)))
        });
        pairs.zip(0..).map(|((source, variant), number)| Job {
            number,
            source,
            variant,
            output: variant.output_name(source),
        })
    }

    /// Every file that the build makes.
    pub fn output_names(&self) -> impl Iterator<Item = String> {
        let names =
            |job: Job| self.manifest.reflection.then(|| job.reflection_output()).into_iter().chain([job.output]);
        self.jobs().flat_map(names).chain(self.generated().names().map(str::to_owned))
    }

    /// Refuses two outputs with one name, and counts the jobs.
    pub fn check_names(&self) -> Result<u64, Error> {
        let mut names: Vec<u64> = self.jobs().map(|job| identity(&job.output)).collect();
        names.sort_unstable();
        for generated in self.generated().names() {
            let shader = generated.strip_suffix(REFLECTION_EXTENSION).unwrap_or(generated);
            if names.binary_search(&identity(shader)).is_ok() || Path::new(generated).starts_with(NOTES) {
                return Err(Error::Other(format!("generated code cannot go to '{generated}', which the build uses")));
            }
        }
        let Some(twice) = names.windows(2).find(|pair| pair[0] == pair[1]) else { return Ok(names.len() as u64) };
        let clash: Vec<_> = self.jobs().filter(|job| identity(&job.output) == twice[0]).take(2).collect();
        let [first, second] = [0, 1].map(|index| clash[index].variant.shader.patterns[0].1);
        let error = Diagnostic::error(second, format!("two shaders would be written to '{}'", clash[1].output))
            .with_note(first, format!("the other is made from '{}'", clash[0].source))
            .with_help("give one table a `suffix`, or `exclude` the file from it");
        Err(blame(&[error], &self.manifest.sources, self.style))
    }
}

/// Applies what `build` says in place of the manifest, or on top of it.
fn adjust(manifest: &mut Manifest, build: &Build) -> Result<(), Error> {
    if let Some(name) = &build.configuration
        && (manifest.configuration(name).is_some() || !build.configuration_is_optional)
    {
        manifest.configure(name).map_err(Error::Other)?;
    }
    manifest.add_settings(Settings::from_command_line(&build.defines, &build.flags)).map_err(Error::Other)?;
    let Manifest { rust, header, source, .. } = manifest;
    for (own, given) in [(rust, &build.rust), (header, &build.header), (source, &build.source)] {
        if let Some(outside) = given.as_ref().filter(|name| !is_inside(name)) {
            return Err(Error::Other(format!("'{outside}' must be a path within the output folder")));
        }
        *own = given.clone().or(own.take());
    }
    // Code is generated from those files.
    manifest.reflection |= manifest.rust.is_some() || manifest.header.is_some();
    Ok(())
}

fn blame(errors: &[Diagnostic], sources: &SourceMap, style: Style) -> Error {
    Error::Manifest(hlslc_diagnostics::render(errors, sources, style))
}

struct Search<'a> {
    root: &'a Path,
    searched: Vec<PathBuf>,
    errors: Vec<Diagnostic>,
}

impl Search<'_> {
    fn files_of(&mut self, shader: &Shader) -> Vec<String> {
        let mut files = Vec::new();
        for (pattern, span) in &shader.patterns {
            let before = files.len();
            let Some(wildcard) = pattern.find(WILDCARDS) else {
                if !self.root.join(pattern).is_file() {
                    self.errors.push(self.missing(pattern, *span));
                }
                files.extend(shader.lists(pattern).then(|| pattern.clone()));
                continue;
            };
            let (folder, rest) = pattern.split_at(pattern[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
            let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
            // An output folder may hold sources, but it changes with every build and so cannot be watched.
            let mut output: Option<PathBuf> = None;
            let start = self.root.join(way_out(pattern));
            for entry in walk(&self.root.join(folder), depth) {
                if !entry.file_type().is_dir() {
                    let name = relative_name(&start, entry.path()).map(|name| [way_out(pattern), &name].concat());
                    files.extend(name.filter(|name| shader.lists(name)));
                } else if entry.depth() < depth && !output.as_ref().is_some_and(|it| entry.path().starts_with(it)) {
                    if entry.depth() > 0 && entry.path().join(NOTES).exists() {
                        output = Some(entry.into_path());
                    } else {
                        self.searched.push(entry.into_path());
                    }
                }
            }
            if files.len() == before {
                let help = "`*` stays within one folder, and `**/` stands for any number of them";
                self.errors.push(Diagnostic::error(*span, format!("no file matches '{pattern}'")).with_help(help));
            }
        }
        files.sort_unstable();
        files.dedup();
        files
    }

    fn missing(&self, path: &str, span: Span) -> Diagnostic {
        const DEPTH: usize = 4;
        let error = Diagnostic::error(span, format!("there is no file '{path}'"));
        if self.root.join(path).is_dir() {
            return error
                .with_help(format!("for the shaders in a folder, write '{}/*.hlsl'", path.trim_end_matches('/')));
        }
        let depth = DEPTH.max(path.split('/').count());
        let names: Vec<_> = walk(self.root, depth).filter_map(|entry| relative_name(self.root, entry.path())).collect();
        let moved = || names.iter().map(String::as_str).find(|name| name.rsplit('/').next() == path.rsplit('/').next());
        match moved().or_else(|| nearest(path, names.iter().map(String::as_str))) {
            Some(name) => error.with_help(format!("did you mean '{name}'?")),
            None => error,
        }
    }
}

/// What is in `folder`, without hidden files.
pub(crate) fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = DirEntry> + use<> {
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    WalkDir::new(folder).max_depth(depth).follow_links(true).into_iter().filter_entry(is_wanted).flatten()
}

/// With `/` between its parts. `None` for a name that no manifest or list of outputs can hold.
pub(crate) fn relative_name(root: &Path, path: &Path) -> Option<String> {
    let name = path.strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    is_inside(&name).then_some(name)
}

/// The path that leads from the folder of the file `from` to `to`, with `/` between its parts.
pub fn path_from(from: &Path, to: &Path) -> String {
    let [from, to] = [from, to].map(|path| {
        let mut parts = Vec::new();
        for part in &std::path::absolute(path).unwrap_or(path.into()) {
            if part == ".." { _ = parts.pop() } else { parts.push(part.to_string_lossy().into_owned()) }
        }
        parts
    });
    let folder = &from[..from.len().saturating_sub(1)];
    let shared = folder.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let parts: Vec<_> = folder[shared..].iter().map(|_| "..").chain(to[shared..].iter().map(String::as_str)).collect();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}
