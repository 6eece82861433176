//! The numbers of `data` and `expect` lines.

use half::f16;

use crate::Result;
use crate::directives::Directive;

#[derive(Clone, Copy)]
struct Format {
    is_float: bool,
    bytes: usize,
}

impl Format {
    /// `i8` to `i64`, `u8` to `u64`, or `f16` to `f64`.
    fn named(word: &str) -> Option<Self> {
        let (kind, bits) = word.split_at_checked(1)?;
        let bytes = ["8", "16", "32", "64"].iter().position(|&width| width == bits).map(|log| 1 << log)?;
        matches!(kind, "i" | "u" | "f").then_some(Self { is_float: kind == "f", bytes })
    }

    fn float(self, bits: u64) -> f64 {
        match self.bytes {
            2 => f16::from_bits(bits as u16).into(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn bits(self, text: &str) -> Result<u64> {
        Ok(match (text.strip_prefix("0x"), self.is_float, self.bytes) {
            (Some(digits), ..) => u64::from_str_radix(digits, 16)?,
            (None, false, _) => text.parse::<i128>()? as u64 & u64::MAX >> (64 - 8 * self.bytes),
            (None, true, 2) => f16::from_f64(text.parse()?).to_bits().into(),
            (None, true, 4) => text.parse::<f32>()?.to_bits().into(),
            (None, true, _) => text.parse::<f64>()?.to_bits(),
        })
    }

    fn show(self, bits: u64) -> String {
        let unused = 64 - 8 * self.bytes;
        match self.is_float {
            true => format!("{:?}", self.float(bits)),
            false => format!("{} ({bits:#x})", (bits << unused) as i64 >> unused),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Precision {
    Exact,
    Approximate,
    Any,
}

#[derive(Clone, Copy)]
pub struct Value {
    format: Format,
    bits: u64,
    precision: Precision,
    line: usize,
}

pub fn parse(directive: &Directive) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    let mut stated = None;
    // Commas and brackets only help the reader.
    for word in directive.text.split([' ', ',', '(', ')']).filter(|word| !word.is_empty()) {
        if let Some(format) = Format::named(word) {
            stated = Some(format);
            continue;
        }
        let (text, count) = word.split_once('*').unwrap_or((word, "1"));
        let (text, precision) = match text.strip_prefix('~') {
            Some(text) => (text, Precision::Approximate),
            None if text == "_" => ("0", Precision::Any),
            None => (text, Precision::Exact),
        };
        let is_integer =
            precision != Precision::Approximate && (text.starts_with("0x") || text.parse::<i128>().is_ok());
        let format = stated.unwrap_or(Format { is_float: !is_integer, bytes: 4 });
        let bits = format.bits(text).map_err(|error| format!("'{word}': {error}"))?;
        values.extend(std::iter::repeat_n(Value { format, bits, precision, line: directive.line }, count.parse()?));
    }
    Ok(values)
}

pub fn to_bytes(values: &[Value]) -> Vec<u8> {
    values.iter().flat_map(|value| value.bits.to_le_bytes().into_iter().take(value.format.bytes)).collect()
}

/// Describes each value that `bytes` does not have in its place.
pub fn mismatches(expected: &[Value], mut bytes: &[u8], tolerance: f64) -> Vec<String> {
    let mut faults = Vec::new();
    for on_line in expected.chunk_by(|a, b| a.line == b.line) {
        for (value, position) in on_line.iter().zip(1..) {
            let Some(found) = bytes.split_off(..value.format.bytes) else {
                faults.push(format!("line {}: the resource ends before value {position}", value.line));
                return faults;
            };
            let found = found.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            if !value.accepts(found, tolerance) {
                let [expected, found] = [value.bits, found].map(|bits| value.format.show(bits));
                faults.push(format!("line {}, value {position}: expected {expected}, found {found}", value.line));
            }
        }
    }
    faults
}

impl Value {
    pub fn is_float(&self) -> bool {
        self.format.is_float
    }

    fn accepts(&self, bits: u64, tolerance: f64) -> bool {
        if self.precision == Precision::Any || !self.format.is_float {
            return self.precision == Precision::Any || bits == self.bits;
        }
        let (expected, found) = (self.format.float(self.bits), self.format.float(bits));
        let allowance =
            if self.precision == Precision::Approximate { tolerance * expected.abs().max(1.0) } else { 0.0 };
        expected == found || (expected.is_nan() && found.is_nan()) || (expected - found).abs() <= allowance
    }
}
