//! Registers and signatures as Direct3D 12 has them.
