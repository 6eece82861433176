//! The table of types. A type's parts come before it, since HLSL has no recursive types.

use super::{Reader, text};
use crate::codes::ty as code;
use crate::types::TypeId;

/// What is unusual about a structure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StructForm {
    Packed,
    Opaque,
}

impl Reader {
    pub(super) fn type_record(&mut self, code: u32, fields: &[u64]) -> Option<()> {
        let known = &self.types;
        let part = |number: u64| known.get(number as usize).copied();
        let parts = |numbers: &[u64]| numbers.iter().copied().map(part).collect::<Option<Vec<_>>>();
        let types = &mut self.module.types;
        let ty = match (code, fields) {
            (code::COUNT, _) => return Some(()),
            (code::STRUCT_NAME, _) => {
                self.next_name = text(fields);
                return Some(());
            }
            (code::VOID, _) => TypeId::VOID,
            (code::LABEL, _) => TypeId::LABEL,
            (code::METADATA, _) => TypeId::METADATA,
            (code::HALF, _) => TypeId::HALF,
            (code::FLOAT, _) => TypeId::FLOAT,
            (code::DOUBLE, _) => TypeId::DOUBLE,
            (code::INTEGER, &[width]) if width as u32 > 0 => types.integer(width as u32),
            (code::POINTER, &[pointee, space]) => types.pointer(part(pointee)?, space as u32),
            (code::ARRAY, &[length, element]) => types.array(part(element)?, length as u32),
            (code::VECTOR, &[length, element]) => types.vector(part(element)?, length as u32),
            (code::FUNCTION, [_is_variadic, result, parameters @ ..]) => {
                types.function(part(*result)?, &parts(parameters)?)
            }
            (code::LITERAL_STRUCT, [_, members @ ..]) => types.literal_struct(&parts(members)?),
            (code::NAMED_STRUCT | code::OPAQUE, [_, members @ ..]) => {
                types.named_struct(&std::mem::take(&mut self.next_name), &parts(members)?)
            }
            _ => return None,
        };
        match (code, fields) {
            (code::OPAQUE, _) => _ = self.module.struct_forms.insert(ty, StructForm::Opaque),
            (code::LITERAL_STRUCT | code::NAMED_STRUCT, [1, ..]) => {
                self.module.struct_forms.insert(ty, StructForm::Packed);
            }
            _ => {}
        }
        self.types.push(ty);
        Some(())
    }
}
