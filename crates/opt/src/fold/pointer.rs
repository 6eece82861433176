//! Pointers, and the kinds of memory behind them.

use super::Folder;
use crate::coherence::{may_be_coherent, resource_behind};
use crate::rebuild::SsaVariable;
use hlslc_ir::{
    Access, Global, InstId, MatrixOrder, Op, ResourceKind, Scalar, SpirvDecoration, Storage, Type, TypeId, Value,
    Values,
};
use hlslc_source::sym;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    ReadOnly,
    /// Others may write it at any time, so every load stays.
    Volatile,
    /// The SSA variable holds its version: the last store, or an anonymous one.
    Versioned(SsaVariable),
    /// A variable that has become SSA values. The SSA variable holds its value, and pointers to it are in no region.
    Promoted(SsaVariable),
    /// Parts that live apart, behind an [`Op::Combine`] or an [`Op::Interleave`]. These pointers are in no region either.
    Scattered,
}

impl Memory {
    pub const INTERFACE: Self = Self::Versioned(SsaVariable::INTERFACE);
}

/// Whether two lists of indices from one root certainly lead to different places.
pub fn paths_diverge(first: &[Value], second: &[Value]) -> bool {
    first.iter().zip(second).any(|(x, y)| x != y && x.as_constant().is_some() && y.as_constant().is_some())
}

