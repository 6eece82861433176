//! Decides whether an expression names something that can be written.

use crate::checker::Checker;
use crate::error::Error;
use crate::*;
use hlslc_ir::{Access, Shape};

impl Program {
    pub(crate) fn is_bit_field(&self, expr: ExprId) -> bool {
        let ExprKind::Field(base, index) = self.bodies.exprs[expr].kind else { return false };
        matches!(self.types[self.bodies.exprs[base].ty], Type::Struct(id) if self.types.structs[id].fields[index as usize].bit_width.is_some())
    }

    fn write_through(&self, resource: ExprId) -> Result<Option<VariableId>, Error> {
        let ty = self.bodies.exprs[resource].ty;
        match self.types[ty] {
            Type::Object(object) if object.kind.access() == Access::Read => Err(Error::ReadOnlyResource(ty)),
            _ => Ok(None),
        }
    }

    /// The variable that a write to `place` changes, or none if it goes to a resource.
    pub(crate) fn written_variable(&self, mut place: ExprId) -> Result<Option<VariableId>, Error> {
        loop {
            let expr = self.bodies.exprs[place];
            place = match expr.kind {
                ExprKind::Variable(id) => {
                    let Variable { name, storage, is_const, .. } = self.variables[id];
                    return match storage {
                        Storage::Uniform(_) => Err(Error::ReadOnly(name, "a uniform; make it static, or copy it")),
                        _ if is_const => Err(Error::ReadOnly(name, "const")),
                        _ => Ok(Some(id)),
                    };
                }
                ExprKind::Contents(resource) | ExprKind::Texel { resource, .. } => return self.write_through(resource),
                ExprKind::Call(method, arguments)
                    if self.functions[method].annotations.attributes.has(AttributeKind::Reference) =>
                {
                    return self.write_through(self.bodies.expr_list(arguments)[0]);
                }
                ExprKind::Field(base, index) => match self.types[self.bodies.exprs[base].ty] {
                    Type::Struct(id)
                        if let Field { name, is_const: true, .. } = self.types.structs[id].fields[index as usize] =>
                    {
                        return Err(Error::ReadOnly(name, "const"));
                    }
                    _ => base,
                },
                ExprKind::Index(base, _) => match self.bodies.exprs[base].ty {
                    ty if matches!(self.types[ty], Type::Object(object) if object.kind.shape() == Shape::Patch) => {
                        return Err(Error::ReadOnlyResource(ty));
                    }
                    _ => base,
                },
                ExprKind::Swizzle(base, components) => {
                    let count = self.types.flat_count(expr.ty) as u32;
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
}

impl Checker<'_> {
    /// Checks that `place` can be written, and notes that it is. Gives its variable, if it is in one.
    pub(super) fn write_to(&mut self, place: ExprId) -> Option<VariableId> {
        let Expr { ty, span, .. } = self.node(place);
        match self.program.written_variable(place) {
            Ok(variable) => variable.inspect(|&variable| self.program.variables[variable].is_modified = true),
            Err(_) if ty == TypeId::ERROR => None,
            Err(error) => {
                self.report(span, error);
                None
            }
        }
    }
}
