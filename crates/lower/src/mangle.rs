//! The names that Direct3D's linker knows functions and resources by. They follow Microsoft's scheme for C++.

use crate::body::passing;
use crate::context::Context;
use hlslc_ir::{LinAlgMatrix, Module, Scalar, Shape};
use hlslc_sema::{self as sema, Form, Passing, Program, ScalarKind, TemplateArgument, Type, TypeId};
use hlslc_source::{Interner, Symbol};
use std::fmt::Write;

/// How many names, and how many parameter types, a digit can refer back to.
const BACK_REFERENCES: usize = 10;

/// Templates can double the length of a name at each level, so the arguments after this many are left out.
const MOST_ARGUMENTS: u32 = 256;

pub fn link_name(context: &mut Context, function: &sema::Function) -> Symbol {
    let mut mangler = Mangler::new(context.program, context.names);
    mangler.function(function);
    let text = mangler.text;
    context.names.intern(&text)
}

/// The same for a function that another library may call or define, whose matrices must then lie as they are declared.
pub fn shared_link_name(context: &mut Context, module: &mut Module, function: &sema::Function) -> Symbol {
    let name = link_name(context, function);
    let orders = function.parameters.iter().map(|&id| context.program.variables[id].annotations.order);
    module.parameter_orders.insert(name, orders.collect());
    name
}

/// That of a resource or an array of them, if it is in a library and is no constant or texture buffer.
pub fn resource_link_name(context: &mut Context, id: sema::VariableId) -> Option<Symbol> {
    let program = context.program;
    let variable = &program.variables[id];
    let (prefix, element) = match program.types[variable.ty] {
        Type::Array(element, _) => ("PA", element),
        _ => ("", variable.ty),
    };
    let Type::Object(object) = program.types[element] else { return None };
    if context.options.profile.stage.is_some()
        || matches!(object.kind.shape(), Shape::ConstantBuffer | Shape::TextureBuffer)
    {
        return None;
    }
    let mut mangler = Mangler::new(program, context.names);
    mangler.text.push_str("\x01?");
    mangler.qualified(context.names.name(variable.name), program.uniform_owners.get(&id).map_or(&[], |owners| owners));
    _ = write!(mangler.text, "3{prefix}");
    mangler.ty(element);
    mangler.text.push(if variable.is_const { 'B' } else { 'A' });
    let text = mangler.text;
    Some(context.names.intern(&text))
}

struct Mangler<'a> {
    program: &'a Program,
    names: &'a Interner,
    text: String,
    seen_names: Vec<String>,
    /// How many more template arguments may be spelt out.
    budget: u32,
}

impl<'a> Mangler<'a> {
    fn new(program: &'a Program, names: &'a Interner) -> Self {
        Self { program, names, text: String::new(), seen_names: Vec::new(), budget: MOST_ARGUMENTS }
    }

    fn function(&mut self, function: &sema::Function) {
        self.text.push_str("\x01?");
        self.qualified(self.names.name(function.name), &function.owners);
        self.text.push_str("YA");
        self.text.push_str(match self.program.types[function.result] {
            Type::Void | Type::Numeric(_, Form::Scalar) => "",
            Type::Array(..) => "$$B",
            _ => "?A",
        });
        self.ty(function.result);
        let mut seen = Vec::new();
        for parameter in function.parameters.iter().map(|&id| &self.program.variables[id]) {
            let is_written = passing(parameter) != Passing::In;
            let key = (parameter.ty, is_written, parameter.is_const);
            if let Some(position) = seen.iter().position(|&other| other == key) {
                _ = write!(self.text, "{position}");
                continue;
            }
            let start = self.text.len();
            match self.program.types[parameter.ty] {
                Type::Array(..) if is_written => self.array(parameter.ty, "$$CA"),
                Type::Array(..) if parameter.is_const => self.array(parameter.ty, "$$CB"),
                Type::Array(..) | Type::Struct(_) | Type::Object(_) => self.ty(parameter.ty),
                _ => {
                    self.text.push_str(if is_written { "AIA" } else { "" });
                    self.ty(parameter.ty);
                }
            }
            if self.text.len() > start + 1 && seen.len() < BACK_REFERENCES {
                seen.push(key);
            }
        }
        self.text.push_str(if function.parameters.is_empty() { "XZ" } else { "@Z" });
    }

    fn name(&mut self, name: &str) {
        if let Some(position) = self.seen_names.iter().position(|seen| seen == name) {
            _ = write!(self.text, "{position}");
            return;
        }
        _ = write!(self.text, "{name}@");
        if self.seen_names.len() < BACK_REFERENCES {
            self.seen_names.push(name.into());
        }
    }

    fn qualified(&mut self, name: &str, owners: &[Symbol]) {
        for part in name.rsplit("::") {
            self.name(part);
        }
        self.owners(owners);
    }

    /// Ends a name.
    fn owners(&mut self, owners: &[Symbol]) {
        for &owner in owners.iter().rev() {
            self.name(self.names.name(owner));
        }
        self.text.push('@');
    }

    fn number(&mut self, value: u64) {
        match value {
            1..=10 => _ = write!(self.text, "{}", value - 1),
            _ => {
                let digits = format!("{value:x}");
                let letters = digits.chars().filter_map(|digit| char::from_u32(u32::from('A') + digit.to_digit(16)?));
                self.text.extend(letters.chain(['@']));
            }
        }
    }

