//! The numbers of reflection, worked out from Direct3D's packing rules and enumerations.

use hlslc_container::Container;
use hlslc_container::reflection::{BufferKind, Reflection, Shader, Type};

fn reflect(profile: &str, source: &'static str) -> Reflection {
    let options = hlslc::Command::parse(["-T", profile]).unwrap().options;
    let output = hlslc::compile("a.hlsl", source, &options, &hlslc::no_includes);
    let bytes = output.object.unwrap_or_else(|| panic!("{:?}", output.diagnostics));
    Reflection::of_container(&Container::parse(&bytes).unwrap()).unwrap()
}

fn shader(profile: &str, source: &'static str) -> Box<Shader> {
    let Reflection::Shader(shader) = reflect(profile, source) else { panic!("it is a library") };
    shader
}

/// The name, the class, rows by columns, the elements and the offset.
fn summary(ty: &Type) -> String {
    let shape = ty.shape;
    format!("{} {} {}x{} [{}] @{}", ty.name, shape.class, shape.rows, shape.columns, shape.elements, shape.offset)
}

#[test]
fn buffers_have_their_packing() {
    let shader = shader(
        "ps_6_0",
        "struct Light { float3 direction; double power; };
         cbuffer Frame { uint count; row_major float2x3 rows[2]; float2x3 columns; Light light; };
         StructuredBuffer<Light> Lights;
         float4 main() : SV_Target { return rows[1][1].x + columns[0].z + Lights[count].direction.x; }",
    );
    let [frame, lights] = &shader.resources.buffers[..] else { panic!("{:?}", shader.resources.buffers) };
    let places: Vec<_> = frame.variables.iter().map(|it| (&*it.name, it.offset, it.bytes, it.is_used)).collect();
    assert_eq!(
        places,
        [("count", 0, 4, true), ("rows", 16, 60, true), ("columns", 80, 40, true), ("light", 128, 24, false)]
    );
    let types: Vec<_> = frame.variables.iter().map(|variable| summary(&variable.ty)).collect();
    assert_eq!(types, ["dword 0 1x1 [0] @0", "float2x3 2 2x3 [2] @0", "float2x3 3 2x3 [0] @0", "Light 5 1x4 [0] @0"]);
    assert_eq!(frame.bytes, 160);
    assert!(lights.kind == BufferKind::Structured && lights.bytes == 24);
    assert_eq!(summary(&lights.variables[0].ty.members[1].1), "double 0 1x1 [0] @16");
}

#[test]
fn bindings_are_sorted_by_class() {
    let shader = shader(
        "ps_6_0",
        "RWTexture2D<unorm float2> Image : register(u3, space1);
         Texture2DArray<float> Maps[] : register(t4);
         SamplerComparisonState Shadow : register(s1);
         void main() { Image[uint2(0, 0)] = Maps[2].SampleCmpLevelZero(Shadow, 0, 0); }",
    );
    let bindings = shader.resources.bindings.iter();
    let rows: Vec<_> = bindings
        .map(|(name, it)| {
            (&**name, [it.input, it.first_register, it.space, it.count, it.flags, it.return_type, it.dimension])
        })
        .collect();
    assert_eq!(
        rows,
        [("Shadow", [3, 1, 0, 1, 2, 0, 0]), ("Maps", [2, 4, 0, 0, 0, 5, 5]), ("Image", [4, 3, 1, 1, 4, 1, 4])]
    );
}

#[test]
fn signatures_have_a_parameter_for_each_row() {
    let shader = shader(
        "ps_6_0",
        "[earlydepthstencil] float3 main(float4 p : SV_Position, float2 a[2] : Coord3, float b : B) : SV_Target1 {
             return a[1].y + b;
         }",
    );
    let parameters = shader.inputs.iter().chain(&shader.outputs);
    let rows: Vec<_> = parameters
        .map(|(name, it)| (&**name, it.semantic_index, it.register, it.system_value, it.mask, it.usage_mask))
        .collect();
    let expected = [
        ("SV_POSITION", 0, 0, 1, 0xf, 0),
        ("Coord", 3, 1, 0, 3, 2),
        ("Coord", 4, 2, 0, 3, 2),
        ("B", 0, 1, 0, 4, 4),
        ("SV_TARGET", 1, 1, 64, 7, 8),
    ];
    assert_eq!(rows, expected);
    assert_eq!(shader.requirements, 2);
}

#[test]
fn a_function_lists_only_what_it_uses() {
    let source = "cbuffer A { float a; }; StructuredBuffer<float> B;
                  export float second() { return B[0]; } export float first() { return WaveActiveSum(a); }";
    let Reflection::Library(library) = reflect("lib_6_3", source) else { panic!("it is a shader") };
    let rows: Vec<_> =
        library.functions.iter().map(|it| (&*it.name, &*it.bindings, &*it.buffers, it.requirements)).collect();
    assert_eq!(rows, [("\u{1}?first@@YAMXZ", &[0][..], &[0][..], 0x4000), ("\u{1}?second@@YAMXZ", &[1], &[1], 0)]);
}
