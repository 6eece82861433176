//! Builds the shaders that an `hlslc.toml` lists, incrementally and on all cores.
//!
//! ```
//! # let folder = tempfile::tempdir().unwrap();
//! # let manifest = folder.path().join("hlslc.toml");
//! std::fs::write(&manifest, r#"shader = { path = "*.hlsl", profile = "ps_6_0", permutations.RED = [0, 1] }"#)?;
//! std::fs::write(folder.path().join("flat.hlsl"), "float4 main() : SV_Target { return RED; }")?;
//!
//! let build = hlslc_build::Build::new(&manifest);
//! let report = build.run(&hlslc_build::Silent)?;
//! assert!(report.succeeded());
//! assert_eq!(report.counts.compiled, 2);
//! assert!(report.output.join("flat.RED-1.spv").exists());
//! assert_eq!(build.run(&hlslc_build::Silent)?.counts.compiled, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A Cargo build script calls [`cargo::build`].
//!
//! Nothing on disk is trusted: sources and cache entries are known by their contents, and an output is either
//! exactly as the last build left it or compared with what it should hold. So no build can mislead the next,
//! however it ends.

mod cache;
pub mod cargo;
mod check;
mod checked;
mod choice;
mod error;
pub mod generated;
pub mod init;
mod key;
mod ninja;
mod outputs;
mod ownership;
mod plan;
mod report;
mod sources;
#[cfg(feature = "watch")]
pub mod watch;
mod worker;

use std::path::PathBuf;

use rayon::iter::{ParallelBridge, ParallelIterator};

pub use checked::CheckedCode;
pub use error::Error;
pub use hlslc_manifest::FILE_NAME;
pub use plan::path_from;
pub use report::{Counts, Problem, Report};

use crate::cache::Cache;
use crate::outputs::OutputFolder;
use crate::plan::Plan;
use crate::sources::Sources;
use crate::worker::Worker;

/// What to build, and how.
#[derive(Debug, Clone)]
pub struct Build {
    /// The manifest, or its folder.
    pub manifest: PathBuf,
    /// Replaces the manifest's `output`.
    pub output: Option<PathBuf>,
    /// Replaces the manifest's `rust`, a path within the output folder.
    pub rust: Option<String>,
    /// Replaces the manifest's `header`, likewise.
    pub header: Option<String>,
    /// Replaces the manifest's `source`, likewise.
    pub source: Option<String>,
    /// The name of one of the manifest's configurations.
    pub configuration: Option<String>,
    /// Whether the manifest may lack that configuration, and is then built with none.
    pub configuration_is_optional: bool,
    /// Macros for every shader, each `NAME` or `NAME=VALUE`. They replace the manifest's of the same name.
    pub defines: Vec<String>,
    /// More of the compiler's arguments for every shader.
    pub flags: Vec<String>,
    /// Patterns for sources or outputs, or paths of sources. If there are any, only those shaders are built: no code is
    /// generated, and no file is removed.
    pub only: Vec<String>,
    /// Any number of checkouts and builds may share one. Without it the cache is in the output folder.
    pub cache: Option<PathBuf>,
    /// In bytes. Past it the oldest entries are removed.
    pub cache_limit: u64,
    /// How many threads compile; 0 for one on each core.
    pub jobs: usize,
    /// Whether errors are drawn in colour.
    pub terminal: bool,
    /// Whether [`Error::Manifest`] is JSON, as [`Problem::to_json`] is.
    pub json: bool,
    /// How many of the outputs that a problem affects it names.
    pub names_per_problem: usize,
}

/// One run of the compiler that a build stands for. Its paths are from the manifest's folder.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Compilation {
    pub source: String,
    /// Within the output folder.
    pub output: String,
    /// Without the input and the outputs.
    pub arguments: Vec<String>,
}

/// Hears how a build is going, from any thread.
pub trait Progress: Sync {
    /// Another build is using the output folder.
    fn wait(&self) {}
    /// Not called when there is nothing to do.
    fn start(&self, _shaders: u64) {}
    fn advance(&self, _output: &str) {}
}

/// A [`Progress`] that shows nothing.
pub struct Silent;

impl Progress for Silent {}

impl Build {
    /// The defaults, with the cache that the variable `HLSLC_CACHE` names if it is set.
    pub fn new(manifest: impl Into<PathBuf>) -> Self {
        Self {
            manifest: manifest.into(),
            output: None,
            rust: None,
            header: None,
            source: None,
            configuration: None,
            configuration_is_optional: false,
            defines: Vec::new(),
            flags: Vec::new(),
            only: Vec::new(),
            cache: std::env::var_os(cache::VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from),
            cache_limit: 2 << 30,
            jobs: 0,
            terminal: false,
            json: false,
            names_per_problem: 3,
        }
    }

