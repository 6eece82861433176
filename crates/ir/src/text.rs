//! The text form, for `--emit ir` and for tests.

use crate::{
    Constant, ConstructKind, Flags, Function, Hint, InstId, LabelId, Module, Op, RegionId, Storage, Terminator, Type,
    TypeId, Value, ValueKind,
};
use hlslc_source::Interner;
use std::fmt::{self, Display, Formatter, from_fn};

impl Module {
    /// The module as text.
    pub fn display<'a>(&'a self, names: &'a Interner) -> impl Display + 'a {
        from_fn(move |f| Printer { module: self, names }.module(f))
    }
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    module: &'a Module,
    names: &'a Interner,
}

fn separated<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    from_fn(move |f| {
        let mut items = items.clone().enumerate();
        items.try_for_each(|(at, item)| write!(f, "{}{item}", if at == 0 { "" } else { ", " }))
    })
}

impl<'a> Printer<'a> {
    fn module(self, f: &mut Formatter) -> fmt::Result {
        for (_, global) in &self.module.globals {
            let (name, ty) = (self.names.name(global.name), self.ty(global.ty));
            match global.storage {
                Storage::Constant(value) => writeln!(f, "constant @{name}: {ty} = {}", self.value(value))?,
                ref storage => {
                    let storage = format!("{storage:?}").to_lowercase();
                    let kind = storage.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
                    writeln!(f, "{kind} @{name}: {ty}")?;
                }
            }
        }
        for (id, function) in self.module.functions.iter().filter(|(_, function)| function.has_body()) {
            let printer = FunctionPrinter { printer: self, function };
            let (name, parameters) = (self.names.name(function.name), printer.parameters(&function.parameters));
            write!(f, "\n{id} {name}({parameters}) -> {} ", self.ty(function.result))?;
            printer.region(f, Function::BODY, 0)?;
            writeln!(f)?;
        }
        Ok(())
    }

    fn ty(self, ty: TypeId) -> impl Display + 'a {
        from_fn(move |f| self.write_type(f, ty))
    }

    fn write_type(self, f: &mut Formatter, ty: TypeId) -> fmt::Result {
        let lower = |scalar| format!("{scalar:?}").to_lowercase();
        match self.module.types[ty] {
            Type::Void => write!(f, "void"),
            Type::Scalar(scalar) => write!(f, "{}", lower(scalar)),
            Type::Vector(scalar, length) => write!(f, "{}x{length}", lower(scalar)),
            Type::Matrix { scalar, rows, columns } => write!(f, "{}x{rows}x{columns}", lower(scalar)),
            Type::Array(element, Some(length)) => write!(f, "[{}; {length}]", self.ty(element)),
            Type::Array(element, None) => write!(f, "[{}]", self.ty(element)),
            Type::Struct(id) => write!(f, "{}", self.names.name(self.module.types.structs[id].name)),
            Type::Pointer(pointee) => write!(f, "*{}", self.ty(pointee)),
            Type::Resource(resource) if resource.element == TypeId::VOID => write!(f, "{}", resource.kind.name()),
            Type::Resource(resource) => write!(f, "{}<{}>", resource.kind.name(), self.ty(resource.element)),
        }
    }

    fn value(self, value: Value) -> impl Display + 'a {
        from_fn(move |f| self.write_value(f, value))
    }

    fn values(self, values: &'a [Value]) -> impl Display + 'a {
        separated(values.iter().map(move |&value| self.value(value)))
    }

    fn write_value(self, f: &mut Formatter, value: Value) -> fmt::Result {
        let id = match value.kind() {
            ValueKind::Inst(inst) => return write!(f, "{inst}"),
            ValueKind::Constant(id) => id,
        };
        match self.module.constants[id] {
            Constant::Absent => write!(f, "_"),
            Constant::Undefined => write!(f, "undefined"),
            Constant::Unset => write!(f, "unset"),
            Constant::Zero => write!(f, "zero"),
            Constant::Scalar(bits) => match self.module.types.scalar_of(self.module.constants.type_of(id)) {
                Some(scalar) if scalar.is_float() => write!(f, "{:?}", scalar.to_f64(bits)),
                Some(scalar) if scalar.is_signed() => write!(f, "{}", scalar.to_i64(bits)),
                Some(scalar) if scalar.is_unsigned() => write!(f, "{bits}u"),
                _ => write!(f, "{}", bits != 0),
            },
            Constant::Composite(ref elements) => write!(f, "({})", self.values(elements)),
            Constant::Address(global) => write!(f, "@{}", self.names.name(self.module.globals[global].name)),
            Constant::Text(text) => write!(f, "{:?}", self.names.name(text)),
        }
    }
}

