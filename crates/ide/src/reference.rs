//! The reference page of the standard library, from the declarations and comments that hover shows.

use std::collections::BTreeMap;
use std::fmt::Write;

use hlslc_ir::ResourceKind;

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
    let arguments = |attribute: &str| {
        let each =
            hlslc_stdlib::methods(owner, name).map(|text| Some(text.split_once(attribute)?.1.split_once(')')?.0));
        each.reduce(|first, next| first.filter(|_| first == next)).flatten()
    };
    let limits = [
        arguments("stages(").map(|stages| format!("Stages: {stages}.")),
        arguments("model(").map(|model| format!("Shader model {} on DXIL.", model.replace(", ", "."))),
        arguments("target(").map(|target| format!("Only on {}.", if target == "spirv" { "SPIR-V" } else { "DXIL" })),
    ];
    let sentences =
        hlslc_stdlib::documentation(owner, name).map(str::to_owned).into_iter().chain(limits.into_iter().flatten());
    format!("\n```hlsl\n{}\n```\n\n{}\n", labels.join("\n"), sentences.collect::<Vec<_>>().join(" "))
}
