//! The completions and the manual spell the flags as the command takes them.

use std::process::Command;

fn hlslc(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_hlslc")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn completions_have_flags_and_commands() {
    for (shell, flag) in [("bash", " -spirv "), ("zsh", "'-spirv["), ("fish", " -o spirv "), ("powershell", "'-spirv'")]
    {
        let script = hlslc(&["completions", shell]);
        assert!(script.contains(flag) && script.contains("explain") && !script.contains("ONEDASH"), "{script}");
    }
}

#[test]
fn the_manual_has_a_page_for_each_command() {
    let folder = tempfile::tempdir().unwrap();
    hlslc(&["manual", folder.path().to_str().unwrap()]);
    let page = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(page("hlslc.1").contains(r"\fB\-spirv\fR") && !page("hlslc.1").contains("ONEDASH"));
    assert!(page("hlslc-build.1").contains(r"\-\-watch"));
}
