//! Calls every declaration of the standard library on both targets.
//!
//! The calls are generated from the declarations, so a new function is tested without a word here. Each must give a
//! valid module, or be among those that [`gaps`] says the target lacks and draw an error on its own line. The values
//! that functions give are checked by the files in `tests/intrinsics` and `tests/textures`.

mod call;
mod gaps;
mod shader;
mod signature;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use libtest_mimic::Trial;

use crate::directives::{Target, TestFile};
use crate::tools::Tools;
use crate::{ROOT, Result};
use call::Call;
use shader::Stage;
use signature::Signature;

/// One test for each target and each type that has methods, and one for the free functions.
pub fn trials(tools: &Arc<Tools>) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for owner in owners()? {
        for target in Target::ALL {
            let name = format!("library/{}:{}", if owner.is_empty() { "functions" } else { &owner }, target.name());
            let tools = Arc::clone(tools);
            let owner = owner.clone();
            trials.push(Trial::test(name, move || Ok(check(&tools, &owner, target)?)));
        }
    }
    Ok(trials)
}

/// The types that have methods, and the empty name.
fn owners() -> Result<BTreeSet<String>> {
    let mut words = BTreeSet::new();
    for file in Path::new(ROOT).join("../stdlib/hlsl").read_dir()? {
        let text = fs::read_to_string(file?.path())?;
        words.extend(text.split(|letter: char| !letter.is_alphanumeric() && letter != ':').map(str::to_owned));
    }
    words.retain(|word| hlslc_stdlib::names(word).next().is_some());
    Ok(words)
}

fn check(tools: &Tools, owner: &str, target: Target) -> Result {
    let mut batches = BTreeMap::<_, Vec<_>>::new();
    for name in hlslc_stdlib::names(owner) {
        for signature in hlslc_stdlib::methods(owner, name).filter_map(|text| Signature::read(owner, name, text)) {
            let profile = (Stage::of(&signature), shader::model(&signature));
            batches.entry(profile).or_default().extend(call::instances(&signature));
        }
    }
    let mut faults = Vec::new();
    for (profile, calls) in batches {
        let (lacked, offered): (Vec<_>, Vec<_>) = calls.into_iter().partition(|call| gaps::is_lacked(target, call));
        for (call, message) in refusals(tools, target, profile, owner, offered)? {
            faults.push(format!("{}\n    is refused: {message}", call.statement));
        }
        let refused = refusals(tools, target, profile, owner, lacked.clone())?;
        for call in lacked.iter().filter(|call| refused.iter().all(|(other, _)| other.statement != call.statement)) {
            faults.push(format!("{}\n    compiles, but is listed as a gap", call.statement));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// Compiles the calls as one shader, without those that draw an error, and gives those with their messages.
fn refusals(
    tools: &Tools,
    target: Target,
    (stage, minor): (Stage, u8),
    owner: &str,
    mut calls: Vec<Call>,
) -> Result<Vec<(Call, String)>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("calls.hlsl");
    let mut refused = Vec::new();
    while !calls.is_empty() {
        let (source, first_line) = stage.shader(owner, &calls);
        fs::write(&path, source)?;
        let compilation = tools.compile(&TestFile::read(&path, target)?, &stage.arguments(target, minor))?;
        if compilation.succeeded {
            break;
        }
        let errors: BTreeMap<_, _> = compilation.messages.lines().filter_map(located_error).collect();
        let Some((&earliest, message)) = errors.first_key_value() else { return compilation.fail("no line is blamed") };
        if !(first_line..first_line + calls.len()).contains(&earliest) {
            // The object's own declaration is refused, and so are all its methods.
            refused.extend(calls.drain(..).map(|call| (call, (*message).to_owned())));
        }
        for (line, message) in errors.into_iter().rev() {
            if let Some(at) = line.checked_sub(first_line).filter(|&at| at < calls.len()) {
                refused.push((calls.remove(at), message.to_owned()));
            }
        }
    }
    Ok(refused)
}

fn located_error(line: &str) -> Option<(usize, &str)> {
    let (place, message) = line.split_once("calls.hlsl:")?.1.split_once(": error: ")?;
    Some((place.split(':').next()?.parse().ok()?, message))
}
