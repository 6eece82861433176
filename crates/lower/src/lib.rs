//! Lowers hlslc's typed tree to IR.
