//! Declares functions: their signatures, and which declarations are of one function.

use super::Declarer;
use crate::declarations::{Callable, Context, Entity, FunctionSource, ScopeId};
use crate::error::Error;
use crate::expression::is_operator;
use crate::resolver::{Resolver, Search, Site};
use crate::*;
use hlslc_ir::{Op, Shape};
use hlslc_source::kw;
use hlslc_syntax::{self as ast, Ident, Modifiers};

impl Context<'_, '_> {
    /// The type of `this` in a function that is declared in `scope`.
    pub(in crate::declarations) fn this_type(&self, syntax: ast::Id<ast::Function>, scope: ScopeId) -> Option<TypeId> {
        let owner = self.scopes[scope].structure?;
        let is_static = self.tree()[self.tree()[syntax].result].modifiers.contains(Modifiers::STATIC);
        if is_static { None } else { Some(self.structs[owner].ty) }
    }

    /// Whether two functions take the same arguments in the same way.
    pub(super) fn same_parameters(&self, one: FunctionId, other: FunctionId) -> bool {
        let key = |function: FunctionId| {
            self.program.functions[function].written_parameters().iter().map(|&id| {
                let Variable { ty, storage, .. } = self.program.variables[id];
                (ty, storage)
            })
        };
        self.functions[one].is_const == self.functions[other].is_const && key(one).eq(key(other))
    }
}

impl Declarer<'_, '_> {
    pub(super) fn function_declaration(&mut self, syntax: ast::Id<ast::Function>) {
        let name = self.cx.tree()[syntax].name;
        match self.resolver().scope_of_declaration(name) {
            Some(Search::In(owner_scope)) => self.inside(owner_scope).define_outside(syntax, owner_scope),
            Some(Search::Outwards) => self.declare_function(syntax),
            None => {}
        }
    }

    fn declare_function(&mut self, syntax: ast::Id<ast::Function>) {
        let name = self.cx.tree()[syntax].name.ident;
        let this = self.cx.this_type(syntax, self.cx.env.scope);
        self.check_operator(name, this.is_some());
        let declared = self.signature(syntax, this);
        match self.earlier_declaration(self.cx.env.scope, declared) {
            Some(earlier) if self.is_inherited(earlier) => {
                self.cx.db.scopes.remove_overload(self.cx.env.scope, name.symbol, Callable::Function(earlier));
                self.add_function(name, declared);
            }
            Some(earlier) if self.owner().is_some() && !self.is_in_instance() => {
                self.cx.report_redefinition_of(name, self.cx.program.functions[earlier].span);
            }
            Some(earlier) => self.redeclare(earlier, declared),
            None => self.add_function(name, declared),
        }
    }

    fn add_function(&mut self, name: Ident, function: FunctionId) {
        self.add_overload(name, Callable::Function(function));
        self.cx.note(name, Item::Function(function), true);
        self.schedule(function);
    }

    /// Whether `using Base::f` has brought a method here. The struct's own with the same parameters hides it.
    fn is_inherited(&self, function: FunctionId) -> bool {
        let mut around = self.cx.scopes.enclosing(self.cx.functions[function].surroundings.scope);
        self.owner().is_some() && around.find_map(|scope| self.cx.scopes[scope].structure) != self.owner()
    }

    /// `void S::f() {}`, where `owner_scope` is the scope of `S`.
    pub(super) fn define_outside(&mut self, syntax: ast::Id<ast::Function>, owner_scope: ScopeId) {
        let name = self.cx.tree()[syntax].name.ident;
        let declared = self.signature(syntax, None);
        match self.earlier_declaration(owner_scope, declared) {
            Some(earlier) => self.redeclare(earlier, declared),
            None => self.cx.report(name.span, Error::NoMatchingDeclaration(name.symbol)),
        }
    }

    pub(super) fn check_operator(&mut self, name: Ident, is_method: bool) {
        if !is_method && is_operator(name.symbol) {
            self.cx.report(name.span, Error::OperatorNotMember);
        }
    }

    pub(super) fn add_overload(&mut self, name: Ident, callable: Callable) {
        let at = self.cx.surroundings();
        if let Err(earlier) = self.cx.db.scopes.add_overload(at, name.symbol, callable) {
            self.cx.report_redefinition(name, earlier);
        }
    }

