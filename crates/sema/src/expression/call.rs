//! Calls of functions, methods and overloaded operators.

use super::{ExprChecker, Purpose, is_operator};
use crate::body::Use;
use crate::declarations::{Entity, Wanted};
use crate::error::Error;
use crate::overload::{self, Call, Candidates};
use crate::resolver::{Builtin, Search};
use crate::*;
use hlslc_ir::{Family, Op};
use hlslc_source::{Span, Symbol, operator};
use hlslc_syntax::{self as ast, Ident};
use smallvec::SmallVec;

type Arguments = SmallVec<[ExprId; 8]>;

/// The functions that a call may mean.
struct Callee {
    segment: ast::Segment,
    candidates: Candidates,
    /// What stands before the dot.
    object: Option<ExprId>,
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
        let arguments = self.arguments(arguments);
        let is_dependent = self.frame.dependent_names != dependent_names;
        let call = name.and_then(|(search, segment)| match object {
            Some(object) => self.call_method(object, search, segment, &arguments, span),
            None => self.call_function(search, segment, &arguments, is_dependent, span),
        });
        call.unwrap_or_else(|| self.poison(span))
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
        let found = match self.resolver().find(search, name.symbol, Wanted::Anything) {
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
        let (object, name) = (self.open_block(object), segment.name);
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

    /// The function that a call means.
    fn choose_function(&mut self, callee: Callee, arguments: &[ExprId], span: Span) -> Option<FunctionId> {
        let Callee { segment, candidates, object } = callee;
        let explicit = match segment.args {
            Some(written) => Some(self.resolver().template_entities(written)?),
            None => None,
        };
        let types: SmallVec<[TypeId; 8]> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let builtin =
            object.map(|object| self.type_of(object)).filter(|&ty| matches!(self.cx.kind_of(ty), Type::Object(_)));
        let is_object_const = match object {
            Some(object) => builtin.is_none() && matches!(self.written_variable(object), Err(Error::ReadOnly(..))),
            None => self.frame.this.is_some_and(|this| self.cx.program.variables[this].is_const),
        };
        let call = Call {
            name: segment.name,
            candidates,
            object: builtin,
            is_object_const,
            explicit: explicit.as_deref(),
            arguments: &types,
            result: None,
        };
        overload::note_call(&mut self.cx, &call, span);
        let mut id = overload::resolve(self.cx.fork(), &call)?;
        if let Some(settled) = self.with_large_literals(id, arguments) {
            id = overload::resolve(self.cx.fork(), &Call { arguments: &settled, ..call })?;
        }
        if !is_operator(segment.name.symbol) {
            self.cx.note(segment.name, Item::Function(id), false);
        }
        Some(self.cx.specialize_lengths(id, &types))
    }

    /// An intrinsic takes a literal as an `int` when no other argument says otherwise. If that would change the value of
    /// one, as in `firstbithigh(0xFF000000)`, gives the types with which to choose again.
    fn with_large_literals(&mut self, function: FunctionId, arguments: &[ExprId]) -> Option<SmallVec<[TypeId; 8]>> {
        let is_literal = |&argument: &ExprId| {
            matches!(self.cx.kind_of(self.type_of(argument)), Type::Numeric(ScalarKind::LiteralInt, _))
        };
        if !self.cx.program.functions[function].is_library || !arguments.iter().any(is_literal) {
            return None;
        }
        let kind = self.settled_kind(ScalarKind::LiteralInt, arguments);
        if kind == ScalarKind::Int {
            return None;
        }
        let Program { types, variables, functions, .. } = &self.cx.program;
        let component = |ty: TypeId| types.as_numeric(ty).map(|(kind, _)| kind);
        let mut as_int = SmallVec::<[usize; 4]>::new();
        for (at, (&argument, &parameter)) in arguments.iter().zip(functions[function].written_parameters()).enumerate()
        {
            match (component(self.type_of(argument)), component(variables[parameter].ty)) {
                (Some(ScalarKind::LiteralInt), Some(ScalarKind::Int)) => as_int.push(at),
                (_, Some(ScalarKind::Int)) => return None,
                _ => {}
            }
        }
        let mut settled: SmallVec<[TypeId; 8]> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        for &at in &as_int {
            let (_, form) = self.cx.program.types.as_numeric(settled[at])?;
            settled[at] = self.cx.numeric(kind, form);
        }
        (!as_int.is_empty()).then_some(settled)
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
                Some(&argument) => self.pass(argument, parameter, self.cx.program.functions[id].is_library),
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

    fn default_argument(&mut self, function: FunctionId, parameter: VariableId, span: Span) -> ExprId {
        let value = self.cx.initializer_of(parameter).expect("a chosen overload has its defaults");
        let Expr { kind, ty, span: written } = self.cx.program.bodies.exprs[value];
        if ty == TypeId::ERROR && self.cx.scopes[self.cx.functions[function].surroundings.scope].is_instance {
            return self.fail(span, Error::InvalidDefault(self.cx.program.variables[parameter].name));
        }
        if let ExprKind::Constant(_) = kind {
            return self.add(kind, ty, written);
        }
        let stand_in = self.add(ExprKind::Error, ty, written);
        self.frame.imports.push((stand_in, value));
        stand_in
    }

    fn this_argument(&mut self, function: FunctionId, object: Option<ExprId>, name: Ident) -> Option<ExprId> {
        let this = self.cx.program.functions[function].parameters[0];
        let Variable { ty, storage, .. } = self.cx.program.variables[this];
        let object = object.or_else(|| self.implicit_this(ty, name.span)).map(|object| self.upcast(object, ty));
        let Some(object) = object.filter(|&object| self.type_of(object) == ty) else {
            self.cx.report(name.span, Error::NeedsObject(name.symbol));
            return None;
        };
        if storage == Storage::Parameter(Passing::Reference)
            && let Ok(Some(variable)) = self.written_variable(object)
        {
            self.record(Use::Alias { parameter: this, argument: variable });
        }
        Some(object)
    }

    fn pass(&mut self, argument: ExprId, parameter: VariableId, is_intrinsic: bool) -> ExprId {
        let Variable { ty, storage, .. } = self.cx.program.variables[parameter];
        if storage == Storage::Parameter(Passing::In) {
            let value = self.convert(argument, ty);
            if !self.cx.program.variables[parameter].annotations.attributes.has(AttributeKind::SpirvLiteral) {
                return value;
            }
            let span = self.node(argument).span;
            return match self.constant_bits(value) {
                Some(bits) => self.add(ExprKind::Constant(bits), ty, span),
                None => self.fail(span, Error::NotConstant("the argument of a 'vk::ext_literal' parameter")),
            };
        }
        let is_derived = self.cx.program.types.derives_from(self.type_of(argument), ty);
        let place = if is_derived { self.upcast(argument, ty) } else { argument };
        // A callee may take by reference what it only reads: a handle, or an operand of a SPIR-V instruction.
        let is_read = self.cx.program.variables[parameter].annotations.attributes.has(AttributeKind::SpirvReference);
        if (is_read || !self.cx.program.types.is_data(ty))
            && matches!(self.written_variable(place), Err(Error::ReadOnly(..) | Error::ReadOnlyResource(_)))
        {
            return place;
        }
        if storage == Storage::Parameter(Passing::Reference) && self.is_bit_field(place) {
            return self.fail(self.node(place).span, Error::Rule("a bit-field", "cannot be passed by reference"));
        }
        let types = &self.cx.program.types;
        if types.flat_count(self.type_of(place)) > types.flat_count(ty) && !is_intrinsic {
            return self.fail(self.node(place).span, Error::CannotConvert(self.type_of(place), ty));
        }
        // DXC looks for a place only in a call that is run, which the detection idiom relies on.
        if self.purpose == Purpose::Code
            && let Some(variable) = self.write_to(place)
        {
            self.record(Use::Alias { parameter, argument: variable });
        }
        place
    }
}
