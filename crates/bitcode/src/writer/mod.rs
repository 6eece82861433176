//! Writes a module as LLVM 3.7 bitcode. All constants go in the module's table, none in a function's.

mod function;

use crate::bitstream::{Bitstream, signed};
use crate::codes::{self, block};
use crate::constant::{Constant, sign_extend};
use crate::debug_nodes;
use crate::metadata::{Item, Metadata};
use crate::module::{Function, Linkage, Module, Value};
use crate::numbering::{Bodies, Numbers, Reachable};
use crate::types::{Type, TypeId};
use function::FunctionWriter;

impl Module {
    /// The module as a bitcode file, whose length is a multiple of four.
    pub fn to_bitcode(&self, bodies: Bodies) -> Vec<u8> {
        let reachable = Reachable::of(self, bodies);
        let variables = reachable.variables.iter().map(|variable| variable.value);
        let functions = reachable.functions.iter().map(|function| function.value);
        let globals = variables.chain(functions).chain(reachable.constants.iter().copied());
        let code_size = if bodies == Bodies::Kept { self.values.len() * 8 } else { 0 };
        let mut writer = ModuleWriter {
            module: self,
            reachable: &reachable,
            bodies,
            ids: Ids {
                types: Numbers::new(self.types.len(), 0, reachable.types.iter().map(|entry| entry.0)),
                values: Numbers::new(self.values.len(), 0, globals),
                metadata: Numbers::new(self.metadata.len(), 1, reachable.metadata.iter().copied()),
            },
            out: Bitstream::new(2048 + code_size),
            record: Vec::with_capacity(32),
        };
        writer.write();
        writer.out.finish()
    }
}

struct Ids {
    types: Numbers<TypeId>,
    /// A block's number is its position in its function.
    values: Numbers<Value>,
    /// From 1, as a node's operands count, so that `null` is 0.
    metadata: Numbers<Metadata>,
}

impl Ids {
    /// A field of a debug node, as its record holds it.
    fn field(&self, module: &Module, field: Metadata) -> u32 {
        match module.metadata.get(field) {
            Item::Number(number) => number,
            _ => self.metadata.get(field),
        }
    }
}

struct ModuleWriter<'a> {
    module: &'a Module,
    reachable: &'a Reachable<'a>,
    bodies: Bodies,
    ids: Ids,
    out: Bitstream,
    /// The operands of the next record, where they are too many to list in place.
    record: Vec<u64>,
}

