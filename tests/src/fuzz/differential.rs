//! Runs generated programs in every way that we can, and shrinks those whose results differ.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ash::vk::ShaderStageFlags;

use super::cache::Cache;
use super::generator;
use super::shrink::shrink;
use super::subject::{Results, Subject};
use crate::Result;
use crate::directives::Target;
use crate::gpu::{self, Shader};
use crate::tools::{Tools, outside_cargo};

#[derive(clap::Args)]
pub struct Thoroughness {
    /// Validates the modules of one program in this many
    #[arg(long, default_value_t = 1)]
    pub validate_every: u64,
    /// Also runs one compute shader in this many on the Vulkan driver; 0 for none
    #[arg(long, default_value_t = 50)]
    driver_every: u64,
    /// Counts it as a fault when neither of DXC's back ends gives our result, even if they do not agree
    #[arg(long)]
    strict: bool,
    /// Leaves programs that show a fault as they are
    #[arg(long)]
    pub no_shrinking: bool,
}

/// One way to compile a program with hlslc.
#[derive(Clone, Copy)]
struct Way {
    target: Target,
    level: &'static str,
}

const WAYS: [Way; 4] = [
    Way { target: Target::Spirv, level: "-O3" },
    Way { target: Target::Dxil, level: "-O3" },
    Way { target: Target::Spirv, level: "-Od" },
    Way { target: Target::Dxil, level: "-Od" },
];

impl Way {
    fn name(self) -> String {
        format!("{} {}", self.target.name(), self.level)
    }
}

enum Fault {
    /// With the gist of the message.
    Fails(Way, String),
    Invalid(Way, String),
    BreaksClaim(Way),
    Differs(Way, Way),
    DriverDiffers,
    /// Both of DXC's back ends agree with each other, and not with ours.
    Outvoted,
    /// Neither agrees with ours. It comes with what they do instead.
    Unconfirmed(String),
    /// A buffer does not lie as it does with DXC.
    Misplaces(Way),
}

impl Fault {
    fn describe(&self) -> String {
        match self {
            Self::Fails(way, message) => format!("{} fails: {message}", way.name()),
            Self::Invalid(way, message) => format!("{} is invalid: {message}", way.name()),
            Self::BreaksClaim(way) => format!("{} breaks a claim", way.name()),
            Self::Differs(one, other) => format!("{} and {} differ", one.name(), other.name()),
            Self::DriverDiffers => "the driver and the interpreter differ".to_owned(),
            Self::Outvoted => "both of DXC's back ends give another result".to_owned(),
            Self::Unconfirmed(reason) => reason.clone(),
            Self::Misplaces(way) => format!("{} lays a buffer out unlike DXC", way.name()),
        }
    }
}

/// What went wrong, without the numbers that change as a program shrinks.
pub fn gist(error: impl ToString) -> String {
    let error = error.to_string();
    let line = error.lines().find_map(|line| Some(line.split_once("error: ")?.1)).or(error.lines().next());
    let line = line.unwrap_or_default();
    let is_opcode = line.starts_with("the machine lacks");
    line.chars().filter(|letter| is_opcode || !letter.is_ascii_digit()).take(80).collect()
}

pub struct Differential<'a> {
    tools: &'a Tools,
    settings: &'a Thoroughness,
    /// What `dxc --version` prints, if DXC takes part.
    dxc_version: Option<Vec<u8>>,
    folder: PathBuf,
    cache: Cache,
    /// How many programs had each kind of check.
    pub tally: BTreeMap<&'static str, u64>,
}

impl<'a> Differential<'a> {
    pub fn new(tools: &'a Tools, settings: &'a Thoroughness, asks_dxc: bool, folder: PathBuf) -> Result<Self> {
        let dxc_version = outside_cargo("dxc").arg("--version").output().ok().filter(|_| asks_dxc).map(|it| it.stdout);
        let cache = Cache::open(&folder.join("cache"))?;
        Ok(Self { tools, settings, dxc_version, folder, cache, tally: BTreeMap::new() })
    }

    /// Tries one program. If it shows a fault, leaves it in the folder, shrunk, and says what the fault is.
    pub fn check(&mut self, seed: u64) -> Result<Option<String>> {
        let lines = generator::generate(seed);
        let path = self.folder.join(format!("program-{seed}.hlsl"));
        fs::write(&path, lines.join("\n"))?;
        let Err(fault) = self.examine(&mut Subject::read(&path)?, seed) else {
            fs::remove_file(&path)?;
            return Ok(None);
        };
        if !self.settings.no_shrinking {
            shrink(lines, &path, || Subject::read(&path).is_ok_and(|mut subject| self.shows(&mut subject, &fault)))?;
        }
        Ok(Some(format!("{}: {}", path.display(), fault.describe())))
    }

    fn count(&mut self, what: &'static str) {
        *self.tally.entry(what).or_default() += 1;
    }

    fn examine(&mut self, subject: &mut Subject, seed: u64) -> std::result::Result<(), Fault> {
        let validates = seed.is_multiple_of(self.settings.validate_every);
        let mut results = Vec::new();
        for way in WAYS {
            results.push(self.ours(subject, way, validates)?);
        }
        for (one, other) in [(0, 1), (0, 2), (1, 3)] {
            if differ([WAYS[one], WAYS[other]], [results[one], results[other]]) {
                return Err(Fault::Differs(WAYS[one], WAYS[other]));
            }
        }
        if validates {
            self.count("were validated");
        }
        let every = self.settings.driver_every;
        if every != 0 && seed.is_multiple_of(every) && !subject.is_pixel_shader() {
            self.count("ran on the driver too");
            if self.on_driver(subject).map_err(|error| Fault::Fails(WAYS[0], gist(error)))? != results[0] {
                return Err(Fault::DriverDiffers);
            }
        }
        if self.dxc_version.is_some() {
            let verdict = self.ask_dxc(subject, [results[0], results[1]])?;
            self.count(verdict);
        }
        Ok(())
    }

