//! The words of a module. This layer knows SPIR-V and nothing of the IR.

mod expectations;
mod features;
mod section;

pub use features::Features;
pub use section::{Section, string_words};

use crate::Options;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op, StorageClass};

/// A result id. No result has id 0.
pub type Id = u32;

/// The operands of one instruction.
pub type Words = SmallVec<[u32; 12]>;

/// A module's sections, which fill up side by side.
pub struct Binary<'a> {
    pub features: Features<'a>,
    imports: Section,
    pub entry_points: Section,
    pub modes: Section,
    pub sources: Section,
    names: Section,
    pub processes: Section,
    annotations: Section,
    pub declarations: Section,
    variables: Section,
    /// The declarations of rich debug information, which may name variables.
    pub descriptions: Section,
    /// The names and the annotations of the reserved ids.
    reserved_names: Section,
    reserved_annotations: Section,
    /// The highest reserved id.
    last_reserved: Id,
    pub functions: Section,
    /// Keyed by opcode, result type and operands.
    interned: FxHashMap<SmallVec<[u32; 6]>, Id>,
    imported: SmallVec<[(&'a str, Id); 2]>,
    /// The constants that nearly every access chain needs, without hashing.
    small_numbers: [Id; 16],
    bound: Id,
}

impl<'a> Binary<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            features: Features::new(options),
            imports: Section::default(),
            entry_points: Section::default(),
            modes: Section::default(),
            sources: Section::default(),
            names: Section::with_capacity(128),
            processes: Section::default(),
            annotations: Section::with_capacity(128),
            declarations: Section::with_capacity(256),
            variables: Section::with_capacity(64),
            descriptions: Section::default(),
            reserved_names: Section::with_capacity(64),
            reserved_annotations: Section::with_capacity(128),
            last_reserved: 0,
            functions: Section::default(),
            interned: FxHashMap::with_capacity_and_hasher(56, Default::default()),
            imported: SmallVec::new(),
            small_numbers: [0; 16],
            bound: 1,
        }
    }

    pub fn id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    /// An id for a variable, whose name and decorations are listed in the order of these ids.
    pub fn reserve_id(&mut self) -> Id {
        self.last_reserved = self.id();
        self.last_reserved
    }

    /// One more than the highest id.
    pub fn bound(&self) -> Id {
        self.bound
    }

    /// A declaration that equals no other. `ty` is absent for a type.
    pub fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let id = self.id();
        match ty {
            Some(ty) => self.declarations.result(op, ty, id, operands),
            None => self.declarations.write_parts(op, &[&[id], operands]),
        }
        id
    }

    /// A declaration that is written once however often it is asked for.
    pub fn intern(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let mut key = SmallVec::from_slice(&[op as u32, ty.unwrap_or(0)]);
        key.extend_from_slice(operands);
        if let Some(&id) = self.interned.get(&key) {
            return id;
        }
        let id = self.declare(op, ty, operands);
        self.interned.insert(key, id);
        id
    }

    /// An interned type that tools know by its name.
    pub fn named_type(&mut self, op: Op, operands: &[u32], name: &str) -> Id {
        let next = self.bound;
        let id = self.intern(op, None, operands);
        if id == next {
            self.name(id, name);
        }
        id
    }

    pub fn sampled_image_type(&mut self, image: Id) -> Id {
        self.named_type(Op::TypeSampledImage, &[image], "type.sampled.image")
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.intern(Op::TypePointer, None, &[class as u32, pointee])
    }

    /// Completes a pointer type whose id `OpTypeForwardPointer` has declared.
    pub fn define_pointer(&mut self, id: Id, class: StorageClass, pointee: Id) {
        self.declarations.write(Op::TypePointer, &[id, class as u32, pointee]);
        self.interned.insert(SmallVec::from_slice(&[Op::TypePointer as u32, 0, class as u32, pointee]), id);
    }

    /// Arrays that differ only in their stride are different types.
    pub fn array_type(&mut self, element: Id, length: Option<u32>, stride: Option<u32>) -> Id {
        let length = length.map(|length| self.u32(length));
        let key = SmallVec::from_slice(&[Op::TypeArray as u32, element, length.unwrap_or(0), stride.unwrap_or(0)]);
        if let Some(&id) = self.interned.get(&key) {
            return id;
        }
        let id = match length {
            Some(length) => self.declare(Op::TypeArray, None, &[element, length]),
            None => self.declare(Op::TypeRuntimeArray, None, &[element]),
        };
        if let Some(stride) = stride {
            self.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        self.interned.insert(key, id);
        id
    }

    pub fn u32(&mut self, value: u32) -> Id {
        if let Some(&id @ 1..) = self.small_numbers.get(value as usize) {
            return id;
        }
        let ty = self.intern(Op::TypeInt, None, &[32, 0]);
        let id = self.intern(Op::Constant, Some(ty), &[value]);
        if let Some(slot) = self.small_numbers.get_mut(value as usize) {
            *slot = id;
        }
        id
    }

    pub fn variable(&mut self, id: Id, class: StorageClass, pointee: Id, initializer: Option<Id>) {
        let pointer = self.pointer_type(class, pointee);
        self.variables.write_parts(Op::Variable, &[&[pointer, id, class as u32], initializer.as_slice()]);
    }

    /// An extended instruction set.
    pub fn import(&mut self, name: &'a str) -> Id {
        if let Some(&(_, id)) = self.imported.iter().find(|(known, _)| *known == name) {
            return id;
        }
        if name.starts_with("NonSemantic.") && self.features.spirv_minor() < 6 {
            self.features.extension("SPV_KHR_non_semantic_info");
        }
        let id = self.id();
        self.imports.write_text(Op::ExtInstImport, &[id], name);
        self.imported.push((name, id));
        id
    }

    pub fn string(&mut self, text: &str) -> Id {
        let id = self.id();
        self.sources.write_text(Op::String, &[id], text);
        id
    }

    pub fn name(&mut self, target: Id, name: &str) {
        let section = if target <= self.last_reserved { &mut self.reserved_names } else { &mut self.names };
        section.write_text(Op::Name, &[target], name);
    }

    pub fn name_member(&mut self, structure: Id, member: u32, name: &str) {
        self.names.write_text(Op::MemberName, &[structure, member], name);
    }

    pub fn decorate(&mut self, target: Id, decoration: Decoration, operands: &[u32]) {
        self.annotate(Op::Decorate, &[target, decoration as u32], operands);
    }

    /// For a decoration that several places may ask for.
    pub fn decorate_once(&mut self, target: Id, decoration: Decoration) {
        self.annotate_once(Op::Decorate, &[target, decoration as u32]);
    }

    /// The same for any instruction of the annotation section.
    pub fn annotate_once(&mut self, op: Op, operands: &[u32]) {
        let key = [op as u32].iter().chain(operands).copied().collect();
        if self.interned.insert(key, 0).is_none() {
            self.annotate(op, operands, &[]);
        }
    }

    pub fn decorate_member(&mut self, structure: Id, member: u32, decoration: Decoration, operands: &[u32]) {
        self.annotate(Op::MemberDecorate, &[structure, member, decoration as u32], operands);
    }

    /// Any instruction of the annotation section. `head` starts with its target.
    pub fn annotate(&mut self, op: Op, head: &[u32], operands: &[u32]) {
        let section =
            if head[0] <= self.last_reserved { &mut self.reserved_annotations } else { &mut self.annotations };
        section.write_parts(op, &[head, operands]);
    }

    pub fn finish(self) -> Vec<u32> {
        let mut preamble = Section::default();
        self.features.write(&mut preamble);
        preamble.append(self.imports.words());
        let addressing = match self.features.has(Capability::PhysicalStorageBufferAddresses) {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let memory =
            if self.features.has(Capability::VulkanMemoryModel) { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        preamble.write(Op::MemoryModel, &[addressing as u32, memory as u32]);
        // The generator is 0, which stands for a tool that has no registered number.
        let header = [spirv::MAGIC_NUMBER, 1 << 16 | self.features.spirv_minor() << 8, 0, self.bound, 0];
        [
            &header,
            preamble.words(),
            self.entry_points.words(),
            self.modes.words(),
            self.sources.words(),
            self.names.words(),
            &self.reserved_names.sorted_by_operand(0),
            self.processes.words(),
            &self.reserved_annotations.sorted_by_operand(0),
            self.annotations.words(),
            self.declarations.words(),
            &self.variables.sorted_by_operand(1),
            self.descriptions.words(),
            self.functions.words(),
        ]
        .concat()
    }

    /// Whether some instruction has more words than its first word can count.
    pub fn has_overlong_instruction(&self) -> bool {
        [&self.entry_points, &self.sources, &self.names, &self.annotations, &self.declarations, &self.functions]
            .iter()
            .chain(&[&self.descriptions, &self.reserved_names, &self.reserved_annotations])
            .any(|section| section.has_overflowed)
    }
}
