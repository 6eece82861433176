//! The records in `!dx.entryPoints`.

use crate::module::{Module, Node};

/// DXIL's kinds of shader, where they need telling apart.
pub(crate) mod stage {
    pub const PIXEL: u32 = 0;
    pub const VERTEX: u32 = 1;
    pub const GEOMETRY: u32 = 2;
    pub const HULL: u32 = 3;
    pub const DOMAIN: u32 = 4;
    pub const COMPUTE: u32 = 5;
    pub const LIBRARY: u32 = 6;
    pub const MESH: u32 = 13;
    pub const AMPLIFICATION: u32 = 14;
}

/// The tags of an entry point's properties.
pub(crate) mod property {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const STAGE: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
}

/// With the place of its list among an entry point's signatures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Inputs = 0,
    Outputs = 1,
    /// Or a mesh shader's outputs for each primitive.
    PatchConstants = 2,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry<'a>(Node<'a>);

impl<'a> Entry<'a> {
    /// A shader has one. The first of a library stands for the library itself.
    pub fn all(module: &'a Module) -> impl Iterator<Item = Self> {
        module.list("dx.entryPoints").map(Self)
    }

    pub fn first(module: &'a Module) -> Self {
        Self(module.first("dx.entryPoints"))
    }

    /// It may be mangled in a library.
    pub fn symbol(self) -> Option<&'a str> {
        self.0.at(1).text()
    }

    pub fn property(self, tag: u32) -> Node<'a> {
        self.0.at(4).tagged(tag)
    }

    pub fn flags(self) -> u64 {
        self.property(property::FLAGS).long_number()
    }

    pub fn thread_group(self) -> Option<[u32; 3]> {
        let groups = [
            self.property(property::THREADS),
            self.property(property::MESH).at(0),
            self.property(property::AMPLIFICATION).at(0),
        ];
        groups.into_iter().find(|group| group.exists()).map(|group| [0, 1, 2].map(|axis| group.at(axis).number()))
    }

    pub fn signature(self, side: Side) -> impl ExactSizeIterator<Item = Element<'a>> {
        self.0.at(2).at(side as usize).operands().map(Element::new)
    }
}

/// An element of a signature.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    pub semantic: &'a str,
    /// One for each row.
    pub semantic_indices: Node<'a>,
    /// These three have DXIL's numbers.
    pub component: u32,
    pub system_value: u32,
    pub interpolation: u32,
    pub rows: u32,
    pub columns: u32,
    /// All ones if it has none.
    pub register: u32,
    pub first_column: u32,
    pub stream: u32,
    /// These masks count from its first column.
    pub indexed_columns: u32,
    pub used_columns: u32,
}

impl<'a> Element<'a> {
    fn new(node: Node<'a>) -> Self {
        const STREAM_TAG: u32 = 0;
        const INDEXING_TAG: u32 = 2;
        const USAGE_TAG: u32 = 3;
        let number = |index| node.at(index).number();
        let extra = |tag| node.at(10).tagged(tag).number();
        Self {
            semantic: node.at(1).text().unwrap_or_default(),
            component: number(2),
            system_value: number(3),
            semantic_indices: node.at(4),
            interpolation: number(5),
            rows: number(6),
            columns: number(7),
            register: number(8),
            first_column: number(9),
            stream: extra(STREAM_TAG),
            indexed_columns: extra(INDEXING_TAG),
            used_columns: extra(USAGE_TAG),
        }
    }
}
