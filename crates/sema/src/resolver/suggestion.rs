//! Lists the names that a failed look-up went through, to suggest the nearest or to complete at the cursor.

use super::{Resolver, Search, foreign};
use crate::declarations::ScopeId;
use crate::error::Error;
use crate::*;
use hlslc_syntax::Ident;
use rustc_hash::FxHashSet;

/// Each suggestion reads every name, so a file with more errors than this gets no more of them.
const FAILURE_LIMIT: usize = 64;

/// Where a name was looked for.
#[derive(Clone, Copy)]
pub(crate) enum Searched {
    Scopes(Search),
    /// After a dot, on something that is not a struct.
    Receiver(TypeId),
}

impl Resolver<'_, '_> {
    #[cold]
    pub fn report_missing(&mut self, name: Ident, searched: Searched, error: Error) {
        let is_cursor = self.cx.options().records_index && self.cx.names().name(name.symbol) == CURSOR;
        let is_wanted = is_cursor || !self.cx.env.is_trial && self.cx.failure_count() < FAILURE_LIMIT;
        let visible = if is_wanted { self.visible(searched) } else { Visible::default() };
        let wrong = self.cx.names().name(name.symbol);
        let may_be_foreign = matches!(searched, Searched::Scopes(Search::Outwards));
        let advice = foreign::advice(wrong).filter(|_| may_be_foreign);
        let nearest = foreign::translation(wrong).filter(|_| may_be_foreign).or_else(|| self.nearest(wrong, &visible));
        if is_cursor && let Some(index) = self.cx.index() {
            index.completion.get_or_insert(visible);
        }
        self.cx.report_with(name.span, error, |diagnostic| match (advice, nearest) {
            (Some(advice), _) => diagnostic.with_help(advice),
            (None, Some(nearest)) => {
                diagnostic.with_help(format!("did you mean '{nearest}'?")).with_fix(name.span, nearest)
            }
            (None, None) => diagnostic,
        });
    }

    fn visible(&self, searched: Searched) -> Visible {
        let mut entities = Vec::new();
        let direct: Vec<_> = match searched {
            Searched::Receiver(ty) => return Visible { receiver: Some(ty), ..Visible::default() },
            Searched::Scopes(Search::In(scope)) if scope != ScopeId::GLOBAL => vec![scope],
            Searched::Scopes(Search::In(scope)) => self.cx.scopes.enclosing(scope).collect(),
            Searched::Scopes(Search::Outwards) => {
                let locals = self.frame.locals.innermost_first();
                entities.extend(locals.map(|local| (local.name, local.entity)));
                self.cx.scopes.enclosing(self.cx.env.scope).collect()
            }
        };
        let mut visible = Visible::default();
        for scope in direct.into_iter().flat_map(|scope| [scope].into_iter().chain(self.cx.imports(scope, true))) {
            match self.cx.scopes[scope].library_prefix {
                Some(namespace) => visible.library_namespaces.push(namespace),
                None => {
                    let start = entities.len();
                    let members = self.cx.scopes.members(scope, self.cx.visible_until(scope));
                    entities.extend(members.filter(|&(name, _)| name != self.cx.scopes[scope].name));
                    entities[start..].sort_by_key(|&(name, _)| self.cx.names().name(name));
                }
            }
        }
        let mut seen = FxHashSet::default();
        let unhidden = entities.into_iter().filter(|&(name, _)| seen.insert(name));
        visible.names = unhidden.filter_map(|(name, entity)| Some((name, self.cx.item(entity)?))).collect();
        visible
    }

    /// The visible name that `wrong` is most likely a slip for.
    fn nearest(&self, wrong: &str, visible: &Visible) -> Option<String> {
        let own = visible.names.iter().map(|&(name, _)| self.cx.names().name(name));
        let library = visible.library_names(&self.cx.program.types).map(|name| -> &str { name });
        hlslc_source::nearest(wrong, own.chain(library)).map(str::to_owned)
    }
}

impl Visible {
    /// The stdlib's part of what is visible.
    pub fn library_names(&self, types: &Types) -> impl Iterator<Item = &'static str> {
        let class = self.receiver.and_then(|ty| match types[ty] {
            Type::Object(object) => Some(object.kind.name()),
            _ => None,
        });
        let methods = class.into_iter().flat_map(hlslc_stdlib::names);
        let members = |&namespace: &&'static str| {
            hlslc_stdlib::names("").filter_map(move |key| {
                let (owner, name) = key.rsplit_once("::").unwrap_or(("", key));
                (owner == namespace).then_some(name)
            })
        };
        methods.chain(self.library_namespaces.iter().flat_map(members))
    }
}
