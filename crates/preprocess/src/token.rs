//! Tokens, and the patterns that recognise them.

use hlslc_source::{Interner, Shift, Span, Symbol};
use logos::Logos;

use crate::lexer::{rest_of_block_comment, rest_of_line_comment, rest_of_number};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Token {
    pub span: Span,
    /// The spelling, unless the kind implies it. Keywords are identifiers.
    pub symbol: Symbol,
    pub kind: TokenKind,
    pub space_before: bool,
    /// Named a macro during that macro's own expansion, and so stays a name for good.
    pub(crate) inert: bool,
}

impl Token {
    pub fn new(kind: TokenKind, symbol: Symbol, span: Span) -> Self {
        Self { span, symbol, kind, space_before: false, inert: false }
    }

    pub(crate) fn marker(kind: TokenKind) -> Self {
        Self::new(kind, Symbol::default(), Span::NONE)
    }

    pub fn spelling<'a>(&self, names: &'a Interner) -> &'a str {
        self.kind.spelling().unwrap_or_else(|| names.name(self.symbol))
    }

    /// Whether this is the identifier or keyword `symbol`.
    #[inline]
    pub fn is(&self, symbol: Symbol) -> bool {
        // No other kind of token is spelled like an identifier.
        self.symbol == symbol
    }
}

/// Appends the tokens of a header that is now at other positions.
pub(crate) fn append_shifted(tokens: &mut Vec<Token>, more: &[Token], shift: Shift) {
    // Copying a block at once and then mending it in the cache is faster than copying token by token.
    for block in more.chunks(512) {
        let start = tokens.len();
        tokens.extend_from_slice(block);
        for token in &mut tokens[start..] {
            token.span = shift.token_span(token.span);
        }
    }
}

/// The tokens as text, with one space wherever the source has any.
pub(crate) fn spell(tokens: &[Token], names: &Interner) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.space_before && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.spelling(names));
    }
    text
}

macro_rules! token_kinds {
    ($($punctuator:ident $spelling:tt)*) => {
        #[derive(Logos, Clone, Copy, PartialEq, Eq, Debug)]
        #[logos(skip r"[ \t]+")]
        // Editors leave these behind: form feeds, no-break spaces, byte-order marks and DOS's end of file.
        #[logos(skip r"[\x00\x0b\x0c\x1a\u{a0}\u{3000}\u{feff}]")]
        #[logos(skip r"\\[ \t]*(\r\n|\r|\n)")]
        #[logos(skip("//", rest_of_line_comment))]
        pub enum TokenKind {
            #[regex(r"[A-Za-z_$\u{c0}-\u{1fff}\u{3040}-\u{d7ff}][A-Za-z0-9_$\u{c0}-\u{1fff}\u{3040}-\u{d7ff}]*")]
            Identifier,
            /// Anything that starts like a number; see [`crate::literal`].
            #[regex(r"\.?[0-9]", rest_of_number)]
            Number,
            #[regex(r#""([^"\\\r\n]|\\[^\r\n]|\\(\r\n|\r|\n))*""#)]
            String,
            #[regex(r"'([^'\\\r\n]|\\[^\r\n])*'")]
            Char,
            /// A character that starts no token, or a quote that nothing closes.
            Unknown,

            $(#[token($spelling)] $punctuator,)*

            /// The end of the input.
            End,

            // The rest never leave the preprocessor.
            #[regex(r"[\r\n][ \t\r\n]*")]
            Newline,
            #[token("/*", rest_of_block_comment)]
            UnterminatedComment,
            /// In a macro's body; the symbol's index is the parameter's.
            Parameter,
            /// The same after `#`.
            QuotedParameter,
            /// `__VA_OPT__`, without its parentheses. The symbol's index counts the tokens that were in them.
            Optional,
            /// Follows the expansion of the macro that the symbol names.
            EndOfMacro,
            /// `_Pragma`; the symbol is its string literal.
            Pragma,
        }

        impl TokenKind {
            /// The text of a punctuator.
            pub fn spelling(self) -> Option<&'static str> {
                match self {
                    $(Self::$punctuator => Some($spelling),)*
                    _ => None,
                }
            }
        }
    };
}

token_kinds! {
    LParen "(" RParen ")" LBracket "[" RBracket "]" LBrace "{" RBrace "}" Semicolon ";" Comma "," Dot "."
    Ellipsis "..." Colon ":" ColonColon "::" Question "?" Arrow "->" Hash "#" HashHash "##" Plus "+" Minus "-"
    Star "*" Slash "/" Percent "%" Amp "&" Pipe "|" Caret "^" Tilde "~" Not "!" PlusPlus "++" MinusMinus "--"
    AmpAmp "&&" PipePipe "||" ShiftLeft "<<" ShiftRight ">>" Less "<" LessEqual "<=" Greater ">" GreaterEqual ">="
    EqualEqual "==" NotEqual "!=" Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/="
    PercentEqual "%=" AmpEqual "&=" PipeEqual "|=" CaretEqual "^=" ShiftLeftEqual "<<=" ShiftRightEqual ">>="
}
