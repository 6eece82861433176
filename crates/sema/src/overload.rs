//! Picks the function that a call means.

use crate::checker::Checker;
use crate::conversion::{self, Mode};
use crate::error::{Error, Verdict, count_of_arguments};
use crate::scope::{Callable, Entity, OverloadsId};
use crate::*;
use hlslc_syntax::Ident;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cmp::{Ordering, Reverse};

/// How many candidates an error lists.
const NOTE_LIMIT: usize = 8;

pub(crate) type OverloadSets = SmallVec<[OverloadsId; 2]>;

pub(crate) struct Call<'a> {
    pub name: Ident,
    pub sets: OverloadSets,
    /// The built-in object whose method is called.
    pub object: Option<TypeId>,
    /// The object is a struct that cannot be changed.
    pub is_object_const: bool,
    pub explicit: Option<&'a [Entity]>,
    /// Without `this`.
    pub arguments: &'a [TypeId],
}

/// Earlier choices, since shaders make the same few calls over and over. A key is the first set, the number
/// of candidates, and the object's type followed by the arguments'.
#[derive(Clone, Default)]
pub(crate) struct Resolutions(FxHashMap<(OverloadsId, usize, SmallVec<[TypeId; 6]>), FunctionId>);

/// The least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord, Clone, Copy)]
struct Rank {
    /// An intrinsic that fits at all wins over the shader's own function of that name, as in DXC.
    is_own: bool,
    cost: u64,
    differs_in_const: bool,
    is_template: bool,
    specificity: Reverse<u32>,
}

