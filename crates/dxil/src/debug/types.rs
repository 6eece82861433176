//! Types, as DXC describes them, since PIX and RenderDoc know vectors and matrices by those names.

use super::Describer;
use hlslc_bitcode::{Declaration, Encoding, Metadata, Size};
use hlslc_ir::{Scalar, Type, TypeId};

/// The name that C++ would give a scalar.
fn basic_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::U32 => "unsigned int",
        Scalar::I16 => "short",
        Scalar::U16 => "unsigned short",
        Scalar::I64 => "long long",
        Scalar::U64 => "unsigned long long",
        _ => scalar.name(),
    }
}

fn encoding(scalar: Scalar) -> Encoding {
    match scalar {
        Scalar::Bool => Encoding::Boolean,
        _ if scalar.is_float() => Encoding::Float,
        _ if scalar.is_signed() => Encoding::Signed,
        _ => Encoding::Unsigned,
    }
}

fn built_in(name: &str) -> Declaration<'_> {
    Declaration { name, file: Metadata::NULL, line: 0 }
}

impl Describer<'_> {
    /// A minimum precision has 16 bits, in the room of 32.
    pub(super) fn size(&mut self, ty: TypeId) -> Size {
        let extent = self.extents.of(&self.module.types, ty);
        let is_narrow = matches!(self.module.types[ty], Type::Scalar(scalar) if scalar.is_min_precision());
        Size { bits: if is_narrow { 16 } else { extent.bits }, alignment: extent.alignment }
    }

    /// Null for `void`.
    pub(super) fn ty(&mut self, ty: TypeId) -> Metadata {
        if let Some(known) = self.types[ty] {
            return known;
        }
        let size = self.size(ty);
        let described = match self.module.types[ty] {
            Type::Void | Type::Pointer(_) => Metadata::NULL,
            Type::Scalar(scalar) if basic_name(scalar) == scalar.name() => self.basic_type(scalar),
            Type::Scalar(scalar) => {
                let basic = self.basic_type(scalar);
                self.llvm.debug_typedef(scalar.name(), basic)
            }
            Type::Vector(scalar, length) => {
                let name = |at: u32| if length <= 4 { "xyzw"[at as usize..][..1].to_owned() } else { format!("c{at}") };
                let components: Vec<_> = (0..length.into()).map(name).collect();
                self.numeric("vector", scalar, &[("element_count", length.into())], &components, size)
            }
            Type::Matrix { scalar, rows, columns } => {
                let row = |row| (1..=columns).map(move |column| format!("_{row}{column}"));
                let components: Vec<_> = (1..=rows).flat_map(row).collect();
                let counts = [("row_count", rows.into()), ("col_count", columns.into())];
                self.numeric("matrix", scalar, &counts, &components, size)
            }
            Type::Array(..) => self.array(ty, size),
            Type::Struct(_) => self.structure(ty, size),
            Type::Resource(resource) => self.llvm.debug_record_type(built_in(resource.kind.name()), size, &[], None),
        };
        self.types[ty] = Some(described);
        described
    }

    fn basic_type(&mut self, scalar: Scalar) -> Metadata {
        let size = self.size(TypeId::scalar(scalar));
        self.llvm.debug_basic_type(basic_name(scalar), size, encoding(scalar))
    }

    /// An instance of the template `vector` or `matrix`, under its short name.
    fn numeric(
        &mut self,
        template: &str,
        scalar: Scalar,
        counts: &[(&str, u32)],
        components: &[String],
        size: Size,
    ) -> Metadata {
        let [component, int] = [scalar, Scalar::I32].map(|scalar| self.basic_type(scalar));
        let own = self.size(TypeId::scalar(scalar));
        let member =
            |(name, at): (&String, u32)| self.llvm.debug_member(built_in(name), component, own, at * own.alignment);
        let members: Vec<_> = components.iter().zip(0..).map(member).collect();
        let mut arguments = vec![self.llvm.debug_template_argument("element", component, None)];
        arguments.extend(counts.iter().map(|&(name, count)| self.llvm.debug_template_argument(name, int, Some(count))));

        let counts: Vec<_> = counts.iter().map(|(_, count)| count.to_string()).collect();
        let name = format!("{template}<{}, {}>", basic_name(scalar), counts.join(", "));
        // LLVM's verifier, which DXC's passes for PIX end with, wants every class to have a file.
        let declaration = Declaration { file: self.main_file, ..built_in(&name) };
        let class = self.llvm.debug_record_type(declaration, size, &members, Some(&arguments));
        self.llvm.debug_typedef(&format!("{}{}", scalar.name(), counts.join("x")), class)
    }

    fn array(&mut self, mut ty: TypeId, size: Size) -> Metadata {
        let mut lengths = Vec::new();
        while let Type::Array(element, length) = self.module.types[ty] {
            lengths.push(length.unwrap_or(0));
            ty = element;
        }
        let element = self.ty(ty);
        self.llvm.debug_array_type(element, &lengths, size)
    }

    fn structure(&mut self, ty: TypeId, size: Size) -> Metadata {
        let types = &self.module.types;
        let Type::Struct(id) = types[ty] else { unreachable!("only a struct has members") };
        let structure = &types.structs[id];
        let mut members = Vec::new();
        for (index, member) in (0..).zip(&structure.members) {
            let name = types.shown_name(member, self.names);
            let declaration = self.declaration(&name, member.span);
            let described = self.ty(member.ty);
            let own = self.size(member.ty);
            members.push(self.llvm.debug_member(
                declaration,
                described,
                own,
                self.extents.position(types, ty, index).bit,
            ));
        }
        let span = structure.members.first().map(|member| member.span).unwrap_or_default();
        let declaration = self.declaration(self.names.name(structure.name), span);
        self.llvm.debug_record_type(declaration, size, &members, None)
    }
}
