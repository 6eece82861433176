//! The ways in which a shader is compiled, and the user's choice among them.
//!
//! A shader may have millions of permutations, so they are never listed. The chosen one is worked out from a value for
//! each macro, and a search for others looks at a sample.

use hlslc::Target;
use hlslc_manifest::{Axis, Manifest, Shader, TARGETS, Variant};

pub(crate) const SHADER: &str = "shader";
pub(crate) const ENTRY_POINT: &str = "entry point";
pub(crate) const TARGET: &str = "target";
pub(crate) const CONFIGURATION: &str = "configuration";
pub(crate) const NO_CONFIGURATION: &str = "none";
const UNDEFINED: &str = "undefined";

/// How many variants are compared with a choice that the filter leaves out.
const MAX_COMPARED: usize = 4096;
/// How many combinations of some macros a sample has, and how many of the first variants.
const MAX_COMBINATIONS: usize = 64;
const MAX_FIRST: usize = 16;

/// One thing that the user can choose about how a file is compiled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Choice {
    /// `shader`, `entry point`, `target`, `configuration`, or a macro's name.
    pub name: String,
    pub value: String,
    pub values: Vec<String>,
}

/// Names of choices with their values, the latest first.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Wishes(pub Vec<(String, String)>);

impl Wishes {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|wish| wish.0 == name).map(|wish| wish.1.as_str())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.0.retain(|wish| wish.0 != name);
        self.0.insert(0, (name.to_owned(), value.to_owned()));
    }

    pub fn target(&self) -> Option<Target> {
        TARGETS.iter().find(|known| Some(known.0) == self.get(TARGET)).map(|known| known.1)
    }

    /// Those that choose `variant`.
    pub fn of(variant: &Variant) -> Self {
        let own = [(ENTRY_POINT, entry_name(variant)), (TARGET, target_name(variant.target).into())];
        let axes = variant.shader.axes.iter().zip(variant.positions());
        let macros = axes.map(|(axis, position)| (axis.name.as_str(), value_names(axis).swap_remove(position)));
        Self(own.into_iter().chain(macros).map(|(name, value)| (name.to_owned(), value)).collect())
    }

    /// Greater for a variant that fits better. A later wish outweighs all the earlier ones.
    fn fit(&self, variant: &Variant) -> Vec<bool> {
        let own = Self::of(variant);
        self.0.iter().map(|wish| own.0.contains(wish)).collect()
    }
}

pub(crate) fn target_name(target: Target) -> &'static str {
    TARGETS.iter().find(|known| known.1 == target).map_or("", |known| known.0)
}

fn entry_name(Variant { entry, shader, .. }: &Variant) -> String {
    let suffix = shader.suffix.as_ref().map(|suffix| format!(", {suffix}")).unwrap_or_default();
    format!("{} ({}{suffix})", entry.name, entry.profile)
}

fn value_names(axis: &Axis) -> Vec<String> {
    axis.values.iter().map(|value| value.as_deref().unwrap_or(UNDEFINED).to_owned()).collect()
}

/// `pixel spirv FOG=1 !SHADOWS`.
pub(crate) fn label(variant: &Variant) -> String {
    let mut label = format!("{} {}", variant.entry.name, target_name(variant.target));
    for (axis, position) in variant.shader.axes.iter().zip(variant.positions()) {
        label += &match &axis.values[position] {
            Some(value) => format!(" {}={value}", axis.name),
            None => format!(" !{}", axis.name),
        };
    }
    label
}

/// The tables of a manifest that list one file.
pub(crate) struct Variants<'a>(Vec<&'a Shader>);

impl<'a> Variants<'a> {
    pub fn new(manifest: &'a Manifest, path: &str) -> Self {
        Self(manifest.shaders_for(path).collect())
    }

    pub fn are_several(&self) -> bool {
        self.0.iter().flat_map(|shader| shader.variants()).nth(1).is_some()
    }

