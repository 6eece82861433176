//! Images and ray queries.

use spirv::{ImageOperands, Op};

use super::Translator;
use super::types::Id;
use crate::machine::arithmetic::Operation::Add;
use crate::machine::builder::{Filter, QueryStep, operands, role};
use crate::machine::memory::CELL;
use crate::machine::program::{Operand, Register};
use crate::machine::value::{INT, POINTER, Scalar};

/// The image operands that are followed by ids, in their order, and the role of each id.
const OPTIONAL_OPERANDS: [(ImageOperands, &[u64]); 8] = [
    (ImageOperands::BIAS, &[role::BIAS]),
    (ImageOperands::LOD, &[role::LEVEL]),
    (ImageOperands::GRAD, &[role::GRADIENT_X, role::GRADIENT_Y]),
    (ImageOperands::CONST_OFFSET, &[role::OFFSETS]),
    (ImageOperands::OFFSET, &[role::OFFSETS]),
    (ImageOperands::CONST_OFFSETS, &[role::OFFSETS]),
    (ImageOperands::SAMPLE, &[role::LEVEL]),
    (ImageOperands::MIN_LOD, &[role::CLAMP]),
];

/// The role and the id of each operand in a mask of image operands and what follows it.
fn optional_operands(words: &[u32]) -> Vec<(u64, Id)> {
    let [mask, ids @ ..] = words else { return Vec::new() };
    let present = OPTIONAL_OPERANDS.iter().filter(|(flag, _)| mask & flag.bits() != 0);
    present.flat_map(|(_, roles)| roles.iter().copied()).zip(ids.iter().copied()).collect()
}

impl Translator {
    pub(super) fn image(&mut self, op: Op, result: Id, words: &[u32]) -> Option<Vec<Register>> {
        let types = self.types.scalars(result);
        let dense = match op {
            Op::ImageSparseFetch => Some(Op::ImageFetch),
            Op::ImageSparseSampleImplicitLod => Some(Op::ImageSampleImplicitLod),
            Op::ImageSparseSampleExplicitLod => Some(Op::ImageSampleExplicitLod),
            _ => None,
        };
        if let Some(dense) = dense {
            // The status comes first, and says that the texel is there.
            let texel = self.image(dense, self.types.part(result, &[1])?.0, words)?;
            return Some([vec![self.builder.constant(1u32)], texel].concat());
        }
        let (filter, extra_role) = match op {
            Op::ImageSparseTexelsResident => return Some(self.registers(words[0])),
            Op::ImageSampleImplicitLod => (Filter::ImplicitLevel, None),
            Op::ImageSampleExplicitLod => (Filter::ExplicitLevel, None),
            Op::ImageSampleDrefImplicitLod => (Filter::ImplicitLevel, Some(role::COMPARE)),
            Op::ImageSampleDrefExplicitLod => (Filter::ExplicitLevel, Some(role::COMPARE)),
            Op::ImageGather => (Filter::Gather, Some(role::CHANNEL)),
            Op::ImageDrefGather => (Filter::Gather, Some(role::COMPARE)),
            Op::ImageFetch | Op::ImageRead => {
                let texel = self.texel(words[0], words[1], &words[2..]);
                return Some(
                    types.into_iter().zip(0..).map(|(ty, at)| self.builder.load(texel, at * CELL, ty)).collect(),
                );
            }
            Op::ImageTexelPointer => {
                let [image, coordinates] = [words[0], words[1]].map(|id| self.registers(id));
                return Some(vec![self.builder.texel(image[0], &coordinates, self.scalar(words[2]))]);
            }
            // Drivers give the size of the first level where none is named.
            Op::ImageQuerySize | Op::ImageQuerySizeLod => return Some(self.opaque(Op::ImageQuerySize, words, result)),
            Op::ImageQueryLod | Op::ImageQueryLevels | Op::ImageQuerySamples => {
                return Some(self.opaque(op, words, result));
            }
            _ if format!("{op:?}").starts_with("RayQuery") => return Some(self.query_step(op, words, &types)),
            _ => return None,
        };
        let resources = self.checked(words[0]);
        let required: Vec<_> =
            [role::COORDINATES].into_iter().chain(extra_role).zip(words[1..].iter().copied()).collect();
        let optional = optional_operands(&words[1 + required.len()..]);
        let mut all: Vec<_> = operands(role::TEXTURE, &resources, POINTER).collect();
        for (role, id) in required.into_iter().chain(optional) {
            all.extend(operands(role, &self.value(id).registers, self.component_type(id)));
        }
        Some(self.builder.filter(filter, all, &types))
    }

    fn texel(&mut self, image: Id, coordinates: Id, optional: &[u32]) -> Register {
        let mut coordinates = self.registers(coordinates);
        let mut level = Register::ZERO;
        for (role, id) in optional_operands(optional) {
            if role == role::LEVEL {
                level = self.scalar(id);
            } else {
                for (coordinate, offset) in coordinates.iter_mut().zip(self.registers(id)) {
                    *coordinate = self.builder.binary(Add, INT, *coordinate, offset);
                }
            }
        }
        let image = self.checked(image)[0];
        self.builder.texel(image, &coordinates, level)
    }

    pub(super) fn write_texel(&mut self, image: Id, coordinates: Id, value: Id, optional: &[u32]) {
        let texel = self.texel(image, coordinates, optional);
        for (component, at) in self.registers(value).into_iter().zip(0..) {
            self.builder.store(texel, at * CELL, component, self.component_type(value));
        }
    }

    fn opaque_operands(&self, ids: &[Id]) -> Vec<Operand> {
        let parts =
            ids.iter().zip(0..).map(|(&id, at)| operands(4 * at, &self.value(id).registers, self.component_type(id)));
        parts.flatten().collect()
    }

    pub(super) fn opaque(&mut self, op: Op, ids: &[Id], result: Id) -> Vec<Register> {
        self.builder.opaque(op as u64, self.opaque_operands(ids), &self.types.scalars(result))
    }

    pub(super) fn query_step(&mut self, op: Op, ids: &[Id], results: &[Scalar]) -> Vec<Register> {
        let step = QueryStep {
            operands: self.opaque_operands(&ids[1..]),
            starts: op == Op::RayQueryInitializeKHR,
            changes: results.is_empty() || op == Op::RayQueryProceedKHR,
        };
        self.builder.query_step(op as u64, self.scalar(ids[0]), step, results)
    }
}
