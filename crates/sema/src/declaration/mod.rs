//! Checks declarations.

mod annotation;
mod attribute;
mod function;
mod structure;
mod variable;

pub(crate) use function::{FunctionState, is_operator};
pub(crate) use structure::StructState;

use crate::checker::Checker;
use crate::error::Error;
use crate::lookup::Wanted;
use crate::scope::{Entity, ScopeId};
use crate::type_spec::Qualified;
use crate::*;
use annotation::Site;
use hlslc_source::{Span, Symbol};
use hlslc_syntax::{self as ast, DeclKind, Ident};

impl Checker<'_> {
    pub fn declarations(&mut self, decls: ast::List<ast::Decl>) {
        decls.into_iter().for_each(|decl| self.declaration(decl));
    }

    pub fn declaration(&mut self, id: ast::DeclId) {
        let ast::Decl { kind, span } = self.tree[id];
        match kind {
            DeclKind::Variable(variable) => _ = self.variable_declaration(variable),
            DeclKind::Function(function) => self.function_declaration(function),
            DeclKind::Struct(structure) => self.last_definition = Some(self.struct_declaration(structure)),
            DeclKind::Enum(enumeration) => self.last_definition = Some(self.enum_declaration(enumeration)),
            DeclKind::Buffer(buffer) => self.block_declaration(buffer),
            DeclKind::Alias { name, ty, attributes } => {
                let aliased = self.aliased_type(ty, attributes);
                self.declare(name, Entity::Type(aliased));
            }
            DeclKind::Namespace { name, members } => {
                let (scope, block) = (self.open_namespace(name), self.context.block);
                self.within(scope, |checker| {
                    checker.context.block = block;
                    checker.declarations(members);
                });
            }
            DeclKind::UsingNamespace(path) => self.use_namespace(path),
            DeclKind::Using(path) => self.use_name(path),
            DeclKind::Template { params, decl } => self.template_declaration(params, decl),
            // Instances are made when they are used, and have no linkage that this could change.
            DeclKind::Instantiation(_) => {}
            DeclKind::StaticAssert { condition, message } => self.static_assertion(condition, message, span),
        }
    }

    /// The struct whose members are being declared.
    pub fn owner(&self) -> Option<StructId> {
        self.scopes[self.context.scope].structure.filter(|_| self.context.function.is_none())
    }

    pub fn aliased_type(&mut self, spec: ast::TypeSpecId, attributes: ast::List<ast::Attribute>) -> Qualified {
        self.check_modifiers(spec, Site::Alias);
        let aliased = self.resolve_type(spec);
        let mut attributes = self.attributes(attributes, Subjects::ALIAS);
        match (self.kind_of(aliased.ty), attributes.0.first()) {
            (Type::Spirv(id), _) => self.program.types.spirv[id].attributes.0.append(&mut attributes.0),
            (_, Some(attribute)) => self.report(attribute.span, Error::AttributeMisplaced(attribute.kind.name())),
            (_, None) => {}
        }
        aliased
    }

    fn open_namespace(&mut self, name: Ident) -> ScopeId {
        let outer = self.context.scope;
        if name.is_empty() {
            return outer;
        }
        if let Some(Entity::Namespace(scope)) = self.scopes.get(outer, name.symbol) {
            self.note(name, Item::Namespace, true);
            return scope;
        }
        let scope = self.scopes.add(name.symbol, outer);
        // Headers add their own names to `vk`.
        if outer == ScopeId::GLOBAL
            && let Some(Entity::Namespace(library)) = self.lookup_in(ScopeId::LIBRARY, name.symbol, Wanted::Type)
        {
            self.scopes[scope].imports.push(library);
        }
        self.declare(name, Entity::Namespace(scope));
        scope
    }

    fn use_namespace(&mut self, path: ast::Path) {
        let Some((entity, last)) = self.resolve_path(path, Wanted::Type) else { return };
        let Entity::Namespace(namespace) = entity else {
            return self.report(last.name.span, Error::NotA(last.name.symbol, "a namespace"));
        };
        if self.context.function.is_some() {
            self.context.scope = self.scopes.add(Symbol::default(), self.context.scope);
        }
        self.scopes[self.context.scope].imports.push(namespace);
    }

    fn use_name(&mut self, path: ast::Path) {
        match self.resolve_path(path, Wanted::Anything) {
            Some((Entity::Functions(source), last)) if self.context.function.is_none() => {
                for callable in self.scopes.overloads[source].clone() {
                    self.add_overload(self.context.scope, last.name, callable);
                }
            }
            Some((entity, last)) => self.declare(last.name, entity),
            None => {}
        }
    }

    fn static_assertion(&mut self, condition: ast::ExprId, message: Option<Symbol>, span: Span) {
        if let Some((_, 0)) = self.constant(condition, "an assertion's condition") {
            let message = message.map(|message| format!(": {}", self.names.name(message)));
            self.report(span, Error::StaticAssertion(message.unwrap_or_default()));
        }
    }

    fn block_declaration(&mut self, id: ast::Id<ast::Buffer>) {
        let ast::Buffer { attributes, is_tbuffer, name, annotations, members } = self.tree[id];
        let annotations = self.annotations(Site::Block, annotations, attributes);
        let class =
            if is_tbuffer { hlslc_ir::RegisterClass::ShaderResource } else { hlslc_ir::RegisterClass::ConstantBuffer };
        self.check_register_class(&annotations, class, name);
        let block = self.program.blocks.push(Block {
            name: name.symbol,
            span: name.span,
            is_texture_buffer: is_tbuffer,
            annotations,
            members: Vec::new(),
            position: self.program.globals.len(),
        });
        self.note(name, Item::Block(block), true);
        let outer = self.context.block.replace(block);
        self.declarations(members);
        self.context.block = outer;
    }

    fn enum_declaration(&mut self, syntax: ast::Id<ast::Enum>) -> TypeId {
        let ast::Enum { name, scoped, underlying, enumerators, .. } = self.tree[syntax];
        let is_fixed = scoped || underlying.is_some();
        let underlying = match underlying.map(|spec| (self.resolve_type(spec).ty, self.tree[spec].span)) {
            None => ScalarKind::Int,
            Some((ty, _))
                if let Type::Numeric(kind, Form::Scalar) = self.kind_of(ty)
                    && !kind.is_float() =>
            {
                kind
            }
            Some((ty, span)) => {
                self.report(span, Error::NotIntegral("an enum", ty));
                ScalarKind::Int
            }
        };
        let id = match self.declared_here(name.symbol) {
            Some(Entity::Type(earlier)) if let Type::Enum(id) = self.kind_of(earlier.ty) => id,
            _ => {
                let id = self.program.types.enums.push(Enum {
                    name: name.symbol,
                    underlying,
                    is_scoped: scoped,
                    is_fixed,
                    values: Vec::new(),
                });
                let parent = self.capture_locals();
                self.enum_scopes[id] = self.scopes.add(name.symbol, parent);
                id
            }
        };
        let ty = self.program.types.intern(Type::Enum(id));
        self.declare(name, Entity::Type(ty.into()));

        // Until the enum closes, an enumerator is a plain integer to those after it.
        let open = self.scopes.add(name.symbol, self.enum_scopes[id]);
        let mut next = 0i64;
        for enumerator in enumerators.unwrap_or_default() {
            let ast::Enumerator { name, value } = self.tree[enumerator];
            let value = value.and_then(|value| self.within(open, |checker| checker.integer(value, "an enumerator")));
            let value = value.unwrap_or(next);
            let bits = underlying.ir().from_i64(value);
            next = value.wrapping_add(1);
            self.program.types.enums[id].values.push(bits);
            self.within(open, |checker| checker.declare(name, Entity::Constant(TypeId::scalar(underlying), bits)));
            self.note(name, Item::Constant(ty, bits), true);
            _ = self.scopes.declare(self.enum_scopes[id], name.symbol, Entity::Constant(ty, bits));
            if !scoped {
                self.declare(name, Entity::Constant(ty, bits));
            }
        }
        ty
    }

    /// A lasting scope for a type declared here. In a function, it holds the local types and constants.
    fn capture_locals(&mut self) -> ScopeId {
        if self.context.function.is_none() {
            return self.context.scope;
        }
        let scope = self.scopes.add(Symbol::default(), self.context.scope);
        for local in self.locals.above(self.context.locals_floor).iter().rev() {
            let entity = match local.entity {
                Entity::Variable(id) => match &self.program.variables[id] {
                    variable if variable.storage == Storage::StaticLocal => local.entity,
                    variable => match variable.constant_initializer().map(|id| self.program.bodies.exprs[id].kind) {
                        Some(ExprKind::Constant(bits)) => Entity::Constant(variable.ty, bits),
                        _ => continue,
                    },
                },
                other => other,
            };
            // The innermost of each name comes first, and stays.
            _ = self.scopes.declare(scope, local.name, entity);
        }
        scope
    }
}
