//! Builds pipelines, and records a dispatch or a draw.

use std::ffi::CString;

use ash::Device;
use ash::vk::{self, PipelineBindPoint, ShaderStageFlags};

use super::Shader;
use super::device::Job;
use super::resources::Allocation;
use crate::Result;
use crate::scene::{RENDER_TARGET, Resource, Scene};

/// A pipeline with one descriptor set.
pub struct Pipeline {
    pipeline: vk::Pipeline,
    point: PipelineBindPoint,
    layout: vk::PipelineLayout,
    set_layouts: [vk::DescriptorSetLayout; 1],
}

impl Pipeline {
    pub fn new(job: &Job, scene: &Scene, shaders: &[Shader]) -> Result<Self> {
        let set_layouts = [set_layout(job, scene)?];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
        let layout =
            job.own(unsafe { job.device.create_pipeline_layout(&info, None) }, Device::destroy_pipeline_layout)?;
        let entries =
            shaders.iter().map(|shader| Ok(CString::new(shader.entry.as_str())?)).collect::<Result<Vec<_>>>()?;
        let stages = shaders
            .iter()
            .zip(&entries)
            .map(|(shader, entry)| stage(job, shader, entry))
            .collect::<Result<Vec<_>>>()?;
        let (point, pipeline) = if scene.earlier_stages.is_empty() {
            let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
            let made = unsafe { job.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
            (PipelineBindPoint::COMPUTE, own_pipeline(job, made)?)
        } else {
            (PipelineBindPoint::GRAPHICS, graphics_pipeline(job, scene, &stages, layout)?)
        };
        Ok(Self { pipeline, point, layout, set_layouts })
    }

    /// Records that the pipeline is used with these resources.
    pub fn bind(&self, job: &Job, allocations: &[&Allocation]) -> Result {
        let size = |it: &&Allocation| vk::DescriptorPoolSize { ty: it.resource.ty, descriptor_count: 1 };
        let sizes: Vec<_> = allocations.iter().map(size).collect();
        let device = job.device;
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = job.own(device.create_descriptor_pool(&info, None), Device::destroy_descriptor_pool)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&self.set_layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            allocations.iter().for_each(|allocation| allocation.write_descriptor(job, set));
            device.cmd_bind_pipeline(job.commands, self.point, self.pipeline);
            device.cmd_bind_descriptor_sets(job.commands, self.point, self.layout, 0, &[set], &[]);
        }
        Ok(())
    }
}

fn set_layout(job: &Job, scene: &Scene) -> Result<vk::DescriptorSetLayout> {
    let arrays = scene.resources.chunk_by(|a, b| a.binding == b.binding && a.ty == b.ty);
    let bindings = arrays.filter(|array| array[0].ty != RENDER_TARGET).map(|array| {
        let binding = vk::DescriptorSetLayoutBinding::default().binding(array[0].binding).descriptor_type(array[0].ty);
        binding.descriptor_count(array.len() as u32).stage_flags(ShaderStageFlags::ALL)
    });
    let bindings: Vec<_> = bindings.collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    job.own(unsafe { job.device.create_descriptor_set_layout(&info, None) }, Device::destroy_descriptor_set_layout)
}

type Made = std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

pub fn own_pipeline(job: &Job, made: Made) -> Result<vk::Pipeline> {
    job.own(made.map(|pipelines| pipelines[0]).map_err(|error| error.1), Device::destroy_pipeline)
}

pub fn stage<'a>(job: &Job, shader: &Shader, entry: &'a CString) -> Result<vk::PipelineShaderStageCreateInfo<'a>> {
    let info = vk::ShaderModuleCreateInfo::default().code(&shader.code);
    let module = job.own(unsafe { job.device.create_shader_module(&info, None) }, Device::destroy_shader_module)?;
    Ok(vk::PipelineShaderStageCreateInfo::default().stage(shader.stage).module(module).name(entry))
}

fn render_targets(scene: &Scene) -> impl Iterator<Item = &Resource> {
    scene.resources.iter().filter(|resource| resource.ty == RENDER_TARGET)
}

fn render_area(scene: &Scene) -> Result<vk::Rect2D> {
    let [width, height, _] =
        render_targets(scene).next().and_then(|it| it.image).ok_or("a draw needs a `target`")?.size;
    Ok(vk::Extent2D { width, height }.into())
}

/// For triangles, or patches of three points, with Direct3D's conventions: y points up and clockwise faces front.
fn graphics_pipeline(
    job: &Job,
    scene: &Scene,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let area = [render_area(scene)?];
    let [width, height] = [area[0].extent.width, area[0].extent.height].map(|length| length as f32);
    let viewport = [vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }];
    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(
        match stages.iter().any(|stage| stage.stage == ShaderStageFlags::TESSELLATION_CONTROL) {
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
    let formats: Vec<_> = render_targets(scene).map(Resource::format).collect();
    let writes = vec![
        vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        formats.len()
    ];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
    let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&vertex_input)
        .input_assembly_state(&assembly)
        .tessellation_state(&tessellation)
        .viewport_state(&viewports)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .color_blend_state(&blend)
        .layout(layout)
        .push_next(&mut rendering);
    own_pipeline(job, unsafe { job.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) })
}

pub fn dispatch(job: &Job, [x, y, z]: [u32; 3]) {
    unsafe { job.device.cmd_dispatch(job.commands, x, y, z) };
}

pub fn draw(job: &Job, scene: &Scene, shaders: &[Shader], targets: &[&Allocation]) -> Result {
    let [x, y, z] = scene.counts;
    let attachment = vk::RenderingAttachmentInfo::default().image_layout(vk::ImageLayout::GENERAL);
    let attachments: Vec<_> = targets.iter().map(|target| attachment.image_view(target.view)).collect();
    let pass =
        vk::RenderingInfo::default().render_area(render_area(scene)?).layer_count(1).color_attachments(&attachments);
    unsafe {
        job.device.cmd_begin_rendering(job.commands, &pass);
        if shaders.iter().any(|shader| shader.stage == ShaderStageFlags::MESH_EXT) {
            job.mesh_shading().cmd_draw_mesh_tasks(job.commands, x, y, z);
        } else {
            job.device.cmd_draw(job.commands, x, y, 0, 0);
        }
        job.device.cmd_end_rendering(job.commands);
    }
    Ok(())
}
