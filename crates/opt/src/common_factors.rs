//! Reassociates products so that two factors that several of them have in common are multiplied once.
//!
//! ```text
//! r = red / before * now              k = now / before
//! g = green / before * now      =>    r = red * k
//!                                     g = green * k
//! ```
//!
//! Value numbering cannot find `k`, since neither product computes it. So each *product*, a tree of multiplications and
//! divisions whose inner results have no other use, is flattened to a list of factors, and we count in how many products
//! each pair of factors is. A product then starts with its most frequent pairs, which it takes from an earlier product
//! where it can. A pair also counts as repeated if it is the same in every component of a vector, or is uniform and in a
//! loop. A product without a repeated pair keeps the order that its author gave it.
//!
//! This runs on the final code, where DXIL has scalars. The limits of [`products`](crate::products) hold here too.

use crate::fold::repeated_component;
use crate::graph::count_uses;
use crate::products::is_moderate;
use crate::rewrite::rewrite;
use crate::uniformity::looks_uniform;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{Builder, ConstructKind, Flags, Function, Inst, InstId, Op, RegionId, Scalar, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// All the pairs of a product are counted, so its length is limited.
const MOST_FACTORS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Factor {
    is_divisor: bool,
    value: Value,
}

type Factors = SmallVec<[Factor; MOST_FACTORS]>;

/// The lesser factor comes first, so a lone divisor is last.
type Pair = [Factor; 2];

struct Product {
    region: RegionId,
    is_in_loop: bool,
    /// None are left once it has become a part of a longer product.
    factors: Factors,
    /// The place of that longer product.
    outer: Option<u32>,
    /// Whether its instruction goes, because the whole product is computed in another order.
    is_regrouped: bool,
}

pub fn share(builder: &mut Builder) {
    let function = &builder.function;
    let is_inner = |&value: &Value| function.definition(value).is_some_and(|inst| is_step(builder, inst));
    let is_nested =
        |inst: &Inst| matches!(inst.op, Op::Multiply | Op::Divide) && function.list(inst.operands).iter().any(is_inner);
    if !function.insts.values().any(is_nested) {
        return;
    }
    let mut products = Products { uses: count_uses(function), ..Products::default() };
    products.find(builder, Function::BODY, false);
    products.count_pairs();
    if products.choose(builder) {
        let mut sharer = Sharer { products: &products, computed: FxHashMap::default() };
        rewrite(builder, &mut |builder, inst| sharer.rule(builder, inst));
    }
}

/// Whether an instruction may be a part of a product.
fn is_step(builder: &Builder, inst: &Inst) -> bool {
    matches!(inst.op, Op::Multiply | Op::Divide)
        && !inst.flags.contains(Flags::PRECISE)
        && matches!(builder.module.types[inst.ty], Type::Scalar(Scalar::F32) | Type::Vector(Scalar::F32, ..=4))
        && builder.function.list(inst.operands).iter().all(|&operand| is_moderate(builder, operand))
}

fn pair(x: Factor, y: Factor) -> Pair {
    [x.min(y), x.max(y)]
}

fn pairs_of(factors: &[Factor]) -> impl Iterator<Item = Pair> {
    factors.iter().enumerate().flat_map(|(at, &x)| factors[..at].iter().map(move |&y| pair(x, y)))
}

#[derive(Default)]
struct Products {
    uses: SecondaryMap<InstId, u32>,
    /// In the order of the text.
    list: Vec<Product>,
    /// Where in `list` the product is that an instruction ends.
    places: SecondaryMap<InstId, Option<u32>>,
    /// The length of `list` at the end of each region.
    ends: SecondaryMap<RegionId, u32>,
    /// In how many products each pair is, for those of the products with over two factors.
    counts: FxHashMap<Pair, u32>,
}

impl Products {
    fn find(&mut self, builder: &Builder, region: RegionId, is_in_loop: bool) {
        let function = &builder.function;
        for &inst in &function.regions[region].insts {
            if function.insts[inst].op == Op::Control {
                let kind = &function.construct(inst).kind;
                for inner in kind.regions() {
                    self.find(builder, inner, is_in_loop || matches!(kind, ConstructKind::Loop { .. }));
                }
            } else if is_step(builder, &function.insts[inst]) {
                let factors = self.flatten(function, inst, region);
                self.places[inst] = Some(self.list.len() as u32);
                self.list.push(Product { region, is_in_loop, factors, outer: None, is_regrouped: false });
            }
        }
        self.ends[region] = self.list.len() as u32;
    }

    /// The factors of a step, for which the products that only it uses give up theirs.
    fn flatten(&mut self, function: &Function, step: InstId, region: RegionId) -> Factors {
        let place = self.list.len() as u32;
        let mut factors = Factors::new();
        for (at, &value) in function.operands(step).iter().enumerate() {
            let is_divisor = at == 1 && function.insts[step].op == Op::Divide;
            let room = if at == 0 { MOST_FACTORS - 1 } else { MOST_FACTORS - factors.len() };
            let inner = value.as_inst().filter(|&inst| self.uses[inst] == 1 && !is_divisor);
            match inner.and_then(|inst| self.places[inst]).map(|inner| &mut self.list[inner as usize]) {
                // Taking a product apart in another region could move work into a loop.
                Some(inner) if inner.region == region && inner.factors.len() <= room => {
                    factors.append(&mut inner.factors);
                    inner.outer = Some(place);
                }
                _ => factors.push(Factor { value, is_divisor }),
            }
        }
        factors
    }

    fn count_pairs(&mut self) {
        for product in self.list.iter().filter(|product| product.factors.len() > 2) {
            let mut pairs: SmallVec<[Pair; 16]> = pairs_of(&product.factors).collect();
            pairs.sort_unstable();
            pairs.dedup();
            pairs.into_iter().for_each(|pair| *self.counts.entry(pair).or_default() += 1);
        }
        for product in &self.list {
            if let [x, y] = product.factors[..] {
                self.counts.entry(pair(x, y)).and_modify(|count| *count += 1);
            }
        }
    }

    /// Marks the products that have a repeated pair, and their parts. Tells whether there are any.
    fn choose(&mut self, builder: &Builder) -> bool {
        for place in (0..self.list.len()).rev() {
            let product = &self.list[place];
            self.list[place].is_regrouped = match product.outer {
                Some(outer) => self.list[outer as usize].is_regrouped,
                None => product.factors.len() > 2 && self.best_pair(builder, product, &product.factors).is_some(),
            };
        }
        self.list.iter().any(|product| product.is_regrouped)
    }

    /// The pair that is repeated most, if any is, among the factors that are left of a product.
    fn best_pair(&self, builder: &Builder, product: &Product, factors: &[Factor]) -> Option<Pair> {
        let is_splat = |factor: &Factor| repeated_component(builder, factor.value).is_some();
        let is_invariant = |factor: &Factor| product.is_in_loop && looks_uniform(builder, factor.value);
        let repeats = |pair: &Pair| {
            self.counts[pair] - 1 + 2 * u32::from(pair.iter().all(is_splat)) + u32::from(pair.iter().all(is_invariant))
        };
        pairs_of(factors).filter(|pair| repeats(pair) > 0).max_by_key(repeats)
    }
}

struct Sharer<'a> {
    products: &'a Products,
    /// The latest result of each pair, and the region that it is in.
    computed: FxHashMap<Pair, (Value, RegionId)>,
}

