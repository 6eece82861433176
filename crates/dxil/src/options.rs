//! What the caller decides about the output.

pub use hlslc_ir::Denormals;
use hlslc_ir::Profile;
use hlslc_source::Span;

#[derive(Debug, Clone)]
pub struct Options {
    pub profile: Profile,
    /// `-enable-16bit-types`.
    pub has_16_bit_types: bool,
    /// `-Od`: tells the driver not to optimise either.
    pub skips_optimization: bool,
    /// `-Gis`: no float operation is marked as fast.
    pub is_ieee_strict: bool,
    /// `-all-resources-bound`.
    pub all_resources_bound: bool,
    /// `-res-may-alias`.
    pub resources_may_alias: bool,
    /// `-pack-optimized`; the default is `-pack-prefix-stable`.
    pub packs_optimally: bool,
    pub denormals: Denormals,
    /// `-auto-binding-space`. A library's resources get no registers without it.
    pub auto_binding_space: Option<u32>,
    /// `-flegacy-resource-reservation`: unused resources keep their explicit registers from others.
    pub reserves_unused_registers: bool,
    /// The text of the macro that `-rootsig-define` names. It replaces the entry point's attribute.
    pub root_signature: Option<(String, Span)>,
    /// `-force-rootsig-ver rootsig_1_0`; the default is 1.1.
    pub root_signature_1_0: bool,
    /// `-Qstrip_rootsignature`.
    pub strips_root_signature: bool,
    /// `-Qstrip_reflect`.
    pub strips_reflection: bool,
    /// `-Vd`: the container's digest is left blank.
    pub skips_signing: bool,
    /// `-Fre`.
    pub wants_reflection: bool,
    /// `-Zi`.
    pub debug: Option<crate::container::DebugOptions>,
    /// `-Zss`: with [`Options::debug`], the shader's hash covers its source as well as its code.
    pub hashes_source: bool,
    /// `-Zsb`: the container names a PDB after the shader's hash, even without [`Options::debug`].
    pub names_pdb: bool,
    /// `-Zs`: the PDB has the sources and the arguments, from which a debugger rebuilds the rest.
    pub has_slim_pdb: bool,
    /// `-Qpdb_in_private`: the container holds the PDB as its private data.
    pub keeps_pdb_in_private: bool,
    /// Whether to tell where everything was placed.
    pub wants_assignments: bool,
}

impl Options {
    /// The defaults for `profile`.
    pub fn new(profile: Profile) -> Self {
        Self {
            profile,
            has_16_bit_types: false,
            skips_optimization: false,
            is_ieee_strict: false,
            all_resources_bound: false,
            resources_may_alias: false,
            packs_optimally: false,
            denormals: Denormals::Any,
            auto_binding_space: None,
            reserves_unused_registers: false,
            root_signature: None,
            root_signature_1_0: false,
            strips_root_signature: false,
            strips_reflection: false,
            skips_signing: false,
            wants_reflection: false,
            debug: None,
            hashes_source: false,
            names_pdb: false,
            has_slim_pdb: false,
            keeps_pdb_in_private: false,
            wants_assignments: false,
        }
    }
}
