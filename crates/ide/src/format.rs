//! Formatting, in the manifest's style.

use hlslc_format::{Edit, Indent, Style};

use crate::{Place, Workspace};

impl Workspace {
    /// What formatting changes in `text`, which is that of the file at `path` with its own line ends. `indent` counts
    /// only where there is no manifest.
    pub fn format(&mut self, path: &str, text: &str, indent: Indent) -> Result<Vec<Edit>, String> {
        if crate::files::name_of(path) == hlslc_manifest::FILE_NAME {
            return Ok(Vec::new());
        }
        let style = match self.project.manifest_for(path) {
            Some(Ok(manifest)) => manifest.style,
            Some(Err(_)) => return Err("the manifest has mistakes, so its style is not known".into()),
            None => Style { indent, ..Style::default() },
        };
        hlslc_format::edits(text, &style).map_err(|refusal| {
            format!(
                "{}: {refusal}",
                self.line_of(&Place { path: path.to_owned(), range: refusal.offset..refusal.offset })
            )
        })
    }
}
