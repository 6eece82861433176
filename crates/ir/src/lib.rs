//! The intermediate representation of hlslc.
