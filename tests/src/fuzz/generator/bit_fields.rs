//! Enums, and structs of bit-fields.

use super::expressions::UINT;
use super::types::{Numeric, Scalar, Type};
use super::{Feature, Generator};

/// Its values run from `first`, and fill `bits` bits.
#[derive(Clone)]
pub struct Enum {
    name: String,
    first: i32,
    bits: u32,
}

#[derive(Clone)]
enum Field {
    Integer(Scalar, u32),
    Enum(Enum),
}

/// A struct whose members `bits0`, `bits1` and so on are bit-fields.
#[derive(Clone)]
pub struct Packed {
    name: String,
    fields: Vec<Field>,
}

/// A bit-field has no address, so it cannot be an `out` argument.
pub fn is_bit_field(path: &str) -> bool {
    path.contains(".bits")
}

impl Enum {
    fn enumerator(&self, at: u32) -> String {
        format!("{0}::{0}_{at}", self.name)
    }
}

impl Generator {
    pub(super) fn bit_field_types(&mut self) {
        if !self.has(Feature::BitFields) {
            return;
        }
        for _ in 0..=self.below(2) {
            self.declare_enum();
        }
        for _ in 0..=self.below(2) {
            self.declare_packed();
        }
    }

    /// Also declares a function of its name that ends in a `switch` over all its values, and gives their positions.
    fn declare_enum(&mut self) {
        let name = self.name("E");
        let bits = 1 + self.below(3);
        let (keyword, base, is_signed) = self.terms.pick(&[
            ("", "", false),
            ("", "", false),
            ("", "", true),
            ("", " : uint", false),
            ("class ", " : int", true),
        ]);
        let new = Enum { name: name.clone(), first: if is_signed { -(1 << (bits - 1)) } else { 0 }, bits };
        let rest: String = (1..1 << bits).map(|at| format!(", {name}_{at}")).collect();
        self.line(format!("enum {keyword}{name}{base} {{ {name}_0 = {}{rest} }};", new.first));
        let cases: String = (0..1 << bits).map(|at| format!("case {}: return {at}; ", new.enumerator(at))).collect();
        self.line(format!("uint position({name} e) {{ switch (e) {{ {cases}}} }}"));
        self.enums.push(new);
    }

    fn declare_packed(&mut self) {
        let name = self.name("B");
        let is_plain = self.below(3) == 0;
        let mut declarations = String::new();
        let mut fields = Vec::new();
        for at in 0..2 + self.below(3) {
            let field = match self.below(3) {
                _ if is_plain => Field::Integer(Scalar::Uint, 1 + self.below(8)),
                0 => Field::Enum(self.enums[self.terms.rng.usize(..self.enums.len())].clone()),
                _ => Field::Integer(self.terms.pick(&[Scalar::Uint, Scalar::Int]), 1 + self.below(31)),
            };
            declarations += &match &field {
                Field::Integer(scalar, width) => format!("{} bits{at} : {width}; ", Numeric::scalar(*scalar)),
                Field::Enum(it) => format!("{} bits{at} : {}; ", it.name, it.bits),
            };
            fields.push(field);
        }
        self.line(format!("struct {name} {{ {declarations}}};"));
        self.line(format!("void exchange(inout {name} a, inout {name} b) {{ {name} old = a; a = b; b = old; }}"));
        self.packed.push(Packed { name, fields });
    }

    /// Declares a struct of bit-fields, and claims that each field gives back what fits in it.
    pub(super) fn bit_field_statement(&mut self) {
        let Packed { name: ty, fields } = self.packed[self.terms.rng.usize(..self.packed.len())].clone();
        let name = self.name("k");
        let source = self.name("s");
        let value = self.terms.value(UINT, 2);
        self.line(format!("uint {source} = {value} * 2654435761u;"));

        // Each field takes its value from other bits of the source.
        let raw = |at: usize| format!("({source} >> {at})");
        let values = fields.iter().enumerate().map(|(at, field)| match field {
            Field::Integer(scalar, _) => format!("({}){}", Numeric::scalar(*scalar), raw(at)),
            Field::Enum(it) => format!("({})((int)({} % {}u) + {})", it.name, raw(at), 1 << it.bits, it.first),
        });
        let values: Vec<_> = values.collect();
        let assignments: String =
            values.iter().enumerate().map(|(at, value)| format!(" {name}.bits{at} = {value};")).collect();
        let declaration = match self.below(3) {
            0 => format!("{ty} {name} = {{{}}};", values.join(", ")),
            1 => format!("{ty} {name} = ({ty})0;{assignments}"),
            _ => format!(
                "{ty} {name} = ({ty})0, {name}b = {name};{assignments} exchange({name}, {name}b); {name} = {name}b;"
            ),
        };
        self.line(declaration);

        for (at, field) in fields.iter().enumerate() {
            let path = format!("{name}.bits{at}");
            match field {
                Field::Integer(scalar, width) => {
                    let ty = Numeric::scalar(*scalar);
                    self.line(format!(
                        "claim({path} == ({ty})({} << {unused}) >> {unused});",
                        raw(at),
                        unused = 32 - width
                    ));
                    self.add_variable(&path, Type::Numeric(ty), true);
                }
                Field::Enum(it) => {
                    self.line(format!("claim({path} == {});", values[at]));
                    self.line(format!("claim(position({path}) == {} % {}u);", raw(at), 1 << it.bits));
                    self.add_variable(&format!("((int){path})"), Type::Numeric(Numeric::scalar(Scalar::Int)), false);
                }
            }
        }
        self.cast_bit_fields(&ty, &fields, &source);
    }

    /// Claims that a cast to and from a struct of one word goes by that word.
    fn cast_bit_fields(&mut self, ty: &str, fields: &[Field], source: &str) {
        let widths = fields
            .iter()
            .map(|field| if let Field::Integer(Scalar::Uint, width) = field { Some(*width) } else { None });
        let Some(widths) = widths.collect::<Option<Vec<_>>>().filter(|it| it.iter().sum::<u32>() <= 32) else { return };
        let name = self.name("k");
        let used = u32::MAX >> (32 - widths.iter().sum::<u32>());
        self.line(format!("{ty} {name} = ({ty}){source};"));
        self.line(format!("claim({name}.bits1 == (({source} >> {}) & {}u));", widths[0], (1u32 << widths[1]) - 1));
        self.line(format!("claim((((uint){name} ^ {source}) & {used}u) == 0);"));
    }
}
