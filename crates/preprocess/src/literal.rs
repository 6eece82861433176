//! The values of number, character and string tokens.

use crate::skip;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum IntSuffix {
    None,
    U,
    L,
    UL,
    LL,
    ULL,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FloatSuffix {
    None,
    /// `h` or `f16`.
    Half,
    /// `f` or `f32`.
    Float,
    /// `l` or `f64`.
    Double,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Number {
    Int { value: u64, suffix: IntSuffix, decimal: bool },
    Float { value: f64, suffix: FloatSuffix },
}

/// The value of a [`TokenKind::Number`](crate::TokenKind::Number), or the message that says why it has none.
#[inline]
pub fn number(text: &str) -> Result<Number, String> {
    let (radix, body) = match text.as_bytes() {
        &[digit] => return Ok(Number::Int { value: (digit - b'0').into(), suffix: IntSuffix::None, decimal: true }),
        [b'0', b'x' | b'X', b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F' | b'.', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let (digits, rest) = split_digits(body, radix.max(10));
    match (radix, rest.as_bytes().first()) {
        (10, Some(b'.' | b'e' | b'E')) => decimal_float(text, rest),
        (16, Some(b'.' | b'p' | b'P')) => hexadecimal_float(digits, rest),
        (10, _) if digits.len() > 1 && digits.starts_with('0') => integer(digits, 8, rest),
        _ => integer(digits, radix, rest),
    }
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| char::from(byte).is_digit(radix)).count())
}

fn integer(digits: &str, radix: u32, suffix: &str) -> Result<Number, String> {
    let suffix = match suffix.as_bytes() {
        [] => IntSuffix::None,
        [b'u' | b'U'] => IntSuffix::U,
        [b'l' | b'L'] => IntSuffix::L,
        [b'u' | b'U', b'l' | b'L'] | [b'l' | b'L', b'u' | b'U'] => IntSuffix::UL,
        b"ll" | b"LL" => IntSuffix::LL,
        b"ull" | b"uLL" | b"Ull" | b"ULL" | b"llu" | b"llU" | b"LLu" | b"LLU" => IntSuffix::ULL,
        _ => return Err(format!("invalid suffix '{suffix}' on integer constant")),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(Number::Int { value, suffix, decimal: radix == 10 }),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            Err("integer literal is too large to be represented in any integer type".into())
        }
        Err(_) => Err(format!("invalid digit in {} constant", if radix == 8 { "octal" } else { "binary" })),
    }
}

/// Splits `text`, which follows the letter of an exponent, after the exponent's digits.
fn split_exponent(text: &str) -> Result<(&str, &str), String> {
    match split_digits(text.strip_prefix(['+', '-']).unwrap_or(text), 10) {
        ("", _) => Err("exponent has no digits".into()),
        (_, rest) => Ok(text.split_at(text.len() - rest.len())),
    }
}

fn float_suffix(suffix: &str) -> Result<FloatSuffix, String> {
    match suffix.as_bytes() {
        [] => Ok(FloatSuffix::None),
        [b'h' | b'H'] | [b'f' | b'F', b'1', b'6'] => Ok(FloatSuffix::Half),
        [b'f' | b'F'] | [b'f' | b'F', b'3', b'2'] => Ok(FloatSuffix::Float),
        [b'l' | b'L'] | [b'f' | b'F', b'6', b'4'] => Ok(FloatSuffix::Double),
        _ => Err(format!("invalid suffix '{suffix}' on floating constant")),
    }
}

/// `rest` is what follows the whole part of `text`.
fn decimal_float(text: &str, rest: &str) -> Result<Number, String> {
    let mut rest = rest.strip_prefix('.').map_or(rest, |fraction| split_digits(fraction, 10).1);
    if let Some(suffix) = rest.strip_prefix("#INF").filter(|_| !text.starts_with('0')) {
        return Ok(Number::Float { value: f64::INFINITY, suffix: float_suffix(suffix)? });
    }
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        rest = split_exponent(exponent)?.1;
    }
    let (digits, suffix) = (&text[..text.len() - rest.len()], float_suffix(rest)?);
    // Going through 64 bits would round twice.
    let value = if suffix == FloatSuffix::Float { digits.parse::<f32>().map(f64::from) } else { digits.parse() };
    Ok(Number::Float { value: value.map_err(|error| error.to_string())?, suffix })
}

