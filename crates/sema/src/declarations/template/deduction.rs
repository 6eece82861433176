//! Template argument deduction: works out a template's arguments by matching its [`Term`]s against real types.
//!
//! Matching `vector<T, N>` against `float3` learns that `T` is `float` and `N` is 3. In C++ everything learnt about one
//! parameter must agree. HLSL is looser in two ways, which is why each fact has a [`Strength`]:
//!
//! - A literal has no type of its own, so in `f(x, 1)` it counts only if nothing else speaks.
//! - A parameter of the stdlib ranges over a [`Class`] of types, and its facts combine as the operands of `+` would:
//!   `max(int3, float)` works on `float3`.

use super::class::Class;
use super::term::decompose;
use super::{Pattern, Term};
use crate::declarations::{Context, Entity};
use crate::program::convert_bits;
use crate::resolver::{Builtin, Qualified};
use crate::*;
use hlslc_syntax::{self as ast, Modifiers, TemplateParamKind};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// Against the arguments of a call, which may still be converted: what does not match teaches nothing.
    Call,
    /// Against the arguments of a template, to choose a specialisation: what does not match rules it out.
    Exact,
}

/// How firmly an argument says what a parameter is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// A literal, or an `out` argument of the stdlib.
    Hint,
    Normal,
    /// Given explicitly, or by an argument that is passed by reference.
    Fixed,
}

/// What is known of one parameter.
#[derive(Clone, Copy, Default)]
struct Knowledge {
    class: Option<Class>,
    /// What a parameter of the stdlib that is not a number must satisfy.
    constraint: Option<fn(&Types, TypeId) -> bool>,
    entity: Option<(Entity, Strength)>,
    /// For a parameter with a class, the component and the form are learnt apart.
    kind: Option<(ScalarKind, Strength)>,
    form: Option<(Form, Strength)>,
    /// A size that only scalars have been matched against.
    is_splat: bool,
}

/// Whether `ty` is a struct that holds only numbers.
fn is_record(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Struct(_)) && types.is_data(ty)
}

fn is_linalg_matrix(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Object(object) if object.kind == hlslc_ir::ResourceKind::LinAlgMatrix)
}

/// Adds `value` to what is known. A firmer fact wins, and equally firm ones must `combine`.
fn learn<T: Copy>(
    known: &mut Option<(T, Strength)>,
    value: T,
    strength: Strength,
    combine: impl Fn(T, T) -> Option<T>,
) -> bool {
    let value = match *known {
        Some((_, firmness)) if firmness > strength => return true,
        Some((earlier, firmness)) if firmness == strength => combine(earlier, value),
        _ => Some(value),
    };
    *known = value.map(|value| (value, strength));
    known.is_some()
}

/// The form of an intrinsic's arguments. Unlike an operator, it spreads only true scalars: a `float1` truncates
/// the others.
fn shared_form(one: Form, other: Form) -> Option<Form> {
    match (one, other) {
        (Form::Scalar, form) | (form, Form::Scalar) => Some(form),
        _ => [one, other].into_iter().find(|form| form.count() == 1).or_else(|| one.common(other)),
    }
}

/// Each `match_` method gives `false` if the template cannot fit.
pub(super) struct Deduction<'d, 'a> {
    cx: Context<'d, 'a>,
    mode: Mode,
    is_library: bool,
    parameters: SmallVec<[Knowledge; 4]>,
    /// That of the argument being matched.
    strength: Strength,
    /// How much structure the matched terms have. Of two stdlib templates that fit, the more specific wins.
    pub specificity: u32,
}

impl<'d, 'a> Deduction<'d, 'a> {
    pub fn new(cx: Context<'d, 'a>, pattern: Pattern, mode: Mode) -> Self {
        let knowledge = |parameter: &ast::TemplateParam| {
            let TemplateParamKind::Type { constraint: Some(constraint), .. } = parameter.kind else {
                return Knowledge::default();
            };
            match cx.names().name(constraint.symbol) {
                "Record" => Knowledge { constraint: Some(is_record), ..Knowledge::default() },
                "LinAlg" => Knowledge { constraint: Some(is_linalg_matrix), ..Knowledge::default() },
                name => {
                    let class = Class::from_name(name).expect("a stdlib template names a class");
                    Knowledge { class: Some(class), ..Knowledge::default() }
                }
            }
        };
        let parameters = cx.tree()[pattern.parameters].iter().map(knowledge).collect();
        let is_library = cx.scopes[pattern.at.scope].is_library;
        Self { cx, mode, is_library, parameters, strength: Strength::Normal, specificity: 0 }
    }

