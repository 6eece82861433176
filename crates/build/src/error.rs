//! Why a build could not be carried out.

use std::path::{Path, PathBuf};
use std::{fmt, io};

pub enum Error {
    /// Located errors, ready to print.
    Manifest(String),
    Io {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
    Other(String),
}

impl Error {
    /// For `map_err`.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Manifest(text) | Self::Other(text) => formatter.write_str(text.trim_end()),
            Self::Io { action, path, cause } => write!(formatter, "cannot {action} '{}': {cause}", path.display()),
        }
    }
}

/// As `Display`, because this is what a `main` that returns the error prints.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
