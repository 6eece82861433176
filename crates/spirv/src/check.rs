//! Vulkan's rules for declarations, which hold whether or not the code uses them.

use crate::form::resource_in;
use crate::image_type::declared_format;
use hlslc_ir::{FunctionId, GlobalId, Module, Op, Scalar, Shape, Stage, Storage, Type, TypeId};
use hlslc_source::{Code, Diagnostic, Interner};

pub fn declarations(module: &Module, names: &Interner) -> Result<(), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    // As in DXC, an array's format matters only if the array is used.
    for global in module.globals.values() {
        if let (Storage::Resource(binding), Type::Resource(resource)) = (&global.storage, module.types[global.ty])
            && let Some(name) = binding.image_format
            && let Err(message) = declared_format(&module.types, resource, names.name(name))
        {
            errors.push(Diagnostic::error(global.span, message));
        }
    }
    let has_subpass_inputs = module.globals.values().any(|global| is_subpass_input(module, global.ty));
    for entry in &module.entry_points {
        for &global in entry.inputs.iter().chain(&entry.outputs) {
            if let Err(message) = stage_type(module, names, global) {
                let span = module.stage_variable(global).vulkan_builtin_span;
                errors.push(Diagnostic::error(span, message).with_code(Code::Semantic));
            }
        }
        if has_subpass_inputs && entry.stage != Stage::Pixel {
            errors.extend(subpass_loads(module, entry.function));
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn is_subpass_input(module: &Module, ty: TypeId) -> bool {
    resource_in(&module.types, ty).is_some_and(|resource| matches!(resource.kind.shape(), Shape::SubpassInput(_)))
}

/// An error for each read of a subpass input that `root` reaches.
fn subpass_loads(module: &Module, root: FunctionId) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for function in module.reached_from([root]).into_iter().map(|id| &module.functions[id]) {
        for (id, inst) in function.insts.iter().filter(|(_, inst)| inst.op == Op::TexelLoad) {
            if is_subpass_input(module, module.type_of(function, function.operands(id)[0])) {
                let error = Diagnostic::error(inst.span, "only a pixel shader can read a subpass input");
                errors.push(error.with_code(Code::Stage));
            }
        }
    }
    errors
}

fn stage_type(module: &Module, names: &Interner, global: GlobalId) -> Result<(), String> {
    let (variable, ty) = (module.stage_variable(global), module.types.innermost(module.globals[global].ty));
    let is_float = module.types.scalar_of(ty).is_some_and(Scalar::is_float);

    let Some(name) = variable.vulkan_builtin.map(|name| names.name(name)) else { return Ok(()) };
    let (fits, wanted) = match (name, module.types[ty]) {
        ("PointSize", ty) => (is_float && matches!(ty, Type::Scalar(_)), "a float"),
        ("HelperInvocation", ty) => (ty == Type::Scalar(Scalar::Bool), "a bool"),
        (_, ty) => (matches!(ty, Type::Scalar(Scalar::I32 | Scalar::U32)), "a 32-bit integer"),
    };
    if fits { Ok(()) } else { Err(format!("the built-in {name} must be {wanted}")) }
}
