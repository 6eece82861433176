//! Layouts, descriptor sets and shader stages, made from the generated descriptions alone.

use std::collections::BTreeMap;

use ash::{Device, vk};

use crate::Result;
use crate::gpu::Gpu;
use crate::reload::Reloaded;
use crate::shaders::{Binding, Shader};

/// For shaders that use one descriptor set.
pub struct Layout {
    pub pipeline: vk::PipelineLayout,
    /// The stages that have push constants.
    pub pushed_stages: vk::ShaderStageFlags,
    set: vk::DescriptorSetLayout,
    sizes: Vec<vk::DescriptorPoolSize>,
}

#[derive(Clone, Copy)]
pub enum Descriptor {
    Buffer(vk::Buffer),
    Image(vk::ImageView),
    Sampler(vk::Sampler),
}

impl Layout {
    pub fn new(gpu: &Gpu, shaders: &[&Shader]) -> Result<Self> {
        let (mut bindings, mut pushed) = (BTreeMap::new(), vk::PushConstantRange::default());
        for shader in shaders {
            let stages = vk::ShaderStageFlags::from_raw(shader.stages);
            for binding in shader.bindings {
                let new = vk::DescriptorSetLayoutBinding::default()
                    .binding(binding.binding)
                    .descriptor_type(vk::DescriptorType::from_raw(binding.descriptor_type))
                    .descriptor_count(binding.count);
                bindings.entry(binding.binding).or_insert(new).stage_flags |= stages;
            }
            if let Some((offset, size)) = shader.push_constants {
                pushed = pushed.stage_flags(pushed.stage_flags | stages).size(pushed.size.max(offset + size));
            }
        }
        let bindings: Vec<_> = bindings.into_values().collect();
        let size = |it: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: it.descriptor_type,
            descriptor_count: it.descriptor_count,
        };

        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let set = gpu.own(
            unsafe { gpu.device.create_descriptor_set_layout(&info, None)? },
            Device::destroy_descriptor_set_layout,
        );
        let (sets, ranges) = ([set], Vec::from_iter((pushed.size > 0).then_some(pushed)));
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
        let pipeline =
            gpu.own(unsafe { gpu.device.create_pipeline_layout(&info, None)? }, Device::destroy_pipeline_layout);
        Ok(Self { pipeline, pushed_stages: pushed.stage_flags, set, sizes: bindings.iter().map(size).collect() })
    }

    /// Makes a set of `descriptors`, and binds it for the commands that follow.
    pub fn bind(&self, gpu: &Gpu, point: vk::PipelineBindPoint, descriptors: &[(Binding, Descriptor)]) -> Result {
        let (device, layouts) = (&gpu.device, [self.set]);
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&self.sizes);
        let pool = gpu.own(unsafe { device.create_descriptor_pool(&info, None)? }, Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let sets = unsafe { device.allocate_descriptor_sets(&info)? };
        for &(binding, descriptor) in descriptors {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[0])
                .dst_binding(binding.binding)
                .descriptor_type(vk::DescriptorType::from_raw(binding.descriptor_type));
            let image = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
            let update = |write: vk::WriteDescriptorSet| unsafe { device.update_descriptor_sets(&[write], &[]) };
            match descriptor {
                Descriptor::Buffer(buffer) => {
                    update(write.buffer_info(&[vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }]));
                }
                Descriptor::Image(view) => update(write.image_info(&[image.image_view(view)])),
                Descriptor::Sampler(sampler) => update(write.image_info(&[image.sampler(sampler)])),
            }
        }
        unsafe { device.cmd_bind_descriptor_sets(gpu.commands, point, self.pipeline, 0, &sets, &[]) };
        Ok(())
    }
}

pub fn stage(gpu: &Gpu, reloaded: &Reloaded, shader: &Shader) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    let info = vk::ShaderModuleCreateInfo::default().code(reloaded.code(shader));
    let module = unsafe { gpu.device.create_shader_module(&info, None)? };
    Ok(vk::PipelineShaderStageCreateInfo::default()
        .module(gpu.own(module, Device::destroy_shader_module))
        .stage(vk::ShaderStageFlags::from_raw(shader.stages))
        .name(shader.entry_points[0]))
}

/// The shader's inputs one after another in one buffer, and the size of a vertex.
pub fn vertex_attributes(shader: &Shader) -> (Vec<vk::VertexInputAttributeDescription>, u32) {
    let (mut attributes, mut offset) = (Vec::new(), 0);
    for input in shader.vertex_inputs {
        for location in input.location..input.location + input.rows {
            let format = vk::Format::from_raw(input.format);
            attributes.push(vk::VertexInputAttributeDescription { location, binding: 0, format, offset });
            offset += input.size;
        }
    }
    (attributes, offset)
}
