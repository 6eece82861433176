//! Publishes a file's problems: the front end's at once, and those of whole builds when there is time.

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsNotification,
    PublishDiagnosticsParams,
};
use hlslc_ide::{Problem, Trial};

use crate::positions::Lines;
use crate::server::Server;

/// The builds of one file that are still to do.
struct Builds {
    path: String,
    /// They are listed only when the first is due, since most are overtaken by the next keystroke.
    remaining: Option<std::vec::IntoIter<Trial>>,
    published: Vec<Problem>,
}

/// The work that waits. The last of each list is next.
#[derive(Default)]
pub(crate) struct Schedule {
    checks: Vec<String>,
    builds: Vec<Builds>,
}

impl Schedule {
    pub fn add(&mut self, path: &str) {
        self.builds.retain(|builds| builds.path != path);
        self.checks.retain(|other| other != path);
        self.checks.push(path.to_owned());
    }

    pub fn has_checks(&self) -> bool {
        !self.checks.is_empty()
    }

    pub fn has_builds(&self) -> bool {
        !self.builds.is_empty()
    }
}

impl Server {
    pub(crate) fn check_next(&mut self) {
        let Some(path) = self.schedule.checks.pop().filter(|path| self.documents.contains_key(path)) else { return };
        let published = self.workspace.problems(&path);
        self.publish(&path, &published);
        self.schedule.builds.insert(0, Builds { path, remaining: None, published });
    }

    pub(crate) fn build_next(&mut self) {
        let Some(mut builds) = self.schedule.builds.pop() else { return };
        let remaining = builds.remaining.get_or_insert_with(|| self.workspace.trials(&builds.path).into_iter());
        let Some(trial) = remaining.next() else { return };
        let mut found = self.workspace.trial_problems(&builds.path, &trial);
        found
            .retain(|new| !builds.published.iter().any(|old| (&old.range, &old.message) == (&new.range, &new.message)));
        if !found.is_empty() {
            builds.published.append(&mut found);
            self.publish(&builds.path, &builds.published);
        }
        self.schedule.builds.push(builds);
    }

    fn publish(&self, path: &str, problems: &[Problem]) {
        if let Some(document) = self.documents.get(path) {
            let lines = self.lines(path);
            let diagnostics = problems.iter().map(|problem| self.diagnostic(problem, &lines)).collect();
            let parameters = PublishDiagnosticsParams::new(document.uri.clone(), Some(document.version), diagnostics);
            self.notify::<PublishDiagnosticsNotification>(parameters);
        }
    }

    pub(crate) fn diagnostic(&self, problem: &Problem, lines: &Lines) -> Diagnostic {
        let related = problem.related.iter().map(|(place, message)| DiagnosticRelatedInformation {
            location: self.location(place),
            message: message.clone(),
        });
        let permutation = problem.permutation.as_ref().map(|label| format!("\nin {label}"));
        Diagnostic {
            range: lines.range(&problem.range),
            severity: Some(if problem.is_error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
            code: problem.code.clone().map(Code::String),
            source: Some("hlslc".into()),
            message: format!("{}{}", problem.message, permutation.unwrap_or_default()).into(),
            related_information: Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty()),
            ..Diagnostic::default()
        }
    }
}
