//! Everything that checking can say.

use crate::TypeId;
use crate::describe::{Describe, Names};
use hlslc_source::{Code, Symbol};

type Text = &'static str;

macro_rules! messages {
    ($name:ident { $($variant:ident $(($($field:ident: $ty:ty),*))? = $message:literal;)* }) => {
        pub(crate) enum $name { $($variant $(($($ty),*))?),* }

        impl $name {
            pub fn message(&self, names: &Names) -> String {
                match self {
                    $(Self::$variant $(($($field),*))? => {
                        $($(let $field = $field.describe(names);)*)?
                        std::fmt::format(format_args!($message))
                    })*
                }
            }
        }
    };
}

macro_rules! errors {
    ($($code:ident { $($variant:ident $(($($field:ident: $ty:ty),*))? = $message:literal;)* })*) => {
        messages!(Error { $($($variant $(($($field: $ty),*))? = $message;)*)* });

        impl Error {
            pub fn code(&self) -> Code {
                match self { $($(Self::$variant { .. })|* => Code::$code),* }
            }

            /// Whether this is only the echo of an error that has been reported.
            pub fn follows_another(&self) -> bool {
                match self {
                    $($(Self::$variant $(($($field),*))? => false $($(|| $field.is_poisoned())*)?,)*)*
                }
            }
        }
    };
}

macro_rules! warnings {
    ($($group:literal $variant:ident $(($($field:ident: $ty:ty),*))? = $message:literal;)*) => {
        messages!(Warning { $($variant $(($($field: $ty),*))? = $message;)* });

        impl Warning {
            /// The name in `-W` flags.
            pub fn group(&self) -> &'static str {
                match self { $(Self::$variant { .. } => $group),* }
            }
        }
    };
}

