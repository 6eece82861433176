//! Reads a DXIL container on standard input and writes SPIR-V to standard output.
//!
//! A register's space is its descriptor set, and its binding is its number plus the shift of its class. The harness
//! gives the compiler the same shifts, so one descriptor set serves both targets.

#[path = "../../src/shifts.rs"]
mod shifts;

use std::ffi::c_void;
use std::io::{Read, Write};
use std::ptr;

use dxil_spirv_sys::*;

fn place(register: &dxil_spv_d3d_binding, shift: u32) -> dxil_spv_vulkan_binding {
    let is_storage_buffer = [
        dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_RAW_BUFFER,
        dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_STRUCTURED_BUFFER,
    ]
    .contains(&register.kind);
    let mut place = dxil_spv_vulkan_binding::default();
    (place.set, place.binding) = (register.register_space, register.register_index + shift);
    if is_storage_buffer {
        place.descriptor_type = dxil_spv_vulkan_descriptor_type_DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
    }
    place
}

/// Installs a callback that answers the translator's question `$register` by filling in `$out`.
macro_rules! remap {
    ($install:ident($converter:expr, |$register:ident: $input:ty, $out:ident: $output:ty| $body:expr)) => {{
        unsafe extern "C" fn callback(_: *mut c_void, register: *const $input, out: *mut $output) -> dxil_spv_bool {
            // SAFETY: the translator passes a valid question and room for the answer.
            let ($register, $out) = unsafe { (&*register, &mut *out) };
            $body;
            true.into()
        }
        $install($converter, Some(callback), ptr::null_mut())
    }};
}

/// Sets an option, whose struct starts with its tag.
macro_rules! option {
    ($converter:expr, $tag:ident, $option:ident { $($field:ident),* }) => {{
        let mut option = $option::default();
        option.base.type_ = $tag;
        $(option.$field = 1;)*
        dxil_spv_converter_add_option($converter, &raw const option as _)
    }};
}

fn succeed(result: dxil_spv_result, step: &str) -> Result<(), String> {
    (result == dxil_spv_result_DXIL_SPV_SUCCESS).then_some(()).ok_or_else(|| format!("dxil-spirv cannot {step}"))
}

/// The translator's objects are never freed, since the process translates once.
fn translate(container: &[u8]) -> Result<&'static [u8], String> {
    let (mut blob, mut converter, mut module) = (ptr::null_mut(), ptr::null_mut(), dxil_spv_compiled_spirv::default());
    // SAFETY: each handle is used only after the call that makes it has succeeded.
    unsafe {
        succeed(dxil_spv_parse_dxil_blob(container.as_ptr().cast(), container.len(), &mut blob), "read the container")?;
        succeed(dxil_spv_create_converter(blob, &mut converter), "start")?;
        #[rustfmt::skip]
        let options = [
            option!(converter, dxil_spv_option_DXIL_SPV_OPTION_SSBO_ALIGNMENT,
                dxil_spv_option_ssbo_alignment { alignment }),
            option!(converter, dxil_spv_option_DXIL_SPV_OPTION_SCALAR_BLOCK_LAYOUT,
                dxil_spv_option_scalar_block_layout { supported }),
            option!(converter, dxil_spv_option_DXIL_SPV_OPTION_TYPED_UAV_READ_WITHOUT_FORMAT,
                dxil_spv_option_typed_uav_read_without_format { supported }),
            option!(converter, dxil_spv_option_DXIL_SPV_OPTION_SHADER_DEMOTE_TO_HELPER,
                dxil_spv_option_shader_demote_to_helper { supported }),
            option!(converter, dxil_spv_option_DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES,
                dxil_spv_option_compute_shader_derivatives { supports_khr }),
            option!(converter, dxil_spv_option_DXIL_SPV_OPTION_QUAD_CONTROL_RECONVERGENCE,
                dxil_spv_option_quad_control_reconvergence {
                    supports_quad_control, supports_maximal_reconvergence, force_maximal_reconvergence
                }),
        ];
        options.into_iter().try_for_each(|result| succeed(result, "take an option"))?;

        remap!(dxil_spv_converter_set_cbv_remapper(
            converter,
            |register: dxil_spv_d3d_binding, out: dxil_spv_cbv_vulkan_binding| {
                out.vulkan.uniform_binding = place(register, shifts::B)
            }
        ));
        remap!(dxil_spv_converter_set_srv_remapper(
            converter,
            |register: dxil_spv_d3d_binding, out: dxil_spv_srv_vulkan_binding| {
                out.buffer_binding = place(register, shifts::T)
            }
        ));
        remap!(dxil_spv_converter_set_sampler_remapper(
            converter,
            |register: dxil_spv_d3d_binding, out: dxil_spv_vulkan_binding| *out = place(register, shifts::S)
        ));
        remap!(dxil_spv_converter_set_uav_remapper(
            converter,
            |register: dxil_spv_uav_d3d_binding, out: dxil_spv_uav_vulkan_binding| {
                out.buffer_binding = place(&register.d3d_binding, shifts::U);
                out.counter_binding = place(&register.d3d_binding, shifts::COUNTER)
            }
        ));

        succeed(dxil_spv_converter_run(converter), "translate the shader")?;
        succeed(dxil_spv_converter_get_compiled_spirv(converter, &mut module), "finish the module")?;
        Ok(std::slice::from_raw_parts(module.data.cast(), module.size))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut container = Vec::new();
    std::io::stdin().read_to_end(&mut container)?;
    Ok(std::io::stdout().write_all(translate(&container)?)?)
}
