//! Finds where a `}` is missing.
//!
//! By the grammar alone, a missing brace shows at the end of the file, after every
//! declaration between has been read in the wrong scope. Indentation shows where it belongs.

use hlslc_preprocess::{Preprocessed, Token, TokenKind};
use hlslc_source::{Code, Diagnostic, SourceMap, Symbol, kw};

const TAB_WIDTH: usize = 4;
/// Each repair reads the rest of the file. With more missing, the parser's own errors will do.
const MAX_REPAIRS: usize = 8;

/// Reports each `}` that `input` lacks and inserts it. Balanced input is only counted.
pub fn close_braces(input: &mut Preprocessed, sources: &SourceMap, diagnostics: &mut Vec<Diagnostic>) {
    let missing = usize::try_from(input.tokens.iter().map(surplus).sum::<isize>()).unwrap_or(0);
    for _ in 0..if missing <= MAX_REPAIRS { missing } else { 0 } {
        let Some((open, at)) = first_unclosed(&input.tokens).and_then(|start| find_gap(&input.tokens, start, sources))
        else {
            return;
        };
        let span = input.tokens[at - 1].span.after();
        let error = Diagnostic::error(span, "expected '}'").with_code(Code::Syntax).with_fix(span, "}");
        diagnostics.push(error.with_note(input.tokens[open].span, "to match this '{'"));
        input.opening = None;
        input.tokens.insert(at, Token::new(TokenKind::RBrace, Symbol::default(), span));
        for pragma in input.pragmas.iter_mut().filter(|pragma| pragma.token_index >= at) {
            pragma.token_index += 1;
        }
    }
}

/// The outermost `{` that is still open at the end.
fn first_unclosed(tokens: &[Token]) -> Option<usize> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::LBrace => open.push(index),
            TokenKind::RBrace => drop(open.pop()),
            _ => {}
        }
    }
    open.first().copied()
}

struct Block {
    open: usize,
    /// That of the line where its statement or declaration starts.
    indent: usize,
    /// An initialiser, which cannot hold a `;`.
    is_list: bool,
    /// Its contents are often not indented.
    is_namespace: bool,
}

/// The first block from `start` on whose contents fall back to its own indentation, and the token where they do.
fn find_gap(tokens: &[Token], start: usize, sources: &SourceMap) -> Option<(usize, usize)> {
    let is_boundary =
        |token: &Token| matches!(token.kind, TokenKind::Semicolon | TokenKind::LBrace | TokenKind::RBrace);
    let declaration = tokens[..start].iter().rposition(is_boundary).map_or(0, |boundary| boundary + 1);
    if tokens[declaration..start].iter().any(|token| token.is(kw::Struct) || token.is(kw::Class))
        && let Some(at) = lone_semicolon(tokens, start, sources)
    {
        return Some((start, at));
    }
    let (mut blocks, mut parentheses) = (Vec::<Block>::new(), 0usize);
    let (mut last_line, mut statement_indent) = (None, 0);
    for (index, token) in tokens.iter().enumerate().skip(declaration) {
        let (line, indent) = line_of(token, sources)?;
        let starts_line = last_line.replace(line) != Some(line) && parentheses == 0;
        if let Some(block) = blocks.last() {
            let may_align = token.kind == TokenKind::RBrace || token.is(kw::Case) || token.is(kw::Default);
            // Attributes are often written in the margin.
            let is_attribute = tokens[index..].iter().take(2).all(|token| token.kind == TokenKind::LBracket);
            let falls_back =
                starts_line && !is_attribute && !block.is_namespace && indent + usize::from(may_align) <= block.indent;
            if falls_back || token.kind == TokenKind::End || block.is_list && token.kind == TokenKind::Semicolon {
                return Some((block.open, index));
            }
        }
        if starts_line {
            statement_indent = indent;
        }
        match token.kind {
            TokenKind::LParen => parentheses += 1,
            TokenKind::RParen => parentheses = parentheses.saturating_sub(1),
            TokenKind::LBrace => {
                let is_list = blocks.last().is_some_and(|outer| outer.is_list)
                    || index > 0 && tokens[index - 1].kind == TokenKind::Equal;
                let is_namespace = tokens[index.saturating_sub(2)..index].iter().any(|token| token.is(kw::Namespace));
                blocks.push(Block { open: index, indent: statement_indent, is_list, is_namespace });
            }
            TokenKind::RBrace => drop(blocks.pop()),
            _ => {}
        }
    }
    None
}

/// A `;` that starts a line directly in the block at `open`: what is left of a struct's `};`, however that is indented.
fn lone_semicolon(tokens: &[Token], open: usize, sources: &SourceMap) -> Option<usize> {
    let line = |index: usize| line_of(&tokens[index], sources).map(|found| found.0);
    let mut depth = 0;
    (open..tokens.len()).find(|&index| {
        depth += surplus(&tokens[index]);
        depth == 1 && tokens[index].kind == TokenKind::Semicolon && line(index) != line(index - 1)
    })
}

fn surplus(token: &Token) -> isize {
    isize::from(token.kind == TokenKind::LBrace) - isize::from(token.kind == TokenKind::RBrace)
}

/// What identifies the line of `token`, and how far that line is indented.
fn line_of(token: &Token, sources: &SourceMap) -> Option<((usize, usize), usize)> {
    /// Bounds the work for each token of a line that starts with a great many blanks.
    const MAX_INDENT: usize = 256;
    let place = sources.resolve(token.span)?;
    let file = sources.file(place.file);
    let line = file.line_index(place.range.start);
    let blanks =
        file.text[file.line_range(line)?].bytes().take(MAX_INDENT).take_while(|byte| matches!(byte, b' ' | b'\t'));
    let indent = blanks.fold(
        0,
        |column: usize, byte| if byte == b'\t' { (column + 1).next_multiple_of(TAB_WIDTH) } else { column + 1 },
    );
    Some(((place.file.index(), line), indent))
}
