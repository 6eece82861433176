//! Macro expansion.
//!
//! Tokens that wait to be rescanned are on one stack, and arguments are on
//! another, so an expansion allocates nothing.

use std::ops::Range;

use hlslc_source::{Code, Diagnostic, FileId, Interner, SourceMap, Span, Symbol, kw, sym};
use hlslc_stack::Stack;
use smallvec::SmallVec;

use crate::macros::{Form, Macro, Macros};
use crate::token::{Token, TokenKind, spell};
use crate::{Options, Records, lexer, literal};

/// How deeply macro calls may nest in each other's arguments.
const MAX_ARGUMENT_DEPTH: u32 = 256;
/// Includes and macro calls nest this deep on the caller's stack, which may be small, and further on one of ours.
const SHALLOW_NESTING: usize = 16;
const DEEP_STACK: usize = 16 << 20;
/// How many tokens the expansions and includes of one compilation may produce.
const MAX_TOKENS: usize = 1 << 24;

/// Where a macro's arguments come from once the pending tokens have run out.
pub(crate) trait Input {
    fn next_token(&mut self, expander: &mut Expander<'_>) -> Token;
    fn at_left_paren(&self) -> bool;
}

/// The input of an expansion that may not read beyond the tokens it was given.
struct NoInput;

impl Input for NoInput {
    fn next_token(&mut self, _: &mut Expander<'_>) -> Token {
        Token::marker(TokenKind::End)
    }

    fn at_left_paren(&self) -> bool {
        false
    }
}

/// Ranges of [`Expander::arguments`].
#[derive(Clone)]
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

type Arguments = SmallVec<[Argument; 6]>;

pub(crate) struct Expander<'a> {
    pub options: &'a Options<'a>,
    pub sources: &'a mut SourceMap,
    pub names: &'a mut Interner,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub macros: Macros,
    /// The result. Its end also serves as room for expansions in progress.
    pub output: Vec<Token>,
    /// Whether `output` has gained a [`TokenKind::Pragma`].
    pub saw_pragma: bool,
    /// Whether `defined` is an operator.
    pub in_condition: bool,
    pub aborted: bool,
    pub include_level: usize,
    pub records: Records,
    /// How many more tokens [`Expander::spend`] allows.
    pub tokens_left: usize,
    main: FileId,
    /// The next token is the last.
    pending: Vec<Token>,
    arguments: Vec<Token>,
    /// Room for the text of a pasted token.
    pasted: String,
    depth: u32,
    deep_stack: Option<Stack>,
    counter: u32,
}

