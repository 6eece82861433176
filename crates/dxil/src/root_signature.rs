//! Finds an entry point's root signature, and checks the shader against it.

use hlslc_ir::{EntryPoint, Module, RegisterClass, Stage, Subobject, SubobjectKind};
use hlslc_root_signature::{Binding, Cache, Class, RootSignature, Scope, Version, Visibility};
use hlslc_source::{Diagnostic, Interner, Span};

use crate::Options;
use crate::container::root_signature_container;
use crate::shader::{BoundResource, ResourceShape};

fn version(is_1_0: bool) -> Version {
    if is_1_0 { Version::V1_0 } else { Version::V1_1 }
}

/// The container for a `rootsig_1_0` or `rootsig_1_1` profile, from the text of the macro at `span`.
pub fn compile_root_signature(text: &str, span: Span, is_1_0: bool) -> Result<Vec<u8>, Diagnostic> {
    let signature = RootSignature::parse(text, span, version(is_1_0), Scope::Either)?;
    Ok(root_signature_container(&signature.serialize()))
}

/// The serialised root signature of `entry`. `None` if it has none, or `diagnostics` got an error.
pub fn serialize(
    module: &Module,
    entry: &EntryPoint,
    resources: &[BoundResource],
    options: &Options,
    cache: &Cache,
    names: &Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<u8>> {
    let (text, span, scope) = match (&options.root_signature, entry.root_signature) {
        (Some((text, span)), _) => (text.as_str(), *span, Scope::Either),
        (None, Some((text, span))) => (names.name(text), span, Scope::Global),
        (None, None) => return None,
    };
    let signature = cache.compile(text, span, version(options.root_signature_1_0), scope);
    let signature = signature.map_err(|error| diagnostics.push(error)).ok()?;
    // A library's registers may still change when it is linked.
    if options.profile.stage.is_some() {
        let bindings = resources.iter().map(|resource| binding(module, resource));
        diagnostics.extend(signature.check_shader(span, visibility(entry.stage), bindings));
    }
    Some(signature.serialized.clone())
}

/// The serialised root signature of each of the module's subobjects; empty for those of other kinds.
pub fn serialize_subobjects(
    module: &Module,
    options: &Options,
    names: &Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Vec<u8>> {
    let serialize = |subobject: &Subobject| {
        let (text, scope) = match subobject.kind {
            SubobjectKind::GlobalRootSignature(text) => (text, Scope::Global),
            SubobjectKind::LocalRootSignature(text) => (text, Scope::Local),
            _ => return Vec::new(),
        };
        let signature =
            RootSignature::parse(names.name(text), subobject.span, version(options.root_signature_1_0), scope);
        signature.map(|signature| signature.serialize()).map_err(|error| diagnostics.push(error)).unwrap_or_default()
    };
    module.subobjects.iter().map(serialize).collect()
}

fn visibility(stage: Stage) -> Visibility {
    match stage {
        Stage::Vertex => Visibility::Vertex,
        Stage::Hull => Visibility::Hull,
        Stage::Domain => Visibility::Domain,
        Stage::Geometry => Visibility::Geometry,
        Stage::Pixel => Visibility::Pixel,
        Stage::Amplification => Visibility::Amplification,
        Stage::Mesh => Visibility::Mesh,
        _ => Visibility::All,
    }
}

fn binding<'a>(module: &Module, resource: &'a BoundResource) -> Binding<'a> {
    use ResourceShape::{AccelerationStructure, ConstantBuffer, RawBuffer, StructuredBuffer};
    let BoundResource { binding: registers, properties, .. } = resource;
    let is_plain = matches!(properties.shape, AccelerationStructure | ConstantBuffer | RawBuffer | StructuredBuffer);
    Binding {
        name: &resource.name,
        span: module.globals[registers.global].span,
        class: match registers.class {
            RegisterClass::ShaderResource => Class::Srv,
            RegisterClass::UnorderedAccess => Class::Uav,
            RegisterClass::ConstantBuffer => Class::Cbv,
            RegisterClass::Sampler => Class::Sampler,
        },
        space: registers.space,
        first: registers.first,
        last: registers.last(),
        needs_table: !is_plain || properties.has_counter,
    }
}
