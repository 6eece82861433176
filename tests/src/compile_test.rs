//! `// compile:` tests: the diagnostics are exactly those expected, and the output has the expected shape.

use crate::Result;
use crate::directives::{Directive, TestFile};
use crate::tools::{Compilation, Tools};

pub fn run(tools: &Tools, file: &TestFile, command: &Directive) -> Result {
    let compilation = tools.compile(file, &file.arguments(command))?;
    let should_fail = file.all("error").chain(file.all("fails")).next().is_some();
    let mut faults = diagnostic_faults(file, &compilation);
    if compilation.succeeded == should_fail {
        faults.push(if should_fail { "the compilation should fail" } else { "the compilation should succeed" }.into());
    }
    if compilation.succeeded && file.all("check").chain(file.all("absent")).next().is_some() {
        faults.extend(output_faults(file, &compilation.text()?));
    }
    if faults.is_empty() { Ok(()) } else { compilation.fail(faults.join("\n")) }
}

/// Whether `text` contains `pattern`, in which ` ... ` stands for anything.
fn matches(text: &str, pattern: &str) -> bool {
    pattern.split(" ... ").try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

fn diagnostic_faults(file: &TestFile, compilation: &Compilation) -> Vec<String> {
    let mut faults = Vec::new();
    for severity in ["error", "warning"] {
        let separator = format!(": {severity}: ");
        let mut reported: Vec<_> = compilation.messages.lines().filter(|line| line.contains(&separator)).collect();
        // Quoted source lines hold the expectations themselves.
        reported.retain(|line| !line.split(&separator).next().is_some_and(|place| place.contains("//")));
        for expected in file.all(severity) {
            let place = format!("{}:{}:", file.path.display(), file.subject_line(expected));
            match reported.iter().position(|line| line.starts_with(&place) && matches(line, &expected.text)) {
                Some(index) => drop(reported.remove(index)),
                None => faults.push(format!("line {}: missing {severity}: {}", expected.line, expected.text)),
            }
        }
        reported.retain(|line| !file.all("fails").any(|expected| matches(line, &expected.text)));
        faults.extend(reported.iter().map(|line| format!("unexpected: {line}")));
    }
    let unsaid = file.all("fails").filter(|expected| !matches(&compilation.messages, &expected.text));
    faults.extend(unsaid.map(|expected| format!("line {}: no message says: {}", expected.line, expected.text)));
    faults
}

fn output_faults(file: &TestFile, text: &str) -> Vec<String> {
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = text.lines().map(squeeze).collect();
    let mut rest = lines.iter();
    let missing = file.all("check").find(|check| !rest.any(|line| matches(line, &squeeze(&check.text))));
    let missing =
        missing.map(|check| format!("line {}: not found after the checks before it: {}", check.line, check.text));
    let present = file.all("absent").filter(|absent| lines.iter().any(|line| matches(line, &squeeze(&absent.text))));
    let present = present.map(|absent| format!("line {}: should be absent: {}", absent.line, absent.text));
    let mut faults: Vec<_> = missing.into_iter().chain(present).collect();
    if !faults.is_empty() {
        faults.push(text.to_owned());
    }
    faults
}
