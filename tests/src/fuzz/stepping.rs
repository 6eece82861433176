//! Steps through generated programs as a debugger would, and compares what it shows at `-O3` with what it shows at `-Od`.
//!
//! Optimised code makes fewer stops, and shows fewer values. But each of its stops must be one of those at `-Od`, in the same
//! order, with the same call stack, and with the same value for every scalar that it shows.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::differential::{Thoroughness, gist};
use super::generator::{self, THREADS};
use super::same_code::have_same_code;
use super::shrink::shrink;
use super::subject::{Object, Results, Subject};
use crate::Result;
use crate::directives::Target;
use crate::machine::{Shown, Stop, Variable};
use crate::tools::Tools;

pub struct Stepping<'a> {
    tools: &'a Tools,
    settings: &'a Thoroughness,
    folder: PathBuf,
    /// By target and level.
    tallies: BTreeMap<String, Tally>,
}

#[derive(Default)]
struct Tally {
    stops: usize,
    /// Over all stops. A variable counts from the line after its declaration.
    in_scope: usize,
    with_value: usize,
}

/// What went wrong, which stays the same while a program shrinks, and the particulars.
struct Fault(String, String);

impl<'a> Stepping<'a> {
    pub fn new(tools: &'a Tools, settings: &'a Thoroughness, folder: PathBuf) -> Self {
        Self { tools, settings, folder, tallies: Default::default() }
    }

    /// Tries one program. If it shows a fault, leaves it in the folder, shrunk, and says what the fault is.
    pub fn check(&mut self, seed: u64) -> Result<Option<String>> {
        let lines = generator::generate(seed);
        let path = self.folder.join(format!("stepping-{seed}.hlsl"));
        fs::write(&path, lines.join("\n"))?;
        let Err(mut fault) = self.examine(&mut Subject::read(&path)?, seed) else {
            fs::remove_file(&path)?;
            return Ok(None);
        };
        if !self.settings.no_shrinking {
            shrink(lines, &path, || {
                let found = Subject::read(&path).ok().and_then(|mut subject| self.examine(&mut subject, seed).err());
                found.filter(|found| found.0 == fault.0).map(|found| fault = found).is_some()
            })?;
        }
        Ok(Some(format!("{}: {}{}", path.display(), fault.0, fault.1)))
    }

    fn examine(&mut self, subject: &mut Subject, seed: u64) -> std::result::Result<(), Fault> {
        for target in Target::ALL {
            let blame = |what: &str, detail: String| Fault(format!("{} {what}", target.name()), detail);
            let fails = |error| blame(&format!("fails: {}", gist(error)), String::new());
            let plain = subject.compile(&[self.tools.compiler()], target, &["-O3"]).map_err(fails)?;
            let (optimized, results, stops) = self.step(subject, target, "-O3", seed).map_err(fails)?;
            let (_, expected, reference) = self.step(subject, target, "-Od", seed).map_err(fails)?;
            if !have_same_code(&plain.bytes, &optimized.bytes).map_err(fails)? {
                return Err(blame("has other code with debug information", String::new()));
            }
            if results != expected {
                return Err(blame("computes something else at -Od", String::new()));
            }
            if let Some(detail) = reference.iter().find_map(contradiction) {
                return Err(blame("contradicts itself at -Od", detail));
            }
            follow(&stops, &reference).map_err(|detail| blame("shows something else at -O3", detail))?;
            self.count(format!("{} -Od", target.name()), &reference);
            self.count(format!("{} -O3", target.name()), &stops);
        }
        Ok(())
    }

    fn step(
        &self,
        subject: &mut Subject,
        target: Target,
        level: &str,
        seed: u64,
    ) -> Result<(Object, Results, Vec<Stop>)> {
        let flag = if target == Target::Spirv { "-fspv-debug=vulkan-with-source" } else { "-Zi" };
        let object = subject.compile(&[self.tools.compiler()], target, &[level, flag])?;
        if seed.is_multiple_of(self.settings.validate_every) {
            self.tools.validate(target, &object.bytes, &object.arguments)?;
        }
        let (results, stops) = subject.step_through(&object, (seed % u64::from(THREADS)) as u32)?;
        Ok((object, results, stops))
    }

