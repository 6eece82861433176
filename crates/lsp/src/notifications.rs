//! Keeps the workspace in step with the editor.

use gen_lsp_types::*;
use hlslc_manifest::{FILE_NAME, HEADER_EXTENSIONS, SHADER_EXTENSIONS};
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
            DidChangeConfigurationNotification::METHOD => serde_json::from_value(params)
                .map(|DidChangeConfigurationParams { settings }| self.change_settings(&settings)),
            DidSaveTextDocumentNotification::METHOD | DidChangeWatchedFilesNotification::METHOD => {
                if params.to_string().contains(FILE_NAME) {
                    self.workspace.look_for_manifests();
                }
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
        let path = self.path(&uri);
        self.documents.insert(path.clone(), Document { uri, version, text: text.clone().into() });
        self.set_text(&path, Some(text));
    }

    fn edit(&mut self, DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams) {
        let path = self.path(&text_document.text_document_identifier.uri);
        let Some(document) = self.documents.get_mut(&path) else { return };
        let mut text = document.text.clone();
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
        document.text = text.clone();
        self.set_text(&path, Some(text.to_string()));
    }

    fn close(&mut self, DidCloseTextDocumentParams { text_document }: DidCloseTextDocumentParams) {
        let path = self.path(&text_document.uri);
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

    /// Some editors announce a change with no settings in it.
    fn change_settings(&mut self, settings: &Value) {
        if settings.as_object().is_some_and(|settings| !settings.is_empty()) {
            self.configure(settings);
        }
    }

    pub(crate) fn configure(&mut self, later: &Value) {
        match settings::read(&self.initial_settings, later) {
            Ok(settings) => self.workspace.set_settings(settings),
            Err(error) => return self.warn(format!("hlslc's settings are ignored: {error}")),
        }
        self.start_afresh();
    }

    /// After a change that may affect any file.
    fn start_afresh(&mut self) {
        self.workspace.refresh();
        self.show_afresh();
    }

    /// Brings all that the editor shows up to date.
    pub(crate) fn show_afresh(&mut self) {
        self.workspace.open_files().iter().for_each(|path| self.schedule.add(path));
        if self.client.refreshes_tokens && !self.documents.is_empty() {
            self.ask::<SemanticTokensRefreshRequest>(());
        }
        if self.client.refreshes_hints && !self.documents.is_empty() {
            self.ask::<InlayHintRefreshRequest>(());
        }
    }

    fn watch_files(&mut self) {
        if self.client.watches_files {
            let sources = format!("**/*.{{{}}}", [&SHADER_EXTENSIONS[..], &HEADER_EXTENSIONS].concat().join(","));
            let watchers = [sources, format!("**/{}", FILE_NAME)].map(|glob| json!({ "globPattern": glob }));
            let method = DidChangeWatchedFilesNotification::METHOD.to_string();
            let registration =
                Registration { id: method.clone(), method, register_options: Some(json!({ "watchers": watchers })) };
            self.ask::<RegistrationRequest>(RegistrationParams { registrations: vec![registration] });
        }
    }
}
