//! What reflection tells of a shader and the optimised module no longer shows.

use hlslc_ir::{Module, Op, Type, TypeId};
use hlslc_reflect::UntypedAccess;
use hlslc_sema::{self as sema, Program, Word};
use hlslc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Declarations {
    /// The structs that are loaded or stored by address, in the order of the code.
    pub(super) untyped: Vec<(UntypedAccess, TypeId)>,
    /// The fields that are enums or bit-fields, by the span of the member that holds them.
    pub(super) fields: FxHashMap<Span, Vec<Field>>,
}

pub(super) struct Field {
    pub name: Symbol,
    /// The shift and the width of a bit-field.
    pub bits: Option<(u32, u32)>,
    pub enumeration: Option<sema::Enum>,
}

impl Declarations {
    /// `module` is as lowering made it.
    pub fn new(program: &Program, module: &Module) -> Self {
        let mut declarations = Self::default();
        for inst in module.functions.values().flat_map(|function| function.insts.values()) {
            let access = match inst.op {
                Op::BufferAt => UntypedAccess::ByteAddress,
                Op::AddressAt => UntypedAccess::DeviceAddress,
                _ => continue,
            };
            let Some(ty) = module.types.pointee(inst.ty).map(|ty| module.types.innermost(ty)) else { continue };
            if matches!(module.types[ty], Type::Struct(_)) && !declarations.untyped.contains(&(access, ty)) {
                declarations.untyped.push((access, ty));
            }
        }
        let mut seen = FxHashMap::default();
        for structure in program.types.structs.values() {
            let members = structure.fields.chunk_by(|_, next| next.word != Word::Own);
            for member in members {
                let fields: Vec<_> = member.iter().filter_map(|field| describe(field, &program.types)).collect();
                let key = member[0].span;
                // The instances of a template share their spans, so nothing is said of a member in which they differ.
                if *seen.entry(key).or_insert(member[0].ty) != member[0].ty {
                    declarations.fields.remove(&key);
                    seen.insert(key, sema::TypeId::ERROR);
                } else if !fields.is_empty() {
                    declarations.fields.insert(key, fields);
                }
            }
        }
        // The members of a `cbuffer` are variables.
        for variable in program.globals.iter().map(|&id| &program.variables[id]) {
            if let enumeration @ Some(_) = enum_of(variable.ty, &program.types) {
                declarations.fields.insert(variable.span, vec![Field { name: variable.name, bits: None, enumeration }]);
            }
        }
        declarations
    }
}

fn enum_of(ty: sema::TypeId, types: &sema::Types) -> Option<sema::Enum> {
    match types[types.innermost(ty)] {
        sema::Type::Enum(id) => Some(types.enums[id].clone()),
        _ => None,
    }
}

fn describe(field: &sema::Field, types: &sema::Types) -> Option<Field> {
    let enumeration = enum_of(field.ty, types);
    let shift = if let Word::Shared(shift) = field.word { shift } else { 0 };
    let bits = field.bit_width.map(|width| (shift, width));
    if field.is_padding() || bits.is_none() && enumeration.is_none() {
        return None;
    }
    Some(Field { name: field.name, bits, enumeration })
}
