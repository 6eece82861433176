//! Building aggregates and taking them apart.
//!
//! A changed aggregate is always a `Construct` of its elements, so reading a part of it costs nothing, and a struct whose
//! parts are only ever read one by one disappears:
//!
//! ```text
//! t = insert s, 0, x        is        t = construct(x, extract s 1)
//! y = extract t 0           is        x
//! ```

use super::Folder;
use crate::error::MAX_PARTS;
use hlslc_ir::{Components, Constant, Op, Scalar, Type, TypeId, Value, Values};
use smallvec::smallvec;

impl Folder<'_> {
    pub fn construct(&mut self, ty: TypeId, elements: &[Value]) -> Value {
        if elements.iter().all(|element| element.as_constant().is_some()) {
            let undefined = elements.iter().filter(|&&element| self.is_undefined(element)).count();
            let unset = elements.iter().filter(|&&element| self.is_unset(element)).count();
            if undefined + unset == 0 {
                return self.out.module.constants.intern(ty, Constant::Composite(elements.into()));
            } else if undefined + unset == elements.len() {
                return if unset == 0 { self.undefined(ty) } else { self.out.module.unset(ty) };
            }
        } else if let Some(whole) = self.reassemble(ty, elements) {
            return whole;
        }
        match self.types()[ty] {
            Type::Array(..) | Type::Struct(_) => self.append(Value::ABSENT, Op::Construct, ty, 0, elements).into(),
            _ => self.number(Op::Construct, ty, 0, elements),
        }
    }

    /// The one aggregate that all the elements come from, or a swizzle of it.
    fn reassemble(&mut self, ty: TypeId, elements: &[Value]) -> Option<Value> {
        let origin = |element| {
            let inst = self.out.function.definition(element).filter(|inst| inst.op == Op::Extract)?;
            Some((self.out.function.list(inst.operands)[0], inst.immediate))
        };
        let (source, _) = elements.iter().find_map(|&element| origin(element))?;
        let mut is_identity = self.type_of(source) == ty;
        let mut components = [0; 4];
        for (at, &element) in elements.iter().enumerate() {
            match origin(element) {
                Some((aggregate, index)) if aggregate == source => {
                    is_identity &= index as usize == at;
                    components[at % 4] = index;
                }
                None if self.is_undefined(element) => components[at % 4] = if is_identity { at as u32 } else { 0 },
                _ => return None,
            }
        }
        if is_identity {
            return Some(source);
        }
        let is_short_vector = |ty| matches!(self.types()[ty], Type::Vector(_, ..=4));
        // A splat stays a `Construct`, so that ops on it can see the one scalar.
        let is_splat = elements.iter().all(|&element| element == elements[0]);
        if self.rules.scalarize || is_splat || !is_short_vector(ty) || !is_short_vector(self.type_of(source)) {
            return None;
        }
        let components: Components = components[..elements.len()].iter().copied().collect();
        Some(self.number(Op::Swizzle, ty, components.0, &[source]))
    }

    pub fn splat(&mut self, ty: TypeId, scalar: Value) -> Value {
        match self.types().element_count(ty) {
            Some(count) => self.construct(ty, &Values::from_elem(scalar, count as usize)),
            None => scalar,
        }
    }

    pub fn extract(&mut self, aggregate: Value, index: u32) -> Value {
        if let Some(elements) = self.out.function.operands_if(Op::Construct, aggregate)
            && let Some(&element) = elements.get(index as usize)
        {
            return element;
        }
        let whole = self.type_of(aggregate);
        let ty = self.types().element(whole, index);
        if let Some(count) = self.types().element_count(whole).filter(|&count| index >= count) {
            // Unrolling can make an index that is out of bounds on a path never taken, and a resource must be named.
            return if count > 0 && self.contents(ty).has_resource {
                self.extract(aggregate, 0)
            } else {
                self.undefined(ty)
            };
        }
        let Some(&inst) = self.out.function.definition(aggregate) else {
            return match self.out.module.constants.get(aggregate) {
                Some(Constant::Composite(elements)) => elements[index as usize],
                Some(Constant::Zero) => self.out.module.zero(ty),
                Some(Constant::Unset) => self.out.module.unset(ty),
                _ => self.undefined(ty),
            };
        };
        let source = self.out.function.list(inst.operands).first().copied().unwrap_or(Value::ABSENT);
        match inst.op {
            Op::Swizzle => return self.extract(source, Components(inst.immediate).get(index)),
            Op::Precise | Op::NonUniform => {
                let element = self.extract(source, index);
                return self.mark(inst.op, element);
            }
            Op::Load if self.types().scalar_of(whole).is_none() && self.read_only_source(aggregate).is_some() => {
                return self.load_member(aggregate, source, index);
            }
            _ => {}
        }
        self.number(Op::Extract, ty, index, &[aggregate])
    }

    pub fn elements(&mut self, aggregate: Value) -> Values {
        if let Some(elements) = self.out.function.operands_if(Op::Construct, aggregate) {
            return Values::from_slice(elements);
        }
        let count = self.types().element_count(self.type_of(aggregate)).unwrap_or(0);
        (0..count).map(|index| self.extract(aggregate, index)).collect()
    }

    pub fn insert(&mut self, aggregate: Value, index: u32, value: Value) -> Value {
        let mut elements = self.elements(aggregate);
        match elements.get_mut(index as usize) {
            Some(element) if *element != value => *element = value,
            _ => return aggregate,
        }
        self.construct(self.type_of(aggregate), &elements)
    }

    pub fn extract_dynamic(&mut self, aggregate: Value, index: Value) -> Value {
        let index = self.plain_index(index);
        if let Some(index) = self.bits(index) {
            return self.extract(aggregate, index as u32);
        }
        let whole = self.type_of(aggregate);
        let ty = self.types().element(whole, 0);
        if matches!(
            self.out.module.constants.get(aggregate),
            Some(Constant::Zero | Constant::Unset | Constant::Undefined)
        ) {
            return self.extract(aggregate, 0);
        }
        let kind = self.types()[whole];
        let is_instruction = match kind {
            Type::Vector(..) => !self.takes_apart(whole),
            _ if let Some(source) = self.read_only_source(aggregate).or_else(|| self.table(aggregate)) => {
                let pointer = self.element_pointer(source, index);
                return self.load_read_only(pointer);
            }
            Type::Array(..) => !self.contents(whole).has_resource || self.contents(whole).parts > MAX_PARTS,
            _ => false,
        };
        if is_instruction {
            return self.number(Op::ExtractDynamic, ty, 0, &[aggregate, index]);
        }
        let elements = self.elements(aggregate);
        (1..elements.len()).fold(elements[0], |others, at| {
            let is_chosen = self.is_index(index, at);
            self.select(is_chosen, elements[at], others)
        })
    }

    fn is_index(&mut self, index: Value, at: usize) -> Value {
        let at = self.out.module.splat_constant(self.type_of(index), at as u64);
        self.component_wise(Op::Equal, TypeId::BOOL, &[index, at])
    }

    pub fn extract_path(&mut self, aggregate: Value, path: &[Value]) -> Value {
        path.iter().fold(aggregate, |outer, &index| self.extract_dynamic(outer, index))
    }

    pub fn insert_path(&mut self, aggregate: Value, path: &[Value], value: Value) -> Value {
        let Some((&index, inner)) = path.split_first() else { return value };
        let changed = |folder: &mut Self, at| {
            let element = folder.extract(aggregate, at);
            folder.insert_path(element, inner, value)
        };
        if let Some(at) = self.bits(index) {
            let element = changed(self, at as u32);
            return self.insert(aggregate, at as u32, element);
        }
        let ty = self.type_of(aggregate);
        let count = self.types().element_count(ty).unwrap_or(0);
        if self.is_vector(ty) {
            let scalar = self.scalar_of(self.type_of(index));
            let [indices, bools] = [scalar, Scalar::Bool].map(|scalar| self.out.module.types.vector(scalar, count));
            let positions: Values = (0..count).map(|at| self.out.module.constants.scalar(scalar, at.into())).collect();
            let operands = [self.splat(indices, index), self.construct(indices, &positions)];
            let is_chosen = self.component_wise(Op::Equal, bools, &operands);
            let values = self.splat(ty, value);
            return self.select(is_chosen, values, aggregate);
        }
        let mut elements = self.elements(aggregate);
        for (at, element) in elements.iter_mut().enumerate() {
            let is_chosen = self.is_index(index, at);
            let new = changed(self, at as u32);
            *element = self.select(is_chosen, new, *element);
        }
        self.construct(ty, &elements)
    }

    pub(super) fn swizzle(&mut self, ty: TypeId, vector: Value, components: u32) -> Value {
        let count = self.types().element_count(ty).unwrap_or(0);
        let picked = (0..count).map(|at| Components(components).get(at));
        let op = self.out.function.definition(vector).map(|inst| inst.op);
        let is_transparent = matches!(op, None | Some(Op::Construct | Op::Swizzle | Op::NonUniform));
        if self.rules.scalarize || is_transparent || picked.clone().all(|index| index == Components(components).get(0))
        {
            let elements: Values = picked.map(|index| self.extract(vector, index)).collect();
            self.construct(ty, &elements)
        } else if self.type_of(vector) == ty && picked.eq(0..count) {
            vector
        } else {
            self.number(Op::Swizzle, ty, components, &[vector])
        }
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        if let Some(truth) = self.truth(condition) {
            return if truth { then } else { otherwise };
        }
        if then == otherwise || self.is_undefined(otherwise) {
            return then;
        }
        if self.is_undefined(then) {
            return otherwise;
        }
        if let Some([opposite]) = self.matching(Op::Not, condition) {
            return self.select(opposite, otherwise, then);
        }
        let ty = self.type_of(then);
        let is_split = match self.types()[ty] {
            Type::Vector(..) => self.takes_apart(ty) || condition.as_inst().is_none(),
            _ => self.types().element_count(ty).is_some() && self.contents(ty).parts <= MAX_PARTS,
        };
        if is_split {
            return self.by_component(ty, &[condition, then, otherwise], |folder, _, parts| {
                folder.select(parts[0], parts[1], parts[2])
            });
        }
        if let Some(logic) = self.select_as_logic(condition, then, otherwise) {
            return logic;
        }
        let on_same = |arm| self.matching::<3>(Op::Select, arm).filter(|inner| inner[0] == condition);
        let arms =
            [on_same(then).map_or(then, |inner| inner[1]), on_same(otherwise).map_or(otherwise, |inner| inner[2])];
        let plain = arms.map(|arm| self.matching(Op::NonUniform, arm).map_or(arm, |[index]| index));
        let chosen = self.number(Op::Select, ty, 0, &[condition, plain[0], plain[1]]);
        if plain == arms { chosen } else { self.mark(Op::NonUniform, chosen) }
    }

    fn select_as_logic(&mut self, condition: Value, then: Value, otherwise: Value) -> Option<Value> {
        let ty = self.type_of(condition);
        if self.type_of(then) != ty {
            return None;
        }
        let known = |arm, truth| if arm == condition { Some(truth) } else { self.uniform_bits(arm) };
        let (op, operands): (_, Values) = match (known(then, 1), known(otherwise, 0)) {
            (Some(0), Some(1)) => (Op::Not, smallvec![condition]),
            (Some(1), _) => (Op::Or, smallvec![condition, otherwise]),
            (_, Some(0)) => (Op::And, smallvec![condition, then]),
            _ => return None,
        };
        Some(self.component_wise(op, ty, &operands))
    }

    /// Applies `Precise` or `NonUniform`.
    pub fn mark(&mut self, op: Op, value: Value) -> Value {
        let ty = self.type_of(value);
        match self.out.function.definition(value).map(|inst| inst.op) {
            None => value,
            Some(inner) if inner == op => value,
            Some(inner) if inner == Op::Construct || self.takes_apart(ty) && self.is_vector(ty) => {
                self.by_component(ty, &[value], |folder, _, parts| folder.mark(op, parts[0]))
            }
            Some(_) if op == Op::Precise && self.contents(ty).has_resource => value,
            Some(_) => self.number(op, ty, 0, &[value]),
        }
    }

    /// An aggregate of what `each` gives for each position. Operands that are not aggregates go to every call.
    pub fn by_component(
        &mut self,
        ty: TypeId,
        operands: &[Value],
        mut each: impl FnMut(&mut Self, TypeId, &[Value]) -> Value,
    ) -> Value {
        let mut parts = Values::from_slice(operands);
        let mut elements = Values::new();
        for at in 0..self.types().element_count(ty).unwrap_or(0) {
            for (part, &operand) in parts.iter_mut().zip(operands) {
                if self.types().element_count(self.type_of(operand)).is_some() {
                    *part = self.extract(operand, at);
                }
            }
            elements.push(each(self, self.types().element(ty, at), &parts));
        }
        self.construct(ty, &elements)
    }
}
