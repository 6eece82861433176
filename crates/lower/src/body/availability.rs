//! Which stages, shader models and targets may use an intrinsic.

use crate::context::Context;
use crate::error::Error;
use crate::value::Emitter;
use hlslc_ir::{Effects, Family, Op, Scalar, Stage, Target, Type, Value};
use hlslc_sema::{self as sema, Argument, Attribute, AttributeKind};
use hlslc_source::Symbol;

/// A use of an intrinsic, at the emitter's span.
pub struct Site<'a, 'c, 'm> {
    pub context: &'a mut Context<'c>,
    pub emit: &'a Emitter<'m>,
    /// The name that the shader called.
    pub name: Symbol,
}

impl Site<'_, '_, '_> {
    /// For a library function that is expanded, and so has no op of its own.
    pub fn check_body(self, function: &sema::Function) {
        if let Some(error) = self.declared_limit(function) {
            self.context.fail(self.emit.span, error);
        }
    }

    pub fn check_alias(self, function: &sema::Function, op: Op, inputs: &[Value]) {
        let implied = || self.context.lacks_model(self.implied_model(op, inputs)?, self.context.names.name(self.name));
        match self.declared_limit(function).or_else(implied) {
            Some(error @ Error::WrongTarget { .. }) => self.context.fail(self.emit.span, error),
            // Even a hit object that is never used has a type that other stages lack.
            Some(error) if op.family() == Family::HitObject => self.context.fail(self.emit.span, error),
            Some(error) => self.context.restrict(op, self.emit.span, error),
            None => {}
        }
    }

    fn lists(&self, attribute: &Attribute, wanted: &str) -> bool {
        let is_wanted =
            |argument: &_| matches!(*argument, Argument::Text(name) if self.context.names.name(name) == wanted);
        attribute.arguments.iter().any(is_wanted)
    }

    /// Why a function's attributes forbid calling it here, if they do.
    fn declared_limit(&self, function: &sema::Function) -> Option<Error> {
        let (context, what) = (&*self.context, self.context.names.name(self.name));
        function.annotations.attributes.0.iter().find_map(|attribute| match attribute.kind {
            AttributeKind::Stages => {
                let stage = context.root.stage.filter(|stage| !self.lists(attribute, stage.name()))?;
                Some(Error::WrongStage { what: what.into(), stage })
            }
            AttributeKind::Model => context.lacks_model(attribute.integer(1)? as u8, what),
            AttributeKind::OnlyOn => {
                let only = if self.lists(attribute, "spirv") { Target::Spirv } else { Target::Dxil };
                (only != context.options.target).then(|| Error::WrongTarget { what: what.into(), only })
            }
            _ => None,
        })
    }

    /// The minor shader model that an op needs for its stage or its types, which its declaration cannot say.
    fn implied_model(&self, op: Op, inputs: &[Value]) -> Option<u8> {
        let is_sample = matches!(op, Op::Sample | Op::SampleExplicit | Op::SampleCompareLevelZero);
        let has_quads = self.context.root.stage.is_none_or(|stage| stage == Stage::Pixel);
        match (op.family(), self.emit.shape(*inputs.first()?)) {
            (_, Type::Resource(texture))
                if is_sample && self.emit.module.types.scalar_of(texture.element)?.is_integer() =>
            {
                Some(7)
            }
            (Family::Image | Family::Pixel, _) if op.effects() == Effects::Convergent && !has_quads => Some(6),
            (Family::Atomic, _) if matches!(self.emit.scalar_of(*inputs.last()?), Scalar::I64 | Scalar::U64) => Some(6),
            _ => None,
        }
    }
}
