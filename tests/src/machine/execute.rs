//! Runs a [`Program`] as one group of threads.
//!
//! The lanes of a wave run in lockstep. Each waits at some block, and those at the earliest block run it together:
//!
//! ```text
//! 0: if (lane < 2) goto 1 else goto 2     all lanes
//! 1: goto 3                               lanes 0 and 1, while the others wait at 2
//! 2: goto 3                               the others, while lanes 0 and 1 wait at 3
//! 3: WaveActiveSum(x)                     all lanes
//! ```
//!
//! A wave runs until it reaches a barrier or the end, and only then does the next one start. So a missing barrier shows.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::WAVE_SIZE;
use super::arithmetic::Rounding;
use super::debugger::{Cell, Debugger, Note, Stop};
use super::memory::{Accessor, CELL, GROUPSHARED, Inputs, Keys, Memory, Word};
use super::program::{Exit, Instruction, Operand, Program, Register};
use super::value::{INT, Scalar, Value};
use crate::Result;

#[derive(Clone)]
pub struct Settings {
    /// How many threads run at most. A stage without groups runs this many.
    pub threads: u32,
    /// How many instructions all waves together may run.
    pub steps: usize,
    /// Adds random rounding errors, from this seed.
    pub noise: Option<u64>,
    /// Makes NaNs and infinities undefined.
    pub is_finite_only: bool,
    /// Lets a texture be sampled in divergent flow, as real shaders do in spite of the rules.
    pub allows_broken_quads: bool,
    /// Lets the index of a resource differ between lanes without being marked, as random inputs make it.
    pub allows_divergent_indices: bool,
    /// The thread whose stops are recorded.
    pub watched: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: 1024,
            steps: 20_000_000,
            noise: None,
            is_finite_only: false,
            allows_broken_quads: false,
            allows_divergent_indices: false,
            watched: 0,
        }
    }
}

pub struct Outcome {
    /// All that the outside can see, by address.
    pub written: BTreeMap<u64, Word>,
    /// The threads that discarded their pixels.
    pub discarded: Vec<u32>,
    /// The function and number of each block that ran.
    pub visited: FxHashSet<(usize, usize)>,
    /// What a debugger has shown of the watched thread.
    pub stops: Vec<Stop>,
}

impl Outcome {
    /// What the buffer at `binding` ends up holding.
    pub fn bytes(&self, inputs: &mut Inputs, binding: u32) -> Result<Vec<u8>> {
        let start = inputs.descriptor(binding, 0);
        let mut bytes = Vec::new();
        while let Some(initial) = inputs.word(start + bytes.len() as u64, INT) {
            let word = self.written.get(&(start + bytes.len() as u64));
            if word.is_some_and(|word| word.undefined != 0) {
                return Err("an undefined value is written".into());
            }
            bytes.extend(word.map_or(initial, |word| word.bits).to_le_bytes());
        }
        match self.written.range(start + bytes.len() as u64..start + (1 << 32)).next() {
            Some(_) => Err("a store is out of bounds".into()),
            None => Ok(bytes),
        }
    }
}

pub fn run(program: &Program, inputs: &mut Inputs, settings: Settings) -> Result<Outcome> {
    let threads = program.group_size.map_or(u32::MAX, |size| size.iter().product()).min(settings.threads);
    let mut waves: Vec<_> = (0..threads).step_by(WAVE_SIZE).map(|first| Wave::new(program, first, threads)).collect();
    for wave in &mut waves {
        wave.registers[Register::IS_LENIENT.0 as usize].fill(Value::new(settings.allows_divergent_indices.into()));
    }
    let mut group = Group {
        program,
        memory: Memory { inputs, written: Default::default() },
        rounding: Rounding {
            noise: settings.noise.map(fastrand::Rng::with_seed),
            is_finite_only: settings.is_finite_only,
        },
        settings,
        phase: 0,
        discarded: Vec::new(),
        visited: FxHashSet::default(),
        debugger: Debugger::default(),
    };
    while !waves.is_empty() {
        for wave in &mut waves {
            group.run_to_barrier(wave)?;
        }
        waves.retain(|wave| !wave.calls.is_empty());
        group.phase += 1;
    }
    let Group { memory: Memory { inputs, written }, mut discarded, visited, debugger, .. } = group;
    discarded.sort_unstable();
    let is_seen = |(address, word): &(u64, Word)| {
        let is_discarded = discarded.contains(&word.thread());
        *address >= 2 * GROUPSHARED && !(is_discarded && inputs.is_stage_output(*address))
    };
    Ok(Outcome { written: written.into_iter().filter(is_seen).collect(), discarded, visited, stops: debugger.stops })
}

