//! Lists the names that a failed look-up went through, to suggest the nearest or to complete at the cursor.

use crate::checker::Checker;
use crate::error::Error;
use crate::scope::ScopeId;
use crate::*;
use hlslc_syntax::Ident;
use rustc_hash::FxHashSet;

/// Each suggestion reads every name, so a file with more errors than this gets no more of them.
const FAILURE_LIMIT: usize = 64;

/// Where a name was looked for.
#[derive(Clone, Copy)]
pub(crate) enum Searched {
    /// From the innermost block outwards.
    Here,
    Scope(ScopeId),
    /// After a dot, on something that is not a struct.
    Receiver(TypeId),
}

impl Checker<'_> {
    #[cold]
    pub fn report_missing(&mut self, name: Ident, searched: Searched, error: Error) {
        let is_cursor = self.options.records_index && self.names.name(name.symbol) == CURSOR;
        let is_wanted = is_cursor || !self.context.is_trial && self.failures < FAILURE_LIMIT;
        let visible = if is_wanted { self.visible(searched) } else { Visible::default() };
        let nearest = self.nearest(self.names.name(name.symbol), &visible);
        if is_cursor {
            self.program.index.completion.get_or_insert(visible);
        }
        self.report_with(name.span, error, |diagnostic| match nearest {
            Some(nearest) => diagnostic.with_help(format!("did you mean '{nearest}'?")).with_fix(name.span, nearest),
            None => diagnostic,
        });
    }

    fn visible(&mut self, searched: Searched) -> Visible {
        let mut entities = Vec::new();
        let direct: Vec<_> = match searched {
            Searched::Receiver(ty) => return Visible { receiver: Some(ty), ..Visible::default() },
            Searched::Scope(scope) if scope != ScopeId::GLOBAL => vec![scope],
            Searched::Scope(scope) => self.scopes.enclosing(scope).collect(),
            Searched::Here => {
                let locals = self.locals.above(self.context.locals_floor).iter().rev();
                entities.extend(locals.map(|local| (local.name, local.entity)));
                self.scopes.enclosing(self.context.scope).collect()
            }
        };
        let mut visible = Visible::default();
        for scope in direct.into_iter().flat_map(|scope| [scope].into_iter().chain(self.scopes.imports(scope))) {
            match self.scopes[scope].library_prefix {
                Some(namespace) => visible.library_namespaces.push(namespace),
                None => {
                    let start = entities.len();
                    entities.extend(self.scopes.members(scope).filter(|&(name, _)| name != self.scopes[scope].name));
                    entities[start..].sort_by_key(|&(name, _)| self.names.name(name));
                }
            }
        }
        let mut seen = FxHashSet::default();
        let unhidden = entities.into_iter().filter(|&(name, _)| seen.insert(name));
        visible.names = unhidden.filter_map(|(name, entity)| Some((name, self.item(entity)?))).collect();
        visible
    }

    /// The visible name that `wrong` is most likely a slip for.
    fn nearest(&self, wrong: &str, visible: &Visible) -> Option<String> {
        let own = visible.names.iter().map(|&(name, _)| self.names.name(name));
        let library = visible.library_names(&self.program.types).map(|name| -> &str { name });
        let (lower, limit) = (wrong.to_lowercase(), wrong.len() / 3);
        let plausible = own.chain(library).filter(|&name| name != wrong && name.len().abs_diff(wrong.len()) <= limit);
        let scored = plausible.map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name));
        scored
            .filter(|&(distance, _)| distance <= limit)
            .min_by_key(|&(distance, _)| distance)
            .map(|(_, name)| name.to_owned())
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
