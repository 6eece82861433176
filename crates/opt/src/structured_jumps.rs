//! Leaves only the jumps that SPIR-V's structured control flow has.
//!
//! A `Scope` becomes a switch with one case. A jump out of more than the innermost loop or switch goes to that
//! construct's merge with a flag, and a branch after the construct takes it further:
//!
//! ```text
//! scope {                                  switch 0 default {
//!   loop {                                   loop {
//!     if a { jump done(1) }         =>         if a { jump exit(1, true) }
//!     if b { jump exit() }                     if b { jump exit(undefined, false) }
//!   } exit()                                 } exit(x, leaves)
//!   jump done(2)                             if leaves { jump done(x) }
//! } done(result)                             jump done(2)
//!                                          } done(result)
//! ```
//!
//! The new jump may be too far in its turn, and is then sent through the next construct in the same way.

use cranelift_entity::{EntitySet, SecondaryMap};
use hlslc_ir::{
    Builder, Case, ConstructKind, Function, Hint, InstId, LabelId, List, Op, RegionId, Terminator, TypeId, Value,
    Values,
};

pub fn legalize(builder: &mut Builder) {
    let mut exits = Exits { builder, outer: EntitySet::new(), jumps: SecondaryMap::new(), escapes: Vec::new() };
    exits.region(Function::BODY, Reach::default());
}

/// The labels of loops and switches that a region may jump to.
#[derive(Clone, Copy, Default)]
struct Reach {
    innermost: Option<LabelId>,
    /// The innermost loop's merge and next.
    looping: Option<[LabelId; 2]>,
}

/// One place that control goes to by way of a construct's merge, and its share of the merge's parameters.
struct Route {
    goal: LabelId,
    types: Vec<TypeId>,
    /// Whether a bool follows those, which says that this route is taken.
    has_flag: bool,
}

struct Exits<'a, 'm> {
    builder: &'a mut Builder<'m>,
    /// The labels that can be jumped to from several levels in.
    outer: EntitySet<LabelId>,
    /// The regions that end in an allowed jump to each of those.
    jumps: SecondaryMap<LabelId, Vec<RegionId>>,
    /// The regions in the innermost loop or switch that jump too far, with their goals.
    escapes: Vec<(RegionId, LabelId)>,
}

impl Exits<'_, '_> {
    fn region(&mut self, region: RegionId, reach: Reach) {
        for inst in std::mem::take(&mut self.builder.function.regions[region].insts) {
            self.builder.function.regions[region].insts.push(inst);
            if self.builder.function.insts[inst].op == Op::Control {
                self.control(region, inst, reach);
            }
        }
        if let Terminator::Jump(label, _) = self.builder.function.regions[region].terminator
            && self.outer.contains(label)
        {
            if reach.innermost == Some(label) || reach.looping.is_some_and(|labels| labels.contains(&label)) {
                self.jumps[label].push(region);
            } else {
                self.escapes.push((region, label));
            }
        }
    }

    fn control(&mut self, region: RegionId, inst: InstId, reach: Reach) {
        let construct = self.builder.function.construct(inst);
        let merge = construct.merge;
        let regions = construct.kind.regions();
        let looping = match construct.kind {
            ConstructKind::If { .. } => {
                for arm in regions {
                    self.region(arm, reach);
                }
                return;
            }
            ConstructKind::Loop { next, .. } => {
                self.outer.insert(next);
                Some([merge, next])
            }
            ConstructKind::Switch { .. } => reach.looping,
            ConstructKind::Scope { body } => {
                self.make_switch(inst, body);
                reach.looping
            }
        };
        self.outer.insert(merge);
        let first_escape = self.escapes.len();
        for inner in regions {
            self.region(inner, Reach { innermost: Some(merge), looping });
        }
        if self.escapes.len() > first_escape {
            let escapes = self.escapes.split_off(first_escape);
            self.reroute(region, merge, &escapes, reach);
        }
    }

    fn make_switch(&mut self, inst: InstId, body: RegionId) {
        let label = self.builder.new_label(&[]);
        let selector = self.builder.u32(0);
        let case = Case { values: Default::default(), is_default: true, label, arguments: List::default(), body };
        let function = &mut self.builder.function;
        function.insts[inst].operands = function.add_list(&[selector]);
        function.construct_mut(inst).kind = ConstructKind::Switch { cases: vec![case] };
    }

    /// Sends `escapes` through `merge`, whose construct is at the end of `region`.
    fn reroute(&mut self, region: RegionId, merge: LabelId, escapes: &[(RegionId, LabelId)], reach: Reach) {
        let direct = std::mem::take(&mut self.jumps[merge]);
        let mut goals: Vec<LabelId> = escapes.iter().map(|&(_, goal)| goal).collect();
        goals.sort_unstable_by_key(|goal| goal.as_u32());
        goals.dedup();
        let mut routes = vec![Route { goal: merge, types: self.types_of(merge), has_flag: false }];
        for (at, &goal) in goals.iter().enumerate() {
            // The only route that is left needs no flag.
            let has_flag = !direct.is_empty() || at + 1 < goals.len();
            routes.push(Route { goal, types: self.types_of(goal), has_flag });
        }
        for (from, goal) in direct.iter().map(|&from| (from, merge)).chain(escapes.iter().copied()) {
            self.builder.region = from;
            self.jump_through(merge, goal, &routes);
        }
        for route in &routes[1..] {
            let arguments: Values = route.types.iter().map(|&ty| self.add_parameter(merge, ty)).collect();
            self.builder.region = region;
            if !route.has_flag {
                self.builder.jump(route.goal, &arguments);
                return;
            }
            let flag = self.add_parameter(merge, TypeId::BOOL);
            let after = self.builder.new_label(&[]);
            let then = self.builder.arm(route.goal, |_| arguments);
            let otherwise = self.builder.arm(after, |_| Values::new());
            self.builder.control(ConstructKind::If { then, otherwise }, after, Hint::None, &[flag]);
            self.region(then, reach);
        }
    }

    /// Makes the current region, which jumps to `goal`, jump to `merge`.
    fn jump_through(&mut self, merge: LabelId, goal: LabelId, routes: &[Route]) {
        let Builder { module, function, region, .. } = &mut *self.builder;
        let Terminator::Jump(_, own) = function.regions[*region].terminator else { unreachable!("it has a goal") };
        let mut arguments = Vec::new();
        for route in routes {
            if route.goal == goal {
                arguments.extend_from_slice(function.list(own));
            } else {
                arguments.extend(route.types.iter().map(|&ty| module.constants.undefined(ty)));
            }
            if route.has_flag {
                arguments.push(module.constants.bool(route.goal == goal));
            }
        }
        self.builder.jump(merge, &arguments);
    }

    fn types_of(&self, label: LabelId) -> Vec<TypeId> {
        self.builder.parameters(label).into_iter().map(|parameter| self.builder.type_of(parameter)).collect()
    }

    fn add_parameter(&mut self, label: LabelId, ty: TypeId) -> Value {
        let parameter = self.builder.parameter(ty);
        self.builder.function.labels[label].parameters.push(parameter);
        parameter.into()
    }
}
