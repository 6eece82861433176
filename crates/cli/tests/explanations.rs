//! Each example in the explanations draws its diagnostic, and each fix compiles in silence.

use hlslc::source::Code;
use hlslc::{Command, Diagnostic, no_includes};
use hlslc_diagnostics::explanations;

fn diagnostics(source: &'static str) -> Vec<Diagnostic> {
    let flags = source.lines().find_map(|line| line.strip_prefix("// flags: ")).unwrap_or("");
    let arguments: Vec<_> = flags.split(' ').map(str::to_owned).collect();
    let command = if flags.contains("-T ") {
        Command::parse(&arguments)
    } else {
        Command::parse_check(&arguments).map(|parsed| parsed.0)
    };
    hlslc::compile("example.hlsl", source, &command.unwrap().options, &no_includes).diagnostics
}

#[test]
fn every_code_is_explained() {
    for code in Code::ALL {
        assert_eq!(explanations().filter(|entry| entry.code == code.name()).count(), 1, "{code:?}");
    }
}

#[test]
fn examples_fail_and_fixes_pass() {
    let mut faults = Vec::new();
    for entry in explanations() {
        let blocks: Vec<_> = entry.text.split("```").filter_map(|block| block.strip_prefix("hlsl")).collect();
        let [mistake, fix] = blocks[..] else { panic!("{} needs an example and a fix", entry.code) };
        let (mistake, fix) = (diagnostics(mistake), diagnostics(fix));
        let codes: Vec<_> = mistake.iter().map(|found| found.group.or(found.code.map(Code::name))).collect();
        if codes != [Some(entry.code)] || !fix.is_empty() {
            faults.push(format!("{}: the example gives {mistake:?}, and the fix {fix:?}", entry.code));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
