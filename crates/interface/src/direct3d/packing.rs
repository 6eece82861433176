//! Packs signature elements into 32 registers of four components.
//!
//! This is first-fit packing on a grid. An element is a rectangle, and takes the first place, row by row, where it fits.
//! The elements of one row must have the same interpolation and width, and system values stand to the right of others.
//! In declaration order, the inputs `float2 a; float3 b; float2 c; nointerpolation float d; float e;` give:
//!
//! ```text
//!      x y z w
//!   0  a a c c
//!   1  b b b e
//!   2  d . . .
//! ```
//!
//! An array or a matrix spans several rows, which code may index. Such rows are *linked*, and hold no system value.
//! `-pack-optimized` sorts the elements first, and then packs in the same way.

use super::{Element, InterpolationMode, Location, Role};
use std::cmp::Reverse;
use std::ops::Range;

pub(super) const ROWS: u32 = 32;
/// Clip and cull distances share this many rows.
const DISTANCE_ROWS: u32 = 2;

/// What packing needs to know of an element.
#[derive(Clone, Copy)]
struct Block {
    rows: u32,
    columns: u32,
    role: Role,
    interpolation: InterpolationMode,
    is_narrow: bool,
}

impl Block {
    fn of(element: &Element) -> Self {
        let Element { rows, columns, role, interpolation, .. } = *element;
        Self { rows, columns, role, interpolation, is_narrow: element.scalar.bits() == 16 }
    }

    /// Within a row, components may only rise in rank from left to right.
    fn rank(self) -> u8 {
        match self.role {
            Role::Arbitrary => 0,
            Role::Generated => 2,
            _ => 1,
        }
    }

    /// Whether a row of this block has one above it (bit 0) and below it (bit 1).
    fn links(self, row: u32) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < self.rows) << 1
    }

    /// Such values cannot be in a register that is indexed.
    fn is_system(self) -> bool {
        matches!(self.role, Role::System | Role::Generated)
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    ranks: [Option<u8>; 4],
    /// The interpolation mode and width that all its elements share.
    format: Option<(InterpolationMode, bool)>,
    links: u8,
    are_links_fixed: bool,
}

impl Row {
    fn accepts(&self, block: Block, links: u8, column: u32) -> bool {
        let columns = column..column + block.columns;
        let is_in_order = self.ranks.iter().zip(0..).all(|(rank, at)| match *rank {
            None => true,
            Some(rank) if at < columns.start => rank <= block.rank(),
            Some(rank) => at >= columns.end && rank >= block.rank(),
        });
        is_in_order
            && self.format.is_none_or(|format| format == (block.interpolation, block.is_narrow))
            && !(block.is_system() && self.links != 0)
            && !(self.are_links_fixed && links & !self.links != 0)
            && !(block.role == Role::TessFactor && self.links & !links != 0)
    }
}

#[derive(Clone, Default)]
struct Grid {
    rows: [Row; ROWS as usize],
}

impl Grid {
    fn find(&self, block: Block, rows: Range<u32>) -> Option<Location> {
        // Arrays of tessellation factors keep to the last column, which leaves the most room beside them.
        let first_column = if block.role == Role::TessFactor && block.rows > 1 { 3 } else { 0 };
        (rows.start..=rows.end.min(ROWS).checked_sub(block.rows)?)
            .flat_map(|row| (first_column..=4 - block.columns).map(move |column| Location { row, column }))
            .find(|at| {
                (0..block.rows)
                    .all(|row| self.rows[(at.row + row) as usize].accepts(block, block.links(row), at.column))
            })
    }

    fn place(&mut self, block: Block, at: Location) {
        for (row, index) in self.rows[at.row as usize..].iter_mut().zip(0..block.rows) {
            row.ranks[at.column as usize..][..block.columns as usize].fill(Some(block.rank()));
            row.format = Some((block.interpolation, block.is_narrow));
            row.links |= block.links(index);
            row.are_links_fixed |= block.is_system() || block.role == Role::TessFactor;
        }
    }

    fn add(&mut self, block: Block, rows: Range<u32>) -> Option<Location> {
        self.find(block, rows).inspect(|&at| self.place(block, at))
    }
}

