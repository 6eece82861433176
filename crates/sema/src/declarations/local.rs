//! The queries with which a body declares things of its own. They go into new scopes, which nothing else can see.

use super::{Callable, Context, Declarer, Entity, Position, ScopeId, Surroundings, Wanted};
use crate::{TypeId, Variable, VariableId};
use hlslc_source::Symbol;
use hlslc_syntax as ast;

impl Context<'_, '_> {
    /// Gives a local its id. Its initialiser stays with the body until that is linked.
    #[inline]
    pub fn add_local(&mut self, variable: Variable) -> VariableId {
        self.db.program.variables.push(variable)
    }

    /// Makes the names of `namespace` visible, until the caller restores the context's scope.
    pub fn use_namespace_locally(&mut self, namespace: ScopeId) {
        self.env.scope = self.db.scopes.add(Symbol::default(), self.env.scope);
        self.db.scopes.import(Surroundings { scope: self.env.scope, position: Position::START }, namespace, false);
    }

    /// Makes the function that a prototype in a body stands for visible, until the caller restores the context's scope.
    /// It is one of the innermost namespace, which may declare it later.
    pub fn local_prototype(&mut self, syntax: ast::Id<ast::Function>) {
        let name = self.tree()[syntax].name.ident.symbol;
        let namespace = self.scopes.enclosing(self.env.scope).find(|&scope| self.scopes[scope].is_namespace);
        let visible = self.lookup_outwards(self.env.scope, name, Wanted::Anything).map(|found| found.entity);
        let mut callables: Vec<_> = match visible {
            Some(Entity::Functions(set))
                if let set = &self.scopes.overloads[set]
                    && !set.is_member
                    && !set.is_library =>
            {
                set.callables().take(set.count_at(self.env.position)).collect()
            }
            _ => Vec::new(),
        };
        // A prototype that names a local type is of no function outside.
        let declared = self.trial(|cx| {
            let mut declarer = Declarer::new(cx);
            let own = declarer.signature(syntax, None);
            Some(namespace.and_then(|scope| declarer.earlier_declaration(scope, own)).unwrap_or(own))
        });
        let Some(function) = declared.map(Callable::Function).filter(|it| !callables.contains(it)) else { return };
        callables.push(function);
        self.env.scope = self.db.scopes.add(Symbol::default(), self.env.scope);
        for callable in callables {
            let at = Surroundings { scope: self.env.scope, position: Position::START };
            _ = self.db.scopes.add_overload(at, name, callable);
        }
    }

    /// Declares a struct or an enum in a function, where it can see the locals `captured`, innermost first. The same
    /// block may have declared it `earlier`.
    pub fn local_type(&mut self, decl: ast::DeclId, earlier: Option<Entity>, captured: &[(Symbol, Entity)]) -> TypeId {
        let outer = self.db.scopes.add(Symbol::default(), self.env.scope);
        for &(name, entity) in captured {
            self.db.scopes.bind(outer, name, entity);
        }
        let mut cx = self.fork();
        cx.env.scope = cx.db.scopes.add(Symbol::default(), outer);
        let kind = cx.tree()[decl].kind;
        match kind {
            ast::DeclKind::Struct(id) => Declarer::new(cx).struct_declaration(id, earlier),
            ast::DeclKind::Enum(id) => Declarer::new(cx).enum_declaration(id, earlier),
            _ => unreachable!("only structs and enums are local types"),
        }
    }
}
