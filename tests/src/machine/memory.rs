//! Memory outside a thread: buffers, texels, stage inputs and outputs, and groupshared variables.
//!
//! An address is a region's number and a 32-bit offset. Regions form a tree and come into being when they are first
//! named, so nothing needs to know a shader's resources beforehand. For example, the texel (3, 5) of element 2 of the
//! texture array at binding 7 is the region `[Descriptor, 0, 7, 2]` / `[3, 5, 0, 0]`.

use fastrand::Rng;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::value::{Scalar, Value};

/// The bytes that a scalar takes in memory whose layout the shader cannot see.
pub const CELL: u32 = 8;
/// The start of region 1. Region 0 is each thread's own memory.
pub const GROUPSHARED: u64 = 1 << 32;
const FIXED_REGIONS: usize = 2;

/// The first key of a region that has no parent.
#[derive(Clone, Copy, Debug)]
pub enum Root {
    /// Then the set, the binding and the index in an array.
    Descriptor,
    Heap,
    PushConstants,
    /// Then the device address.
    Device,
    /// Which thread group this is.
    Group,
    /// Then the variable, and the thread.
    Input,
    /// Then the variable, the thread, and how many events came before.
    Output,
    /// An output that all threads of a patch or a mesh write.
    SharedOutput,
    Event,
}

impl Root {
    const ALL: [Self; 9] = {
        use Root::*;
        [Descriptor, Heap, PushConstants, Device, Group, Input, Output, SharedOutput, Event]
    };
}

pub type Keys = SmallVec<[u64; 4]>;

/// What memory holds before a run. Runs that share it also share the numbers of regions, so their addresses compare.
#[derive(Default)]
pub struct Inputs {
    /// The parent and keys of each region.
    regions: IndexSet<(u64, Keys), FxBuildHasher>,
    words: FxHashMap<u64, u32>,
    /// Fills each word when it is first read. Without it, words that nobody gave are undefined.
    random: Option<Rng>,
    /// Random integers are mostly below this.
    integer_limit: u32,
    /// One in this many is two packed halves instead.
    packed_rarity: u32,
}

impl Inputs {
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let integer_limit = [4, 2, 16, 3, 64][seed as usize % 5];
        let packed_rarity = [1000, 20, 4][rng.usize(..3)];
        Self { random: Some(rng), integer_limit, packed_rarity, ..Self::default() }
    }

    pub(super) fn region(&mut self, parent: u64, keys: Keys) -> u64 {
        ((self.regions.insert_full((parent, keys)).0 + FIXED_REGIONS) as u64) << 32
    }

    /// The address of an element of the array of descriptors at `binding`, in set 0.
    pub fn descriptor(&mut self, binding: u32, index: u32) -> u64 {
        self.region(0, [Root::Descriptor as u64, 0, binding.into(), index.into()].into())
    }

    /// Gives a buffer its contents. A texture gets them as its first texel.
    pub fn bind(&mut self, binding: u32, index: u32, bytes: &[u8]) {
        let buffer = self.descriptor(binding, index);
        let texel = self.region(buffer, [0; 4].into());
        for (&word, offset) in bytes.as_chunks().0.iter().zip((0..).step_by(4)) {
            self.words.insert(buffer + offset, u32::from_le_bytes(word));
            if offset < 16 {
                self.words.insert(texel + offset / 4 * u64::from(CELL), u32::from_le_bytes(word));
            }
        }
    }

    /// Gives one thread a float as its first stage input.
    pub fn set_first_input(&mut self, thread: u32, value: f32) {
        let region = self.region(0, Keys::from_slice(&[Root::Input as u64, 0, thread.into()]));
        self.words.insert(region, value.to_bits());
    }

    /// What the word at `address` starts as, if it was given or has been read.
    pub fn initial(&self, address: u64) -> Option<u32> {
        self.words.get(&address).copied()
    }

    /// What the word at `address` starts as. If that is still open, it is chosen to suit a value of type `ty`.
    pub(super) fn word(&mut self, address: u64, ty: Scalar) -> Option<u32> {
        if let Some(&word) = self.words.get(&address) {
            return Some(word);
        }
        if address >> 32 < FIXED_REGIONS as u64 {
            return None;
        }
        let rng = self.random.as_mut()?;
        let mut real = |ty: Scalar| {
            let sign = if rng.u32(..4) == 0 { -1.0 } else { 1.0 };
            ty.rounded(sign * rng.f64() * if rng.u32(..4) == 0 { 4.0 } else { 1.0 })
        };
        let halves = (real(Scalar::Half) << 16 | real(Scalar::Half)) as u32;
        let is_high_word = address % 8 == 4;
        let word = match ty {
            Scalar::Half => halves,
            Scalar::Float => real(ty) as u32,
            Scalar::Double => (real(ty) >> 32) as u32,
            Scalar::Int(1) => rng.u32(..2),
            Scalar::Int(16) => rng.u32(..self.integer_limit) << 16 | rng.u32(..self.integer_limit),
            Scalar::Int(64) if is_high_word => 0,
            Scalar::Int(_) if rng.u32(..self.packed_rarity) == 0 => halves,
            Scalar::Int(_) => rng.u32(..self.integer_limit),
        };
        self.words.insert(address, word);
        Some(word)
    }

    fn path(&self, address: u64) -> Option<&(u64, Keys)> {
        self.regions.get_index(((address >> 32) as usize).checked_sub(FIXED_REGIONS)?)
    }

    pub fn is_stage_output(&self, address: u64) -> bool {
        self.path(address).is_some_and(|(parent, keys)| *parent == 0 && keys[0] == Root::Output as u64)
    }

    /// An address for people, such as `Descriptor[0, 7, 2][3, 5, 0, 0] + 8`.
    pub fn describe(&self, address: u64) -> String {
        let region = match self.path(address) {
            None => "groupshared".to_owned(),
            Some((0, keys)) => format!("{:?}{:?}", Root::ALL[keys[0] as usize], &keys[1..]),
            Some((parent, keys)) => format!("{}{keys:?}", self.describe(*parent)),
        };
        if address as u32 == 0 { region } else { format!("{region} + {}", address as u32) }
    }
}

