//! What one body, or one declaration, builds while it is checked.

use crate::declarations::Entity;
use crate::*;
use hlslc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

/// Something that code does to a declaration. It takes effect when the code is linked, or found to be reached.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    Call(FunctionId, Span),
    Write(VariableId),
    /// A variable is passed to a parameter that is not a plain copy.
    Alias {
        parameter: VariableId,
        argument: VariableId,
    },
    /// A static local is declared.
    StaticLocal(VariableId),
    /// A static constant is read that has no value yet.
    EarlyRead(VariableId),
}

/// The ids of the expressions and statements in a frame count from zero, and mean nothing outside it.
#[derive(Default)]
pub(crate) struct Frame {
    pub code: Bodies,
    /// Each stand-in for an expression of the program, such as a default argument, and that expression.
    pub imports: Vec<(ExprId, ExprId)>,
    pub initializers: Vec<(VariableId, ExprId)>,
    /// The initialisers of the locals that are `const`.
    pub constants: FxHashMap<VariableId, ExprId>,
    pub uses: Vec<Use>,
    /// The locals that the checker has made up. Only the frame of a body can have any.
    pub temporaries: Option<Vec<VariableId>>,
    pub locals: Locals,
    pub this: Option<VariableId>,
    /// The struct or enum defined last, which the declarators after it may have as their type.
    pub last_definition: Option<TypeId>,
    /// How many of the names so far depend on a template's arguments. If checking some syntax adds to this, that syntax
    /// depends on them too.
    pub dependent_names: u32,
}

impl Frame {
    #[inline]
    pub fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.code.exprs.push(Expr { kind, ty, span })
    }

    /// Drops the code, and keeps the memory for the next.
    pub fn clear(&mut self) {
        self.code.clear();
        self.imports.clear();
        self.initializers.clear();
        self.constants.clear();
        self.uses.clear();
        self.locals.truncate(0);
        self.this = None;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Local {
    pub name: Symbol,
    pub entity: Entity,
    /// Its type depends on a template's arguments.
    pub is_dependent: bool,
    /// Declared by a `for` loop before HLSL 2021, so it outlives the loop and may be declared again.
    pub is_leaked: bool,
    /// One more than the position of the local that this one hides, or 0.
    hides: u32,
}

/// The names declared in open blocks: a stack, with each name's innermost entry one index away.
#[derive(Default)]
pub(crate) struct Locals {
    stack: Vec<Local>,
    /// By symbol: one more than a position in the stack, or 0.
    innermost: Vec<u32>,
}

impl Locals {
    pub fn count(&self) -> usize {
        self.stack.len()
    }

    /// The innermost local called `name`, unless it lies below `floor`.
    #[inline]
    pub fn find(&self, name: Symbol, floor: usize) -> Option<&Local> {
        let above = *self.innermost.get(name.index())? as usize;
        (above > floor).then(|| &self.stack[above - 1])
    }

    pub fn push(&mut self, name: Symbol, entity: Entity, is_dependent: bool) {
        if self.innermost.len() <= name.index() {
            self.innermost.resize(name.index() + 256, 0);
        }
        let hides = std::mem::replace(&mut self.innermost[name.index()], self.stack.len() as u32 + 1);
        self.stack.push(Local { name, entity, is_dependent, is_leaked: false, hides });
    }

    pub fn innermost_first(&self) -> impl Iterator<Item = &Local> {
        self.stack.iter().rev()
    }

    /// Marks the locals above `floor` as those of a loop that has ended.
    pub fn leak(&mut self, floor: usize) {
        for local in &mut self.stack[floor..] {
            local.is_leaked = true;
        }
    }

    #[inline]
    pub fn truncate(&mut self, count: usize) {
        while self.stack.len() > count
            && let Some(local) = self.stack.pop()
        {
            self.innermost[local.name.index()] = local.hides;
        }
    }
}
