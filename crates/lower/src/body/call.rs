//! Calls, and how their arguments are passed.
//!
//! Every call of a function with a body becomes an [`Op::Call`], those of the standard library too. What is not passed by
//! value is passed as a pointer, and the callee's parameter says whether that stands for a copy. Only an argument that
//! has no address, or another type than its parameter, gets a temporary here.

use super::expression::qualifiers;
use super::{Body, lower_function, reserve_function};
use crate::context::Pending;
use crate::error::Error;
use crate::inline_spirv::note_needs;
use crate::mangle::shared_link_name;
use crate::value::Place;
use hlslc_ir::{self as ir, Constant, Op, Shape, TypeId, Value, Values};
use hlslc_sema::{self as sema, AttributeKind, ExprId, FunctionId, Passing, Program, Qualifiers, Storage, Variable};
use hlslc_source::Span;
use smallvec::SmallVec;

/// What marks a parameter as a stage's own data, which no function ever gets a copy of.
const STAGE_DATA: Qualifiers = Qualifiers::VERTICES
    .union(Qualifiers::PRIMITIVES)
    .union(Qualifiers::INDICES)
    .union(Qualifiers::PAYLOAD)
    .union(Qualifiers::POINT)
    .union(Qualifiers::LINE)
    .union(Qualifiers::TRIANGLE)
    .union(Qualifiers::LINE_ADJACENT)
    .union(Qualifiers::TRIANGLE_ADJACENT);

pub fn passing(parameter: &Variable) -> Passing {
    match parameter.storage {
        Storage::Parameter(passing) => passing,
        _ => unreachable!("a parameter has a way of passing"),
    }
}

fn has_shape(program: &Program, ty: sema::TypeId, shape: Shape) -> bool {
    matches!(program.types[program.types.innermost(ty)], sema::Type::Object(object) if object.kind.shape() == shape)
}

pub fn is_ray_query(program: &Program, ty: sema::TypeId) -> bool {
    has_shape(program, ty, Shape::RayQuery)
}

/// How a parameter is passed as a pointer, unless it is passed by value.
pub fn pointer_passing(program: &Program, parameter: &Variable) -> Option<ir::Passing> {
    let has_identity = parameter.annotations.qualifiers.intersects(STAGE_DATA)
        || is_ray_query(program, parameter.ty)
        || has_shape(program, parameter.ty, Shape::Patch);
    match passing(parameter) {
        _ if has_identity => Some(ir::Passing::Direct),
        Passing::In => None,
        Passing::Reference => Some(ir::Passing::Direct),
        // An atomic must work on the argument itself.
        Passing::Out | Passing::InOut if parameter.is_referenced => Some(ir::Passing::Direct),
        Passing::Out => Some(ir::Passing::Out),
        Passing::InOut => Some(ir::Passing::InOut),
    }
}

/// An argument that is passed through a temporary, and gets that back after the call.
struct WriteBack {
    argument: ExprId,
    place: Place,
    temporary: Value,
}

type WriteBacks = SmallVec<[WriteBack; 1]>;

