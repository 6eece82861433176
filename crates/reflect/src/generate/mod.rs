//! Source code that holds compiled shaders, their bindings and their structs.
//!
//! ```
//! use hlslc_reflect::generate::{Generator, Language, Shader};
//!
//! let json = br#"{ "version": 1, "target": "spirv", "entry_points": [{ "name": "main", "stage": "pixel" }] }"#;
//! let reflection = hlslc_reflect::Reflection::from_json(json).unwrap();
//! let mut generator = Generator::new(Language::Rust, "shaders");
//! let mut text = generator.start();
//! text += &generator.shader(&Shader { name: "sky", bytecode: &[3, 2, 35, 7], reflection: &reflection });
//! text += &generator.finish();
//! assert!(text.contains("pub mod sky {") && text.contains("0x07230203"));
//! ```

mod c;
mod host;
mod keys;
mod names;
mod rust;

use crate::Reflection;
use host::{HostStructs, Shape};
use keys::Keys;
pub use keys::{Axis, Family};
use names::{Case, Scope};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Rust,
    /// A header for C11 and C++11.
    C,
    /// The same header without the bytecode, which therefore stays the same while only a shader's code changes.
    CDeclarations,
    /// The file that defines what such a header declares.
    CDefinitions,
}

/// One compiled shader.
pub struct Shader<'a> {
    /// What the application looks it up by. Its identifiers are made from this.
    pub name: &'a str,
    pub bytecode: &'a [u8],
    pub reflection: &'a Reflection,
}

/// Writes a file a piece at a time, so that only one shader is in memory at once.
pub struct Generator {
    language: Language,
    prefix: String,
    /// How the file of definitions includes its header.
    header: String,
    keys: Keys,
    identifiers: Scope,
    structs: HostStructs,
    /// The identifier of each shader so far.
    shaders: Vec<String>,
}

/// A shader with the names and host types that both languages give it.
struct Prepared<'a> {
    shader: &'a Shader<'a>,
    identifier: String,
    /// Its structs, under their names in HLSL.
    aliases: Vec<(String, Shape)>,
    /// A constant's name for each binding, and for each specialisation constant.
    bindings: Vec<String>,
    constants: Vec<String>,
}

impl Generator {
    /// In C every name starts with `prefix`.
    pub fn new(language: Language, prefix: &str) -> Self {
        Self {
            language,
            prefix: Scope::default().claim(prefix, Case::Same),
            header: format!("{prefix}.h"),
            keys: Keys::default(),
            identifiers: Scope::reserving(&["types"]),
            structs: HostStructs::default(),
            shaders: Vec::new(),
        }
    }

    /// Says where the header is from a file of [`Language::CDefinitions`], if it is not `PREFIX.h` beside that.
    pub fn including(self, header: &str) -> Self {
        Self { header: header.to_owned(), ..self }
    }

    /// What precedes the shaders.
    pub fn start(&self) -> String {
        match self.language {
            Language::Rust => rust::START.into(),
            Language::C => c::start(&self.prefix),
            Language::CDeclarations => c::start(&self.prefix) + c::OPEN_LINKAGE,
            Language::CDefinitions => c::start_definitions(&self.header),
        }
    }

    pub fn shader(&mut self, shader: &Shader) -> String {
        let known = self.structs.all().len();
        let reflection = shader.reflection;
        let claim_all = |names: &mut dyn Iterator<Item = &String>| {
            let mut scope = Scope::default();
            names.map(|name| scope.claim(name, Case::Upper)).collect()
        };
        let prepared = Prepared {
            shader,
            identifier: self.identifiers.claim(shader.name, Case::Lower),
            aliases: self.structs.add(reflection),
            bindings: claim_all(&mut reflection.bindings.iter().map(|binding| &binding.name)),
            constants: claim_all(&mut reflection.specialization_constants.iter().map(|constant| &constant.name)),
        };
        let prefix = &self.prefix;
        let declarations = || c::structs(prefix, &self.structs.all()[known..]) + &c::names(prefix, &prepared);
        let text = match self.language {
            Language::Rust => rust::shader(&prepared),
            Language::C => declarations() + &c::definition(prefix, &prepared, "static "),
            Language::CDeclarations => declarations() + &c::declaration(prefix, &prepared),
            Language::CDefinitions => "\n".to_owned() + &c::definition(prefix, &prepared, ""),
        };
        self.shaders.push(prepared.identifier);
        text
    }

    /// Lets the application choose the last shader by a key. It is the permutation of `family` with this `number`,
    /// which counts the combinations of the axes' values with the last axis moving fastest.
    pub fn add_key(&mut self, family: &Family, number: u64) {
        if let Some(shader) = self.shaders.last() {
            self.keys.add(family, number, shader);
        }
    }

    /// What follows the shaders.
    pub fn finish(mut self) -> String {
        let module = self.identifiers.claim("keys", Case::Lower);
        let Self { prefix, shaders, keys, .. } = &self;
        match self.language {
            Language::Rust => rust::finish(self.structs.all(), shaders) + &rust::keys(&module, keys),
            Language::C => c::key_types(prefix, keys) + &c::functions(prefix, shaders, keys, "static inline ") + c::END,
            Language::CDeclarations => {
                c::key_types(prefix, keys) + &c::prototypes(prefix, keys) + c::CLOSE_LINKAGE + c::END
            }
            Language::CDefinitions => c::functions(prefix, shaders, keys, ""),
        }
    }
}

impl Shader<'_> {
    /// The bytecode as lines of hexadecimal words. A DXIL container's length is a multiple of four too.
    fn words(&self, indent: &str) -> String {
        use std::fmt::Write;
        let mut text = String::with_capacity(self.bytecode.len() * 4);
        for line in self.bytecode.as_chunks().0.chunks(8) {
            text.push_str(indent);
            line.iter().for_each(|&word| _ = write!(text, "{:#010x}, ", u32::from_le_bytes(word)));
            text.pop();
            text.push('\n');
        }
        text
    }

    /// The `VkShaderStageFlags` of all its entry points.
    fn stages(&self) -> u32 {
        self.reflection.entry_points.iter().fold(0, |flags, entry| flags | entry.stage.vulkan_flag())
    }

    /// Offset and size, each a multiple of four as Vulkan asks.
    fn push_constant_range(&self) -> Option<(u32, u32)> {
        let blocks = &self.reflection.push_constants;
        let start = blocks.iter().map(|block| block.offset & !3).min()?;
        let end = blocks.iter().map(|block| block.contents.size.saturating_add(3) & !3).max()?;
        Some((start, end.saturating_sub(start)))
    }
}
