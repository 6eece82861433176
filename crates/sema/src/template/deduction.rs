//! Works out a template's arguments by matching types against the syntax that mentions its parameters.

use super::class::Class;
use super::{Parameters, Pattern};
use crate::checker::Checker;
use crate::object::Builtin;
use crate::scope::Entity;
use crate::*;
use hlslc_source::Symbol;
use hlslc_syntax::{self as ast, TemplateParamKind, TypeSpecKind};
use smallvec::SmallVec;

/// How firmly an argument says what a parameter is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// A literal, or an `out` argument of the stdlib: heeded if nothing else speaks.
    Hint,
    Normal,
    /// Given explicitly, or by an argument that is passed by reference.
    Fixed,
}

/// What is known of one parameter.
#[derive(Clone, Copy, Default)]
struct Slot {
    name: Symbol,
    class: Option<Class>,
    /// It is a struct that holds only numbers.
    is_record: bool,
    entity: Option<(Entity, Strength)>,
    kind: Option<(ScalarKind, Strength)>,
    form: Option<(Form, Strength)>,
    /// A size that only scalars have been matched against.
    is_splat: bool,
}

/// Adds `value` to what is known. Equally firm values must `combine`.
fn merge<T: Copy>(
    known: &mut Option<(T, Strength)>,
    value: T,
    strength: Strength,
    combine: impl Fn(T, T) -> Option<T>,
) -> Option<()> {
    *known = Some(match *known {
        Some((earlier, firmness)) if firmness > strength => (earlier, firmness),
        Some((earlier, firmness)) if firmness == strength => (combine(earlier, value)?, strength),
        _ => (value, strength),
    });
    Some(())
}

/// The form of an intrinsic's arguments. Unlike an operator, it spreads only true scalars: a `float1` truncates
/// the others.
fn shared_form(one: Form, other: Form) -> Option<Form> {
    match (one, other) {
        (Form::Scalar, form) | (form, Form::Scalar) => Some(form),
        _ => [one, other].into_iter().find(|form| form.count() == 1).or_else(|| one.common(other)),
    }
}

pub(super) struct Deduction<'a, 'b> {
    checker: &'a mut Checker<'b>,
    slots: SmallVec<[Slot; 4]>,
    strength: Strength,
    /// How much structure the matched syntax has. Of two templates that fit, the more specific wins.
    pub specificity: u32,
}

impl<'a, 'b> Deduction<'a, 'b> {
    /// The checker must be in the pattern's scope.
    pub fn new(checker: &'a mut Checker<'b>, Pattern { parameters, .. }: Pattern) -> Self {
        let slots = Self::slots(checker, parameters);
        Self { checker, slots, strength: Strength::Normal, specificity: 0 }
    }

    fn slots(checker: &Checker, parameters: Parameters) -> SmallVec<[Slot; 4]> {
        let slot = |parameter: &ast::TemplateParam| {
            let constraint = match parameter.kind {
                TemplateParamKind::Type { constraint: Some(class), .. } => Some(checker.names.name(class.symbol)),
                _ => None,
            };
            let is_record = constraint == Some("Record");
            let class = constraint
                .filter(|_| !is_record)
                .map(|name| Class::from_name(name).expect("a stdlib template names a class"));
            Slot { name: parameter.name.symbol, class, is_record, ..Slot::default() }
        };
        checker.tree[parameters].iter().map(slot).collect()
    }

    pub fn give(&mut self, explicit: &[Entity]) -> Option<()> {
        for (index, &entity) in explicit.iter().enumerate() {
            self.slots.get_mut(index).filter(|slot| slot.class.is_none())?.entity = Some((entity, Strength::Fixed));
        }
        Some(())
    }

    pub fn match_parameter(&mut self, parameter: ast::Variable, argument: TypeId) -> Option<()> {
        let is_library = self.checker.context.is_library;
        let is_literal = self.checker.program.types.as_numeric(argument).is_some_and(|(kind, _)| kind.is_literal());
        self.strength = match self.checker.tree[parameter.ty].modifiers & ast::Modifiers::INOUT {
            ast::Modifiers::INOUT if is_library => Strength::Fixed,
            ast::Modifiers::OUT if is_library => Strength::Hint,
            _ if is_literal && !is_library => Strength::Hint,
            _ => Strength::Normal,
        };
        self.match_type(parameter.ty, argument)
    }

