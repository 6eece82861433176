//! Overload resolution: picks the function that a call means.
//!
//! Each candidate that can take the arguments gets a [`Rank`], most of which is the summed cost of their conversions.
//! The least wins. Templates that tie are put in C++'s partial order, and any other tie is ambiguous.

mod candidates;

pub(crate) use candidates::Candidates;

use crate::conversion::{self, Mode};
use crate::declarations::{Callable, Context, Entity};
use crate::error::{Error, Verdict, count_of_arguments};
use crate::*;
use hlslc_source::Span;
use hlslc_syntax::Ident;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::cmp::{Ordering, Reverse};

/// How many candidates an error lists.
const NOTE_LIMIT: usize = 8;

pub(crate) struct Call<'a> {
    pub name: Ident,
    pub candidates: Candidates,
    /// The built-in object whose method is called.
    pub object: Option<TypeId>,
    /// The object is a struct that cannot be changed.
    pub is_object_const: bool,
    pub explicit: Option<&'a [Entity]>,
    /// Without `this`.
    pub arguments: &'a [TypeId],
    /// The positions of arguments that are known not to be writable.
    pub read_only: &'a [usize],
    /// The positions of arguments that are known not to be groupshared.
    pub unshared: &'a [usize],
    /// Known only where the "call" is the signature of a specialisation.
    pub result: Option<TypeId>,
}

/// Earlier choices, since shaders make the same few calls over and over. The types in a key are the object's and then
/// the arguments'.
pub(crate) type Choices = FxHashMap<(Candidates, SmallVec<[TypeId; 6]>), FunctionId>;

/// The least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord, Clone, Copy)]
struct Rank {
    /// An intrinsic that fits at all wins over the shader's own function of that name, as in DXC.
    is_own: bool,
    cost: u64,
    differs_in_const: bool,
    is_template: bool,
    /// Among the stdlib's templates, this stands in for the partial order.
    specificity: Reverse<u32>,
}

pub(crate) fn resolve(cx: Context, call: &Call) -> Option<FunctionId> {
    Resolution { cx, call }.resolve()
}

/// Tells an editor, if one wants to know, which functions a call may mean.
#[inline]
pub(crate) fn note_call(cx: &mut Context, call: &Call, span: Span) {
    if cx.index().is_none() {
        return;
    }
    let candidates = call.candidates.callables(cx).into_iter().map(|callable| cx.syntax_of(callable)).collect();
    let object = match call.object.map(|ty| cx.kind_of(ty)) {
        Some(Type::Object(object)) => Some(object),
        _ => None,
    };
    if let Some(index) = cx.index() {
        index.calls.push(CallSite { name: call.name, span, object, candidates });
    }
}

struct Resolution<'r, 'a> {
    cx: Context<'r, 'a>,
    call: &'r Call<'r>,
}

impl Resolution<'_, '_> {
    fn resolve(&mut self) -> Option<FunctionId> {
        let call = self.call;
        if let Some(Callable::Function(only)) = call.candidates.only(&self.cx)
            && call.explicit.is_none()
            && self.call_cost(only, call.arguments).is_some()
        {
            return Some(only);
        }
        if call.arguments.contains(&TypeId::ERROR) {
            return None;
        }
        if call.explicit.is_some() || call.is_object_const || !call.read_only.is_empty() || !call.unshared.is_empty() {
            return self.choose();
        }
        let mut types = SmallVec::from_slice(&[call.object.unwrap_or(TypeId::VOID)]);
        types.extend_from_slice(call.arguments);
        let key = (call.candidates.clone(), types);
        if let Some(&known) = self.cx.choices().get(&key)
            && self.arity(Callable::Function(known)).0 <= call.arguments.len()
        {
            return Some(known);
        }
        let chosen = self.choose()?;
        self.cx.choices().insert(key, chosen);
        Some(chosen)
    }

