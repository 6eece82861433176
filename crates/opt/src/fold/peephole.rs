//! Peepholes: algebraic identities of component-wise ops.
//!
//! [`Folder::peephole`] picks a function by the number and the type of the operands, and each function is one `match` on
//! the op. An arm gives the simpler value, which it builds with `component_wise` so that it is simplified in its turn.
//! Operands that commute arrive with their constant last, and otherwise in either order. [`Folder::matching`] looks at the
//! instruction behind one.
//! A rule that can change a float's last bits, or what a NaN gives, must ask `is_inexact`.

use super::Folder;
use hlslc_ir::{Flags, Op, Scalar, TypeId, Value};

/// The comparison that is true where `op` is false. Among floats only equality has one, because of NaN.
fn opposite(op: Op, operands: Scalar) -> Option<Op> {
    Some(match op {
        Op::Equal => Op::NotEqual,
        Op::NotEqual => Op::Equal,
        _ if operands.is_float() => return None,
        Op::Less => Op::GreaterEqual,
        Op::LessEqual => Op::Greater,
        Op::Greater => Op::LessEqual,
        Op::GreaterEqual => Op::Less,
        _ => return None,
    })
}

/// Whether converting from `narrow` to `wide` loses nothing.
fn holds_exactly(wide: Scalar, narrow: Scalar) -> bool {
    let is_same_kind = wide.is_float() == narrow.is_float() && wide.is_signed() == narrow.is_signed();
    narrow == Scalar::Bool || wide != Scalar::Bool && is_same_kind && wide.bits() > narrow.bits()
}

