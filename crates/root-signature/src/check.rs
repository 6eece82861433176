//! The rules that span clauses: no register is bound twice, and every one that a shader uses is bound.

use hlslc_source::{Code, Diagnostic, Span};

use crate::Error;
use crate::model::{Class, Parameter, Registers, RootSignature, Visibility};
use crate::words::{VISIBILITIES, deny_flag};

/// A resource that a shader uses.
#[derive(Clone, Copy, Debug)]
pub struct Binding<'a> {
    pub name: &'a str,
    /// The resource's declaration.
    pub span: Span,
    pub class: Class,
    pub space: u32,
    pub first: u32,
    /// `u32::MAX` for an unbounded array, of which only the first element must be bound.
    pub last: u32,
    /// Whether it is a texture, a typed buffer or a buffer with a counter, which no root descriptor can be.
    pub needs_table: bool,
}

#[derive(Clone, Copy, Debug)]
struct Bound<'a> {
    registers: Registers<'a>,
    visibility: Visibility,
    is_root_descriptor: bool,
}

impl Bound<'_> {
    fn start(&self) -> (Class, u32, u32) {
        (self.registers.class, self.registers.space, self.registers.first)
    }

    fn reaches(&self, class: Class, space: u32, register: u32) -> bool {
        (self.registers.class, self.registers.space) == (class, space) && self.registers.last() >= register
    }
}

impl<'a> RootSignature<'a> {
    /// Every run of registers that the signature binds, in the order of their starts.
    fn bound(&self) -> Vec<Bound<'a>> {
        let mut bound = Vec::new();
        let mut add = |registers, visibility, is_root_descriptor| {
            bound.push(Bound { registers, visibility, is_root_descriptor });
        };
        for &(ref parameter, visibility) in &self.parameters {
            match parameter {
                Parameter::Table(ranges) => {
                    for range in ranges {
                        add(range.registers, visibility, false);
                    }
                }
                Parameter::Constants { register, .. } => add(*register, visibility, false),
                Parameter::Descriptor { register, .. } => add(*register, visibility, true),
            }
        }
        for (sampler, visibility) in &self.samplers {
            add(sampler.register, *visibility, false);
        }
        bound.sort_by_key(Bound::start);
        bound
    }

    pub(crate) fn check_overlaps(&self) -> Result<(), Error<'a>> {
        // The runs of one visibility are disjoint so far, so only the latest of each can reach the next start.
        let mut latest = [None::<Bound>; VISIBILITIES.len()];
        for bound in self.bound() {
            let (class, space, first) = bound.start();
            let mut rivals = latest.iter().flatten().filter(|other| other.visibility.meets(bound.visibility));
            if let Some(other) = rivals.find(|other| other.reaches(class, space, first)) {
                let letter = class.letter();
                let clause = other.registers.clause;
                let message = format!("register {letter}{first} of space {space} is also bound by `{clause}`");
                return Err(Error::new(bound.registers.clause, message));
            }
            latest[bound.visibility as usize] = Some(bound);
        }
        Ok(())
    }

    /// What shaders need of the signature, without its text.
    pub fn compile(&self) -> Compiled {
        let unquoted = |bound: Bound| {
            let Registers { class, space, first, count, .. } = bound.registers;
            let Bound { visibility, is_root_descriptor, .. } = bound;
            Bound { registers: Registers { class, space, first, count, clause: "" }, visibility, is_root_descriptor }
        };
        Compiled {
            serialized: self.serialize(),
            flags: self.flags,
            bound: self.bound().into_iter().map(unquoted).collect(),
        }
    }
}

/// A valid root signature, ready to be checked against shaders and stored with them.
#[derive(Debug)]
pub struct Compiled {
    pub serialized: Vec<u8>,
    flags: u32,
    /// In the order of their starts.
    bound: Vec<Bound<'static>>,
}

impl Compiled {
    /// Checks that a shader of `stage` can reach each of its resources. `span` is where the signature is given.
    pub fn check_shader<'b>(
        &self,
        span: Span,
        stage: Visibility,
        bindings: impl IntoIterator<Item = Binding<'b>>,
    ) -> Vec<Diagnostic> {
        let mut visible = self.bound.clone();
        visible.retain(|bound| bound.visibility == stage || bound.visibility == Visibility::All);
        let check = |binding: Binding| {
            let Binding { name, class, space, first, .. } = binding;
            let last = if binding.last == u32::MAX { first } else { binding.last };
            let before = &visible[..visible.partition_point(|bound| bound.start() <= (class, space, first))];
            let fault = match before.last().filter(|bound| bound.reaches(class, space, last)) {
                _ if self.flags & deny_flag(stage) != 0 => "is used, but the root signature denies this stage access",
                None => "is not fully bound by the root signature",
                Some(bound) if bound.is_root_descriptor && binding.needs_table => {
                    "needs a descriptor table: a root descriptor is a raw or structured buffer without a counter"
                }
                Some(_) => return None,
            };
            let message = format!("'{name}' ({}{first}, space{space}) {fault}", class.letter());
            let error = Diagnostic::error(span.or(binding.span), message).with_code(Code::RootSignature);
            Some(error.with_note(binding.span, "it is declared here"))
        };
        bindings.into_iter().filter_map(check).collect()
    }
}
