//! The table of DXIL's operations.
//!
//! An operation is a call to `dx.op.<class>.<overload>` whose first argument is its number.

use crate::shader::shader_kind;
use hlslc_ir::Stage;

/// Sets of stages, as bits numbered by [`shader_kind`].
pub mod stages {
    use super::{Stage, bit};

    pub const ANY: u32 = 0xffff;
    pub const LIBRARY: u32 = bit(None);
    pub const PIXEL: u32 = bit(Some(Stage::Pixel));
    pub const VERTEX: u32 = bit(Some(Stage::Vertex));
    pub const GEOMETRY: u32 = bit(Some(Stage::Geometry));
    pub const HULL: u32 = bit(Some(Stage::Hull));
    pub const DOMAIN: u32 = bit(Some(Stage::Domain));
    pub const COMPUTE: u32 = bit(Some(Stage::Compute));
    pub const AMPLIFICATION: u32 = bit(Some(Stage::Amplification));
    pub const MESH: u32 = bit(Some(Stage::Mesh));
    pub const RAY_GENERATION: u32 = bit(Some(Stage::RayGeneration));
    pub const INTERSECTION: u32 = bit(Some(Stage::Intersection));
    pub const ANY_HIT: u32 = bit(Some(Stage::AnyHit));
    pub const CLOSEST_HIT: u32 = bit(Some(Stage::ClosestHit));
    pub const MISS: u32 = bit(Some(Stage::Miss));
    pub const CALLABLE: u32 = bit(Some(Stage::Callable));
    pub const NODE: u32 = bit(Some(Stage::Node));
    /// Those that run in thread groups.
    pub const GROUPS: u32 = COMPUTE | AMPLIFICATION | MESH | NODE;
    /// Those whose lanes form quads.
    pub const QUADS: u32 = LIBRARY | PIXEL | GROUPS;
    pub const HITS: u32 = LIBRARY | INTERSECTION | ANY_HIT | CLOSEST_HIT;
    /// Those that can trace a ray.
    pub const TRACERS: u32 = LIBRARY | RAY_GENERATION | CLOSEST_HIT | MISS;
    pub const RAYS: u32 = HITS | RAY_GENERATION | MISS | CALLABLE;
}
use stages::*;

/// The set of one stage, or of a library's plain functions.
pub const fn bit(stage: Option<Stage>) -> u32 {
    1 << shader_kind(stage)
}

/// What a class's functions are declared to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Behavior {
    Pure,
    Reads,
    Writes,
    Synchronizes,
    Ends,
}

/// What a class's functions return.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    Void,
    Overload,
    Bool,
    Int,
    Float,
    Handle,
    /// Lanes components and a residency status.
    Texel,
    /// A constant buffer's 16 bytes.
    Row,
    Dimensions,
    /// Of a sample.
    Position,
    /// Of a double.
    Halves,
    /// A bit for each lane.
    Lanes,
    /// Lanes bytes, widened.
    Unpacked,
    Node,
    Record,
    Hit,
}

pub struct Row {
    pub name: &'static str,
    pub class: &'static str,
    pub behavior: Behavior,
    pub returns: Returns,
    /// A letter for each type: `h`alf, `f`loat, `d`ouble, i`1`, `w` i16, `i`32, `l` i64, or `u` and `o` for a struct.
    pub overloads: &'static str,
    /// The minor version of shader model 6 that brought it.
    pub model: u8,
    pub stages: u32,
}

macro_rules! operations {
    ($($class:literal $behavior:ident $returns:ident $parameters:literal {
        $($op:ident $number:literal $overloads:literal $model:literal $stages:expr;)*
    })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum DxOp { $($($op = $number,)*)* }

        impl DxOp {
            pub fn from_number(number: u64) -> Option<Self> {
                match number { $($($number => Some(Self::$op),)*)* _ => None }
            }

            /// As a listing's comments have it.
            fn description(self) -> &'static str {
                match self { $($(Self::$op => concat!(stringify!($op), "(", $parameters, ")"),)*)* }
            }

            pub fn row(self) -> &'static Row {
                match self { $($(Self::$op => &Row {
                    name: stringify!($op),
                    class: $class,
                    behavior: Behavior::$behavior,
                    returns: Returns::$returns,
                    overloads: $overloads,
                    model: $model,
                    stages: $stages,
                },)*)* }
            }
        }
    };
}

