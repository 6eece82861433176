//! The names and registers of resources that are declared inside a struct or a `cbuffer`.
//!
//! Lowering makes a global of each such resource, or array of resources. For `struct S { Texture2D maps[2]; } s[2];`
//! those are `s[0].maps` and `s[1].maps`, which is what Vulkan sees. Direct3D sees four textures, from `s.0.maps.0`
//! to `s.1.maps.1`.

use hlslc_ir::{Builder, Function, Global, GlobalId, Module, Op, ResourceOrigin, Storage, Type, TypeId, Value, Values};
use hlslc_source::Interner;

/// On Vulkan, a struct of only textures and samplers takes one run of bindings, from its first register.
pub fn share_registers(module: &mut Module) {
    for global in module.globals.values_mut() {
        if let Storage::Resource(binding) = &mut global.storage {
            binding.register = binding.struct_register.or(binding.register);
        }
    }
}

/// On Direct3D, each element of such an array is a resource of its own.
pub fn split_arrays(module: &mut Module, names: &mut Interner) {
    for id in module.globals.keys() {
        let global = &mut module.globals[id];
        let Storage::Resource(binding) = &mut global.storage else { continue };
        if binding.is_in_block && binding.origin == ResourceOrigin::Variable {
            binding.origin = ResourceOrigin::Part { first: id };
        }
        if !matches!(binding.origin, ResourceOrigin::Part { .. }) {
            continue;
        }
        let name = names.name(global.name).replace('[', ".").replace(']', "");
        global.name = names.intern(&name);
        if matches!(module.types[global.ty], Type::Array(_, Some(_))) {
            binding.element_of = Some(id);
            let array = global.clone();
            let mut elements = Vec::new();
            global.storage = Storage::Private;
            add_elements(module, array, names, &mut elements);
            replace_array(module, id, &elements);
        }
    }
}

/// Adds a global for each resource in `whole`.
fn add_elements(module: &mut Module, whole: Global, names: &mut Interner, elements: &mut Vec<GlobalId>) {
    let Type::Array(ty, Some(length)) = module.types[whole.ty] else {
        return elements.push(module.globals.push(whole));
    };
    for index in 0..length {
        let name = names.intern(&format!("{}.{index}", names.name(whole.name)));
        add_elements(module, Global { name, ty, ..whole.clone() }, names, elements);
    }
}

/// Each function that names `array` gets a local array of its `elements` instead. The optimiser takes that apart.
fn replace_array(module: &mut Module, array: GlobalId, elements: &[GlobalId]) {
    let address = module.address(array);
    let ty = module.globals[array].ty;
    for id in module.functions.keys() {
        let function = &mut module.functions[id];
        if !function.insts.keys().any(|inst| function.operands(inst).contains(&address)) {
            continue;
        }
        let mut function = std::mem::replace(function, Function::new(function.name, function.span, TypeId::VOID));
        let code = std::mem::take(&mut function.regions[Function::BODY].insts);
        let mut builder = Builder::new(module, function);
        let copy = builder.variable(ty);
        let resources = gather(&mut builder, ty, &mut elements.iter());
        builder.store(copy, resources);
        let mut function = builder.function;
        function.regions[Function::BODY].insts.extend(code);
        function.replace_uses(|value| if value == address { copy } else { value });
        module.functions[id] = function;
    }
}

/// A value of type `ty` that is made of the next of `elements`.
fn gather(builder: &mut Builder, ty: TypeId, elements: &mut std::slice::Iter<GlobalId>) -> Value {
    if let Type::Array(element, Some(length)) = builder.module.types[ty] {
        let parts: Values = (0..length).map(|_| gather(builder, element, elements)).collect();
        return builder.emit(Op::Construct, ty, &parts);
    }
    let address = builder.module.address(*elements.next().expect("each element has a global"));
    builder.load(address)
}
