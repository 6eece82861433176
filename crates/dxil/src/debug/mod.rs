//! Describes the source in LLVM's metadata, and ties the code to that description.

mod code;
mod types;

use crate::scalars::stored;
use crate::shader::Shader;
use crate::write::scalar_constant;
use code::Annotator;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use hlslc_bitcode::{Declaration, Metadata, Module as Llvm, Value};
use hlslc_ir::{
    Extents, GlobalHome, LexicalScopeId, LexicalScopeKind, LocalId, LocalKind, Module, SourceGlobal, SourceScopeId,
    Storage, Type, TypeId,
};
use hlslc_source::{FileKind, Interner, SourceMap, Span};
use rustc_hash::FxHashMap;

/// Adds the compile unit of `main_file`, and all that is in it.
pub fn describe(
    llvm: &mut Llvm,
    shader: &Shader,
    module: &Module,
    names: &Interner,
    sources: &SourceMap,
    main_file: &str,
) {
    let main_file = llvm.debug_file(main_file);
    let mut describer = Describer {
        llvm,
        module,
        names,
        sources,
        extents: module.debug.extents.clone(),
        main_file,
        files: FxHashMap::default(),
        types: SecondaryMap::new(),
        scopes: PrimaryMap::new(),
        scopes_in_other_files: FxHashMap::default(),
        locals: PrimaryMap::new(),
    };
    let traces = || shader.all_functions().filter_map(|function| Some((function.value, function.trace.as_ref()?)));
    let lexical = |function| module.functions[function].source_scopes[SourceScopeId::OUTERMOST].lexical;
    let code = traces().filter_map(|(value, trace)| Some((lexical(trace.function)?, value))).collect();
    let functions = describer.scopes_and_locals(&code);
    let globals: Vec<_> = module.debug.globals.iter().filter_map(|&global| describer.global(global)).collect();
    describer.llvm.set_compile_unit(main_file, concat!("hlslc ", env!("CARGO_PKG_VERSION")), &functions, &globals);

    let intrinsics = describer.llvm.debug_intrinsics();
    for (_, trace) in traces() {
        Annotator::annotate(&mut describer, intrinsics, trace);
    }
}

#[derive(Clone, Copy)]
struct Place {
    file: Metadata,
    line: u32,
    column: u32,
}

struct Describer<'a> {
    llvm: &'a mut Llvm,
    module: &'a Module,
    names: &'a Interner,
    sources: &'a SourceMap,
    extents: Extents,
    main_file: Metadata,
    files: FxHashMap<&'a str, Metadata>,
    types: SecondaryMap<TypeId, Option<Metadata>>,
    /// Each with its file.
    scopes: PrimaryMap<LexicalScopeId, (Metadata, Metadata)>,
    /// By scope and file.
    scopes_in_other_files: FxHashMap<(LexicalScopeId, Metadata), Metadata>,
    locals: PrimaryMap<LocalId, Metadata>,
}

impl Describer<'_> {
    /// Where `span` starts, unless it is in the standard library.
    fn locate(&mut self, span: Span) -> Option<Place> {
        let place = self.sources.location(span).filter(|place| self.sources.file(place.file).kind == FileKind::User)?;
        let file = *self.files.entry(place.file_name).or_insert_with(|| self.llvm.debug_file(place.file_name));
        Some(Place { file, line: place.line, column: place.column })
    }

    fn place_or_nowhere(&mut self, span: Span) -> Place {
        self.locate(span).unwrap_or(Place { file: Metadata::NULL, line: 0, column: 0 })
    }

    fn declaration<'n>(&mut self, name: &'n str, span: Span) -> Declaration<'n> {
        let Place { file, line, .. } = self.place_or_nowhere(span);
        Declaration { name, file, line }
    }

    /// Gives the functions. `code` has those that were not only inlined.
    fn scopes_and_locals(&mut self, code: &FxHashMap<LexicalScopeId, Value>) -> Vec<Metadata> {
        let info = &self.module.debug;
        let mut functions = Vec::new();
        let mut function_of = PrimaryMap::<LexicalScopeId, usize>::new();
        for (id, scope) in &info.scopes {
            let Place { file, line, column } = self.place_or_nowhere(scope.span);
            let described = match scope.kind {
                LexicalScopeKind::Function { name, result } => {
                    let types = [result].into_iter().chain(info.parameters(id).map(|parameter| parameter.ty));
                    let signature: Vec<_> = types.map(|ty| self.ty(ty)).collect();
                    let declaration = Declaration { name: self.names.name(name), file, line };
                    let function = self.llvm.debug_function(declaration, &signature, code.get(&id).copied());
                    function_of.push(functions.len());
                    functions.push((function, Vec::new()));
                    function
                }
                LexicalScopeKind::Block { parent } => {
                    function_of.push(function_of[parent]);
                    self.llvm.debug_block(self.scopes[parent].0, file, line, column)
                }
            };
            self.scopes.push((described, file));
        }
        for local in info.locals.values() {
            // PIX lists a variable with this prefix among the globals.
            let prefix = if local.kind == LocalKind::Static { "global." } else { "" };
            let name = [prefix, self.names.name(local.name)].concat();
            let declaration = self.declaration(&name, local.span);
            let ty = self.ty(local.ty);
            let parameter = if let LocalKind::Parameter(number) = local.kind { Some(number) } else { None };
            let described = self.llvm.debug_local(declaration, self.scopes[local.scope].0, ty, parameter);
            functions[function_of[local.scope]].1.push(described);
            self.locals.push(described);
        }
        for (function, variables) in &functions {
            self.llvm.set_debug_variables(*function, variables);
        }
        functions.into_iter().map(|(function, _)| function).collect()
    }

    /// A location has no file but its scope's. LLVM has `DILexicalBlockFile` for this, which RenderDoc does not know.
    fn scope_in_file(&mut self, id: LexicalScopeId, Place { file, line, column }: Place) -> Metadata {
        let (scope, own_file) = self.scopes[id];
        if file == own_file {
            return scope;
        }
        *self
            .scopes_in_other_files
            .entry((id, file))
            .or_insert_with(|| self.llvm.debug_block(scope, file, line, column))
    }

    fn global(&mut self, SourceGlobal { name, span, ty, home }: SourceGlobal) -> Option<Metadata> {
        let module = self.module;
        let Place { file, line, .. } = self.locate(span)?;
        let is_static = match home {
            GlobalHome::Global(global) => matches!(module.globals[global].storage, Storage::Private),
            GlobalHome::Constant(_) => true,
            GlobalHome::Member(_) | GlobalHome::Nowhere => false,
        };
        let value = match (home, module.types[ty]) {
            (GlobalHome::Constant(value), Type::Scalar(scalar)) => {
                module.constants.bits(value).map(|bits| scalar_constant(self.llvm, stored(scalar), bits))
            }
            _ => None,
        };
        let ty = self.ty(ty);
        Some(self.llvm.debug_global(Declaration { name: self.names.name(name), file, line }, ty, is_static, value))
    }
}
