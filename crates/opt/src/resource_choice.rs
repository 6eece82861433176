//! Removes selects and label parameters that are resources, since no target can choose between two.
//!
//! What is chosen becomes a list of numbers: which global, and the indices into it. Each use loads the resource anew, in
//! a branch for each global that the choice can name. The next rebuild folds what is constant, so a choice within one
//! array leaves only a choice of index.
//!
//! ```text
//! t = c ? A : B[i]              which, index = c ? (0, 0) : (1, i)
//! r = t.Load(p)           =>    r = which < 1 ? A.Load(p) : B[index].Load(p)
//! ```
//!
//! If the lanes of a quad may choose differently, those branches are divergent, and no derivative may be taken in them.
//! A `Sample` then takes its derivatives first and becomes a `SampleGrad`. A query of the level has no form with
//! gradients, and before shader model 6.8 nor has a comparison, so these are made of every candidate.

use crate::coherence::resource_behind;
use crate::error::{Error, Result};
use crate::graph::{Graph, labels_of};
use crate::rewrite::rewrite;
use crate::uniformity::{are_uniform, choosing_conditions};
use hlslc_ir::{Builder, Function, Inst, InstId, NonUniformValues, Op, Scalar, Shape, Type, TypeId, Value, Values};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most dimensions of an array of resources that can be chosen from.
const MOST_INDICES: usize = 7;

/// Where a resource can come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Origin {
    /// The address of a global, or [`Value::ABSENT`] for the descriptor heap.
    root: Value,
    indices: usize,
    /// Of the instruction that gives the resource.
    immediate: u32,
}

/// All that one select or parameter can be.
#[derive(Clone)]
struct Choice {
    ty: TypeId,
    origins: Vec<Origin>,
    /// Whether the author has marked an index, or what chooses, as non-uniform.
    is_non_uniform: bool,
    /// Whether lanes may choose differently.
    may_diverge: bool,
}

pub fn remove(builder: &mut Builder) -> Result<()> {
    let graph = Graph::of(&builder.function);
    let function = &builder.function;
    let controls = graph.insts(function).filter(|&inst| function.insts[inst].op == Op::Control);
    let labels: Vec<_> = controls.flat_map(|control| labels_of(function, control)).collect();
    let parameters = labels.iter().flat_map(|&label| function.labels[label].parameters.iter().copied());
    let selects = graph.insts(function).filter(|&inst| function.insts[inst].op == Op::Select);
    let chosen: Vec<InstId> = parameters.chain(selects).filter(|&inst| is_resource(builder, inst.into())).collect();
    let marked = NonUniformValues::of(function);
    let choice = |&inst: &InstId| Ok((inst.into(), choice_of(builder, &graph, &marked, inst)?));
    let choices = chosen.iter().map(choice).collect::<Result<_>>()?;

    let code = builder.module.types.intern(Type::Array(TypeId::U32, Some(1 + MOST_INDICES as u32)));
    let mut remover = Remover { choices, codes: FxHashMap::default(), code };
    rewrite(builder, &mut |builder, inst| remover.rule(builder, inst));
    let ways = labels.iter().flat_map(|&label| graph.incoming(label)).map(|way| way.arguments);
    let lists: Vec<_> = ways.chain(chosen.iter().map(|&inst| builder.function.insts[inst].operands)).collect();
    for &inst in &chosen {
        builder.function.insts[inst].ty = code;
    }
    let undefined = builder.module.constants.undefined(code);
    for list in lists {
        for at in 0..builder.function.list(list).len() {
            let value = builder.function.list(list)[at];
            if is_resource(builder, value) {
                builder.function.list_mut(list)[at] = remover.codes.get(&value).copied().unwrap_or(undefined);
            }
        }
    }
    Ok(())
}

fn is_resource(builder: &Builder, value: Value) -> bool {
    builder.module.types.is_handle(builder.type_of(value))
}

/// The root and the indices of a resource that is not chosen.
fn path_of(function: &Function, resource: InstId) -> Option<(Value, Values)> {
    let (pointer, indices) = match (function.insts[resource].op, function.operands(resource)) {
        (Op::FromHeap, &[index]) => return Some((Value::ABSENT, [index][..].into())),
        (Op::Load, &[pointer]) => function.path_of(pointer),
        _ => return None,
    };
    (pointer.as_inst().is_none() && indices.len() <= MOST_INDICES).then_some((pointer, indices))
}

