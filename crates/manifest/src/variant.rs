//! The compilations that a shader stands for.

use hlslc::Target;

use crate::{Axis, Entry, Shader};

/// One compilation of each of a shader's files.
#[derive(Debug, Clone, Copy)]
pub struct Variant<'a> {
    pub shader: &'a Shader,
    pub entry: &'a Entry,
    pub target: Target,
    /// Counts the combinations of the axes' values, filtered or not, with the last axis moving fastest.
    pub permutation: u64,
}

impl<'a> Variant<'a> {
    /// The macros that the permutation defines, and their values.
    pub fn defines(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        defines(&self.shader.axes, self.permutation)
    }
}

/// `None` if there are more than a `u64` counts.
pub(crate) fn combinations(axes: &[Axis]) -> Option<u64> {
    axes.iter().try_fold(1u64, |count, axis| count.checked_mul(axis.values.len() as u64))
}

fn defines(axes: &[Axis], permutation: u64) -> impl Iterator<Item = (&str, &str)> {
    axes.iter().enumerate().filter_map(move |(index, axis)| {
        let position = permutation / combinations(&axes[index + 1..])? % axis.values.len() as u64;
        Some((axis.name.as_str(), axis.values[position as usize].as_deref()?))
    })
}

impl Shader {
    /// Each entry point on each target, for one permutation after another. They are made on demand.
    pub fn variants(&self) -> impl Iterator<Item = Variant<'_>> {
        let passes = |&permutation: &u64| {
            self.filter.as_ref().is_none_or(|filter| filter.holds(defines(&self.axes, permutation)))
        };
        (0..combinations(&self.axes).unwrap_or(0)).filter(passes).flat_map(move |permutation| {
            self.targets.iter().flat_map(move |&target| {
                self.entries.iter().map(move |entry| Variant { shader: self, entry, target, permutation })
            })
        })
    }
}
