//! A Vulkan 1.3 device with one command buffer, which is recorded and run once.
//!
//! Every image stays in the general layout, and every barrier waits for everything.

use std::cell::RefCell;

use ash::{Device, Entry, Instance, vk};

use crate::Result;

type Destroy<T> = unsafe fn(&Device, T, Option<&vk::AllocationCallbacks>);
type Cleanup = Box<dyn FnOnce(&Device)>;

pub struct Gpu {
    pub device: Device,
    /// Recording from the start.
    pub commands: vk::CommandBuffer,
    queue: vk::Queue,
    memory: vk::PhysicalDeviceMemoryProperties,
    cleanups: RefCell<Vec<Cleanup>>,
    instance: Instance,
    _loader: Entry,
}

/// Memory that the host can reach.
pub struct Buffer {
    pub handle: vk::Buffer,
    start: *mut u8,
    size: usize,
}

#[derive(Clone, Copy)]
pub struct Image {
    pub handle: vk::Image,
    pub format: vk::Format,
}

impl Gpu {
    /// The validation layers print what they find.
    pub fn new(validates: bool) -> Result<Self> {
        let loader = unsafe { Entry::load()? };
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let layers = Vec::from_iter(validates.then_some(c"VK_LAYER_KHRONOS_validation".as_ptr()));
        let info = vk::InstanceCreateInfo::default().application_info(&application).enabled_layer_names(&layers);
        let instance = unsafe { loader.create_instance(&info, None)? };

        let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let found = unsafe { instance.enumerate_physical_devices()? }.into_iter().find_map(|physical| {
            let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
            Some((physical, families.iter().position(|family| family.queue_flags.contains(wanted))? as u32))
        });
        let (physical, family) = found.ok_or("no Vulkan device can draw")?;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let mut features = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
        unsafe {
            let device = instance.create_device(physical, &info, None)?;
            let pool =
                device.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            let (queue, memory) =
                (device.get_device_queue(family, 0), instance.get_physical_device_memory_properties(physical));
            let gpu = Self { device, commands, queue, memory, cleanups: RefCell::default(), instance, _loader: loader };
            gpu.own(pool, Device::destroy_command_pool);
            Ok(gpu)
        }
    }

    /// Destroys `object` with the device.
    pub fn own<T: Copy + 'static>(&self, object: T, destroy: Destroy<T>) -> T {
        self.cleanups.borrow_mut().push(Box::new(move |device| unsafe { destroy(device, object, None) }));
        object
    }

    pub fn buffer(&self, usage: vk::BufferUsageFlags, bytes: &[u8]) -> Result<Buffer> {
        let info = vk::BufferCreateInfo::default().usage(usage).size(bytes.len() as u64);
        let reachable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let handle = self.own(self.device.create_buffer(&info, None)?, Device::destroy_buffer);
            let memory = self.allocate(self.device.get_buffer_memory_requirements(handle), reachable)?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let start = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            start.copy_from(bytes.as_ptr(), bytes.len());
            Ok(Buffer { handle, start, size: bytes.len() })
        }
    }

    pub fn image(
        &self,
        format: vk::Format,
        size: vk::Extent2D,
        levels: u32,
        usage: vk::ImageUsageFlags,
    ) -> Result<Image> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(size.into())
            .mip_levels(levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        unsafe {
            let image =
                Image { handle: self.own(self.device.create_image(&info, None)?, Device::destroy_image), format };
            let needs = self.device.get_image_memory_requirements(image.handle);
            self.device.bind_image_memory(image.handle, self.allocate(needs, vk::MemoryPropertyFlags::empty())?, 0)?;
            let barriers = [vk::ImageMemoryBarrier2::default()
                .image(image.handle)
                .new_layout(vk::ImageLayout::GENERAL)
                .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
                .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
                .subresource_range(image.range(0..levels))];
            self.device
                .cmd_pipeline_barrier2(self.commands, &vk::DependencyInfo::default().image_memory_barriers(&barriers));
            Ok(image)
        }
    }

    pub fn view(&self, image: Image, levels: std::ops::Range<u32>) -> Result<vk::ImageView> {
        let info = vk::ImageViewCreateInfo::default()
            .image(image.handle)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(image.format)
            .subresource_range(image.range(levels));
        Ok(self.own(unsafe { self.device.create_image_view(&info, None)? }, Device::destroy_image_view))
    }

    pub fn barrier(&self) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
        unsafe {
            self.device.cmd_pipeline_barrier2(self.commands, &vk::DependencyInfo::default().memory_barriers(&barriers))
        };
    }

    /// Runs the commands, and gives what they left in `result`.
    pub fn run(&self, result: &Buffer) -> Result<Vec<u8>> {
        self.barrier();
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            let commands = [self.commands];
            self.device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            self.device.queue_wait_idle(self.queue)?;
            Ok(std::slice::from_raw_parts(result.start, result.size).to_vec())
        }
    }

    fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        let suits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(suits).ok_or("the device has no suitable memory")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(self.own(unsafe { self.device.allocate_memory(&info, None)? }, Device::free_memory))
    }
}

impl Image {
    fn range(self, levels: std::ops::Range<u32>) -> vk::ImageSubresourceRange {
        let is_depth = self.format == vk::Format::D32_SFLOAT;
        vk::ImageSubresourceRange::default()
            .aspect_mask(if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR })
            .base_mip_level(levels.start)
            .level_count(levels.end - levels.start)
            .layer_count(1)
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.cleanups.take().into_iter().rev().for_each(|cleanup| cleanup(&self.device));
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
