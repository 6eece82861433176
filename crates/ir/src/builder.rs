//! Appends instructions and constructs to a function. Nothing is folded here: that is the optimiser's job.

use crate::{
    Components, Constant, Construct, ConstructKind, Function, GlobalId, Hint, InstId, Label, LabelId, Module, Op,
    Region, RegionId, Scalar, SourceScopeId, Terminator, Type, TypeId, Types, Value,
};
use hlslc_source::Span;
use smallvec::SmallVec;

/// A short list of values.
pub type Values = SmallVec<[Value; 4]>;

impl Module {
    /// The constant of a scalar, vector or matrix type with `bits` in every component.
    pub fn splat_constant(&mut self, ty: TypeId, bits: u64) -> Value {
        let constant = match self.types.element_count(ty) {
            Some(count) => {
                let element = self.splat_constant(self.types.element(ty, 0), bits);
                Constant::Composite(vec![element; count as usize].into())
            }
            None => Constant::Scalar(bits),
        };
        self.constants.intern(ty, constant)
    }

    /// Zero of any type. A resource has no zero, and is undefined.
    pub fn zero(&mut self, ty: TypeId) -> Value {
        match self.types[ty] {
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } => self.splat_constant(ty, 0),
            Type::Array(..) | Type::Struct(_) => self.constants.intern(ty, Constant::Zero),
            Type::Void | Type::Pointer(_) | Type::Resource(_) => self.constants.undefined(ty),
        }
    }

    /// What a variable of any type holds until it is assigned. An object is undefined.
    pub fn unset(&mut self, ty: TypeId) -> Value {
        match self.types[ty] {
            Type::Void => Value::ABSENT,
            Type::Pointer(_) | Type::Resource(_) => self.constants.undefined(ty),
            _ if self.types.spirv(ty).is_some() => self.constants.undefined(ty),
            _ => self.constants.intern(ty, Constant::Unset),
        }
    }

    /// The global that a pointer of `function` leads into.
    #[inline]
    pub fn global_behind(&self, function: &Function, pointer: Value) -> Option<GlobalId> {
        match self.constants.get(function.root_of(pointer))? {
            &Constant::Address(global) => Some(global),
            _ => None,
        }
    }

    /// The pointer to a global.
    pub fn address(&mut self, global: GlobalId) -> Value {
        let pointer = self.types.pointer(self.globals[global].ty);
        self.constants.intern(pointer, Constant::Address(global))
    }
}

impl Types {
    /// The shape of a scalar, vector or matrix with another component type.
    pub fn with_scalar(&mut self, ty: TypeId, scalar: Scalar) -> TypeId {
        self.intern(match self[ty] {
            Type::Vector(_, length) => Type::Vector(scalar, length),
            Type::Matrix { rows, columns, .. } => Type::Matrix { scalar, rows, columns },
            _ => Type::Scalar(scalar),
        })
    }
}

/// A function under construction, which is not in its module meanwhile.
pub struct Builder<'m> {
    pub module: &'m mut Module,
    pub function: Function,
    /// Where instructions go.
    pub region: RegionId,
    /// What new instructions are blamed on.
    pub span: Span,
    pub scope: SourceScopeId,
}

impl<'m> Builder<'m> {
    pub fn new(module: &'m mut Module, function: Function) -> Self {
        Self { module, span: function.span, function, region: Function::BODY, scope: SourceScopeId::OUTERMOST }
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(&self.function, value)
    }

    pub fn emit(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        self.emit_with(op, ty, 0, operands)
    }

    pub fn emit_with(&mut self, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> Value {
        let inst = self.function.add_inst(op, ty, immediate, operands, self.span);
        self.function.insts[inst].scope = self.scope;
        let insts = &mut self.function.regions[self.region].insts;
        // Few regions are shorter than this, and growing one in small steps is dear.
        if insts.is_empty() {
            insts.reserve(16);
        }
        insts.push(inst);
        inst.into()
    }

    /// An op whose result has the type of its first operand.
    pub fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        self.emit(op, self.type_of(operands[0]), operands)
    }

    /// A component-wise op whose result has the shape of its first operand: a comparison or a conversion.
    pub fn apply_as(&mut self, op: Op, scalar: Scalar, operands: &[Value]) -> Value {
        let ty = self.module.types.with_scalar(self.type_of(operands[0]), scalar);
        self.emit(op, ty, operands)
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.module.constants.u32(value)
    }

    pub fn extract(&mut self, aggregate: Value, index: u32) -> Value {
        let ty = self.module.types.element(self.type_of(aggregate), index);
        self.emit_with(Op::Extract, ty, index, &[aggregate])
    }

