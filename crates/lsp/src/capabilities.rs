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
    pub refreshes_hints: bool,
    pub shows_documents: bool,
    /// Where it draws Markdown.
    pub has_markdown_hovers: bool,
    pub has_markdown_completions: bool,
    pub has_markdown_signatures: bool,
}

impl Client {
    pub fn new(capabilities: &serde_json::Value) -> Self {
        let has = |path| capabilities.pointer(path).is_some_and(|value| *value == true);
        let lists = |path, word: &str| {
            capabilities.pointer(path).and_then(|list| list.as_array()).is_some_and(|list| list.contains(&word.into()))
        };
        Self {
            counts_bytes: lists("/general/positionEncodings", "utf-8"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            shows_documents: has("/window/showDocument/support"),
            has_markdown_hovers: lists("/textDocument/hover/contentFormat", "markdown"),
            has_markdown_completions: lists("/textDocument/completion/completionItem/documentationFormat", "markdown"),
            has_markdown_signatures: lists(
                "/textDocument/signatureHelp/signatureInformation/documentationFormat",
                "markdown",
            ),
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
        document_formatting_provider: Some(true.into()),
        document_range_formatting_provider: Some(true.into()),
        folding_range_provider: Some(true.into()),
        inlay_hint_provider: Some(true.into()),
        call_hierarchy_provider: Some(true.into()),
        document_link_provider: Some(DocumentLinkOptions::default()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: crate::commands::ALL.map(String::from).to_vec(),
            work_done_progress_options: Default::default(),
        }),
        workspace: Some(WorkspaceOptions { workspace_folders: Some(folders), ..Default::default() }),
        ..Default::default()
    }
}
