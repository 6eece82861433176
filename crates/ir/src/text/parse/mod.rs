//! Reads the text form by recursive descent. This file has the declarations, types and constants.

mod code;
mod tokens;

use super::{RAY_DATA, item_for, scalar_name};
use crate::{
    Constant, EntryPoint, Export, Function, FunctionId, Global, GlobalId, LabelId, MatrixOrder, Member, Module, Op,
    Resource, ResourceBinding, ResourceKind, Scalar, Stage, Storage, Struct, Type, TypeId, Value,
};
use hlslc_source::{Interner, Span, Symbol};
use rustc_hash::FxHashMap;
use tokens::{Result, Tokens, unquote};

impl Module {
    /// Reads what [`display`](Self::display) writes. The result is not [verified](Self::verify).
    pub fn parse(text: &str, names: &mut Interner) -> Result<Self> {
        let mut parser = Parser {
            tokens: Tokens::new(text),
            names,
            module: Module::default(),
            structs: FxHashMap::default(),
            globals: FxHashMap::default(),
            functions: FxHashMap::default(),
            fallbacks: Vec::new(),
            values: FxHashMap::default(),
            labels: FxHashMap::default(),
        };
        // A function may be named before it is defined.
        for name in parser.tokens.function_names() {
            let function = Function::new(parser.names.intern(name), Span::NONE, TypeId::VOID);
            parser.functions.insert(name, parser.module.functions.push(function));
        }
        while !parser.tokens.peek().is_empty() {
            parser.declaration()?;
        }
        let mut module = parser.module;
        for (op, id) in parser.fallbacks {
            let function = &module.functions[id];
            let &first = function.parameters.first().ok_or("a fallback needs a parameter")?;
            module.fallbacks.insert(op, function.insts[first].ty, function.result, id);
        }
        Ok(module)
    }
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    names: &'a mut Interner,
    module: Module,
    structs: FxHashMap<&'a str, TypeId>,
    globals: FxHashMap<&'a str, GlobalId>,
    functions: FxHashMap<&'a str, FunctionId>,
    fallbacks: Vec<(Op, FunctionId)>,
    /// Of the function being read, as is the next.
    values: FxHashMap<&'a str, Value>,
    labels: FxHashMap<&'a str, LabelId>,
}

