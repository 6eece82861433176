//! Checks the body of one function.
//!
//! A [`BodyChecker`] reads the declarations as they were where the function is written, and cannot change them. All
//! that it builds is in its [`Frame`]: the code, the locals, and a list of what the code calls and writes. So bodies may
//! be checked in any order, or not at all.

mod flow;
mod frame;
mod local;
mod statement;

pub(crate) use frame::{Frame, Use};

use crate::declarations::{Context, Entity};
use crate::error::Warning;
use crate::expression::ExprChecker;
use crate::resolver::{Resolver, Site};
use crate::*;
use hlslc_source::{Severity, Span};
use hlslc_syntax as ast;

/// What a frame holds after [`check`].
pub(crate) struct Body {
    pub root: StmtId,
    pub result: TypeId,
}

/// Checks `block`, the body of `function`, into an empty frame. Without a `result`, the first `return` gives it.
pub(crate) fn check(
    cx: Context,
    frame: &mut Frame,
    function: FunctionId,
    block: ast::StmtId,
    result: Option<TypeId>,
) -> Body {
    let failures = cx.failure_count();
    let span = cx.tree()[block].span;
    let syntax = cx.tree()[cx.functions[function].syntax];
    let mut checker = BodyChecker { cx, frame, function, result, open_statements: Vec::new(), block: Block::default() };
    checker.declare_parameters(syntax);
    let root = checker.contents(block);

    let BodyChecker { mut cx, frame, result, .. } = checker;
    let result = result.unwrap_or(TypeId::VOID);
    let name = syntax.name.ident;
    cx.require_complete(result, name.span);
    let needs_value = ![TypeId::VOID, TypeId::ERROR].contains(&result) && !cx.env.is_library;
    if needs_value && cx.failure_count() == failures && flow::can_complete(&frame.code, &cx.program.types, root) {
        cx.warn_as(Severity::Error, Span::new(span.end() - 1, span.end()), Warning::MissingReturn(name.symbol));
    }
    Body { root, result }
}

struct BodyChecker<'b, 'a> {
    cx: Context<'b, 'a>,
    frame: &'b mut Frame,
    function: FunctionId,
    /// Unknown until the first `return` if it is `auto`.
    result: Option<TypeId>,
    /// The statements of the blocks that are open.
    open_statements: Vec<StmtId>,
    block: Block,
}

/// What holds in the innermost block.
#[derive(Clone, Copy, Default)]
struct Block {
    /// Where its locals start.
    first_local: usize,
    /// In the first clause of a `for` before HLSL 2021, whose variable may hide any other of the block.
    may_hide: bool,
    can_break: bool,
    can_continue: bool,
    /// Present where a case label may stand.
    selector: Option<Selector>,
    /// A variable with an initialiser has been declared since the switch began, and is in scope.
    has_initializer: bool,
    /// Under a constant condition that is false.
    is_dead: bool,
}

/// The types of what a switch goes by.
#[derive(Clone, Copy)]
struct Selector {
    written: TypeId,
    /// An integer of 32 bits or more.
    compared: TypeId,
}

impl<'a> BodyChecker<'_, 'a> {
    #[inline]
    fn resolver(&mut self) -> Resolver<'_, 'a> {
        Resolver::new(self.cx.fork(), self.frame)
    }

    #[inline]
    fn expressions(&mut self) -> ExprChecker<'_, 'a> {
        ExprChecker::new(self.cx.fork(), self.frame).in_dead_code(self.block.is_dead)
    }

    /// The statements of the body, after the declarations of any temporaries that they need.
    fn contents(&mut self, block: ast::StmtId) -> StmtId {
        let span = self.cx.tree()[block].span;
        self.frame.temporaries = Some(Vec::new());
        let written = self.whole_statement(block);
        self.gather(span, |checker| {
            for temporary in checker.frame.temporaries.take().unwrap_or_default() {
                checker.emit(StmtKind::Declare(temporary), span);
            }
            checker.open_statements.push(written);
        })
    }

    fn declare_parameters(&mut self, syntax: ast::Function) {
        let function = &self.cx.program.functions[self.function];
        self.frame.this = function.has_this.then(|| function.parameters[0]);
        let is_template = self.cx.scopes[self.cx.env.scope].is_dependent && !self.cx.env.is_library;
        for (index, parameter) in syntax.params.into_iter().enumerate() {
            let id = self.cx.program.functions[self.function].written_parameters()[index];
            let ast::Variable { name, ty: spec, .. } = self.cx.tree()[parameter];
            let is_dependent = is_template && self.resolver().resolve_dependent_type(spec).1;
            // A prototype may name a struct that is not complete, but a definition may not.
            let ty = self.cx.program.variables[id].ty;
            let entity = match self.resolver().storable(ty, name.ident, Site::Parameter) {
                TypeId::ERROR if ty != TypeId::ERROR => Entity::Constant(TypeId::ERROR, 0),
                _ => Entity::Variable(id),
            };
            self.declare(name.ident, entity, is_dependent);
        }
    }
}
