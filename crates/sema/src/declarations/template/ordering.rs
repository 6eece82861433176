//! Partial ordering: which of several templates that fit is the most specialised.
//!
//! One list of terms *covers* another if some values of its parameters make it the other. `<T, U>` covers `<T, T>` and
//! `<vector<T, 3>, int>`, and neither of those covers it, so both are more specialised. They do not cover each other,
//! so between them the choice is ambiguous.

use super::term::{Term, decompose};
use crate::declarations::{Context, Entity};
use crate::resolver::Qualified;
use crate::{Type, TypeId};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The position of the list that is more specialised than every other, if there is one.
pub(super) fn most_specialized(mut cx: Context, lists: &[Arc<[Term]>]) -> Option<usize> {
    let mut beats = |one: usize, other: usize| {
        let mut covers = |general: usize, special: usize| {
            Cover { cx: cx.fork(), values: FxHashMap::default() }.all(&lists[general], &lists[special])
        };
        covers(other, one) && !covers(one, other)
    };
    let best = (0..lists.len()).reduce(|best, next| if beats(next, best) { next } else { best })?;
    (0..lists.len()).all(|other| other == best || beats(best, other)).then_some(best)
}

struct Cover<'c, 'a> {
    cx: Context<'c, 'a>,
    /// What each parameter of the general side has had to be.
    values: FxHashMap<usize, Term>,
}

impl Cover<'_, '_> {
    fn all(&mut self, general: &[Term], special: &[Term]) -> bool {
        general.iter().zip(special).all(|(general, special)| self.covers(general, special))
    }

    fn covers(&mut self, general: &Term, special: &Term) -> bool {
        match (general, special) {
            (Term::Parameter(index), _) => self.values.entry(*index).or_insert_with(|| special.clone()) == special,
            // Both fit the same arguments, so two parts that are fixed say equally much.
            (Term::Known(_), _) => matches!(special, Term::Known(_)),
            (Term::Opaque(_), _) => !matches!(special, Term::Parameter(_)),
            (_, &Term::Known(Entity::Type(known))) => {
                self.open(general, known).is_some_and(|opened| self.covers(general, &opened))
            }
            (Term::Const(general), Term::Const(special)) => self.covers(general, special),
            // An array of constants is itself constant.
            (Term::Const(general), Term::Array(element, length)) if let Term::Const(element) = &**element => {
                self.covers(general, &Term::Array(element.clone(), length.clone()))
            }
            (Term::Array(element, length), Term::Array(other, other_length)) => {
                let lengths = length.as_ref().zip(other_length.as_ref());
                self.covers(element, other) && lengths.is_none_or(|(length, other)| self.covers(length, other))
            }
            (Term::Instance(head, arguments), Term::Instance(other, other_arguments)) => {
                self.covers(head, other) && self.all(arguments, other_arguments)
            }
            (Term::Const(_) | Term::Array(..) | Term::Instance(..), _) => false,
        }
    }

    /// A known type as a term of the same kind as `model`, with known parts.
    fn open(&mut self, model: &Term, known: Qualified) -> Option<Term> {
        let part = |qualified| Arc::new(Term::Known(Entity::Type(qualified)));
        match (model, self.cx.kind_of(known.ty)) {
            (Term::Const(_), _) if known.is_const => Some(Term::Const(part(Qualified { is_const: false, ..known }))),
            (Term::Array(..), Type::Array(element, length)) => {
                let length = length.map(|length| Arc::new(Term::Known(Entity::Constant(TypeId::UINT, length.into()))));
                Some(Term::Array(part(Qualified { ty: element, ..known }), length))
            }
            (Term::Instance(..), _) => {
                let (head, arguments) = decompose(&mut self.cx, known.ty)?;
                Some(Term::Instance(Arc::new(Term::Known(head)), arguments.into_iter().map(Term::Known).collect()))
            }
            _ => None,
        }
    }
}
