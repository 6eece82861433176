//! The device, and one command buffer's worth of work on it.

use std::cell::RefCell;
use std::ffi::CStr;
use std::path::Path;

use ash::prelude::VkResult;
use ash::{Device, Entry, Instance, vk};

use crate::Result;

/// Each is enabled where the device has it.
const EXTENSIONS: [&CStr; 12] = [
    c"VK_EXT_descriptor_heap",
    c"VK_KHR_maintenance5",
    c"VK_KHR_shader_untyped_pointers",
    c"VK_KHR_cooperative_matrix",
    c"VK_EXT_mesh_shader",
    c"VK_EXT_fragment_shader_interlock",
    c"VK_EXT_shader_atomic_float",
    c"VK_EXT_shader_image_atomic_int64",
    c"VK_EXT_shader_stencil_export",
    c"VK_KHR_compute_shader_derivatives",
    c"VK_KHR_shader_maximal_reconvergence",
    c"VK_KHR_shader_quad_control",
];

pub struct Gpu {
    /// Keeps the loader in memory.
    _entry: Entry,
    instance: Instance,
    physical: vk::PhysicalDevice,
    device: Device,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl Gpu {
    /// Opens a software device if there is one, since the tests expect its wave size, with all that it supports.
    pub fn open() -> Result<Self> {
        unsafe {
            let in_sdk = std::env::var_os("VULKAN_SDK").map(|sdk| Path::new(&sdk).join("lib/libvulkan.so.1"));
            let entry =
                in_sdk.filter(|path| path.exists()).map_or_else(|| Entry::load(), |path| Entry::load_from(path))?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let is_hardware =
                |&it: &_| instance.get_physical_device_properties(it).device_type != vk::PhysicalDeviceType::CPU;
            let physical =
                instance.enumerate_physical_devices()?.into_iter().min_by_key(is_hardware).ok_or("no driver")?;

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
            let mut derivatives = vk::PhysicalDeviceComputeShaderDerivativesFeaturesNV::default();
            let mut reconvergence = vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR::default();
            let mut matrices = vk::PhysicalDeviceCooperativeMatrixFeaturesKHR::default();
            let mut maintenance = vk::PhysicalDeviceMaintenance5FeaturesKHR::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut v11)
                .push_next(&mut v12)
                .push_next(&mut v13)
                .push_next(&mut mesh)
                .push_next(&mut derivatives)
                .push_next(&mut reconvergence)
                .push_next(&mut matrices)
                .push_next(&mut maintenance);
            let mut heaps = super::heap::features();
            heaps.next = features.p_next;
            features.p_next = std::ptr::from_mut(&mut heaps).cast();
            instance.get_physical_device_features2(physical, &mut features);
            let extensions = instance.enumerate_device_extension_properties(physical)?;
            let is_offered = |name: &&CStr| extensions.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
            let extensions: Vec<_> = EXTENSIONS.into_iter().filter(is_offered).map(CStr::as_ptr).collect();
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
            let device = instance.create_device(physical, &info.push_next(&mut features), None)?;
            let memory = instance.get_physical_device_memory_properties(physical);
            Ok(Self { _entry: entry, instance, physical, device, memory })
        }
    }
}

type Destructor<'a> = Box<dyn FnOnce() + 'a>;

/// A command buffer being recorded, and the objects that live until the job is dropped.
pub struct Job<'a> {
    gpu: &'a Gpu,
    pub device: &'a Device,
    pub commands: vk::CommandBuffer,
    destructors: RefCell<Vec<Destructor<'a>>>,
}

impl<'a> Job<'a> {
    pub fn begin(gpu: &'a Gpu) -> Result<Self> {
        let device = &gpu.device;
        let mut job = Self { gpu, device, commands: vk::CommandBuffer::null(), destructors: RefCell::default() };
        job.begin_commands()?;
        Ok(job)
    }

    /// Starts a new command buffer, at first or after [`submit`](Self::submit).
    pub fn begin_commands(&mut self) -> Result {
        let device = self.device;
        unsafe {
            let pool = self.own(device.create_command_pool(&<_>::default(), None), Device::destroy_command_pool)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            self.commands = device.allocate_command_buffers(&info)?[0];
            Ok(device.begin_command_buffer(self.commands, &<_>::default())?)
        }
    }

    /// Takes a new object, to destroy it with the job.
    pub fn own<T: Copy + 'a>(
        &self,
        made: VkResult<T>,
        destroy: unsafe fn(&Device, T, Option<&vk::AllocationCallbacks<'_>>),
    ) -> Result<T> {
        let (object, device) = (made?, self.device);
        self.destructors.borrow_mut().push(Box::new(move || unsafe { destroy(device, object, None) }));
        Ok(object)
    }

    pub fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        let mut types = self.gpu.memory.memory_types_as_slice().iter().zip(0..);
        let suitable =
            types.find(|(ty, index)| needs.memory_type_bits >> index & 1 == 1 && ty.property_flags.contains(flags));
        let mut addressable = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).push_next(&mut addressable);
        let info = info.memory_type_index(suitable.ok_or("no suitable memory")?.1);
        self.own(unsafe { self.device.allocate_memory(&info, None) }, Device::free_memory)
    }

    /// A function of an extension that ash does not know.
    pub fn function(&self, name: &CStr) -> Result<unsafe extern "system" fn()> {
        let function = unsafe { self.gpu.instance.get_device_proc_addr(self.device.handle(), name.as_ptr()) };
        Ok(function.ok_or(format!("the driver lacks {name:?}"))?)
    }

    /// Fills in a structure of properties that ash does not know.
    pub fn query_properties(&self, p_next: *mut std::ffi::c_void) {
        let mut properties = vk::PhysicalDeviceProperties2 { p_next, ..Default::default() };
        unsafe { self.gpu.instance.get_physical_device_properties2(self.gpu.physical, &mut properties) };
    }

    /// How many nanoseconds a timestamp's unit is.
    pub fn timestamp_period(&self) -> f32 {
        unsafe { self.gpu.instance.get_physical_device_properties(self.gpu.physical) }.limits.timestamp_period
    }

    pub fn mesh_shading(&self) -> ash::ext::mesh_shader::Device {
        ash::ext::mesh_shader::Device::new(&self.gpu.instance, self.device)
    }

    /// Orders everything before it against everything after it, the host included.
    pub fn barrier(&self) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
        let dependency = vk::DependencyInfo::default().memory_barriers(&barriers);
        unsafe { self.device.cmd_pipeline_barrier2(self.commands, &dependency) };
    }

    /// Runs the commands and waits for them.
    pub fn submit(&self) -> Result {
        unsafe { self.device.end_command_buffer(self.commands)? };
        self.submit_again()
    }

    /// Runs the commands that were submitted last, and waits for them.
    pub fn submit_again(&self) -> Result {
        unsafe {
            let (queue, commands) = (self.device.get_device_queue(0, 0), [self.commands]);
            self.device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            Ok(self.device.queue_wait_idle(queue)?)
        }
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.destructors.take().into_iter().rev().for_each(|destroy| destroy());
    }
}
