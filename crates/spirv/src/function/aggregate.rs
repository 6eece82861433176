//! Builds vectors, matrices, arrays and structs, and takes them apart.

use super::Body;
use crate::binary::{Id, Words};
use crate::form::{Form, is_single_row, needs_rebuilding};
use hlslc_ir::{Components, Inst, InstId, Op, Scalar, Type, TypeId, Value, family};
use smallvec::SmallVec;
use spirv::Op as Spv;

/// Where a vector's component comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Component(Value, u32),
    Constant,
    Scalar,
}

impl Body<'_, '_> {
    pub(super) fn aggregate(&mut self, op: family::Aggregate, id: InstId, inst: &Inst, operands: &[Value]) -> Id {
        use family::Aggregate::*;
        let types = &self.module.types;
        match op {
            Construct if is_single_row(types, inst.ty) => self.value(operands[0]),
            Construct if matches!(types[inst.ty], Type::Vector(..)) => self.construct_vector(inst.ty, operands),
            Construct => {
                let parts = self.values(operands);
                self.emit(Spv::CompositeConstruct, inst.ty, &parts)
            }
            Extract => {
                let (part, form) = self.extract(id);
                self.change_form(part, form, Form::plain(inst.ty))
            }
            ExtractDynamic => {
                let words = [self.value(operands[0]), self.either_sign(operands[1])];
                self.emit(Spv::VectorExtractDynamic, inst.ty, &words)
            }
            Swizzle => {
                let mut words = Words::from_elem(self.value(operands[0]), 2);
                let count = types.element_count(inst.ty).unwrap_or(1);
                words.extend((0..count).map(|at| Components(inst.immediate).get(at)));
                self.emit(Spv::VectorShuffle, inst.ty, &words)
            }
            Select => self.select(inst.ty, operands[0], operands[1], operands[2]),
            Insert => super::replaced_earlier(inst.op),
        }
    }

    fn select(&mut self, ty: TypeId, condition: Value, then: Value, otherwise: Value) -> Id {
        let takes_scalar = self.writer.options.target_env.spirv_minor() >= 4;
        let condition = self.splatted(condition).filter(|_| takes_scalar).unwrap_or(condition);
        let mut operands = [condition, then, otherwise].map(|value| self.value(value));
        if let Type::Vector(_, length) = self.module.types[ty]
            && self.type_of(condition) == TypeId::BOOL
            && !takes_scalar
        {
            let conditions = self.writer.vector(Scalar::Bool, length.into());
            operands[0] =
                self.emit_as(Spv::CompositeConstruct, conditions, &Words::from_elem(operands[0], length.into()));
        }
        self.emit(Spv::Select, ty, &operands)
    }

    /// The scalar that is in every component of `vector`, if it is built so.
    pub(super) fn splatted(&self, vector: Value) -> Option<Value> {
        let parts = self.function.operands_if(Op::Construct, vector)?;
        parts.first().copied().filter(|first| parts.iter().all(|part| part == first))
    }

    /// One instruction for a whole chain of extracts, in the form that the outermost aggregate has.
    fn extract(&mut self, inst: InstId) -> (Id, Form) {
        let types = &self.module.types;
        let mut steps: SmallVec<[u32; 8]> = SmallVec::new();
        let mut whole = Value::from(inst);
        while let Some(inst) = self.function.definition(whole).filter(|inst| inst.op == Op::Extract) {
            steps.push(inst.immediate);
            whole = self.function.list(inst.operands)[0];
        }
        let (id, mut form) = self.as_loaded(whole);
        let mut words = Words::from_slice(&[id]);
        for &index in steps.iter().rev() {
            words.extend((!is_single_row(types, form.ty)).then_some(index));
            form = form.part(types, index);
        }
        if words.len() == 1 {
            return (id, form);
        }
        let ty = self.writer.form(form);
        (self.emit_as(Spv::CompositeExtract, ty, &words), form)
    }

    /// `value` in whichever form costs nothing.
    pub(super) fn as_loaded(&mut self, value: Value) -> (Id, Form) {
        let loaded = value.as_inst().and_then(|inst| self.loaded.get(&inst)).copied();
        loaded.unwrap_or_else(|| (self.value(value), Form::plain(self.type_of(value))))
    }

    /// `value` as memory of this form takes it.
    pub(super) fn value_in(&mut self, value: Value, form: Form) -> Id {
        let ty = self.writer.form(form);
        if ty == self.writer.ty(form.ty) {
            return self.value(value);
        }
        let types = &self.module.types;
        if types.address_target(form.ty).is_some() {
            return self.device_pointer(value, ty);
        }
        let (id, from) = match self.function.definition(value).map(|inst| (inst.op, self.function.list(inst.operands)))
        {
            Some((Op::Construct, parts)) if !matches!(types[form.ty], Type::Vector(..)) => {
                let parts: Words =
                    (0..).zip(parts).map(|(at, &part)| self.value_in(part, form.part(types, at))).collect();
                return self.emit_as(Spv::CompositeConstruct, ty, &parts);
            }
            Some((Op::Extract, _)) if self.is_pending(value) => {
                self.extract(value.as_inst().expect("it has a definition"))
            }
            _ => self.as_loaded(value),
        };
        self.change_form(id, from, form)
    }

