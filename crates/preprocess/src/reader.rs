//! Reads one file: obeys its directives and hands its macros to the expander.

use hlslc_source::{Code, Diagnostic, FileId, FileKind, Span, Symbol, kw, sym};

use crate::expand::{Expander, Input};
use crate::include::{Guard, HeaderId, Headers};
use crate::lexer::Lexer;
use crate::pragma::Pragma;
use crate::recording::{self, Recorder, Start};
use crate::token::{Token, TokenKind, spell};
use crate::{MacroDefinition, condition, literal, skip};

pub(crate) const MAX_INCLUDE_DEPTH: usize = 200;
/// What including a file costs against the limit on tokens, besides its own.
const TOKENS_PER_INCLUDE: usize = 64;

/// What the readers of one compilation have in common.
pub(crate) struct Shared<'a> {
    pub headers: Headers<'a>,
    pub pragmas: Vec<Pragma>,
    /// Reading went on after an `#include` that found nothing.
    pub lacks_header: bool,
    /// Present if compilations share their work on headers.
    pub recorder: Option<Recorder<'a>>,
}

/// An `#if` that has not met its `#endif`.
struct Conditional {
    span: Span,
    has_else: bool,
    /// `X` if this is an `#ifndef X` that opens the file and has no other branch.
    guard: Option<Symbol>,
}

pub(crate) struct FileReader<'a, 'b> {
    file: FileId,
    lexer: Lexer<'a>,
    shared: &'a mut Shared<'b>,
    conditionals: Vec<Conditional>,
    /// The rest of the directive being read.
    line: Vec<Token>,
    in_arguments: bool,
    /// The macro of a conditional that encloses the whole file.
    guard: Option<Symbol>,
}

impl<'a, 'b> FileReader<'a, 'b> {
    /// Reads a file that no other includes.
    pub fn read(file: FileId, shared: &mut Shared<'_>, expander: &mut Expander<'_>) {
        let source = expander.sources.file(file);
        let header = shared.headers.add(&source.name, source.text.clone());
        shared.headers.open.push(header);
        FileReader::read_open(file, shared, expander);
        shared.headers.open.pop();
    }

    /// Returns the macro that guards the file.
    fn read_open(file: FileId, shared: &mut Shared<'_>, expander: &mut Expander<'_>) -> Option<Symbol> {
        let source = expander.sources.file(file);
        let (text, base) = (source.text.clone(), source.start());
        let lexer = Lexer::new(&text, base);
        let (conditionals, line) = Default::default();
        let mut reader = FileReader { file, lexer, shared, conditionals, line, in_arguments: false, guard: None };
        reader.run(expander);
        if let Some(open) = reader.conditionals.last() {
            expander.abort(Diagnostic::error(open.span, "unterminated conditional directive"));
        }
        reader.guard
    }

    fn run(&mut self, expander: &mut Expander<'_>) {
        let mut token = self.start_line(true, expander);
        loop {
            match token.kind {
                TokenKind::Identifier if expander.macros.contains(token.symbol) => self.expand(token, expander),
                TokenKind::Newline => {
                    token = self.start_line(false, expander);
                    continue;
                }
                TokenKind::End => return,
                TokenKind::UnterminatedComment => expander.abort(unterminated_comment(token)),
                _ => expander.output.push(token),
            }
            token = self.pass_plain_tokens(expander);
        }
    }

    /// Copies tokens to the output, and returns the first that is a macro or has no place there.
    #[inline(always)]
    fn pass_plain_tokens(&mut self, expander: &mut Expander<'_>) -> Token {
        loop {
            // In parts, the token stays in registers. Copying it whole would wait for the stores that built it.
            let Token { span, symbol, kind, space_before, inert } = self.lexer.next(expander.names);
            let is_plain = match kind {
                TokenKind::Identifier => !expander.macros.contains(symbol),
                TokenKind::Newline | TokenKind::End | TokenKind::UnterminatedComment => false,
                _ => true,
            };
            if !is_plain {
                return Token { span, symbol, kind, space_before, inert };
            }
            expander.output.push(Token { span, symbol, kind, space_before, inert });
        }
    }

