//! Writes the text form.

use super::{HINTS, PASSINGS, RAY_DATA, scalar_name, word_for};
use crate::{
    Components, Constant, ConstructKind, Flags, Function, FunctionId, Global, GlobalId, Hint, InstId, LabelId, Module,
    Op, RegionId, Scalar, Storage, StructId, Terminator, Type, TypeId, Value, ValueKind,
};
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use hlslc_source::{Interner, Symbol};
use rustc_hash::FxHashMap;
use std::hash::Hash;

impl Module {
    /// The module as text.
    pub fn display(&self, names: &Interner) -> String {
        let mut printer = Printer {
            module: self,
            names,
            struct_names: distinct_names(names, &self.types.structs, |structure| structure.name),
            global_names: distinct_names(names, &self.globals, |global| global.name),
            function_names: distinct_names(names, &self.functions, |function| function.name),
            value_numbers: FxHashMap::default(),
            label_numbers: FxHashMap::default(),
            text: String::new(),
        };
        printer.declarations();
        for (id, function) in &self.functions {
            if function.has_body() {
                printer.function(id);
            }
        }
        printer.text
    }
}

/// A name as one word of the text.
fn word(name: &str) -> String {
    let word = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
    if word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && word != "_" {
        word
    } else {
        format!("_{word}_")
    }
}

/// A word for each item. Those that share a name get `.1`, `.2` and so on from the second.
fn distinct_names<K: EntityRef, T>(
    names: &Interner,
    items: &PrimaryMap<K, T>,
    name_of: impl Fn(&T) -> Symbol,
) -> SecondaryMap<K, String> {
    let mut counts = FxHashMap::<String, u32>::default();
    let mut words = SecondaryMap::new();
    for (key, item) in items {
        let word = word(names.name(name_of(item)));
        let count = counts.entry(word.clone()).or_default();
        words[key] = if *count == 0 { word } else { format!("{word}.{count}") };
        *count += 1;
    }
    words
}

/// Numbers things in the order in which they are first asked for.
fn number<K: Hash + Eq>(numbers: &mut FxHashMap<K, usize>, key: K) -> usize {
    let next = numbers.len();
    *numbers.entry(key).or_insert(next)
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

struct Printer<'a> {
    module: &'a Module,
    names: &'a Interner,
    struct_names: SecondaryMap<StructId, String>,
    global_names: SecondaryMap<GlobalId, String>,
    function_names: SecondaryMap<FunctionId, String>,
    /// Of the function being written, as is the next.
    value_numbers: FxHashMap<InstId, usize>,
    label_numbers: FxHashMap<LabelId, usize>,
    text: String,
}

