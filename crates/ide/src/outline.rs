//! The declarations of a file, and of the whole project.

use std::ops::Range;

use hlslc::SourceText;
use hlslc_source::Span;
use hlslc_syntax::{Decl, DeclKind, Ident, Modifiers};
use rustc_hash::FxHashMap;

use crate::unit::Unit;
use crate::{Kind, Workspace};

const MAX_WORKSPACE_SYMBOLS: usize = 256;

#[derive(Debug, Clone)]
pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// A variable's type or a function's signature.
    pub detail: Option<String>,
    /// Of a function, as they are written.
    pub parameter_types: Vec<String>,
    /// The whole declaration.
    pub range: Range<usize>,
    /// Its name, within `range`.
    pub name_range: Range<usize>,
    pub children: Vec<Symbol>,
}

/// By path, with the text that each was made from.
pub(crate) type Outlines = FxHashMap<String, (SourceText, Vec<Symbol>)>;

/// Whether `name` has the letters of `typed` in order, in either case.
pub(crate) fn fits(typed: &str, name: &str) -> bool {
    let mut rest = name.bytes();
    typed.bytes().all(|wanted| rest.any(|byte| byte.eq_ignore_ascii_case(&wanted)))
}

impl Workspace {
    /// In source order, without what is declared inside functions.
    pub fn outline(&mut self, path: &str) -> Vec<Symbol> {
        self.unit(path).map(|unit| unit.outline(path)).unwrap_or_default()
    }

    /// The declarations whose names fit `query`, the closest first. Each has its file, and no children.
    pub fn search_symbols(&mut self, query: &str) -> Vec<(String, Symbol)> {
        let mut found = Vec::new();
        for path in self.project.sources(None) {
            let is_current =
                |outlines: &Outlines, path: &str, text: &str| outlines.get(path).is_some_and(|known| *known.0 == *text);
            if self.text(&path).is_some_and(|text| !is_current(&self.outlines, &path, &text))
                && let Some(unit) = self.unit(&path)
            {
                for file in unit.files() {
                    if !is_current(&self.outlines, &file.name, &file.text) {
                        self.outlines.insert(file.name.to_string(), (file.text.clone(), unit.outline(&file.name)));
                    }
                }
            }
            let mut pending: Vec<_> = self.outlines.get(&path).into_iter().flat_map(|known| &known.1).collect();
            while let Some(symbol) = pending.pop() {
                pending.extend(&symbol.children);
                if fits(query, &symbol.name) {
                    found.push((path.clone(), Symbol { children: Vec::new(), ..symbol.clone() }));
                }
            }
        }
        let query = query.to_lowercase();
        found.sort_by_cached_key(|(_, symbol)| (!symbol.name.to_lowercase().contains(&query), symbol.name.len()));
        found.truncate(MAX_WORKSPACE_SYMBOLS);
        found
    }
}

impl Unit {
    pub fn outline(&self, path: &str) -> Vec<Symbol> {
        let range = |span| self.within(&self.sources.resolve(span)?, path);
        let symbol = |name: Ident, span: Span, kind, detail: &dyn Fn() -> Option<String>| {
            let (range, name_range) = (range(span)?, range(name.span).filter(|_| !name.is_empty())?);
            let range = range.start.min(name_range.start)..range.end.max(name_range.end);
            Some(Symbol {
                name: self.name(name.symbol).to_owned(),
                kind,
                detail: detail(),
                parameter_types: Vec::new(),
                range,
                name_range,
                children: Vec::new(),
            })
        };
        let (tree, mut flat) = (&self.tree, Vec::new());
        for &Decl { kind, span } in &tree[tree.all::<Decl>()] {
            let own = match kind {
                DeclKind::Variable(id) => {
                    let ty = tree[tree[id].ty];
                    let is_constant = ty.modifiers.contains(Modifiers::STATIC | Modifiers::CONST);
                    let kind = if is_constant { Kind::Constant } else { Kind::Variable };
                    // The declarators of `float a, b` each start with the type.
                    let name = tree[id].name.ident;
                    symbol(name, name.span.to(span), kind, &|| Some(self.sources.text(ty.span).to_owned()))
                }
                DeclKind::Function(id) => {
                    let signature = || Some(self.written_signature(id, None)?.label);
                    let types = tree[tree[id].params].iter().map(|it| self.sources.text(tree[it.ty].span).to_owned());
                    let function = symbol(tree[id].name.ident, span, Kind::Function, &signature);
                    function.map(|function| Symbol { parameter_types: types.collect(), ..function })
                }
                DeclKind::Struct(id) => symbol(tree[id].name.ident, span, Kind::Struct, &|| None),
                DeclKind::Enum(id) => {
                    let names = tree[tree[id].enumerators.unwrap_or_default()].iter().map(|enumerator| enumerator.name);
                    flat.extend(names.filter_map(|name| symbol(name, name.span, Kind::Enumerator, &|| None)));
                    symbol(tree[id].name, span, Kind::Enum, &|| None)
                }
                DeclKind::Buffer(id) => symbol(tree[id].name, span, Kind::Block, &|| None),
                DeclKind::Alias { name, .. } => symbol(name, span, Kind::Type, &|| None),
                DeclKind::Namespace { name, .. } => symbol(name, span, Kind::Namespace, &|| None),
                _ => None,
            };
            flat.extend(own);
        }
        flat.extend(self.records.definitions.iter().filter_map(|definition| {
            let name = Ident { symbol: definition.name, span: definition.span };
            symbol(name, definition.span.to(definition.rest), Kind::Macro, &|| None)
        }));
        nest(flat)
    }
}

/// Makes each symbol a child of the innermost one around it.
fn nest(mut flat: Vec<Symbol>) -> Vec<Symbol> {
    flat.sort_by_key(|symbol| (symbol.range.start, std::cmp::Reverse(symbol.range.end)));
    flat.dedup_by(|a, b| a.name_range == b.name_range && a.name == b.name);
    let mut roots: Vec<Symbol> = Vec::new();
    'symbols: for mut symbol in flat {
        let mut siblings = &mut roots;
        while siblings.last().is_some_and(|outer| symbol.range.end <= outer.range.end && symbol.range != outer.range) {
            let outer = siblings.last_mut().expect("there is a last");
            symbol.kind = match (outer.kind, symbol.kind) {
                (Kind::Function | Kind::Method, _) => continue 'symbols,
                (Kind::Struct, Kind::Variable) => Kind::Field,
                (Kind::Struct, Kind::Function) => Kind::Method,
                (_, kind) => kind,
            };
            siblings = &mut outer.children;
        }
        siblings.push(symbol);
    }
    roots
}