    /// Compares our results for SPIR-V and for DXIL with DXC's. DXC has faults of its own, so a difference in value
    /// counts only where its back ends agree. It is slow, so the second is asked only where that can matter.
    fn ask_dxc(&mut self, subject: &mut Subject, ours: [Results; 2]) -> std::result::Result<&'static str, Fault> {
        let mut digests = Vec::new();
        let mut failures = Vec::new();
        for (way, ours) in WAYS.into_iter().zip(ours).rev() {
            if digests.contains(&ours.digest) && ours.placed == 0 {
                break;
            }
            let theirs = match self.theirs(subject, way.target) {
                Ok(theirs) => theirs,
                Err(error) => {
                    failures.push(format!("; {}: {error}", way.target.name()));
                    continue;
                }
            };
            if theirs.placed != ours.placed && theirs.digest == ours.digest {
                return Err(Fault::Misplaces(way));
            }
            digests.push(theirs.digest);
        }
        let reason = match digests[..] {
            _ if digests.contains(&ours[0].digest) => return Ok("agree with DXC"),
            [one, other] if one == other => return Err(Fault::Outvoted),
            [] => "have no verdict: neither of DXC's back ends gives a defined result",
            [_] => "have no verdict: one of DXC's back ends fails, and the other differs from ours",
            _ => "have no verdict: DXC's back ends differ from each other and from ours",
        };
        if self.settings.strict {
            Err(Fault::Unconfirmed(format!("{reason}{}", failures.concat())))
        } else {
            Ok(reason)
        }
    }

    fn shows(&mut self, subject: &mut Subject, fault: &Fault) -> bool {
        let mut ours = |way| self.ours(subject, way, matches!(fault, Fault::Invalid(..)));
        let found = match *fault {
            Fault::Fails(way, _) | Fault::Invalid(way, _) | Fault::BreaksClaim(way) => ours(way).err(),
            Fault::Differs(one, other) => {
                return ours(one)
                    .is_ok_and(|first| ours(other).is_ok_and(|second| differ([one, other], [first, second])));
            }
            Fault::DriverDiffers => {
                return ours(WAYS[0]).is_ok_and(|ours| self.on_driver(subject).is_ok_and(|driver| driver != ours));
            }
            Fault::Outvoted | Fault::Unconfirmed(_) | Fault::Misplaces(_) => match (ours(WAYS[0]), ours(WAYS[1])) {
                (Ok(spirv), Ok(dxil)) => self.ask_dxc(subject, [spirv, dxil]).err(),
                _ => None,
            },
        };
        found.is_some_and(|found| found.describe() == fault.describe())
    }

    fn ours(&mut self, subject: &mut Subject, way: Way, validates: bool) -> std::result::Result<Results, Fault> {
        let fails = |error| Fault::Fails(way, gist(error));
        let object = subject.compile(&[self.tools.compiler()], way.target, &[way.level]).map_err(fails)?;
        if validates {
            let question = [&object.bytes[..], &[self.tools.has_dxv().into()]];
            let validate =
                || self.tools.validate(way.target, &object.bytes, &object.arguments).map(|()| "valid".to_owned());
            self.cache.get(&question, validate).map_err(|error| Fault::Invalid(way, gist(error)))?;
        }
        let results = subject.run(&object).map_err(fails)?;
        if results.broken_claims == 0 { Ok(results) } else { Err(Fault::BreaksClaim(way)) }
    }

    /// An error if DXC refuses the program, crashes, does not end, or gives an undefined result.
    fn theirs(&mut self, subject: &mut Subject, target: Target) -> Result<Results> {
        let mut text = subject.text();
        if subject.needs_scalar_layout {
            text += "scalar layout";
        }
        let question = [self.dxc_version.as_deref().unwrap_or_default(), text.as_bytes(), target.name().as_bytes()];
        let answer = self.cache.get(&question, || {
            // Its validator would only slow it down.
            let object = subject.compile(&["timeout", "10s", "dxc"].map(Path::new), target, &["-Vd"]);
            Ok(match object.and_then(|object| subject.run(&object)) {
                Ok(Results { digest, placed, broken_claims }) => format!("{digest} {placed} {broken_claims}"),
                Err(error) => gist(error),
            })
        })?;
        match answer.split(' ').map(str::parse).collect::<Vec<_>>()[..] {
            [Ok(digest), Ok(placed), Ok(broken_claims)] => Ok(Results { digest, placed, broken_claims }),
            _ => Err(answer.into()),
        }
    }

    fn on_driver(&self, subject: &mut Subject) -> Result<Results> {
        let object = subject.compile(&[self.tools.compiler()], Target::Spirv, &[])?;
        let shader = Shader::new(ShaderStageFlags::COMPUTE, "main", &object.bytes);
        let contents = gpu::execute(&subject.scene, &[shader])?;
        let output = subject.scene.resources.iter().position(|resource| resource.is_pure_output());
        Ok(Results::read(&contents[output.ok_or("the program has no output")?]))
    }
}

fn differ([one, other]: [Way; 2], [first, second]: [Results; 2]) -> bool {
    first.digest != second.digest || one.target == other.target && first.placed != second.placed
}