impl Checker<'_> {
    pub fn resolve_overload(&mut self, call: &Call) -> Option<FunctionId> {
        if let [set] = call.sets[..]
            && let [Callable::Function(only)] = self.scopes.overloads[set][..]
            && call.explicit.is_none()
            && self.call_cost(only, call.arguments).is_some()
        {
            return Some(only);
        }
        if call.arguments.contains(&TypeId::ERROR) {
            return None;
        }
        let count = call.sets.iter().map(|&set| self.scopes.overloads[set].len()).sum();
        let mut types = SmallVec::from_slice(&[call.object.unwrap_or(TypeId::VOID)]);
        types.extend_from_slice(call.arguments);
        let key = (call.explicit.is_none() && !call.is_object_const).then(|| (call.sets[0], count, types));
        if let Some(&known) = key.as_ref().and_then(|key| self.resolutions.0.get(key)) {
            return Some(known);
        }
        let chosen = self.choose(call)?;
        self.resolutions.0.extend(key.map(|key| (key, chosen)));
        Some(chosen)
    }

    pub fn candidates(&self, call: &Call) -> SmallVec<[Callable; 16]> {
        call.sets.iter().flat_map(|&set| &self.scopes.overloads[set]).copied().collect()
    }

    fn choose(&mut self, call: &Call) -> Option<FunctionId> {
        let mut best: Option<(Rank, FunctionId)> = None;
        let mut is_ambiguous = false;
        for callable in self.candidates(call) {
            let Some((rank, function)) = self.rank(callable, call) else { continue };
            match best.map_or(Ordering::Less, |(best, _)| rank.cmp(&best)) {
                Ordering::Less => (best, is_ambiguous) = (Some((rank, function)), false),
                // The stdlib lists overloads in order of preference.
                Ordering::Equal => is_ambiguous |= rank.is_own && best != Some((rank, function)),
                Ordering::Greater => {}
            }
        }
        if best.is_none() || is_ambiguous {
            if !self.templates.is_exhausted {
                self.report_call(call, is_ambiguous);
            }
            return None;
        }
        best.map(|(_, function)| function)
    }

    fn rank(&mut self, callable: Callable, call: &Call) -> Option<(Rank, FunctionId)> {
        let (function, specificity) = match callable {
            Callable::Function(_) if call.explicit.is_some() => return None,
            Callable::Function(function) => (function, None),
            Callable::Template(template) => {
                let (least, most) = self.arity(callable);
                if !(least..=most).contains(&call.arguments.len()) {
                    return None;
                }
                self.specialize_for_call(template, call).map(|(function, specificity)| (function, Some(specificity)))?
            }
        };
        let rank = Rank {
            cost: self.call_cost(function, call.arguments)?,
            is_own: !self.program.functions[function].is_library,
            differs_in_const: self.functions[function].is_const != call.is_object_const,
            is_template: specificity.is_some(),
            specificity: Reverse(specificity.unwrap_or(0)),
        };
        Some((rank, function))
    }

    fn call_cost(&self, function: FunctionId, arguments: &[TypeId]) -> Option<u64> {
        let variables = &self.program.variables;
        let (given, defaulted) =
            self.program.functions[function].written_parameters().split_at_checked(arguments.len())?;
        if defaulted.iter().any(|&parameter| variables[parameter].initializer.is_none()) {
            return None;
        }
        let is_intrinsic = self.program.functions[function].is_library;
        let mut costs = given.iter().zip(arguments).map(|(&parameter, &argument)| {
            let cost = self.argument_cost(parameter, argument)?;
            // What an intrinsic computes follows from its inputs; where the results go only breaks ties.
            let is_result = is_intrinsic && variables[parameter].storage == Storage::Parameter(Passing::Out);
            Some(if is_result { conversion::dearest_step(cost) } else { cost })
        });
        costs.try_fold(0u64, |sum, cost| Some(sum.saturating_add(cost?)))
    }

    fn argument_cost(&self, parameter: VariableId, argument: TypeId) -> Option<u64> {
        let (types, mode) = (&self.program.types, Mode::Implicit(self.language()));
        let Variable { ty, storage, .. } = self.program.variables[parameter];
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
                let parameters = self.program.functions[function].written_parameters();
                let required = parameters.iter().filter(|&&id| self.program.variables[id].initializer.is_none());
                (required.count(), parameters.len())
            }
            Callable::Template(_) => {
                let parameters = &self.tree[self.tree[self.syntax_of(callable)].params];
                (parameters.iter().filter(|parameter| parameter.init.is_none()).count(), parameters.len())
            }
        }
    }

    #[cold]
    fn report_call(&mut self, call: &Call, is_ambiguous: bool) {
        let candidates = self.candidates(call);
        let arities = candidates.iter().map(|&callable| self.arity(callable));
        let (least, most) = arities.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let expected = |bound: &str, count| if least == most { format!("{count}") } else { format!("{bound} {count}") };
        let found = call.arguments.len();
        let error = match () {
            () if is_ambiguous => Error::AmbiguousCall(call.name.symbol, call.arguments.to_vec()),
            () if found > most => Error::ArgumentCount("many", expected("at most", most), found),
            () if found < least => Error::ArgumentCount("few", expected("at least", least), found),
            () => Error::NoOverload(call.name.symbol, call.arguments.to_vec()),
        };
        let mut notes: Vec<_> = candidates.iter().map(|&callable| (self.verdict(callable, call), callable)).collect();
        notes.retain(|(verdict, _)| !is_ambiguous || matches!(verdict, Verdict::Fits));
        notes.sort_by_key(|(verdict, _)| matches!(verdict, Verdict::Arity(_)));
        let note = |(verdict, callable): (Verdict, Callable)| {
            (self.tree[self.syntax_of(callable)].name.ident.span, verdict.message(&self.describer()))
        };
        let notes: Vec<_> = notes.into_iter().take(NOTE_LIMIT).map(note).collect();
        self.report_with(call.name.span, error, |diagnostic| {
            notes.into_iter().fold(diagnostic, |diagnostic, (span, note)| diagnostic.with_note(span, note))
        });
    }

    /// Why `callable` does not fit `call`.
    fn verdict(&mut self, callable: Callable, call: &Call) -> Verdict {
        let function = match (callable, self.arity(callable)) {
            (_, (least, most)) if !(least..=most).contains(&call.arguments.len()) => {
                return Verdict::Arity(count_of_arguments(least, most));
            }
            (Callable::Function(_), _) if call.explicit.is_some() => return Verdict::NotTemplate,
            (Callable::Function(function), _) => function,
            (Callable::Template(template), _) => match self.specialize_for_call(template, call) {
                Some((function, _)) => function,
                None => return Verdict::NoDeduction,
            },
        };
        let mut pairs = self.program.functions[function].written_parameters().iter().zip(call.arguments).enumerate();
        match pairs.find(|&(_, (&parameter, &argument))| self.argument_cost(parameter, argument).is_none()) {
            Some((at, (&parameter, &argument))) => {
                Verdict::Mismatch(at + 1, argument, self.program.variables[parameter].ty)
            }
            None => Verdict::Fits,
        }
    }
}

impl Function {
    /// The parameters without `this`.
    pub fn written_parameters(&self) -> &[VariableId] {
        &self.parameters[usize::from(self.has_this)..]
    }
}
