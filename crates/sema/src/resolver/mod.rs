//! Finds what the names and types in some syntax denote.

mod annotation;
mod attribute;
mod builtin;
mod foreign;
mod register;
mod suggestion;
mod types;
mod vulkan;

pub(crate) use annotation::{Annotator, Site};
pub(crate) use builtin::{Associated, Builtin};
pub(crate) use suggestion::Searched;
pub(crate) use types::{COMPONENT_LIMIT, Qualified};
pub(crate) use vulkan::VulkanTemplate;

use crate::TypeId;
use crate::body::Frame;
use crate::declarations::{Arguments, Context, Entity, ScopeId, Wanted};
use crate::error::Error;
use crate::expression::ExprChecker;
use hlslc_source::{Span, Symbol};
use hlslc_syntax::{self as ast, Ident};
use smallvec::SmallVec;

/// Where a name is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Search {
    /// It has no qualifier: among the locals, and then from the context's scope outwards.
    Outwards,
    In(ScopeId),
}

/// A method that gives `None` has reported an error, unless it says otherwise.
pub(crate) struct Resolver<'r, 'a> {
    pub cx: Context<'r, 'a>,
    /// It has the locals, and takes the expressions in a type, such as an array's length.
    frame: &'r mut Frame,
}

impl<'r, 'a> Resolver<'r, 'a> {
    #[inline]
    pub fn new(cx: Context<'r, 'a>, frame: &'r mut Frame) -> Self {
        Self { cx, frame }
    }

    #[inline]
    pub fn expressions(&mut self) -> ExprChecker<'_, 'a> {
        ExprChecker::new(self.cx.fork(), self.frame)
    }

    /// What `name` denotes. It is not an error if that is nothing.
    #[inline]
    pub fn find(&mut self, search: Search, name: Ident, wanted: Wanted) -> Option<Entity> {
        if search == Search::Outwards
            && let Some(local) = self.frame.locals.find(name.symbol, 0)
            && (wanted == Wanted::Anything || local.entity.is_type_like())
        {
            self.frame.dependent_names += u32::from(local.is_dependent);
            return Some(local.entity);
        }
        self.find_declared(search, name, wanted)
    }

    fn find_declared(&mut self, search: Search, name: Ident, wanted: Wanted) -> Option<Entity> {
        let start = match search {
            Search::Outwards => self.cx.env.scope,
            // `::name` may be the stdlib's.
            Search::In(ScopeId::GLOBAL) => {
                let own = self.cx.lookup_in(ScopeId::GLOBAL, name.symbol, wanted);
                return own.or_else(|| self.cx.lookup_own(ScopeId::LIBRARY, name.symbol, wanted));
            }
            Search::In(scope) => return self.cx.lookup_in(scope, name.symbol, wanted),
        };
        let found = self.cx.lookup_outwards(start, name.symbol, wanted)?;
        if found.is_ambiguous {
            self.cx.report(name.span, Error::AmbiguousName(name.symbol));
        }
        self.frame.dependent_names += u32::from(self.cx.scopes[found.scope].is_dependent);
        Some(found.entity)
    }

    /// The same, where it is an error.
    #[inline]
    pub fn require(&mut self, search: Search, name: Ident, wanted: Wanted) -> Option<Entity> {
        let entity = self.find(search, name, wanted);
        match entity {
            Some(entity) => self.cx.note_use(name, entity),
            None => self.report_undeclared(search, name, wanted),
        }
        entity
    }

    #[cold]
    pub fn report_undeclared(&mut self, search: Search, name: Ident, wanted: Wanted) {
        let error = match (search, wanted) {
            (Search::In(scope), _) if scope != ScopeId::GLOBAL => {
                Error::NotInScope(name.symbol, self.cx.scopes[scope].name)
            }
            (_, Wanted::Type) => Error::UnknownType(name.symbol),
            (_, Wanted::Anything) => Error::Undeclared(name.symbol),
        };
        self.report_missing(name, Searched::Scopes(search), error);
    }

    /// Where a path's last segment is looked for. After a dot, the first may be a member of `receiver`.
    pub fn qualifier(&mut self, path: ast::Path, receiver: Option<ScopeId>) -> Option<Search> {
        let mut search = if path.global { Search::In(ScopeId::GLOBAL) } else { Search::Outwards };
        for segment in path.segments.split_last()?.1 {
            let segment = self.cx.tree()[segment];
            let receiver = receiver.filter(|_| search == Search::Outwards);
            let entity = match receiver.and_then(|scope| self.cx.lookup_in(scope, segment.name.symbol, Wanted::Type)) {
                Some(entity) => entity,
                None => self.require(search, segment.name, Wanted::Type)?,
            };
            let inner = match self.apply_arguments(entity, segment)? {
                Entity::Namespace(inner) => Some(inner),
                Entity::Type(qualified) if qualified.ty == TypeId::ERROR => return None,
                Entity::Type(qualified) => self.cx.scope_of(qualified.ty, segment.name.span),
                _ => None,
            };
            let Some(inner) = inner else {
                self.cx.report(segment.name.span, Error::NotAScope(segment.name.symbol));
                return None;
            };
            search = Search::In(inner);
        }
        Some(search)
    }

