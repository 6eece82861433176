//! Keeps the workspace in step with the editor.

use gen_lsp_types::*;
use hlslc_ide::{HEADER_EXTENSIONS, SHADER_EXTENSIONS};
use serde_json::{Value, json};

use crate::positions::{Lines, path_of};
use crate::server::{Document, Server};
use crate::settings;

impl Server {
    pub(crate) fn obey(&mut self, notification: lsp_server::Notification) {
        let lsp_server::Notification { method, params } = notification;
        let result = match method.as_str().into() {
            DidOpenTextDocumentNotification::METHOD => serde_json::from_value(params).map(|it| self.open(it)),
            DidChangeTextDocumentNotification::METHOD => serde_json::from_value(params).map(|it| self.edit(it)),
            DidCloseTextDocumentNotification::METHOD => serde_json::from_value(params).map(|it| self.close(it)),
            DidChangeWorkspaceFoldersNotification::METHOD => {
                serde_json::from_value(params).map(|it| self.change_folders(it))
            }
            DidChangeConfigurationNotification::METHOD => {
                serde_json::from_value(params).map(|DidChangeConfigurationParams { settings }| self.configure(settings))
            }
            DidSaveTextDocumentNotification::METHOD | DidChangeWatchedFilesNotification::METHOD => {
                return self.start_afresh();
            }
            InitializedNotification::METHOD => return self.watch_files(),
            _ => return,
        };
        if let Err(error) = result {
            self.notify::<LogMessageNotification>(LogMessageParams {
                kind: MessageType::Error,
                message: format!("{method}: {error}"),
            });
        }
    }

    fn open(&mut self, DidOpenTextDocumentParams { text_document }: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = text_document;
        let path = path_of(&uri);
        self.documents.insert(path.clone(), Document { uri, version });
        self.set_text(&path, Some(text));
    }

    fn edit(&mut self, DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams) {
        let path = path_of(&text_document.text_document_identifier.uri);
        let (Some(document), Some(mut text)) = (self.documents.get_mut(&path), self.workspace.text(&path)) else {
            return;
        };
        document.version = text_document.version;
        for change in content_changes {
            text = match change {
                TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => whole.text.into(),
                TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                    let lines = Lines::new(text, self.client.counts_bytes);
                    let start = lines.offset(part.range.start);
                    let end = lines.offset(part.range.end).max(start);
                    [&lines.text[..start], &part.text, &lines.text[end..]].concat().into()
                }
            };
        }
        self.set_text(&path, Some(text.to_string()));
    }

    fn close(&mut self, DidCloseTextDocumentParams { text_document }: DidCloseTextDocumentParams) {
        let path = path_of(&text_document.uri);
        self.documents.remove(&path);
        self.set_text(&path, None);
        self.notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams::new(
            text_document.uri,
            None,
            Vec::new(),
        ));
    }

    fn set_text(&mut self, path: &str, text: Option<String>) {
        let affected = self.workspace.set_text(path, text);
        // The file that is being typed in comes last here, and so is checked first.
        affected.iter().map(String::as_str).chain([path]).for_each(|path| self.schedule.add(path));
    }

    fn change_folders(&mut self, DidChangeWorkspaceFoldersParams { event }: DidChangeWorkspaceFoldersParams) {
        self.folders.retain(|known| !event.removed.iter().any(|folder| path_of(&folder.uri) == *known));
        self.folders.extend(event.added.iter().map(|folder| path_of(&folder.uri)));
        self.workspace.set_folders(self.folders.clone());
        self.start_afresh();
    }

    pub(crate) fn configure(&mut self, value: Value) {
        match settings::read(value) {
            Ok(Some(settings)) => self.workspace.set_settings(settings),
            Ok(None) => return,
            Err(error) => return self.warn(format!("hlslc's settings are ignored: {error}")),
        }
        self.start_afresh();
    }

    /// After a change that may affect any file.
    fn start_afresh(&mut self) {
        self.workspace.refresh();
        self.workspace.open_files().iter().for_each(|path| self.schedule.add(path));
        if self.client.refreshes_tokens && !self.documents.is_empty() {
            self.ask::<SemanticTokensRefreshRequest>(());
        }
    }

    fn watch_files(&mut self) {
        if self.client.watches_files {
            let sources = format!("**/*.{{{}}}", [&SHADER_EXTENSIONS[..], &HEADER_EXTENSIONS].concat().join(","));
            let watchers =
                [sources, format!("**/{}", hlslc_manifest::FILE_NAME)].map(|glob| json!({ "globPattern": glob }));
            let method = DidChangeWatchedFilesNotification::METHOD.to_string();
            let registration =
                Registration { id: method.clone(), method, register_options: Some(json!({ "watchers": watchers })) };
            self.ask::<RegistrationRequest>(RegistrationParams { registrations: vec![registration] });
        }
    }
}
