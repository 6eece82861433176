//! Finds the stage variables that Vulkan wants with another type, or another value, than HLSL gives them,
//! and makes the globals that stand in for them.

use crate::Options;
use crate::signature::{Placement, Signatures};
use cranelift_entity::SecondaryMap;
use hlslc_ir::{Global, GlobalId, Module, Scalar, Stage, Storage, Type, TypeId, Types};
use hlslc_source::Diagnostic;
use spirv::BuiltIn;

#[derive(Debug, Clone, Copy)]
pub enum Adapter {
    /// The same parts in `target`, whose type is another.
    Converted { target: GlobalId },
    /// The variable's scalars, in order, are those of `target` from `first` on.
    Flattened { target: GlobalId, first: u32, is_arrayed: bool },
    /// A position whose y is negated.
    InvertedY,
    /// A position whose w is the reciprocal.
    InvertedW,
    /// An index from which the draw's first is subtracted.
    Relative { base: GlobalId },
}

pub type AdapterMap = SecondaryMap<GlobalId, Option<Adapter>>;

/// Leaves in the entry points' lists the globals that SPIR-V declares.
pub fn adapt(module: &mut Module, signatures: &mut Signatures, options: &Options) -> Result<AdapterMap, Diagnostic> {
    let mut adapters = SecondaryMap::new();
    let mut entry_points = std::mem::take(&mut module.entry_points);
    for entry in &mut entry_points {
        for globals in [&mut entry.inputs, &mut entry.outputs] {
            let mut side = Side { module, signatures, adapters: &mut adapters, declared: Vec::new() };
            side.adapt(globals, entry.stage, options)?;
            *globals = side.declared;
        }
    }
    module.entry_points = entry_points;
    Ok(adapters)
}

/// `ty` as a location holds it: with bools as `U32`s, device addresses as `U64`s and, since no matrix may share a location, perhaps rows in arrays.
fn located_type(types: &mut Types, ty: TypeId, is_sharing: bool) -> TypeId {
    match types[ty] {
        kind @ (Type::Array(..) | Type::Matrix { rows: 2.., columns: 2.., .. })
            if is_sharing || matches!(kind, Type::Array(..)) =>
        {
            let element = located_type(types, types.element(ty, 0), is_sharing);
            types.intern(Type::Array(element, types.element_count(ty)))
        }
        _ if types.scalar_of(ty) == Some(Scalar::Bool) => types.with_scalar(ty, Scalar::U32),
        _ if types.address_target(ty).is_some() => TypeId::scalar(Scalar::U64),
        _ => ty,
    }
}

/// The type that Vulkan gives a built-in. Integers may have either sign, so they keep that of `declared`.
fn built_in_type(types: &mut Types, built_in: BuiltIn, declared: TypeId) -> TypeId {
    use BuiltIn::*;
    let is_signed = types.scalar_of(types.innermost(declared)).is_some_and(Scalar::is_signed);
    let integer = if is_signed { Scalar::I32 } else { Scalar::U32 };
    match built_in {
        Position | FragCoord => types.vector(Scalar::F32, 4),
        TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => types.vector(Scalar::F32, 3),
        PointSize | FragDepth => TypeId::F32,
        TessLevelOuter => types.intern(Type::Array(TypeId::F32, Some(4))),
        TessLevelInner => types.intern(Type::Array(TypeId::F32, Some(2))),
        SampleMask => types.intern(Type::Array(TypeId::scalar(integer), Some(1))),
        FrontFacing | FullyCoveredEXT | HelperInvocation | CullPrimitiveEXT => TypeId::BOOL,
        GlobalInvocationId | LocalInvocationId | WorkgroupId => types.vector(integer, 3),
        ViewportMaskNV => declared,
        _ => TypeId::scalar(integer),
    }
}

/// The inputs or the outputs of one entry point, on their way to Vulkan's types.
struct Side<'a> {
    module: &'a mut Module,
    signatures: &'a mut Signatures,
    adapters: &'a mut AdapterMap,
    /// What the entry point declares in SPIR-V.
    declared: Vec<GlobalId>,
}

