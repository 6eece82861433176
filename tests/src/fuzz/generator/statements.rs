//! Random statements.

use super::bit_fields::is_bit_field;
use super::expressions::{BOOL, rotated};
use super::types::{Form, Numeric, Scalar, Type};
use super::{Context, Feature, Generator, Procedure, SLOT_BYTES};

impl Generator {
    pub(super) fn statements(&mut self, context: Context, most: u32) {
        (0..=self.below(most)).for_each(|_| self.statement(context));
    }

    /// Writes `opening`, some statements and `closing`.
    pub(super) fn block(&mut self, opening: String, context: Context, closing: &str) {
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
        if context.has_effects && self.below(4) == 0 && self.feature_statement(context) {
            return;
        }
        let divergent = Context { is_uniform: false, ..context };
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
                let condition = self.terms.value(BOOL, 2);
                let jump = self.jump(context);
                self.line(format!("if ({condition}) {jump}"));
            }
            8 if context.has_effects => self.overwrite(),
            12..15 => {
                let hint = self.terms.pick(&["", "", "[branch] ", "[flatten] "]);
                let condition = self.terms.value(BOOL, 3);
                self.block(format!("{hint}if ({condition}) {{"), divergent, "}");
                if self.below(2) == 0 {
                    self.block("else {".to_owned(), divergent, "}");
                }
            }
            15..18 => self.loop_statement(divergent),
            18 => self.switch(divergent),
            _ => self.assignment(),
        }
    }

    /// Writes a statement of one of the program's features, if the one that it picks suits the context.
    fn feature_statement(&mut self, context: Context) -> bool {
        let features = self.terms.features.clone();
        match self.terms.rng.choice(features) {
            Some(Feature::BitFields) => self.bit_field_statement(),
            Some(Feature::Waves) => self.wave_statement(context),
            Some(Feature::Barriers) => self.groupshared_statement(context),
            Some(Feature::Pixels) => self.pixel_statement(context),
            Some(Feature::ResourceArrays) => self.resource_statement(),
            _ => return false,
        }
        true
    }

    pub(super) fn declaration(&mut self) {
        let name = self.name("v");
        let ty = self.any_type();
        // The elements of an array that stays in memory are undefined until they are set.
        let has_array = ty.leaves("").iter().any(|(path, _)| path.contains('['));
        if self.has(Feature::UnsetVariables) && !has_array && self.below(3) == 0 {
            self.line(format!("{} UNSET({});", ty.declare(&name), ty.declare("")));
        } else {
            let value = self.terms.initializer(&ty, 3);
            self.line(format!("{} = {value};", ty.declare(&name)));
        }
        self.add_variable(&name, ty, true);
    }

    pub(super) fn see(&mut self, path: &str, ty: &Type) {
        self.fold_into("see", path, ty);
    }

    /// Passes each scalar of the value at `path` to `function`.
    pub(super) fn fold_into(&mut self, function: &str, path: &str, ty: &Type) {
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
                    Scalar::Int64 | Scalar::Uint64 => {
                        format!("{function}((uint){component} ^ (uint)({component} >> 32));")
                    }
                    _ => format!("{function}((int){component});"),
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
            Type::Struct(number, _) if context.has_effects && !self.has(Feature::Pixels) && self.below(2) == 0 => {
                // DXC crashes if it stores straight from groupshared memory.
                let store = format!("S{number} stored = {source}; Raw.Store<S{number}>({address}, stored);");
                self.line(format!("{{ {store} {target} = Raw.Load<S{number}>({address}); }}"));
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
            let may_be_shared = mode == "in" || self.has(Feature::Aliasing);
            let existing = self.terms.place(mode != "in", 0, |other| *other == ty);
            let existing = existing.filter(|(path, _)| may_be_shared && (mode == "in" || !is_bit_field(path)));
            arguments.push(existing.map(|(path, _)| path).unwrap_or_else(|| {
                let name = self.name("a");
                let value = self.terms.initializer(&ty, 2);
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
        let counter = self.name("i");
        let count = self.below(4);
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
            // Whether lanes that fall through join those that start at the next label is left to the driver.
            let falls_through = !self.has(Feature::Waves) && self.below(3) == 0;
            let closing = if falls_through { "}" } else { "} break;" };
            self.block(format!("{label} {{"), Context { can_break: true, ..context }, closing);
        }
        self.line("}");
    }
}
