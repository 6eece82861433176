//! Finds the roots, follows calls from them, and applies what the functions on the way do to variables.

use super::{Callable, Context, Entity, ScopeId, Wanted};
use crate::body::{Frame, Use};
use crate::error::Error;
use crate::*;
use cranelift_entity::{EntitySet, SecondaryMap};
use hlslc_source::Span;

pub(super) fn follow_roots(cx: Context) {
    let mut reach = Reach { cx, frame: Frame::default(), visits: SecondaryMap::new(), aliases: Vec::new() };
    let roots = reach.roots();
    let patch_functions: Vec<_> = roots.iter().filter_map(|&root| Some((root, reach.patch_function(root)?))).collect();
    for function in roots.iter().copied().chain(patch_functions.iter().map(|pair| pair.1)) {
        reach.follow_calls(function, reach.cx.program.functions[function].span);
    }
    // Following a call may instantiate a template, whose static members add to these.
    let mut next = 0;
    while let Some(&used) = reach.cx.definitions.global_uses.get(next) {
        if let Some((function, span)) = reach.apply(used) {
            reach.follow_calls(function, span);
        }
        next += 1;
    }
    for (hull, constants) in patch_functions {
        reach.check_apart(hull, constants);
    }
    reach.spread_through_parameters();
    reach.cx.db.program.roots = roots;
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Visit {
    #[default]
    New,
    Open,
    Done,
}

/// A function on the path from a root.
struct Step {
    function: FunctionId,
    /// The last call on the path that the author wrote.
    call: Span,
    /// How many of the function's uses have been followed.
    followed: usize,
}

struct Reach<'c, 'a> {
    cx: Context<'c, 'a>,
    /// For the bodies that are checked only now.
    frame: Frame,
    visits: SecondaryMap<FunctionId, Visit>,
    /// A parameter that is not a plain copy, and the variable that a call passes to it.
    aliases: Vec<(VariableId, VariableId)>,
}

impl Reach<'_, '_> {
    fn roots(&mut self) -> Vec<FunctionId> {
        let Some(name) = &self.cx.options().entry_point else {
            let is_root = |id: FunctionId| {
                let function = &self.cx.program.functions[id];
                let is_shader = function.annotations.attributes.has(AttributeKind::Shader);
                function.body.is_some() && (function.is_exported || is_shader)
            };
            let mut roots: Vec<_> = self.cx.program.functions.keys().filter(|&id| is_root(id)).collect();
            // An instance's id depends on when its first use was checked, so instances follow the written functions.
            roots.sort_by_key(|&id| self.cx.scopes[self.cx.functions[id].surroundings.scope].is_instance);
            return roots;
        };
        let found = self.definitions(name);
        let is_firm_error = |diagnostic: &hlslc_source::Diagnostic| diagnostic.is_error() && diagnostic.group.is_none();
        match found[..] {
            // The mistake may be in the entry point's declaration, and has been reported.
            [] if self.cx.inputs.diagnostics.iter().any(is_firm_error) => {}
            [] => self.cx.report_missing_entry_point(name),
            [_] => return found,
            [_, second, ..] => {
                let Function { name, span, .. } = self.cx.program.functions[second];
                self.cx.report(span, Error::EntryPointAmbiguous(name));
            }
        }
        Vec::new()
    }

    /// The functions with bodies that a name, with any namespaces before it, stands for.
    fn definitions(&mut self, path: &str) -> Vec<FunctionId> {
        let entity = path.split("::").try_fold(Entity::Namespace(ScopeId::GLOBAL), |entity, part| match entity {
            Entity::Namespace(scope) => self.cx.lookup_in(scope, self.cx.names().get(part)?, Wanted::Anything),
            _ => None,
        });
        let Some(Entity::Functions(set)) = entity else { return Vec::new() };
        let defined = self.cx.scopes.overloads[set].callables().filter_map(|callable| match callable {
            Callable::Function(id) if self.cx.tree()[self.cx.functions[id].syntax].body.is_some() => Some(id),
            Callable::Function(_) | Callable::Template(_) => None,
        });
        defined.collect()
    }

    /// Replaces the name in a root's `[patchconstantfunc]` with the function.
    fn patch_function(&mut self, root: FunctionId) -> Option<FunctionId> {
        let attributes = &self.cx.program.functions[root].annotations.attributes.0;
        let at = attributes.iter().position(|attribute| attribute.kind == AttributeKind::PatchConstantFunction)?;
        let name = attributes[at].text(0)?;
        let span = attributes[at].span;
        let path = self.cx.names().name(name).to_owned();
        let Some(&function) = self.definitions(&path).last() else {
            self.cx.report(span, Error::Undefined(name));
            return None;
        };
        self.cx.db.program.functions[root].annotations.attributes.0[at].arguments[0] = Argument::Function(function);
        Some(function)
    }

    /// A depth-first search with its own stack, since call chains may be long.
    fn follow_calls(&mut self, start: FunctionId, call: Span) {
        let mut path = Vec::new();
        self.enter(start, call, &mut path);
        while let Some(step) = path.last_mut() {
            let Some(&used) = self.cx.definitions.of[step.function].uses.get(step.followed) else {
                self.visits[step.function] = Visit::Done;
                path.pop();
                continue;
            };
            step.followed += 1;
            if let Some((callee, span)) = self.apply(used) {
                // Inside the stdlib, the author's call is what to blame.
                let call = if self.cx.program.functions[step.function].is_library { step.call } else { span };
                self.enter(callee, call, &mut path);
            }
        }
    }

    fn enter(&mut self, function: FunctionId, call: Span, path: &mut Vec<Step>) {
        match self.visits[function] {
            Visit::New => {
                self.define(function, call);
                self.visits[function] = Visit::Open;
                path.push(Step { function, call, followed: 0 });
            }
            Visit::Open => {
                let Function { name, span, .. } = self.cx.program.functions[function];
                self.cx.report_with(span, Error::Recursion(name), |error| error.with_note(call, "the call is here"));
            }
            Visit::Done => {}
        }
    }

    /// Makes sure that a function that is reached has its body, if it needs one.
    fn define(&mut self, id: FunctionId, call: Span) {
        let Function { name, alias, is_library, .. } = self.cx.program.functions[id];
        if alias.is_some_and(|op| op.exists_on(self.cx.options().target.peek())) {
            return;
        }
        if is_library {
            self.cx.db.definitions.of[id].origin = call;
        }
        self.cx.define(id, &mut self.frame);
        let Function { body, annotations, .. } = &self.cx.program.functions[id];
        let is_defined = body.is_some() || is_library || annotations.attributes.define_function();
        // Only a library may call what it does not define.
        if !is_defined && self.cx.options().entry_point.is_some() {
            self.cx.report(call, Error::Undefined(name));
        }
    }

    /// Takes one use by reached code into account. A call is left to the caller.
    fn apply(&mut self, used: Use) -> Option<(FunctionId, Span)> {
        match used {
            Use::Call(function, span) => return Some((function, span)),
            Use::Write(id) => self.cx.db.program.variables[id].is_modified = true,
            Use::Alias { parameter, argument } => self.aliases.push((parameter, argument)),
            Use::StaticLocal(id) => self.cx.db.program.globals.push(id),
            // A struct may declare a constant that is defined later, but one that is read must be defined somewhere.
            Use::EarlyRead(id) => {
                let Variable { name, span, initializer, .. } = self.cx.program.variables[id];
                if initializer.is_none() && self.cx.static_members.contains(id) {
                    self.cx.report(span, Error::Undefined(name));
                }
            }
        }
        None
    }

    /// A hull shader and its patch constant function run separately, and neither may call the other.
    fn check_apart(&mut self, hull: FunctionId, constants: FunctionId) {
        if self.calls(hull, constants) || self.calls(constants, hull) {
            let rule = Error::Rule("a hull shader and its patch constant function", "cannot call each other");
            self.cx.report(self.cx.program.functions[hull].span, rule);
        }
    }

    /// Whether `from` calls `to`, directly or not.
    fn calls(&self, from: FunctionId, to: FunctionId) -> bool {
        let mut seen = EntitySet::new();
        let mut pending = vec![from];
        while let Some(caller) = pending.pop() {
            for &used in &self.cx.definitions.of[caller].uses {
                if let Use::Call(callee, _) = used
                    && seen.insert(callee)
                {
                    pending.push(callee);
                }
            }
        }
        seen.contains(to)
    }

    /// Whatever happens to a parameter happens to the variables passed to it.
    fn spread_through_parameters(&mut self) {
        let variables = &mut self.cx.db.program.variables;
        self.aliases.sort_unstable();
        let mut pending: Vec<_> = self.aliases.iter().map(|&(parameter, _)| parameter).collect();
        pending.dedup();
        while let Some(parameter) = pending.pop() {
            let Variable { is_modified, is_referenced, .. } = variables[parameter];
            let start = self.aliases.partition_point(|&(other, _)| other < parameter);
            for &(_, id) in self.aliases[start..].iter().take_while(|&&(other, _)| other == parameter) {
                let argument = &mut variables[id];
                if is_modified && !argument.is_modified || is_referenced && !argument.is_referenced {
                    argument.is_modified |= is_modified;
                    argument.is_referenced |= is_referenced;
                    pending.push(id);
                }
            }
        }
    }
}
