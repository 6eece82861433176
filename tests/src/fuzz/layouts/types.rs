//! Random types for buffers, and the scalars in them.

use std::fmt::Write;

use fastrand::Rng;

/// A scalar type, and how to move its bits to and from `uint`s.
pub struct Scalar {
    pub name: &'static str,
    pub bytes: u32,
    pub is_float: bool,
    /// Expressions for the words of a value `@`.
    pub words: &'static [&'static str],
    /// An expression for a value that is made from the word `@`.
    pub value: &'static str,
}

impl Scalar {
    /// What the first of its `words` is, if it is read from where `memory` starts.
    pub fn first_word(&self, memory: u32) -> u32 {
        match self.name {
            "bool" => (memory != 0).into(),
            "min16uint" => memory & 0x7fff,
            _ if self.bytes == 2 => memory & 0xffff,
            _ => memory,
        }
    }
}

const fn scalar(name: &'static str, bytes: u32, words: &'static [&'static str], value: &'static str) -> Scalar {
    Scalar { name, bytes, is_float: false, words, value }
}

const fn float(name: &'static str, bytes: u32, words: &'static [&'static str], value: &'static str) -> Scalar {
    Scalar { is_float: true, ..scalar(name, bytes, words, value) }
}

const FLOAT: Scalar = float("float", 4, &["asuint(@)"], "asfloat(@)");
const UINT: Scalar = scalar("uint", 4, &["@"], "@");
const INT: Scalar = scalar("int", 4, &["(uint)@"], "(int)@");
const BOOL: Scalar = scalar("bool", 4, &["min((uint)@, 1u)"], "((@ & 256) != 0)");
const DOUBLE: Scalar = float("double", 8, &["low(@)", "high(@)"], "asdouble(@, @)");
const UINT64: Scalar = scalar("uint64_t", 8, &["(uint)@", "(uint)(@ >> 32)"], "((uint64_t)@ << 20)");
const HALF: Scalar = float("half", 2, &["(uint)asuint16(@)"], "asfloat16((uint16_t)@)");
const UINT16: Scalar = scalar("uint16_t", 2, &["(uint)@"], "(uint16_t)@");
const INT16: Scalar = scalar("int16_t", 2, &["((uint)@ & 0xffff)"], "(int16_t)@");
/// Only 15 bits of it are moved, which every device keeps.
const MIN16UINT: Scalar = scalar("min16uint", 4, &["((uint)@ & 0x7fff)"], "(min16uint)(@ & 0x7fff)");
const ENUM: Scalar = scalar("Choice", 4, &["(uint)@"], "(Choice)(@ & 3)");
const SHORT_ENUM: Scalar = scalar("Short", 2, &["((uint)@ & 0xffff)"], "(Short)(@ & 1)");

/// What the expressions of the scalars need.
pub const PRELUDE: &str = "enum Choice { First, Second, Third, Fourth };
#ifdef __HLSL_ENABLE_16_BIT
enum class Short : uint16_t { No, Yes };
#endif
uint low(double x) { uint a, b; asuint(x, a, b); return a; }
uint high(double x) { uint a, b; asuint(x, a, b); return b; }
";

#[derive(Clone)]
pub struct Type {
    /// As a declaration starts, with any qualifier.
    pub name: String,
    pub lengths: Vec<u32>,
    /// How many of them its name stands for.
    pub aliased_lengths: usize,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    Scalar(&'static Scalar),
    BitField(&'static Scalar, u32),
    Vector(&'static Scalar, u32),
    Matrix(&'static Scalar, u32, u32),
    /// The members of its bases are among its own.
    Struct(Vec<(String, Type)>),
}

#[derive(Clone)]
pub enum Step {
    Member(String),
    /// Into an array or a vector.
    Index(u32),
    Cell(u32, u32),
}

/// One scalar of a type.
#[derive(Clone)]
pub struct Leaf {
    pub path: Vec<Step>,
    pub scalar: &'static Scalar,
    /// Of the member that it is, or is a component of.
    pub kind: Kind,
}

impl Type {
    pub fn declare(&self, name: &str) -> String {
        let lengths: String = self.lengths[self.aliased_lengths..].iter().map(|length| format!("[{length}]")).collect();
        let width = if let Kind::BitField(_, width) = self.kind { format!(" : {width}") } else { String::new() };
        format!("{} {name}{lengths}{width}", self.name)
    }

    pub fn has_bit_fields(&self) -> bool {
        match &self.kind {
            Kind::Struct(members) => members.iter().any(|(_, member)| member.has_bit_fields()),
            kind => matches!(kind, Kind::BitField(..)),
        }
    }

    fn has_scalars(&self) -> bool {
        !matches!(&self.kind, Kind::Struct(members) if !members.iter().any(|(_, member)| member.has_scalars()))
    }

    /// Adds one scalar of each member that has any, in elements that are picked at random.
    pub fn sample(&self, random: &mut Rng, mut path: Vec<Step>, leaves: &mut Vec<Leaf>) {
        // Late elements show a wrong stride, which the first does not.
        let mut pick = |length: u32| random.u32(..length).max(random.u32(..length));
        path.extend(self.lengths.iter().map(|&length| Step::Index(pick(length))));
        let scalar = match self.kind {
            Kind::Scalar(scalar) | Kind::BitField(scalar, _) => scalar,
            Kind::Vector(scalar, length) => {
                path.push(Step::Index(pick(length)));
                scalar
            }
            Kind::Matrix(scalar, rows, columns) => {
                // A cell on the diagonal is in the same place in both orders.
                let row = pick(rows);
                let column = pick(columns);
                path.push(Step::Cell(row, if row == column { (column + 1) % columns } else { column }));
                scalar
            }
            Kind::Struct(ref members) => {
                for (name, member) in members {
                    member.sample(random, [&path[..], &[Step::Member(name.clone())]].concat(), leaves);
                }
                return;
            }
        };
        leaves.push(Leaf { path, scalar, kind: self.kind.clone() });
    }
}

/// Writes the declarations that one layout needs.
pub struct Declarer<'a> {
    pub random: &'a mut Rng,
    pub has_16_bit_types: bool,
    /// Whether `#pragma pack_matrix` may be written.
    pub has_pragmas: bool,
    /// Whether matrices of integers and bools must say `row_major`.
    pub orders_integers: bool,
    /// Keeps its names apart from those of other layouts.
    pub prefix: String,
    pub names: u32,
    pub text: String,
}

impl Declarer<'_> {
    pub fn name(&mut self, kind: char) -> String {
        self.names += 1;
        format!("{kind}{}_{}", self.prefix, self.names)
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    pub fn pragma(&mut self) {
        let order = if self.random.bool() { "row_major" } else { "column_major" };
        _ = writeln!(self.text, "#pragma pack_matrix({order})");
    }

    fn scalar(&mut self) -> &'static Scalar {
        match self.random.u32(..16) {
            0 | 1 => &UINT,
            2 => &INT,
            3 => &BOOL,
            4 => &DOUBLE,
            5 => &UINT64,
            6 => &MIN16UINT,
            7..=9 if self.has_16_bit_types => &HALF,
            10 if self.has_16_bit_types => &UINT16,
            _ => &FLOAT,
        }
    }

    /// Any type, with structs in it to at most `depth` levels.
    pub fn any(&mut self, depth: u32) -> Type {
        let mut ty = match self.random.u32(..12) {
            0..=2 if depth > 0 => self.structure(depth - 1),
            3..=5 => {
                let is_float = self.random.bool();
                self.matrix(is_float)
            }
            6 if self.one_in(2) => {
                let scalar = if self.has_16_bit_types && self.random.bool() { &SHORT_ENUM } else { &ENUM };
                plain(scalar.name.into(), Kind::Scalar(scalar))
            }
            6..=8 => {
                let scalar = self.scalar();
                plain(scalar.name.into(), Kind::Scalar(scalar))
            }
            _ => {
                let scalar = self.scalar();
                let length = self.random.u32(1..=4);
                plain(format!("{}{length}", scalar.name), Kind::Vector(scalar, length))
            }
        };
        // DXC does not end on an array of empty structs in a constant buffer.
        while ty.has_scalars() && ty.lengths.len() < 2 && self.one_in(5) {
            ty.lengths.push(self.random.u32(1..=3));
        }
        if !ty.lengths.is_empty() && self.one_in(5) {
            let alias = self.name('A');
            _ = writeln!(self.text, "typedef {};", ty.declare(&alias));
            ty.aliased_lengths = ty.lengths.len();
            ty.name = alias;
        }
        ty
    }

    pub fn matrix(&mut self, is_float: bool) -> Type {
        let scalar = if is_float { &FLOAT } else { self.scalar() };
        let rows = self.random.u32(1..=4);
        let columns = self.random.u32(1..=4);
        let order = match self.random.u32(..4) {
            // By columns, DXC's SPIR-V for a tall one reads past its end.
            _ if !scalar.is_float && (self.orders_integers || rows > columns) => "row_major ",
            0 => "row_major ",
            1 => "column_major ",
            _ => "",
        };
        let mut name = match self.one_in(6) {
            true => format!("{order}matrix<{}, {rows}, {columns}>", scalar.name),
            false => format!("{order}{}{rows}x{columns}", scalar.name),
        };
        if self.one_in(5) {
            let alias = self.name('M');
            _ = writeln!(self.text, "typedef {name} {alias};");
            name = alias;
        }
        plain(name, Kind::Matrix(scalar, rows, columns))
    }

    pub fn structure(&mut self, depth: u32) -> Type {
        let base = (depth > 0 && self.one_in(8)).then(|| self.structure(depth - 1));
        let mut members = Vec::new();
        let count = if depth < 2 && self.one_in(20) { 0 } else { self.random.u32(1..=4) };
        for _ in 0..count {
            let types = if self.one_in(8) { self.bit_fields() } else { vec![self.any(depth)] };
            members.extend(types.into_iter().map(|ty| (self.name('m'), ty)));
        }
        let mut lines: Vec<_> = members.iter().map(|(name, ty)| ty.declare(name)).collect();
        let name = self.name('S');
        let (head, instance) = match self.one_in(4).then(|| self.template_member()) {
            Some((parameter, spelling, argument, kind)) => {
                let at = self.random.usize(..=members.len());
                let member = self.name('m');
                lines.insert(at, format!("{spelling} {member}"));
                members.insert(at, (member, plain(spelling, kind)));
                (format!("template <{parameter}> "), format!("{name}<{argument} >"))
            }
            None => (String::new(), name.clone()),
        };
        if self.has_pragmas && self.one_in(3) {
            self.pragma();
        }
        let parent = base.as_ref().map_or(String::new(), |base| format!(" : {}", base.name));
        let body: String = lines.iter().map(|line| format!("    {line};\n")).collect();
        _ = writeln!(self.text, "{head}struct {name}{parent} {{\n{body}}};");
        if let Some(Type { kind: Kind::Struct(inherited), .. }) = base {
            members.splice(0..0, inherited);
        }
        plain(instance, Kind::Struct(members))
    }

    /// A matrix that depends on a template's parameter: the parameter, the member's type, and the argument.
    fn template_member(&mut self) -> (&'static str, String, String, Kind) {
        let rows = self.random.u32(2..=4);
        let columns = self.random.u32(2..=4);
        let kind = Kind::Matrix(&FLOAT, rows, columns);
        match self.random.u32(..4) {
            0 => ("typename T", format!("matrix<T, {rows}, {columns}>"), "float".into(), kind),
            1 => ("int N", format!("matrix<float, N, {columns}>"), rows.to_string(), kind),
            _ => {
                let order = ["", "", "row_major ", "column_major "][self.random.usize(..4)];
                ("typename T", "T".into(), format!("{order}float{rows}x{columns}"), kind)
            }
        }
    }

    fn bit_fields(&mut self) -> Vec<Type> {
        let mut scalar = &UINT;
        let mut fields = Vec::new();
        for _ in 0..self.random.u32(2..=4) {
            if self.one_in(3) {
                let choices: &[_] =
                    if self.has_16_bit_types { &[&UINT16, &INT16, &INT] } else { &[&UINT, &INT, &ENUM] };
                scalar = choices[self.random.usize(..choices.len())];
            }
            let width = self.random.u32(2..=5 * scalar.bytes);
            fields.push(plain(scalar.name.into(), Kind::BitField(scalar, width)));
        }
        fields
    }
}

pub fn plain(name: String, kind: Kind) -> Type {
    Type { name, lengths: Vec::new(), aliased_lengths: 0, kind }
}
