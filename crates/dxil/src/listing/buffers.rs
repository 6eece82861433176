//! The members of each buffer, and the table of bindings.

use super::Listing;
use crate::reflection::{Field, ResourceTypes};
use crate::shader::{BoundResource, ResourceShape, Shader};
use hlslc_interface::direct3d::Binding;
use hlslc_interface::layout::Rules;
use hlslc_ir::{MatrixOrder, RegisterClass, Scalar, Type};

/// By [`component_type`](crate::shader::component_type).
#[rustfmt::skip]
const FORMATS: [&str; 17] = [
    "NA", "i1", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64",
    "snorm_f16", "unorm_f16", "snorm_f32", "unorm_f32", "snorm_f64", "unorm_f64",
];

/// By [`ResourceShape`].
#[rustfmt::skip]
const DIMENSIONS: [&str; 19] = [
    "", "1d", "2d", "2dMS", "3d", "cube", "1darray", "2darray", "2darrayMS", "cubearray",
    "buf", "r/o", "r/o", "NA", "NA", "tbuffer", "ras", "fbtex2d", "fbtex2darray",
];

const OUTER_INDENT: usize = 3;
const INDENT: usize = 4;
/// Where the comment with a member's offset starts.
const OFFSET_COLUMN: usize = 53;

pub fn definitions(out: &mut Listing, shader: &Shader, types: &mut ResourceTypes) {
    out.heading("Buffer Definitions:");
    for resource in &shader.resources {
        let (title, rules) = match resource.properties.shape {
            ResourceShape::ConstantBuffer => ("cbuffer", Rules::ConstantRows),
            ResourceShape::TextureBuffer => ("tbuffer", Rules::ConstantRows),
            ResourceShape::StructuredBuffer => ("Resource bind info for", Rules::Scalar),
            _ => continue,
        };
        out.line(format_args!("{title} {}", resource.name));
        out.line("{");
        out.blank();
        let size = resource.properties.size;
        let contents = types.contents(&resource.binding);
        let mut members = Members { out, types, rules };
        if rules == Rules::ConstantRows {
            let name = members.types.resource_name(&resource.binding);
            members.structure(&name, &contents, 0, OUTER_INDENT);
            members.end(format!("}} {};", resource.name), 0, size, OUTER_INDENT);
        } else {
            let declaration = members.start(Field { name: "$Element", ..contents[0] }, OUTER_INDENT);
            members.end(declaration, 0, size, OUTER_INDENT);
        }
        out.blank();
        out.line("}");
        out.blank();
    }
}

struct Members<'a, 'm> {
    out: &'a mut Listing,
    types: &'a mut ResourceTypes<'m>,
    rules: Rules,
}

impl Members<'_, '_> {
    fn indented(&mut self, indent: usize, text: &str) {
        self.out.raw(format_args!("{:indent$}{text}", ""));
    }

    /// Writes a struct at `offset`, up to its closing brace.
    fn structure(&mut self, name: &str, fields: &[Field], offset: u32, indent: usize) {
        self.indented(indent, &format!("struct {name}"));
        self.indented(indent, "{");
        self.out.blank();
        if fields.is_empty() {
            self.indented(indent + INDENT, "/* empty struct */");
        }
        for field in fields {
            let field = Field { offset: offset.saturating_add(field.offset), ..*field };
            let declaration = self.start(field, indent + INDENT);
            let is_struct = declaration.starts_with('}');
            self.end(declaration, field.offset, 0, indent + INDENT);
            if is_struct {
                self.out.blank();
            }
        }
        self.indented(indent, "");
    }

    /// Writes all but the last line of a member, and gives the declaration on that.
    fn start(&mut self, field: Field, indent: usize) -> String {
        let types = &self.types.ir.types;
        let mut element = field.ty;
        let mut count = None;
        while let Type::Array(inner, length) = types[element] {
            count = Some(length.unwrap_or(0).saturating_mul(count.unwrap_or(1)));
            element = inner;
        }
        let declarator = count.map_or(format!("{};", field.name), |count| format!("{}[{count}];", field.name));
        let Some(scalar) = field.scalar(types) else {
            let fields = self.types.fields(element, self.rules);
            self.structure(&self.types.struct_name(element), &fields, field.offset, indent);
            // DXC ends an array of structs with two semicolons.
            return format!("}} {declarator}{}", if count.is_some() { ";" } else { "" });
        };
        let component = scalar_name(scalar);
        match (types[element], field.vector_length(types)) {
            (Type::Matrix { rows, columns, .. }, _) => {
                let order = if field.order == MatrixOrder::RowMajor { "row_major" } else { "column_major" };
                format!("{order} {component}{rows}x{columns} {declarator}")
            }
            (_, Some(length)) => format!("{component}{length} {declarator}"),
            (_, None) => format!("{component} {declarator}"),
        }
    }

    /// Writes the last line of a member. A `size` of 0 is left out.
    fn end(&mut self, declaration: String, offset: u32, size: u32, indent: usize) {
        let width = OFFSET_COLUMN.saturating_sub(indent);
        let size = if size == 0 { String::new() } else { format!(" Size: {size:5}") };
        self.indented(indent, &format!("{declaration:<width$}; Offset:{offset:5}{size}"));
    }
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::MinI16 => "min16i",
        Scalar::MinU16 => "min16ui",
        _ => scalar.name(),
    }
}

pub fn bindings(out: &mut Listing, resources: &[BoundResource]) {
    out.heading("Resource Bindings:");
    out.line("Name                                 Type  Format         Dim      ID      HLSL Bind  Count");
    out.line("------------------------------ ---------- ------- ----------- ------- -------------- ------");
    for BoundResource { name, binding, properties, .. } in resources {
        let (class, id, letter) = match binding.class {
            RegisterClass::ConstantBuffer => ("cbuffer", "CB", "cb"),
            RegisterClass::Sampler => ("sampler", "S", "s"),
            RegisterClass::ShaderResource => ("texture", "T", "t"),
            RegisterClass::UnorderedAccess => ("UAV", "U", "u"),
        };
        let format = match properties.shape {
            ResourceShape::RawBuffer => "byte",
            ResourceShape::StructuredBuffer => "struct",
            ResourceShape::TextureBuffer => "u32",
            ResourceShape::AccelerationStructure => "i32",
            ResourceShape::FeedbackTexture2D | ResourceShape::FeedbackTexture2DArray => "invalid",
            _ => FORMATS[usize::from(properties.component_type)],
        };
        let dimension = match DIMENSIONS[properties.shape as usize] {
            "r/o" if properties.has_counter => "r/w+cnt".to_owned(),
            "r/o" if properties.is_writable => "r/w".to_owned(),
            word if word.ends_with("MS") && properties.parameter != 0 && !properties.is_writable => {
                format!("{word}{}", properties.parameter)
            }
            word => word.to_owned(),
        };
        let space = if binding.space == 0 { String::new() } else { format!(",space{}", binding.space) };
        let id = format!("{id}{}", binding.id);
        let register = format!("{letter}{}{space}", binding.first);
        let count = if binding.count == Binding::OPEN { "unbounded".into() } else { binding.count.to_string() };
        out.line(format_args!("{name:<31}{class:>10}{format:>8}{dimension:>12}{id:>8}{register:>15}{count:>6}"));
    }
    out.blank();
}