    /// Each entry point on each target, with the first value of every macro, whatever the filter says of that.
    fn bases(&self) -> impl Iterator<Item = Variant<'a>> {
        self.0.iter().flat_map(|&shader| {
            shader.targets.iter().flat_map(move |&target| {
                shader.entries.iter().map(move |entry| Variant { shader, entry, target, permutation: 0 })
            })
        })
    }

    /// The one that fits `wishes` best, and of several the first. `None` if the file has none.
    pub fn chosen(&self, wishes: &Wishes) -> Option<Variant<'a>> {
        let as_wished = |base: Variant<'a>| {
            let position =
                |axis: &Axis| value_names(axis).iter().position(|value| Some(&**value) == wishes.get(&axis.name));
            let positions: Vec<_> = base.shader.axes.iter().map(|axis| position(axis).unwrap_or(0)).collect();
            base.with_positions(&positions).or_else(|| {
                let most = if wishes.0.is_empty() { 1 } else { MAX_COMPARED };
                let permutations =
                    base.shader.variants().take(most).map(|it| Variant { permutation: it.permutation, ..base });
                best(permutations, wishes)
            })
        };
        best(self.bases().filter_map(as_wished), wishes)
    }

    /// `chosen`, and then variants that are likely to compile other code: every combination of the `macros`, each other
    /// value of each macro, the other entry points and targets, every macro at its last value, and the first few.
    pub fn sample(&self, chosen: Variant<'a>, macros: &[&str]) -> Vec<Variant<'a>> {
        let mut sample = vec![chosen];
        sample.extend(neighbours(chosen, macros));
        for base in self.bases() {
            let is_same_table = std::ptr::eq(base.shader, chosen.shader);
            let base = if is_same_table { Variant { permutation: chosen.permutation, ..base } } else { base };
            sample.extend(base.with_positions(&base.positions().collect::<Vec<_>>()));
            sample.extend(
                base.with_positions(&base.shader.axes.iter().map(|axis| axis.values.len() - 1).collect::<Vec<_>>()),
            );
            sample.extend(neighbours(base, macros));
        }
        sample.extend(self.0.iter().flat_map(|shader| shader.variants().take(MAX_FIRST)));
        let mut seen = rustc_hash::FxHashSet::default();
        sample.retain(|it| seen.insert((std::ptr::from_ref(it.entry), it.target == Target::Spirv, it.permutation)));
        sample
    }

    /// What can be changed about `chosen`.
    pub fn choices(&self, chosen: &Variant) -> Vec<Choice> {
        let others: Vec<_> = self.bases().map(|base| Wishes::of(&base)).collect();
        let axes = || self.0.iter().flat_map(|shader| &shader.axes);
        let choice = |(name, value): (String, String)| {
            let of_bases = others.iter().filter_map(|other| other.get(&name)).map(str::to_owned);
            let mut values = Vec::new();
            for value in axes().filter(|axis| axis.name == name).flat_map(value_names).chain(of_bases) {
                if !values.contains(&value) {
                    values.push(value);
                }
            }
            Choice { name, value, values }
        };
        Wishes::of(chosen).0.into_iter().map(choice).collect()
    }
}

fn best<'a>(variants: impl Iterator<Item = Variant<'a>>, wishes: &Wishes) -> Option<Variant<'a>> {
    variants.min_by_key(|variant| std::cmp::Reverse(wishes.fit(variant)))
}

/// The permutations that differ from `base` only in the `macros`, and then those that differ in one macro.
fn neighbours<'a>(base: Variant<'a>, macros: &[&str]) -> Vec<Variant<'a>> {
    let start: Vec<_> = base.positions().collect();
    let axes = || base.shader.axes.iter().enumerate();
    let varied = |positions: &[usize], (index, axis): (usize, &Axis)| -> Vec<Vec<usize>> {
        let others = (0..axis.values.len()).filter(|&position| position != start[index]);
        others.map(|position| [&positions[..index], &[position], &positions[index + 1..]].concat()).collect()
    };
    let mut all = vec![start.clone()];
    for axis in axes().filter(|(_, axis)| macros.contains(&axis.name.as_str())) {
        let more: Vec<_> = all.iter().flat_map(|positions| varied(positions, axis)).collect();
        all.extend(more);
        all.truncate(MAX_COMBINATIONS);
    }
    all.extend(axes().flat_map(|axis| varied(&start, axis)));
    all.iter().filter_map(|positions| base.with_positions(positions)).collect()
}
