//! Builds vectors of more than four components, and takes them apart.
//!
//! Such a vector is one LLVM value. The optimiser writes a changed or a cut vector as a `Construct` of all its
//! components, so the instruction that does the same at once is found again here:
//!
//! ```text
//! construct(x, x, x, x, x)                    insertelement, then shufflevector
//! construct(v[2], v[3], v[4], v[5], w[0])     shufflevector v, w
//! construct(v[0], v[1], x, v[3], v[4])        insertelement v, x
//! ```

use super::code::Code;
use super::instruction::Instruction;
use super::values::value_type;
use hlslc_bitcode::Value;
use hlslc_ir::{self as ir, Op, Scalar};
use smallvec::SmallVec;

/// A component at a constant index, or at one that is computed.
pub fn extract(code: &mut Code, inst: &Instruction) -> Value {
    let index = match inst.op {
        Op::ExtractDynamic => code.convert(inst.value(1), inst.operand_scalar(1), Scalar::U32),
        _ => code.llvm.i32(inst.immediate),
    };
    code.llvm.extract_element(inst.value(0), index)
}

pub fn construct(code: &mut Code, inst: &Instruction) -> Value {
    let ty = value_type(&inst.module.types, &mut code.llvm, inst.ty);
    let components = inst.all_scalars();
    let undefined = code.llvm.undef(ty);
    if !code.llvm.is_constant(components[0]) && components.iter().all(|&component| component == components[0]) {
        let first = code.llvm.i32(0);
        let vector = code.llvm.insert_element(undefined, components[0], first);
        return code.llvm.shuffle_vector(vector, undefined, &vec![0; components.len()]);
    }

    let Shuffle { sources, picks } = Shuffle::of(code, inst);
    let is_in_place = |(pick, at): (&Option<u32>, u32)| pick.is_none_or(|pick| pick == at);
    let mut vector = match sources[..] {
        [] => {
            let filler = code.llvm.zero(code.llvm.types.scalar(ty));
            let constants = components.iter().map(|&it| if code.llvm.is_constant(it) { it } else { filler });
            code.llvm.aggregate(ty, &constants.collect::<Vec<_>>())
        }
        [only] if code.llvm.type_of(only) == ty && picks.iter().zip(0..).all(is_in_place) => only,
        [first, ..] => {
            let picks: Vec<_> = picks.iter().map(|pick| pick.unwrap_or(0)).collect();
            code.llvm.shuffle_vector(first, sources[sources.len() - 1], &picks)
        }
    };
    for ((&component, pick), at) in components.iter().zip(&picks).zip(0..) {
        let is_there = pick.is_some() || sources.is_empty() && code.llvm.is_constant(component);
        if !is_there {
            let at = code.llvm.i32(at);
            vector = code.llvm.insert_element(vector, component, at);
        }
    }
    vector
}

/// The components of a `Construct` that one `shufflevector` can give.
struct Shuffle {
    /// At most two long vectors, of one type.
    sources: SmallVec<[Value; 2]>,
    /// For each component, where it is in those. The second's are numbered after the first's.
    picks: Vec<Option<u32>>,
}

impl Shuffle {
    fn of(code: &Code, inst: &Instruction) -> Self {
        let mut shuffle = Self { sources: SmallVec::new(), picks: Vec::with_capacity(inst.operands.len()) };
        for &component in inst.operands {
            let pick = shuffle.pick(code, inst, component);
            shuffle.picks.push(pick);
        }
        shuffle
    }

    fn pick(&mut self, code: &Code, inst: &Instruction, component: ir::Value) -> Option<u32> {
        let extraction = inst.function.definition(component).filter(|it| it.op == Op::Extract)?;
        let source = inst.function.list(extraction.operands)[0];
        let ir::Type::Vector(_, length @ 5..) = inst.module.types[inst.module.type_of(inst.function, source)] else {
            return None;
        };
        let source = inst.scalars_of(source)[0];
        let has_room = match self.sources[..] {
            [] => true,
            [first] => first != source && code.llvm.type_of(first) == code.llvm.type_of(source),
            _ => false,
        };
        if has_room {
            self.sources.push(source);
        }
        let place = self.sources.iter().position(|&known| known == source)?;
        Some(place as u32 * u32::from(length) + extraction.immediate)
    }
}