    /// Converts between two forms of one type.
    pub(super) fn change_form(&mut self, id: Id, from: Form, to: Form) -> Id {
        let (types, ty) = (&self.module.types, self.writer.form(to));
        if self.writer.form(from) == ty {
            return id;
        }
        let count = types.element_count(to.ty).unwrap_or(1);
        if types.scalar_of(to.ty) == Some(Scalar::Bool) {
            let [zero, one] = [0, 1].map(|number| self.writer.splat_vector(Scalar::U32, count, number));
            return match to.rules {
                Some(_) => self.emit_as(Spv::Select, ty, &[id, one, zero]),
                None => self.emit_as(Spv::INotEqual, ty, &[id, zero]),
            };
        }
        if types.address_target(to.ty).is_some() {
            return self.emit_as(Spv::Bitcast, ty, &[id]);
        }
        if self.writer.options.target_env.spirv_minor() >= 4 && !needs_rebuilding(types, to) {
            return self.emit_as(Spv::CopyLogical, ty, &[id]);
        }
        let parts: Words = (0..count)
            .map(|index| {
                let part_type = self.writer.form(from.part(types, index));
                let part = self.emit_as(Spv::CompositeExtract, part_type, &[id, index]);
                self.change_form(part, from.part(types, index), to.part(types, index))
            })
            .collect();
        self.emit_as(Spv::CompositeConstruct, ty, &parts)
    }

    fn source_of(&self, component: Value) -> Source {
        match self.function.definition(component) {
            None => Source::Constant,
            Some(inst) if inst.op == Op::Extract => {
                let whole = self.function.list(inst.operands)[0];
                match self.module.types[self.type_of(whole)] {
                    Type::Vector(..) => Source::Component(whole, inst.immediate),
                    _ => Source::Scalar,
                }
            }
            Some(_) => Source::Scalar,
        }
    }

    /// Takes components from other vectors in bulk where it can.
    fn construct_vector(&mut self, ty: TypeId, components: &[Value]) -> Id {
        let sources: SmallVec<[Source; 4]> = components.iter().map(|&component| self.source_of(component)).collect();
        if let Some(id) = self.shuffle(ty, components, &sources).or_else(|| self.insert_one(ty, components, &sources)) {
            return id;
        }
        let mut parts = Words::new();
        let mut start = 0;
        let same_vector =
            |a: &Source, b: &Source| matches!((a, b), (Source::Component(a, _), Source::Component(b, _)) if a == b);
        for run in sources.chunk_by(same_vector) {
            let scalars = &components[start..start + run.len()];
            start += run.len();
            let saved = scalars.iter().filter(|&&scalar| self.is_pending(scalar) && scalar != scalars[0]).count();
            match run[0] {
                Source::Component(vector, _) if self.is_whole(vector, run) => parts.push(self.value(vector)),
                Source::Component(vector, _) if saved > 0 => {
                    let mut words = Words::from_elem(self.value(vector), 2);
                    words.extend(run.iter().filter_map(|source| source.index()));
                    let ty = self.writer.vector(self.scalar(ty), run.len() as u32);
                    parts.push(self.emit_as(Spv::VectorShuffle, ty, &words));
                }
                _ => parts.extend(scalars.iter().map(|&scalar| self.value(scalar))),
            }
        }
        self.emit(Spv::CompositeConstruct, ty, &parts)
    }

    fn length_of(&self, vector: Value) -> u32 {
        self.module.types.element_count(self.type_of(vector)).unwrap_or(1)
    }

    fn is_whole(&self, vector: Value, run: &[Source]) -> bool {
        (0..self.length_of(vector)).map(|index| Source::Component(vector, index)).eq(run.iter().copied())
    }

    /// One shuffle, if the components come from two vectors, or from one and constants.
    fn shuffle(&mut self, ty: TypeId, components: &[Value], sources: &[Source]) -> Option<Id> {
        let mut vectors = sources.iter().filter_map(|source| source.vector());
        let first = vectors.next()?;
        let second = vectors.find(|&vector| vector != first);
        let has_constants = sources.contains(&Source::Constant);
        let has_third = vectors.any(|vector| vector != first && Some(vector) != second);
        if has_third || sources.contains(&Source::Scalar) || has_constants && second.is_some() {
            return None;
        }
        if self.is_whole(first, sources) {
            return Some(self.value(first));
        }
        let mut words = Words::from_slice(&[self.value(first), self.value(second.unwrap_or(first))]);
        if let Some(filler) = components.iter().find(|component| component.as_constant().is_some()) {
            let constants =
                components.iter().map(|component| if component.as_constant().is_some() { component } else { filler });
            let constants: Words = constants.map(|&constant| self.value(constant)).collect();
            let ty = self.writer.ty(ty);
            words[1] = self.writer.binary.intern(Spv::ConstantComposite, Some(ty), &constants);
        }
        let skipped = self.length_of(first);
        words.extend((0..).zip(sources).map(|(position, source)| match *source {
            Source::Component(vector, index) if vector == first => index,
            other => skipped + other.index().unwrap_or(position),
        }));
        Some(self.emit(Spv::VectorShuffle, ty, &words))
    }

    /// One insert, if all components but one stay where they are in another vector.
    fn insert_one(&mut self, ty: TypeId, components: &[Value], sources: &[Source]) -> Option<Id> {
        let vector = sources.iter().find_map(|source| source.vector()).filter(|&it| self.type_of(it) == ty)?;
        let mut changed = (0..).zip(sources).filter(|&(index, &source)| source != Source::Component(vector, index));
        let ((index, _), None) = (changed.next()?, changed.next()) else { return None };
        let operands = [self.value(components[index as usize]), self.value(vector), index];
        Some(self.emit(Spv::CompositeInsert, ty, &operands))
    }
}

impl Source {
    fn vector(self) -> Option<Value> {
        if let Self::Component(vector, _) = self { Some(vector) } else { None }
    }

    fn index(self) -> Option<u32> {
        if let Self::Component(_, index) = self { Some(index) } else { None }
    }
}
