//! HLSL's intrinsics and resource methods, declared in HLSL.
