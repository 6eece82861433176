//! The queries with which a body declares things of its own. They go into new scopes, which nothing else can see.

use super::{Context, Declarer, Entity, Position, ScopeId, Surroundings};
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
