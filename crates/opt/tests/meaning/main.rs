//! Random programs must leave the same values in their buffers before and after the optimiser, and what comes out
//! must be what the crate promises each target.

#[path = "../common/mod.rs"]
mod common;
mod generator;
mod interpreter;

use common::{FOR_SCALAR, FOR_STRUCTURED};
use hlslc_ir::{ConstructKind, Function, LabelId, Module, Op, RegionId, Terminator, Type};
use hlslc_opt::{Options, TargetDescription, finish, optimize};
use hlslc_source::Interner;

/// `OPT_SEEDS=1000..50000` runs other programs.
fn seeds() -> std::ops::Range<u64> {
    let range = std::env::var("OPT_SEEDS").unwrap_or("0..200".into());
    let (start, end) = range.split_once("..").expect("a range");
    start.parse().expect("a number")..end.parse().expect("a number")
}

#[test]
fn optimised_programs_compute_what_their_sources_do() {
    for seed in seeds() {
        let source = generator::program(seed);
        let expected: Vec<_> = (0..3).map(|inputs| interpreter::run(&source, inputs)).collect();
        for options in [FOR_STRUCTURED, FOR_SCALAR, Options { optimize: false, ..FOR_STRUCTURED }] {
            let mut module = source.clone();
            let checked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                optimize(&mut module, &options, &mut Vec::new())
                    .and_then(|()| finish(&mut module, &options))
                    .expect("it compiles");
                let function = &module.functions[module.entry_points[0].function];
                Form { module: &module, function, target: options.target }.region(Function::BODY, &[], &[]);
                assert_eq!((0..3).map(|inputs| interpreter::run(&module, inputs)).collect::<Vec<_>>(), expected);
            }));
            let names = Interner::new();
            assert!(
                checked.is_ok(),
                "seed {seed}, {options:?}\n{}\n{}",
                source.display(&names),
                module.display(&names)
            );
        }
    }
}

struct Form<'a> {
    module: &'a Module,
    function: &'a Function,
    target: &'a TargetDescription,
}

impl Form<'_> {
    /// `exits` are the labels of the innermost `If` or `Switch` and the innermost switch's merge; `looping` are the
    /// innermost loop's.
    fn region(&self, id: RegionId, exits: &[LabelId], looping: &[LabelId]) {
        let (function, region) = (self.function, &self.function.regions[id]);
        for &inst in &region.insts {
            let (op, ty) = (function.insts[inst].op, self.module.types[function.insts[inst].ty]);
            assert!(op != Op::Call && (op != Op::Variable || id == Function::BODY));
            assert!(op != Op::Select || matches!(ty, Type::Scalar(_) | Type::Vector(..)));
            if !self.target.has_vectors && (op.is_component_wise() || matches!(op, Op::Select | Op::ExtractDynamic)) {
                assert!(op != Op::ExtractDynamic && matches!(ty, Type::Scalar(_)), "{inst} is not scalar");
            }
            if op == Op::Control {
                self.control(function.construct(inst), exits, looping);
            }
        }
        if let Terminator::Jump(label, _) = region.terminator
            && !self.target.has_far_jumps
        {
            assert!(exits.contains(&label) || looping.contains(&label), "{id} jumps too far");
        }
    }

    fn control(&self, construct: &hlslc_ir::Construct, exits: &[LabelId], looping: &[LabelId]) {
        for &parameter in &self.function.labels[construct.merge].parameters {
            let ty = self.module.types[self.function.insts[parameter].ty];
            assert!(!matches!(ty, Type::Resource(_)) && (self.target.has_vectors || matches!(ty, Type::Scalar(_))));
        }
        let (exits, looping) = match &construct.kind {
            ConstructKind::If { .. } => ([exits, &[construct.merge]].concat(), looping.to_vec()),
            &ConstructKind::Loop { header, next, .. } => (Vec::new(), vec![header, next, construct.merge]),
            ConstructKind::Switch { cases } => {
                (cases.iter().map(|case| case.label).chain([construct.merge]).collect(), looping.to_vec())
            }
            ConstructKind::Scope { .. } => {
                assert!(self.target.has_far_jumps);
                (Vec::new(), Vec::new())
            }
        };
        construct.kind.regions().into_iter().for_each(|region| self.region(region, &exits, &looping));
    }
}
