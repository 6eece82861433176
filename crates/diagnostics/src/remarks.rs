//! What is printed beside the diagnostics: for `-H`, for `--timings`, and of the `-W` flags.

use hlslc::{Output, WarningOptions};
use hlslc_source::{Span, nearest};

use crate::explanations;

/// A line for each `#include`, with a dot for each level.
pub fn include_tree(output: &Output) -> String {
    let sources = &output.sources;
    let includer = |&span: &Span| Some(sources.file(sources.resolve(span)?.file).included_from);
    let headers = sources.files().filter(|(_, file)| !file.included_from.is_none());
    let lines = headers.map(|(_, file)| {
        let depth = std::iter::successors(Some(file.included_from), includer).count() - 1;
        format!("{} {}\n", ".".repeat(depth), file.name)
    });
    lines.collect()
}

/// A line for each stage.
pub fn timings(output: &Output) -> String {
    output.timings.iter().map(|(stage, time)| format!("{:>9.3} ms  {stage}\n", time.as_secs_f64() * 1e3)).collect()
}

/// A remark on each `-W` flag that seems misspelt. Any other name is taken for one of the many that only DXC has.
pub fn misspelt_warnings(options: &WarningOptions) -> Vec<String> {
    let names = options.groups.iter().map(|(name, _)| name).chain(&options.never_errors);
    let groups = || explanations().map(|explanation| explanation.code);
    let remark = |name: &String| {
        let meant = nearest(name, groups()).filter(|meant| strsim::osa_distance(name, meant) <= 2)?;
        Some(format!("unknown warning '{name}'; did you mean '{meant}'?"))
    };
    names.filter(|name| groups().all(|group| group != *name)).filter_map(remark).collect()
}
