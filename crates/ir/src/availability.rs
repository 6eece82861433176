//! Which stages, shader models and targets may use an instruction.

use crate::{
    Access, Barrier, BarrierSemantics, Family, Function, InstId, Kind, Module, Op, ResourceKind, ShaderModel, Shape,
    Stage, Target, Type, Value,
};

/// A set of stages. A library's exported function counts as a stage of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stages(u16);

impl Stages {
    pub const ALL: Self = Self(u16::MAX);
    pub const EXPORT: Self = Self(1 << Stage::ALL.len());
    pub const HULL: Self = Self::of(&[Stage::Hull]);
    pub const GEOMETRY: Self = Self::of(&[Stage::Geometry]);
    pub const PIXEL: Self = Self::of(&[Stage::Pixel]);
    pub const AMPLIFICATION: Self = Self::of(&[Stage::Amplification]);
    pub const MESH: Self = Self::of(&[Stage::Mesh]);
    pub const COMPUTE: Self = Self::of(&[Stage::Compute]).or(Self::EXPORT);
    pub const NODE: Self = Self::of(&[Stage::Node]);
    pub const RAY_GENERATION: Self = Self::of(&[Stage::RayGeneration]);
    pub const INTERSECTION: Self = Self::of(&[Stage::Intersection]);
    pub const ANY_HIT: Self = Self::of(&[Stage::AnyHit]);
    /// Those whose threads run in groups.
    pub const GROUPS: Self =
        Self::of(&[Stage::Compute, Stage::Amplification, Stage::Mesh, Stage::Node]).or(Self::EXPORT);
    /// Those whose lanes form quads.
    pub const QUADS: Self = Self::GROUPS.or(Self::PIXEL);
    /// Those that can trace a ray.
    pub const TRACERS: Self = Self::of(&[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]).or(Self::EXPORT);
    /// Those that can run a callable shader.
    pub const CALLERS: Self = Self::TRACERS.or(Self::of(&[Stage::Callable]));
    /// Those that run for a hit.
    pub const WITH_HIT: Self = Self::of(&[Stage::AnyHit, Stage::ClosestHit]).or(Self::EXPORT);
    /// Those that run for a ray and an object.
    pub const WITH_OBJECT: Self = Self::WITH_HIT.or(Self::INTERSECTION);
    /// Those that run for a ray.
    pub const WITH_RAY: Self = Self::WITH_OBJECT.or(Self::of(&[Stage::Miss]));
    pub const RAY_TRACING: Self = Self::WITH_RAY.or(Self::CALLERS);

    pub const fn of(mut stages: &[Stage]) -> Self {
        let mut bits = 0;
        while let [stage, rest @ ..] = stages {
            bits |= 1 << *stage as u16;
            stages = rest;
        }
        Self(bits)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// `None` stands for an exported function.
    pub fn contains(self, stage: Option<Stage>) -> bool {
        self.0 & stage.map_or(Self::EXPORT, |stage| Self::of(&[stage])).0 != 0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Availability {
    pub stages: Stages,
    /// The least shader model. Only Direct3D has those; Vulkan has capabilities instead.
    pub model: ShaderModel,
    pub only_on: Option<Target>,
}

impl Availability {
    pub const EVERYWHERE: Self = Self { stages: Stages::ALL, model: ShaderModel { major: 6, minor: 0 }, only_on: None };

    fn since(self, minor: u8) -> Self {
        Self { model: self.model.max(ShaderModel { major: 6, minor }), ..self }
    }
}

impl Op {
    /// Where an op that tells of a ray may be used on a hit object or on a ray query.
    pub fn availability_on(self, object: Shape) -> Availability {
        let own = self.availability();
        let of_object = if object == Shape::HitObject { Self::HitT } else { Self::QueryProceed }.availability();
        Availability { only_on: own.only_on.or(of_object.only_on), ..of_object.since(own.model.minor) }
    }
}

impl Module {
    /// Where an instruction may be used: what the op table says, narrowed by what the operands ask for.
    pub fn availability(&self, function: &Function, inst: InstId) -> Availability {
        let op = function.insts[inst].op;
        let operands = function.operands(inst);
        let listed = op.availability();
        match op.family() {
            Family::Image => self.image_availability(function, op, operands),
            Family::Atomic => {
                let is_long = self.types.scalar_of(function.insts[inst].ty).is_some_and(|scalar| scalar.bits() == 64);
                if is_long { listed.since(6) } else { listed }
            }
            Family::RayState if operands[0] != Value::ABSENT => {
                let source = self.type_of(function, operands[0]);
                let is_hit = Kind::Hit.admits(&self.types, source, source);
                op.availability_on(if is_hit { Shape::HitObject } else { Shape::RayQuery })
            }
            Family::Barrier if matches!(op, Op::MemoryTypeBarrier | Op::ResourceBarrier) => {
                let Some(barrier) = Barrier::of(self, function, inst) else { return listed };
                let narrowed = Availability { stages: barrier.stages(), ..listed };
                if barrier.semantics.contains(BarrierSemantics::REORDER_SCOPE) { narrowed.since(9) } else { narrowed }
            }
            _ => listed,
        }
    }

    fn image_availability(&self, function: &Function, op: Op, operands: &[Value]) -> Availability {
        let listed = op.availability();
        let resource = |value: Value| match self.types[self.type_of(function, value)] {
            Type::Resource(resource) => Some(resource),
            _ => None,
        };
        let Some(texture) = resource(operands[0]) else { return listed };
        let is_given = |value: Value| value != Value::ABSENT;
        let has_integers = self.types.scalar_of(texture.element).is_some_and(|scalar| scalar.is_integer());
        match (op, operands) {
            (Op::Sample, &[_, _, _, compare, bias, ..]) if is_given(compare) && is_given(bias) => listed.since(8),
            (Op::SampleExplicit, &[_, _, _, compare, level, ..]) if is_given(compare) => {
                listed.since(if is_given(level) { 7 } else { 8 })
            }
            (Op::Sample | Op::SampleExplicit | Op::SampleCompareLevelZero, _) if has_integers => listed.since(7),
            (Op::QueryLod | Op::QueryLodUnclamped, &[_, sampler, _])
                if resource(sampler).is_some_and(|sampler| sampler.kind == ResourceKind::SamplerComparisonState) =>
            {
                listed.since(8)
            }
            (Op::Gather, &[_, _, _, channel, compare, ..])
                if is_given(compare) && self.constants.bits(channel) != Some(0) =>
            {
                Availability { only_on: Some(Target::Dxil), ..listed }
            }
            (Op::WriteFeedback, &[.., level, ddx, _, _]) if !is_given(level) && !is_given(ddx) => {
                Availability { stages: Stages::PIXEL.or(Stages::EXPORT), ..listed }
            }
            (Op::TexelLoad | Op::TexelStore, _) => match texture.kind.shape() {
                Shape::SubpassInput(_) => {
                    Availability { stages: Stages::PIXEL, only_on: Some(Target::Spirv), ..listed }
                }
                Shape::Texture(form) if form.is_multisampled() && texture.kind.access() != Access::Read => {
                    listed.since(7)
                }
                _ => listed,
            },
            _ => listed,
        }
    }
}
