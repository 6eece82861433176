//! Runs only the front end on the jobs of a plan.

use std::sync::{Mutex, PoisonError};

use hlslc::{Command, Compiler, Disk, IncludeResolver};
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::plan::{Job, Plan};
use crate::report::{Counts, Message, Problems};
use crate::{Build, Error, Report, thread_pool};

pub(crate) fn run(build: &Build, plan: &Plan) -> Result<Report, Error> {
    let compiler = Compiler::new(Disk(&plan.root));
    let tally = Mutex::new((Counts::default(), Problems::default()));
    let check = |job: Job| {
        let (command, _) = Command::parse_check(&plan.manifest.arguments(&job.variant)).map_err(Error::Other)?;
        let text = compiler.load(job.source).ok_or_else(|| Error::Other(format!("cannot read '{}'", job.source)))?;
        let output = compiler.compile(job.source, text, &command.options);
        let messages = Message::all(&command, &output, build.terminal);
        let (counts, problems) = &mut *tally.lock().unwrap_or_else(PoisonError::into_inner);
        *if output.succeeded() { &mut counts.compiled } else { &mut counts.failed } += 1;
        problems.add(&job, &messages, build.names_per_problem);
        Ok(())
    };
    thread_pool(build.jobs)?.install(|| plan.chosen_jobs().par_bridge().try_for_each(check))?;
    let (counts, problems) = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Report { counts, problems: problems.finish(), ..Report::new(plan) })
}