/// A set of a wave's lanes.
#[derive(Clone, Copy)]
struct Lanes(u32);

impl Lanes {
    fn contains(self, lane: u64) -> bool {
        lane < WAVE_SIZE as u64 && self.0 >> lane & 1 == 1
    }
}

impl Iterator for Lanes {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let lane = self.0.trailing_zeros() as usize;
        self.0 &= self.0.checked_sub(1)?;
        Some(lane)
    }
}

/// A function that some lanes are in.
struct Call {
    function: usize,
    /// The block that each lane runs next, or none once it has returned.
    waiting_at: [Option<usize>; WAVE_SIZE],
    /// How far the active lanes have come in their block.
    instruction: usize,
}

impl Call {
    fn new(function: usize, lanes: Lanes) -> Self {
        Self {
            function,
            waiting_at: std::array::from_fn(|lane| lanes.contains(lane as u64).then_some(0)),
            instruction: 0,
        }
    }

    /// The earliest block that lanes wait at, and those lanes.
    fn active(&self) -> Option<(usize, Lanes)> {
        let block = *self.waiting_at.iter().flatten().min()?;
        let lanes = self.waiting_at.iter().rfold(0, |lanes, &at| lanes << 1 | u32::from(at == Some(block)));
        Some((block, Lanes(lanes)))
    }
}

struct Wave {
    first_thread: u32,
    registers: Vec<[Value; WAVE_SIZE]>,
    private: Vec<[Value; WAVE_SIZE]>,
    calls: Vec<Call>,
}

impl Wave {
    fn new(program: &Program, first_thread: u32, threads: u32) -> Self {
        let mut registers: Vec<_> = program.registers.iter().map(|&value| [value; WAVE_SIZE]).collect();
        registers[Register::THREAD.0 as usize] =
            std::array::from_fn(|lane| Value::new(u64::from(first_thread) + lane as u64));
        let lanes = Lanes((1 << (threads - first_thread).min(WAVE_SIZE as u32)) - 1);
        let private = vec![[Value::UNDEFINED; WAVE_SIZE]; program.private_cells as usize];
        Self { first_thread, registers, private, calls: vec![Call::new(0, lanes)] }
    }

    fn get(&self, register: Register, lane: usize) -> Value {
        self.registers[register.0 as usize][lane]
    }

    fn set(&mut self, register: Register, lane: usize, value: Value) {
        self.registers[register.0 as usize][lane] = value;
    }

    fn set_each(&mut self, result: Register, lanes: Lanes, mut value: impl FnMut(&Self, usize) -> Option<Value>) {
        for lane in lanes {
            self.set(result, lane, value(self, lane).unwrap_or(Value::UNDEFINED));
        }
    }

    /// Takes a lane out of its block, and gives the next one.
    fn leave(&mut self, exit: &Exit, lane: usize) -> Result<Option<usize>> {
        let (selector, cases, default) = match exit {
            Exit::Branch { selector, cases, default } => (selector, cases, default),
            Exit::Return => return Ok(None),
            Exit::Unreachable => return Err("unreachable code is reached".into()),
        };
        let selector = self.get(*selector, lane).get().ok_or("a branch depends on an undefined value")?;
        let edge = cases.iter().find(|case| case.0 == selector).map_or(default, |case| &case.1);
        let values: Vec<_> = edge.moves.iter().map(|&(_, value)| self.get(value, lane)).collect();
        for (&(phi, _), value) in edge.moves.iter().zip(values) {
            self.set(phi, lane, value);
        }
        Ok(Some(edge.target))
    }
}

struct Group<'a> {
    program: &'a Program,
    settings: Settings,
    memory: Memory<'a>,
    rounding: Rounding,
    phase: u32,
    discarded: Vec<u32>,
    visited: FxHashSet<(usize, usize)>,
    debugger: Debugger,
}

