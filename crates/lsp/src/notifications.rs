//! Keeps the workspace in step with the editor.

use hlslc_ide::{HEADER_EXTENSIONS, SHADER_EXTENSIONS};
use lsp_types::notification::*;
use lsp_types::request::{RegisterCapability, SemanticTokensRefresh};
use lsp_types::*;
use serde_json::{Value, json};

use crate::positions::{Lines, path_of};
use crate::server::{Document, Server};
use crate::settings;

impl Server {
    pub(crate) fn obey(&mut self, notification: lsp_server::Notification) {
        let lsp_server::Notification { method, params } = notification;
        let result = match method.as_str() {
            DidOpenTextDocument::METHOD => serde_json::from_value(params).map(|it| self.open(it)),
            DidChangeTextDocument::METHOD => serde_json::from_value(params).map(|it| self.edit(it)),
            DidCloseTextDocument::METHOD => serde_json::from_value(params).map(|it| self.close(it)),
            DidChangeWorkspaceFolders::METHOD => serde_json::from_value(params).map(|it| self.change_folders(it)),
            DidChangeConfiguration::METHOD => {
                serde_json::from_value(params).map(|DidChangeConfigurationParams { settings }| self.configure(settings))
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => return self.start_afresh(),
            Initialized::METHOD => return self.watch_files(),
            _ => return,
        };
        if let Err(error) = result {
            self.notify::<LogMessage>(LogMessageParams {
                typ: MessageType::ERROR,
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
        let path = path_of(&text_document.uri);
        let (Some(document), Some(mut text)) = (self.documents.get_mut(&path), self.workspace.text(&path)) else {
            return;
        };
        document.version = text_document.version;
        for change in content_changes {
            let lines = Lines::new(text, self.client.counts_bytes);
            let ends = change.range.map(|range| (lines.offset(range.start), lines.offset(range.end)));
            let (start, end) = ends.unwrap_or((0, lines.text.len()));
            text = [&lines.text[..start], &change.text, &lines.text[end.max(start)..]].concat().into();
        }
        self.set_text(&path, Some(text.to_string()));
    }

    fn close(&mut self, DidCloseTextDocumentParams { text_document }: DidCloseTextDocumentParams) {
        let path = path_of(&text_document.uri);
        self.documents.remove(&path);
        self.set_text(&path, None);
        self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(text_document.uri, Vec::new(), None));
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
            self.ask::<SemanticTokensRefresh>(());
        }
    }

    fn watch_files(&mut self) {
        if self.client.watches_files {
            let sources = format!("**/*.{{{}}}", [&SHADER_EXTENSIONS[..], &HEADER_EXTENSIONS].concat().join(","));
            let watchers =
                [sources, format!("**/{}", hlslc_manifest::FILE_NAME)].map(|glob| json!({ "globPattern": glob }));
            let method = DidChangeWatchedFiles::METHOD.to_owned();
            let registration =
                Registration { id: method.clone(), method, register_options: Some(json!({ "watchers": watchers })) };
            self.ask::<RegisterCapability>(RegistrationParams { registrations: vec![registration] });
        }
    }
}
