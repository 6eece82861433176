//! Every prefix of a real shader is a state that the server has to survive.

use crate::{MAIN, Project};

const SHADER: &str = include_str!("../../../../examples/lighting.hlsl");

#[test]
fn a_shader_can_be_typed_in_with_every_request_after_each_token() {
    let mut project = Project::lone("");
    let mut length = 0;
    for piece in SHADER.split_inclusive(|character: char| character.is_ascii_punctuation()) {
        project.edit(MAIN, length..length, piece);
        length += piece.len();
        let found = project.diagnostics(MAIN);
        assert!(found.iter().all(|it| !it["message"].as_str().unwrap().contains("internal")), "{found:?}");
        assert!(length < SHADER.len() || found.is_empty(), "{found:?}");
        let at = project.at(MAIN, length - 1);
        for method in ["completion", "signatureHelp", "hover", "definition", "documentSymbol", "semanticTokens/full"] {
            project.request(&format!("textDocument/{method}"), at.clone());
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "it asks `ps` for the size of the server")]
fn memory_does_not_grow_with_edits() {
    let mut project = Project::lone(&format!("static int name00000;\n{SHADER}"));
    let mut memory_after = |edits: std::ops::Range<usize>| {
        for number in edits {
            project.edit(MAIN, 15..20, &format!("{number:05}"));
            assert!(project.diagnostics(MAIN).is_empty());
        }
        project.kilobytes()
    };
    let (warm, later) = (memory_after(0..100), memory_after(100..600));
    assert!(later < warm + 2048, "{warm} KiB grew to {later} KiB");
}
