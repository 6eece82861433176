//! Tells why two modules give different results on the same inputs.
//!
//! Each explanation is tested by an experiment, and takes away the differing words that it accounts for:
//!
//! | Explanation | Experiment |
//! |---|---|
//! | Undefined behaviour | The word is undefined in the run of DXC's module |
//! | NaN or infinity | It is undefined in a run of DXC's module that treats those as undefined, as fast math does |
//! | Rounding | With random rounding errors, the ranges that the two modules give for it meet |
//! | DXC's optimiser | DXC's module at `-Od` gives our value, or an undefined one |
//!
//! Two more are only likely, so a shader that needs one is named in the report: floats that agree to the precision of
//! a half, in a source with `min16float`; and anything, in a source of which hlslc warns that its result is open.

use std::collections::BTreeSet;

use crate::Result;
use crate::machine::{self, Inputs, Outcome, Program, Settings};

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Identical,
    Rounding,
    NotFinite,
    Undefined,
    MinPrecision,
    DxcLevelsDiffer,
    Warned,
    Unexplained,
}

impl Verdict {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Identical => "give the same bits",
            Self::Rounding => "differ by rounding",
            Self::NotFinite => "differ where DXC's result comes from a NaN or an infinity",
            Self::Undefined => "differ where DXC's result is undefined",
            Self::DxcLevelsDiffer => "differ where DXC at -Od agrees with us, or is undefined",
            Self::MinPrecision => "differ by less than the precision of their min16floats",
            Self::Warned => "differ, and hlslc warns of an unset variable or of the order of arguments",
            Self::Unexplained => "differ",
        }
    }
}

/// Something that a run shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Word(u64),
    /// Whether this thread discards its pixel.
    Discard(u32),
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Reading {
    Unwritten,
    Undefined,
    /// The bits, and the number that they were written as.
    Defined(u32, f64),
}

impl Reading {
    fn of(outcome: &Result<Outcome>, place: Place) -> Self {
        outcome.as_ref().map_or(Self::Undefined, |outcome| Self::within(outcome, place))
    }

    fn within(outcome: &Outcome, place: Place) -> Self {
        match place {
            Place::Discard(thread) if outcome.discarded.contains(&thread) => Self::Defined(1, 1.0),
            Place::Discard(_) => Self::Unwritten,
            Place::Word(address) => match outcome.written.get(&address) {
                Some(word) => word.number().map_or(Self::Undefined, |number| Self::Defined(word.bits, number)),
                None => Self::Unwritten,
            },
        }
    }

    fn is_same(self, other: Self) -> bool {
        match (self, other) {
            (Self::Defined(bits, _), Self::Defined(other, _)) => bits == other,
            _ => self == other,
        }
    }

    /// The same but for the last bits of a float, or the sign of a zero.
    fn is_close(self, other: Self) -> bool {
        self.is_within(other, 1e-5)
    }

    fn is_within(self, other: Self, tolerance: f64) -> bool {
        let (Self::Defined(bits, number), Self::Defined(other_bits, other)) = (self, other) else {
            return self == other;
        };
        let is_float = number != f64::from(bits as i32);
        bits == other_bits
            || (bits | other_bits) << 1 == 0
            || is_float && (number - other).abs() <= tolerance * number.abs().max(0.1)
    }
}

/// Two modules, and one set of inputs.
pub struct Trial<'a> {
    pub ours: &'a Program,
    pub theirs: &'a Program,
    pub inputs: Inputs,
    pub settings: Settings,
    pub has_warning: bool,
    pub has_min_precision: bool,
}

