//! Reassociates products of vectors so that scalar factors are applied once, and not to each component.
//!
//! A GPU multiplies a vector one component at a time. On `float3`s, each of these saves two multiplications:
//!
//! ```text
//! colour * diffuse * shadow    =>    colour * (diffuse * shadow)
//! dot(light * strength, n)     =>    dot(light, n) * strength
//! dot(normalize(h), n)         =>    dot(h, n) * rsqrt(dot(h, h))
//! ```
//!
//! A vector that has just been normalised has no factor left to apply, so a second `normalize` goes.
//!
//! The last bits of the result can change, and whether they do depends on what else uses the inner product. So the pass
//! is not for `precise` values, nor for stages that compute positions, on which two shaders may have to agree. It leaves
//! 16-bit floats alone, since a product of two moderate ones can overflow.

use crate::fold::repeated_component;
use crate::graph::count_uses;
use crate::rewrite::rewrite;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{
    Builder, Constant, Flags, Inst, InstId, Module, Op, RegionId, Scalar, Stages, Type, TypeId, Value, Values,
};
use rustc_hash::FxHashMap;

/// How many multiplications back a scalar factor is looked for.
const DEEPEST: u32 = 4;

/// A larger constant factor, or one below its inverse, may be there to keep the product in range.
const LARGEST_CONSTANT: f64 = 65536.0;

/// Whether a module has only stages whose products may be regrouped.
pub fn may_regroup(module: &Module) -> bool {
    const STAGES: Stages = Stages::PIXEL.or(Stages::COMPUTE).or(Stages::RAY_TRACING);
    module.exports.is_empty() && module.entry_points.iter().all(|entry| STAGES.contains(Some(entry.stage)))
}

pub fn regroup(builder: &mut Builder) {
    let function = &builder.function;
    let is_product =
        |&value: &Value| function.definition(value).is_some_and(|it| is_vector_product(builder.module, it));
    let may_gain = |inst: &Inst| {
        matches!(inst.op, Op::Multiply | Op::Dot | Op::Normalize) && function.list(inst.operands).iter().any(is_product)
    };
    if function.insts.values().any(may_gain) {
        let mut regrouper = Regrouper { uses: count_uses(function), inner_products: FxHashMap::default() };
        rewrite(builder, &mut |builder, inst| regrouper.rule(builder, inst));
    }
}

/// `normalize` counts, as the product of a vector and the inverse of its length.
fn is_vector_product(module: &Module, inst: &Inst) -> bool {
    matches!(inst.op, Op::Multiply | Op::Normalize)
        && !inst.flags.contains(Flags::PRECISE)
        && matches!(module.types[inst.ty], Type::Vector(Scalar::F32, ..=4))
}

/// False if a factor has a constant component that is very large or very small.
pub fn is_moderate(builder: &Builder, factor: Value) -> bool {
    match builder.module.constants.get(factor) {
        Some(&Constant::Scalar(bits)) => {
            (1.0 / LARGEST_CONSTANT..=LARGEST_CONSTANT).contains(&Scalar::F32.to_f64(bits).abs())
        }
        Some(Constant::Composite(components)) => components.iter().all(|&component| is_moderate(builder, component)),
        _ => true,
    }
}

/// A scalar factor, which is not computed until the regrouping is certain.
#[derive(Clone, Copy)]
enum Scale {
    Scalar(Value),
    InverseLengthOf(Value),
}

impl Scale {
    fn emit(self, builder: &mut Builder) -> Value {
        match self {
            Self::Scalar(scalar) => scalar,
            Self::InverseLengthOf(vector) => {
                let square = builder.emit(Op::Dot, TypeId::F32, &[vector, vector]);
                builder.apply(Op::Rsqrt, &[square])
            }
        }
    }
}

/// A product, as one scalar and the vectors that are left.
struct Factors {
    scale: Scale,
    vectors: Values,
}

