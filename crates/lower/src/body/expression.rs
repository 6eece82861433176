//! Expressions, as values and as places.

use super::Body;
use crate::context::Home;
use crate::error::Error;
use crate::types::{BitField, scalar_alignment};
use crate::value::{Place, Reshape, Texel};
use hlslc_ir::{Access, Constant, Hint, Op, ResourceKind, Scalar, Shape, SourceScopeKind, Type, TypeId, Value, Values};
use hlslc_sema::{self as sema, Expr, ExprId, ExprKind, Form, Program, Qualifiers, Storage, VariableId};
use smallvec::SmallVec;

/// The variable that a place is, or is part of.
pub fn root_variable(program: &Program, mut place: ExprId) -> Option<VariableId> {
    loop {
        place = match program.bodies.exprs[place].kind {
            ExprKind::Variable(id) => return Some(id),
            ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => base,
            _ => return None,
        }
    }
}

/// The qualifiers of the variable and the fields that a place is, or is in.
pub fn qualifiers(program: &Program, place: ExprId) -> Qualifiers {
    let exprs = &program.bodies.exprs;
    match exprs[place].kind {
        ExprKind::Variable(id) => program.variables[id].annotations.qualifiers,
        ExprKind::Field(base, index) => {
            let sema::Type::Struct(id) = program.types[exprs[base].ty] else { return Qualifiers::empty() };
            program.types.structs[id].fields[index as usize].annotations.qualifiers | qualifiers(program, base)
        }
        ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => qualifiers(program, base),
        _ => Qualifiers::empty(),
    }
}

impl Body<'_, '_> {
    fn expr(&self, id: ExprId) -> Expr {
        self.context.program.bodies.exprs[id]
    }

    pub(super) fn discard_value(&mut self, id: ExprId) {
        self.place(id);
    }

    pub fn value(&mut self, id: ExprId) -> Value {
        match self.place(id) {
            Place::Value(value) => value,
            place => {
                self.at(self.expr(id).span);
                place.load(&mut self.emit)
            }
        }
    }

    fn values(&mut self, list: sema::ExprList) -> Values {
        self.context.program.bodies.expr_list(list).iter().map(|&operand| self.value(operand)).collect()
    }

