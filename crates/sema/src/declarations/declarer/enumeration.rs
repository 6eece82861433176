//! Declares enums.

use super::Declarer;
use crate::declarations::Entity;
use crate::error::Error;
use crate::*;
use hlslc_syntax as ast;

impl Declarer<'_, '_> {
    /// `earlier` is what the enum's name has meant so far in its scope.
    pub fn enum_declaration(&mut self, syntax: ast::Id<ast::Enum>, earlier: Option<Entity>) -> TypeId {
        let ast::Enum { name, scoped, underlying, enumerators, .. } = self.cx.tree()[syntax];
        let is_fixed = scoped || underlying.is_some();
        let underlying = underlying.map_or(ScalarKind::Int, |spec| self.underlying_type(spec));
        let id = match earlier {
            Some(Entity::Type(earlier)) if let Type::Enum(id) = self.cx.kind_of(earlier.ty) => id,
            _ => {
                let declared = Enum { name: name.symbol, underlying, is_scoped: scoped, is_fixed, values: Vec::new() };
                let id = self.cx.db.program.types.enums.push(declared);
                self.cx.db.enum_scopes[id] = self.cx.db.scopes.add(name.symbol, self.cx.env.scope);
                id
            }
        };
        let ty = self.cx.intern(Type::Enum(id));
        self.declare(name, Entity::Type(ty.into()));

        // Until the enum closes, an enumerator is a plain integer to those after it.
        let own = self.cx.enum_scopes[id];
        let open = self.cx.db.scopes.add(name.symbol, own);
        let mut next = 0i64;
        for enumerator in enumerators.unwrap_or_default() {
            let ast::Enumerator { name, value } = self.cx.tree()[enumerator];
            let mut inside = self.inside(open);
            let value = value.and_then(|value| inside.resolver().integer(value, "an enumerator")).unwrap_or(next);
            let bits = underlying.ir().from_i64(value);
            inside.declare(name, Entity::Constant(TypeId::scalar(underlying), bits));
            next = value.wrapping_add(1);

            self.cx.db.program.types.enums[id].values.push(bits);
            self.cx.note(name, Item::Constant(ty, bits), true);
            self.cx.db.scopes.bind(own, name.symbol, Entity::Constant(ty, bits));
            if !scoped {
                self.declare(name, Entity::Constant(ty, bits));
            }
        }
        ty
    }

    fn underlying_type(&mut self, spec: ast::TypeSpecId) -> ScalarKind {
        let ty = self.resolver().resolve_type(spec).ty;
        match self.cx.kind_of(ty) {
            Type::Numeric(kind, Form::Scalar) if !kind.is_float() => kind,
            _ => {
                self.cx.report(self.cx.tree()[spec].span, Error::NotIntegral("an enum", ty));
                ScalarKind::Int
            }
        }
    }
}