/// Packs in declaration order, so that a signature that starts like another is laid out like it.
pub(super) fn pack_prefix_stable(elements: &mut [&mut Element]) {
    let mut grid = Grid::default();
    let mut distances = DistanceRows::default();
    for element in elements {
        let block = Block::of(element);
        element.location = match block.role {
            Role::ClipCull => distances.add(block, &mut grid),
            _ => grid.add(block, 0..ROWS),
        };
    }
}

/// The whole rows that prefix-stable packing sets aside for clip and cull distances.
#[derive(Default)]
struct DistanceRows {
    packed: Grid,
    reserved: Vec<u32>,
}

impl DistanceRows {
    fn add(&mut self, block: Block, grid: &mut Grid) -> Option<Location> {
        let at = self.packed.find(block, 0..DISTANCE_ROWS)?;
        let whole_row = Block { rows: 1, columns: 4, ..block };
        match (block.rows, &self.reserved[..]) {
            (1, reserved) if at.row as usize == reserved.len() => self.reserved.push(grid.add(whole_row, 0..ROWS)?.row),
            (1, _) => {}
            (_, []) => {
                let first = grid.add(Block { rows: DISTANCE_ROWS, ..whole_row }, 0..ROWS)?.row;
                self.reserved = vec![first, first + 1];
            }
            (_, &[first]) => self.reserved.push(grid.add(whole_row, first + 1..first + 2)?.row),
            (_, reserved) if reserved[0] + 1 != reserved[1] => return None,
            _ => {}
        }
        self.packed.place(block, at);
        Some(Location { row: self.reserved[at.row as usize], column: at.column })
    }
}

/// Packs the awkward elements first, to use few rows.
pub(super) fn pack_optimized(elements: &mut [&mut Element]) {
    let turn = |element: &Element| match element.role {
        Role::Arbitrary | Role::System if element.columns == 4 => 0,
        Role::TessFactor if element.rows > 1 => 1,
        Role::Arbitrary => 2,
        Role::ClipCull => 4,
        Role::Generated => 5,
        _ => 3,
    };
    elements.sort_by_key(|e| (turn(e), e.interpolation as u8, Reverse(e.rows), Reverse(e.columns)));
    let mut grid = Grid::default();
    for group in elements.chunk_by_mut(|a, b| turn(a) == turn(b)) {
        match group[0].role {
            Role::ClipCull if group.iter().any(|element| element.rows > 1) => pack_distance_arrays(group, &mut grid),
            Role::ClipCull => pack_distances(group, &mut grid),
            _ => pack_greedily(group, &mut grid, 0..ROWS),
        }
    }
}

fn pack_greedily(elements: &mut [&mut Element], grid: &mut Grid, rows: Range<u32>) {
    for element in elements {
        element.location = grid.add(Block::of(element), rows.clone());
    }
}

/// Arrays need the first two neighbouring rows that hold all the distances.
fn pack_distance_arrays(elements: &mut [&mut Element], grid: &mut Grid) {
    for row in 0..ROWS - 1 {
        let mut attempt = grid.clone();
        pack_greedily(elements, &mut attempt, row..row + DISTANCE_ROWS);
        if elements.iter().all(|element| element.location.is_some()) {
            *grid = attempt;
            return;
        }
    }
}

/// Makes two rows' worth of distances, and places each as one block.
fn pack_distances(elements: &mut [&mut Element], grid: &mut Grid) {
    pack_greedily(elements, &mut Grid::default(), 0..DISTANCE_ROWS);
    elements.sort_by_key(|element| element.location.map(|at| at.row));
    for group in elements.chunk_by_mut(|a, b| a.location.map(|at| at.row) == b.location.map(|at| at.row)) {
        if group[0].location.is_none() {
            continue;
        }
        let columns = group.iter().map(|element| element.columns).sum();
        let start = grid.add(Block { columns, ..Block::of(group[0]) }, 0..ROWS);
        for element in group {
            element.location =
                start.zip(element.location).map(|(start, at)| Location { column: start.column + at.column, ..start });
        }
    }
}

/// Whether one more flat integer, the view's number, fits among a pixel shader's packed inputs.
pub(super) fn has_room_for_view_id(elements: &[Element]) -> bool {
    let mut grid = Grid::default();
    for element in elements {
        if let Some(at) = element.location {
            grid.place(Block::of(element), at);
        }
    }
    let interpolation = InterpolationMode::Constant;
    grid.find(Block { rows: 1, columns: 1, role: Role::Generated, interpolation, is_narrow: false }, 0..ROWS).is_some()
}
