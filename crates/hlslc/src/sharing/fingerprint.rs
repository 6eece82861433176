//! Gives each declaration a hash of everything that checking it can depend on.
//!
//! The hashes form a Merkle graph over names. Each name has a hash, which starts as that of its spelling, and takes in
//! the hash of every item that declares the name. An item's hash is made of its tokens, with each name's hash as it is
//! at that point. So it covers all the earlier declarations that the item can see by name, and no others:
//!
//! ```hlsl
//! static const int N = 4;                  // changes the hash of `N`
//! float square(float x) { return x * x; }  // keeps its fingerprint when N changes
//! float sum(float x[N]) { .. }             // gets a new one, and so does whatever names `sum`
//! ```
//!
//! Two things act without being named. Pragmas and `using namespace` go into the hash of every later item. And an
//! instance of a template sees what comes after the template: specialisations, overloads, and the definitions of
//! structs that were only declared. Those *late* items go into the fingerprint of everything that depends on a template.

use std::hash::{DefaultHasher, Hash, Hasher as _};

use hlslc_preprocess::{Pragma, PragmaKind, Preprocessed, Token};
use hlslc_sema::WatchedTarget;
use hlslc_source::{Interner, Symbol, kw};
use hlslc_syntax::{Item, ItemKind};
use rustc_hash::FxHashMap;

use crate::{Options, Stage, Target};

/// The lowest bit of a hash says that it depends on a template.
const TEMPLATED: u64 = 1;
/// Numbers whose bits have no pattern: the digits of the golden ratio and of pi.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
const OTHER_SPREAD: u64 = 0x243f_6a88_85a3_08d3;

#[derive(Clone, Copy)]
pub(super) struct Fingerprint(u64);

impl Fingerprint {
    pub fn depends_on_template(self) -> bool {
        self.0 & TEMPLATED != 0
    }

    /// What stands for the item's being clean for `target`, or with `None` for both targets.
    pub fn on(self, target: Option<Target>) -> u64 {
        target.map_or(self.0, |target| mix(self.0, target as u64))
    }
}

/// Stands for the options on which the diagnostics of unreached code depend. The entry point and its stage are not
/// among them, and the target is part of a fingerprint where it matters.
pub(super) fn group(options: &Options) -> u64 {
    let mut checks = options.for_sema();
    checks.target = WatchedTarget::new(Target::Dxil);
    checks.entry_point = None;
    checks.profile.stage = checks.profile.stage.map(|_| Stage::Pixel);
    checks.records_index = false;
    hash_of(format!("{checks:?} {:?}", options.warnings))
}

/// The items of `input` with their fingerprints, or `None` if it has no outline.
pub(super) fn items(input: &Preprocessed, names: &Interner) -> Option<(Vec<Item>, Vec<Fingerprint>)> {
    // Most shaders open with the same large header, whose part of the work is kept beside its recording.
    let opening = input.opening.as_ref().map(|opening| &opening.recording).and_then(|header| {
        let read = || Hasher::default().read(input, header.token_count(), names).map(|it| it.for_reuse(&input.tokens));
        let summary = header.summary.get_or_init(|| Box::new(read()));
        summary.downcast_ref::<Option<Hasher>>()?.clone()
    });
    let Hasher { items, item_hashes, late, .. } =
        opening.unwrap_or_default().read(input, input.tokens.len() - 1, names)?;
    let finish = |hash: u64| Fingerprint(if hash & TEMPLATED != 0 { derive(hash, late) } else { hash });
    Some((items, item_hashes.into_iter().map(finish).collect()))
}

/// The state after some whole items at the start of a file.
#[derive(Clone, Default)]
struct Hasher {
    /// How many tokens they have.
    position: usize,
    items: Vec<Item>,
    item_hashes: Vec<u64>,
    /// By symbol.
    hashes: Vec<u64>,
    /// By symbol: whether a later declaration of the name may change the meaning of an earlier one.
    is_awaited: Vec<bool>,
    /// Of each namespace that is open, with those around it.
    scopes: Vec<u64>,
    /// Of each namespace so far, by the scope around it and its name.
    namespaces: FxHashMap<(u64, Symbol), u64>,
    /// Of the pragmas and the `using namespace` so far.
    ambient: u64,
    /// Of the late items so far.
    late: u64,
}

