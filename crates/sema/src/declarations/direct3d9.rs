//! What shaders for Direct3D 9 do: they write to uniforms, and their position has the semantic `POSITION`.

use super::Context;
use crate::error::Warning;
use crate::*;
use hlslc_ir::Stage;

/// Runs once it is known what the roots reach.
pub(super) fn finish(cx: &mut Context) {
    if cx.options().is_backward_compatible {
        cx.db.program.has_direct3d9_semantics = true;
        copy_written_uniforms(&mut cx.db.program);
    } else if cx.options().profile.stage == Some(Stage::Vertex)
        && let [root] = cx.program.roots[..]
        && let Some((semantic, span)) = cx.program.functions[root].annotations.semantic
        && ["POSITION", "POSITION0"].iter().any(|old| old.eq_ignore_ascii_case(cx.names().name(semantic)))
    {
        cx.warn(span, Warning::OldPosition(semantic));
    }
}

/// Makes each uniform that is written a static, which starts as a copy of a new uniform that takes its place.
fn copy_written_uniforms(program: &mut Program) {
    // From the end, so that an insertion moves none of those still to come.
    for at in (0..program.globals.len()).rev() {
        let id = program.globals[at];
        let original = program.variables[id].clone();
        if !matches!(original.storage, Storage::Uniform(_)) || !original.is_modified {
            continue;
        }
        let Variable { ty, span, .. } = original;
        let uniform = program.variables.push(Variable { is_modified: false, ..original });
        let copy = &mut program.variables[id];
        copy.storage = Storage::Static;
        copy.annotations = Annotations::default();
        copy.initializer = Some(program.bodies.exprs.push(Expr { kind: ExprKind::Variable(uniform), ty, span }));

        program.globals.insert(at, uniform);
        if let Some(owners) = program.uniform_owners.remove(&id) {
            program.uniform_owners.insert(uniform, owners);
        }
        for block in program.blocks.values_mut() {
            block.position += usize::from(block.position > at);
            block.members.iter_mut().filter(|member| **member == id).for_each(|member| *member = uniform);
        }
    }
}
