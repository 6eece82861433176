//! Recognises entry points by their attributes and semantics.

use hlslc::{Analysis, Output, Stage};
use hlslc_sema::{Annotations, AttributeKind, Function, Passing, Storage, Type, TypeId};

/// Those of the shader `file`, each with the start of its profile. A file that defines none may get them from a header.
pub(super) fn find(file: &str, output: &Output) -> Vec<(String, &'static str)> {
    let Some(analysis) = &output.analysis else { return Vec::new() };
    let file_of = |function: &Function| Some(output.sources.file(output.sources.resolve(function.span)?.file));
    let mut own = Vec::new();
    let mut included = Vec::new();
    for function in analysis.program.functions.values().filter(|it| !it.has_this && !it.is_library) {
        let (Some((name, mut kind)), Some(home)) = (entry_point(analysis, function), file_of(function)) else {
            continue;
        };
        // Nothing else tells an amplification shader from a compute shader.
        if kind == "cs" && analysis.program.functions.values().any(|it| analysis.names.name(it.name) == "DispatchMesh")
        {
            kind = "as";
        }
        if home.name == file {
            own.push((name.to_owned(), kind));
        } else if name == "main" {
            included.push((name.to_owned(), kind));
        }
    }
    let mut found = if own.is_empty() { included } else { own };
    found.dedup();
    found
}

/// Its name and the start of its profile, if `function` looks like an entry point.
fn entry_point<'a>(analysis: &'a Analysis, function: &Function) -> Option<(&'a str, &'static str)> {
    let Analysis { program, names, .. } = analysis;
    let name = names.name(function.name);
    let has = |kind| function.annotations.attributes.has(kind);
    let parameters = || function.parameters.iter().map(|&id| &program.variables[id]);
    let mut outputs = semantics(analysis, function.result, &function.annotations);
    for parameter in parameters().filter(|it| matches!(it.storage, Storage::Parameter(Passing::Out | Passing::InOut))) {
        outputs.extend(semantics(analysis, parameter.ty, &parameter.annotations));
    }
    let writes = |prefix: &str| outputs.iter().any(|semantic| semantic.starts_with(prefix));
    // A helper may take or return an entry point's struct, but seldom has semantics on all that it takes.
    let has_inputs = parameters().all(|it| !semantics(analysis, it.ty, &it.annotations).is_empty());
    let kind = match function.declared_stage(names) {
        Some(
            Stage::RayGeneration
            | Stage::Intersection
            | Stage::AnyHit
            | Stage::ClosestHit
            | Stage::Miss
            | Stage::Callable
            | Stage::Node,
        ) => {
            return Some(("main", "lib"));
        }
        _ if has(AttributeKind::PatchConstantFunction) => "hs",
        _ if has(AttributeKind::Domain) => "ds",
        _ if has(AttributeKind::MaxVertexCount) => "gs",
        _ if has(AttributeKind::OutputTopology) => "ms",
        Some(Stage::Amplification) => "as",
        // The attribute is allowed, and means nothing, on a helper.
        _ if has(AttributeKind::NumThreads) && matches!(program.types[function.result], Type::Void) => "cs",
        Some(Stage::Vertex) => "vs",
        Some(Stage::Pixel) => "ps",
        _ if !has_inputs => return None,
        _ if ["sv_target", "sv_depth", "sv_coverage", "sv_stencilref"].into_iter().any(writes) => "ps",
        _ if writes("sv_position") => "vs",
        _ if name == "main" => {
            if outputs.is_empty() {
                "ps"
            } else {
                "vs"
            }
        }
        _ => return None,
    };
    Some((name, kind))
}

/// In lower case.
fn semantics(analysis: &Analysis, ty: TypeId, annotations: &Annotations) -> Vec<String> {
    let types = &analysis.program.types;
    match (annotations.semantic, types[types.innermost(ty)]) {
        (Some((semantic, _)), _) => vec![analysis.names.name(semantic).to_lowercase()],
        (None, Type::Struct(id)) => types.structs[id]
            .fields
            .iter()
            .flat_map(|field| semantics(analysis, field.ty, &field.annotations))
            .collect(),
        (None, _) => Vec::new(),
    }
}