    /// Obeys any directives, and returns the first token of the next line of ordinary text.
    #[inline(always)]
    fn start_line(&mut self, mut starts_file: bool, expander: &mut Expander<'_>) -> Token {
        while !expander.aborted {
            let token = self.lexer.next(expander.names);
            match token.kind {
                TokenKind::Newline => {}
                TokenKind::Hash => self.directive(std::mem::take(&mut starts_file), expander),
                _ => return Token { space_before: true, ..token },
            }
        }
        Token::marker(TokenKind::End)
    }

    fn expand(&mut self, name: Token, expander: &mut Expander<'_>) {
        let start = expander.output.len();
        self.in_arguments = true;
        expander.expand(name, self);
        self.in_arguments = false;
        if std::mem::take(&mut expander.saw_pragma) {
            for token in expander.output.split_off(start) {
                match token.kind {
                    TokenKind::Pragma => self.pragma_operator(token, expander),
                    _ => expander.output.push(token),
                }
            }
        }
    }

    /// Reads the rest of the line into `self.line`, and returns the offset where it ends.
    fn read_line(&mut self, expander: &mut Expander<'_>) -> usize {
        self.line.clear();
        loop {
            let token = self.lexer.next(expander.names);
            match token.kind {
                TokenKind::Newline | TokenKind::End => {
                    return self.lexer.offset() - (token.span.end() - token.span.start()) as usize;
                }
                TokenKind::UnterminatedComment => expander.abort(unterminated_comment(token)),
                _ => self.line.push(token),
            }
        }
    }

    #[inline(never)]
    fn directive(&mut self, starts_file: bool, expander: &mut Expander<'_>) {
        let name = self.lexer.next(expander.names);
        match (name.kind, name.symbol) {
            (TokenKind::Newline | TokenKind::End, _) => {}
            (TokenKind::Number, _) | (_, sym::line) => self.set_line(name, expander),
            (_, sym::define) => self.define(name, expander),
            (_, sym::undef) => {
                if let Some(name) = self.macro_name(name, expander) {
                    expander.note_use(name);
                    expander.macros.remove(name.symbol);
                }
            }
            (_, sym::include) => self.include(name, expander),
            (_, kw::If | sym::ifdef | sym::ifndef) => self.open_conditional(name, starts_file, expander),
            (_, sym::elif | kw::Else) => {
                if self.next_branch(name, expander) {
                    self.skip_branches(true, expander);
                }
            }
            (_, sym::endif) => self.close_conditional(name, expander),
            (_, sym::error) => {
                expander.report(Diagnostic::error(name.span, self.message()).with_code(Code::ErrorDirective))
            }
            (_, sym::warning) => expander.report(Diagnostic::warning(name.span, "#warnings", self.message())),
            (_, sym::pragma) => {
                self.read_line(expander);
                self.pragma(name.span, expander);
            }
            _ => {
                self.read_line(expander);
                let name_text = name.spelling(expander.names);
                expander.error(name.span, format!("invalid preprocessing directive '#{name_text}'"));
            }
        }
    }

    /// The text of `#error` or `#warning`, which need not be tokens.
    fn message(&mut self) -> String {
        let (text, start) = (self.lexer.text(), self.lexer.offset());
        self.lexer.advance_to(start + skip::line_length(&text.as_bytes()[start..]));
        let lines = text[start..self.lexer.offset()].lines();
        lines.map(|line| line.trim().trim_end_matches('\\')).collect()
    }

    /// Reads a line that starts with the name of a macro.
    fn macro_name(&mut self, directive: Token, expander: &mut Expander<'_>) -> Option<Token> {
        self.read_line(expander);
        match self.line.first() {
            Some(name) if name.is(sym::defined) => expander.error(name.span, "'defined' cannot be a macro's name"),
            Some(name) if name.kind == TokenKind::Identifier => return Some(*name),
            Some(other) => expander.error(other.span, "macro name must be an identifier"),
            None => expander.error(directive.span.after(), "macro name missing"),
        }
        None
    }

