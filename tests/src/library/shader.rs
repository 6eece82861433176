//! The shaders that generated calls stand in.

use super::call::Call;
use super::signature::Signature;
use crate::directives::Target;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Pixel,
    /// A pixel shader with inline SPIR-V, which is written as given and so need not be valid.
    InlineSpirv,
    Compute,
    Hull,
    Geometry,
    Mesh,
    Amplification,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Node,
}

/// The coordinates of a texture type: how many axes it has, and 1 if it has layers.
pub fn dimensions(owner: &str) -> (u32, u32) {
    let axes = ["1D", "2D"].iter().position(|word| owner.contains(word)).map_or(3, |at| at as u32 + 1);
    (axes, owner.ends_with("Array").into())
}

/// The template argument that an object of the type is declared with.
pub fn element(owner: &str) -> &'static str {
    match owner {
        _ if owner.contains("ByteAddress") || owner.contains("Empty") || owner == "dx::HitObject" => "",
        _ if owner.contains("Node") || owner.contains("Structured") || owner.ends_with("Stream") => "Record",
        _ if owner.starts_with("Feedback") => "SAMPLER_FEEDBACK_MIN_MIP",
        "RayQuery" => "RAY_FLAG_NONE",
        _ => "float4",
    }
}

/// The minor version of the shader model to compile a call for. No released validator takes 6.10, so few have it.
pub fn model(Signature { name, .. }: &Signature) -> u8 {
    let words = ["Debug", "GroupWave", "ClusterID", "TriangleObjectPositions"];
    if words.iter().any(|word| name.contains(word)) { 10 } else { 9 }
}

const DECLARATIONS: &str = r#"#include "put.hlsli"
struct Record { float2 value : VALUE; };
struct Vertex { float4 position : SV_Position; };
SamplerState theSamplerState;
SamplerComparisonState theSamplerComparisonState;
Texture2D<float4> theTexture;
Texture2DArray<float4> theTextureArray;
Texture2D<uint> rawTexture2D;
Texture2DArray<uint> rawTexture2DArray;
RaytracingAccelerationStructure theScene;
groupshared int shared_int;
groupshared uint shared_uint;
groupshared int64_t shared_int64_t;
groupshared uint64_t shared_uint64_t;
groupshared float shared_float;
groupshared Record shared_Record;
"#;

impl Stage {
    /// A stage in which the function exists.
    pub fn of(Signature { owner, name, .. }: &Signature) -> Self {
        let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
        match (owner.as_str(), name.as_str()) {
            (_, "GetRemainingRecursionLevels") => Self::Node,
            _ if owner.contains("Node") => Self::Node,
            _ if name.starts_with("vk::ext_") => Self::InlineSpirv,
            _ if owner.ends_with("Stream") => Self::Geometry,
            _ if owner.starts_with("dx::") || name.starts_with("dx::") => Self::RayGeneration,
            ("", "SetMeshOutputCounts") => Self::Mesh,
            ("", "DispatchMesh") => Self::Amplification,
            ("", "ClusterID" | "TriangleObjectPositions") => Self::ClosestHit,
            ("", "ReportHit") => Self::Intersection,
            ("", "IgnoreHit" | "AcceptHitAndEndSearch") => Self::AnyHit,
            ("", _) if says(&["TessFactors"]) => Self::Hull,
            ("", _) if says(&["Barrier", "Interlocked", "GroupWave"]) => Self::Compute,
            ("", _) if says(&["Ray", "Hit", "CallShader", "Instance", "GeometryIndex", "PrimitiveIndex", "World"]) => {
                Self::ClosestHit
            }
            _ => Self::Pixel,
        }
    }

    pub fn arguments(self, target: Target, minor: u8) -> Vec<String> {
        let profile = match self {
            Self::Pixel | Self::InlineSpirv => "ps",
            Self::Compute => "cs",
            Self::Hull => "hs",
            Self::Geometry => "gs",
            Self::Mesh => "ms",
            Self::Amplification => "as",
            Self::RayGeneration | Self::Intersection | Self::AnyHit | Self::ClosestHit | Self::Node => "lib",
        };
        let environment = if target == Target::Spirv { "-fspv-target-env=vulkan1.3" } else { "" };
        let validation = if self == Self::InlineSpirv { "-Vd" } else { "" };
        let line = format!(
            "-T {profile}_6_{minor} -enable-16bit-types -disable-payload-qualifiers -no-warnings {environment} {validation}"
        );
        line.split_whitespace().map(str::to_owned).collect()
    }

