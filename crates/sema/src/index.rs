//! What an editor needs to know: what each name in the source stands for, and what could be written
//! at the cursor.

use crate::declarations::{Callable, Context, Entity};
use crate::*;
use hlslc_source::{Span, Symbol};
use hlslc_syntax::{self as ast, Ident};
use rustc_hash::FxHashMap;

/// An editor writes this name where the cursor is, to learn what could stand there.
pub const CURSOR: &str = "__cursor__";

/// Filled in only if [`Options::records_index`] is set. A template's body is here once for each instance.
#[derive(Debug, Clone, Default)]
pub struct Index {
    pub occurrences: Vec<Occurrence>,
    pub calls: Vec<CallSite>,
    /// What was looked through for [`CURSOR`].
    pub completion: Option<Visible>,
    definitions: FxHashMap<(Symbol, Item), Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Variable(VariableId),
    Field(StructId, u32),
    Function(FunctionId),
    FunctionTemplate(ast::Id<ast::Function>),
    /// A struct, an enum, an alias or a template's type parameter.
    Type(TypeId),
    /// An enumerator or a template's value parameter.
    Constant(TypeId, u64),
    /// Of a struct, an alias or a variable.
    Template(ast::DeclId),
    Block(BlockId),
    Namespace,
    Builtin,
}

#[derive(Debug, Clone, Copy)]
pub struct Occurrence {
    pub name: Ident,
    pub item: Item,
    /// The name in the declaration, which is the same for all occurrences of one thing. For a function it is
    /// in the definition, if there is one.
    pub definition: Span,
    pub is_declaration: bool,
}

#[derive(Debug, Clone)]
pub struct CallSite {
    pub name: Ident,
    /// The whole call.
    pub span: Span,
    /// The built-in object whose method is called.
    pub object: Option<Object>,
    pub candidates: Vec<ast::Id<ast::Function>>,
}

/// The names that a look-up can find.
#[derive(Debug, Clone, Default)]
pub struct Visible {
    /// Innermost first, without the stdlib's.
    pub names: Vec<(Symbol, Item)>,
    /// The stdlib's namespaces that are searched too; the outermost is `""`.
    pub library_namespaces: Vec<&'static str>,
    /// The type before the dot: its swizzles or stdlib methods are visible.
    pub receiver: Option<TypeId>,
}

impl Context<'_, '_> {
    pub fn item(&self, entity: Entity) -> Option<Item> {
        Some(match entity {
            Entity::Variable(id) => Item::Variable(id),
            Entity::Field(id, index) => Item::Field(id, index),
            Entity::Functions(set) => match self.scopes.overloads[set].callables().next()? {
                Callable::Function(id) => Item::Function(id),
                template => Item::FunctionTemplate(self.syntax_of(template)),
            },
            Entity::Constant(ty, bits) => Item::Constant(ty, bits),
            Entity::Type(qualified) => Item::Type(qualified.ty),
            Entity::Template(template) => Item::Template(self.declaration_of(template)),
            Entity::Builtin(_) => Item::Builtin,
            Entity::Namespace(_) => Item::Namespace,
        })
    }

    /// Notes that `name` refers to `entity`. A function's name is noted once the overload is known.
    #[inline]
    pub fn note_use(&mut self, name: Ident, entity: Entity) {
        if self.options().records_index
            && !matches!(entity, Entity::Functions(_))
            && let Some(item) = self.item(entity)
        {
            self.note(name, item, false);
        }
    }

    #[inline]
    pub fn note_declaration(&mut self, name: Ident, entity: Entity) {
        if self.options().records_index
            && let Some(item) = self.item(entity)
        {
            self.note(name, item, true);
        }
    }

    #[inline]
    pub fn note(&mut self, name: Ident, item: Item, is_declaration: bool) {
        if let Some(index) = self.index().filter(|_| !name.is_empty()) {
            if is_declaration {
                index.definitions.entry((name.symbol, item)).or_insert(name.span);
            }
            index.occurrences.push(Occurrence { name, item, definition: Span::NONE, is_declaration });
        }
    }
}

impl Program {
    /// Points each occurrence at its definition, now that all are known.
    pub(crate) fn close_index(&mut self) {
        let Program { index, variables, functions, types, .. } = self;
        for occurrence in &mut index.occurrences {
            let declared = index.definitions.get(&(occurrence.name.symbol, occurrence.item)).copied();
            occurrence.definition = match occurrence.item {
                Item::Variable(id) => variables[id].span,
                Item::Field(id, at) => types.structs[id].fields[at as usize].span,
                Item::Function(id) => functions[id].span,
                Item::Type(ty) if let (None, Type::Struct(id)) = (declared, types[ty]) => types.structs[id].span,
                _ => declared.unwrap_or_default(),
            };
        }
    }
}
