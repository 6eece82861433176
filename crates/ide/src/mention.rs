//! Each name in the source and what it stands for, macros and all.

use hlslc_sema::{Item, Occurrence, Storage, Type};
use hlslc_source::{FileRange, Span, Symbol};
use hlslc_syntax::{Decl, DeclKind, Ident};
use rustc_hash::FxHashMap;

use crate::unit::{Unit, place, touches};
use crate::{Kind, Place};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Item(Item),
    Macro,
    /// Where a template introduces one. Its uses have the meanings of the arguments.
    TemplateParameter,
}

#[derive(Debug, Clone)]
pub(crate) struct Mention {
    pub name: Symbol,
    /// For a name in a macro's body, in the macro's definition.
    pub written: FileRange,
    pub meaning: Meaning,
    /// The name in the declaration.
    pub definition: Span,
    pub is_declaration: bool,
}

impl Unit {
    /// A name in a template or a macro is here once for each use of that.
    pub fn mentions(&self) -> &[Mention] {
        self.mentions.get_or_init(|| {
            let parameters = self.template_parameters();
            let mention = |name: Symbol, span, meaning, definition, is_declaration| {
                Some(Mention { name, written: self.sources.spelling(span)?, meaning, definition, is_declaration })
            };
            let item = |&Occurrence { name, item, definition, is_declaration }: &Occurrence| {
                let templates =
                    parameters.get(&name.symbol).filter(|_| matches!(item, Item::Type(_) | Item::Constant(..)));
                let encloses =
                    |(template, _): &&(Span, Span)| (template.start()..template.end()).contains(&name.span.start());
                let definition =
                    templates.and_then(|all| all.iter().find(encloses)).map_or(definition, |found| found.1);
                mention(name.symbol, name.span, Meaning::Item(item), definition, is_declaration)
            };
            let uses =
                self.records.uses.iter().map(|it| mention(it.name, it.span, Meaning::Macro, it.definition, false));
            let macros =
                self.records.definitions.iter().map(|it| mention(it.name, it.span, Meaning::Macro, it.span, true));
            let introduced = parameters.iter().flat_map(|(&name, templates)| {
                templates.iter().map(move |&(_, span)| mention(name, span, Meaning::TemplateParameter, span, true))
            });
            uses.chain(macros)
                .chain(self.program.index.occurrences.iter().map(item))
                .chain(introduced)
                .flatten()
                .collect()
        })
    }

    /// By name: each template that has such a parameter, and the name there.
    fn template_parameters(&self) -> FxHashMap<Symbol, Vec<(Span, Span)>> {
        let mut parameters = FxHashMap::<_, Vec<_>>::default();
        for declaration in &self.tree[self.tree.all::<Decl>()] {
            if let DeclKind::Template { params, .. } = declaration.kind {
                for Ident { symbol, span } in self.tree[params].iter().map(|it| it.name).filter(|name| !name.is_empty())
                {
                    parameters.entry(symbol).or_default().push((declaration.span, span));
                }
            }
        }
        parameters
    }

    pub fn mentions_in<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a Mention> + use<'a> {
        let files: Vec<_> = self.sources.files().filter(|(_, file)| file.name == path).map(|(id, _)| id).collect();
        self.mentions().iter().filter(move |mention| files.contains(&mention.written.file))
    }

    pub fn mention_at(&self, path: &str, offset: usize) -> Option<&Mention> {
        self.mentions_in(path).find(|mention| touches(&mention.written.range, offset) && self.is_verbatim(mention))
    }

    /// Whether the name stands there as it is, and was not pasted together by a macro.
    pub fn is_verbatim(&self, mention: &Mention) -> bool {
        self.spells(&mention.written, mention.name)
    }

    fn spells(&self, found: &FileRange, name: Symbol) -> bool {
        self.sources.file(found.file).text.get(found.range.clone()) == Some(self.name(name))
    }

    /// Where the name at `span` is written or, if a macro made it up, where that is used.
    pub fn name_place(&self, name: Symbol, span: Span) -> Option<Place> {
        let written = self.sources.spelling(span).filter(|written| self.spells(written, name));
        place(&self.sources, written.or_else(|| self.sources.resolve(span))?)
    }

    pub fn kind_of(&self, name: Symbol, meaning: Meaning) -> Kind {
        let item = match meaning {
            Meaning::Item(item) => item,
            Meaning::Macro => return Kind::Macro,
            Meaning::TemplateParameter => return Kind::Type,
        };
        let program = &self.program;
        match item {
            Item::Variable(id) => match program.variables[id].storage {
                Storage::Parameter(_) => Kind::Parameter,
                _ if program.variables[id].constant_initializer().is_some() => Kind::Constant,
                _ => Kind::Variable,
            },
            Item::Field(..) => Kind::Field,
            Item::Function(id) if program.functions[id].has_this => Kind::Method,
            Item::Function(_) | Item::FunctionTemplate(_) => Kind::Function,
            Item::Type(ty) => match program.types[ty] {
                Type::Struct(id) if program.types.structs[id].name == name => Kind::Struct,
                Type::Enum(id) if program.types.enums[id].name == name => Kind::Enum,
                _ => Kind::Type,
            },
            Item::Constant(ty, _) if matches!(program.types[ty], Type::Enum(_)) => Kind::Enumerator,
            Item::Constant(..) => Kind::Constant,
            Item::Block(_) => Kind::Block,
            Item::Namespace => Kind::Namespace,
            Item::Template(_) | Item::Builtin => Kind::Type,
        }
    }
}
