//! Runs a scene on Vulkan.
//!
//! All `unsafe` here is calls into the driver, with handles that the same [`Job`] made and keeps until it is dropped.
#![allow(unsafe_code)]

mod device;
mod heap;
mod pipeline;
mod renderdoc;
mod resources;
mod timing;

pub use renderdoc::capture;
pub use timing::time;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use ash::vk;

use crate::Result;
use crate::scene::{RENDER_TARGET, Scene};
use device::{Gpu, Job};
use pipeline::Pipeline;
use resources::Allocation;

pub struct Shader {
    pub stage: vk::ShaderStageFlags,
    pub entry: String,
    pub code: Vec<u32>,
}

impl Shader {
    pub fn new(stage: vk::ShaderStageFlags, entry: &str, module: &[u8]) -> Self {
        Self {
            stage,
            entry: entry.to_owned(),
            code: module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect(),
        }
    }
}

fn lock_gpu() -> Result<MutexGuard<'static, Gpu>> {
    static GPU: LazyLock<Result<Mutex<Gpu>>> = LazyLock::new(|| Gpu::open().map(Mutex::new));
    let gpu = GPU.as_ref().map_err(|error| format!("no Vulkan device: {error}; `cargo xtask test` sets one up"))?;
    Ok(gpu.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Whether the driver makes a pipeline of the shaders. Nothing is submitted to the device.
pub fn accepts_pipeline(scene: &Scene, shaders: &[Shader]) -> Result<bool> {
    let gpu = lock_gpu()?;
    let job = Job::begin(&gpu)?;
    Ok(Pipeline::new(&job, scene, shaders).is_ok())
}

/// Returns the final contents of each of the scene's resources.
pub fn execute(scene: &Scene, shaders: &[Shader]) -> Result<Vec<Vec<u8>>> {
    let gpu = lock_gpu()?;
    let job = Job::begin(&gpu)?;
    let allocations = scene.resources.iter().map(|resource| Allocation::new(&job, resource));
    let allocations = allocations.collect::<Result<Vec<_>>>()?;
    for pair in allocations.windows(2).filter(|pair| pair[1].resource.holds_address) {
        pair[1].point_to(&pair[0]);
    }
    job.barrier();
    let (targets, bound): (Vec<_>, Vec<_>) = allocations.iter().partition(|it| it.resource.ty == RENDER_TARGET);
    if scene.uses_heaps {
        heap::bind(&job, &shaders[0], &bound)?;
    } else {
        Pipeline::new(&job, scene, shaders)?.bind(&job, &bound)?;
    }
    if scene.earlier_stages.is_empty() {
        pipeline::dispatch(&job, scene.counts);
    } else {
        pipeline::draw(&job, scene, shaders, &targets)?;
    }
    job.barrier();
    allocations.iter().for_each(|allocation| allocation.download(&job));
    job.barrier();
    job.submit()?;
    Ok(allocations.iter().map(Allocation::contents).collect())
}
