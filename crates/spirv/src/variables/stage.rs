//! Declares inputs and outputs.

use super::{Key, Variable, Variables, require_if_narrow};
use crate::TargetEnv;
use crate::binary::{Id, string_words};
use crate::inline::{self, named_built_in};
use crate::signature::Placement;
use crate::writer::Writer;
use hlslc_ir::{GlobalId, Interpolation, Rate, Scalar, Stage, StageVariable, Storage, TypeId};
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

/// What a built-in needs beyond its stage's own capability.
fn capability_of(built_in: BuiltIn, stage: Stage, environment: TargetEnv) -> Option<Capability> {
    use BuiltIn::*;
    let precedes_geometry = matches!(stage, Stage::Vertex | Stage::Domain);
    Some(match built_in {
        Layer | ViewportIndex if precedes_geometry && environment < TargetEnv::Universal1_5 => {
            Capability::ShaderViewportIndexLayerEXT
        }
        Layer if precedes_geometry => Capability::ShaderLayer,
        ViewportIndex if precedes_geometry => Capability::ShaderViewportIndex,
        Layer | PrimitiveId if stage == Stage::Pixel => Capability::Geometry,
        ViewportIndex if stage != Stage::Mesh => Capability::MultiViewport,
        PointSize if stage == Stage::Geometry => Capability::GeometryPointSize,
        PointSize if matches!(stage, Stage::Hull | Stage::Domain) => Capability::TessellationPointSize,
        SampleId => Capability::SampleRateShading,
        SubgroupSize | SubgroupLocalInvocationId | SubgroupId | NumSubgroups => Capability::GroupNonUniform,
        BaseVertex | BaseInstance | DrawIndex => Capability::DrawParameters,
        DeviceIndex => Capability::DeviceGroup,
        ViewportMaskNV => Capability::ShaderViewportMaskNV,
        ViewIndex => Capability::MultiView,
        ClipDistance => Capability::ClipDistance,
        CullDistance => Capability::CullDistance,
        FragStencilRefEXT => Capability::StencilExportEXT,
        FullyCoveredEXT => Capability::FragmentFullyCoveredEXT,
        BaryCoordKHR | BaryCoordNoPerspKHR => Capability::FragmentBarycentricKHR,
        ShadingRateKHR | PrimitiveShadingRateKHR => Capability::FragmentShadingRateKHR,
        _ => return None,
    })
}

/// A built-in of the current entry point, under one of its keys.
pub(super) struct DeclaredBuiltIn {
    pub key: Key,
    built_in: BuiltIn,
    ty: TypeId,
    variable: Variable,
}