    fn choose(&mut self) -> Option<FunctionId> {
        let mut best = None;
        let mut tied = SmallVec::<[(Callable, FunctionId); 2]>::new();
        for callable in self.call.candidates.callables(&self.cx) {
            let Some((rank, function)) = self.rank(callable) else { continue };
            match best.map_or(Ordering::Less, |best| rank.cmp(&best)) {
                Ordering::Less => {
                    best = Some(rank);
                    tied = smallvec![(callable, function)];
                }
                // The stdlib lists overloads in order of preference.
                Ordering::Equal if rank.is_own && !tied.contains(&(callable, function)) => {
                    tied.push((callable, function))
                }
                Ordering::Equal | Ordering::Greater => {}
            }
        }
        if let [(_, only)] = tied[..] {
            return Some(only);
        }
        let templates = tied.iter().filter_map(|&(callable, _)| match callable {
            Callable::Template(template) => Some(template),
            Callable::Function(_) => None,
        });
        let templates: Vec<_> = templates.collect();
        let chosen = self.cx.most_specialized_function(&templates, self.call.arguments.len());
        if chosen.is_none() {
            self.report_call(!tied.is_empty());
        }
        Some(tied[chosen?].1)
    }

    fn rank(&mut self, callable: Callable) -> Option<(Rank, FunctionId)> {
        let call = self.call;
        let (function, specificity) = match callable {
            Callable::Function(_) if call.explicit.is_some() => return None,
            Callable::Function(function) => (function, 0),
            Callable::Template(template) => {
                let (least, most) = self.arity(callable);
                if !(least..=most).contains(&call.arguments.len()) {
                    return None;
                }
                self.cx.specialize_for_call(template, call)?
            }
        };
        let Program { functions, variables, .. } = &self.cx.program;
        let is_written = |&at: &usize| {
            let parameter = functions[function].written_parameters().get(at);
            parameter.is_some_and(|&id| variables[id].storage != Storage::Parameter(Passing::In))
        };
        let is_shared = |&at: &usize| {
            let parameter = functions[function].written_parameters().get(at);
            parameter.is_some_and(|&id| variables[id].storage == Storage::Parameter(Passing::Reference))
        };
        if call.read_only.iter().any(is_written) || call.unshared.iter().any(is_shared) {
            return None;
        }
        let is_own = !functions[function].is_library;
        let rank = Rank {
            is_own,
            cost: self.call_cost(function, call.arguments)?,
            differs_in_const: self.cx.functions[function].is_const != call.is_object_const,
            is_template: matches!(callable, Callable::Template(_)),
            specificity: Reverse(if is_own { 0 } else { specificity }),
        };
        Some((rank, function))
    }

    fn call_cost(&self, function: FunctionId, arguments: &[TypeId]) -> Option<u64> {
        let variables = &self.cx.program.variables;
        let (given, defaulted) =
            self.cx.program.functions[function].written_parameters().split_at_checked(arguments.len())?;
        if defaulted.iter().any(|&parameter| self.cx.initializer_of(parameter).is_none()) {
            return None;
        }
        let is_intrinsic = self.cx.program.functions[function].is_library;
        let mut costs = given.iter().zip(arguments).map(|(&parameter, &argument)| {
            let cost = self.argument_cost(parameter, argument)?;
            // What an intrinsic computes follows from its inputs; where the results go only breaks ties.
            let is_result = is_intrinsic && variables[parameter].storage == Storage::Parameter(Passing::Out);
            Some(if is_result { conversion::dearest_step(cost) } else { cost })
        });
        costs.try_fold(0u64, |sum, cost| Some(sum.saturating_add(cost?)))
    }

