//! Does one job: finds its result in the cache or compiles it, and writes its outputs.
//!
//! The cache is asked twice. A job's arguments lead to an index of the files that earlier compilations looked at, each
//! with its result. Failing that, the job is preprocessed, and the tokens that it reaches may lead to the
//! result of another job, or of this one before an edit to code that it does not reach.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use hlslc::{Command, Compiler, IncludeResolver, Options, SourceText, Tokens};
use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::checked::CheckedCode;
use crate::key::Key;
use crate::outputs::OutputFolder;
use crate::plan::{Job, Plan};
use crate::report::{Counts, Message, Problem, Problems};
use crate::sources::{Dependencies, Reader, Sources};
use crate::{Build, Error};

/// How many versions of its files an index remembers, for switching between branches.
const VERSIONS: usize = 8;

/// The newest is first.
type Index = Vec<(Dependencies, Key)>;

/// What a compilation gave besides its object.
#[derive(Serialize, Deserialize)]
struct Details {
    messages: Vec<Message>,
    reflection: Option<String>,
}

type Compiled = (Details, Vec<u8>);

enum Outcome {
    Cached(Compiled),
    Shared(Compiled),
    Compiled(Compiled),
    Failed(Vec<Message>),
}

pub(crate) struct Worker<'a> {
    build: &'a Build,
    plan: &'a Plan,
    sources: &'a Sources<'a>,
    cache: &'a Cache,
    outputs: &'a OutputFolder<'a>,
    compiler: Compiler<fn(&str) -> Option<SourceText>>,
    in_flight: InFlight,
    tally: Mutex<(Counts, Problems)>,
}

impl<'a> Worker<'a> {
    pub fn new(
        build: &'a Build,
        plan: &'a Plan,
        sources: &'a Sources,
        cache: &'a Cache,
        outputs: &'a OutputFolder,
    ) -> Self {
        let folder = build.cache.clone().unwrap_or_else(|| outputs.default_cache());
        Self {
            build,
            plan,
            sources,
            cache,
            outputs,
            compiler: Compiler::with_store(hlslc::no_includes, CheckedCode::in_cache(&folder)),
            in_flight: InFlight::default(),
            tally: Mutex::default(),
        }
    }

    pub fn run(&self, job: &Job) -> Result<(), Error> {
        let outcome = self.obtain(job)?;
        let mut written = 0;
        let messages = match &outcome {
            Outcome::Cached((details, object))
            | Outcome::Shared((details, object))
            | Outcome::Compiled((details, object)) => {
                written += u64::from(self.outputs.write(&job.output, object)?);
                if let Some(json) = &details.reflection {
                    written += u64::from(self.outputs.write(&job.reflection_output(), json.as_bytes())?);
                }
                &details.messages
            }
            Outcome::Failed(messages) => messages,
        };
        let (counts, problems) = &mut *lock(&self.tally);
        counts.written += written;
        *match outcome {
            Outcome::Cached(_) => &mut counts.cached,
            Outcome::Shared(_) => &mut counts.shared,
            Outcome::Compiled(_) => &mut counts.compiled,
            Outcome::Failed(_) => &mut counts.failed,
        } += 1;
        problems.add(job, messages, self.build.names_per_problem);
        Ok(())
    }

    pub fn finish(self) -> (Counts, Vec<Problem>) {
        let (counts, problems) = self.tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        (counts, problems.finish())
    }

    fn obtain(&self, job: &Job) -> Result<Outcome, Error> {
        let arguments = self.plan.manifest.arguments(&job.variant);
        let key = self.key_of("index", job, &arguments);
        let mut index: Index = self.cache.get(key).map(|entry| entry.0).unwrap_or_default();
        let current = index.iter().find(|version| self.sources.are_as_in(&version.0));
        if let Some(compiled) = current.and_then(|version| self.cache.get(version.1)) {
            return Ok(Outcome::Cached(compiled));
        }
        let (outcome, version) = self.compile(job, &arguments, key)?;
        let is_own_result = version.as_ref().is_some_and(|new| index.iter().any(|old| old.1 == new.1));
        if let Some(version) = version {
            index.retain(|other| other.0 != version.0);
            index.insert(0, version);
            index.truncate(VERSIONS);
            self.cache.put(key, &index, &[]);
        }
        Ok(match outcome {
            // Its files have changed, but not in what it reaches.
            Outcome::Shared(compiled) if is_own_result => Outcome::Cached(compiled),
            other => other,
        })
    }