impl ModuleWriter<'_> {
    fn write(&mut self) {
        let open = self.out.enter(block::MODULE);
        // Version 1 makes the operands of instructions relative.
        self.out.record(codes::module::VERSION, &[1_u32]);
        self.attributes();
        self.types();
        self.globals();
        self.constants();
        self.metadata();
        self.metadata_kinds();
        self.symbols();
        let reachable = self.reachable;
        let first_local = reachable.variables.len() + reachable.functions.len() + reachable.constants.len();
        for function in &reachable.functions {
            if self.has_body(function) {
                let writer = FunctionWriter::new(self.module, &mut self.ids, &mut self.out);
                writer.write(function, first_local as u32, reachable.metadata.len() as u32);
            }
        }
        self.out.exit(open);
    }

    fn has_body(&self, function: &Function) -> bool {
        self.bodies == Bodies::Kept && !function.blocks.is_empty()
    }

    fn flush(&mut self, code: u32) {
        self.out.record(code, &self.record);
        self.record.clear();
    }

    fn push_typed(&mut self, value: Value) {
        self.record.extend([self.ids.types.get(self.module.type_of(value)), self.ids.values.get(value)].map(u64::from));
    }

    /// Each set is one group, on the function itself, and one list of that group alone.
    fn attributes(&mut self) {
        use codes::attribute::{FLAG, KEY, KEY_AND_TEXT, ON_FUNCTION};
        let sets = &self.reachable.attribute_sets;
        if sets.is_empty() {
            return;
        }
        let open = self.out.enter(block::ATTRIBUTE_GROUPS);
        for (set, id) in sets.iter().zip(1..) {
            self.record.extend([id, ON_FUNCTION]);
            self.record.extend(set.flags.iter().flat_map(|flag| [FLAG, flag.bits().ilog2().into()]));
            for (key, text) in &set.strings {
                self.record.push(if text.is_empty() { KEY } else { KEY_AND_TEXT });
                for string in [key, text].into_iter().filter(|string| !string.is_empty()) {
                    self.record.extend(string.bytes().chain([0]).map(u64::from));
                }
            }
            self.flush(codes::attribute::GROUP);
        }
        self.out.exit(open);

        let open = self.out.enter(block::ATTRIBUTE_LISTS);
        for id in 1..=sets.len() as u32 {
            self.out.record(codes::attribute::LIST, &[id]);
        }
        self.out.exit(open);
    }

    fn types(&mut self) {
        use codes::ty as code;
        let open = self.out.enter(block::TYPES);
        self.out.define_text_abbreviation(false);
        self.out.record(code::COUNT, &[self.reachable.types.len() as u32]);
        for &(_, ty) in &self.reachable.types {
            // A record is a leading number, the parts, and a trailing number. The zeros mean "not packed" and
            // "not variadic".
            let (code, leading, trailing) = match ty {
                Type::Void => (code::VOID, None, None),
                Type::Label => (code::LABEL, None, None),
                Type::Metadata => (code::METADATA, None, None),
                Type::Half => (code::HALF, None, None),
                Type::Float => (code::FLOAT, None, None),
                Type::Double => (code::DOUBLE, None, None),
                Type::Int(width) => (code::INTEGER, Some(*width), None),
                Type::Pointer { address_space, .. } => (code::POINTER, None, Some(*address_space)),
                Type::Array { length, .. } => (code::ARRAY, Some(*length), None),
                Type::Vector { length, .. } => (code::VECTOR, Some(*length), None),
                Type::Function(_) => (code::FUNCTION, Some(0), None),
                Type::Struct { name: None, .. } => (code::LITERAL_STRUCT, Some(0), None),
                Type::Struct { name: Some(name), .. } => {
                    self.out.text(code::STRUCT_NAME, None, name);
                    (code::NAMED_STRUCT, Some(0), None)
                }
            };
            let parts = ty.parts().iter().map(|&part| self.ids.types.get(part));
            self.record.extend(leading.into_iter().chain(parts).chain(trailing).map(u64::from));
            self.flush(code);
        }
        self.out.exit(open);
    }

    fn globals(&mut self) {
        let module = self.module;
        self.out.define_text_abbreviation(false);
        self.out.text(codes::module::TRIPLE, None, module.triple);
        self.out.text(codes::module::DATA_LAYOUT, None, module.data_layout);
        for variable in &self.reachable.variables {
            let data = variable.data;
            let mut record = [0; 12];
            record[0] = self.ids.types.get(module.types.element(module.type_of(variable.value)));
            record[1] = data.address_space << 2 | codes::module::EXPLICIT_TYPE | u32::from(data.constant);
            record[2] = data.initializer.map_or(0, |initializer| self.ids.values.get(initializer) + 1);
            record[3] = data.linkage as u32;
            record[4] = codes::alignment(data.align);
            record[8] = data.unnamed_addr.into();
            // A short record leaves visibility and the fields after it at their defaults.
            self.out.record(codes::module::VARIABLE, &record[..if data.unnamed_addr { 12 } else { 6 }]);
        }
        for function in &self.reachable.functions {
            let has_body = self.has_body(function);
            let mut record = [0; 15];
            record[0] = self.ids.types.get(function.ty);
            record[2] = (!has_body).into();
            record[3] = if has_body { function.linkage } else { Linkage::External } as u32;
            record[4] = self.reachable.attribute_index(function).map_or(0, |index| index as u32 + 1);
            self.out.record(codes::module::FUNCTION, &record);
        }
    }

    fn constants(&mut self) {
        if self.reachable.constants.is_empty() {
            return;
        }
        let open = self.out.enter(block::CONSTANTS);
        let mut current_type = None;
        for &value in &self.reachable.constants {
            let ty = self.module.type_of(value);
            if current_type.replace(ty) != Some(ty) {
                self.out.record(codes::constant::SET_TYPE, &[self.ids.types.get(ty)]);
            }
            let code = self.push_constant(value);
            self.flush(code);
        }
        self.out.exit(open);
    }

    fn push_constant(&mut self, value: Value) -> u32 {
        use codes::constant as code;
        let module = self.module;
        let parts = module.operands(value);
        match module.constant(value).expect("the list holds constants") {
            Constant::Undef => code::UNDEF,
            Constant::Bits(0) => code::ZERO,
            Constant::Bits(bits) => {
                let (code, operand) = match module.types[module.type_of(value)] {
                    Type::Int(width) => (code::INTEGER, signed(sign_extend(bits, width))),
                    _ => (code::FLOAT, bits),
                };
                self.record.push(operand);
                code
            }
            Constant::Aggregate if module.is_plain_data(value) => {
                self.record.extend(parts.iter().filter_map(|&part| module.constant_bits(part)));
                code::DATA
            }
            Constant::Aggregate => {
                self.record.extend(parts.iter().map(|&part| u64::from(self.ids.values.get(part))));
                code::AGGREGATE
            }
            Constant::Cast(op) => {
                self.record.push(op.code().into());
                self.push_typed(parts[0]);
                code::CAST
            }
            Constant::GetElementPtr { in_bounds } => {
                self.record.push(self.ids.types.get(module.types.element(module.type_of(parts[0]))).into());
                for &part in parts {
                    self.push_typed(part);
                }
                if in_bounds { code::IN_BOUNDS_ELEMENT_POINTER } else { code::ELEMENT_POINTER }
            }
        }
    }

    fn metadata(&mut self) {
        use codes::metadata as code;
        let table = &self.module.metadata;
        let open = self.out.enter(block::METADATA);
        self.out.define_text_abbreviation(false);
        for &id in &self.reachable.metadata {
            match table.get(id) {
                Item::Null | Item::Number(_) => unreachable!("the item has no record"),
                Item::Debug { code, distinct, operands } => {
                    self.record.push(distinct.into());
                    self.record.extend(operands.iter().map(|&field| u64::from(self.ids.field(self.module, field))));
                    if code == debug_nodes::LOCATION.code {
                        // Its scope cannot be null, and so is counted from 0.
                        self.record[3] -= 1;
                    }
                    self.flush(code);
                }
                Item::String(text) => self.out.text(code::STRING, None, text),
                Item::Value(value) => {
                    self.push_typed(value);
                    self.flush(code::VALUE);
                }
                Item::Node { distinct, operands } => {
                    self.record.extend(operands.iter().map(|&operand| u64::from(self.ids.metadata.get(operand))));
                    self.flush(if distinct { code::DISTINCT_NODE } else { code::NODE });
                }
            }
        }
        for (name, nodes) in &table.named {
            self.out.text(code::NAME, None, name);
            self.record.extend(nodes.iter().map(|&node| u64::from(self.ids.metadata.get(node) - 1)));
            self.flush(code::NAMED_NODE);
        }
        self.out.exit(open);
    }

    /// Readers match kinds by name, so the numbers need not be LLVM's fixed ones.
    fn metadata_kinds(&mut self) {
        let kinds = &self.module.metadata.kinds;
        if self.bodies == Bodies::Omitted || kinds.is_empty() {
            return;
        }
        let open = self.out.enter(block::METADATA);
        self.out.define_text_abbreviation(true);
        for (name, number) in kinds.iter().zip(0..) {
            self.out.text(codes::metadata::KIND, Some(number), name);
        }
        self.out.exit(open);
    }

    fn symbols(&mut self) {
        let open = self.out.enter(block::SYMBOLS);
        self.out.define_text_abbreviation(true);
        let variables = self.reachable.variables.iter().map(|variable| &variable.name);
        let functions = self.reachable.functions.iter().map(|function| &function.name);
        for (name, number) in variables.chain(functions).zip(0..) {
            self.out.text(codes::symbol::VALUE, Some(number), name);
        }
        self.out.exit(open);
    }
}