    fn argument_cost(&self, parameter: VariableId, argument: TypeId) -> Option<u64> {
        let types = &self.cx.program.types;
        let mode = Mode::Implicit(self.cx.language());
        let Variable { ty, storage, .. } = self.cx.program.variables[parameter];
        match storage {
            _ if ty == argument => Some(0),
            _ if types.fills_length(argument, ty) => Some(1),
            Storage::Parameter(Passing::Reference) => [ty, argument].contains(&TypeId::ERROR).then_some(0),
            Storage::Parameter(Passing::Out | Passing::InOut) if types.derives_from(argument, ty) => Some(1),
            Storage::Parameter(Passing::Out) => types.conversion(ty, argument, mode),
            Storage::Parameter(Passing::InOut) => {
                Some(types.conversion(argument, ty, mode)?.saturating_add(types.conversion(ty, argument, mode)?))
            }
            _ => types.conversion(argument, ty, mode),
        }
    }

    /// The fewest and the most arguments that a function takes.
    fn arity(&self, callable: Callable) -> (usize, usize) {
        match callable {
            Callable::Function(function) => {
                let parameters = self.cx.program.functions[function].written_parameters();
                let required = parameters.iter().filter(|&&id| self.cx.initializer_of(id).is_none());
                (required.count(), parameters.len())
            }
            Callable::Template(_) => {
                let parameters = &self.cx.tree()[self.cx.tree()[self.cx.syntax_of(callable)].params];
                (parameters.iter().filter(|parameter| parameter.init.is_none()).count(), parameters.len())
            }
        }
    }

    #[cold]
    fn report_call(&mut self, is_ambiguous: bool) {
        let call = self.call;
        let candidates = call.candidates.callables(&self.cx);
        let arities = candidates.iter().map(|&callable| self.arity(callable));
        let (least, most) = arities.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let expected = |bound: &str, count| if least == most { format!("{count}") } else { format!("{bound} {count}") };
        let found = call.arguments.len();
        let error = if is_ambiguous {
            Error::AmbiguousCall(call.name.symbol, call.arguments.to_vec())
        } else if found > most {
            Error::ArgumentCount("many", expected("at most", most), found)
        } else if found < least {
            Error::ArgumentCount("few", expected("at least", least), found)
        } else {
            Error::NoOverload(call.name.symbol, call.arguments.to_vec())
        };
        if self.cx.env.is_trial {
            return self.cx.report(call.name.span, error);
        }
        let mut notes: Vec<_> = candidates.iter().map(|&callable| (self.verdict(callable), callable)).collect();
        notes.retain(|(verdict, _)| !is_ambiguous || matches!(verdict, Verdict::Fits));
        notes.sort_by_key(|(verdict, _)| matches!(verdict, Verdict::Arity(_)));
        let note = |(verdict, callable): (Verdict, Callable)| {
            (self.cx.tree()[self.cx.syntax_of(callable)].name.ident.span, verdict.message(&self.cx.describer()))
        };
        let notes: Vec<_> = notes.into_iter().take(NOTE_LIMIT).map(note).collect();
        self.cx.report_with(call.name.span, error, |diagnostic| {
            notes.into_iter().fold(diagnostic, |diagnostic, (span, note)| diagnostic.with_note(span, note))
        });
    }

    /// Why `callable` does not fit the call.
    fn verdict(&mut self, callable: Callable) -> Verdict {
        let call = self.call;
        let function = match (callable, self.arity(callable)) {
            (_, (least, most)) if !(least..=most).contains(&call.arguments.len()) => {
                return Verdict::Arity(count_of_arguments(least, most));
            }
            (Callable::Function(_), _) if call.explicit.is_some() => return Verdict::NotTemplate,
            (Callable::Function(function), _) => function,
            (Callable::Template(template), _) => match self.cx.specialize_for_call(template, call) {
                Some((function, _)) => function,
                None => return Verdict::NoDeduction,
            },
        };
        let mut pairs = self.cx.program.functions[function].written_parameters().iter().zip(call.arguments).enumerate();
        match pairs.find(|&(_, (&parameter, &argument))| self.argument_cost(parameter, argument).is_none()) {
            Some((at, (&parameter, &argument))) => {
                Verdict::Mismatch(at + 1, argument, self.cx.program.variables[parameter].ty)
            }
            None => Verdict::Fits,
        }
    }
}
