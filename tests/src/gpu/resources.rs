//! Buffers, images and samplers. Each has a mapped buffer, which is the resource itself or an image's staging copy.

use ash::Device;
use ash::vk::{self, DescriptorType, ImageLayout, ImageUsageFlags, ImageViewType};

use super::device::Job;
use crate::Result;
use crate::scene::{Image, RENDER_TARGET, Resource};

pub struct Allocation<'a> {
    pub resource: &'a Resource,
    pub buffer: MappedBuffer,
    /// The buffer that shaders see, and the one with the first contents. Both start as the mapped one.
    bound: vk::Buffer,
    source: vk::Buffer,
    texel_view: vk::BufferView,
    image: vk::Image,
    pub view: vk::ImageView,
    sampler: vk::Sampler,
}

impl<'a> Allocation<'a> {
    /// Makes the resource, and records the commands that fill it.
    pub fn new(job: &Job, resource: &'a Resource) -> Result<Self> {
        let buffer = MappedBuffer::new(job, &resource.contents(), vk::BufferUsageFlags::empty())?;
        let (texel_view, image, view, sampler) = <_>::default();
        let mut this =
            Self { resource, buffer, bound: buffer.handle, source: buffer.handle, texel_view, image, view, sampler };
        match (resource.ty, resource.image) {
            (_, Some(image)) => {
                this.make_image(job, image)?;
                this.upload(job, image);
            }
            (DescriptorType::SAMPLER, _) => {
                this.sampler =
                    job.own(unsafe { job.device.create_sampler(&resource.sampler, None) }, Device::destroy_sampler)?;
            }
            (DescriptorType::UNIFORM_TEXEL_BUFFER | DescriptorType::STORAGE_TEXEL_BUFFER, _) => {
                let info = vk::BufferViewCreateInfo::default()
                    .buffer(buffer.handle)
                    .format(resource.format())
                    .range(vk::WHOLE_SIZE);
                this.texel_view =
                    job.own(unsafe { job.device.create_buffer_view(&info, None) }, Device::destroy_buffer_view)?;
            }
            _ => {}
        }
        Ok(this)
    }

    /// Puts a buffer, and the first contents of any resource, in the device's own memory, so that neither a shader nor
    /// [`refill`](Self::refill) waits for the bus.
    pub fn move_to_device(&mut self, job: &Job) -> Result {
        let size = self.buffer.bytes.len();
        let local_buffer = || new_buffer(job, size, <_>::default(), vk::MemoryPropertyFlags::DEVICE_LOCAL);
        if matches!(self.resource.ty, DescriptorType::UNIFORM_BUFFER | DescriptorType::STORAGE_BUFFER) {
            self.bound = local_buffer()?.0;
            self.copy_source(job, self.bound);
        }
        if self.resource.is_changed_in_place() {
            let source = local_buffer()?.0;
            self.copy_source(job, source);
            self.source = source;
        }
        Ok(())
    }

    /// Records that a resource that has been moved to the device gets its first contents again.
    pub fn refill(&self, job: &Job) {
        match self.resource.image {
            Some(image) => self.upload(job, image),
            None => self.copy_source(job, self.bound),
        }
    }

    fn copy_source(&self, job: &Job, destination: vk::Buffer) {
        // NVIDIA's driver 580 corrupts its heap on one copy of several megabytes.
        const PIECE: usize = 1 << 16;
        let size = self.buffer.bytes.len();
        for start in (0..size).step_by(PIECE) {
            let (offset, size) = (start as u64, PIECE.min(size - start) as u64);
            let piece = vk::BufferCopy { src_offset: offset, dst_offset: offset, size };
            unsafe { job.device.cmd_copy_buffer(job.commands, self.source, destination, &[piece]) };
        }
    }

