//! Calls: passing arguments, and expanding a callee in place.
//!
//! Most callees become functions, which the optimiser inlines. Library code is expanded here, and so is a function
//! that is handed something with no single address, such as a mesh shader's vertices.

use super::expression::qualifiers;
use super::{Body, reserve_function, root_variable};
use crate::context::Pending;
use crate::error::Error;
use crate::inline_spirv::note_undecorated;
use crate::mangle::link_name;
use crate::value::Place;
use hlslc_ir::{Constant, Op, Shape, TypeId, Value, Values};
use hlslc_sema::{self as sema, AttributeKind, ExprId, FunctionId, Passing, Qualifiers, Storage, Variable};
use hlslc_source::Span;
use smallvec::SmallVec;
use std::mem::replace;

const MAX_EXPANSION_DEPTH: u32 = 128;

pub const MESH_OUTPUTS: Qualifiers = Qualifiers::VERTICES.union(Qualifiers::PRIMITIVES).union(Qualifiers::INDICES);
const STAGE_DATA: Qualifiers = MESH_OUTPUTS.union(Qualifiers::PAYLOAD);

pub fn passing(parameter: &Variable) -> Passing {
    match parameter.storage {
        Storage::Parameter(passing) => passing,
        _ => unreachable!("a parameter has a way of passing"),
    }
}

/// What a callee's parameters name, and what is left to do when it returns.
#[derive(Default)]
struct Arguments {
    places: SmallVec<[Place; 4]>,
    /// An argument, its place, and the pointer to the copy that the callee has.
    copies: Vec<(ExprId, Place, Value)>,
    needs_expansion: bool,
}

impl Body<'_, '_> {
    pub(super) fn is_ray_query(&self, ty: sema::TypeId) -> bool {
        let types = &self.context.program.types;
        matches!(types[types.innermost(ty)], sema::Type::Object(object) if object.kind.shape() == Shape::RayQuery)
    }

    pub(super) fn call(&mut self, id: FunctionId, arguments: &[ExprId], span: Span) -> Value {
        let function = &self.context.program.functions[id];
        if let Some(op) =
            function.alias.filter(|op| op.exists_on(self.context.options.target) || function.body.is_none())
        {
            return self.call_alias(op, function, arguments, span);
        }
        let Arguments { places, copies, needs_expansion } = self.arguments(function, arguments);
        self.at(span);
        let ty = self.ty(function.result);
        note_undecorated(self.context, &function.annotations.attributes);
        let result = if function.body.is_none() {
            self.call_external(function, ty, &places)
        } else if function.is_library {
            self.expand_library(function, places)
        } else if needs_expansion || self.context.traces_inputs {
            self.expand(function, places)
        } else {
            self.call_function(id, ty, &places)
        };
        self.at(span);
        for (argument, place, copy) in copies {
            let value = self.emit.load(copy);
            self.copy_out(argument, &place, value);
        }
        result
    }

    pub(super) fn copy_out(&mut self, argument: ExprId, place: &Place, value: Value) {
        let ty = place.ty(&mut self.emit);
        let value = self.cast(value, ty);
        self.assign(argument, place, value);
    }

    fn arguments(&mut self, function: &sema::Function, exprs: &[ExprId]) -> Arguments {
        let mut arguments = Arguments::default();
        for (position, (&parameter, &expr)) in function.parameters.iter().zip(exprs).enumerate() {
            let parameter = &self.context.program.variables[parameter];
            let passing = passing(parameter);
            let is_shared = parameter.annotations.qualifiers.intersects(STAGE_DATA)
                || self.is_ray_query(parameter.ty)
                || (parameter.is_referenced && passing != Passing::In);
            if passing == Passing::In && !is_shared {
                let (value, ty) = (self.value(expr), self.ty(parameter.ty));
                arguments.needs_expansion |= self.emit.type_of(value) != ty;
                arguments.places.push(Place::Value(value));
                continue;
            }
            let (place, ty) = (self.place(expr), self.ty(parameter.ty));
            let has_type = place.ty(&mut self.emit) == ty;
            let is_direct = match place {
                _ if is_shared => true,
                // Another library gets a variable of its own.
                Place::Pointer(_) if function.body.is_none() => false,
                Place::Pointer(_) => passing == Passing::Reference || self.is_unaliased(function, exprs, position),
                Place::Scattered(..) => passing == Passing::Reference || self.is_mesh_output(expr),
                _ => false,
            };
            if has_type && is_direct {
                arguments.needs_expansion |= is_shared || !matches!(place, Place::Pointer(_));
                arguments.places.push(place);
                continue;
            }
            let copy = self.emit.variable(ty);
            if passing != Passing::Out {
                let value = place.load(&mut self.emit);
                let value = self.cast(value, ty);
                self.emit.store(copy, value);
            }
            arguments.places.push(Place::Pointer(copy));
            if (passing != Passing::Reference || parameter.is_modified) && self.takes_results(&place) {
                arguments.copies.push((expr, place, copy));
            }
        }
        arguments
    }

    /// A uniform may be a method's object, or a resource that is passed as `inout`. It stays as it is.
    fn takes_results(&self, place: &Place) -> bool {
        let &Place::Pointer(pointer) = place else { return place.is_writable() };
        !matches!(self.emit.storage_of(pointer), Some(hlslc_ir::Storage::Resource(_)))
    }

    fn is_mesh_output(&self, expr: ExprId) -> bool {
        let program = self.context.program;
        root_variable(program, expr)
            .is_some_and(|id| program.variables[id].annotations.qualifiers.intersects(STAGE_DATA))
    }

