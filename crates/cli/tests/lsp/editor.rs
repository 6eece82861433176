//! An editor that drives the real `hlslc lsp` over its standard streams.

use std::collections::HashMap;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub server: Child,
    input: ChildStdin,
    output: Receiver<Message>,
    root: String,
    /// Numbers requests and versions alike.
    counter: i32,
    /// The version and the text of each open file.
    open: HashMap<String, (i32, String)>,
    /// The latest diagnostics of each URI that have not been taken.
    published: HashMap<String, Value>,
    pub shown: Vec<String>,
}

/// In UTF-16's units.
pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

pub fn offset(text: &str, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap() as usize;
    let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let units: Vec<_> = text[start..].encode_utf16().take(number("character")).collect();
    start + String::from_utf16(&units).unwrap().len()
}

impl Editor {
    pub fn start(root: &Path, settings: Value) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut stream) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, output) = channel();
        std::thread::spawn(
            move || while Message::read(&mut stream).unwrap().is_some_and(|it| sender.send(it).is_ok()) {},
        );
        let (root, (open, published, shown)) = (root.to_str().unwrap().to_owned(), Default::default());
        let mut editor = Self { server, input, output, root, counter: 0, open, published, shown };
        let parameters = json!({ "capabilities": {}, "rootUri": editor.uri(""), "initializationOptions": settings });
        editor.request("initialize", parameters);
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}", self.root).replace(' ', "%20")
    }

    pub fn name(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).unwrap().replace("%20", " ")
    }

    pub fn text(&self, name: &str) -> String {
        let on_disk = || std::fs::read_to_string(Path::new(&self.root).join(name)).unwrap();
        self.open.get(name).map_or_else(on_disk, |open| open.1.clone())
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        Message::from(Notification::new(method.into(), parameters)).write(&mut self.input).unwrap();
    }

    fn receive(&mut self) -> Option<Response> {
        match self.output.recv_timeout(PATIENCE).expect("the server says more") {
            Message::Response(response) => return Some(response),
            Message::Notification(Notification { method, params }) if method == "textDocument/publishDiagnostics" => {
                self.published.insert(params["uri"].as_str().unwrap().to_owned(), params);
            }
            Message::Notification(other) => self.shown.push(other.params["message"].as_str().unwrap().to_owned()),
            Message::Request(request) => panic!("this editor offered nothing, but was asked for {}", request.method),
        }
        None
    }

    /// The result, or the error's code and message.
    pub fn try_request(&mut self, method: &str, parameters: Value) -> Result<Value, (i32, String)> {
        self.counter += 1;
        Message::from(Request::new(self.counter.into(), method.into(), parameters)).write(&mut self.input).unwrap();
        let response = std::iter::repeat_with(|| self.receive()).flatten().next().unwrap();
        assert_eq!(response.id, self.counter.into());
        response.error.map_or(Ok(response.result.unwrap_or_default()), |error| Err((error.code, error.message)))
    }

    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.try_request(method, parameters).unwrap()
    }

    /// The parameters of a request about a byte of a file.
    pub fn at(&self, name: &str, offset: usize) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) }, "position": position(&self.text(name), offset) })
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.counter += 1;
        self.open.insert(name.to_owned(), (self.counter, text.to_owned()));
        let document = json!({ "uri": self.uri(name), "languageId": "hlsl", "version": self.counter, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn edit(&mut self, name: &str, range: std::ops::Range<usize>, replacement: &str) {
        self.counter += 1;
        let (version, text) = self.open.get_mut(name).unwrap();
        let ends = json!({ "start": position(text, range.start), "end": position(text, range.end) });
        text.replace_range(range, replacement);
        *version = self.counter;
        let (document, change) =
            (json!({ "uri": self.uri(name), "version": self.counter }), json!({ "range": ends, "text": replacement }));
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    /// Waits for the next diagnostics of the latest text of a file.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        loop {
            match self.published.remove(&self.uri(name)).filter(|found| found["version"] == self.open[name].0) {
                Some(found) => return found["diagnostics"].as_array().unwrap().clone(),
                None => assert!(self.receive().is_none()),
            }
        }
    }

    /// The server's resident memory.
    pub fn kilobytes(&self) -> u64 {
        let output = Command::new("ps").args(["-o", "rss=", "-p", &self.server.id().to_string()]).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
