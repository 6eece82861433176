//! Fields and swizzles.

use super::{ExprChecker, Purpose};
use crate::declarations::{Entity, Wanted};
use crate::error::Error;
use crate::resolver::{Search, Searched};
use crate::*;
use hlslc_source::{Span, sym};
use hlslc_syntax::{self as ast, Ident};
use smallvec::SmallVec;

/// The components that `name` picks from a value of `form`.
fn swizzle(name: &[u8], form: Form) -> Option<SmallVec<[u32; 4]>> {
    let components: SmallVec<[u32; 4]> = match form {
        Form::Matrix(rows, columns) => {
            let is_zero_based = name.starts_with(b"_m");
            let element = |part: &[u8]| {
                let (row, column) = match *part {
                    [b'm', row, column] if is_zero_based => (row.checked_sub(b'0')?, column.checked_sub(b'0')?),
                    [row, column] if !is_zero_based => (row.checked_sub(b'1')?, column.checked_sub(b'1')?),
                    _ => return None,
                };
                (row < rows && column < columns).then(|| u32::from(4 * row + column))
            };
            name.strip_prefix(b"_")?.split(|&byte| byte == b'_').map(element).collect::<Option<_>>()?
        }
        Form::Scalar | Form::Vector(_) => {
            let letters = if b"xyzw".contains(name.first()?) { b"xyzw" } else { b"rgba" };
            let letters = letters.get(..form.count() as usize)?;
            let position = |letter: &u8| letters.iter().position(|known| known == letter).map(|at| at as u32);
            name.iter().map(position).collect::<Option<_>>()?
        }
    };
    (components.len() <= 4).then_some(components)
}

impl ExprChecker<'_, '_> {
    /// `base.name`, with `name` looked up in the struct of `base` unless it is qualified.
    pub(super) fn member(&mut self, base: ExprId, search: Search, name: Ident, span: Span) -> ExprId {
        let base = self.open_block(base);
        let ty = self.type_of(base);
        match self.cx.kind_of(ty) {
            // In a template DXC finds no `x` in a scalar, and so the detection idiom tells scalars from vectors.
            Type::Numeric(_, Form::Scalar) if self.cx.env.is_trial && self.purpose == Purpose::Type => {
                self.fail(name.span, Error::NoSuchMember(name.symbol, ty))
            }
            Type::Numeric(kind, form) => match swizzle(self.cx.names().name(name.symbol).as_bytes(), form) {
                Some(components) => {
                    let ty = self.cx.numeric(kind, Form::of_count(components.len() as u32));
                    let base = self.uncut_matrix(base).map_or(base, |(matrix, _)| matrix);
                    self.add(ExprKind::Swizzle(base, components.into_iter().collect()), ty, span)
                }
                None => self.missing_member(name, ty, Error::InvalidSwizzle(name.symbol, ty)),
            },
            Type::Struct(_) => match self.lookup_member(ty, search, name) {
                Some(Entity::Field(owner, index))
                    if self.cx.program.types.has_members_of(ty, self.cx.structs[owner].ty) =>
                {
                    self.field(base, owner, index, span)
                }
                Some(Entity::Field(..)) => self.fail(name.span, Error::NoSuchMember(name.symbol, ty)),
                entity => self.value_of(entity, Ident { span, ..name }),
            },
            Type::Object(object) if name.symbol == sym::Length && object.kind.shape() == hlslc_ir::Shape::Patch => {
                self.add(ExprKind::Constant(object.parameter.into()), TypeId::UINT, span)
            }
            Type::Array(_, Some(length))
                if name.symbol == sym::Length && self.cx.language() == hlslc_source::LanguageVersion::V2016 =>
            {
                self.add(ExprKind::Constant(length.into()), TypeId::UINT, span)
            }
            _ => self.missing_member(name, ty, Error::NoSuchMember(name.symbol, ty)),
        }
    }

    fn missing_member(&mut self, name: Ident, ty: TypeId, error: Error) -> ExprId {
        self.resolver().report_missing(name, Searched::Receiver(ty), error);
        self.poison(name.span)
    }

    /// Finds a member of a struct, or reports that it has none.
    pub(super) fn lookup_member(&mut self, ty: TypeId, search: Search, name: Ident) -> Option<Entity> {
        let scope = match search {
            Search::In(scope) => scope,
            Search::Outwards => self.cx.scope_of(ty, name.span)?,
        };
        let entity = self.cx.lookup_in(scope, name.symbol, Wanted::Anything);
        match entity {
            Some(entity) => self.cx.note_use(name, entity),
            None => self.resolver().report_missing(
                name,
                Searched::Scopes(Search::In(scope)),
                Error::NoSuchMember(name.symbol, ty),
            ),
        }
        entity
    }

    /// Where the last segment of `base.Base::name` is looked for, and that segment.
    pub(super) fn member_path(&mut self, base: ExprId, path: ast::Path) -> Option<(Search, ast::Segment)> {
        let Expr { ty, span, .. } = self.node(base);
        let own = self.cx.scope_of(ty, span);
        Some((self.resolver().qualifier(path, own)?, self.cx.tree()[path.segments.last()?]))
    }

    /// A field of `owner`, which is the struct of `base` or one of its bases.
    pub(super) fn field(&mut self, base: ExprId, owner: StructId, index: u32, span: Span) -> ExprId {
        let base = self.upcast(base, self.cx.structs[owner].ty);
        self.add(ExprKind::Field(base, index), self.cx.program.types.structs[owner].fields[index as usize].ty, span)
    }
}