fn hexadecimal_float(whole: &str, rest: &str) -> Result<Number, String> {
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, 16));
    let exponent = rest.strip_prefix(['p', 'P']).ok_or("hexadecimal floating constants require an exponent")?;
    let (exponent, suffix) = split_exponent(exponent)?;
    let exponent = exponent.parse::<i16>().map_err(|_| "exponent is too large")?;
    let digits = whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16));
    let mantissa = digits.fold(0.0, |value, digit| value * 16.0 + f64::from(digit));
    let scale = i64::from(exponent) - 4 * fraction.len() as i64;
    // In two steps, so that each power of two is a normal number.
    let power = |exponent: i64| f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52);
    let value = mantissa * power(scale / 2) * power(scale - scale / 2);
    let suffix = float_suffix(suffix)?;
    Ok(Number::Float { value: if suffix == FloatSuffix::Float { (value as f32).into() } else { value }, suffix })
}

/// Appends the contents of a string or character token to `contents`.
pub fn unescape(token: &str, contents: &mut String) {
    let mut rest = &token[1..token.len() - 1];
    while let Some(backslash) = rest.find('\\') {
        contents.push_str(&rest[..backslash]);
        if let Some(length) = skip::continuation(&rest.as_bytes()[backslash..]) {
            rest = &rest[backslash + length..];
        } else {
            let (character, after) = escape(&rest[backslash + 1..]);
            contents.push(character);
            rest = after;
        }
    }
    contents.push_str(rest);
}

/// The character that a backslash and the start of `text` stand for, and the rest of `text`.
fn escape(text: &str) -> (char, &str) {
    let mut characters = text.chars();
    let (digits, radix, most) = match characters.next() {
        Some('0'..='7') => (text, 8, 3),
        Some('x') => (&text[1..], 16, usize::MAX),
        Some('u') => (&text[1..], 16, 4),
        Some('U') => (&text[1..], 16, 8),
        other => {
            let character = other.unwrap_or('\\');
            let control = "abfnrtv".find(character).map(|index| char::from(b"\x07\x08\x0c\n\r\t\x0b"[index]));
            return (control.unwrap_or(character), characters.as_str());
        }
    };
    let (digits, rest) = digits.split_at(split_digits(digits, radix).0.len().min(most));
    let code = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    (code.unwrap_or(char::REPLACEMENT_CHARACTER), rest)
}

/// The value of a [`TokenKind::Char`](crate::TokenKind::Char).
pub fn character(token: &str) -> Result<u8, String> {
    let mut contents = String::new();
    unescape(token, &mut contents);
    let mut characters = contents.chars().map(u8::try_from);
    match (characters.next(), characters.next()) {
        (Some(Ok(value)), None) if token.is_ascii() => Ok(value),
        (None, _) => Err("empty character constant".into()),
        _ => Err("a character constant must hold one ASCII character".into()),
    }
}

/// `text` as a string literal.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers() {
        assert_eq!(number("0x1Fu"), Ok(Number::Int { value: 31, suffix: IntSuffix::U, decimal: false }));
        assert_eq!(number("017"), Ok(Number::Int { value: 15, suffix: IntSuffix::None, decimal: false }));
        assert_eq!(number("12LLu"), Ok(Number::Int { value: 12, suffix: IntSuffix::ULL, decimal: true }));
        for invalid in ["08", "1f", "0x", "1uu", "18446744073709551616"] {
            assert!(number(invalid).is_err(), "{invalid}");
        }
    }

    #[test]
    fn floats() {
        assert_eq!(number("0.1f"), Ok(Number::Float { value: 0.1f32.into(), suffix: FloatSuffix::Float }));
        assert_eq!(number("09.e1h"), Ok(Number::Float { value: 90.0, suffix: FloatSuffix::Half }));
        assert_eq!(number("0x1.8p-1"), Ok(Number::Float { value: 0.75, suffix: FloatSuffix::None }));
        assert_eq!(number("1.#INF"), Ok(Number::Float { value: f64::INFINITY, suffix: FloatSuffix::None }));
        for invalid in ["1e", "1.0u", "0x1.8"] {
            assert!(number(invalid).is_err(), "{invalid}");
        }
    }

    #[test]
    fn escapes() {
        let mut contents = String::new();
        unescape("\"a\\n\\x41\\1011\\\"\\\r\nz\"", &mut contents);
        assert_eq!(contents, "a\nAA1\"z");
    }
}
