//! Decides whether an expression names something that can be written.

use super::ExprChecker;
use crate::body::Use;
use crate::error::Error;
use crate::*;
use hlslc_ir::{Access, Shape};

impl ExprChecker<'_, '_> {
    pub(super) fn field_of(&self, base: ExprId, index: u32) -> Option<&Field> {
        let Type::Struct(id) = self.cx.kind_of(self.type_of(base)) else { return None };
        self.cx.program.types.structs[id].fields.get(index as usize)
    }

    pub(super) fn is_bit_field(&self, expr: ExprId) -> bool {
        let ExprKind::Field(base, index) = self.node(expr).kind else { return false };
        self.field_of(base, index).is_some_and(|field| field.bit_width.is_some())
    }

    fn write_through(&self, resource: ExprId) -> Result<Option<VariableId>, Error> {
        let ty = self.frame.code.exprs[resource].ty;
        match self.cx.program.types[ty] {
            Type::Object(object) if object.kind.access() == Access::Read => Err(Error::ReadOnlyResource(ty)),
            _ => Ok(None),
        }
    }

    /// The variable that a write to `place` changes, or none if it goes to a resource.
    pub(super) fn written_variable(&self, mut place: ExprId) -> Result<Option<VariableId>, Error> {
        loop {
            let expr = self.frame.code.exprs[place];
            place = match expr.kind {
                ExprKind::Variable(id) => {
                    let Variable { name, ty, storage, is_const, .. } = self.cx.program.variables[id];
                    return match storage {
                        Storage::Uniform(_)
                            if !(self.cx.options().is_backward_compatible && self.cx.program.types.is_data(ty)) =>
                        {
                            Err(Error::ReadOnly(name, "a uniform; make it static, or copy it"))
                        }
                        _ if is_const => Err(Error::ReadOnly(name, "const")),
                        _ => Ok(Some(id)),
                    };
                }
                ExprKind::Contents(resource) | ExprKind::Texel { resource, .. } => return self.write_through(resource),
                ExprKind::Call(method, arguments)
                    if self.cx.program.functions[method].annotations.attributes.has(AttributeKind::Reference) =>
                {
                    return self.write_through(self.frame.code.expr_list(arguments)[0]);
                }
                ExprKind::Field(base, index) => match self.field_of(base, index) {
                    Some(field) if field.is_const => return Err(Error::ReadOnly(field.name, "const")),
                    _ => base,
                },
                ExprKind::Index(base, _) => match self.frame.code.exprs[base].ty {
                    ty if matches!(self.cx.program.types[ty], Type::Object(object) if object.kind.shape() == Shape::Patch) =>
                    {
                        return Err(Error::ReadOnlyResource(ty));
                    }
                    _ => base,
                },
                ExprKind::Swizzle(base, components) => {
                    let count = self.cx.program.types.flat_count(expr.ty) as u32;
                    if (0..count).any(|at| (0..at).any(|earlier| components.get(earlier) == components.get(at))) {
                        return Err(Error::RepeatedComponent);
                    }
                    base
                }
                ExprKind::Error => return Ok(None),
                _ => return Err(Error::NotAssignable),
            };
        }
    }

    /// Checks that `place` can be written, and notes that it is. Gives its variable, if it is in one.
    pub(super) fn write_to(&mut self, place: ExprId) -> Option<VariableId> {
        let Expr { ty, span, .. } = self.node(place);
        match self.written_variable(place) {
            Ok(variable) => variable.inspect(|&variable| self.record(Use::Write(variable))),
            Err(_) if ty == TypeId::ERROR => None,
            Err(error) => {
                self.cx.report(span, error);
                None
            }
        }
    }
}
