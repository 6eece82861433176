//! Checks functions: their signatures where they are declared, and their bodies when those are due.

use super::annotation::Site;
use crate::checker::Checker;
use crate::error::{Error, Warning};
use crate::scope::{Callable, Entity, ScopeId};
use crate::template::Instance;
use crate::*;
use hlslc_ir::{Op, Shape};
use hlslc_source::{Diagnostic, Severity, Span, Symbol, kw, operator};
use hlslc_syntax::{self as ast, Ident, Modifiers};

#[derive(Clone)]
pub(crate) struct FunctionState {
    /// The definition once there is one, and until then the first declaration.
    pub syntax: ast::Id<ast::Function>,
    /// Where the names in the body are looked up.
    pub scope: ScopeId,
    /// The template from which the body is to come.
    pub instance: Option<Instance>,
    /// The use that asked for the body, if it is checked only on demand.
    pub origin: Span,
    /// How many instantiations led to that use.
    pub depth: u32,
    pub is_const: bool,
    /// The result is `auto`, and no `return` has been seen yet.
    pub deduces_result: bool,
    pub is_checked: bool,
}

pub(crate) fn is_operator(name: Symbol) -> bool {
    (operator::Plus..=operator::Subscript).contains(&name)
}

impl Checker<'_> {
    pub fn function_declaration(&mut self, id: ast::Id<ast::Function>) {
        let name = self.tree[id].name;
        if self.context.function.is_some() {
            // A prototype in a function repeats what is declared outside it.
            if self.tree[id].body.is_some() {
                self.report(name.ident.span, Error::LocalFunction);
            }
            return;
        }
        match name.path.map_or(Some(None), |path| self.qualifier(self.tree[path], None)) {
            Some(Some(home)) => self.within(home, |checker| checker.define_outside(id, home)),
            Some(None) => self.declare_function(id),
            None => {}
        }
    }

    fn declare_function(&mut self, syntax: ast::Id<ast::Function>) {
        let (name, scope) = (self.tree[syntax].name.ident, self.context.scope);
        let this = self.this_type(syntax, scope);
        self.check_operator(name, this.is_some());
        let declared = self.signature(syntax, this);
        match self.earlier_declaration(scope, declared) {
            Some(earlier) => self.redeclare(earlier, declared),
            None => {
                self.add_overload(scope, name, Callable::Function(declared));
                self.note(name, Item::Function(declared), true);
                self.schedule(declared);
            }
        }
    }

    /// `void S::f() {}`, where `home` is the scope of `S`.
    pub fn define_outside(&mut self, syntax: ast::Id<ast::Function>, home: ScopeId) {
        let name = self.tree[syntax].name.ident;
        let declared = self.signature(syntax, None);
        match self.earlier_declaration(home, declared) {
            Some(earlier) => self.redeclare(earlier, declared),
            None => self.report(name.span, Error::NoMatchingDeclaration(name.symbol)),
        }
    }

    /// The type of `this` in a function that is declared in `scope`.
    pub fn this_type(&self, syntax: ast::Id<ast::Function>, scope: ScopeId) -> Option<TypeId> {
        let is_static = self.tree[self.tree[syntax].result].modifiers.contains(Modifiers::STATIC);
        self.scopes[scope].structure.filter(|_| !is_static).map(|id| self.structs[id].ty)
    }

    pub fn check_operator(&mut self, name: Ident, is_method: bool) {
        if !is_method && is_operator(name.symbol) {
            self.report(name.span, Error::OperatorNotMember);
        }
    }

    pub fn add_overload(&mut self, scope: ScopeId, name: Ident, callable: Callable) {
        match self.scopes.overloads_in(scope, name.symbol) {
            Ok(set) => self.scopes.overloads[set].push(callable),
            Err(earlier) => self.report_redefinition(name, earlier),
        }
    }

    /// A function with its parameters and result, and no body yet.
    pub fn signature(&mut self, id: ast::Id<ast::Function>, this: Option<TypeId>) -> FunctionId {
        let syntax = self.tree[id];
        let name = syntax.name.ident;
        let mut parameters = Vec::with_capacity(syntax.params.len() + usize::from(this.is_some()));
        if let Some(ty) = this {
            let (passing, is_modified) = match self.kind_of(ty) {
                Type::Object(object) if matches!(object.kind.shape(), Shape::RayQuery) => (Passing::Reference, true),
                Type::Object(_) if self.changes_object(syntax) => (Passing::Reference, true),
                Type::Object(_) => (Passing::In, false),
                _ => (Passing::Reference, false),
            };
            let this = Variable::new(Ident { symbol: kw::This, span: name.span }, ty, Storage::Parameter(passing));
            parameters.push(self.program.variables.push(Variable { is_const: syntax.is_const, is_modified, ..this }));
        }
        let mut has_default = false;
        for parameter in syntax.params {
            let parameter = self.tree[parameter];
            if has_default && parameter.init.is_none() && self.scopes.get(self.context.scope, name.symbol).is_none() {
                self.report(parameter.name.ident.span, Error::DefaultMissing);
            }
            has_default = parameter.init.is_some();
            parameters.push(self.parameter(parameter));
        }
        let modifiers = self.tree[syntax.result].modifiers;
        let deduces_result = matches!(self.tree[syntax.result].kind, ast::TypeSpecKind::Auto);
        let mut result = if deduces_result { TypeId::ERROR.into() } else { self.resolve_type(syntax.result) };
        if matches!(self.kind_of(result.ty), Type::Text | Type::Array(_, None)) {
            self.report(name.span, Error::InvalidVariableType(result.ty, "a function's result"));
            result.ty = TypeId::ERROR;
        }
        let annotations =
            self.annotations_of(Site::Function, (syntax.result, result), syntax.annotations, syntax.attributes);
        let alias = annotations.attributes.get(AttributeKind::Alias).and_then(|alias| alias.text(0)).map(|alias| {
            let op = self.names.name(alias).strip_prefix("__builtin_hlsl_").and_then(Op::from_name);
            op.expect("a stdlib alias names an op")
        });
        let scope = &self.scopes[self.context.scope];
        let is_internal = modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE)
            || scope.is_instance
            || scope.is_library
            || scope.structure.is_some();
        let is_exported_by_default =
            self.options.exports_by_default && !is_internal && !annotations.attributes.has(AttributeKind::Shader);
        self.functions.push(FunctionState {
            syntax: id,
            scope: self.context.scope,
            instance: None,
            origin: Span::NONE,
            depth: 0,
            is_const: syntax.is_const,
            deduces_result,
            is_checked: false,
        });
        self.program.functions.push(Function {
            name: name.symbol,
            owners: self.scopes.path(self.context.scope),
            span: name.span,
            parameters,
            has_this: this.is_some(),
            result: result.ty,
            annotations,
            body: None,
            alias,
            is_library: self.context.is_library,
            is_exported: modifiers.contains(Modifiers::EXPORT) || is_exported_by_default,
        })
    }

    /// Whether a stdlib method has the attribute `reference` and no result that it could be about.
    fn changes_object(&self, method: ast::Function) -> bool {
        let is_reference =
            |attribute: &ast::Attribute| self.names.name(attribute.name.symbol) == AttributeKind::Reference.name();
        matches!(self.tree[method.result].kind, ast::TypeSpecKind::Void)
            && self.tree[method.attributes].iter().any(is_reference)
    }

    /// Whether two functions take the same arguments in the same way.
    pub fn same_parameters(&self, one: FunctionId, other: FunctionId) -> bool {
        let key = |function: FunctionId| {
            self.program.functions[function].written_parameters().iter().map(|&id| {
                let Variable { ty, storage, .. } = self.program.variables[id];
                (ty, storage)
            })
        };
        self.functions[one].is_const == self.functions[other].is_const && key(one).eq(key(other))
    }

    fn earlier_declaration(&self, scope: ScopeId, declared: FunctionId) -> Option<FunctionId> {
        let Entity::Functions(set) = self.scopes.get(scope, self.program.functions[declared].name)? else {
            return None;
        };
        self.scopes.overloads[set].iter().find_map(|&callable| match callable {
            Callable::Function(earlier) if self.same_parameters(earlier, declared) => Some(earlier),
            _ => None,
        })
    }

    /// Moves what `later` says into `earlier`, which calls may refer to already.
    pub fn redeclare(&mut self, earlier: FunctionId, later: FunctionId) {
        let new = self.program.functions[later].clone();
        let FunctionState { syntax, scope, .. } = self.functions[later];
        let is_definition = self.tree[syntax].body.is_some();
        let Function { result, span, .. } = self.program.functions[earlier];
        self.note(self.tree[syntax].name.ident, Item::Function(earlier), true);
        let is_poisoned = new.parameters.iter().any(|&id| self.program.variables[id].ty == TypeId::ERROR);
        if is_poisoned || [result, new.result].contains(&TypeId::ERROR) && result != new.result {
            return;
        }
        if result != new.result {
            return self.report(new.span, Error::ResultDiffers);
        }
        let state = &self.functions[earlier];
        // A body that comes from a template gives way to a specialisation.
        if is_definition && !self.scopes[state.scope].is_instance && self.tree[state.syntax].body.is_some() {
            return self.report_redefinition_of(Ident { symbol: new.name, span: new.span }, span);
        }
        let function = &mut self.program.functions[earlier];
        for (&old, &new) in function.written_parameters().iter().zip(new.written_parameters()) {
            let mut variable = self.program.variables[if is_definition { new } else { old }].clone();
            variable.initializer = self.program.variables[new].initializer.or(self.program.variables[old].initializer);
            self.program.variables[old] = variable;
        }
        function.is_exported |= new.is_exported;
        let mut other = new.annotations;
        if is_definition {
            function.span = new.span;
            std::mem::swap(&mut function.annotations, &mut other);
        }
        function.annotations.attributes.0.append(&mut other.attributes.0);
        function.annotations.semantic = function.annotations.semantic.or(other.semantic);
        if is_definition {
            let state = &mut self.functions[earlier];
            (state.syntax, state.scope, state.instance) = (syntax, scope, None);
            self.schedule(earlier);
        }
    }

    /// Checks the body now, or notes when to.
    fn schedule(&mut self, function: FunctionId) {
        let is_in_open_struct = self.owner().is_some_and(|owner| !self.program.types.structs[owner].is_complete);
        match self.scopes[self.context.scope].is_instance {
            true => {}
            false if is_in_open_struct => self.open_methods.push(function),
            false => self.check_body(function),
        }
    }

    /// Checks the body, if there is one and that has not been done.
    pub fn check_body(&mut self, id: FunctionId) {
        if self.functions[id].is_checked {
            return;
        }
        self.adopt_template_definition(id);
        let FunctionState { syntax, scope, origin, depth, .. } = self.functions[id];
        let syntax = self.tree[syntax];
        let Some(block) = syntax.body else { return };
        self.functions[id].is_checked = true;
        self.within(scope, |checker| {
            (checker.context.function, checker.context.origin, checker.context.depth) = (Some(id), origin, depth);
            let failures = checker.failures;
            checker.declare_parameters(id, syntax);
            let span = checker.tree[block].span;
            let body = checker.gather(span, |checker| checker.block_contents(block));
            let function = &mut checker.program.functions[id];
            function.body = Some(body);
            if std::mem::take(&mut checker.functions[id].deduces_result) {
                function.result = TypeId::VOID;
            }
            let Function { name, result, is_library, .. } = *function;
            checker.require_complete(result, syntax.name.ident.span);
            let needs_value = ![TypeId::VOID, TypeId::ERROR].contains(&result) && !is_library;
            if needs_value && checker.failures == failures && checker.program.bodies.can_complete(body) {
                checker.report_missing_return(name, Span::new(span.end() - 1, span.end()));
            }
        });
    }

    fn declare_parameters(&mut self, id: FunctionId, syntax: ast::Function) {
        let has_this = self.program.functions[id].has_this;
        self.context.this = self.program.functions[id].parameters.first().copied().filter(|_| has_this);
        for (index, parameter) in syntax.params.into_iter().enumerate() {
            let variable = self.program.functions[id].written_parameters()[index];
            let name = self.tree[parameter].name.ident;
            self.program.variables[variable].name = name.symbol;
            self.program.variables[variable].ty =
                self.storable(self.program.variables[variable].ty, name, Site::Parameter);
            self.declare(name, Entity::Variable(variable));
        }
    }

    /// An error by default, which `-Wno-return-type` turns off like a warning.
    fn report_missing_return(&mut self, name: Symbol, span: Span) {
        let warning = Warning::MissingReturn(name);
        let diagnostic = Diagnostic::warning(span, warning.group(), warning.message(&self.describer()));
        self.diagnostics.push(Diagnostic { severity: Severity::Error, ..diagnostic });
    }
}
