//! The lexer and C preprocessor of hlslc.
