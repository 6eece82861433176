//! Answers each kind of request.

use std::collections::HashMap;

use gen_lsp_types::*;
use hlslc_ide::{Place, Signature, Symbol};
use lsp_server::ErrorCode;
use serde_json::Value;

use crate::kinds::{completion_kind, symbol_kind, token_modifiers, token_type};
use crate::positions::Lines;
use crate::server::{Refusal, Server};

/// How many places a message lists.
const MAX_LISTED: usize = 5;

/// Without its marks of code, a doc comment reads well as plain text.
fn markup(markdown: &str, is_drawn: bool) -> MarkupContent {
    if is_drawn {
        MarkupContent { kind: MarkupKind::Markdown, value: markdown.to_owned() }
    } else {
        MarkupContent { kind: MarkupKind::PlainText, value: markdown.replace('`', "") }
    }
}

fn workspace_edit(changes: HashMap<Uri, Vec<TextEdit>>) -> WorkspaceEdit {
    WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }
}

pub(crate) fn failed(reason: String) -> Refusal {
    Refusal(ErrorCode::RequestFailed, reason)
}

/// Where a request is about.
pub(crate) struct Cursor {
    pub path: String,
    pub lines: Lines,
    pub offset: usize,
}

impl Server {
    pub(crate) fn respond(&mut self, request: lsp_server::Request) -> Result<Value, Refusal> {
        let lsp_server::Request { method, params, .. } = request;
        match method.as_str().into() {
            CompletionRequest::METHOD => call::<CompletionRequest>(params, |it| Ok(self.completion(it))),
            SignatureHelpRequest::METHOD => call::<SignatureHelpRequest>(params, |it| Ok(self.signature_help(it))),
            HoverRequest::METHOD => call::<HoverRequest>(params, |it| Ok(self.hover(it))),
            DefinitionRequest::METHOD => call::<DefinitionRequest>(params, |it| Ok(self.definition(it))),
            ReferencesRequest::METHOD => call::<ReferencesRequest>(params, |it| Ok(self.references(it))),
            DocumentHighlightRequest::METHOD => call::<DocumentHighlightRequest>(params, |it| Ok(self.occurrences(it))),
            PrepareRenameRequest::METHOD => {
                call::<PrepareRenameRequest>(params, |it| self.prepare_rename(it).map(Some))
            }
            RenameRequest::METHOD => call::<RenameRequest>(params, |it| self.rename(it).map(Some)),
            DocumentSymbolRequest::METHOD => call::<DocumentSymbolRequest>(params, |it| Ok(Some(self.outline(it)))),
            WorkspaceSymbolRequest::METHOD => call::<WorkspaceSymbolRequest>(params, |it| Ok(Some(self.symbols(it)))),
            SemanticTokensRequest::METHOD => call::<SemanticTokensRequest>(params, |it| Ok(Some(self.tokens(it)))),
            CodeActionRequest::METHOD => call::<CodeActionRequest>(params, |it| Ok(Some(self.code_actions(it)))),
            DocumentFormattingRequest::METHOD => call::<DocumentFormattingRequest>(params, |it| {
                self.format(&it.text_document.uri, &it.options, None).map(Some)
            }),
            DocumentRangeFormattingRequest::METHOD => call::<DocumentRangeFormattingRequest>(params, |it| {
                self.format(&it.text_document.uri, &it.options, Some(it.range)).map(Some)
            }),
            FoldingRangeRequest::METHOD => call::<FoldingRangeRequest>(params, |it| Ok(Some(self.folds(it)))),
            InlayHintRequest::METHOD => call::<InlayHintRequest>(params, |it| Ok(Some(self.hints(it)))),
            DocumentLinkRequest::METHOD => call::<DocumentLinkRequest>(params, |it| Ok(Some(self.links(it)))),
            CallHierarchyPrepareRequest::METHOD => {
                call::<CallHierarchyPrepareRequest>(params, |it| Ok(self.callable(it)))
            }
            CallHierarchyIncomingCallsRequest::METHOD => {
                call::<CallHierarchyIncomingCallsRequest>(params, |it| Ok(Some(self.incoming_calls(&it.item))))
            }
            CallHierarchyOutgoingCallsRequest::METHOD => {
                call::<CallHierarchyOutgoingCallsRequest>(params, |it| Ok(Some(self.outgoing_calls(&it.item))))
            }
            ExecuteCommandRequest::METHOD => call::<ExecuteCommandRequest>(params, |it| self.execute(it).map(Some)),
            _ => Err(Refusal(ErrorCode::MethodNotFound, format!("unknown request '{method}'"))),
        }
    }

    pub(crate) fn cursor(&self, at: &TextDocumentPositionParams) -> Cursor {
        let path = self.path(&at.text_document.uri);
        let lines = self.lines(&path);
        Cursor { offset: lines.offset(at.position), path, lines }
    }

    pub(crate) fn location(&self, place: &Place) -> Location {
        Location::new(self.uri(&place.path), self.lines(&place.path).range(&place.range))
    }

