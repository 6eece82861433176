//! Runs a scene on Vulkan.
//!
//! All `unsafe` here is calls into the driver, with handles that the same [`Job`] made and keeps until it is dropped.
#![allow(unsafe_code)]

mod device;
mod pipeline;
mod resources;

use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ash::vk;

use crate::Result;
use crate::scene::{RENDER_TARGET, Scene};
use device::{Gpu, Job};
use resources::Allocation;

pub struct Shader {
    pub stage: vk::ShaderStageFlags,
    pub entry: &'static str,
    pub code: Vec<u32>,
}

/// Returns the final contents of each of the scene's resources, and how long the device took.
pub fn execute(scene: &Scene, shaders: &[Shader]) -> Result<(Vec<Vec<u8>>, Duration)> {
    static GPU: LazyLock<Result<Mutex<Gpu>>> = LazyLock::new(|| Gpu::open().map(Mutex::new));
    let gpu = GPU.as_ref().map_err(|error| format!("no Vulkan device: {error}; `cargo xtask test` sets one up"))?;
    let gpu = gpu.lock().unwrap_or_else(PoisonError::into_inner);

    let job = Job::begin(&gpu)?;
    let allocations = scene.resources.iter().map(|resource| Allocation::new(&job, resource));
    let allocations = allocations.collect::<Result<Vec<_>>>()?;
    job.barrier();
    let (targets, bound): (Vec<_>, Vec<_>) = allocations.iter().partition(|it| it.resource.ty == RENDER_TARGET);
    let bindings = pipeline::Bindings::new(&job, &bound)?;
    if scene.earlier_stages.is_empty() {
        pipeline::dispatch(&job, &bindings, &shaders[0], scene.counts)?;
    } else {
        pipeline::draw(&job, &bindings, shaders, &targets, scene.counts)?;
    }
    job.barrier();
    allocations.iter().for_each(|allocation| allocation.download(&job));
    job.barrier();
    let start = Instant::now();
    job.submit()?;
    let elapsed = start.elapsed();
    Ok((allocations.iter().map(Allocation::contents).collect(), elapsed))
}