    fn key_of(&self, purpose: &str, job: &Job, arguments: &[String]) -> Key {
        Key::start(purpose).text(job.source).texts(arguments).number(self.plan.manifest.reflection.into()).finish()
    }

    /// Also gives the files that were looked at and the key of the result, unless it failed.
    fn compile(
        &self,
        job: &Job,
        arguments: &[String],
        own: Key,
    ) -> Result<(Outcome, Option<(Dependencies, Key)>), Error> {
        let mut command = Command::parse(arguments).map_err(Error::Other)?;
        command.options.listing = false;
        command.options.describe = self.plan.manifest.reflection;
        let unreadable = || Error::Other(format!("cannot read '{}'", self.sources.locate(job.source).display()));
        let reader = Reader::new(self.sources);
        let text = reader.load(job.source).ok_or_else(unreadable)?;

        let may_share = !command.options.has_debug_info();
        let mut twin = None;
        let mut found = None;
        let mut gate = |tokens: Tokens| {
            if may_share {
                let keys = twin.insert(self.twin(settings_of(&command), tokens, reader.dependencies().contents));
                found =
                    [keys.silent.key, keys.with_warnings].into_iter().find_map(|key| Some((key, self.cache.get(key)?)));
            }
            found.is_none()
        };
        let output = self.compiler.compile_with(job.source, text, &command.options, &reader, &mut gate);
        if let Some((key, compiled)) = found {
            return Ok((Outcome::Shared(compiled), Some((reader.dependencies(), key))));
        }

        let messages = Message::all(&command, &output, self.build.terminal);
        let Some(object) = output.object else { return Ok((Outcome::Failed(messages), None)) };
        let dependencies = reader.dependencies();
        let key = match &twin {
            Some(twin) if messages.is_empty() => twin.silent.key,
            Some(twin) => twin.with_warnings,
            None => Key::start("result").key(own).key(dependencies.contents).finish(),
        };
        let details = Details { messages, reflection: output.interface.map(|interface| interface.to_json()) };
        self.cache.put(key, &details, &object);
        Ok((Outcome::Compiled((details, object)), Some((dependencies, key))))
    }

    /// Waits while another thread compiles the same tokens.
    fn twin(&self, settings: Key, tokens: Tokens, files: Key) -> Twin<'_> {
        let silent = Key::start("silent").key(settings).key(Key::of(&tokens.contents())).finish();
        let with_warnings = Key::start("warnings").key(silent).key(Key::of(&tokens.places())).key(files).finish();
        Twin { silent: self.in_flight.enter(silent), with_warnings }
    }
}

/// Stands for all that decides a result besides the tokens.
fn settings_of(command: &Command) -> Key {
    let options = Options {
        defines: Vec::new(),
        include_dirs: Vec::new(),
        recorded_arguments: Vec::new(),
        ..command.options.clone()
    };
    Key::start("twins").text(&format!("{options:?} {:?}", command.report)).finish()
}

/// The keys under which shaders meet that reach the same tokens.
struct Twin<'a> {
    silent: Turn<'a>,
    /// A warning shows a place in the source, so that must be the same too.
    with_warnings: Key,
}

/// The tokens that are being compiled right now.
#[derive(Default)]
struct InFlight {
    keys: Mutex<Vec<Key>>,
    left: Condvar,
}

struct Turn<'a> {
    owner: &'a InFlight,
    key: Key,
}

impl InFlight {
    fn enter(&self, key: Key) -> Turn<'_> {
        let free = self.left.wait_while(lock(&self.keys), |keys| keys.contains(&key));
        free.unwrap_or_else(PoisonError::into_inner).push(key);
        Turn { owner: self, key }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.owner.keys).retain(|&key| key != self.key);
        self.owner.left.notify_all();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
