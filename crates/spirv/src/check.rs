//! Vulkan's rules for declarations, which hold whether or not the code uses them.

use crate::image_type::declared_format;
use hlslc_ir::{GlobalId, Module, Scalar, Storage, Type};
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
    for entry in &module.entry_points {
        for &global in entry.inputs.iter().chain(&entry.outputs) {
            if let Err(message) = stage_type(module, names, global) {
                errors.push(Diagnostic::error(module.globals[global].span, message).with_code(Code::Semantic));
            }
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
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
