//! Applies `-W` flags and `#pragma dxc diagnostic`, and puts diagnostics in source order.

use hlslc_preprocess::{Pragma, PragmaKind, WarningLevel};
use hlslc_source::{Diagnostic, Severity, SourceMap, Span};
use rustc_hash::FxHashSet;

use crate::WarningOptions;

/// Warnings that only a flag or a pragma turns on.
const OFF_BY_DEFAULT: [&str; 5] =
    ["cbuffer-layout", "divergent-derivative", "double-promotion", "sign-conversion", "unused-variable"];

/// Groups, each after a wider one that contains it.
const SUBGROUPS: &[(&str, &str)] = &[
    ("all", "cbuffer-layout"),
    ("all", "divergent-derivative"),
    ("all", "unused-variable"),
    ("hlsl-202x-extensions", "hlsl-groupshared-202x"),
    ("payload-access-qualifier", "payload-access-call"),
    ("payload-access-qualifier", "payload-access-perf"),
    ("payload-access-qualifier", "payload-access-shader"),
    ("payload-access-qualifier", "payload-access-trace"),
    ("conversion", "bool-conversion"),
    ("conversion", "enum-conversion"),
    ("conversion", "constant-conversion"),
    ("conversion", "float-conversion"),
    ("conversion", "literal-conversion"),
    ("conversion", "sign-conversion"),
    ("parentheses", "parentheses-equality"),
    ("unused", "unused-comparison"),
    ("unused", "unused-value"),
    ("unused-value", "unused-comparison"),
    ("unused", "unused-variable"),
];

/// The warnings that DXC lacks, apart from the linter's.
const OWN: [&str; 6] = [
    hlslc_opt::INLINED_NOINLINE,
    "ignored-annotation",
    "ignored-matrix-order",
    "ignored-precise",
    "inner-array-bounds",
    "target-layout",
];

fn is_own(group: &str) -> bool {
    OWN.contains(&group) || hlslc_lint::GROUPS.contains(&group)
}

fn covers(name: &str, group: &str) -> bool {
    name == group || SUBGROUPS.contains(&(name, group))
}

/// The offset of each `#include` on the way to a place, and then the place's own. It sorts as the text is read.
pub(crate) type ReadingOrder = Vec<usize>;

pub(crate) fn reading_order(span: Span, sources: &SourceMap) -> ReadingOrder {
    let places =
        std::iter::successors(sources.resolve(span), |place| sources.resolve(sources.file(place.file).included_from));
    let mut order = Vec::new();
    let mut outermost = usize::MAX;
    for place in places {
        order.push(place.range.start);
        outermost = place.file.index();
    }
    order.push(outermost);
    order.reverse();
    order
}

/// The levels that flags and pragmas have set so far, the latest last.
struct Levels<'a> {
    options: &'a WarningOptions,
    settings: Vec<(&'a str, WarningLevel)>,
    /// The number of settings at each open `push`.
    pushed: Vec<usize>,
}

impl<'a> Levels<'a> {
    fn obey(&mut self, pragma: &'a Pragma) {
        match &pragma.kind {
            PragmaKind::PushWarnings => self.pushed.push(self.settings.len()),
            PragmaKind::PopWarnings => self.settings.truncate(self.pushed.pop().unwrap_or(usize::MAX)),
            PragmaKind::SetWarning { group, level } => self.settings.push((group, *level)),
            PragmaKind::RowMajor | PragmaKind::ColumnMajor | PragmaKind::Other => {}
        }
    }

    /// `None` if it is silenced. An error that has a group is a warning that counts as an error by default.
    fn severity(&self, diagnostic: &Diagnostic) -> Option<Severity> {
        let Some(group) = diagnostic.group else { return Some(diagnostic.severity) };
        let is_on = self.options.everything || !OFF_BY_DEFAULT.contains(&group);
        let default = match diagnostic.severity {
            Severity::Error => WarningLevel::Error,
            Severity::Warning if is_on => WarningLevel::Warning,
            Severity::Warning => WarningLevel::Ignored,
        };
        let level = self.settings.iter().rfind(|setting| covers(setting.0, group)).map_or(default, |setting| setting.1);
        let is_exempt = group == "#pragma-messages" || self.options.never_errors.iter().any(|name| covers(name, group));
        match level {
            WarningLevel::Ignored => None,
            WarningLevel::Warning if self.options.silent => None,
            // `-WX` leaves alone the warnings that DXC lacks, so that a build that DXC passes still does.
            WarningLevel::Warning if !self.options.as_errors || is_own(group) => Some(Severity::Warning),
            WarningLevel::Warning | WarningLevel::Error => {
                Some(if is_exempt { Severity::Warning } else { Severity::Error })
            }
        }
    }
}

/// Whether a warning of `group` could be shown anywhere, and so is worth looking for.
pub(crate) fn may_show(group: &str, options: &WarningOptions, pragmas: &[Pragma]) -> bool {
    let flag = options.groups.iter().rfind(|setting| covers(&setting.0, group)).map(|setting| setting.1);
    let names_it =
        |pragma: &Pragma| matches!(&pragma.kind, PragmaKind::SetWarning { group: name, .. } if covers(name, group));
    pragmas.iter().any(names_it)
        || match flag {
            Some(level) => level != WarningLevel::Ignored,
            None => !options.silent && (options.everything || !OFF_BY_DEFAULT.contains(&group)),
        }
}

/// Sorts `diagnostics`, drops repeats and silenced warnings, and promotes the warnings that count as errors.
pub(crate) fn settle(
    diagnostics: &mut Vec<Diagnostic>,
    options: &WarningOptions,
    pragmas: &[Pragma],
    sources: &SourceMap,
) {
    let settings = options.groups.iter().map(|(name, level)| (name.as_str(), *level)).collect();
    let mut levels = Levels { options, settings, pushed: Vec::new() };
    let mut pragmas = pragmas.iter().filter(|pragma| pragma.kind != PragmaKind::Other).peekable();
    if pragmas.peek().is_none() {
        // Finding the order costs more than this, and engines silence thousands of warnings.
        diagnostics.retain(|diagnostic| levels.severity(diagnostic).is_some());
    }
    let mut ordered: Vec<_> =
        diagnostics.drain(..).map(|diagnostic| (reading_order(diagnostic.span, sources), diagnostic)).collect();
    ordered.sort_by(|a, b| a.0.cmp(&b.0));
    // A template repeats its diagnostics for each instance.
    let mut seen = FxHashSet::default();
    for (order, diagnostic) in &ordered {
        while let Some(pragma) = pragmas.next_if(|pragma| reading_order(pragma.span, sources) < *order) {
            levels.obey(pragma);
        }
        let severity = levels.severity(diagnostic);
        if let Some(severity) = severity.filter(|_| seen.insert((order, &diagnostic.message))) {
            diagnostics.push(Diagnostic { severity, ..diagnostic.clone() });
        }
    }
}
