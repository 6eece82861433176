//! Answers the requests about a file's shape: formatting, folds, hints, links and calls.

use gen_lsp_types::*;
use hlslc_format::Indent;
use hlslc_ide::{Callable, Calls, FoldKind};

use crate::kinds::symbol_kind;
use crate::requests::{Cursor, failed};
use crate::server::{Refusal, Server};

impl Server {
    /// With a `range`, only the edits on its lines.
    pub(crate) fn format(
        &mut self,
        uri: &Uri,
        options: &FormattingOptions,
        range: Option<Range>,
    ) -> Result<Vec<TextEdit>, Refusal> {
        let path = self.path(uri);
        let lines = self.lines(&path);
        let text = self.documents.get(&path).map_or(&lines.text, |document| &document.text);
        let indent =
            if options.insert_spaces { Indent::Spaces(options.tab_size.clamp(1, 16) as usize) } else { Indent::Tab };
        let edits = self.workspace.format(&path, text, indent).map_err(failed)?;
        let edits = edits.into_iter().map(|edit| TextEdit::new(lines.range(&edit.range), edit.replacement));
        let is_wanted = |edit: &TextEdit| {
            // A selection of whole lines ends at the start of the next.
            let last = |range: Range| {
                range.end.line - u32::from(range.end.character == 0 && range.end.line > range.start.line)
            };
            range.is_none_or(|range| (range.start.line..=last(range)).contains(&edit.range.end.line))
        };
        Ok(edits.filter(is_wanted).collect())
    }

    pub(crate) fn folds(&self, parameters: FoldingRangeParams) -> Vec<FoldingRange> {
        let path = self.path(&parameters.text_document.uri);
        let lines = self.lines(&path);
        let folds = self.workspace.folds(&path).into_iter().map(|fold| FoldingRange {
            start_line: lines.position(fold.range.start).line,
            end_line: lines.position(fold.range.end).line,
            kind: match fold.kind {
                FoldKind::Block => None,
                FoldKind::Comment => Some(FoldingRangeKind::Comment),
                FoldKind::Includes => Some(FoldingRangeKind::Imports),
                FoldKind::Region => Some(FoldingRangeKind::Region),
            },
            ..FoldingRange::default()
        });
        folds.collect()
    }

    pub(crate) fn hints(&mut self, parameters: InlayHintParams) -> Vec<InlayHint> {
        let path = self.path(&parameters.text_document.uri);
        let lines = self.lines(&path);
        let range = lines.offset(parameters.range.start)..lines.offset(parameters.range.end);
        let hints = self.workspace.hints(&path, range).into_iter().map(|hint| InlayHint {
            position: lines.position(hint.offset),
            label: hint.label.into(),
            kind: Some(if hint.is_parameter { InlayHintKind::Parameter } else { InlayHintKind::Type }),
            text_edits: None,
            tooltip: None,
            padding_left: Some(!hint.is_parameter),
            padding_right: Some(hint.is_parameter),
            data: None,
        });
        hints.collect()
    }

    pub(crate) fn links(&mut self, parameters: DocumentLinkParams) -> Vec<DocumentLink> {
        let path = self.path(&parameters.text_document.uri);
        let lines = self.lines(&path);
        let links = self.workspace.links(&path).into_iter().map(|(range, header)| DocumentLink {
            range: lines.range(&range),
            target: Some(self.uri(&header)),
            tooltip: None,
            data: None,
        });
        links.collect()
    }

    pub(crate) fn callable(&mut self, parameters: CallHierarchyPrepareParams) -> Option<Vec<CallHierarchyItem>> {
        let Cursor { path, offset, .. } = self.cursor(&parameters.text_document_position_params);
        let function = self.workspace.callable(&path, offset)?;
        Some(vec![self.call_item(function)])
    }

    pub(crate) fn incoming_calls(&mut self, item: &CallHierarchyItem) -> Vec<CallHierarchyIncomingCall> {
        let path = self.path(&item.uri);
        let calls = self.workspace.incoming_calls(&path, self.lines(&path).offset(item.selection_range.start));
        let call = |Calls { function, ranges }| {
            let lines = self.lines(&function.path);
            let from_ranges = ranges.iter().map(|range| lines.range(range)).collect();
            CallHierarchyIncomingCall { from: self.call_item(function), from_ranges }
        };
        calls.into_iter().map(call).collect()
    }

    pub(crate) fn outgoing_calls(&mut self, item: &CallHierarchyItem) -> Vec<CallHierarchyOutgoingCall> {
        let path = self.path(&item.uri);
        let lines = self.lines(&path);
        let calls = self.workspace.outgoing_calls(&path, lines.offset(item.selection_range.start));
        let call = |Calls { function, ranges }| CallHierarchyOutgoingCall {
            to: self.call_item(function),
            from_ranges: ranges.iter().map(|range| lines.range(range)).collect(),
        };
        calls.into_iter().map(call).collect()
    }

    fn call_item(&self, Callable { path, symbol }: Callable) -> CallHierarchyItem {
        let lines = self.lines(&path);
        CallHierarchyItem {
            name: symbol.name,
            kind: symbol_kind(symbol.kind),
            tags: None,
            detail: symbol.detail,
            uri: self.uri(&path),
            range: lines.range(&symbol.range),
            selection_range: lines.range(&symbol.name_range),
            data: None,
        }
    }
}
