//! The state that the walk over the syntax tree carries.

use crate::declaration::{FunctionState, StructState};
use crate::describe::Names;
use crate::error::{Error, Warning};
use crate::library::Library;
use crate::overload::Resolutions;
use crate::reach::CallGraph;
use crate::scope::{Locals, ScopeId, Scopes};
use crate::template::Templates;
use crate::*;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use hlslc_source::{Diagnostic, Interner, LanguageVersion, SourceMap, Span};
use hlslc_syntax::{self as ast, Tree};

/// Declares the checker, and a checkpoint with those of its fields that it owns.
macro_rules! checker {
    ($($(#[$doc:meta])* $field:ident: $ty:ty,)*) => {
        pub(crate) struct Checker<'a> {
            pub options: &'a Options,
            pub tree: &'a mut Tree,
            pub sources: &'a mut SourceMap,
            pub names: &'a mut Interner,
            pub diagnostics: &'a mut Vec<Diagnostic>,
            $($(#[$doc])* pub $field: $ty,)*
        }

        /// Checking, paused between two top-level declarations. The default is the start of a file.
        #[derive(Clone, Default)]
        pub struct Checkpoint {
            $($field: $ty,)*
        }

        impl<'a> Checker<'a> {
            pub fn resume(checkpoint: Checkpoint, inputs: Inputs<'a>) -> Self {
                let Inputs { options, tree, sources, names, diagnostics } = inputs;
                Self { options, tree, sources, names, diagnostics, $($field: checkpoint.$field,)* }
            }

            pub fn pause(self) -> Checkpoint {
                Checkpoint { $($field: self.$field,)* }
            }
        }
    };
}

checker! {
    program: Program,
    context: Context,
    scopes: Scopes,
    locals: Locals,
    functions: PrimaryMap<FunctionId, FunctionState>,
    structs: PrimaryMap<StructId, StructState>,
    enum_scopes: SecondaryMap<EnumId, ScopeId>,
    templates: Templates,
    library: Library,
    resolutions: Resolutions,
    calls: CallGraph,
    /// The statements of the blocks that are open.
    open_statements: Vec<StmtId>,
    /// Methods whose bodies wait for the outermost struct to close.
    open_methods: Vec<FunctionId>,
    /// The struct or enum defined last, which the declarators after it may have as their type.
    last_definition: Option<TypeId>,
    /// One chain of types may pass the limit on nesting many times.
    has_reported_depth: bool,
    /// How many errors there have been, those of trials too.
    failures: usize,
}

/// Where the walk is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    pub scope: ScopeId,
    /// Locals below this position belong to a function whose checking was interrupted.
    pub locals_floor: usize,
    /// Where the innermost block's locals start.
    pub block_start: usize,
    pub function: Option<FunctionId>,
    pub this: Option<VariableId>,
    pub block: Option<BlockId>,
    pub can_break: bool,
    pub can_continue: bool,
    /// The selector's type, where a case label may stand.
    pub selector: Option<TypeId>,
    /// Under a constant condition that is false.
    pub is_dead: bool,
    pub is_library: bool,
    /// Errors only rule out a template, and are not reported.
    pub is_trial: bool,
    /// The use that made the compiler look at this template or stdlib function.
    pub origin: Span,
    /// How many instantiations are under way.
    pub depth: u32,
}

impl Checker<'_> {
    /// Makes room for what the syntax tree will become, so that the arenas need not move.
    pub fn reserve(&mut self) {
        let Program { bodies, variables, .. } = &mut self.program;
        bodies.exprs.reserve((self.tree.count::<ast::Expr>() * 3 / 2 + 256).saturating_sub(bodies.exprs.len()));
        bodies.stmts.reserve((self.tree.count::<ast::Stmt>() + 64).saturating_sub(bodies.stmts.len()));
        variables.reserve((self.tree.count::<ast::Variable>() * 3 / 2 + 32).saturating_sub(variables.len()));
    }

    /// Runs `work` as if the walk were directly in `scope`, outside any function.
    pub fn within<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, last_definition) = (self.context, self.last_definition);
        let floor = self.locals.count();
        self.context = Context {
            scope,
            locals_floor: floor,
            block_start: floor,
            is_library: self.scopes[scope].is_library,
            origin: outer.origin,
            depth: outer.depth,
            ..Context::default()
        };
        let result = work(self);
        self.locals.truncate(floor);
        (self.context, self.last_definition) = (outer, last_definition);
        result
    }

    /// The rules in force: the stdlib is always HLSL 2021.
    pub fn language(&self) -> LanguageVersion {
        if self.context.is_library { LanguageVersion::V2021 } else { self.options.language }
    }

    pub fn describer(&self) -> Names<'_> {
        Names { types: &self.program.types, interner: self.names }
    }

    #[cold]
    pub fn report(&mut self, span: Span, error: Error) {
        self.report_with(span, error, |diagnostic| diagnostic);
    }

    /// Reports an error to which `explain` adds notes or help.
    #[cold]
    pub fn report_with(&mut self, span: Span, error: Error, explain: impl FnOnce(Diagnostic) -> Diagnostic) {
        self.failures += 1;
        if self.context.is_trial || self.templates.is_exhausted || error.follows_another() {
            return;
        }
        let origin = self.context.origin;
        let message = error.message(&self.describer());
        let diagnostic = match self.context.is_library {
            true => Diagnostic::error(origin.or(span), message).with_note(span, "in the standard library"),
            false if origin.is_none() => Diagnostic::error(span, message),
            false => Diagnostic::error(span, message).with_note(origin, "in the instantiation requested here"),
        };
        self.diagnostics.push(explain(diagnostic.with_code(error.code())));
    }

    #[cold]
    pub fn warn(&mut self, span: Span, warning: Warning) {
        if !self.context.is_trial && !self.context.is_library {
            self.diagnostics.push(Diagnostic::warning(span, warning.group(), warning.message(&self.describer())));
        }
    }

    /// Reports `error`, and gives an expression that converts to anything.
    #[cold]
    pub fn fail(&mut self, span: Span, error: Error) -> ExprId {
        self.report(span, error);
        self.poison(span)
    }

    /// Stands for an expression whose mistake has been reported.
    pub fn poison(&mut self, span: Span) -> ExprId {
        self.add(ExprKind::Error, TypeId::ERROR, span)
    }

    #[inline]
    pub fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.program.bodies.exprs.push(Expr { kind, ty, span })
    }

    pub fn list(&mut self, exprs: &[ExprId]) -> ExprList {
        ExprList::from_slice(exprs, &mut self.program.bodies.expr_lists)
    }

    #[inline]
    pub fn node(&self, expr: ExprId) -> Expr {
        self.program.bodies.exprs[expr]
    }

    #[inline]
    pub fn type_of(&self, expr: ExprId) -> TypeId {
        self.program.bodies.exprs[expr].ty
    }

    #[inline]
    pub fn kind_of(&self, ty: TypeId) -> Type {
        self.program.types[ty]
    }

    #[inline]
    pub fn numeric(&mut self, kind: ScalarKind, form: Form) -> TypeId {
        self.program.types.numeric(kind, form)
    }
}
