//! Macro definitions.

use std::ops::Range;

use hlslc_source::{Code, Diagnostic, Interner, Span, Symbol, sym};
use smallvec::SmallVec;

use crate::token::{Token, TokenKind};

mod exchange;

use exchange::ReadLog;
pub(crate) use exchange::{Exchange, MacroMark};

const MAX_PARAMETERS: usize = 1024;

/// Macros whose value the preprocessor computes.
const COMPUTED: [Symbol; 13] = [
    sym::defined,
    sym::__LINE__,
    sym::__FILE__,
    sym::__BASE_FILE__,
    sym::__COUNTER__,
    sym::__INCLUDE_LEVEL__,
    sym::_Pragma,
    sym::__has_include,
    sym::__has_feature,
    sym::__has_extension,
    sym::__has_builtin,
    sym::__has_attribute,
    sym::__has_cpp_attribute,
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Computed,
    Object,
    /// A variadic macro's last parameter takes the remaining arguments.
    Function {
        parameters: u32,
        variadic: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Macro {
    pub form: Form,
    /// The name in the definition.
    pub span: Span,
    /// Whether the body has `##`.
    pub pastes: bool,
    /// Whether it is being expanded, and so cannot be again.
    pub active: bool,
    body_start: u32,
    body_end: u32,
}

impl Macro {
    /// Indices into [`Macros::bodies`].
    pub fn body(&self) -> Range<usize> {
        self.body_start as usize..self.body_end as usize
    }
}

#[derive(Default)]
pub(crate) struct Macros {
    /// For each symbol, its index in `definitions` plus one, or zero.
    by_symbol: Vec<u32>,
    definitions: Vec<Macro>,
    pub bodies: Vec<Token>,
    log: ReadLog,
}

impl Macros {
    pub fn new() -> Self {
        let mut macros = Self::default();
        let computed =
            Macro { form: Form::Computed, span: Span::NONE, pastes: false, active: false, body_start: 0, body_end: 0 };
        for name in COMPUTED {
            macros.insert(name, computed);
        }
        macros
    }

    /// The entry of `by_symbol` for `name`. Every use of a name passes through here, so that the log is complete.
    #[inline(always)]
    fn slot(&mut self, name: Symbol) -> u32 {
        let slot = self.peek_slot(name);
        self.log.note(name, slot);
        slot
    }

    #[inline]
    fn peek_slot(&self, name: Symbol) -> u32 {
        self.by_symbol.get(name.index()).copied().unwrap_or(0)
    }

    fn set_slot(&mut self, name: Symbol, slot: u32) {
        self.slot(name);
        if self.by_symbol.len() <= name.index() {
            self.by_symbol.resize((name.index() + 1).next_multiple_of(256), 0);
        }
        self.by_symbol[name.index()] = slot;
    }

    /// Whether a token with this symbol needs the expander's attention.
    #[inline]
    pub fn contains(&mut self, name: Symbol) -> bool {
        self.slot(name) != 0
    }

    /// What `defined` answers.
    pub fn is_defined(&mut self, name: Symbol) -> bool {
        self.contains(name) && name != sym::defined
    }

    #[inline]
    pub fn get(&mut self, name: Symbol) -> Option<&mut Macro> {
        let index = self.slot(name).checked_sub(1)?;
        self.definitions.get_mut(index as usize)
    }

    pub fn remove(&mut self, name: Symbol) {
        self.set_slot(name, 0);
    }

    fn insert(&mut self, name: Symbol, definition: Macro) {
        self.definitions.push(definition);
        self.set_slot(name, self.definitions.len() as u32);
    }

    /// Defines `name` from the rest of its `#define` line. A warning leaves it defined.
    pub fn define(&mut self, name: Token, line: &[Token], names: &Interner) -> Result<(), Diagnostic> {
        let mut parameters = Parameters::new();
        let (form, body) = match line {
            [open, rest @ ..] if open.kind == TokenKind::LParen && !open.space_before => {
                read_parameters(open.span, rest, &mut parameters)?
            }
            _ => (Form::Object, line),
        };
        check_pastes(body)?;
        let body_start = self.bodies.len() as u32;
        if form == Form::Object {
            self.bodies.extend_from_slice(body);
        } else {
            self.push_function_body(body, &parameters, matches!(form, Form::Function { variadic: true, .. }))?;
        }
        let pastes = body.iter().any(|token| token.kind == TokenKind::HashHash);
        let body_end = self.bodies.len() as u32;
        let definition = Macro { form, span: name.span, pastes, active: false, body_start, body_end };
        let previous = self.get(name.symbol).copied();
        self.insert(name.symbol, definition);
        match previous {
            Some(previous) if !self.are_same(&previous, &definition) => {
                let message = format!("'{}' macro redefined", names.name(name.symbol));
                Err(Diagnostic::warning(name.span, "macro-redefined", message)
                    .with_note(previous.span, "previous definition is here"))
            }
            _ => Ok(()),
        }
    }

    fn push_function_body(
        &mut self,
        body: &[Token],
        parameters: &Parameters,
        is_variadic: bool,
    ) -> Result<(), Diagnostic> {
        let number = |token: &Token| parameters.iter().position(|&name| token.is(name)).map(Symbol::from_index);
        let mut tokens = body.iter();
        while let Some(&token) = tokens.next() {
            if is_variadic && token.is(sym::__VA_OPT__) {
                let (contents, rest) = optional_contents(token, tokens.as_slice())?;
                let marker = self.bodies.len();
                self.bodies.push(Token { kind: TokenKind::Optional, ..token });
                self.push_function_body(contents, parameters, false)?;
                self.bodies[marker].symbol = Symbol::from_index(self.bodies.len() - marker - 1);
                tokens = rest.iter();
                continue;
            }
            self.bodies.push(if let Some(symbol) = number(&token) {
                Token { kind: TokenKind::Parameter, symbol, ..token }
            } else if token.kind == TokenKind::Hash {
                let quoted = tokens.next().and_then(|name| Some((number(name)?, token.span.to(name.span))));
                let (symbol, span) =
                    quoted.ok_or_else(|| Diagnostic::error(token.span, "'#' is not followed by a macro parameter"))?;
                Token { kind: TokenKind::QuotedParameter, symbol, span, ..token }
            } else {
                token
            });
        }
        Ok(())
    }

    fn are_same(&self, a: &Macro, b: &Macro) -> bool {
        let tokens = |definition: &Macro| self.bodies[definition.body()].iter().map(|token| (token.kind, token.symbol));
        a.form == b.form && tokens(a).eq(tokens(b))
    }
}

/// Splits the `tokens` after a `__VA_OPT__` into those in its parentheses and those after them.
fn optional_contents(word: Token, tokens: &[Token]) -> Result<(&[Token], &[Token]), Diagnostic> {
    let mut open = 0;
    let close = tokens.iter().position(|token| {
        open += i32::from(token.kind == TokenKind::LParen) - i32::from(token.kind == TokenKind::RParen);
        open <= 0
    });
    let Some(close @ 1..) = close else {
        return Err(Diagnostic::error(word.span, "'__VA_OPT__' needs tokens in parentheses after it"));
    };
    check_pastes(&tokens[1..close])?;
    Ok((&tokens[1..close], &tokens[close + 1..]))
}

fn check_pastes(body: &[Token]) -> Result<(), Diagnostic> {
    match [body.first(), body.last()].into_iter().flatten().find(|token| token.kind == TokenKind::HashHash) {
        Some(paste) => Err(Diagnostic::error(paste.span, "'##' cannot appear at either end of a macro expansion")),
        None => Ok(()),
    }
}

type Parameters = SmallVec<[Symbol; 8]>;

/// Reads what follows the `(` at `open`, and returns the body.
fn read_parameters<'a>(
    open: Span,
    mut rest: &'a [Token],
    parameters: &mut Parameters,
) -> Result<(Form, &'a [Token]), Diagnostic> {
    use TokenKind::{Comma, Ellipsis, Identifier, RParen};
    let kind = |tokens: &[Token], index: usize| tokens.get(index).map(|token| token.kind);
    let error = |tokens: &[Token], message| Diagnostic::error(tokens.first().map_or(open, |token| token.span), message);
    if kind(rest, 0) == Some(RParen) {
        return Ok((Form::Function { parameters: 0, variadic: false }, &rest[1..]));
    }
    loop {
        let (name, length, variadic) = match (kind(rest, 0), kind(rest, 1)) {
            (Some(Ellipsis), _) => (sym::__VA_ARGS__, 1, true),
            (Some(Identifier), Some(Ellipsis)) => (rest[0].symbol, 2, true),
            (Some(Identifier), _) => (rest[0].symbol, 1, false),
            _ => return Err(error(rest, "expected a name in the macro's parameter list")),
        };
        if parameters.contains(&name) {
            return Err(error(rest, "duplicate macro parameter name"));
        }
        if parameters.len() == MAX_PARAMETERS {
            return Err(Diagnostic::error(open, format!("a macro has more than {MAX_PARAMETERS} parameters"))
                .with_code(Code::Limit));
        }
        parameters.push(name);
        rest = &rest[length..];
        match kind(rest, 0) {
            Some(Comma) if !variadic => rest = &rest[1..],
            Some(RParen) => return Ok((Form::Function { parameters: parameters.len() as u32, variadic }, &rest[1..])),
            _ => return Err(error(rest, "expected ',' or ')' in the macro's parameter list")),
        }
    }
}