    fn define(&mut self, directive: Token, expander: &mut Expander<'_>) {
        let Some(name) = self.macro_name(directive, expander) else { return };
        let line = &self.line[1..];
        if expander.options.keeps_records {
            let rest = name.span.after().to(line.last().unwrap_or(&name).span);
            let has_parameters = line.first().is_some_and(|open| open.kind == TokenKind::LParen && !open.space_before);
            let definition = MacroDefinition { name: name.symbol, span: name.span, rest, has_parameters };
            expander.records.definitions.push(definition);
        }
        if let Err(diagnostic) = expander.macros.define(name, line, expander.names) {
            expander.report(diagnostic);
        }
    }

    fn open_conditional(&mut self, directive: Token, starts_file: bool, expander: &mut Expander<'_>) {
        let (holds, guard) = if directive.is(kw::If) {
            (self.condition(directive, expander), None)
        } else if let Some(name) = self.macro_name(directive, expander) {
            expander.note_use(name);
            let wants_defined = directive.is(sym::ifdef);
            let holds = expander.macros.is_defined(name.symbol) == wants_defined;
            (holds, (starts_file && !wants_defined).then_some(name.symbol))
        } else {
            (false, None)
        };
        self.conditionals.push(Conditional { span: directive.span, has_else: false, guard });
        if !holds {
            self.skip_branches(false, expander);
        }
    }

    /// Notes an `#elif` or `#else`, and returns whether a conditional is open.
    fn next_branch(&mut self, directive: Token, expander: &mut Expander<'_>) -> bool {
        let name = if directive.is(kw::Else) { "else" } else { "elif" };
        let Some(conditional) = self.conditionals.last_mut() else {
            expander.error(directive.span, format!("#{name} without #if"));
            self.read_line(expander);
            return false;
        };
        if conditional.has_else {
            expander.error(directive.span, format!("#{name} after #else"));
        }
        conditional.has_else |= directive.is(kw::Else);
        conditional.guard = None;
        true
    }

    fn close_conditional(&mut self, directive: Token, expander: &mut Expander<'_>) {
        self.read_line(expander);
        match self.conditionals.pop() {
            Some(Conditional { guard: Some(guard), .. }) if self.lexer.peek_past_newlines().is_none() => {
                self.guard = Some(guard);
            }
            Some(_) => {}
            None => expander.error(directive.span, "#endif without #if"),
        }
    }

    /// Skips to the first branch that holds, or to the `#endif` if one was `taken` already.
    fn skip_branches(&mut self, taken: bool, expander: &mut Expander<'_>) {
        let text = self.lexer.text().as_bytes();
        let (mut nesting, mut start) = (0usize, self.lexer.offset());
        while let Some(distance) = skip::next_directive(&text[self.lexer.offset()..]) {
            let hash = self.lexer.offset() + distance;
            self.lexer.advance_to(hash + 1);
            let name = self.lexer.next(expander.names);
            let ends_branch = || nesting == 0 && matches!(name.symbol, sym::endif | sym::elif | kw::Else);
            if expander.options.keeps_records && ends_branch() {
                expander.records.inactive.push(self.lexer.span(start, hash));
            }
            match name.symbol {
                kw::If | sym::ifdef | sym::ifndef => nesting += 1,
                sym::endif if nesting > 0 => nesting -= 1,
                sym::endif => return self.close_conditional(name, expander),
                sym::elif | kw::Else if nesting == 0 => {
                    self.next_branch(name, expander);
                    if !taken && name.is(kw::Else) {
                        self.read_line(expander);
                        return;
                    }
                    if !taken && self.condition(name, expander) {
                        return;
                    }
                    start = self.lexer.offset();
                }
                _ => {}
            }
        }
        self.lexer.advance_to(text.len());
    }

    fn condition(&mut self, directive: Token, expander: &mut Expander<'_>) -> bool {
        self.read_line(expander);
        let (start, expansions, diagnostics) =
            (expander.output.len(), expander.sources.expansion_count(), expander.diagnostics.len());
        expander.in_condition = true;
        expander.expand_all(&self.line);
        expander.in_condition = false;
        self.line.clear();
        self.line.extend(expander.output.drain(start..));
        self.answer_has_include(expander);
        let holds = condition::evaluate(&self.line, directive.span, expander.names).unwrap_or_else(|error| {
            expander.report(error);
            false
        });
        // The positions of later expansions should not depend on how the macros of a condition are spelled.
        if expander.diagnostics.len() == diagnostics {
            expander.sources.truncate_expansions(expansions);
        }
        holds
    }

