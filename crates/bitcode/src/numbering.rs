//! Finds what a module's roots reach, and gives it the dense numbers that bitcode refers to it by.

use cranelift_entity::{EntityRef, EntitySet};

use crate::constant::Constant;
use crate::metadata::{Item, Metadata};
use crate::module::{AttributeSet, Function, GlobalVariable, Kind, Linkage, Module, Value};
use crate::types::{Type, TypeId};

/// Whether function definitions are written as such, or as external declarations.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Bodies {
    Kept,
    Omitted,
}

/// The reachable part of a module, each list in the order of creation.
pub(crate) struct Reachable<'a> {
    pub types: Vec<(TypeId, &'a Type)>,
    pub variables: Vec<&'a GlobalVariable>,
    pub functions: Vec<&'a Function>,
    pub constants: Vec<Value>,
    pub metadata: Vec<Metadata>,
    pub attribute_sets: Vec<&'a AttributeSet>,
}

impl<'a> Reachable<'a> {
    pub fn of(module: &'a Module, bodies: Bodies) -> Self {
        let mut marker = Marker {
            module,
            bodies,
            values: EntitySet::with_capacity(module.values.len()),
            types: EntitySet::with_capacity(module.types.len()),
            metadata: EntitySet::with_capacity(module.metadata.len()),
            globals: Vec::with_capacity(64),
            nodes: Vec::with_capacity(64),
        };
        marker.mark_roots();
        marker.propagate();
        marker.finish()
    }

    /// The position of a function's attributes among the module's; `None` if it has none.
    pub fn attribute_index(&self, function: &Function) -> Option<usize> {
        self.attribute_sets.iter().position(|&set| *set == function.attributes)
    }
}

struct Marker<'a> {
    module: &'a Module,
    bodies: Bodies,
    values: EntitySet<Value>,
    types: EntitySet<TypeId>,
    metadata: EntitySet<Metadata>,
    /// Marked variables, functions and constants; also the queue of those to look into.
    globals: Vec<Value>,
    /// The same for metadata.
    nodes: Vec<Metadata>,
}

impl<'a> Marker<'a> {
    fn mark_roots(&mut self) {
        let module = self.module;
        let exported = module.functions.iter().filter(|it| !it.blocks.is_empty() && it.linkage != Linkage::Internal);
        for function in exported {
            self.mark_value(function.value);
        }
        let appended = module.variables.iter().filter(|variable| variable.data.linkage == Linkage::Appending);
        for variable in appended {
            self.mark_value(variable.value);
        }
        for &node in module.metadata.named.iter().flat_map(|list| &list.1) {
            self.mark_metadata(node);
        }
    }

    fn mark_value(&mut self, value: Value) {
        if self.values.contains(value) {
            return;
        }
        self.values.insert(value);
        if self.module.is_constant(value) {
            self.globals.push(value);
        } else if let Kind::Metadata(id) = self.module.values[value].kind {
            self.mark_metadata(id);
        }
    }

    fn mark_metadata(&mut self, id: Metadata) {
        if id != Metadata::NULL && self.metadata.insert(id) {
            self.nodes.push(id);
        }
    }

    fn propagate(&mut self) {
        let mut globals_done = 0;
        let mut nodes_done = 0;
        loop {
            if let Some(&value) = self.globals.get(globals_done) {
                globals_done += 1;
                self.look_into_value(value);
            } else if let Some(&id) = self.nodes.get(nodes_done) {
                nodes_done += 1;
                match self.module.metadata.get(id) {
                    Item::Value(value) => self.mark_value(value),
                    item => {
                        for &operand in item.operands().into_iter().flatten() {
                            self.mark_metadata(operand);
                        }
                    }
                }
            } else {
                return;
            }
        }
    }

    fn look_into_value(&mut self, value: Value) {
        let module = self.module;
        self.types.insert(module.type_of(value));
        match module.values[value].kind {
            Kind::Variable(index) => {
                if let Some(it) = module.variables[index as usize].data.initializer {
                    self.mark_value(it);
                }
            }
            Kind::Function(_) if self.bodies == Bodies::Kept => {
                for (instruction, _) in module.instructions(value) {
                    self.types.insert(module.type_of(instruction));
                    for &operand in module.operands(instruction) {
                        if module.opcode(operand).is_none() {
                            self.mark_value(operand);
                        }
                    }
                    for it in module.attachments(instruction) {
                        self.mark_metadata(it.1);
                    }
                    if let Some(location) = module.location(instruction) {
                        self.mark_metadata(location.scope);
                        self.mark_metadata(location.inlined_at);
                    }
                }
            }
            Kind::Constant(Constant::Aggregate) if module.is_plain_data(value) => {}
            _ => {
                for &part in module.operands(value) {
                    self.mark_value(part);
                }
            }
        }
    }

    fn finish(mut self) -> Reachable<'a> {
        let module = self.module;
        for (id, ty) in module.types.iter().rev() {
            if self.types.contains(id) {
                self.types.extend(ty.parts().iter().copied());
            }
        }
        let functions: Vec<_> = module.functions.iter().filter(|it| self.values.contains(it.value)).collect();
        let mut attribute_sets = Vec::new();
        for set in functions.iter().map(|function| &function.attributes) {
            if !(set.flags.is_empty() && set.strings.is_empty() || attribute_sets.contains(&set)) {
                attribute_sets.push(set);
            }
        }
        Reachable {
            types: module.types.iter().filter(|&(id, _)| self.types.contains(id)).collect(),
            variables: module.variables.iter().filter(|it| self.values.contains(it.value)).collect(),
            functions,
            constants: self.values.iter().filter(|&value| module.constant(value).is_some()).collect(),
            metadata: self
                .metadata
                .iter()
                .filter(|&id| module.metadata.get(id).has_record() && !module.is_local(id))
                .collect(),
            attribute_sets,
        }
    }
}

/// Numbers for some of the entities of one kind.
pub(crate) struct Numbers<K> {
    numbers: Vec<u32>,
    key: std::marker::PhantomData<K>,
}

impl<K: EntityRef> Numbers<K> {
    /// Numbers `entities` from `first` up, out of `total` that exist. The others have the number 0.
    pub fn new(total: usize, first: u32, entities: impl Iterator<Item = K>) -> Self {
        let mut numbers = Self { numbers: vec![0; total], key: std::marker::PhantomData };
        for (entity, number) in entities.zip(first..) {
            numbers.set(entity, number);
        }
        numbers
    }

    pub fn get(&self, entity: K) -> u32 {
        self.numbers[entity.index()]
    }

    pub fn set(&mut self, entity: K, number: u32) {
        self.numbers[entity.index()] = number;
    }
}