#[derive(Clone, Copy)]
struct FunctionPrinter<'a> {
    printer: Printer<'a>,
    function: &'a Function,
}

impl<'a> FunctionPrinter<'a> {
    fn parameters(self, parameters: &'a [InstId]) -> impl Display + 'a {
        let ty = move |parameter| self.printer.ty(self.function.insts[parameter].ty);
        separated(parameters.iter().map(move |&parameter| format!("{parameter}: {}", ty(parameter))))
    }

    fn label(self, label: LabelId) -> String {
        format!("{label}({})", self.parameters(&self.function.labels[label].parameters))
    }

    fn region(self, f: &mut Formatter, region: RegionId, indent: usize) -> fmt::Result {
        let (region, inner) = (&self.function.regions[region], indent + 2);
        writeln!(f, "{{")?;
        for &inst in &region.insts {
            write!(f, "{:inner$}", "")?;
            match self.function.insts[inst].op {
                Op::Control => self.control(f, inst, inner)?,
                _ => self.inst(f, inst)?,
            }
        }
        write!(f, "{:inner$}", "")?;
        match region.terminator {
            Terminator::Jump(label, list) => {
                write!(f, "jump {label}({})", self.printer.values(self.function.list(list)))
            }
            Terminator::Return(value) => write!(f, "return {}", self.printer.value(value)),
            Terminator::Unreachable => write!(f, "unreachable"),
        }?;
        write!(f, "\n{:indent$}}}", "")
    }

    fn inst(self, f: &mut Formatter, id: InstId) -> fmt::Result {
        let inst = &self.function.insts[id];
        if inst.ty != TypeId::VOID {
            write!(f, "{id}: {} = ", self.printer.ty(inst.ty))?;
        }
        let precise = if inst.flags.contains(Flags::PRECISE) { "precise " } else { "" };
        write!(f, "{precise}{}", inst.op.name())?;
        if inst.op == Op::Swizzle {
            let length = self.printer.module.types.element_count(inst.ty).unwrap_or(0) as usize;
            write!(f, "{:?}", &inst.immediate.to_le_bytes()[..length])?;
        } else if inst.immediate != 0 || matches!(inst.op, Op::Extract | Op::Insert | Op::Call) {
            write!(f, "[{}]", inst.immediate)?;
        }
        writeln!(f, "({})", self.printer.values(self.function.operands(id)))
    }

    fn control(self, f: &mut Formatter, inst: InstId, indent: usize) -> fmt::Result {
        let (construct, operands) = (self.function.construct(inst), self.printer.values(self.function.operands(inst)));
        if construct.hint != Hint::None {
            write!(f, "[{:?}] ", construct.hint)?;
        }
        let part = |f: &mut Formatter, heading: &str, region| {
            write!(f, "{heading} ")?;
            self.region(f, region, indent)
        };
        match construct.kind {
            ConstructKind::If { then, otherwise } => {
                part(f, &format!("if {operands}"), then)?;
                part(f, " else", otherwise)?;
            }
            ConstructKind::Loop { header, body, next, continuing } => {
                part(f, &format!("loop {} from ({operands})", self.label(header)), body)?;
                part(f, &format!(" continuing {}", self.label(next)), continuing)?;
            }
            ConstructKind::Switch { ref cases } => {
                write!(f, "switch {operands}")?;
                for case in cases {
                    let (kind, label) = (if case.is_default { "default" } else { "case" }, self.label(case.label));
                    let arguments = self.printer.values(self.function.list(case.arguments));
                    part(f, &format!(" {kind} {:?} {label} from ({arguments})", case.values), case.body)?;
                }
            }
            ConstructKind::Scope { body } => part(f, "scope", body)?,
        }
        writeln!(f, " {}", self.label(construct.merge))
    }
}
