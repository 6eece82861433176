//! Fits the arguments of a call to a function: they choose the overload, and are then passed to it.

use super::call::Callee;
use super::{ExprChecker, Purpose, is_operator};
use crate::body::Use;
use crate::declarations::Callable;
use crate::error::Error;
use crate::overload::{self, Call, Candidates};
use crate::*;
use hlslc_source::{LanguageVersion, Span};
use hlslc_syntax::Ident;
use smallvec::SmallVec;

impl ExprChecker<'_, '_> {
    /// The function that a call means.
    pub(super) fn choose_function(&mut self, callee: Callee, arguments: &[ExprId], span: Span) -> Option<FunctionId> {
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
        let unshared = self.unshared_arguments(&candidates, arguments);
        let call = Call {
            name: segment.name,
            candidates,
            object: builtin,
            is_object_const,
            explicit: explicit.as_deref(),
            arguments: &types,
            read_only: &[],
            unshared: &unshared,
            result: None,
        };
        overload::note_call(&mut self.cx, &call, span);
        let mut id = overload::resolve(self.cx.fork(), &call)?;
        if let Some(settled) = self.with_large_literals(id, arguments) {
            id = overload::resolve(self.cx.fork(), &Call { arguments: &settled, ..call })?;
        } else if self.writes_to_read_only(id, arguments) && !self.is_method(id) {
            // Another overload may take the argument by value. If none does, passing it says what is wrong.
            let read_only: Vec<_> =
                (0..arguments.len()).filter(|&at| self.written_variable(arguments[at]).is_err()).collect();
            let call = Call { read_only: &read_only, ..call };
            id = self.cx.trial(|cx| overload::resolve(cx, &call)).unwrap_or(id);
        }
        if !is_operator(segment.name.symbol) {
            self.cx.note(segment.name, Item::Function(id), false);
        }
        Some(self.cx.specialize_lengths(id, &types))
    }

    /// The positions of the arguments that are not groupshared, if that decides between overloads.
    fn unshared_arguments(&self, candidates: &Candidates, arguments: &[ExprId]) -> Vec<usize> {
        if self.cx.language() <= LanguageVersion::V2021 || candidates.only(&self.cx).is_some() {
            return Vec::new();
        }
        let Program { functions, variables, .. } = &self.cx.program;
        let is_shared_parameter = |&id: &VariableId| {
            variables[id].storage == Storage::Parameter(Passing::Reference)
                && !variables[id].annotations.attributes.has(AttributeKind::SpirvReference)
        };
        let takes_shared = |callable: &Callable| matches!(*callable, Callable::Function(id) if !functions[id].is_library && functions[id].written_parameters().iter().any(is_shared_parameter));
        if !candidates.callables(&self.cx).iter().any(takes_shared) {
            return Vec::new();
        }
        let is_shared = |at: usize| matches!(self.written_variable(arguments[at]), Ok(Some(id)) if self.is_shared(id));
        (0..arguments.len()).filter(|&at| !is_shared(at)).collect()
    }

    fn is_shared(&self, variable: VariableId) -> bool {
        matches!(
            self.cx.program.variables[variable].storage,
            Storage::GroupShared | Storage::Parameter(Passing::Reference)
        )
    }

    /// Whether a struct declares `function`, static or not.
    fn is_method(&self, function: FunctionId) -> bool {
        let scopes = &self.cx.scopes;
        scopes.enclosing(self.cx.functions[function].surroundings.scope).any(|scope| scopes[scope].structure.is_some())
    }

    fn writes_to_read_only(&self, function: FunctionId, arguments: &[ExprId]) -> bool {
        let Program { functions, variables, types, .. } = &self.cx.program;
        let mut pairs = functions[function].written_parameters().iter().zip(arguments);
        !functions[function].is_library
            && pairs.any(|(&parameter, &argument)| {
                let Variable { storage, ty, .. } = variables[parameter];
                matches!(storage, Storage::Parameter(Passing::Out | Passing::InOut))
                    && types.is_data(ty)
                    && self.written_variable(argument).is_err()
            })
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

    pub(super) fn default_argument(&mut self, function: FunctionId, parameter: VariableId, span: Span) -> ExprId {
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

    pub(super) fn this_argument(
        &mut self,
        function: FunctionId,
        object: Option<ExprId>,
        name: Ident,
    ) -> Option<ExprId> {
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

    /// An `out` or `inout` argument is cast on its way in any case, so `(Other)record` passes `record`.
    fn place_under_cast(&self, argument: ExprId, storage: Storage) -> ExprId {
        let types = &self.cx.program.types;
        match self.node(argument) {
            Expr { kind: ExprKind::Cast(inner), ty, .. }
                if storage != Storage::Parameter(Passing::Reference)
                    && matches!(types[ty], Type::Struct(_))
                    && types.flat_count(ty) == types.flat_count(self.type_of(inner))
                    && types.leaves(ty).eq(types.leaves(self.type_of(inner))) =>
            {
                inner
            }
            _ => argument,
        }
    }

    pub(super) fn pass(&mut self, argument: ExprId, parameter: VariableId, callee: FunctionId) -> ExprId {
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
        let is_intrinsic = self.cx.program.functions[callee].is_library;
        let argument = self.place_under_cast(argument, storage);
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
        // In a call that is not run, DXC lets a method or a `vk::ext_reference` take anything,
        // which the detection idiom relies on.
        if self.purpose == Purpose::Type && (self.is_method(callee) || is_read) {
            return place;
        }
        let Some(variable) = self.write_to(place) else { return place };
        self.record(Use::Alias { parameter, argument: variable });
        let needs_shared = storage == Storage::Parameter(Passing::Reference) && !is_intrinsic && !is_read;
        if needs_shared && !self.is_shared(variable) {
            return self
                .fail(self.node(place).span, Error::Rule("a groupshared parameter", "needs a groupshared argument"));
        }
        place
    }
}
