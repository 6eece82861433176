//! Random structs, buffers, globals and functions.

use super::expressions::{Pure, UINT};
use super::types::{Form, Numeric, Scalar, Type};
use super::{Context, Feature, Generator, NEEDED, Procedure, SLOT_BYTES, THREADS};

/// The most scalars in one aggregate.
const SIZE_LIMIT: u32 = 32;

fn is_matrix(ty: Numeric) -> bool {
    matches!(ty.form, Form::Matrix(..))
}

/// Replaces each whole word `from`.
fn replace_word(line: &str, from: &str, to: &str) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let pieces = line.split_inclusive(|letter| !is_in_word(letter)).map(|piece| match piece.strip_prefix(from) {
        Some(rest) if !rest.starts_with(is_in_word) => format!("{to}{rest}"),
        _ => piece.to_owned(),
    });
    pieces.collect()
}

impl Generator {
    pub(super) fn any_type(&mut self) -> Type {
        let ty = match self.below(10) {
            0 | 1 => Type::Array(Box::new(self.any_type()), 1 + self.below(4)),
            2 | 3 if let Some(known) = self.terms.rng.choice(&self.structs) => known.clone(),
            _ => Type::Numeric(self.terms.any_numeric()),
        };
        if ty.scalars() <= SIZE_LIMIT { ty } else { self.any_type() }
    }

    pub(super) fn new_struct(&mut self) -> Type {
        let members = (0..1 + self.below(4)).map(|_| self.any_type()).collect();
        self.maybe_pack_matrices();
        self.declare_struct(members, self.has(Feature::Templates))
    }

    fn maybe_pack_matrices(&mut self) {
        if self.has(Feature::MatrixPacking) && self.below(2) == 0 {
            let order = self.terms.pick(&["row_major", "row_major", "column_major"]);
            self.line(format!("#pragma pack_matrix({order})"));
        }
    }

    /// If it may be a template, the type of its first member may be the argument.
    fn declare_struct(&mut self, mut members: Vec<Type>, may_be_template: bool) -> Type {
        while members.iter().map(Type::scalars).sum::<u32>() > SIZE_LIMIT {
            members.pop();
        }
        let is_template = may_be_template && !matches!(members[0], Type::Array(..)) && self.below(2) == 0;
        let mut declarations = if is_template { "T m0; ".to_owned() } else { String::new() };
        for (at, member) in members.iter().enumerate().skip(is_template.into()) {
            let has_order = matches!(member, Type::Numeric(numeric) if is_matrix(*numeric));
            let order = if has_order { self.terms.pick(&["", "", "row_major ", "column_major "]) } else { "" };
            declarations += &format!("{order}{}; ", member.declare(&format!("m{at}")));
        }
        let number = self.structs.len();
        if is_template {
            self.line(format!("template <typename T> struct Generic{number} {{ {declarations}}};"));
            self.line(format!("typedef Generic{number}<{}> S{number};", members[0].declare("")));
        } else {
            self.line(format!("struct S{number} {{ {declarations}}};"));
        }
        self.structs.push(Type::Struct(number, members));
        self.structs[number].clone()
    }

    /// A directive that fills a buffer with small floats, which are also valid integers and bools.
    fn small_floats(&mut self) -> String {
        let words: Vec<_> = (0..SLOT_BYTES / 4).map(|_| format!("{}.0", self.terms.rng.i32(-9..10))).collect();
        format!("// data: {}", words.join(" "))
    }

    /// A constant buffer that lies alike on both targets.
    pub(super) fn constant_buffer(&mut self) -> Type {
        let scalars = std::mem::replace(&mut self.terms.scalars, Scalar::ALL[..4].to_vec());
        let mut members = vec![Type::Numeric(UINT)];
        members.extend((0..5).map(|_| self.any_type()));
        self.terms.scalars = scalars;
        // On Vulkan, other matrices are vectors or arrays.
        let is_portable = |leaf: Numeric| {
            !is_matrix(leaf) || leaf.scalar == Scalar::Float && matches!(leaf.form, Form::Matrix(2.., 2..))
        };
        members.retain(|member| member.leaves("").iter().all(|leaf| is_portable(leaf.1)));
        // DXC's DXIL misreads a vector of bools here if the index is a variable.
        let is_bool_vector = |leaf: Numeric| leaf.scalar == Scalar::Bool && leaf.form != Form::Scalar;
        members.retain(|member| !member.leaves("").iter().any(|leaf| is_bool_vector(leaf.1)));
        // Direct3D packs a member into the last row of a matrix, which Vulkan cannot describe.
        if let Some(at) = members.iter().position(|member| member.leaves("").iter().any(|leaf| is_matrix(leaf.1))) {
            members.truncate(at + 1);
        }
        let ty = self.declare_struct(members, false);
        let data = self.small_floats();
        self.line(format!("cbuffer Constants : register(b0) {{ {}; }} {data}", ty.declare("constants")));
        self.add_variable("constants", ty.clone(), false);
        ty
    }

    /// Declares a buffer with a matrix in it, and gives what to read from it.
    pub(super) fn layout_probe(&mut self) -> Option<(String, Type)> {
        if !self.has(Feature::MatrixPacking) {
            return None;
        }
        let form = Form::Matrix(2 + self.below(3), 2 + self.below(3));
        let mut ty = Type::Numeric(Numeric { scalar: Scalar::Float, form });
        for _ in 0..self.below(3) {
            self.maybe_pack_matrices();
            ty = self.declare_struct(vec![ty], true);
        }
        self.maybe_pack_matrices();
        let data = self.small_floats();
        let (declaration, path) = match self.below(3) {
            0 => (format!("cbuffer Probe : register(b1) {{ {}; }}", ty.declare("probe")), "probe"),
            _ => (format!("StructuredBuffer<{}> Probe : register(t1);", ty.declare("")), "Probe[1]"),
        };
        self.line(format!("{declaration} {data}"));
        Some((path.to_owned(), ty))
    }

