//! Declarations and values as HLSL, for people to read.

use std::ops::Range;

use hlslc_ir::Scalar;
use hlslc_preprocess::MacroDefinition;
use hlslc_sema::{Annotations, ExprId, Form, FunctionId, Item, Object, Passing, Storage, Type, TypeId, VariableId};
use hlslc_source::{Span, Symbol};
use hlslc_syntax as ast;

use crate::lexical::is_word_character;
use crate::unit::Unit;

/// How many fields of a struct, or scalars of a constant, are shown.
const MAX_PARTS: usize = 32;
const MAX_MACRO_LINES: usize = 12;

/// One way to call something.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Signature {
    pub label: String,
    /// The bytes of `label` that each takes.
    pub parameters: Vec<Range<usize>>,
}

impl Signature {
    pub(crate) fn new(head: &str, parameters: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut signature = Self { label: format!("{head}("), parameters: Vec::new() };
        for parameter in parameters {
            let label = &mut signature.label;
            label.push_str(if signature.parameters.is_empty() { "" } else { ", " });
            signature.parameters.push(label.len()..label.len() + parameter.as_ref().len());
            label.push_str(parameter.as_ref());
        }
        signature.label.push(')');
        signature
    }

    /// From the text of a function's declaration. `rename` may replace any word.
    fn read(declaration: &str, rename: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let mut text = declaration.split_whitespace().collect::<Vec<_>>().join(" ");
        while let Some((start, length)) = text.find("[[").and_then(|start| Some((start, text[start..].find("]] ")?))) {
            text.replace_range(start..start + length + 3, "");
        }
        let piece = |piece: &str| {
            let word = piece.trim_end_matches(|character| !is_word_character(character));
            rename(word).map_or_else(|| piece.to_owned(), |renamed| renamed + &piece[word.len()..])
        };
        let text: String = text.split_inclusive(|character| !is_word_character(character)).map(piece).collect();
        let open = text.find("operator()").map_or(0, |at| at + "operator()".len());
        let (head, rest) = text.split_at(open + text[open..].find('(')?);
        let (mut depth, mut start, mut parameters) = (0, 1, Vec::new());
        for (at, character) in rest.char_indices() {
            depth += i32::from("(<[{".contains(character)) - i32::from(")>]}".contains(character));
            if depth == 0 || depth == 1 && character == ',' {
                parameters.extend(Some(rest[start..at].trim()).filter(|text| !matches!(*text, "" | "void")));
                start = at + 1;
            }
            if depth == 0 {
                break;
            }
        }
        Some(Self::new(head.trim_end(), parameters))
    }
}

/// The overloads of an intrinsic, or of a method of the object type `owner`.
pub(crate) fn library_signatures(owner: &str, name: &str) -> Vec<Signature> {
    let is_function =
        |text: &&str| !["struct ", "typedef ", "static const "].iter().any(|start| text.starts_with(start));
    hlslc_stdlib::methods(owner, name).filter(is_function).filter_map(|text| Signature::read(text, |_| None)).collect()
}

/// The doc comment of a name that may be in one of the library's namespaces.
pub(crate) fn library_documentation(owner: &str, name: &str) -> Option<&'static str> {
    ["", "vk::", "dx::", "dx::HitObject::"]
        .iter()
        .find_map(|prefix| hlslc_stdlib::documentation(owner, &format!("{prefix}{name}")))
}

impl Unit {
    /// A function as it is written. In a method of `object`, the types that depend on that are spelled out.
    pub fn written_signature(&self, id: ast::Id<ast::Function>, object: Option<Object>) -> Option<Signature> {
        let function = &self.tree[id];
        let start = self.sources.resolve(self.tree[function.result].span)?;
        let file = self.sources.file(start.file);
        if self.sources.is_stdlib(function.name.ident.span) {
            return self.library_signature(&file.text, object);
        }
        let head = format!("{} {}", &file.text[start.range], self.name(function.name.ident.symbol));
        Some(Signature::new(&head, self.tree[function.params].iter().map(|it| self.written_parameter(it))))
    }

