//! The names that every [`Interner`](crate::Interner) starts with.

use crate::Symbol;

macro_rules! names {
    (
        keywords { $($keyword:ident = $spelling:literal,)* }
        operators { $($operator:ident = $sign:literal,)* }
        symbols { $($symbol:ident)* }
    ) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { Empty, $($keyword,)* $($operator,)* $($symbol,)* }

        /// Reserved words.
        #[allow(non_upper_case_globals)]
        pub mod kw {
            $(pub const $keyword: super::Symbol = crate::Symbol::from_index(super::Index::$keyword as usize);)*
        }

        /// The names of overloaded operators, such as `operator+`.
        #[allow(non_upper_case_globals)]
        pub mod operator {
            $(pub const $operator: super::Symbol = crate::Symbol::from_index(super::Index::$operator as usize);)*
        }

        /// Names that the compiler looks for, spelled as in HLSL.
        #[allow(non_upper_case_globals)]
        pub mod sym {
            pub const EMPTY: super::Symbol = crate::Symbol::from_index(super::Index::Empty as usize);
            $(pub const $symbol: super::Symbol = crate::Symbol::from_index(super::Index::$symbol as usize);)*
        }

        pub(crate) const KEYWORD_COUNT: u32 = [$($spelling),*].len() as u32;
        pub(crate) const PREDEFINED: &[&str] =
            &["", $($spelling,)* $(concat!("operator", $sign),)* $(stringify!($symbol),)*];
        pub(crate) const PREDEFINED_TEXT: &str =
            concat!($($spelling,)* $("operator", $sign,)* $(stringify!($symbol),)*);
    };
}

names! {
    keywords {
        Auto = "auto", Break = "break", Case = "case", Cbuffer = "cbuffer", Class = "class",
        ColumnMajor = "column_major", Const = "const", Continue = "continue", Default = "default",
        Discard = "discard", Do = "do", Else = "else", Enum = "enum", Export = "export", Extern = "extern",
        False = "false", For = "for", Groupshared = "groupshared", If = "if",
        In = "in", Inline = "inline", Inout = "inout", Interface = "interface", Namespace = "namespace",
        Nointerpolation = "nointerpolation", Noperspective = "noperspective", Operator = "operator", Out = "out",
        Packoffset = "packoffset", Register = "register", Return = "return",
        RowMajor = "row_major", SamplerState = "sampler_state", Shared = "shared", Sizeof = "sizeof",
        Snorm = "snorm", Static = "static", Struct = "struct", Switch = "switch", Tbuffer = "tbuffer",
        Template = "template", This = "this", True = "true", Typedef = "typedef", Typename = "typename",
        Unorm = "unorm", Unsigned = "unsigned", Uniform = "uniform", Using = "using", Void = "void",
        Volatile = "volatile", While = "while", StaticAssert = "_Static_assert",
        // Reserved from C++, with no meaning in HLSL.
        Asm = "asm", Catch = "catch", Char = "char", ConstCast = "const_cast", Delete = "delete",
        DynamicCast = "dynamic_cast", Explicit = "explicit", Friend = "friend", Goto = "goto", Long = "long",
        Mutable = "mutable", New = "new", Private = "private", Protected = "protected", Public = "public",
        ReinterpretCast = "reinterpret_cast", Short = "short", Signed = "signed", StaticCast = "static_cast",
        Throw = "throw", Try = "try", Typeid = "typeid", Union = "union", Virtual = "virtual",
    }
    operators {
        Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%", ShiftLeft = "<<", ShiftRight = ">>",
        Amp = "&", Pipe = "|", Caret = "^", AmpAmp = "&&", PipePipe = "||", Less = "<", LessEqual = "<=",
        Greater = ">", GreaterEqual = ">=", EqualEqual = "==", NotEqual = "!=", Comma = ",", Not = "!", Tilde = "~",
        PlusPlus = "++", MinusMinus = "--", Call = "()", Subscript = "[]",
    }
    symbols {
        // Modifiers that are also ordinary names.
        center centroid indices line lineadj linear payload point precise primitives sample triangle triangleadj
        vertices
        globallycoherent reordercoherent
        // Directives and pragmas.
        define defined elif endif error ifdef ifndef include pragma undef warning once pack_matrix message
        __VA_ARGS__ __VA_OPT__
        dxc diagnostic push pop ignored fatal hlsl_vk_buffer_pointer
        // Macros that the preprocessor computes.
        __LINE__ __FILE__ __BASE_FILE__ __COUNTER__ __INCLUDE_LEVEL__ _Pragma __has_include __has_feature
        __has_extension __has_builtin __has_attribute __has_cpp_attribute
        // Other words that the parser knows.
        technique Technique technique10 technique11 read write __decltype static_assert
        ResourceDescriptorHeap SamplerDescriptorHeap
        // Well-known names.
        bool int uint half float double vector matrix string main vk dx hlsl std Length
    }
}
