//! A work-graph node's attributes, input and outputs.

use crate::body::Body;
use crate::context::Context;
use crate::value::Place;
use hlslc_ir::{Node, NodeId, NodeLaunch, NodePort, Op, Shape};
use hlslc_sema::{self as sema, AttributeKind, Attributes, Qualifiers, Variable};

fn named(attributes: &Attributes, kind: AttributeKind) -> Option<NodeId> {
    attributes.get(kind).and_then(|attribute| Some((attribute.text(0)?, attribute.integer(1).unwrap_or(0))))
}

fn integer(attributes: &Attributes, kind: AttributeKind) -> Option<u32> {
    attributes.get(kind)?.integer(0)
}

/// A node without its ports.
pub fn read(context: &Context, function: &sema::Function) -> Node {
    let attributes = &function.annotations.attributes;
    let grid = |kind| attributes.get(kind).map(|grid| [0, 1, 2].map(|axis| grid.integer(axis).unwrap_or(1)));
    let launch = named(attributes, AttributeKind::NodeLaunch).map(|(name, _)| context.names.name(name));
    let launches = [("coalescing", NodeLaunch::Coalescing), ("thread", NodeLaunch::Thread)];
    let launch = launches.into_iter().find(|(name, _)| launch.is_some_and(|launch| name.eq_ignore_ascii_case(launch)));
    Node {
        launch: launch.map_or(NodeLaunch::Broadcasting, |(_, launch)| launch),
        id: named(attributes, AttributeKind::NodeId).unwrap_or((function.name, 0)),
        is_program_entry: attributes.has(AttributeKind::NodeIsProgramEntry),
        root_arguments_index: integer(attributes, AttributeKind::NodeRootArgumentsIndex),
        shares_input_of: named(attributes, AttributeKind::NodeShareInputOf),
        dispatch_grid: grid(AttributeKind::NodeDispatchGrid),
        max_dispatch_grid: grid(AttributeKind::NodeMaxDispatchGrid),
        max_recursion_depth: integer(attributes, AttributeKind::NodeMaxRecursionDepth),
        input: None,
        outputs: Vec::new(),
    }
}

/// Adds the port that a parameter of `function` is, and gives its handle.
pub fn bind(body: &mut Body, node: &mut Node, function: &sema::Function, parameter: &Variable) -> Option<Place> {
    let program = body.context.program;
    let object = |parameter: &Variable| match program.types[parameter.ty] {
        sema::Type::Object(object) => Some(object),
        _ => None,
    };
    let is_output = |parameter: &&Variable| object(parameter).is_some_and(|it| it.kind.shape() == Shape::NodeOutput);
    let record =
        object(parameter).filter(|it| matches!(it.kind.shape(), Shape::NodeRecord | Shape::NodeOutput))?.element;
    let mut outputs = function.parameters.iter().map(|&id| &program.variables[id]).filter(is_output);
    let attributes = &parameter.annotations.attributes;
    let sharer = named(attributes, AttributeKind::MaxRecordsSharedWith);
    let is_unbounded = attributes.has(AttributeKind::UnboundedSparseNodes);
    let port = NodePort {
        span: parameter.span,
        ty: body.ty(parameter.ty),
        id: named(attributes, AttributeKind::NodeId).unwrap_or((parameter.name, 0)),
        max_records: integer(attributes, AttributeKind::MaxRecords),
        shares_records_with: sharer.and_then(|(name, _)| outputs.position(|it| it.name == name)).map(|at| at as u32),
        array_size: if is_unbounded { Some(u32::MAX) } else { integer(attributes, AttributeKind::NodeArraySize) },
        allows_sparse_nodes: is_unbounded || attributes.has(AttributeKind::AllowSparseNodes),
        is_globally_coherent: parameter.annotations.qualifiers.contains(Qualifiers::GLOBALLY_COHERENT),
        tracks_sharing: matches!(program.types[record], sema::Type::Struct(id)
            if program.types.structs[id].attributes.has(AttributeKind::NodeTrackInputSharing)),
        dispatch_grid: dispatch_grid(body, record).unwrap_or_default(),
    };
    let (op, number) =
        if is_output(&parameter) { (Op::NodeOutput, node.outputs.len() as u32) } else { (Op::NodeInput, 0) };
    let handle = body.emit.emit_with(op, port.ty, number, &[]);
    match op {
        Op::NodeOutput => node.outputs.push(port),
        _ => node.input = Some(port),
    }
    Some(Place::Value(handle))
}

/// The members that lead to the field with `SV_DispatchGrid`.
fn dispatch_grid(body: &mut Body, record: sema::TypeId) -> Option<Vec<u32>> {
    let types = &body.context.program.types;
    let sema::Type::Struct(id) = types[record] else { return None };
    let ty = body.ty(record);
    (0..).zip(&types.structs[id].fields).find_map(|(index, field)| {
        let semantic = field.annotations.semantic.map(|(name, _)| body.context.names.name(name));
        let is_grid = semantic.is_some_and(|name| name.eq_ignore_ascii_case("SV_DispatchGrid"));
        let mut path = if is_grid { Vec::new() } else { dispatch_grid(body, field.ty)? };
        path.insert(0, body.context.types.slot(ty, index).member);
        Some(path)
    })
}