    /// The part of an aggregate at an index that may or may not be a constant.
    pub fn element(&mut self, aggregate: Value, index: Value) -> Value {
        let ty = self.type_of(aggregate);
        let count = self.module.types.element_count(ty);
        match self.module.constants.bits(index) {
            Some(index) if count.is_none_or(|count| index < count.into()) => self.extract(aggregate, index as u32),
            _ => self.emit(Op::ExtractDynamic, self.module.types.element(ty, 0), &[aggregate, index]),
        }
    }

    /// Components of a vector; one gives a scalar.
    pub fn swizzle(&mut self, vector: Value, components: &[u32]) -> Value {
        if let &[component] = components {
            return self.extract(vector, component);
        }
        let scalar = self.module.types.scalar_of(self.type_of(vector)).expect("only vectors are swizzled");
        let ty = self.module.types.vector(scalar, components.len() as u32);
        self.emit_with(Op::Swizzle, ty, components.iter().copied().collect::<Components>().0, &[vector])
    }

    /// A vector of these scalars, or the only one.
    pub fn vector(&mut self, components: &[Value]) -> Value {
        if let &[only] = components {
            return only;
        }
        let scalar = self.module.types.scalar_of(self.type_of(components[0])).expect("components are scalars");
        let ty = self.module.types.vector(scalar, components.len() as u32);
        self.emit(Op::Construct, ty, components)
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.emit(Op::Select, self.type_of(then), &[condition, then, otherwise])
    }

    /// A pointer to a new variable of type `ty`.
    pub fn variable(&mut self, ty: TypeId) -> Value {
        let pointer = self.module.types.pointer(ty);
        self.emit(Op::Variable, pointer, &[])
    }

    #[inline]
    pub fn pointee(&self, pointer: Value) -> TypeId {
        self.module.types.pointee(self.type_of(pointer)).expect("the operand is a pointer")
    }

    pub fn access(&mut self, pointer: Value, index: Value) -> Value {
        let member = self.module.constants.bits(index).unwrap_or(0) as u32;
        let element = self.module.types.element(self.pointee(pointer), member);
        let ty = self.module.types.pointer(element);
        self.emit(Op::Access, ty, &[pointer, index])
    }

    pub fn access_at(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.u32(index);
        self.access(pointer, index)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(Op::Load, self.pointee(pointer), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.emit(Op::Store, TypeId::VOID, &[pointer, value]);
    }

    /// An empty region, which is unreachable until it is given a terminator.
    pub fn new_region(&mut self) -> RegionId {
        self.function.regions.push(Region::default())
    }

    /// A parameter that belongs to no function or label yet.
    pub fn parameter(&mut self, ty: TypeId) -> InstId {
        self.function.add_inst(Op::Parameter, ty, 0, &[], self.span)
    }

    pub fn new_label(&mut self, parameters: &[TypeId]) -> LabelId {
        let parameters = parameters.iter().map(|&ty| self.parameter(ty)).collect();
        self.function.labels.push(Label { parameters })
    }

    pub fn parameters(&self, label: LabelId) -> Values {
        self.function.labels[label].parameters.iter().map(|&parameter| parameter.into()).collect()
    }

    /// Ends the current region.
    pub fn terminate(&mut self, terminator: Terminator) {
        self.function.regions[self.region].terminator = terminator;
    }

    /// Ends the current region.
    pub fn jump(&mut self, label: LabelId, arguments: &[Value]) {
        let arguments = self.function.add_list(arguments);
        self.terminate(Terminator::Jump(label, arguments));
    }

    /// Appends a construct, whose regions may be filled before or after.
    pub fn control(&mut self, kind: ConstructKind, merge: LabelId, hint: Hint, operands: &[Value]) {
        let construct = self.function.constructs.push(Construct { kind, merge, hint });
        self.emit_with(Op::Control, TypeId::VOID, construct.as_u32(), operands);
    }

    /// A new region that `fill` fills and terminates.
    pub fn nested(&mut self, fill: impl FnOnce(&mut Self)) -> RegionId {
        let inner = self.new_region();
        let outer = std::mem::replace(&mut self.region, inner);
        fill(self);
        self.region = outer;
        inner
    }

    /// A branch whose arms give values of the types `results`.
    pub fn if_else(
        &mut self,
        condition: Value,
        results: &[TypeId],
        then: impl FnOnce(&mut Self) -> Values,
        otherwise: impl FnOnce(&mut Self) -> Values,
    ) -> Values {
        let merge = self.new_label(results);
        let then = self.arm(merge, then);
        let otherwise = self.arm(merge, otherwise);
        self.control(ConstructKind::If { then, otherwise }, merge, Hint::None, &[condition]);
        self.parameters(merge)
    }

    /// A new region that jumps to `target` with what `fill` gives.
    pub fn arm(&mut self, target: LabelId, fill: impl FnOnce(&mut Self) -> Values) -> RegionId {
        self.nested(|builder| {
            let arguments = fill(builder);
            builder.jump(target, &arguments);
        })
    }
}