/// Four bytes that a run wrote.
#[derive(Clone, Copy)]
pub struct Word {
    pub bits: u32,
    /// A mask.
    pub undefined: u32,
    /// Of the last store.
    ty: Scalar,
    writer: Accessor,
}

impl Word {
    /// The word as a number, if it is defined.
    pub fn number(self) -> Option<f64> {
        let number = match self.ty {
            Scalar::Half | Scalar::Float => self.ty.real(self.bits.into()),
            _ => f64::from(self.bits as i32),
        };
        (self.undefined == 0).then_some(number)
    }

    pub(super) fn thread(self) -> u32 {
        self.writer.thread
    }
}

/// Who makes an access, and when.
#[derive(Clone, Copy)]
pub struct Accessor {
    pub thread: u32,
    pub is_atomic: bool,
    /// How many barriers the group has passed.
    pub phase: u32,
}

impl Accessor {
    fn races_with(self, earlier: Self, ty: Scalar) -> bool {
        // Two threads may own the halves of one word.
        !self.is_atomic && self.thread != earlier.thread && self.phase == earlier.phase && ty.width() != 16
    }
}

/// The inputs, and what one run has written over them.
pub struct Memory<'a> {
    pub inputs: &'a mut Inputs,
    pub written: FxHashMap<u64, Word>,
}

impl Memory<'_> {
    pub fn load(&mut self, address: u64, ty: Scalar, reader: Accessor) -> Value {
        let low = self.load_word(address & !3, ty, reader);
        let high = if ty.width() == 64 { self.load_word(address + 4, ty, reader) } else { Value::new(0) };
        let join = |low: u64, high: u64| (high << 32 | low & 0xffff_ffff) >> (address % 4 * 8) & ty.mask();
        Value { bits: join(low.bits, high.bits), undefined: join(low.undefined, high.undefined) }
    }

    fn load_word(&mut self, address: u64, ty: Scalar, reader: Accessor) -> Value {
        match self.written.get(&address) {
            Some(word) if reader.races_with(word.writer, ty) => Value::UNDEFINED,
            Some(word) => Value { bits: word.bits.into(), undefined: word.undefined.into() },
            None => self.inputs.word(address, ty).map_or(Value::UNDEFINED, |word| Value::new(word.into())),
        }
    }

    pub fn store(&mut self, address: u64, ty: Scalar, mut value: Value, writer: Accessor) {
        if ty.width() == 16 {
            let shift = address % 4 * 8;
            let old = self.load_word(address & !3, ty, writer);
            let merge = |old: u64, new: u64| old & !(0xffff << shift) | (new & 0xffff) << shift;
            value = Value { bits: merge(old.bits, value.bits), undefined: merge(old.undefined, value.undefined) };
        }
        for at in 0..u64::from(ty.width().div_ceil(32)) {
            let address = (address & !3) + 4 * at;
            let [bits, undefined] = [value.bits, value.undefined].map(|whole| (whole >> (32 * at)) as u32);
            let mut word = Word { bits, undefined, ty, writer };
            if let Some(old) = self.written.get(&address)
                && writer.races_with(old.writer, ty)
                && (old.bits != bits || old.undefined != 0)
            {
                word.undefined = u32::MAX;
            }
            self.written.insert(address, word);
        }
    }
}