    /// Replaces each well-formed `__has_include(name)` in the line by its value.
    fn answer_has_include(&mut self, expander: &Expander<'_>) {
        if !self.line.iter().any(|token| token.is(sym::__has_include)) {
            return;
        }
        // The operand has no parentheses, so it is the end of one of these pieces.
        for piece in std::mem::take(&mut self.line).split_inclusive(|token| token.kind == TokenKind::RParen) {
            if let Some(start) = piece.iter().position(|token| token.is(sym::__has_include))
                && let Some(operand) = piece.get(start + 2..piece.len() - 1)
                && let Some((name, angled)) = header_name(&spell(operand, expander.names))
            {
                let symbol = if self.shared.headers.find(name, angled).is_empty() { kw::False } else { kw::True };
                self.line.extend_from_slice(&piece[..start]);
                self.line.push(Token { symbol, ..piece[start] });
            } else {
                self.line.extend_from_slice(piece);
            }
        }
    }

    fn include(&mut self, directive: Token, expander: &mut Expander<'_>) {
        // A header's name is not a token: it may hold backslashes and `//`.
        let rest = self.lexer.text()[self.lexer.offset()..].trim_start_matches([' ', '\t']);
        let expanded;
        let (name, span) = if let Some((name, angled)) = header_name(rest) {
            let start = self.lexer.text().len() - rest.len();
            self.lexer.advance_to(start + name.len() + 2);
            let span = self.lexer.span(start, self.lexer.offset());
            self.read_line(expander);
            (Some((name, angled)), span)
        } else {
            self.read_line(expander);
            expanded = spell(&expander.expanded(&self.line), expander.names);
            (header_name(&expanded), self.line.first().unwrap_or(&directive).span)
        };
        if let Err((code, message)) = self.read_header(name, span, expander) {
            expander.abort(Diagnostic::error(span, message).with_code(code));
        }
    }

    fn read_header(
        &mut self,
        name: Option<(&str, bool)>,
        span: Span,
        expander: &mut Expander<'_>,
    ) -> Result<(), (Code, String)> {
        let (name, angled) = name.ok_or_else(|| (Code::Directive, "expected \"FILENAME\" or <FILENAME>".into()))?;
        if self.in_arguments {
            return Err((Code::Directive, "#include cannot appear in the arguments of a macro".into()));
        }
        if expander.include_level == MAX_INCLUDE_DEPTH {
            return Err((Code::Limit, format!("#include is nested more than {MAX_INCLUDE_DEPTH} deep")));
        }
        let found = self.shared.headers.find(name, angled);
        if found.len() > 1 {
            let paths: Vec<_> = found.iter().map(|&id| format!("'{}'", self.shared.headers.get(id).path)).collect();
            let message = format!("'{name}' could be {}, which differ only in letter case", paths.join(" or "));
            return Err((Code::IncludeNotFound, message));
        }
        let Some(&id) = found.first() else {
            let help = self.shared.headers.nearest(name, angled).map(|nearest| format!("did you mean '{nearest}'?"));
            let error = Diagnostic::error(span, format!("'{name}' file not found")).with_code(Code::IncludeNotFound);
            expander.report(Diagnostic { help, ..error });
            self.shared.lacks_header = true;
            expander.aborted |= !expander.options.keeps_records;
            return Ok(());
        };
        let header = self.shared.headers.get(id);
        if expander.options.keeps_records {
            expander.records.includes.push((span, header.path.clone()));
        }
        match header.guard {
            Guard::Always => return Ok(()),
            Guard::WhileDefined(guard) if expander.macros.contains(guard) => return Ok(()),
            Guard::WhileDefined(_) | Guard::Never => {}
        }
        if self.shared.recorder.is_none() {
            return self.read_found(id, span, expander);
        }
        if recording::replay(id, span, self.shared, expander) {
            return Ok(());
        }
        let start = Start::new(id, self.shared, expander);
        let result = self.read_found(id, span, expander);
        start.finish(result.is_ok(), self.shared, expander);
        result
    }

