//! The instructions and DXIL operations that compute one scalar from others.

use super::listing::Line;
use super::scalar::Scalar;
use crate::Result;

/// The result of an LLVM instruction, or none where LLVM leaves it undefined.
pub fn instruction(line: &Line, operands: &[u64]) -> Result<Option<u64>> {
    let (Some(&from), Some(&last), &[a, ..], &[.., b]) = (line.types.first(), line.types.last(), operands, operands)
    else {
        return Err("an unknown instruction".into());
    };
    let (signed_a, signed_b, x, y) = (from.signed(a), from.signed(b), from.real(a), from.real(b));
    let predicate = line.words[line.words.len() - 1];
    let bits = match line.words[0] {
        "udiv" | "urem" | "sdiv" | "srem" if b == 0 => return Err("a division by zero".into()),
        "shl" | "lshr" | "ashr" if b >= from.width().into() => return Ok(None),
        "fptoui" if !(0.0..f64::from(last.width()).exp2()).contains(&x.trunc()) => return Ok(None),
        "fptosi" if last.signed(x as i64 as u64) as f64 != x.trunc() => return Ok(None),
        "add" => a.wrapping_add(b),
        "sub" => a.wrapping_sub(b),
        "mul" => a.wrapping_mul(b),
        "udiv" => a / b,
        "urem" => a % b,
        "sdiv" => signed_a.wrapping_div(signed_b) as u64,
        "srem" => signed_a.wrapping_rem(signed_b) as u64,
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "shl" => a << b,
        "lshr" => a >> b,
        "ashr" => (signed_a >> b) as u64,
        "fadd" => last.rounded(x + y),
        "fsub" => last.rounded(x - y),
        "fmul" => last.rounded(x * y),
        "fdiv" => last.rounded(x / y),
        "icmp" if predicate.starts_with('s') => compare(predicate, signed_a, signed_b)?,
        "icmp" => compare(predicate, a, b)?,
        "fcmp" if x.is_nan() || y.is_nan() => predicate.starts_with('u').into(),
        "fcmp" => compare(predicate, x, y)?,
        "zext" | "trunc" | "bitcast" => a,
        "sext" => signed_a as u64,
        "fpext" | "fptrunc" => last.rounded(x),
        "uitofp" => last.rounded(a as f64),
        "sitofp" => last.rounded(signed_a as f64),
        "fptoui" => x as u64,
        "fptosi" => x as i64 as u64,
        _ => return Err("an unknown instruction".into()),
    };
    Ok(Some(last.wrap(bits)))
}

fn compare<T: PartialOrd>(predicate: &str, a: T, b: T) -> Result<u64> {
    Ok(u64::from(match &predicate[predicate.len() - 2..] {
        "eq" => a == b,
        "ne" => a != b,
        "lt" => a < b,
        "le" => a <= b,
        "gt" => a > b,
        "ge" => a >= b,
        _ => return Err("an unknown predicate".into()),
    }))
}

/// The result of the DXIL operation with this number, in its overload for `ty`.
pub fn operation(number: u64, ty: Scalar, operands: &[u64]) -> Result<u64> {
    let real = |at: usize| ty.real(operands[at]);
    Ok(match (number, operands) {
        (6, [_]) => ty.rounded(real(0).abs()),
        (7, [_]) => ty.rounded(real(0).clamp(0.0, 1.0)),
        (26, [_]) => ty.rounded(real(0).round_ties_even()),
        (27, [_]) => ty.rounded(real(0).floor()),
        (28, [_]) => ty.rounded(real(0).ceil()),
        (29, [_]) => ty.rounded(real(0).trunc()),
        (30, [a]) => a.reverse_bits() >> (64 - ty.width()),
        (31, [a]) => a.count_ones().into(),
        (32, [0]) => u32::MAX.into(),
        (32, [a]) => a.trailing_zeros().into(),
        (35, [_, _]) => ty.rounded(real(0).max(real(1))),
        (36, [_, _]) => ty.rounded(real(0).min(real(1))),
        (37, &[a, b]) => ty.wrap(ty.signed(a).max(ty.signed(b)) as u64),
        (38, &[a, b]) => ty.wrap(ty.signed(a).min(ty.signed(b)) as u64),
        (39, &[a, b]) => a.max(b),
        (40, &[a, b]) => a.min(b),
        (46 | 47, [_, _, _]) => ty.rounded(real(0) * real(1) + real(2)),
        (48 | 49, &[a, b, c]) => ty.wrap(a.wrapping_mul(b).wrapping_add(c)),
        (54..=56, _) => {
            let length = operands.len() / 2;
            ty.rounded((0..length).map(|at| real(at) * real(length + at)).sum())
        }
        (101, [low, high]) => low | high << 32,
        _ => return Err("an unknown operation".into()),
    })
}