impl Printer<'_> {
    fn write(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn declarations(&mut self) {
        let module = self.module;
        for (id, structure) in &module.types.structs {
            let members = structure.members.iter();
            let members = members.map(|it| format!("{}: {}", word(self.names.name(it.name)), self.ty(it.ty)));
            self.write(&format!("struct {} {{ {} }}\n", self.struct_names[id], list(members)));
        }
        for (id, global) in &module.globals {
            self.global(id, global);
        }
        for entry in &module.entry_points {
            let functions = [entry.function].into_iter().chain(entry.patch_function);
            let functions = list(functions.map(|id| self.function_names[id].clone()));
            self.write(&format!("entry {} {functions}\n", entry.stage.name()));
        }
        for export in &module.exports {
            self.write(&format!("export {}\n", self.function_names[export.function]));
        }
        for (op, function) in module.fallbacks.all() {
            self.write(&format!("fallback {} {}\n", op.name(), self.function_names[function]));
        }
    }

    fn global(&mut self, id: GlobalId, global: &Global) {
        let storage = match global.storage {
            Storage::Private => "private",
            Storage::Constant(_) => "constant",
            Storage::Workgroup => "workgroup",
            Storage::Resource(ref binding) if binding.is_globally_coherent => "coherent_resource",
            Storage::Resource(_) => "resource",
            Storage::PushConstant => "push_constant",
            Storage::ShaderRecord => "shader_record",
            Storage::SpecializationConstant { .. } => "specialization",
            Storage::Input(_) => "input",
            Storage::Output(_) => "output",
            Storage::MeshPayload => "mesh_payload",
            Storage::PrimitiveIndices => "primitive_indices",
            Storage::Spirv { .. } => "spirv",
            Storage::Ray(data) => word_for(&RAY_DATA, data).expect("the table has every kind"),
        };
        self.write(&format!("{storage} @{}: {}", self.global_names[id], self.ty(global.ty)));
        if let Storage::Constant(value) | Storage::SpecializationConstant { default: value, .. } = global.storage {
            let value = self.value(value);
            self.write(&format!(" = {value}"));
        }
        self.write("\n");
    }

    fn ty(&self, ty: TypeId) -> String {
        match self.module.types[ty] {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar_name(scalar),
            Type::Vector(scalar, length) => format!("{}x{length}", scalar_name(scalar)),
            Type::Matrix { scalar, rows, columns } => format!("{}x{rows}x{columns}", scalar_name(scalar)),
            Type::Array(element, Some(length)) => format!("[{}; {length}]", self.ty(element)),
            Type::Array(element, None) => format!("[{}]", self.ty(element)),
            Type::Struct(id) => self.struct_names[id].clone(),
            Type::Pointer(pointee) => format!("*{}", self.ty(pointee)),
            Type::Resource(resource) if resource.element == TypeId::VOID => resource.kind.name().into(),
            Type::Resource(resource) => format!("{}<{}>", resource.kind.name(), self.ty(resource.element)),
        }
    }

    fn values(&mut self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.value(value)))
    }

    fn value(&mut self, value: Value) -> String {
        let id = match value.kind() {
            ValueKind::Inst(inst) => return format!("%{}", number(&mut self.value_numbers, inst)),
            ValueKind::Constant(id) => id,
        };
        let module = self.module;
        let ty = module.constants.type_of(id);
        let contents = match module.constants[id] {
            Constant::Absent => return "_".into(),
            Constant::Address(global) => return format!("@{}", self.global_names[global]),
            Constant::Text(text) => return format!("{:?}", self.names.name(text)),
            Constant::Scalar(bits) => {
                let scalar = module.types.scalar_of(ty).expect("a scalar constant has a scalar type");
                return scalar_constant(scalar, bits);
            }
            Constant::Undefined => "undefined".into(),
            Constant::Unset => "unset".into(),
            Constant::Zero => "zero".into(),
            Constant::Composite(ref elements) => self.values(elements),
        };
        format!("{}({contents})", self.ty(ty))
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        self.value_numbers.clear();
        self.label_numbers.clear();
        let noinline = if function.is_noinline { "noinline " } else { "" };
        let parameters = self.parameters(function, &function.parameters);
        let result = self.ty(function.result);
        self.write(&format!("\nfunction {noinline}{}({parameters}) -> {result}", self.function_names[id]));
        self.region(function, Function::BODY, "");
        self.write("\n");
    }

    fn parameters(&mut self, function: &Function, parameters: &[InstId]) -> String {
        list(parameters.iter().map(|&parameter| {
            let passing = word_for(&PASSINGS, function.passing(parameter));
            let passing = passing.map_or(String::new(), |word| format!("{word} "));
            format!("{passing}{}: {}", self.value(parameter.into()), self.ty(function.insts[parameter].ty))
        }))
    }

    /// The definition of a label.
    fn label(&mut self, function: &Function, label: LabelId) -> String {
        let parameters = self.parameters(function, &function.labels[label].parameters);
        format!("L{}({parameters})", number(&mut self.label_numbers, label))
    }

    fn region(&mut self, function: &Function, region: RegionId, indent: &str) {
        let inner = format!("{indent}  ");
        self.write(" {\n");
        for &inst in &function.regions[region].insts {
            self.write(&inner);
            match function.insts[inst].op {
                Op::Control => self.control(function, inst, &inner),
                _ => self.inst(function, inst),
            }
        }
        let terminator = match function.regions[region].terminator {
            Terminator::Jump(label, arguments) => {
                format!("jump L{}({})", number(&mut self.label_numbers, label), self.values(function.list(arguments)))
            }
            Terminator::Return(value) => format!("return {}", self.value(value)),
            Terminator::Unreachable => "unreachable".into(),
        };
        self.write(&format!("{inner}{terminator}\n{indent}}}"));
    }

    fn inst(&mut self, function: &Function, id: InstId) {
        let inst = &function.insts[id];
        if inst.ty != TypeId::VOID {
            let result = self.value(id.into());
            self.write(&format!("{result}: {} = ", self.ty(inst.ty)));
        }
        let immediate = match inst.op {
            Op::Swizzle => {
                let positions = 0..self.module.types.element_count(inst.ty).unwrap_or(0);
                Some(list(positions.map(|position| Components(inst.immediate).get(position).to_string())))
            }
            Op::Call => Some(self.function_names[function.callee(id)].clone()),
            Op::Declare => Some(word(self.names.name(self.module.declared_name(function, id)))),
            Op::Extract | Op::Insert => Some(inst.immediate.to_string()),
            _ => (inst.immediate != 0).then(|| inst.immediate.to_string()),
        };
        let immediate = immediate.map_or(String::new(), |immediate| format!("[{immediate}]"));
        let operands = self.values(function.operands(id));
        let precise = if inst.flags.contains(Flags::PRECISE) { " !precise" } else { "" };
        self.write(&format!("{}{immediate}({operands}){precise}\n", inst.op.name()));
    }

    fn control(&mut self, function: &Function, inst: InstId, indent: &str) {
        let construct = function.construct(inst);
        let operands = self.values(function.operands(inst));
        if let Hint::Unroll(Some(count)) = construct.hint {
            self.write(&format!("[unroll {count}] "));
        } else if let Some(hint) = word_for(&HINTS, construct.hint) {
            self.write(&format!("[{hint}] "));
        }
        match construct.kind {
            ConstructKind::If { then, otherwise } => {
                self.write(&format!("if {operands}"));
                self.region(function, then, indent);
                self.write(" else");
                self.region(function, otherwise, indent);
            }
            ConstructKind::Loop { header, body, next, continuing } => {
                let header = self.label(function, header);
                self.write(&format!("loop {header} from ({operands})"));
                self.region(function, body, indent);
                let next = self.label(function, next);
                self.write(&format!(" continuing {next}"));
                self.region(function, continuing, indent);
            }
            ConstructKind::Switch { ref cases } => {
                self.write(&format!("switch {operands}"));
                for case in cases {
                    let keyword = if case.is_default { "default" } else { "case" };
                    let values = list(case.values.iter().map(u64::to_string));
                    let label = self.label(function, case.label);
                    let arguments = self.values(function.list(case.arguments));
                    self.write(&format!(" {keyword} [{values}] {label} from ({arguments})"));
                    self.region(function, case.body, indent);
                }
            }
            ConstructKind::Scope { body } => {
                self.write("scope");
                self.region(function, body, indent);
            }
        }
        let merge = self.label(function, construct.merge);
        self.write(&format!(" {merge}\n"));
    }
}

fn scalar_constant(scalar: Scalar, bits: u64) -> String {
    let float = scalar.is_float().then(|| scalar.to_f64(bits));
    match (scalar, float) {
        (_, Some(float)) if !float.is_finite() => format!("{}({bits:#x})", scalar_name(scalar)),
        (Scalar::F32, Some(float)) => format!("{:?}", float as f32),
        (_, Some(float)) => format!("{}({float:?})", scalar_name(scalar)),
        (Scalar::Bool, _) => (bits != 0).to_string(),
        (Scalar::I32, _) => scalar.to_i64(bits).to_string(),
        (Scalar::U32, _) => format!("{bits}u"),
        _ if scalar.is_signed() => format!("{}({})", scalar_name(scalar), scalar.to_i64(bits)),
        _ => format!("{}({bits})", scalar_name(scalar)),
    }
}