    /// Whether the callee can reach an argument only through its parameter, so that it needs no copy.
    fn is_unaliased(&self, function: &sema::Function, arguments: &[ExprId], position: usize) -> bool {
        let program = self.context.program;
        let Some(root) = root_variable(program, arguments[position]) else { return false };
        let variable = &program.variables[root];
        let is_private = match variable.storage {
            Storage::Local | Storage::Parameter(Passing::In) => true,
            Storage::Parameter(Passing::Out | Passing::InOut) => !variable.is_referenced,
            _ => false,
        };
        let shares_root = |(other, (&parameter, &argument)): (usize, (&sema::VariableId, &ExprId))| {
            other != position
                && passing(&program.variables[parameter]) != Passing::In
                && root_variable(program, argument) == Some(root)
        };
        // The copy back is where a `precise` variable marks its value.
        is_private
            && !qualifiers(program, arguments[position]).contains(Qualifiers::PRECISE)
            && !function.parameters.iter().zip(arguments).enumerate().any(shares_root)
    }

    fn call_function(&mut self, id: FunctionId, ty: TypeId, places: &[Place]) -> Value {
        let (root, function) = (&mut self.context.root, &self.context.program.functions[id]);
        let callee = *root.callees.entry(id).or_insert_with(|| {
            let callee = reserve_function(self.emit.module, function.name, function.span);
            root.pending.push(Pending::Function(id, callee));
            callee
        });
        let operand = |place: &Place| match *place {
            Place::Value(operand) | Place::Pointer(operand) => operand,
            _ => unreachable!("other places make the call expand"),
        };
        let operands: Values = places.iter().map(operand).collect();
        let result = self.emit.emit_with(Op::Call, ty, callee.as_u32(), &operands);
        if ty == TypeId::VOID { Value::ABSENT } else { result }
    }

    /// A function without a body: a SPIR-V instruction, or another library's export.
    fn call_external(&mut self, function: &sema::Function, ty: TypeId, places: &[Place]) -> Value {
        let program = self.context.program;
        let parameters = function.parameters.iter().map(|&id| &program.variables[id]);
        let operand = |(parameter, place): (&Variable, &Place)| match (passing(parameter), place) {
            (Passing::In, _) => place.load(&mut self.emit),
            (_, &Place::Pointer(pointer)) => pointer,
            _ => {
                let value = place.load(&mut self.emit);
                self.emit.spill(value)
            }
        };
        let mut operands: Values = parameters.clone().zip(places).map(operand).collect();
        let mut text = |text| self.emit.0.module.constants.intern(TypeId::VOID, Constant::Text(text));
        let result = match function.annotations.attributes.get(AttributeKind::SpirvInstruction) {
            Some(instruction) if !self.context.is_dxil() => {
                let is_literal =
                    |parameter: &Variable| parameter.annotations.attributes.has(AttributeKind::SpirvLiteral);
                let literals = parameters.rfold(0, |bits, parameter| bits << 1 | u32::from(is_literal(parameter)));
                operands
                    .insert_from_slice(0, &[instruction.text(1).map_or(Value::ABSENT, text), self.emit.u32(literals)]);
                self.emit.emit_with(Op::SpirvInstruction, ty, instruction.integer(0).unwrap_or(0), &operands)
            }
            _ if self.context.options.profile.stage.is_none() => {
                operands.insert(0, text(link_name(self.context, function)));
                self.emit.emit(Op::CallImport, ty, &operands)
            }
            _ => {
                self.context.fail(self.emit.span, Error::Undefined(self.context.name(function.name)));
                self.emit.undefined(ty)
            }
        };
        if ty == TypeId::VOID { Value::ABSENT } else { result }
    }

    fn expand_library(&mut self, function: &sema::Function, places: SmallVec<[Place; 4]>) -> Value {
        let outer = self.library_call;
        self.library_call = outer.or(Some((function.name, self.emit.span)));
        self.site(function.name).check_body(function);
        let result = match (function.alias, places.as_slice()) {
            (Some(Op::Pow), &[Place::Value(x), Place::Value(y)]) => self.square(x, y),
            _ => None,
        };
        let result = result.unwrap_or_else(|| self.expand(function, places));
        self.library_call = outer;
        result
    }

    /// Lowers the body of `function` here. An `in` parameter that it changes gets a copy of its place.
    pub fn expand(&mut self, function: &sema::Function, places: impl IntoIterator<Item = Place>) -> Value {
        let ty = self.ty(function.result);
        if self.depth >= MAX_EXPANSION_DEPTH {
            self.context
                .fail(self.emit.span, Error::TooMany("nested calls that pass on stage data", MAX_EXPANSION_DEPTH));
        }
        let Some(code) = function.body.filter(|_| self.depth < MAX_EXPANSION_DEPTH) else {
            return self.emit.undefined(ty);
        };
        for (&id, place) in function.parameters.iter().zip(places) {
            let parameter = &self.context.program.variables[id];
            let is_copied =
                matches!(place, Place::Value(_)) || (parameter.is_modified && !self.is_ray_query(parameter.ty));
            let place = if passing(parameter) == Passing::In && is_copied {
                let value = place.load(&mut self.emit);
                self.local_place(id, value)
            } else {
                place
            };
            self.locals.insert(id, place);
        }
        let outer = (self.flow.on_return, replace(&mut self.flow.result_qualifiers, function.annotations.qualifiers));
        self.depth += 1;
        let result = self.scope(ty, |body, end| {
            body.flow.on_return = Some(end);
            body.statement(code);
        });
        self.depth -= 1;
        (self.flow.on_return, self.flow.result_qualifiers) = outer;
        // The expression around the call is still to be lowered, even if the callee never returns.
        self.flow.has_ended = false;
        result
    }
}
