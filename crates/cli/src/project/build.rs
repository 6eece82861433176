//! `hlslc build` and `hlslc clean`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hlslc_build::{Build, Compilation, Error, Problem, Progress, Report};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::listed::find_manifest;
use crate::files;
use crate::report::tell;
use crate::status::Status;

/// Which manifest, and where its outputs are.
#[derive(clap::Args)]
struct Project {
    /// The manifest or its folder [default: hlslc.toml, here or in a folder above]
    manifest: Option<PathBuf>,
    /// The output folder, in place of the manifest's
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Use the manifest's configuration of this name
    #[arg(short, long, value_name = "NAME")]
    config: Option<String>,
    /// The same, but use none if the manifest has no such configuration
    #[arg(long, value_name = "NAME", conflicts_with = "config")]
    config_if_present: Option<String>,
}

impl Project {
    fn build(self) -> Result<Build, String> {
        Ok(Build {
            output: self.output,
            configuration_is_optional: self.config.is_none(),
            configuration: self.config.or(self.config_if_present),
            terminal: uses_colour(),
            ..Build::new(self.manifest.map_or_else(find_manifest, Ok)?)
        })
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    project: Project,
    /// Define a macro for every shader
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Build only this source, or those whose sources or outputs match this pattern
    #[arg(long, value_name = "PATTERN", conflicts_with = "emit")]
    only: Vec<String>,
    /// Generate Rust with the shaders, their bindings and their structs, in this file of the output folder
    #[arg(long, value_name = "FILE")]
    rust: Option<String>,
    /// Generate the same as a header for C and C++
    #[arg(long, value_name = "FILE")]
    header: Option<String>,
    /// Put the bytecode in this C file, and not in the header
    #[arg(long, value_name = "FILE")]
    source: Option<String>,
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
    /// Compile nothing, and write a Ninja file, or only the generated code
    #[arg(long, value_name = "WHAT")]
    emit: Option<Emit>,
    /// Compile nothing, and print each output with its source and arguments
    #[arg(long, conflicts_with_all = ["emit", "watch"])]
    list: bool,
    /// Print problems and lists to standard output, as a JSON object a line
    #[arg(long)]
    json: bool,
    /// Name every shader that an error or a warning affects
    #[arg(short, long)]
    verbose: bool,
    /// Print only errors and warnings
    #[arg(short, long)]
    quiet: bool,
    /// More of the compiler's flags for every shader
    #[arg(last = true)]
    flags: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    Ninja,
    Code,
}

#[derive(clap::Args)]
pub struct Cleaning {
    #[command(flatten)]
    project: Project,
}

impl Arguments {
    pub fn run(self) -> Result<Status, String> {
        let defaults = self.project.build()?;
        let build = &Build {
            rust: self.rust,
            header: self.header,
            source: self.source,
            defines: self.defines,
            flags: self.flags,
            only: self.only,
            cache: self.cache.or(defaults.cache),
            cache_limit: self.cache_limit.map_or(defaults.cache_limit, |limit| u64::from(limit) << 20),
            jobs: self.jobs.map_or(0, usize::from),
            json: self.json,
            names_per_problem: if self.verbose || self.json { usize::MAX } else { defaults.names_per_problem },
            ..defaults
        };
        let printer = Printer { build, quiet: self.quiet };
        let result = match self.emit {
            Some(Emit::Ninja) => emit_ninja(build, self.quiet),
            Some(Emit::Code) => build.emit_code(),
            None if self.list => list(build),
            None if self.watch => {
                hlslc_build::watch::forever(&build.manifest_file(), || printer.build_once()).map(|never| match never {})
            }
            None if printer.build_once().is_some_and(|report| report.succeeded()) => Ok(()),
            None => return Ok(Status::Failed),
        };
        Ok(printer.status_of(result))
    }
}

impl Cleaning {
    pub fn run(self) -> Result<Status, String> {
        let build = &self.project.build()?;
        let result =
            build.clean().map(|count| tell(&format!("Removed {count} file{}\n", if count == 1 { "" } else { "s" })));
        Ok(Printer { build, quiet: false }.status_of(result))
    }
}

pub fn uses_colour() -> bool {
    std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()
}

fn emit_ninja(build: &Build, quiet: bool) -> Result<(), Error> {
    let compiler =
        std::env::current_exe().map_err(|error| Error::Other(format!("cannot find this program: {error}")))?;
    let (root, file) = build.emit_ninja(&compiler)?;
    if !quiet {
        tell(&format!("To build, run: ninja -C {root:?} -f {file:?}\n"));
    }
    Ok(())
}

fn list(build: &Build) -> Result<(), Error> {
    let mut text = String::new();
    build.list(|compilation| {
        let Compilation { source, output, arguments } = &compilation;
        text += &if build.json {
            serde_json::to_string(&compilation).expect("it is plain data") + "\n"
        } else {
            format!("{output}: {source} {}\n", arguments.join(" "))
        };
    })?;
    files::print(&text).map(drop).map_err(Error::Other)
}

/// Tells the user how a build went.
pub struct Printer<'a> {
    pub build: &'a Build,
    pub quiet: bool,
}

impl Printer<'_> {
    /// `None` if the build could not be carried out.
    fn build_once(&self) -> Option<Report> {
        let start = Instant::now();
        let target = if self.quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let bar = Bar(ProgressBar::with_draw_target(None, target));
        let result = self.build.run(&bar);
        bar.0.finish_and_clear();
        let report = self.show(result)?;
        if !self.quiet || !report.succeeded() {
            tell(&format!("{} ({:.2} s)\n", report.counts, start.elapsed().as_secs_f64()));
        }
        Some(report)
    }

    /// Shows the error, or the report's problems.
    pub fn show(&self, result: Result<Report, Error>) -> Option<Report> {
        let report = result.map_err(|error| self.show_error(&error)).ok()?;
        let line =
            |problem: &Problem| format!("{}\n", if self.build.json { problem.to_json() } else { problem.to_string() });
        self.show_diagnostics(&report.problems.iter().map(line).collect::<String>());
        if let Some(error) = &report.cache_error {
            tell(&format!("hlslc: warning: results were not cached: {error}\n"));
        }
        Some(report)
    }

    fn status_of(&self, result: Result<(), Error>) -> Status {
        let Err(error) = result else { return Status::Succeeded };
        self.show_error(&error);
        Status::Failed
    }

    fn show_error(&self, error: &Error) {
        match error {
            Error::Manifest(text) => self.show_diagnostics(text),
            _ => tell(&format!("hlslc: error: {error}\n")),
        }
    }

    fn show_diagnostics(&self, text: &str) {
        if self.build.json {
            _ = files::print(text);
            return;
        }
        // Paths in messages start at the manifest's folder. Editors know this line from Make and Ninja.
        let manifest = self.build.manifest_file();
        let folder = manifest.parent().filter(|&folder| folder != Path::new("") && folder != Path::new("."));
        if let Some(folder) = folder.filter(|_| !text.is_empty()) {
            tell(&format!("hlslc: Entering directory '{}'\n", folder.display()));
        }
        tell(text);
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
