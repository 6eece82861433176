//! Ops that belong to one stage, and Vulkan's own.

use super::Body;
use crate::binary::{Id, Words};
use crate::variables::Key;
use hlslc_ir::{EntryPoint, Inst, Mode, Op, Rate, RayData, Scalar, Storage, Type, TypeId, Value, family};
use spirv::{BuiltIn, Capability, GlslStd450Op as Glsl, MemoryAccess, Op as Spv};

impl Body<'_, '_> {
    pub(super) fn built_in(&mut self, built_in: BuiltIn, ty: TypeId) -> Id {
        let options = self.writer.options;
        let variable = self.variables.get(self.writer, Key::BuiltIn(built_in, ty));
        let mut words = Words::from_slice(&[variable.id]);
        if options.vulkan_memory_model && self.variables.is_volatile(built_in, options.target_env) {
            words.push(MemoryAccess::VOLATILE.bits());
        }
        let stored = variable.shared_type.unwrap_or(ty);
        let loaded = self.emit(Spv::Load, stored, &words);
        if stored == ty { loaded } else { self.emit(Spv::Bitcast, ty, &[loaded]) }
    }

    /// Reflection shows only what is statically used, so this loads what the code ignores and DXC's output does not:
    /// an incoming payload, and the whole of a vertex that is picked at run time. Drivers drop the loads.
    pub(super) fn touch_ignored(&mut self, entry: &EntryPoint) {
        let module = self.module;
        for &global in entry.payloads.iter().chain(&entry.inputs) {
            let is_shown = match &module.globals[global].storage {
                Storage::Ray(data) => matches!(data, RayData::IncomingPayload | RayData::IncomingCallable),
                Storage::Input(variable) => self.picks_vertex && variable.rate == Rate::PerVertex,
                _ => false,
            };
            if is_shown && !self.variables.is_declared(Key::Global(global)) {
                let variable = self.variables.get(self.writer, Key::Global(global));
                let outer = self.code.begin_insertion();
                self.emit_as(Spv::Load, variable.element, &[variable.id]);
                self.code.end_insertion(outer, 0, 0);
            }
        }
    }

    fn set_built_in(&mut self, built_in: BuiltIn, count: Id) -> Id {
        let variable = self.variables.get(self.writer, Key::BuiltIn(built_in, TypeId::U32));
        self.effect(Spv::Store, &[variable.id, count])
    }

    pub(super) fn pixel(&mut self, op: family::Pixel, inst: &Inst, operands: &[Value]) -> Id {
        use family::Pixel::*;
        let op = match op {
            Ddx => Spv::DPdx,
            Ddy => Spv::DPdy,
            Fwidth => Spv::Fwidth,
            DdxCoarse => Spv::DPdxCoarse,
            DdyCoarse => Spv::DPdyCoarse,
            DdxFine => Spv::DPdxFine,
            DdyFine => Spv::DPdyFine,
            Discard => return self.only_if(operands[0], Self::discard),
            IsHelperLane if self.stage != hlslc_ir::Stage::Pixel => return self.writer.splat(TypeId::BOOL, 0),
            IsHelperLane if self.demotes() && self.writer.options.target_env.spirv_minor() < 6 => {
                self.writer.require(Capability::DemoteToHelperInvocation);
                return self.emit(Spv::IsHelperInvocationEXT, inst.ty, &[]);
            }
            IsHelperLane => return self.built_in(BuiltIn::HelperInvocation, inst.ty),
            AttributeAtVertex => {
                let vertex = self.either_sign(operands[1]);
                let place = self.place(operands[0], Some(vertex));
                let pointee = self.writer.form(place.form);
                let pointer = self.access_chain(&place, pointee);
                return self.load(pointer, &place);
            }
            EvaluateAtCentroid | EvaluateAtSample | EvaluateSnapped => {
                return self.interpolate(inst, operands);
            }
            RenderTargetSampleCount | RenderTargetSamplePosition => super::replaced_earlier(inst.op),
        };
        self.needs.derivatives = true;
        if !matches!(op, Spv::DPdx | Spv::DPdy | Spv::Fwidth) {
            self.writer.require(Capability::DerivativeControl);
        }
        let x = self.value(operands[0]);
        if self.scalar(inst.ty).bits() == 32 {
            return self.emit(op, inst.ty, &[x]);
        }
        // Derivatives exist only at 32 bits.
        let floats = self.writer.vector(Scalar::F32, self.module.types.element_count(inst.ty).unwrap_or(1));
        let converted = self.emit_as(Spv::FConvert, floats, &[x]);
        let derivative = self.emit_as(op, floats, &[converted]);
        self.emit(Spv::FConvert, inst.ty, &[derivative])
    }

    /// Whether a discarded lane goes on as a helper, as it does in Direct3D. Older devices can only stop it.
    fn demotes(&self) -> bool {
        self.writer.options.target_env.spirv_minor() >= 6
            || self.writer.options.lists("SPV_EXT_demote_to_helper_invocation")
    }

