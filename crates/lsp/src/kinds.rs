//! What the protocol calls each kind of name.

use hlslc_ide::{Highlight, Kind};
use lsp_types::{CompletionItemKind, SymbolKind};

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
    Namespace   MODULE       NAMESPACE    "namespace";
    Type        CLASS        CLASS        "type";
    Struct      STRUCT       STRUCT       "struct";
    Enum        ENUM         ENUM         "enum";
    Enumerator  ENUM_MEMBER  ENUM_MEMBER  "enumMember";
    Block       MODULE       OBJECT       "namespace";
    Function    FUNCTION     FUNCTION     "function";
    Method      METHOD       METHOD       "method";
    Field       FIELD        FIELD        "property";
    Parameter   VARIABLE     VARIABLE     "parameter";
    Variable    VARIABLE     VARIABLE     "variable";
    Constant    CONSTANT     CONSTANT     "variable";
    Macro       CONSTANT     CONSTANT     "macro";
    Keyword     KEYWORD      KEY          "keyword";
    Semantic    VALUE        KEY          "keyword";
    Attribute   PROPERTY     KEY          "keyword";
    File        FILE         FILE         "namespace";
    Folder      FOLDER       FILE         "namespace";
    // Every theme dims comments.
    Inactive    TEXT         NULL         "comment";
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
