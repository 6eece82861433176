//! Reflection against the bytecode that it describes, and generated code against real compilers.

use std::collections::BTreeSet;
use std::fmt::Write;

use expect_test::expect;
use hlslc::reflect::Reflection;

use crate::{Project, assert_has};

const SCENE: &str = r#"
struct Light { float3 direction; float2 cone; };
cbuffer Frame : register(b1, space2) { row_major float3x4 view; Light lights[2]; float time; }
struct Push { [[vk::offset(16)]] float4 tint; };
[[vk::push_constant]] Push push;
[[vk::constant_id(7)]] const int steps = -3;
StructuredBuffer<Light> extra : register(t3);
Texture2D maps[4] : register(t4);
Texture2D unused;
AppendStructuredBuffer<uint> visible : register(u9);

float4 main(float3 position : POSITION, uint2 bones : BONES1, uint id : SV_VertexID) : SV_Position {
    visible.Append(id);
    return mul(position, view) * time * push.tint * steps + extra[bones.x].cone.x + maps[1][bones];
}"#;

#[test]
fn tables_show_both_targets() {
    let project = Project::new(&[("a.hlsl", SCENE)]);
    expect![[r#"
        Entry point  Stage
        main         vertex

        Vertex input  Location  Type
        POSITION0     0         float3
        BONES1        1         uint2

        Resource             Set  Binding  Count  Kind            Type                          Bytes
        counter.var.visible  0    1        1      storage buffer  AppendStructuredBuffer<int>   4
        extra                0    3        1      storage buffer  StructuredBuffer<Light>       32
        maps                 0    4        4      sampled image   Texture2D
        visible              0    9        1      storage buffer  AppendStructuredBuffer<uint>  4
        Frame                2    1        1      uniform buffer  ConstantBuffer<Frame>         128

        Push constants  Bytes   Type
        push            16..32  Push

        Specialisation constant  Id  Type  Default
        steps                    7   int   -3

        Light (32 bytes)  Offset  Type
        direction         0       float3
        cone              16      float2

        Frame (128 bytes)  Offset  Type                Stride
        view               0       row_major float3x4  16
        lights             48      Light[2]            32
        time               112     float

        Push (32 bytes)  Offset  Type
        tint             16      float4

        The device needs
        vertexPipelineStoresAndAtomics
    "#]]
    .assert_eq(&project.hlslc("reflect -T vs_6_0 -spirv a.hlsl"));
    expect![[r#"
        Entry point  Stage
        main         vertex

        Vertex input  Location  Type
        POSITION0     0         float3
        BONES1        1         uint2

        Resource  Set  Binding  Count  Kind            Type                          Bytes
        $Globals  0    b0       1      uniform buffer  ConstantBuffer<$Globals>      20
        Frame     2    b1       1      uniform buffer  ConstantBuffer<Frame>         108
        extra     0    t3       1      storage buffer  StructuredBuffer<Light>       20
        maps      0    t4       4      sampled image   Texture2D
        visible   0    u9       1      storage buffer  AppendStructuredBuffer<uint>  4

        Push (16 bytes)  Offset  Type
        tint             0       float4

        $Globals (20 bytes)  Offset  Type
        push                 0       Push
        steps                16      int

        Light (24 bytes)  Offset  Type
        direction         0       float3
        cone              16      float2

        Frame (108 bytes)  Offset  Type                Stride
        view               0       row_major float3x4  16
        lights             48      Light[2]            32
        time               104     float

        Light (20 bytes)  Offset  Type
        direction         0       float3
        cone              12      float2

        The device needs
        UAVs at every shader stage
    "#]]
    .assert_eq(&project.hlslc("reflect -T vs_6_0 a.hlsl -no-warnings"));
    project.hlslc("-T vs_6_0 -spirv a.hlsl --reflect a.json");
    assert_eq!(project.text("a.json"), project.hlslc("reflect -T vs_6_0 -spirv a.hlsl --json"));
    assert_eq!(project.hlslc("reflect a.json"), project.hlslc("reflect -T vs_6_0 -spirv a.hlsl"));
    assert_has(&project.hlslc("reflect --schema"), "\"specialization_constants\"");
}

/// Structs of random members, which meet every way in which one member packs against the next.
fn random_shader(random: &mut fastrand::Rng) -> String {
    let mut text = String::new();
    for index in 0..5 {
        _ = write!(text, "struct S{index} {{");
        for name in ["type", "b", "c", "_pad4", "b_last"].iter().take(random.usize(1..=5)) {
            let scalar = random.choice(["float", "float", "uint", "bool", "half", "double", "int64_t"]).unwrap();
            let order = random.choice(["row_major", "column_major"]).unwrap();
            let ty = match random.u8(..6) {
                0 if index > 0 => format!("S{}", random.usize(..index)),
                1 => format!(
                    "{order} {}{}x{}",
                    random.choice(["float", "half", "double"]).unwrap(),
                    random.u8(1..=4),
                    random.u8(1..=4)
                ),
                2 | 3 => format!("{scalar}{}", random.u8(2..=4)),
                _ => scalar.into(),
            };
            _ = write!(text, " {ty} {name}{};", random.choice(["", "", "", "[1]", "[2]", "[2][2]"]).unwrap());
        }
        text.push_str(" };\n");
    }
    text + "struct Top { S3 a; float b; S4 c; half d; S2 e; float last; };
        struct Small { S0 a; float last; };
        ConstantBuffer<Top> constants; RWStructuredBuffer<Small> items;
        [numthreads(1, 1, 1)] void main() { items[0].last = constants.last; }"
}

fn random_project(generated: &str) -> Project {
    let mut manifest = format!("output = 'out'\n{generated}\nflags = ['-enable-16bit-types']\n");
    let layouts = ["-fspv-reflect", "-fvk-use-dx-layout", "-fvk-use-gl-layout", "-fvk-use-scalar-layout"];
    for (index, flag) in layouts.iter().enumerate() {
        let targets = if index == 0 { "['spirv', 'dxil']" } else { "'spirv'" };
        _ = writeln!(manifest, "[[shader]]\npath = '*.hlsl'\nprofile = 'cs_6_2'\ntargets = {targets}");
        _ = writeln!(manifest, "suffix = 'v{index}'\nspirv.flags = ['{flag}']");
    }
    let (project, mut random) = (Project::new(&[("hlslc.toml", &manifest)]), fastrand::Rng::with_seed(3));
    (0..12).for_each(|index| project.write(&format!("s{index}.hlsl"), random_shader(&mut random)));
    project.hlslc("build");
    project
}

#[test]
fn offsets_and_bindings_are_those_in_the_spirv() {
    let project = random_project("reflection = true");
    for name in project.files("out").keys().filter(|name| name.ends_with(".spv")) {
        let reflection = Reflection::from_json(&project.read(&format!("out/{name}.json"))).unwrap();
        let assembly = project.run("spirv-dis", &["--raw-id", &format!("out/{name}")]);
        let lines: Vec<Vec<_>> = assembly.lines().map(|line| line.split_whitespace().collect()).collect();
        let name_of = |op: &str, subject: &[&str]| {
            let line = lines.iter().find(|line| line.first() == Some(&op) && line[1..].starts_with(subject))?;
            Some(line.last()?.trim_matches('"'))
        };
        let written = lines.iter().filter_map(|line| match line[..] {
            ["OpMemberDecorate", id, member, "Offset", offset] => {
                Some(format!("{} +{offset}", name_of("OpMemberName", &[id, member])?))
            }
            ["OpDecorate", id, "Binding", binding] => Some(format!("{} @{binding}", name_of("OpName", &[id])?)),
            _ => None,
        });
        let members =
            reflection.structs.iter().flat_map(|it| &it.members).map(|it| format!("{} +{}", it.name, it.offset));
        let bindings = reflection.bindings.iter().map(|it| format!("{} @{}", it.name, it.binding.unwrap()));
        assert_eq!(members.chain(bindings).collect::<BTreeSet<_>>(), written.collect(), "{name}");
    }
}

/// The generated files assert every offset and size, so compiling them is the check.
#[test]
fn host_compilers_agree_with_the_generated_layouts() {
    let project = random_project("rust = 'shaders.rs'\nheader = 'shaders.h'");
    assert_has(&project.text("out/shaders.rs"), "pub c_last:");
    project.write("main.c", "#include \"out/shaders.h\"\nint main(void) { return !shaders_find(\"s0.v0.dxil\"); }\n");
    for (compiler, language) in [("cc", ["-xc", "-std=c11"]), ("c++", ["-xc++", "-std=c++11"])] {
        project.run(
            compiler,
            &[&language[..], &["-Wall", "-Wextra", "-Wpedantic", "-Werror", "main.c", "-o", "app"]].concat(),
        );
        project.run(project.path("app"), &[]);
    }

    let offset = |json: &str| {
        let reflection = Reflection::from_json(&project.read(json)).unwrap();
        reflection.structs.iter().find(|it| it.name == "Top").unwrap().members.last().unwrap().offset
    };
    let main = format!(
        "#![forbid(unsafe_code)]
        mod shaders {{ include!(\"out/shaders.rs\"); }}
        fn main() {{
            let top = shaders::s1_v0_dxil::Top {{ last: 2.5, ..Default::default() }};
            assert_eq!(top.to_bytes()[{}..][..4], 2.5f32.to_ne_bytes());
            assert_eq!(shaders::find(\"s1.v2\").unwrap().bindings[1], shaders::s1_v2::bindings::ITEMS);
        }}",
        offset("out/s1.v0.dxil.json")
    );
    project.write("main.rs", main);
    project.run("rustc", &["--edition=2021", "-Dwarnings", "main.rs", "-o", "app"]);
    project.run(project.path("app"), &[]);
}

const UNTYPED: &str = r#"
enum Kind : int { POINT, SPOT = -2 };
struct Flags { uint visible : 1; uint : 2; uint layer : 4; Kind kinds[2]; };
struct Record { float3 corners[2]; float3x2 turn; Flags flags; };
ByteAddressBuffer records : register(t0);
[[vk::image_format("rgba8")]] RWTexture2D<float4> picture : register(u1);
#ifdef __spirv__
struct Node;
struct Node { float value; vk::BufferPointer<Node> next; };
struct Push { vk::BufferPointer<Node> first; };
[[vk::push_constant]] Push push;
#define SUM push.first.Get().next.Get().value
#else
#define SUM 0
#endif

void main(out float4 color : SV_Target0, out uint2 ids : SV_Target2, out float depth : SV_Depth) {
    Record record = records.Load<Record>(0);
    picture[uint2(0, 0)] = color = record.corners[1].y + record.turn[1][1] + SUM;
    ids = WaveActiveSum(record.flags.layer + record.flags.kinds[1]);
    depth = 0;
}"#;

#[test]
fn tables_show_what_bindings_do_not() {
    let project = Project::new(&[("a.hlsl", UNTYPED)]);
    expect![[r#"
        Entry point  Stage
        main         pixel

        Pixel output  Type
        0             float4
        2             uint2

        Resource  Set  Binding  Count  Kind            Type               Format
        records   0    0        1      storage buffer  ByteAddressBuffer
        picture   0    1        1      storage image   RWTexture2D        rgba8

        Reached through      Type    Bytes
        device address       Node    16
        byte-address buffer  Record  80

        Push constants  Bytes  Type
        push            0..8   Push

        Push (8 bytes)  Offset  Type
        first           0       uint64_t (address of Node)

        Node (16 bytes)  Offset  Type
        value            0       float
        next             8       uint64_t (address of Node)

        Flags (12 bytes)  Offset  Type                             Stride
        visible           0       uint (visible 0..1, layer 3..7)
        kinds             4       int[2] (enum Kind)               4

        Record (80 bytes)  Offset  Type                   Stride
        corners            0       float3[2]              12
        turn               32      column_major float3x2  12
        flags              64      Flags

        enum Kind  Value
        POINT      0
        SPOT       -2

        The device needs
        VK_SUBGROUP_FEATURE_ARITHMETIC_BIT
        bufferDeviceAddress
        fragmentStoresAndAtomics
        VK_KHR_buffer_device_address
    "#]]
    .assert_eq(&project.hlslc("reflect -T ps_6_0 -spirv -fspv-target-env=vulkan1.1 a.hlsl"));
    expect![[r#"
        Entry point  Stage
        main         pixel

        Pixel output  Type
        0             float4
        2             uint2

        Resource  Set  Binding  Count  Kind            Type
        records   0    t0       1      storage buffer  ByteAddressBuffer
        picture   0    u1       1      storage image   RWTexture2D

        Reached through      Type    Bytes
        byte-address buffer  Record  60

        Flags (12 bytes)  Offset  Type                             Stride
        visible           0       uint (visible 0..1, layer 3..7)
        kinds             4       int[2] (enum Kind)               4

        Record (60 bytes)  Offset  Type                   Stride
        corners            0       float3[2]              12
        turn               24      column_major float3x2  12
        flags              48      Flags

        enum Kind  Value
        POINT      0
        SPOT       -2

        The device needs
        Wave level operations
    "#]]
    .assert_eq(&project.hlslc("reflect -T ps_6_0 -Wno-ignored-attributes a.hlsl"));

    project.hlslc("-T ps_6_0 -spirv -fspv-target-env=vulkan1.1 a.hlsl -Fo a.spv --reflect a.spv.json");
    project.hlslc("generate --header a.h a.spv");
    project.write(
        "a.c",
        "#include \"a.h\"\nstatic_assert(sizeof(a_a_Node) == 16 && offsetof(a_a_Record, turn) == 32, \"\");",
    );
    project.run("cc", &["-std=c11", "-c", "a.c"]);
}
