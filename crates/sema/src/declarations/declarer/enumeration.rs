//! Declares enums.

use super::Declarer;
use crate::declarations::{Entity, ScopeId};
use crate::error::Error;
use crate::*;
use hlslc_ir::{Scalar, Target};
use hlslc_syntax as ast;

/// The type of an enum that does not name one: the first of `int` and `uint` that holds every value, or else `int64_t`.
fn kind_for(mut values: impl Iterator<Item = i64> + Clone) -> ScalarKind {
    if values.clone().all(|value| i32::try_from(value).is_ok()) {
        ScalarKind::Int
    } else if values.all(|value| u32::try_from(value).is_ok()) {
        ScalarKind::Uint
    } else {
        ScalarKind::Int64
    }
}

impl Declarer<'_, '_> {
    /// `earlier` is what the enum's name has meant so far in its scope.
    pub fn enum_declaration(&mut self, syntax: ast::Id<ast::Enum>, earlier: Option<Entity>) -> TypeId {
        let ast::Enum { name, scoped, underlying, enumerators, .. } = self.cx.tree()[syntax];
        let is_fixed = scoped || underlying.is_some();
        let declared = underlying.map_or(ScalarKind::Int, |spec| self.underlying_type(spec));
        let id = match earlier {
            Some(Entity::Type(earlier)) if let Type::Enum(id) = self.cx.kind_of(earlier.ty) => id,
            _ => {
                let empty = Enum {
                    name: name.symbol,
                    owners: self.cx.db.scopes.path(self.cx.env.scope),
                    underlying: declared,
                    declared_bytes: 0,
                    is_scoped: scoped,
                    is_fixed,
                    values: Vec::new(),
                    names: Vec::new(),
                };
                let id = self.cx.db.program.types.enums.push(empty);
                self.cx.db.enum_scopes[id] = self.cx.db.scopes.add(name.symbol, self.cx.env.scope);
                id
            }
        };
        if enumerators.is_none() && !is_fixed {
            self.cx.report(name.span, Error::Rule("an enum without enumerators", "must name its underlying type"));
        } else if enumerators.is_some() && !self.cx.program.types.enums[id].values.is_empty() {
            self.cx.report(name.span, Error::Redefinition(name.symbol));
        }
        let ty = self.cx.intern(Type::Enum(id));
        self.declare(name, Entity::Type(ty.into()));

        let own = self.cx.enum_scopes[id];
        let values = self.enumerator_values(enumerators.unwrap_or_default(), own, is_fixed.then_some(declared));
        let declared = if is_fixed { declared } else { kind_for(values.iter().map(|&(_, value)| value)) };
        // DXC's SPIR-V has no enums of 16 bits, and does not widen one for its signs, which shows in the layout of a buffer.
        let needs_64_bits = || values.iter().any(|&(_, value)| kind_for([value].into_iter()) == ScalarKind::Int64);
        let is_spirv = || self.cx.options().target == Target::Spirv;
        let underlying = match declared.ir() {
            Scalar::I16 if is_spirv() => ScalarKind::Int,
            Scalar::U16 if is_spirv() => ScalarKind::Uint,
            Scalar::I64 if !is_fixed && !needs_64_bits() && is_spirv() => ScalarKind::Int,
            _ => declared,
        };
        let enumeration = &mut self.cx.db.program.types.enums[id];
        enumeration.underlying = underlying;
        enumeration.declared_bytes = u64::from(declared.ir().bits() / 8);
        for (name, value) in values {
            let bits = underlying.ir().from_i64(value);
            self.cx.db.program.types.enums[id].values.push(bits);
            self.cx.db.program.types.enums[id].names.push(name.symbol);
            self.cx.note(name, Item::Constant(ty, bits), true);
            self.cx.db.scopes.bind(own, name.symbol, Entity::Constant(ty, bits));
            if !scoped {
                self.declare(name, Entity::Constant(ty, bits));
            }
        }
        ty
    }

    /// Until the enum closes, an enumerator is a plain integer to those after it, of the `fixed` type if there is one.
    fn enumerator_values(
        &mut self,
        enumerators: ast::List<ast::Enumerator>,
        own: ScopeId,
        fixed: Option<ScalarKind>,
    ) -> Vec<(ast::Ident, i64)> {
        let open = self.cx.db.scopes.add(Default::default(), own);
        let mut inside = self.inside(open);
        let mut values = Vec::with_capacity(enumerators.len());
        let mut next = 0i64;
        for enumerator in enumerators {
            let ast::Enumerator { name, value } = inside.cx.tree()[enumerator];
            let value = value.and_then(|value| inside.resolver().typed_integer(value, "an enumerator"));
            let value = value.map_or(next, |(_, value)| value);
            let kind = fixed.unwrap_or_else(|| kind_for([value].into_iter()));
            inside.declare(name, Entity::Constant(TypeId::scalar(kind), kind.ir().from_i64(value)));
            values.push((name, value));
            next = value.wrapping_add(1);
        }
        values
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