impl Group<'_> {
    fn run_to_barrier(&mut self, wave: &mut Wave) -> Result {
        'blocks: while let Some(mut call) = wave.calls.pop() {
            let Some((number, lanes)) = call.active() else { continue };
            let block = &self.program.functions[call.function].blocks[number];
            self.visited.insert((call.function, number));
            let steps = block.instructions.len() - call.instruction + 1;
            self.settings.steps = self.settings.steps.checked_sub(steps).ok_or("the shader does not end")?;
            while let Some(instruction) = block.instructions.get(call.instruction) {
                call.instruction += 1;
                match *instruction {
                    Instruction::Barrier => {
                        wave.calls.push(call);
                        return Ok(());
                    }
                    Instruction::Call { function } => {
                        wave.calls.extend([call, Call::new(function, lanes)]);
                        continue 'blocks;
                    }
                    _ => self.execute(wave, instruction, lanes)?,
                }
            }
            for lane in lanes {
                call.waiting_at[lane] = wave.leave(&block.exit, lane)?;
            }
            wave.calls.push(Call { instruction: 0, ..call });
        }
        Ok(())
    }

    fn execute(&mut self, wave: &mut Wave, instruction: &Instruction, lanes: Lanes) -> Result {
        match *instruction {
            Instruction::Compute { result, operation, ty, operands: [a, b] } => {
                wave.set_each(result, lanes, |wave, lane| {
                    Some(operation.apply(ty, wave.get(a, lane), wave.get(b, lane), &mut self.rounding))
                });
            }
            Instruction::Select { result, condition, then, otherwise } => wave.set_each(result, lanes, |wave, lane| {
                let [then, otherwise] = [then, otherwise].map(|register| wave.get(register, lane));
                Some(if then == otherwise || wave.get(condition, lane).get()? == 1 { then } else { otherwise })
            }),
            Instruction::Move { result, value } => {
                wave.set_each(result, lanes, |wave, lane| Some(wave.get(value, lane)))
            }
            Instruction::Region { result, parent, ref keys } => wave.set_each(result, lanes, |wave, lane| {
                let keys = keys.iter().map(|&key| wave.get(key, lane).get()).collect::<Option<Keys>>()?;
                Some(Value::new(self.memory.inputs.region(wave.get(parent, lane).get()?, keys)))
            }),
            Instruction::Element { result, pointer, index, stride, length } => {
                wave.set_each(result, lanes, |wave, lane| {
                    let pointer = wave.get(pointer, lane).get()?;
                    let index = wave.get(index, lane).get().filter(|&index| index < length)?;
                    let offset = (pointer as u32).wrapping_add((index as u32).wrapping_mul(stride));
                    Some(Value::new(pointer >> 32 << 32 | u64::from(offset)))
                });
            }
            Instruction::Load { result, pointer, ty } => {
                let ty = if ty == INT && self.program.is_float[result.0 as usize] { Scalar::Float } else { ty };
                wave.set_each(result, lanes, |wave, lane| self.load(wave, lane, pointer, ty));
            }
            Instruction::Store { pointer, value, ty } => {
                let ty = if ty == INT && self.program.is_float[value.0 as usize] { Scalar::Float } else { ty };
                for lane in lanes {
                    let writer = self.accessor(wave, lane);
                    self.store(wave, lane, pointer, (wave.get(value, lane), ty), writer)?;
                }
            }
            Instruction::Atomic { result, pointer, operation, ty, value, expected } => {
                for lane in lanes {
                    let accessor = Accessor { is_atomic: true, ..self.accessor(wave, lane) };
                    let address = wave.get(pointer, lane).get().ok_or(UNDEFINED_ADDRESS)?;
                    let old = self.memory.load(address, ty, accessor);
                    let value = wave.get(value, lane);
                    let new = operation.map_or(value, |operation| operation.apply(ty, old, value, &mut self.rounding));
                    if expected.is_none_or(|expected| wave.get(expected, lane) == old) {
                        self.store(wave, lane, pointer, (new, ty), accessor)?;
                    }
                    wave.set(result, lane, old);
                }
            }
            Instruction::Reduce { result, operation, ty, value, lanes: chosen, identity } => {
                wave.set_each(result, lanes, |wave, lane| {
                    let chosen = Lanes(lanes.0 & wave.get(chosen, lane).get()? as u32);
                    let values = chosen.map(|other| wave.get(value, other));
                    let combined = values.reduce(|a, b| operation.apply(ty, a, b, &mut self.rounding));
                    Some(combined.unwrap_or(Value::new(identity)))
                });
            }
            Instruction::ReadLane { result, value, lane: source } => wave.set_each(result, lanes, |wave, lane| {
                let source = wave.get(source, lane).get().filter(|&source| lanes.contains(source))?;
                Some(wave.get(value, source as usize))
            }),
            Instruction::InWholeQuad { result, value } => wave.set_each(result, lanes, |wave, lane| {
                let is_whole = lanes.0 >> (lane & !3) & 0xf == 0xf;
                (is_whole || self.settings.allows_broken_quads).then(|| wave.get(value, lane))
            }),
            Instruction::Opaque { ref results, name, ref operands } => {
                for lane in lanes {
                    let angle = opaque_angle(name, operands, |register| wave.get(register, lane));
                    for (&(result, ty), at) in results.iter().zip(0..) {
                        wave.set(result, lane, angle.map_or(Value::UNDEFINED, |angle| opaque_result(angle, at, ty)));
                    }
                }
            }
            Instruction::Discard { condition } => {
                for lane in lanes {
                    let discards = wave.get(condition, lane).get().ok_or("a discard depends on an undefined value")?;
                    if discards == 1 && wave.get(Register::IS_HELPER, lane).bits == 0 {
                        wave.set(Register::IS_HELPER, lane, Value::new(1));
                        self.discarded.push(wave.first_thread + lane as u32);
                    }
                }
            }
            Instruction::Note(ref note) => self.debug(wave, note, lanes),
            Instruction::Barrier | Instruction::Call { .. } => unreachable!("the scheduler handles these"),
        }
        Ok(())
    }

    fn debug(&mut self, wave: &Wave, note: &Note, mut lanes: Lanes) {
        let Some(lane) = lanes.find(|&lane| wave.first_thread + lane as u32 == self.settings.watched) else { return };
        let read = |cell| match cell {
            Cell::Held(value) => Some(value),
            Cell::Register(register) => Some(wave.get(register, lane)),
            // Other threads change shared memory at other times in two modules, so only the thread's own is shown.
            Cell::Memory(pointer, offset) => match wave.get(pointer, lane).get() {
                Some(GROUPSHARED..) => None,
                Some(address) => Some(wave.private[((address as u32 + offset) / CELL) as usize][lane]),
                None => Some(Value::UNDEFINED),
            },
        };
        self.debugger.run(note, |register| wave.get(register, lane), read);
    }

    fn accessor(&self, wave: &Wave, lane: usize) -> Accessor {
        Accessor { thread: wave.first_thread + lane as u32, is_atomic: false, phase: self.phase }
    }

    fn load(&mut self, wave: &Wave, lane: usize, pointer: Register, ty: Scalar) -> Option<Value> {
        let address = wave.get(pointer, lane).get()?;
        if address < GROUPSHARED {
            return Some(wave.private.get(address as usize / CELL as usize)?[lane]);
        }
        let reader = self.accessor(wave, lane);
        Some(self.memory.load(address, ty, reader))
    }

    fn store(
        &mut self,
        wave: &mut Wave,
        lane: usize,
        pointer: Register,
        (value, ty): (Value, Scalar),
        writer: Accessor,
    ) -> Result {
        let address = wave.get(pointer, lane).get().ok_or(UNDEFINED_ADDRESS)?;
        if address < GROUPSHARED {
            wave.private.get_mut(address as usize / CELL as usize).ok_or(UNDEFINED_ADDRESS)?[lane] = value;
        } else if wave.get(Register::IS_HELPER, lane).bits == 0 {
            self.memory.store(address, ty, value, writer);
        }
        Ok(())
    }
}

