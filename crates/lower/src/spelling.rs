//! The names that Direct3D's reflection gives structs. They are C++'s, as in `class.Scene::List<vector<float, 2>, 4>`.

use hlslc_sema::{Form, ScalarKind, Struct, TemplateArgument, Type, TypeId, Types};
use hlslc_source::{Interner, Symbol};
use std::fmt::Write;

/// Templates can double the length of a name at each level, so arguments past this length are left out.
const LONGEST_NAME: usize = 1024;

/// `name` after the namespaces and structs that it is in.
pub fn qualified(names: &Interner, owners: &[Symbol], name: Symbol) -> String {
    owners.iter().chain([&name]).map(|&part| names.name(part)).collect::<Vec<_>>().join("::")
}

pub fn of_struct(types: &Types, names: &Interner, structure: &Struct) -> String {
    let text = String::from(if structure.is_class { "class." } else { "struct." });
    let mut speller = Speller { types, names, text };
    speller.structure(structure);
    speller.text
}

struct Speller<'a> {
    types: &'a Types,
    names: &'a Interner,
    text: String,
}

impl Speller<'_> {
    fn structure(&mut self, structure: &Struct) {
        if structure.name == Symbol::default() {
            return self.text.push_str("anon");
        }
        self.text += &qualified(self.names, &structure.owners, structure.name);
        if let Some(arguments) = &structure.arguments {
            self.arguments(arguments);
        }
    }

    fn arguments(&mut self, arguments: &[TemplateArgument]) {
        self.text.push('<');
        for (position, argument) in arguments.iter().enumerate() {
            if self.text.len() > LONGEST_NAME {
                break;
            }
            if position > 0 {
                self.text.push_str(", ");
            }
            match *argument {
                TemplateArgument::Type { ty, is_const } => {
                    self.text.push_str(if is_const { "const " } else { "" });
                    self.ty(ty);
                }
                TemplateArgument::Value(ty, bits) => match self.types.as_numeric(ty) {
                    Some((ScalarKind::Bool, _)) => _ = write!(self.text, "{}", bits != 0),
                    Some((kind, _)) => _ = write!(self.text, "{}", kind.ir().to_i64(bits)),
                    None => _ = write!(self.text, "{bits}"),
                },
                TemplateArgument::Template(name) => self.text.push_str(self.names.name(name)),
            }
        }
        self.text.push_str(if self.text.ends_with('>') { " >" } else { ">" });
    }

    fn ty(&mut self, ty: TypeId) {
        let scalar = |kind| if kind == ScalarKind::Uint { "unsigned int" } else { ScalarKind::name(kind) };
        match self.types[ty] {
            Type::Numeric(kind, Form::Scalar) => self.text.push_str(scalar(kind)),
            Type::Numeric(kind, Form::Vector(length)) => _ = write!(self.text, "vector<{}, {length}>", scalar(kind)),
            Type::Numeric(kind, Form::Matrix(rows, columns)) => {
                _ = write!(self.text, "matrix<{}, {rows}, {columns}>", scalar(kind));
            }
            Type::Array(element, length) => {
                self.ty(element);
                _ = write!(self.text, " [{}]", length.unwrap_or(0));
            }
            Type::Struct(id) => self.structure(&self.types.structs[id]),
            Type::Enum(id) => self.text.push_str(self.names.name(self.types.enums[id].name)),
            Type::Object(object) => {
                self.text.push_str(object.kind.name());
                if object.element != TypeId::VOID {
                    self.arguments(&[TemplateArgument::Type { ty: object.element, is_const: false }]);
                }
            }
            _ => self.text.push_str("void"),
        }
    }
}
