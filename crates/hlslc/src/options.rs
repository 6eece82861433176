//! What the caller decides about a compilation.

use hlslc_ir::{MatrixOrder, Profile, ShaderModel, Stage, Target};
use hlslc_preprocess::WarningLevel;
use hlslc_source::LanguageVersion;

/// The settings that only SPIR-V has.
pub mod spirv {
    pub use hlslc_spirv::{
        BindingOptions, BufferLayout, DebugInfo, Denormals, LocationOptions, Options, RegisterBinding, Shift, Slot,
        TargetEnv,
    };
}

pub mod dxil;

pub(crate) const LATEST_MINOR: u8 = 10;

/// Each profile's prefix, its stage, its first minor version, and the value of `__SHADER_TARGET_STAGE`.
pub(crate) const PROFILES: [(&str, Option<Stage>, u8, u32); 9] = [
    ("ps", Some(Stage::Pixel), 0, 0),
    ("vs", Some(Stage::Vertex), 0, 1),
    ("gs", Some(Stage::Geometry), 0, 2),
    ("hs", Some(Stage::Hull), 0, 3),
    ("ds", Some(Stage::Domain), 0, 4),
    ("cs", Some(Stage::Compute), 0, 5),
    ("lib", None, 1, 6),
    ("ms", Some(Stage::Mesh), 5, 13),
    ("as", Some(Stage::Amplification), 5, 14),
];

/// The profile that `-T` spells as `name`. Shader models 4 and 5 stand for 6.0.
pub fn parse_profile(name: &str) -> Option<Profile> {
    let (prefix, model) = name.split_once('_')?;
    let &(_, stage, first_minor, _) = PROFILES.iter().find(|profile| profile.0 == prefix)?;
    let minor = match model {
        "4_0" | "4_1" | "5_0" | "5_1" => 0,
        "6_x" if stage.is_none() => Profile::OFFLINE_MINOR,
        _ => model.strip_prefix("6_")?.parse().ok().filter(|&minor| minor <= LATEST_MINOR)?,
    };
    (minor >= first_minor).then_some(Profile { stage, model: ShaderModel { major: 6, minor } })
}

/// What a compilation makes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Emit {
    #[default]
    Object,
    /// A container with nothing but the root signature that a macro holds (`-T rootsig_1_1`).
    RootSignature,
    /// `-P`.
    Preprocessed,
    Tokens,
    Ast,
    /// The IR before it is optimised.
    Ir,
    /// [`Output::analysis`](crate::Output::analysis), and the diagnostics of the front end.
    Analysis,
}

#[derive(Debug, Clone, Default)]
pub struct WarningOptions {
    /// `-no-warnings`.
    pub silent: bool,
    /// `-WX`.
    pub as_errors: bool,
    /// `-Weverything`: also the warnings that are off by default.
    pub everything: bool,
    /// `-Wname`, `-Wno-name` and `-Werror=name`. The last for a name holds.
    pub groups: Vec<(String, WarningLevel)>,
    /// `-Wno-error=name`.
    pub never_errors: Vec<String>,
}

/// The hint that DXIL gives a driver about an `if` that has neither `[branch]` nor `[flatten]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ControlFlow {
    /// `-Gfa`: as `[flatten]`.
    Avoid,
    /// `-Gfp`: as `[branch]`.
    Prefer,
}

/// Where the debug information of DXIL goes, besides [`Output::pdb`](crate::Output::pdb).
#[derive(Debug, Clone, Default)]
pub struct DxilDebug {
    /// Whether the container holds it too.
    pub is_embedded: bool,
    /// Without one, the PDB is named for the shader's hash.
    pub pdb_name: Option<String>,
}

