//! A container must tell the same interface as the compilation that made it.

use hlslc_container::describe;

const SOURCE: &str = "
    struct Light { float3 direction; double power; row_major float2x3 cone; bool flags[2]; uint a : 3, b : 5; };
    cbuffer Frame { uint count; float3x2 rows[2][3]; Light sun; Light lamps[2]; min16float dim; };
    ConstantBuffer<Light> Single : register(b3, space1);
    StructuredBuffer<Light> Lights; AppendStructuredBuffer<float3> Hits; RWByteAddressBuffer Raw;
    Texture2DArray<float> Maps[] : register(t0, space2); SamplerComparisonState Shadow; RWBuffer<uint> Counts;
    [shader(\"vertex\")] float4 main(float2 uv[2] : UV1, uint id : SV_VertexID, int3 cell : CELL) : SV_Position {
        Hits.Append(Lights[count].direction + Single.direction);
        Raw.Store(0, Counts[id]);
        return Maps[cell.x].SampleCmpLevelZero(Shadow, uv[1].xyy, 0);
    }
    [shader(\"compute\")] [numthreads(8, 4, 2)] void other() {}
    [shader(\"pixel\")] void shade(out float3 colors[2] : SV_Target1) { colors[0] = colors[1] = WaveGetLaneIndex(); }
    [shader(\"raygeneration\")] void rays() {}";

#[test]
fn a_container_has_the_interface_of_its_source() {
    for line in ["-T vs_6_0", "-T vs_6_6 -enable-16bit-types", "-T cs_6_0 -E other", "-T ps_6_0 -E shade", "-T lib_6_3"]
    {
        let mut options = hlslc::Command::parse(line.split(' ')).unwrap().options;
        options.describe = true;
        let output = hlslc::compile("a.hlsl", SOURCE, &options, &hlslc::no_includes);
        let mut expected = output.interface.unwrap_or_else(|| panic!("{:?}", output.diagnostics));
        let mut found = describe(&output.object.unwrap()).unwrap();
        for reflection in [&mut expected, &mut found] {
            reflection.entry_points.sort_by(|a, b| a.name.cmp(&b.name));
        }
        assert_eq!(found.to_json(), expected.to_json(), "{line}");
    }
}
