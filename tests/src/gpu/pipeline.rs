//! Builds pipelines, and records a dispatch or a draw.

use std::ffi::CString;

use ash::Device;
use ash::vk::{self, PipelineBindPoint, ShaderStageFlags};

use super::Shader;
use super::device::Job;
use super::resources::Allocation;
use crate::Result;

/// The one descriptor set, filled in.
pub struct Bindings {
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
}

impl Bindings {
    pub fn new(job: &Job, allocations: &[&Allocation]) -> Result<Self> {
        let arrays = allocations.chunk_by(|a, b| a.resource.binding == b.resource.binding);
        let bindings: Vec<_> = arrays
            .map(|array| {
                let (first, count) = (array[0].resource, array.len() as u32);
                let binding =
                    vk::DescriptorSetLayoutBinding::default().binding(first.binding).descriptor_type(first.ty);
                binding.descriptor_count(count).stage_flags(ShaderStageFlags::ALL)
            })
            .collect();
        let size = |it: &&Allocation| vk::DescriptorPoolSize { ty: it.resource.ty, descriptor_count: 1 };
        let sizes: Vec<_> = allocations.iter().map(size).collect();
        let device = job.device;
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layouts =
                [job.own(device.create_descriptor_set_layout(&info, None), Device::destroy_descriptor_set_layout)?];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = job.own(device.create_descriptor_pool(&info, None), Device::destroy_descriptor_pool)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            allocations.iter().for_each(|allocation| allocation.write_descriptor(job, set));
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
            Ok(Self {
                layout: job.own(device.create_pipeline_layout(&info, None), Device::destroy_pipeline_layout)?,
                set,
            })
        }
    }

    fn bind(&self, job: &Job, point: PipelineBindPoint, made: Made) -> Result {
        let pipeline =
            job.own(made.map(|pipelines| pipelines[0]).map_err(|error| error.1), Device::destroy_pipeline)?;
        unsafe {
            job.device.cmd_bind_pipeline(job.commands, point, pipeline);
            job.device.cmd_bind_descriptor_sets(job.commands, point, self.layout, 0, &[self.set], &[]);
        }
        Ok(())
    }
}

type Made = std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

fn stage<'a>(job: &Job, shader: &Shader, entry: &'a CString) -> Result<vk::PipelineShaderStageCreateInfo<'a>> {
    let info = vk::ShaderModuleCreateInfo::default().code(&shader.code);
    let module = job.own(unsafe { job.device.create_shader_module(&info, None) }, Device::destroy_shader_module)?;
    Ok(vk::PipelineShaderStageCreateInfo::default().stage(shader.stage).module(module).name(entry))
}

pub fn dispatch(job: &Job, bindings: &Bindings, shader: &Shader, [x, y, z]: [u32; 3]) -> Result {
    let entry = CString::new(shader.entry)?;
    let info = vk::ComputePipelineCreateInfo::default().stage(stage(job, shader, &entry)?).layout(bindings.layout);
    unsafe {
        let made = job.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
        bindings.bind(job, PipelineBindPoint::COMPUTE, made)?;
        job.device.cmd_dispatch(job.commands, x, y, z);
    }
    Ok(())
}

/// Draws triangles, or patches of three points, with Direct3D's conventions: y points up and clockwise faces front.
pub fn draw(
    job: &Job,
    bindings: &Bindings,
    shaders: &[Shader],
    targets: &[&Allocation],
    [x, y, z]: [u32; 3],
) -> Result {
    let [width, height, _] = targets.first().and_then(|it| it.resource.image).ok_or("a draw needs a `target`")?.size;
    let area = [vk::Rect2D::from(vk::Extent2D { width, height })];
    let (width, height) = (width as f32, height as f32);
    let viewport = [vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }];
    let has = |stage| shaders.iter().any(|shader| shader.stage == stage);

    let entries = shaders.iter().map(|shader| Ok(CString::new(shader.entry)?)).collect::<Result<Vec<_>>>()?;
    let stages =
        shaders.iter().zip(&entries).map(|(shader, entry)| stage(job, shader, entry)).collect::<Result<Vec<_>>>()?;
    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(
        match has(ShaderStageFlags::TESSELLATION_CONTROL) {
            true => vk::PrimitiveTopology::PATCH_LIST,
            false => vk::PrimitiveTopology::TRIANGLE_LIST,
        },
    );
    let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3);
    let viewports = vk::PipelineViewportStateCreateInfo::default().viewports(&viewport).scissors(&area);
    let rasterization =
        vk::PipelineRasterizationStateCreateInfo::default().front_face(vk::FrontFace::CLOCKWISE).line_width(1.0);
    let multisample =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let writes = vec![
        vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        targets.len()
    ];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
    let formats: Vec<_> = targets.iter().map(|target| target.resource.format()).collect();
    let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&vertex_input)
        .input_assembly_state(&assembly)
        .tessellation_state(&tessellation)
        .viewport_state(&viewports)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .color_blend_state(&blend)
        .layout(bindings.layout)
        .push_next(&mut rendering);

    let attachment = vk::RenderingAttachmentInfo::default().image_layout(vk::ImageLayout::GENERAL);
    let attachments: Vec<_> = targets.iter().map(|target| attachment.image_view(target.view)).collect();
    let pass = vk::RenderingInfo::default().render_area(area[0]).layer_count(1).color_attachments(&attachments);
    unsafe {
        let made = job.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        bindings.bind(job, PipelineBindPoint::GRAPHICS, made)?;
        job.device.cmd_begin_rendering(job.commands, &pass);
        if has(ShaderStageFlags::MESH_EXT) {
            job.mesh_shading().cmd_draw_mesh_tasks(job.commands, x, y, z);
        } else {
            job.device.cmd_draw(job.commands, x, y, 0, 0);
        }
        job.device.cmd_end_rendering(job.commands);
    }
    Ok(())
}
