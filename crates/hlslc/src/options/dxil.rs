//! The settings that only DXIL has.

pub use hlslc_ir::Denormals;

#[derive(Debug, Clone, Default)]
pub struct Options {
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
    /// `-force-rootsig-ver rootsig_1_0`; the default is 1.1.
    pub root_signature_1_0: bool,
    /// `-Qstrip_rootsignature`.
    pub strips_root_signature: bool,
    /// `-Qstrip_reflect`.
    pub strips_reflection: bool,
    /// `-Vd`: the container's digest is left blank.
    pub skips_signing: bool,
    /// Whether to fill in [`Output::reflection`](crate::Output::reflection).
    pub wants_reflection: bool,
    /// `-Zss`: the hash covers the source as well as the code.
    pub hashes_source: bool,
    /// `-Zsb`: the container names a PDB even without debug information.
    pub names_pdb: bool,
    /// `-Zs`: the PDB has the sources and the arguments, from which a debugger rebuilds the rest.
    pub has_slim_pdb: bool,
    /// `-Qpdb_in_private`: the container holds the PDB as its private data.
    pub keeps_pdb_in_private: bool,
}

impl Options {
    /// A shader's hash as `-Fsh` writes it: after a word that says whether it covers the source.
    pub fn hash_record(&self, hash: [u8; 16]) -> Vec<u8> {
        [&u32::from(self.hashes_source).to_le_bytes()[..], &hash].concat()
    }

    /// The back end's options, with the defaults for those that the rest of a compilation decides.
    pub(crate) fn for_backend(&self, profile: hlslc_ir::Profile) -> hlslc_dxil::Options {
        hlslc_dxil::Options {
            all_resources_bound: self.all_resources_bound,
            resources_may_alias: self.resources_may_alias,
            packs_optimally: self.packs_optimally,
            denormals: self.denormals,
            auto_binding_space: self.auto_binding_space,
            reserves_unused_registers: self.reserves_unused_registers,
            root_signature_1_0: self.root_signature_1_0,
            strips_root_signature: self.strips_root_signature,
            strips_reflection: self.strips_reflection,
            skips_signing: self.skips_signing,
            wants_reflection: self.wants_reflection,
            hashes_source: self.hashes_source,
            names_pdb: self.names_pdb,
            has_slim_pdb: self.has_slim_pdb,
            keeps_pdb_in_private: self.keeps_pdb_in_private,
            ..hlslc_dxil::Options::new(profile)
        }
    }
}
