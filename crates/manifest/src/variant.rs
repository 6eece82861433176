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

    /// For each axis, the index of the value that the permutation has.
    pub fn positions(&self) -> impl Iterator<Item = usize> + use<'a> {
        positions(&self.shader.axes, self.permutation)
    }

    /// The same entry point and target with other values. `None` if the filter leaves that permutation out.
    pub fn with_positions(&self, positions: &[usize]) -> Option<Self> {
        let places = self.shader.axes.iter().zip(positions);
        let permutation =
            places.fold(0, |number, (axis, &position)| number * axis.values.len() as u64 + position as u64);
        self.shader.has_permutation(permutation).then_some(Self { permutation, ..*self })
    }
}

/// `None` if there are more than a `u64` counts.
pub(crate) fn combinations(axes: &[Axis]) -> Option<u64> {
    axes.iter().try_fold(1u64, |count, axis| count.checked_mul(axis.values.len() as u64))
}

fn positions(axes: &[Axis], permutation: u64) -> impl Iterator<Item = usize> {
    axes.iter().enumerate().map(move |(index, axis)| {
        let stride = combinations(&axes[index + 1..]).expect("reading has limited the permutations");
        (permutation / stride % axis.values.len() as u64) as usize
    })
}

fn defines(axes: &[Axis], permutation: u64) -> impl Iterator<Item = (&str, &str)> {
    let values = axes.iter().zip(positions(axes, permutation));
    values.filter_map(|(axis, position)| Some((axis.name.as_str(), axis.values[position].as_deref()?)))
}

impl Shader {
    /// Each entry point on each target, for one permutation after another. They are made on demand.
    pub fn variants(&self) -> impl Iterator<Item = Variant<'_>> {
        let passes = |&permutation: &u64| self.has_permutation(permutation);
        (0..combinations(&self.axes).unwrap_or(0)).filter(passes).flat_map(move |permutation| {
            self.targets.iter().flat_map(move |&target| {
                self.entries.iter().map(move |entry| Variant { shader: self, entry, target, permutation })
            })
        })
    }

    /// One for each target, filtered or not. What is wrong with the flags of any is wrong with those of one of these.
    pub(crate) fn samples(&self) -> impl Iterator<Item = Variant<'_>> {
        self.targets.iter().map(|&target| Variant { shader: self, entry: &self.entries[0], target, permutation: 0 })
    }

    fn has_permutation(&self, permutation: u64) -> bool {
        self.filter.as_ref().is_none_or(|filter| filter.holds(defines(&self.axes, permutation)))
    }
}
