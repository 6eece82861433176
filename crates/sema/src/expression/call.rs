//! Calls of functions, methods and overloaded operators.

use super::ExprChecker;
use crate::body::Use;
use crate::declarations::{Entity, Wanted};
use crate::error::Error;
use crate::overload::Candidates;
use crate::resolver::{Builtin, Search};
use crate::*;
use hlslc_ir::{Family, Op};
use hlslc_source::{Span, Symbol, operator, sym};
use hlslc_syntax::{self as ast, Ident};
use smallvec::SmallVec;

type Arguments = SmallVec<[ExprId; 8]>;

/// The functions that a call may mean.
pub(super) struct Callee {
    pub segment: ast::Segment,
    pub candidates: Candidates,
    /// What stands before the dot.
    pub object: Option<ExprId>,
}

impl ExprChecker<'_, '_> {
    pub(super) fn call(&mut self, callee: ast::ExprId, arguments: ast::List<ast::Expr>, span: Span) -> ExprId {
        let ast::Expr { kind, span: callee_span } = self.cx.tree()[callee];
        let plain = |name| Some((Search::Outwards, ast::Segment { name, args: None }));
        let dependent_names = self.frame.dependent_names;
        let (object, name) = match kind {
            ast::ExprKind::Name(symbol) => (None, plain(Ident { symbol, span: callee_span })),
            ast::ExprKind::Path(path) => {
                let last = path.segments.last().map(|last| self.cx.tree()[last]);
                (None, self.resolver().qualifier(path, None).zip(last))
            }
            ast::ExprKind::Member { base, name } => (Some(self.expression(base)), plain(name)),
            ast::ExprKind::MemberPath { base, path } => {
                let base = self.expression(base);
                (Some(base), self.member_path(base, path))
            }
            ast::ExprKind::Paren(inner) => return self.call(inner, arguments, span),
            _ => {
                let value = self.expression(callee);
                let arguments = self.arguments(arguments);
                return self.call_value(value, &arguments, span);
            }
        };
        // The parser cannot tell that `T::U(x)` constructs something.
        if let (None, Some((Search::In(scope), segment))) = (object, name)
            && let Some(Entity::Type(named)) = self.cx.lookup_in(scope, segment.name.symbol, Wanted::Anything)
        {
            return self.construct(named.ty, arguments, span);
        }
        if let (None, Some((search, segment))) = (object, name)
            && let Some((parameter, heap)) = self.heap_parameter(search, segment.name, arguments)
        {
            self.cx.report_with(parameter, Error::Rule("a parameter", "cannot be a descriptor heap"), |error| {
                error
                    .with_note(heap, "the heap is passed here")
                    .with_help("pass an index, or one of the heap's resources")
            });
            return self.poison(span);
        }
        let arguments = self.arguments(arguments);
        let is_dependent = self.frame.dependent_names != dependent_names;
        let call = name.and_then(|(search, segment)| match object {
            Some(object) => self.call_method(object, search, segment, &arguments, span),
            None => self.call_function(search, segment, &arguments, is_dependent, span),
        });
        call.unwrap_or_else(|| self.poison(span))
    }

    /// The parameter of the author's one function `name` that would get a whole descriptor heap, and that argument.
    fn heap_parameter(&mut self, search: Search, name: Ident, arguments: ast::List<ast::Expr>) -> Option<(Span, Span)> {
        let (index, heap) =
            self.cx.tree()[arguments].iter().enumerate().find_map(|(index, argument)| match argument.kind {
                ast::ExprKind::Name(symbol @ (sym::ResourceDescriptorHeap | sym::SamplerDescriptorHeap)) => {
                    Some((index, Ident { symbol, span: argument.span }))
                }
                _ => None,
            })?;
        let Entity::Builtin(_) = self.resolver().find(Search::Outwards, heap, Wanted::Anything)? else { return None };
        let Entity::Functions(set) = self.resolver().find(search, name, Wanted::Anything)? else { return None };
        let overloads = &self.cx.scopes.overloads[set];
        let ([(only, _)], false) = (&overloads.functions[..], overloads.is_library) else { return None };
        let tree = self.cx.tree();
        let parameter = tree[self.cx.syntax_of(*only)].params.get(index)?;
        Some((tree[parameter].name.ident.span, heap.span))
    }

    fn arguments(&mut self, arguments: ast::List<ast::Expr>) -> Arguments {
        arguments.into_iter().map(|argument| self.expression(argument)).collect()
    }

    /// A call without a dot. It `is_dependent` if an argument depends on the arguments of a template.
    fn call_function(
        &mut self,
        search: Search,
        segment: ast::Segment,
        arguments: &[ExprId],
        is_dependent: bool,
        span: Span,
    ) -> Option<ExprId> {
        let name = segment.name;
        let found = match self.resolver().find(search, name, Wanted::Anything) {
            Some(Entity::Functions(set)) => Some(set),
            Some(other) => return self.call_entity(other, segment, arguments, span),
            None => None,
        };
        let types = arguments.iter().map(|&argument| self.frame.code.exprs[argument].ty);
        let candidates = Candidates::of_call(&mut self.cx, name.symbol, search, found, types, is_dependent);
        if candidates.is_empty() {
            self.resolver().report_undeclared(search, name, Wanted::Anything);
            return None;
        }
        self.finish_call(Callee { segment, candidates, object: None }, arguments, span)
    }

