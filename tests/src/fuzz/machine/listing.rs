//! Reads the disassembly of a DXIL module that has one function.

use std::collections::HashMap;

use super::scalar::Scalar;

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    /// Of a value, a global or a block.
    Name(&'a str),
    Constant(u64),
    Undefined,
}

/// An instruction or a global.
pub struct Line<'a> {
    pub text: &'a str,
    pub result: &'a str,
    /// The opcode, flags and predicate.
    pub words: Vec<&'a str>,
    /// The scalar types, in the order in which they are written.
    pub types: Vec<Scalar>,
    /// Those of a constant expression or an aggregate stand in its place.
    pub operands: Vec<Operand<'a>>,
    /// Of the first array type.
    pub length: Option<usize>,
}

impl<'a> Line<'a> {
    fn read(text: &'a str) -> Self {
        let code = text.split(';').next().unwrap_or(text);
        let (result, code) = code.split_once(" = ").unwrap_or(("", code));
        let (words, types, operands) = Default::default();
        let mut line = Self { text, result: result.trim(), words, types, operands, length: None };
        let tokens = code.split(|letter: char| letter.is_whitespace() || ",()[]{}*".contains(letter));
        let mut tokens = tokens.filter(|token| !token.is_empty()).peekable();
        while let Some(token) = tokens.next() {
            if tokens.next_if_eq(&"x").is_some() {
                line.length = line.length.or(token.parse().ok());
            } else if token == "addrspace" || token == "align" {
                tokens.next();
            } else if let Some(ty) = Scalar::named(token) {
                line.types.push(ty);
            } else if token.starts_with(['%', '@']) && !token.starts_with("%dx.types") {
                line.operands.push(Operand::Name(token));
            } else if token == "undef" {
                line.operands.push(Operand::Undefined);
            } else if let Some(bits) = line.types.last().unwrap_or(&Scalar::Int(32)).literal(token) {
                line.operands.push(Operand::Constant(bits));
            } else if !token.starts_with('!') {
                line.words.push(token);
            }
        }
        line
    }
}

pub struct Listing<'a> {
    pub globals: Vec<Line<'a>>,
    /// By the name without its `%`.
    pub blocks: HashMap<&'a str, Vec<Line<'a>>>,
}

pub const ENTRY_BLOCK: &str = "0";

impl<'a> Listing<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        let globals = text.lines().filter(|line| line.starts_with('@')).map(Line::read).collect();
        let mut rest = text.split_once("\ndefine ")?.1.split_once('\n')?.1;
        let (mut blocks, mut block) = (HashMap::<_, Vec<_>>::new(), ENTRY_BLOCK);
        while !rest.starts_with('}') {
            let line;
            (line, rest) = rest.split_once(if rest.starts_with("  switch ") { "]" } else { "\n" })?;
            if let Some(label) = line.strip_prefix("; <label>:") {
                block = label.split_whitespace().next()?;
            } else if let Some(line) = Some(Line::read(line)).filter(|line| !line.words.is_empty()) {
                blocks.entry(block).or_default().push(line);
            }
        }
        Some(Self { globals, blocks })
    }
}
