//! The members of each buffer, and the table of bindings.

use hlslc_bitcode::TypeId;

use super::{Listing, word_for};
use crate::Result;
use crate::annotations::{Annotations, Element, Field, Packing};
use crate::resources::{Class, Resource, kind};

/// By DXIL's component types.
#[rustfmt::skip]
const FORMATS: [&str; 17] = [
    "", "i1", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64",
    "snorm_f16", "unorm_f16", "snorm_f32", "unorm_f32", "snorm_f64", "unorm_f64",
];
#[rustfmt::skip]
const SCALARS: [&str; 19] = [
    "unknown", "bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float", "double",
    "snorm_half", "unorm_half", "snorm_float", "unorm_float", "snorm_double", "unorm_double",
    "int8_t_packed", "uint8_t_packed",
];

/// By DXIL's kinds of resource.
#[rustfmt::skip]
const DIMENSIONS: [&str; 19] = [
    "", "1d", "2d", "2dMS", "3d", "cube", "1darray", "2darray", "2darrayMS", "cubearray",
    "buf", "r/o", "r/o", "NA", "NA", "tbuffer", "ras", "fbtex2d", "fbtex2darray",
];

const OUTER_INDENT: usize = 2;
const INDENT: usize = 4;
/// Where the comment with a member's offset starts.
const OFFSET_COLUMN: usize = 52;

pub fn definitions(out: &mut Listing, resources: &[Resource], annotations: &Annotations) -> Result<()> {
    out.heading("Buffer Definitions:");
    for &resource in resources {
        let (title, packing, size) = match resource.kind() {
            kind::CONSTANT_BUFFER => ("cbuffer", Packing::Constant, resource.bytes()),
            kind::TEXTURE_BUFFER => {
                ("tbuffer", Packing::Constant, annotations.constant_bytes(resource.ty).unwrap_or(0))
            }
            kind::STRUCTURED_BUFFER => {
                ("Resource bind info for", Packing::Structured, annotations.module.bytes_of(resource.ty))
            }
            _ => continue,
        };
        out.row(format_args!("{title} {}", resource.name))?;
        out.line("{");
        out.blank();
        Members { out, annotations, packing }.contents(resource, size)?;
        out.blank();
        out.line("}");
        out.blank();
    }
    Ok(())
}

struct Members<'a, 'm> {
    out: &'a mut Listing,
    annotations: &'a Annotations<'m>,
    packing: Packing,
}

impl Members<'_, '_> {
    fn indented(&mut self, indent: usize, text: &str) -> Result<()> {
        self.out.row(format_args!("{:indent$}{text}", ""))
    }

    fn contents(&mut self, resource: Resource, size: u32) -> Result<()> {
        let fields = self.annotations.fields(resource.ty, self.packing);
        let declaration = match (fields.first(), self.packing) {
            (None, _) => return self.indented(OUTER_INDENT, &format!("[{size} x i8] (type annotation not present)")),
            (Some(&element), Packing::Structured) => self.start(element, "$Element", 0, OUTER_INDENT)?,
            (Some(_), Packing::Constant) => {
                self.structure(resource.ty, &fields, 0, OUTER_INDENT)?;
                format!("}} {};", resource.name)
            }
        };
        self.end(&declaration, 0, size, OUTER_INDENT)
    }

    /// Writes a struct at `offset`, up to its closing brace.
    fn structure(&mut self, ty: TypeId, fields: &[Field], offset: u32, indent: usize) -> Result<()> {
        self.indented(indent, &format!("struct {}", self.annotations.module.name_of(ty)))?;
        self.indented(indent, "{")?;
        self.out.blank();
        if fields.is_empty() {
            self.indented(indent + INDENT, "/* empty struct */")?;
        }
        for &field in fields {
            let offset = offset.saturating_add(field.offset);
            let declaration = self.start(field, field.name().unwrap_or_default(), offset, indent + INDENT)?;
            self.end(&declaration, offset, 0, indent + INDENT)?;
            if declaration.starts_with('}') {
                self.out.blank();
            }
        }
        self.indented(indent, "")
    }

