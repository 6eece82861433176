//! Checks what surrounds a declaration's type and name: modifiers, semantics, registers and offsets.

use super::{Qualified, Resolver};
use crate::error::{Error, Warning};
use crate::program::Subjects;
use crate::*;
use hlslc_ir::{Access, Interpolation, Target};
use hlslc_source::{Span, Symbol};
use hlslc_syntax::{self as ast, AnnotationKind, Modifiers};
use smallvec::SmallVec;

/// The kind of thing that is declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Site {
    Global,
    /// A global in a `cbuffer` or `tbuffer`.
    BlockMember,
    Local,
    Parameter,
    Field,
    Function,
    Block,
    Alias,
}

impl Site {
    pub fn name(self) -> &'static str {
        match self {
            Self::Global | Self::BlockMember => "a global variable",
            Self::Local => "a local variable",
            Self::Parameter => "a parameter",
            Self::Field => "a field",
            Self::Function => "a function",
            Self::Block => "a buffer block",
            Self::Alias => "a type alias",
        }
    }

    pub fn is_global(self) -> bool {
        matches!(self, Self::Global | Self::BlockMember)
    }

    fn subjects(self) -> Subjects {
        match self {
            Self::Global | Self::BlockMember | Self::Block => Subjects::GLOBAL,
            Self::Local => Subjects::LOCAL,
            Self::Parameter => Subjects::PARAMETER,
            Self::Field => Subjects::FIELD,
            Self::Function => Subjects::FUNCTION,
            Self::Alias => Subjects::ALIAS,
        }
    }

    fn modifiers(self) -> Modifiers {
        use Modifiers as M;
        let of_types = M::CONST | M::UNSIGNED | M::ROW_MAJOR | M::COLUMN_MAJOR | M::UNORM | M::SNORM;
        let of_values = of_types | M::GLOBALLYCOHERENT | M::REORDERCOHERENT | M::PRECISE;
        match self {
            Self::Global | Self::BlockMember => {
                of_values | M::STATIC | M::EXTERN | M::UNIFORM | M::SHARED | M::GROUPSHARED
            }
            Self::Local => of_values | M::STATIC,
            Self::Parameter => {
                of_values | M::INOUT | M::UNIFORM | M::GROUPSHARED | M::INTERPOLATION | M::GEOMETRY_PRIMITIVE | M::MESH
            }
            Self::Field => (of_values | M::INTERPOLATION) - M::CONST,
            Self::Function => of_values | M::STATIC | M::INLINE | M::EXPORT | M::INTERPOLATION,
            Self::Block => M::empty(),
            Self::Alias => of_values,
        }
    }
}

/// Pairs of sets of modifiers that exclude each other.
const CONFLICTS: [(Modifiers, Modifiers); 8] = [
    (Modifiers::STATIC, Modifiers::EXTERN.union(Modifiers::UNIFORM).union(Modifiers::EXPORT)),
    (Modifiers::GROUPSHARED, Modifiers::EXTERN.union(Modifiers::INOUT)),
    (Modifiers::UNIFORM, Modifiers::GEOMETRY_PRIMITIVE),
    (Modifiers::OUT, Modifiers::CONST.union(Modifiers::UNIFORM)),
    (Modifiers::NOINTERPOLATION, Modifiers::INTERPOLATION.difference(Modifiers::NOINTERPOLATION)),
    (Modifiers::POINT, Modifiers::GEOMETRY_PRIMITIVE.difference(Modifiers::POINT)),
    (Modifiers::LINE, Modifiers::TRIANGLE.union(Modifiers::LINEADJ).union(Modifiers::TRIANGLEADJ)),
    (Modifiers::TRIANGLE, Modifiers::LINEADJ.union(Modifiers::TRIANGLEADJ)),
];

const INTERPOLATIONS: [(Modifiers, Interpolation); 5] = [
    (Modifiers::LINEAR, Interpolation::LINEAR),
    (Modifiers::NOINTERPOLATION, Interpolation::FLAT),
    (Modifiers::NOPERSPECTIVE, Interpolation::NO_PERSPECTIVE),
    (Modifiers::CENTROID, Interpolation::CENTROID),
    (Modifiers::SAMPLE, Interpolation::SAMPLE),
];

