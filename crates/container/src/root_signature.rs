//! Checks a finished shader against the root signature in its container.

use hlslc_root_signature::{Class, Visibility, check_serialized};
use hlslc_source::Span;

use crate::Container;
use crate::entry::stage;
use crate::reflection::{Binding, Reflection, input};

/// Fails with a line for each resource that the root signature does not bind as the shader needs.
pub fn check_root_signature(container: &Container) -> Result<(), String> {
    let serialized = container.part(b"RTS0").ok_or("the container has no root signature")?;
    let faults = if container.part(b"DXIL").is_none() {
        check_serialized(serialized, Visibility::All, [])
    } else {
        let Reflection::Shader(shader) = Reflection::of_container(container).map_err(|error| error.to_string())? else {
            return Err("a library cannot have a root signature of its own".into());
        };
        let bindings = shader.resources.bindings.iter().map(|(name, binding)| requirement(name, binding));
        check_serialized(serialized, visibility(shader.version >> 16), bindings)
    };
    let messages: Vec<_> = faults.into_iter().map(|fault| fault.message).collect();
    if messages.is_empty() { Ok(()) } else { Err(messages.join("\n")) }
}

fn visibility(kind: u32) -> Visibility {
    match kind {
        stage::PIXEL => Visibility::Pixel,
        stage::VERTEX => Visibility::Vertex,
        stage::GEOMETRY => Visibility::Geometry,
        stage::HULL => Visibility::Hull,
        stage::DOMAIN => Visibility::Domain,
        stage::MESH => Visibility::Mesh,
        stage::AMPLIFICATION => Visibility::Amplification,
        _ => Visibility::All,
    }
}

fn requirement<'a>(name: &'a str, binding: &Binding) -> hlslc_root_signature::Binding<'a> {
    let (class, needs_table) = match binding.input {
        input::CONSTANT_BUFFER => (Class::Cbv, false),
        input::SAMPLER => (Class::Sampler, true),
        input::STRUCTURED | input::RAW | input::ACCELERATION_STRUCTURE => (Class::Srv, false),
        input::TEXTURE | input::TEXTURE_BUFFER => (Class::Srv, true),
        input::WRITABLE_STRUCTURED | input::WRITABLE_RAW => (Class::Uav, false),
        _ => (Class::Uav, true),
    };
    let last = match binding.count {
        0 | u32::MAX => u32::MAX,
        count => binding.first_register.saturating_add(count - 1),
    };
    let Binding { space, first_register: first, .. } = *binding;
    hlslc_root_signature::Binding { name, span: Span::NONE, class, space, first, last, needs_table }
}
