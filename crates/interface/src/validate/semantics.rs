//! The rules for an entry point's inputs and outputs.

use super::Validator;
use hlslc_ir::{
    EntryPoint, Global, GlobalId, Interpolation, Role, Scalar, SignaturePoint, StageVariable, SystemValue, Type,
};
use hlslc_source::{Code, Diagnostic, sym};
use std::ops::Range;

/// An input or an output, for one vertex or primitive.
struct Subject<'a> {
    global: &'a Global,
    variable: &'a StageVariable,
    semantic: &'a str,
    scalar: Scalar,
    /// In each of its registers.
    components: u32,
    /// The semantic indices that it takes.
    indices: Range<u32>,
}

pub fn check(validator: &mut Validator, entry: &EntryPoint) {
    for globals in [&entry.inputs, &entry.outputs] {
        let mut earlier = Vec::with_capacity(globals.len());
        for &global in globals {
            let Some(subject) = Subject::new(validator, global) else { continue };
            if let Some(problem) = subject.interpolation_problem(validator.is_direct3d()) {
                let message = format!("'{}' {problem}", validator.names.name(subject.global.name));
                validator.report(subject.global.span, Code::Semantic, message);
            }
            check_semantic(validator, &subject);
            if subject.variable.is_unmatched {
                let message = format!("the hull shader's control points have no '{}' of this type", subject.semantic);
                validator.report(subject.variable.semantic_span, Code::Semantic, message);
                continue;
            }
            check_conflicts(validator, &subject, &earlier);
            earlier.push(subject);
        }
    }
}

impl<'a> Subject<'a> {
    /// `None` for a built-in whose type is spelt out in SPIR-V.
    fn new(validator: &Validator<'a>, id: GlobalId) -> Option<Self> {
        let module = validator.module;
        let types = &validator.module.types;
        let global = &module.globals[id];
        let variable = module.stage_variable(id);
        let ty = module.stage_type(id);
        let (scalar, components) = match types[types.innermost(ty)] {
            Type::Scalar(scalar) => (scalar, 1),
            Type::Vector(scalar, length) => (scalar, length.into()),
            Type::Matrix { scalar, rows, columns } => (scalar, global.order.lines(rows, columns).1),
            _ => return None,
        };
        let first = variable.semantic_index;
        let indices = first..first.saturating_add(types.line_count(ty, global.order));
        Some(Self { global, variable, semantic: validator.names.name(variable.semantic), scalar, components, indices })
    }

    fn interpolation_problem(&self, is_direct3d: bool) -> Option<&'static str> {
        let StageVariable { point, interpolation, .. } = *self.variable;
        let is_smooth = !interpolation.is_empty() && !interpolation.contains(Interpolation::FLAT);
        // On Vulkan only the pixel shader's modifiers count.
        let counts = if is_direct3d { point.is_interpolated() } else { point == SignaturePoint::PixelIn };
        match point {
            _ if !is_smooth => None,
            SignaturePoint::MeshPrimitiveOut => Some("is a primitive's value, so it cannot be interpolated"),
            _ if counts && !self.scalar.is_float() => Some("is not a float, so it cannot be interpolated"),
            _ => None,
        }
    }

    /// Vulkan converts a built-in to the declared type. In a Direct3D signature it must have the pipeline's own.
    fn direct3d_type(&self, value: SystemValue, role: Role) -> Option<&'static str> {
        use SystemValue::*;
        let is_flat = self.variable.interpolation.contains(Interpolation::FLAT);
        let (fits, wanted) = match value {
            CullPrimitive => (self.scalar == Scalar::Bool, "a bool"),
            _ if role == Role::Unlisted => (true, ""),
            IsFrontFace => (matches!(self.scalar, Scalar::Bool | Scalar::U32 | Scalar::I32), "a bool or a uint"),
            Coverage => (matches!(self.scalar, Scalar::Bool | Scalar::U32), "a uint"),
            TessFactor | InsideTessFactor => (self.components == 1, "a float or an array of floats"),
            Position | Barycentrics => (!is_flat, "interpolated"),
            Target => (true, ""),
            _ => (!self.scalar.is_signed(), "a uint"),
        };
        (!fits).then_some(wanted)
    }
}