    fn whole_image(&self) -> vk::ImageSubresourceRange {
        let is_depth = self.resource.format() == vk::Format::D32_SFLOAT;
        vk::ImageSubresourceRange::default()
            .aspect_mask(if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR })
            .level_count(vk::REMAINING_MIP_LEVELS)
            .layer_count(vk::REMAINING_ARRAY_LAYERS)
    }

    fn make_image(&mut self, job: &Job, image: Image) -> Result {
        let (ty, flags) = match image.view {
            ImageViewType::TYPE_1D | ImageViewType::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, <_>::default()),
            ImageViewType::TYPE_3D => (vk::ImageType::TYPE_3D, <_>::default()),
            ImageViewType::CUBE | ImageViewType::CUBE_ARRAY => {
                (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE)
            }
            _ => (vk::ImageType::TYPE_2D, <_>::default()),
        };
        let usage = match self.resource.ty {
            RENDER_TARGET => ImageUsageFlags::COLOR_ATTACHMENT,
            DescriptorType::STORAGE_IMAGE => ImageUsageFlags::STORAGE,
            _ => ImageUsageFlags::SAMPLED,
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(ty)
            .format(self.resource.format())
            .extent(extent(image.size))
            .mip_levels(image.levels)
            .array_layers(image.layers)
            .samples(vk::SampleCountFlags::from_raw(image.samples))
            .usage(usage | ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST);
        unsafe {
            self.image = job.own(job.device.create_image(&info, None), Device::destroy_image)?;
            let needs = job.device.get_image_memory_requirements(self.image);
            let memory = job.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            job.device.bind_image_memory(self.image, memory, 0)?;
            let view = job.device.create_image_view(&self.view_info(image), None);
            self.view = job.own(view, Device::destroy_image_view)?;
        }
        Ok(())
    }

    pub fn view_info(&self, image: Image) -> vk::ImageViewCreateInfo<'static> {
        let view = vk::ImageViewCreateInfo::default().image(self.image).view_type(image.view);
        view.format(self.resource.format()).subresource_range(self.whole_image())
    }

    /// Where each level lies in the mapped buffer.
    fn regions(&self, image: Image) -> Vec<vk::BufferImageCopy> {
        let mut offset = 0;
        let region = |level| {
            let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.whole_image().aspect_mask);
            let region = vk::BufferImageCopy::default()
                .buffer_offset(offset as u64)
                .image_subresource(layers.mip_level(level).layer_count(image.layers))
                .image_extent(extent(image.level_size(level)));
            offset += image.texels(level) * self.resource.texel_bytes();
            region
        };
        (0..image.levels).map(region).collect()
    }

    fn upload(&self, job: &Job, image: Image) {
        let barriers = [vk::ImageMemoryBarrier2::default()
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .new_layout(ImageLayout::GENERAL)
            .image(self.image)
            .subresource_range(self.whole_image())];
        let (device, commands) = (job.device, job.commands);
        unsafe {
            device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&barriers));
            if image.samples == 1 {
                device.cmd_copy_buffer_to_image(
                    commands,
                    self.source,
                    self.image,
                    ImageLayout::GENERAL,
                    &self.regions(image),
                );
            } else {
                // Nothing can be copied to a multisampled image, so all of it gets the first texel.
                let mut uint32 = [0; 4];
                let contents = self.contents();
                uint32
                    .iter_mut()
                    .zip(contents.as_chunks().0)
                    .for_each(|(word, &bytes)| *word = u32::from_le_bytes(bytes));
                let color = vk::ClearColorValue { uint32 };
                device.cmd_clear_color_image(commands, self.image, ImageLayout::GENERAL, &color, &[self.whole_image()]);
            }
        }
    }

    /// Records the copy of an image back to its buffer.
    pub fn download(&self, job: &Job) {
        if let Some(image) = self.resource.image.filter(|image| image.samples == 1) {
            let regions = self.regions(image);
            unsafe {
                job.device.cmd_copy_image_to_buffer(
                    job.commands,
                    self.image,
                    ImageLayout::GENERAL,
                    self.buffer.handle,
                    &regions,
                )
            };
        }
    }

    /// What the buffer holds. The job must be alive, and not running.
    pub fn contents(&self) -> Vec<u8> {
        unsafe { (*self.buffer.bytes).to_vec() }
    }

    /// Puts the device address of `target` at the start of this buffer.
    pub fn point_to(&self, target: &Self) {
        let bytes = unsafe { &mut *self.buffer.bytes };
        bytes[..8].copy_from_slice(&target.buffer.address.to_le_bytes());
    }

    pub fn write_descriptor(&self, job: &Job, set: vk::DescriptorSet) {
        let buffer = [vk::DescriptorBufferInfo::default().buffer(self.bound).range(vk::WHOLE_SIZE)];
        let image = [vk::DescriptorImageInfo {
            sampler: self.sampler,
            image_view: self.view,
            image_layout: ImageLayout::GENERAL,
        }];
        let texels = [self.texel_view];
        // Vulkan reads only the list that the type calls for.
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(self.resource.binding)
            .dst_array_element(self.resource.index)
            .descriptor_type(self.resource.ty)
            .buffer_info(&buffer)
            .image_info(&image)
            .texel_buffer_view(&texels);
        unsafe { job.device.update_descriptor_sets(&[write], &[]) };
    }
}

fn extent([width, height, depth]: [u32; 3]) -> vk::Extent3D {
    vk::Extent3D { width, height, depth }
}

#[derive(Clone, Copy)]
pub struct MappedBuffer {
    handle: vk::Buffer,
    pub bytes: *mut [u8],
    pub address: vk::DeviceAddress,
}

impl MappedBuffer {
    /// A buffer for every ordinary use, and for `usage` too.
    pub fn new(job: &Job, contents: &[u8], usage: vk::BufferUsageFlags) -> Result<Self> {
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let (handle, memory) = new_buffer(job, contents.len(), usage, visible)?;
        unsafe {
            let mapped = job.device.map_memory(memory, 0, vk::WHOLE_SIZE, <_>::default())?.cast::<u8>();
            mapped.copy_from_nonoverlapping(contents.as_ptr(), contents.len());
            let address = job.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
            Ok(Self { handle, bytes: std::ptr::slice_from_raw_parts_mut(mapped, contents.len()), address })
        }
    }
}

fn new_buffer(
    job: &Job,
    size: usize,
    usage: vk::BufferUsageFlags,
    place: vk::MemoryPropertyFlags,
) -> Result<(vk::Buffer, vk::DeviceMemory)> {
    use vk::BufferUsageFlags as Usage;
    let usage = usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER;
    let usage = usage | Usage::UNIFORM_TEXEL_BUFFER | Usage::STORAGE_TEXEL_BUFFER | Usage::SHADER_DEVICE_ADDRESS;
    let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
    unsafe {
        let handle = job.own(job.device.create_buffer(&info, None), Device::destroy_buffer)?;
        let memory = job.allocate(job.device.get_buffer_memory_requirements(handle), place)?;
        job.device.bind_buffer_memory(handle, memory, 0)?;
        Ok((handle, memory))
    }
}
