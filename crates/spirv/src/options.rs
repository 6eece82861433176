//! Every `-fvk-*` and `-fspv-*` setting.

pub use hlslc_interface::vulkan::{BindingOptions, BufferLayout, LocationOptions, RegisterBinding, Shift, Slot};
pub use hlslc_ir::Denormals;
use hlslc_ir::MatrixOrder;

/// `-fspv-target-env`. Later environments compare greater.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetEnv {
    #[default]
    Vulkan1_0,
    Vulkan1_1,
    Vulkan1_1Spirv1_4,
    Universal1_5,
    Vulkan1_2,
    Vulkan1_3,
    Vulkan1_4,
}

impl TargetEnv {
    /// Each environment with its name and the minor version of its SPIR-V.
    const TABLE: [(Self, &'static str, u32); 7] = [
        (Self::Vulkan1_0, "vulkan1.0", 0),
        (Self::Vulkan1_1, "vulkan1.1", 3),
        (Self::Vulkan1_1Spirv1_4, "vulkan1.1spirv1.4", 4),
        (Self::Universal1_5, "universal1.5", 5),
        (Self::Vulkan1_2, "vulkan1.2", 5),
        (Self::Vulkan1_3, "vulkan1.3", 6),
        (Self::Vulkan1_4, "vulkan1.4", 6),
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::TABLE.into_iter().map(|row| row.0)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|env| env.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    /// The N of SPIR-V 1.N, which is also `__SPIRV_MINOR_VERSION__`.
    pub fn spirv_minor(self) -> u32 {
        Self::TABLE[self as usize].2
    }
}

/// What `-Zi` and `-fspv-debug=` ask for. `-Zi` alone is `file`, `source`, `line` and `tool`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DebugInfo {
    pub file: bool,
    /// Embeds the text of the files.
    pub source: bool,
    pub line: bool,
    /// Records the command line.
    pub tool: bool,
    /// `rich` and `vulkan`: the `NonSemantic.Shader.DebugInfo.100` instructions.
    pub rich: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    pub target_env: TargetEnv,
    pub layout: BufferLayout,
    pub bindings: BindingOptions,
    pub locations: LocationOptions,
    pub debug: DebugInfo,
    pub denormals: Denormals,
    /// Each `-fspv-extension`, where `KHR` stands for all of Khronos's. None allows every extension.
    pub extensions: Vec<String>,
    /// `-fspv-entrypoint-name`.
    pub entry_point_name: Option<String>,
    /// `-fspv-max-id`.
    pub max_id: Option<u32>,
    /// `-fvk-invert-y`.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`.
    pub invert_w: bool,
    /// `-fvk-support-nonzero-base-instance`.
    pub subtract_base_instance: bool,
    /// `-fvk-support-nonzero-base-vertex`.
    pub subtract_base_vertex: bool,
    /// `-fspv-reflect`.
    pub reflect: bool,
    /// `-fspv-preserve-bindings`.
    pub preserve_bindings: bool,
    /// `-fspv-preserve-interface`.
    pub preserve_interface: bool,
    /// `-fspv-enable-maximal-reconvergence`.
    pub maximal_reconvergence: bool,
    /// `-fspv-use-vulkan-memory-model`.
    pub vulkan_memory_model: bool,
    /// `-fspv-use-unknown-image-format`.
    pub unknown_image_format: bool,
    /// `-fspv-use-legacy-buffer-matrix-order`: matrices in byte-address buffers are row-major.
    pub legacy_buffer_matrix_order: bool,
    /// `-Vd`: inline SPIR-V is written as it is given.
    pub trusts_inline: bool,
    /// `-ffinite-math-only`: `min`, `max` and `clamp` need not handle NaN.
    pub finite_math_only: bool,
}

/// What the writer needs to know of the compilation, beyond the settings for SPIR-V.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    /// `-Od` or `-O0`.
    pub skip_optimization: bool,
    /// `-Gis`: no arithmetic is contracted.
    pub ieee_strict: bool,
    /// Whether to tell where everything was placed.
    pub wants_assignments: bool,
    /// The command line, for [`DebugInfo::tool`].
    pub arguments: &'a [String],
}

impl Options {
    /// Of every matrix in a byte-address buffer.
    pub fn raw_matrix_order(&self) -> MatrixOrder {
        if self.legacy_buffer_matrix_order { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor }
    }

    /// Whether `-fspv-extension` names this extension, by itself or as one of Khronos's.
    pub(crate) fn lists(&self, name: &str) -> bool {
        self.extensions.iter().any(|listed| listed == name || listed == "KHR" && name.starts_with("SPV_KHR_"))
    }

    /// The portable extension needs SPIR-V 1.4.
    pub(crate) fn uses_nvidia_mesh(&self) -> bool {
        !self.lists("SPV_EXT_mesh_shader") && (self.target_env.spirv_minor() < 4 || self.lists("SPV_NV_mesh_shader"))
    }

    pub(crate) fn uses_nvidia_rays(&self) -> bool {
        self.lists("SPV_NV_ray_tracing")
    }
}
