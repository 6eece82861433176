//! Reads and writes messages. Nothing that the editor sends ends the reading, except the end of the stream.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, channel};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// A message, or the response that says why it is none.
pub(crate) type Incoming = Result<Message, Value>;

const LENGTH_HEADER: &str = "content-length:";

pub(crate) fn read_standard_input() -> Receiver<Incoming> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(body) = read_body(&mut input) {
            if sender.send(decode(&body)).is_err() {
                break;
            }
        }
    });
    receiver
}

/// If the editor has gone, the next read says so.
pub(crate) fn write_standard_output(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    let body = message.to_string();
    let mut output = io::stdout().lock();
    _ = output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    _ = output.flush();
}

/// After a wrong length, the rest of that message stands before the next header, and is passed over.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line).ok()? == 0 {
            return None;
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once(LENGTH_HEADER) {
            length = number.trim().parse().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.by_ref().take(length).read_to_end(&mut body).ok()?;
            return Some(body);
        }
    }
}

fn decode(body: &[u8]) -> Incoming {
    let text = String::from_utf8_lossy(body);
    let refusal = |id: &Value, code: ErrorCode, message: String| json!({ "id": id, "error": { "code": code as i32, "message": message } });
    let value: Value = serde_json::from_str(&text)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&text)))
        .map_err(|error| refusal(&Value::Null, ErrorCode::ParseError, error.to_string()))?;
    let id = value.get("id").cloned();
    let has_method = value.get("method").is_some();
    match (serde_json::from_value(value), &id) {
        (Ok(message @ Message::Request(_)), _) | (Ok(message @ Message::Notification(_)), None) if has_method => {
            Ok(message)
        }
        (Ok(message @ Message::Response(_)), _) if id.is_some() && !has_method => Ok(message),
        _ => Err(refusal(&id.unwrap_or_default(), ErrorCode::InvalidRequest, "this is not a request".into())),
    }
}

/// An editor's text is UTF-16, and may have half of a pair. U+FFFD has the same length there, so positions stay right.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut result = json.to_owned();
    let mut at = 0;
    while let Some(backslash) = json.as_bytes().iter().skip(at).position(|&byte| byte == b'\\') {
        at += backslash;
        at += match (unit(at), unit(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                result.replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    result
}
