//! What editors may send by the specification, and what they send by mistake.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::{MAIN, Project};

const NONE: [&str; 0] = [];

#[test]
fn a_message_that_cannot_be_decoded_is_refused_and_the_next_is_answered() {
    let mut project = Project::lone("int $x;");
    let bodies: [(&[u8], i64); 5] = [
        (b"{ not JSON", -32700),
        (b"\xff\xfe", -32700),
        (b"[1]", -32600),
        (br#"{ "id": 1.5, "method": "shutdown" }"#, -32600),
        (br#"{ "id": 7, "method": 3 }"#, -32600),
    ];
    for (body, code) in bodies {
        project.send(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
        assert_eq!(project.next_response()["error"]["code"], code);
    }
    project.send(b"Stray text\r\n\r\nContent-Length: many\r\n\r\n");
    assert_ne!(project.ask("hover"), Value::Null);
}

#[test]
fn half_of_a_surrogate_pair_keeps_its_column() {
    let mut project = Project::lone("int x;");
    let change = json!({ "textDocument": { "uri": project.uri(MAIN), "version": 9 }, "contentChanges": [{ "text": "/*@*/ int y;" }] });
    let body = json!({ "method": "textDocument/didChange", "params": change }).to_string().replace('@', r"\ud83d");
    project.send(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    let at = json!({ "textDocument": { "uri": project.uri(MAIN) }, "position": { "line": 0, "character": 10 } });
    assert_eq!(project.request("textDocument/hover", at)["range"]["start"]["character"], 10);
}

#[test]
fn every_spelling_of_a_uri_finds_the_includes() {
    let folder = tempfile::Builder::new().prefix("[é]").tempdir().unwrap();
    std::fs::write(folder.path().join("a.hlsli"), "static int x;").unwrap();
    for scheme in ["file://", "file:", "FILE://localhost"] {
        let mut editor = Editor::start_with(folder.path(), scheme, json!({}));
        editor.open(MAIN, "#include \"a.hlsli\"\nstatic int y = x;");
        assert_eq!(editor.diagnostics(MAIN), [] as [Value; 0], "{scheme}");
    }
}

#[test]
fn a_header_is_one_file_in_any_letter_case() {
    for (included, opened) in [("common.hlsli", "Common.hlsli"), ("Common.hlsli", "common.hlsli")] {
        let main = format!("#include \"{included}\"\nstatic int y = $x;");
        let mut project = Project::new(&[(MAIN, &main), ("Common.hlsli", "static int x;")]);
        assert_eq!(project.problems(MAIN), NONE);
        project.open(opened, "\nstatic int x = oops;");
        assert_eq!(project.problems(opened), ["oops: use of undeclared identifier 'oops'"]);
        let definition = project.ask("definition");
        assert_eq!(project.describe(&definition), format!("{opened}:2:x"));
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the file system takes them for one")]
fn two_files_that_differ_in_letter_case_stay_two() {
    let files = [(MAIN, "#include \"a.hlsli\"\nstatic int y = x;"), ("a.hlsli", "static int x;"), ("A.hlsli", "")];
    let mut project = Project::new(&files);
    project.open("A.hlsli", "oops");
    project.edit(MAIN, 0..0, " ");
    assert_eq!(project.problems(MAIN), NONE);
}

#[test]
fn later_settings_add_to_the_first() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::start(folder.path(), json!({ "defines": ["A=1"] }));
    editor.open(MAIN, "static int x = A;");
    for settings in [json!({}), Value::Null, json!({ "other": {} }), json!({ "hlslc": { "target": "spirv" } })] {
        editor.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
        editor.edit(MAIN, 0..0, " ");
        assert_eq!(editor.diagnostics(MAIN), [] as [Value; 0], "{settings}");
    }
}

#[test]
fn a_carriage_return_alone_ends_a_line() {
    let mut project = Project::lone("// One.\rstatic int x;\rstatic int y = oops;");
    assert_eq!(project.diagnostics(MAIN)[0]["range"]["start"], json!({ "line": 2, "character": 15 }));
    let at = json!({ "textDocument": { "uri": project.uri(MAIN) }, "position": { "line": 1, "character": 11 } });
    assert!(project.request("textDocument/hover", at)["contents"]["value"].as_str().unwrap().ends_with("One."));
}

#[test]
fn markdown_goes_only_to_an_editor_that_offers_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::start_with(folder.path(), "file://", json!({ "capabilities": {} }));
    let text = "cbuffer B { float x; }\nstatic float y = lerp(x, 1, 2);";
    editor.open(MAIN, text);
    let mut ask = |method: &str, before: &str| {
        editor.request(&format!("textDocument/{method}"), editor.at(MAIN, text.find(before).unwrap())).to_string()
    };
    for answer in [ask("hover", "x;"), ask("completion", "p("), ask("signatureHelp", "1,")] {
        assert!(
            answer.contains("plaintext") && !answer.contains("markdown") && !answer.contains(['`', '*']),
            "{answer}"
        );
    }
}