    /// Takes the arguments that a call spells out.
    pub fn give(&mut self, explicit: &[Entity]) -> bool {
        if explicit.len() > self.parameters.len() {
            return false;
        }
        for (parameter, &entity) in self.parameters.iter_mut().zip(explicit) {
            if parameter.class.is_some() {
                return false;
            }
            parameter.entity = Some((entity, Strength::Fixed));
        }
        true
    }

    /// The arguments, with `None` for each that nothing spoke of.
    pub fn finish(mut self) -> Option<SmallVec<[Option<Entity>; 3]>> {
        let mut arguments = SmallVec::new();
        for parameter in &self.parameters {
            arguments.push(match (parameter.entity, parameter.class) {
                (Some((entity, _)), _) => Some(entity),
                (None, Some(class)) => {
                    let (given, strength) = parameter.kind.unwrap_or((ScalarKind::LiteralFloat, Strength::Hint));
                    let mut kind = class.adapt(given)?;
                    if strength == Strength::Fixed {
                        if kind.ir() != given.ir() {
                            return None;
                        }
                        kind = given;
                    }
                    let form = parameter.form.filter(|_| class.has_any_form).map_or(Form::Scalar, |(form, _)| form);
                    Some(Entity::Type(self.cx.numeric(kind, form).into()))
                }
                (None, None) if parameter.is_splat => Some(Entity::Constant(TypeId::INT, 1)),
                (None, None) => None,
            });
        }
        Some(arguments)
    }

    /// Matches an argument of a call against its parameter, whose type is `term`.
    pub fn match_parameter(&mut self, parameter: ast::Id<ast::Variable>, term: &Term, argument: TypeId) -> bool {
        let is_literal = self.cx.program.types.as_numeric(argument).is_some_and(|(kind, _)| kind.is_literal());
        let tree = self.cx.tree();
        self.strength = match tree[tree[parameter].ty].modifiers & Modifiers::INOUT {
            Modifiers::INOUT if self.is_library => Strength::Fixed,
            Modifiers::OUT if self.is_library => Strength::Hint,
            _ if is_literal && !self.is_library => Strength::Hint,
            _ => Strength::Normal,
        };
        self.match_type(term, argument.into())
    }

    /// A specialisation of a function may leave out an argument that its result tells.
    pub fn match_result(&mut self, term: &Term, result: TypeId) -> bool {
        self.strength = Strength::Hint;
        self.match_type(term, result.into())
    }

    pub fn match_all(&mut self, terms: &[Term], arguments: &[Entity]) -> bool {
        terms.iter().zip(arguments).all(|(term, &argument)| self.match_entity(term, argument))
    }

    fn match_entity(&mut self, term: &Term, actual: Entity) -> bool {
        match (term, actual) {
            (_, Entity::Type(actual)) => self.match_type(term, actual),
            (&Term::Parameter(index), _) => self.bind(index, actual),
            (&Term::Known(known), _) if self.mode == Mode::Exact => self.is_same_value(known, actual),
            _ => {
                self.specificity += 1;
                true
            }
        }
    }

    /// Whether `known`, converted to the type of `actual`, is that.
    fn is_same_value(&self, known: Entity, actual: Entity) -> bool {
        let (Entity::Constant(from, bits), Entity::Constant(to, actual)) = (known, actual) else {
            return known == actual;
        };
        let [from, to] = [from, to].map(|ty| self.cx.program.types.as_numeric(ty).map(|(kind, _)| kind.ir()));
        from.zip(to).and_then(|(from, to)| convert_bits(bits, from, to)) == Some(actual)
    }

    fn bind(&mut self, index: usize, entity: Entity) -> bool {
        let is_library = self.is_library;
        let is_hint = self.strength == Strength::Hint;
        learn(&mut self.parameters[index].entity, entity, self.strength, |earlier, later| match (earlier, later) {
            // The stdlib truncates the longer of two vectors.
            (Entity::Constant(ty, one), Entity::Constant(_, other)) if is_library || one == other => {
                Some(Entity::Constant(ty, one.min(other)))
            }
            _ if is_library || is_hint || earlier.canonical() == later.canonical() => Some(earlier),
            _ => None,
        })
    }

