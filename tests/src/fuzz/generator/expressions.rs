//! Random expressions, which have no effects and exactly one right value.
//!
//! Floats hold small whole numbers, so that rounding never happens and no legal rewrite can change a
//! result. Divisors are positive and indices are in range.

use fastrand::Rng;

use super::Feature;
use super::cooperation::TABLE_LENGTH;
use super::types::{Form, Numeric, Scalar, Type};

/// No float that is stored, passed or returned is larger.
pub const STORED: u32 = 15;
/// Nor is any on the way, since a `half` counts this far exactly.
const EXACT: u32 = 2048;

pub const UINT: Numeric = Numeric::scalar(Scalar::Uint);
pub const BOOL: Numeric = Numeric::scalar(Scalar::Bool);

#[derive(Clone)]
pub struct Variable {
    /// A name, or an element of a buffer.
    pub path: String,
    pub ty: Type,
    pub is_writable: bool,
}

/// A function with no effects.
#[derive(Clone)]
pub struct Pure {
    pub name: String,
    pub parameters: Vec<Numeric>,
    pub result: Numeric,
}

struct Term {
    text: String,
    /// Of a float's magnitude.
    bound: u32,
}

fn term(text: String, bound: u32) -> Term {
    Term { text, bound }
}

pub struct Expressions {
    pub rng: Rng,
    pub features: Vec<Feature>,
    /// Whether the expression must be a constant one.
    pub is_constant: bool,
    /// Whether it is in a template, where DXC refuses to swizzle a scalar.
    pub is_in_template: bool,
    /// The scalar types that this program uses.
    pub scalars: Vec<Scalar>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Pure>,
}

impl Expressions {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn any_scalar(&mut self) -> Scalar {
        self.scalars[self.rng.usize(..self.scalars.len())]
    }

    pub fn any_numeric(&mut self) -> Numeric {
        let form = match Form::random(&mut self.rng) {
            Form::Matrix(_, columns) if !self.features.contains(&Feature::Matrices) => Form::Vector(columns),
            form => form,
        };
        Numeric { scalar: self.any_scalar(), form }
    }

    /// A value that may be stored.
    pub fn value(&mut self, ty: Numeric, depth: u32) -> String {
        self.within(ty, depth, STORED).text
    }

    /// What may follow the `=` in a declaration.
    pub fn initializer(&mut self, ty: &Type, depth: u32) -> String {
        if let Type::Numeric(numeric) = ty {
            return self.value(*numeric, depth);
        }
        let values: Vec<_> = ty.leaves("").into_iter().map(|(_, leaf)| self.value(leaf, depth.min(1))).collect();
        format!("{{{}}}", values.join(", "))
    }

    pub fn index(&mut self, length: u32, depth: u32) -> String {
        let constant = self.rng.u32(..length);
        match self.rng.u32(..4) {
            0 if depth > 0 => format!("{} % {length}u", self.value(UINT, depth - 1)),
            1 if depth > 0 => rotated(constant, length),
            _ => constant.to_string(),
        }
    }

    /// A variable or a part of one, of which `is_wanted` approves.
    pub fn place(&mut self, is_written: bool, depth: u32, is_wanted: impl Fn(&Type) -> bool) -> Option<(String, Type)> {
        let usable: Vec<_> =
            (0..self.variables.len()).filter(|&at| self.variables[at].is_writable || !is_written).collect();
        for _ in 0..8 {
            let Variable { mut path, mut ty, .. } = self.variables[*self.rng.choice(&usable)?].clone();
            loop {
                let part =
                    (!is_wanted(&ty) || self.rng.u32(..3) == 0).then(|| self.part(&ty, is_written, depth)).flatten();
                match part {
                    // DXC drops a store to an element of a swizzle, which would make it useless as a judge.
                    Some((step, _)) if is_written && step.starts_with('[') && ends_in_swizzle(&path) => break,
                    Some((step, inner)) => (path, ty) = (path + &step, inner),
                    None if is_wanted(&ty) => return Some((path, ty)),
                    None => break,
                }
            }
        }
        None
    }