impl Body<'_, '_> {
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[ExprId], span: Span) -> Value {
        let program = self.context.program;
        let function = &program.functions[id];
        if let Some(op) = function.alias {
            return self.call_alias(op, id, arguments, span);
        }
        if let Some(definition) = function.annotations.attributes.get(AttributeKind::SpirvTypeDefinition) {
            self.define_type(function, definition, arguments);
            return Value::ABSENT;
        }
        let mut write_backs = WriteBacks::new();
        let mut operands = Values::new();
        for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
            operands.push(self.argument(function, &program.variables[parameter], argument, &mut write_backs));
        }
        self.at(span);
        let result = self.emit_call(id, operands);
        for WriteBack { argument, place, temporary } in write_backs {
            let value = self.emit.load(temporary);
            self.copy_out(argument, &place, value);
        }
        result
    }

    /// Calls the function of an entry point, whose arguments are what the stage supplies.
    pub fn call_entry(&mut self, id: FunctionId, places: Vec<Place>) -> Value {
        let program = self.context.program;
        let operand = |(&parameter, place): (&sema::VariableId, Place)| match pointer_passing(
            program,
            &program.variables[parameter],
        ) {
            Some(_) => place.stage_pointer(&mut self.emit),
            None => place.load(&mut self.emit),
        };
        let operands = program.functions[id].parameters.iter().zip(places).map(operand).collect();
        let result = self.emit_call(id, operands);
        // `[noinline]` means nothing on the entry point, which only its wrapper calls.
        self.context.root.entry_function = Some(id);
        result
    }

    pub(super) fn copy_out(&mut self, argument: ExprId, place: &Place, value: Value) {
        let ty = place.ty(&mut self.emit);
        let value = self.cast(value, ty);
        self.assign(argument, place, value);
    }

    fn argument(
        &mut self,
        function: &sema::Function,
        parameter: &Variable,
        argument: ExprId,
        write_backs: &mut WriteBacks,
    ) -> Value {
        let program = self.context.program;
        let Some(way) = pointer_passing(program, parameter) else { return self.value(argument) };
        let ty = self.ty(parameter.ty);
        // No memory holds a resource, so the back end finds the variable that an instruction is to be given.
        if self.emit.module.types.is_handle(ty) && function.annotations.attributes.has(AttributeKind::SpirvInstruction)
        {
            return self.value(argument);
        }
        let place = self.place(argument);
        let is_uniform = self.is_resource_global(&place);
        if let Place::Pointer(pointer) = place
            && self.emit.pointee(pointer) == ty
        {
            // Another library gets a variable of its own, and the write-back is where a `precise` variable marks its value.
            let is_precise = qualifiers(program, argument).contains(Qualifiers::PRECISE);
            if way == ir::Passing::Direct || function.body.is_some() && !is_precise && !is_uniform {
                return pointer;
            }
        }
        let temporary = self.emit.variable(ty);
        if passing(parameter) != Passing::Out {
            let value = place.load(&mut self.emit);
            let value = self.cast(value, ty);
            self.emit.store(temporary, value);
        }
        let gives_back = match passing(parameter) {
            Passing::In => false,
            Passing::Reference => parameter.is_modified,
            Passing::Out | Passing::InOut => true,
        };
        // A resource may be passed as `inout`, and stays as it is.
        if gives_back && place.is_writable() && !is_uniform {
            write_backs.push(WriteBack { argument, place, temporary });
        }
        temporary
    }

    fn is_resource_global(&self, place: &Place) -> bool {
        matches!(*place, Place::Pointer(it) if matches!(self.emit.storage_of(it), Some(ir::Storage::Resource(_))))
    }

    fn emit_call(&mut self, id: FunctionId, operands: Values) -> Value {
        let function = &self.context.program.functions[id];
        let ty = self.ty(function.result);
        note_needs(self.context, &function.annotations.attributes);
        let result = if function.body.is_some() {
            let callee = self.callee(id);
            self.emit.emit_with(Op::Call, ty, callee.as_u32(), &operands)
        } else {
            self.call_external(function, ty, operands)
        };
        if ty == TypeId::VOID { Value::ABSENT } else { result }
    }

    /// The IR function for a function that has a body.
    pub(super) fn callee(&mut self, id: FunctionId) -> ir::FunctionId {
        let function = &self.context.program.functions[id];
        let known = if function.is_library { &self.context.library } else { &self.context.root.callees };
        if let Some(&callee) = known.get(&id) {
            return callee;
        }
        if function.is_library {
            // These nest only a few deep, and a constant's initialiser may need them at once.
            let lowered = lower_function(self.context, self.emit.module, id);
            let callee = self.emit.module.functions.push(lowered);
            self.context.library.insert(id, callee);
            return callee;
        }
        let callee = reserve_function(self.emit.module, function.name, function.span);
        self.context.root.callees.insert(id, callee);
        self.context.root.pending.push(Pending::Function(id, callee));
        callee
    }

    /// A function without a body: a SPIR-V instruction, or another library's export.
    fn call_external(&mut self, function: &sema::Function, ty: TypeId, mut operands: Values) -> Value {
        let program = self.context.program;
        for (&parameter, operand) in function.parameters.iter().zip(&mut operands) {
            let is_pointer = self.emit.module.types.pointee(self.emit.type_of(*operand)).is_some();
            if passing(&program.variables[parameter]) == Passing::In && is_pointer {
                *operand = self.emit.load(*operand);
            }
        }
        if let Some(instruction) = function.annotations.attributes.get(AttributeKind::SpirvInstruction) {
            return self.inline_instruction(function, instruction, ty, &operands);
        }
        if self.context.options.profile.stage.is_some() {
            self.context.fail(self.emit.span, Error::Undefined(self.context.name(function.name)));
            return self.emit.undefined(ty);
        }
        let gives_object =
            |parameter: &sema::Variable| passing(parameter) != Passing::In && !program.types.is_data(parameter.ty);
        if function.parameters.iter().any(|&id| gives_object(&program.variables[id])) {
            self.context.fail(
                self.emit.span,
                Error::Unsupported("getting a resource from another library through a parameter"),
            );
            return self.emit.undefined(ty);
        }
        let name = Constant::Text(shared_link_name(self.context, self.emit.module, function));
        operands.insert(0, self.emit.module.constants.intern(TypeId::VOID, name));
        self.emit.emit(Op::CallImport, ty, &operands)
    }
}
