//! What `-H` and `--timings` print.

use hlslc::Output;
use hlslc_source::Span;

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
