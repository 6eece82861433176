//! Tests on generated input.
