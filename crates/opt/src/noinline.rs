//! Decides which `[noinline]` functions can stay functions.
//!
//! No target can pass a resource to a real call or keep one in memory, and the inputs, outputs and special ops of a
//! stage belong to its entry point's own function. A function that needs any of those is inlined, with a warning.

use crate::error::Result;
use crate::footprint::{Footprint, Footprints};
use crate::rebuild::Phase;
use crate::usage::Usage;
use hlslc_ir::{Access, Function, Module, Storage, Type, TypeId, Types};
use hlslc_source::Diagnostic;

/// The `-W` name of the warning.
pub const INLINED_NOINLINE: &str = "inlined-noinline";

pub fn decide(module: &mut Module, warnings: &mut Vec<Diagnostic>) -> Result<()> {
    let marked: Vec<_> = module.functions.iter().filter(|(_, it)| it.is_noinline).map(|(id, _)| id).collect();
    if marked.is_empty() {
        return Ok(());
    }
    // This refuses the recursion and the depth that a footprint could not be taken of.
    Usage::scan(module, &module.functions, Phase::First, Default::default())?;
    let mut footprints = Footprints::default();
    for id in marked {
        let function = &module.functions[id];
        let Some(reason) = obstacle(module, function, footprints.of(module, &module.functions, id)) else { continue };
        let warning =
            Diagnostic::warning(function.span, INLINED_NOINLINE, format!("this function is inlined, {reason}"));
        // Each entry point has its own copy of the function.
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
        module.functions[id].is_noinline = false;
    }
    Ok(())
}

/// Why a function cannot stay one, as the end of a sentence.
fn obstacle(module: &Module, function: &Function, footprint: &Footprint) -> Option<&'static str> {
    let types = &module.types;
    let signature = function.parameters.iter().map(|&parameter| function.insts[parameter].ty).chain([function.result]);
    if signature.map(|ty| types.pointee(ty).unwrap_or(ty)).any(|ty| holds_object(types, ty)) {
        return Some("because it takes or returns a resource");
    }
    let any_global = |is_obstacle: &dyn Fn(&Storage, TypeId) -> bool| {
        footprint.globals.iter().any(|&global| is_obstacle(&module.globals[global].storage, module.globals[global].ty))
    };
    if any_global(&|storage, ty| matches!(storage, Storage::Private) && holds_object(types, ty)) {
        return Some("because it uses a static that holds a resource");
    }
    if any_global(&|storage, ty| matches!(storage, Storage::Resource(_)) && is_rasterizer_ordered(types, ty)) {
        return Some("because it uses a rasterizer-ordered view");
    }
    let is_stage_data = |storage: &Storage, _| {
        matches!(storage, Storage::Input(_) | Storage::Output(_) | Storage::MeshPayload | Storage::Ray(_))
    };
    if footprint.has_entry_point_op || any_global(&is_stage_data) {
        return Some("because it does what only an entry point's own function can");
    }
    None
}

fn holds_object(types: &Types, ty: TypeId) -> bool {
    match types[ty] {
        Type::Array(element, _) => holds_object(types, element),
        Type::Struct(id) => types.structs[id].members.iter().any(|member| holds_object(types, member.ty)),
        ty => matches!(ty, Type::Resource(_)),
    }
}

fn is_rasterizer_ordered(types: &Types, ty: TypeId) -> bool {
    match types[ty] {
        Type::Array(element, _) => is_rasterizer_ordered(types, element),
        ty => matches!(ty, Type::Resource(resource) if resource.kind.access() == Access::RasterizerOrdered),
    }
}