    fn written_parameter(&self, parameter: &ast::Variable) -> String {
        let (mut ty, written) = (self.tree[parameter.ty], |expr: ast::ExprId| self.sources.text(self.tree[expr].span));
        let modifiers = ty.modifiers.spelling().replace("in out", "inout");
        let mut text = format!("{modifiers} {} {}", self.sources.text(ty.span), self.name(parameter.name.ident.symbol));
        while let ast::TypeSpecKind::Array { element, length } = ty.kind {
            text += &format!("[{}]", length.map_or("", written));
            ty = self.tree[element];
        }
        text.extend(parameter.init.map(|default| format!(" = {}", written(default))));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn library_signature(&self, text: &str, object: Option<Object>) -> Option<Signature> {
        Signature::read(text, |word| Some(self.type_name(object?.associated_type(word, &self.program.types)?)))
    }

    /// A function with the types that checking gave it.
    fn checked_signature(&self, id: FunctionId) -> String {
        let function = &self.program.functions[id];
        let (this, written) = function.parameters.split_at(usize::from(function.has_this));
        let owner = this.first().map(|&this| self.type_name(self.program.variables[this].ty) + "::");
        let head =
            format!("{} {}{}", self.type_name(function.result), owner.unwrap_or_default(), self.name(function.name));
        Signature::new(&head, written.iter().map(|&id| self.variable(id))).label + &self.semantic(&function.annotations)
    }

    pub fn macro_signature(&self, definition: &MacroDefinition) -> Option<Signature> {
        let text = format!("{}{}", self.name(definition.name), self.sources.text(definition.rest).replace('\\', ""));
        Signature::read(&text, |_| None).filter(|_| definition.has_parameters)
    }

    pub fn macro_declaration(&self, definition: &MacroDefinition) -> String {
        let mut lines = self.sources.text(definition.rest).lines();
        let shown = lines.by_ref().take(MAX_MACRO_LINES).collect::<Vec<_>>().join("\n");
        format!(
            "#define {}{shown}{}",
            self.name(definition.name),
            if lines.next().is_some() { "\n    ..." } else { "" }
        )
    }

    /// `name` is what `item` is called here, which for a type may be an alias.
    pub fn declaration(&self, name: Symbol, item: Item) -> String {
        let (types, text) = (&self.program.types, self.name(name));
        match item {
            Item::Variable(id) => self.variable(id),
            Item::Field(id, index) => {
                let field = &types.structs[id].fields[index as usize];
                self.field(field, &format!("{}::{text}", self.name(types.structs[id].name)))
            }
            Item::Function(id) => self.checked_signature(id),
            Item::FunctionTemplate(id) => self.written_signature(id, None).unwrap_or_default().label,
            Item::Type(ty) => match types[ty] {
                Type::Struct(id) if types.structs[id].name == name => self.structure(&types.structs[id]),
                Type::Enum(id) if types.enums[id].name == name => {
                    format!("enum {text} : {}", types.enums[id].underlying.name())
                }
                _ => format!("typedef {}", self.typed(ty, text)),
            },
            Item::Constant(ty, bits) => {
                format!("{} = {}", self.typed(ty, text), self.scalar(ty, bits).unwrap_or_default())
            }
            Item::Template(id) => self.head_of(self.tree[id].span),
            Item::Block(id) => {
                format!("{}buffer {text}", if self.program.blocks[id].is_texture_buffer { 't' } else { 'c' })
            }
            Item::Namespace => format!("namespace {text}"),
            Item::Builtin => text.to_owned(),
        }
    }

    fn head_of(&self, span: Span) -> String {
        self.sources.text(span).split(['{', ';']).next().unwrap_or("").trim().to_owned()
    }

    /// `float weights[4]`.
    fn typed(&self, ty: TypeId, name: &str) -> String {
        let (whole, element) = (self.type_name(ty), self.type_name(self.program.types.innermost(ty)));
        format!("{element} {name}{}", &whole[element.len()..])
    }

    fn semantic(&self, annotations: &Annotations) -> String {
        annotations.semantic.map(|(name, _)| format!(" : {}", self.name(name))).unwrap_or_default()
    }

    fn variable(&self, id: VariableId) -> String {
        let variable = &self.program.variables[id];
        let storage = match variable.storage {
            Storage::Static | Storage::StaticLocal => "static ",
            Storage::GroupShared => "groupshared ",
            Storage::Parameter(Passing::Out) => "out ",
            Storage::Parameter(Passing::InOut | Passing::Reference) => "inout ",
            Storage::Parameter(Passing::In) | Storage::Local | Storage::Uniform(_) => "",
        };
        let is_const = variable.is_const && !matches!(variable.storage, Storage::Uniform(_));
        let default = variable.initializer.filter(|_| matches!(variable.storage, Storage::Parameter(_)));
        let value = variable.constant_initializer().or(default).and_then(|value| self.value(value));
        format!(
            "{storage}{}{}{}{}",
            if is_const { "const " } else { "" },
            self.typed(variable.ty, self.name(variable.name)),
            self.semantic(&variable.annotations),
            value.map(|value| format!(" = {value}")).unwrap_or_default()
        )
    }

    fn field(&self, field: &hlslc_sema::Field, name: &str) -> String {
        let width = field.bit_width.map(|width| format!(" : {width}")).unwrap_or_default();
        self.typed(field.ty, name) + &width + &self.semantic(&field.annotations)
    }

    fn structure(&self, structure: &hlslc_sema::Struct) -> String {
        let (bases, fields): (Vec<_>, Vec<_>) = structure.fields.iter().partition(|field| field.is_base);
        let bases: String = bases.iter().map(|base| format!(" : {}", self.type_name(base.ty))).collect();
        let line = |field: &&hlslc_sema::Field| format!("    {};\n", self.field(field, self.name(field.name)));
        let lines: String = fields.iter().take(MAX_PARTS).map(line).collect();
        let more = if fields.len() > MAX_PARTS { "    ...\n" } else { "" };
        format!("struct {}{bases} {{\n{lines}{more}}}", self.name(structure.name))
    }

    fn value(&self, expr: ExprId) -> Option<String> {
        let (types, ty) = (&self.program.types, self.program.bodies.exprs[expr].ty);
        let bits = self.program.constant_value(expr)?;
        let scalars = types.leaves(ty).zip(&bits).take(MAX_PARTS).map(|(ty, &bits)| self.scalar(ty, bits));
        let list = scalars.collect::<Option<Vec<_>>>()?.join(", ") + if bits.len() > MAX_PARTS { ", ..." } else { "" };
        Some(match types.as_numeric(ty) {
            Some((_, Form::Scalar)) => list,
            Some(_) => format!("{}({list})", self.type_name(ty)),
            None => format!("{{ {list} }}"),
        })
    }

    fn scalar(&self, ty: TypeId, bits: u64) -> Option<String> {
        Some(match self.program.types.as_numeric(ty)?.0.ir() {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::F64 => format!("{:?}", f64::from_bits(bits)),
            float if float.is_float() => format!("{:?}", float.to_f64(bits) as f32),
            signed if signed.is_signed() => signed.to_i64(bits).to_string(),
            _ if bits > 0xFFFF => format!("{bits} /* {bits:#x} */"),
            _ => bits.to_string(),
        })
    }
}