// Grouped by code.
errors! {
    Undeclared {
        Undeclared(name: Symbol) = "use of undeclared identifier '{name}'";
        UnknownType(name: Symbol) = "unknown type name '{name}'";
        AmbiguousName(name: Symbol) = "'{name}' is ambiguous, because several of the namespaces in use declare it";
        NotAScope(name: Symbol) = "'{name}' is not a struct, a namespace or an enum";
        NotA(name: Symbol, what: Text) = "'{name}' is not {what}";
        NeedsObject(name: Symbol) = "'{name}' is not static, so it needs an object";
        ThisOutsideMethod = "'this' can be used only in a method that is not static";
    }
    NoSuchMember {
        NotInScope(name: Symbol, scope: Symbol) = "no member named '{name}' in '{scope}'";
        NoSuchMember(name: Symbol, ty: TypeId) = "no member named '{name}' in '{ty}'";
        InvalidSwizzle(name: Symbol, ty: TypeId) = "'{name}' does not name components of '{ty}'";
    }
    Redefinition {
        Redefinition(name: Symbol) = "redefinition of '{name}'";
        ResultDiffers = "functions that differ only in their return type cannot be overloaded";
    }
    Declaration {
        NoMatchingDeclaration(name: Symbol) = "this definition of '{name}' matches no declaration";
        InterfaceField = "an interface cannot have fields";
        InitializerMissing(name: Symbol) = "'{name}' needs an initialiser";
        DefaultMissing = "a parameter after one with a default argument needs one too";
        ResultNotDeduced(name: Symbol) = "'{name}' returns 'auto', so it cannot be called before the end of its definition";
        OperatorNotMember = "an overloaded operator must be a method that is not static";
        Rule(subject: Text, rule: Text) = "{subject} {rule}";
        Undefined(name: Symbol) = "'{name}' is used but never defined";
    }
    NeedsModel {
        NeedsModel(what: Text, minor: u32) = "{what} needs shader model 6.{minor} or later";
    }
    Unsupported {
        Unsupported(what: Text) = "{what} is not supported";
        AttributeUnsupported(name: String) = "the attribute '{name}' is not supported";
    }
    NeedsOption {
        Needs16BitTypes(name: Text) = "'{name}' needs -enable-16bit-types";
    }
    Modifier {
        ModifierNeeds(modifier: Text, what: Text) = "'{modifier}' applies only to {what}";
        ModifierMisplaced(modifiers: String, place: Text) = "'{modifiers}' is not allowed on {place}";
        ModifiersConflict(modifiers: String) = "the modifiers '{modifiers}' cannot be used together";
    }
    InvalidType {
        ArrayLength(length: i64) = "an array's length must be from 1 to 4294967295, not {length}";
        InnerLengthMissing = "only the first dimension of an array may be left out";
        LengthMissing(name: Symbol) = "the array '{name}' needs a length or an initialiser";
        Incomplete(ty: TypeId) = "'{ty}' is an incomplete type";
        InvalidElement(ty: TypeId, container: Text) = "'{ty}' cannot be the element of {container}";
        InvalidTexel(ty: TypeId) = "the element of a texture or typed buffer must be a scalar or vector of at most 16 bytes, not '{ty}'";
        SizeOutOfRange(what: Text, size: i64, limit: u32) = "{what} must be from 1 to {limit}, not {size}";
        MatrixArgument(what: Text, value: i64, least: u32, most: u32) =
            "the {what} of this matrix must be from {least} to {most}, not {value}";
        NoSize(ty: TypeId) = "'sizeof' cannot be applied to '{ty}'";
        AutoMisplaced = "'auto' needs an initialiser that is an expression";
        InvalidBase(ty: TypeId) = "'{ty}' cannot be a base";
        SeveralBases = "a struct may have only one base that is not an interface";
        NotIntegral(what: Text, ty: TypeId) = "{what} must have an integer type, not '{ty}'";
        BitFieldWidth(width: i64, limit: u32) = "this bit-field's width must be from 1 to {limit}, not {width}";
        InvalidVariableType(ty: TypeId, place: Text) = "{place} cannot have the type '{ty}'";
    }
    Limit {
        TypeTooLarge(limit: u64) = "this type has more than {limit} components, which is the limit";
        TypeTooDeep(limit: u32) = "structs and arrays are nested more than {limit} deep, which is the limit";
        TemplateDepth(limit: u32) = "templates are nested more than {limit} deep, which is the limit";
        TooManyInstances(limit: usize) = "there are more than {limit} template instances, which is the limit";
    }
    Binding {
        AnnotationMisplaced(what: Text, place: Text) = "{what} is not allowed on {place}";
        RegisterClass(name: Symbol, letter: String) = "'{name}' needs a '{letter}' register";
        AnnotationConflict(what: Text) = "this {what} conflicts with an earlier one";
    }
    Attribute {
        AttributeMisplaced(name: Text) = "the attribute '{name}' does not apply here";
        AttributeArity(name: Text, expected: String) = "the attribute '{name}' takes {expected}";
        AttributeArgument(name: Text, expected: Text) = "the attribute '{name}' needs {expected} here";
        AttributeChoice(name: Text, choices: String) = "the attribute '{name}' must have one of these values: {choices}";
        AttributesConflict(first: Text, second: Text) = "the attributes '{first}' and '{second}' cannot be used together";
        AttributeRange(name: Text, least: u32, most: u32) = "the attribute '{name}' takes values from {least} to {most}";
        AttributeRepeated(name: Text) = "the attribute '{name}' is given twice, with different values";
        AttributeOnlyOn(name: Text, subject: Text) = "the attribute '{name}' applies only to {subject}";
    }
    StaticAssertion {
        StaticAssertion(message: String) = "static assertion failed{message}";
    }
    NotConstant {
        NotConstant(what: Text) = "{what} must be a constant expression";
    }
    Template {
        TemplateArity(name: Symbol, problem: Text) = "too {problem} template arguments for '{name}'";
        TemplateArgumentKind(expected: Text) = "this template argument must be {expected}";
        InvalidDefault(name: Symbol) = "the default argument of '{name}' is not valid with these template arguments";
        TemplateRedeclared(name: Symbol, problem: Text) = "this declaration of '{name}' has too {problem} template parameters";
        SpecializedLate(name: Symbol) = "'{name}' is specialised for these arguments after they have been used";
        AmbiguousSpecialization(name: Symbol) = "several specialisations of '{name}' match equally well";
    }
    Conversion {
        CannotConvert(from: TypeId, to: TypeId) = "cannot convert from '{from}' to '{to}'";
        NeedsCast(from: TypeId, to: TypeId) = "cannot implicitly convert from '{from}' to '{to}'";
    }
    Operands {
        InvalidOperands(op: Text, left: TypeId, right: TypeId) = "invalid operands to '{op}': '{left}' and '{right}'";
        InvalidOperand(op: Text, ty: TypeId) = "invalid operand to '{op}': '{ty}'";
    }
    VectorCondition {
        NeedsScalars(op: Text, instead: Text) = "'{op}' short-circuits, so it needs a scalar; for vectors and matrices use '{instead}'";
        ConditionType(ty: TypeId) = "a condition must be a scalar, not '{ty}'";
    }
    ElementCount {
        ElementCount(problem: Text, ty: TypeId, expected: u64, found: u64) = "too {problem} elements to initialise '{ty}': expected {expected}, have {found}";
        ListMisplaced = "a list in braces can only initialise a variable";
    }
    Call {
        NotConstructible(ty: TypeId) = "'{ty}' has no constructor; only scalars, vectors and matrices do";
        NotCallable(ty: TypeId) = "'{ty}' cannot be called";
        ArgumentCount(problem: Text, expected: String, found: usize) = "too {problem} arguments to function call, expected {expected}, have {found}";
        NoOverload(name: Symbol, arguments: Vec<TypeId>) = "no matching function for the call '{name}({arguments})'";
        AmbiguousCall(name: Symbol, arguments: Vec<TypeId>) = "the call '{name}({arguments})' is ambiguous";
        FormatMissing = "the first argument of 'printf' must be a string";
    }
    Index {
        NotIndexable(ty: TypeId) = "'{ty}' cannot be indexed";
        Coordinates(expected: TypeId, found: TypeId) = "this resource is indexed with a '{expected}', not a '{found}'";
        IndexType(ty: TypeId) = "an index must be a scalar, not '{ty}'";
        IndexOutOfRange(index: i64, ty: TypeId) = "the index {index} is out of range for '{ty}'";
    }
    NotAssignable {
        NotAssignable = "this expression cannot be assigned to";
        ReadOnly(name: Symbol, why: Text) = "cannot assign to '{name}', which is {why}";
        ReadOnlyResource(ty: TypeId) = "cannot write to '{ty}', which is read-only";
        RepeatedComponent = "cannot assign to a swizzle that repeats a component";
    }
    ControlFlow {
        JumpMisplaced(word: Text, place: Text) = "'{word}' is not in {place}";
        LabelMisplaced = "a case label must be directly in a switch";
        RepeatedLabel = "this case label repeats an earlier one";
        ReturnValueMissing(name: Symbol) = "'{name}' must return a value";
        ReturnValueInVoid(name: Symbol) = "'{name}' returns void, so it cannot return a value";
    }
    EntryPoint {
        StageConflict(declared: Text, profile: Text) = "this entry point is a {declared} shader, but the profile is for {profile} shaders";
        StageRule(stage: Text, rule: Text) = "{stage} shaders {rule}";
        AttributeMissing(stage: Text, name: Text) = "a {stage} shader needs the attribute '{name}'";
        ParameterCount(stage: Text, expected: usize, found: usize) = "the number of parameters of a {stage} shader must be {expected}, not {found}";
        InputLaunch(kind: Text, launch: Text) = "only a {launch} node can take a {kind}";
        PatchLength(kind: Text, expected: u32, found: u32) = "this {kind} must have the hull shader's {expected} control points, not {found}";
        EntryPointMissing(name: String) = "the entry point '{name}' is not defined";
        EntryPointAmbiguous(name: Symbol) = "the entry point '{name}' is overloaded";
    }
    Recursion {
        Recursion(name: Symbol) = "'{name}' calls itself, and shaders cannot recurse";
    }
}