    /// The source, and the number of the first call's line. Each call has one line.
    pub fn shader(self, owner: &str, calls: &[Call]) -> (String, usize) {
        let ty = if element(owner).is_empty() { owner.to_owned() } else { format!("{owner}<{}>", element(owner)) };
        let global = match owner {
            "" | "RayQuery" => String::new(),
            _ if self != Self::Pixel => String::new(),
            _ if owner.contains("Subpass") => format!("[[vk::input_attachment_index(0)]] {ty} object;"),
            _ => format!("{ty} object, other;"),
        };
        let (opening, closing) = self.entry_point(&ty);
        let mut source = format!("{DECLARATIONS}{global}\n{opening}\n");
        let first_line = source.lines().count() + 1;
        for (Call { name, statement, .. }, at) in calls.iter().zip(0..) {
            let [start, end] = local_object(owner, name, &ty);
            // Some calls end the shader, so each has a branch. A mesh's must be made on every path.
            let is_required = matches!(self, Self::Mesh | Self::Amplification);
            let condition = if is_required { String::new() } else { format!("if (Zero.Load(64) == {at}) ") };
            source += &format!("{condition}{{ seek(0); {start}{statement}{end} }}\n");
        }
        (source + closing, first_line)
    }

    /// What comes before and after the calls. `ty` is the type of `object`.
    fn entry_point(self, ty: &str) -> (String, &'static str) {
        let opening = match self {
            Self::Pixel | Self::InlineSpirv => "void main(float3 varying : A, nointerpolation float3 flat : B) {",
            Self::Compute | Self::Amplification => "[numthreads(4, 1, 1)] void main() {",
            Self::Hull => {
                let opening = "struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };\n\
                               Factors factors() {";
                let closing = r#"return (Factors)1; }
                    [domain("tri"), partitioning("fractional_odd"), outputtopology("triangle_cw"), outputcontrolpoints(3)]
                    [patchconstantfunc("factors")] Vertex main(InputPatch<Vertex, 3> points) { return points[0]; }"#;
                return (opening.to_owned(), closing);
            }
            Self::Geometry => &format!("[maxvertexcount(3)] void main(point Vertex points[1], inout {ty} object) {{"),
            Self::Mesh => {
                r#"[numthreads(1, 1, 1), outputtopology("triangle")]
                void main(out vertices Vertex points[3], out indices uint3 triangles[1]) {"#
            }
            Self::RayGeneration => r#"[shader("raygeneration")] void main() {"#,
            Self::Intersection => r#"[shader("intersection")] void main() {"#,
            Self::AnyHit => r#"[shader("anyhit")] void main(inout Record payload, Record attributes) {"#,
            Self::ClosestHit => r#"[shader("closesthit")] void main(inout Record payload, Record attributes) {"#,
            Self::Node => &node(ty),
        };
        let closing = if self == Self::Mesh { "points[0].position = 0; triangles[0] = 0; }" } else { "}" };
        (opening.to_owned(), closing)
    }
}

/// The start of a node that has an `object` of the type `ty`, or an output to get one from.
fn node(ty: &str) -> String {
    let launch = match ty {
        _ if ty.contains("ThreadNodeInput") => r#"NodeLaunch("thread")"#,
        _ if ty.contains("GroupNodeInput") || ty == "EmptyNodeInput" => {
            r#"NodeLaunch("coalescing"), NumThreads(1, 1, 1)"#
        }
        _ => r#"NodeLaunch("broadcasting"), NodeDispatchGrid(1, 1, 1), NumThreads(1, 1, 1)"#,
    };
    let parameter = match ty {
        "" | "<float4>" => String::new(),
        "RWDispatchNodeInputRecord<Record>" => "RWDispatchNodeInputRecord<Shared> object".to_owned(),
        _ if ty.contains("OutputRecords") => "[MaxRecords(4)] NodeOutput<Record> output".to_owned(),
        _ if ty.contains("Array") => format!("[MaxRecords(4), NodeArraySize(4)] {ty} object"),
        _ if ty.contains("ThreadNodeInput") || ty.contains("Dispatch") => format!("{ty} object"),
        _ => format!("[MaxRecords(4)] {ty} object"),
    };
    format!(
        "struct [NodeTrackRWInputSharing] Shared {{ float2 value; }};\n[Shader(\"node\"), {launch}] void main({parameter}) {{"
    )
}

/// What comes before and after a call that needs an object which lives in a function.
fn local_object(owner: &str, function: &str, ty: &str) -> [String; 2] {
    let trace = ".TraceRayInline(theScene, 0, 1, (RayDesc)1); ";
    let start = match owner {
        "RayQuery" => format!("{ty} object; object{trace}"),
        "dx::HitObject" => format!("{ty} object = dx::HitObject::MakeMiss(0, 0, (RayDesc)1); "),
        _ if function == "GatherRaw" => format!("{owner}<uint> object = raw{owner}; "),
        // One counter cannot go both ways.
        _ if function == "DecrementCounter" => format!("{ty} object = other; "),
        _ if function.ends_with("FromRayQuery") => format!("RayQuery<0> theQuery; theQuery{trace}"),
        _ if owner.ends_with("OutputRecords") => format!("{ty} object = output.Get{owner}(1); "),
        _ => String::new(),
    };
    let end = match owner {
        "dx::HitObject" => " put(object.GetShaderTableIndex());",
        _ if owner.ends_with("OutputRecords") && function != "OutputComplete" => " object.OutputComplete();",
        _ => "",
    };
    [start, end.to_owned()]
}
