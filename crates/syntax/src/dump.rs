//! The tree as text, in which parentheses show every node.

use std::fmt::Write;

use hlslc_source::{Interner, Symbol};

use crate::tree::*;

/// The declarations as S-expressions, with a line for each declaration and statement.
pub fn dump(tree: &Tree, decls: List<Decl>, names: &Interner) -> String {
    let mut out = Dumper { tree, names, text: String::new(), indent: 0 };
    decls.dump(&mut out);
    out.text.split_off(out.text.len().min(1)) + "\n"
}

struct Dumper<'a> {
    tree: &'a Tree,
    names: &'a Interner,
    text: String,
    indent: usize,
}

/// Deeper nodes are not indented further, so that the text stays linear in the size of the tree.
const MAX_INDENT: usize = 40;

impl Dumper<'_> {
    fn word(&mut self, word: impl std::fmt::Display) {
        if !self.text.ends_with(['(', ' ', '\n']) {
            self.text.push(' ');
        }
        _ = write!(self.text, "{word}");
    }

    fn node(&mut self, head: &str, children: &[&dyn Dump]) {
        self.word(format_args!("({head}"));
        self.indent += 1;
        children.iter().for_each(|child| child.dump(self));
        self.indent -= 1;
        self.text.push(')');
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("  ", self.indent.min(MAX_INDENT)));
    }
}

