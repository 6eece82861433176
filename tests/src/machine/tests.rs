//! The machine must compute what a driver does, and refuse what a driver would only get right by luck.

use super::{Inputs, Program, Settings, run};
use crate::{run_test, shifts};

/// What 16 threads write to `Out[id]` on each target, or why the run fails.
fn results(body: &str) -> [Result<Vec<u32>, String>; 2] {
    let source = format!(
        "RWStructuredBuffer<uint> Out : register(u0);
         ByteAddressBuffer Tables[2] : register(t0);
         groupshared uint common[16];
         [numthreads(16, 1, 1)] void main(uint id : SV_GroupIndex) {{ {body} }}"
    );
    let vulkan = [vec!["-spirv".to_owned()], run_test::vulkan_arguments()].concat();
    [vulkan, Vec::new()].map(|arguments| {
        let arguments = arguments.iter().map(String::as_str).chain(["-T", "cs_6_6"]);
        let options = hlslc::Command::parse(arguments).unwrap().options;
        let object = hlslc::compile("test.hlsl", source.clone(), &options, &hlslc::no_includes).object.unwrap();
        let mut inputs = Inputs::default();
        inputs.bind(shifts::U, 0, &[0; 64]);
        inputs.bind(shifts::T, 0, &[5, 0, 0, 0]);
        inputs.bind(shifts::T, 1, &[7, 0, 0, 0]);
        let outcome = run(&Program::read(&object).unwrap(), &mut inputs, Settings::default());
        let bytes =
            outcome.and_then(|outcome| outcome.bytes(&mut inputs, shifts::U)).map_err(|error| error.to_string())?;
        Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    })
}

fn assert_gives(body: &str, expected: impl Fn(u32) -> u32) {
    for result in results(body) {
        assert_eq!(result, Ok((0..16).map(&expected).collect()));
    }
}

fn assert_undefined(body: &str) {
    for result in results(body) {
        assert_eq!(result, Err("an undefined value is written".to_owned()));
    }
}

#[test]
fn lanes_part_and_reconverge() {
    let body = "uint n = 0; if (id % 4 == 0) n = WaveActiveSum(1); Out[id] = 10 * n + WaveActiveSum(1);";
    assert_gives(body, |id| if id % 4 == 0 { 28 } else { 8 });
}

#[test]
fn a_word_of_another_thread_needs_a_barrier() {
    assert_gives("common[id] = id; GroupMemoryBarrierWithGroupSync(); Out[id] = common[15 - id];", |id| 15 - id);
    assert_undefined("common[id] = id; Out[id] = common[id ^ 1];");
}

#[test]
fn an_index_that_differs_between_lanes_needs_its_mark() {
    assert_gives("Out[id] = Tables[NonUniformResourceIndex(id % 2)].Load(0);", |id| 5 + 2 * (id % 2));
    assert_undefined("Out[id] = Tables[id % 2].Load(0);");
}

#[test]
fn a_derivative_needs_its_neighbour() {
    assert_gives("Out[id] = ddx_fine(3.0 * id);", |_| 3);
    assert_undefined("[branch] if (id % 2 == 0) Out[id] = ddx_fine(3.0 * id);");
}
