//! What a build did.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;

use hlslc::source::Format;
use hlslc::{Command, Output};
use hlslc_diagnostics::Style;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::plan::{Job, Plan};
use crate::sources::{Kind, Sources};

#[derive(Debug)]
pub struct Report {
    /// The manifest's folder, which the paths in problems are relative to.
    pub root: PathBuf,
    /// The output folder.
    pub output: PathBuf,
    pub counts: Counts,
    /// Each distinct warning and error, in the order of the first shader that it affects.
    pub problems: Vec<Problem>,
    /// Why the cache could not be written. The outputs are right all the same.
    pub cache_error: Option<Error>,
    /// The manifest, and every file that was read.
    pub read: Vec<PathBuf>,
    /// Where an included file was looked for, and none is.
    pub missed: Vec<PathBuf>,
    /// The folders in which patterns were matched.
    pub searched: Vec<PathBuf>,
}

/// Every shader is counted in one of the first four.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub compiled: u64,
    /// Preprocessed to the same tokens as one that was compiled already.
    pub shared: u64,
    /// Not even preprocessed.
    pub cached: u64,
    pub failed: u64,
    /// The files whose contents changed.
    pub written: u64,
}

/// A warning or an error, and the shaders that it affects.
#[derive(Debug, Clone)]
pub struct Problem {
    pub is_error: bool,
    /// As the compiler prints it.
    pub text: String,
    /// The same as `-fdiagnostics-format=json` gives it.
    json: String,
    pub count: u64,
    /// The first few, by their number in the build and their output.
    pub outputs: Vec<(u64, String)>,
    /// The permutation macros that have one value in all of them: `NAME=VALUE`, or `!NAME` if undefined.
    pub common_macros: Vec<String>,
}

impl Report {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self {
            root: plan.root.clone(),
            output: plan.output.clone(),
            counts: Counts::default(),
            problems: Vec::new(),
            cache_error: None,
            read: vec![plan.root.join(&plan.file_name)],
            missed: Vec::new(),
            searched: plan.searched.clone(),
        }
    }

    pub(crate) fn add_inputs(&mut self, sources: &Sources) {
        for (path, exists) in sources.paths() {
            let list = match Kind::of(&path) {
                Kind::Link(_) => continue,
                _ if !exists => &mut self.missed,
                Kind::Listing => &mut self.searched,
                Kind::File => &mut self.read,
            };
            list.push(sources.locate(&path));
        }
    }

    pub fn succeeded(&self) -> bool {
        self.counts.failed == 0
    }
}

impl Counts {
    pub fn shaders(&self) -> u64 {
        self.compiled + self.shared + self.cached + self.failed
    }
}

/// `12 shaders: 2 compiled, 10 cached; 2 files written`.
impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        write!(formatter, "{} shader{}", self.shaders(), plural(self.shaders()))?;
        if self.cached == self.shaders() && self.written == 0 {
            return formatter.write_str(" up to date");
        }
        let kinds =
            [(self.failed, "failed"), (self.compiled, "compiled"), (self.shared, "duplicate"), (self.cached, "cached")];
        let kinds: Vec<_> =
            kinds.iter().filter(|kind| kind.0 > 0).map(|(count, what)| format!("{count} {what}")).collect();
        write!(formatter, ": {}; {} file{} written", kinds.join(", "), self.written, plural(self.written))
    }
}

impl Problem {
    /// One line: the compiler's object, with `count`, `outputs` and `common_macros` added.
    pub fn to_json(&self) -> String {
        let mut object: serde_json::Value = serde_json::from_str(&self.json).expect("the compiler writes JSON");
        object["count"] = self.count.into();
        object["outputs"] = self.outputs.iter().map(|output| output.1.as_str()).collect();
        object["common_macros"] = self.common_macros.clone().into();
        object.to_string()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}note: in ", self.text)?;
        if self.count > 1 {
            write!(formatter, "{} shaders", self.count)?;
            if !self.common_macros.is_empty() {
                write!(formatter, ", all with {}", self.common_macros.join(" "))?;
            }
            formatter.write_str(": ")?;
        }
        let names: Vec<_> = self.outputs.iter().map(|output| output.1.as_str()).collect();
        formatter.write_str(&names.join(", "))?;
        match self.count - names.len() as u64 {
            0 => Ok(()),
            more => write!(formatter, " and {more} more"),
        }
    }
}

