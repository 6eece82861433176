//! Declares the IR's types and constants, each when it is first needed.

use crate::binary::{Binary, Id, Words};
use crate::form::{Form, is_scattered, is_single_row, is_true_matrix};
use crate::{Options, Request, inline, names};
use cranelift_entity::SecondaryMap;
use hlslc_interface::layout::{Layouts, Rules};
use hlslc_ir::{Constant, ConstantId, MatrixOrder, Module, Scalar, Shape, StructId, Target, Type, TypeId, Value};
use hlslc_source::{Diagnostic, Interner, Span};
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Op};

/// A module being written, with the IR that it is written from.
pub struct Writer<'a> {
    pub module: &'a Module,
    pub names: &'a Interner,
    pub options: &'a Options,
    pub request: Request<'a>,
    pub binary: Binary<'a>,
    pub layouts: Layouts,
    plain_types: SecondaryMap<TypeId, Id>,
    laid_out_types: FxHashMap<Form, Id>,
    constants: SecondaryMap<ConstantId, Id>,
    /// How many types with a layout are being declared, one within another.
    pub open_types: u32,
    /// The pointer types that were declared ahead of their targets, and those of the targets that are still missing.
    pub forward_pointers: FxHashMap<Form, Id>,
    pub unfinished_pointers: Vec<Form>,
}

impl<'a> Writer<'a> {
    pub fn new(module: &'a Module, names: &'a Interner, options: &'a Options, request: Request<'a>) -> Self {
        Self {
            module,
            names,
            options,
            request,
            binary: Binary::new(options),
            layouts: Layouts::new(Target::Spirv),
            plain_types: SecondaryMap::with_capacity(128),
            laid_out_types: FxHashMap::default(),
            constants: SecondaryMap::with_capacity(module.constants.count()),
            open_types: 0,
            forward_pointers: FxHashMap::default(),
            unfinished_pointers: Vec::new(),
        }
    }

    pub fn require(&mut self, capability: Capability) {
        self.binary.features.require(capability);
    }

    /// Reports an error on what is being written, and gives an id to go on with.
    #[cold]
    pub fn fail(&mut self, message: impl Into<String>) -> Id {
        self.fail_at(self.binary.features.span, message)
    }

    #[cold]
    pub fn fail_at(&mut self, span: Span, message: impl Into<String>) -> Id {
        self.binary.features.errors.push(Diagnostic::error(span, message));
        self.binary.id()
    }

    /// The type of values of `ty`.
    #[inline]
    pub fn ty(&mut self, ty: TypeId) -> Id {
        if self.plain_types[ty] == 0 {
            self.plain_types[ty] = self.declare_type(Form::plain(ty));
        }
        self.plain_types[ty]
    }

    pub fn form(&mut self, form: Form) -> Id {
        let form = match self.module.types[form.ty] {
            _ if form.rules.is_none() => return self.ty(form.ty),
            Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar != Scalar::Bool => return self.ty(form.ty),
            Type::Struct(_) => Form { order: MatrixOrder::default(), ..form },
            _ => form,
        };
        if let Some(&id) = self.laid_out_types.get(&form) {
            return id;
        }
        self.open_types += 1;
        let id = self.declare_type(form);
        self.open_types -= 1;
        self.laid_out_types.insert(form, id);
        if self.open_types == 0 && !self.unfinished_pointers.is_empty() {
            self.finish_pointers();
        }
        id
    }

    pub fn is_declared(&self, form: Form) -> bool {
        self.laid_out_types.contains_key(&form)
    }

    /// A scalar if `length` is 1.
    pub fn vector(&mut self, scalar: Scalar, length: u32) -> Id {
        let component = self.ty(TypeId::scalar(scalar));
        if length > 4 {
            self.require(Capability::LongVectorEXT);
        }
        if length == 1 { component } else { self.binary.intern(Op::TypeVector, None, &[component, length]) }
    }

