//! Typed keys for permutations: a struct with a field for each macro, and a function from that to the shader.

use std::collections::HashMap;

use super::names::{Case, Scope};

/// The permutations of one entry point on one target.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Family {
    /// Its identifiers are made from this.
    pub name: String,
    pub axes: Vec<Axis>,
}

/// A macro that permutations differ in.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Axis {
    pub name: String,
    /// `None` leaves it undefined.
    pub values: Vec<Option<String>>,
}

#[derive(Default)]
pub(super) struct Keys {
    pub all: Vec<Key>,
    indices: HashMap<Family, usize>,
    identifiers: Scope,
}

pub(super) struct Key {
    pub identifier: String,
    pub fields: Vec<KeyField>,
    /// The number of each permutation that is compiled, and its shader's identifier.
    pub shaders: Vec<(u64, String)>,
}

pub(super) struct KeyField {
    /// In lower case, since the application may define the macro too.
    pub name: String,
    pub ty: KeyType,
    /// What the index of its value counts for in a permutation's number.
    pub stride: u64,
}

pub(super) enum KeyType {
    /// The macro is either 1, or undefined or 0.
    Bool { is_true_first: bool },
    /// The name of the type, and those of its values, which start with it.
    Enum { name: String, values: Vec<String> },
}

impl Keys {
    pub fn add(&mut self, family: &Family, number: u64, shader: &str) {
        let index = match self.indices.get(family) {
            Some(&index) => index,
            None => {
                let identifier = self.identifiers.claim(&family.name, Case::Lower);
                self.all.push(Key { identifier, fields: fields(&family.axes), shaders: Vec::new() });
                self.indices.insert(family.clone(), self.all.len() - 1);
                self.all.len() - 1
            }
        };
        self.all[index].shaders.push((number, shader.to_owned()));
    }
}

fn fields(axes: &[Axis]) -> Vec<KeyField> {
    let mut scope = Scope::default();
    let mut field = |(index, axis): (usize, &Axis)| KeyField {
        name: scope.claim(&axis.name, Case::Lower),
        ty: key_type(axis, &mut scope),
        stride: axes[index + 1..].iter().map(|later| later.values.len() as u64).product(),
    };
    axes.iter().enumerate().map(&mut field).collect()
}

fn key_type(axis: &Axis, scope: &mut Scope) -> KeyType {
    match axis.values.iter().map(Option::as_deref).collect::<Vec<_>>()[..] {
        [None | Some("0"), Some("1")] => KeyType::Bool { is_true_first: false },
        [Some("1"), None | Some("0")] => KeyType::Bool { is_true_first: true },
        ref values => {
            let name = scope.claim(&axis.name, Case::Upper);
            let spell = |value: &Option<&str>| value.unwrap_or("UNDEFINED").replace('-', "MINUS_");
            let values = values.iter().map(|value| scope.claim(&format!("{name}_{}", spell(value)), Case::Upper));
            KeyType::Enum { values: values.collect(), name }
        }
    }
}

impl Key {
    /// The number of the permutation that `variable` holds. `cast` makes a number of a field, in either language.
    pub fn number(&self, variable: &str, cast: impl Fn(&str) -> String) -> String {
        let term = |field: &KeyField| {
            let not = if matches!(field.ty, KeyType::Bool { is_true_first: true }) { "!" } else { "" };
            format!("{} * {}", cast(&format!("{not}{variable}.{}", field.name)), field.stride)
        };
        self.fields.iter().map(term).collect::<Vec<_>>().join(" + ")
    }
}