/// One diagnostic of one compilation.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Message {
    pub is_error: bool,
    /// Its place and its words, which are the same however its file was reached.
    pub identity: String,
    pub text: String,
    json: String,
}

impl Message {
    /// The distinct diagnostics of a compilation, up to its limit of errors.
    pub fn all(command: &Command, output: &Output, is_terminal: bool) -> Vec<Self> {
        let format = if command.report.format == Format::Msvc { Format::Msvc } else { Format::Clang };
        // Warnings of a shader that compiles are cached, and may be shown again where there is no terminal.
        let terminal = is_terminal && !output.succeeded();
        let style = Style { format, terminal, show_codes: command.report.show_groups, error_limit: 0 };
        let limit = if command.report.error_limit == 0 { usize::MAX } else { command.report.error_limit };
        let mut seen = FxHashSet::default();
        let mut errors = 0;
        let within_limit = output.diagnostics.iter().take_while(|diagnostic| {
            errors += usize::from(diagnostic.is_error());
            errors <= limit
        });
        let messages = within_limit.filter_map(|diagnostic| {
            let is_error = diagnostic.is_error();
            let place = output.sources.location(diagnostic.span);
            let identity =
                format!("{} {is_error} {}", place.map(|it| it.to_string()).unwrap_or_default(), diagnostic.message);
            if !seen.insert(identity.clone()) {
                return None;
            }
            let render = |style| hlslc_diagnostics::render(std::slice::from_ref(diagnostic), &output.sources, style);
            Some(Self {
                is_error,
                identity,
                text: render(style),
                json: render(Style { format: Format::Json, ..style }),
            })
        });
        messages.collect()
    }
}

#[derive(Default)]
pub(crate) struct Problems(HashMap<String, Gathered>);

struct Gathered {
    problem: Problem,
    /// The first job that has it, and where among that job's messages.
    first: (u64, usize),
}

impl Problems {
    /// The result does not depend on the order in which jobs are added.
    pub fn add(&mut self, job: &Job, messages: &[Message], most_names: usize) {
        if messages.is_empty() {
            return;
        }
        let state = |name: &String| match job.variant.defines().find(|define| define.0 == name) {
            Some((name, value)) => format!("{name}={value}"),
            None => format!("!{name}"),
        };
        let macros: Vec<_> = job.variant.shader.axes.iter().map(|axis| state(&axis.name)).collect();
        for (position, Message { is_error, identity, text, json }) in messages.iter().enumerate() {
            let Gathered { problem, first } = self.0.entry(identity.clone()).or_insert_with(|| Gathered {
                problem: Problem {
                    is_error: *is_error,
                    text: text.clone(),
                    json: json.clone(),
                    count: 0,
                    outputs: Vec::new(),
                    common_macros: macros.clone(),
                },
                first: (job.number, position),
            });
            if job.number < first.0 {
                *first = (job.number, position);
                problem.text.clone_from(text);
                problem.json.clone_from(json);
            }
            problem.count += 1;
            problem.common_macros.retain(|common| macros.contains(common));
            let place = problem.outputs.partition_point(|output| output.0 < job.number);
            problem.outputs.insert(place, (job.number, job.output.clone()));
            problem.outputs.truncate(most_names.max(1));
        }
    }

    pub fn finish(self) -> Vec<Problem> {
        let mut all: Vec<_> = self.0.into_values().collect();
        all.sort_unstable_by_key(|gathered| gathered.first);
        all.into_iter().map(|gathered| gathered.problem).collect()
    }
}