    fn declare_type(&mut self, form: Form) -> Id {
        let types = &self.module.types;
        let stored = |scalar| if scalar == Scalar::Bool && form.rules.is_some() { Scalar::U32 } else { scalar };
        match types[form.ty] {
            Type::Void => self.binary.intern(Op::TypeVoid, None, &[]),
            Type::Scalar(scalar) => self.scalar_type(stored(scalar)),
            Type::Vector(scalar, length) => self.vector(stored(scalar), length.into()),
            Type::Matrix { scalar, rows, columns } => {
                let is_scattered = is_scattered(types, form);
                if !is_scattered && (rows == 1 || columns == 1) {
                    return self.vector(stored(scalar), (rows * columns).into());
                }
                let (count, length) =
                    if is_scattered { form.order } else { MatrixOrder::RowMajor }.lines(rows, columns);
                let line = self.vector(stored(scalar), length);
                if is_true_matrix(types, form) {
                    return self.binary.intern(Op::TypeMatrix, None, &[line, count]);
                }
                let stride = self.stride(form);
                self.binary.array_type(line, Some(count), stride)
            }
            Type::Array(_, Some(0)) => self.fail("Vulkan has no arrays without elements"),
            // An array must have a stride, which would lay it over the next member.
            Type::Array(..) if self.stride(form) == Some(0) => self.binary.declare(Op::TypeStruct, None, &[]),
            Type::Array(_, length) => {
                let element = self.form(form.part(types, 0));
                let stride = self.stride(form);
                self.binary.array_type(element, length, stride)
            }
            Type::Struct(_) if let Some(target) = types.address_target(form.ty) => match form.rules {
                Some(_) => self.address_type(target),
                None => self.vector(Scalar::U32, 2),
            },
            Type::Struct(_) if let Some(inline) = types.spirv(form.ty) => self.inline_type(inline, form.rules),
            Type::Struct(id) => self.struct_type(id, form, names::structure(self, id)),
            Type::Resource(resource) if resource.kind.shape() == Shape::RayQuery => {
                self.require(Capability::RayQueryKHR);
                self.binary.named_type(Op::TypeRayQueryKHR, &[], "rayQueryKHR")
            }
            Type::Resource(resource) if resource.kind.shape() == Shape::Sampler => {
                self.binary.named_type(Op::TypeSampler, &[], "type.sampler")
            }
            Type::Resource(resource) if resource.kind.shape() == Shape::AccelerationStructure => {
                if ![Capability::RayTracingKHR, Capability::RayTracingNV].iter().any(|&it| self.binary.features.has(it))
                {
                    self.require(Capability::RayQueryKHR);
                }
                self.binary.named_type(Op::TypeAccelerationStructureKHR, &[], "accelerationStructureNV")
            }
            Type::Resource(_) | Type::Pointer(_) => {
                self.fail("a resource must be traceable to one global variable when the shader is compiled")
            }
        }
    }

