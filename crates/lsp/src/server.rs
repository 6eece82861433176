//! The main loop: what to do next, and what becomes of a request that is cancelled, stale or fails.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use gen_lsp_types::{
    self as protocol, CancelNotification, DidChangeTextDocumentNotification, ExitNotification, InitializeParams,
    MessageType, Notification as _, Request as _, ShowMessageNotification, ShowMessageParams, ShutdownRequest, Uri,
    WorkspaceFolders,
};
use hlslc_ide::Workspace;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::capabilities::{self, Client};
use crate::diagnostics::Schedule;
use crate::positions::{Lines, path_of, uri_of};

/// How long the editor must be silent before whole builds start.
const IDLE: Duration = Duration::from_millis(300);

/// Why a request has no result.
pub(crate) struct Refusal(pub ErrorCode, pub String);

/// A file that the editor has open.
pub(crate) struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
}

pub(crate) struct Server {
    connection: Connection,
    pub client: Client,
    pub workspace: Workspace,
    pub folders: Vec<String>,
    pub documents: FxHashMap<String, Document>,
    pub schedule: Schedule,
    sent_requests: i32,
    is_shut_down: bool,
}

pub(crate) fn serve(connection: Connection) -> Result<(), String> {
    let (id, parameters) = connection.initialize_start().map_err(|error| error.to_string())?;
    let parameters: InitializeParams = match serde_json::from_value(parameters) {
        Ok(parameters) => parameters,
        Err(error) => {
            _ = connection
                .sender
                .send(Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()).into());
            return serve(connection);
        }
    };
    let mut server = Server::new(connection, Client::new(&parameters.capabilities));
    let about = json!({ "name": "hlslc", "version": hlslc::VERSION });
    server.send(Response::new_ok(
        id,
        json!({ "capabilities": capabilities::of_server(&server.client), "serverInfo": about }),
    ));

    #[allow(deprecated, reason = "a client without workspace folders has only this")]
    let root = parameters.root_uri;
    server.folders = match parameters.workspace_folders_initialize_params.workspace_folders {
        Some(WorkspaceFolders::WorkspaceFolderList(folders)) => folders.iter().map(|it| path_of(&it.uri)).collect(),
        Some(WorkspaceFolders::Null) | None => root.iter().map(path_of).collect(),
    };
    server.workspace.set_folders(server.folders.clone());
    server.configure(parameters.initialization_options.unwrap_or_default());
    server.run()
}

impl Server {
    fn new(connection: Connection, client: Client) -> Self {
        Self {
            connection,
            client,
            workspace: Workspace::default(),
            folders: Vec::new(),
            documents: FxHashMap::default(),
            schedule: Schedule::default(),
            sent_requests: 0,
            is_shut_down: false,
        }
    }

    fn run(&mut self) -> Result<(), String> {
        let mut queue = VecDeque::new();
        let mut patience = IDLE;
        loop {
            queue.extend(self.connection.receiver.try_iter());
            match queue.pop_front() {
                Some(Message::Request(request)) => self.answer(request, &queue),
                Some(Message::Notification(exit)) if exit.method == ExitNotification::METHOD.as_str() => break,
                Some(Message::Notification(notification)) => {
                    patience = IDLE;
                    _ = self.guarded(|server| server.obey(notification));
                }
                Some(Message::Response(_)) => {}
                None if self.schedule.has_checks() => _ = self.guarded(Self::check_next),
                None if self.schedule.has_builds() => match self.connection.receiver.recv_timeout(patience) {
                    Ok(message) => queue.push_back(message),
                    Err(error) if error.is_disconnected() => break,
                    Err(_) => {
                        patience = Duration::ZERO;
                        _ = self.guarded(Self::build_next);
                    }
                },
                None => match self.connection.receiver.recv() {
                    Ok(message) => queue.push_back(message),
                    Err(_) => break,
                },
            }
        }
        if self.is_shut_down { Ok(()) } else { Err("the editor left without a shutdown request".into()) }
    }

