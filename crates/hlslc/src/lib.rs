//! An HLSL compiler that emits SPIR-V and DXIL.