fn choice_of(builder: &Builder, graph: &Graph, marked: &NonUniformValues, start: InstId) -> Result<Choice> {
    let function = &builder.function;
    let unknown = Error::UnknownResource(function.insts[start].span);
    let mut choice =
        Choice { ty: function.insts[start].ty, origins: Vec::new(), is_non_uniform: false, may_diverge: false };
    let mut conditions = Vec::new();
    let mut pending = vec![Value::from(start)];
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let Some(inst) = value.as_inst().filter(|&inst| seen.insert(inst)) else { continue };
        match (function.insts[inst].op, function.operands(inst)) {
            (Op::Select, &[condition, then, otherwise]) => {
                conditions.push(condition);
                pending.extend([then, otherwise]);
            }
            (Op::Parameter, _) if graph.owner(inst).is_some() => {
                match choosing_conditions(function, graph, inst) {
                    Some(found) => conditions.extend(found),
                    None => choice.may_diverge = true,
                }
                pending.extend(graph.arguments(function, inst));
            }
            _ => {
                let (root, indices) = path_of(function, inst).ok_or(unknown)?;
                let origin = Origin { root, indices: indices.len(), immediate: function.insts[inst].immediate };
                if !choice.origins.contains(&origin) {
                    choice.origins.push(origin);
                }
                choice.is_non_uniform |= indices.iter().any(|&index| marked.contains(index));
            }
        }
    }
    choice.is_non_uniform |= conditions.iter().any(|&condition| marked.contains(condition));
    choice.may_diverge |= !are_uniform(builder.module, function, graph, &conditions);
    if choice.origins.is_empty() { Err(unknown) } else { Ok(choice) }
}

struct Remover {
    choices: FxHashMap<Value, Choice>,
    /// The list of numbers for each resource that is not chosen.
    codes: FxHashMap<Value, Value>,
    code: TypeId,
}

fn tag(builder: &mut Builder, root: Value) -> Value {
    builder.u32(root.as_constant().expect("a root is a constant").as_u32())
}

/// The operands of the `SampleExplicit` that does what a `Sample` with these operands does.
fn with_gradients(builder: &mut Builder, operands: &[Value]) -> Values {
    let &[texture, sampler, location, _, bias, offset, clamp] = operands else { unreachable!("not a sample") };
    let Type::Resource(resource) = builder.module.types[builder.type_of(texture)] else { unreachable!("no texture") };
    let position = match resource.kind.shape() {
        Shape::Texture(form) | Shape::SampledTexture(form) if form.is_array() => {
            builder.swizzle(location, &[0, 1, 2][..form.axes() as usize])
        }
        _ => location,
    };
    let [ddx, ddy] = [Op::Ddx, Op::Ddy].map(|op| {
        let gradient = builder.apply(op, &[position]);
        let Some(bias) = bias.present() else { return gradient };
        // Adding 1 to the level doubles the gradients.
        let factor = builder.apply(Op::Exp2, &[bias]);
        let count = builder.module.types.element_count(builder.type_of(gradient)).unwrap_or(1);
        let factors = builder.vector(&vec![factor; count as usize]);
        builder.apply(Op::Multiply, &[gradient, factors])
    });
    Values::from_slice(&[texture, sampler, location, Value::ABSENT, Value::ABSENT, ddx, ddy, offset, clamp])
}

