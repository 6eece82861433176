//! Which inputs, and whether the view's number, each output depends on.
//!
//! `!dx.viewIdState` is one array: the number of inputs, and then a table for each set of outputs. A table has the
//! number of those outputs, a mask of them for the view if the shader reads it, and a mask for each input.

use super::Listing;
use crate::entry::{Entry, stage};
use crate::module::{Module, Node};

/// A set of a signature's components, numbered four to a register.
type Components = u128;

struct Table {
    name: String,
    count: u32,
    by_view: Components,
    by_input: Vec<Components>,
}

/// Takes the words of the array in turn.
struct Words<'a> {
    array: Node<'a>,
    position: usize,
}

impl Words<'_> {
    fn word(&mut self) -> Option<u32> {
        self.position += 1;
        self.array.number_at(self.position - 1)
    }

    fn count(&mut self) -> Option<u32> {
        self.word().filter(|&count| count <= Components::BITS)
    }

    fn mask(&mut self, outputs: u32) -> Option<Components> {
        (0..outputs.div_ceil(32)).try_fold(0, |mask, word| Some(mask | Components::from(self.word()?) << (32 * word)))
    }

    fn masks(&mut self, inputs: u32, outputs: u32) -> Option<Vec<Components>> {
        (0..inputs).map(|_| self.mask(outputs)).collect()
    }
}

pub fn write(out: &mut Listing, module: &Module, stage: u32) -> Option<()> {
    const FLAG_OF_VIEW_ID: u64 = 1 << 21;
    let mut words = Words { array: module.first("dx.viewIdState").at(0), position: 0 };
    if !words.array.exists() {
        return Some(());
    }
    let uses_view = Entry::first(module).flags() & FLAG_OF_VIEW_ID != 0;
    let names = match stage {
        stage::GEOMETRY => (0..4).map(|stream| format!("Outputs for Stream {stream}")).collect(),
        stage::HULL => vec!["Outputs".into(), "PCOutputs".into()],
        stage::MESH => vec!["Outputs".into(), "Primitive Outputs".into()],
        _ => vec!["Outputs".into()],
    };
    let inputs = words.count()?;
    let mut tables = Vec::new();
    for name in names {
        let count = words.count()?;
        let by_view = if uses_view { words.mask(count)? } else { 0 };
        tables.push(Table { name, count, by_view, by_input: words.masks(inputs, count)? });
    }
    let outputs = tables[0].count;
    let patch_inputs = if stage == stage::DOMAIN { words.count()? } else { 0 };

    out.heading("ViewId state:");
    let counts = match stage {
        stage::GEOMETRY => format!("outputs per stream: {}", list(tables.iter().map(|table| table.count))),
        stage::HULL => format!("outputs: {outputs}, patchconst: {}", tables[1].count),
        stage::DOMAIN => format!("outputs: {outputs}, patchconst: {patch_inputs}"),
        stage::MESH => format!("outputs: {outputs}, primitive outputs: {}", tables[1].count),
        _ => format!("outputs: {outputs}"),
    };
    out.line(format_args!("Number of inputs: {inputs}, {counts}"));
    tables.retain(|table| stage != stage::GEOMETRY || table.count > 0);
    for table in &tables {
        out.line(format_args!("{} dependent on ViewId: {}", table.name, list(members(table.by_view))));
    }
    for table in &tables {
        contributions(out, "Inputs", &table.name, &table.by_input);
    }
    if stage == stage::DOMAIN {
        contributions(out, "PCInputs", "Outputs", &words.masks(patch_inputs, outputs)?);
    }
    out.blank();
    Some(())
}

/// `affected` has the outputs that each input affects.
fn contributions(out: &mut Listing, inputs: &str, outputs: &str, affected: &[Components]) {
    out.line(format_args!("{inputs} contributing to computation of {outputs}:"));
    for output in members(affected.iter().fold(0, |all, set| all | set)) {
        let inputs = (0..affected.len()).filter(|&input| affected[input] >> output & 1 == 1);
        out.line(format_args!("  output {output} depends on inputs: {}", list(inputs)));
    }
}

fn members(set: Components) -> impl Iterator<Item = usize> {
    (0..Components::BITS as usize).filter(move |bit| set >> bit & 1 == 1)
}

fn list(numbers: impl Iterator<Item = impl ToString>) -> String {
    format!("{{ {} }}", numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(", "))
}
