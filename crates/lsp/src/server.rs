//! The main loop: what to do next, and what becomes of a request that is cancelled or fails.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use gen_lsp_types::{
    self as protocol, CancelNotification, ExitNotification, InitializeRequest, MessageType, Notification as _,
    Request as _, ShowMessageNotification, ShowMessageParams, ShutdownRequest, Uri,
};
use hlslc::SourceText;
use hlslc_ide::Workspace;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::capabilities::{self, Client};
use crate::commands::Question;
use crate::diagnostics::Schedule;
use crate::positions::{Lines, path_of, uri_of};
use crate::scratch::Scratch;
use crate::transport::Incoming;

/// How long the editor must be silent before whole builds start.
const IDLE: Duration = Duration::from_millis(300);

/// Why a request has no result.
pub(crate) struct Refusal(pub ErrorCode, pub String);

/// A file that the editor has open.
pub(crate) struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    /// With the line ends that the editor has.
    pub text: SourceText,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

pub(crate) struct Server {
    input: Receiver<Incoming>,
    output: Box<dyn Fn(Value)>,
    phase: Phase,
    pub client: Client,
    /// Later settings are laid over these.
    pub initial_settings: Value,
    pub workspace: Workspace,
    pub folders: Vec<String>,
    pub documents: FxHashMap<String, Document>,
    pub schedule: Schedule,
    pub scratch: Scratch,
    /// The menu that is open, and the request that opened it.
    pub question: Option<(RequestId, Question)>,
    sent_requests: i32,
}

impl Server {
    pub fn new(input: Receiver<Incoming>, output: Box<dyn Fn(Value)>) -> Self {
        Self {
            input,
            output,
            phase: Phase::Starting,
            client: Client::default(),
            initial_settings: Value::Null,
            workspace: Workspace::default(),
            folders: Vec::new(),
            documents: FxHashMap::default(),
            schedule: Schedule::default(),
            scratch: Scratch::default(),
            question: None,
            sent_requests: 0,
        }
    }

    pub fn run(&mut self) -> Result<(), String> {
        let mut queue = VecDeque::new();
        let mut patience = IDLE;
        loop {
            queue.extend(self.input.try_iter());
            match queue.pop_front() {
                Some(Err(refusal)) => (self.output)(refusal),
                Some(Ok(Message::Request(request))) => self.answer(request, &queue),
                Some(Ok(Message::Notification(exit))) if exit.method == ExitNotification::METHOD.as_str() => break,
                Some(Ok(_)) if self.phase != Phase::Running => {}
                Some(Ok(Message::Notification(notification))) => {
                    patience = IDLE;
                    _ = self.guarded(|server| server.obey(notification));
                }
                Some(Ok(Message::Response(response))) => _ = self.guarded(|server| server.hear(response)),
                None if self.schedule.has_checks() => _ = self.guarded(Self::check_next),
                None if self.schedule.has_builds() => match self.input.recv_timeout(patience) {
                    Ok(message) => queue.push_back(message),
                    Err(RecvTimeoutError::Disconnected) => break,
                    Err(RecvTimeoutError::Timeout) => {
                        patience = Duration::ZERO;
                        _ = self.guarded(Self::build_next);
                    }
                },
                None => match self.input.recv() {
                    Ok(message) => queue.push_back(message),
                    Err(_) => break,
                },
            }
        }
        if self.phase == Phase::ShutDown { Ok(()) } else { Err("the editor left without a shutdown request".into()) }
    }