    fn bind_type(&mut self, index: usize, mut actual: Qualified) -> bool {
        let types = &self.cx.program.types;
        let parameter = &mut self.parameters[index];
        if parameter.constraint.is_some_and(|holds| !holds(types, actual.ty)) {
            return false;
        }
        match types.as_numeric(actual.ty) {
            Some((kind, form)) if parameter.class.is_some() => {
                return learn(&mut parameter.kind, kind, self.strength, |one, other| Some(one.common(other)))
                    && learn(&mut parameter.form, form, self.strength, shared_form);
            }
            None if parameter.class.is_some() => return false,
            Some((kind, form)) if kind.is_literal() => actual.ty = self.cx.numeric(kind.settled(), form),
            _ => {}
        }
        self.bind(index, Entity::Type(actual))
    }

    fn match_type(&mut self, term: &Term, actual: Qualified) -> bool {
        let may_differ = self.mode == Mode::Call;
        if !matches!(term, Term::Parameter(_)) {
            self.specificity += 1;
        }
        match term {
            &Term::Parameter(index) => self.bind_type(index, actual),
            Term::Opaque(_) => true,
            // The name of a template stands for an instance if all its parameters have defaults.
            Term::Known(Entity::Template(_)) => true,
            &Term::Known(known) => may_differ || known == Entity::Type(actual.canonical()),
            _ if actual.is_reference => may_differ,
            Term::Const(inner) if actual.is_const => self.match_type(inner, Qualified { is_const: false, ..actual }),
            Term::Const(_) => may_differ,
            Term::Array(element, length) => match (self.cx.kind_of(actual.ty), length) {
                (Type::Array(_, size), _) if !may_differ && size.is_some() != length.is_some() => false,
                (Type::Array(ty, size), length) => {
                    self.match_type(element, Qualified { ty, ..actual })
                        && length.as_ref().is_none_or(|length| self.match_size(length, size))
                }
                _ => may_differ,
            },
            Term::Instance(..) if actual.is_const && !may_differ => false,
            Term::Instance(head, terms) => self.match_instance(head, terms, actual.ty),
        }
    }

    /// Without a size, the argument is a scalar that spreads to any.
    fn match_size(&mut self, term: &Term, size: Option<u32>) -> bool {
        match (size, term) {
            (Some(size), _) => return self.match_entity(term, Entity::Constant(TypeId::INT, size.into())),
            (None, &Term::Parameter(index)) => self.parameters[index].is_splat = true,
            (None, _) => {}
        }
        true
    }

    fn match_instance(&mut self, head: &Term, terms: &[Term], mut actual: TypeId) -> bool {
        if self.is_library
            && let &Term::Known(Entity::Builtin(builtin)) = head
            && let Some(numeric) = self.cx.program.types.as_numeric(actual)
        {
            return self.match_numeric(builtin, terms, numeric);
        }
        loop {
            if let Some((template, arguments)) = decompose(&mut self.cx, actual) {
                match *head {
                    Term::Parameter(index) => return self.bind(index, template) && self.match_all(terms, &arguments),
                    Term::Known(known) if known == template => return self.match_all(terms, &arguments),
                    _ => {}
                }
            }
            // An argument of a call may be derived from an instance.
            match self.cx.kind_of(actual) {
                Type::Struct(id)
                    if self.mode == Mode::Call
                        && let Some(base) = self.cx.program.types.base_of(id) =>
                {
                    actual = self.cx.structs[base].ty;
                }
                _ => return self.mode == Mode::Call,
            }
        }
    }

    /// The stdlib's vectors and matrices take scalars too, and it has templates that take numbers apart.
    fn match_numeric(&mut self, builtin: Builtin, terms: &[Term], (kind, form): (ScalarKind, Form)) -> bool {
        let Some((component, rest)) = terms.split_first() else { return true };
        let sizes = match (builtin, form) {
            (Builtin::Vector | Builtin::Matrix, Form::Scalar) => [None, None],
            (Builtin::Vector, Form::Vector(length)) => [Some(length.into()), None],
            (Builtin::Matrix, Form::Matrix(rows, columns)) => [Some(rows.into()), Some(columns.into())],
            (Builtin::Like | Builtin::Component, _) => {
                if let [Term::Parameter(model)] = *rest
                    && !learn(&mut self.parameters[model].form, form, self.strength, shared_form)
                {
                    return false;
                }
                return self.match_type(component, TypeId::scalar(kind).into());
            }
            _ => return true,
        };
        rest.iter().zip(sizes).all(|(term, size)| self.match_size(term, size))
            && self.match_type(component, TypeId::scalar(kind).into())
    }
}