impl Folder<'_> {
    /// A simpler form of a component-wise op.
    pub(super) fn peephole(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let scalar = self.scalar_of(self.type_of(operands[0]));
        match *operands {
            [x] => self.unary(op, ty, scalar, x),
            [x, y] if scalar.is_float() => self.float(op, ty, scalar, x, y),
            [x, y] => self.integer(op, ty, scalar, x, y),
            [x, y, z] if !scalar.is_float() || self.is_inexact() => self.ternary(op, ty, scalar, [x, y, z]),
            _ => None,
        }
    }

    fn unary(&mut self, op: Op, ty: TypeId, from: Scalar, x: Value) -> Option<Value> {
        let to = self.scalar_of(ty);
        if matches!(op, Op::Convert | Op::Bitcast) && from == to {
            return Some(x);
        }
        if op == Op::Abs && from.is_unsigned() {
            return Some(x);
        }
        let is_plain_integer = |scalar: Scalar| scalar.is_integer() && !scalar.is_min_precision();
        if op == Op::Convert && is_plain_integer(from) && is_plain_integer(to) && from.bits() == to.bits() {
            return Some(self.component_wise(Op::Bitcast, ty, &[x]));
        }
        let inner = *self.out.function.definition(x)?;
        let inner_operands = self.out.function.list(inner.operands);
        let &source = inner_operands.first()?;
        let second = inner_operands.get(1).copied();
        let original = self.types().scalar_of(self.type_of(source))?;
        Some(match (op, inner.op) {
            (Op::Negate, Op::Negate) | (Op::Not, Op::Not) => source,
            (Op::Abs, Op::Abs) | (Op::Saturate, Op::Saturate) => x,
            (Op::Floor | Op::Ceil | Op::Round | Op::Trunc, Op::Floor | Op::Ceil | Op::Round | Op::Trunc) => x,
            (Op::Abs, Op::Negate) | (Op::Bitcast, Op::Bitcast) => self.component_wise(op, ty, &[source]),
            (Op::Convert, Op::Convert) if holds_exactly(from, original) => self.component_wise(op, ty, &[source]),
            (Op::Bitcast, Op::Convert) if original == Scalar::Bool && from.is_integer() && to.is_integer() => {
                self.component_wise(Op::Convert, ty, &[source])
            }
            (Op::Bitcast, Op::Convert)
                if [original, from, to].into_iter().all(is_plain_integer) && from.bits() < original.bits() =>
            {
                self.component_wise(Op::Convert, ty, &[source])
            }
            (Op::Convert, Op::Bitcast) if to == Scalar::Bool && from.is_integer() && original.is_integer() => {
                self.component_wise(op, ty, &[source])
            }
            (Op::Convert, Op::Convert)
                if to == original && to.is_min_precision() && to.is_float() == from.is_float() && from.bits() == 32 =>
            {
                source
            }
            (Op::Convert, Op::Convert)
                if is_plain_integer(to) && is_plain_integer(original) && to.bits() == original.bits() =>
            {
                self.round_trip(ty, source, from)?
            }
            (Op::Negate, Op::Subtract) if !from.is_float() || self.may_regroup(x) => {
                self.component_wise(Op::Subtract, ty, &[second?, source])
            }
            (Op::Not, comparison) => self.component_wise(opposite(comparison, original)?, ty, &[source, second?]),
            _ => return None,
        })
    }

    /// An integer that is converted to `narrow` and back. After this the shader may need no 16-bit types of a device.
    fn round_trip(&mut self, ty: TypeId, x: Value, narrow: Scalar) -> Option<Value> {
        let result = match narrow {
            Scalar::U16 => self.with_bits(Op::And, self.type_of(x), x, narrow.mask()),
            Scalar::MinU16 if self.possible_bits(x) <= Scalar::U16.mask() => x,
            Scalar::I16 if self.scalar_of(ty).bits() == 32 => {
                let signed = self.out.module.types.with_scalar(ty, Scalar::I32);
                let x = self.component_wise(Op::Bitcast, signed, &[x]);
                let raised = self.with_bits(Op::ShiftLeft, signed, x, 16);
                self.with_bits(Op::ShiftRight, signed, raised, 16)
            }
            _ => return None,
        };
        Some(self.component_wise(Op::Bitcast, ty, &[result]))
    }

    /// Whether a float instruction may be combined with the one being emitted.
    fn may_regroup(&self, inner: Value) -> bool {
        self.is_inexact()
            && self.out.function.definition(inner).is_some_and(|inst| !inst.flags.contains(Flags::PRECISE))
    }

    fn with_bits(&mut self, op: Op, ty: TypeId, x: Value, bits: u64) -> Value {
        let constant = self.out.module.splat_constant(self.type_of(x), bits);
        self.component_wise(op, ty, &[x, constant])
    }

    /// `(a op b) op y` as `a op (b op y)`, where `b` and `y` are constants.
    fn regroup(&mut self, op: Op, ty: TypeId, x: Value, y: Value) -> Option<Value> {
        let [a, b] = self.matching(op, x).filter(|&[_, b]| b.as_inst().is_none() && y.as_inst().is_none())?;
        let constant = self.component_wise(op, ty, &[b, y]);
        // Two moderate factors can have a product that the type cannot hold.
        let scalar = self.scalar_of(ty);
        let components = if self.is_vector(ty) { self.elements(constant) } else { [constant][..].into() };
        let is_moderate = |bits| {
            let magnitude = scalar.to_f64(bits).abs();
            let least =
                if scalar.bits() == 16 || scalar.is_min_precision() { 6.2e-5 } else { f32::MIN_POSITIVE.into() };
            magnitude.is_finite() && (op != Op::Multiply || magnitude >= least)
        };
        let is_safe = !scalar.is_float() || components.iter().all(|&part| self.bits(part).is_some_and(is_moderate));
        is_safe.then(|| self.component_wise(op, ty, &[a, constant]))
    }

    /// Moves a constant term outwards, so that neighbouring addresses share a base: `(x + 1) * 4 + y` is `(x * 4 + y) + 4`.
    /// This waits for scalars, since drivers do as well by themselves on a target with vectors.
    fn add_offset_last(&mut self, op: Op, ty: TypeId, x: Value, y: Value) -> Option<Value> {
        // The terms may overflow where their sum does not, and it is not known at which width minimum precision wraps.
        if !self.rules.scalarize || self.scalar_of(ty).is_min_precision() {
            return None;
        }
        let with_offset = |sum| self.matching(Op::Add, sum).filter(|&[_, offset]| offset.as_constant().is_some());
        let (base, offset) = match (op, with_offset(x), with_offset(y)) {
            (Op::Add, Some([x, offset]), _) if y.as_inst().is_some() => (self.component_wise(op, ty, &[x, y]), offset),
            (Op::Add, _, Some([y, offset])) => (self.component_wise(op, ty, &[x, y]), offset),
            (Op::Multiply | Op::ShiftLeft, Some([x, offset]), _) if y.as_constant().is_some() => {
                (self.component_wise(op, ty, &[x, y]), self.component_wise(op, ty, &[offset, y]))
            }
            _ => return None,
        };
        Some(self.component_wise(Op::Add, ty, &[base, offset]))
    }

    /// Sums and differences with a negated operand, which are exact for floats too.
    fn absorb_negation(&mut self, op: Op, ty: TypeId, x: Value, y: Value) -> Option<Value> {
        let (op, operands) = match (op, self.matching(Op::Negate, x), self.matching(Op::Negate, y)) {
            (Op::Add, _, Some([y])) => (Op::Subtract, [x, y]),
            (Op::Add, Some([x]), _) => (Op::Subtract, [y, x]),
            (Op::Subtract, _, Some([y])) => (Op::Add, [x, y]),
            (Op::Multiply, Some([x]), Some([y])) => (op, [x, y]),
            (Op::Multiply, Some([x]), _) if y.as_inst().is_none() => {
                (op, [x, self.component_wise(Op::Negate, ty, &[y])])
            }
            (Op::Subtract, ..) if y.as_inst().is_none() => (Op::Add, [x, self.component_wise(Op::Negate, ty, &[y])]),
            _ => return None,
        };
        Some(self.component_wise(op, ty, &operands))
    }

    fn integer(&mut self, op: Op, ty: TypeId, scalar: Scalar, x: Value, y: Value) -> Option<Value> {
        if x == y {
            match op {
                Op::And | Op::Or | Op::Min | Op::Max => return Some(x),
                Op::Subtract | Op::Xor | Op::NotEqual | Op::Less | Op::Greater => {
                    return Some(self.out.module.zero(ty));
                }
                Op::Equal | Op::LessEqual | Op::GreaterEqual => return Some(self.out.module.splat_constant(ty, 1)),
                _ => {}
            }
        }
        if let Some(bits) = self.uniform_bits(y)
            && let Some(value) = self.integer_with_constant(op, ty, scalar, [x, y], bits)
        {
            return Some(value);
        }
        match op {
            Op::Subtract if self.uniform_bits(x) == Some(0) => Some(self.component_wise(Op::Negate, ty, &[y])),
            Op::Subtract if let Some([a, b]) = self.matching(Op::Add, x).filter(|terms| terms.contains(&y)) => {
                Some(if a == y { b } else { a })
            }
            Op::Add | Op::Multiply | Op::ShiftLeft if let Some(sum) = self.add_offset_last(op, ty, x, y) => Some(sum),
            Op::Add | Op::Multiply => self.regroup(op, ty, x, y).or_else(|| self.absorb_negation(op, ty, x, y)),
            Op::Subtract => self.absorb_negation(op, ty, x, y),
            Op::Or if let Some(reversed) = self.bit_reversal(ty, x, y) => Some(reversed),
            Op::And | Op::Or | Op::Xor | Op::Min | Op::Max => self.regroup(op, ty, x, y),
            Op::ShiftLeft | Op::ShiftRight if self.uniform_bits(x) == Some(0) => Some(x),
            Op::ShiftLeft | Op::ShiftRight => {
                // The op masks its count, so the author need not.
                let [count, mask] = self.matching(Op::And, y)?;
                let needed = u64::from(scalar.bits() - 1);
                (self.uniform_bits(mask)? & needed == needed).then(|| self.component_wise(op, ty, &[x, count]))
            }
            _ => None,
        }
    }

    fn integer_with_constant(
        &mut self,
        op: Op,
        ty: TypeId,
        scalar: Scalar,
        [x, y]: [Value; 2],
        bits: u64,
    ) -> Option<Value> {
        let all_ones = scalar.mask();
        let width = u64::from(scalar.bits());
        let is_unsigned_power = scalar.is_unsigned() && bits.is_power_of_two();
        Some(match (op, bits) {
            (Op::Add | Op::Subtract | Op::Or | Op::Xor | Op::ShiftLeft | Op::ShiftRight, 0) => x,
            (Op::Multiply | Op::Divide, 1) => x,
            (Op::Multiply | Op::And, 0) | (Op::Remainder, 1) => self.out.module.zero(ty),
            (Op::Max, 0) if scalar.is_unsigned() => x,
            (Op::Less | Op::GreaterEqual, 0) if scalar.is_unsigned() => {
                self.out.module.splat_constant(ty, (op == Op::GreaterEqual).into())
            }
            (Op::Or, _) if bits == all_ones => y,
            (Op::Xor, _) if bits == all_ones => self.component_wise(Op::Not, ty, &[x]),
            (Op::Xor, _) if let Some([rest, _]) = self.matching(Op::Or, x).filter(|it| it[1] == y) => {
                self.with_bits(Op::And, ty, rest, all_ones & !bits)
            }
            (Op::And, _) if self.possible_bits(x) & !bits == 0 => x,
            (Op::And, _) if self.possible_bits(x) & bits == 0 => self.out.module.zero(ty),
            // A field of a packed word does not depend on the other fields.
            (Op::And, _) if !self.rules.target.reflects_dead_values => {
                let [first, second] = self.matching(Op::Or, x)?;
                let (_, kept) = [(first, second), (second, first)]
                    .into_iter()
                    .find(|pair| self.possible_bits(pair.0) & bits == 0)?;
                self.with_bits(Op::And, ty, kept, bits)
            }
            (Op::Divide, _) if is_unsigned_power => self.with_bits(Op::ShiftRight, ty, x, bits.ilog2().into()),
            (Op::Remainder, _) if is_unsigned_power => self.with_bits(Op::And, ty, x, bits - 1),
            (Op::ShiftLeft | Op::ShiftRight, _) if bits >= width => self.with_bits(op, ty, x, bits % width),
            (Op::ShiftLeft | Op::ShiftRight, _) if let Some(field) = self.mask_last(op, ty, x, bits) => field,
            (Op::ShiftLeft | Op::ShiftRight, _) => {
                let [source, first] = self.matching(op, x)?;
                let total = Some(self.uniform_bits(first)? + bits).filter(|&total| total < width)?;
                self.with_bits(op, ty, source, total)
            }
            _ if let Some(truth) = self.compare_by_range(op, x, bits) => {
                self.out.module.splat_constant(ty, truth.into())
            }
            (Op::Equal | Op::NotEqual, _) => self.equality(op == Op::Equal, ty, scalar, x, bits)?,
            (Op::Greater, 0) if scalar.is_unsigned() => self.equality(false, ty, scalar, x, 0)?,
            _ => return None,
        })
    }

    /// Moves a field within a word by one shift and then one mask: `((x >> 4) & 15) << 8` is `(x << 4) & 0xf00`. Fields
    /// then share their shifts, and a driver fuses the mask with the `Or` that follows.
    fn mask_last(&mut self, op: Op, ty: TypeId, x: Value, count: u64) -> Option<Value> {
        let scalar = self.scalar_of(ty);
        // Drivers gain from moving a right shift only once vectors are apart.
        let moves_right_shifts = self.rules.scalarize && scalar.is_unsigned();
        if scalar.is_min_precision() || op == Op::ShiftRight && !moves_right_shifts {
            return None;
        }
        let (shifted, mask) = if let Some([word, mask]) = self.matching(Op::And, x) {
            let mask = self.uniform_bits(mask)?;
            (self.with_bits(op, ty, word, count), if op == Op::ShiftLeft { mask << count } else { mask >> count })
        } else {
            let [word, down] =
                self.matching(Op::ShiftRight, x).filter(|_| op == Op::ShiftLeft && moves_right_shifts)?;
            let down = self.uniform_bits(down).filter(|&down| down < scalar.bits().into())?;
            let direction = if down > count { Op::ShiftRight } else { Op::ShiftLeft };
            (self.with_bits(direction, ty, word, down.abs_diff(count)), (scalar.mask() >> down) << count)
        };
        Some(self.with_bits(Op::And, ty, shifted, mask & scalar.mask()))
    }

    /// Compares with a constant what is a bool in disguise.
    fn equality(&mut self, is_equal: bool, ty: TypeId, scalar: Scalar, x: Value, bits: u64) -> Option<Value> {
        let (condition, if_true, if_false) = if scalar == Scalar::Bool {
            (x, 1, 0)
        } else if let Some([source]) = self.matching(Op::Convert, x) {
            (source, 1, 0)
        } else if let Some([source]) = self.matching(Op::Bitcast, x) {
            let op = if is_equal { Op::Equal } else { Op::NotEqual };
            return self.scalar_of(self.type_of(source)).is_integer().then(|| self.with_bits(op, ty, source, bits));
        } else {
            let [condition, then, otherwise] = self.matching(Op::Select, x)?;
            (condition, self.uniform_bits(then)?, self.uniform_bits(otherwise)?)
        };
        if self.type_of(condition) != ty {
            return None;
        }
        Some(match [if_true, if_false].map(|case| (case == bits) == is_equal) {
            [true, false] => condition,
            [false, true] => self.component_wise(Op::Not, ty, &[condition]),
            [always, _] => self.out.module.splat_constant(ty, always.into()),
        })
    }

    fn number_in(&self, value: Value, scalar: Scalar) -> Option<f64> {
        self.uniform_bits(value).map(|bits| scalar.to_f64(bits))
    }

    /// `x` to a whole power, by squaring, if that takes no more products than DXC allows.
    fn whole_power(&mut self, ty: TypeId, scalar: Scalar, x: Value, exponent: f64) -> Option<Value> {
        let magnitude = exponent.abs() as u32;
        if f64::from(magnitude) != exponent.abs() {
            return None;
        }
        let one = self.out.module.splat_constant(ty, scalar.from_f64(1.0));
        let Some(squarings) = magnitude.checked_ilog2() else { return Some(one) };
        let components = self.out.module.types.scalar_count(ty);
        let limit = if exponent < 0.0 { components + 1 } else { 2 * components + 1 };
        if squarings + magnitude.count_ones() - 1 > limit {
            return None;
        }
        let (mut power, mut square) = (one, x);
        for bit in 0..=squarings {
            if bit > 0 {
                square = self.component_wise(Op::Multiply, ty, &[square, square]);
            }
            if magnitude >> bit & 1 == 1 {
                power = self.component_wise(Op::Multiply, ty, &[power, square]);
            }
        }
        Some(if exponent < 0.0 { self.component_wise(Op::Divide, ty, &[one, power]) } else { power })
    }

    fn float(&mut self, op: Op, ty: TypeId, scalar: Scalar, x: Value, y: Value) -> Option<Value> {
        let is_inexact = self.is_inexact();
        Some(match (op, self.number_in(y, scalar)) {
            (Op::Multiply | Op::Divide, Some(1.0)) => x,
            (Op::Multiply, Some(-1.0)) => self.component_wise(Op::Negate, ty, &[x]),
            (Op::Min | Op::Max, _) if x == y => x,
            (Op::Add | Op::Subtract, Some(0.0)) | (Op::Pow, Some(1.0)) if is_inexact => x,
            (Op::Multiply, Some(0.0)) if is_inexact => self.out.module.zero(ty),
            // Shaders rely on this for a negative `x`, so it holds at every level.
            (Op::Pow, Some(2.0)) => self.component_wise(Op::Multiply, ty, &[x, x]),
            (Op::Pow, Some(exponent)) if self.out.module.multiplies_powers => {
                self.whole_power(ty, scalar, x, exponent)?
            }
            (Op::Subtract, _) if is_inexact && self.number_in(x, scalar) == Some(0.0) => {
                self.component_wise(Op::Negate, ty, &[y])
            }
            (Op::Divide, Some(divisor)) if is_inexact => {
                let reciprocal = scalar.from_f64(1.0 / divisor);
                let is_close = (scalar.to_f64(reciprocal) * divisor - 1.0).abs() < 1e-6 && divisor.abs() < 1e30;
                is_close.then(|| self.with_bits(Op::Multiply, ty, x, reciprocal))?
            }
            (Op::Add | Op::Multiply, _)
                if self.may_regroup(x)
                    && let Some(value) = self.regroup(op, ty, x, y) =>
            {
                value
            }
            _ => self.absorb_negation(op, ty, x, y)?,
        })
    }

    fn ternary(&mut self, op: Op, ty: TypeId, scalar: Scalar, [x, y, z]: [Value; 3]) -> Option<Value> {
        Some(match (op, self.number_in(y, scalar), self.number_in(z, scalar)) {
            (Op::Mad, Some(0.0), _) => z,
            (Op::Mad, Some(1.0), _) => self.component_wise(Op::Add, ty, &[x, z]),
            (Op::Mad, _, Some(0.0)) => self.component_wise(Op::Multiply, ty, &[x, y]),
            (Op::Mad, ..) if x.as_inst().is_none() => {
                let product = self.component_wise(Op::Multiply, ty, &[x, y]);
                self.component_wise(Op::Add, ty, &[product, z])
            }
            (Op::Lerp, _, Some(0.0)) => x,
            (Op::Lerp, _, Some(1.0)) => y,
            (Op::Lerp, ..) if x == y => x,
            _ => return None,
        })
    }
}
