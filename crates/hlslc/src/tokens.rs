//! A shader after preprocessing, as a cache of results needs to see it.

use std::hash::Hasher;

use hlslc_preprocess::Preprocessed;
use hlslc_source::{Interner, Symbol};
use rustc_hash::FxHasher;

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
        const END_OF_NAME: u8 = 0xfe;

        let Preprocessed { tokens, final_macro, pragmas, .. } = self.input;
        let mut bytes = Vec::with_capacity(tokens.len() * 6);
        // Symbols differ from one compilation to the next, so names are numbered in the order in which they first come.
        let mut numbers = vec![0u32; self.names.count()];
        let mut spellings = Vec::with_capacity(tokens.len() * 2);
        let mut count = 0;
        bytes.push(u8::from(final_macro.is_some()));
        for tokens in [tokens.as_slice(), final_macro.as_deref().unwrap_or_default()] {
            bytes.extend(tokens.len().to_le_bytes());
            for token in tokens {
                let number = &mut numbers[token.symbol.index()];
                if *number == 0 {
                    count += 1;
                    *number = count;
                    spellings.extend_from_slice(self.names.name(token.symbol).as_bytes());
                    spellings.push(END_OF_NAME);
                }
                // A punctuator has the empty name, and is told by its kind. Other kinds follow from their spellings.
                let word = if token.symbol == Symbol::default() { !(token.kind as u32) } else { *number };
                bytes.extend_from_slice(&word.to_le_bytes());
            }
        }
        bytes.extend_from_slice(&spellings);
        for pragma in pragmas {
            bytes.extend(pragma.token_index.to_le_bytes());
            bytes.extend_from_slice(pragma.text.as_bytes());
            bytes.push(END_OF_PRAGMA);
        }
        bytes
    }

    /// Bytes to hash that say where in its files each token was written, which warnings depend on.
    pub fn places(self) -> Vec<u8> {
        let mut hasher = FxHasher::default();
        for token in &self.input.tokens {
            hasher.write_u32(token.span.start());
        }
        hasher.finish().to_le_bytes().into()
    }
}
