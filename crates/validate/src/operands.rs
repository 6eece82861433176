//! What an op's operands must be, beyond their types: where a pointer leads, and which values are constants.

use crate::{Broken, Checked, Site, forbid};
use hlslc_ir::{Access, Family, Interpolation, Op, Stage, Storage, Type, Value};
use hlslc_source::Code;

/// Who may write the memory behind a pointer.
#[derive(PartialEq, Eq)]
enum Writers {
    Nobody,
    ThisInvocation,
    /// Several invocations, so that an atomic means something.
    Many,
}

pub fn check(site: &Site) -> Checked {
    let op = site.function.insts[site.id].op;
    match (op, site.function.operands(site.id)) {
        (Op::Store, &[pointer, _]) if writers(site, pointer) == Writers::Nobody => {
            // Only a method can try this, since it may be called on any object.
            forbid(Code::NotAssignable, "this cannot be written to")
        }
        (_, &[destination, ..]) if op.family() == Family::Atomic && writers(site, destination) != Writers::Many => {
            forbid(Code::Call, "an atomic's destination must be groupshared or in a writable resource")
        }
        (Op::AddressAt, &[_, alignment]) if alignment != Value::ABSENT => match site.module.constants.bits(alignment) {
            Some(bytes) if bytes.is_power_of_two() => Ok(()),
            _ => forbid(Code::Call, "an alignment must be a constant power of two"),
        },
        (Op::Sample | Op::SampleExplicit | Op::SampleCompareLevelZero, &[texture, _, _, compare, ..])
        | (Op::Gather, &[texture, _, _, _, compare, ..])
            if compare != Value::ABSENT && has_integers(site, texture) =>
        {
            forbid(Code::Call, "only a texture of floats can be sampled with a comparison")
        }
        (_, &[input, ..]) if op.family() == Family::Pixel && op.evaluates_input() => interpolant(site, op, input),
        _ => Ok(()),
    }
}

fn type_of(site: &Site, value: Value) -> Type {
    site.module.types[site.module.type_of(site.function, value)]
}

fn has_integers(site: &Site, texture: Value) -> bool {
    let Type::Resource(resource) = type_of(site, texture) else { return false };
    site.module.types.scalar_of(resource.element).is_some_and(|scalar| !scalar.is_float())
}

fn writers(site: &Site, pointer: Value) -> Writers {
    let Site { module, function, .. } = *site;
    if let Some(global) = module.global_behind(function, pointer) {
        return match module.globals[global].storage {
            Storage::MeshPayload if site.stage() == Some(Stage::Mesh) => Writers::Nobody,
            Storage::Workgroup | Storage::MeshPayload | Storage::Spirv { .. } => Writers::Many,
            Storage::Private | Storage::Output(_) | Storage::PrimitiveIndices | Storage::Ray(_) => {
                Writers::ThisInvocation
            }
            Storage::Constant(_)
            | Storage::Resource(_)
            | Storage::PushConstant
            | Storage::ShaderRecord
            | Storage::SpecializationConstant { .. }
            | Storage::Input(_) => Writers::Nobody,
        };
    }
    let root = function.definition(function.root_of(pointer)).expect("what is not a global is an instruction");
    match function.list(root.operands).first().map(|&source| type_of(site, source)) {
        None => Writers::ThisInvocation,
        Some(Type::Resource(resource)) if resource.kind.access() == Access::Read => Writers::Nobody,
        Some(_) => Writers::Many,
    }
}

/// The optimiser has made the operand a pointer if it could trace it to an input.
fn interpolant(site: &Site, op: Op, input: Value) -> Checked {
    let storage = site.module.global_behind(site.function, input).map(|global| &site.module.globals[global].storage);
    let Some(Storage::Input(variable)) = storage else {
        return forbid(Code::Call, format!("the argument of '{}' must come straight from a shader input", site.name()));
    };
    if op == Op::AttributeAtVertex && !variable.interpolation.contains(Interpolation::FLAT) {
        // The entry point picks the input, even if a function that it calls has the intrinsic.
        let message = "an input that is read at a vertex must be 'nointerpolation'".to_owned();
        return Err(Broken { code: Code::Call, message, span: site.calls().last().map(|(_, call)| call) });
    }
    Ok(())
}
