//! The table of DXIL's operations.
//!
//! An operation is a call to `dx.op.<class>.<overload>` whose first argument is its number. The stages and shader
//! models that have it are those of the IR's op that it is written for.

/// What the name of every operation's function starts with.
pub const PREFIX: &str = "dx.op.";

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
    /// The overload, or the first of several.
    Overload,
    /// Like the next, one for each component of the overload.
    Bool,
    Int,
    Float,
    Handle,
    /// Four components, or one long vector, and a residency status.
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
    /// Four bytes, widened.
    Unpacked,
    Node,
    Record,
    Hit,
    /// A component of the overload, which is a vector.
    Component,
    /// A row and a column.
    Coordinate,
    /// The three corners of a triangle, as one vector.
    Triangle,
}

pub struct Row {
    pub name: &'static str,
    pub class: &'static str,
    pub behavior: Behavior,
    pub returns: Returns,
    /// A letter for each type: `h`alf, `f`loat, `d`ouble, i`1`, `w` i16, `i`32, `l` i64, or `u` and `o` for a struct.
    /// A vector goes by its components.
    pub overloads: &'static str,
}

macro_rules! operations {
    ($($class:literal $behavior:ident $returns:ident $parameters:literal {
        $($op:ident $number:literal $overloads:literal;)*
    })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(u32)]
        pub enum DxOp { $($($op = $number,)*)* }

        impl DxOp {
            fn from_number(number: u64) -> Option<Self> {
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
                },)*)* }
            }
        }
    };
}

/// The name and parameters of the operation with this number.
pub fn describe(number: u64) -> Option<&'static str> {
    DxOp::from_number(number).map(DxOp::description)
}

impl DxOp {
    /// Whether it reads other lanes of the wave.
    pub fn is_wave(self) -> bool {
        matches!(self as u32, 110..=123 | 135 | 136 | 165..=167 | 222 | 0x8000_0001 | 0x8000_0002)
    }
}

