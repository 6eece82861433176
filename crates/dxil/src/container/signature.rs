//! The `ISG1`, `OSG1` and `PSG1` parts: a record for each row of each element, and then the names.

use hlslc_interface::direct3d::{Element, Signature};
use hlslc_ir::{Scalar, SystemValue};
use hlslc_source::Interner;

use super::bytes::{Bytes, Pool, pack};

const HEADER_BYTES: u32 = 8;
const RECORD_BYTES: u32 = 32;
const NO_REGISTER: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
}

/// One row of an element.
#[derive(Clone, Copy)]
struct Row<'a> {
    element: &'a Element,
    index: u32,
}

impl Row<'_> {
    fn register(self) -> u32 {
        self.element.location.map_or(NO_REGISTER, |location| location.row + self.index)
    }

    /// The components of the register that the element has, and those of them that the code uses.
    fn masks(self) -> (u32, u32) {
        let column = self.element.location.map_or(0, |location| location.column);
        (((1 << self.element.columns) - 1) << column, u32::from(self.element.used_columns) << column)
    }

    /// `D3D_NAME`'s number. Tessellation factors are named for their `domain`.
    fn system_value(self, domain: u32) -> u32 {
        use SystemValue::*;
        const TRIANGLES: u32 = 2;
        const QUADS: u32 = 3;
        let Some(value) = self.element.system_value else { return 0 };
        match (value, domain) {
            (Position, _) => 1,
            (ClipDistance, _) => 2,
            (CullDistance, _) => 3,
            (RenderTargetArrayIndex, _) => 4,
            (ViewportArrayIndex, _) => 5,
            (VertexID, _) => 6,
            (PrimitiveID, _) => 7,
            (InstanceID, _) => 8,
            (IsFrontFace, _) => 9,
            (SampleIndex, _) => 10,
            (TessFactor, QUADS) => 11,
            (InsideTessFactor, QUADS) => 12,
            (TessFactor, TRIANGLES) => 13,
            (InsideTessFactor, _) => 14,
            (TessFactor, _) if self.index > 0 => 15,
            (TessFactor, _) => 16,
            (Barycentrics, _) => 23,
            (ShadingRate, _) => 24,
            (CullPrimitive, _) => 25,
            (Target, _) => 64,
            (Depth, _) => 65,
            (Coverage, _) => 66,
            (DepthGreaterEqual, _) => 67,
            (DepthLessEqual, _) => 68,
            (StencilRef, _) => 69,
            (InnerCoverage, _) => 70,
            (
                StartVertexLocation
                | StartInstanceLocation
                | OutputControlPointID
                | DomainLocation
                | GSInstanceID
                | DispatchThreadID
                | GroupID
                | GroupIndex
                | GroupThreadID
                | ViewID,
                _,
            ) => unreachable!("{value:?} is in no signature"),
        }
    }
}

/// `D3D_REGISTER_COMPONENT_TYPE`'s number and `D3D_MIN_PRECISION`'s.
pub fn register_type(scalar: Scalar) -> (u32, u32) {
    match scalar {
        Scalar::Bool | Scalar::U32 => (1, 0),
        Scalar::I32 => (2, 0),
        Scalar::F32 => (3, 0),
        Scalar::U16 => (4, 0),
        Scalar::I16 => (5, 0),
        Scalar::F16 => (6, 0),
        Scalar::U64 => (7, 0),
        Scalar::I64 => (8, 0),
        Scalar::F64 => (9, 0),
        Scalar::MinU16 => (4, 5),
        Scalar::MinI16 => (5, 4),
        Scalar::MinF16 => (6, 1),
    }
}

/// The rows in the part's order, each with the offset of its name among the names, and those names.
fn sorted_rows<'a>(signature: &'a Signature, names: &Interner) -> (Vec<(Row<'a>, u32)>, Bytes) {
    let mut pool = Pool::default();
    let mut rows = Vec::with_capacity(signature.elements.len());
    for element in &signature.elements {
        let name = pool.string(element.name(names));
        rows.extend((0..element.rows).map(|index| (Row { element, index }, name)));
    }
    sort_as_validator(&mut rows, |&(row, name)| (row.element.stream, row.register(), name));
    (rows, pool.bytes)
}

/// The validator sorts its own rows with an unstable sort, and compares bytes. Two rows tie if they share a register
/// and a name, so their order is whatever that sort leaves: quicksort around a median of three down to runs of 16,
/// which are then sorted stably.
fn sort_as_validator<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    const LONGEST_RUN: usize = 16;
    let mut pending = vec![&mut *items];
    while let Some(run) = pending.pop() {
        if run.len() <= LONGEST_RUN {
            continue;
        }
        let a = 1;
        let b = run.len() / 2;
        let c = run.len() - 1;
        let less = |x: usize, y: usize| key(&run[x]) < key(&run[y]);
        let median = match (less(a, b), less(b, c), less(a, c)) {
            (true, true, _) | (false, false, false) => b,
            (true, false, true) | (false, true, false) => c,
            _ => a,
        };
        run.swap(0, median);
        let pivot = key(&run[0]);
        let mut low = 1;
        let mut high = run.len();
        loop {
            low += run[low..].iter().take_while(|item| key(item) < pivot).count();
            high -= 1 + run[..high].iter().rev().take_while(|item| pivot < key(item)).count();
            if low >= high {
                break;
            }
            run.swap(low, high);
            low += 1;
        }
        pending.extend(<[_; 2]>::from(run.split_at_mut(low)));
    }
    items.sort_by_key(key);
}

pub fn write(signature: &Signature, direction: Direction, domain: u32, names: &Interner) -> Bytes {
    let (rows, text) = sorted_rows(signature, names);
    let names_start = HEADER_BYTES + RECORD_BYTES * rows.len() as u32;
    let mut out = Bytes::with_capacity((names_start + text.offset() + 3) as usize);
    out.words([rows.len() as u32, HEADER_BYTES]);
    for (row, name) in rows {
        let (component_type, precision) = register_type(row.element.scalar);
        let (mask, used) = row.masks();
        // An input lists what is read, and an output what is never written.
        let usage = if direction == Direction::In { used } else { !used & 0xf };
        out.words([row.element.stream, names_start + name, row.element.index_of(row.index)]);
        out.words([row.system_value(domain), component_type, row.register(), pack([mask, usage, 0, 0]), precision]);
    }
    out.padded(&text.0);
    out
}
