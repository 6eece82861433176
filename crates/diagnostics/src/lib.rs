//! Renders hlslc's diagnostics.