    /// Indices of every integer type become `uint`, so that equal ones are seen to be equal.
    fn index(&mut self, id: ExprId) -> Value {
        let index = self.value(id);
        let is_plain = index.as_constant().is_none() && self.emit.type_of(index) == TypeId::I32;
        if is_plain { index } else { self.cast(index, TypeId::U32) }
    }

    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let Expr { kind, ty, span } = self.expr(id);
        self.at(span);
        match kind {
            ExprKind::Variable(variable) => self.variable(variable, false),
            ExprKind::Field(base, field) => {
                let structure = self.ty(self.expr(base).ty);
                let place = self.place(base);
                let slot = self.context.types.slot(structure, field);
                let member = place.member(&mut self.emit, slot.member);
                match slot.bits {
                    Some(bits) => Place::Bits(Box::new(member), bits),
                    None => member,
                }
            }
            ExprKind::Index(base, index) => {
                let place = self.place(base);
                let index = self.index(index);
                self.at(span);
                match self.context.program.types[self.expr(base).ty] {
                    sema::Type::Numeric(_, Form::Scalar | Form::Vector(1)) => place,
                    _ => place.element(&mut self.emit, index),
                }
            }
            ExprKind::Swizzle(base, components) => {
                let count = self.context.program.types.as_numeric(ty).map_or(1, |(_, form)| form.count());
                self.place(base).swizzle(&mut self.emit, (0..count).map(|at| components.get(at)).collect())
            }
            ExprKind::Contents(buffer) => self.contents(buffer, ty),
            ExprKind::Texel { resource, position, detail } => self.texel(resource, position, detail, ty),
            ExprKind::Call(function, arguments)
                if self.context.program.functions[function].alias == Some(Op::BufferContents) =>
            {
                let operands = self.values(arguments);
                let index = operands.get(1).copied().unwrap_or_else(|| self.emit.u32(0));
                self.contents_of(Place::Value(operands[0])).element(&mut self.emit, index)
            }
            _ => Place::Value(self.compute(id)),
        }
    }

    /// `wants_contents` is for a `ConstantBuffer`, which a Vulkan attribute may have made a plain struct.
    fn variable(&mut self, id: VariableId, wants_contents: bool) -> Place {
        let variable = &self.context.program.variables[id];
        let found = match variable.storage {
            Storage::Local | Storage::Parameter(_) => match self.locals.get(&id) {
                Some(place) => return place.clone(),
                None => None,
            },
            Storage::Static | Storage::StaticLocal | Storage::GroupShared => Some(self.reach(id)),
            Storage::Uniform(_) => self.context.homes[id].clone(),
        };
        let ty = self.ty(variable.ty);
        // Control skipped its declaration, or that is in error.
        let Some(home) = found else { return Place::Pointer(self.emit.variable(ty)) };
        self.note_use(id, &home);
        let place = self.home(home);
        if !wants_contents && place.ty(&mut self.emit) != ty {
            self.context
                .fail(self.emit.span, Error::Unsupported("using push constants or a shader record as a resource"));
            return Place::Pointer(self.emit.variable(ty));
        }
        place
    }

    pub(super) fn home(&mut self, home: Home) -> Place {
        match home {
            Home::Constant(value) => Place::Value(value),
            Home::Global(global) => Place::Pointer(self.emit.module.address(global)),
            Home::Member(buffer, index) => {
                let block = self.emit.module.address(buffer);
                self.contents_of(Place::Pointer(block)).member(&mut self.emit, index)
            }
            Home::Scattered(scatter) => scatter.place(&mut self.emit, Values::new()),
        }
    }

    fn contents(&mut self, buffer: ExprId, ty: sema::TypeId) -> Place {
        if let sema::Type::Pointer { alignment, .. } = self.context.program.types[self.expr(buffer).ty] {
            let address = self.value(buffer);
            let ty = self.ty(ty);
            let alignment = if alignment == 0 { scalar_alignment(&self.emit.module.types, ty) } else { alignment };
            let alignment = self.emit.u32(alignment);
            let pointer = self.emit.module.types.pointer(ty);
            return Place::Pointer(self.emit.emit(Op::AddressAt, pointer, &[address, alignment]));
        }
        let place = match self.expr(buffer).kind {
            ExprKind::Variable(id) => self.variable(id, true),
            _ => self.place(buffer),
        };
        self.contents_of(place)
    }

    fn contents_of(&mut self, place: Place) -> Place {
        let ty = place.ty(&mut self.emit);
        let Type::Resource(_) = self.emit.module.types[ty] else { return place };
        let buffer = place.load(&mut self.emit);
        Place::Pointer(self.emit.contents(buffer))
    }

    fn texel(&mut self, resource: ExprId, position: ExprId, detail: Option<ExprId>, ty: sema::TypeId) -> Place {
        let resource = self.value(resource);
        let position = self.value(position);
        let detail = match detail {
            Some(detail) => self.value(detail),
            None => self.emit.u32(0),
        };
        let Type::Resource(object) = self.emit.shape(resource) else { unreachable!("texels are in resources") };
        let (level, sample) = match object.kind.shape() {
            Shape::Texture(form) | Shape::SampledTexture(form) if form.is_multisampled() => (Value::ABSENT, detail),
            Shape::Texture(_) | Shape::SampledTexture(_) if object.kind.access() == Access::Read => {
                (detail, Value::ABSENT)
            }
            _ => (Value::ABSENT, Value::ABSENT),
        };
        Place::Texel(Texel { resource, position, level, sample, ty: self.ty(ty) })
    }

    /// An expression that is not a place.
    fn compute(&mut self, id: ExprId) -> Value {
        let Expr { kind, ty, span } = self.expr(id);
        let ty = self.ty(ty);
        match kind {
            ExprKind::Constant(bits) => self.emit.module.constants.intern(ty, Constant::Scalar(bits)),
            ExprKind::Text(text) => self.emit.module.constants.intern(TypeId::VOID, Constant::Text(text)),
            ExprKind::Heap(index) => {
                let index = self.value(index);
                self.at(span);
                self.emit.emit(Op::FromHeap, ty, &[index])
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.at(span);
                self.emit.map(op, ty, &[operand])
            }
            ExprKind::Binary(..) => self.binary(id),
            ExprKind::Conditional { condition, then, otherwise } => {
                let condition = self.value(condition);
                self.branch(condition, ty, Hint::None, |body, holds| {
                    let value = body.value(if holds { then } else { otherwise });
                    if ty == TypeId::VOID { Value::ABSENT } else { value }
                })
            }
            ExprKind::Select { condition, then, otherwise } => {
                let [condition, then, otherwise] = [condition, then, otherwise].map(|operand| self.value(operand));
                self.at(span);
                if ty == TypeId::VOID { Value::ABSENT } else { self.emit.select(condition, then, otherwise) }
            }
            ExprKind::Assign { place: target, value } => {
                let value = self.value(value);
                let place = self.place(target);
                self.at(span);
                self.assign(target, &place, value)
            }
            ExprKind::Update { op, place: target, value, is_postfix } => {
                let operand = self.value(value);
                let place = self.place(target);
                self.at(span);
                let old = place.load(&mut self.emit);
                let widened = self.cast(old, self.emit.type_of(operand));
                let new = self.emit.apply(op, &[widened, operand]);
                let new = self.cast(new, self.emit.type_of(old));
                let new = self.assign(target, &place, new);
                if is_postfix { old } else { new }
            }
            ExprKind::Cast(operand) if ty == TypeId::VOID => {
                self.discard_value(operand);
                Value::ABSENT
            }
            ExprKind::Cast(operand) => {
                let value = self.value(operand);
                self.at(span);
                self.cast(value, ty)
            }
            ExprKind::Construct(operands) if operands.is_empty() => {
                self.default_value(ty).unwrap_or_else(|| self.emit.module.unset(ty))
            }
            ExprKind::Construct(operands) => {
                let operands = self.values(operands);
                self.at(span);
                Reshape::new(&mut self.emit, &self.context.types).construct(&operands, ty)
            }
            ExprKind::Call(function, arguments) => {
                self.call(function, self.context.program.bodies.expr_list(arguments), span)
            }
            ExprKind::Print(operands) => {
                let operands = self.values(operands);
                self.at(span);
                let name = SourceScopeKind::Intrinsic(self.context.names.intern("printf"));
                self.in_scope(name, |body| body.emit.emit(Op::Print, TypeId::VOID, &operands))
            }
            ExprKind::Comma(first, second) => {
                self.discard_value(first);
                self.value(second)
            }
            ExprKind::Error => unreachable!("a program with errors is not lowered"),
            ExprKind::Variable(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Contents(_)
            | ExprKind::Texel { .. } => self.value(id),
        }
    }

    /// What a variable starts as if it has no initialiser. Only a hit object starts as anything.
    pub(super) fn default_value(&mut self, ty: TypeId) -> Option<Value> {
        let element = self.emit.module.types.innermost(ty);
        if !matches!(self.emit.module.types[element], Type::Resource(it) if it.kind.shape() == Shape::HitObject) {
            return None;
        }
        let name = SourceScopeKind::Intrinsic(self.context.names.intern(ResourceKind::HitObject.name()));
        let nop = self.in_scope(name, |body| body.emit.emit(Op::HitNop, element, &[]));
        Some(self.emit.splat(ty, nop))
    }

    /// A long sum leans to the left, and is walked without recursion.
    fn binary(&mut self, mut id: ExprId) -> Value {
        let mut chain: SmallVec<[(ExprId, Op, ExprId); 8]> = SmallVec::new();
        while let ExprKind::Binary(op, left, right) = self.expr(id).kind {
            chain.push((id, op, right));
            id = left;
        }
        let first = self.value(id);
        chain.into_iter().rfold(first, |left, (id, op, right)| {
            let right = self.value(right);
            let ty = self.ty(self.expr(id).ty);
            self.at(self.expr(id).span);
            self.emit.map(op, ty, &[left, right])
        })
    }

    /// Stores to `place`, which `target` names, and gives what it then holds.
    pub(super) fn assign(&mut self, target: ExprId, place: &Place, value: Value) -> Value {
        let qualifiers = qualifiers(self.context.program, target);
        let value = self.held(qualifiers, value);
        if !place.is_writable() {
            self.context.fail(self.emit.span, Error::ReadOnly);
            return value;
        }
        place.store(&mut self.emit, value);
        match *place {
            Place::Bits(_, field) if field.scalar != Scalar::Bool => {
                self.emit.read_bits(value, BitField { shift: 0, ..field })
            }
            _ => value,
        }
    }
}
