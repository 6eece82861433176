//! Random compute shaders, as test files. Each thread folds what it sees into one word.
//!
//! Every statement is a line of its own, which is what the shrinker removes.

use fastrand::Rng;

use super::expressions::{BOOL, Expressions, Pure, Variable, rotated};
use super::types::{Form, Numeric, Scalar, Type};

/// Ends a line without which a variable would be undefined.
pub const NEEDED: &str = "// needed";
pub const THREADS: u32 = 4;
/// Room in a buffer for each thread's value, in any layout.
const SLOT_BYTES: u32 = 2048;
/// The most scalars in one aggregate.
const SIZE_LIMIT: u32 = 32;
const LAYOUTS: [&str; 5] =
    ["", "-fvk-use-gl-layout", "-fvk-use-scalar-layout", "-fvk-use-dx-layout", "-fvk-use-dx-layout"];

/// A function with effects, called only as a whole statement.
#[derive(Clone)]
struct Procedure {
    name: String,
    parameters: Vec<(&'static str, Type)>,
    result: Numeric,
}

/// What the statement being written is inside.
#[derive(Clone, Copy)]
struct Context {
    depth: u32,
    can_break: bool,
    can_continue: bool,
    result: Option<Numeric>,
    has_effects: bool,
}

struct Generator {
    terms: Expressions,
    lines: Vec<String>,
    structs: Vec<Type>,
    procedures: Vec<Procedure>,
    names: u32,
    /// One argument may be another, or a global that the callee uses.
    may_alias: bool,
}

pub struct Program {
    pub lines: Vec<String>,
    /// DXC's two back ends disagree about aliasing, and it does not mask a shift's count in a constant's initialiser.
    pub suits_dxc: bool,
}

pub fn generate(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let mut scalars = Scalar::ALL[..4].to_vec();
    scalars.extend(Scalar::ALL[4..].iter().filter(|_| rng.u32(..4) == 0));
    let may_alias = rng.u32(..3) == 0;
    let terms = Expressions { rng, scalars, variables: Vec::new(), functions: Vec::new() };
    let mut generator =
        Generator { terms, lines: Vec::new(), structs: Vec::new(), procedures: Vec::new(), names: 0, may_alias };
    generator.program();
    let shifts_a_constant = |line: &String| line.starts_with("static ") && (line.contains("<<") || line.contains(">>"));
    let suits_dxc = !may_alias && !generator.lines.iter().any(shifts_a_constant);
    Program { lines: generator.lines, suits_dxc }
}

impl Generator {
    fn line(&mut self, text: impl Into<String>) {
        self.lines.push(text.into());
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.terms.rng.u32(..limit)
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn add_variable(&mut self, path: &str, ty: Type, is_writable: bool) {
        self.terms.variables.push(Variable { path: path.to_owned(), ty, is_writable });
    }

    fn any_type(&mut self) -> Type {
        let ty = match self.below(10) {
            0 | 1 => Type::Array(Box::new(self.any_type()), 1 + self.below(4)),
            2 | 3 if let Some(known) = self.terms.rng.choice(&self.structs) => known.clone(),
            _ => Type::Numeric(self.terms.any_numeric()),
        };
        if ty.scalars() <= SIZE_LIMIT { ty } else { self.any_type() }
    }

    fn new_struct(&mut self) -> Type {
        let members = (0..1 + self.below(4)).map(|_| self.any_type()).collect();
        self.declare_struct(members)
    }

    fn declare_struct(&mut self, mut members: Vec<Type>) -> Type {
        while members.iter().map(Type::scalars).sum::<u32>() > SIZE_LIMIT {
            members.pop();
        }
        let mut declarations = String::new();
        for (at, member) in members.iter().enumerate() {
            let is_matrix = matches!(member, Type::Numeric(Numeric { form: Form::Matrix(..), .. }));
            let order = if is_matrix { self.terms.pick(&["", "row_major ", "column_major "]) } else { "" };
            declarations += &format!("{order}{}; ", member.declare(&format!("m{at}")));
        }
        let number = self.structs.len();
        self.line(format!("struct S{number} {{ {declarations}}};"));
        self.structs.push(Type::Struct(number, members));
        self.structs[number].clone()
    }

    fn program(&mut self) {
        let (layout, order) = (self.terms.pick(&LAYOUTS), self.terms.pick(&["", "-Zpr"]));
        self.line(format!("// run: -T cs_6_6 -enable-16bit-types -Wno-conversion {order}"));
        self.line(format!("// flags(spirv): {layout}"));
        let words: Vec<_> =
            (0..4 * THREADS).map(|_| self.terms.rng.u32(..) >> self.below(32)).map(|word| word.to_string()).collect();
        self.line(format!("StructuredBuffer<uint4> In : register(t0); // data: {}", words.join(" ")));
        self.line(format!(
            "RWStructuredBuffer<uint> Out : register(u0); // expect: {} {NEEDED}",
            "_ ".repeat(THREADS as usize)
        ));
        self.line("static uint thread, digest;");
        self.line("void see(uint x) { digest = digest * 31u + x; }");
        self.add_variable("In[thread]", Type::Numeric(Numeric { scalar: Scalar::Uint, form: Form::Vector(4) }), false);
        // Only Direct3D's layout puts a member at the same offset on both targets.
        let constants = (layout == "-fvk-use-dx-layout").then(|| self.constant_buffer());
        for _ in 0..self.below(3) {
            self.new_struct();
        }
        for _ in 0..self.below(3) {
            self.function(false);
        }
        let first_global = self.terms.variables.len();
        let setup = self.globals();
        for _ in 0..self.below(4) {
            self.function(true);
        }
        self.line("void run() {");
        setup.into_iter().for_each(|line| self.line(line));
        let context = Context { depth: 3, can_break: false, can_continue: false, result: None, has_effects: true };
        (0..3).for_each(|_| self.declaration());
        self.statements(context, 10);
        for Variable { path, ty, .. } in self.terms.variables.split_off(first_global) {
            self.see(&path, &ty);
        }
        constants.iter().for_each(|ty| self.see("constants", ty));
        self.line("}");
        self.line(format!("[numthreads({THREADS}, 1, 1)] void main(uint id : SV_GroupIndex) {{ thread = id; run(); Out[id] = digest; }}"));
    }

    /// Every word is a small float, which is also a valid integer and bool.
    fn constant_buffer(&mut self) -> Type {
        let scalars = std::mem::replace(&mut self.terms.scalars, Scalar::ALL[..4].to_vec());
        let mut members: Vec<_> = (0..5).map(|_| self.any_type()).collect();
        // Direct3D packs a member into the last row of a matrix, which Vulkan cannot describe.
        let has_matrix = |ty: &Type| ty.leaves("").iter().any(|(_, leaf)| matches!(leaf.form, Form::Matrix(..)));
        members.truncate(members.iter().position(has_matrix).map_or(members.len(), |at| at + 1));
        let ty = self.declare_struct(members);
        self.terms.scalars = scalars;
        let words: Vec<_> = (0..SLOT_BYTES / 4).map(|_| format!("{}.0", self.terms.rng.i32(-9..10))).collect();
        self.line(format!(
            "cbuffer Constants : register(b0) {{ {}; }} // data: {}",
            ty.declare("constants"),
            words.join(" ")
        ));
        self.add_variable("constants", ty.clone(), false);
        ty
    }

    /// Gives the statements that must run before the globals are used.
    fn globals(&mut self) -> Vec<String> {
        let mut setup = Vec::new();
        let zeros = format!("// data: 0*{}", SLOT_BYTES * THREADS / 4);
        for register in 1..=self.below(4) {
            let (name, kind) = (self.name("g"), self.below(4));
            let ty = if kind < 2 { self.any_type() } else { self.new_struct() };
            let element = ty.declare("");
            match kind {
                0 | 1 => {
                    let variables = std::mem::take(&mut self.terms.variables);
                    let functions = std::mem::take(&mut self.terms.functions);
                    let value = self.terms.initializer(&ty, 1);
                    (self.terms.variables, self.terms.functions) = (variables, functions);
                    self.line(format!(
                        "static {}{} = {value};",
                        if kind == 0 { "const " } else { "" },
                        ty.declare(&name)
                    ));
                    self.add_variable(&name, ty, kind == 1);
                    continue;
                }
                2 => self.line(format!("RWStructuredBuffer<{element}> {name} : register(u{register}); {zeros}")),
                _ => {
                    self.line(format!("groupshared {element}{name}[{THREADS}];"));
                    setup.push(format!("{name}[thread] = ({element})0; {NEEDED}"));
                }
            }
            self.add_variable(&format!("{name}[thread]"), ty, true);
        }
        self.line(format!("RWByteAddressBuffer Raw : register(u9); {zeros}"));
        setup
    }

    fn function(&mut self, has_effects: bool) {
        let (name, result, outer) = (self.name("f"), self.terms.any_numeric(), self.terms.variables.len());
        let parameter = |this: &mut Self| match has_effects {
            true => (this.terms.pick(&["in", "inout", "inout", "out"]), this.any_type()),
            false => ("in", Type::Numeric(this.terms.any_numeric())),
        };
        let parameters: Vec<_> = (0..self.below(4)).map(|_| parameter(self)).collect();
        let names: Vec<_> = parameters.iter().map(|_| self.name("p")).collect();
        let list: Vec<_> =
            parameters.iter().zip(&names).map(|((mode, ty), name)| format!("{mode} {}", ty.declare(name))).collect();
        self.line(format!("{result} {name}({}) {{", list.join(", ")));
        for ((mode, ty), name) in parameters.iter().zip(&names) {
            for (path, leaf) in ty.leaves(name).into_iter().filter(|_| *mode == "out") {
                let value = self.terms.value(leaf, 1);
                self.line(format!("{path} = {value}; {NEEDED}"));
            }
            self.add_variable(name, ty.clone(), true);
        }
        self.statements(
            Context { depth: 2, can_break: false, can_continue: false, result: Some(result), has_effects },
            4,
        );
        let value = self.terms.value(result, 3);
        self.line(format!("return {value};"));
        self.line("}");
        self.terms.variables.truncate(outer);
        let numeric = |(_, ty): &(_, Type)| if let Type::Numeric(numeric) = ty { Some(*numeric) } else { None };
        match has_effects {
            true => self.procedures.push(Procedure { name, parameters, result }),
            false => self.terms.functions.push(Pure {
                name,
                parameters: parameters.iter().filter_map(numeric).collect(),
                result,
            }),
        }
    }

    fn statements(&mut self, context: Context, most: u32) {
        (0..=self.below(most)).for_each(|_| self.statement(context));
    }

    /// Writes `opening`, some statements and `closing`.
    fn block(&mut self, opening: String, context: Context, closing: &str) {
        let outer = self.terms.variables.len();
        self.line(opening);
        self.statements(Context { depth: context.depth - 1, ..context }, 3);
        if self.below(4) == 0 {
            let jump = self.jump(context);
            self.line(jump);
        }
        self.line(closing);
        self.terms.variables.truncate(outer);
    }

    fn jump(&mut self, context: Context) -> String {
        match (self.below(4), context.result) {
            (0 | 1, _) if context.can_break => "break;".to_owned(),
            (0..=2, _) if context.can_continue => "continue;".to_owned(),
            (_, Some(result)) => format!("return {};", self.terms.value(result, 2)),
            (_, None) => "see(1);".to_owned(),
        }
    }

    fn statement(&mut self, context: Context) {
        match self.below(if context.depth == 0 { 12 } else { 19 }) {
            0 | 1 => self.declaration(),
            2 | 3 if context.has_effects => {
                if let Some((path, ty)) = self.terms.place(false, 2, |ty| ty.scalars() <= 4) {
                    self.see(&path, &ty);
                }
            }
            4 | 5 if context.has_effects && !self.procedures.is_empty() => self.call(),
            6 => self.copy(context),
            7 => {
                let (condition, jump) = (self.terms.value(BOOL, 2), self.jump(context));
                self.line(format!("if ({condition}) {jump}"));
            }
            8 if context.has_effects => self.overwrite(),
            12..15 => {
                let (hint, condition) =
                    (self.terms.pick(&["", "", "[branch] ", "[flatten] "]), self.terms.value(BOOL, 3));
                self.block(format!("{hint}if ({condition}) {{"), context, "}");
                if self.below(2) == 0 {
                    self.block("else {".to_owned(), context, "}");
                }
            }
            15..18 => self.loop_statement(context),
            18 => self.switch(context),
            _ => self.assignment(),
        }
    }

    fn declaration(&mut self) {
        let (name, ty) = (self.name("v"), self.any_type());
        let value = self.terms.initializer(&ty, 3);
        self.line(format!("{} = {value};", ty.declare(&name)));
        self.add_variable(&name, ty, true);
    }

    fn see(&mut self, path: &str, ty: &Type) {
        for (path, numeric) in ty.leaves(path) {
            let is_rotated = self.below(3) == 0;
            let index = |at: u32, length: u32| if is_rotated { rotated(at, length) } else { at.to_string() };
            let component = |at: u32| match numeric.form {
                Form::Scalar => path.clone(),
                Form::Vector(length) => format!("{path}[{}]", index(at, length)),
                Form::Matrix(rows, columns) => {
                    format!("{path}[{}][{}]", index(at / columns, rows), index(at % columns, columns))
                }
            };
            for component in (0..numeric.form.count()).map(component) {
                self.line(match numeric.scalar {
                    Scalar::Int64 | Scalar::Uint64 => format!("see((uint){component} ^ (uint)({component} >> 32));"),
                    _ => format!("see((int){component});"),
                });
            }
        }
    }

    fn assignment(&mut self) {
        let Some((place, Type::Numeric(ty))) = self.terms.place(true, 2, |ty| matches!(ty, Type::Numeric(_))) else {
            return;
        };
        let value = self.terms.value(ty, 3);
        let line = match self.below(8) {
            _ if ty.scalar.is_float() || ty.scalar == Scalar::Bool => format!("{place} = {value};"),
            0 => format!("{place}{};", self.terms.pick(&["++", "--"])),
            1 => format!(
                "bool {} = {} {} any({place} += {value});",
                self.name("b"),
                self.terms.value(BOOL, 1),
                self.terms.pick(&["&&", "||"])
            ),
            _ => format!("{place} {}= {value};", self.terms.pick(&["", "", "+", "-", "*", "^", "|", "&", ">>"])),
        };
        self.line(line);
    }

    /// Writes two elements that may be one, and reads the first back.
    fn overwrite(&mut self) {
        let is_array = |ty: &Type| matches!(ty, Type::Array(element, 2..) if matches!(**element, Type::Numeric(_)));
        let Some((array, Type::Array(element, length))) = self.terms.place(true, 0, is_array) else { return };
        let Type::Numeric(ty) = *element else { return };
        let places = [(); 2].map(|()| format!("{array}[{}]", self.terms.index(length, 1)));
        for place in &places {
            let value = self.terms.value(ty, 1);
            self.line(format!("{place} = {value};"));
        }
        self.see(&places[0], &element);
    }

    /// Copies an aggregate, perhaps by way of a byte-address buffer.
    fn copy(&mut self, context: Context) {
        let Some((target, ty)) = self.terms.place(true, 2, |ty| !matches!(ty, Type::Numeric(_))) else { return };
        let Some((source, _)) = self.terms.place(false, 2, |other| *other == ty) else { return };
        let address = format!("thread * {SLOT_BYTES}");
        match ty {
            Type::Struct(number, _) if context.has_effects && self.below(2) == 0 => {
                self.line(format!(
                    "Raw.Store<S{number}>({address}, {source}); {target} = Raw.Load<S{number}>({address});"
                ));
            }
            _ => self.line(format!("{target} = {source};")),
        }
    }

    fn call(&mut self) {
        let Procedure { name, parameters, result } =
            self.procedures[self.terms.rng.usize(..self.procedures.len())].clone();
        let mut arguments = Vec::new();
        for (mode, ty) in parameters {
            // Indices are constants, since the callee may change what they would read.
            let existing =
                self.terms.place(mode != "in", 0, |other| *other == ty).filter(|_| self.may_alias || mode == "in");
            arguments.push(existing.map(|(path, _)| path).unwrap_or_else(|| {
                let (name, value) = (self.name("a"), self.terms.initializer(&ty, 2));
                self.line(format!("{} = {value};", ty.declare(&name)));
                self.add_variable(&name, ty, true);
                name
            }));
        }
        let kept = self.name("r");
        self.line(format!("{result} {kept} = {name}({});", arguments.join(", ")));
        self.add_variable(&kept, Type::Numeric(result), true);
    }

    fn loop_statement(&mut self, context: Context) {
        let inner = Context { can_break: true, can_continue: true, ..context };
        let (counter, count) = (self.name("i"), self.below(4));
        let limit = self.terms.index(5, 2);
        self.add_variable(&counter, Type::Numeric(Numeric::scalar(Scalar::Uint)), false);
        match self.below(6) {
            0 => self.block(
                format!("[unroll] for (uint {counter} = 0; {counter} < {count}; ++{counter}) {{"),
                inner,
                "}",
            ),
            1 => self.block(format!("for (uint {counter} = {count}; {counter} > 0; {counter}--) {{"), inner, "}"),
            2 => self.block(format!("for (uint {counter} = 0; {counter} < {limit}; {counter}++) {{"), inner, "}"),
            3 => self.block(format!("uint {counter} = 0; [loop] while ({counter}++ < {limit}) {{"), inner, "}"),
            4 => self.block(format!("uint {counter} = 0; do {{"), inner, &format!("}} while (++{counter} < {limit});")),
            _ => self.block(format!("for (uint {counter} = 0;;) {{ if (++{counter} > {limit}) break;"), inner, "}"),
        }
        self.terms.variables.pop();
    }

    fn switch(&mut self, context: Context) {
        let selector = self.terms.value(Numeric::scalar(Scalar::Uint), 2);
        self.line(format!("switch ({selector} % 5u) {{"));
        let mut labels = ["case 0:", "case 1:", "case 2: case 3:", "case 4:", "default:"];
        self.terms.rng.shuffle(&mut labels);
        for label in &labels[..=self.below(4) as usize] {
            let closing = self.terms.pick(&["} break;", "} break;", "}"]);
            self.block(format!("{label} {{"), Context { can_break: true, ..context }, closing);
        }
        self.line("}");
    }
}
