//! The attribute table.

use super::{ExprId, FunctionId};
use hlslc_ir::Stage;
use hlslc_source::{Interner, Span, Symbol};

#[derive(Debug, Clone)]
pub struct Attribute {
    pub kind: AttributeKind,
    pub span: Span,
    /// They match the kind's signature.
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Argument {
    Integer(u32),
    Float(f32),
    /// A string or a bare name.
    Text(Symbol),
    Expr(ExprId),
    /// What `[patchconstantfunc]` names, once a root has that attribute.
    Function(FunctionId),
}

impl Attribute {
    pub fn integer(&self, index: usize) -> Option<u32> {
        match self.arguments.get(index)? {
            &Argument::Integer(value) => Some(value),
            _ => None,
        }
    }

    pub fn text(&self, index: usize) -> Option<Symbol> {
        match self.arguments.get(index)? {
            &Argument::Text(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Attributes(pub Vec<Attribute>);

impl Attributes {
    pub fn get(&self, kind: AttributeKind) -> Option<&Attribute> {
        self.0.iter().find(|attribute| attribute.kind == kind)
    }

    pub fn has(&self, kind: AttributeKind) -> bool {
        self.get(kind).is_some()
    }

    /// Whether they stand for a function's body.
    pub fn define_function(&self) -> bool {
        self.has(AttributeKind::SpirvInstruction) || self.has(AttributeKind::SpirvTypeDefinition)
    }
}

bitflags::bitflags! {
    /// What an attribute can be written on.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Subjects: u16 {
        const FUNCTION = 1;
        const GLOBAL = 1 << 1;
        const LOCAL = 1 << 2;
        const PARAMETER = 1 << 3;
        const FIELD = 1 << 4;
        const STRUCT = 1 << 5;
        const LOOP = 1 << 6;
        const BRANCH = 1 << 7;
        const ALIAS = 1 << 8;
        const STATEMENT = 1 << 9;
        const ANYTHING = Self::DECLARATION.bits() | Self::STATEMENT.bits();
        const DECLARATION = Self::VARIABLE.bits() | Self::FUNCTION.bits() | Self::STRUCT.bits() | Self::ALIAS.bits();
        const VARIABLE = Self::GLOBAL.bits() | Self::LOCAL.bits() | Self::PARAMETER.bits() | Self::FIELD.bits();
        const STAGE_VALUE = Self::FUNCTION.bits() | Self::PARAMETER.bits() | Self::FIELD.bits();
        /// Anything in the stdlib, and nothing outside it.
        const LIBRARY = 0;
    }
}

macro_rules! attribute_kinds {
    ($($kind:ident $name:literal $signature:literal $subjects:ident;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum AttributeKind { $($kind),* }

        impl AttributeKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Names without a namespace ignore letter case.
            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            /// A letter for each argument, a capital if it is optional: `i`nteger, `f`loat, `t`ext, `n`ame or
            /// `e`xpression.
            pub fn signature(self) -> &'static str {
                match self { $(Self::$kind => $signature),* }
            }

            pub(crate) fn subjects(self) -> Subjects {
                match self { $(Self::$kind => Subjects::$subjects),* }
            }
        }
    };
}

impl super::Function {
    /// The stage that `[shader]` gives.
    pub fn declared_stage(&self, names: &Interner) -> Option<Stage> {
        Stage::from_name(names.name(self.annotations.attributes.get(AttributeKind::Shader)?.text(0)?))
    }
}

impl AttributeKind {
    pub(crate) fn find(namespace: Option<&str>, name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| match namespace {
            None => kind.name().eq_ignore_ascii_case(name),
            Some(namespace) => {
                kind.name().strip_suffix(name).and_then(|rest| rest.strip_suffix("::")) == Some(namespace)
            }
        })
    }

    /// Whether shaders may write it, and not only the stdlib.
    pub fn is_public(self) -> bool {
        !self.subjects().is_empty()
    }

    /// Whether the last of several counts, as DXC has it for the attributes that place a variable.
    pub(crate) fn replaces_earlier(self) -> bool {
        use AttributeKind::*;
        matches!(
            self,
            Binding
                | CounterBinding
                | ConstantId
                | InputAttachmentIndex
                | ImageFormat
                | Location
                | BlendIndex
                | Builtin
                | Offset
        )
    }

    /// The strings that its argument may be, if only some.
    pub fn choices(self) -> &'static [&'static str] {
        match self {
            Self::Domain => &["tri", "quad", "isoline"],
            Self::Partitioning => &["integer", "pow2", "fractional_even", "fractional_odd"],
            Self::OutputTopology => &["point", "line", "triangle", "triangle_cw", "triangle_ccw"],
            Self::NodeLaunch => &["broadcasting", "coalescing", "thread"],
            _ => &[],
        }
    }
}

attribute_kinds! {
    NumThreads                   "numthreads"                            "iii"     FUNCTION;
    Shader                       "shader"                                "t"       FUNCTION;
    WaveSize                     "wavesize"                              "iII"     FUNCTION;
    GroupSharedLimit             "groupsharedlimit"                      "i"       FUNCTION;
    EarlyDepthStencil            "earlydepthstencil"                     ""        FUNCTION;
    RootSignature                "rootsignature"                         "t"       FUNCTION;
    WaveOpsIncludeHelperLanes    "waveopsincludehelperlanes"             ""        FUNCTION;
    MaximallyReconverges         "maximallyreconverges"                  ""        FUNCTION;
    QuadDerivatives              "quadderivatives"                       ""        FUNCTION;
    NoInline                     "noinline"                              ""        FUNCTION;
    ClipPlanes                   "clipplanes"                            "eEEEEE"  FUNCTION;
    Domain                       "domain"                                "t"       FUNCTION;
    Partitioning                 "partitioning"                          "t"       FUNCTION;
    OutputTopology               "outputtopology"                        "t"       FUNCTION;
    OutputControlPoints          "outputcontrolpoints"                   "i"       FUNCTION;
    PatchConstantFunction        "patchconstantfunc"                     "t"       FUNCTION;
    MaxTessFactor                "maxtessfactor"                         "f"       FUNCTION;
    MaxVertexCount               "maxvertexcount"                        "i"       FUNCTION;
    Instance                     "instance"                              "i"       FUNCTION;
    RayPayload                   "raypayload"                            ""        STRUCT;
    NoDiscard                    "nodiscard"                             ""        ANYTHING;
    WarnUnusedResult             "clang::warn_unused_result"             ""        ANYTHING;
    MaybeUnused                  "maybe_unused"                          ""        ANYTHING;
    Unroll                       "unroll"                                "I"       LOOP;
    Loop                         "loop"                                  ""        LOOP;
    FastOpt                      "fastopt"                               ""        LOOP;
    AllowUavCondition            "allow_uav_condition"                   ""        LOOP;
    Branch                       "branch"                                ""        BRANCH;
    Flatten                      "flatten"                               ""        BRANCH;
    ForceCase                    "forcecase"                             ""        BRANCH;
    Call                         "call"                                  ""        BRANCH;
    Binding                      "vk::binding"                           "iI"      GLOBAL;
    CounterBinding               "vk::counter_binding"                   "i"       GLOBAL;
    PushConstant                 "vk::push_constant"                     ""        GLOBAL;
    ConstantId                   "vk::constant_id"                       "i"       GLOBAL;
    InputAttachmentIndex         "vk::input_attachment_index"            "i"       GLOBAL;
    CombinedImageSampler         "vk::combinedImageSampler"              ""        GLOBAL;
    ShaderRecordNv               "vk::shader_record_nv"                  ""        GLOBAL;
    ShaderRecordExt              "vk::shader_record_ext"                 ""        GLOBAL;
    ImageFormat                  "vk::image_format"                      "t"       VARIABLE;
    Location                     "vk::location"                          "i"       STAGE_VALUE;
    BlendIndex                   "vk::index"                             "i"       STAGE_VALUE;
    Builtin                      "vk::builtin"                           "t"       STAGE_VALUE;
    Offset                       "vk::offset"                            "i"       FIELD;
    PostDepthCoverage            "vk::post_depth_coverage"               ""        FUNCTION;
    EarlyAndLateTests            "vk::early_and_late_tests"              ""        FUNCTION;
    DepthUnchanged               "vk::depth_unchanged"                   ""        FUNCTION;
    StencilRefUnchangedFront     "vk::stencil_ref_unchanged_front"       ""        FUNCTION;
    StencilRefGreaterEqualFront  "vk::stencil_ref_greater_equal_front"   ""        FUNCTION;
    StencilRefLessEqualFront     "vk::stencil_ref_less_equal_front"      ""        FUNCTION;
    StencilRefUnchangedBack      "vk::stencil_ref_unchanged_back"        ""        FUNCTION;
    StencilRefGreaterEqualBack   "vk::stencil_ref_greater_equal_back"    ""        FUNCTION;
    StencilRefLessEqualBack      "vk::stencil_ref_less_equal_back"       ""        FUNCTION;
    SpirvExecutionMode           "vk::spvexecutionmode"                  "i"       FUNCTION;
    SpirvInstruction             "vk::ext_instruction"                   "iT"      FUNCTION;
    SpirvTypeDefinition          "vk::ext_type_def"                      "ii"      FUNCTION;
    SpirvCapability              "vk::ext_capability"                    "i"       ANYTHING;
    SpirvExtension               "vk::ext_extension"                     "t"       ANYTHING;
    SpirvReference               "vk::ext_reference"                     ""        PARAMETER;
    SpirvLiteral                 "vk::ext_literal"                       ""        PARAMETER;
    SpirvDecoration              "vk::ext_decorate"                      "iIIIIII" DECLARATION;
    SpirvDecorationId            "vk::ext_decorate_id"                   "iEEEEEE" DECLARATION;
    SpirvDecorationText          "vk::ext_decorate_string"               "iTTTTTT" DECLARATION;
    SpirvStorageClass            "vk::ext_storage_class"                 "i"       VARIABLE;
    SpirvBuiltinInput            "vk::ext_builtin_input"                 "i"       GLOBAL;
    SpirvBuiltinOutput           "vk::ext_builtin_output"                "i"       GLOBAL;
    AliasedPointer               "vk::aliased_pointer"                   ""        VARIABLE;
    NodeLaunch                   "nodelaunch"                            "t"       FUNCTION;
    NodeIsProgramEntry           "nodeisprogramentry"                    ""        FUNCTION;
    NodeId                       "nodeid"                                "tI"      STAGE_VALUE;
    NodeRootArgumentsIndex       "nodelocalrootargumentstableindex"      "i"       FUNCTION;
    NodeShareInputOf             "nodeshareinputof"                      "tI"      FUNCTION;
    NodeDispatchGrid             "nodedispatchgrid"                      "iii"     FUNCTION;
    NodeMaxDispatchGrid          "nodemaxdispatchgrid"                   "iii"     FUNCTION;
    NodeMaxRecursionDepth        "nodemaxrecursiondepth"                 "i"       FUNCTION;
    NodeTrackInputSharing        "nodetrackrwinputsharing"               ""        STRUCT;
    NodeArraySize                "nodearraysize"                         "i"       PARAMETER;
    MaxRecords                   "maxrecords"                            "i"       PARAMETER;
    MaxRecordsSharedWith         "maxrecordssharedwith"                  "n"       PARAMETER;
    AllowSparseNodes             "allowsparsenodes"                      ""        PARAMETER;
    UnboundedSparseNodes         "unboundedsparsenodes"                  ""        PARAMETER;
    Subobject                    "subobject"                             ""        LIBRARY;
    Alias                        "alias"                                 "n"       LIBRARY;
    Reference                    "reference"                             ""        LIBRARY;
    Operands                     "operands"                              "t"       LIBRARY;
}
