//! Times dispatches by the device's own clock.

use std::time::{Duration, Instant};

use ash::Device;
use ash::vk::{self, PipelineStageFlags2};

use super::device::Job;
use super::pipeline::{self, Pipeline};
use super::resources::Allocation;
use super::{Shader, lock_gpu};
use crate::Result;
use crate::scene::Scene;

/// How often each shader runs in a batch.
const ROUNDS: usize = 9;

/// The median time of each compute shader, in its best batch. Batches follow each other for `span`, since an idle GPU
/// takes a while to raise its clock. The shaders take turns on the same resources, so that neither is favoured.
pub fn time(scene: &Scene, shaders: &[Shader], span: Duration) -> Result<Vec<Duration>> {
    let gpu = lock_gpu()?;
    let mut job = Job::begin(&gpu)?;
    let allocations = scene.resources.iter().map(|resource| Allocation::new(&job, resource));
    let mut allocations = allocations.collect::<Result<Vec<_>>>()?;
    allocations.iter_mut().try_for_each(|allocation| allocation.move_to_device(&job))?;
    let allocations: Vec<_> = allocations.iter().collect();
    let pipelines = shaders.chunks(1).map(|shader| Pipeline::new(&job, scene, shader)).collect::<Result<Vec<_>>>()?;
    job.barrier();
    job.submit()?;

    job.begin_commands()?;
    let mut stamps = vec![0u64; 2 * ROUNDS * shaders.len()];
    let count = stamps.len() as u32;
    let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(count);
    let pool = job.own(unsafe { job.device.create_query_pool(&info, None) }, Device::destroy_query_pool)?;
    unsafe { job.device.cmd_reset_query_pool(job.commands, pool, 0, count) };
    let stamp = |index| {
        job.barrier();
        unsafe { job.device.cmd_write_timestamp2(job.commands, PipelineStageFlags2::ALL_COMMANDS, pool, index) };
    };
    for (start, pipeline) in (0..count).step_by(2).zip(pipelines.iter().cycle()) {
        for allocation in allocations.iter().filter(|it| it.resource.is_changed_in_place()) {
            allocation.refill(&job);
        }
        pipeline.bind(&job, &allocations)?;
        stamp(start);
        pipeline::dispatch(&job, scene.counts);
        stamp(start + 1);
    }
    job.submit()?;

    let mut best = vec![u64::MAX; shaders.len()];
    let start = Instant::now();
    loop {
        unsafe { job.device.get_query_pool_results(pool, 0, &mut stamps, vk::QueryResultFlags::TYPE_64)? };
        for (which, best) in best.iter_mut().enumerate() {
            let own = stamps.as_chunks().0.iter().skip(which).step_by(shaders.len());
            let mut ticks: Vec<_> = own.map(|[start, end]| end - start).collect();
            ticks.sort_unstable();
            *best = ticks[ROUNDS / 2].min(*best);
        }
        if start.elapsed() >= span {
            let duration = |ticks| Duration::from_nanos((ticks as f64 * f64::from(job.timestamp_period())) as u64);
            return Ok(best.into_iter().map(duration).collect());
        }
        job.submit_again()?;
    }
}
