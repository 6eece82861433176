//! The settings that move bindings, offsets and locations.

use crate::layout::Rules;
use hlslc_ir::{RegisterClass, Resource, Shape};

/// A descriptor's place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
}

/// One `-fvk-{b,t,u,s}-shift`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shift {
    pub class: RegisterClass,
    pub amount: i32,
    /// Absent for `all`.
    pub space: Option<u32>,
}

/// One `-fvk-bind-register`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RegisterBinding {
    pub class: RegisterClass,
    pub register: u32,
    pub space: u32,
    pub slot: Slot,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BindingOptions {
    pub shifts: Vec<Shift>,
    /// `-fvk-auto-shift-bindings`: shifts apply to resources without a register too.
    pub auto_shift: bool,
    /// `-auto-binding-space`.
    pub default_space: u32,
    /// If there are any, every resource needs one.
    pub registers: Vec<RegisterBinding>,
    /// `-fvk-bind-globals`.
    pub globals: Option<Slot>,
    /// `-fvk-bind-resource-heap`.
    pub resource_heap: Option<Slot>,
    /// `-fvk-bind-sampler-heap`.
    pub sampler_heap: Option<Slot>,
    /// `-fvk-bind-counter-heap`.
    pub counter_heap: Option<Slot>,
    /// `-fspv-use-descriptor-heap`: the two heaps have no bindings.
    pub has_native_heaps: bool,
    /// `-fspv-flatten-resource-arrays`: each element of an array has a binding of its own.
    pub flatten_arrays: bool,
}

/// `-fvk-use-{dx,gl,scalar}-layout`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum BufferLayout {
    #[default]
    Relaxed,
    Direct3d,
    OpenGl,
    Scalar,
}

impl BufferLayout {
    pub fn constant_buffers(self) -> Rules {
        match self {
            Self::Relaxed => Rules::RelaxedStd140,
            Self::Direct3d => Rules::ConstantRows,
            Self::OpenGl => Rules::Std140,
            Self::Scalar => Rules::Scalar,
        }
    }

    /// For the contents of `buffer`.
    pub fn rules_of(self, buffer: Resource) -> Rules {
        match buffer.kind.shape() {
            Shape::ConstantBuffer => self.constant_buffers(),
            Shape::TextureBuffer if self == Self::Direct3d => Rules::ConstantRows,
            Shape::NodeRecord | Shape::NodeOutput => Rules::Scalar,
            _ => self.storage_buffers(),
        }
    }

    /// Also for push constants and shader records.
    pub fn storage_buffers(self) -> Rules {
        match self {
            Self::Relaxed => Rules::RelaxedStd430,
            Self::OpenGl => Rules::Std430,
            Self::Direct3d | Self::Scalar => Rules::Scalar,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LocationOptions {
    /// `-fvk-stage-io-order=alpha`.
    pub alphabetical: bool,
    /// `-pack-optimized`: small variables share a location.
    pub pack: bool,
}
