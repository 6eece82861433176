//! What HLSL calls the things that people know from GLSL and from Direct3D 9.

/// Names that can simply be replaced.
const RENAMED: [(&str, &str); 17] = [
    ("mix", "lerp"),
    ("fract", "frac"),
    ("inversesqrt", "rsqrt"),
    ("dFdx", "ddx"),
    ("dFdy", "ddy"),
    ("roundEven", "round"),
    ("bitCount", "countbits"),
    ("bitfieldReverse", "reversebits"),
    ("findLSB", "firstbitlow"),
    ("findMSB", "firstbithigh"),
    ("floatBitsToInt", "asint"),
    ("floatBitsToUint", "asuint"),
    ("intBitsToFloat", "asfloat"),
    ("uintBitsToFloat", "asfloat"),
    ("atomicAdd", "InterlockedAdd"),
    ("barrier", "GroupMemoryBarrierWithGroupSync"),
    ("memoryBarrierShared", "GroupMemoryBarrier"),
];

/// Names whose uses must be written in another way.
const REWRITTEN: [(&[&str], &str); 10] = [
    (&["tex1D", "tex2D", "tex3D", "texCUBE", "texture", "texture2D"], "write 'image.Sample(sampler, location)'"),
    (&["tex2Dlod", "tex3Dlod", "texCUBElod", "textureLod"], "write 'image.SampleLevel(sampler, location, level)'"),
    (&["tex2Dgrad", "textureGrad"], "write 'image.SampleGrad(sampler, location, ddx, ddy)'"),
    (&["texelFetch", "imageLoad", "imageStore"], "index the texture, as in 'image[position]'"),
    (&["textureSize", "imageSize"], "write 'image.GetDimensions(width, height)'"),
    (
        &["sampler1D", "sampler2D", "sampler3D", "samplerCUBE", "samplerCube"],
        "declare a texture, such as a 'Texture2D', and a 'SamplerState'",
    ),
    (&["mod"], "write 'x - y * floor(x / y)'; 'fmod' differs for negative numbers"),
    (&["gl_Position", "gl_FragCoord"], "declare a parameter or a result with the semantic 'SV_Position'"),
    (&["gl_FragColor"], "return the colour, with the semantic 'SV_Target'"),
    (&["gl_GlobalInvocationID"], "declare a parameter with the semantic 'SV_DispatchThreadID'"),
];

/// HLSL's name for a function or a type of GLSL.
pub fn translation(name: &str) -> Option<String> {
    if let Some((_, own)) = RENAMED.iter().find(|pair| pair.0 == name) {
        return Some((*own).to_owned());
    }
    let size = name.chars().last().filter(|size| ('2'..='4').contains(size))?;
    match &name[..name.len() - 1] {
        "vec" => Some(format!("float{size}")),
        "ivec" => Some(format!("int{size}")),
        "uvec" => Some(format!("uint{size}")),
        "bvec" => Some(format!("bool{size}")),
        "dvec" => Some(format!("double{size}")),
        "mat" => Some(format!("float{size}x{size}")),
        _ => None,
    }
}

pub fn advice(name: &str) -> Option<&'static str> {
    REWRITTEN.iter().find(|(names, _)| names.contains(&name)).map(|(_, advice)| *advice)
}
