//! File tests and execution tests for hlslc.