    fn count(&mut self, way: String, stops: &[Stop]) {
        let tally = self.tallies.entry(way).or_default();
        tally.stops += stops.len();
        for stop in stops {
            for (_, [shown, _]) in stop.variables.iter().filter(|(variable, _)| variable.line < stop.place[0]) {
                tally.in_scope += 1;
                tally.with_value += usize::from(!shown.is_empty());
            }
        }
    }
}

impl std::fmt::Display for Stepping<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        for (way, &Tally { stops, in_scope, with_value }) in &self.tallies {
            let share = 100.0 * with_value as f64 / in_scope as f64;
            writeln!(f, "{way}: {stops} stops, at which {share:.1}% of the variables in scope had a value")?;
        }
        Ok(())
    }
}

/// Finds each of `stops` among the `reference`, in order.
fn follow(stops: &[Stop], mut reference: &[Stop]) -> std::result::Result<(), String> {
    // A statement that stores several scalars may do so in any order.
    for stop in stops.iter().filter(|stop| !stop.is_within_statement) {
        let mut candidates = reference.iter().enumerate().filter(|(_, candidate)| candidate.place == stop.place);
        let Some((_, first)) = candidates.clone().next() else {
            return Err(format!(": it stops at the lines {:?}, which -Od does not reach then", stop.place));
        };
        let Some((found, _)) = candidates.find(|(_, candidate)| difference(stop, candidate).is_none()) else {
            return Err(format!(": at the lines {:?}, {}", stop.place, difference(stop, first).unwrap_or_default()));
        };
        reference = &reference[found..];
    }
    Ok(())
}

/// Holds the two ways of reading one module's information against each other, for the variables that have been declared.
fn contradiction(stop: &Stop) -> Option<String> {
    let mut declared = stop.variables.iter().filter(|(variable, _)| variable.line < stop.place[0]);
    let scalar = declared.find_map(|(variable, [control, text])| wrong_scalar(variable, text, control, "the text"))?;
    Some(format!(": at the lines {:?}, {scalar}", stop.place))
}

/// The first scalar that `stop` shows otherwise than `reference`.
fn difference(stop: &Stop, reference: &Stop) -> Option<String> {
    stop.variables.iter().find_map(|(variable, readings)| {
        let expected = reference.variables.iter().find(|(other, _)| other == variable).map(|(_, [shown, _])| shown);
        let mut readings = readings.iter().zip(["control", "the text"]);
        readings.find_map(|(shown, way)| wrong_scalar(variable, shown, expected.unwrap_or(&Shown::new()), way))
    })
}

fn wrong_scalar(variable: &Variable, shown: &Shown, expected: &Shown, way: &str) -> Option<String> {
    // Fast math may lose the sign of a zero.
    let is_zero = |bits: u64| [0, 1 << 15, 1 << 31, 1 << 63].contains(&bits);
    shown.iter().find_map(|&(scalar, value)| {
        let expected = expected.binary_search_by_key(&scalar, |it| it.0).ok().map(|at| expected[at].1);
        // LLVM declares memory for the whole function, so it may show before anything is stored there.
        let is_right = expected.map_or(value.get().is_none(), |expected| match (expected.get(), value.get()) {
            (None, _) => true,
            (Some(expected), found) => {
                found.is_some_and(|found| found == expected || is_zero(found) && is_zero(expected))
            }
        });
        let [value, expected] = [Some(value), expected].map(|value| value.map(|value| value.get()));
        (!is_right).then(|| format!("{way} gives {} at {scalar} as {value:x?}, not {expected:x?}", variable.name))
    })
}