impl Parser<'_> {
    /// Items with commas between them, up to and with `end`.
    fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.tokens.eat(end) {
            if !items.is_empty() {
                self.tokens.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn name(&mut self) -> Symbol {
        self.names.intern(self.tokens.take())
    }

    fn function_name(&mut self) -> Result<FunctionId> {
        self.tokens.take_as("a function", |name| self.functions.get(name).copied())
    }

    fn declaration(&mut self) -> Result<()> {
        match self.tokens.take() {
            "function" => self.function()?,
            "struct" => self.structure()?,
            "entry" => self.entry_point()?,
            "export" => {
                let function = self.function_name()?;
                let link_name = self.module.functions[function].name;
                self.module.exports.push(Export {
                    function,
                    link_name,
                    statics: Vec::new(),
                    spirv: Default::default(),
                });
            }
            "fallback" => {
                let op = self.tokens.take_as("an op", Op::from_name)?;
                let function = self.function_name()?;
                self.fallbacks.push((op, function));
            }
            storage => self.global(storage)?,
        }
        Ok(())
    }

    fn structure(&mut self) -> Result<()> {
        let name = self.tokens.take();
        self.tokens.expect("{")?;
        let members = self.list("}", |parser| {
            let name = parser.name();
            parser.tokens.expect(":")?;
            Ok(Member::new(name, Span::NONE, parser.ty()?))
        })?;
        let ty = self.module.types.add_struct(Struct { name: self.names.intern(name), members });
        self.structs.insert(name, ty);
        Ok(())
    }

    /// Its inputs and outputs are all those that are declared before it.
    fn entry_point(&mut self) -> Result<()> {
        let stage = self.tokens.take_as("a stage", Stage::from_name)?;
        let function = self.function_name()?;
        let mut entry = EntryPoint::new(self.module.functions[function].name, Span::NONE, stage, function);
        if self.tokens.eat(",") {
            entry.patch_function = Some(self.function_name()?);
        }
        for (id, global) in &self.module.globals {
            match global.storage {
                Storage::Input(_) => entry.inputs.push(id),
                Storage::Output(_) => entry.outputs.push(id),
                _ => {}
            }
        }
        self.module.entry_points.push(entry);
        Ok(())
    }

    fn global(&mut self, keyword: &str) -> Result<()> {
        let mut storage = match keyword {
            "private" => Storage::Private,
            "constant" => Storage::Constant(Value::ABSENT),
            "workgroup" => Storage::Workgroup,
            "resource" => Storage::Resource(Box::default()),
            "coherent_resource" => {
                Storage::Resource(Box::new(ResourceBinding { is_globally_coherent: true, ..Default::default() }))
            }
            "push_constant" => Storage::PushConstant,
            "shader_record" => Storage::ShaderRecord,
            "specialization" => Storage::SpecializationConstant { id: 0, default: Value::ABSENT },
            "input" => Storage::Input(Box::default()),
            "output" => Storage::Output(Box::default()),
            "mesh_payload" => Storage::MeshPayload,
            "primitive_indices" => Storage::PrimitiveIndices,
            _ => Storage::Ray(item_for(&RAY_DATA, keyword).ok_or_else(|| self.tokens.unexpected("a declaration"))?),
        };
        let name = self.tokens.take_as("a global", |token| token.strip_prefix('@'))?;
        self.tokens.expect(":")?;
        let ty = self.ty()?;
        if let Storage::Constant(value) | Storage::SpecializationConstant { default: value, .. } = &mut storage {
            self.tokens.expect("=")?;
            *value = self.value()?;
        }
        let global =
            Global { name: self.names.intern(name), span: Span::NONE, ty, order: MatrixOrder::default(), storage };
        self.globals.insert(name, self.module.globals.push(global));
        Ok(())
    }

    fn ty(&mut self) -> Result<TypeId> {
        let ty = match self.tokens.take() {
            "void" => Type::Void,
            "*" => Type::Pointer(self.ty()?),
            "[" => {
                let element = self.ty()?;
                let length = if self.tokens.eat(";") { Some(self.tokens.number()?) } else { None };
                self.tokens.expect("]")?;
                Type::Array(element, length)
            }
            name if let Some(&structure) = self.structs.get(name) => return Ok(structure),
            name if let Some(kind) = ResourceKind::from_name(name) => {
                let mut element = TypeId::VOID;
                if self.tokens.eat("<") {
                    element = self.ty()?;
                    self.tokens.expect(">")?;
                }
                let order = MatrixOrder::default();
                Type::Resource(Resource { kind, element, order, normalization: None, parameter: 0 })
            }
            name => numeric_type(name).ok_or_else(|| self.tokens.unexpected("a type"))?,
        };
        Ok(self.module.types.intern(ty))
    }

    /// Values in parentheses.
    fn arguments(&mut self) -> Result<Vec<Value>> {
        self.tokens.expect("(")?;
        self.list(")", Self::value)
    }

    fn value(&mut self) -> Result<Value> {
        let token = self.tokens.peek();
        if token.starts_with('%') {
            return self.tokens.take_as("a value that is defined", |name| self.values.get(name).copied());
        }
        if let Some(name) = token.strip_prefix('@') {
            let global = self.tokens.take_as("a global that is declared", |_| self.globals.get(name).copied())?;
            return Ok(self.module.address(global));
        }
        if token.starts_with('"') {
            let text = self.tokens.take_as("a string", unquote)?;
            return Ok(self.module.constants.intern(TypeId::VOID, Constant::Text(self.names.intern(&text))));
        }
        if self.tokens.eat("_") {
            return Ok(Value::ABSENT);
        }
        let scalar = match token {
            "true" | "false" => Scalar::Bool,
            _ if !token.starts_with(|first: char| first.is_ascii_digit() || first == '-') => {
                return self.typed_constant();
            }
            _ if token.ends_with('u') => Scalar::U32,
            _ if token.contains(['.', 'e']) => Scalar::F32,
            _ => Scalar::I32,
        };
        self.scalar_constant(scalar)
    }

    fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.tokens.expect("(")?;
        let words = [(&Constant::Undefined, "undefined"), (&Constant::Unset, "unset"), (&Constant::Zero, "zero")];
        let value = if let Some(constant) = item_for(&words, self.tokens.peek()) {
            self.tokens.take();
            self.module.constants.intern(ty, constant.clone())
        } else if let Type::Scalar(scalar) = self.module.types[ty] {
            self.scalar_constant(scalar)?
        } else {
            let elements = self.list(")", Self::value)?;
            return Ok(self.module.constants.intern(ty, Constant::Composite(elements.into())));
        };
        self.tokens.expect(")")?;
        Ok(value)
    }

    fn scalar_constant(&mut self, scalar: Scalar) -> Result<Value> {
        let bits = self.tokens.take_as("a constant", |token| match scalar {
            _ if let Some(digits) = token.strip_prefix("0x") => u64::from_str_radix(digits, 16).ok(),
            Scalar::Bool => token.parse::<bool>().ok().map(u64::from),
            Scalar::F32 => token.parse::<f32>().ok().map(|number| number.to_bits().into()),
            _ if scalar.is_float() => token.parse().ok().map(|number| scalar.from_f64(number)),
            _ if scalar.is_signed() => token.parse().ok().map(|number| scalar.from_i64(number)),
            _ => token.trim_end_matches('u').parse().ok(),
        })?;
        Ok(self.module.constants.scalar(scalar, bits))
    }
}

/// A scalar, vector or matrix type, such as `f32x4x3`.
fn numeric_type(name: &str) -> Option<Type> {
    let parts: Vec<_> = name.split('x').collect();
    let scalar = Scalar::ALL.into_iter().find(|&scalar| scalar_name(scalar) == parts[0])?;
    match parts[1..] {
        [] => Some(Type::Scalar(scalar)),
        [length] => Some(Type::Vector(scalar, length.parse().ok()?)),
        [rows, columns] => Some(Type::Matrix { scalar, rows: rows.parse().ok()?, columns: columns.parse().ok()? }),
        _ => None,
    }
}