    fn constant_initializer(&mut self, ty: &Type) -> String {
        let variables = std::mem::take(&mut self.terms.variables);
        let functions = std::mem::take(&mut self.terms.functions);
        self.terms.is_constant = true;
        let value = self.terms.initializer(ty, 1);
        self.terms.is_constant = false;
        self.terms.variables = variables;
        self.terms.functions = functions;
        value
    }

    /// Gives the statements that must run before the globals are used.
    pub(super) fn globals(&mut self) -> Vec<String> {
        let mut setup = Vec::new();
        let zeros = format!("// data: 0*{}", SLOT_BYTES * THREADS / 4);
        // A helper lane cannot read back what it stores to a buffer.
        let kinds = if self.has(Feature::Pixels) { 2 } else { 4 };
        for register in 1..=self.below(4) + u32::from(self.has(Feature::Barriers)) {
            let name = self.name("g");
            let kind = if register == 1 && self.has(Feature::Barriers) { 3 } else { self.below(kinds) };
            if kind < 2 {
                let ty = self.any_type();
                let value = self.constant_initializer(&ty);
                self.line(format!("static {}{} = {value};", if kind == 0 { "const " } else { "" }, ty.declare(&name)));
                self.add_variable(&name, ty, kind == 1);
                continue;
            }
            let is_struct = kind == 2 || self.below(2) == 0;
            let ty = if is_struct { self.new_struct() } else { Type::Numeric(self.terms.any_numeric()) };
            let element = ty.declare("");
            if kind == 2 {
                self.line(format!("RWStructuredBuffer<{element}> {name} : register(u{register}); {zeros}"));
            } else {
                self.line(format!("groupshared {element}{name}[{THREADS}];"));
                setup.push(format!("{name}[thread] = ({element})0; {NEEDED}"));
                self.groupshared.push((name.clone(), ty.clone()));
            }
            self.add_variable(&format!("{name}[thread]"), ty, true);
        }
        self.line(format!("RWByteAddressBuffer Raw : register(u9); {zeros}"));
        setup
    }

    pub(super) fn function(&mut self, has_effects: bool) {
        let mut name = self.name("f");
        let result = self.terms.any_numeric();
        let outer = self.terms.variables.len();
        let parameter = |this: &mut Self| match has_effects {
            true => (this.terms.pick(&["in", "inout", "inout", "out"]), this.any_type()),
            false => ("in", Type::Numeric(this.terms.any_numeric())),
        };
        let parameters: Vec<_> = (0..self.below(4)).map(|_| parameter(self)).collect();
        let names: Vec<_> = parameters.iter().map(|_| self.name("p")).collect();
        let list: Vec<_> =
            parameters.iter().zip(&names).map(|((mode, ty), name)| format!("{mode} {}", ty.declare(name))).collect();
        let is_template = self.has(Feature::Templates) && result.scalar != Scalar::Bool && self.below(3) != 0;
        let attribute =
            if self.has(Feature::NoInline) && !is_template { self.terms.pick(&["", "NOINLINE "]) } else { "" };
        self.terms.is_in_template = is_template;
        let first_line = self.lines.len();
        self.line(format!("{attribute}{result} {name}({}) {{", list.join(", ")));
        if is_template {
            self.add_variable("((uint)N)", Type::Numeric(UINT), false);
        }
        for ((mode, ty), name) in parameters.iter().zip(&names) {
            for (path, leaf) in ty.leaves(name).into_iter().filter(|_| *mode == "out") {
                let value = self.terms.value(leaf, 1);
                self.line(format!("{path} = {value}; {NEEDED}"));
            }
            self.add_variable(name, ty.clone(), true);
        }
        self.statements(Context { depth: 2, result: Some(result), has_effects, ..Context::default() }, 4);
        let value = self.terms.value(result, 3);
        self.line(format!("return {value}; {NEEDED}"));
        self.line("}");
        self.terms.variables.truncate(outer);
        self.terms.is_in_template = false;
        if is_template {
            name = self.make_template(first_line, &name, result, &list.join(", "));
        }
        if has_effects {
            self.procedures.push(Procedure { name, parameters, result });
        } else {
            let parameters = parameters.iter().flat_map(|(_, ty)| ty.leaves("")).map(|leaf| leaf.1).collect();
            self.terms.functions.push(Pure { name, parameters, result });
        }
    }

    /// Makes the result's type a parameter of the function that starts at `first_line`, and names an instance.
    fn make_template(&mut self, first_line: usize, name: &str, result: Numeric, parameters: &str) -> String {
        for line in &mut self.lines[first_line..] {
            *line = replace_word(line, &result.to_string(), "T");
        }
        let number = self.below(4);
        self.lines[first_line].insert_str(0, &format!("template <typename T, int N = {number}> "));
        if self.below(2) == 0 && !parameters.contains("out ") {
            // No call may choose this. DXC cannot match one that has an `out` parameter to its template.
            self.line(format!("template <> {result} {name}<{result}, 9>({parameters}) {{ return ({result})9; }}"));
        }
        match self.below(2) {
            0 => format!("{name}<{result}>"),
            _ => format!("{name}<{result}, {}>", self.below(4)),
        }
    }
}