    /// A call of a name that does not stand for functions.
    fn call_entity(
        &mut self,
        entity: Entity,
        segment: ast::Segment,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        self.cx.note_use(segment.name, entity);
        match entity {
            Entity::Builtin(Builtin::Print) => Some(self.print(arguments, span)),
            Entity::Builtin(builtin @ Builtin::Vulkan(template)) => {
                let written = self.resolver().template_arguments(segment.args.unwrap_or_default())?;
                let to = self.resolver().builtin_type(builtin, segment.name, &written)?.ty;
                Some(self.pointer_cast(template, segment.name, to, arguments, span))
            }
            _ => {
                let value = self.value_of(Some(entity), segment.name);
                Some(self.call_value(value, arguments, span))
            }
        }
    }

    fn call_method(
        &mut self,
        object: ExprId,
        search: Search,
        segment: ast::Segment,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let object = self.open_block(object);
        let name = segment.name;
        let ty = self.type_of(object);
        let set = match self.cx.kind_of(ty) {
            Type::Object(class) if let Some(set) = self.cx.library_methods(class.kind, name.symbol) => set,
            Type::Pointer { pointee, .. } if self.cx.names().name(name.symbol) == "Get" && arguments.is_empty() => {
                return self
                    .cx
                    .require_complete(pointee, span)
                    .then(|| self.add(ExprKind::Contents(object), pointee, span));
            }
            Type::Struct(_) if let Entity::Functions(set) = self.lookup_member(ty, search, name)? => set,
            _ => {
                let value = self.member(object, search, name, name.span);
                return Some(self.call_value(value, arguments, span));
            }
        };
        self.finish_call(
            Callee { segment, candidates: Candidates::of_methods(&self.cx, set), object: Some(object) },
            arguments,
            span,
        )
    }

    fn call_value(&mut self, value: ExprId, arguments: &[ExprId], span: Span) -> ExprId {
        let call = self.overloaded_operator(operator::Call, value, arguments, span);
        call.unwrap_or_else(|| self.fail(span, Error::NotCallable(self.type_of(value))))
    }

    /// A call of the method `name` of `object`, if it has one.
    pub(super) fn overloaded_operator(
        &mut self,
        name: Symbol,
        object: ExprId,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let object = self.open_block(object);
        let ty = self.type_of(object);
        let set = match self.cx.kind_of(ty) {
            Type::Object(class) => self.cx.library_methods(class.kind, name)?,
            _ => match self.cx.scope_of(ty, span).and_then(|scope| self.cx.lookup_in(scope, name, Wanted::Anything))? {
                Entity::Functions(set) => set,
                _ => return None,
            },
        };
        let segment = ast::Segment { name: Ident { symbol: name, span }, args: None };
        Some(
            self.finish_call(
                Callee { segment, candidates: Candidates::of_methods(&self.cx, set), object: Some(object) },
                arguments,
                span,
            )
            .unwrap_or_else(|| self.poison(span)),
        )
    }

    fn print(&mut self, arguments: &[ExprId], span: Span) -> ExprId {
        if !arguments
            .first()
            .is_some_and(|&format| matches!(self.node(format).kind, ExprKind::Text(_) | ExprKind::Error))
        {
            return self.fail(span, Error::FormatMissing);
        }
        let arguments: Arguments = arguments.iter().map(|&argument| self.settle_literal(argument)).collect();
        let list = self.list(&arguments);
        self.add(ExprKind::Print(list), TypeId::VOID, span)
    }

    fn finish_call(&mut self, callee: Callee, arguments: &[ExprId], span: Span) -> Option<ExprId> {
        let Callee { segment, object, .. } = callee;
        let id = self.choose_function(callee, arguments, span)?;
        if let Some(value) = self.fold_literal_call(id, arguments, span) {
            return Some(value);
        }
        self.record(Use::Call(id, span));

        let mut converted = Arguments::new();
        if self.cx.program.functions[id].has_this {
            converted.push(self.this_argument(id, object, segment.name)?);
        }
        let first = converted.len();
        for index in first..self.cx.program.functions[id].parameters.len() {
            let parameter = self.cx.program.functions[id].parameters[index];
            converted.push(match arguments.get(index - first) {
                Some(&argument) => self.pass(argument, parameter, id),
                None => self.default_argument(id, parameter, span),
            });
        }
        let has_this = self.cx.program.functions[id].has_this;
        let result = self.cx.result_of(id, span);
        let result = if self.cx.require_complete(result, span) { result } else { TypeId::ERROR };
        let list = self.list(&converted);
        let call = self.add(ExprKind::Call(id, list), result, span);
        Some(match object {
            Some(object) if !has_this => self.add(ExprKind::Comma(object, call), result, span),
            _ => call,
        })
    }

    /// Math on literals alone gives a literal, so that `h * sqrt(2.0)` keeps the type of `h`.
    fn fold_literal_call(&mut self, function: FunctionId, arguments: &[ExprId], span: Span) -> Option<ExprId> {
        let Function { alias, result, .. } = self.cx.program.functions[function];
        let op = alias.filter(|op| op.family() == Family::Math)?;
        let is_literal = |&argument: &ExprId| {
            let Expr { kind, ty, .. } = self.node(argument);
            matches!((kind, self.cx.kind_of(ty)), (ExprKind::Constant(_), Type::Numeric(kind, _)) if kind.is_literal())
        };
        if arguments.is_empty() || !arguments.iter().all(is_literal) {
            return None;
        }
        let literal = TypeId::scalar(match result {
            TypeId::FLOAT if op != Op::HalfToFloat => ScalarKind::LiteralFloat,
            TypeId::INT | TypeId::UINT if matches!(op, Op::Abs | Op::Min | Op::Max | Op::Clamp) => {
                ScalarKind::LiteralInt
            }
            _ => return None,
        });
        let operands: Arguments = arguments.iter().map(|&argument| self.coerce(argument, literal)).collect();
        self.fold(op, &operands, literal, span)
    }
}