    /// A function with its parameters and result, and no body yet.
    pub fn signature(&mut self, id: ast::Id<ast::Function>, this: Option<TypeId>) -> FunctionId {
        let syntax = self.cx.tree()[id];
        let name = syntax.name.ident;
        let parameters = self.parameters(syntax, this);
        let ast::TypeSpec { kind, modifiers, .. } = self.cx.tree()[syntax.result];
        let deduces_result = matches!(kind, ast::TypeSpecKind::Auto);
        let mut result =
            if deduces_result { TypeId::ERROR.into() } else { self.resolver().resolve_type(syntax.result) };
        if matches!(self.cx.kind_of(result.ty), Type::Text | Type::Array(_, None)) {
            self.cx.report(name.span, Error::InvalidVariableType(result.ty, "a function's result"));
            result.ty = TypeId::ERROR;
        }
        let annotations =
            self.annotator(Site::Function).declarator(syntax.result, result, syntax.annotations, syntax.attributes);
        let alias = annotations.attributes.get(AttributeKind::Alias).and_then(|alias| alias.text(0)).map(|alias| {
            let op = self.cx.names().name(alias).strip_prefix("__builtin_hlsl_").and_then(Op::from_name);
            op.expect("a stdlib alias names an op")
        });
        let surroundings = self.cx.surroundings();
        let scope = &self.cx.scopes[surroundings.scope];
        let is_internal = modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE)
            || scope.is_instance
            || scope.is_library
            || scope.structure.is_some();
        let is_exported_by_default =
            self.cx.options().exports_by_default && !is_internal && !annotations.attributes.has(AttributeKind::Shader);
        let db = &mut *self.cx.db;
        let is_const = syntax.is_const;
        db.functions.push(FunctionSource {
            syntax: id,
            surroundings,
            is_const,
            deduces_result,
            instance: None,
            specialized_at: None,
        });
        let function = db.program.functions.push(Function {
            name: name.symbol,
            owners: db.scopes.path(surroundings.scope),
            span: name.span,
            parameters,
            has_this: this.is_some(),
            result: result.ty,
            annotations,
            body: None,
            alias,
            is_library: self.cx.env.is_library,
            is_exported: modifiers.contains(Modifiers::EXPORT) || is_exported_by_default,
        });
        if !self.frame.initializers.is_empty() {
            self.cx.link(&mut self.frame, Some(function));
        }
        function
    }

    fn parameters(&mut self, function: ast::Function, this: Option<TypeId>) -> Vec<VariableId> {
        let mut parameters = Vec::with_capacity(function.params.len() + usize::from(this.is_some()));
        if let Some(ty) = this {
            parameters.push(self.this_parameter(function, ty));
        }
        let mut has_default = false;
        for parameter in function.params {
            let parameter = self.cx.tree()[parameter];
            // An earlier declaration may have given the rest of the defaults.
            let is_first = || self.cx.scopes.member(self.cx.env.scope, function.name.ident.symbol).is_none();
            if has_default && parameter.init.is_none() && is_first() {
                self.cx.report(parameter.name.ident.span, Error::DefaultMissing);
            }
            has_default = parameter.init.is_some();
            parameters.push(self.parameter(parameter));
        }
        parameters
    }

    fn this_parameter(&mut self, method: ast::Function, ty: TypeId) -> VariableId {
        let (passing, is_modified) = match self.cx.kind_of(ty) {
            Type::Object(object) if object.kind.shape() == Shape::RayQuery => (Passing::Reference, true),
            Type::Object(_) if self.changes_object(method) => (Passing::Reference, true),
            Type::Object(_) => (Passing::In, false),
            _ => (Passing::Reference, false),
        };
        let name = Ident { symbol: kw::This, span: method.name.ident.span };
        let this = Variable::new(name, ty, Storage::Parameter(passing));
        self.cx.db.program.variables.push(Variable { is_const: method.is_const, is_modified, ..this })
    }

    /// Whether a stdlib method has the attribute `reference` and no result that it could be about.
    fn changes_object(&self, method: ast::Function) -> bool {
        let tree = self.cx.tree();
        let is_reference =
            |attribute: &ast::Attribute| self.cx.names().name(attribute.name.symbol) == AttributeKind::Reference.name();
        matches!(tree[method.result].kind, ast::TypeSpecKind::Void) && tree[method.attributes].iter().any(is_reference)
    }

    fn parameter(&mut self, syntax: ast::Variable) -> VariableId {
        let name = syntax.name.ident;
        let modifiers = self.cx.tree()[syntax.ty].modifiers;
        let declared = self.resolver().resolve_type(syntax.ty);
        let annotations =
            self.annotator(Site::Parameter).declarator(syntax.ty, declared, syntax.annotations, syntax.attributes);
        let is_referenced = modifiers.contains(Modifiers::GROUPSHARED)
            || annotations.attributes.has(AttributeKind::Reference)
            || annotations.attributes.has(AttributeKind::SpirvReference);
        let passing = match modifiers & Modifiers::INOUT {
            _ if is_referenced => Passing::Reference,
            Modifiers::INOUT => Passing::InOut,
            Modifiers::OUT => Passing::Out,
            _ if declared.is_reference && !declared.is_const => Passing::InOut,
            _ => Passing::In,
        };
        let ty = match self.cx.kind_of(declared.ty) {
            // A prototype may name a struct that is defined later.
            Type::Struct(_) => declared.ty,
            Type::Array(_, None) if self.cx.program.types.is_data(declared.ty) => {
                self.cx.report(name.span, Error::LengthMissing(name.symbol));
                TypeId::ERROR
            }
            _ => self.resolver().storable(declared.ty, name, Site::Parameter),
        };
        let id = self.cx.db.program.variables.push(Variable {
            annotations,
            is_const: declared.is_const,
            is_modified: passing != Passing::In,
            is_referenced,
            ..Variable::new(name, ty, Storage::Parameter(passing))
        });
        if let Some(init) = syntax.init {
            let value = self.default_argument(init, ty);
            self.frame.initializers.push((id, value));
        }
        id
    }

    /// In a template, a default that does not fit these arguments matters only to a call that needs it.
    fn default_argument(&mut self, syntax: ast::ExprId, ty: TypeId) -> ExprId {
        if !self.is_in_instance() {
            return self.resolver().expressions().initializer(syntax, ty);
        }
        let earlier_uses = self.frame.uses.len();
        let frame = &mut self.frame;
        let value = self.cx.trial(|cx| Some(Resolver::new(cx, frame).expressions().initializer(syntax, ty)));
        value.unwrap_or_else(|| {
            self.frame.uses.truncate(earlier_uses);
            self.frame.add(ExprKind::Error, TypeId::ERROR, self.cx.tree()[syntax].span)
        })
    }

    pub fn earlier_declaration(&self, scope: ScopeId, declared: FunctionId) -> Option<FunctionId> {
        let Entity::Functions(set) = self.cx.scopes.member(scope, self.cx.program.functions[declared].name)? else {
            return None;
        };
        self.cx.scopes.overloads[set].callables().find_map(|callable| match callable {
            Callable::Function(earlier) if self.cx.same_parameters(earlier, declared) => Some(earlier),
            _ => None,
        })
    }

    /// Moves what `later` says into `earlier`, which calls may refer to already.
    pub(super) fn redeclare(&mut self, earlier: FunctionId, later: FunctionId) {
        let new = self.cx.program.functions[later].clone();
        let FunctionSource { syntax, surroundings, .. } = self.cx.functions[later];
        let is_definition = self.cx.tree()[syntax].body.is_some();
        let Function { mut result, span, .. } = self.cx.program.functions[earlier];
        if self.cx.functions[earlier].deduces_result && self.cx.functions[later].deduces_result {
            result = new.result;
        }
        self.cx.note(self.cx.tree()[syntax].name.ident, Item::Function(earlier), true);
        let is_poisoned = new.parameters.iter().any(|&id| self.cx.program.variables[id].ty == TypeId::ERROR);
        if is_poisoned || [result, new.result].contains(&TypeId::ERROR) && result != new.result {
            return;
        }
        if result != new.result {
            return self.cx.report(new.span, Error::ResultDiffers);
        }
        let source = &self.cx.functions[earlier];
        // A body that comes from a template gives way to a specialisation.
        let is_instance = self.cx.scopes[source.surroundings.scope].is_instance;
        if is_definition && !is_instance && self.cx.tree()[source.syntax].body.is_some() {
            return self.cx.report_redefinition_of(Ident { symbol: new.name, span: new.span }, span);
        }
        let is_specialization = is_instance && !self.is_in_instance();
        if is_specialization && !self.cx.definitions.of[earlier].origin.is_none() {
            return self.cx.report(new.span, Error::SpecializedLate(new.name));
        }
        self.merge_parameters(earlier, later, is_definition);
        let function = &mut self.cx.db.program.functions[earlier];
        function.is_exported |= new.is_exported;
        let mut other = new.annotations;
        if is_definition {
            function.span = new.span;
            std::mem::swap(&mut function.annotations, &mut other);
        }
        function.annotations.attributes.0.append(&mut other.attributes.0);
        function.annotations.semantic = function.annotations.semantic.or(other.semantic);
        // A specialisation that is only declared does not take its body from the template either.
        if is_definition || self.cx.functions[earlier].instance.is_some() {
            let source = &mut self.cx.db.functions[earlier];
            if is_specialization {
                source.specialized_at = Some(self.cx.env.position);
            }
            source.syntax = syntax;
            source.surroundings = surroundings;
            source.instance = None;
            self.schedule(earlier);
        }
    }

    /// A definition gives the parameters their names and annotations. Any declaration may give default arguments.
    fn merge_parameters(&mut self, earlier: FunctionId, later: FunctionId, is_definition: bool) {
        let Program { functions, variables, .. } = &self.cx.program;
        let mut pairs = functions[earlier].written_parameters().iter().zip(functions[later].written_parameters());
        if let Some((_, &new)) =
            pairs.find(|&(&old, &new)| variables[old].initializer.and(variables[new].initializer).is_some())
        {
            self.cx.report(variables[new].span, Error::Rule("this parameter", "has a default argument already"));
        }
        let db = &mut *self.cx.db;
        let Program { functions, variables, .. } = &mut db.program;
        for (&old, &new) in functions[earlier].written_parameters().iter().zip(functions[later].written_parameters()) {
            let default = variables[old].initializer.or(variables[new].initializer);
            if default != variables[old].initializer {
                db.late_initializers.insert(old, self.cx.env.position);
            }
            if is_definition {
                variables[old] = variables[new].clone();
            }
            variables[old].initializer = default;
        }
        let mut uses = std::mem::take(&mut db.definitions.of[later].uses);
        db.definitions.of[earlier].uses.append(&mut uses);
    }

    /// Queues the body to be checked after the declarations. One in a template waits for a call instead.
    fn schedule(&mut self, function: FunctionId) {
        if !self.is_in_instance() {
            self.cx.db.definitions.written.push(function);
        }
    }
}