/// The name and parameters of the operation with this number.
pub fn describe(number: u32) -> Option<&'static str> {
    DxOp::from_number(number.into()).map(DxOp::description)
}

impl DxOp {
    /// Whether it reads other lanes of the wave.
    pub fn is_wave(self) -> bool {
        matches!(self as u32, 110..=123 | 135 | 136 | 165..=167 | 222)
    }

    /// Whether it takes differences between the lanes of a quad.
    pub fn takes_derivatives(self) -> bool {
        use DxOp::*;
        matches!(self, Sample | SampleBias | SampleCmp | SampleCmpBias | CalculateLOD)
            || matches!(self, DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY)
    }
}

// class, behaviour, result, parameters { operation, number, overloads, model, stages; }
operations! {
    "loadInput" Pure Overload "inputSigId,rowIndex,colIndex,gsVertexAxis" { LoadInput 4 "hfwi" 0 ANY; }
    "storeOutput" Writes Void "outputSigId,rowIndex,colIndex,value" { StoreOutput 5 "hfwi" 0 ANY; }
    "unary" Pure Overload "value" {
        FAbs 6 "hfd" 0 ANY; Saturate 7 "hfd" 0 ANY; Cos 12 "hf" 0 ANY; Sin 13 "hf" 0 ANY; Tan 14 "hf" 0 ANY;
        Acos 15 "hf" 0 ANY; Asin 16 "hf" 0 ANY; Atan 17 "hf" 0 ANY; Hcos 18 "hf" 0 ANY; Hsin 19 "hf" 0 ANY;
        Htan 20 "hf" 0 ANY; Exp 21 "hf" 0 ANY; Frc 22 "hf" 0 ANY; Log 23 "hf" 0 ANY; Sqrt 24 "hf" 0 ANY;
        Rsqrt 25 "hf" 0 ANY; RoundNearest 26 "hf" 0 ANY; RoundDown 27 "hf" 0 ANY; RoundUp 28 "hf" 0 ANY;
        RoundToZero 29 "hf" 0 ANY; Bfrev 30 "wil" 0 ANY; DerivCoarseX 83 "hf" 0 QUADS; DerivCoarseY 84 "hf" 0 QUADS;
        DerivFineX 85 "hf" 0 QUADS; DerivFineY 86 "hf" 0 QUADS;
    }
    "isSpecialFloat" Pure Bool "value" {
        IsNaN 8 "hf" 0 ANY; IsInf 9 "hf" 0 ANY; IsFinite 10 "hf" 0 ANY;
    }
    "unaryBits" Pure Int "value" {
        Countbits 31 "wil" 0 ANY; FirstbitLo 32 "wil" 0 ANY; FirstbitHi 33 "wil" 0 ANY; FirstbitSHi 34 "wil" 0 ANY;
    }
    "binary" Pure Overload "a,b" {
        FMax 35 "hfd" 0 ANY; FMin 36 "hfd" 0 ANY; IMax 37 "wil" 0 ANY; IMin 38 "wil" 0 ANY; UMax 39 "wil" 0 ANY;
        UMin 40 "wil" 0 ANY;
    }
    "tertiary" Pure Overload "a,b,c" {
        FMad 46 "hfd" 0 ANY; Fma 47 "d" 0 ANY; IMad 48 "wil" 0 ANY; UMad 49 "wil" 0 ANY; Msad 50 "i" 0 ANY;
    }
    "dot2" Pure Overload "ax,ay,bx,by" { Dot2 54 "hf" 0 ANY; }
    "dot3" Pure Overload "ax,ay,az,bx,by,bz" { Dot3 55 "hf" 0 ANY; }
    "dot4" Pure Overload "ax,ay,az,aw,bx,by,bz,bw" { Dot4 56 "hf" 0 ANY; }
    "createHandle" Reads Handle "resourceClass,rangeId,index,nonUniformIndex" { CreateHandle 57 "" 0 ANY; }
    "cbufferLoadLegacy" Reads Row "handle,regIndex" { CBufferLoadLegacy 59 "hfdwil" 0 ANY; }
    "sample" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,clamp" {
        Sample 60 "hfwi" 0 QUADS;
    }
    "sampleBias" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,bias,clamp" {
        SampleBias 61 "hfwi" 0 QUADS;
    }
    "sampleLevel" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,LOD" {
        SampleLevel 62 "hfwi" 0 ANY;
    }
    "sampleGrad" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp" {
        SampleGrad 63 "hfwi" 0 ANY;
    }
    "sampleCmp" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,clamp" {
        SampleCmp 64 "hf" 0 QUADS;
    }
    "sampleCmpLevelZero" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue" {
        SampleCmpLevelZero 65 "hf" 0 ANY;
    }
    "textureLoad" Reads Texel "srv,mipLevelOrSampleCount,coord0,coord1,coord2,offset0,offset1,offset2" {
        TextureLoad 66 "hfwi" 0 ANY;
    }
    "textureStore" Writes Void "srv,coord0,coord1,coord2,value0,value1,value2,value3,mask" {
        TextureStore 67 "hfwi" 0 ANY;
    }
    "bufferLoad" Reads Texel "srv,index,wot" { BufferLoad 68 "hfwi" 0 ANY; }
    "bufferStore" Writes Void "uav,coord0,coord1,value0,value1,value2,value3,mask" { BufferStore 69 "hfwi" 0 ANY; }
    "bufferUpdateCounter" Writes Int "uav,inc" { BufferUpdateCounter 70 "" 0 ANY; }
    "checkAccessFullyMapped" Reads Bool "status" { CheckAccessFullyMapped 71 "i" 0 ANY; }
    "getDimensions" Reads Dimensions "handle,mipLevel" { GetDimensions 72 "" 0 ANY; }
    "textureGather" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,channel" {
        TextureGather 73 "hfwi" 0 ANY;
    }
    "textureGatherCmp" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,channel,compareValue" {
        TextureGatherCmp 74 "hfwi" 0 ANY;
    }
    "texture2DMSGetSamplePosition" Reads Position "srv,index" { Texture2DMSGetSamplePosition 75 "" 0 ANY; }
    "renderTargetGetSamplePosition" Reads Position "index" { RenderTargetGetSamplePosition 76 "" 0 PIXEL; }
    "renderTargetGetSampleCount" Reads Int "" { RenderTargetGetSampleCount 77 "" 0 PIXEL; }
    "atomicBinOp" Writes Overload "handle,atomicOp,offset0,offset1,offset2,newValue" { AtomicBinOp 78 "li" 0 ANY; }
    "atomicCompareExchange" Writes Overload "handle,offset0,offset1,offset2,compareValue,newValue" {
        AtomicCompareExchange 79 "li" 0 ANY;
    }
    "barrier" Synchronizes Void "barrierMode" { Barrier 80 "" 0 ANY; }
    "calculateLOD" Reads Float "handle,sampler,coord0,coord1,coord2,clamped" { CalculateLOD 81 "f" 0 QUADS; }
    "discard" Writes Void "condition" { Discard 82 "" 0 PIXEL; }
    "evalSnapped" Pure Overload "inputSigId,inputRowIndex,inputColIndex,offsetX,offsetY" {
        EvalSnapped 87 "hf" 0 PIXEL;
    }
    "evalSampleIndex" Pure Overload "inputSigId,inputRowIndex,inputColIndex,sampleIndex" {
        EvalSampleIndex 88 "hf" 0 PIXEL;
    }
    "evalCentroid" Pure Overload "inputSigId,inputRowIndex,inputColIndex" { EvalCentroid 89 "hf" 0 PIXEL; }
    "sampleIndex" Pure Overload "" { SampleIndex 90 "i" 0 PIXEL; }
    "coverage" Pure Overload "" { Coverage 91 "i" 0 PIXEL; }
    "innerCoverage" Pure Overload "" { InnerCoverage 92 "i" 0 PIXEL; }
    "threadId" Pure Overload "component" { ThreadId 93 "i" 0 GROUPS; }
    "groupId" Pure Overload "component" { GroupId 94 "i" 0 GROUPS; }
    "threadIdInGroup" Pure Overload "component" { ThreadIdInGroup 95 "i" 0 GROUPS; }
    "flattenedThreadIdInGroup" Pure Overload "" { FlattenedThreadIdInGroup 96 "i" 0 GROUPS; }
    "emitStream" Writes Void "streamId" { EmitStream 97 "" 0 GEOMETRY; }
    "cutStream" Writes Void "streamId" { CutStream 98 "" 0 GEOMETRY; }
    "gsInstanceID" Pure Overload "" { GSInstanceID 100 "i" 0 GEOMETRY; }
    "makeDouble" Pure Overload "lo,hi" { MakeDouble 101 "d" 0 ANY; }
    "splitDouble" Pure Halves "value" { SplitDouble 102 "d" 0 ANY; }
    "loadOutputControlPoint" Pure Overload "inputSigId,row,col,index" {
        LoadOutputControlPoint 103 "hfwi" 0 HULL | DOMAIN;
    }
    "loadPatchConstant" Pure Overload "inputSigId,row,col" { LoadPatchConstant 104 "hfwi" 0 HULL | DOMAIN; }
    "domainLocation" Pure Overload "component" { DomainLocation 105 "f" 0 DOMAIN; }
    "storePatchConstant" Writes Void "outputSigID,row,col,value" { StorePatchConstant 106 "hfwi" 0 HULL; }
    "outputControlPointID" Pure Overload "" { OutputControlPointID 107 "i" 0 HULL; }
    "primitiveID" Pure Overload "" { PrimitiveID 108 "i" 0 GEOMETRY | HULL | DOMAIN; }
    "waveIsFirstLane" Writes Bool "" { WaveIsFirstLane 110 "" 0 ANY; }
    "waveGetLaneIndex" Reads Int "" { WaveGetLaneIndex 111 "" 0 ANY; }
    "waveGetLaneCount" Pure Int "" { WaveGetLaneCount 112 "" 0 ANY; }
    "waveAnyTrue" Writes Bool "cond" { WaveAnyTrue 113 "" 0 ANY; }
    "waveAllTrue" Writes Bool "cond" { WaveAllTrue 114 "" 0 ANY; }
    "waveActiveAllEqual" Writes Bool "value" { WaveActiveAllEqual 115 "hfd1wil" 0 ANY; }
    "waveActiveBallot" Writes Lanes "cond" { WaveActiveBallot 116 "" 0 ANY; }
    "waveReadLaneAt" Writes Overload "value,lane" { WaveReadLaneAt 117 "hfd1wil" 0 ANY; }
    "waveReadLaneFirst" Writes Overload "value" { WaveReadLaneFirst 118 "hfd1wil" 0 ANY; }
    "waveActiveOp" Writes Overload "value,op,sop" { WaveActiveOp 119 "hfd1wil" 0 ANY; }
    "waveActiveBit" Writes Overload "value,op" { WaveActiveBit 120 "wil" 0 ANY; }
    "wavePrefixOp" Writes Overload "value,op,sop" {
        WavePrefixOp 121 "hfdwil" 0 ANY;
    }
    "quadReadLaneAt" Writes Overload "value,quadLane" { QuadReadLaneAt 122 "hfd1wil" 0 QUADS; }
    "quadOp" Writes Overload "value,op" { QuadOp 123 "hfdwil" 0 QUADS; }
    "legacyF32ToF16" Pure Int "value" { LegacyF32ToF16 130 "" 0 ANY; }
    "legacyF16ToF32" Pure Float "value" { LegacyF16ToF32 131 "" 0 ANY; }
    "waveAllOp" Writes Int "value" { WaveAllBitCount 135 "" 0 ANY; }
    "wavePrefixOp" Writes Int "value" { WavePrefixBitCount 136 "" 0 ANY; }
    "attributeAtVertex" Pure Overload "inputSigId,inputRowIndex,inputColIndex,VertexID" {
        AttributeAtVertex 137 "hfiw" 1 PIXEL;
    }
    "viewID" Pure Overload "" { ViewID 138 "i" 1 PIXEL | VERTEX | GEOMETRY | HULL | DOMAIN | MESH; }
    "rawBufferLoad" Reads Texel "srv,index,elementOffset,mask,alignment" { RawBufferLoad 139 "hfwidl" 2 ANY; }
    "rawBufferStore" Writes Void "uav,index,elementOffset,value0,value1,value2,value3,mask,alignment" {
        RawBufferStore 140 "hfwidl" 2 ANY;
    }
    "instanceID" Pure Overload "" { InstanceID 141 "i" 3 HITS; }
    "instanceIndex" Pure Overload "" { InstanceIndex 142 "i" 3 HITS; }
    "hitKind" Pure Overload "" { HitKind 143 "i" 3 HITS; }
    "rayFlags" Pure Overload "" { RayFlags 144 "i" 3 HITS | MISS; }
    "dispatchRaysIndex" Pure Overload "col" { DispatchRaysIndex 145 "i" 3 RAYS; }
    "dispatchRaysDimensions" Pure Overload "col" { DispatchRaysDimensions 146 "i" 3 RAYS; }
    "worldRayOrigin" Pure Overload "col" { WorldRayOrigin 147 "f" 3 HITS | MISS; }
    "worldRayDirection" Pure Overload "col" { WorldRayDirection 148 "f" 3 HITS | MISS; }
    "objectRayOrigin" Pure Overload "col" { ObjectRayOrigin 149 "f" 3 HITS; }
    "objectRayDirection" Pure Overload "col" { ObjectRayDirection 150 "f" 3 HITS; }
    "objectToWorld" Pure Overload "row,col" { ObjectToWorld 151 "f" 3 HITS; }
    "worldToObject" Pure Overload "row,col" { WorldToObject 152 "f" 3 HITS; }
    "rayTMin" Pure Overload "" { RayTMin 153 "f" 3 HITS | MISS; }
    "rayTCurrent" Reads Overload "" { RayTCurrent 154 "f" 3 HITS | MISS; }
    "ignoreHit" Ends Void "" { IgnoreHit 155 "" 3 ANY_HIT; }
    "acceptHitAndEndSearch" Ends Void "" { AcceptHitAndEndSearch 156 "" 3 ANY_HIT; }
    "traceRay" Writes Void "AccelerationStructure,RayFlags,InstanceInclusionMask,RayContributionToHitGroupIndex,MultiplierForGeometryContributionToShaderIndex,MissShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax,payload" {
        TraceRay 157 "u" 3 LIBRARY | RAY_GENERATION | CLOSEST_HIT | MISS;
    }
    "reportHit" Writes Bool "THit,HitKind,Attributes" { ReportHit 158 "u" 3 LIBRARY | INTERSECTION; }
    "callShader" Writes Void "ShaderIndex,Parameter" {
        CallShader 159 "u" 3 LIBRARY | RAY_GENERATION | CLOSEST_HIT | MISS | CALLABLE;
    }
    "createHandleForLib" Reads Handle "Resource" { CreateHandleForLib 160 "o" 3 ANY; }
    "primitiveIndex" Pure Overload "" { PrimitiveIndex 161 "i" 3 HITS; }
    "dot2AddHalf" Pure Overload "acc,ax,ay,bx,by" { Dot2AddHalf 162 "f" 4 ANY; }
    "dot4AddPacked" Pure Overload "acc,a,b" {
        Dot4AddI8Packed 163 "i" 4 ANY; Dot4AddU8Packed 164 "i" 4 ANY;
    }
    "waveMatch" Writes Lanes "value" { WaveMatch 165 "hfdwil" 5 ANY; }
    "waveMultiPrefixOp" Writes Overload "value,mask0,mask1,mask2,mask3,op,sop" {
        WaveMultiPrefixOp 166 "hfdwil" 5 ANY;
    }
    "waveMultiPrefixBitCount" Writes Int "value,mask0,mask1,mask2,mask3" { WaveMultiPrefixBitCount 167 "" 5 ANY; }
    "setMeshOutputCounts" Writes Void "numVertices,numPrimitives" { SetMeshOutputCounts 168 "" 5 MESH; }
    "emitIndices" Writes Void "PrimitiveIndex,VertexIndex0,VertexIndex1,VertexIndex2" { EmitIndices 169 "" 5 MESH; }
    "getMeshPayload" Reads Overload "" { GetMeshPayload 170 "u" 5 MESH; }
    "storeVertexOutput" Writes Void "outputSigId,rowIndex,colIndex,value,vertexIndex" {
        StoreVertexOutput 171 "hfwi" 5 MESH;
    }
    "storePrimitiveOutput" Writes Void "outputSigId,rowIndex,colIndex,value,primitiveIndex" {
        StorePrimitiveOutput 172 "hfwi" 5 MESH;
    }
    "dispatchMesh" Writes Void "threadGroupCountX,threadGroupCountY,threadGroupCountZ,payload" {
        DispatchMesh 173 "u" 5 AMPLIFICATION;
    }
    "writeSamplerFeedback" Writes Void "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,clamp" {
        WriteSamplerFeedback 174 "" 5 PIXEL | LIBRARY;
    }
    "writeSamplerFeedbackBias" Writes Void "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,bias,clamp" {
        WriteSamplerFeedbackBias 175 "" 5 PIXEL | LIBRARY;
    }
    "writeSamplerFeedbackLevel" Writes Void "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,lod" {
        WriteSamplerFeedbackLevel 176 "" 5 ANY;
    }
    "writeSamplerFeedbackGrad" Writes Void "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp" {
        WriteSamplerFeedbackGrad 177 "" 5 ANY;
    }
    "allocateRayQuery" Writes Int "constRayFlags" { AllocateRayQuery 178 "" 5 ANY; }
    "rayQuery_TraceRayInline" Writes Void "rayQueryHandle,accelerationStructure,rayFlags,instanceInclusionMask,origin_X,origin_Y,origin_Z,tMin,direction_X,direction_Y,direction_Z,tMax" {
        TraceRayInline 179 "" 5 ANY;
    }
    "rayQuery_Proceed" Writes Overload "rayQueryHandle" { Proceed 180 "1" 5 ANY; }
    "rayQuery_Abort" Writes Void "rayQueryHandle" { Abort 181 "" 5 ANY; }
    "rayQuery_CommitNonOpaqueTriangleHit" Writes Void "rayQueryHandle" { CommitNonOpaqueTriangleHit 182 "" 5 ANY; }
    "rayQuery_CommitProceduralPrimitiveHit" Writes Void "rayQueryHandle,t" {
        CommitProceduralPrimitiveHit 183 "" 5 ANY;
    }
    "rayQuery_StateScalar" Reads Overload "rayQueryHandle" {
        CommittedStatus 184 "i" 5 ANY; CandidateType 185 "i" 5 ANY; CandidateProceduralPrimitiveNonOpaque 190 "1" 5 ANY;
        CandidateTriangleFrontFace 191 "1" 5 ANY; CommittedTriangleFrontFace 192 "1" 5 ANY; QueryRayFlags 195 "i" 5 ANY;
        QueryRayTMin 198 "f" 5 ANY; CandidateTriangleRayT 199 "f" 5 ANY; CommittedRayT 200 "f" 5 ANY;
        CandidateInstanceIndex 201 "i" 5 ANY; CandidateInstanceID 202 "i" 5 ANY; CandidateGeometryIndex 203 "i" 5 ANY;
        CandidatePrimitiveIndex 204 "i" 5 ANY; CommittedInstanceIndex 207 "i" 5 ANY; CommittedInstanceID 208 "i" 5 ANY;
        CommittedGeometryIndex 209 "i" 5 ANY; CommittedPrimitiveIndex 210 "i" 5 ANY;
        CandidateInstanceContributionToHitGroupIndex 214 "i" 5 ANY;
        CommittedInstanceContributionToHitGroupIndex 215 "i" 5 ANY;
    }
    "rayQuery_StateMatrix" Reads Overload "rayQueryHandle,row,col" {
        CandidateObjectToWorld3x4 186 "f" 5 ANY; CandidateWorldToObject3x4 187 "f" 5 ANY;
        CommittedObjectToWorld3x4 188 "f" 5 ANY; CommittedWorldToObject3x4 189 "f" 5 ANY;
    }
    "rayQuery_StateVector" Reads Overload "rayQueryHandle,component" {
        CandidateTriangleBarycentrics 193 "f" 5 ANY; CommittedTriangleBarycentrics 194 "f" 5 ANY;
        QueryWorldRayOrigin 196 "f" 5 ANY; QueryWorldRayDirection 197 "f" 5 ANY; CandidateObjectRayOrigin 205 "f" 5 ANY;
        CandidateObjectRayDirection 206 "f" 5 ANY; CommittedObjectRayOrigin 211 "f" 5 ANY;
        CommittedObjectRayDirection 212 "f" 5 ANY;
    }
    "geometryIndex" Pure Overload "" { GeometryIndex 213 "i" 5 HITS; }
    "annotateHandle" Pure Handle "res,props" { AnnotateHandle 216 "" 6 ANY; }
    "createHandleFromBinding" Pure Handle "bind,index,nonUniformIndex" { CreateHandleFromBinding 217 "" 6 ANY; }
    "createHandleFromHeap" Pure Handle "index,samplerHeap,nonUniformIndex" { CreateHandleFromHeap 218 "" 6 ANY; }
    "unpack4x8" Pure Unpacked "unpackMode,pk" { Unpack4x8 219 "iw" 6 ANY; }
    "pack4x8" Pure Int "packMode,x,y,z,w" { Pack4x8 220 "iw" 6 ANY; }
    "isHelperLane" Reads Overload "" { IsHelperLane 221 "1" 6 ANY; }
    "quadVote" Writes Bool "cond,op" { QuadVote 222 "1" 7 QUADS; }
    "textureGatherRaw" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1" {
        TextureGatherRaw 223 "wil" 7 ANY;
    }
    "sampleCmpLevel" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,lod" {
        SampleCmpLevel 224 "hf" 7 ANY;
    }
    "textureStoreSample" Writes Void "srv,coord0,coord1,coord2,value0,value1,value2,value3,mask,sampleIdx" {
        TextureStoreSample 225 "hfwi" 7 ANY;
    }
    "allocateNodeOutputRecords" Writes Record "output,numRecords,perThread" {
        AllocateNodeOutputRecords 238 "" 8 NODE;
    }
    "getNodeRecordPtr" Pure Overload "recordhandle,arrayIndex" { GetNodeRecordPtr 239 "u" 8 NODE; }
    "incrementOutputCount" Writes Void "output,count,perThread" { IncrementOutputCount 240 "" 8 NODE; }
    "outputComplete" Writes Void "output" { OutputComplete 241 "" 8 NODE; }
    "getInputRecordCount" Reads Int "input" { GetInputRecordCount 242 "" 8 NODE; }
    "finishedCrossGroupSharing" Writes Bool "input" { FinishedCrossGroupSharing 243 "" 8 NODE; }
    "barrierByMemoryType" Synchronizes Void "MemoryTypeFlags,SemanticFlags" { BarrierByMemoryType 244 "" 8 ANY; }
    "barrierByMemoryHandle" Synchronizes Void "object,SemanticFlags" { BarrierByMemoryHandle 245 "" 8 ANY; }
    "barrierByNodeRecordHandle" Synchronizes Void "object,SemanticFlags" { BarrierByNodeRecordHandle 246 "" 8 NODE; }
    "createNodeOutputHandle" Pure Node "MetadataIdx" { CreateNodeOutputHandle 247 "" 8 NODE; }
    "indexNodeHandle" Pure Node "NodeOutputHandle,ArrayIndex" { IndexNodeHandle 248 "" 8 NODE; }
    "annotateNodeHandle" Pure Node "node,props" { AnnotateNodeHandle 249 "" 8 NODE; }
    "createNodeInputRecordHandle" Pure Record "MetadataIdx" { CreateNodeInputRecordHandle 250 "" 8 NODE; }
    "annotateNodeRecordHandle" Pure Record "noderecord,props" { AnnotateNodeRecordHandle 251 "" 8 NODE; }
    "nodeOutputIsValid" Reads Bool "output" { NodeOutputIsValid 252 "" 8 NODE; }
    "getRemainingRecursionLevels" Reads Int "" { GetRemainingRecursionLevels 253 "" 8 NODE; }
    "sampleCmpGrad" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp" {
        SampleCmpGrad 254 "hf" 8 ANY;
    }
    "sampleCmpBias" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,bias,clamp" {
        SampleCmpBias 255 "hf" 8 QUADS;
    }
    "startVertexLocation" Pure Overload "" { StartVertexLocation 256 "i" 8 VERTEX; }
    "startInstanceLocation" Pure Overload "" { StartInstanceLocation 257 "i" 8 VERTEX; }
    "allocateRayQuery2" Writes Int "constRayFlags,constRayQueryFlags" { AllocateRayQuery2 258 "" 9 ANY; }
    "hitObject_TraceRay" Writes Hit "accelerationStructure,rayFlags,instanceInclusionMask,rayContributionToHitGroupIndex,multiplierForGeometryContributionToHitGroupIndex,missShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax,payload" {
        HitObjectTraceRay 262 "u" 9 TRACERS;
    }
    "hitObject_FromRayQuery" Reads Hit "rayQueryHandle" {
        HitObjectFromRayQuery 263 "" 9 TRACERS;
    }
    "hitObject_FromRayQueryWithAttrs" Reads Hit "rayQueryHandle,HitKind,CommittedAttribs" {
        HitObjectFromRayQueryWithAttrs 264 "u" 9 TRACERS;
    }
    "hitObject_MakeMiss" Pure Hit "RayFlags,MissShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax" {
        HitObjectMakeMiss 265 "" 9 TRACERS;
    }
    "hitObject_MakeNop" Pure Hit "" {
        HitObjectMakeNop 266 "" 9 TRACERS;
    }
    "hitObject_Invoke" Writes Void "hitObject,payload" {
        HitObjectInvoke 267 "u" 9 TRACERS;
    }
    "maybeReorderThread" Writes Void "hitObject,coherenceHint,numCoherenceHintBitsFromLSB" {
        MaybeReorderThread 268 "" 9 LIBRARY | RAY_GENERATION;
    }
    "hitObject_StateScalar" Pure Overload "hitObject" {
        HitObjectIsMiss 269 "1" 9 TRACERS; HitObjectIsHit 270 "1" 9 TRACERS;
        HitObjectIsNop 271 "1" 9 TRACERS; HitObjectRayFlags 272 "i" 9 TRACERS;
        HitObjectRayTMin 273 "f" 9 TRACERS; HitObjectRayTCurrent 274 "f" 9 TRACERS;
        HitObjectGeometryIndex 281 "i" 9 TRACERS; HitObjectInstanceIndex 282 "i" 9 TRACERS;
        HitObjectInstanceID 283 "i" 9 TRACERS; HitObjectPrimitiveIndex 284 "i" 9 TRACERS;
        HitObjectHitKind 285 "i" 9 TRACERS; HitObjectShaderTableIndex 286 "i" 9 TRACERS;
    }
    "hitObject_StateVector" Pure Overload "hitObject,component" {
        HitObjectWorldRayOrigin 275 "f" 9 TRACERS; HitObjectWorldRayDirection 276 "f" 9 TRACERS;
        HitObjectObjectRayOrigin 277 "f" 9 TRACERS; HitObjectObjectRayDirection 278 "f" 9 TRACERS;
    }
    "hitObject_StateMatrix" Pure Overload "hitObject,row,col" {
        HitObjectObjectToWorld3x4 279 "f" 9 TRACERS; HitObjectWorldToObject3x4 280 "f" 9 TRACERS;
    }
    "hitObject_SetShaderTableIndex" Pure Hit "hitObject,shaderTableIndex" {
        HitObjectSetShaderTableIndex 287 "" 9 TRACERS;
    }
    "hitObject_LoadLocalRootTableConstant" Reads Int "hitObject,offset" {
        HitObjectLoadLocalRootTableConstant 288 "" 9 TRACERS;
    }
    "hitObject_Attributes" Writes Void "hitObject,attributes" {
        HitObjectAttributes 289 "u" 9 TRACERS;
    }
}