    /// The manifest's own path.
    pub fn manifest_file(&self) -> PathBuf {
        if self.manifest.is_dir() { self.manifest.join(FILE_NAME) } else { self.manifest.clone() }
    }

    /// Brings the output folder up to date. Errors in shaders are in the report, and are not an `Err`.
    pub fn run(&self, progress: &dyn Progress) -> Result<Report, Error> {
        let plan = Plan::load(self)?;
        let sources = Sources::new(&plan.root);
        let outputs = OutputFolder::lock(&plan.output, progress)?;
        let mut report = Report::new(&plan);
        if plan.is_whole()
            && let Some(shaders) = outputs.unchanged_since_last_build(plan.key, &sources)
        {
            report.counts.cached = shaders;
        } else {
            let shaders = plan.check_names()?;
            outputs.claim(|| plan.output_names())?;
            progress.start(if plan.is_whole() { shaders } else { plan.chosen_jobs().count() as u64 });
            let outcome = self.update(&plan, &sources, &outputs, progress, &mut report);
            if outcome.is_ok() && report.succeeded() && plan.is_whole() {
                outputs.keep_only(|| plan.output_names())?;
                outputs.record(plan.key, &sources, shaders)?;
            } else {
                // The last good files stay. Nothing is recorded, so the next build tries again.
                outcome.and(outputs.release_unwritten())?;
            }
        }
        report.add_inputs(&sources);
        Ok(report)
    }

    /// Writes `build.ninja` to the output folder. Ninja must run in the manifest's folder, and the result is that
    /// folder and the file's path from there. `compiler` is the `hlslc` command.
    pub fn emit_ninja(&self, compiler: &std::path::Path) -> Result<(PathBuf, String), Error> {
        let plan = Plan::load(self)?;
        plan.check_names()?;
        Ok((plan.root.clone(), ninja::emit(self, &plan, compiler)?))
    }

    /// Writes only the generated code, from outputs that another tool has brought up to date.
    pub fn emit_code(&self) -> Result<(), Error> {
        let plan = Plan::load(self)?;
        let outputs = OutputFolder::lock(&plan.output, &Silent)?;
        outputs.refuse_foreign(plan.generated().names().map(str::to_owned))?;
        generated::update(&plan, &outputs).map(drop)
    }

    /// Gives `visit` each compilation, in the order of the manifest, and compiles nothing.
    pub fn list(&self, mut visit: impl FnMut(Compilation)) -> Result<(), Error> {
        let plan = Plan::load(self)?;
        for job in plan.chosen_jobs() {
            let arguments = plan.manifest.arguments(&job.variant);
            visit(Compilation { source: job.source.to_owned(), output: job.output, arguments });
        }
        Ok(())
    }

    /// Reports what the front end finds in each compilation, and writes nothing.
    pub fn check(&self) -> Result<Report, Error> {
        check::run(self, &Plan::load(self)?)
    }

    /// Removes what builds have put in the output folder, and its cache. Returns how many outputs that was.
    pub fn clean(&self) -> Result<u64, Error> {
        let plan = Plan::load(self)?;
        if !plan.output.exists() {
            return Ok(0);
        }
        OutputFolder::lock(&plan.output, &Silent)?.clear(plan.output_names().chain([ninja::FILE_NAME.to_owned()]))
    }

    /// Writes each shader that compiles and, if all do, the generated code.
    fn update(
        &self,
        plan: &Plan,
        sources: &Sources,
        outputs: &OutputFolder,
        progress: &dyn Progress,
        report: &mut Report,
    ) -> Result<(), Error> {
        let cache = Cache::new(self.cache.clone().unwrap_or_else(|| outputs.default_cache()));
        let worker = Worker::new(self, plan, sources, &cache, outputs);
        thread_pool(self.jobs)?.install(|| {
            plan.chosen_jobs().par_bridge().try_for_each(|job| worker.run(&job).map(|()| progress.advance(&job.output)))
        })?;
        (report.counts, report.problems) = worker.finish();
        report.cache_error = cache.finish(self.cache_limit);
        if report.succeeded() && plan.is_whole() {
            report.counts.written += generated::update(plan, outputs)?;
        }
        Ok(())
    }
}

fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::Other(format!("cannot start threads: {error}")))
}
