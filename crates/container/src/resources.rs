//! The records in `!dx.resources`.

use hlslc_bitcode::{Type, TypeId};

use crate::annotations::Annotations;
use crate::module::Node;
use crate::{Malformed, Result};

/// DXIL's kinds of resource, where they need telling apart.
pub(crate) mod kind {
    pub const TEXTURE_2D_MS: u32 = 3;
    pub const TEXTURE_2D_MS_ARRAY: u32 = 8;
    pub const TYPED_BUFFER: u32 = 10;
    pub const RAW_BUFFER: u32 = 11;
    pub const STRUCTURED_BUFFER: u32 = 12;
    pub const CONSTANT_BUFFER: u32 = 13;
    pub const SAMPLER: u32 = 14;
    pub const TEXTURE_BUFFER: u32 = 15;
    pub const ACCELERATION_STRUCTURE: u32 = 16;
    pub const FEEDBACK: u32 = 17;
    pub const FEEDBACK_ARRAY: u32 = 18;
}

/// With the place of its list in `!dx.resources`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    View = 0,
    WritableView = 1,
    Constants = 2,
    Sampler = 3,
}

#[derive(Clone, Copy)]
pub(crate) struct Resource<'a> {
    node: Node<'a>,
    pub class: Class,
    pub id: u32,
    pub name: &'a str,
    /// This and the register are all ones where a library leaves them to the linker.
    pub space: u32,
    pub first_register: u32,
    /// All ones for an unbounded array.
    pub count: u32,
    /// The type of one resource.
    pub ty: TypeId,
    /// How many arrays it is in.
    pub dimensions: usize,
}

impl<'a> Resource<'a> {
    /// Constant buffers, samplers, shader resource views and unordered access views, in that order.
    pub fn all(annotations: &Annotations<'a>) -> Result<Vec<Self>> {
        let lists = annotations.module.first("dx.resources");
        let of_class = |class| lists.at(class as usize).operands().map(move |node| Self::new(node, class, annotations));
        [Class::Constants, Class::Sampler, Class::View, Class::WritableView].into_iter().flat_map(of_class).collect()
    }

    fn new(node: Node<'a>, class: Class, annotations: &Annotations) -> Result<Self> {
        let Some(&Type::Pointer { pointee, .. }) = node.at(1).ty().map(|ty| annotations.module.ty(ty)) else {
            return Err(Malformed("a resource's symbol"));
        };
        let (ty, lengths) = annotations.strip_arrays(pointee);
        let [id, space, first_register, count] = [0, 3, 4, 5].map(|index| node.at(index).number());
        let name = node.at(2).text().unwrap_or_default();
        Ok(Self { node, class, id, name, space, first_register, count, ty, dimensions: lengths.len() })
    }

    pub fn is_writable(self) -> bool {
        self.class == Class::WritableView
    }

    pub fn kind(self) -> u32 {
        match self.class {
            Class::Constants => kind::CONSTANT_BUFFER,
            Class::Sampler => kind::SAMPLER,
            Class::View | Class::WritableView => self.node.at(6).number(),
        }
    }

    /// Of a constant buffer.
    pub fn bytes(self) -> u32 {
        self.node.at(6).number()
    }

    /// Of a sampler.
    pub fn compares(self) -> bool {
        self.node.at(6).number() == 1
    }

    /// Of a multisampled texture; 0 if it is not stated.
    pub fn samples(self) -> u32 {
        if self.class == Class::View { self.node.at(7).number() } else { 0 }
    }

    pub fn has_counter(self) -> bool {
        self.is_writable() && self.node.at(8).number() != 0
    }

    /// The component type of a texture or a typed buffer.
    pub fn component(self) -> u32 {
        const COMPONENT_TAG: u32 = 0;
        self.node.at(if self.is_writable() { 10 } else { 8 }).tagged(COMPONENT_TAG).number()
    }
}
