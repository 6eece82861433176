//! The data as tables for people.

use std::fmt::Write;

use crate::{Binding, Member, Reflection, Scalar, SpecializationConstant, Type, UntypedAccess};

impl Reflection {
    /// A table for each part that is not empty.
    pub fn table(&self) -> String {
        let mut text = String::new();
        let entry_points = self.entry_points.iter().map(|entry| {
            let threads = entry.thread_group_size.map(|[x, y, z]| format!("{x} x {y} x {z}"));
            [entry.name.clone(), entry.stage.name().into(), threads.unwrap_or_default()]
        });
        table(&mut text, ["Entry point", "Stage", "Threads"], entry_points);

        let inputs = self.entry_points.iter().flat_map(|entry| &entry.vertex_inputs).map(|input| {
            let rows = if input.rows == 1 { String::new() } else { format!("[{}]", input.rows) };
            let semantic = format!("{}{}", input.semantic, input.semantic_index);
            [semantic, input.location.to_string(), vector_name(input.scalar, input.components) + &rows]
        });
        table(&mut text, ["Vertex input", "Location", "Type"], inputs);

        let outputs = self.entry_points.iter().flat_map(|entry| &entry.pixel_outputs).map(|output| {
            let index = if output.blend_index == 0 { String::new() } else { output.blend_index.to_string() };
            [output.location.to_string(), index, vector_name(output.scalar, output.components)]
        });
        table(&mut text, ["Pixel output", "Blend index", "Type"], outputs);

        let bindings = self.bindings.iter().map(|binding| self.binding_row(binding));
        table(&mut text, ["Resource", "Set", "Binding", "Count", "Kind", "Type", "Bytes", "Format"], bindings);

        let untyped = self.untyped_contents.iter().map(|untyped| {
            let access = match untyped.access {
                UntypedAccess::ByteAddress => "byte-address buffer",
                UntypedAccess::DeviceAddress => "device address",
            };
            [access.into(), self.spell(&untyped.contents.ty), untyped.contents.size.to_string()]
        });
        table(&mut text, ["Reached through", "Type", "Bytes"], untyped);

        let blocks = self.push_constants.iter().map(|block| {
            [block.name.clone(), format!("{}..{}", block.offset, block.contents.size), self.spell(&block.contents.ty)]
        });
        table(&mut text, ["Push constants", "Bytes", "Type"], blocks);

        let constants = self.specialization_constants.iter().map(|constant| {
            [constant.name.clone(), constant.id.to_string(), constant.scalar.name().into(), default_value(constant)]
        });
        table(&mut text, ["Specialisation constant", "Id", "Type", "Default"], constants);

        for structure in &self.structs {
            let members = structure.members.iter().map(|member| {
                let stride = match member.ty {
                    Type::Matrix { stride, .. } | Type::Array { stride, .. } => stride.to_string(),
                    Type::Scalar { .. } | Type::Vector { .. } | Type::Struct { .. } => String::new(),
                };
                [member.name.clone(), member.offset.to_string(), self.spell_member(member), stride]
            });
            let title = format!("{} ({} bytes)", structure.name, structure.size);
            table(&mut text, [&title, "Offset", "Type", "Stride"], members);
        }
        for enumeration in &self.enums {
            let rows = enumeration.enumerators.iter().map(|it| [it.name.clone(), it.value.to_string()]);
            table(&mut text, [&format!("enum {}", enumeration.name), "Value"], rows);
        }
        table(&mut text, ["The device needs"], self.features.iter().chain(&self.extensions).map(|name| [name.clone()]));
        text
    }

    fn spell_member(&self, member: &Member) -> String {
        let enum_name =
            |index: Option<usize>| index.map(|index| format!("{} ", self.enums[index].name)).unwrap_or_default();
        let mut notes: Vec<_> = (member.bit_fields.iter())
            .map(|it| {
                format!("{}{} {}..{}", enum_name(it.enumeration), it.name, it.shift, it.shift.saturating_add(it.width))
            })
            .collect();
        notes.extend(member.enumeration.map(|index| format!("enum {}", self.enums[index].name)));
        notes.extend(member.pointee.as_ref().map(|pointee| format!("address of {}", self.spell(pointee))));
        let ty = self.spell(&member.ty);
        if notes.is_empty() { ty } else { format!("{ty} ({})", notes.join(", ")) }
    }

    fn binding_row(&self, binding: &Binding) -> [String; 8] {
        let number = |number: Option<u32>, absent: &str| number.map_or(absent.into(), |number| number.to_string());
        let contents = binding.contents.as_ref();
        [
            binding.name.clone(),
            number(binding.set, "?"),
            binding.register.map(String::from).unwrap_or_default() + &number(binding.binding, "?"),
            number(binding.count, "unbounded"),
            binding.kind.name().replace('_', " "),
            binding.hlsl_type.clone() + &contents.map_or(String::new(), |it| format!("<{}>", self.spell(&it.ty))),
            number(contents.map(|contents| contents.size), ""),
            binding.image_format.clone().unwrap_or_default(),
        ]
    }

    /// A type as HLSL writes it.
    pub(crate) fn spell(&self, ty: &Type) -> String {
        match *ty {
            Type::Scalar { scalar } => scalar.name().into(),
            Type::Vector { scalar, length } => vector_name(scalar, length),
            Type::Matrix { scalar, rows, columns, row_major, .. } => {
                format!("{}_major {}{rows}x{columns}", if row_major { "row" } else { "column" }, scalar.name())
            }
            Type::Array { ref element, length, .. } => {
                let mut text = self.spell(element);
                text.insert_str(text.find('[').unwrap_or(text.len()), &format!("[{length}]"));
                text
            }
            Type::Struct { index } => self.structs[index].name.clone(),
        }
    }
}

fn vector_name(scalar: Scalar, length: u32) -> String {
    if length == 1 { scalar.name().into() } else { format!("{}{length}", scalar.name()) }
}

fn default_value(constant: &SpecializationConstant) -> String {
    let bits = constant.default_bits;
    match constant.scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::I16 => (bits as i16).to_string(),
        Scalar::I32 => (bits as i32).to_string(),
        Scalar::I64 => (bits as i64).to_string(),
        Scalar::U16 | Scalar::U32 | Scalar::U64 => bits.to_string(),
        Scalar::F16 => format!("{bits:#06x}"),
        Scalar::F32 => f32::from_bits(bits as u32).to_string(),
        Scalar::F64 => f64::from_bits(bits).to_string(),
    }
}

/// Leaves out a column that is empty throughout.
fn table<const N: usize>(text: &mut String, titles: [&str; N], rows: impl Iterator<Item = [String; N]>) {
    let rows: Vec<_> = std::iter::once(titles.map(String::from)).chain(rows).collect();
    if rows.len() == 1 {
        return;
    }
    let is_used = |&column: &usize| rows[1..].iter().any(|row| !row[column].is_empty());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let columns: Vec<_> = (0..N).filter(is_used).map(|column| (column, width(column))).collect();
    if !text.is_empty() {
        text.push('\n');
    }
    for row in &rows {
        let line: String = columns.iter().map(|&(column, width)| format!("{:width$}  ", row[column])).collect();
        _ = writeln!(text, "{}", line.trim_end());
    }
}
