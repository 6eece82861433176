//! Has bodies checked, and links them into the program.
//!
//! A body is checked into a [`Frame`] of its own. Linking appends the frame's expressions and statements to the
//! program's, and files what the body uses under its function. Those uses count only if a root turns out to reach the
//! function, so a body that is never checked is missed by nothing but its diagnostics.

use super::{Context, Environment, Position};
use crate::body::{self, Frame, Use};
use crate::error::Error;
use crate::program::Relocation;
use crate::{Function, FunctionId, Storage, TypeId};
use cranelift_entity::SecondaryMap;
use hlslc_source::Span;

#[derive(Clone, Default)]
pub(super) struct Definitions {
    /// The functions that are not in templates and whose bodies wait to be checked.
    pub written: Vec<FunctionId>,
    /// The instances that some code calls, and whose bodies are checked at the end of the file.
    requested: Vec<FunctionId>,
    pub of: SecondaryMap<FunctionId, Definition>,
    /// What the initialisers of globals use.
    pub global_uses: Vec<Use>,
}

#[derive(Clone, Default)]
pub(super) struct Definition {
    is_started: bool,
    /// The use that asked for the body, if it is checked only on demand.
    pub origin: Span,
    /// How many instantiations led to that use.
    depth: u32,
    /// What the body and the default arguments use.
    pub uses: Vec<Use>,
}

impl Context<'_, '_> {
    pub(super) fn define_written_functions(&mut self) {
        let mut frame = Frame::default();
        // A body may add the methods of a local struct.
        while !self.definitions.written.is_empty() {
            for function in std::mem::take(&mut self.db.definitions.written) {
                if !self.is_known_clean(function) {
                    self.define(function, &mut frame);
                }
            }
        }
    }

    fn is_known_clean(&self, function: FunctionId) -> bool {
        let body = self.tree()[self.functions[function].syntax].body;
        body.is_some_and(|body| self.inputs.clean_bodies.binary_search(&self.tree()[body].span.start()).is_ok())
    }

    pub(super) fn define_requested_instances(&mut self) {
        let mut frame = Frame::default();
        while !self.definitions.requested.is_empty() {
            for function in std::mem::take(&mut self.db.definitions.requested) {
                self.define(function, &mut frame);
            }
        }
    }

    /// Checks and links the body of a function, if it has one and that has not been done. `frame` is empty before and
    /// after.
    pub(super) fn define(&mut self, id: FunctionId, frame: &mut Frame) {
        if self.definitions.of[id].is_started {
            return;
        }
        self.adopt_template_definition(id);
        let source = &self.functions[id];
        let at = source.surroundings;
        let deduces_result = source.deduces_result;
        let Some(block) = self.tree()[source.syntax].body else { return };
        let scope = &self.scopes[at.scope];
        let Definition { origin, depth, .. } = self.definitions.of[id];
        // Nothing of the caller's environment is kept, so it does not matter who asks first.
        let env = Environment {
            scope: at.scope,
            position: at.position,
            point: if scope.is_instance { Position::END } else { at.position },
            is_library: scope.is_library,
            is_trial: false,
            origin,
            depth,
        };
        self.db.definitions.of[id].is_started = true;
        let mut cx = Context { env, ..self.fork() };
        let result = if deduces_result { None } else { Some(cx.program.functions[id].result) };
        let checked = body::check(cx.fork(), frame, id, block, result);
        let relocation = cx.link(frame, Some(id));
        let function = &mut self.db.program.functions[id];
        function.body = Some(relocation.stmt(checked.root));
        function.result = checked.result;
    }

    /// Moves what is in `frame` into the program. It belongs to `owner`, or without one to a global's initialiser.
    pub(super) fn link(&mut self, frame: &mut Frame, owner: Option<FunctionId>) -> Relocation {
        let program = &mut self.db.program;
        let relocation = program.bodies.append(&frame.code);
        for &(stand_in, original) in &frame.imports {
            program.bodies.exprs[relocation.expr(stand_in)].kind = program.bodies.exprs[original].kind;
        }
        for &(variable, value) in &frame.initializers {
            program.variables[variable].initializer = Some(relocation.expr(value));
        }
        // Nothing but this code can tell that it writes to its own variables, so that counts at once.
        frame.uses.retain(|&used| match used {
            Use::Write(id) if matches!(program.variables[id].storage, Storage::Local | Storage::Parameter(_)) => {
                program.variables[id].is_modified = true;
                false
            }
            _ => true,
        });
        for &used in &frame.uses {
            if let Use::Call(function, span) = used
                && !self.program.functions[function].is_library
            {
                self.request_body(function, span);
            }
        }
        match owner {
            Some(function) => self.db.definitions.of[function].uses.extend_from_slice(&frame.uses),
            None => self.db.definitions.global_uses.extend_from_slice(&frame.uses),
        }
        frame.clear();
        relocation
    }

    /// Checks and links an expression that is not part of any body, such as an attribute's argument.
    pub fn standalone_expression(&mut self, syntax: hlslc_syntax::ExprId) -> crate::ExprId {
        let mut frame = Frame::default();
        let value = crate::resolver::Resolver::new(self.fork(), &mut frame).expressions().expression(syntax);
        self.link(&mut frame, None).expr(value)
    }

    /// Notes a use of `function`, whose body must then be checked if it comes from a template.
    pub(super) fn request_body(&mut self, function: FunctionId, span: Span) {
        if self.functions[function].specialized_at.is_some_and(|position| position > self.env.point) {
            let Function { name, span: late, .. } = self.program.functions[function];
            self.report_with(late, Error::SpecializedLate(name), |error| {
                error.with_note(span, "it is first used here")
            });
        }
        let at = self.functions[function].surroundings;
        if !self.scopes[at.scope].is_instance || !self.definitions.of[function].origin.is_none() {
            return;
        }
        let definition = &mut self.db.definitions.of[function];
        definition.origin = self.env.origin.or(span);
        definition.depth = self.env.depth + 1;
        if self.instantiating(self.surroundings(), span).is_some() {
            self.db.definitions.requested.push(function);
        }
    }

    /// The type of a call of `function`. An `auto` result is the one part of a signature that needs the body.
    #[inline]
    pub fn result_of(&mut self, function: FunctionId, call: Span) -> TypeId {
        if self.functions[function].deduces_result {
            return self.deduce_result(function, call);
        }
        self.program.functions[function].result
    }

    fn deduce_result(&mut self, function: FunctionId, call: Span) -> TypeId {
        self.request_body(function, call);
        self.adopt_template_definition(function);
        let is_defined = self.functions[function].surroundings.position <= self.env.point;
        if is_defined && !self.failures.is_exhausted {
            self.define(function, &mut Frame::default());
        }
        let Function { name, result, body, .. } = self.program.functions[function];
        if !is_defined || body.is_none() {
            self.report(call, Error::ResultNotDeduced(name));
            return TypeId::ERROR;
        }
        result
    }
}
