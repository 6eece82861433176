//! Loops that stay loops.
//!
//! The body is read before its back edge is known. So the header first gets a parameter for every variable that the loop
//! *may* write, and afterwards those whose next value is their own are dropped again:
//!
//! ```text
//! loop header(i, x) from (0, a) { ... jump header(i + 1, x) }    becomes    loop header(i) from (0) { ... }
//! ```
//!
//! with `a` in place of `x`. An aggregate that is taken apart at labels gets a parameter for each *leaf*.

use super::join::split_count;
use super::{Destination, Exit, Flow, Rebuilder, SsaVariable};
use crate::error::Result;
use hlslc_ir::{ConstructId, ConstructKind, Hint, InstId, LabelId, Op, RegionId, Terminator, TypeId, Value, Values};

/// A source loop.
#[derive(Clone, Copy)]
pub struct Loop {
    pub inst: InstId,
    pub header: LabelId,
    pub body: RegionId,
    pub next: LabelId,
    pub continuing: RegionId,
    pub merge: LabelId,
    pub hint: Hint,
}

/// The header of an output loop. It carries the source header's own parameters, and then `variables`.
#[derive(Default)]
struct Header {
    variables: Vec<SsaVariable>,
    /// The type of each value that is carried.
    types: Vec<TypeId>,
    /// One for each leaf of those values.
    parameters: Vec<InstId>,
    /// What each parameter is in the first iteration.
    first: Vec<Value>,
}

impl Rebuilder<'_, '_> {
    #[inline(never)]
    pub(super) fn repeat(&mut self, inst: InstId) -> Result<Flow> {
        let construct = self.frame.source.construct(inst);
        let ConstructKind::Loop { header, body, next, continuing } = construct.kind else { unreachable!("not a loop") };
        let source = Loop { inst, header, body, next, continuing, merge: construct.merge, hint: construct.hint };
        match self.try_unrolling(&source)? {
            Some(flow) => Ok(flow),
            None => self.rebuild_loop(&source),
        }
    }

    #[inline(never)]
    fn rebuild_loop(&mut self, source: &Loop) -> Result<Flow> {
        self.open_join_point(Destination::Label(source.merge));
        let mut header = self.header_of(source);
        let visibility = self.folder.visibility();
        header.parameters =
            header.first.iter().map(|&first| self.folder.parameter(self.folder.type_of(first))).collect();

        self.open_join_point(Destination::Label(source.next));
        let (body, ()) = self.nested(|this| {
            this.enter_iteration(source, &header);
            let exit = this.region(source.body)?;
            this.leave(exit);
            Ok(())
        })?;
        let next_point = self.close_join_point();
        let next = self.new_label();
        let (continuing, back_edge) = self.nested(|this| {
            if next_point.edges.is_empty() {
                return Ok(None);
            }
            // The aggregates that `body` built from the parameters are not visible here.
            this.enter_iteration(source, &header);
            let results = this.joins.join(&mut this.folder, &mut this.definitions, next, &next_point.edges);
            this.bind_label(source.next, &results);
            let exit = this.region(source.continuing)?;
            Ok(this.back_edge_arguments(source, &header, exit))
        })?;
        self.folder.hide_since(visibility);

        let merge_point = self.close_join_point();
        let back_edge = self.drop_unchanging(&mut header, back_edge);
        if next_point.edges.is_empty() {
            return Ok(self.finish_construct(ConstructKind::Scope { body }, Hint::None, &[], &merge_point));
        }
        let label = self.new_label();
        let function = &mut self.folder.out.function;
        function.labels[label].parameters = header.parameters.into();
        if let Some(arguments) = back_edge {
            function.regions[continuing].terminator = Terminator::Jump(label, function.add_list(&arguments));
        }
        let kind = ConstructKind::Loop { header: label, body, next, continuing };
        Ok(self.finish_construct(kind, source.hint, &header.first, &merge_point))
    }

    /// A header that has no parameters yet.
    fn header_of(&mut self, source: &Loop) -> Header {
        let mut carried = self.values_of(self.frame.source.operands(source.inst));
        let mut header = Header { variables: self.changing_variables(source.inst), ..Header::default() };
        carried.extend(header.variables.iter().map(|&variable| self.definitions.get(variable)));
        for value in carried {
            header.types.push(self.folder.type_of(value));
            self.add_leaves(value, &mut header.first);
        }
        header
    }

