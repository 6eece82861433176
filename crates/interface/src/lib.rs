//! Memory layout, bindings and stage signatures for hlslc.