    /// A request is answered for the text as it was when the request was sent, even if an edit is waiting behind it.
    fn answer(&mut self, request: Request, later: &VecDeque<Incoming>) {
        let id = request.id.clone();
        let result = match (self.phase, request.method.as_str().into()) {
            (Phase::Starting, InitializeRequest::METHOD) => Ok(self.initialize(&request.params)),
            (Phase::Starting, _) => {
                Err(Refusal(ErrorCode::ServerNotInitialized, "the server is not initialised".into()))
            }
            (Phase::ShutDown, _) => Err(Refusal(ErrorCode::InvalidRequest, "the server is shut down".into())),
            (Phase::Running, ShutdownRequest::METHOD) => {
                self.phase = Phase::ShutDown;
                self.schedule = Schedule::default();
                Ok(Value::Null)
            }
            _ if is_cancelled(&id, later) => Err(Refusal(ErrorCode::RequestCanceled, "cancelled".into())),
            _ => self.guarded(|server| server.respond(request)).flatten(),
        };
        self.send(match result {
            Ok(value) => Response { id, result: Some(value), error: None },
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    /// Takes what it needs from the `parameters`, so that nothing else in them can stop the server from starting.
    fn initialize(&mut self, parameters: &Value) -> Value {
        self.phase = Phase::Running;
        self.client = Client::new(&parameters["capabilities"]);
        let uris = match parameters["workspaceFolders"].as_array() {
            Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
            None => vec![&parameters["rootUri"]],
        };
        self.folders = uris.into_iter().filter_map(|uri| Some(path_of(&uri.as_str()?.into()))).collect();
        self.workspace.set_folders(self.folders.clone());
        self.initial_settings = parameters["initializationOptions"].clone();
        self.configure(&json!({}));
        let about = json!({ "name": "hlslc", "version": hlslc::VERSION });
        json!({ "capabilities": capabilities::of_server(&self.client), "serverInfo": about })
    }

    /// A fault of ours costs one answer. The panic's own report goes to standard error, which editors log.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Refusal> {
        catch_unwind(AssertUnwindSafe(|| work(self))).map_err(|_| {
            self.workspace.refresh();
            Refusal(ErrorCode::InternalError, "internal error of hlslc; its log says more".into())
        })
    }

    fn send(&self, message: impl Into<Message>) {
        (self.output)(json!(message.into()));
    }

    pub fn notify<N: protocol::Notification>(&self, parameters: N::Params) {
        self.send(Notification::new(N::METHOD.into(), parameters));
    }

    pub fn ask<R: protocol::Request>(&mut self, parameters: R::Params) {
        self.ask_for(R::METHOD.as_str(), json!(parameters));
    }

    pub fn ask_for(&mut self, method: &str, parameters: Value) -> RequestId {
        self.sent_requests = self.sent_requests.wrapping_add(1);
        self.send(Request::new(self.sent_requests.into(), method.into(), parameters));
        self.sent_requests.into()
    }

    pub fn warn(&self, message: String) {
        self.notify::<ShowMessageNotification>(ShowMessageParams { kind: MessageType::Warning, message });
    }

    pub fn uri(&self, path: &str) -> Uri {
        match self.documents.get(path) {
            Some(document) => document.uri.clone(),
            None => uri_of(self.scratch.copy_of(path).as_deref().unwrap_or(path)),
        }
    }

    pub fn path(&self, uri: &Uri) -> String {
        let path = path_of(uri);
        self.scratch.original_of(&path).unwrap_or(path)
    }

    pub fn lines(&self, path: &str) -> Lines {
        Lines::new(self.workspace.text(path).unwrap_or("".into()), self.client.counts_bytes)
    }
}

fn is_cancelled(request: &RequestId, later: &VecDeque<Incoming>) -> bool {
    later.iter().any(|message| match message {
        Ok(Message::Notification(Notification { method, params })) => {
            method == CancelNotification::METHOD.as_str() && params["id"] == json!(request)
        }
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hover(id: i32) -> Message {
        let at = json!({ "textDocument": { "uri": "untitled:a" }, "position": { "line": 0, "character": 4 } });
        Request::new(id.into(), "textDocument/hover".into(), at).into()
    }

    fn notification(method: &str, parameters: Value) -> Message {
        Notification::new(method.into(), parameters).into()
    }

    /// The error code of each response, when all of `messages` have arrived before the first is read.
    fn error_codes(prepare: impl FnOnce(&mut Server), messages: Vec<Message>) -> Vec<Option<i32>> {
        let (editor, input) = std::sync::mpsc::channel();
        let (output, written) = std::sync::mpsc::channel();
        let mut server = Server::new(input, Box::new(move |message| output.send(message).unwrap()));
        server.initialize(&Value::Null);
        server.workspace.set_text("untitled:a", Some("int x;".into()));
        prepare(&mut server);
        messages.into_iter().chain([notification("exit", Value::Null)]).for_each(|it| editor.send(Ok(it)).unwrap());
        assert!(server.run().is_err());
        let responses = written.try_iter().filter(|message| message.get("id").is_some());
        responses.map(|response| response["error"]["code"].as_i64().map(|code| code as i32)).collect()
    }

    #[test]
    fn a_request_that_an_edit_has_overtaken_is_answered() {
        let edit =
            json!({ "textDocument": { "uri": "untitled:a", "version": 2 }, "contentChanges": [{ "text": "int y;" }] });
        let codes = error_codes(|_| {}, vec![hover(1), notification("textDocument/didChange", edit), hover(2)]);
        assert_eq!(codes, [None, None]);
    }

    #[test]
    fn a_cancelled_request_is_dropped() {
        let codes = error_codes(|_| {}, vec![hover(1), hover(2), notification("$/cancelRequest", json!({ "id": 2 }))]);
        assert_eq!(codes, [None, Some(ErrorCode::RequestCanceled as i32)]);
    }

    #[test]
    fn the_server_outlives_a_panic() {
        let panic = |server: &mut Server| {
            let refusal = server.guarded(|_| panic!("a fault")).err().unwrap();
            assert_eq!(refusal.0 as i32, ErrorCode::InternalError as i32);
        };
        assert_eq!(error_codes(panic, vec![hover(1)]), [None]);
    }
}
