//! Variables with a storage class, a built-in or decorations of their own.

use super::{decorations, note_needs};
use crate::body::Body;
use crate::context::{Context, Home};
use crate::error::Error;
use crate::types::has_resources;
use hlslc_ir::{DecorationOperands, Global, GlobalId, Module, SpirvDecoration, StageVariable, Storage, TypeId, Value};
use hlslc_sema::{self as sema, AttributeKind, Attributes, Variable, VariableId};

// Storage classes.
const UNIFORM_CONSTANT: u32 = 0;
const INPUT: u32 = 1;
const UNIFORM: u32 = 2;
const OUTPUT: u32 = 3;
const WORKGROUP: u32 = 4;
pub const PRIVATE: u32 = 6;
const FUNCTION: u32 = 7;
const PUSH_CONSTANT: u32 = 9;
const STORAGE_BUFFER: u32 = 12;

/// The decoration that only allows less precision, and is not worth keeping a variable in memory for.
const RELAXED_PRECISION: u32 = 0;

fn storage_class(attributes: &Attributes) -> Option<u32> {
    attributes.get(AttributeKind::SpirvStorageClass)?.integer(0)
}

fn needs_memory(decorations: &[SpirvDecoration]) -> bool {
    decorations.iter().any(|decoration| decoration.number != RELAXED_PRECISION)
}

/// Gives a global of an ordinary kind the decorations among `attributes`.
pub fn decorate(context: &mut Context, module: &mut Module, global: GlobalId, attributes: &Attributes) {
    let decorations = decorations(context, module, attributes);
    attach(module, global, decorations);
}

fn attach(module: &mut Module, global: GlobalId, decorations: Vec<SpirvDecoration>) {
    match &mut module.globals[global].storage {
        _ if decorations.is_empty() => {}
        Storage::Resource(binding) => {
            binding.is_globally_coherent |= decorations.iter().any(SpirvDecoration::is_volatile);
            binding.decorations = decorations;
        }
        Storage::Input(variable) | Storage::Output(variable) => variable.decorations = decorations,
        _ => module.decorations.push((global, decorations)),
    }
}

/// The global that `variable` is, if its attributes make it anything but what it would be without them.
pub fn declare_variable(
    context: &mut Context,
    module: &mut Module,
    variable: &Variable,
    ty: TypeId,
) -> Option<GlobalId> {
    let attributes = &variable.annotations.attributes;
    if attributes.0.is_empty() || has_resources(&module.types, ty) {
        return None;
    }
    let mut decorations = decorations(context, module, attributes);
    let mut class = storage_class(attributes);
    for (kind, direction) in [(AttributeKind::SpirvBuiltinInput, INPUT), (AttributeKind::SpirvBuiltinOutput, OUTPUT)] {
        if let Some(attribute) = attributes.get(kind) {
            let operands = DecorationOperands::Literals(vec![attribute.integer(0)?]);
            decorations.push(SpirvDecoration { number: SpirvDecoration::BUILT_IN, operands, span: attribute.span });
            class = Some(direction);
        }
    }
    let is_static = matches!(variable.storage, sema::Storage::Static | sema::Storage::StaticLocal);
    let is_uniform = matches!(variable.storage, sema::Storage::Uniform(_));
    let class = match class {
        Some(UNIFORM_CONSTANT) if is_uniform => return None,
        Some(FUNCTION) if !is_uniform => return None,
        Some(UNIFORM_CONSTANT | UNIFORM | FUNCTION | PUSH_CONSTANT | STORAGE_BUFFER) => {
            context.fail(variable.span, Error::Rule("this storage class", "does not suit the variable's declaration"));
            return None;
        }
        Some(class) => class,
        None if variable.storage == sema::Storage::GroupShared => WORKGROUP,
        None if is_static && needs_memory(&decorations) => PRIVATE,
        None => return None,
    };
    let is_built_in = decorations.iter().any(|decoration| decoration.number == SpirvDecoration::BUILT_IN);
    let is_volatile = decorations.iter().any(SpirvDecoration::is_volatile);
    let storage = match class {
        INPUT if is_built_in && !is_uniform && !is_volatile => Storage::Input(Box::<StageVariable>::default()),
        OUTPUT if is_built_in && !is_uniform => Storage::Output(Box::<StageVariable>::default()),
        WORKGROUP if !is_volatile => Storage::Workgroup,
        _ => Storage::Spirv { class, is_volatile },
    };
    let Variable { name, span, .. } = *variable;
    let global = module.globals.push(Global { name, span, ty, order: variable.annotations.order, storage });
    attach(module, global, decorations);
    Some(global)
}

impl Body<'_, '_> {
    /// The memory of a local that has a storage class or decorations. Each call shares that of another class.
    pub fn inline_local(&mut self, id: VariableId, ty: TypeId) -> Option<Value> {
        let variable = &self.context.program.variables[id];
        let attributes = &variable.annotations.attributes;
        if attributes.0.is_empty() {
            return None;
        }
        note_needs(self.context, attributes);
        if self.context.homes[id].is_none() {
            self.context.homes[id] = declare_variable(self.context, self.emit.module, variable, ty).map(Home::Global);
        }
        if let Some(Home::Global(global)) = self.context.homes[id] {
            self.use_built_in(global);
            return Some(self.emit.module.address(global));
        }
        let decorations = decorations(self.context, self.emit.module, attributes);
        if !needs_memory(&decorations) || has_resources(&self.emit.module.types, ty) {
            return None;
        }
        let pointer = self.emit.variable(ty);
        self.decorate_value(pointer, &decorations);
        Some(pointer)
    }

    /// Only the parameters that a `[noinline]` function gets as pointers are left to be decorated in the end.
    pub fn decorate_parameters(&mut self, function: &sema::Function) {
        let is_kept = function.annotations.attributes.has(AttributeKind::NoInline);
        for (position, &id) in function.parameters.iter().enumerate() {
            let attributes = &self.context.program.variables[id].annotations.attributes;
            note_needs(self.context, attributes);
            if !is_kept {
                continue;
            }
            let parameter = self.emit.function.parameters[position].into();
            let types = &self.emit.module.types;
            if types.pointee(self.emit.type_of(parameter)).is_some_and(|ty| !has_resources(types, ty)) {
                let decorations = decorations(self.context, self.emit.module, attributes);
                self.decorate_value(parameter, &decorations);
            }
        }
    }

    /// Lists a global with the entry point's inputs or outputs, if it stands for a built-in.
    pub fn use_built_in(&mut self, global: GlobalId) {
        let is_built_in = matches!(self.emit.module.globals[global].storage, Storage::Input(_) | Storage::Output(_));
        if is_built_in && !self.context.builtins.contains(&global) {
            self.context.builtins.push(global);
        }
    }
}
