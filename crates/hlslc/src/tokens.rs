//! A shader after preprocessing, as a cache of results needs to see it.

use hlslc_preprocess::Preprocessed;
use hlslc_source::Interner;

/// Sees a shader's tokens, and says whether to compile them.
pub type Gate<'a> = &'a mut dyn FnMut(Tokens) -> bool;

/// What the preprocessor hands to the rest of the compiler, without the declarations that are known not to matter.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub(crate) input: &'a Preprocessed,
    pub(crate) names: &'a Interner,
}

impl Tokens<'_> {
    /// Bytes to hash. They are equal for two shaders with the same tokens and pragmas, wherever those were written.
    /// With equal options and without debug information, such shaders compile to the same object.
    pub fn contents(self) -> Vec<u8> {
        // No UTF-8 has these, so they can end a piece of text.
        const END_OF_PRAGMA: u8 = 0xfd;
        const END_OF_TOKEN: u8 = 0xfe;

        let Preprocessed { tokens, final_macro, pragmas, .. } = self.input;
        let mut bytes = Vec::with_capacity(tokens.len() * 6);
        for count in [tokens.len(), final_macro.as_ref().map_or(usize::MAX, Vec::len)] {
            bytes.extend(count.to_le_bytes());
        }
        for token in tokens.iter().chain(final_macro.iter().flatten()) {
            bytes.extend_from_slice(token.spelling(self.names).as_bytes());
            bytes.push(END_OF_TOKEN + u8::from(token.space_before));
        }
        for pragma in pragmas {
            bytes.extend(pragma.token_index.to_le_bytes());
            bytes.extend_from_slice(pragma.text.as_bytes());
            bytes.push(END_OF_PRAGMA);
        }
        bytes
    }

    /// Bytes to hash that say where in its files each token was written, which warnings depend on.
    pub fn places(self) -> Vec<u8> {
        self.input.tokens.iter().flat_map(|token| token.span.start().to_le_bytes()).collect()
    }
}
