//! Times the language server on a shader, from the editor's side of the pipe.
//!
//! `cargo bench -p hlslc-cli --bench editor -- [EDITS FILE FLAGS...]`

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/lsp/editor.rs"]
mod editor;

use std::path::Path;
use std::time::{Duration, Instant};

use editor::Editor;
use serde_json::json;

const DEFAULT_ARGUMENTS: [&str; 2] = ["1000", concat!(env!("CARGO_MANIFEST_DIR"), "/../../xtask/shaders/headers.hlsl")];
/// Typed one character at a time, with a name that is new each time for `@`.
const STATEMENT: &str = "float3 @ = normalize(float3(1, 2, 3)).zyx; ";

fn main() {
    let given: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let arguments = if given.is_empty() { DEFAULT_ARGUMENTS.map(String::from).to_vec() } else { given };
    let [edits, file, flags @ ..] = &arguments[..] else { panic!("the arguments are EDITS FILE FLAGS...") };
    let (edits, file) = (edits.parse::<usize>().unwrap(), Path::new(file).canonicalize().unwrap());
    let name = file.file_name().unwrap().to_str().unwrap();
    let mut editor = Editor::start(file.parent().unwrap(), json!({ "flags": flags }));
    let text = editor.text(name);
    editor.open(name, &text);
    assert!(editor.diagnostics(name).iter().all(|found| found["severity"] != 1), "the shader has errors");

    // Each function at the top level is typed in, in turn.
    let symbols = editor.request("textDocument/documentSymbol", editor.at(name, 0));
    let functions = symbols.as_array().unwrap().iter().filter(|symbol| symbol["kind"] == 12);
    let body = |symbol: &serde_json::Value| {
        let [start, end] = ["start", "end"].map(|side| editor::offset(&text, &symbol["range"][side]));
        text[start..end].find('{').map(|brace| start + brace + 1)
    };
    let bodies: Vec<_> = functions.filter_map(body).collect();
    assert!(!bodies.is_empty(), "the file defines no function");

    let (mut diagnostics, mut completions, mut memory) = (Vec::new(), Vec::new(), Vec::new());
    for (round, &start) in bodies.iter().cycle().enumerate() {
        let statement = STATEMENT.replace('@', &format!("v{round}"));
        for (index, character) in statement.char_indices() {
            let clock = Instant::now();
            editor.edit(name, start + index..start + index, &statement[index..=index]);
            editor.diagnostics(name);
            diagnostics.push(clock.elapsed());
            if character.is_alphabetic() || character == '.' {
                let clock = Instant::now();
                editor.request("textDocument/completion", editor.at(name, start + index + 1));
                completions.push(clock.elapsed());
            }
            if diagnostics.len().is_multiple_of(edits.div_ceil(10)) {
                memory.push(editor.kilobytes() / 1024);
            }
        }
        editor.edit(name, start..start + statement.len(), "");
        editor.diagnostics(name);
        if diagnostics.len() >= edits {
            break;
        }
    }
    println!("{name}: {} edits", diagnostics.len());
    report("diagnostics", diagnostics);
    report("completion", completions);
    println!("memory after each tenth, in MiB: {memory:?}");
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, most] = [50, 95].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{what}: median {median:.1?}, 95th percentile {most:.1?}");
}
