//! Rust: a module for each shader, and one for the structs. It needs no crate and has no `unsafe`.

use std::fmt::Write;

use super::Prepared;
use super::host::{Element, HostStruct, Shape};
use super::keys::{Key, KeyType, Keys};
use crate::Scalar;

pub(super) const START: &str = include_str!("start.rs.in");

const ALLOW: &str =
    "#[allow(dead_code, non_camel_case_types, non_snake_case, unused_imports, clippy::all, clippy::pedantic)]";

pub(super) fn shader(Prepared { shader, identifier, aliases, bindings, constants }: &Prepared) -> String {
    let reflection = shader.reflection;
    let mut text = format!("\n{ALLOW}\npub mod {identifier} {{\n");
    for (name, shape) in aliases {
        _ = writeln!(text, "    pub type {name} = super::types::{};", spell(shape));
    }
    if let Some(size) = reflection.entry_points.iter().find_map(|entry| entry.thread_group_size) {
        _ = writeln!(text, "    pub const THREAD_GROUP_SIZE: [u32; 3] = {size:?};");
    }
    text.push_str("\n    pub mod bindings {\n        use super::super::Binding;\n");
    for (name, binding) in bindings.iter().zip(&reflection.bindings) {
        _ = writeln!(
            text,
            "        pub const {name}: Binding = Binding {{ name: {:?}, set: {}, binding: {}, count: {}, descriptor_type: {}, register: {:?} }};",
            binding.name,
            binding.set.unwrap_or(u32::MAX),
            binding.binding.unwrap_or(u32::MAX),
            binding.count.unwrap_or(0),
            binding.kind.vulkan_descriptor_type(),
            binding.register,
        );
    }
    text.push_str("    }\n\n    /// The ids of the specialisation constants.\n    pub mod constants {\n");
    for (name, constant) in constants.iter().zip(&reflection.specialization_constants) {
        _ = writeln!(text, "        pub const {name}: u32 = {};", constant.id);
    }
    let entry_points = list(reflection.entry_points.iter().map(|entry| format!("c{:?}", entry.name)));
    let inputs = reflection.entry_points.iter().flat_map(|entry| &entry.vertex_inputs).map(|input| {
        format!(
            "\n            super::VertexInput {{ semantic: c{:?}, semantic_index: {}, location: {}, format: {}, size: {}, rows: {} }}",
            input.semantic,
            input.semantic_index,
            input.location,
            input.format(reflection.target),
            input.components.saturating_mul(input.scalar.bytes()),
            input.rows,
        )
    });
    _ = write!(
        text,
        "    }}

    pub static SHADER: super::Shader = super::Shader {{
        name: {:?},
        stages: {:#x},
        entry_points: &[{entry_points}],
        bindings: &[{}],
        push_constants: {:?},
        vertex_inputs: &[{}],
        code: &[\n{}        ],
    }};
}}
",
        shader.name,
        shader.stages(),
        list(bindings.iter().map(|name| format!("bindings::{name}"))),
        shader.push_constant_range(),
        list(inputs),
        shader.words("            "),
    );
    text
}

pub(super) fn finish(structs: &[HostStruct], shaders: &[String]) -> String {
    let mut text =
        format!("\n/// The structs of all the shaders. Each shader's module has aliases for its own.\n{ALLOW}\n");
    text.push_str("pub mod types {\n    use super::Plain;\n");
    for structure in structs {
        write_struct(&mut text, structure);
    }
    text.push_str("}\n\n#[allow(dead_code)]\npub static ALL: &[&Shader] = &[\n");
    shaders.iter().for_each(|shader| _ = writeln!(text, "    &{shader}::SHADER,"));
    text + "];

/// The shader with this name, for choosing a permutation at run time.
#[allow(dead_code)]
pub fn find(name: &str) -> Option<&'static Shader> {
    ALL.iter().copied().find(|shader| shader.name == name)
}
"
}

