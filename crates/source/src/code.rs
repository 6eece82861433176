//! The codes of errors, which `hlslc explain` knows. A code never changes its meaning.

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// A kind of mistake. Several messages may share one.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    // The compilation as a whole.
    Options = "E001",
    Limit = "E002",
    Unsupported = "E003",
    NeedsModel = "E004",
    NeedsOption = "E005",

    // The preprocessor and the parser.
    Directive = "E101",
    IncludeNotFound = "E102",
    ErrorDirective = "E103",
    Syntax = "E110",
    NotHlsl = "E111",

    // Names and declarations.
    Undeclared = "E201",
    NoSuchMember = "E202",
    Redefinition = "E203",
    Declaration = "E204",
    InvalidType = "E205",
    Modifier = "E206",
    Attribute = "E207",
    NotConstant = "E208",
    StaticAssertion = "E209",
    Template = "E210",

    // Expressions and statements.
    Conversion = "E301",
    Operands = "E302",
    VectorCondition = "E303",
    ElementCount = "E304",
    Index = "E305",
    NotAssignable = "E306",
    Call = "E307",
    ControlFlow = "E308",
    Recursion = "E309",

    // The shader's interface, and what a target can do.
    EntryPoint = "E401",
    Semantic = "E402",
    Stage = "E403",
    Binding = "E404",
    RootSignature = "E405",
    Target = "E406",
}