    fn part(&mut self, ty: &Type, is_written: bool, depth: u32) -> Option<(String, Type)> {
        let (step, numeric, form) = match *ty {
            Type::Array(ref element, length) => {
                return Some((format!("[{}]", self.index(length, depth)), (**element).clone()));
            }
            Type::Struct(_, ref members) => {
                let at = self.rng.usize(..members.len());
                return Some((format!(".m{at}"), members[at].clone()));
            }
            Type::Numeric(numeric) => match numeric.form {
                Form::Scalar => return None,
                Form::Vector(length) if self.rng.u32(..3) == 0 => {
                    (format!("[{}]", self.index(length, depth)), numeric, Form::Scalar)
                }
                Form::Matrix(rows, columns) if self.rng.bool() => {
                    (format!("[{}]", self.index(rows, depth)), numeric, Form::Vector(columns))
                }
                form => {
                    let count = self.rng.u32(1..=if is_written { form.count().min(4) } else { 4 });
                    (
                        self.swizzle(form, count, is_written),
                        numeric,
                        if count == 1 { Form::Scalar } else { Form::Vector(count) },
                    )
                }
            },
        };
        Some((step, Type::Numeric(numeric.shaped(form))))
    }

    fn swizzle(&mut self, form: Form, count: u32, is_distinct: bool) -> String {
        let mut positions: Vec<_> = (0..form.count()).collect();
        self.rng.shuffle(&mut positions);
        let names = (0..count as usize).map(|at| {
            match (if is_distinct { positions[at] } else { self.pick(&positions) }, form) {
                (position, Form::Matrix(_, columns)) => format!("_m{}{}", position / columns, position % columns),
                (position, _) => "xyzw"[position as usize..][..1].to_owned(),
            }
        });
        format!(".{}", names.collect::<String>())
    }

    fn within(&mut self, ty: Numeric, depth: u32, limit: u32) -> Term {
        match self.term(ty, depth) {
            Term { text, bound } if ty.scalar.is_float() && bound > limit => match self.rng.bool() {
                true => term(format!("clamp({text}, ({ty})-{STORED}, ({ty}){STORED})"), STORED),
                false => term(format!("(({ty})((({}){text} & 15) - 7))", ty.with(Scalar::Int)), STORED),
            },
            small => small,
        }
    }