warnings! {
    "conversion" Truncation(from: TypeId, to: TypeId) = "implicit truncation from '{from}' to '{to}'";
    "conversion" Narrowing(from: TypeId, to: TypeId) = "conversion from '{from}' to the smaller type '{to}' may lose data";
    "conversion" Promoted(name: Text) = "'{name}' is promoted to a 16-bit type";
    "ignored-initializer" IgnoredInitializer(what: Text) = "the initialiser of {what} is ignored";
    "ignored-initializer" UniformInitializer = "the initialiser of a global that is not static is ignored; a constant is 'static const'";
    "array-bounds" IndexOutOfRange(index: i64, ty: TypeId) = "the index {index} is out of range for '{ty}'";
    "inner-array-bounds" InnerIndex(index: i64, ty: TypeId) = "the index {index} is out of range for '{ty}'";
    "packoffset-override" Overridden(what: Text) = "this {what} overrides an earlier one";
    "attribute-type" AttributeArgument(name: Text) = "the attribute '{name}' needs an unsigned integer, and is ignored";
    "for-redefinition" LoopVariableRedefined(name: Symbol) = "'{name}' hides the variable of an earlier loop, which is still in scope";
    "for-redefinition" HiddenByLoopVariable(name: Symbol) = "'{name}' hides an earlier variable, also after this loop";
    "ambig-lit-shift" LiteralShift = "the type of this shifted literal is ambiguous; give it a suffix such as 'u'";
    "unknown-attributes" UnknownAttribute(name: String) = "the unknown attribute '{name}' is ignored";
    "ignored-attributes" IgnoredAttribute(name: Text) = "the attribute '{name}' has no effect here";
    "ignored-precise" PreciseAlias = "'precise' has no effect on a type alias; put it on the variable";
    "ignored-annotation" RegisterPartIgnored(what: Text) = "the {what} of a register has no effect";
    "ignored-annotation" SeveralAnnotations(what: Text) = "only one {what} counts, and the targets may not take the same";
    "ignored-matrix-order" OrderLostInTemplate(name: Symbol) = "the order of this matrix does not reach the template '{name}', where it has the default order";
    "parentheses" AssignmentTested = "this condition is an assignment; compare with '==', or put it in parentheses";
    "unused-comparison" UnusedComparison = "the result of this comparison is unused; '=' assigns";
    "unused-value" UnusedValue = "the result of this expression is unused";
    "unused-result" UnusedResult(name: Symbol) = "the result of '{name}' is unused, though it is marked 'nodiscard'";
    "dx9-deprecation" OldPosition(name: Symbol) = "'{name}' is a semantic like any other; the rasteriser reads 'SV_Position'";
    "return-type" MissingReturn(name: Symbol) = "control can reach the end of '{name}' without returning a value";
}

// The notes under a call that fails.
messages!(Verdict {
    Fits = "this candidate fits";
    Arity(expected: String) = "this candidate takes {expected}";
    Mismatch(position: usize, from: TypeId, to: TypeId) = "this candidate needs '{to}' as argument {position}, not '{from}'";
    NoDeduction = "this candidate has no template arguments that fit";
    NotTemplate = "this candidate is not a template";
});

impl Error {
    /// What to write instead, where the error alone tells.
    pub(crate) fn help(&self, types: &crate::Types) -> Option<&'static str> {
        let is_matrix = |ty: TypeId| matches!(types.as_numeric(ty), Some((_, crate::Form::Matrix(..))));
        match *self {
            Self::InvalidOperands("*", left, right) if is_matrix(left) || is_matrix(right) => {
                Some("'*' multiplies component by component; the matrix product is 'mul(a, b)'")
            }
            _ => None,
        }
    }
}

pub(crate) fn count_of_arguments(least: usize, most: usize) -> String {
    match (least, most) {
        (0, 0) => "no arguments".to_owned(),
        (1, 1) => "one argument".to_owned(),
        _ if least == most => format!("{least} arguments"),
        _ => format!("{least} to {most} arguments"),
    }
}
