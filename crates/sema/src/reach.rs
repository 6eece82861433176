//! Finds the roots, and follows calls from them.

use crate::checker::Checker;
use crate::error::Error;
use crate::lookup::Wanted;
use crate::scope::{Callable, Entity, ScopeId};
use crate::*;
use cranelift_entity::{EntitySet, SecondaryMap};
use hlslc_source::Span;

#[derive(Clone, Default)]
pub(crate) struct CallGraph {
    callees: SecondaryMap<FunctionId, Vec<(FunctionId, Span)>>,
    /// Calls in the initialisers of globals and in default arguments.
    outside: Vec<(FunctionId, Span)>,
    /// Reads of static constants that had no value yet.
    early_reads: Vec<VariableId>,
    /// A parameter that is not a plain copy, and the variable that a call passes to it.
    aliases: Vec<(VariableId, VariableId)>,
}

impl CallGraph {
    pub fn add_call(&mut self, caller: Option<FunctionId>, callee: FunctionId, span: Span) {
        caller.map_or(&mut self.outside, |caller| &mut self.callees[caller]).push((callee, span));
    }

    pub fn add_early_read(&mut self, constant: VariableId) {
        self.early_reads.push(constant);
    }

    pub fn add_alias(&mut self, parameter: VariableId, argument: VariableId) {
        self.aliases.push((parameter, argument));
    }

    fn reaches(&self, from: FunctionId, to: FunctionId) -> bool {
        let (mut seen, mut pending) = (EntitySet::new(), vec![from]);
        while let Some(caller) = pending.pop() {
            pending
                .extend(self.callees[caller].iter().map(|&(callee, _)| callee).filter(|&callee| seen.insert(callee)));
        }
        seen.contains(to)
    }