    /// Each file and the ranges in it, of `places` that are sorted by file.
    fn by_file<'a>(&'a self, places: &'a [Place]) -> impl Iterator<Item = (Uri, Vec<Range>)> {
        places.chunk_by(|a, b| a.path == b.path).map(|places| {
            let lines = self.lines(&places[0].path);
            (self.uri(&places[0].path), places.iter().map(|place| lines.range(&place.range)).collect())
        })
    }

    fn completion(&mut self, parameters: CompletionParams) -> Option<CompletionResponse> {
        let Cursor { path, lines, offset } = self.cursor(&parameters.text_document_position_params);
        let is_triggered = parameters.context.is_some_and(|context| context.trigger_character.is_some());
        if is_triggered && !self.workspace.invites_completion(&path, offset) {
            return None;
        }
        let completions = self.workspace.completions(&path, offset)?;
        let range = lines.range(&completions.range);
        let items = completions.items.into_iter().enumerate().map(|(rank, item)| CompletionItem {
            kind: Some(completion_kind(item.kind)),
            detail: item.detail,
            documentation: item
                .documentation
                .map(|text| Documentation::MarkupContent(markup(text, self.client.has_markdown_completions))),
            sort_text: Some(format!("{rank:04}")),
            text_edit: Some(TextEdit::new(range, item.label.clone()).into()),
            label: item.label,
            ..CompletionItem::default()
        });
        Some(
            CompletionList {
                is_incomplete: completions.is_partial,
                items: items.collect(),
                ..CompletionList::default()
            }
            .into(),
        )
    }

    fn signature_help(&mut self, parameters: SignatureHelpParams) -> Option<SignatureHelp> {
        let Cursor { path, offset, .. } = self.cursor(&parameters.text_document_position_params);
        let help = self.workspace.signature_help(&path, offset)?;
        let information = |(Signature { label, parameters }, documentation): (Signature, Option<String>)| {
            let lines = Lines::new(label.clone().into(), self.client.counts_bytes);
            let parameter = |range: &std::ops::Range<usize>| {
                let [start, end] = [range.start, range.end].map(|offset| lines.position(offset).character);
                ParameterInformation { label: ParameterInformationLabel::Tuple((start, end)), documentation: None }
            };
            SignatureInformation {
                label,
                documentation: documentation
                    .map(|text| Documentation::MarkupContent(markup(&text, self.client.has_markdown_signatures))),
                parameters: Some(parameters.iter().map(parameter).collect()),
                active_parameter: None,
            }
        };
        Some(SignatureHelp {
            signatures: help.signatures.into_iter().map(information).collect(),
            active_signature: Some(help.active as u32),
            active_parameter: Some(ActiveParameter::Int(help.argument as u32)),
        })
    }

    fn hover(&mut self, parameters: HoverParams) -> Option<Hover> {
        let Cursor { path, lines, offset } = self.cursor(&parameters.text_document_position_params);
        let hover = self.workspace.hover(&path, offset)?;
        let is_drawn = self.client.has_markdown_hovers;
        let code = |code: &str| if is_drawn { format!("```hlsl\n{code}\n```") } else { code.to_owned() };
        let bold = if is_drawn { "**" } else { "" };
        let mut paragraphs = vec![code(&hover.code)];
        paragraphs.extend(hover.documentation);
        paragraphs.extend(hover.placements.iter().map(|(api, place)| format!("{bold}{api}{bold}: {place}")));
        paragraphs.extend(hover.expansion.map(|expansion| format!("Expands to:\n{}", code(&expansion))));
        let contents = Contents::MarkupContent(markup(&paragraphs.join("\n\n"), is_drawn));
        Some(Hover { contents, range: Some(lines.range(&hover.range)) })
    }

    fn definition(&mut self, parameters: DefinitionParams) -> Option<DefinitionResponse> {
        let Cursor { path, offset, .. } = self.cursor(&parameters.text_document_position_params);
        let place = self.workspace.definition(&path, offset)?;
        Some(Definition::Location(self.location(&place)).into())
    }

    fn references(&mut self, parameters: ReferenceParams) -> Option<Vec<Location>> {
        let Cursor { path, offset, .. } = self.cursor(&parameters.text_document_position_params);
        let places = self.workspace.references(&path, offset, parameters.context.include_declaration)?;
        let locations =
            |(uri, ranges): (Uri, Vec<Range>)| ranges.into_iter().map(move |range| Location::new(uri.clone(), range));
        Some(self.by_file(&places).flat_map(locations).collect())
    }

    fn occurrences(&mut self, parameters: DocumentHighlightParams) -> Option<Vec<DocumentHighlight>> {
        let Cursor { path, lines, offset } = self.cursor(&parameters.text_document_position_params);
        let ranges = self.workspace.occurrences(&path, offset)?;
        Some(ranges.iter().map(|range| DocumentHighlight { range: lines.range(range), kind: None }).collect())
    }

    fn prepare_rename(&mut self, parameters: PrepareRenameParams) -> Result<PrepareRenameResult, Refusal> {
        let Cursor { path, lines, offset } = self.cursor(&parameters.text_document_position_params);
        Ok(PrepareRenameResult::Range(lines.range(&self.workspace.renamable(&path, offset).map_err(failed)?)))
    }

    fn rename(&mut self, parameters: RenameParams) -> Result<WorkspaceEdit, Refusal> {
        let Cursor { path, offset, .. } = self.cursor(&parameters.text_document_position_params);
        let rename = self.workspace.rename(&path, offset, &parameters.new_name).map_err(failed)?;
        if !rename.left.is_empty() {
            let listed: Vec<_> =
                rename.left.iter().take(MAX_LISTED).map(|place| self.workspace.line_of(place)).collect();
            let more = if rename.left.len() > MAX_LISTED {
                format!(" and {} more", rename.left.len() - MAX_LISTED)
            } else {
                String::new()
            };
            self.warn(format!(
                "The old name is also in code that is not compiled, and stays there: {}{more}",
                listed.join(", ")
            ));
        }
        let changes = rename.edits.chunk_by(|a, b| a.0.path == b.0.path).map(|edits| {
            let lines = self.lines(&edits[0].0.path);
            let edit = |(place, text): &(Place, String)| TextEdit::new(lines.range(&place.range), text.clone());
            (self.uri(&edits[0].0.path), edits.iter().map(edit).collect())
        });
        Ok(workspace_edit(changes.collect()))
    }

    fn outline(&mut self, parameters: DocumentSymbolParams) -> DocumentSymbolResponse {
        let path = self.path(&parameters.text_document.uri);
        DocumentSymbolResponse::DocumentSymbolList(document_symbols(self.workspace.outline(&path), &self.lines(&path)))
    }

    fn symbols(&mut self, parameters: WorkspaceSymbolParams) -> WorkspaceSymbolResponse {
        let found = self.workspace.search_symbols(&parameters.query);
        let symbols = found.into_iter().map(|(path, Symbol { name, kind, name_range, .. })| WorkspaceSymbol {
            base_symbol_information: BaseSymbolInformation::new(name, symbol_kind(kind), None, None),
            location: self.location(&Place { path, range: name_range }).into(),
            data: None,
        });
        WorkspaceSymbolResponse::WorkspaceSymbolList(symbols.collect())
    }

    fn tokens(&mut self, parameters: SemanticTokensParams) -> SemanticTokens {
        let path = self.path(&parameters.text_document.uri);
        let lines = self.lines(&path);
        let mut last = Position::default();
        let token = |highlight: &hlslc_ide::Highlight| {
            let Range { start, end } = lines.range(&highlight.range);
            let previous = std::mem::replace(&mut last, start);
            SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - if start.line == previous.line { previous.character } else { 0 },
                length: end.character.saturating_sub(start.character),
                token_type: token_type(highlight.kind),
                token_modifiers_bitset: token_modifiers(highlight),
            }
        };
        SemanticTokens { result_id: None, data: self.workspace.highlights(&path).iter().map(token).collect() }
    }

    fn code_actions(&mut self, parameters: CodeActionParams) -> Vec<CodeActionResponse> {
        let mut actions = self.quick_fixes(&parameters);
        actions.extend(self.command_actions(&parameters));
        if let Some(only) = &parameters.context.only {
            actions.retain(|action| action.kind.as_ref().is_some_and(|kind| only.contains(kind)));
        }
        actions.into_iter().map(CodeActionResponse::from).collect()
    }

    fn quick_fixes(&mut self, parameters: &CodeActionParams) -> Vec<CodeAction> {
        let uri = parameters.text_document.uri.clone();
        let asked = parameters.range;
        let path = self.path(&uri);
        let lines = self.lines(&path);
        let problems = self.workspace.problems(&path);
        let actions = problems.iter().filter_map(|problem| {
            let (fix, Range { start, end }) = (problem.fix.as_ref()?, lines.range(&problem.range));
            let edit = TextEdit::new(lines.range(&fix.range), fix.replacement.clone());
            (start.line <= asked.end.line && asked.start.line <= end.line).then(|| CodeAction {
                title: fix.title.clone(),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![self.diagnostic(problem, &lines)]),
                edit: Some(workspace_edit(HashMap::from([(uri.clone(), vec![edit])]))),
                is_preferred: Some(true),
                ..CodeAction::default()
            })
        });
        actions.collect()
    }
}

fn call<R: Request>(
    parameters: Value,
    work: impl FnOnce(R::Params) -> Result<R::Result, Refusal>,
) -> Result<Value, Refusal> {
    let parameters =
        serde_json::from_value(parameters).map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))?;
    Ok(serde_json::to_value(work(parameters)?).expect("the protocol's types are JSON"))
}

#[allow(deprecated, reason = "the struct has no constructor")]
fn document_symbols(symbols: Vec<Symbol>, lines: &Lines) -> Vec<DocumentSymbol> {
    let convert = |symbol: Symbol| DocumentSymbol {
        name: symbol.name,
        detail: symbol.detail,
        kind: symbol_kind(symbol.kind),
        tags: None,
        deprecated: None,
        range: lines.range(&symbol.range),
        selection_range: lines.range(&symbol.name_range),
        children: Some(document_symbols(symbol.children, lines)),
    };
    symbols.into_iter().map(convert).collect()
}