    fn term(&mut self, ty: Numeric, depth: u32) -> Term {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty, 0) };
        match self.rng.u32(..14) {
            0..3 => self.leaf(ty, depth),
            3 => {
                let from = ty.with(self.any_scalar());
                convert(&self.value(from, depth), from, ty)
            }
            4 => {
                let is_by_component = ty.form != Form::Scalar && self.rng.bool();
                let condition = self.value(if is_by_component { ty.with(Scalar::Bool) } else { BOOL }, depth);
                let [a, b] = [(); 2].map(|()| self.term(ty, depth));
                let text = if is_by_component {
                    format!("select({condition}, {}, {})", a.text, b.text)
                } else {
                    format!("({condition} ? {} : {})", a.text, b.text)
                };
                term(text, a.bound.max(b.bound))
            }
            5 => self.construct(ty, depth),
            6 if !self.functions.is_empty() => {
                let function = &self.functions[self.rng.usize(..self.functions.len())];
                let Pure { name, parameters, result } = function.clone();
                let arguments: Vec<_> = parameters.into_iter().map(|parameter| self.value(parameter, depth)).collect();
                self.reshape(&format!("{name}({})", arguments.join(", ")), result, ty)
            }
            8 if self.features.contains(&Feature::Literals) => {
                let (text, from) = self.with_literals(depth);
                self.reshape(&text, from, ty)
            }
            9 if self.features.contains(&Feature::ResourceArrays) && !self.is_constant && self.rng.bool() => {
                let index = self.index(TABLE_LENGTH, depth + 1);
                let text = self.table_read(&format!("NonUniformResourceIndex({index})"));
                self.reshape(&text, UINT, ty)
            }
            // To DXC, a comparison in a template has the type of its operands.
            _ if ty.scalar == Scalar::Bool && self.is_in_template => {
                term(format!("(({ty}){})", self.logic(ty, depth)), 1)
            }
            _ if ty.scalar == Scalar::Bool => term(self.logic(ty, depth), 1),
            7 if ty.form == Form::Scalar || self.features.contains(&Feature::Matrices) => self.product(ty, depth),
            _ if ty.scalar.is_float() => self.float_operation(ty, depth),
            _ => term(self.integer_operation(ty, depth), STORED),
        }
    }

    fn leaf(&mut self, ty: Numeric, depth: u32) -> Term {
        if self.rng.u32(..4) != 0
            && let Some((path, Type::Numeric(from))) = self.place(false, depth, |ty| matches!(ty, Type::Numeric(_)))
        {
            return self.reshape(&path, from, ty);
        }
        let number = match ty.scalar {
            Scalar::Bool => self.rng.i64(0..2),
            scalar if scalar.is_float() => self.rng.i64(-4..=8),
            _ => {
                let any = self.rng.i64(..) >> self.rng.u32(1..64);
                self.pick(&[0, 0, 1, 1, 2, 3, 4, 8, 16, 31, 32, 255, 0xffff, -1, -2, 0x7fff_ffff, 0x8000_0000, any])
            }
        };
        term(format!("(({ty}){number})"), STORED)
    }

    /// Reads a word from one of an array of resources. The word is `10 * (index + 1)`.
    pub fn table_read(&mut self, index: &str) -> String {
        match self.rng.u32(..3) {
            0 => format!("Textures[{index}].Load(0).x"),
            1 => format!("first(Textures[{index}])"),
            _ => format!("Buffers[{index}].Load(0)"),
        }
    }

    /// A scalar expression in which literals have no type of their own, and its type.
    fn with_literals(&mut self, depth: u32) -> (String, Numeric) {
        const SMALL: [&str; 6] = ["0", "1", "3", "7", "100", "0x7fff"];
        const LARGE: [&str; 6] = ["0x7fffffff", "0x80000000", "2147483648", "0xFF000000", "0xffffffff", "4000000000"];
        let [small, large] = [SMALL, LARGE].map(|literals| self.pick(&literals));
        let either = self.pick(&[small, large]);
        let condition = self.value(BOOL, depth.min(1));
        let choice = match self.rng.bool() {
            true => format!("({condition} ? {either} : {small})"),
            false => format!("select({condition}, {either}, {small})"),
        };
        let ty = Numeric::scalar(self.pick(&[Scalar::Uint, Scalar::Int]));
        let operator = self.pick(&["+", "-", "*", "&", "|", "^"]);
        let text = match self.rng.u32(..9) {
            0 => format!("{} {operator} {either}", self.value(ty, depth)),
            1 => format!("{} {} {either}", self.value(UINT, depth), self.pick(&["<", ">=", "=="])),
            2 => format!("{}({}, {either})", self.pick(&["min", "max"]), self.value(UINT, depth)),
            3 => format!("{} {operator} {choice}", self.value(ty, depth)),
            4 => format!("{choice} {}", self.pick(&[">> 4", "> 0", "/ 3", "& 0xff00"])),
            5 => format!("({either} {operator} {small}) {}", self.pick(&[">> 4", "> 0", "/ 3"])),
            6 => format!("{}({either})", self.pick(&["firstbithigh", "firstbitlow", "countbits"])),
            7 => format!("(float){choice} > 0"),
            _ => format!("{} * ({condition} ? 2.0 : -3.0) + 1.0", self.value(Numeric::scalar(Scalar::Float), depth)),
        };
        match text.ends_with("1.0") {
            true => (format!("((int)({text}))"), Numeric::scalar(Scalar::Int)),
            false => (format!("(({ty})({text}))"), ty),
        }
    }

    /// Makes a `to` from the components of `text`.
    fn reshape(&mut self, text: &str, from: Numeric, to: Numeric) -> Term {
        let shaped = from.shaped(to.form);
        let text = match to.form {
            _ if from.form == to.form => text.to_owned(),
            _ if from.form == Form::Scalar && self.is_in_template => format!("(({shaped})({text}))"),
            Form::Matrix(rows, columns) => {
                let rows: Vec<_> =
                    (0..rows).map(|_| format!("({text}){}", self.swizzle(from.form, columns, false))).collect();
                format!("{shaped}({})", rows.join(", "))
            }
            form => format!("(({shaped})({text}){})", self.swizzle(from.form, form.count(), false)),
        };
        convert(&text, shaped, to)
    }

    fn construct(&mut self, ty: Numeric, depth: u32) -> Term {
        let mut parts = Vec::new();
        let mut left = ty.form.count();
        while left > 0 {
            let count = self.rng.u32(1..=left.min(4));
            parts
                .push(self.value(ty.shaped(if count == 1 { Form::Scalar } else { Form::Vector(count) }), depth.min(1)));
            left -= count;
        }
        term(format!("{ty}({})", parts.join(", ")), STORED)
    }

    fn logic(&mut self, ty: Numeric, depth: u32) -> String {
        let compared = ty.with(self.any_scalar());
        match (self.rng.u32(..8), ty.form) {
            (0, _) => format!("(!{})", self.value(ty, depth)),
            (1 | 2, Form::Scalar) => {
                format!("({} {} {})", self.value(ty, depth), self.pick(&["&&", "||"]), self.value(ty, depth))
            }
            (1 | 2, _) => {
                format!("{}({}, {})", self.pick(&["and", "or"]), self.value(ty, depth), self.value(ty, depth))
            }
            (3, Form::Scalar) => {
                let whole = self.any_numeric();
                format!("{}({})", self.pick(&["any", "all"]), self.value(whole, depth))
            }
            _ => {
                let comparison = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
                format!("({} {comparison} {})", self.term(compared, depth).text, self.term(compared, depth).text)
            }
        }
    }

    fn product(&mut self, ty: Numeric, depth: u32) -> Term {
        let inner = self.rng.u32(2..=4);
        let (function, left, right) = match ty.form {
            Form::Matrix(rows, columns) if self.rng.bool() => {
                return term(
                    format!("transpose({})", self.value(ty.shaped(Form::Matrix(columns, rows)), depth)),
                    STORED,
                );
            }
            Form::Matrix(rows, columns) => ("mul", Form::Matrix(rows, inner), Form::Matrix(inner, columns)),
            Form::Vector(length) if self.rng.bool() => ("mul", Form::Matrix(length, inner), Form::Vector(inner)),
            Form::Vector(length) => ("mul", Form::Vector(inner), Form::Matrix(inner, length)),
            Form::Scalar => ("dot", Form::Vector(inner), Form::Vector(inner)),
        };
        let [left, right] = [left, right].map(|form| self.value(ty.shaped(form), depth.min(1)));
        term(format!("(({ty}){function}({left}, {right}))"), inner * STORED * STORED)
    }

    fn float_operation(&mut self, ty: Numeric, depth: u32) -> Term {
        const FACTOR: u32 = 31;
        let choice = self.rng.u32(..if ty.scalar == Scalar::Double { 9 } else { 13 });
        let limit = if choice < 4 { EXACT / 2 } else { FACTOR };
        let Term { text: a, bound } = self.within(ty, depth, limit);
        let mut other = || self.within(ty, depth, limit);
        let (text, bound) = match choice {
            0 => (format!("(-{a})"), bound),
            1 => (format!("abs({a})"), bound),
            2..=6 => {
                let Term { text: b, bound: second } = other();
                match choice {
                    2 => (format!("({a} + {b})"), bound + second),
                    3 => (format!("({a} - {b})"), bound + second),
                    4 => (format!("({a} * {b})"), bound * second),
                    5 => (format!("min({a}, {b})"), bound.max(second)),
                    _ => (format!("max({a}, {b})"), bound.max(second)),
                }
            }
            7 => (format!("mad({a}, {}, {})", other().text, other().text), FACTOR * (FACTOR + 1)),
            8 => (format!("saturate({a})"), 1),
            9 => (format!("step({a}, {})", other().text), 1),
            10 => (format!("lerp({a}, {}, saturate({}))", other().text, other().text), FACTOR),
            11 => (format!("(({ty})sign({a}))"), 1),
            _ => (format!("{}({a} * ({ty})0.25)", self.pick(&["floor", "ceil", "trunc", "round"])), bound),
        };
        term(text, bound)
    }

    fn integer_operation(&mut self, ty: Numeric, depth: u32) -> String {
        let a = self.value(ty, depth);
        let is_matrix = matches!(ty.form, Form::Matrix(..));
        match self.rng.u32(..12) {
            0 => format!("({}{a})", self.pick(&["-", "~"])),
            1 => format!("{}({a}, {})", self.pick(&["min", "max"]), self.value(ty, depth)),
            2 | 3 => {
                let divisor = match self.rng.bool() {
                    true => format!("(({} & ({ty})7) + ({ty})1)", self.value(ty, depth)),
                    false => format!("({ty}){}", self.pick(&[1, 2, 3, 4, 7, 16])),
                };
                match self.rng.bool() {
                    true => format!("({a} / {divisor})"),
                    // DXC and dxil-spirv leave the remainder of a negative number to the driver.
                    false => format!("(max({a}, ({ty})0) % {divisor})"),
                }
            }
            4 if matches!(ty.scalar, Scalar::Int | Scalar::Uint) => {
                format!("(({ty}){}(({ty}){a}))", self.pick(&["countbits", "firstbitlow", "reversebits"]))
            }
            5 if ty.scalar.is_signed() => format!("(({ty}){}({a} >> ({ty})1))", self.pick(&["abs", "sign"])),
            6 if !is_matrix => format!("mad({a}, {}, {})", self.value(ty, depth), self.value(ty, depth)),
            _ => match self.pick(&["+", "+", "-", "*", "&", "|", "^", "<<", ">>"]) {
                // DXC does not mask the count in a constant's initialiser.
                shift @ ("<<" | ">>") if self.is_constant => format!("({a} {shift} ({ty}){})", self.rng.u32(..16)),
                // Nor does it in a matrix.
                shift @ ("<<" | ">>") if is_matrix => format!("({a} {shift} ({} & ({ty})15))", self.value(ty, depth)),
                operator => format!("({a} {operator} {})", self.value(ty, depth)),
            },
        }
    }
}

/// Changes the components of a value that may be stored, in a way that is defined for all of them.
fn convert(text: &str, from: Numeric, to: Numeric) -> Term {
    let whole = from.with(Scalar::Int);
    let text = match (from.scalar.is_float(), to.scalar.is_float()) {
        _ if from == to => text.to_owned(),
        (false, true) if from.scalar != Scalar::Bool => format!("(({to})({text} & ({from})15))"),
        (true, false) if to.scalar != Scalar::Bool => format!("(({to})({whole}){text})"),
        _ => format!("(({to}){text})"),
    };
    term(text, STORED)
}

/// An index that differs between threads, whatever the input is.
pub fn rotated(index: u32, length: u32) -> String {
    format!("(thread + {index}) % {length}u")
}

fn ends_in_swizzle(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, last)| !last.starts_with('m') && !last.ends_with(']'))
}
