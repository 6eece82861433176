//! Reads back from a function's instructions what the validator will: its flags, resources and signature masks.

use crate::emit::{
    Code, GROUP_SHARED_SPACE, Handle, barrier_mode, barrier_needs_group, barrier_semantics, barrier_stages,
    legacy_barrier_mode, size_and_alignment,
};
use crate::entry::Side;
use crate::flags::ShaderFlags;
use crate::ops::{DxOp, stages};
use crate::shader::{BoundResource, FunctionFacts, ResourceShape};
use hlslc_bitcode::{BinaryOp, CastOp, Module, Opcode, Type, TypeId, Value};
use hlslc_interface::direct3d::Signature;
use rustc_hash::FxHashSet;

/// The DXIL operation that an instruction is, and its arguments after the number.
pub fn operation(llvm: &Module, instruction: Value, opcode: Opcode) -> Option<(DxOp, &[Value])> {
    let [callee, number, arguments @ ..] = llvm.operands(instruction) else { return None };
    let is_operation = opcode == Opcode::Call && llvm.name_of(*callee)?.starts_with("dx.op.");
    Some((DxOp::from_number(llvm.constant_bits(*number).filter(|_| is_operation)?)?, arguments))
}

/// An operation on one component of a signature.
pub struct SignatureAccess {
    pub side: Side,
    pub is_store: bool,
    pub element: usize,
    /// Absent if it is not constant.
    pub row: Option<u32>,
    pub column: u32,
}

pub fn signature_access(llvm: &Module, op: DxOp, arguments: &[Value]) -> Option<SignatureAccess> {
    use DxOp::*;
    let (side, is_store) = match op {
        LoadInput | EvalCentroid | EvalSampleIndex | EvalSnapped | AttributeAtVertex => (Side::Input, false),
        LoadOutputControlPoint => (Side::Output, false),
        LoadPatchConstant => (Side::Patch, false),
        StoreOutput | StoreVertexOutput => (Side::Output, true),
        StorePatchConstant | StorePrimitiveOutput => (Side::Patch, true),
        _ => return None,
    };
    let constant = |at: usize| llvm.constant_bits(arguments[at]).map(|bits| bits as u32);
    Some(SignatureAccess { side, is_store, element: constant(0)? as usize, row: constant(1), column: constant(2)? })
}

pub struct Survey<'a> {
    pub code: &'a Code<'a>,
    pub resources: &'a mut [BoundResource],
    pub signatures: &'a mut [Signature; 3],
    pub facts: FunctionFacts,
    pub group_shared: FxHashSet<Value>,
    /// What the function passes to `DispatchMesh`.
    pub payload: Option<TypeId>,
}

