//! Runs a work graph, one launch of one node at a time.
//!
//! lavapipe lists `VK_AMDX_shader_enqueue`, but only reads the first revision of its SPIR-V, which no compiler writes
//! any more. So the nodes become plain compute shaders whose records are in buffers (see [`translate`]), and this
//! module does what the driver would: it starts `main`, and hands each record that comes out to the node that it names.

mod translate;

use std::collections::VecDeque;

use ash::vk::ShaderStageFlags;

use crate::Result;
use crate::gpu::{self, Shader};
use crate::scene::{Resource, Scene};
use translate::{BATCH_BYTES, Grid, HEADER_BYTES, Node, Port, RECORD_BYTES};

/// How many threads, or groups, may allocate records in one launch.
const BATCHES: usize = 64;
/// A graph that makes more launches is taken not to end.
const MOST_LAUNCHES: usize = 100;

type Record = Vec<u8>;

fn word(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(*bytes[offset..].first_chunk().expect("the word is within the bytes"))
}

/// Starts `main` with `first`, and gives what the scene's resources hold when no record is left.
pub fn execute(scene: &Scene, code: &[u32], first: &[u8]) -> Result<Vec<Vec<u8>>> {
    let (code, nodes) = translate::to_compute(code)?;
    let find = |name: &str, index: u32| {
        // The elements of an array of nodes need functions of different names, so a final number is left out.
        let is_it = |node: &&Node| node.entry.trim_end_matches(char::is_numeric) == name && node.index == index;
        nodes.iter().find(is_it).ok_or(format!("the graph has no node {name}[{index}]"))
    };
    let mut scene = scene.clone();
    let own = scene.resources.len();
    let mut launches = VecDeque::from([(find("main", 0)?, vec![first.to_vec()])]);
    for _ in 0..MOST_LAUNCHES {
        let Some((node, records)) = launches.pop_front() else {
            return Ok(scene.resources.iter().map(Resource::contents).collect());
        };
        scene.counts = groups(node, &records[0]);
        scene.resources.extend(node.input.iter().map(|port| Resource::buffer(port.binding, batch(&records))));
        let empty = |port: &Port| Resource::buffer(port.binding, vec![0; BATCHES * BATCH_BYTES]);
        scene.resources.extend(node.outputs.iter().map(empty));
        let shader = Shader { stage: ShaderStageFlags::COMPUTE, entry: node.entry.clone(), code: code.clone() };
        let mut contents = gpu::execute(&scene, &[shader])?;

        let outputs = contents.split_off(contents.len() - node.outputs.len());
        scene.resources.truncate(own);
        for (resource, bytes) in scene.resources.iter_mut().zip(contents) {
            resource.data = bytes;
        }
        for (port, bytes) in node.outputs.iter().zip(outputs) {
            for (index, records) in enqueued(port, &bytes)? {
                let receiver = find(&port.receiver, port.base_index + index)?;
                let most = receiver.input.as_ref().map_or(1, |input| input.most_records);
                launches.extend(records.chunks(most as usize).map(|records| (receiver, records.to_vec())));
            }
        }
    }
    Err("the graph does not end".into())
}

fn groups(node: &Node, record: &[u8]) -> [u32; 3] {
    match node.grid {
        Grid::Fixed(groups) => groups,
        Grid::InRecord { offset, axes } => {
            std::array::from_fn(|axis| if axis < axes { word(record, offset + 4 * axis) } else { 1 })
        }
    }
}

fn batch(records: &[Record]) -> Vec<u8> {
    let mut bytes = vec![0; BATCH_BYTES];
    bytes[..4].copy_from_slice(&(records.len() as u32).to_le_bytes());
    for (place, record) in bytes[HEADER_BYTES..].chunks_mut(RECORD_BYTES).zip(records) {
        place[..record.len()].copy_from_slice(record);
    }
    bytes
}

/// The records of each batch, with the index of the node that they are for.
fn enqueued(port: &Port, bytes: &[u8]) -> Result<Vec<(u32, Vec<Record>)>> {
    let mut found = Vec::new();
    for batch in bytes.chunks(BATCH_BYTES) {
        let [count, index, is_enqueued] = [0, 4, 8].map(|offset| word(batch, offset));
        if count > port.most_records || count > 0 && is_enqueued == 0 {
            return Err(format!("records for {} exceed its limit, or are never enqueued", port.receiver).into());
        }
        if count > 0 {
            let records = batch[HEADER_BYTES..].chunks(RECORD_BYTES).take(count as usize);
            found.push((index, records.map(<[u8]>::to_vec).collect()));
        }
    }
    Ok(found)
}
