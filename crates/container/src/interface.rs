//! A compiled shader's interface in hlslc's own reflection format.

use hlslc_bitcode::TypeId;
use hlslc_reflect::{
    Binding, BindingKind, BitField, Contents, EntryPoint, Member, PixelOutput, Reflection, Scalar, Stage, Struct,
    Target, Type, VertexInput,
};
use rustc_hash::FxHashMap;

use crate::annotations::{Annotations, Element, Field, Packing, tag, whole_registers};
use crate::budget::Budget;
use crate::entry::{Entry, Side, property, stage};
use crate::module::Module;
use crate::resources::{Class, Resource, kind};
use crate::{Container, Malformed, Result, pdb};

/// DXIL's number for `SV_Target`.
const RENDER_TARGET: u32 = 16;

/// By DXIL's kinds of shader.
#[rustfmt::skip]
const STAGES: [Option<Stage>; 16] = {
    use Stage::*;
    [
        Some(Pixel), Some(Vertex), Some(Geometry), Some(Hull), Some(Domain), Some(Compute), None, Some(RayGeneration),
        Some(Intersection), Some(AnyHit), Some(ClosestHit), Some(Miss), Some(Callable), Some(Mesh), Some(Amplification),
        Some(Node),
    ]
};

/// Takes a container or a PDB. After `-Qstrip_reflect` a container's resources have no names and no contents.
/// No container says which members are enums.
pub fn describe(bytes: &[u8]) -> Result<Reflection> {
    let bytes = pdb::unwrap(bytes);
    let container = Container::parse(&bytes)?;
    let program = container.described_program()?;
    let module = Module::parse(program.bitcode)?;
    let mut describer = Describer {
        annotations: Annotations::new(&module),
        budget: Budget::default(),
        structs: Vec::new(),
        indices: FxHashMap::default(),
    };
    let entry_points = if program.stage() == stage::LIBRARY {
        let entries = Entry::all(&module).filter(|entry| entry.property(property::STAGE).exists());
        entries.map(|entry| describer.entry_point(entry, entry.property(property::STAGE).number())).collect()
    } else {
        describer.entry_point(Entry::first(&module), program.stage()).map(|entry| vec![entry])
    };
    let resources = Resource::all(&describer.annotations)?;
    let mut features: Vec<_> = container.feature_names().map(str::to_owned).collect();
    features.sort();
    Ok(Reflection {
        features,
        entry_points: entry_points?,
        bindings: resources.into_iter().map(|resource| describer.binding(resource)).collect::<Result<_>>()?,
        structs: describer.structs,
        ..Reflection::new(Target::Dxil)
    })
}

struct Describer<'a> {
    annotations: Annotations<'a>,
    budget: Budget,
    structs: Vec<Struct>,
    indices: FxHashMap<(TypeId, Packing), usize>,
}

