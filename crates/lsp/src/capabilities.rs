//! What each side can do.

use gen_lsp_types::*;

use crate::kinds::{TOKEN_MODIFIERS, TOKEN_TYPES};

/// What matters here of the editor's capabilities.
#[derive(Default)]
pub(crate) struct Client {
    /// Columns are in bytes, and not in UTF-16's units.
    pub counts_bytes: bool,
    pub watches_files: bool,
    pub refreshes_tokens: bool,
}

impl Client {
    pub fn new(capabilities: &ClientCapabilities) -> Self {
        let encodings = capabilities.general.as_ref().and_then(|general| general.position_encodings.as_ref());
        let workspace = capabilities.workspace.clone().unwrap_or_default();
        Self {
            counts_bytes: encodings.is_some_and(|encodings| encodings.contains(&PositionEncodingKind::UTF8)),
            watches_files: workspace.did_change_watched_files.and_then(|it| it.dynamic_registration) == Some(true),
            refreshes_tokens: workspace.semantic_tokens.and_then(|it| it.refresh_support) == Some(true),
        }
    }
}

pub(crate) fn of_server(client: &Client) -> ServerCapabilities {
    let characters = |text: &str| Some(text.chars().map(String::from).collect());
    let synchronization = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let legend = SemanticTokensLegend {
        token_types: TOKEN_TYPES.map(String::from).to_vec(),
        token_modifiers: TOKEN_MODIFIERS.map(String::from).to_vec(),
    };
    let tokens = SemanticTokensOptions { legend, full: Some(true.into()), ..Default::default() };
    let folders = WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(true.into()) };
    let rename = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    ServerCapabilities {
        position_encoding: Some(if client.counts_bytes {
            PositionEncodingKind::UTF8
        } else {
            PositionEncodingKind::UTF16
        }),
        text_document_sync: Some(synchronization.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: characters(".:[#\"</"),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: characters("(,"),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        rename_provider: Some(rename.into()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        semantic_tokens_provider: Some(tokens.into()),
        code_action_provider: Some(true.into()),
        workspace: Some(WorkspaceOptions { workspace_folders: Some(folders), ..Default::default() }),
        ..Default::default()
    }
}