struct Regrouper {
    uses: SecondaryMap<InstId, u32>,
    /// The products that have one use, and so go if that is regrouped. Each has its region, since taking one apart in
    /// another region could move work into a loop.
    inner_products: FxHashMap<Value, RegionId>,
}

impl Regrouper {
    fn rule(&mut self, builder: &mut Builder, id: InstId) -> Option<Value> {
        let inst = builder.function.insts[id];
        if inst.op == Op::Dot && !inst.flags.contains(Flags::PRECISE) {
            return self.scale_after_dot(builder, id);
        }
        if !is_vector_product(builder.module, &inst) {
            return None;
        }
        let operand = builder.function.operands(id)[0];
        if inst.op == Op::Normalize && builder.function.operands_if(Op::Normalize, operand).is_some() {
            if self.uses[id] > 1 {
                self.inner_products.remove(&operand);
            }
            return Some(operand);
        }
        let regrouped = if inst.op == Op::Multiply { self.join_scales(builder, id) } else { None };
        if self.uses[id] == 1 {
            self.inner_products.insert(regrouped.unwrap_or(id.into()), builder.region);
        }
        regrouped
    }

    /// A new product, if each operand of this one has a scalar factor.
    fn join_scales(&self, builder: &mut Builder, product: InstId) -> Option<Value> {
        let left = self.factors(builder, builder.function.operands(product)[0], 0)?;
        let right = self.factors(builder, builder.function.operands(product)[1], 0)?;
        let vector = multiply_all(builder, left.vectors.into_iter().chain(right.vectors))?;
        let scales = [left.scale.emit(builder), right.scale.emit(builder)];
        let scale = builder.apply(Op::Multiply, &scales);
        let count = builder.module.types.element_count(builder.type_of(vector))?;
        let scales = builder.vector(&Values::from_elem(scale, count as usize));
        Some(builder.apply(Op::Multiply, &[vector, scales]))
    }

    /// A new dot product times the scalar factors of this one's operands, if they have any.
    fn scale_after_dot(&self, builder: &mut Builder, dot: InstId) -> Option<Value> {
        let mut operands = Values::from_slice(builder.function.operands(dot));
        let mut scales = Values::new();
        for operand in &mut operands {
            if let Some(factors) = self.factors(builder, *operand, 0)
                && let Some(vector) = multiply_all(builder, factors.vectors)
            {
                *operand = vector;
                scales.push(factors.scale.emit(builder));
            }
        }
        let scale = multiply_all(builder, scales)?;
        let unscaled = builder.emit(Op::Dot, TypeId::F32, &operands);
        Some(builder.apply(Op::Multiply, &[unscaled, scale]))
    }

    /// `None` if no factor of `value` is a scalar.
    fn factors(&self, builder: &Builder, value: Value, depth: u32) -> Option<Factors> {
        if let Some(scalar) = repeated_component(builder, value) {
            return is_moderate(builder, scalar)
                .then(|| Factors { scale: Scale::Scalar(scalar), vectors: Values::new() });
        }
        if depth == DEEPEST || self.inner_products.get(&value) != Some(&builder.region) {
            return None;
        }
        if let Some(&[vector]) = builder.function.operands_if(Op::Normalize, value) {
            return Some(Factors { scale: Scale::InverseLengthOf(vector), vectors: Values::from_elem(vector, 1) });
        }
        let &[x, y] = builder.function.operands_if(Op::Multiply, value)? else { return None };
        [(x, y), (y, x)].into_iter().find_map(|(searched, other)| {
            let mut factors = self.factors(builder, searched, depth + 1)?;
            factors.vectors.push(other);
            Some(factors)
        })
    }
}

/// `None` if there are no factors.
fn multiply_all(builder: &mut Builder, factors: impl IntoIterator<Item = Value>) -> Option<Value> {
    factors.into_iter().reduce(|product, factor| builder.apply(Op::Multiply, &[product, factor]))
}