impl Trial<'_> {
    /// The worst explanation that a difference needs, and an example of that difference.
    pub fn explain(
        &mut self,
        expected: &Outcome,
        found: &Result<Outcome>,
        unoptimised: impl FnOnce() -> Result<Program>,
    ) -> (Verdict, String) {
        let mut places = BTreeSet::new();
        for outcome in found.iter().chain([expected]) {
            places.extend(outcome.written.keys().copied().map(Place::Word));
            places.extend(outcome.discarded.iter().copied().map(Place::Discard));
        }
        places.retain(|&place| !Reading::within(expected, place).is_same(Reading::of(found, place)));

        // Writing back what was there changes nothing.
        places.retain(|&place| {
            let Place::Word(address) = place else { return true };
            let is_unchanged = |reading| match reading {
                Reading::Defined(bits, _) => self.inputs.initial(address) == Some(bits),
                _ => reading == Reading::Unwritten,
            };
            !is_unchanged(Reading::within(expected, place)) || !is_unchanged(Reading::of(found, place))
        });

        let mut worst = (Verdict::Identical, None);
        let mut take_away = |places: &mut BTreeSet<Place>, verdict, explains: &dyn Fn(Place) -> bool| {
            let explained = places.extract_if(.., |&place| explains(place)).min();
            worst = worst.max(explained.map_or(worst, |place| (verdict, Some(place))));
        };
        take_away(&mut places, Verdict::Undefined, &|place| match (Reading::within(expected, place), place) {
            (Reading::Unwritten, Place::Word(address)) => {
                self.inputs.is_stage_output(address) && expected.discarded.is_empty()
            }
            (reading, _) => reading == Reading::Undefined,
        });
        take_away(&mut places, Verdict::Rounding, &|place| {
            Reading::within(expected, place).is_close(Reading::of(found, place))
        });
        if !places.is_empty() {
            let [theirs, ours] = [self.theirs, self.ours].map(|program| self.noisy_runs(program));
            take_away(&mut places, Verdict::Rounding, &|place| ranges_meet(&theirs, &ours, place));
        }
        if !places.is_empty() {
            let finite =
                machine::run(self.theirs, &mut self.inputs, Settings { is_finite_only: true, ..self.settings.clone() });
            take_away(&mut places, Verdict::NotFinite, &|place| Reading::of(&finite, place) == Reading::Undefined);
        }
        if !places.is_empty()
            && let Ok(program) = unoptimised()
        {
            let plain = machine::run(
                &program,
                &mut self.inputs,
                Settings { steps: 10 * self.settings.steps, ..self.settings.clone() },
            );
            take_away(&mut places, Verdict::DxcLevelsDiffer, &|place| match Reading::of(&plain, place) {
                Reading::Undefined => true,
                reading => reading.is_close(Reading::of(found, place)),
            });
        }
        take_away(&mut places, Verdict::MinPrecision, &|place| {
            self.has_min_precision && Reading::within(expected, place).is_within(Reading::of(found, place), 1e-3)
        });
        take_away(&mut places, if self.has_warning { Verdict::Warned } else { Verdict::Unexplained }, &|_| true);

        let (verdict, example) = worst;
        let detail = match (found, example) {
            (Err(error), _) => format!("{error} in ours"),
            (Ok(found), Some(place)) => {
                let [theirs, ours] = [expected, found].map(|outcome| Reading::within(outcome, place));
                format!("{} is {theirs:?} with DXC and {ours:?} with us", self.describe(place))
            }
            (Ok(_), None) => String::new(),
        };
        (verdict, detail)
    }

    fn describe(&self, place: Place) -> String {
        match place {
            Place::Word(address) => self.inputs.describe(address),
            Place::Discard(thread) => format!("the discard of thread {thread}"),
        }
    }

    /// The first has no noise.
    fn noisy_runs(&mut self, program: &Program) -> Vec<Outcome> {
        const RUNS: u64 = 12;
        let seeds = [None].into_iter().chain((0..RUNS).map(Some));
        seeds
            .filter_map(|noise| {
                machine::run(program, &mut self.inputs, Settings { noise, ..self.settings.clone() }).ok()
            })
            .collect()
    }
}

/// Whether some runs agree at `place`, or the ranges of their numbers overlap once each is made twice as wide.
fn ranges_meet(theirs: &[Outcome], ours: &[Outcome], place: Place) -> bool {
    let [theirs, ours] =
        [theirs, ours].map(|runs| runs.iter().map(|run| Reading::within(run, place)).collect::<Vec<_>>());
    let range = |readings: &[Reading]| {
        let numbers = readings
            .iter()
            .filter_map(|reading| if let Reading::Defined(_, number) = reading { Some(*number) } else { None });
        let (low, high) = numbers.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), x| (low.min(x), high.max(x)));
        (low - (high - low) / 2.0, high + (high - low) / 2.0)
    };
    let [(their_low, their_high), (our_low, our_high)] = [range(&theirs), range(&ours)];
    theirs.iter().any(|their| ours.iter().any(|our| their.is_close(*our)))
        || their_low <= our_high && our_low <= their_high
}