impl Variables<'_> {
    /// Whether the current entry point has this built-in among its inputs or outputs.
    pub fn has_built_in(&self, built_in: BuiltIn) -> bool {
        self.built_ins.iter().any(|known| known.built_in == built_in)
    }

    /// Whether a built-in's value may change while an invocation runs.
    pub fn is_volatile(&self, built_in: BuiltIn, environment: TargetEnv) -> bool {
        use Stage::*;
        match built_in {
            BuiltIn::HelperInvocation => environment.spirv_minor() >= 6,
            BuiltIn::RayTmaxKHR => self.stage == Intersection,
            BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId => {
                matches!(self.stage, RayGeneration | ClosestHit | Miss | Callable | Intersection)
            }
            _ => false,
        }
    }

    pub(super) fn declare_built_in(&mut self, writer: &mut Writer, built_in: BuiltIn, ty: TypeId) -> Variable {
        let is_output = matches!(built_in, BuiltIn::PrimitiveCountNV | BuiltIn::TaskCountNV);
        let class = if is_output { StorageClass::Output } else { StorageClass::Input };
        let key = Key::BuiltIn(built_in, ty);
        if let Some(twin) = self.find_twin(writer, built_in, class, ty, key) {
            return twin;
        }
        let element = writer.ty(ty);
        let variable = Variable::new(writer.binary.id(), class, element);
        writer.binary.variable(variable.id, class, element, None);
        self.mark_built_in(writer, DeclaredBuiltIn { key, built_in, ty, variable });
        if self.stage == Stage::Pixel && ty != TypeId::BOOL {
            writer.binary.decorate(variable.id, Decoration::Flat, &[]);
        }
        variable
    }

    /// The variable that the entry point already has for a built-in. A semantic, an intrinsic and any number of inline
    /// declarations may name the same one, and Vulkan allows it only once.
    fn find_twin(
        &mut self,
        writer: &mut Writer,
        built_in: BuiltIn,
        class: StorageClass,
        ty: TypeId,
        key: Key,
    ) -> Option<Variable> {
        let twin = self.built_ins.iter().find(|it| it.built_in == built_in && it.variable.class == class)?;
        let mut variable = twin.variable;
        if writer.ty(ty) != variable.element {
            let types = &writer.module.types;
            let size =
                |ty| (types.scalar_of(ty).filter(|it| it.is_integer()).map(Scalar::bits), types.element_count(ty));
            if size(ty).0.is_none() || size(ty) != size(twin.ty) {
                writer.fail(format!("the built-in {built_in:?} is declared with two different types"));
            }
            variable.shared_type = Some(twin.ty);
        }
        self.built_ins.push(DeclaredBuiltIn { key, ..*twin });
        Some(variable)
    }

    fn mark_built_in(&mut self, writer: &mut Writer, declared: DeclaredBuiltIn) {
        let DeclaredBuiltIn { built_in, variable: Variable { id, .. }, .. } = declared;
        let environment = writer.options.target_env;
        writer.binary.annotate_once(Op::Decorate, &[id, Decoration::BuiltIn as u32, built_in as u32]);
        if let Some(capability) = capability_of(built_in, self.stage, environment) {
            writer.require(capability);
        }
        if self.is_volatile(built_in, environment) && !writer.options.vulkan_memory_model {
            writer.binary.decorate_once(id, Decoration::Volatile);
        }
        if matches!(built_in, BuiltIn::PrimitiveShadingRateKHR | BuiltIn::CullPrimitiveEXT)
            && self.stage == Stage::Mesh
            && writer.options.uses_nvidia_mesh()
        {
            writer
                .fail(format!("SPV_NV_mesh_shader lacks {built_in:?}; pass -fspv-target-env=vulkan1.2 or a later one"));
        }
        if built_in == BuiltIn::ViewportMaskNV {
            writer.binary.features.extension("SPV_NV_viewport_array2");
        }
        self.built_ins.push(declared);
    }

    pub(super) fn declare_stage(&mut self, writer: &mut Writer, global: GlobalId) -> Variable {
        let module = writer.module;
        let key = Key::Global(global);
        let ty = module.globals[global].ty;
        let is_input = matches!(module.globals[global].storage, Storage::Input(_));
        let class = if is_input { StorageClass::Input } else { StorageClass::Output };
        let named = match self.signatures.placements[global] {
            Some(Placement::Inline) => named_built_in(&module.stage_variable(global).decorations),
            _ => self.signatures.built_in(global),
        };
        if let Some(twin) = named.and_then(|built_in| self.find_twin(writer, built_in, class, ty, key)) {
            return twin;
        }
        let is_per_vertex = self.signatures.read_per_vertex.contains(&global);
        let mut element = writer.ty(ty);
        if is_per_vertex {
            element = writer.binary.array_type(element, Some(3), None);
        }
        let id = self.ids.take(&mut writer.binary, global);
        writer.binary.variable(id, class, element, None);
        let declared = |built_in| DeclaredBuiltIn { key, built_in, ty, variable: Variable::new(id, class, element) };
        if matches!(module.globals[global].storage, Storage::PrimitiveIndices) {
            let built_in = match module.types.element_count(module.types.innermost(ty)) {
                _ if writer.options.uses_nvidia_mesh() => BuiltIn::PrimitiveIndicesNV,
                Some(3) => BuiltIn::PrimitiveTriangleIndicesEXT,
                Some(_) => BuiltIn::PrimitiveLineIndicesEXT,
                None => BuiltIn::PrimitivePointIndicesEXT,
            };
            self.mark_built_in(writer, declared(built_in));
            return Variable::new(id, class, element);
        }

        let variable = module.stage_variable(global);
        match self.signatures.placements[global].expect("every stage variable is placed") {
            Placement::BuiltIn(built_in) => self.mark_built_in(writer, declared(built_in)),
            Placement::Inline => {
                writer.binary.name(id, writer.names.name(module.globals[global].name));
                if let Some(built_in) = named {
                    self.mark_built_in(writer, declared(built_in));
                }
            }
            Placement::Location(location) => {
                let prefix = if is_input { "in.var." } else { "out.var." };
                writer.binary.name(id, &[prefix, &variable.spelling(writer.names)].concat());
                writer.binary.decorate(id, Decoration::Location, &[location.number]);
                if location.component != 0 {
                    writer.binary.decorate(id, Decoration::Component, &[location.component]);
                }
                if let Some(index) = variable.blend_index {
                    writer.binary.decorate(id, Decoration::Index, &[index]);
                }
            }
        }
        writer.decorate_all(id, &variable.decorations);
        let built_in = self.signatures.built_in(global);
        match variable.rate {
            Rate::PerPatch
                if !matches!(built_in, Some(BuiltIn::TessCoord | BuiltIn::PrimitiveId | BuiltIn::ViewIndex)) =>
            {
                writer.binary.decorate(id, Decoration::Patch, &[]);
            }
            Rate::PerPrimitive => writer.binary.decorate(id, Decoration::PerPrimitiveEXT, &[]),
            _ => {}
        }
        if is_per_vertex {
            writer.require(Capability::FragmentBarycentricKHR);
            writer.binary.decorate(id, Decoration::PerVertexKHR, &[]);
        }
        if matches!((self.stage, is_input), (Stage::Pixel, true) | (Stage::Vertex | Stage::Mesh, false)) {
            interpolate(writer, id, variable, ty, built_in);
        }
        if variable.stream != 0 {
            writer.require(Capability::GeometryStreams);
            writer.binary.decorate(id, Decoration::Stream, &[variable.stream]);
        }
        if variable.is_precise && built_in == Some(BuiltIn::Position) && !is_input {
            writer.binary.decorate(id, Decoration::Invariant, &[]);
        }
        writer.relax(id, ty);
        if writer.options.reflect {
            writer.binary.features.extension("SPV_GOOGLE_hlsl_functionality1");
            let semantic = string_words(&variable.spelling(writer.names));
            writer.binary.annotate(Op::DecorateString, &[id, Decoration::UserSemantic as u32], &semantic);
        }
        require_if_narrow(writer, ty, Capability::StorageInputOutput16);
        Variable::new(id, class, element)
    }
}

fn interpolate(writer: &mut Writer, id: Id, variable: &StageVariable, ty: TypeId, built_in: Option<BuiltIn>) {
    let types = &writer.module.types;
    let is_interpolable = types.scalar_of(types.innermost(ty)).is_some_and(|it| it.is_float() && it.bits() < 64);
    let modes = match built_in {
        _ if !is_interpolable => Interpolation::FLAT,
        Some(BuiltIn::BaryCoordNoPerspKHR) => variable.interpolation - Interpolation::NO_PERSPECTIVE,
        _ => variable.interpolation,
    };
    for (mode, decoration) in [
        (Interpolation::FLAT, Decoration::Flat),
        (Interpolation::NO_PERSPECTIVE, Decoration::NoPerspective),
        (Interpolation::CENTROID, Decoration::Centroid),
        (Interpolation::SAMPLE, Decoration::Sample),
    ] {
        if modes.contains(mode) && !inline::has(&variable.decorations, decoration) {
            writer.binary.decorate(id, decoration, &[]);
        }
    }
    if modes.contains(Interpolation::SAMPLE) {
        writer.require(Capability::SampleRateShading);
    }
}
