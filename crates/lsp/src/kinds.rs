//! What the protocol calls each kind of name.

use gen_lsp_types::{CompletionItemKind, SymbolKind};
use hlslc_ide::{Highlight, Kind};

macro_rules! kinds {
    ($($kind:ident $completion:ident $symbol:ident $token:literal;)*) => {
        pub(crate) fn completion_kind(kind: Kind) -> CompletionItemKind {
            match kind { $(Kind::$kind => CompletionItemKind::$completion),* }
        }

        pub(crate) fn symbol_kind(kind: Kind) -> SymbolKind {
            match kind { $(Kind::$kind => SymbolKind::$symbol),* }
        }

        fn token_name(kind: Kind) -> &'static str {
            match kind { $(Kind::$kind => $token),* }
        }
    };
}

kinds! {
    Namespace   Module       Namespace    "namespace";
    Type        Class        Class        "type";
    Struct      Struct       Struct       "struct";
    Enum        Enum         Enum         "enum";
    Enumerator  EnumMember   EnumMember   "enumMember";
    Block       Module       Object       "namespace";
    Function    Function     Function     "function";
    Method      Method       Method       "method";
    Field       Field        Field        "property";
    Parameter   Variable     Variable     "parameter";
    Variable    Variable     Variable     "variable";
    Constant    Constant     Constant     "variable";
    Macro       Constant     Constant     "macro";
    Keyword     Keyword      Key          "keyword";
    Semantic    Value        Key          "keyword";
    Attribute   Property     Key          "keyword";
    File        File         File         "namespace";
    Folder      Folder       File         "namespace";
    // Every theme dims comments.
    Inactive    Text         Null         "comment";
}

pub(crate) const TOKEN_TYPES: [&str; 13] = [
    "namespace",
    "type",
    "struct",
    "enum",
    "enumMember",
    "function",
    "method",
    "property",
    "parameter",
    "variable",
    "macro",
    "keyword",
    "comment",
];

pub(crate) const TOKEN_MODIFIERS: [&str; 5] = ["declaration", "readonly", "defaultLibrary", "uniform", "inactive"];

/// An index into [`TOKEN_TYPES`].
pub(crate) fn token_type(kind: Kind) -> u32 {
    TOKEN_TYPES.iter().position(|&name| name == token_name(kind)).expect("the legend has every type") as u32
}

/// A bit for each of [`TOKEN_MODIFIERS`].
pub(crate) fn token_modifiers(highlight: &Highlight) -> u32 {
    let Highlight { kind, is_declaration, is_built_in, is_uniform, .. } = *highlight;
    let flags = [is_declaration, kind == Kind::Constant, is_built_in, is_uniform, kind == Kind::Inactive];
    flags.into_iter().rfold(0, |bits, flag| bits << 1 | u32::from(flag))
}