impl Sharer<'_> {
    fn rule(&mut self, builder: &mut Builder, inst: InstId) -> Option<Value> {
        let place = self.products.places[inst]?;
        let product = &self.products.list[place as usize];
        if let [x, y] = product.factors[..] {
            let earlier = self.earlier(pair(x, y), place);
            if earlier.is_none() && self.products.counts.contains_key(&pair(x, y)) {
                self.computed.insert(pair(x, y), (inst.into(), builder.region));
            }
            return earlier;
        }
        if !product.is_regrouped {
            return None;
        }
        if product.outer.is_some() {
            // Only the longer product and a debugger's notes name this result.
            return Some(Value::ABSENT);
        }
        let mut rest = product.factors.clone();
        let mut repeated = Factors::new();
        while let Some(best) = self.products.best_pair(builder, product, &rest) {
            for factor in best {
                rest.remove(rest.iter().position(|&it| it == factor).expect("the pair is from this list"));
            }
            repeated.push(self.multiply(builder, best, place));
        }
        // A driver multiplies two splats once.
        rest.sort_by_key(|factor| repeated_component(builder, factor.value).is_none());
        // An author's product starts with a factor that is no divisor, so the whole is none.
        let whole = repeated.into_iter().chain(rest).reduce(|x, y| self.multiply(builder, pair(x, y), place))?;
        Some(whole.value)
    }

    /// The result of a pair, if the product at `place` can see one.
    fn earlier(&self, pair: Pair, place: u32) -> Option<Value> {
        let &(value, region) = self.computed.get(&pair)?;
        (place < self.products.ends[region]).then_some(value)
    }

    /// Two divisors give a divisor.
    fn multiply(&mut self, builder: &mut Builder, pair: Pair, place: u32) -> Factor {
        let [x, y] = pair;
        let value = self.earlier(pair, place).unwrap_or_else(|| {
            let op = if x.is_divisor == y.is_divisor { Op::Multiply } else { Op::Divide };
            let value = builder.apply(op, &[x.value, y.value]);
            self.computed.insert(pair, (value, builder.region));
            value
        });
        Factor { value, is_divisor: x.is_divisor }
    }
}
