//! Compares how fast two compilers' shaders run.
