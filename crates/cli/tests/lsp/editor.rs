//! An editor that drives the real `hlslc lsp` over its standard streams.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub server: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    /// What stands before a path in a URI.
    scheme: String,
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

fn read_message(stream: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        stream.read_line(&mut header).ok().filter(|&length| length > 0)?;
    }
    let length = header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap();
    let mut body = Vec::new();
    stream.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Editor {
    pub fn start(root: &Path, settings: Value) -> Self {
        let formats = json!({ "documentationFormat": ["markdown"] });
        let capabilities = json!({ "textDocument": {
            "hover": { "contentFormat": ["markdown"] },
            "completion": { "completionItem": formats },
            "signatureHelp": { "signatureInformation": formats },
        } });
        Self::start_with(root, "file://", json!({ "capabilities": capabilities, "initializationOptions": settings }))
    }

    /// `parameters` are those of `initialize`, but for the root.
    pub fn start_with(root: &Path, scheme: &str, mut parameters: Value) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stream = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = channel();
        std::thread::spawn(move || while read_message(&mut stream).is_some_and(|it| sender.send(it).is_ok()) {});
        let mut editor = Self {
            input: server.stdin.take().unwrap(),
            server,
            output,
            scheme: scheme.to_owned(),
            root: root.to_str().unwrap().replace('\\', "/"),
            counter: 0,
            open: HashMap::new(),
            published: HashMap::new(),
            shown: Vec::new(),
        };
        parameters["rootUri"] = editor.uri("").into();
        editor.request("initialize", parameters);
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let slash_before_drive = if cfg!(windows) { "/" } else { "" };
        let root = self.root.replace(':', "%3A");
        format!("{}{slash_before_drive}{root}/{name}", self.scheme).replace(' ', "%20")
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

    pub fn send(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    /// Takes one message, and returns it if it is a response.
    fn receive(&mut self) -> Option<Value> {
        let message = self.output.recv_timeout(PATIENCE).expect("the server says more");
        let parameters = &message["params"];
        match message["method"].as_str() {
            None => return Some(message),
            Some(method) if message.get("id").is_some() => panic!("this editor did not offer {method}"),
            Some("textDocument/publishDiagnostics") => {
                self.published.insert(parameters["uri"].as_str().unwrap().to_owned(), parameters.clone());
            }
            Some(_) => self.shown.push(parameters["message"].as_str().unwrap().to_owned()),
        }
        None
    }

    pub fn next_response(&mut self) -> Value {
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    /// The result, or the error's code and message.
    pub fn try_request(&mut self, method: &str, parameters: Value) -> Result<Value, (i32, String)> {
        self.counter += 1;
        Message::from(Request::new(self.counter.into(), method.into(), parameters)).write(&mut self.input).unwrap();
        let mut response = self.next_response();
        assert_eq!(response["id"], self.counter);
        match response.get("error") {
            Some(error) => Err((error["code"].as_i64().unwrap() as i32, error["message"].as_str().unwrap().to_owned())),
            None => Ok(response["result"].take()),
        }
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