    fn discard(&mut self) -> Id {
        if !self.demotes() && self.flow.is_continuing {
            // A loop's increment may not end the invocation, but it may call a function that does.
            let function = *self.killer.get_or_insert_with(|| self.writer.binary.id());
            return self.emit(Spv::FunctionCall, TypeId::VOID, &[function]);
        }
        if !self.demotes() {
            return self.end_invocation(Spv::Kill, &[]);
        }
        self.writer.require(Capability::DemoteToHelperInvocation);
        self.effect(Spv::DemoteToHelperInvocation, &[])
    }

    fn interpolate(&mut self, inst: &Inst, operands: &[Value]) -> Id {
        let is_float = match self.module.types[inst.ty] {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => scalar.is_float() && scalar.bits() == 32,
            _ => false,
        };
        if !is_float {
            return self.writer.fail("Vulkan can evaluate only scalars and vectors of 32-bit floats at another place");
        }
        self.writer.require(Capability::InterpolationFunction);
        let (input, _) = self.pointer(operands[0]);
        let Some(&at) = operands.get(1) else { return self.glsl(Glsl::InterpolateAtCentroid, inst.ty, &[input]) };
        let at = self.value(at);
        if inst.op == Op::EvaluateAtSample {
            return self.glsl(Glsl::InterpolateAtSample, inst.ty, &[input, at]);
        }
        // An offset is the low four bits, signed, in sixteenths of a pixel.
        let [integers, floats] = [Scalar::I32, Scalar::F32].map(|scalar| self.writer.vector(scalar, 2));
        let first = self.u32(0);
        let width = self.u32(4);
        let sixteenth = self.writer.splat(TypeId::F32, 0.0625f32.to_bits().into());
        let steps = self.emit_as(Spv::BitFieldSExtract, integers, &[at, first, width]);
        let steps = self.emit_as(Spv::ConvertSToF, floats, &[steps]);
        let offset = self.emit_as(Spv::VectorTimesScalar, floats, &[steps, sixteenth]);
        self.glsl(Glsl::InterpolateAtOffset, inst.ty, &[input, offset])
    }

    pub(super) fn primitive(&mut self, op: family::Primitive, inst: &Inst, operands: &[Value]) -> Id {
        use family::Primitive::*;
        let has_streams = self.writer.binary.features.has(Capability::GeometryStreams);
        match op {
            EmitVertex | EndPrimitive if has_streams => {
                let stream = self.u32(inst.immediate);
                self.effect(if op == EmitVertex { Spv::EmitStreamVertex } else { Spv::EndStreamPrimitive }, &[stream])
            }
            EmitVertex => self.effect(Spv::EmitVertex, &[]),
            EndPrimitive => self.effect(Spv::EndPrimitive, &[]),
            SetMeshOutputCounts if self.writer.options.uses_nvidia_mesh() => {
                let count = self.value(operands[1]);
                self.set_built_in(BuiltIn::PrimitiveCountNV, count)
            }
            DispatchMesh if self.writer.options.uses_nvidia_mesh() => {
                let counts = self.values(&operands[..3]).into_iter();
                let count =
                    counts.reduce(|product, count| self.emit(Spv::IMul, TypeId::U32, &[product, count])).unwrap_or(0);
                self.set_built_in(BuiltIn::TaskCountNV, count);
                self.end_invocation(Spv::Return, &[])
            }
            SetMeshOutputCounts => {
                let exceeds = |at: usize, most: u32| self.module.constants.bits(operands[at]) > Some(most.into());
                if self.modes.iter().any(|&mode| match mode {
                    Mode::OutputVertices(most) => exceeds(0, most),
                    Mode::OutputPrimitives(most) => exceeds(1, most),
                    _ => false,
                }) {
                    return self.writer.fail("a count is larger than the array of outputs that it is for");
                }
                let counts = self.values(operands);
                self.effect(Spv::SetMeshOutputsEXT, &counts)
            }
            Partitioning => super::replaced_earlier(inst.op),
            DispatchMesh => {
                // The payload must be complete before any mesh shader starts.
                self.group_barrier();
                let mut words = self.values(&operands[..3]);
                words.push(self.pointer(operands[3]).0);
                self.end_invocation(Spv::EmitMeshTasksEXT, &words)
            }
        }
    }

    pub(super) fn vulkan(&mut self, op: family::Vulkan, inst: &Inst, operands: &[Value]) -> Id {
        use family::Vulkan::*;
        match op {
            SpirvInstruction | SpirvValue => self.inline_instruction(inst, operands),
            CastAddress => self.cast_address(operands[0], inst.ty),
            SpirvMode | SpirvModeId => self.inline_mode(inst.op, operands),
            DebugBreak => self.extended("NonSemantic.DebugBreak", 1, TypeId::VOID, &[]),
            Print => {
                let ids = self.values(operands);
                self.extended("NonSemantic.DebugPrintf", 1, TypeId::VOID, &ids)
            }
            ReadClock => {
                self.writer.require(Capability::ShaderClockKHR);
                let scope = self.value(operands[0]);
                self.emit(Spv::ReadClockKHR, inst.ty, &[scope])
            }
        }
    }
}