impl Describer<'_> {
    fn entry_point(&self, entry: Entry, kind: u32) -> Result<EntryPoint> {
        let mut vertex_inputs = Vec::new();
        for input in entry.signature(Side::Inputs).filter(|input| kind == stage::VERTEX && input.system_value == 0) {
            vertex_inputs.push(VertexInput {
                semantic: self.budget.name(Some(input.semantic))?,
                semantic_index: input.semantic_indices.at(0).number(),
                location: input.register,
                scalar: self.scalar(input.component)?,
                components: input.columns,
                rows: input.rows,
            });
        }
        let mut pixel_outputs = Vec::new();
        for output in entry.signature(Side::Outputs).filter(|output| output.system_value == RENDER_TARGET) {
            let scalar = self.scalar(output.component)?;
            for index in output.semantic_indices.operands() {
                self.budget.spend(0)?;
                pixel_outputs.push(PixelOutput {
                    location: index.number(),
                    blend_index: 0,
                    scalar,
                    components: output.columns,
                });
            }
        }
        Ok(EntryPoint {
            name: self.budget.name(entry.symbol().map(hlslc_dxil::container::unmangled))?,
            stage: STAGES.get(kind as usize).copied().flatten().ok_or(Malformed("an entry point's stage"))?,
            thread_group_size: entry.thread_group(),
            vertex_inputs,
            pixel_outputs,
        })
    }

    fn binding(&mut self, resource: Resource) -> Result<Binding> {
        let writable = resource.is_writable();
        let is_placed = resource.first_register != u32::MAX;
        Ok(Binding {
            name: self.budget.name(Some(resource.name))?,
            kind: match resource.kind() {
                kind::SAMPLER => BindingKind::Sampler,
                kind::CONSTANT_BUFFER => BindingKind::UniformBuffer,
                kind::ACCELERATION_STRUCTURE => BindingKind::AccelerationStructure,
                kind::RAW_BUFFER | kind::STRUCTURED_BUFFER | kind::TEXTURE_BUFFER => BindingKind::StorageBuffer,
                kind::TYPED_BUFFER if writable => BindingKind::StorageTexelBuffer,
                kind::TYPED_BUFFER => BindingKind::UniformTexelBuffer,
                _ if writable => BindingKind::StorageImage,
                _ => BindingKind::SampledImage,
            },
            hlsl_type: self.budget.name(Some(match resource.kind() {
                kind::CONSTANT_BUFFER => "ConstantBuffer",
                kind::TEXTURE_BUFFER => "TextureBuffer",
                _ => source_name(self.annotations.module.name_of(resource.ty)).split('<').next().unwrap_or_default(),
            }))?,
            set: is_placed.then_some(resource.space),
            binding: is_placed.then_some(resource.first_register),
            register: Some(match resource.class {
                Class::Constants => 'b',
                Class::Sampler => 's',
                Class::View => 't',
                Class::WritableView => 'u',
            }),
            count: Some(resource.count).filter(|&count| count != u32::MAX),
            writable,
            contents: self.contents(resource)?,
            image_format: None,
        })
    }

    fn contents(&mut self, resource: Resource) -> Result<Option<Contents>> {
        let packing = match resource.kind() {
            kind::CONSTANT_BUFFER | kind::TEXTURE_BUFFER => Packing::Constant,
            kind::STRUCTURED_BUFFER => Packing::Structured,
            _ => return Ok(None),
        };
        let fields = self.annotations.fields(resource.ty, packing);
        let Some(&first) = fields.first() else { return Ok(None) };
        // A `ConstantBuffer<T>` is a block whose only member is the `T`, under the buffer's own name.
        let is_wrapper = packing == Packing::Structured || fields.len() == 1 && first.name() == Some(resource.name);
        let ty = if is_wrapper {
            self.ty(first, packing)?.0
        } else {
            Type::Struct { index: self.structure(resource.ty, &fields, packing)? }
        };
        Ok(Some(Contents { ty, size: self.struct_bytes(resource.ty, packing) }))
    }

    fn struct_bytes(&self, ty: TypeId, packing: Packing) -> u32 {
        match packing {
            Packing::Constant => self.annotations.constant_bytes(ty).unwrap_or(0),
            Packing::Structured => self.annotations.module.bytes_of(ty),
        }
    }

    /// Also gives its size.
    fn ty(&mut self, field: Field, packing: Packing) -> Result<(Type, u32)> {
        // In a constant buffer each line of a matrix, and each element of an array, starts a register.
        let stride_for = |bytes| if packing == Packing::Constant { whole_registers(bytes) } else { bytes };
        let repeated =
            |bytes: u32, count: u32| stride_for(bytes).wrapping_mul(count.wrapping_sub(1)).wrapping_add(bytes);
        let (element, lengths) = self.annotations.declaration(field);
        let (mut ty, mut bytes) = if let Element::Struct(id) = element {
            let index = match self.indices.get(&(id, packing)) {
                Some(&index) => index,
                None => self.structure(id, &self.annotations.fields_within(field, id, packing)?, packing)?,
            };
            (Type::Struct { index }, self.structs[index].size)
        } else {
            let scalar = self.scalar(field.component())?;
            let (lines, line_length) = element.lines();
            let line_bytes = line_length.wrapping_mul(scalar.bytes());
            let ty = match element {
                Element::Vector(length @ 2..) => Type::Vector { scalar, length },
                Element::Matrix { rows, columns, is_row_major } => {
                    Type::Matrix { scalar, rows, columns, row_major: is_row_major, stride: stride_for(line_bytes) }
                }
                _ => Type::Scalar { scalar },
            };
            (ty, repeated(line_bytes, lines))
        };
        for length in lengths.into_iter().rev() {
            self.budget.spend(0)?;
            ty = Type::Array { element: Box::new(ty), length, stride: stride_for(bytes) };
            bytes = repeated(bytes, length);
        }
        Ok((ty, bytes))
    }

    /// Adds a struct to the list, and gives its place there.
    fn structure(&mut self, id: TypeId, fields: &[Field], packing: Packing) -> Result<usize> {
        let mut members = Vec::new();
        for &field in fields {
            let mut bit_fields = Vec::new();
            let mut shift = 0_u32;
            for annotation in field.annotation.tagged(tag::BIT_FIELDS).operands() {
                let name = self.budget.name(annotation.tagged(tag::NAME).text())?;
                let width = annotation.tagged(tag::BIT_WIDTH).number();
                bit_fields.push(BitField { name, shift, width, enumeration: None });
                shift = shift.saturating_add(width);
            }
            // A word of bit-fields goes by the name of the first.
            let name = self.budget.name(field.name().or(bit_fields.first().map(|first| &*first.name)))?;
            members.push(Member { bit_fields, ..Member::new(name, field.offset, self.ty(field, packing)?.0) });
        }
        let name = self.budget.name(Some(source_name(self.annotations.module.name_of(id))))?;
        self.structs.push(Struct { name, size: self.struct_bytes(id, packing), members });
        self.indices.insert((id, packing), self.structs.len() - 1);
        Ok(self.structs.len() - 1)
    }

    /// Of one of DXIL's component types.
    fn scalar(&self, component: u32) -> Result<Scalar> {
        let is_16_bit = self.annotations.module.has_16_bit_types;
        Ok(match component {
            1 => Scalar::Bool,
            2 if is_16_bit => Scalar::I16,
            3 if is_16_bit => Scalar::U16,
            8 | 11 | 12 if is_16_bit => Scalar::F16,
            2 | 4 => Scalar::I32,
            3 | 5 | 17 | 18 => Scalar::U32,
            6 => Scalar::I64,
            7 => Scalar::U64,
            8 | 9 | 11..=14 => Scalar::F32,
            10 | 15 | 16 => Scalar::F64,
            _ => return Err(Malformed("a member's type")),
        })
    }
}

/// `Light` for `hostlayout.struct.Light.0`.
fn source_name(name: &str) -> &str {
    let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."];
    let name = prefixes.into_iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    name.split('.').next().unwrap_or_default()
}
