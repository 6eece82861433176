//! The state that outlives one function.

use crate::Options;
use crate::error::Error;
use crate::types::TypeMap;
use crate::value::Scatter;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{FunctionId, GlobalId, RayData, SpirvNeeds, TypeId, Value};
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

/// What is known of the function that is called from outside. Each has its own copy of the shader's functions that it
/// calls, since those reach its statics, its streams and its payloads.
pub struct Root {
    pub function: FunctionId,
    /// It is a library's export, and not an entry point.
    pub is_export: bool,
    /// The author's function that an entry point's wrapper calls.
    pub entry_function: Option<sema::FunctionId>,
    pub callees: FxHashMap<sema::FunctionId, FunctionId>,
    /// The statics that are reached. One that is initialised on first use has a flag that says so.
    pub statics: FxHashMap<VariableId, Option<GlobalId>>,
    /// The statics that an export changes, with their first values.
    pub persistent: Vec<(GlobalId, Value)>,
    pub pending: Vec<Pending>,
    /// The vertex type and the outputs of each of a geometry shader's streams.
    pub streams: Vec<(TypeId, Rc<Scatter>)>,
    pub ray_data: FxHashMap<(RayData, TypeId), GlobalId>,
}

impl Root {
    pub fn new(function: FunctionId) -> Self {
        Self {
            function,
            is_export: false,
            entry_function: None,
            persistent: Vec::new(),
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
    /// The functions of the standard library so far, which all roots share.
    pub library: FxHashMap<sema::FunctionId, FunctionId>,
    /// For a static with a computed first value, the flag that says that it has been given that. All roots share it.
    pub ready_flags: FxHashMap<VariableId, GlobalId>,
    /// Of the entry point or export that is being lowered.
    pub spirv: SpirvNeeds,
    /// The globals that stand for SPIR-V built-ins, of those that it reaches.
    pub builtins: Vec<GlobalId>,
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
        Self {
            program,
            options,
            names,
            types: TypeMap::new(&program.types),
            homes: SecondaryMap::new(),
            root: Root::new(FunctionId::from_u32(0)),
            library: FxHashMap::default(),
            ready_flags: FxHashMap::default(),
            spirv: SpirvNeeds::default(),
            builtins: Vec::new(),
            reported: FxHashSet::default(),
            diagnostics,
        }
    }

    #[cold]
    pub fn fail(&mut self, span: Span, error: Error) {
        let diagnostic = error.at(span);
        // Code is lowered once for each entry point.
        if self.reported.insert(diagnostic.clone()) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn has_failed(&self) -> bool {
        !self.reported.is_empty()
    }

    pub fn name(&self, symbol: Symbol) -> String {
        self.names.name(symbol).into()
    }
}