/// [`Command::parse`](crate::Command::parse) fills these in from DXC's arguments.
#[derive(Debug, Clone)]
pub struct Options {
    pub target: Target,
    pub profile: Profile,
    /// A library has no use for it. For [`Emit::RootSignature`] it names the macro.
    pub entry_point: String,
    pub emit: Emit,
    /// For [`Emit::Analysis`] by a [`Compiler`](crate::Compiler): the file that matters. A function of another file may
    /// then come without its body, if nothing in this one reaches it and it has no diagnostics.
    pub analyzed_file: Option<String>,
    /// Whether to give the object as text too.
    pub listing: bool,
    /// Whether to fill in [`Output::interface`](crate::Output::interface).
    pub describe: bool,
    pub language: LanguageVersion,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub include_dirs: Vec<String>,
    pub ignore_line_directives: bool,
    /// `-flegacy-macro-expansion`.
    pub legacy_macro_expansion: bool,
    /// `-Gec`: uniforms may be written, and the semantics of Direct3D 9 are system values.
    pub is_backward_compatible: bool,
    pub has_16_bit_types: bool,
    /// The order of matrices in memory, where the source does not say.
    pub matrix_order: MatrixOrder,
    pub optimize: bool,
    /// `-Gis`.
    pub ieee_strict: bool,
    pub control_flow: Option<ControlFlow>,
    /// `-default-linkage`: whether a library exports functions that are not marked `export`. Only `lib_6_x` does so by default.
    pub exports_by_default: Option<bool>,
    /// `-exports`: if there are any, a library offers these alone.
    /// Each is `name` or `name,another=function`.
    pub exports: Vec<String>,
    pub exports_shaders_only: bool,
    /// Whether ray payloads have access qualifiers, as they do by default from shader model 6.7.
    pub payload_qualifiers: Option<bool>,
    /// `-rootsig-define`.
    pub root_signature_macro: Option<String>,
    pub warnings: WarningOptions,
    pub timings: bool,
    /// `-Zi` for DXIL. SPIR-V has [`spirv::Options::debug`].
    pub dxil_debug: Option<DxilDebug>,
    /// The flags to record in debug information.
    pub recorded_arguments: Vec<String>,
    pub spirv: spirv::Options,
    pub dxil: dxil::Options,
}

impl Options {
    /// DXC's defaults.
    pub fn new(target: Target, profile: Profile) -> Self {
        Self {
            target,
            profile,
            entry_point: "main".into(),
            emit: Emit::Object,
            analyzed_file: None,
            listing: false,
            describe: false,
            language: LanguageVersion::default(),
            defines: Vec::new(),
            include_dirs: Vec::new(),
            ignore_line_directives: false,
            legacy_macro_expansion: false,
            is_backward_compatible: false,
            has_16_bit_types: false,
            matrix_order: MatrixOrder::ColumnMajor,
            optimize: true,
            ieee_strict: false,
            control_flow: None,
            exports_by_default: None,
            payload_qualifiers: None,
            root_signature_macro: None,
            warnings: WarningOptions::default(),
            timings: false,
            dxil_debug: None,
            recorded_arguments: Vec::new(),
            exports: Vec::new(),
            exports_shaders_only: false,
            spirv: spirv::Options::default(),
            dxil: dxil::Options::default(),
        }
    }

    /// Whether the object holds the text, the lines or the command, so that equal tokens do not give equal objects.
    pub fn has_debug_info(&self) -> bool {
        self.dxil_debug.is_some() || self.spirv.debug != spirv::DebugInfo::default()
    }

    pub(crate) fn for_sema(&self) -> hlslc_sema::Options {
        let mut options = hlslc_sema::Options::new(self.target, self.profile);
        options.entry_point = self.profile.stage.map(|_| self.entry_point.clone());
        options.language = self.language;
        options.has_16_bit_types = self.has_16_bit_types;
        options.is_backward_compatible = self.is_backward_compatible;
        options.matrix_order = self.matrix_order;
        options.exports_by_default =
            self.exports_by_default.unwrap_or(self.profile.is_offline() || !self.exports.is_empty());
        options.has_payload_qualifiers = self.payload_qualifiers.unwrap_or(self.profile.model.minor >= 7);
        options.records_index = self.emit == Emit::Analysis;
        options
    }

    /// Finds settings that contradict each other.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        if self.emit == Emit::Preprocessed {
            return Ok(());
        }
        if self.has_16_bit_types && (self.profile.model.minor < 2 || self.language < LanguageVersion::V2018) {
            return Err("-enable-16bit-types needs shader model 6.2 and HLSL 2018, or later ones");
        }
        if self.payload_qualifiers == Some(true) && self.profile.model.minor < 6 {
            return Err("-enable-payload-qualifiers needs shader model 6.6 or later");
        }
        if (self.exports_by_default.is_some() || !self.exports.is_empty()) && self.profile.stage.is_some() {
            return Err("-default-linkage and -exports need a library profile");
        }
        if self.dxil.denormals != dxil::Denormals::Any && self.profile.model.minor < 2 {
            return Err("-denorm needs shader model 6.2 or later");
        }
        Ok(())
    }
}