    fn stride(&mut self, form: Form) -> Option<u32> {
        Some(self.layouts.of(&self.module.types, form.ty, form.rules?, form.order).stride)
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Id {
        match (scalar.is_float(), scalar.bits()) {
            (true, 16) => self.require(Capability::Float16),
            (true, 64) => self.require(Capability::Float64),
            (false, 16) => self.require(Capability::Int16),
            (false, 64) => self.require(Capability::Int64),
            _ => {}
        }
        match scalar {
            Scalar::Bool => self.binary.intern(Op::TypeBool, None, &[]),
            _ if scalar.is_float() => self.binary.intern(Op::TypeFloat, None, &[scalar.bits()]),
            _ => self.binary.intern(Op::TypeInt, None, &[scalar.bits(), scalar.is_signed().into()]),
        }
    }

    /// A new type for the struct of `form`, which a block may go on to decorate.
    pub fn struct_type(&mut self, structure: StructId, form: Form, name: &str) -> Id {
        let types = &self.module.types;
        let members = &types.structs[structure].members;
        let parts: Words = (0..members.len() as u32).map(|index| self.form(form.part(types, index))).collect();
        let id = self.binary.declare(Op::TypeStruct, None, &parts);
        self.binary.name(id, name);
        for (index, member) in (0..).zip(members) {
            if !member.is_base {
                self.binary.name_member(id, index, self.names.name(member.name));
            }
            if self.is_relaxed(member.ty) {
                self.binary.annotate_once(Op::MemberDecorate, &[id, index, Decoration::RelaxedPrecision as u32]);
            }
            if let Some(rules) = form.rules {
                let offset = self.layouts.offsets(types, form.ty, rules)[index as usize];
                self.lay_out_member(id, index, offset, form.part(types, index), rules);
            }
            if !member.decorations.is_empty() {
                self.decorate_member_inline(id, index, form);
            }
        }
        if let Some(rules) = form.rules {
            self.binary.features.errors.extend(self.layouts.overlaps(types, form.ty, rules, self.names));
        }
        id
    }

    /// `form` is all that lies in a buffer or at an address.
    pub fn check_straddling(&mut self, form: Form) {
        if let Some(rules) = form.rules {
            self.binary.features.errors.extend(self.layouts.straddle(&self.module.types, form.ty, rules, self.names));
        }
    }

    pub fn lay_out_member(&mut self, structure: Id, index: u32, offset: u32, member: Form, rules: Rules) {
        let types = &self.module.types;
        self.binary.decorate_member(structure, index, Decoration::Offset, &[offset]);
        let element = types.innermost(member.ty);
        if is_true_matrix(types, member) {
            let stride = self.layouts.of(types, element, rules, member.order).stride;
            self.binary.decorate_member(structure, index, Decoration::MatrixStride, &[stride]);
            let transposed = match member.order {
                MatrixOrder::ColumnMajor => Decoration::RowMajor,
                MatrixOrder::RowMajor => Decoration::ColMajor,
            };
            self.binary.decorate_member(structure, index, transposed, &[]);
        }
    }

    /// Whether `ty` has a minimum precision, or is an array of such a type.
    #[inline]
    pub fn is_relaxed(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        types.scalar_of(types.innermost(ty)).is_some_and(Scalar::is_min_precision)
    }

    /// Marks a variable or a value of type `ty` as having a minimum precision, if it has.
    #[inline]
    pub fn relax(&mut self, id: Id, ty: TypeId) {
        if self.is_relaxed(ty) {
            self.binary.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
    }

    #[inline]
    pub fn constant(&mut self, constant: ConstantId) -> Id {
        if self.constants[constant] == 0 {
            self.constants[constant] = self.declare_constant(constant);
        }
        self.constants[constant]
    }

    fn declare_constant(&mut self, constant: ConstantId) -> Id {
        let module = self.module;
        let ty = module.constants.type_of(constant);
        let part = |writer: &mut Self, part: &Value| writer.constant(part.as_constant().expect("parts are constants"));
        match &module.constants[constant] {
            &Constant::Scalar(bits) => self.splat(ty, bits),
            Constant::Composite(rows) if is_single_row(&module.types, ty) => part(self, &rows[0]),
            Constant::Composite(parts) if !parts.is_empty() => {
                let parts: Words = parts.iter().map(|value| part(self, value)).collect();
                let ty = self.ty(ty);
                self.binary.intern(Op::ConstantComposite, Some(ty), &parts)
            }
            Constant::Zero if !inline::has_null(&module.types, ty) => self.nearest_to_zero(ty),
            Constant::Zero | Constant::Composite(_) => {
                let ty = self.ty(ty);
                self.binary.intern(Op::ConstantNull, Some(ty), &[])
            }
            Constant::Undefined => self.undefined(ty),
            Constant::Unset => unreachable!("the optimiser has made it zero"),
            &Constant::Text(text) => self.binary.string(self.names.name(text)),
            Constant::Absent | Constant::Address(_) => self.fail("this value cannot be expressed in SPIR-V"),
        }
    }

    /// Zeros, but for the parts whose types have no such value.
    fn nearest_to_zero(&mut self, ty: TypeId) -> Id {
        let types = &self.module.types;
        let id = Some(self.ty(ty));
        match types.element_count(ty) {
            _ if inline::has_null(types, ty) => self.binary.intern(Op::ConstantNull, id, &[]),
            Some(count) => {
                let parts: Words = (0..count).map(|index| self.nearest_to_zero(types.element(ty, index))).collect();
                self.binary.intern(Op::ConstantComposite, id, &parts)
            }
            None => self.undefined(ty),
        }
    }

    pub fn undefined(&mut self, ty: TypeId) -> Id {
        let ty = self.ty(ty);
        self.binary.intern(Op::Undef, Some(ty), &[])
    }

    /// The scalar or vector of type `ty` with `bits` in every component.
    pub fn splat(&mut self, ty: TypeId, bits: u64) -> Id {
        let types = &self.module.types;
        self.splat_vector(types.scalar_of(ty).expect("the type is numeric"), types.element_count(ty).unwrap_or(1), bits)
    }

    pub fn splat_vector(&mut self, scalar: Scalar, length: u32, bits: u64) -> Id {
        let ty = Some(self.vector(scalar, length));
        match scalar {
            _ if length > 1 => {
                let component = self.splat_vector(scalar, 1, bits);
                self.binary.intern(Op::ConstantComposite, ty, &Words::from_elem(component, length as usize))
            }
            Scalar::Bool => self.binary.intern(if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, ty, &[]),
            _ => self.binary.intern(Op::Constant, ty, &literal(scalar, bits)),
        }
    }
}

/// The words of a number. A signed one of 16 bits is extended to fill its word.
pub fn literal(scalar: Scalar, bits: u64) -> Words {
    match (scalar, scalar.bits()) {
        (Scalar::I16, _) => Words::from_slice(&[bits as i16 as u32]),
        (_, 64) => Words::from_slice(&[bits as u32, (bits >> 32) as u32]),
        _ => Words::from_slice(&[bits as u32]),
    }
}
