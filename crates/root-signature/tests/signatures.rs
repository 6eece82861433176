//! Expected words follow the layout of Direct3D's versioned root signature description.

use hlslc_root_signature::{Binding, Class, RootSignature, Scope, Version, Visibility};
use hlslc_source::Span;

const APPEND: u32 = u32::MAX;

fn words(text: &str, version: Version, scope: Scope) -> Vec<u32> {
    let bytes = RootSignature::parse(text, Span::NONE, version, scope).unwrap().serialize();
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[test]
fn every_clause_in_version_1_1() {
    let text = "rootflags(ALLOW_STREAM_OUTPUT | deny_hull_shader_root_access), RootConstants(b1, num32BitConstants=3),
        UAV(space=2, u7, flags=DATA_STATIC, visibility=SHADER_VISIBILITY_PIXEL),
        DescriptorTable(SRV(t4, numDescriptors=unbounded), CBV(b2, offset=9, flags=DESCRIPTORS_VOLATILE)),
        StaticSampler(s5, filter=FILTER_COMPARISON_MIN_MAG_MIP_LINEAR, addressV=TEXTURE_ADDRESS_CLAMP, maxLOD=2.f),";
    let expected: [&[u32]; 8] = [
        &[2, 3, 24, 1, 140, 0x44],
        &[1, 0, 60, 4, 5, 72, 0, 0, 84],
        &[1, 0, 3],
        &[7, 2, 8],
        &[2, 92],
        &[0, u32::MAX, 4, 0, 0, APPEND],
        &[2, 1, 2, 0, 1, 9],
        &[0x95, 1, 3, 1, 0, 16, 4, 2, 0, 2_f32.to_bits(), 5, 0, 0],
    ];
    assert_eq!(words(text, Version::V1_1, Scope::Global), expected.concat());
}

#[test]
fn version_1_0_has_no_flags() {
    let expected = [1, 2, 24, 0, 84, 0, 3, 0, 48, 0, 0, 56, 1, 0, 1, 64, 3, 1, 2, 0, APPEND];
    assert_eq!(words("SRV(t1), DescriptorTable(Sampler(s2))", Version::V1_0, Scope::Global), expected);
    assert!(RootSignature::parse("SRV(t1, flags=0)", Span::NONE, Version::V1_0, Scope::Global).is_err());
}

#[test]
fn a_local_signature_has_the_flag() {
    assert_eq!(words("", Version::V1_1, Scope::Local), [2, 0, 24, 0, 24, 0x80]);
}

#[test]
fn faults_are_named() {
    for (text, fault) in [
        ("CBV(b0", "before the end"),
        ("CBV(b0) SRV(t0)", "found 'SRV'"),
        ("CBV(b0); é", "unexpected ';'"),
        ("Table(b0)", "unknown clause 'Table'"),
        ("CBV(t0)", "needs a register such as b0"),
        ("CBV(b0, space=1, SPACE=2)", "'space' is given more than once"),
        ("CBV(b0, space=-1)", "unsigned 32-bit integer"),
        ("CBV(b0, space=4294967280)", "reserved"),
        ("CBV(b0, offset=1)", "unexpected 'offset' in CBV"),
        ("CBV(b0, flags=DESCRIPTORS_VOLATILE)", "not a flag of CBV"),
        ("CBV(b0, flags=DATA_STATIC | DATA_VOLATILE)", "only one DATA_ flag"),
        ("RootFlags(1)", "flags are 0 or names"),
        ("RootFlags(0), RootFlags(0)", "more than once"),
        ("RootFlags(LOCAL_ROOT_SIGNATURE)", "global root signature"),
        ("RootConstants(b0)", "needs 'num32BitConstants'"),
        ("Sampler(s0)", "inside a DescriptorTable"),
        ("DescriptorTable(SRV(t0), Sampler(s0))", "not both"),
        ("DescriptorTable(SRV(t0, numDescriptors=0))", "must not be 0"),
        ("DescriptorTable(SRV(t4294967295, numDescriptors=2))", "registers overflow"),
        ("DescriptorTable(SRV(t0, numDescriptors=3, offset=4294967294))", "offsets overflow"),
        ("DescriptorTable(SRV(t0, numDescriptors=unbounded), UAV(u0))", "needs an 'offset'"),
        ("DescriptorTable(Sampler(s0, flags=DATA_VOLATILE))", "no DATA_ flag"),
        ("DescriptorTable(SRV(t0, flags=DATA_STATIC | DESCRIPTORS_VOLATILE))", "rules out"),
        ("DescriptorTable(SRV(t0, numDescriptors=4)), SRV(t3, visibility=SHADER_VISIBILITY_MESH)", "t3 of space 0"),
        ("StaticSampler(s0, mipLODBias=16)", "from -16 to 15.99"),
        ("StaticSampler(s0, maxAnisotropy=17)", "at most 16"),
        ("StaticSampler(s0, maxLOD=1e39)", "fits in a float"),
        (
            "StaticSampler(s0, filter=FILTER_COMPARISON_ANISOTROPIC, comparisonFunc=COMPARISON_NONE)",
            "comparison filter",
        ),
    ] {
        let error = RootSignature::parse(text, Span::NONE, Version::V1_1, Scope::Global).expect_err(text);
        assert!(error.message.contains(fault), "{text}: {}", error.message);
    }
}

#[test]
fn shaders_are_checked() {
    let text = "RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), SRV(t0),
        DescriptorTable(SRV(t1, numDescriptors=2), visibility=SHADER_VISIBILITY_PIXEL),
        SRV(t1, visibility=SHADER_VISIBILITY_VERTEX)";
    let signature = RootSignature::parse(text, Span::NONE, Version::V1_1, Scope::Global).unwrap().compile();
    for (stage, first, last, needs_table, fault) in [
        (Visibility::All, 0, 0, false, ""),
        (Visibility::Pixel, 1, 2, true, ""),
        (Visibility::Pixel, 2, u32::MAX, true, ""),
        (Visibility::Pixel, 0, 1, false, "not fully bound"),
        (Visibility::All, 1, 1, false, "not fully bound"),
        (Visibility::Vertex, 1, 1, true, "needs a descriptor table"),
        (Visibility::Hull, 0, 0, false, "denies"),
    ] {
        let binding = Binding { name: "r", span: Span::NONE, class: Class::Srv, space: 0, first, last, needs_table };
        let errors = signature.check_shader(Span::NONE, stage, [binding]);
        assert_eq!(errors.is_empty(), fault.is_empty(), "{stage:?} {binding:?}");
        assert!(errors.iter().all(|error| error.message.contains(fault)), "{errors:?}");
    }
}
