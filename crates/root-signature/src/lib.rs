//! Direct3D 12 root signatures for hlslc.
