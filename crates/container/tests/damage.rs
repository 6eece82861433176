//! A fuzzer: no damage to a container or a PDB may make the reader panic.
//!
//! `DAMAGE_COUNT` sets how many damaged files are read, and `DAMAGE_FOLDER` names a folder of further originals.

use hlslc_container::reflection::Reflection;
use hlslc_container::{Container, DebugInfo, check_root_signature, describe, disassemble, pdb, vouch_for};

const SOURCE: &str = "
    struct Inner { float2x3 m[2]; uint bits : 3; uint more : 5; };
    cbuffer Frame { Inner inner[2]; float4 tint; };
    StructuredBuffer<Inner> Items; Texture2D Maps[4]; SamplerState Linear;
    [RootSignature(\"CBV(b0), SRV(t0), DescriptorTable(SRV(t1, numDescriptors = 4)), StaticSampler(s0)\")]
    [shader(\"pixel\")] float4 main(float2 uv[2] : UV) : SV_Target {
        return Maps[inner[1].bits].Sample(Linear, uv[1]) * tint * Items[0].m[1][0].x;
    }";

fn originals() -> Vec<Vec<u8>> {
    let mut files = Vec::new();
    for line in ["-T ps_6_0 -Vd", "-T lib_6_6", "-T ps_6_6 -Zi -Qstrip_reflect -Fre unused", "-T ps_6_0 -Zs"] {
        let options = hlslc::Command::parse(line.split(' ')).unwrap().options;
        let output = hlslc::compile("a.hlsl", SOURCE, &options, &hlslc::no_includes);
        files.extend(
            [output.object.unwrap()].into_iter().chain(output.reflection).chain(output.pdb.map(|pdb| pdb.bytes)),
        );
    }
    if let Some(folder) = std::env::var_os("DAMAGE_FOLDER") {
        files.extend(std::fs::read_dir(folder).unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap()));
    }
    files
}

/// Returns whether there was anything to reflect.
fn read_everything(bytes: &[u8]) -> bool {
    _ = disassemble(bytes);
    _ = describe(bytes);
    let bytes = &pdb::unwrap(bytes);
    let Ok(container) = Container::parse(bytes) else { return Reflection::of_parts(bytes).is_ok() };
    _ = DebugInfo::of(&container);
    _ = vouch_for(bytes);
    _ = check_root_signature(&container);
    Reflection::of_container(&container).is_ok()
}

#[test]
fn damaged_files_cause_no_panic() {
    let originals = originals();
    let count = std::env::var("DAMAGE_COUNT").map_or(3000, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    let mut reflected = 0;
    for _ in 0..count {
        let mut bytes = random.choice(&originals).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let place = random.usize(..bytes.len());
            match random.u8(..16) {
                0 => bytes.truncate(place + 1),
                1..4 => bytes[place & !3..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
                4..7 => bytes[place] = random.u8(..),
                _ => bytes[place] ^= 1 << random.u8(..8),
            }
        }
        reflected += u32::from(read_everything(&bytes));
    }
    // Both outcomes must be common, or the damage tests little.
    assert!((count / 10..count / 10 * 9).contains(&reflected), "{reflected} of {count} were reflected");
}