impl Hasher {
    /// Goes on up to the token at `end`.
    fn read(mut self, input: &Preprocessed, end: usize, names: &Interner) -> Option<Self> {
        let items = hlslc_syntax::outline(&input.tokens, self.position..end, names)?;
        self.hashes.extend(names.fingerprints().skip(self.hashes.len()).map(|hash| hash & !TEMPLATED));
        self.hashes[kw::Template.index()] |= TEMPLATED;
        self.is_awaited.resize(self.hashes.len(), false);

        let start = self.position;
        let is_new = |pragma: &&Pragma| pragma.kind != PragmaKind::Other && pragma.token_index >= start;
        let mut pragmas = input.pragmas.iter().filter(is_new).peekable();
        let mut index = 0;
        while let Some(item) = items.get(index) {
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.token_index < item.tokens.end) {
                let place = pragma.token_index.saturating_sub(item.tokens.start);
                self.ambient = mix(self.ambient, hash_of((&pragma.text, place)));
            }
            let hash = self.item(item, &input.tokens);
            self.item_hashes.push(hash);
            self.item_hashes.extend((0..item.methods as u64).map(|method| derive(hash, method)));
            index += 1 + item.methods;
        }
        self.items.extend(items);
        self.position = end;
        Some(self)
    }

    /// Drops the symbols that the items do not use. In the next compilation, those may stand for other names.
    fn for_reuse(mut self, tokens: &[Token]) -> Self {
        let last = tokens[..self.position].iter().map(|token| token.symbol.index()).max().unwrap_or(0);
        self.hashes.truncate(last + 1);
        self.is_awaited.truncate(last + 1);
        self
    }

    fn item(&mut self, item: &Item, all_tokens: &[Token]) -> u64 {
        let tokens = &all_tokens[item.tokens.clone()];
        let scope = self.scopes.last().copied().unwrap_or(0);
        // A namespace is declared once, however often it is opened.
        let namespace = match tokens {
            [keyword, name, _] if keyword.is(kw::Namespace) && item.kind == ItemKind::Open => {
                Some((scope, name.symbol))
            }
            _ => None,
        };
        if let Some(&known) = namespace.and_then(|key| self.namespaces.get(&key)) {
            self.scopes.push(known);
            return known;
        }
        // Each token is hashed with its place and the results are summed, so that no step waits for the one before.
        let mut place = mix(self.ambient, scope);
        let mut hash = 0u64;
        let mut flags = 0;
        for token in tokens {
            let name = self.hashes[token.symbol.index()];
            place = place.wrapping_add(SPREAD);
            hash = hash.wrapping_add(mix(place, name.wrapping_add(token.kind as u64)));
            flags |= name;
        }
        let is_forward = matches!(item.kind, ItemKind::Struct(_)) && item.body == item.tokens.end;
        let is_templated = is_forward || flags & TEMPLATED != 0;
        hash = if is_templated { derive(hash | TEMPLATED, self.late) } else { hash & !TEMPLATED };

        let is_template = is_templated && is_template(tokens);
        let may_be_late =
            matches!(item.kind, ItemKind::Function { .. } | ItemKind::Struct(_) | ItemKind::Enum | ItemKind::Other);
        let mut is_late = is_template && item.kind == ItemKind::Other;
        item.declared_names(all_tokens, |name| {
            is_late |= may_be_late && self.is_awaited[name.index()];
            let known = &mut self.hashes[name.index()];
            *known = derive(*known | hash & TEMPLATED, hash);
        });
        if is_late {
            self.late = mix(self.late, hash);
        }
        if is_template || is_forward {
            for token in tokens {
                self.is_awaited[token.symbol.index()] = true;
            }
        }
        match item.kind {
            ItemKind::Open => {
                self.namespaces.extend(namespace.map(|key| (key, hash)));
                self.scopes.push(hash);
            }
            ItemKind::Close => drop(self.scopes.pop()),
            ItemKind::UsingNamespace => self.ambient = mix(self.ambient, hash),
            _ => {}
        }
        hash
    }
}

pub(super) fn is_template(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.is(kw::Template))
}

#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ SPREAD) * u128::from(word ^ OTHER_SPREAD);
    product as u64 ^ (product >> 64) as u64
}

/// Another hash, which depends on a template if `hash` does.
fn derive(hash: u64, word: u64) -> u64 {
    mix(hash, word) & !TEMPLATED | hash & TEMPLATED
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
