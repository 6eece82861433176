//! Name resolution and type checking for hlslc.
