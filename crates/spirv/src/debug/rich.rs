//! The declarations of the rich form: functions, blocks, variables and inlined calls. Each is made when first needed.

use super::files::{Files, Place};
use crate::binary::{Id, Section, Words};
use crate::variables::Variables;
use crate::writer::Writer;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{
    Constant, Extents, Function, GlobalHome, GlobalId, LexicalScopeId, LexicalScopeKind, Local, LocalId, LocalKind,
    ResourceOrigin, SourceGlobal, SourceScopeId, TypeId,
};
use hlslc_source::{Span, Symbol};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, SourceLanguage, StorageClass};

pub(super) const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 4;
const IS_DEFINITION: u32 = 8;

/// The words that every instruction of the set starts with. The second is its id.
fn head(writer: &mut Writer, op: DebugOp) -> [u32; 4] {
    [writer.ty(TypeId::VOID), writer.binary.id(), writer.binary.import("NonSemantic.Shader.DebugInfo.100"), op as u32]
}

/// Writes an instruction of the set among the declarations.
pub(super) fn describe(writer: &mut Writer, op: DebugOp, operands: &[Id]) -> Id {
    let head = head(writer, op);
    writer.binary.descriptions.write_parts(Op::ExtInst, &[&head, operands]);
    head[1]
}

pub struct Rich<'a> {
    pub files: Files<'a>,
    pub extents: Extents,
    pub(super) unit: Id,
    /// `DebugInfoNone`, which stands for what is unknown.
    pub none: Id,
    /// The expressions for a value as it is, and for what a pointer points to.
    pub plain: Id,
    pub dereferenced: Id,
    pub(super) types: FxHashMap<(TypeId, bool), Id>,
    strings: FxHashMap<Symbol, Id>,
    scopes: SecondaryMap<LexicalScopeId, Id>,
    locals: SecondaryMap<LocalId, Id>,
    /// The variable of each global that has one.
    globals: SecondaryMap<GlobalId, Id>,
}

impl<'a> Rich<'a> {
    pub(super) fn new(writer: &mut Writer, files: Files<'a>) -> Self {
        const DEREFERENCE: u32 = 0;
        let [version, dwarf, language, dereference] =
            [100, 4, SourceLanguage::HLSL as u32, DEREFERENCE].map(|number| writer.binary.u32(number));
        let unit = describe(writer, DebugOp::DebugCompilationUnit, &[version, dwarf, files.main, language]);
        let dereference = describe(writer, DebugOp::DebugOperation, &[dereference]);
        Self {
            files,
            extents: writer.module.debug.extents.clone(),
            unit,
            none: describe(writer, DebugOp::DebugInfoNone, &[]),
            plain: describe(writer, DebugOp::DebugExpression, &[]),
            dereferenced: describe(writer, DebugOp::DebugExpression, &[dereference]),
            types: FxHashMap::default(),
            strings: FxHashMap::default(),
            scopes: SecondaryMap::new(),
            locals: SecondaryMap::new(),
            globals: SecondaryMap::new(),
        }
    }

    /// Writes an instruction of the set into a function.
    pub fn write(writer: &mut Writer, code: &mut Section, op: DebugOp, operands: &[Id]) {
        code.write_parts(Op::ExtInst, &[&head(writer, op), operands]);
    }

    pub(super) fn string(&mut self, writer: &mut Writer, text: Symbol) -> Id {
        *self.strings.entry(text).or_insert_with(|| writer.binary.string(writer.names.name(text)))
    }

    /// The three operands that say where something is declared.
    pub(super) fn position(&mut self, writer: &mut Writer, span: Span) -> [Id; 3] {
        let place = self.files.locate(writer, span).unwrap_or(Place { file: self.files.main, line: 1, column: 0 });
        [place.file, writer.binary.u32(place.line), writer.binary.u32(place.column)]
    }

    /// A `DebugFunction` or a `DebugLexicalBlock`.
    pub fn scope(&mut self, writer: &mut Writer, id: LexicalScopeId) -> Id {
        if self.scopes[id] != 0 {
            return self.scopes[id];
        }
        let info = &writer.module.debug;
        let [file, line, column] = self.position(writer, info.scopes[id].span);
        self.scopes[id] = match info.scopes[id].kind {
            LexicalScopeKind::Block { parent } => {
                let parent = self.scope(writer, parent);
                describe(writer, DebugOp::DebugLexicalBlock, &[file, line, column, parent])
            }
            LexicalScopeKind::Function { name, result } => {
                let flags = writer.binary.u32(IS_PUBLIC);
                let result = if result == TypeId::VOID { writer.ty(result) } else { self.ty(writer, result, false) };
                let mut signature = Words::from_slice(&[flags, result]);
                signature.extend(info.parameters(id).map(|parameter| self.ty(writer, parameter.ty, false)));
                let ty = describe(writer, DebugOp::DebugTypeFunction, &signature);
                let name = self.string(writer, name);
                describe(writer, DebugOp::DebugFunction, &[name, ty, file, line, column, self.unit, name, flags, line])
            }
        };
        self.scopes[id]
    }