    /// The promoted variables that a loop may write, each once. The memory that it may write gets a new version, and so
    /// does all shared memory, since a loop may be waiting for it to change.
    fn changing_variables(&mut self, inst: InstId) -> Vec<SsaVariable> {
        let construct = ConstructId::from_u32(self.frame.source.insts[inst].immediate);
        let mut variables = SsaVariable::SHARED_MEMORY.to_vec();
        for root in self.shared.usage.written_in(self.frame.id, construct) {
            let pointer = self.value(root);
            self.memory().add_variables_behind(pointer, &mut variables);
        }
        let version = self.folder.new_version();
        variables.retain(|&variable| {
            let value = self.definitions.get(variable);
            let is_repeat = self.definitions.is_set_at_this_level(variable);
            let is_memory = self.folder.type_of(value) == TypeId::VOID;
            self.definitions.set(variable, if is_memory { version } else { value });
            !is_repeat && !is_memory
        });
        variables
    }

    /// Binds the source header's parameters, and sets the variables, to the output header's parameters.
    fn enter_iteration(&mut self, source: &Loop, header: &Header) {
        let mut leaves = header.parameters.iter().copied().zip(header.first.iter().copied());
        let values: Values = header.types.iter().map(|&ty| self.assemble(ty, &mut leaves)).collect();
        let (own, of_variables) = values.split_at(values.len() - header.variables.len());
        self.bind_label(source.header, own);
        for (&variable, &value) in header.variables.iter().zip(of_variables) {
            self.definitions.set(variable, value);
        }
    }

    /// `None` if control never goes round again.
    fn back_edge_arguments(&mut self, source: &Loop, header: &Header, exit: Exit) -> Option<Vec<Value>> {
        if exit.destination != Destination::Label(source.header) {
            return None;
        }
        let mut leaves = Vec::with_capacity(header.first.len());
        for argument in exit.arguments {
            self.add_leaves(argument, &mut leaves);
        }
        for &variable in &header.variables {
            self.add_leaves(self.definitions.get(variable), &mut leaves);
        }
        Some(leaves)
    }

    fn add_leaves(&mut self, value: Value, leaves: &mut Vec<Value>) {
        let ty = self.folder.type_of(value);
        if split_count(&mut self.folder, ty).is_none() {
            return leaves.push(value);
        }
        for element in self.folder.elements(value) {
            self.add_leaves(element, leaves);
        }
    }

    /// The reverse of `add_leaves`, from parameters and their first values.
    fn assemble(&mut self, ty: TypeId, leaves: &mut impl Iterator<Item = (InstId, Value)>) -> Value {
        let Some(count) = split_count(&mut self.folder, ty) else {
            let (parameter, first) = leaves.next().expect("each leaf has a parameter");
            let is_non_uniform = self.folder.matching::<1>(Op::NonUniform, first).is_some();
            return if is_non_uniform { self.folder.mark(Op::NonUniform, parameter.into()) } else { parameter.into() };
        };
        let elements: Values =
            (0..count).map(|at| self.assemble(self.folder.types().element(ty, at), leaves)).collect();
        self.folder.construct(ty, &elements)
    }

    /// Replaces each parameter that only ever has its first value by that value, and gives the arguments that are left.
    fn drop_unchanging(&mut self, header: &mut Header, back_edge: Option<Vec<Value>>) -> Option<Vec<Value>> {
        let goes_round = back_edge.is_some();
        let next_values = back_edge.unwrap_or_else(|| header.first.clone());
        let parameters = std::mem::take(&mut header.parameters);
        let first_values = std::mem::take(&mut header.first);
        let mut kept = Vec::new();
        for ((parameter, first), next) in parameters.into_iter().zip(first_values).zip(next_values) {
            let resolved = self.joins.replacements.resolve(next);
            if resolved == parameter.into() || resolved == first || self.folder.is_undefined(resolved) {
                self.joins.replacements.add(parameter, first);
            } else {
                header.parameters.push(parameter);
                header.first.push(first);
                kept.push(next);
            }
        }
        goes_round.then_some(kept)
    }
}
