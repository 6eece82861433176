//! Finds out how the shaders in a folder compile, by trying.
//!
//! Each file is checked once to find its entry points, and each of those is given the first profile that it compiles
//! with. For most that takes one compilation.

use std::collections::BTreeMap;
use std::path::Path;

use hlslc::{Command, Compiler, Disk, Emit, IncludeResolver, Output};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::toml::{Recipe, Table};
use super::{Draft, FIRST_MINOR_WITH_SIXTEEN_BITS, HELP, SIXTEEN_BITS, Settings, entry_points, finish, first_minor};
use crate::plan::{relative_name, walk};
use crate::{Error, thread_pool};

/// How many files of a large project are tried first.
const SAMPLE: usize = 12;
const LATEST_MINOR: u8 = 10;
const NO_ENTRY_POINT: &str = "it has no entry point";
const ANY_PROFILE: &str = "lib_6_10";

/// Why a file is left out.
struct Failure {
    reason: String,
    /// As the `#include`s name them.
    missing_headers: Vec<String>,
}

impl From<&str> for Failure {
    fn from(reason: &str) -> Self {
        Self { reason: reason.to_owned(), missing_headers: Vec::new() }
    }
}

struct Survey<'a> {
    compiler: Compiler<Disk<'a>>,
    settings: Settings,
}

pub(super) fn draft(root: &Path, settings: Settings) -> Result<Draft, Error> {
    let mut files: Vec<_> = walk(root, usize::MAX).filter_map(|entry| relative_name(root, entry.path())).collect();
    files.sort_unstable();
    let mut pending: Vec<_> = files.iter().filter(|file| hlslc_manifest::is_shader(file)).collect();
    let mut survey = Survey { compiler: Compiler::new(Disk(root)), settings };
    let mut groups = BTreeMap::<Recipe, Vec<String>>::new();
    let mut skipped = BTreeMap::<String, Vec<String>>::new();
    let pool = thread_pool(0)?;
    if let Some(reason) = pool.install(|| survey.common_failure(&pending)) {
        let count = pending.len();
        return Err(Error::Other(format!(
            "no shader in a sample of the {count} compiles; most stop at {reason}\n{HELP}"
        )));
    }
    // A file that lacks a header is tried again once the folder of that is known.
    while !pending.is_empty() {
        let results: Vec<_> = pool.install(|| pending.par_iter().map(|file| survey.recipe(file)).collect());
        let known = survey.settings.include.len();
        for (file, result) in std::mem::take(&mut pending).into_iter().zip(results) {
            match result {
                Ok(recipe) => groups.entry(recipe).or_default().push(file.clone()),
                Err(failure) if survey.add_folder(&failure.missing_headers, &files, known) => pending.push(file),
                Err(failure) => skipped.entry(failure.reason).or_default().push(file.clone()),
            }
        }
    }
    let mut tables: Vec<_> = groups.into_iter().map(|(recipe, files)| Table { files, recipe }).collect();
    tables.iter_mut().for_each(|table| table.files.sort_unstable());
    Ok(finish(&survey.settings, &tables, skipped.into_iter().collect()))
}