/// A module called `module`, with one in it for each family of permutations.
pub(super) fn keys(module: &str, keys: &Keys) -> String {
    if keys.all.is_empty() {
        return String::new();
    }
    let mut text = format!("\n/// Chooses permutations by the values of their macros.\n{ALLOW}\npub mod {module} {{");
    for key in &keys.all {
        write_key(&mut text, key);
    }
    text + "}\n"
}

fn write_key(text: &mut String, key: &Key) {
    const DERIVE: &str = "#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]";
    _ = writeln!(text, "\n    pub mod {} {{", key.identifier);
    let mut fields = String::new();
    for field in &key.fields {
        let ty = match &field.ty {
            KeyType::Bool { .. } => "bool",
            KeyType::Enum { name, values } => {
                _ = writeln!(text, "        {DERIVE}\n        pub enum {name} {{ {} }}", values.join(", "));
                _ = writeln!(text, "        pub use self::{name}::*;\n");
                name
            }
        };
        _ = writeln!(fields, "            pub {}: {ty},", field.name);
    }
    let arm = |(number, shader): &(u64, String)| {
        format!("                    {number} => Some(&super::super::{shader}::SHADER),\n")
    };
    _ = write!(
        text,
        "        {DERIVE}
        pub struct Key {{\n{fields}        }}

        impl Key {{
            /// `None` if the filter leaves this permutation out.
            pub fn shader(self) -> Option<&'static super::super::Shader> {{
                match {} {{\n{}                    _ => None,
                }}
            }}
        }}
    }}
",
        key.number("self", |field| format!("({field} as u32)")),
        key.shaders.iter().map(arm).collect::<String>(),
    );
}

fn write_struct(text: &mut String, HostStruct { name, size, fields }: &HostStruct) {
    let [mut members, mut zeros, mut writes, mut checks] = [const { String::new() }; 4];
    for field in fields {
        let member = &field.name;
        let offset = field.offset;
        if !field.origin.is_empty() {
            _ = writeln!(members, "        /// `{}`", field.origin);
            _ = writeln!(checks, "        assert!(::core::mem::offset_of!({name}, {member}) == {offset});");
        }
        _ = writeln!(members, "        pub {member}: {},", spell(&field.shape));
        _ = write!(zeros, " {member}: Plain::ZERO,");
        _ = writeln!(writes, "            self.{member}.write_to(&mut _bytes[{offset}..]);");
    }
    _ = write!(
        text,
        "
    #[repr(C)]
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct {name} {{\n{members}    }}

    const _: () = {{\n{checks}        assert!(::core::mem::size_of::<{name}>() == {size});
    }};

    impl Plain for {name} {{
        const ZERO: Self = Self {{{zeros} }};

        fn write_to(&self, _bytes: &mut [u8]) {{\n{writes}        }}
    }}

    impl Default for {name} {{
        fn default() -> Self {{
            Self::ZERO
        }}
    }}

    impl {name} {{
        pub fn to_bytes(&self) -> [u8; {size}] {{
            let mut bytes = [0; {size}];
            self.write_to(&mut bytes);
            bytes
        }}
    }}
"
    );
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn spell(shape: &Shape) -> String {
    let element = match &shape.element {
        Element::Byte => "u8",
        Element::Scalar(Scalar::I16) => "i16",
        Element::Scalar(Scalar::U16 | Scalar::F16) => "u16",
        Element::Scalar(Scalar::I32) => "i32",
        Element::Scalar(Scalar::U32 | Scalar::Bool) => "u32",
        Element::Scalar(Scalar::F32) => "f32",
        Element::Scalar(Scalar::I64) => "i64",
        Element::Scalar(Scalar::U64) => "u64",
        Element::Scalar(Scalar::F64) => "f64",
        Element::Struct(name) => name,
    };
    shape.lengths.iter().rev().fold(element.to_owned(), |inner, length| format!("[{inner}; {length}]"))
}
