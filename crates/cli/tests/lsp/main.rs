//! The language server, as editors meet it.

mod assistance;
mod diagnostics;
mod editor;
mod navigation;
mod neovim;
mod permutations;
mod protocol;
mod structure;
mod typing;

use std::ops::{Deref, DerefMut};

use editor::{Editor, offset};
use serde_json::{Value, json};
use tempfile::TempDir;

const MAIN: &str = "main.hlsl";

/// An editor on a folder of its own.
struct Project {
    editor: Editor,
    folder: TempDir,
    /// The file that has a `$`, and the offset of that.
    cursor: Option<(String, usize)>,
}

impl Project {
    /// Writes the files, and opens the first. A `$` in that one marks the cursor.
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("a project").tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text.replace('$', "")).unwrap();
        }
        let (mut editor, (name, text)) = (Editor::start(folder.path(), Value::Null), files[0]);
        editor.open(name, &text.replace('$', ""));
        Self { editor, folder, cursor: text.find('$').map(|offset| (name.to_owned(), offset)) }
    }

    fn lone(text: &str) -> Self {
        Self::new(&[(MAIN, text)])
    }

    /// A request at the cursor, with `more` parameters.
    fn try_ask(&mut self, method: &str, more: Value) -> Result<Value, (i32, String)> {
        let (name, offset) = self.cursor.clone().unwrap();
        let mut parameters = self.at(&name, offset);
        parameters.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.try_request(&format!("textDocument/{method}"), parameters)
    }

    fn ask(&mut self, method: &str) -> Value {
        self.try_ask(method, json!({})).unwrap()
    }

    fn covered(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].to_owned()
    }

    /// `file:line:text`.
    fn describe(&self, location: &Value) -> String {
        let (name, range) = (self.name(location["uri"].as_str().unwrap()), &location["range"]);
        format!("{name}:{}:{}", range["start"]["line"].as_u64().unwrap() + 1, self.covered(&name, range))
    }

    /// Each as `blamed text: message`.
    fn problems(&mut self, name: &str) -> Vec<String> {
        let diagnostics = self.diagnostics(name);
        diagnostics
            .iter()
            .map(|it| format!("{}: {}", self.covered(name, &it["range"]), it["message"].as_str().unwrap()))
            .collect()
    }

    /// Each file that a workspace edit changes, as it would be after that.
    fn apply(&self, edit: &Value) -> Vec<(String, String)> {
        let changed = |(uri, edits): (&String, &Value)| {
            let name = self.name(uri);
            let mut text = self.text(&name);
            for edit in edits.as_array().unwrap().iter().rev() {
                let range = offset(&text, &edit["range"]["start"])..offset(&text, &edit["range"]["end"]);
                text.replace_range(range, edit["newText"].as_str().unwrap());
            }
            (name, text)
        };
        edit["changes"].as_object().unwrap().iter().map(changed).collect()
    }
}

impl Deref for Project {
    type Target = Editor;

    fn deref(&self) -> &Editor {
        &self.editor
    }
}

impl DerefMut for Project {
    fn deref_mut(&mut self) -> &mut Editor {
        &mut self.editor
    }
}

#[test]
fn a_bad_request_is_refused_and_the_next_is_answered() {
    let mut project = Project::lone("int $x;");
    assert_eq!(project.try_request("textDocument/nonsense", json!({})).unwrap_err().0, -32601);
    assert_eq!(project.try_request("textDocument/hover", json!({ "position": 3 })).unwrap_err().0, -32602);
    let nowhere =
        json!({ "textDocument": { "uri": project.uri("absent.hlsl") }, "position": { "line": 9, "character": 9 } });
    assert_eq!(project.request("textDocument/hover", nowhere), Value::Null);
    project.notify("textDocument/didChange", json!(null));
    assert_ne!(project.ask("hover"), Value::Null);
}

#[test]
fn the_exit_status_says_whether_there_was_a_shutdown() {
    for is_orderly in [true, false] {
        let mut project = Project::lone("int x;");
        if is_orderly {
            project.request("shutdown", Value::Null);
        }
        project.notify("exit", Value::Null);
        assert_eq!(project.server.wait().unwrap().success(), is_orderly);
    }
}