    fn answer(&mut self, request: Request, later: &VecDeque<Message>) {
        let id = request.id.clone();
        let result = match obsolescence(&request, later) {
            _ if self.is_shut_down => Err(Refusal(ErrorCode::InvalidRequest, "the server is shut down".into())),
            Some(refusal) => Err(refusal),
            None if request.method == ShutdownRequest::METHOD.as_str() => {
                self.is_shut_down = true;
                self.schedule = Schedule::default();
                Ok(Value::Null)
            }
            None => self.guarded(|server| server.respond(request)).flatten(),
        };
        self.send(match result {
            Ok(value) => Response { id, result: Some(value), error: None },
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    /// A fault of ours costs one answer. The panic's own report goes to standard error, which editors log.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Refusal> {
        catch_unwind(AssertUnwindSafe(|| work(self))).map_err(|_| {
            self.workspace.refresh();
            Refusal(ErrorCode::InternalError, "internal error of hlslc; its log says more".into())
        })
    }

    /// If the editor has gone, the next read says so.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }

    pub fn notify<N: protocol::Notification>(&self, parameters: N::Params) {
        self.send(Notification::new(N::METHOD.into(), parameters));
    }

    pub fn ask<R: protocol::Request>(&mut self, parameters: R::Params) {
        self.sent_requests = self.sent_requests.wrapping_add(1);
        self.send(Request::new(self.sent_requests.into(), R::METHOD.into(), parameters));
    }

    pub fn warn(&self, message: String) {
        self.notify::<ShowMessageNotification>(ShowMessageParams { kind: MessageType::Warning, message });
    }

    pub fn uri(&self, path: &str) -> Uri {
        self.documents.get(path).map_or_else(|| uri_of(path), |document| document.uri.clone())
    }

    pub fn lines(&self, path: &str) -> Lines {
        Lines::new(self.workspace.text(path).unwrap_or("".into()), self.client.counts_bytes)
    }
}

/// Why `request` needs no work, if one of the `later` messages cancels it or edits its file.
fn obsolescence(request: &Request, later: &VecDeque<Message>) -> Option<Refusal> {
    let document = request.params.pointer("/textDocument/uri");
    let names_it = |id: &Value| serde_json::from_value::<RequestId>(id.clone()).is_ok_and(|id| id == request.id);
    later.iter().find_map(|message| {
        let Message::Notification(Notification { method, params }) = message else { return None };
        match method.as_str().into() {
            CancelNotification::METHOD if params.get("id").is_some_and(names_it) => {
                Some(Refusal(ErrorCode::RequestCanceled, "cancelled".into()))
            }
            DidChangeTextDocumentNotification::METHOD if params.pointer("/textDocument/uri") == document => {
                Some(Refusal(ErrorCode::ContentModified, "the file has changed".into()))
            }
            _ => None,
        }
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
        let (ours, theirs) = Connection::memory();
        let mut server = Server::new(ours, Client::default());
        server.workspace.set_text("untitled:a", Some("int x;".into()));
        prepare(&mut server);
        messages.into_iter().chain([notification("exit", Value::Null)]).for_each(|it| theirs.sender.send(it).unwrap());
        assert!(server.run().is_err());
        let code = |message| match message {
            Message::Response(response) => Some(response.error.map(|error| error.code)),
            _ => None,
        };
        theirs.receiver.try_iter().filter_map(code).collect()
    }

    #[test]
    fn a_request_that_an_edit_has_overtaken_is_dropped() {
        let edit =
            json!({ "textDocument": { "uri": "untitled:a", "version": 2 }, "contentChanges": [{ "text": "int y;" }] });
        let codes = error_codes(|_| {}, vec![hover(1), notification("textDocument/didChange", edit), hover(2)]);
        assert_eq!(codes, [Some(ErrorCode::ContentModified as i32), None]);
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
