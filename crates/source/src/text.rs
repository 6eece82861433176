//! The text of a file.

use std::sync::Arc;

/// Immutable text that is cheap to clone and to share between threads.
#[derive(Clone, Debug)]
pub enum SourceText {
    Static(&'static str),
    Shared(Arc<String>),
}

impl SourceText {
    /// Decodes a file as editors save it: UTF-8, or UTF-16 with a byte-order
    /// mark. Bytes that are neither, usually in comments, become U+FFFD.
    pub fn decode(bytes: Vec<u8>) -> Self {
        // The usual case needs no copy, and no decoder that first asks what the processor can do.
        let bytes = match String::from_utf8(bytes) {
            Ok(mut text) => {
                text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
                return text.into();
            }
            Err(error) => error.into_bytes(),
        };
        encoding_rs::UTF_8.decode(&bytes).0.into_owned().into()
    }
}

impl PartialEq for SourceText {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<str>(&**self, &**other) || **self == **other
    }
}

impl std::ops::Deref for SourceText {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Self::Static(text) => text,
            Self::Shared(text) => text,
        }
    }
}

impl From<&'static str> for SourceText {
    fn from(text: &'static str) -> Self {
        Self::Static(text)
    }
}

impl From<String> for SourceText {
    fn from(text: String) -> Self {
        Self::Shared(Arc::new(text))
    }
}