impl Remover {
    fn rule(&mut self, builder: &mut Builder, id: InstId) -> Option<Value> {
        let inst = builder.function.insts[id];
        let mut operands = Values::from_slice(builder.function.operands(id));
        if is_resource(builder, id.into()) {
            let (root, indices) = path_of(&builder.function, id)?;
            let mut numbers = vec![tag(builder, root)];
            numbers.extend(indices.into_iter().map(|index| builder.apply_as(Op::Convert, Scalar::U32, &[index])));
            numbers.resize(1 + MOST_INDICES, builder.u32(0));
            self.codes.insert(id.into(), builder.emit(Op::Construct, self.code, &numbers));
            return None;
        }
        // A pointer into a chosen resource is made anew where it is used.
        if builder.module.types.pointee(inst.ty).is_some() || self.first_choice(builder, &operands).is_none() {
            return None;
        }
        let diverges =
            |operand: &Value| self.choices.get(operand).is_some_and(|it| it.may_diverge && it.origins.len() > 1);
        let compares = operands.get(3).is_some_and(|&compare| compare != Value::ABSENT);
        if inst.op == Op::Sample && !compares && operands.iter().any(diverges) {
            let mut operands = with_gradients(builder, &operands);
            return Some(self.repeat(builder, &Inst { op: Op::SampleExplicit, ..inst }, &mut operands));
        }
        Some(self.repeat(builder, &inst, &mut operands))
    }

    /// The position of the first operand that is a chosen resource or points into one, and that resource.
    fn first_choice(&self, builder: &Builder, operands: &[Value]) -> Option<(usize, Value)> {
        let resources = operands.iter().map(|&operand| resource_behind(&builder.function, operand));
        resources.enumerate().find(|(_, resource)| self.choices.contains_key(resource))
    }

    /// Emits `inst` once for each combination of origins.
    fn repeat(&self, builder: &mut Builder, inst: &Inst, operands: &mut [Value]) -> Value {
        match self.first_choice(builder, operands) {
            Some((at, chosen)) => self.branch(builder, inst, operands, (at, chosen), &self.choices[&chosen].origins),
            None => builder.emit_with(inst.op, inst.ty, inst.immediate, operands),
        }
    }

    fn branch(
        &self,
        builder: &mut Builder,
        inst: &Inst,
        operands: &[Value],
        (at, chosen): (usize, Value),
        origins: &[Origin],
    ) -> Value {
        if let &[origin] = origins {
            let mut operands = Values::from_slice(operands);
            operands[at] = self.rebuild(builder, operands[at], chosen, origin);
            return self.repeat(builder, inst, &mut operands);
        }
        let mut origins = origins.to_vec();
        origins.sort_unstable_by_key(|origin| origin.root);
        let (low, high) = origins.split_at(origins.len() / 2);
        let compared = [builder.emit_with(Op::Extract, TypeId::U32, 0, &[chosen]), tag(builder, high[0].root)];
        let is_low = builder.emit(Op::Less, TypeId::BOOL, &compared);
        if inst.op.takes_derivatives() && self.choices[&chosen].may_diverge {
            let [if_low, if_high] = [low, high].map(|half| self.branch(builder, inst, operands, (at, chosen), half));
            return builder.select(is_low, if_low, if_high);
        }
        let results: &[TypeId] = if inst.ty == TypeId::VOID { &[] } else { &[inst.ty] };
        let half = |builder: &mut Builder, origins| {
            Values::from_elem(self.branch(builder, inst, operands, (at, chosen), origins), results.len())
        };
        let values = builder.if_else(is_low, results, |builder| half(builder, low), |builder| half(builder, high));
        values.first().copied().unwrap_or(Value::ABSENT)
    }

    /// `operand`, with the resource from `origin` in place of `chosen`.
    fn rebuild(&self, builder: &mut Builder, operand: Value, chosen: Value, origin: Origin) -> Value {
        if operand != chosen {
            let inst = *builder.function.definition(operand).expect("a pointer into a resource is an instruction");
            let mut operands = Values::from_slice(builder.function.list(inst.operands));
            operands[0] = self.rebuild(builder, operands[0], chosen, origin);
            return builder.emit_with(inst.op, inst.ty, inst.immediate, &operands);
        }
        let choice = &self.choices[&chosen];
        let index = |builder: &mut Builder, at: usize| {
            let index = builder.emit_with(Op::Extract, TypeId::U32, 1 + at as u32, &[chosen]);
            if choice.is_non_uniform { builder.apply(Op::NonUniform, &[index]) } else { index }
        };
        if origin.root == Value::ABSENT {
            let index = index(builder, 0);
            return builder.emit_with(Op::FromHeap, choice.ty, origin.immediate, &[index]);
        }
        let pointer = (0..origin.indices).fold(origin.root, |array, at| {
            let index = index(builder, at);
            builder.access(array, index)
        });
        builder.load(pointer)
    }
}
