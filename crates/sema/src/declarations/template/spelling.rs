//! Reads a type or an expression in a template's head without resolving it.

use super::term::Bindings;
use hlslc_source::Symbol;
use hlslc_syntax::{self as ast, ExprKind, Modifiers, TemplateArg, Tree, TypeSpecKind};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

/// How something is written, up to the names of the template's parameters: `N + 1` is spelt like `M + 1` if `N` and `M`
/// are both the first. Two declarations of a template must agree in that.
pub(super) struct Spelling<'s> {
    tree: &'s Tree,
    bindings: &'s Bindings,
    hasher: DefaultHasher,
    /// It mentions a parameter.
    pub is_dependent: bool,
}

impl<'s> Spelling<'s> {
    pub fn new(tree: &'s Tree, bindings: &'s Bindings) -> Self {
        Self { tree, bindings, hasher: DefaultHasher::new(), is_dependent: false }
    }

    pub fn hash(&self) -> u64 {
        self.hasher.finish()
    }

    fn add(&mut self, part: impl Hash) {
        part.hash(&mut self.hasher);
    }

    pub fn argument(&mut self, argument: TemplateArg) {
        match argument {
            TemplateArg::Type(spec) => self.type_spec(spec),
            TemplateArg::Value(value) => self.expression(value),
        }
    }

    /// A name that is looked up where it stands, and so may be a parameter.
    fn unqualified(&mut self, name: Symbol) {
        match self.bindings.iter().find(|binding| binding.0 == name) {
            Some((_, term)) => {
                self.is_dependent = true;
                self.add(term);
            }
            None => self.add(name),
        }
    }

    pub fn path(&mut self, path: ast::Path) {
        self.add(path.segments.len());
        for (index, segment) in self.tree[path.segments].iter().enumerate() {
            if index == 0 && !path.global {
                self.unqualified(segment.name.symbol);
            } else {
                self.add(segment.name.symbol);
            }
            let arguments = &self.tree[segment.args.unwrap_or_default()];
            self.add(arguments.len());
            for &argument in arguments {
                self.argument(argument);
            }
        }
    }

    fn type_spec(&mut self, id: ast::TypeSpecId) {
        let ast::TypeSpec { kind, modifiers, .. } = self.tree[id];
        self.add((discriminant(&kind), modifiers & Modifiers::UNSIGNED));
        match kind {
            TypeSpecKind::Numeric(keyword, shape) => self.add((keyword, shape)),
            TypeSpecKind::Named(path) => self.path(path),
            TypeSpecKind::Array { element, length } => {
                self.type_spec(element);
                self.expressions(length);
            }
            TypeSpecKind::Decltype(operand) => self.expression(operand),
            TypeSpecKind::Error | TypeSpecKind::Void | TypeSpecKind::Auto => {}
            TypeSpecKind::Struct(_) | TypeSpecKind::Enum(_) => {}
        }
    }

    fn expressions(&mut self, ids: impl IntoIterator<Item = ast::ExprId>) {
        for id in ids {
            self.expression(id);
        }
        self.add("end");
    }

    fn expression(&mut self, id: ast::ExprId) {
        let kind = self.tree[id].kind;
        self.add(discriminant(&kind));
        match kind {
            ExprKind::Error | ExprKind::This => {}
            ExprKind::Bool(value) => self.add(value),
            ExprKind::Int { value, .. } => self.add(value),
            ExprKind::Float { value, .. } => self.add(value.to_bits()),
            ExprKind::Char(value) => self.add(value),
            ExprKind::String(text) => self.add(text),
            ExprKind::Name(name) => self.unqualified(name),
            ExprKind::Path(path) => self.path(path),
            ExprKind::Paren(operand) | ExprKind::SizeOfExpr(operand) => self.expression(operand),
            ExprKind::Unary { op, operand } => {
                self.add(op);
                self.expression(operand);
            }
            ExprKind::Binary { op, left, right, .. } => {
                self.add(op);
                self.expressions([left, right]);
            }
            ExprKind::Assign { op, target, value, .. } => {
                self.add(op);
                self.expressions([target, value]);
            }
            ExprKind::Comma { left, right } | ExprKind::Index { base: left, index: right } => {
                self.expressions([left, right]);
            }
            ExprKind::Conditional { condition, then, otherwise } => self.expressions([condition, then, otherwise]),
            ExprKind::Call { callee, args } => self.expressions([callee].into_iter().chain(args)),
            ExprKind::Construct { ty, args } => {
                self.type_spec(ty);
                self.expressions(args);
            }
            ExprKind::Cast { ty, operand } => {
                self.type_spec(ty);
                self.expression(operand);
            }
            ExprKind::Member { base, name } => {
                self.add(name.symbol);
                self.expression(base);
            }
            ExprKind::MemberPath { base, path } => {
                self.path(path);
                self.expression(base);
            }
            ExprKind::SizeOfType(ty) => self.type_spec(ty),
            ExprKind::InitList(elements) => self.expressions(elements),
        }
    }
}