    /// Writes all but the last line of a member, and gives the declaration on that.
    fn start(&mut self, field: Field, name: &str, offset: u32, indent: usize) -> Result<String> {
        let (element, lengths) = self.annotations.declaration(field);
        let count = lengths.into_iter().reduce(u32::saturating_mul);
        let declarator = count.map_or(format!("{name};"), |count| format!("{name}[{count}];"));
        let scalar = scalar_name(field.component(), self.annotations.module.has_16_bit_types);
        Ok(match element {
            Element::Scalar => format!("{scalar} {declarator}"),
            Element::Vector(length) => format!("{scalar}{length} {declarator}"),
            Element::Matrix { rows, columns, is_row_major } => {
                let order = if is_row_major { "row_major" } else { "column_major" };
                format!("{order} {scalar}{rows}x{columns} {declarator}")
            }
            Element::Struct(ty) => {
                self.structure(ty, &self.annotations.fields_within(field, ty, self.packing)?, offset, indent)?;
                // DXC ends an array of structs with two semicolons.
                format!("}} {declarator}{}", if count.is_some() { ";" } else { "" })
            }
        })
    }

    /// Writes the last line of a member. A `size` of 0 is left out.
    fn end(&mut self, declaration: &str, offset: u32, size: u32, indent: usize) -> Result<()> {
        let width = OFFSET_COLUMN.saturating_sub(indent);
        let size = if size == 0 { String::new() } else { format!(" Size: {size:5}") };
        self.indented(indent, &format!("{declaration:<width$}; Offset:{offset:5}{size}"))
    }
}

fn scalar_name(component: u32, has_16_bit_types: bool) -> &'static str {
    match word_for(component, &SCALARS) {
        name if has_16_bit_types => name,
        "int16_t" => "min16i",
        "uint16_t" => "min16ui",
        "half" => "min16float",
        "snorm_half" => "snorm_min16f",
        "unorm_half" => "unorm_min16f",
        name => name,
    }
}

pub fn bindings(out: &mut Listing, resources: &[Resource]) -> Result<()> {
    out.heading("Resource Bindings:");
    out.line("Name                                 Type  Format         Dim      ID      HLSL Bind  Count");
    out.line("------------------------------ ---------- ------- ----------- ------- -------------- ------");
    for &resource in resources {
        let (class, id, letter) = match resource.class {
            Class::Constants => ("cbuffer", "CB", "cb"),
            Class::Sampler => ("sampler", "S", "s"),
            Class::View => ("texture", "T", "t"),
            Class::WritableView => ("UAV", "U", "u"),
        };
        let format = match resource.kind() {
            kind::CONSTANT_BUFFER | kind::SAMPLER => "NA",
            kind::RAW_BUFFER => "byte",
            kind::STRUCTURED_BUFFER => "struct",
            _ => word_for(resource.component(), &FORMATS),
        };
        let dimension = match word_for(resource.kind(), &DIMENSIONS) {
            "r/o" if resource.has_counter() => "r/w+cnt".to_owned(),
            "r/o" if resource.is_writable() => "r/w".to_owned(),
            word if word.ends_with("MS") && resource.samples() != 0 => format!("{word}{}", resource.samples()),
            word => word.to_owned(),
        };
        let name = resource.name;
        let space = if resource.space == 0 { String::new() } else { format!(",space{}", resource.space) };
        let id = format!("{id}{}", resource.id);
        let register = format!("{letter}{}{space}", resource.first_register);
        let count = if resource.count == u32::MAX { "unbounded".into() } else { resource.count.to_string() };
        out.row(format_args!("{name:<31}{class:>10}{format:>8}{dimension:>12}{id:>8}{register:>15}{count:>6}"))?;
    }
    out.blank();
    Ok(())
}
