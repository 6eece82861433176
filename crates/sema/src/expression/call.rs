//! Calls of functions, methods and overloaded operators.

use crate::checker::Checker;
use crate::declaration::is_operator;
use crate::error::Error;
use crate::lookup::Wanted;
use crate::object::Builtin;
use crate::overload::{Call, OverloadSets};
use crate::scope::{Callable, Entity, OverloadsId, ScopeId};
use crate::*;
use hlslc_ir::{Family, Op};
use hlslc_source::{Span, Symbol, operator};
use hlslc_syntax::{self as ast, Ident};
use smallvec::{SmallVec, smallvec};

type Arguments = SmallVec<[ExprId; 8]>;

/// The functions that a call may mean.
struct Callee {
    segment: ast::Segment,
    sets: OverloadSets,
    /// What stands before the dot.
    object: Option<ExprId>,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, callee: ast::ExprId, arguments: ast::List<ast::Expr>, span: Span) -> ExprId {
        let ast::Expr { kind, span: callee_span } = self.tree[callee];
        let plain = |name| ast::Segment { name, args: None };
        let (object, qualified) = match kind {
            ast::ExprKind::Name(symbol) => (None, Some((None, plain(Ident { symbol, span: callee_span })))),
            ast::ExprKind::Path(path) => {
                (None, self.qualifier(path, None).zip(path.segments.last().map(|last| self.tree[last])))
            }
            ast::ExprKind::Member { base, name } => (Some(self.expression(base)), Some((None, plain(name)))),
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
        if let (None, Some((Some(scope), segment))) = (object, qualified)
            && let Some(Entity::Type(named)) = self.lookup_in(scope, segment.name.symbol, Wanted::Anything)
        {
            return self.construct(named.ty, arguments, span);
        }
        let arguments = self.arguments(arguments);
        let call = qualified.and_then(|(scope, segment)| match object {
            Some(object) => self.call_method(object, scope, segment, &arguments, span),
            None => self.call_function(scope, segment, &arguments, span),
        });
        call.unwrap_or_else(|| self.poison(span))
    }

    fn arguments(&mut self, arguments: ast::List<ast::Expr>) -> Arguments {
        arguments.into_iter().map(|argument| self.expression(argument)).collect()
    }

    fn call_function(
        &mut self,
        scope: Option<ScopeId>,
        segment: ast::Segment,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let name = segment.name;
        let mut sets =
            if scope.is_none() { self.associated_functions(name.symbol, arguments) } else { SmallVec::new() };
        let entity = match sets.is_empty() {
            true => Some(self.require(scope, name, Wanted::Anything)?),
            false => self.lookup(name.symbol, Wanted::Anything),
        };
        match entity {
            Some(Entity::Functions(set)) => {
                sets.retain(|other| *other != set);
                sets.insert(0, set);
                // Only methods hide the intrinsics.
                if scope.is_none_or(|scope| scope == ScopeId::GLOBAL)
                    && !self.is_member(set)
                    && let Some(library) = self.intrinsic(name.symbol)
                    && library != set
                {
                    sets.push(library);
                }
            }
            Some(Entity::Builtin(Builtin::Print)) => return Some(self.print(arguments, span)),
            Some(Entity::Builtin(builtin @ Builtin::Vulkan(template))) => {
                let written = self.template_arguments(segment.args.unwrap_or_default())?;
                let to = self.builtin_type(builtin, name, &written)?.ty;
                return Some(self.pointer_cast(template, name, to, arguments, span));
            }
            Some(other) => {
                let value = self.value_of(Some(other), name);
                return Some(self.call_value(value, arguments, span));
            }
            None => {}
        }
        self.finish_call(Callee { segment, sets, object: None }, arguments, span)
    }

    /// The stdlib's functions called `name`, with those of its namespaces that are in use here.
    fn intrinsic(&mut self, name: Symbol) -> Option<OverloadsId> {
        let used =
            self.scopes.enclosing(self.context.scope).flat_map(|scope| self.scopes[scope].imports.iter().copied());
        let namespaces: SmallVec<[_; 2]> =
            used.filter(|&scope| self.scopes[scope].library_prefix.is_some()).chain([ScopeId::LIBRARY]).collect();
        namespaces.into_iter().find_map(|namespace| match self.lookup_in(namespace, name, Wanted::Anything)? {
            Entity::Functions(set) => Some(set),
            _ => None,
        })
    }

    fn is_member(&self, set: OverloadsId) -> bool {
        let scope = self.scopes.overloads[set].first().map(|&callable| match callable {
            Callable::Function(function) => self.functions[function].scope,
            Callable::Template(template) => self.templates.scope(template),
        });
        scope.is_some_and(|scope| self.scopes.enclosing(scope).any(|scope| self.scopes[scope].structure.is_some()))
    }

    /// The functions called `name` in the namespaces that the arguments' structs belong to.
    fn associated_functions(&self, name: Symbol, arguments: &[ExprId]) -> OverloadSets {
        let mut sets = OverloadSets::new();
        let is_namespace = |&scope: &ScopeId| self.scopes[scope].structure.is_none() && !self.scopes[scope].is_instance;
        for &argument in arguments {
            if let Type::Struct(id) = self.kind_of(self.type_of(argument))
                && let Some(scope) = self.scopes.enclosing(self.structs[id].scope).find(is_namespace)
                && ![ScopeId::GLOBAL, ScopeId::LIBRARY].contains(&scope)
                && let Some(Entity::Functions(set)) = self.scopes.get(scope, name)
                && !sets.contains(&set)
            {
                sets.push(set);
            }
        }
        sets
    }

    fn call_method(
        &mut self,
        object: ExprId,
        scope: Option<ScopeId>,
        segment: ast::Segment,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let (object, name) = (self.open_block(object), segment.name);
        let ty = self.type_of(object);
        let set = match self.kind_of(ty) {
            Type::Object(class) if let Some(set) = self.library_methods(class.kind, name.symbol) => set,
            Type::Pointer { pointee, .. } if self.names.name(name.symbol) == "Get" && arguments.is_empty() => {
                return self
                    .require_complete(pointee, span)
                    .then(|| self.add(ExprKind::Contents(object), pointee, span));
            }
            Type::Struct(_) if let Entity::Functions(set) = self.lookup_member(ty, scope, name)? => set,
            _ => {
                let value = self.member(object, scope, name, name.span);
                return Some(self.call_value(value, arguments, span));
            }
        };
        self.finish_call(Callee { segment, sets: smallvec![set], object: Some(object) }, arguments, span)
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
        let sets = match self.kind_of(ty) {
            Type::Object(class) => smallvec![self.library_methods(class.kind, name)?],
            _ => match self.scope_of(ty, span).and_then(|scope| self.lookup_in(scope, name, Wanted::Anything))? {
                Entity::Functions(set) => smallvec![set],
                _ => return None,
            },
        };
        let segment = ast::Segment { name: Ident { symbol: name, span }, args: None };
        Some(
            self.finish_call(Callee { segment, sets, object: Some(object) }, arguments, span)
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
        let Callee { segment, sets, object } = callee;
        let explicit: Option<SmallVec<[Entity; 3]>> = match segment.args {
            Some(written) => Some(self.template_arguments(written)?.into_iter().map(|(entity, _)| entity).collect()),
            None => None,
        };
        let types: SmallVec<[TypeId; 8]> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let builtin =
            object.map(|object| self.type_of(object)).filter(|&ty| matches!(self.kind_of(ty), Type::Object(_)));
        let is_object_const = match object {
            Some(object) => {
                builtin.is_none() && matches!(self.program.written_variable(object), Err(Error::ReadOnly(..)))
            }
            None => self.context.this.is_some_and(|this| self.program.variables[this].is_const),
        };
        let call = Call {
            name: segment.name,
            sets,
            object: builtin,
            is_object_const,
            explicit: explicit.as_deref(),
            arguments: &types,
        };
        if self.index().is_some() {
            let candidates = self.candidates(&call).into_iter().map(|callable| self.syntax_of(callable)).collect();
            let object = builtin.and_then(|ty| match self.kind_of(ty) {
                Type::Object(object) => Some(object),
                _ => None,
            });
            self.program.index.calls.push(CallSite { name: segment.name, span, object, candidates });
        }
        let id = self.resolve_overload(&call)?;
        if !is_operator(segment.name.symbol) {
            self.note(segment.name, Item::Function(id), false);
        }
        if let Some(value) = self.fold_literal_call(id, arguments, span) {
            return Some(value);
        }
        let id = self.specialize_lengths(id, &types);
        self.request_body(id, span);
        self.calls.add_call(self.context.function, id, span);

        let mut converted = Arguments::new();
        if self.program.functions[id].has_this {
            converted.push(self.this_argument(id, object, segment.name)?);
        }
        let first = converted.len();
        for index in first..self.program.functions[id].parameters.len() {
            let parameter = self.program.functions[id].parameters[index];
            converted.push(match arguments.get(index - first) {
                Some(&argument) => self.pass(argument, parameter, self.program.functions[id].is_library),
                None => self.default_argument(id, parameter, span),
            });
        }
        let Function { result, has_this, .. } = self.program.functions[id];
        let result = if self.require_complete(result, span) { result } else { TypeId::ERROR };
        let list = self.list(&converted);
        let call = self.add(ExprKind::Call(id, list), result, span);
        Some(match object {
            Some(object) if !has_this => self.add(ExprKind::Comma(object, call), result, span),
            _ => call,
        })
    }

    /// Math on literals alone gives a literal, so that `h * sqrt(2.0)` keeps the type of `h`.
    fn fold_literal_call(&mut self, function: FunctionId, arguments: &[ExprId], span: Span) -> Option<ExprId> {
        let Function { alias, result, .. } = self.program.functions[function];
        let op = alias.filter(|op| op.family() == Family::Math)?;
        let is_literal = |&argument: &ExprId| {
            let Expr { kind, ty, .. } = self.node(argument);
            matches!((kind, self.kind_of(ty)), (ExprKind::Constant(_), Type::Numeric(kind, _)) if kind.is_literal())
        };
        if arguments.is_empty() || !arguments.iter().all(is_literal) {
            return None;
        }
        let literal = TypeId::scalar(match result {
            TypeId::FLOAT if op != Op::HalfToFloat => ScalarKind::LiteralFloat,
            TypeId::INT if matches!(op, Op::Abs | Op::Min | Op::Max | Op::Clamp) => ScalarKind::LiteralInt,
            _ => return None,
        });
        let operands: Arguments = arguments.iter().map(|&argument| self.coerce(argument, literal)).collect();
        self.fold(op, &operands, literal, span)
    }

    fn default_argument(&mut self, function: FunctionId, parameter: VariableId, span: Span) -> ExprId {
        let Variable { name, initializer, .. } = self.program.variables[parameter];
        let value = initializer.expect("a chosen overload has its defaults");
        match self.type_of(value) == TypeId::ERROR && self.scopes[self.functions[function].scope].is_instance {
            true => self.fail(span, Error::InvalidDefault(name)),
            false => value,
        }
    }

    fn this_argument(&mut self, function: FunctionId, object: Option<ExprId>, name: Ident) -> Option<ExprId> {
        let this = self.program.functions[function].parameters[0];
        let Variable { ty, storage, .. } = self.program.variables[this];
        let object = object.or_else(|| self.implicit_this(ty, name.span)).map(|object| self.upcast(object, ty));
        let Some(object) = object.filter(|&object| self.type_of(object) == ty) else {
            self.report(name.span, Error::NeedsObject(name.symbol));
            return None;
        };
        if storage == Storage::Parameter(Passing::Reference)
            && let Ok(Some(variable)) = self.program.written_variable(object)
        {
            self.calls.add_alias(this, variable);
        }
        Some(object)
    }

    fn pass(&mut self, argument: ExprId, parameter: VariableId, is_intrinsic: bool) -> ExprId {
        let Variable { ty, storage, .. } = self.program.variables[parameter];
        if storage == Storage::Parameter(Passing::In) {
            let value = self.convert(argument, ty);
            if !self.program.variables[parameter].annotations.attributes.has(AttributeKind::SpirvLiteral) {
                return value;
            }
            let span = self.node(argument).span;
            return match self.constant_bits(value) {
                Some(bits) => self.add(ExprKind::Constant(bits), ty, span),
                None => self.fail(span, Error::NotConstant("the argument of a 'vk::ext_literal' parameter")),
            };
        }
        let is_derived = self.program.types.derives_from(self.type_of(argument), ty);
        let place = if is_derived { self.upcast(argument, ty) } else { argument };
        // A callee may take by reference what it only reads: a handle, or an operand of a SPIR-V instruction.
        let is_read = self.program.variables[parameter].annotations.attributes.has(AttributeKind::SpirvReference);
        if (is_read || !self.program.types.is_data(ty))
            && matches!(self.program.written_variable(place), Err(Error::ReadOnly(..) | Error::ReadOnlyResource(_)))
        {
            return place;
        }
        if storage == Storage::Parameter(Passing::Reference) && self.program.is_bit_field(place) {
            return self.fail(self.node(place).span, Error::Rule("a bit-field", "cannot be passed by reference"));
        }
        let types = &self.program.types;
        if types.flat_count(self.type_of(place)) > types.flat_count(ty) && !is_intrinsic {
            return self.fail(self.node(place).span, Error::CannotConvert(self.type_of(place), ty));
        }
        if let Some(variable) = self.write_to(place) {
            self.calls.add_alias(parameter, variable);
        }
        place
    }
}
