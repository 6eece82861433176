//! Rules about whole declarations, checked on the typed tree once it is complete.

mod body;
mod entry_point;
mod global;
mod long_vectors;
mod node;
mod parameters;
mod payload;

use crate::error::Error;
use crate::*;
use hlslc_source::{Interner, Span};

/// What every rule reads, and where it reports.
struct Rules<'a> {
    program: &'a Program,
    options: &'a Options,
    names: &'a Interner,
    errors: Vec<(Span, Error)>,
}

pub(crate) fn check(program: &Program, options: &Options, names: &Interner) -> Vec<(Span, Error)> {
    let mut rules = Rules { program, options, names, errors: Vec::new() };
    for (id, function) in program.functions.iter().filter(|(_, function)| !function.is_library) {
        entry_point::check(&mut rules, function, program.roots.contains(&id));
    }
    if options.profile.stage.is_none() && options.target == hlslc_ir::Target::Dxil {
        entry_point::check_overloads(&mut rules);
    }
    if rules.errors.is_empty() {
        entry_point::check_names(&mut rules);
        for function in program.functions.values().filter(|function| !function.is_library) {
            body::check(&mut rules, function);
        }
    }
    global::check(&mut rules);
    long_vectors::check(&mut rules);
    payload::check(&mut rules);
    rules.errors
}

impl<'a> Rules<'a> {
    fn report(&mut self, span: Span, error: Error) {
        self.errors.push((span, error));
    }

    /// Reports `rule`, a sentence about `subject`, unless it `holds`.
    fn require(&mut self, holds: bool, span: Span, subject: &'static str, rule: &'static str) -> bool {
        if !holds {
            self.report(span, Error::Rule(subject, rule));
        }
        holds
    }

    fn text(&self, attributes: &Attributes, kind: AttributeKind) -> Option<&'a str> {
        Some(self.names.name(attributes.get(kind)?.text(0)?))
    }

    fn parameters(&self, function: &'a Function) -> impl Iterator<Item = &'a Variable> + Clone + use<'a> {
        let variables = &self.program.variables;
        function.written_parameters().iter().map(move |&id| &variables[id])
    }

    fn object(&self, ty: TypeId) -> Option<Object> {
        match self.program.types[ty] {
            Type::Object(object) => Some(object),
            _ => None,
        }
    }
}
