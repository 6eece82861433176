//! The `ISG1`, `OSG1` and `PSG1` parts: a record for each row of each element, and then the names.

use hlslc_interface::direct3d::{Element, Signature};
use hlslc_ir::{Scalar, SystemValue};
use hlslc_source::Interner;

use super::bytes::{Bytes, Pool, pack};

const HEADER_BYTES: u32 = 8;
const RECORD_BYTES: u32 = 32;
pub const NO_REGISTER: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
}

/// One row of an element.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub element: &'a Element,
    pub index: u32,
}

impl Row<'_> {
    pub fn register(self) -> u32 {
        self.element.location.map_or(NO_REGISTER, |location| location.row + self.index)
    }

    /// The components of the register that the element has, and those of them that the code uses.
    pub fn masks(self) -> (u32, u32) {
        let column = self.element.location.map_or(0, |location| location.column);
        (((1 << self.element.columns) - 1) << column, u32::from(self.element.used_columns) << column)
    }

    /// `D3D_NAME`'s number, and the listing's word for it. Tessellation factors are named for their `domain`.
    pub fn system_value(self, domain: u32) -> (u32, &'static str) {
        use SystemValue::*;
        const TRIANGLES: u32 = 2;
        const QUADS: u32 = 3;
        let Some(value) = self.element.system_value else { return (0, "NONE") };
        match (value, domain) {
            (Position, _) => (1, "POS"),
            (ClipDistance, _) => (2, "CLIPDST"),
            (CullDistance, _) => (3, "CULLDST"),
            (RenderTargetArrayIndex, _) => (4, "RTINDEX"),
            (ViewportArrayIndex, _) => (5, "VPINDEX"),
            (VertexID, _) => (6, "VERTID"),
            (PrimitiveID, _) => (7, "PRIMID"),
            (InstanceID, _) => (8, "INSTID"),
            (IsFrontFace, _) => (9, "FFACE"),
            (SampleIndex, _) => (10, "SAMPLE"),
            (TessFactor, QUADS) => (11, "QUADEDGE"),
            (InsideTessFactor, QUADS) => (12, "QUADINT"),
            (TessFactor, TRIANGLES) => (13, "TRIEDGE"),
            (InsideTessFactor, _) => (14, "TRIINT"),
            (TessFactor, _) if self.index > 0 => (15, "LINEDET"),
            (TessFactor, _) => (16, "LINEDEN"),
            (Barycentrics, _) => (23, "BARYCEN"),
            (ShadingRate, _) => (24, "SHDINGRATE"),
            (CullPrimitive, _) => (25, "CULLPRIM"),
            (Target, _) => (64, "TARGET"),
            (Depth, _) => (65, "DEPTH"),
            (Coverage, _) => (66, "COVERAGE"),
            (DepthGreaterEqual, _) => (67, "DEPTHGE"),
            (DepthLessEqual, _) => (68, "DEPTHLE"),
            (StencilRef, _) => (69, "STENCILREF"),
            (InnerCoverage, _) => (70, "INNERCOV"),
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

/// `D3D_REGISTER_COMPONENT_TYPE`'s number, `D3D_MIN_PRECISION`'s, and the listing's word.
pub fn register_type(scalar: Scalar) -> (u32, u32, &'static str) {
    match scalar {
        Scalar::Bool | Scalar::U32 => (1, 0, "uint"),
        Scalar::I32 => (2, 0, "int"),
        Scalar::F32 => (3, 0, "float"),
        Scalar::U16 => (4, 0, "uint16"),
        Scalar::I16 => (5, 0, "int16"),
        Scalar::F16 => (6, 0, "fp16"),
        Scalar::U64 => (7, 0, "uint64"),
        Scalar::I64 => (8, 0, "int64"),
        Scalar::F64 => (9, 0, "double"),
        Scalar::MinU16 => (4, 5, "uint16"),
        Scalar::MinI16 => (5, 4, "int16"),
        Scalar::MinF16 => (6, 1, "fp16"),
    }
}

/// The rows in the part's order, each with the offset of its name among the names, and those names.
pub fn sorted_rows<'a>(signature: &'a Signature, names: &Interner) -> (Vec<(Row<'a>, u32)>, Bytes) {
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
        let (component_type, precision, _) = register_type(row.element.scalar);
        let (mask, used) = row.masks();
        // An input lists what is read, and an output what is never written.
        let usage = if direction == Direction::In { used } else { !used & 0xf };
        out.words([row.element.stream, names_start + name, row.element.index_of(row.index)]);
        out.words([row.system_value(domain).0, component_type, row.register(), pack([mask, usage, 0, 0]), precision]);
    }
    out.padded(&text.0);
    out
}