impl<'a> Expander<'a> {
    pub fn new(
        main: FileId,
        options: &'a Options<'a>,
        sources: &'a mut SourceMap,
        names: &'a mut Interner,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            options,
            sources,
            names,
            diagnostics,
            macros: Macros::new(),
            output: Vec::new(),
            saw_pragma: false,
            in_condition: false,
            aborted: false,
            include_level: 0,
            records: Records::default(),
            main,
            pending: Vec::new(),
            arguments: Vec::new(),
            pasted: String::new(),
            depth: 0,
            deep_stack: None,
            tokens_left: MAX_TOKENS,
            counter: 0,
        }
    }

    /// Runs `work`, for which the level of includes or of macro calls has just been raised.
    pub fn descend<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.include_level + self.depth as usize != SHALLOW_NESTING {
            return work(self);
        }
        let new = || Stack::new(DEEP_STACK).expect("there is address space for a stack");
        let mut stack = self.deep_stack.take().unwrap_or_else(new);
        let result = stack.run(|| work(self));
        self.deep_stack = Some(stack);
        result
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.aborted {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// Reports an error after which nothing more is read.
    pub fn abort(&mut self, diagnostic: Diagnostic) {
        self.report(diagnostic);
        self.aborted = true;
    }

    /// Records that `name` refers to a macro, if it does.
    #[inline]
    pub fn note_use(&mut self, name: Token) {
        if self.options.keeps_records
            && let Some(definition) = self.macros.get(name.symbol)
        {
            self.records.add_use(name.symbol, name.span, definition.span, self.sources);
        }
    }

    /// Counts `tokens` against the limit that stops input which grows exponentially.
    #[inline]
    pub fn spend(&mut self, tokens: usize, span: Span) {
        match self.tokens_left.checked_sub(tokens) {
            Some(left) => self.tokens_left = left,
            None => self.abort(too_many_tokens(span)),
        }
    }

    /// Appends the full expansion of the macro `name` to the output.
    pub fn expand(&mut self, name: Token, input: &mut dyn Input) {
        self.expand_once(name, input);
        self.rescan(input);
    }

    /// Appends the full expansion of `tokens` to the output.
    pub fn expand_all(&mut self, tokens: &[Token]) {
        self.pending.push(Token::marker(TokenKind::End));
        self.pending.extend(tokens.iter().rev());
        self.rescan(&mut NoInput);
    }

    /// The full expansion of `tokens`.
    pub fn expanded(&mut self, tokens: &[Token]) -> Vec<Token> {
        let start = self.output.len();
        self.expand_all(tokens);
        self.output.split_off(start)
    }

    /// The full expansion of the macro `name`, if there is one.
    pub fn expand_named(&mut self, name: &str) -> Option<Vec<Token>> {
        let name = self.names.get(name)?;
        let span = self.macros.get(name)?.span;
        Some(self.expanded(&[Token::new(TokenKind::Identifier, name, span)]))
    }

    /// Expands the pending tokens up to the first `End`, which it removes.
    fn rescan(&mut self, input: &mut dyn Input) {
        while let Some(token) = self.pending.pop() {
            match token.kind {
                TokenKind::End => break,
                TokenKind::EndOfMacro => self.set_active(token.symbol, false),
                TokenKind::Identifier if !token.inert && self.macros.contains(token.symbol) => {
                    self.expand_once(token, input);
                }
                _ => self.output.push(token),
            }
        }
    }

    fn set_active(&mut self, name: Symbol, active: bool) {
        if let Some(definition) = self.macros.get(name) {
            definition.active = active;
        }
    }

    /// The next token, unexpanded. An `End` stays where it is.
    fn next_token(&mut self, input: &mut dyn Input) -> Token {
        match self.peek_pending() {
            Some(token) if token.kind == TokenKind::End => token,
            Some(token) => {
                self.pending.pop();
                let active = self.macros.get(token.symbol).is_some_and(|definition| definition.active);
                Token { inert: token.inert || active, ..token }
            }
            None => input.next_token(self),
        }
    }

    #[inline]
    fn peek_pending(&mut self) -> Option<Token> {
        while let Some(end) = self.pending.pop_if(|token| token.kind == TokenKind::EndOfMacro) {
            self.set_active(end.symbol, false);
        }
        self.pending.last().copied()
    }

    fn at_left_paren(&mut self, input: &dyn Input) -> bool {
        self.peek_pending().map_or_else(|| input.at_left_paren(), |token| token.kind == TokenKind::LParen)
    }

    /// Replaces the macro `name`, and its arguments, by pending tokens.
    fn expand_once(&mut self, name: Token, input: &mut dyn Input) {
        let Some(&mut definition) = self.macros.get(name.symbol).filter(|_| !self.aborted) else { return };
        match definition.form {
            _ if definition.active => self.output.push(Token { inert: true, ..name }),
            Form::Computed => self.compute(name, input),
            Form::Object => self.substitute(name, name.span, &definition, &mut []),
            Form::Function { .. } if !self.at_left_paren(input) => self.output.push(name),
            Form::Function { parameters, variadic } => {
                let (start, mut arguments) = (self.arguments.len(), Arguments::new());
                let last = variadic.then(|| parameters as usize - 1);
                if let Some(call) = self.read_arguments(name, last, input, &mut arguments) {
                    match fit_arguments(&mut arguments, parameters as usize, variadic) {
                        Ok(()) => self.substitute(name, call, &definition, &mut arguments),
                        Err(amount) => {
                            let name = self.names.name(name.symbol);
                            let message = format!(
                                "too {amount} arguments to macro '{name}', expected {parameters}, have {}",
                                arguments.len()
                            );
                            let error = Diagnostic::error(call, message);
                            self.abort(error.with_note(definition.span, "the macro is defined here"));
                        }
                    }
                }
                self.arguments.truncate(start);
            }
        }
    }

    /// Reads `(a, b)`, where commas no longer separate from argument `last` on. Returns the span of the call.
    fn read_arguments(
        &mut self,
        name: Token,
        last: Option<usize>,
        input: &mut dyn Input,
        arguments: &mut Arguments,
    ) -> Option<Span> {
        self.next_token(input);
        let (mut start, mut nesting) = (self.arguments.len(), 0u32);
        loop {
            let token = self.next_token(input);
            match token.kind {
                TokenKind::End => {
                    self.abort(Diagnostic::error(name.span, "unterminated function-like macro invocation"));
                    return None;
                }
                TokenKind::Comma if last == Some(arguments.len()) => {}
                TokenKind::Comma | TokenKind::RParen if nesting == 0 => {
                    let written = start..self.arguments.len();
                    start = written.end;
                    self.spend(written.len(), name.span);
                    arguments.push(Argument { written, expanded: None });
                    if token.kind == TokenKind::RParen {
                        return Some(name.span.to(token.span));
                    }
                    continue;
                }
                TokenKind::LParen => nesting += 1,
                TokenKind::RParen => nesting -= 1,
                _ => {}
            }
            self.arguments.push(token);
        }
    }

    fn substitute(&mut self, name: Token, call: Span, definition: &Macro, arguments: &mut [Argument]) {
        self.note_use(name);
        let body = definition.body();
        if body.is_empty() {
            return;
        }
        let body_span = self.macros.bodies[body.start].span.to(self.macros.bodies[body.end - 1].span);
        let Some(shift) = self.sources.add_expansion(name.symbol, call, body_span) else {
            return self.abort(too_many_tokens(call));
        };
        let start = self.output.len();
        // Where the left operand of a `##` would start: it has no tokens if the output ends there.
        let mut operand_start = start;
        let mut pasting = false;
        let mut indices = body.clone();
        while let Some(index) = indices.next() {
            let mut token = self.macros.bodies[index];
            token.span = Span::new(token.span.start() + shift, token.span.end() + shift);
            let right = self.output.len();
            match token.kind {
                TokenKind::HashHash => {
                    pasting = true;
                    continue;
                }
                TokenKind::Optional => {
                    let length = token.symbol.index();
                    if length > 0 && arguments.last_mut().is_some_and(|rest| !self.expansion_of(rest).is_empty()) {
                        continue;
                    }
                    indices.start += length;
                }
                TokenKind::Parameter => {
                    let is_left = definition.pastes
                        && self.macros.bodies[index + 1..body.end]
                            .first()
                            .is_some_and(|t| t.kind == TokenKind::HashHash);
                    let as_written = (pasting || is_left) && !self.options.expand_pasted_arguments;
                    let is_rest = matches!(definition.form, Form::Function { variadic: true, .. })
                        && token.symbol.index() + 1 == arguments.len();
                    self.push_argument(token, &mut arguments[token.symbol.index()], as_written);
                    // In `, ## __VA_ARGS__` nothing is pasted, and the comma goes if no argument follows it.
                    if pasting && is_rest && right > operand_start && self.output[right - 1].kind == TokenKind::Comma {
                        pasting = false;
                        if self.output.len() == right {
                            self.output.pop();
                        }
                    }
                }
                TokenKind::QuotedParameter => {
                    let text = spell(&self.arguments[arguments[token.symbol.index()].written.clone()], self.names);
                    self.spend(text.len(), call);
                    let symbol = self.names.intern(&literal::quote(&text));
                    self.output.push(Token { kind: TokenKind::String, symbol, ..token });
                }
                _ => self.output.push(token),
            }
            if !std::mem::take(&mut pasting) {
                operand_start = right;
            } else if operand_start < right && right < self.output.len() {
                self.paste(right);
            }
            if self.aborted {
                return;
            }
        }
        if let Some(first) = self.output.get_mut(start) {
            first.space_before = name.space_before;
        }
        self.spend(self.output.len() - start + 1, call);
        self.set_active(name.symbol, true);
        self.pending.push(Token::new(TokenKind::EndOfMacro, name.symbol, Span::NONE));
        self.pending.extend(self.output.drain(start..).rev());
    }

    fn push_argument(&mut self, parameter: Token, argument: &mut Argument, as_written: bool) {
        let range = if as_written { argument.written.clone() } else { self.expansion_of(argument) };
        self.spend(range.len(), parameter.span);
        let first = self.output.len();
        self.output.extend_from_slice(&self.arguments[range]);
        if let Some(first) = self.output.get_mut(first) {
            first.space_before = parameter.space_before;
        }
    }

    fn expansion_of(&mut self, argument: &mut Argument) -> Range<usize> {
        argument.expanded.get_or_insert_with(|| self.expand_argument(argument.written.clone())).clone()
    }

    fn expand_argument(&mut self, written: Range<usize>) -> Range<usize> {
        let tokens = &self.arguments[written.clone()];
        let Some(name) = tokens.iter().find(|token| self.macros.contains(token.symbol)) else { return written };
        if self.depth == MAX_ARGUMENT_DEPTH {
            let message = format!("macro calls are nested more than {MAX_ARGUMENT_DEPTH} deep");
            self.abort(Diagnostic::error(name.span, message).with_code(Code::Limit));
            return written;
        }
        let output_start = self.output.len();
        self.pending.push(Token::marker(TokenKind::End));
        self.pending.extend(tokens.iter().rev());
        self.depth += 1;
        self.descend(|expander| expander.rescan(&mut NoInput));
        self.depth -= 1;
        let start = self.arguments.len();
        self.arguments.extend(self.output.drain(output_start..));
        start..self.arguments.len()
    }

    /// Joins the output's token at `right` to the one before it.
    fn paste(&mut self, right: usize) {
        let (left_token, right_token) = (self.output[right - 1], self.output[right]);
        self.pasted.clear();
        self.pasted.push_str(left_token.spelling(self.names));
        self.pasted.push_str(right_token.spelling(self.names));
        self.spend(self.pasted.len() / 8, left_token.span);
        if let Some((kind, symbol)) = lexer::whole_token(&self.pasted, self.names) {
            self.output[right - 1] = Token { kind, symbol, inert: false, ..left_token };
            self.output.remove(right);
        } else {
            self.error(left_token.span, format!("pasting formed '{}', an invalid preprocessing token", self.pasted));
        }
    }

    /// Expands a macro that has no body.
    fn compute(&mut self, name: Token, input: &mut dyn Input) {
        let number = |value: u32| (TokenKind::Number, value.to_string());
        let string = |text: &str| (TokenKind::String, literal::quote(text));
        let (kind, text) = match name.symbol {
            sym::__LINE__ => number(self.sources.location(name.span.after()).map_or(0, |location| location.line)),
            sym::__FILE__ => string(self.sources.location(name.span).map_or("", |location| location.file_name)),
            sym::__BASE_FILE__ => string(&self.sources.file(self.main).name),
            sym::__INCLUDE_LEVEL__ => number(self.include_level as u32),
            sym::__COUNTER__ => {
                self.counter += 1;
                number(self.counter - 1)
            }
            sym::defined if self.in_condition => {
                let operand =
                    if self.at_left_paren(input) { self.read_operand(name, input) } else { self.next_token(input) };
                if operand.kind != TokenKind::Identifier {
                    self.error(operand.span.or(name.span), "macro name must be an identifier");
                }
                self.note_use(operand);
                let symbol = if self.macros.is_defined(operand.symbol) { kw::True } else { kw::False };
                return self.output.push(Token { symbol, ..name });
            }
            // Only the reader of a condition can look for a file.
            sym::defined | sym::__has_include => return self.output.push(name),
            sym::_Pragma => {
                let operand = self.read_operand(name, input);
                if operand.kind != TokenKind::String {
                    return self.error(name.span, "_Pragma takes a parenthesized string literal");
                }
                self.saw_pragma = true;
                return self.output.push(Token { kind: TokenKind::Pragma, symbol: operand.symbol, ..name });
            }
            query => {
                let operand = self.read_operand(name, input);
                let asks_feature = matches!(query, sym::__has_feature | sym::__has_extension);
                number((asks_feature && self.options.features.contains(&self.names.name(operand.symbol))).into())
            }
        };
        let symbol = self.names.intern(&text);
        self.output.push(Token { kind, symbol, ..name });
    }

    /// The first token in the parentheses after a computed macro, or else `End`.
    fn read_operand(&mut self, name: Token, input: &mut dyn Input) -> Token {
        let start = self.arguments.len();
        if self.at_left_paren(input) {
            self.read_arguments(name, Some(0), input, &mut Arguments::new());
        } else {
            self.error(name.span, format!("missing '(' after '{}'", self.names.name(name.symbol)));
        }
        self.arguments.drain(start..).next().unwrap_or(Token::marker(TokenKind::End))
    }
}

/// Makes the number of arguments that of the parameters, or says whether there are too `many` or too `few`.
fn fit_arguments(arguments: &mut Arguments, parameters: usize, variadic: bool) -> Result<(), &'static str> {
    if parameters == 0 && arguments.len() == 1 && arguments[0].written.is_empty() {
        arguments.clear();
    } else if variadic && arguments.len() + 1 == parameters {
        arguments.push(Argument { written: 0..0, expanded: None });
    }
    match arguments.len().cmp(&parameters) {
        std::cmp::Ordering::Less => Err("few"),
        std::cmp::Ordering::Equal => Ok(()),
        std::cmp::Ordering::Greater => Err("many"),
    }
}

#[cold]
fn too_many_tokens(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("macros and includes produce more than {MAX_TOKENS} tokens")).with_code(Code::Limit)
}