// class, behaviour, result, parameters { operation, number, overloads; }
operations! {
    "loadInput" Pure Overload "inputSigId,rowIndex,colIndex,gsVertexAxis" { LoadInput 4 "hfwi"; }
    "storeOutput" Writes Void "outputSigId,rowIndex,colIndex,value" { StoreOutput 5 "hfwi"; }
    "unary" Pure Overload "value" {
        FAbs 6 "hfd"; Saturate 7 "hfd"; Cos 12 "hf"; Sin 13 "hf"; Tan 14 "hf"; Acos 15 "hf"; Asin 16 "hf"; Atan 17 "hf";
        Hcos 18 "hf"; Hsin 19 "hf"; Htan 20 "hf"; Exp 21 "hf"; Frc 22 "hf"; Log 23 "hf"; Sqrt 24 "hf"; Rsqrt 25 "hf";
        RoundNearest 26 "hf"; RoundDown 27 "hf"; RoundUp 28 "hf"; RoundToZero 29 "hf"; Bfrev 30 "wil";
        DerivCoarseX 83 "hf"; DerivCoarseY 84 "hf"; DerivFineX 85 "hf"; DerivFineY 86 "hf";
    }
    "isSpecialFloat" Pure Bool "value" { IsNaN 8 "hf"; IsInf 9 "hf"; IsFinite 10 "hf"; }
    "unaryBits" Pure Int "value" { Countbits 31 "wil"; FirstbitLo 32 "wil"; FirstbitHi 33 "wil"; FirstbitSHi 34 "wil"; }
    "binary" Pure Overload "a,b" {
        FMax 35 "hfd"; FMin 36 "hfd"; IMax 37 "wil"; IMin 38 "wil"; UMax 39 "wil"; UMin 40 "wil";
    }
    "tertiary" Pure Overload "a,b,c" { FMad 46 "hfd"; Fma 47 "d"; IMad 48 "wil"; UMad 49 "wil"; Msad 50 "i"; }
    "dot2" Pure Overload "ax,ay,bx,by" { Dot2 54 "hf"; }
    "dot3" Pure Overload "ax,ay,az,bx,by,bz" { Dot3 55 "hf"; }
    "dot4" Pure Overload "ax,ay,az,aw,bx,by,bz,bw" { Dot4 56 "hf"; }
    "createHandle" Reads Handle "resourceClass,rangeId,index,nonUniformIndex" { CreateHandle 57 ""; }
    "cbufferLoadLegacy" Reads Row "handle,regIndex" { CBufferLoadLegacy 59 "hfdwil"; }
    "sample" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,clamp" { Sample 60 "hfwi"; }
    "sampleBias" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,bias,clamp" {
        SampleBias 61 "hfwi";
    }
    "sampleLevel" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,LOD" {
        SampleLevel 62 "hfwi";
    }
    "sampleGrad" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp" {
        SampleGrad 63 "hfwi";
    }
    "sampleCmp" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,clamp" {
        SampleCmp 64 "hf";
    }
    "sampleCmpLevelZero" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue" {
        SampleCmpLevelZero 65 "hf";
    }
    "textureLoad" Reads Texel "srv,mipLevelOrSampleCount,coord0,coord1,coord2,offset0,offset1,offset2" {
        TextureLoad 66 "hfwi";
    }
    "textureStore" Writes Void "srv,coord0,coord1,coord2,value0,value1,value2,value3,mask" { TextureStore 67 "hfwi"; }
    "bufferLoad" Reads Texel "srv,index,wot" { BufferLoad 68 "hfwi"; }
    "bufferStore" Writes Void "uav,coord0,coord1,value0,value1,value2,value3,mask" { BufferStore 69 "hfwi"; }
    "bufferUpdateCounter" Writes Int "uav,inc" { BufferUpdateCounter 70 ""; }
    "checkAccessFullyMapped" Reads Bool "status" { CheckAccessFullyMapped 71 "i"; }
    "getDimensions" Reads Dimensions "handle,mipLevel" { GetDimensions 72 ""; }
    "textureGather" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,channel" {
        TextureGather 73 "hfwi";
    }
    "textureGatherCmp" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,channel,compareValue" {
        TextureGatherCmp 74 "hfwi";
    }
    "texture2DMSGetSamplePosition" Reads Position "srv,index" { Texture2DMSGetSamplePosition 75 ""; }
    "renderTargetGetSamplePosition" Reads Position "index" { RenderTargetGetSamplePosition 76 ""; }
    "renderTargetGetSampleCount" Reads Int "" { RenderTargetGetSampleCount 77 ""; }
    "atomicBinOp" Writes Overload "handle,atomicOp,offset0,offset1,offset2,newValue" { AtomicBinOp 78 "li"; }
    "atomicCompareExchange" Writes Overload "handle,offset0,offset1,offset2,compareValue,newValue" {
        AtomicCompareExchange 79 "li";
    }
    "barrier" Synchronizes Void "barrierMode" { Barrier 80 ""; }
    "calculateLOD" Reads Float "handle,sampler,coord0,coord1,coord2,clamped" { CalculateLOD 81 "f"; }
    "discard" Writes Void "condition" { Discard 82 ""; }
    "evalSnapped" Pure Overload "inputSigId,inputRowIndex,inputColIndex,offsetX,offsetY" { EvalSnapped 87 "hf"; }
    "evalSampleIndex" Pure Overload "inputSigId,inputRowIndex,inputColIndex,sampleIndex" { EvalSampleIndex 88 "hf"; }
    "evalCentroid" Pure Overload "inputSigId,inputRowIndex,inputColIndex" { EvalCentroid 89 "hf"; }
    "sampleIndex" Pure Overload "" { SampleIndex 90 "i"; }
    "coverage" Pure Overload "" { Coverage 91 "i"; }
    "innerCoverage" Pure Overload "" { InnerCoverage 92 "i"; }
    "threadId" Pure Overload "component" { ThreadId 93 "i"; }
    "groupId" Pure Overload "component" { GroupId 94 "i"; }
    "threadIdInGroup" Pure Overload "component" { ThreadIdInGroup 95 "i"; }
    "flattenedThreadIdInGroup" Pure Overload "" { FlattenedThreadIdInGroup 96 "i"; }
    "emitStream" Writes Void "streamId" { EmitStream 97 ""; }
    "cutStream" Writes Void "streamId" { CutStream 98 ""; }
    "gsInstanceID" Pure Overload "" { GSInstanceID 100 "i"; }
    "makeDouble" Pure Overload "lo,hi" { MakeDouble 101 "d"; }
    "splitDouble" Pure Halves "value" { SplitDouble 102 "d"; }
    "loadOutputControlPoint" Pure Overload "inputSigId,row,col,index" { LoadOutputControlPoint 103 "hfwi"; }
    "loadPatchConstant" Pure Overload "inputSigId,row,col" { LoadPatchConstant 104 "hfwi"; }
    "domainLocation" Pure Overload "component" { DomainLocation 105 "f"; }
    "storePatchConstant" Writes Void "outputSigID,row,col,value" { StorePatchConstant 106 "hfwi"; }
    "outputControlPointID" Pure Overload "" { OutputControlPointID 107 "i"; }
    "primitiveID" Pure Overload "" { PrimitiveID 108 "i"; }
    "waveIsFirstLane" Writes Bool "" { WaveIsFirstLane 110 ""; }
    "waveGetLaneIndex" Reads Int "" { WaveGetLaneIndex 111 ""; }
    "waveGetLaneCount" Pure Int "" { WaveGetLaneCount 112 ""; }
    "waveAnyTrue" Writes Bool "cond" { WaveAnyTrue 113 ""; }
    "waveAllTrue" Writes Bool "cond" { WaveAllTrue 114 ""; }
    "waveActiveAllEqual" Writes Bool "value" { WaveActiveAllEqual 115 "hfd1wil"; }
    "waveActiveBallot" Writes Lanes "cond" { WaveActiveBallot 116 ""; }
    "waveReadLaneAt" Writes Overload "value,lane" { WaveReadLaneAt 117 "hfd1wil"; }
    "waveReadLaneFirst" Writes Overload "value" { WaveReadLaneFirst 118 "hfd1wil"; }
    "waveActiveOp" Writes Overload "value,op,sop" { WaveActiveOp 119 "hfd1wil"; }
    "waveActiveBit" Writes Overload "value,op" { WaveActiveBit 120 "wil"; }
    "wavePrefixOp" Writes Overload "value,op,sop" { WavePrefixOp 121 "hfdwil"; }
    "quadReadLaneAt" Writes Overload "value,quadLane" { QuadReadLaneAt 122 "hfd1wil"; }
    "quadOp" Writes Overload "value,op" { QuadOp 123 "hfdwil"; }
    "legacyF32ToF16" Pure Int "value" { LegacyF32ToF16 130 ""; }
    "legacyF16ToF32" Pure Float "value" { LegacyF16ToF32 131 ""; }
    "waveAllOp" Writes Int "value" { WaveAllBitCount 135 ""; }
    "wavePrefixOp" Writes Int "value" { WavePrefixBitCount 136 ""; }
    "attributeAtVertex" Pure Overload "inputSigId,inputRowIndex,inputColIndex,VertexID" {
        AttributeAtVertex 137 "hfiw";
    }
    "viewID" Pure Overload "" { ViewID 138 "i"; }
    "rawBufferLoad" Reads Texel "srv,index,elementOffset,mask,alignment" { RawBufferLoad 139 "hfwidl"; }
    "rawBufferStore" Writes Void "uav,index,elementOffset,value0,value1,value2,value3,mask,alignment" {
        RawBufferStore 140 "hfwidl";
    }
    "instanceID" Pure Overload "" { InstanceID 141 "i"; }
    "instanceIndex" Pure Overload "" { InstanceIndex 142 "i"; }
    "hitKind" Pure Overload "" { HitKind 143 "i"; }
    "rayFlags" Pure Overload "" { RayFlags 144 "i"; }
    "dispatchRaysIndex" Pure Overload "col" { DispatchRaysIndex 145 "i"; }
    "dispatchRaysDimensions" Pure Overload "col" { DispatchRaysDimensions 146 "i"; }
    "worldRayOrigin" Pure Overload "col" { WorldRayOrigin 147 "f"; }
    "worldRayDirection" Pure Overload "col" { WorldRayDirection 148 "f"; }
    "objectRayOrigin" Pure Overload "col" { ObjectRayOrigin 149 "f"; }
    "objectRayDirection" Pure Overload "col" { ObjectRayDirection 150 "f"; }
    "objectToWorld" Pure Overload "row,col" { ObjectToWorld 151 "f"; }
    "worldToObject" Pure Overload "row,col" { WorldToObject 152 "f"; }
    "rayTMin" Pure Overload "" { RayTMin 153 "f"; }
    "rayTCurrent" Reads Overload "" { RayTCurrent 154 "f"; }
    "ignoreHit" Ends Void "" { IgnoreHit 155 ""; }
    "acceptHitAndEndSearch" Ends Void "" { AcceptHitAndEndSearch 156 ""; }
    "traceRay" Writes Void "AccelerationStructure,RayFlags,InstanceInclusionMask,RayContributionToHitGroupIndex,MultiplierForGeometryContributionToShaderIndex,MissShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax,payload" {
        TraceRay 157 "u";
    }
    "reportHit" Writes Bool "THit,HitKind,Attributes" { ReportHit 158 "u"; }
    "callShader" Writes Void "ShaderIndex,Parameter" { CallShader 159 "u"; }
    "createHandleForLib" Reads Handle "Resource" { CreateHandleForLib 160 "o"; }
    "primitiveIndex" Pure Overload "" { PrimitiveIndex 161 "i"; }
    "dot2AddHalf" Pure Overload "acc,ax,ay,bx,by" { Dot2AddHalf 162 "f"; }
    "dot4AddPacked" Pure Overload "acc,a,b" { Dot4AddI8Packed 163 "i"; Dot4AddU8Packed 164 "i"; }
    "waveMatch" Writes Lanes "value" { WaveMatch 165 "hfdwil"; }
    "waveMultiPrefixOp" Writes Overload "value,mask0,mask1,mask2,mask3,op,sop" { WaveMultiPrefixOp 166 "hfdwil"; }
    "waveMultiPrefixBitCount" Writes Int "value,mask0,mask1,mask2,mask3" { WaveMultiPrefixBitCount 167 ""; }
    "setMeshOutputCounts" Writes Void "numVertices,numPrimitives" { SetMeshOutputCounts 168 ""; }
    "emitIndices" Writes Void "PrimitiveIndex,VertexIndex0,VertexIndex1,VertexIndex2" { EmitIndices 169 ""; }
    "getMeshPayload" Reads Overload "" { GetMeshPayload 170 "u"; }
    "storeVertexOutput" Writes Void "outputSigId,rowIndex,colIndex,value,vertexIndex" { StoreVertexOutput 171 "hfwi"; }
    "storePrimitiveOutput" Writes Void "outputSigId,rowIndex,colIndex,value,primitiveIndex" {
        StorePrimitiveOutput 172 "hfwi";
    }
    "dispatchMesh" Writes Void "threadGroupCountX,threadGroupCountY,threadGroupCountZ,payload" { DispatchMesh 173 "u"; }
    "writeSamplerFeedback" Writes Void "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,clamp" {
        WriteSamplerFeedback 174 "";
    }
    "writeSamplerFeedbackBias" Writes Void "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,bias,clamp" {
        WriteSamplerFeedbackBias 175 "";
    }
    "writeSamplerFeedbackLevel" Writes Void "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,lod" {
        WriteSamplerFeedbackLevel 176 "";
    }
    "writeSamplerFeedbackGrad" Writes Void "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp" {
        WriteSamplerFeedbackGrad 177 "";
    }
    "allocateRayQuery" Writes Int "constRayFlags" { AllocateRayQuery 178 ""; }
    "rayQuery_TraceRayInline" Writes Void "rayQueryHandle,accelerationStructure,rayFlags,instanceInclusionMask,origin_X,origin_Y,origin_Z,tMin,direction_X,direction_Y,direction_Z,tMax" {
        TraceRayInline 179 "";
    }
    "rayQuery_Proceed" Writes Overload "rayQueryHandle" { Proceed 180 "1"; }
    "rayQuery_Abort" Writes Void "rayQueryHandle" { Abort 181 ""; }
    "rayQuery_CommitNonOpaqueTriangleHit" Writes Void "rayQueryHandle" { CommitNonOpaqueTriangleHit 182 ""; }
    "rayQuery_CommitProceduralPrimitiveHit" Writes Void "rayQueryHandle,t" { CommitProceduralPrimitiveHit 183 ""; }
    "rayQuery_StateScalar" Reads Overload "rayQueryHandle" {
        CommittedStatus 184 "i"; CandidateType 185 "i"; CandidateProceduralPrimitiveNonOpaque 190 "1";
        CandidateTriangleFrontFace 191 "1"; CommittedTriangleFrontFace 192 "1"; QueryRayFlags 195 "i";
        QueryRayTMin 198 "f"; CandidateTriangleRayT 199 "f"; CommittedRayT 200 "f"; CandidateInstanceIndex 201 "i";
        CandidateInstanceID 202 "i"; CandidateGeometryIndex 203 "i"; CandidatePrimitiveIndex 204 "i";
        CommittedInstanceIndex 207 "i"; CommittedInstanceID 208 "i"; CommittedGeometryIndex 209 "i";
        CommittedPrimitiveIndex 210 "i"; CandidateInstanceContributionToHitGroupIndex 214 "i";
        CommittedInstanceContributionToHitGroupIndex 215 "i";
        CandidateClusterID 0x8000_0004 "i"; CommittedClusterID 0x8000_0005 "i";
    }
    "rayQuery_StateMatrix" Reads Overload "rayQueryHandle,row,col" {
        CandidateObjectToWorld3x4 186 "f"; CandidateWorldToObject3x4 187 "f"; CommittedObjectToWorld3x4 188 "f";
        CommittedWorldToObject3x4 189 "f";
    }
    "rayQuery_StateVector" Reads Overload "rayQueryHandle,component" {
        CandidateTriangleBarycentrics 193 "f"; CommittedTriangleBarycentrics 194 "f"; QueryWorldRayOrigin 196 "f";
        QueryWorldRayDirection 197 "f"; CandidateObjectRayOrigin 205 "f"; CandidateObjectRayDirection 206 "f";
        CommittedObjectRayOrigin 211 "f"; CommittedObjectRayDirection 212 "f";
    }
    "geometryIndex" Pure Overload "" { GeometryIndex 213 "i"; }
    "annotateHandle" Pure Handle "res,props" { AnnotateHandle 216 ""; }
    "createHandleFromBinding" Pure Handle "bind,index,nonUniformIndex" { CreateHandleFromBinding 217 ""; }
    "createHandleFromHeap" Pure Handle "index,samplerHeap,nonUniformIndex" { CreateHandleFromHeap 218 ""; }
    "unpack4x8" Pure Unpacked "unpackMode,pk" { Unpack4x8 219 "iw"; }
    "pack4x8" Pure Int "packMode,x,y,z,w" { Pack4x8 220 "iw"; }
    "isHelperLane" Reads Overload "" { IsHelperLane 221 "1"; }
    "quadVote" Writes Bool "cond,op" { QuadVote 222 "1"; }
    "textureGatherRaw" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1" {
        TextureGatherRaw 223 "wil";
    }
    "sampleCmpLevel" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,lod" {
        SampleCmpLevel 224 "hf";
    }
    "textureStoreSample" Writes Void "srv,coord0,coord1,coord2,value0,value1,value2,value3,mask,sampleIdx" {
        TextureStoreSample 225 "hfwi";
    }
    "allocateNodeOutputRecords" Writes Record "output,numRecords,perThread" { AllocateNodeOutputRecords 238 ""; }
    "getNodeRecordPtr" Pure Overload "recordhandle,arrayIndex" { GetNodeRecordPtr 239 "u"; }
    "incrementOutputCount" Writes Void "output,count,perThread" { IncrementOutputCount 240 ""; }
    "outputComplete" Writes Void "output" { OutputComplete 241 ""; }
    "getInputRecordCount" Reads Int "input" { GetInputRecordCount 242 ""; }
    "finishedCrossGroupSharing" Writes Bool "input" { FinishedCrossGroupSharing 243 ""; }
    "barrierByMemoryType" Synchronizes Void "MemoryTypeFlags,SemanticFlags" { BarrierByMemoryType 244 ""; }
    "barrierByMemoryHandle" Synchronizes Void "object,SemanticFlags" { BarrierByMemoryHandle 245 ""; }
    "barrierByNodeRecordHandle" Synchronizes Void "object,SemanticFlags" { BarrierByNodeRecordHandle 246 ""; }
    "createNodeOutputHandle" Pure Node "MetadataIdx" { CreateNodeOutputHandle 247 ""; }
    "indexNodeHandle" Pure Node "NodeOutputHandle,ArrayIndex" { IndexNodeHandle 248 ""; }
    "annotateNodeHandle" Pure Node "node,props" { AnnotateNodeHandle 249 ""; }
    "createNodeInputRecordHandle" Pure Record "MetadataIdx" { CreateNodeInputRecordHandle 250 ""; }
    "annotateNodeRecordHandle" Pure Record "noderecord,props" { AnnotateNodeRecordHandle 251 ""; }
    "nodeOutputIsValid" Reads Bool "output" { NodeOutputIsValid 252 ""; }
    "getRemainingRecursionLevels" Reads Int "" { GetRemainingRecursionLevels 253 ""; }
    "sampleCmpGrad" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp" {
        SampleCmpGrad 254 "hf";
    }
    "sampleCmpBias" Reads Texel "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,bias,clamp" {
        SampleCmpBias 255 "hf";
    }
    "startVertexLocation" Pure Overload "" { StartVertexLocation 256 "i"; }
    "startInstanceLocation" Pure Overload "" { StartInstanceLocation 257 "i"; }
    "allocateRayQuery2" Writes Int "constRayFlags,constRayQueryFlags" { AllocateRayQuery2 258 ""; }
    "hitObject_TraceRay" Writes Hit "accelerationStructure,rayFlags,instanceInclusionMask,rayContributionToHitGroupIndex,multiplierForGeometryContributionToHitGroupIndex,missShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax,payload" {
        HitObjectTraceRay 262 "u";
    }
    "hitObject_FromRayQuery" Reads Hit "rayQueryHandle" { HitObjectFromRayQuery 263 ""; }
    "hitObject_FromRayQueryWithAttrs" Reads Hit "rayQueryHandle,HitKind,CommittedAttribs" {
        HitObjectFromRayQueryWithAttrs 264 "u";
    }
    "hitObject_MakeMiss" Pure Hit "RayFlags,MissShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax" {
        HitObjectMakeMiss 265 "";
    }
    "hitObject_MakeNop" Pure Hit "" { HitObjectMakeNop 266 ""; }
    "hitObject_Invoke" Writes Void "hitObject,payload" { HitObjectInvoke 267 "u"; }
    "maybeReorderThread" Writes Void "hitObject,coherenceHint,numCoherenceHintBitsFromLSB" {
        MaybeReorderThread 268 "";
    }
    "hitObject_StateScalar" Pure Overload "hitObject" {
        HitObjectIsMiss 269 "1"; HitObjectIsHit 270 "1"; HitObjectIsNop 271 "1"; HitObjectRayFlags 272 "i";
        HitObjectRayTMin 273 "f"; HitObjectRayTCurrent 274 "f"; HitObjectGeometryIndex 281 "i";
        HitObjectInstanceIndex 282 "i"; HitObjectInstanceID 283 "i"; HitObjectPrimitiveIndex 284 "i";
        HitObjectHitKind 285 "i"; HitObjectShaderTableIndex 286 "i"; HitObjectClusterID 0x8000_0006 "i";
    }
    "hitObject_StateVector" Pure Overload "hitObject,component" {
        HitObjectWorldRayOrigin 275 "f"; HitObjectWorldRayDirection 276 "f"; HitObjectObjectRayOrigin 277 "f";
        HitObjectObjectRayDirection 278 "f";
    }
    "hitObject_StateMatrix" Pure Overload "hitObject,row,col" {
        HitObjectObjectToWorld3x4 279 "f"; HitObjectWorldToObject3x4 280 "f";
    }
    "hitObject_SetShaderTableIndex" Pure Hit "hitObject,shaderTableIndex" { HitObjectSetShaderTableIndex 287 ""; }
    "hitObject_LoadLocalRootTableConstant" Reads Int "hitObject,offset" { HitObjectLoadLocalRootTableConstant 288 ""; }
    "hitObject_Attributes" Writes Void "hitObject,attributes" { HitObjectAttributes 289 "u"; }
    "rawBufferVectorLoad" Reads Texel "buf,index,elementOffset,alignment" { RawBufferVectorLoad 303 "hfwidl"; }
    "rawBufferVectorStore" Writes Void "uav,index,elementOffset,value0,alignment" {
        RawBufferVectorStore 304 "hfwidl";
    }
    "vectorReduce" Pure Component "a" { VectorReduceAnd 309 "1wil"; VectorReduceOr 310 "1wil"; }
    "dot" Pure Component "a,b" { FDot 311 "hf"; }
    // The operations of a preview model have the highest bit set.
    "getGroupWaveIndex" Pure Int "" { GetGroupWaveIndex 0x8000_0001 ""; }
    "getGroupWaveCount" Pure Int "" { GetGroupWaveCount 0x8000_0002 ""; }
    "clusterID" Pure Int "" { ClusterID 0x8000_0003 ""; }
    "triangleObjectPosition" Pure Triangle "" { TriangleObjectPosition 0x8000_0007 "f"; }
    "rayQuery_CandidateTriangleObjectPosition" Reads Triangle "rayQueryHandle" {
        CandidateTriangleObjectPosition 0x8000_0008 "f";
    }
    "rayQuery_CommittedTriangleObjectPosition" Reads Triangle "rayQueryHandle" {
        CommittedTriangleObjectPosition 0x8000_0009 "f";
    }
    "hitObject_TriangleObjectPosition" Pure Triangle "hitObject" { HitObjectTriangleObjectPosition 0x8000_000a "f"; }
    "linAlgMatrixMultiplyAccumulate" Writes Overload "matrixA,matrixB,matrixC" {
        LinAlgMatrixMultiplyAccumulate 0x8000_000b "o";
    }
    "linAlgFillMatrix" Writes Overload "value" { LinAlgFillMatrix 0x8000_000c "o"; }
    "linAlgCopyConvertMatrix" Writes Overload "srcMatrix,transpose" { LinAlgCopyConvertMatrix 0x8000_000d "o"; }
    "linAlgMatrixLoadFromDescriptor" Writes Overload "handle,offset,stride,layout,align" {
        LinAlgMatrixLoadFromDescriptor 0x8000_000e "o";
    }
    "linAlgMatrixLoadFromMemory" Writes Overload "memory,offset,stride,layout" {
        LinAlgMatrixLoadFromMemory 0x8000_000f "o";
    }
    "linAlgMatrixLength" Writes Int "matrix" { LinAlgMatrixLength 0x8000_0010 "o"; }
    "linAlgMatrixGetCoordinate" Writes Coordinate "matrix,threadLocalIndex" {
        LinAlgMatrixGetCoordinate 0x8000_0011 "o";
    }
    "linAlgMatrixGetElement" Writes Overload "matrix,threadLocalIndex" { LinAlgMatrixGetElement 0x8000_0012 "o"; }
    "linAlgMatrixSetElement" Writes Overload "matrix,threadLocalIndex,value" {
        LinAlgMatrixSetElement 0x8000_0013 "o";
    }
    "linAlgMatrixStoreToDescriptor" Writes Void "matrix,handle,offset,stride,layout,align" {
        LinAlgMatrixStoreToDescriptor 0x8000_0014 "o";
    }
    "linAlgMatrixStoreToMemory" Writes Void "matrix,memory,offset,stride,layout" {
        LinAlgMatrixStoreToMemory 0x8000_0015 "o";
    }
    "linAlgMatrixQueryAccumulatorLayout" Writes Int "" { LinAlgMatrixQueryAccumulatorLayout 0x8000_0016 ""; }
    "linAlgMatrixMultiply" Writes Overload "matrixA,matrixB" { LinAlgMatrixMultiply 0x8000_0017 "o"; }
    "linAlgMatrixAccumulate" Writes Overload "matrixLHS,matrixRHS" { LinAlgMatrixAccumulate 0x8000_0018 "o"; }
    "linAlgMatVecMul" Writes Overload "matrix,isOutputSigned,inputVector,interpretation" {
        LinAlgMatVecMul 0x8000_0019 "o";
    }
    "linAlgMatVecMulAdd" Writes Overload "matrix,isOutputSigned,inputVector,inputInterpretation,biasVector,biasInterpretation" {
        LinAlgMatVecMulAdd 0x8000_001a "o";
    }
    "linAlgMatrixAccumulateToDescriptor" Writes Void "matrix,handle,offset,stride,layout,align" {
        LinAlgMatrixAccumulateToDescriptor 0x8000_001b "o";
    }
    "linAlgMatrixAccumulateToMemory" Writes Void "matrix,memory,offset,stride,layout" {
        LinAlgMatrixAccumulateToMemory 0x8000_001c "o";
    }
    "linAlgMatrixOuterProduct" Writes Overload "vectorA,vectorB" { LinAlgMatrixOuterProduct 0x8000_001d "o"; }
    "linAlgConvert" Writes Overload "inputVector,inputInterpretation,outputInterpretation" {
        LinAlgConvert 0x8000_001e "o";
    }
    "linAlgVectorAccumulateToDescriptor" Writes Void "vector,handle,offset,align" {
        LinAlgVectorAccumulateToDescriptor 0x8000_001f "hfdwil";
    }
    "debugBreak" Synchronizes Void "" { DebugBreak 0x8000_0021 ""; }
    "isDebuggerPresent" Reads Bool "" { IsDebuggerPresent 0x8000_0022 ""; }
}
