//! From tokens to a checked program, going on from the work of earlier compilations where there is any.

use hlslc_preprocess::Preprocessed;
use hlslc_sema::Program;
use hlslc_source::{Code, Interner};
use hlslc_syntax::{Tree, Unit};

use crate::prefix::{CacheView, Front, Plan, Prefixes, Snapshot};
use crate::session::{Reported, Session, Size};
use crate::{Analysis, Emit, Options, Output};

pub(crate) struct Frontend<'a> {
    checks: hlslc_sema::Options,
    /// What earlier compilations left.
    cache: Option<CacheView<'a>>,
}

impl<'a> Frontend<'a> {
    pub fn new(options: &Options, prefixes: Option<&'a Prefixes>) -> Self {
        let checks = options.for_sema();
        let is_checked = matches!(options.emit, Emit::Object | Emit::Ir | Emit::Analysis);
        let cache = prefixes.filter(|_| is_checked).map(|prefixes| prefixes.view(&checks));
        Self { checks, cache }
    }

    /// The names that the compilation must start with.
    pub fn names(&self) -> Interner {
        self.cache.as_ref().map_or_else(Interner::new, CacheView::names)
    }

    /// Parses all of `input`. The declarations that it shares with other compilations come back checked too.
    pub fn parse(&mut self, session: &mut Session, mut input: Preprocessed) -> Result<(Front, Size), Reported> {
        hlslc_syntax::close_braces(&mut input, &session.output.sources, &mut session.output.diagnostics);
        let mut front = self.shared_prefix(session, &input)?;
        let shared = front.unit.position();
        let size = parse_until(session, &mut front.unit, &input, input.tokens.len());
        if let Some(cache) = &mut self.cache {
            cache.remember(input, shared, &front.unit, &session.names);
        }
        Ok((front, size))
    }

    /// Checks the declarations that are not checked yet. The caller provides a stack that is large enough.
    pub fn check(&self, session: &mut Session, Front { mut unit, checked }: Front) -> (Program, Tree) {
        let program = checked.finish(unit.decls, self.sema_inputs(session, &mut unit.tree));
        session.end_stage("check", Code::Declaration);
        (program, unit.tree)
    }

    /// Fills in [`Output::analysis`], whatever is wrong with the shader.
    pub fn analyze(&mut self, session: &mut Session, mut input: Preprocessed) -> Result<(), Reported> {
        let records = std::mem::take(&mut input.records);
        // Input that was cut short is checked for the sake of its names, but what is wrong with it would only mislead.
        let trusted = if input.aborted { session.output.diagnostics.len() } else { usize::MAX };
        let (front, size) = self.parse(session, input)?;
        let (program, tree) = session.on_stack_for(size, |session| {
            let (program, tree) = self.check(session, front);
            session.lint(&program, None);
            Ok((program, tree))
        })?;
        session.output.diagnostics.truncate(trusted);
        let names = std::mem::replace(&mut session.names, Interner::new());
        session.output.analysis = Some(Box::new(Analysis { records, tree, program, names }));
        Ok(())
    }

    /// The parser and the checker after the tokens, if any, that `input` has in common with earlier compilations.
    fn shared_prefix(&mut self, session: &mut Session, input: &Preprocessed) -> Result<Front, Reported> {
        let plan = self.cache.as_ref().map_or_else(Plan::default, |cache| cache.plan(input));
        let earlier = session.output.diagnostics.len();
        let front = match plan.snapshot() {
            Some(snapshot) => {
                let front = snapshot.restore(&mut session.output);
                session.end_stage("resume", Code::Declaration);
                front
            }
            None => Front::new(),
        };
        let Some(length) = plan.split else { return Ok(front) };

        let Front { mut unit, checked } = front;
        let size = parse_until(session, &mut unit, input, length);
        let checked = session
            .on_stack_for(size, |session| Ok(checked.advance(unit.decls, self.sema_inputs(session, &mut unit.tree))))?;
        session.end_stage("check", Code::Declaration);
        let front = Front { unit, checked };
        if let Some(cache) = &mut self.cache
            && let Some(snapshot) = Snapshot::new(&front, &session.output, earlier)
        {
            cache.save(snapshot, input, &session.names);
        }
        Ok(front)
    }

    fn sema_inputs<'b>(&'b self, session: &'b mut Session, tree: &'b mut Tree) -> hlslc_sema::Inputs<'b> {
        let Output { sources, diagnostics, .. } = &mut session.output;
        hlslc_sema::Inputs { options: &self.checks, tree, sources, names: &mut session.names, diagnostics }
    }
}

/// Goes on parsing up to the token at `end`.
fn parse_until(session: &mut Session, unit: &mut Unit, input: &Preprocessed, end: usize) -> Size {
    let Options { language, has_16_bit_types, .. } = *session.options;
    let options = hlslc_syntax::Options { language, has_16_bit_types };
    unit.parse(input, end, options, &mut session.names, &mut session.output.diagnostics);
    session.end_stage("parse", Code::Syntax);
    Size { depth: unit.depth, tokens: end }
}
