//! What `--emit ir` prints can be read back.

use hlslc::{Command, SourceText, compile};
use hlslc_ir::Module;
use hlslc_source::Interner;

const SHADER: &str = r#"
struct Light { float3x3 turn; half range[2]; };
namespace other { struct Light { int64_t id; }; static uint count = 1; }
static uint count;
static const float table[] = { 1e-20, -2.5, 1.#INF };
groupshared other::Light lights[4];
globallycoherent RWStructuredBuffer<Light> results;
[[vk::constant_id(3)]] const int mode = -4;
Texture2D image;
SamplerState linearSampler;

[noinline] double twice(double x) { return x * 2; }
void bump(inout uint x, out bool done) { done = ++x > other::count; }
void bump(inout float x) { x = smoothstep(0, 1, x); }

[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
    Light light = (Light)0;
    [unroll(3)] for (bool done = false; !done;) bump(count, done);
    switch (mode) { case -1: case 2: bump(light.turn._m01); default: lights[id].id = -7; }
    [branch] if (id) light.turn[1].zx = image.SampleLevel(linearSampler, table[id], 0).yw;
    precise float sum = twice(id) + 1;
    light.range[1] = sum;
    results[id] = light;
    printf("a \"line\"\n\x01%u", id);
}"#;

#[test]
fn printing_what_was_read_gives_the_same_text() {
    let text = emit_ir();
    let mut names = Interner::new();
    let module = Module::parse(&text, &mut names).unwrap_or_else(|fault| panic!("{fault}\n{text}"));
    assert_eq!(module.verify(), Ok(()));
    assert_eq!(module.display(&names), text);
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    let parsed = Module::parse("function f() -> u32 {\n  return %x\n}", &mut Interner::new());
    assert_eq!(parsed.err().as_deref(), Some("line 2: expected a value that is defined, found '%x'"));
}
fn emit_ir() -> String {
    let command = Command::parse(["-spirv", "-T", "cs_6_2", "-enable-16bit-types", "--emit", "ir"]).unwrap();
    let output = compile("a", SourceText::from(SHADER.to_owned()), &command.options, &|_: &str| None);
    output.text.unwrap_or_else(|| panic!("{:?}", output.diagnostics))
}