fn check_semantic(validator: &mut Validator, subject: &Subject) {
    let Subject { global, variable, semantic, .. } = *subject;
    let point = variable.point;
    let span = variable.semantic_span;
    let value = SystemValue::from_name(semantic);
    if value.is_none() && SystemValue::is_reserved(semantic) {
        return validator.report(span, Code::Semantic, format!("'{semantic}' is not a system value"));
    }
    if variable.is_vulkan_builtin() {
        return;
    }
    if variable.semantic == sym::EMPTY {
        let message = format!("'{}' passes between stages, so it needs a semantic", validator.names.name(global.name));
        return validator.report(global.span, Code::Semantic, message);
    }
    let Some(role) = point.role(value) else {
        let message = format!("the semantic '{semantic}' is invalid on {}", point.description());
        return validator.report(span, Code::Semantic, message);
    };
    let Some(value) = variable.system_value else { return };
    let rules = value.rules();
    validator.require_model(span, semantic, rules.least_model);
    let wanted = match rules.ty.admits(subject.scalar, subject.components) {
        true => subject.direct3d_type(value, role).filter(|_| validator.is_direct3d()),
        false => Some(rules.ty.description()),
    };
    if let Some(wanted) = wanted {
        validator.report(span, Code::Semantic, format!("'{semantic}' must be {wanted}"));
    } else if subject.indices.end.saturating_sub(1) > rules.highest_index {
        let message = format!("the index of '{semantic}' must be at most {}", rules.highest_index);
        validator.report(span, Code::Semantic, message);
    }
}

/// Reports the first of `earlier` that cannot be in one signature with `subject`.
fn check_conflicts(validator: &mut Validator, subject: &Subject, earlier: &[Subject]) {
    use SystemValue::*;
    let variable = subject.variable;
    let is_direct3d = validator.is_direct3d();
    if variable.point.is_supplied() || variable.semantic == sym::EMPTY {
        return;
    }
    let lacks_perspective = |it: &Subject| it.variable.interpolation.contains(Interpolation::NO_PERSPECTIVE);
    for other in
        earlier.iter().filter(|it| (it.variable.point, it.variable.stream) == (variable.point, variable.stream))
    {
        // On Vulkan an array has locations to itself, and takes only its first semantic index.
        let shares_index = match is_direct3d {
            true => subject.indices.start < other.indices.end && other.indices.start < subject.indices.end,
            false => subject.indices.start == other.indices.start,
        };
        let is_exclusive = match (variable.system_value, other.variable.system_value) {
            (Some(Depth | DepthLessEqual | DepthGreaterEqual), Some(Depth | DepthLessEqual | DepthGreaterEqual)) => {
                true
            }
            (Some(Coverage), Some(InnerCoverage)) | (Some(InnerCoverage), Some(Coverage)) => is_direct3d,
            (Some(Barycentrics), Some(Barycentrics)) => lacks_perspective(subject) == lacks_perspective(other),
            _ => false,
        };
        let written = |it: &Subject| format!("{}{}", it.semantic, it.indices.start);
        let message = if shares_index && subject.semantic.eq_ignore_ascii_case(other.semantic) {
            format!("the semantic '{}' is used more than once", written(subject))
        } else if is_exclusive {
            format!("the semantic '{}' cannot be used with '{}'", written(subject), written(other))
        } else {
            continue;
        };
        let error = Diagnostic::error(variable.semantic_span, message).with_code(Code::Semantic);
        return validator.diagnostics.push(error.with_note(other.variable.semantic_span, "also used here"));
    }
}