impl Folder<'_> {
    /// What is behind a pointer or a resource.
    pub fn memory_of(&self, value: Value) -> Memory {
        if let Type::Resource(resource) = self.types()[self.type_of(value)] {
            return match resource.kind.access() {
                Access::Read => Memory::ReadOnly,
                _ if may_be_coherent(self.out.module, &self.out.function, value) => Memory::Volatile,
                _ => Memory::Versioned(SsaVariable::DEVICE),
            };
        }
        if let Some(inst) = value.as_inst() {
            return self.facts[inst.as_u32() as usize].memory;
        }
        match self.global_of(value).map(|global| &global.storage) {
            Some(Storage::Workgroup) => Memory::Versioned(SsaVariable::WORKGROUP),
            Some(Storage::Spirv { is_volatile: true, .. }) => Memory::Volatile,
            Some(
                Storage::Constant(_)
                | Storage::Resource(_)
                | Storage::PushConstant
                | Storage::ShaderRecord
                | Storage::SpecializationConstant { .. }
                | Storage::Input(_),
            ) => Memory::ReadOnly,
            _ => Memory::INTERFACE,
        }
    }

    pub fn set_memory(&mut self, pointer: InstId, memory: Memory) -> Value {
        self.facts[pointer.as_u32() as usize].memory = memory;
        pointer.into()
    }

    /// The global that a pointer points into.
    pub fn global_of(&self, pointer: Value) -> Option<&Global> {
        let global = self.out.module.global_behind(&self.out.function, pointer)?;
        Some(&self.out.module.globals[global])
    }

    /// Whether two pointers may lead to some of the same memory.
    pub fn may_overlap(&self, first: Value, second: Value) -> bool {
        let function = &self.out.function;
        for (one, other) in [(first, second), (second, first)] {
            if self.memory_of(one) == Memory::Scattered {
                let root = function.root_of(one).as_inst().expect("a scattered pointer starts at an instruction");
                return function.operands(root).iter().any(|&part| self.may_overlap(part, other));
            }
        }
        let (first_root, first_path) = function.path_of(first);
        let (second_root, second_path) = function.path_of(second);
        if first_root == second_root {
            return !paths_diverge(&first_path, &second_path);
        }
        if !self.is_in_buffer(first) || !self.is_in_buffer(second) {
            return false;
        }
        let global_of = |pointer| {
            let source = function.operands_if(Op::Load, resource_behind(function, pointer))?;
            self.out.module.global_behind(function, source[0])
        };
        global_of(first).zip(global_of(second)).is_none_or(|(first, second)| first == second)
    }

    pub(super) fn point_into(&mut self, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> Value {
        let memory =
            if op == Op::AddressAt { Memory::Versioned(SsaVariable::DEVICE) } else { self.memory_of(operands[0]) };
        let pointer = self.number(op, ty, immediate, operands);
        self.set_memory(pointer.as_inst().expect("numbering gives an instruction"), memory)
    }

    /// An index's type does not matter, so equal indices get one spelling.
    pub(super) fn plain_index(&mut self, index: Value) -> Value {
        if index.as_inst().is_none() {
            let bits = self.bits(index).unwrap_or(0);
            return if self.type_of(index) == TypeId::U32 && bits != 0 {
                index
            } else {
                self.out.u32(u32::try_from(bits).unwrap_or(u32::MAX))
            };
        }
        let is_integer =
            |&[source]: &[Value; 1]| self.types().scalar_of(self.type_of(source)).is_some_and(Scalar::is_integer);
        self.matching(Op::Bitcast, index).filter(is_integer).map_or(index, |[source]| source)
    }

    pub(super) fn access(&mut self, ty: TypeId, pointer: Value, index: Value) -> Value {
        let index = self.plain_index(index);
        let memory = self.memory_of(pointer);
        if memory == Memory::Scattered
            && let Some(part) = self.scattered_part(ty, pointer, index)
        {
            return part;
        }
        if let Memory::Promoted(_) | Memory::Scattered = memory {
            let part = self.create(Op::Access, ty, 0, &[pointer, index]);
            return self.set_memory(part, memory);
        }
        let part = self.point_into(Op::Access, ty, 0, &[pointer, index]);
        match part.as_inst() {
            Some(inst) if memory == Memory::Versioned(SsaVariable::DEVICE) && self.is_volatile(pointer, index) => {
                self.set_memory(inst, Memory::Volatile)
            }
            _ => part,
        }
    }

    /// Whether `index` picks a member that an inline decoration makes volatile.
    fn is_volatile(&self, pointer: Value, index: Value) -> bool {
        let members = self.types().members(self.out.pointee(pointer));
        let member = self.bits(index).and_then(|index| members.get(index as usize));
        member.is_some_and(|member| member.decorations.iter().any(SpirvDecoration::is_volatile))
    }

    /// The pointer to a part of something scattered, unless a dynamic index has to pick among the parts.
    fn scattered_part(&mut self, ty: TypeId, pointer: Value, index: Value) -> Option<Value> {
        let function = &self.out.function;
        if let Some(parts) = function.operands_if(Op::Combine, pointer) {
            return parts.get(self.bits(index)? as usize).copied();
        }
        let arrays = Values::from_slice(function.operands_if(Op::Interleave, pointer)?);
        let parts: Values = arrays.into_iter().map(|array| self.element_pointer(array, index)).collect();
        Some(self.emit(Op::Combine, ty, 0, &parts))
    }

    pub fn element_pointer(&mut self, pointer: Value, index: Value) -> Value {
        let element = self.types().element(self.out.pointee(pointer), self.bits(index).unwrap_or(0) as u32);
        let ty = self.out.module.types.pointer(element);
        self.access(ty, pointer, index)
    }

    pub fn load_read_only(&mut self, pointer: Value) -> Value {
        if let Some(&Storage::Constant(table)) = self.global_of(pointer).map(|global| &global.storage)
            && let (_, path) = self.out.function.path_of(pointer)
            && path.iter().all(|index| index.as_inst().is_none())
        {
            return self.extract_path(table, &path);
        }
        self.number(Op::Load, self.out.pointee(pointer), 0, &[pointer])
    }

    /// Loads one element of what `whole` has loaded from read-only memory.
    ///
    /// Constants cost little to read, so they are read where they are needed. From a buffer the element is read where
    /// the whole was, since its use may be in a loop or in several branches.
    pub(super) fn load_member(&mut self, whole: Value, source: Value, index: u32) -> Value {
        let index = self.out.u32(index);
        if !self.is_slow_to_read(source) {
            let pointer = self.element_pointer(source, index);
            return self.load_read_only(pointer);
        }
        // If the whole is itself an element, it has the anchor of the outermost load as its version.
        let load = whole.as_inst().expect("a load is an instruction");
        let anchor = self.version_of(load).as_inst().unwrap_or(load);
        let placed = self.out.function.regions[self.out.region].insts.len();
        let ty = self.types().element(self.type_of(whole), self.bits(index).unwrap_or(0) as u32);
        let pointer_type = self.out.module.types.pointer(ty);
        // With the anchor as their version, these are not confused with equal ones further on.
        let pointer = self.number_at(anchor.into(), Op::Access, pointer_type, 0, &[source, index]);
        self.set_memory(pointer.as_inst().expect("numbering gives an instruction"), Memory::ReadOnly);
        let element = self.number_at(anchor.into(), Op::Load, ty, 0, &[pointer]);
        let new = self.out.function.regions[self.out.region].insts.drain(placed..);
        self.anchored.entry(anchor).or_default().extend(new);
        element
    }

    fn is_slow_to_read(&self, pointer: Value) -> bool {
        let Some(root) = self.out.function.definition(self.out.function.root_of(pointer)) else { return false };
        let buffer = self.types()[self.type_of(self.out.function.list(root.operands)[0])];
        !matches!(buffer, Type::Resource(resource) if resource.kind == ResourceKind::ConstantBuffer)
    }

    /// A pointer to a read-only global that holds `value`, if that is a constant array.
    pub(super) fn table(&mut self, value: Value) -> Option<Value> {
        let module = &mut *self.out.module;
        let ty = value
            .as_constant()
            .map(|id| module.constants.type_of(id))
            .filter(|&ty| matches!(module.types[ty], Type::Array(..)))?;
        let global = *self.tables.entry(value).or_insert_with(|| {
            let storage = Storage::Constant(value);
            module.globals.push(Global {
                name: sym::EMPTY,
                span: self.out.span,
                ty,
                order: MatrixOrder::RowMajor,
                storage,
            })
        });
        Some(module.address(global))
    }

    /// The pointer that `value` is loaded from, if a part of it can be loaded from there at any time.
    pub fn read_only_source(&self, value: Value) -> Option<Value> {
        let [pointer] = self.matching(Op::Load, value)?;
        (self.memory_of(pointer) == Memory::ReadOnly).then_some(pointer)
    }

    /// Whether a target without vectors loads and stores those behind a pointer a component at a time.
    pub fn holds_scalars(&self, pointer: Value) -> bool {
        let storage = self.global_of(pointer).map(|global| &global.storage);
        let is_parameter = self.matching::<0>(Op::Parameter, self.out.function.root_of(pointer)).is_some();
        !(self.is_in_buffer(pointer)
            || is_parameter
            || matches!(storage, Some(Storage::PrimitiveIndices | Storage::Ray(_))))
    }

    /// Whether a pointer points into a buffer, whose layout only the back end knows.
    pub fn is_in_buffer(&self, pointer: Value) -> bool {
        match self.out.function.definition(self.out.function.root_of(pointer)) {
            Some(root) => !matches!(root.op, Op::Variable | Op::Parameter | Op::Combine | Op::Interleave),
            None => self
                .global_of(pointer)
                .is_some_and(|global| matches!(global.storage, Storage::PushConstant | Storage::ShaderRecord)),
        }
    }
}