impl Survey<'_> {
    pub fn function(&mut self, function: Value) {
        let llvm = &self.code.llvm;
        self.facts.stages = stages::ANY;
        for (instruction, opcode) in llvm.instructions(function) {
            let operation = operation(llvm, instruction, opcode);
            if opcode != Opcode::Call || operation.is_some() {
                self.types(instruction, opcode);
            }
            if let Some((op, arguments)) = operation {
                self.operation(instruction, op, arguments);
            } else if opcode == Opcode::Call {
                let name = llvm.name_of(llvm.operands(instruction)[0]).unwrap_or_default();
                if !self.facts.imports.iter().any(|known| known == name) {
                    self.facts.imports.push(name.to_owned());
                }
            }
        }
        self.facts.resources.sort_unstable();
        self.facts.resources.dedup();
        self.facts.group_shared_bytes = self.group_shared_bytes();
    }

    fn group_shared_bytes(&self) -> u32 {
        let Code { llvm, has_16_bit_types, .. } = self.code;
        let size = |&variable: &Value| {
            size_and_alignment(llvm, llvm.types.element(llvm.type_of(variable)), *has_16_bit_types).0
        };
        self.group_shared.iter().map(size).fold(0, u32::saturating_add)
    }

    fn types(&mut self, instruction: Value, opcode: Opcode) {
        let llvm = &self.code.llvm;
        if matches!(opcode, Opcode::ExtractElement | Opcode::InsertElement) {
            return;
        }
        let mut flags = ShaderFlags::empty();
        for &value in llvm.operands(instruction).iter().chain([&instruction]) {
            match llvm.type_of(value) {
                TypeId::I32 | TypeId::FLOAT | TypeId::I1 | TypeId::VOID => {}
                TypeId::DOUBLE => flags |= ShaderFlags::DOUBLES,
                TypeId::I64 => flags |= ShaderFlags::INT64,
                TypeId::I16 | TypeId::HALF => flags |= ShaderFlags::LOW_PRECISION,
                ty if matches!(llvm.types[ty], Type::Pointer { address_space: GROUP_SHARED_SPACE, .. }) => {
                    flags |= ShaderFlags::NEEDS_GROUP;
                    self.group_shared.insert(root_of(llvm, value));
                }
                _ => {}
            }
        }
        use CastOp::*;
        match opcode {
            Opcode::Binary(BinaryOp::FDiv, _) | Opcode::Cast(UiToFp | SiToFp | FpToUi | FpToSi)
                if flags.contains(ShaderFlags::DOUBLES) =>
            {
                flags |= ShaderFlags::DOUBLE_EXTENSIONS;
            }
            Opcode::AtomicRmw(_) | Opcode::CompareExchange if flags.contains(ShaderFlags::INT64) => {
                flags |= ShaderFlags::INT64_ATOMICS_ON_GROUP_SHARED;
            }
            _ => {}
        }
        self.facts.flags |= flags;
    }

    fn operation(&mut self, call: Value, op: DxOp, arguments: &[Value]) {
        use DxOp::*;
        let (llvm, row) = (&self.code.llvm, op.row());
        // A linker can turn these into what older models have.
        let is_translated =
            matches!(op, RawBufferLoad | RawBufferStore | CreateHandleForLib | AnnotateHandle | QuadVote);
        if !is_translated && op != BarrierByMemoryType {
            self.facts.first_model = self.facts.first_model.max(row.model);
        }
        self.facts.stages &= row.stages;
        self.facts.flags |= self.flags_of(call, op, arguments);
        if let Some(access) = signature_access(llvm, op, arguments).filter(|_| op != LoadOutputControlPoint) {
            let element = &mut self.signatures[access.side as usize].elements[access.element];
            element.used_columns |= 1 << access.column;
            element.indexed_columns |= u8::from(access.row.is_none()) << access.column;
        }
        match op {
            CreateHandle | CreateHandleForLib | AnnotateHandle => self.handle(call),
            AtomicBinOp | AtomicCompareExchange if llvm.type_of(call) == TypeId::I64 => self.wide_atomic(arguments[0]),
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => {
                self.barrier(op, arguments)
            }
            DispatchMesh => self.payload = Some(llvm.types.element(llvm.type_of(arguments[3]))),
            _ => {}
        }
    }

    fn flags_of(&self, call: Value, op: DxOp, arguments: &[Value]) -> ShaderFlags {
        use {DxOp::*, ShaderFlags as F};
        let llvm = &self.code.llvm;
        let when = |condition: bool, flag: F| if condition { flag } else { F::empty() };
        let variable_offsets =
            |at: usize| when(!arguments[at..at + 3].iter().all(|&it| llvm.is_constant(it)), F::ADVANCED_TEXTURE_OPS);
        let clamp = || {
            let clamp = arguments[arguments.len() - 1];
            when(
                !llvm.is_undef(clamp) && llvm.constant_bits(clamp).is_none_or(|bits| bits << 33 != 0),
                F::TILED_RESOURCES,
            )
        };
        let typed_load = || {
            let Handle { properties, is_traceable, .. } = self.code.handles[&arguments[0]];
            let is_known = is_traceable || self.code.has_model(6);
            when(is_known && properties.is_writable && properties.component_count > 1, F::TYPED_UAV_LOADS)
        };
        let own = match op {
            CheckAccessFullyMapped => F::TILED_RESOURCES,
            Msad => F::MSAD,
            Fma => when(llvm.type_of(call) == TypeId::DOUBLE, F::DOUBLE_EXTENSIONS),
            InnerCoverage => F::INNER_COVERAGE,
            ViewID => F::VIEW_ID,
            AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => F::RAYTRACING_1_1,
            AttributeAtVertex => F::BARYCENTRICS,
            BufferLoad => typed_load(),
            TextureLoad => typed_load() | variable_offsets(5),
            SampleLevel | SampleCmpLevelZero => variable_offsets(6),
            Sample | SampleBias | SampleGrad | SampleCmp => variable_offsets(6) | clamp(),
            SampleCmpGrad | SampleCmpBias => variable_offsets(6) | clamp() | F::COMPARE_WITH_GRADIENT_OR_BIAS,
            SampleCmpLevel | TextureGatherRaw => F::ADVANCED_TEXTURE_OPS,
            TextureStoreSample => F::ADVANCED_TEXTURE_OPS | F::WRITABLE_MSAA,
            CreateHandleFromHeap if llvm.constant_bits(arguments[1]) == Some(1) => F::SAMPLER_HEAP,
            CreateHandleFromHeap => F::RESOURCE_HEAP,
            StartVertexLocation | StartInstanceLocation => F::EXTENDED_COMMAND_INFO,
            WriteSamplerFeedback | WriteSamplerFeedbackBias | WriteSamplerFeedbackLevel | WriteSamplerFeedbackGrad => {
                F::SAMPLER_FEEDBACK
            }
            _ => F::empty(),
        };
        own | when(op.is_wave(), F::WAVE_OPS) | when(op.takes_derivatives(), F::DERIVATIVES)
    }

    fn handle(&mut self, handle: Value) {
        let Some(about) = self.code.handles.get(&handle) else { return };
        self.facts.resources.extend(about.resource);
        if about.properties.is_writable {
            self.facts.flags |= ShaderFlags::RESOURCES_DO_NOT_ALIAS;
            if matches!(about.properties.shape, ResourceShape::Texture2DMS | ResourceShape::Texture2DMSArray) {
                self.facts.flags |= ShaderFlags::WRITABLE_MSAA;
            }
        }
    }

    fn wide_atomic(&mut self, handle: Value) {
        let about = self.code.handles[&handle];
        self.facts.first_model = self.facts.first_model.max(6);
        if about.properties.component_type != 0 {
            self.facts.flags |= ShaderFlags::INT64_ATOMICS_ON_TYPED;
        }
        match about.resource.filter(|_| about.is_traceable) {
            Some(resource) => self.resources[resource as usize].has_64_bit_atomics = true,
            None => self.facts.flags |= ShaderFlags::INT64_ATOMICS_ON_HEAP,
        }
    }

    fn barrier(&mut self, op: DxOp, arguments: &[Value]) {
        let constant = |at: usize| self.code.constant(arguments[at]).unwrap_or(0);
        let (memory, semantics) = match op {
            DxOp::Barrier => (0, u32::from(constant(0) != barrier_mode::DEVICE)),
            DxOp::BarrierByMemoryType => (constant(0), constant(1)),
            _ => (0, constant(1)),
        };
        self.facts.stages &= barrier_stages(memory, semantics);
        if semantics & barrier_semantics::REORDER != 0 {
            self.facts.first_model = 9;
        } else if op == DxOp::BarrierByMemoryType && legacy_barrier_mode(memory, semantics).is_none() {
            self.facts.first_model = self.facts.first_model.max(8);
        }
        if barrier_needs_group(memory, semantics) {
            self.facts.flags |= ShaderFlags::NEEDS_GROUP;
        }
    }
}

/// The variable that a pointer points into.
pub fn root_of(llvm: &Module, mut pointer: Value) -> Value {
    while let Some(&base) =
        llvm.operands(pointer).first().filter(|&&it| matches!(llvm.types[llvm.type_of(it)], Type::Pointer { .. }))
    {
        pointer = base;
    }
    pointer
}
