//! A compute pass that makes the texture and its mip chain, and a pass that draws with it.

use ash::{Device, vk};

use crate::gpu::Gpu;
use crate::layout::{self, Descriptor, Layout};
use crate::reload::Reloaded;
use crate::shaders::{Shader, mipmap, mipmap_top_1, scene_pixel, scene_vertex};
use crate::{Result, scene};

const SIZE: vk::Extent2D = vk::Extent2D { width: scene::WIDTH, height: scene::HEIGHT };
const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const TEXTURE_SIZE: u32 = 256;

/// Four bytes for each pixel.
pub fn picture(gpu: &Gpu, reloaded: &Reloaded) -> Result<Vec<u8>> {
    let texture = make_texture(gpu, reloaded)?;
    let color = gpu.image(COLOR, SIZE, 1, vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC)?;
    let depth = gpu.image(DEPTH, SIZE, 1, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)?;
    let attachment = |view, clear_value| {
        vk::RenderingAttachmentInfo::default()
            .image_view(view)
            .image_layout(vk::ImageLayout::GENERAL)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .clear_value(clear_value)
    };
    let colors =
        [attachment(gpu.view(color, 0..1)?, vk::ClearValue { color: vk::ClearColorValue { float32: scene::SKY } })];
    let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
    let depth = attachment(gpu.view(depth, 0..1)?, far);
    let pass = vk::RenderingInfo::default().render_area(SIZE.into()).layer_count(1);
    unsafe { gpu.device.cmd_begin_rendering(gpu.commands, &pass.color_attachments(&colors).depth_attachment(&depth)) };
    draw(gpu, reloaded, texture)?;
    unsafe { gpu.device.cmd_end_rendering(gpu.commands) };
    gpu.barrier();

    let pixels = gpu.buffer(vk::BufferUsageFlags::TRANSFER_DST, &vec![0; (4 * SIZE.width * SIZE.height) as usize])?;
    let layers = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    let whole = [vk::BufferImageCopy::default().image_subresource(layers).image_extent(SIZE.into())];
    unsafe {
        gpu.device.cmd_copy_image_to_buffer(gpu.commands, color.handle, vk::ImageLayout::GENERAL, pixels.handle, &whole)
    };
    gpu.run(&pixels)
}

fn make_texture(gpu: &Gpu, reloaded: &Reloaded) -> Result<vk::ImageView> {
    let (size, levels) = (vk::Extent2D { width: TEXTURE_SIZE, height: TEXTURE_SIZE }, TEXTURE_SIZE.ilog2() + 1);
    let texture = gpu.image(COLOR, size, levels, vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::SAMPLED)?;
    let level = |level: u32| gpu.view(texture, level..level + 1).map(Descriptor::Image);
    let dispatch = |level: u32| {
        let [x, y, _] = mipmap::THREAD_GROUP_SIZE.map(|threads| (TEXTURE_SIZE >> level).div_ceil(threads));
        unsafe { gpu.device.cmd_dispatch(gpu.commands, x, y, 1) };
        gpu.barrier();
    };
    let point = vk::PipelineBindPoint::COMPUTE;
    use_compute_shader(gpu, reloaded, &mipmap_top_1::SHADER)?.bind(
        gpu,
        point,
        &[(mipmap_top_1::bindings::LEVEL, level(0)?)],
    )?;
    dispatch(0);
    let filter = use_compute_shader(gpu, reloaded, &mipmap::SHADER)?;
    for next in 1..levels {
        filter.bind(
            gpu,
            point,
            &[(mipmap::bindings::ABOVE, level(next - 1)?), (mipmap::bindings::LEVEL, level(next)?)],
        )?;
        dispatch(next);
    }
    gpu.view(texture, 0..levels)
}

fn use_compute_shader(gpu: &Gpu, reloaded: &Reloaded, shader: &Shader) -> Result<Layout> {
    let layout = Layout::new(gpu, &[shader])?;
    let info =
        vk::ComputePipelineCreateInfo::default().stage(layout::stage(gpu, reloaded, shader)?).layout(layout.pipeline);
    let made = unsafe { gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
    let pipeline = gpu.own(made.map_err(|error| error.1)?[0], Device::destroy_pipeline);
    unsafe { gpu.device.cmd_bind_pipeline(gpu.commands, vk::PipelineBindPoint::COMPUTE, pipeline) };
    Ok(layout)
}

fn draw(gpu: &Gpu, reloaded: &Reloaded, texture: vk::ImageView) -> Result {
    let (device, commands) = (&gpu.device, gpu.commands);
    let layout = use_graphics_shaders(gpu, reloaded, &scene_vertex::SHADER, &scene_pixel::SHADER)?;
    let trilinear = vk::SamplerCreateInfo::default()
        .mag_filter(vk::Filter::LINEAR)
        .min_filter(vk::Filter::LINEAR)
        .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
        .max_lod(vk::LOD_CLAMP_NONE);
    let sampler = gpu.own(unsafe { device.create_sampler(&trilinear, None)? }, Device::destroy_sampler);
    let frame = gpu.buffer(vk::BufferUsageFlags::UNIFORM_BUFFER, &scene::frame().to_bytes())?;
    let descriptors = [
        (scene_pixel::bindings::FRAME, Descriptor::Buffer(frame.handle)),
        (scene_pixel::bindings::ALBEDO, Descriptor::Image(texture)),
        (scene_pixel::bindings::TRILINEAR, Descriptor::Sampler(sampler)),
    ];
    layout.bind(gpu, vk::PipelineBindPoint::GRAPHICS, &descriptors)?;

    let cube = scene::cube();
    let bytes: Vec<_> = cube.as_flattened().as_flattened().iter().flat_map(|number| number.to_ne_bytes()).collect();
    let vertices = gpu.buffer(vk::BufferUsageFlags::VERTEX_BUFFER, &bytes)?;
    unsafe {
        device.cmd_bind_vertex_buffers(commands, 0, &[vertices.handle], &[0]);
        for placed in scene::boxes() {
            device.cmd_push_constants(commands, layout.pipeline, layout.pushed_stages, 0, &placed.to_bytes());
            device.cmd_draw(commands, cube.len() as u32, 1, 0, 0);
        }
    }
    Ok(())
}

fn use_graphics_shaders(gpu: &Gpu, reloaded: &Reloaded, vertex: &Shader, pixel: &Shader) -> Result<Layout> {
    let layout = Layout::new(gpu, &[vertex, pixel])?;
    let stages = [layout::stage(gpu, reloaded, vertex)?, layout::stage(gpu, reloaded, pixel)?];
    let (attributes, stride) = layout::vertex_attributes(vertex);
    let buffers = [vk::VertexInputBindingDescription::default().stride(stride)];
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&buffers)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewports = [vk::Viewport::default().width(SIZE.width as f32).height(SIZE.height as f32).max_depth(1.0)];
    let scissors = [SIZE.into()];
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS);
    let opaque = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
    let mut formats =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[COLOR]).depth_attachment_format(DEPTH);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout.pipeline)
        .push_next(&mut formats);
    let made = unsafe { gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    let pipeline = gpu.own(made.map_err(|error| error.1)?[0], Device::destroy_pipeline);
    unsafe { gpu.device.cmd_bind_pipeline(gpu.commands, vk::PipelineBindPoint::GRAPHICS, pipeline) };
    Ok(layout)
}
