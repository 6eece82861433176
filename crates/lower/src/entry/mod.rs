//! Entry points: the wrappers that connect the author's functions to the pipeline.

mod modes;
mod node;
mod parameters;
mod signature;

use crate::body::{self, Body};
use crate::context::{Context, Root};
use crate::inline_spirv::{note_needs, note_types};
use crate::mangle::{link_name, shared_link_name};
use hlslc_ir::{EntryPoint, Export, Function, Module, Stage, Storage, TypeId, Value};
use hlslc_sema::{self as sema, Argument, AttributeKind};
use parameters::{Interface, Parameters};
use std::mem::take;

pub fn lower(context: &mut Context, module: &mut Module, id: sema::FunctionId) {
    let function = &context.program.functions[id];
    let attributes = &function.annotations.attributes;
    let Some(stage) = context.options.profile.stage.or(function.declared_stage(context.names)) else {
        return export(context, module, id);
    };
    note_needs(context, attributes);
    let node = (stage == Stage::Node).then(|| node::read(context, function).into());
    let mut interface = Interface::new(stage, modes::read(context, function, stage), node);
    let patch_source = attributes.get(AttributeKind::PatchConstantFunction).and_then(|attribute| {
        attribute.arguments.iter().find_map(|&argument| match argument {
            Argument::Function(id) if stage == Stage::Hull => Some(id),
            _ => None,
        })
    });
    let main = wrapper(context, module, id, &mut interface, |body, interface| {
        Parameters::new(body, interface, false).call(id);
    });
    let patch_function = patch_source.map(|source| {
        let root = wrapper(context, module, source, &mut interface, |body, interface| {
            Parameters::new(body, interface, true).call(source)
        });
        module.functions[root].link_name = link_name(context, &context.program.functions[source]);
        root
    });
    note_types(context);
    let Interface { mut signature, modes, payloads, node, .. } = interface;
    for builtin in take(&mut context.builtins) {
        let is_input = matches!(module.globals[builtin].storage, Storage::Input(_));
        if is_input { &mut signature.inputs } else { &mut signature.outputs }.push(builtin);
    }
    let is_ray_tracing = {
        use Stage::*;
        matches!(stage, RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable)
    };
    module.entry_points.push(EntryPoint {
        name: function.name,
        span: function.span,
        stage,
        function: main,
        inputs: signature.inputs,
        outputs: signature.outputs,
        modes,
        root_signature: attributes
            .0
            .iter()
            .rfind(|it| it.kind == AttributeKind::RootSignature)
            .and_then(|at| Some((at.text(0)?, at.span))),
        patch_function,
        payloads,
        link_name: if is_ray_tracing { link_name(context, function) } else { function.name },
        node,
        spirv: take(&mut context.spirv),
    });
}

fn wrapper(
    context: &mut Context,
    module: &mut Module,
    source: sema::FunctionId,
    interface: &mut Interface,
    fill: impl FnOnce(&mut Body, &mut Interface),
) -> hlslc_ir::FunctionId {
    let source = &context.program.functions[source];
    let id = body::reserve_function(module, source.name, source.span);
    context.root = Root::new(id);
    let mut body = Body::new(context, module, Function::new(source.name, source.span, TypeId::VOID));
    body::reach_statics_with_effects(&mut body);
    fill(&mut body, interface);
    let function = body.finish(Value::ABSENT);
    body::complete_root(context, module, function);
    id
}

fn export(context: &mut Context, module: &mut Module, source: sema::FunctionId) {
    let function = &context.program.functions[source];
    let id = body::reserve_function(module, function.name, function.span);
    context.root = Root { is_export: true, ..Root::new(id) };
    let lowered = body::lower_function(context, module, source);
    body::complete_root(context, module, lowered);
    note_types(context);
    let link_name = shared_link_name(context, module, function);
    module.exports.push(Export {
        function: id,
        link_name,
        statics: take(&mut context.root.persistent),
        spirv: take(&mut context.spirv),
    });
}