impl Side<'_> {
    fn adapt(&mut self, globals: &[GlobalId], stage: Stage, options: &Options) -> Result<(), Diagnostic> {
        self.join_distances(globals, BuiltIn::ClipDistance);
        self.join_distances(globals, BuiltIn::CullDistance);
        for &global in globals {
            if self.adapters[global].is_some() {
                continue;
            }
            let built_in = self.signatures.built_in(global);
            // A hull shader's two phases may both ask for one built-in.
            if let Some(twin) = built_in.and_then(|built_in| self.find(built_in)) {
                self.flatten(global, twin, 0);
                continue;
            }
            let target = self.retype(global)?;
            let is_final = matches!(self.module.globals[global].storage, Storage::Output(_)) && stage != Stage::Hull;
            self.adapters[target] = match built_in {
                Some(BuiltIn::Position) if options.invert_y && is_final => Some(Adapter::InvertedY),
                Some(BuiltIn::FragCoord) if options.invert_w => Some(Adapter::InvertedW),
                _ => None,
            };
        }
        for (index, base, is_wanted) in [
            (BuiltIn::InstanceIndex, BuiltIn::BaseInstance, options.subtract_base_instance),
            (BuiltIn::VertexIndex, BuiltIn::BaseVertex, options.subtract_base_vertex),
        ] {
            if let Some(index) = self.find(index).filter(|_| is_wanted) {
                let placement = Some(Placement::BuiltIn(base));
                let base =
                    self.find(base).unwrap_or_else(|| self.declare(index, self.module.stage_type(index), placement));
                self.adapters[index] = Some(Adapter::Relative { base });
            }
        }
        Ok(())
    }

    fn find(&self, built_in: BuiltIn) -> Option<GlobalId> {
        self.declared.iter().copied().find(|&global| self.signatures.built_in(global) == Some(built_in))
    }

    /// Declares a global like `model`, with `ty` for each vertex or primitive.
    fn declare(&mut self, model: GlobalId, mut ty: TypeId, placement: Option<Placement>) -> GlobalId {
        if self.module.stage_variable(model).is_arrayed() {
            let length = self.module.types.element_count(self.module.globals[model].ty);
            ty = self.module.types.intern(Type::Array(ty, length));
        }
        let global = self.module.globals.push(Global { ty, ..self.module.globals[model].clone() });
        self.signatures.placements[global] = placement;
        self.declared.push(global);
        global
    }

    fn flatten(&mut self, global: GlobalId, target: GlobalId, first: u32) {
        let is_arrayed = self.module.stage_variable(global).is_arrayed();
        self.adapters[global] = Some(Adapter::Flattened { target, first, is_arrayed });
    }

    /// All clip distances share one array, in the order of their semantic indices. Cull distances do too.
    fn join_distances(&mut self, globals: &[GlobalId], built_in: BuiltIn) {
        let mut parts: Vec<_> =
            globals.iter().copied().filter(|&it| self.signatures.built_in(it) == Some(built_in)).collect();
        parts.sort_by_key(|&part| self.module.stage_variable(part).semantic_index);
        let Some(&model) = parts.first() else { return };
        let counts: Vec<_> =
            parts.iter().map(|&part| self.module.types.scalar_count(self.module.stage_type(part))).collect();
        let ty = self.module.types.intern(Type::Array(TypeId::F32, Some(counts.iter().sum())));
        let target = self.declare(model, ty, Some(Placement::BuiltIn(built_in)));
        let mut first = 0;
        for (part, count) in parts.into_iter().zip(counts) {
            self.flatten(part, target, first);
            first += count;
        }
    }

    /// Whether it, or a variable of its direction in the same location or a later one, starts within a location.
    fn may_share_a_location(&self, global: GlobalId) -> bool {
        let Some(Placement::Location(own)) = self.signatures.placements[global] else { return false };
        let is_input = |global| matches!(self.module.globals[global].storage, Storage::Input(_));
        self.signatures.placements.iter().any(|(other, placement)| {
            matches!(placement, Some(Placement::Location(it)) if it.component != 0 && it.number >= own.number)
                && is_input(other) == is_input(global)
        })
    }

    /// The global that the entry point declares for `global`: itself, if it has Vulkan's type.
    fn retype(&mut self, global: GlobalId) -> Result<GlobalId, Diagnostic> {
        let own = self.module.stage_type(global);
        let placement = self.signatures.placements[global];
        let built_in = self.signatures.built_in(global);
        let is_sharing = self.may_share_a_location(global);
        let types = &mut self.module.types;
        let wanted = match built_in {
            Some(built_in) => built_in_type(types, built_in, own),
            None if placement == Some(Placement::Inline) => own,
            None => located_type(types, own, is_sharing),
        };
        if wanted == own {
            self.declared.push(global);
            return Ok(global);
        }
        if let Some(built_in) = built_in.filter(|_| types.scalar_count(own) > types.scalar_count(wanted)) {
            let message = format!("this type has more components than the built-in {built_in:?}");
            return Err(Diagnostic::error(self.module.globals[global].span, message));
        }
        let target = self.declare(global, wanted, placement);
        match built_in {
            Some(_) => self.flatten(global, target, 0),
            None => self.adapters[global] = Some(Adapter::Converted { target }),
        }
        Ok(target)
    }
}
