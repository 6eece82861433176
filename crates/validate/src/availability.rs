//! Whether the target, the stage and the shader model have an instruction.

use crate::{Checked, Site, forbid};
use hlslc_ir::{ShaderModel, Stage, Target};
use hlslc_source::Code;

/// The model from which thread groups form quads.
const GROUP_DERIVATIVES: ShaderModel = ShaderModel { major: 6, minor: 6 };

pub fn check(site: &Site) -> Checked {
    let availability = site.module.availability(site.function, site.id);
    if let Some(only) = availability.only_on
        && only != site.target
        && site.module.fallback_for(site.function, site.id).is_none()
    {
        let format = if only == Target::Spirv { "SPIR-V" } else { "DXIL" };
        return forbid(Code::Target, format!("'{}' is only available in {format}", site.name()));
    }
    let is_direct3d = site.target == Target::Dxil;
    match site.stage() {
        stage if availability.stages.contains(stage) => {}
        Some(stage) => {
            return forbid(Code::Stage, format!("'{}' is not available in {} shaders", site.name(), stage.name()));
        }
        None if is_direct3d => {
            return forbid(Code::Stage, format!("'{}' is not available in an exported function", site.name()));
        }
        // SPIR-V leaves an export to be judged when it is linked.
        None => {}
    }
    // Vulkan has capabilities in place of shader models.
    if !is_direct3d {
        return Ok(());
    }
    let mut model = availability.model;
    if site.function.insts[site.id].op.takes_derivatives() && site.stage().is_some_and(Stage::has_group) {
        model = model.max(GROUP_DERIVATIVES);
    }
    if site.model < model {
        let ShaderModel { major, minor } = model;
        return forbid(Code::NeedsModel, format!("'{}' needs shader model {major}.{minor} or later", site.name()));
    }
    Ok(())
}