    /// Reads the header that the `#include` at `span` has found.
    fn read_found(&mut self, id: HeaderId, span: Span, expander: &mut Expander<'_>) -> Result<(), (Code, String)> {
        let header = self.shared.headers.get(id);
        expander.spend(TOKENS_PER_INCLUDE + header.text.len() / 8, span);
        let file = expander.sources.add_file(header.path.clone(), header.text.clone(), FileKind::User, span);
        let file = file.ok_or_else(|| (Code::Limit, "the included files are larger than 512 MiB".into()))?;
        self.shared.headers.open.push(id);
        expander.include_level += 1;
        let guard = expander.descend(|expander| FileReader::read_open(file, self.shared, expander));
        expander.include_level -= 1;
        self.shared.headers.open.pop();
        if let (Some(guard), unguarded @ Guard::Never) = (guard, &mut self.shared.headers.get(id).guard) {
            *unguarded = Guard::WhileDefined(guard);
        }
        Ok(())
    }

    /// `#line 7 "name"`, or `# 7 "name"` as other preprocessors write it.
    fn set_line(&mut self, directive: Token, expander: &mut Expander<'_>) {
        let end = self.read_line(expander);
        if directive.kind == TokenKind::Number {
            self.line.insert(0, directive);
        }
        let tokens = expander.expanded(&self.line);
        let Some(line) = tokens.first().and_then(|number| number.spelling(expander.names).parse().ok()) else {
            return expander.error(directive.span, "#line requires a positive integer");
        };
        let file_name = match tokens.get(1) {
            Some(name) if name.kind == TokenKind::String => {
                let mut file_name = String::new();
                literal::unescape(name.spelling(expander.names), &mut file_name);
                Some(file_name)
            }
            Some(other) => return expander.error(other.span, "the file name of #line must be a string"),
            None => None,
        };
        if !expander.options.ignore_line_directives {
            expander.sources.add_line_directive(self.file, end, line, file_name);
        }
    }

    /// Obeys the pragma whose tokens are in `self.line`.
    fn pragma(&mut self, span: Span, expander: &mut Expander<'_>) {
        match self.line.first().map(|token| token.symbol) {
            Some(sym::once) => {
                let header = *self.shared.headers.open.last().expect("this reader's file is open");
                self.shared.headers.get(header).guard = Guard::Always;
                return;
            }
            Some(sym::pack_matrix | sym::message) => self.line = expander.expanded(&self.line),
            _ => {}
        }
        let (pragma, diagnostic) = Pragma::new(&self.line, span, expander.output.len(), expander.names);
        self.shared.pragmas.push(pragma);
        if let Some(diagnostic) = diagnostic {
            expander.report(diagnostic);
        }
    }

    fn pragma_operator(&mut self, operator: Token, expander: &mut Expander<'_>) {
        let mut text = String::new();
        literal::unescape(expander.names.name(operator.symbol), &mut text);
        let mut lexer = Lexer::new(&text, 0);
        let tokens = std::iter::repeat_with(|| Token { span: operator.span, ..lexer.next(expander.names) });
        self.line = tokens.take_while(|token| !matches!(token.kind, TokenKind::End | TokenKind::Newline)).collect();
        self.pragma(operator.span, expander);
    }
}

impl Input for FileReader<'_, '_> {
    fn next_token(&mut self, expander: &mut Expander<'_>) -> Token {
        let token = self.lexer.next(expander.names);
        if token.kind == TokenKind::Newline { self.start_line(false, expander) } else { token }
    }

    fn at_left_paren(&self) -> bool {
        self.lexer.text().as_bytes().get(self.lexer.offset()) == Some(&b'(')
            || self.lexer.peek_past_newlines() == Some(TokenKind::LParen)
    }
}

/// The name in the quotes or angle brackets that `text` starts with, and whether they are angle brackets.
fn header_name(text: &str) -> Option<(&str, bool)> {
    let angled = text.starts_with('<');
    let rest = text.strip_prefix(['<', '"'])?;
    let (name, after) = rest.split_at(rest.find([if angled { '>' } else { '"' }, '\n', '\r'])?);
    after.starts_with(['>', '"']).then_some((name, angled))
}

fn unterminated_comment(token: Token) -> Diagnostic {
    Diagnostic::error(Span::new(token.span.start(), token.span.start() + 2), "unterminated /* comment")
}
