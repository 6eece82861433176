//! Runs a compute shader that finds all its resources through `VK_EXT_descriptor_heap`.
//!
//! ash does not know the extension, so its few structures are declared here.

use std::ffi::{CStr, CString, c_void};
use std::ptr;

use ash::vk::{self, DescriptorType, StructureType};

use super::Shader;
use super::device::Job;
use super::pipeline::{own_pipeline, stage};
use super::resources::{Allocation, MappedBuffer};
use crate::Result;

const TEXEL_BUFFER_INFO: i32 = 1_000_135_000;
const IMAGE_INFO: i32 = 1_000_135_001;
const RESOURCE_INFO: i32 = 1_000_135_002;
const BIND_INFO: i32 = 1_000_135_003;
const PROPERTIES: i32 = 1_000_135_008;
const FEATURES: i32 = 1_000_135_009;
const HEAP_USAGE: vk::BufferUsageFlags = vk::BufferUsageFlags::from_raw(0x1000_0000);
const HEAP_PIPELINE: vk::PipelineCreateFlags2KHR = vk::PipelineCreateFlags2KHR::from_raw(0x10_0000_0000);

/// More than any test uses.
const DESCRIPTORS: u64 = 64;

/// A Vulkan structure: its type, its chain, and then the fields in `body`.
#[repr(C)]
pub struct Structure<T> {
    ty: StructureType,
    pub next: *mut c_void,
    body: T,
}

fn structure<T>(ty: i32, body: T) -> Structure<T> {
    Structure { ty: StructureType::from_raw(ty), next: ptr::null_mut(), body }
}

/// For the device's chain of features.
pub fn features() -> Structure<[vk::Bool32; 2]> {
    structure(FEATURES, [vk::FALSE; 2])
}

#[repr(C)]
#[derive(Default)]
struct Properties {
    alignments_and_limits: [u64; 4],
    reserved_for_samplers: u64,
    reserved_for_embedded_samplers: u64,
    reserved_for_resources: u64,
    sampler_size: u64,
    image_size: u64,
    buffer_size: u64,
    rest: [u64; 7],
}

#[repr(C)]
struct DeviceRange(vk::DeviceAddress, u64);

#[repr(C)]
struct HostRange(*mut u8, usize);

#[repr(C)]
struct TexelBuffer(vk::Format, DeviceRange);

#[repr(C)]
struct Image<'a>(&'a vk::ImageViewCreateInfo<'a>, vk::ImageLayout);

#[repr(C)]
struct Descriptor(DescriptorType, *const c_void);

/// The whole heap, and the offset and size of the part that is the driver's.
#[repr(C)]
struct Binding(DeviceRange, u64, u64);

type Write = unsafe extern "system" fn(vk::Device, u32, *const c_void, &HostRange) -> vk::Result;
type Bind = unsafe extern "system" fn(vk::CommandBuffer, &Structure<Binding>);

struct Heap {
    buffer: MappedBuffer,
    stride: u64,
    write: Write,
}

impl Heap {
    /// Makes a heap, and records that it is bound.
    fn new(job: &Job, stride: u64, reserved: u64, [write, bind]: [&CStr; 2]) -> Result<Self> {
        let size = DESCRIPTORS * stride + reserved;
        let buffer = MappedBuffer::new(job, &vec![0; size as usize], HEAP_USAGE)?;
        let binding = Binding(DeviceRange(buffer.address, size), DESCRIPTORS * stride, reserved);
        unsafe {
            let bind = std::mem::transmute::<unsafe extern "system" fn(), Bind>(job.function(bind)?);
            bind(job.commands, &structure(BIND_INFO, binding));
            let write = std::mem::transmute::<unsafe extern "system" fn(), Write>(job.function(write)?);
            Ok(Self { buffer, stride, write })
        }
    }

    fn write<T>(&self, job: &Job, index: u32, description: &T) -> Result {
        if u64::from(index) >= DESCRIPTORS {
            return Err(format!("a heap has only {DESCRIPTORS} descriptors").into());
        }
        let stride = self.stride as usize;
        unsafe {
            let place = HostRange(self.buffer.bytes.cast::<u8>().add(index as usize * stride), stride);
            Ok((self.write)(job.device.handle(), 1, ptr::from_ref(description).cast(), &place).result()?)
        }
    }

    fn write_resource<T>(&self, job: &Job, allocation: &Allocation, description: &T) -> Result {
        let descriptor = Descriptor(allocation.resource.ty, ptr::from_ref(description).cast());
        self.write(job, allocation.resource.binding, &structure(RESOURCE_INFO, descriptor))
    }
}

/// Records that `shader` is used, with each resource at the index of its heap that its binding gives.
pub fn bind(job: &Job, shader: &Shader, allocations: &[&Allocation]) -> Result {
    let mut properties = structure(PROPERTIES, Properties::default());
    job.query_properties(ptr::from_mut(&mut properties).cast());
    let Properties { sampler_size, image_size, buffer_size, reserved_for_samplers, reserved_for_resources, .. } =
        properties.body;
    let functions = [c"vkWriteSamplerDescriptorsEXT", c"vkCmdBindSamplerHeapEXT"];
    let samplers = Heap::new(job, sampler_size, reserved_for_samplers, functions)?;
    let functions = [c"vkWriteResourceDescriptorsEXT", c"vkCmdBindResourceHeapEXT"];
    let resources = Heap::new(job, image_size.max(buffer_size), reserved_for_resources, functions)?;
    for allocation in allocations {
        let resource = allocation.resource;
        let range = DeviceRange(allocation.buffer.address, allocation.buffer.bytes.len() as u64);
        match (resource.ty, resource.image) {
            (DescriptorType::SAMPLER, _) => samplers.write(job, resource.binding, &resource.sampler)?,
            (_, Some(image)) => {
                let view = allocation.view_info(image);
                resources.write_resource(
                    job,
                    allocation,
                    &structure(IMAGE_INFO, Image(&view, vk::ImageLayout::GENERAL)),
                )?;
            }
            (DescriptorType::UNIFORM_TEXEL_BUFFER | DescriptorType::STORAGE_TEXEL_BUFFER, _) => {
                let texels = structure(TEXEL_BUFFER_INFO, TexelBuffer(resource.format(), range));
                resources.write_resource(job, allocation, &texels)?;
            }
            _ => resources.write_resource(job, allocation, &range)?,
        }
    }

    let entry = CString::new(shader.entry.as_str())?;
    let mut flags = vk::PipelineCreateFlags2CreateInfoKHR::default().flags(HEAP_PIPELINE);
    let info = vk::ComputePipelineCreateInfo::default().stage(stage(job, shader, &entry)?).push_next(&mut flags);
    unsafe {
        let pipeline =
            own_pipeline(job, job.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None))?;
        job.device.cmd_bind_pipeline(job.commands, vk::PipelineBindPoint::COMPUTE, pipeline);
    }
    Ok(())
}
