//! The text of a file.

use std::borrow::Cow;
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
        match encoding_rs::UTF_8.decode(&bytes).0 {
            Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).unwrap_or_default().into(),
            text => text.into_owned().into(),
        }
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
