//! Runs our module, and holds what it reads against its reflection and against DXC's module.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::panic;

use fastrand::Rng;
use hlslc::reflect::Reflection;

use super::Module;
use super::reflected::{Location, locate};
use super::shader::{Layout, OUTPUT_WORDS};
use super::types::Kind;
use crate::machine::{self, Inputs, Outcome, Program};
use crate::{Result, shifts};

/// A bool shows only one bit of where it was read, so two modules are compared on several sets of bytes.
const ROUNDS: u64 = 3;

pub struct Subject<'a> {
    reflection: &'a Reflection,
    rounds: Vec<Round<'a>>,
    figures: Figures<'a>,
}

/// One run of our module.
struct Round<'a> {
    inputs: Inputs,
    buffers: HashMap<&'a str, Vec<u8>>,
    outcome: Outcome,
}

/// The offset, and any size, that a DXIL listing gives for each name in the definition of each buffer.
type Figures<'a> = BTreeMap<(&'a str, &'a str), Vec<&'a str>>;

impl<'a> Subject<'a> {
    pub fn run(seed: u64, ours: &'a Module, reflection: &'a Reflection) -> Result<Self> {
        let program = Program::read(&ours.object)?;
        let mut rounds = Vec::new();
        for round in 0..ROUNDS {
            let (mut inputs, buffers) = fill_buffers(reflection, seed * ROUNDS + round);
            let outcome = run(&program, &mut inputs)?;
            rounds.push(Round { inputs, buffers, outcome });
        }
        Ok(Self { reflection, rounds, figures: figures(&ours.listing) })
    }

    /// Gives how many scalars were checked.
    pub fn check_reflection(&mut self, layouts: &[&Layout]) -> Result<usize> {
        let mut checked = 0;
        for layout in layouts {
            for (leaf, words) in layout.outputs().filter(|(leaf, _)| !matches!(leaf.kind, Kind::BitField(..))) {
                let Some(Location { buffer, offset, .. }) = locate(self.reflection, layout, leaf) else { continue };
                for Round { inputs, buffers, outcome } in &mut self.rounds {
                    let bytes = buffers[buffer].get(offset as usize..).and_then(<[u8]>::first_chunk);
                    let expected = bytes.map(|&bytes| leaf.scalar.first_word(u32::from_le_bytes(bytes)));
                    let found = outcome.written.get(&(inputs.descriptor(shifts::U, 0) + 4 * u64::from(words.start)));
                    if found.map(|word| word.bits) != expected {
                        return Err(format!("Out[{}] is not from offset {offset} of {buffer}", words.start).into());
                    }
                }
                checked += 1;
            }
        }
        Ok(checked)
    }

    /// The words of the output for which DXC is no reference.
    pub fn misread_words(&self, layout: &Layout) -> impl Iterator<Item = Range<u32>> {
        let is_misread = |leaf| locate(self.reflection, layout, leaf).is_some_and(|it| it.is_misread_by_dxc);
        layout.outputs().filter(move |(leaf, _)| is_misread(leaf)).map(|(_, words)| words)
    }

    /// For each of `layouts` on which `theirs` disagrees, by number, how it does.
    pub fn differences(&mut self, theirs: &Module, layouts: &[&Layout]) -> Result<BTreeMap<u32, String>> {
        let mut differences = BTreeMap::new();
        for ((buffer, name), other) in figures(&theirs.listing) {
            let own = self.figures.get(&(buffer, name));
            if let Some(layout) = layouts.iter().find(|layout| own != Some(&other) && layout.buffer_name() == buffer) {
                let text = format!("B{}: {name} is listed at {own:?}, but at {other:?} by DXC\n", layout.number);
                differences.insert(layout.number, text);
            }
        }
        // The reader assumes a valid module, and DXC's is validated only once it disagrees.
        let read = panic::catch_unwind(|| Program::read(&theirs.object));
        let program = read.map_err(|_| "the interpreter panics on DXC's module")??;
        let misread: Vec<_> = layouts.iter().flat_map(|layout| self.misread_words(layout)).collect();
        for Round { inputs, outcome, .. } in &mut self.rounds {
            let outcomes = [&*outcome, &run(&program, inputs)?];
            for layout in layouts {
                let output = inputs.descriptor(shifts::U, 0);
                let buffer = inputs.descriptor(shifts::U + layout.register(), 0);
                let first = layout.number * OUTPUT_WORDS;
                let reads = (first..first + OUTPUT_WORDS).filter(|word| !misread.iter().any(|it| it.contains(word)));
                let writes = outcomes.iter().flat_map(|it| it.written.range(buffer..buffer + u64::from(u32::MAX)));
                for address in reads.map(|word| output + 4 * u64::from(word)).chain(writes.map(|(&address, _)| address))
                {
                    let word = |outcome: &Outcome| {
                        outcome.written.get(&address).map(|it| (it.bits & !it.undefined, it.undefined))
                    };
                    let [own, other] = outcomes.map(word);
                    if own != other {
                        let place =
                            if address >= buffer && address - buffer < u32::MAX.into() { "its word" } else { "output" };
                        let text = format!(
                            "B{}: {place} {} is {own:x?}, but {other:x?} with DXC\n",
                            layout.number,
                            address as u32 / 4
                        );
                        differences.entry(layout.number).or_insert(text);
                    }
                }
            }
        }
        Ok(differences)
    }
}

/// Random contents for every buffer, by name. A quarter of the words are 0, and no float of any width is a NaN.
fn fill_buffers(reflection: &Reflection, seed: u64) -> (Inputs, HashMap<&str, Vec<u8>>) {
    let mut inputs = Inputs::random(seed);
    let mut random = Rng::with_seed(seed);
    let mut buffers = HashMap::new();
    for binding in &reflection.bindings {
        let size = binding.contents.as_ref().map_or(1024, |contents| 2 * contents.size + 64);
        let word = |_| if random.u32(..4) == 0 { 0 } else { random.u32(..) & 0xbfff_bfff | 0x2000_2000 };
        let mut bytes: Vec<_> = (0..size / 4).map(word).flat_map(u32::to_le_bytes).collect();
        if binding.name == "Source" {
            bytes[..4].fill(0);
        }
        let shift = match binding.register {
            Some('t') => shifts::T,
            Some('u') => shifts::U,
            _ => shifts::B,
        };
        inputs.bind(shift + binding.binding.unwrap_or(0), 0, &bytes);
        buffers.insert(binding.name.as_str(), bytes);
    }
    (inputs, buffers)
}

fn run(program: &Program, inputs: &mut Inputs) -> Result<Outcome> {
    machine::run(program, inputs, Default::default())
}

fn figures(listing: &str) -> Figures<'_> {
    let mut figures = Figures::new();
    let mut buffer = "";
    for line in listing.lines() {
        let mut headings = ["; cbuffer ", "; tbuffer ", "; Resource bind info for "].into_iter();
        if let Some(name) = headings.find_map(|heading| line.strip_prefix(heading)) {
            buffer = name;
        } else if let Some((declaration, numbers)) = line.split_once("; Offset:") {
            let name =
                declaration.split_whitespace().last().and_then(|it| it.split(['[', ';']).next()).unwrap_or_default();
            figures.insert((buffer, name), numbers.split_whitespace().collect());
        }
    }
    figures
}