    pub fn match_argument(&mut self, pattern: ast::TemplateArg, argument: Entity) -> Option<()> {
        match (pattern, argument) {
            (ast::TemplateArg::Type(spec), Entity::Type(qualified)) => self.match_type(spec, qualified.ty),
            (ast::TemplateArg::Type(spec), Entity::Template(_)) if let Some(slot) = self.slot_of(spec) => {
                self.bind(slot, argument)
            }
            (ast::TemplateArg::Value(value), Entity::Constant(..)) => self.match_value(value, argument),
            _ => Some(()),
        }
    }

    /// The arguments, with `None` for each that nothing spoke of.
    pub fn finish(self) -> Option<SmallVec<[Option<Entity>; 3]>> {
        let argument = |slot: &Slot| match slot.class {
            Some(class) if slot.entity.is_none() => {
                let (given, strength) = slot.kind.unwrap_or((ScalarKind::LiteralFloat, Strength::Hint));
                let kind = class.adapt(given).filter(|&kind| strength < Strength::Fixed || kind.ir() == given.ir())?;
                let form = slot.form.filter(|_| class.has_any_form).map_or(Form::Scalar, |(form, _)| form);
                Some(Some(Entity::Type(
                    self.checker.numeric(if strength == Strength::Fixed { given } else { kind }, form).into(),
                )))
            }
            _ => Some(
                slot.entity.map(|(entity, _)| entity).or(slot.is_splat.then_some(Entity::Constant(TypeId::INT, 1))),
            ),
        };
        self.slots.iter().map(argument).collect()
    }

    fn slot_named(&self, name: Symbol) -> Option<usize> {
        self.slots.iter().position(|slot| slot.name == name)
    }

    /// The parameter that `spec` is, if it is just one.
    fn slot_of(&self, spec: ast::TypeSpecId) -> Option<usize> {
        let TypeSpecKind::Named(path) = self.checker.tree[spec].kind else { return None };
        match self.checker.tree[path.segments] {
            [ast::Segment { name, args: None }] => self.slot_named(name.symbol),
            _ => None,
        }
    }

    fn bind(&mut self, slot: usize, entity: Entity) -> Option<()> {
        let is_library = self.checker.context.is_library;
        let is_hint = self.strength == Strength::Hint;
        merge(&mut self.slots[slot].entity, entity, self.strength, |earlier, later| match (earlier, later) {
            (Entity::Constant(ty, one), Entity::Constant(_, other)) if is_library || one == other => {
                Some(Entity::Constant(ty, one.min(other)))
            }
            _ => (earlier == later || is_library || is_hint).then_some(earlier),
        })
    }

    fn match_value(&mut self, pattern: ast::ExprId, value: Entity) -> Option<()> {
        match self.checker.tree[pattern].kind {
            ast::ExprKind::Name(name) if let Some(slot) = self.slot_named(name) => self.bind(slot, value),
            _ => {
                self.specificity += 1;
                Some(())
            }
        }
    }

    fn match_size(&mut self, pattern: Option<&ast::TemplateArg>, size: Option<u32>) -> Option<()> {
        let Some(&ast::TemplateArg::Value(pattern)) = pattern else { return Some(()) };
        match (size, self.checker.tree[pattern].kind) {
            (Some(size), _) => return self.match_value(pattern, Entity::Constant(TypeId::INT, size.into())),
            (None, ast::ExprKind::Name(name)) if let Some(slot) = self.slot_named(name) => {
                self.slots[slot].is_splat = true
            }
            (None, _) => {}
        }
        Some(())
    }