    /// A template's arguments have back references of their own, and the whole counts as one name.
    fn instance_name(&mut self, template: &str, arguments: &[TemplateArgument]) {
        let mut inner = Mangler { budget: self.budget, ..Mangler::new(self.program, self.names) };
        inner.text.push_str("?$");
        inner.name(template);
        for argument in arguments {
            let Some(budget) = inner.budget.checked_sub(1) else { break };
            inner.budget = budget;
            match *argument {
                TemplateArgument::Type { ty, .. } => inner.ty(ty),
                TemplateArgument::Value(ty, bits) => {
                    let value =
                        self.program.types.as_numeric(ty).map_or(bits as i64, |(kind, _)| kind.ir().to_i64(bits));
                    inner.text.push_str(if value < 0 { "$0?" } else { "$0" });
                    inner.number(value.unsigned_abs());
                }
                TemplateArgument::Template(name) => inner.tagged("U", self.names.name(name), &[]),
            }
        }
        self.budget = inner.budget;
        self.name(&inner.text);
    }

    /// An instance of one of HLSL's own class templates.
    fn instance(&mut self, template: &str, element: TypeId, sizes: &[u32]) {
        let mut arguments = Vec::from_iter(
            (element != TypeId::VOID).then_some(TemplateArgument::Type { ty: element, is_const: false }),
        );
        arguments
            .extend(sizes.iter().map(|&size| TemplateArgument::Value(TypeId::scalar(ScalarKind::Uint), size.into())));
        self.text.push('V');
        self.instance_name(template, &arguments);
        self.owners(&[]);
    }

    fn structure(&mut self, structure: &sema::Struct) {
        let name = self.names.name(structure.name);
        self.text.push(if structure.is_class { 'V' } else { 'U' });
        match &structure.arguments {
            Some(arguments) => self.instance_name(name, arguments),
            None => self.name(name),
        }
        self.owners(&structure.owners);
    }

    fn tagged(&mut self, tag: &str, name: &str, owners: &[Symbol]) {
        self.text.push_str(tag);
        self.qualified(name, owners);
    }

    fn ty(&mut self, ty: TypeId) {
        let types = &self.program.types;
        match types[ty] {
            Type::Numeric(kind, Form::Scalar) => self.text.push_str(scalar(kind)),
            Type::Numeric(kind, Form::Vector(length)) => {
                self.instance("vector", TypeId::scalar(kind), &[length.into()])
            }
            Type::Numeric(kind, Form::Matrix(rows, columns)) => {
                self.instance("matrix", TypeId::scalar(kind), &[rows.into(), columns.into()]);
            }
            Type::Array(..) => self.array(ty, ""),
            Type::Struct(id) => self.structure(&types.structs[id]),
            Type::Enum(id) => self.tagged("W4", self.names.name(types.enums[id].name), &types.enums[id].owners),
            Type::Object(object) if object.kind.shape() == Shape::LinAlgMatrix => {
                _ = write!(self.text, "$linalg_matrix{}@", LinAlgMatrix::unpack(object.parameter).mangled());
            }
            Type::Object(object) => {
                let has_parameter = match object.kind.shape() {
                    Shape::Texture(dimension) => dimension.is_multisampled(),
                    Shape::FeedbackTexture(_) => true,
                    _ => object.parameter != 0,
                };
                match (object.element, has_parameter) {
                    (TypeId::VOID, false) => self.tagged("U", object.kind.name(), &[]),
                    (element, false) => self.instance(object.kind.name(), element, &[]),
                    (element, true) => self.instance(object.kind.name(), element, &[object.parameter]),
                }
            }
            _ => self.text.push('X'),
        }
    }

    /// `qualifiers` are those of the elements.
    fn array(&mut self, mut ty: TypeId, qualifiers: &str) {
        let mut lengths = Vec::new();
        while let Type::Array(element, length) = self.program.types[ty] {
            lengths.push(length.unwrap_or(0));
            ty = element;
        }
        self.text.push('Y');
        self.number(lengths.len() as u64);
        for length in lengths {
            self.number(length.into());
        }
        self.text.push_str(qualifiers);
        self.ty(ty);
    }
}

fn scalar(kind: ScalarKind) -> &'static str {
    match kind.ir() {
        _ if kind == ScalarKind::Half => "$halff@",
        _ if kind == ScalarKind::PackedInt8 => "$i8_4pk@",
        _ if kind == ScalarKind::PackedUint8 => "$ui8_4pk@",
        _ if matches!(kind, ScalarKind::Min10Float | ScalarKind::ExactMin10Float) => "$min10f@",
        _ if matches!(kind, ScalarKind::Min12Int | ScalarKind::ExactMin12Int) => "$min12i@",
        _ if kind == ScalarKind::ExactMin16Float => "$min16f@",
        _ if kind == ScalarKind::ExactMin16Int => "$min16i@",
        _ if kind == ScalarKind::ExactMin16Uint => "$min16ui@",
        Scalar::Bool => "_N",
        Scalar::I16 => "F",
        Scalar::U16 => "G",
        Scalar::I32 => "H",
        Scalar::U32 => "I",
        Scalar::I64 => "_J",
        Scalar::U64 => "_K",
        Scalar::F16 => "$f16@",
        Scalar::F32 => "M",
        Scalar::F64 => "N",
        Scalar::MinI16 => "$min16i@",
        Scalar::MinU16 => "$min16ui@",
        Scalar::MinF16 => "$min16f@",
    }
}