impl Survey<'_> {
    /// The error that stops a large project as a whole, as when a shared header lacks a macro. Failing is slow, so that
    /// is judged by a sample: none of it compiles, and most of it fails at one place.
    fn common_failure(&self, files: &[&String]) -> Option<String> {
        if files.len() < 4 * SAMPLE {
            return None;
        }
        let sample: Vec<_> = files.iter().step_by(files.len() / SAMPLE).collect();
        let failures: Vec<_> = sample.par_iter().map(|file| self.recipe(file).err()).collect::<Option<_>>()?;
        // The folder of a header that is missing may yet be found.
        let errors = || failures.iter().filter(|it| it.missing_headers.is_empty() && it.reason != NO_ENTRY_POINT);
        let is_common = |one: &&Failure| 2 * errors().filter(|other| other.reason == one.reason).count() > sample.len();
        errors().find(is_common).map(|failure| failure.reason.clone())
    }

    /// Adds the folder that has one of `headers`. Returns whether there is one, beyond the first `known`.
    fn add_folder(&mut self, headers: &[String], files: &[String], known: usize) -> bool {
        let include = &mut self.settings.include;
        let mut folders = headers.iter().filter_map(|header| folder_with(header, files));
        let Some(folder) = folders.find(|folder| !include[..known].contains(folder)) else { return false };
        if !include.contains(&folder) {
            include.push(folder);
        }
        true
    }

    fn recipe(&self, file: &str) -> Result<Recipe, Failure> {
        let mut flags = Vec::new();
        let mut output = self.compile(file, &["-T", ANY_PROFILE], Emit::Analysis);
        if output.diagnostics.iter().any(|it| it.is_error() && it.message.contains("16_t")) {
            flags.push(SIXTEEN_BITS);
            output = self.compile(file, &["-T", ANY_PROFILE, SIXTEEN_BITS], Emit::Analysis);
        }
        let found = entry_points::find(file, &output);
        match check(&output) {
            Err(failure) if found.is_empty() || !failure.missing_headers.is_empty() => return Err(failure),
            Ok(()) if found.is_empty() => return Err(NO_ENTRY_POINT.into()),
            // An error may go away with the right stage.
            _ => {}
        }
        let mut entries = Vec::new();
        for (name, kind) in found {
            let profile = self.profile(file, &name, kind, &flags)?;
            entries.push((name, profile));
        }
        Ok(Recipe { entries, flags: flags.into_iter().map(str::to_owned).collect(), ..Recipe::default() })
    }

    fn profile(&self, file: &str, entry: &str, kind: &str, flags: &[&str]) -> Result<String, Failure> {
        if matches!(kind, "ms" | "as") && matches!(self.settings.vulkan.as_str(), "1.0" | "1.1") {
            return Err("before Vulkan 1.2, mesh shading is only NVIDIA's extension".into());
        }
        let profile = |minor: u8| format!("{kind}_6_{minor}");
        let attempt =
            |minor| check(&self.compile(file, &[&["-T", &profile(minor), "-E", entry], flags].concat(), Emit::Object));
        let first =
            first_minor(kind).max(if flags.contains(&SIXTEEN_BITS) { FIRST_MINOR_WITH_SIXTEEN_BITS } else { 0 });
        if attempt(first).is_ok() {
            return Ok(profile(first));
        }
        attempt(LATEST_MINOR)?;
        let between: Vec<_> = (first + 1..LATEST_MINOR).collect();
        let failing = between.partition_point(|&minor| attempt(minor).is_err());
        Ok(profile(between.get(failing).copied().unwrap_or(LATEST_MINOR)))
    }

    fn compile(&self, file: &str, own: &[&str], emit: Emit) -> Output {
        let mut arguments = self.settings.arguments();
        arguments.extend(own.iter().map(|&word| word.to_owned()));
        match Command::parse(arguments) {
            Ok(Command { options, .. }) => {
                let text = self.compiler.load(file).unwrap_or("".into());
                self.compiler.compile(
                    file,
                    text,
                    &hlslc::Options { emit, listing: false, analyzed_file: Some(file.to_owned()), ..options },
                )
            }
            // A flag of the user's may not suit this stage.
            Err(message) => Output {
                diagnostics: vec![hlslc::Diagnostic::error(hlslc::source::Span::NONE, message)],
                ..Output::default()
            },
        }
    }
}

fn check(output: &Output) -> Result<(), Failure> {
    let Some(error) = output.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) else { return Ok(()) };
    let place = output.sources.location(error.span).map(|place| format!("{place}: ")).unwrap_or_default();
    let missing = output.diagnostics.iter().filter(|error| error.message.contains("file not found"));
    let missing_headers = missing.filter_map(|error| Some(error.message.split('\'').nth(1)?.to_owned())).collect();
    Err(Failure { reason: place + &error.message, missing_headers })
}

/// The folder in which an `#include` of `header` would find one of `files`.
fn folder_with(header: &str, files: &[String]) -> Option<String> {
    let name = format!("/{}", header.replace('\\', "/").to_lowercase());
    files.iter().find_map(|file| {
        let file = format!("./{file}");
        let (folder, end) = file.split_at_checked(file.len().checked_sub(name.len())?)?;
        (end.to_lowercase() == name).then(|| folder.trim_start_matches("./").to_owned())
    })
}
