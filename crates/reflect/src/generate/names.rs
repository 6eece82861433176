//! Turns any name into an identifier that Rust, C and C++ all accept.

use std::collections::HashSet;

/// The keywords of the three languages, and names that their standard headers define.
const RESERVED: &str = "Self _ abstract alignas alignof and and_eq as asm assert async auto await become bitand bitor \
    bool box break case catch char class compl concept const consteval constexpr constinit continue crate decltype \
    default delete do double dyn else enum errno explicit export extern false far final float fn for friend gen goto \
    if impl in inline int let linux long loop macro match mod move mut mutable namespace near new noexcept not not_eq \
    nullptr offsetof operator or or_eq override priv private protected pub public ref register requires restrict \
    return self short signed sizeof static static_assert struct super switch template this throw trait true try type \
    typedef typeid typename typeof union unix unsafe unsigned unsized use using virtual void volatile where while xor \
    xor_eq yield NULL";

#[derive(Clone, Copy)]
pub(super) enum Case {
    Same,
    /// `snake_case`.
    Lower,
    /// `SNAKE_CASE`.
    Upper,
}

/// Identifiers that must differ from each other.
#[derive(Default)]
pub(super) struct Scope(HashSet<String>);

impl Scope {
    pub fn reserving(names: &[&str]) -> Self {
        Self(names.iter().map(|&name| name.to_owned()).collect())
    }

    /// An identifier like `name` that nothing else here has.
    pub fn claim(&mut self, name: &str, case: Case) -> String {
        let stem = identifier(name, case);
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut candidates = std::iter::once(stem.clone()).chain(numbered);
        candidates.find(|candidate| self.0.insert(candidate.clone())).expect("there are always more numbers")
    }
}

fn identifier(name: &str, case: Case) -> String {
    let name = name.trim_start_matches('$');
    let mut text = String::with_capacity(name.len());
    for (previous, character) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        let starts_word = previous.is_ascii_lowercase() && character.is_ascii_uppercase();
        if starts_word && !matches!(case, Case::Same) {
            text.push('_');
        }
        match case {
            _ if character == '_' => text.push('_'),
            _ if !character.is_ascii_alphanumeric() => text.extend((!text.ends_with('_')).then_some('_')),
            Case::Same => text.push(character),
            Case::Lower => text.push(character.to_ascii_lowercase()),
            Case::Upper => text.push(character.to_ascii_uppercase()),
        }
    }
    if text.starts_with(|first: char| first.is_ascii_digit()) || text.is_empty() {
        text.insert(0, '_');
    }
    if RESERVED.split(' ').any(|word| word == text) {
        text.push('_');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_distinct_identifiers() {
        let mut scope = Scope::default();
        let names = ["fx/2dBlur.QUALITY-1", "fx/2d_blur.QUALITY-1", "type", "3d", "$Globals", ""];
        let expected = ["fx_2d_blur_quality_1", "fx_2d_blur_quality_1_2", "type_", "_3d", "globals", "__"];
        assert_eq!(names.map(|name| scope.claim(name, Case::Lower)), expected);
    }
}
