//! What an application must know to use a compiled shader, in one format for SPIR-V and DXIL.
//!
//! ```
//! let json = r#"{
//!     "version": 1, "target": "spirv",
//!     "entry_points": [{ "name": "main", "stage": "compute", "thread_group_size": [8, 8, 1] }],
//!     "bindings": [{ "name": "result", "kind": "storage_image", "hlsl_type": "RWTexture2D",
//!                    "set": 0, "binding": 2, "count": 1, "writable": true }]
//! }"#;
//! let reflection = hlslc_reflect::Reflection::from_json(json.as_bytes()).unwrap();
//! assert_eq!(reflection.bindings[0].binding, Some(2));
//! assert!(reflection.table().contains("RWTexture2D"));
//! ```
//!
//! This crate does not depend on the compiler, so an application can use it to read the files at run time.

mod format;
pub mod generate;
mod table;

pub use format::*;

/// The JSON Schema of the format.
pub const SCHEMA: &str = include_str!("../schema.json");

impl Reflection {
    /// Refuses other versions of the format, and structs that refer to ones which do not precede them.
    pub fn from_json(json: &[u8]) -> Result<Self, String> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: u32,
        }
        let Versioned { version } = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        if version != VERSION {
            return Err(format!("the reflection data has version {version}, and only version {VERSION} is known"));
        }
        let reflection: Self = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        if reflection.has_sound_references() {
            Ok(reflection)
        } else {
            Err("the index of a struct or an enum is out of range".into())
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    fn has_sound_references(&self) -> bool {
        let is_below = |ty: &Type, limit| !matches!(*ty.innermost(), Type::Struct { index } if index >= limit);
        let is_sound = |member: &Member, index| {
            let mut enums = member.bit_fields.iter().filter_map(|field| field.enumeration).chain(member.enumeration);
            is_below(&member.ty, index)
                && member.pointee.iter().all(|pointee| is_below(pointee, self.structs.len()))
                && enums.all(|index| index < self.enums.len())
        };
        self.all_contents().all(|contents| is_below(&contents.ty, self.structs.len()))
            && (0..).zip(&self.structs).all(|(index, it)| it.members.iter().all(|member| is_sound(member, index)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schema_is_that_of_the_types() {
        let schema = serde_json::to_string_pretty(&schemars::schema_for!(Reflection)).unwrap() + "\n";
        expect_test::expect_file!["../schema.json"].assert_eq(&schema);
    }

    #[test]
    fn unknown_versions_and_cycles_are_refused() {
        assert!(Reflection::from_json(br#"{"version": 2, "shape": "new"}"#).unwrap_err().contains("version 2"));
        let cycle = br#"{"version": 1, "target": "dxil", "entry_points": [], "structs": [{"name": "S", "size": 4,
            "members": [{"name": "s", "offset": 0, "type": {"kind": "struct", "index": 0}}]}]}"#;
        assert!(Reflection::from_json(cycle).unwrap_err().contains("out of range"));
    }
}