    fn match_type(&mut self, spec: ast::TypeSpecId, actual: TypeId) -> Option<()> {
        if let Some(slot) = self.slot_of(spec) {
            let types = &self.checker.program.types;
            if self.slots[slot].is_record && !(matches!(types[actual], Type::Struct(_)) && types.is_data(actual)) {
                return None;
            }
            let numeric = types.as_numeric(actual);
            if self.slots[slot].class.is_some() {
                let (kind, form) = numeric?;
                merge(&mut self.slots[slot].kind, kind, self.strength, |a, b| Some(a.common(b)))?;
                return merge(&mut self.slots[slot].form, form, self.strength, shared_form);
            }
            let settled = match numeric {
                Some((kind, form)) if kind.is_literal() => self.checker.numeric(kind.settled(), form),
                _ => actual,
            };
            return self.bind(slot, Entity::Type(settled.into()));
        }
        self.specificity += 1;
        match (self.checker.tree[spec].kind, self.checker.kind_of(actual)) {
            (TypeSpecKind::Array { element, length }, Type::Array(actual, size)) => {
                self.match_type(element, actual)?;
                self.match_size(length.map(ast::TemplateArg::Value).as_ref(), size)
            }
            (TypeSpecKind::Named(path), _) => self.match_instance(path, actual),
            // The conversion of the argument decides the rest.
            _ => Some(()),
        }
    }

    fn match_instance(&mut self, path: ast::Path, actual: TypeId) -> Option<()> {
        let segments = &self.checker.tree[path.segments];
        let (last, qualifiers) = segments.split_last()?;
        let is_dependent =
            |segment: &ast::Segment| segment.args.is_some() || self.slot_named(segment.name.symbol).is_some();
        let Some(written) = last.args.filter(|_| !qualifiers.iter().any(is_dependent)) else { return Some(()) };
        let patterns: SmallVec<[ast::TemplateArg; 3]> = self.checker.tree[written].into();
        let template = match self.slot_named(last.name.symbol) {
            Some(slot) => {
                let template = Entity::Template(self.checker.instance_of(actual)?.template);
                self.bind(slot, template).map(|()| template)?
            }
            None => self.checker.type_entity(path)?.0,
        };
        let arguments: SmallVec<[Entity; 3]> = match (template, self.checker.kind_of(actual)) {
            (Entity::Builtin(Builtin::Object(kind)), Type::Object(object)) if kind == object.kind => {
                object.template_arguments().collect()
            }
            (Entity::Builtin(builtin), Type::Numeric(..) | Type::Enum(_)) => {
                return self.match_numeric(builtin, &patterns, actual);
            }
            (Entity::Builtin(Builtin::Vulkan(_)), Type::Pointer { pointee, alignment }) => {
                smallvec::smallvec![Entity::Type(pointee.into()), Entity::Constant(TypeId::UINT, alignment.into())]
            }
            (Entity::Template(_) | Entity::Type(_), Type::Struct(id)) => {
                let checker = &*self.checker;
                let template = match template {
                    Entity::Template(template) => template,
                    Entity::Type(injected) => checker.instance_of(injected.ty)?.template,
                    _ => return None,
                };
                let mut lineage = std::iter::successors(Some(id), |&id| checker.program.types.base_of(id));
                let instance = lineage
                    .find_map(|id| checker.structs[id].instance.as_ref().filter(|found| found.template == template));
                instance.map(|instance| instance.arguments.clone()).unwrap_or_default()
            }
            _ => return Some(()),
        };
        patterns.into_iter().zip(arguments).try_for_each(|(pattern, argument)| self.match_argument(pattern, argument))
    }

    fn match_numeric(&mut self, builtin: Builtin, patterns: &[ast::TemplateArg], actual: TypeId) -> Option<()> {
        let (kind, form) = self.checker.program.types.as_numeric(actual)?;
        match (builtin, form) {
            (Builtin::Vector | Builtin::Matrix, Form::Scalar) if self.checker.context.is_library => {
                patterns[1..].iter().try_for_each(|size| self.match_size(Some(size), None))?;
            }
            (Builtin::Vector, Form::Vector(length)) => self.match_size(patterns.get(1), Some(length.into()))?,
            (Builtin::Matrix, Form::Matrix(rows, columns)) => {
                self.match_size(patterns.get(1), Some(rows.into()))?;
                self.match_size(patterns.get(2), Some(columns.into()))?;
            }
            (Builtin::Like, _) => {
                if let ast::TemplateArg::Type(model) = *patterns.get(1)?
                    && let Some(slot) = self.slot_of(model)
                {
                    merge(&mut self.slots[slot].form, form, self.strength, shared_form)?;
                }
            }
            (Builtin::Component, _) => {}
            _ => return Some(()),
        }
        patterns
            .first()
            .map_or(Some(()), |&scalar| self.match_argument(scalar, Entity::Type(TypeId::scalar(kind).into())))
    }
}
