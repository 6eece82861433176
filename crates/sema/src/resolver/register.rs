//! Works out what the `register` annotations of one declaration come to.
//!
//! FXC gave a meaning to a profile and to an offset, as in `register(ps, t0[2])`. DXC reads both and uses neither, and
//! of several annotations its back ends take different ones. An application binds what DXC gave it, so we do the same:
//!
//! | `Texture2D t : ..` | DXIL | SPIR-V |
//! |---|---|---|
//! | `register(ps, t1[2])`, in any stage | `t1` | `t1` |
//! | `register(ps, t1) : register(vs, t2)` | `t2` | `t1` |
//! | `register(t1) : register(space2)` | `t1, space2` | `t1` |

use super::Resolver;
use super::annotation::{REGISTER_SIZE, Site};
use crate::Annotations;
use crate::error::{Error, Warning};
use hlslc_ir::{Register, RegisterClass, Target};
use hlslc_source::Span;
use hlslc_syntax as ast;

const REGISTER_LETTERS: [(u8, RegisterClass); 4] = [
    (b'b', RegisterClass::ConstantBuffer),
    (b't', RegisterClass::ShaderResource),
    (b'u', RegisterClass::UnorderedAccess),
    (b's', RegisterClass::Sampler),
];

impl Resolver<'_, '_> {
    pub(super) fn registers(&mut self, written: &[(ast::Register, Span)], site: Site, annotations: &mut Annotations) {
        for (index, &(register, span)) in written.iter().enumerate() {
            if register.profile.is_some() {
                self.cx.warn(span, Warning::RegisterPartIgnored("profile"));
            }
            if let Some(offset) = register.offset {
                self.constant(offset, "a register's offset");
                self.cx.warn(span, Warning::RegisterPartIgnored("offset"));
            }
            if written[..index].iter().any(|&(earlier, _)| contradict(earlier, register)) {
                self.cx.report(span, Error::AnnotationConflict("register"));
                continue;
            }
            let Some(ast::RegisterSlot { letter, number }) = register.slot else {
                self.add_register(Register { slot: None, space: register.space }, span, annotations);
                continue;
            };
            match REGISTER_LETTERS.iter().find(|(known, _)| *known == letter) {
                Some(&(_, class)) => {
                    self.add_register(
                        Register { slot: Some((class, number)), space: register.space },
                        span,
                        annotations,
                    );
                }
                None if site == Site::Block => {
                    self.cx.report(span, Error::Rule("a block", "needs a 'b' or a 't' register"))
                }
                None if letter == b'c' && site == Site::Global => {
                    let offset = number.saturating_mul(REGISTER_SIZE);
                    if annotations.pack_offset.is_none_or(|earlier| earlier != offset && self.later_one_wins(span)) {
                        annotations.pack_offset = Some(offset);
                    }
                }
                None => {}
            }
        }
    }

    /// A struct of resources may have a register of each class. A lone space goes with any class.
    fn add_register(&mut self, register: Register, span: Span, annotations: &mut Annotations) {
        let is_rival = |earlier: &&mut Register| {
            earlier.slot.zip(register.slot).is_none_or(|((earlier_class, _), (class, _))| earlier_class == class)
        };
        let Some(earlier) = annotations.registers.iter_mut().find(is_rival) else {
            return annotations.registers.push(register);
        };
        if *earlier != register && self.later_one_wins(span) {
            *earlier = Register { slot: register.slot.or(earlier.slot), space: register.space };
        }
    }

    fn later_one_wins(&mut self, span: Span) -> bool {
        self.cx.warn(span, Warning::SeveralAnnotations("register"));
        self.cx.options().target == Target::Dxil
    }
}

/// Whether two annotations give different numbers in one class, and are not for two different profiles.
fn contradict(one: ast::Register, other: ast::Register) -> bool {
    let may_meet = one.profile.zip(other.profile).is_none_or(|(one, other)| one == other);
    may_meet && one.slot.zip(other.slot).is_some_and(|(one, other)| one.letter == other.letter && one != other)
}
