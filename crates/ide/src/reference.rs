//! The reference page of the standard library, from the declarations and comments that hover shows.

use std::collections::BTreeMap;
use std::fmt::Write;

use hlslc_ir::{Availability, Family, Op, ResourceKind, Shape, Stage, Stages, Target};

use crate::declaration::library_signatures;

const INTRODUCTION: &str = "# Intrinsics

HLSL's built-in functions, methods, types and constants. `cargo xtask reference` writes this page from `stdlib/`, whose
[README](../stdlib/README.md) explains type classes such as `Floats`, and the types that a method takes from its object,
such as `Element` and `Location`.

[Functions](#functions) · [Methods](#methods) · [Types and constants](#types-and-constants)
";

/// Markdown.
pub fn intrinsics_reference() -> String {
    let (functions, others): (Vec<_>, Vec<_>) =
        hlslc_stdlib::names("").partition(|name| !library_signatures("", name).is_empty());
    let mut page = format!("{INTRODUCTION}\n## Functions\n");
    for name in functions {
        _ = write!(page, "\n### {name}\n{}", entry("", name));
    }

    page.push_str("\n## Methods\n");
    // Most methods read the same on many types.
    let mut methods = BTreeMap::<_, Vec<(String, Vec<_>)>>::new();
    for owner in ResourceKind::ALL.iter().map(|kind| kind.name()) {
        for name in hlslc_stdlib::names(owner) {
            let (text, forms) = (entry(owner, name), methods.entry(name).or_default());
            match forms.iter_mut().find(|form| form.0 == text) {
                Some(form) => form.1.push(owner),
                None => forms.push((text, vec![owner])),
            }
        }
    }
    for (name, forms) in methods {
        _ = writeln!(page, "\n### {name}");
        forms.iter().for_each(|(text, owners)| _ = write!(page, "\nOf `{}`:\n{text}", owners.join("`, `")));
    }

    page.push_str("\n## Types and constants\n\n| Name | Declaration | Meaning |\n|---|---|---|\n");
    for name in others {
        let declaration = hlslc_stdlib::declarations(name).next().unwrap_or("").replace('|', "\\|");
        _ = writeln!(page, "| `{name}` | `{declaration}` | {} |", hlslc_stdlib::documentation("", name).unwrap_or(""));
    }
    page
}

fn entry(owner: &str, name: &str) -> String {
    let labels: Vec<_> = library_signatures(owner, name).into_iter().map(|signature| signature.label).collect();
    let sentences = hlslc_stdlib::documentation(owner, name).map(str::to_owned).into_iter().chain(limits(owner, name));
    format!("\n```hlsl\n{}\n```\n\n{}\n", labels.join("\n"), sentences.collect::<Vec<_>>().join(" "))
}

/// A sentence for each limit of the op that all the declarations of a name stand for.
fn limits(owner: &str, name: &str) -> Vec<String> {
    let Some(Availability { stages, model, only_on }) = availability(owner, name) else { return Vec::new() };
    let mut sentences = Vec::new();
    if stages != Stages::ALL {
        let listed = Stage::ALL.iter().filter(|&&stage| stages.contains(Some(stage)));
        sentences.push(format!("Stages: {}.", listed.map(|stage| stage.name()).collect::<Vec<_>>().join(", ")));
    }
    if model.minor > 0 {
        sentences.push(format!("Shader model {}.{} on DXIL.", model.major, model.minor));
    }
    // A body serves the other target.
    let has_fallback = hlslc_stdlib::methods(owner, name).all(|text| text.ends_with('}'));
    if let Some(target) = only_on.filter(|_| !has_fallback) {
        sentences.push(format!("Only on {}.", if target == Target::Spirv { "SPIR-V" } else { "DXIL" }));
    }
    sentences
}

fn availability(owner: &str, name: &str) -> Option<Availability> {
    let mut ops = hlslc_stdlib::methods(owner, name).filter_map(hlslc_stdlib::alias).filter_map(Op::from_name);
    let op = ops.next()?;
    // As a method, an op that tells of a ray has the limits of its object.
    if op.family() == Family::RayState && !owner.is_empty() {
        let is_hit = ResourceKind::from_name(owner) == Some(ResourceKind::HitObject);
        return Some(op.availability_on(if is_hit { Shape::HitObject } else { Shape::RayQuery }));
    }
    Some(op.availability())
}
