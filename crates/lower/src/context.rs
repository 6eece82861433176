//! The state that outlives one function.

use crate::Options;
use crate::error::Error;
use crate::types::TypeMap;
use crate::value::Scatter;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{
    FunctionId, GlobalId, Op, Partitioning, RayData, Restrictions, ShaderModel, SpirvNeeds, Stage, Target, TypeId,
    Value,
};
use hlslc_sema::{self as sema, Program, VariableId};
use hlslc_source::{Diagnostic, Interner, Span, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Where a variable that is not local lives.
#[derive(Clone)]
pub enum Home {
    Constant(Value),
    Global(GlobalId),
    /// In a `cbuffer`, `tbuffer` or `$Globals`.
    Member(GlobalId, u32),
    /// A struct whose resources are globals of their own.
    Scattered(Rc<Scatter>),
}

/// What is known of the function that is called from outside. Each has its own copy of all that it calls, so the
/// stage is known wherever code is lowered.
pub struct Root {
    pub function: FunctionId,
    /// Absent for a library's export.
    pub stage: Option<Stage>,
    /// Threads run in groups, or may.
    pub has_group: bool,
    pub partitioning: Option<Partitioning>,
    pub callees: FxHashMap<sema::FunctionId, FunctionId>,
    /// The statics that are reached. A static local that is initialised on first use has a flag that says so.
    pub statics: FxHashMap<VariableId, Option<GlobalId>>,
    /// The statics that an export changes, with their first values.
    pub persistent: Vec<(GlobalId, Value)>,
    pub pending: Vec<Pending>,
    /// The vertex type and the outputs of each of a geometry shader's streams.
    pub streams: Vec<(TypeId, Rc<Scatter>)>,
    pub ray_data: FxHashMap<(RayData, TypeId), GlobalId>,
}

impl Root {
    pub fn new(function: FunctionId, stage: Option<Stage>) -> Self {
        Self {
            function,
            stage,
            has_group: stage.is_none_or(Stage::has_group),
            persistent: Vec::new(),
            partitioning: None,
            callees: FxHashMap::default(),
            statics: FxHashMap::default(),
            pending: Vec::new(),
            streams: Vec::new(),
            ray_data: FxHashMap::default(),
        }
    }
}

/// Code that is reached and not yet lowered. A list keeps long chains of calls off the stack.
pub enum Pending {
    Function(sema::FunctionId, FunctionId),
    Initializer(VariableId),
}

pub struct Context<'a> {
    pub program: &'a Program,
    pub options: Options,
    pub names: &'a mut Interner,
    pub types: TypeMap<'a>,
    pub homes: SecondaryMap<VariableId, Option<Home>>,
    pub root: Root,
    /// Of the entry point or export that is being lowered.
    pub restrictions: Restrictions,
    pub spirv: SpirvNeeds,
    pub applied_decorations: Vec<Span>,
    /// The globals that stand for SPIR-V built-ins, of those that it reaches.
    pub builtins: Vec<GlobalId>,
    /// Some code evaluates an input somewhere else than the pixel's centre, so values must be traceable to inputs.
    pub traces_inputs: bool,
    reported: FxHashSet<Diagnostic>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Context<'a> {
    pub fn new(
        program: &'a Program,
        options: Options,
        names: &'a mut Interner,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let mut aliases = program.functions.values().filter_map(|function| function.alias);
        Self {
            program,
            options,
            names,
            types: TypeMap::new(&program.types),
            homes: SecondaryMap::new(),
            root: Root::new(FunctionId::from_u32(0), None),
            restrictions: Restrictions::default(),
            spirv: SpirvNeeds::default(),
            builtins: Vec::new(),
            applied_decorations: Vec::new(),
            traces_inputs: aliases.any(crate::body::takes_input),
            reported: FxHashSet::default(),
            diagnostics,
        }
    }

    #[cold]
    pub fn fail(&mut self, span: Span, error: Error) {
        let diagnostic = error.at(span);
        // Code is lowered once for each entry point and for each place where it is expanded.
        if self.reported.insert(diagnostic.clone()) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Makes `error` count if an `op` with this span survives optimisation.
    pub fn restrict(&mut self, op: Op, span: Span, error: Error) {
        self.restrictions.insert((op, span), error.at(span));
    }

    pub fn has_failed(&self) -> bool {
        !self.reported.is_empty()
    }

    pub fn name(&self, symbol: Symbol) -> String {
        self.names.name(symbol).into()
    }

    pub fn is_dxil(&self) -> bool {
        self.options.target == Target::Dxil
    }

    /// The error for `what` if the profile is older than model 6.`minor`. Vulkan has capabilities instead.
    pub fn lacks_model(&self, minor: u8, what: &str) -> Option<Error> {
        let model = ShaderModel { major: 6, minor };
        (self.is_dxil() && self.options.profile.model < model).then(|| Error::NeedsModel { what: what.into(), model })
    }
}