    /// The scope that the qualifier of a declared name names, as in `void S::f() {}`.
    pub fn scope_of_declaration(&mut self, name: ast::DeclName) -> Option<Search> {
        match name.path {
            Some(path) => self.qualifier(self.cx.tree()[path], None),
            None => Some(Search::Outwards),
        }
    }

    /// What a path's last segment names, before its template arguments are applied.
    pub fn resolve_path(&mut self, path: ast::Path, wanted: Wanted) -> Option<(Entity, ast::Segment)> {
        let search = self.qualifier(path, None)?;
        let last = self.cx.tree()[path.segments.last()?];
        Some((self.require(search, last.name, wanted)?, last))
    }

    pub fn namespace(&mut self, path: ast::Path) -> Option<ScopeId> {
        let (entity, last) = self.resolve_path(path, Wanted::Type)?;
        let Entity::Namespace(namespace) = entity else {
            self.cx.report(last.name.span, Error::NotA(last.name.symbol, "a namespace"));
            return None;
        };
        Some(namespace)
    }

    /// What `entity` becomes with the template arguments of `segment`, if it takes any.
    pub fn apply_arguments(&mut self, entity: Entity, segment: ast::Segment) -> Option<Entity> {
        let template = match (entity, segment.args) {
            (Entity::Builtin(builtin), written) if builtin.name_kind().is_some() => {
                let arguments = self.template_arguments(written.unwrap_or_default())?;
                return self.builtin_type(builtin, segment.name, &arguments).map(Entity::Type);
            }
            (Entity::Template(template), _) => template,
            (_, None) => return Some(entity),
            // Inside a struct template, its name is the instance unless arguments follow.
            (Entity::Type(own), Some(_)) if let Some((template, _)) = self.cx.template_of(own.ty) => template,
            (_, Some(_)) => {
                self.cx.report(segment.name.span, Error::NotA(segment.name.symbol, "a template"));
                return None;
            }
        };
        // Unlike C++, HLSL lets `<>` be left out.
        let given = self.template_entities(segment.args.unwrap_or_default())?;
        self.cx.apply_template(template, &given, segment.name)
    }

    pub fn template_arguments(
        &mut self,
        written: ast::List<ast::TemplateArg>,
    ) -> Option<SmallVec<[(Entity, Span); 3]>> {
        written.into_iter().map(|argument| self.template_argument(self.cx.tree()[argument])).collect()
    }

    /// The same without their places.
    pub fn template_entities(&mut self, written: ast::List<ast::TemplateArg>) -> Option<Arguments> {
        written.into_iter().map(|argument| Some(self.template_argument(self.cx.tree()[argument])?.0)).collect()
    }

    pub fn template_argument(&mut self, argument: ast::TemplateArg) -> Option<(Entity, Span)> {
        let spec = match argument {
            ast::TemplateArg::Type(spec) => spec,
            ast::TemplateArg::Value(value) => {
                let (ty, bits) = self.constant(value, "a template argument")?;
                return Some((Entity::Constant(ty, bits), self.cx.tree()[value].span));
            }
        };
        let ast::TypeSpec { kind, span, .. } = self.cx.tree()[spec];
        if let ast::TypeSpecKind::Named(path) = kind {
            let dependent_names = self.frame.dependent_names;
            let (entity, last) = self.type_entity(path)?;
            if let (Entity::Template(_), None) = (entity, last.args) {
                return Some((entity, span));
            }
            let qualified = self.named_type(spec, entity, last, dependent_names)?;
            return (qualified.ty != TypeId::ERROR).then_some((Entity::Type(qualified), span));
        }
        let qualified = self.resolve_type(spec);
        (qualified.ty != TypeId::ERROR).then_some((Entity::Type(qualified), span))
    }

    /// Checks an expression that must be a scalar constant, which `what` names.
    pub fn constant(&mut self, syntax: ast::ExprId, what: &'static str) -> Option<(TypeId, u64)> {
        self.expressions().constant(syntax, what)
    }

    /// The same for an integer.
    pub fn integer(&mut self, syntax: ast::ExprId, what: &'static str) -> Option<i64> {
        let (ty, value) = self.typed_integer(syntax, what)?;
        if self.cx.program.types.is_scoped_enum(ty) {
            self.cx.report(self.cx.tree()[syntax].span, Error::NotIntegral(what, ty));
        }
        Some(value)
    }

    /// The same for an integer or an enumerator of any kind, with its type.
    pub fn typed_integer(&mut self, syntax: ast::ExprId, what: &'static str) -> Option<(TypeId, i64)> {
        let (ty, bits) = self.constant(syntax, what)?;
        let (kind, _) = self.cx.program.types.as_numeric(ty)?;
        if kind.is_float() {
            self.cx.report(self.cx.tree()[syntax].span, Error::NotIntegral(what, ty));
            return None;
        }
        Some((ty, kind.ir().to_i64(bits)))
    }

    pub fn static_assertion(&mut self, condition: ast::ExprId, message: Option<Symbol>, span: Span) {
        if let Some((_, 0)) = self.constant(condition, "an assertion's condition") {
            let message = message.map(|message| format!(": {}", self.cx.names().name(message)));
            self.cx.report(span, Error::StaticAssertion(message.unwrap_or_default()));
        }
    }
}
