//! The calls that a target refuses. `docs/vulkan.md` and `docs/direct3d.md` tell users of them.

use super::call::Call;
use crate::directives::Target;

pub fn is_lacked(target: Target, call: &Call) -> bool {
    let Call { owner, name, parameters, .. } = call;
    let has = |parameter: &str| parameters.iter().any(|name| name == parameter);
    match target {
        Target::Dxil => owner.starts_with("vk::") || name.starts_with("vk::"),
        Target::Spirv => {
            let is_direct3d_object = owner.starts_with("dx::") || owner.starts_with("Feedback");
            let is_direct3d_function = name.starts_with("dx::")
                || name.starts_with("GetRenderTargetSample")
                || ["GatherCmpGreen", "GatherCmpBlue", "GatherCmpAlpha"].contains(&name.as_str());
            let is_untyped_buffer = owner.contains("Structured") || owner.contains("ByteAddress");
            let is_float_exchange = owner.is_empty() && name.ends_with("FloatBitwise");
            is_direct3d_object || is_direct3d_function || is_untyped_buffer && has("status") || is_float_exchange
        }
    }
}
