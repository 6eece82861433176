//! Which of a manifest's shaders a command is about.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};

use crate::Error;
use crate::plan::Job;

/// Part of a build: a pattern for sources and outputs, or the path of a source.
pub(crate) struct Choice {
    pub text: String,
    pattern: Option<GlobMatcher>,
    /// The real path, if the text names a file from the working folder.
    file: Option<PathBuf>,
}

impl Choice {
    pub fn new(text: &str) -> Result<Self, Error> {
        let file = Path::new(text).canonicalize().ok().filter(|path| path.is_file());
        let pattern = match Glob::new(text.trim_start_matches("./")) {
            Ok(glob) => Some(glob.compile_matcher()),
            Err(_) if file.is_some() => None,
            Err(error) => return Err(Error::Other(format!("'{text}' is not a valid pattern: {}", error.kind()))),
        };
        Ok(Self { text: text.to_owned(), pattern, file })
    }

    /// `root` is the manifest's folder.
    pub fn takes(&self, job: &Job, root: &Path) -> bool {
        let is_source = |file: &PathBuf| root.join(job.source).canonicalize().is_ok_and(|source| source == *file);
        self.pattern.as_ref().is_some_and(|pattern| pattern.is_match(job.source) || pattern.is_match(&job.output))
            || self.file.as_ref().is_some_and(is_source)
    }
}
