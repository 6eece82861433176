//! `hlslc build`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hlslc_build::{Build, Error, FILE_NAME, Progress, Report};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::report::tell;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// The manifest or its folder [default: hlslc.toml, here or in a folder above]
    manifest: Option<PathBuf>,
    /// Write here, and not to the manifest's output folder
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Generate Rust with the shaders, their bindings and their structs, in this file of the output folder
    #[arg(long, value_name = "FILE")]
    rust: Option<String>,
    /// Generate the same as a header for C and C++
    #[arg(long, value_name = "FILE")]
    header: Option<String>,
    /// Keep the cache here, to share it [default: HLSLC_CACHE, or else in the output folder]
    #[arg(long, value_name = "FOLDER")]
    cache: Option<PathBuf>,
    /// Remove the cache's oldest entries past this size [default: 2048]
    #[arg(long, value_name = "MIB")]
    cache_limit: Option<u32>,
    /// How many threads compile [default: one for each core]
    #[arg(short, long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Build again whenever a file is saved
    #[arg(short, long, conflicts_with = "emit")]
    watch: bool,
    /// Write a build file for another tool, and compile nothing
    #[arg(long, value_name = "TOOL", value_parser = ["ninja"])]
    emit: Option<String>,
    /// Name every shader that an error or a warning affects
    #[arg(short, long)]
    verbose: bool,
    /// Print only errors and warnings
    #[arg(short, long)]
    quiet: bool,
}

impl Arguments {
    pub fn run(self) -> Result<Status, String> {
        let defaults = Build::new(self.manifest.map_or_else(find_manifest, Ok)?);
        let build = Build {
            output: self.output,
            rust: self.rust,
            header: self.header,
            cache: self.cache.or(defaults.cache),
            cache_limit: self.cache_limit.map_or(defaults.cache_limit, |limit| u64::from(limit) << 20),
            jobs: self.jobs.map_or(0, usize::from),
            terminal: std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none(),
            names_per_problem: if self.verbose { usize::MAX } else { defaults.names_per_problem },
            ..defaults
        };
        let succeeded = if self.emit.is_some() {
            emit_ninja(&build, self.quiet)?
        } else if self.watch {
            match super::watch::forever(&build.manifest_file(), || build_once(&build, self.quiet))? {}
        } else {
            build_once(&build, self.quiet).is_some_and(|report| report.succeeded())
        };
        Ok(if succeeded { Status::Succeeded } else { Status::Failed })
    }
}

fn find_manifest() -> Result<PathBuf, String> {
    let here = std::env::current_dir().map_err(|error| format!("cannot find the current folder: {error}"))?;
    let depth = here.ancestors().position(|folder| folder.join(FILE_NAME).is_file());
    let depth = depth.ok_or(format!("there is no {FILE_NAME} here or in a folder above; 'hlslc init' writes one"))?;
    Ok(std::iter::repeat_n("..", depth).chain([FILE_NAME]).collect())
}

fn emit_ninja(build: &Build, quiet: bool) -> Result<bool, String> {
    let compiler = std::env::current_exe().map_err(|error| format!("cannot find this program: {error}"))?;
    let Ok((root, file)) = build.emit_ninja(&compiler).map_err(|error| show_error(build, &error)) else {
        return Ok(false);
    };
    if !quiet {
        tell(&format!("To build, run: ninja -C {root:?} -f {file:?}\n"));
    }
    Ok(true)
}

/// `None` if the build could not be carried out.
fn build_once(build: &Build, quiet: bool) -> Option<Report> {
    let start = Instant::now();
    let target = if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
    let bar = Bar(ProgressBar::with_draw_target(None, target));
    let result = build.run(&bar);
    bar.0.finish_and_clear();
    let report = result.map_err(|error| show_error(build, &error)).ok()?;
    if !report.problems.is_empty() {
        show_folder(build);
    }
    report.problems.iter().for_each(|problem| tell(&format!("{problem}\n")));
    if let Some(error) = &report.cache_error {
        tell(&format!("hlslc: warning: results were not cached: {error}\n"));
    }
    if !quiet || !report.succeeded() {
        tell(&format!("{} ({:.2} s)\n", report.counts, start.elapsed().as_secs_f64()));
    }
    Some(report)
}

fn show_error(build: &Build, error: &Error) {
    if let Error::Manifest(text) = error {
        show_folder(build);
        tell(text);
    } else {
        tell(&format!("hlslc: error: {error}\n"));
    }
}

/// Paths in messages start at the manifest's folder. Editors know this line from Make and Ninja.
fn show_folder(build: &Build) {
    let manifest = build.manifest_file();
    if let Some(folder) = manifest.parent().filter(|&folder| folder != Path::new("") && folder != Path::new(".")) {
        tell(&format!("hlslc: Entering directory '{}'\n", folder.display()));
    }
}

struct Bar(ProgressBar);

impl Progress for Bar {
    fn wait(&self) {
        tell("Waiting for another build of this output folder\n");
    }

    fn start(&self, shaders: u64) {
        let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}").expect("the template is valid");
        self.0.set_style(style.progress_chars("=> "));
        self.0.set_length(shaders);
    }

    fn advance(&self, output: &str) {
        self.0.set_message(output.to_owned());
        self.0.inc(1);
    }
}
