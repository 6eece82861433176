//! What every part of checking does with a [`Context`]: move it, report through it, and ask it for types.

use super::{Context, Entity, Environment, ScopeId, Surroundings};
use crate::describe::Names;
use crate::error::{Error, Warning};
use crate::overload::Choices;
use crate::*;
use hlslc_source::{Diagnostic, Interner, LanguageVersion, Severity, Span, Symbol};
use hlslc_syntax::Tree;

/// The most structs and arrays inside one another, so that every stage may walk a type by recursion.
const TYPE_DEPTH_LIMIT: u32 = 128;

#[derive(Clone, Default)]
pub(super) struct Failures {
    /// How many errors there have been, with those of the trials that are under way.
    count: usize,
    /// One chain of types may pass the limit on nesting many times.
    has_reported_depth: bool,
    /// A limit on templates has been passed, so nothing more is instantiated, and further errors would mislead.
    pub is_exhausted: bool,
}

impl<'a> Context<'_, 'a> {
    /// The same view, for a part of the work that may move it.
    #[inline]
    pub fn fork(&mut self) -> Context<'_, 'a> {
        Context { inputs: self.inputs, db: self.db, env: self.env }
    }

    /// The view from another declaration, which is needed here. Errors in it are reported even during a trial.
    pub(super) fn within(&mut self, surroundings: Surroundings) -> Context<'_, 'a> {
        let Surroundings { scope, position } = surroundings;
        let is_library = self.scopes[scope].is_library;
        let point = self.env.point.max(position);
        let env = Environment { scope, position, point, is_library, is_trial: false, ..self.env };
        Context { inputs: self.inputs, db: self.db, env }
    }

    /// Runs `work` with its errors unreported, and gives its result if there were none. C++ calls this SFINAE.
    pub fn trial<T>(&mut self, work: impl FnOnce(Context<'_, 'a>) -> Option<T>) -> Option<T> {
        let before = self.failure_count();
        let mut cx = self.fork();
        cx.env.is_trial = true;
        let result = work(cx);
        let after = std::mem::replace(&mut self.db.failures.count, before);
        result.filter(|_| after == before)
    }

    pub(super) fn surroundings(&self) -> Surroundings {
        Surroundings { scope: self.env.scope, position: self.env.position }
    }

    #[inline]
    pub fn options(&self) -> &'a Options {
        self.inputs.options
    }

    #[inline]
    pub fn tree(&self) -> &Tree {
        self.inputs.tree
    }

    #[inline]
    pub fn names(&self) -> &Interner {
        self.inputs.names
    }

    /// The rules in force: the stdlib is always HLSL 2021.
    pub fn language(&self) -> LanguageVersion {
        if self.env.is_library { LanguageVersion::V2021 } else { self.options().language }
    }

    pub fn describer(&self) -> Names<'_> {
        Names { types: &self.program.types, interner: self.names() }
    }

    /// A number that grows with each error, so that a caller can tell whether some work has failed.
    pub fn failure_count(&self) -> usize {
        self.failures.count
    }

    /// Counts an error that the parser has reported.
    pub fn count_syntax_error(&mut self) {
        self.db.failures.count += 1;
    }

    #[cold]
    pub fn report(&mut self, span: Span, error: Error) {
        self.report_with(span, error, |diagnostic| diagnostic);
    }

    /// Reports an error to which `explain` adds notes or help.
    #[cold]
    pub fn report_with(&mut self, span: Span, error: Error, explain: impl FnOnce(Diagnostic) -> Diagnostic) {
        self.db.failures.count += 1;
        if self.env.is_trial || self.failures.is_exhausted || error.follows_another() {
            return;
        }
        let origin = self.env.origin;
        let message = error.message(&self.describer());
        let diagnostic = if self.env.is_library {
            Diagnostic::error(origin.or(span), message).with_note(span, "in the standard library")
        } else if origin.is_none() {
            Diagnostic::error(span, message)
        } else {
            Diagnostic::error(span, message).with_note(origin, "in the instantiation requested here")
        };
        let mut diagnostic = explain(diagnostic.with_code(error.code()));
        // The library is no file that the author could open, so its functions are quoted instead.
        let sources = &self.inputs.sources;
        for note in diagnostic.notes.iter_mut().filter(|note| sources.is_stdlib(note.span)) {
            if let Some(place) = sources.resolve(std::mem::replace(&mut note.span, Span::NONE)) {
                note.message += &format!(": {}", hlslc_stdlib::head(&sources.file(place.file).text));
            }
        }
        if let Some(help) = error.help(&self.program.types) {
            diagnostic.help = Some(help.to_owned());
        }
        self.inputs.diagnostics.push(diagnostic);
    }

    #[cold]
    pub fn report_missing_entry_point(&mut self, name: &str) {
        let written = self.program.functions.values().filter(|function| !function.is_library && !function.has_this);
        let written: Vec<_> = written.map(|function| (self.names().name(function.name), function)).collect();
        // Failing a likeness of names, a semantic or an attribute marks a shader.
        let is_shader = |function: &Function| {
            function.annotations.semantic.is_some() || function.annotations.attributes.has(AttributeKind::NumThreads)
        };
        let shader = written.iter().find(|(_, function)| is_shader(function)).map(|pair| pair.0);
        let likely = hlslc_source::nearest(name, written.iter().map(|pair| pair.0)).or(shader);
        let help = likely.map(|likely| format!("did you mean '-E {likely}'?"));
        self.report_with(Span::NONE, Error::EntryPointMissing(name.to_owned()), |error| Diagnostic { help, ..error });
    }

    #[cold]
    pub fn warn(&mut self, span: Span, warning: Warning) {
        self.warn_as(Severity::Warning, span, warning);
    }

    #[cold]
    pub fn warn_outside_macros(&mut self, span: Span, warning: Warning) {
        if self.inputs.sources.expansion(span).is_none() {
            self.warn(span, warning);
        }
    }

    /// With the severity of an error, a warning stops the compilation unless `-Wno-` turns it off.
    #[cold]
    pub fn warn_as(&mut self, severity: Severity, span: Span, warning: Warning) {
        if !self.env.is_trial && !self.env.is_library {
            let diagnostic = Diagnostic::warning(span, warning.group(), warning.message(&self.describer()));
            self.inputs.diagnostics.push(Diagnostic { severity, ..diagnostic });
        }
    }

    /// Where to record what names stand for, if an editor wants to know.
    #[inline]
    pub fn index(&mut self) -> Option<&mut Index> {
        if self.options().records_index && !self.env.is_library { Some(&mut self.db.program.index) } else { None }
    }

    /// The overloads that earlier calls have chosen.
    pub fn choices(&mut self) -> &mut Choices {
        &mut self.db.choices
    }

    pub fn attribute_kind(&mut self, namespace: Option<Symbol>, name: Symbol) -> Option<AttributeKind> {
        let names = &*self.inputs.names;
        let find = || AttributeKind::find(namespace.map(|namespace| names.name(namespace)), names.name(name));
        *self.db.attribute_kinds.entry((namespace, name)).or_insert_with(find)
    }

    #[inline]
    pub fn kind_of(&self, ty: TypeId) -> Type {
        self.program.types[ty]
    }

    #[inline]
    pub fn intern(&mut self, ty: Type) -> TypeId {
        self.db.program.types.intern(ty)
    }

    #[inline]
    pub fn numeric(&mut self, kind: ScalarKind, form: Form) -> TypeId {
        self.db.program.types.numeric(kind, form)
    }

    pub fn spirv_type(&mut self, opcode: u32, layout: Option<(u32, u32)>, operands: Vec<TypeId>) -> TypeId {
        let id = *self.db.spirv_types.entry((opcode, layout, operands.clone())).or_insert_with(|| {
            self.db.program.types.spirv.push(SpirvType { opcode, layout, operands, attributes: Attributes::default() })
        });
        self.intern(Type::Spirv(id))
    }

    /// Notes the capabilities and extensions that an alias says its SPIR-V type needs.
    pub fn require_for_spirv_type(&mut self, id: SpirvTypeId, mut needs: Attributes) {
        self.db.program.types.spirv[id].attributes.0.append(&mut needs.0);
    }

    /// A struct whose only member is the constant `value`, as a type trait gives.
    pub fn truth_type(&mut self, name: hlslc_syntax::Ident, value: bool) -> TypeId {
        let id = self.new_struct(name, ScopeId::LIBRARY);
        self.close_struct(id);
        let member = self.inputs.names.intern("value");
        self.db.scopes.bind(self.db.structs[id].scope, member, Entity::Constant(TypeId::BOOL, value.into()));
        self.structs[id].ty
    }

    /// What `__decltype` gives for the name of a function: a type of which there are no values.
    pub fn function_type(&mut self, name: hlslc_syntax::Ident) -> TypeId {
        let id = self.new_struct(name, ScopeId::LIBRARY);
        self.structs[id].ty
    }

    /// Whether another struct or array may go around `ty`.
    pub fn can_nest(&mut self, ty: TypeId, span: Span) -> bool {
        if self.program.types.depth(ty) < TYPE_DEPTH_LIMIT {
            return true;
        }
        if self.env.is_trial || !self.failures.has_reported_depth {
            self.report(span, Error::TypeTooDeep(TYPE_DEPTH_LIMIT));
        }
        self.db.failures.has_reported_depth |= !self.env.is_trial;
        false
    }

    /// Whether values of `ty` can exist here. An instance of a template gets its members by being asked this.
    #[inline]
    pub fn is_complete(&mut self, ty: TypeId, span: Span) -> bool {
        let Type::Struct(id) = self.kind_of(self.program.types.innermost(ty)) else { return true };
        self.instantiate_struct(id, span);
        self.program.types.structs[id].is_complete && self.structs[id].defined_at <= Some(self.env.point)
    }

    /// The same, with an error if they cannot.
    #[inline]
    pub fn require_complete(&mut self, ty: TypeId, span: Span) -> bool {
        let is_complete = self.is_complete(ty, span);
        if !is_complete {
            self.report(span, Error::Incomplete(ty));
        }
        is_complete
    }
}
