//! glslc's flags give what their counterparts in DXC's spelling give.

use crate::{Project, assert_has};

const SOURCE: &str = "#include \"scale.h\"
Texture2D image : register(t1); SamplerState state : register(s1); cbuffer C : register(b1) { float4 tint; }
float4 shade(float2 uv : UV) : SV_Target { return image.Sample(state, uv) * (tint > 0 ? tint : SCALE); }";

const BUFFER: &str = "RWByteAddressBuffer data : register(u1); void main() { data.Store(0, 1); }";

fn sample() -> Project {
    Project::new(&[
        ("src/a.hlsl", SOURCE),
        ("inc/scale.h", "#define SCALE (N + 1)"),
        ("b.frag", crate::PLAIN),
        ("buffer.hlsl", BUFFER),
    ])
}

#[test]
fn flags_are_translated() {
    let project = sample();
    project.hlslc(
        "glslc -fshader-stage=fragment -fentry-point=shade -DN=2 -I inc --target-env=vulkan1.2 -O -fhlsl-iomap \
         -ftexture-binding-base 10 -fsampler-binding-base frag 20 -fcbuffer-binding-base vertex 30 src/a.hlsl -o x.spv",
    );
    let flags = "-spirv -T ps_6_8 -HV 2018 -E shade -DN=2 -Iinc -fspv-target-env=vulkan1.2 \
                 -fvk-t-shift 10 all -fvk-s-shift 20 all src/a.hlsl";
    assert_eq!(project.read("x.spv"), project.reference(&flags.split(' ').collect::<Vec<_>>()));
}

#[test]
fn iomap_decides_which_base_a_buffer_gets() {
    let project = sample();
    for (flag, binding) in [("-fhlsl-iomap", "Binding 41"), ("-O", "Binding 51")] {
        let bases = "-fuav-binding-base 40 -fssbo-binding-base 50 -fimage-binding-base 50";
        assert_has(&project.hlslc(&format!("glslc -fshader-stage=frag {flag} {bases} buffer.hlsl -S -o -")), binding);
    }
}

#[test]
fn outputs_have_glslcs_names_and_formats() {
    let project = sample();
    let flags = "glslc -fshader-stage=frag -fentry-point=shade -DN=2 -Iinc src/a.hlsl";
    project.hlslc(&format!("{flags} -c -MD"));
    assert_eq!(project.text("a.spv.d"), "a.spv: src/a.hlsl \\\n inc/scale.h\n");
    assert_eq!(project.hlslc(&format!("{flags} -M")), project.text("a.spv.d"));
    assert_has(&project.hlslc(&format!("{flags} -E")), "(2 + 1)");
    assert_has(&project.hlslc(&format!("{flags} -S -o -")), "OpEntryPoint Fragment");
    assert!(project.hlslc(&format!("{flags} -mfmt=c -o -")).starts_with("{0x07230203,0x00010000,"));

    project.write("c.hlsl", format!("#pragma shader_stage(fragment)\n{}", crate::PLAIN));
    project.hlslc("glslc -c -x hlsl b.frag c.hlsl");
    assert_eq!(project.read("b.frag.spv"), project.read("c.spv"));
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    for (arguments, error) in [
        ("b.frag", "add -x hlsl"),
        ("src/a.hlsl", "give -fshader-stage"),
        ("-x hlsl b.frag --target-env=opengl", "vulkan1.0"),
        ("-x hlsl b.frag -fauto-combined-image-sampler", "not supported"),
        ("-fshader-stage=frag buffer.hlsl -fssbo-binding-base 1", "'data' cannot be bound as glslc binds it"),
    ] {
        assert_has(&sample().hlslc_fails(&format!("glslc {arguments}")), error);
    }
}