const UNDEFINED_ADDRESS: &str = "a store has an undefined address";

/// An arbitrary number from 0 to 1.
fn scatter(key: impl std::hash::Hash) -> f64 {
    fastrand::Rng::with_seed(FxBuildHasher.hash_one(key)).f64()
}

/// An angle that follows float operands smoothly, and jumps with any change to an integer.
fn opaque_angle(name: u64, operands: &[Operand], value: impl Fn(Register) -> Value) -> Option<f64> {
    // Adding in fixed point makes the order of the operands irrelevant.
    const UNIT: f64 = (1u64 << 40) as f64;
    let mut sum = 0i128;
    for &Operand { role, value: register, ty } in operands {
        let term = match value(register).get()? {
            bits if ty.is_float() => ty.real(bits) * (1.0 + scatter(role)),
            0 => 0.0,
            bits => 7.0 * scatter((role, bits)),
        };
        // A NaN counts as zero.
        sum = sum.wrapping_add((term * UNIT) as i128);
    }
    Some(7.0 * scatter(name) + sum as f64 / UNIT)
}

/// Floats lie between 0 and 1, and integers from 1 to 8.
fn opaque_result(angle: f64, position: u32, ty: Scalar) -> Value {
    let fraction = 0.5 + 0.45 * (angle + 1.3 * f64::from(position)).sin();
    Value::new(match ty {
        Scalar::Int(1) => u64::from(fraction > 0.5),
        Scalar::Int(_) => 1 + (8.0 * fraction) as u64,
        _ => ty.rounded(fraction),
    })
}
