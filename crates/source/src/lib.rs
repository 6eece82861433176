//! Files, spans, interned names and diagnostics for hlslc.