trait Dump {
    fn dump(&self, out: &mut Dumper<'_>);
}

impl<T: Node + Dump> Dump for Id<T> {
    fn dump(&self, out: &mut Dumper<'_>) {
        let tree = out.tree;
        tree[*self].dump(out);
    }
}

impl<T: Node + Dump> Dump for List<T> {
    fn dump(&self, out: &mut Dumper<'_>) {
        self.iter().for_each(|id| id.dump(out));
    }
}

impl<T: Dump> Dump for Option<T> {
    fn dump(&self, out: &mut Dumper<'_>) {
        self.iter().for_each(|value| value.dump(out));
    }
}

macro_rules! dump {
    ($out:ident; $($node:ty => |$this:ident| $body:expr,)*) => {
        $(impl Dump for $node {
            fn dump(&self, $out: &mut Dumper<'_>) {
                let $this = *self;
                $body;
            }
        })*
    };
}

dump! {
    out;
    &str => |text| if !text.is_empty() { out.word(text) },
    Symbol => |symbol| { let names = out.names; names.name(symbol).dump(out) },
    Ident => |ident| ident.symbol.dump(out),
    DeclName => |name| name.path.map_or(&name.ident as &dyn Dump, |_| &name.path).dump(out),
    Path => |path| match path.segments.len() {
        1 if !path.global => path.segments.dump(out),
        _ => out.node(if path.global { "::" } else { "path" }, &[&path.segments]),
    },
    Segment => |segment| match segment.args {
        Some(args) => out.node("<>", &[&segment.name, &args]),
        None => segment.name.dump(out),
    },
    TemplateArg => |arg| match arg {
        TemplateArg::Type(ty) => out.node("type", &[&ty]),
        TemplateArg::Value(value) => value.dump(out),
    },
    TemplateParam => |param| match param.kind {
        TemplateParamKind::Type { constraint, default } => out.node("typename", &[&constraint, &param.name, &default]),
        TemplateParamKind::Value { ty, default } => out.node("value", &[&ty, &param.name, &default]),
        TemplateParamKind::Template { params, default } => out.node("template", &[&params, &param.name, &default]),
    },
    Attribute => |attribute| out.node("attribute", &[&attribute.namespace, &attribute.name, &attribute.args]),
    Annotation => |annotation| match annotation.kind {
        AnnotationKind::Semantic(name) => out.node("semantic", &[&name]),
        AnnotationKind::Register(Register { profile, slot, offset, space }) => {
            let slot = slot.map(|slot| format!("{}{}", char::from(slot.letter), slot.number));
            let space = space.map(|space| format!("space{space}"));
            out.node("register", &[&profile, &slot.as_deref(), &offset, &space.as_deref()]);
        }
        AnnotationKind::PackOffset { register, component } => out.word(format_args!("(packoffset {register} {component})")),
        AnnotationKind::PayloadRead(stages) => out.word(format_args!("(read {stages:?})")),
        AnnotationKind::PayloadWrite(stages) => out.word(format_args!("(write {stages:?})")),
    },
    Variable => |v| out.node("variable", &[&v.attributes, &v.ty, &v.name, &v.annotations, &v.bit_width, &v.init]),
    Enumerator => |enumerator| out.node("enumerator", &[&enumerator.name, &enumerator.value]),
    Condition => |condition| match condition {
        Condition::Expr(value) => value.dump(out),
        Condition::Variable(variable) => variable.dump(out),
    },
}

impl Dump for TypeSpec {
    fn dump(&self, out: &mut Dumper<'_>) {
        if !matches!(self.kind, TypeSpecKind::Array { .. }) {
            self.modifiers.spelling().as_str().dump(out);
        }
        match self.kind {
            TypeSpecKind::Error => out.word("error"),
            TypeSpecKind::Void => out.word("void"),
            TypeSpecKind::Auto => out.word("auto"),
            TypeSpecKind::Numeric(scalar, Shape::Scalar) => out.word(scalar.name()),
            TypeSpecKind::Numeric(scalar, Shape::Vector(width)) => out.word(format_args!("{}{width}", scalar.name())),
            TypeSpecKind::Numeric(scalar, Shape::Matrix { rows, columns }) => {
                out.word(format_args!("{}{rows}x{columns}", scalar.name()));
            }
            TypeSpecKind::Named(path) => path.dump(out),
            TypeSpecKind::Struct(_) | TypeSpecKind::Enum(_) => out.word("defined-above"),
            TypeSpecKind::Array { element, length } => out.node("array", &[&element, &length]),
            TypeSpecKind::Decltype(value) => out.node("decltype", &[&value]),
        }
    }
}

impl Dump for Expr {
    fn dump(&self, out: &mut Dumper<'_>) {
        match self.kind {
            ExprKind::Error => out.word("error"),
            ExprKind::Bool(value) => out.word(value),
            ExprKind::Int { value, .. } => out.word(value),
            ExprKind::Float { value, .. } => out.word(format_args!("{value:?}")),
            ExprKind::Char(value) => out.word(format_args!("{:?}", char::from(value))),
            ExprKind::String(text) => out.word(format!("{:?}", out.names.name(text))),
            ExprKind::This => out.word("this"),
            ExprKind::Name(name) => name.dump(out),
            ExprKind::Path(path) => path.dump(out),
            ExprKind::Paren(inner) => inner.dump(out),
            ExprKind::Unary { op: op @ (UnaryOp::PostIncrement | UnaryOp::PostDecrement), operand } => {
                out.node("", &[&operand, &op.spelling()]);
            }
            ExprKind::Unary { op, operand } => out.node(op.spelling(), &[&operand]),
            ExprKind::Binary { op, left, right, .. } => out.node(op.spelling(), &[&left, &right]),
            ExprKind::Assign { op, target, value, .. } => {
                out.node(&format!("{}=", op.map_or("", BinaryOp::spelling)), &[&target, &value]);
            }
            ExprKind::Comma { left, right } => out.node(",", &[&left, &right]),
            ExprKind::Conditional { condition, then, otherwise } => out.node("?", &[&condition, &then, &otherwise]),
            ExprKind::Call { callee, args } => out.node("call", &[&callee, &args]),
            ExprKind::Construct { ty, args } => out.node("construct", &[&ty, &args]),
            ExprKind::Cast { ty, operand } => out.node("cast", &[&ty, &operand]),
            ExprKind::Index { base, index } => out.node("[]", &[&base, &index]),
            ExprKind::Member { base, name } => out.node(".", &[&base, &name]),
            ExprKind::MemberPath { base, path } => out.node(".", &[&base, &path]),
            ExprKind::SizeOfType(ty) => out.node("sizeof type", &[&ty]),
            ExprKind::SizeOfExpr(operand) => out.node("sizeof", &[&operand]),
            ExprKind::InitList(elements) => out.node("{}", &[&elements]),
        }
    }
}

impl Dump for Stmt {
    fn dump(&self, out: &mut Dumper<'_>) {
        if let StmtKind::Decls(decls) = self.kind {
            return decls.dump(out);
        }
        out.new_line();
        match self.kind {
            StmtKind::Error => out.word("error"),
            StmtKind::Empty | StmtKind::Decls(_) => out.word("empty"),
            StmtKind::Expr(value) => value.dump(out),
            StmtKind::Block(statements) => out.node("block", &[&statements]),
            StmtKind::Attributed { attributes, statement } => out.node("with", &[&attributes, &statement]),
            StmtKind::If { condition, then, otherwise } => out.node("if", &[&condition, &then, &otherwise]),
            StmtKind::While { condition, body } => out.node("while", &[&condition, &body]),
            StmtKind::DoWhile { body, condition } => out.node("do", &[&body, &condition]),
            StmtKind::For { init, condition, step, body } => out.node("for", &[&init, &condition, &step, &body]),
            StmtKind::Switch { selector, body } => out.node("switch", &[&selector, &body]),
            StmtKind::Case(value) => out.node("case", &[&value]),
            StmtKind::Default => out.word("default"),
            StmtKind::Break => out.word("break"),
            StmtKind::Continue => out.word("continue"),
            StmtKind::Discard => out.word("discard"),
            StmtKind::Return(value) => out.node("return", &[&value]),
        }
    }
}

impl Dump for Decl {
    fn dump(&self, out: &mut Dumper<'_>) {
        out.new_line();
        match self.kind {
            DeclKind::Variable(variable) => variable.dump(out),
            DeclKind::Function(id) => {
                let Function { attributes, result, name, params, is_const, annotations, body } = out.tree[id];
                let constness = is_const.then_some("const");
                out.node("function", &[&attributes, &result, &name, &params, &constness, &annotations, &body]);
            }
            DeclKind::Struct(id) => {
                let Struct { attributes, keyword, name, bases, members } = out.tree[id];
                out.node(&format!("{keyword:?}").to_lowercase(), &[&attributes, &name, &bases, &members]);
            }
            DeclKind::Enum(id) => {
                let Enum { attributes, name, scoped, underlying, enumerators } = out.tree[id];
                out.node(if scoped { "enum class" } else { "enum" }, &[&attributes, &name, &underlying, &enumerators]);
            }
            DeclKind::Buffer(id) => {
                let Buffer { attributes, is_tbuffer, name, annotations, members } = out.tree[id];
                out.node(if is_tbuffer { "tbuffer" } else { "cbuffer" }, &[&attributes, &name, &annotations, &members]);
            }
            DeclKind::Alias { attributes, name, ty } => out.node("alias", &[&attributes, &name, &ty]),
            DeclKind::Namespace { name, members } => out.node("namespace", &[&name, &members]),
            DeclKind::UsingNamespace(path) => out.node("using namespace", &[&path]),
            DeclKind::Using(path) => out.node("using", &[&path]),
            DeclKind::Template { params, decl } => out.node("template", &[&params, &decl]),
            DeclKind::Instantiation(decl) => out.node("instantiate", &[&decl]),
            DeclKind::StaticAssert { condition, message } => out.node("static_assert", &[&condition, &message]),
        }
    }
}
