//! The HLSL syntax tree and parser of hlslc.
