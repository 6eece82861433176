//! Tells the user how compilations went.

use std::io::{IsTerminal, Write};

use hlslc::{Command, Output};
use hlslc_diagnostics::{Log, Style};

use crate::files;
use crate::status::Status;

/// Writes to standard error. If that is closed, there is nobody to tell.
pub fn tell(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}

pub struct Reporter<'a> {
    command: &'a Command,
    log: Log,
    status: Status,
    /// Why the messages cannot go to the file that is named for them.
    clash: Option<String>,
}

impl<'a> Reporter<'a> {
    pub fn new(command: &'a Command) -> Self {
        for warning in command.warnings.iter().chain(&hlslc_diagnostics::misspelt_warnings(&command.options.warnings)) {
            tell(&format!("hlslc: warning: {warning}\n"));
        }
        let report = &command.report;
        let is_terminal = || {
            command.files.diagnostics.is_none()
                && std::io::stderr().is_terminal()
                && std::env::var_os("NO_COLOR").is_none()
        };
        let style = Style { terminal: report.color.unwrap_or_else(is_terminal), ..report.into() };
        Self { command, log: Log::new(style), status: Status::Succeeded, clash: None }
    }

    pub fn add(&mut self, output: &Output) {
        if self.command.report.show_includes {
            tell(&hlslc_diagnostics::include_tree(output));
        }
        tell(&hlslc_diagnostics::timings(output));
        if let Some(file) = &self.command.files.diagnostics
            && let Err(clash) = files::protect(&output.dependencies(), file)
        {
            self.clash = Some(clash);
        }
        self.log.add(&output.diagnostics, &output.sources);
        if !output.succeeded() {
            self.status = self.status.max(if output.crashed { Status::Crashed } else { Status::Failed });
        }
    }

    pub fn finish(self) -> Result<Status, String> {
        let text = self.log.finish();
        if let Some(clash) = self.clash {
            tell(&text);
            return Err(clash);
        }
        match &self.command.files.diagnostics {
            Some(file) => files::write(file, &files::encode(&text, self.command.encoding, file))?,
            None => tell(&text),
        }
        Ok(self.status)
    }
}