const QUALIFIERS: [(Modifiers, Qualifiers); 12] = [
    (Modifiers::PRECISE, Qualifiers::PRECISE),
    (Modifiers::REORDERCOHERENT, Qualifiers::REORDER_COHERENT),
    (Modifiers::UNIFORM, Qualifiers::UNIFORM),
    (Modifiers::POINT, Qualifiers::POINT),
    (Modifiers::LINE, Qualifiers::LINE),
    (Modifiers::TRIANGLE, Qualifiers::TRIANGLE),
    (Modifiers::LINEADJ, Qualifiers::LINE_ADJACENT),
    (Modifiers::TRIANGLEADJ, Qualifiers::TRIANGLE_ADJACENT),
    (Modifiers::VERTICES, Qualifiers::VERTICES),
    (Modifiers::INDICES, Qualifiers::INDICES),
    (Modifiers::PRIMITIVES, Qualifiers::PRIMITIVES),
    (Modifiers::PAYLOAD, Qualifiers::PAYLOAD),
];

/// The bytes in one constant register.
pub(super) const REGISTER_SIZE: u32 = 16;

fn translate<T: FromIterator<T> + Copy>(table: &[(Modifiers, T)], modifiers: Modifiers) -> T {
    table.iter().filter(|(modifier, _)| modifiers.contains(*modifier)).map(|&(_, flag)| flag).collect()
}

/// Reads the annotations of one kind of declaration.
pub(crate) struct Annotator<'r, 'a> {
    resolver: Resolver<'r, 'a>,
    site: Site,
}

impl<'r, 'a> Annotator<'r, 'a> {
    #[inline]
    pub fn new(resolver: Resolver<'r, 'a>, site: Site) -> Self {
        Self { resolver, site }
    }

    /// The modifiers of a declaration, once those that do not belong are reported.
    pub(super) fn check_modifiers(&mut self, spec: ast::TypeSpecId) -> Modifiers {
        let site = self.site;
        let ast::TypeSpec { modifiers, span, .. } = self.resolver.cx.tree()[spec];
        if modifiers.is_empty() {
            return modifiers;
        }
        let cx = &self.resolver.cx;
        let is_member = cx.scopes[cx.env.scope].structure.is_some();
        let mut stray = modifiers - site.modifiers();
        if is_member && site == Site::Function {
            stray |= modifiers & Modifiers::INTERPOLATION;
        }
        if !stray.is_empty() {
            let place = if is_member && site == Site::Function { "a method" } else { site.name() };
            self.resolver.cx.report(span, Error::ModifierMisplaced(stray.spelling(), place));
        }
        let modifiers = modifiers - stray;
        if site == Site::Alias && modifiers.contains(Modifiers::PRECISE) {
            self.resolver.cx.warn(span, Warning::PreciseAlias);
        }
        if modifiers.contains(Modifiers::GROUPSHARED) && site == Site::Global && is_member {
            self.resolver
                .cx
                .report(span, Error::ModifierMisplaced(Modifiers::GROUPSHARED.spelling(), Site::Field.name()));
        }
        if let Some(&(one, others)) =
            CONFLICTS.iter().find(|(one, others)| modifiers.contains(*one) && modifiers.intersects(*others))
        {
            self.resolver.cx.report(span, Error::ModifiersConflict((modifiers & (one | others)).spelling()));
        }
        modifiers
    }

    fn check_coherence(&mut self, modifiers: Modifiers, ty: TypeId, span: Span) {
        let is_writable = match self.resolver.cx.kind_of(self.resolver.cx.program.types.innermost(ty)) {
            Type::Object(object) => object.kind.access() != Access::Read,
            other => other == Type::Error,
        };
        for (modifier, word) in
            [(Modifiers::GLOBALLYCOHERENT, "globallycoherent"), (Modifiers::REORDERCOHERENT, "reordercoherent")]
        {
            if modifiers.contains(modifier) && !is_writable {
                self.resolver.cx.report(span, Error::ModifierNeeds(word, "writable resources"));
            }
        }
    }

