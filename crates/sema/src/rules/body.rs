//! What a shader's own body may do with its mesh outputs and its ray payloads.

use super::Rules;
use crate::*;
use hlslc_ir::{Op, Stage};

const MESH_OUTPUTS: Qualifiers = Qualifiers::VERTICES.union(Qualifiers::INDICES).union(Qualifiers::PRIMITIVES);

pub(super) fn check<'a>(rules: &mut Rules<'a>, function: &'a Function) {
    let Some(body) = function.body else { return };
    let program = rules.program;
    if rules.parameters(function).any(is_mesh_output) {
        program.visit_expressions(body, &mut |value| check_mesh_reads(rules, value));
    }
    if !rules.options.has_payload_qualifiers || rules.options.profile.stage.is_some() {
        return;
    }
    match function.declared_stage(rules.names) {
        Some(Stage::RayGeneration) => {}
        Some(Stage::Miss | Stage::ClosestHit | Stage::AnyHit) => {
            if let Some(payload) = rules.parameters(function).next() {
                check_payload(rules, payload);
            }
        }
        _ => return,
    }
    program.visit_expressions(body, &mut |value| check_traces(rules, value));
}

fn is_mesh_output(variable: &Variable) -> bool {
    variable.storage == Storage::Parameter(Passing::Out) && variable.annotations.qualifiers.intersects(MESH_OUTPUTS)
}

/// Looks through an expression whose value is used.
fn check_mesh_reads(rules: &mut Rules, value: ExprId) {
    let Program { bodies, variables, functions, types, .. } = rules.program;
    let Expr { kind, ty, span } = bodies.exprs[value];
    match kind {
        ExprKind::Assign { place, value } | ExprKind::Update { place, value, .. } => {
            check_subscripts(rules, place);
            check_mesh_reads(rules, value);
        }
        ExprKind::Call(function, arguments) => {
            for (&argument, &parameter) in bodies.expr_list(arguments).iter().zip(&functions[function].parameters) {
                match variables[parameter].storage {
                    Storage::Parameter(Passing::In) => check_mesh_reads(rules, argument),
                    _ => check_subscripts(rules, argument),
                }
            }
        }
        // Like DXC, this refuses a whole element, and leaves a part of one to the target.
        ExprKind::Index(array, _) if matches!(bodies.exprs[array].kind, ExprKind::Variable(id) if is_mesh_output(&variables[id])) =>
        {
            let is_number = types.as_numeric(ty).is_some();
            rules.require(!is_number, span, "a mesh shader's outputs", "cannot be read");
        }
        ExprKind::Index(..) | ExprKind::Field(..) | ExprKind::Swizzle(..) => check_subscripts(rules, value),
        _ => bodies.operands(value, |operand| check_mesh_reads(rules, operand)),
    }
}

/// Looks through a place that is not itself read.
fn check_subscripts(rules: &mut Rules, place: ExprId) {
    match rules.program.bodies.exprs[place].kind {
        ExprKind::Index(base, index) => {
            check_subscripts(rules, base);
            check_mesh_reads(rules, index);
        }
        ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => check_subscripts(rules, base),
        _ => check_mesh_reads(rules, place),
    }
}

fn check_traces(rules: &mut Rules, value: ExprId) {
    let Program { bodies, variables, functions, .. } = rules.program;
    if let ExprKind::Call(function, arguments) = bodies.exprs[value].kind
        && matches!(functions[function].alias, Some(Op::TraceRay | Op::HitTrace | Op::HitInvoke))
        && let Some(&payload) = bodies.expr_list(arguments).last()
        && let ExprKind::Variable(id) = bodies.exprs[payload].kind
    {
        check_payload(rules, &variables[id]);
    }
    bodies.operands(value, |operand| check_traces(rules, operand));
}

fn check_payload(rules: &mut Rules, payload: &Variable) {
    if let Type::Struct(id) = rules.program.types[payload.ty] {
        let is_marked = rules.program.types.structs[id].attributes.has(AttributeKind::RayPayload);
        let rule = "needs the attribute 'raypayload', or else -disable-payload-qualifiers";
        rules.require(is_marked, payload.span, "the struct of this payload", rule);
    }
}
