//! Puts the settings of a manifest's tables together, as DXC's arguments.
//!
//! Later ones win: the manifest's own, the shader's, the configuration's, the command line's, and last the macros of
//! the permutation.

use hlslc::Target;

use crate::{Manifest, Variant};

/// The `include`, `defines` and `flags` of a table.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub shared: Arguments,
    pub spirv: Arguments,
    pub dxil: Arguments,
}

#[derive(Debug, Clone, Default)]
pub struct Arguments {
    pub words: Vec<String>,
    /// The keys of `defines`, whether they define their macro or not.
    pub macros: Vec<String>,
}

impl Settings {
    /// What `-D` and other flags on a command line add. Each of `defines` is `NAME` or `NAME=VALUE`.
    pub fn from_command_line(defines: &[String], flags: &[String]) -> Self {
        let mut shared = Arguments::default();
        for define in defines {
            shared.words.extend(["-D".to_owned(), define.clone()]);
            shared.macros.push(name_of(define).to_owned());
        }
        shared.words.extend_from_slice(flags);
        Self { shared, ..Self::default() }
    }

    fn parts(&self, target: Target) -> [&Arguments; 2] {
        [&self.shared, if target == Target::Spirv { &self.spirv } else { &self.dxil }]
    }

    pub fn arguments(&self, target: Target) -> impl Iterator<Item = &str> {
        self.parts(target).into_iter().flat_map(|part| &part.words).map(String::as_str)
    }

    /// Appends these to `arguments`, and takes out what those said about the same macros.
    fn lay_over(&self, arguments: &mut Vec<String>, target: Target) {
        for name in self.parts(target).into_iter().flat_map(|part| &part.macros) {
            while let Some(at) = arguments.windows(2).position(|pair| pair[0] == "-D" && name_of(&pair[1]) == name) {
                arguments.drain(at..at + 2);
            }
        }
        arguments.extend(self.arguments(target).map(str::to_owned));
    }
}

fn name_of(define: &str) -> &str {
    define.split_once('=').map_or(define, |(name, _)| name)
}

impl Manifest {
    /// DXC's arguments for `variant`, without the input and the outputs. Those of the permutation are last.
    pub fn arguments(&self, variant: &Variant) -> Vec<String> {
        let Variant { shader, entry, target, .. } = *variant;
        let mut arguments = ["-T", &entry.profile, "-E", &entry.name].map(str::to_owned).to_vec();
        // One struct on the host usually fills a buffer for both targets.
        if target == Target::Spirv && shader.targets.contains(&Target::Dxil) {
            arguments.push("-Wcbuffer-layout".into());
        }
        arguments.extend(self.arguments_with(&shader.settings, target));
        arguments.extend(variant.defines().flat_map(|(name, value)| ["-D".to_owned(), format!("{name}={value}")]));
        arguments
    }

    /// The arguments that every file gets on `target`, the one that selects it included.
    pub fn common_arguments(&self, target: Target) -> Vec<String> {
        self.arguments_with(&Settings::default(), target)
    }

    fn arguments_with(&self, own: &Settings, target: Target) -> Vec<String> {
        let mut arguments = if target == Target::Spirv { vec!["-spirv".to_owned()] } else { Vec::new() };
        arguments.extend(self.settings.arguments(target).chain(own.arguments(target)).map(str::to_owned));
        for settings in &self.overrides {
            settings.lay_over(&mut arguments, target);
        }
        arguments
    }
}