    /// The annotations of something whose type is written as `spec` and comes to `declared`.
    #[inline]
    pub fn declarator(
        &mut self,
        spec: ast::TypeSpecId,
        declared: Qualified,
        written: ast::List<ast::Annotation>,
        attributes: ast::List<ast::Attribute>,
    ) -> Annotations {
        // Most declarations have nothing here but the commonest modifiers.
        let plain = self.site.modifiers() & (Modifiers::CONST | Modifiers::IN | Modifiers::INLINE);
        let is_plain = plain.contains(self.resolver.cx.tree()[spec].modifiers);
        let modifiers = if is_plain { Modifiers::empty() } else { self.check_modifiers(spec) };
        let is_bare = written.is_empty() && attributes.is_empty();
        let mut annotations = if is_bare { Annotations::default() } else { self.annotations(written, attributes) };
        annotations.order = declared.order.unwrap_or(self.resolver.cx.options().matrix_order);
        if !modifiers.is_empty() {
            self.check_coherence(modifiers, declared.ty, self.resolver.cx.tree()[spec].span);
            annotations.interpolation = translate(&INTERPOLATIONS, modifiers);
            annotations.qualifiers = translate(&QUALIFIERS, modifiers);
        }
        annotations.qualifiers.set(Qualifiers::GLOBALLY_COHERENT, declared.is_globally_coherent);
        annotations
    }

    pub fn annotations(
        &mut self,
        written: ast::List<ast::Annotation>,
        attributes: ast::List<ast::Attribute>,
    ) -> Annotations {
        let site = self.site;
        let mut annotations = Annotations::default();
        if !attributes.is_empty() {
            annotations.attributes = self.resolver.attributes(attributes, site.subjects());
        }
        if let (Site::Block, Some(misplaced)) = (site, annotations.attributes.get(AttributeKind::PushConstant)) {
            self.resolver.cx.report_with(misplaced.span, Error::AttributeMisplaced(misplaced.kind.name()), |error| {
                error.with_help("declare a struct, and put the attribute on a global of that type")
            });
        }
        let mut registers = SmallVec::<[_; 2]>::new();
        for annotation in written {
            let ast::Annotation { kind, span } = self.resolver.cx.tree()[annotation];
            let misplaced = |what| Error::AnnotationMisplaced(what, site.name());
            match (kind, site) {
                (AnnotationKind::Semantic(_), Site::Local) => self.resolver.cx.report(span, misplaced("a semantic")),
                (AnnotationKind::Semantic(name), _) => self.semantic(name, span, &mut annotations),
                (AnnotationKind::Register(ast::Register { profile: Some(_), .. }), Site::Block) => {
                    self.resolver.cx.report(span, misplaced("a register for one profile"));
                }
                (AnnotationKind::Register(register), Site::Global | Site::BlockMember | Site::Block) => {
                    registers.push((register, span));
                }
                // These mean nothing, and shaders written for older compilers have them.
                (AnnotationKind::Register(_), Site::Parameter | Site::Field) => {}
                (AnnotationKind::Register(_), _) => self.resolver.cx.report(span, misplaced("a register")),
                (AnnotationKind::PackOffset { register, component }, Site::BlockMember) => {
                    let offset = register.saturating_mul(REGISTER_SIZE).saturating_add(4 * u32::from(component));
                    if annotations.pack_offset.replace(offset).is_some_and(|earlier| earlier != offset) {
                        self.resolver.cx.warn(span, Warning::Overridden("packoffset"));
                    }
                }
                (AnnotationKind::PackOffset { .. }, _) => {
                    self.resolver
                        .cx
                        .report(span, Error::AnnotationMisplaced("packoffset", "anything outside a cbuffer"));
                }
                (AnnotationKind::PayloadRead(stages), Site::Field) => annotations.payload_reads = Some(stages),
                (AnnotationKind::PayloadWrite(stages), Site::Field) => annotations.payload_writes = Some(stages),
                (AnnotationKind::PayloadRead(_) | AnnotationKind::PayloadWrite(_), _) => {
                    self.resolver.cx.report(span, misplaced("a payload access qualifier"));
                }
            }
        }
        self.resolver.registers(&registers, site, &mut annotations);
        annotations
    }

    /// Of several semantics DXC takes the first, but of a field's on DXIL the last.
    fn semantic(&mut self, name: Symbol, span: Span, annotations: &mut Annotations) {
        if annotations.semantic.is_some() {
            self.resolver.cx.warn(span, Warning::SeveralAnnotations("semantic"));
        }
        if annotations.semantic.is_none()
            || self.site == Site::Field && self.resolver.cx.options().target == Target::Dxil
        {
            annotations.semantic = Some((name, span));
        }
    }
}