    /// Says that a function is an entry point, and how it can be compiled again.
    pub fn entry_point(&mut self, writer: &mut Writer, function: Id) {
        let command = super::command_line(writer);
        let [compiler, command] =
            [concat!("hlslc ", env!("CARGO_PKG_VERSION")), &command].map(|text| writer.binary.string(text));
        describe(writer, DebugOp::DebugEntryPoint, &[function, self.unit, compiler, command]);
    }

    /// The `DebugInlinedAt` of a frame of `function`, unless it is the outermost. `known` has that function's so far.
    pub fn inlined_at(
        &mut self,
        writer: &mut Writer,
        function: &Function,
        frame: SourceScopeId,
        known: &mut SecondaryMap<SourceScopeId, Id>,
    ) -> Option<Id> {
        let (caller, call) = function.call_of(frame)?;
        if known[frame] == 0 {
            let (_, lexical) = function.shown_scopes(caller).next()?;
            let [_, line, _] = self.position(writer, call);
            let mut operands = Words::from_slice(&[line, self.scope(writer, lexical)]);
            operands.extend(self.inlined_at(writer, function, function.frame_of(caller), known));
            known[frame] = describe(writer, DebugOp::DebugInlinedAt, &operands);
        }
        Some(known[frame])
    }

    /// A `DebugLocalVariable`. The first call decides whether its matrices are described as arrays of rows.
    pub fn local(&mut self, writer: &mut Writer, id: LocalId, as_rows: bool) -> Id {
        if self.locals[id] != 0 {
            return self.locals[id];
        }
        let Local { name, span, ty, scope, kind } = writer.module.debug.locals[id];
        let mut operands = Words::from_slice(&[self.string(writer, name), self.ty(writer, ty, as_rows)]);
        operands.extend(self.position(writer, span));
        operands.extend([self.scope(writer, scope), writer.binary.u32(IS_LOCAL)]);
        if let LocalKind::Parameter(number) = kind {
            operands.push(writer.binary.u32(number));
        }
        self.locals[id] = describe(writer, DebugOp::DebugLocalVariable, &operands);
        self.locals[id]
    }

    /// Remembers the variables that the current entry point uses.
    pub fn note_globals(&mut self, writer: &Writer, variables: &Variables) {
        for global in writer.module.globals.keys() {
            // A specialisation constant is not a variable.
            if let Some(variable) = variables.in_use(global).filter(|it| it.class != StorageClass::Generic) {
                self.globals[global] = variable.id;
            }
        }
    }

    /// Describes the globals, and the locals that have no value anywhere.
    pub(super) fn finish(mut self, writer: &mut Writer) {
        let module = writer.module;
        for local in module.debug.locals.keys() {
            self.local(writer, local, false);
        }
        for (id, binding) in module.resources() {
            if matches!(binding.origin, ResourceOrigin::Block | ResourceOrigin::LooseUniforms) {
                let hlslc_ir::Global { name, span, ty, .. } = module.globals[id];
                self.global(writer, SourceGlobal { name, span, ty, home: GlobalHome::Global(id) });
            }
        }
        for &global in &module.debug.globals {
            if !matches!(global.home, GlobalHome::Member(_)) && self.files.locate(writer, global.span).is_some() {
                self.global(writer, global);
            }
        }
    }

    fn global(&mut self, writer: &mut Writer, SourceGlobal { name, span, ty, home }: SourceGlobal) {
        let module = writer.module;
        let variable = match home {
            GlobalHome::Global(global) if self.globals[global] != 0 => self.globals[global],
            // The validator takes only an `OpConstant`.
            GlobalHome::Constant(value)
                if let Some(&Constant::Scalar(bits)) = module.constants.get(value)
                    && matches!(ty, TypeId::I32 | TypeId::U32 | TypeId::F32) =>
            {
                writer.splat(ty, bits)
            }
            _ => self.none,
        };
        let name = self.string(writer, name);
        let mut operands =
            Words::from_slice(&[name, self.ty(writer, super::types::contents(&module.types, ty), false)]);
        operands.extend(self.position(writer, span));
        operands.extend([self.unit, name, variable, writer.binary.u32(IS_DEFINITION)]);
        describe(writer, DebugOp::DebugGlobalVariable, &operands);
    }
}
