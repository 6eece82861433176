//! Reads declarations: those of a file, and those of a template when it is instantiated. Bodies are left for later.

mod enumeration;
mod function;
mod function_template;
mod structure;
mod template;
mod variable;

use super::{Callable, Context, Entity, Position, ScopeId, Wanted};
use crate::body::Frame;
use crate::resolver::{Annotator, Resolver, Site};
use crate::{Block, BlockId, Item, StructId};
use hlslc_syntax::{self as ast, DeclKind, Ident};

/// Declares things in the scope of its context.
pub(super) struct Declarer<'d, 'a> {
    cx: Context<'d, 'a>,
    /// Holds the expressions in the current declaration, such as array lengths and initialisers.
    frame: Frame,
    /// The `cbuffer` or `tbuffer` that the declarations are in, and the scope around it.
    block: Option<(BlockId, ScopeId)>,
}

impl<'d, 'a> Declarer<'d, 'a> {
    pub fn new(cx: Context<'d, 'a>) -> Self {
        Self { cx, frame: Frame::default(), block: None }
    }

    fn resolver(&mut self) -> Resolver<'_, 'a> {
        Resolver::new(self.cx.fork(), &mut self.frame)
    }

    fn annotator(&mut self, site: Site) -> Annotator<'_, 'a> {
        Annotator::new(self.resolver(), site)
    }

    /// A declarer for another scope, at the same position.
    fn inside(&mut self, scope: ScopeId) -> Declarer<'_, 'a> {
        let mut cx = self.cx.fork();
        cx.env.scope = scope;
        Declarer::new(cx)
    }

    /// Declares what stands directly in a file, a namespace or a `cbuffer`, each at a position of its own.
    pub fn namespace_members(&mut self, decls: ast::List<ast::Decl>) {
        for decl in decls {
            let position = self.cx.position.next();
            self.cx.db.position = position;
            self.cx.env.position = position;
            self.cx.env.point = position;
            self.declaration(decl);
        }
    }

    pub fn declaration(&mut self, id: ast::DeclId) {
        let ast::Decl { kind, span } = self.cx.tree()[id];
        match kind {
            DeclKind::Variable(variable) => self.variable_declaration(variable),
            DeclKind::Function(function) => self.function_declaration(function),
            DeclKind::Struct(structure) => {
                let earlier = self.declared_here(self.cx.tree()[structure].name.ident);
                self.frame.last_definition = Some(self.struct_declaration(structure, earlier));
            }
            DeclKind::Enum(enumeration) => {
                let earlier = self.declared_here(self.cx.tree()[enumeration].name);
                self.frame.last_definition = Some(self.enum_declaration(enumeration, earlier));
            }
            DeclKind::Buffer(buffer) => self.block_declaration(buffer),
            DeclKind::Alias { name, ty, attributes } => {
                let aliased = self.resolver().aliased_type(ty, attributes);
                self.declare(name, Entity::Type(aliased));
            }
            DeclKind::Namespace { name, members } => {
                let scope = self.open_namespace(name);
                Declarer { block: self.block, ..self.inside(scope) }.namespace_members(members);
            }
            DeclKind::UsingNamespace(path) => {
                if let Some(namespace) = self.resolver().namespace(path) {
                    let at = self.cx.surroundings();
                    self.cx.db.scopes.import(at, namespace, false);
                }
            }
            DeclKind::Using(path) => self.use_name(path),
            DeclKind::Template { params, decl } => self.template_declaration(params, decl),
            DeclKind::Instantiation(decl) => self.explicit_instantiation(decl),
            DeclKind::StaticAssert { condition, message } => self.resolver().static_assertion(condition, message, span),
        }
        self.frame.clear();
    }

    fn declare(&mut self, name: Ident, entity: Entity) {
        if name.is_empty() {
            return;
        }
        self.cx.note_declaration(name, entity);
        let at = self.cx.surroundings();
        if let Err(earlier) = self.cx.db.scopes.declare(at, name.symbol, entity) {
            self.cx.report_redefinition(name, earlier);
        }
    }

    /// The type or template that this scope itself declares as `name`.
    fn declared_here(&self, name: Ident) -> Option<Entity> {
        if name.is_empty() {
            return None;
        }
        self.cx.scopes.get(self.cx.env.scope, name.symbol, Wanted::Type, Position::END)
    }

    /// The struct whose members are being declared.
    fn owner(&self) -> Option<StructId> {
        self.cx.scopes[self.cx.env.scope].structure
    }

    fn is_in_instance(&self) -> bool {
        self.cx.scopes[self.cx.env.scope].is_instance
    }

    fn open_namespace(&mut self, name: Ident) -> ScopeId {
        let outer = self.cx.env.scope;
        if name.is_empty() {
            return outer;
        }
        if let Some(Entity::Namespace(scope)) = self.cx.scopes.member(outer, name.symbol) {
            self.cx.note(name, Item::Namespace, true);
            return scope;
        }
        let scope = self.cx.db.scopes.add(name.symbol, outer);
        self.cx.db.scopes[scope].is_namespace = true;
        // Headers add their own names to `vk`.
        if outer == ScopeId::GLOBAL
            && let Some(Entity::Namespace(library)) = self.cx.lookup_in(ScopeId::LIBRARY, name.symbol, Wanted::Type)
        {
            let at = self.inside(scope).cx.surroundings();
            self.cx.db.scopes.import(at, library, false);
        }
        self.declare(name, Entity::Namespace(scope));
        scope
    }

    fn use_name(&mut self, path: ast::Path) {
        match self.resolver().resolve_path(path, Wanted::Anything) {
            Some((Entity::Functions(set), last)) => {
                let callables: Vec<_> = self.cx.scopes.overloads[set].callables().collect();
                for callable in callables {
                    let is_hidden = matches!(callable, Callable::Function(id) if self.owner().is_some() && self.earlier_declaration(self.cx.env.scope, id).is_some());
                    if !is_hidden {
                        self.add_overload(last.name, callable);
                    }
                }
            }
            Some((entity, last)) => self.declare(last.name, entity),
            None => {}
        }
    }

    fn block_declaration(&mut self, id: ast::Id<ast::Buffer>) {
        let ast::Buffer { attributes, is_tbuffer, name, annotations, members } = self.cx.tree()[id];
        let annotations = self.annotator(Site::Block).annotations(annotations, attributes);
        let program = &mut self.cx.db.program;
        let block = program.blocks.push(Block {
            name: name.symbol,
            span: name.span,
            is_texture_buffer: is_tbuffer,
            annotations,
            members: Vec::new(),
            position: program.globals.len(),
        });
        self.cx.note(name, Item::Block(block), true);
        let outer = self.block.replace((block, self.cx.env.scope));
        self.namespace_members(members);
        self.block = outer;
    }
}