    /// Whatever happens to a parameter happens to the variables passed to it.
    fn spread_uses(&mut self, program: &mut Program) {
        self.aliases.sort_unstable();
        let mut pending: Vec<_> = self.aliases.iter().map(|&(parameter, _)| parameter).collect();
        pending.dedup();
        while let Some(parameter) = pending.pop() {
            let Variable { is_modified, is_referenced, .. } = program.variables[parameter];
            let start = self.aliases.partition_point(|&(other, _)| other < parameter);
            for &(_, id) in self.aliases[start..].iter().take_while(|&&(other, _)| other == parameter) {
                let argument = &mut program.variables[id];
                if is_modified && !argument.is_modified || is_referenced && !argument.is_referenced {
                    argument.is_modified |= is_modified;
                    argument.is_referenced |= is_referenced;
                    pending.push(id);
                }
            }
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Visit {
    #[default]
    New,
    Open,
    Done,
}

impl Checker<'_> {
    pub fn finish(mut self) -> Program {
        self.check_instances();
        let mut reached = self.roots();
        self.program.roots = reached.clone();
        reached.extend(self.program.roots.clone().into_iter().filter_map(|root| self.patch_constant_function(root)));
        let starts = reached.into_iter().map(|root| (root, self.program.functions[root].span));
        let starts: Vec<_> = starts.chain(std::mem::take(&mut self.calls.outside)).collect();
        let mut visits = SecondaryMap::new();
        for (function, span) in starts {
            self.follow_calls(function, span, &mut visits);
        }
        self.check_hull_functions();
        self.check_early_reads();
        for (span, error) in crate::rules::check(&self.program, self.options, self.names) {
            self.report(span, error);
        }
        self.close_index();
        self.calls.spread_uses(&mut self.program);
        self.program
    }

    fn roots(&mut self) -> Vec<FunctionId> {
        let Some(name) = &self.options.entry_point else {
            let is_root = |function: &Function| {
                let is_shader = function.annotations.attributes.has(AttributeKind::Shader);
                function.body.is_some() && (function.is_exported || is_shader)
            };
            return self.program.functions.iter().filter(|(_, function)| is_root(function)).map(|(id, _)| id).collect();
        };
        let found = self.definitions(name);
        match found[..] {
            // A mistake in the entry point's declaration has been reported already. One in a group may be turned off.
            [] if self.diagnostics.iter().any(|diagnostic| diagnostic.is_error() && diagnostic.group.is_none()) => {}
            [] => self.report(Span::NONE, Error::EntryPointMissing(name.clone())),
            [_] => return found,
            [_, second, ..] => {
                let Function { name, span, .. } = self.program.functions[second];
                self.report(span, Error::EntryPointAmbiguous(name));
            }
        }
        Vec::new()
    }

    /// The functions with bodies that a name, with any namespaces before it, stands for.
    fn definitions(&mut self, path: &str) -> Vec<FunctionId> {
        let entity = path.split("::").try_fold(Entity::Namespace(ScopeId::GLOBAL), |entity, part| match entity {
            Entity::Namespace(scope) => self.lookup_in(scope, self.names.get(part)?, Wanted::Anything),
            _ => None,
        });
        let Some(Entity::Functions(set)) = entity else { return Vec::new() };
        let defined = self.scopes.overloads[set].iter().filter_map(|&callable| match callable {
            Callable::Function(id) => self.program.functions[id].body.map(|_| id),
            Callable::Template(_) => None,
        });
        defined.collect()
    }

    /// Replaces the name in a root's `[patchconstantfunc]` with the function.
    fn patch_constant_function(&mut self, root: FunctionId) -> Option<FunctionId> {
        let attributes = &self.program.functions[root].annotations.attributes.0;
        let at = attributes.iter().position(|attribute| attribute.kind == AttributeKind::PatchConstantFunction)?;
        let (name, span) = (attributes[at].text(0)?, attributes[at].span);
        let path = self.names.name(name).to_owned();
        let Some(&function) = self.definitions(&path).last() else {
            self.report(span, Error::Undefined(name));
            return None;
        };
        self.program.functions[root].annotations.attributes.0[at].arguments[0] = Argument::Function(function);
        Some(function)
    }

    /// A struct may declare a constant that is defined later, but one that is read must be defined somewhere.
    fn check_early_reads(&mut self) {
        let mut seen = EntitySet::new();
        for id in std::mem::take(&mut self.calls.early_reads) {
            let Variable { name, span, initializer, .. } = self.program.variables[id];
            let is_member =
                self.structs.values().any(|it| self.scopes.get(it.scope, name) == Some(Entity::Variable(id)));
            if initializer.is_none() && is_member && seen.insert(id) {
                self.report(span, Error::Undefined(name));
            }
        }
    }

    /// A hull shader and its patch constant function run separately, and neither may call the other.
    fn check_hull_functions(&mut self) {
        for root in self.program.roots.clone() {
            let named = self.program.functions[root].annotations.attributes.get(AttributeKind::PatchConstantFunction);
            let Some(&Argument::Function(constants)) = named.and_then(|attribute| attribute.arguments.first()) else {
                continue;
            };
            if self.calls.reaches(root, constants) || self.calls.reaches(constants, root) {
                let rule = Error::Rule("a hull shader and its patch constant function", "cannot call each other");
                self.report(self.program.functions[root].span, rule);
            }
        }
    }

    /// A depth-first walk with its own stack, since call chains may be long.
    fn follow_calls(&mut self, start: FunctionId, span: Span, visits: &mut SecondaryMap<FunctionId, Visit>) {
        let mut stack: Vec<(FunctionId, Span, usize)> = Vec::new();
        let mut next = Some((start, span));
        loop {
            if let Some((function, span)) = next {
                self.require_definition(function, span);
                match visits[function] {
                    Visit::New => {
                        // Inside the stdlib, the author's call is what to blame.
                        let caller = stack.last().filter(|(caller, ..)| self.program.functions[*caller].is_library);
                        let span = caller.map_or(span, |&(_, span, _)| span);
                        self.check_library_body(function, span);
                        visits[function] = Visit::Open;
                        stack.push((function, span, 0));
                    }
                    Visit::Open => {
                        let Function { name, span: declared, .. } = self.program.functions[function];
                        self.report_with(declared, Error::Recursion(name), |error| {
                            error.with_note(span, "the call is here")
                        });
                    }
                    Visit::Done => {}
                }
            }
            let Some((function, _, position)) = stack.last_mut() else { return };
            next = self.calls.callees[*function].get(*position).copied();
            *position += 1;
            if next.is_none() {
                visits[*function] = Visit::Done;
                stack.pop();
            }
        }
    }

    fn check_library_body(&mut self, id: FunctionId, origin: Span) {
        let Function { alias, is_library, .. } = self.program.functions[id];
        if is_library && alias.is_none_or(|op| !op.exists_on(self.options.target)) {
            self.functions[id].origin = origin;
            self.check_body(id);
        }
    }

    /// Only a library may call what it does not define.
    fn require_definition(&mut self, id: FunctionId, call: Span) {
        let Function { name, body, is_library, ref annotations, .. } = self.program.functions[id];
        let is_defined = body.is_some() || is_library || annotations.attributes.has(AttributeKind::SpirvInstruction);
        if !is_defined && self.options.entry_point.is_some() {
            self.report(call, Error::Undefined(name));
        }
    }
}
