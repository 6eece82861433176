//! What a file declares, in source order.
//!
//! A [`Declarer`] reads a file's declarations and skips every function's body. Each name that it declares is stamped
//! with a [`Position`], and each function and template keeps the [`Surroundings`] in which it was written. A look-up
//! passes over whatever was declared after its surroundings, so a body means the same whenever it is checked:
//!
//! ```hlsl
//! void f(int);         // position 1
//! void g() { f(1.5); } // position 2: calls f(int), although its body is checked after position 3
//! void f(float);       // position 3
//! ```
//!
//! The declarations are then frozen. Code outside this module reaches them only through a [`Context`], which lends
//! them for reading alone. What a context can still do is report a diagnostic and answer a query: intern a type,
//! instantiate a template, load a part of the stdlib, or number a local. A query only adds entities that follow from
//! the written ones, and most remember their answers.

mod context;
mod declarer;
mod definition;
mod direct3d9;
mod library;
mod local;
mod lookup;
mod reach;
mod scope;
mod template;

pub use library::builtin_name;
pub(crate) use lookup::Wanted;
pub(crate) use scope::{Callable, Entity, OverloadsId, Position, ScopeId, Surroundings};
pub(crate) use template::{Arguments, TemplateId};

use crate::overload::Choices;
use crate::{AttributeKind, EnumId, ExprId, FunctionId, Inputs, Program, SpirvTypeId, StructId, TypeId, VariableId};
use context::Failures;
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use declarer::Declarer;
use definition::Definitions;
use hlslc_source::{Span, Symbol};
use hlslc_syntax as ast;
use library::Library;
use rustc_hash::FxHashMap;
use scope::Scopes;
use template::{Instance, Instances, Templates};

#[derive(Clone, Default)]
pub(crate) struct Declarations {
    /// The types, variables and functions so far, with the bodies that have been linked in.
    pub program: Program,
    pub scopes: Scopes,
    pub functions: PrimaryMap<FunctionId, FunctionSource>,
    pub structs: PrimaryMap<StructId, StructSource>,
    pub enum_scopes: SecondaryMap<EnumId, ScopeId>,
    templates: Templates,
    /// The position of the last declaration.
    position: Position,
    /// Where a parameter got its default argument, or a static member its value, if that was in a later declaration.
    late_initializers: FxHashMap<VariableId, Position>,
    static_members: EntitySet<VariableId>,

    // The answers to earlier queries.
    instances: Instances,
    library: Library,
    choices: Choices,
    attribute_kinds: FxHashMap<(Option<Symbol>, Symbol), Option<AttributeKind>>,
    spirv_types: FxHashMap<SpirvKey, SpirvTypeId>,

    definitions: Definitions,
    failures: Failures,
}

/// The opcode, the layout and the operands of a SPIR-V type.
type SpirvKey = (u32, Option<(u32, u32)>, Vec<TypeId>);

/// Where a function comes from.
#[derive(Clone)]
pub(crate) struct FunctionSource {
    /// The definition once there is one, and until then the first declaration.
    pub syntax: ast::Id<ast::Function>,
    pub surroundings: Surroundings,
    pub is_const: bool,
    /// The result is `auto`.
    deduces_result: bool,
    /// The template from which the body is to come.
    instance: Option<Instance>,
    /// Where an explicit specialisation has taken the template's place.
    specialized_at: Option<Position>,
}

/// Where a struct comes from.
#[derive(Clone)]
pub(crate) struct StructSource {
    pub ty: TypeId,
    pub scope: ScopeId,
    pub is_interface: bool,
    /// Where its members have been, or are being, declared.
    defined_at: Option<Position>,
    instance: Option<Instance>,
    /// The definition of a struct inside an instance, which is read only when the struct must be complete.
    deferred: Option<(ast::Id<ast::Struct>, Position)>,
}

/// From where the declarations are seen.
#[derive(Clone, Copy)]
pub(crate) struct Environment {
    pub scope: ScopeId,
    /// Names that a namespace declares after this position are hidden.
    pub position: Position,
    /// The point of instantiation: as far as here, structs are complete, specialisations count, and a call that depends
    /// on a template's arguments finds functions by their namespaces. Outside templates it is `position`.
    pub point: Position,
    pub is_library: bool,
    /// Errors only rule out a template, and are not reported.
    pub is_trial: bool,
    /// The use that made the compiler look at this template or stdlib function.
    pub origin: Span,
    /// How many instantiations are under way.
    pub depth: u32,
}

/// A view of the declarations from one place in the source. It dereferences to them, and never mutably.
pub(crate) struct Context<'c, 'a> {
    inputs: &'c mut Inputs<'a>,
    db: &'c mut Declarations,
    pub env: Environment,
}

impl std::ops::Deref for Context<'_, '_> {
    type Target = Declarations;

    #[inline]
    fn deref(&self) -> &Declarations {
        self.db
    }
}

impl Declarations {
    /// Declares `decls`, checks the bodies in them, and then what can be checked only when the whole file is known.
    pub fn check(mut self, decls: ast::List<ast::Decl>, inputs: &mut Inputs) -> Program {
        self.reserve(inputs.tree);
        Declarer::new(self.context(inputs)).namespace_members(decls);
        let mut cx = self.context(inputs);
        cx.define_written_functions();
        cx.define_requested_instances();
        reach::follow_roots(cx.fork());
        direct3d9::finish(&mut cx);
        for (span, error) in crate::rules::check(&cx.program, cx.options(), cx.names()) {
            cx.report(span, error);
        }
        self.program.close_index();
        self.program
    }

    /// A view from the end of what has been declared.
    fn context<'c, 'a>(&'c mut self, inputs: &'c mut Inputs<'a>) -> Context<'c, 'a> {
        let env = Environment {
            scope: ScopeId::GLOBAL,
            position: self.position,
            point: self.position,
            is_library: false,
            is_trial: false,
            origin: Span::NONE,
            depth: 0,
        };
        Context { inputs, db: self, env }
    }

    /// Makes room for what the syntax tree will become, so that the arenas need not move.
    fn reserve(&mut self, tree: &ast::Tree) {
        let Program { bodies, variables, functions, .. } = &mut self.program;
        let function_count = tree.count::<ast::Function>() * 3 / 2 + 32;
        functions.reserve(function_count);
        self.functions.reserve(function_count);
        self.scopes.reserve(tree.count::<ast::Decl>() / 2 + 64);
        bodies.reserve(tree.count::<ast::Expr>() * 3 / 2 + 256, tree.count::<ast::Stmt>() + 64);
        variables.reserve(tree.count::<ast::Variable>() * 3 / 2 + 32);
    }
}

impl Context<'_, '_> {
    /// A global's initialiser or a parameter's default argument, if it has been given by now.
    #[inline]
    pub fn initializer_of(&self, id: VariableId) -> Option<ExprId> {
        let value = self.program.variables[id].initializer?;
        let is_later = self.late_initializers.get(&id).is_some_and(|&position| position > self.env.point);
        if is_later { None } else { Some(value) }
    }
}
