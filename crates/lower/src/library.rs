//! What a library offers: its exports and, for Direct3D's ray-tracing runtime, subobjects and who may touch a
//! payload's fields.

use crate::body::constant_value;
use crate::context::Context;
use crate::error::Error;
use hlslc_ir::{Constant, Module, RayPayload, Subobject, SubobjectKind};
use hlslc_sema::{self as sema, AttributeKind, ExprKind, PayloadStages, Program, Variable};
use hlslc_source::{Code, Diagnostic, Interner, Span, sym};

/// Keeps the roots that `list` names. It is the text of `-exports`: entries such as `name` or `first,second=original`,
/// separated by semicolons.
pub fn select_exports(program: &mut Program, list: &str, names: &mut Interner) -> Result<(), Diagnostic> {
    let offered = std::mem::take(&mut program.roots);
    for entry in list.split(';').map(str::trim).filter(|entry| !entry.is_empty()) {
        let (aliases, original) = entry.split_once('=').unwrap_or((entry, entry));
        let name = names.get(original.trim());
        let overloads: Vec<_> =
            offered.iter().copied().filter(|&id| Some(program.functions[id].name) == name).collect();
        if overloads.is_empty() {
            let message = format!("-exports names '{original}', which the library does not export");
            return Err(Diagnostic::error(Span::NONE, message).with_code(Code::Options));
        }
        for (id, alias) in overloads.into_iter().flat_map(|id| aliases.split(',').map(move |alias| (id, alias))) {
            let renamed = sema::Function { name: names.intern(alias.trim()), ..program.functions[id].clone() };
            program.roots.push(program.functions.push(renamed));
        }
    }
    Ok(())
}

pub fn declare(context: &mut Context, module: &mut Module) {
    let program = context.program;
    for variable in program.globals.iter().map(|&id| &program.variables[id]) {
        let sema::Type::Struct(id) = program.types[variable.ty] else { continue };
        let structure = &program.types.structs[id];
        if structure.attributes.has(AttributeKind::Subobject) {
            match subobject(context, module, variable, &context.name(structure.name)) {
                Some(kind) => module.subobjects.push(Subobject { name: variable.name, span: variable.span, kind }),
                None => {
                    context.fail(variable.span, Error::Rule("a subobject", "needs a list of constants as its value"))
                }
            }
        }
    }
    for (id, structure) in program.types.structs.iter().filter(|(_, it)| it.attributes.has(AttributeKind::RayPayload)) {
        let ty = context.types.structure(&mut module.types, id);
        module.ray_payloads.push(RayPayload { ty, access: structure.fields.iter().map(access).collect() });
    }
}

fn access(field: &sema::Field) -> u32 {
    let stages = [PayloadStages::CALLER, PayloadStages::CLOSEST_HIT, PayloadStages::MISS, PayloadStages::ANY_HIT];
    let bits = |stage| {
        let has = |stages: Option<PayloadStages>| u32::from(stages.is_some_and(|stages| stages.contains(stage)));
        has(field.annotations.payload_reads) | has(field.annotations.payload_writes) << 1
    };
    stages.into_iter().rfold(0, |access, stage| access << 4 | bits(stage))
}

fn subobject(context: &mut Context, module: &mut Module, variable: &Variable, kind: &str) -> Option<SubobjectKind> {
    let bodies = &context.program.bodies;
    let ExprKind::Construct(operands) = bodies.exprs[variable.initializer?].kind else { return None };
    let mut numbers = Vec::new();
    let mut texts = Vec::new();
    for &operand in bodies.expr_list(operands) {
        let value = constant_value(context, module, operand)?;
        match *module.constants.get(value)? {
            Constant::Scalar(bits) => numbers.push(bits as u32),
            Constant::Text(text) => texts.push(text),
            _ => return None,
        }
    }
    Some(match (kind, numbers.as_slice(), texts.as_slice()) {
        ("StateObjectConfig", &[flags], []) => SubobjectKind::StateObjectConfig { flags },
        ("GlobalRootSignature", [], &[text]) => SubobjectKind::GlobalRootSignature(text),
        ("LocalRootSignature", [], &[text]) => SubobjectKind::LocalRootSignature(text),
        ("SubobjectToExportsAssociation", [], &[subobject, list]) if subobject != sym::EMPTY => {
            let list = context.name(list);
            let exports = list.split(';').filter(|name| !name.is_empty()).map(|name| context.names.intern(name));
            SubobjectKind::Association { subobject, exports: exports.collect() }
        }
        ("RaytracingShaderConfig", &[payload_bytes, attribute_bytes], []) => {
            SubobjectKind::ShaderConfig { payload_bytes, attribute_bytes }
        }
        (_, &[recursion_depth, ref flags @ ..], []) => {
            SubobjectKind::PipelineConfig { recursion_depth, flags: flags.first().copied() }
        }
        (_, [], &[any_hit, closest_hit, ref intersection @ ..]) if kind.ends_with("HitGroup") => {
            SubobjectKind::HitGroup { any_hit, closest_hit, intersection: intersection.first().copied() }
        }
        _ => return None,
    })
}
