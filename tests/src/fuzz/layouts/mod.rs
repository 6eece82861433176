//! Searches for data that lies in a buffer somewhere else than it should.
//!
//! A seed gives one shader with [`LAYOUTS`] buffers, each of a random type, and random layout flags. The shader copies
//! scalars between each buffer and a plain one, and [`machine`] runs it on random bytes. For each target:
//!
//! - the module must be valid, and must read each scalar from the offset that its reflection gives;
//! - DXC's module must write the same words, and on Direct3D list the same offsets and sizes;
//! - a layout that we refuse must be one that DXC refuses.
//!
//! A shader that fails is halved until one layout is left.

mod reflected;
mod shader;
mod types;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use fastrand::Rng;
use hlslc::reflect::Reflection;

use crate::directives::Target;
use crate::machine::{self, Inputs, Outcome, Program};
use crate::tools::Tools;
use crate::{Result, shifts};
use shader::{Batch, Buffer, Layout, OUTPUT_WORDS};

/// Starting a compiler costs as much as several layouts.
const LAYOUTS: u32 = 40;

/// A bool shows only one bit of where it was read, so each shader runs on several sets of bytes.
const ROUNDS: u64 = 3;

pub struct Layouts<'a> {
    tools: &'a Tools,
    has_peer: bool,
    folder: PathBuf,
    /// For SPIR-V and for DXIL.
    counts: [Counts; 2],
}

#[derive(Default)]
struct Counts {
    passed: usize,
    /// Scalars that were checked against reflection.
    reflected: usize,
    agreed: usize,
    refused_by_peer: usize,
}

/// Something, or the messages of a compiler that refuses the shader.
type Refusable<T> = std::result::Result<T, String>;

/// What a compiler made of a shader.
struct Module {
    object: Vec<u8>,
    program: Program,
    listing: String,
}

/// One seed on one target.
struct Trial {
    seed: u64,
    target: Target,
    arguments: Vec<String>,
}

impl<'a> Layouts<'a> {
    pub fn new(tools: &'a Tools, has_peer: bool, folder: PathBuf) -> Self {
        Self { tools, has_peer, folder, counts: Default::default() }
    }

    pub fn check(&mut self, seed: u64) -> Result<Option<String>> {
        let batch = Batch::generate(seed, LAYOUTS);
        for target in [Target::Spirv, Target::Dxil] {
            let mut flags = format!("-T cs_6_6 {}", batch.flags.join(" "));
            if target == Target::Spirv {
                flags += &format!(" -fspv-target-env=vulkan1.2 {}", batch.vulkan_flags.join(" "));
                flags += &format!(" -fvk-t-shift {} 0 -fvk-u-shift {} 0", shifts::T, shifts::U);
            }
            let trial = Trial { seed, target, arguments: flags.split_whitespace().map(str::to_owned).collect() };
            let layouts = batch.layouts.iter().filter(|it| target == Target::Spirv || it.buffer != Buffer::Address);
            if let Some(fault) = self.search(&trial, layouts.collect())? {
                return Ok(Some(fault));
            }
        }
        Ok(None)
    }

    fn search(&mut self, trial: &Trial, layouts: Vec<&Layout>) -> Result<Option<String>> {
        let source = shader::source(&layouts);
        fs::write(self.path("layouts.hlsl"), &source)?;
        let Err(problem) = self.judge(trial, &layouts) else { return Ok(None) };
        if let [layout] = layouts[..] {
            let path = self.path(&format!("layout-{}-{}.hlsl", trial.seed, layout.number));
            fs::write(&path, format!("// compile({}): {}\n{source}", trial.target.name(), trial.arguments.join(" ")))?;
            return Ok(Some(format!("{}:{}: {problem}", path.display(), trial.target.name())));
        }
        // A layout that a message blames is tried by itself, which saves halving.
        let problem = problem.to_string();
        let (mut first, mut second): (Vec<_>, Vec<_>) = layouts.iter().partition(|layout| layout.is_named_in(&problem));
        if first.is_empty() || second.is_empty() {
            first = layouts;
            second = first.split_off(first.len() / 2);
        }
        match self.search(trial, first)? {
            None => self.search(trial, second),
            fault => Ok(fault),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Fails unless all is well with the shader that has been written for `layouts`.
    fn judge(&mut self, trial: &Trial, layouts: &[&Layout]) -> Result {
        let is_alone = layouts.len() == 1;
        let verdict = self.compare(trial, layouts);
        if verdict.is_err() && is_alone && self.has_peer && self.compile_with_peer(trial, true).is_err() {
            // Nothing can have relied on DXC here, but what we make must still be right by itself.
            _ = self.check_alone(trial, layouts)?;
            self.counts[trial.target as usize].refused_by_peer += 1;
            return Ok(());
        }
        verdict
    }

    fn compare(&mut self, trial: &Trial, layouts: &[&Layout]) -> Result {
        let ours = match self.check_alone(trial, layouts)? {
            Ok(ours) => ours,
            Err(_) if !self.has_peer && layouts.len() == 1 => return Ok(()),
            Err(messages) => return Err(messages.into()),
        };
        if self.has_peer {
            let theirs = self.compile_with_peer(trial, false)?;
            for round in 0..ROUNDS {
                let (mut inputs, _) = fill_buffers(&ours.1, trial.seed * ROUNDS + round);
                let [own, other] =
                    [&ours.0, &theirs].map(|it| machine::run(&it.program, &mut inputs, Default::default()));
                compare_outcomes(&own?, &other?, &mut inputs)?;
            }
            if trial.target == Target::Dxil {
                compare_offsets(&ours.0.listing, &theirs.listing)?;
            }
            self.counts[trial.target as usize].agreed += layouts.len();
        }
        self.counts[trial.target as usize].passed += layouts.len();
        Ok(())
    }

    /// Gives our module if it is valid and keeps to its reflection, or the messages with which we refuse the shader.
    fn check_alone(&mut self, trial: &Trial, layouts: &[&Layout]) -> Result<Refusable<(Module, Reflection)>> {
        let json = self.path("layouts.json");
        let level = if trial.seed.is_multiple_of(4) { "-Od" } else { "-O3" };
        let arguments = [level, "--reflect", json.to_str().ok_or("the folder's name is not text")?];
        let module = match self.compile(self.tools.compiler(), trial, &arguments)? {
            Ok(module) => module,
            Err(messages) => return Ok(Err(messages)),
        };
        self.tools.validate(trial.target, &module.object, &trial.arguments)?;
        let reflection = Reflection::from_json(&fs::read(json)?)?;
        let (mut inputs, buffers) = fill_buffers(&reflection, trial.seed);
        let outcome = machine::run(&module.program, &mut inputs, Default::default())?;
        let output = inputs.descriptor(shifts::U, 0);
        for layout in layouts {
            let mut word = layout.number * OUTPUT_WORDS;
            for leaf in &layout.reads {
                let found = outcome.written.get(&(output + 4 * u64::from(word))).map(|word| word.bits);
                word += leaf.scalar.words.len() as u32;
                let Some((buffer, offset)) =
                    reflected::locate(&reflection, layout, leaf).filter(|_| !leaf.is_bit_field)
                else {
                    continue;
                };
                let bytes = buffers[&buffer].get(offset as usize..).and_then(|bytes| bytes.first_chunk());
                if found != bytes.map(|&bytes| leaf.scalar.first_word(u32::from_le_bytes(bytes))) {
                    return Err(
                        format!("B{} is not read at offset {offset}, where reflection puts it", layout.number).into()
                    );
                }
                self.counts[trial.target as usize].reflected += 1;
            }
        }
        Ok(Ok((module, reflection)))
    }

    /// Unless it `validates`, DXC also gives the modules that it would refuse as invalid.
    fn compile_with_peer(&self, trial: &Trial, validates: bool) -> Result<Module> {
        let module = self.compile(Path::new("dxc"), trial, if validates { &[] } else { &["-Vd"] })?;
        Ok(module.map_err(|messages| format!("DXC refuses it: {messages}"))?)
    }

    fn compile(&self, compiler: &Path, trial: &Trial, arguments: &[&str]) -> Result<Refusable<Module>> {
        let (object, listing) = (self.path("layouts.object"), self.path("layouts.txt"));
        let mut command = Command::new("timeout");
        command.arg("20s").arg(compiler).arg("-no-warnings").args(&trial.arguments).args(arguments);
        match trial.target {
            Target::Spirv => command.arg("-spirv"),
            Target::Dxil => command.arg("-Fc").arg(&listing),
        };
        let output = command.arg(self.path("layouts.hlsl")).arg("-Fo").arg(&object).output()?;
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        match output.status.code() {
            Some(0) => {}
            Some(1) => return Ok(Err(messages)),
            _ => return Err(format!("{} ends with {}: {messages}", compiler.display(), output.status).into()),
        }
        let object = fs::read(object)?;
        let listing = if trial.target == Target::Dxil { fs::read_to_string(listing)? } else { String::new() };
        Ok(Ok(Module { program: Program::read(&object)?, object, listing }))
    }
}

impl fmt::Display for Layouts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (target, Counts { passed, reflected, agreed, refused_by_peer }) in
            ["SPIR-V", "DXIL"].iter().zip(&self.counts)
        {
            writeln!(f, "{target}: {passed} layouts passed, with {reflected} reads at their reflected offsets")?;
            writeln!(f, "{target}: {agreed} agreed with DXC, and DXC refused {refused_by_peer} more")?;
        }
        Ok(())
    }
}

/// Random contents for every buffer, by name. A quarter of the words are 0, and no float of any width is a NaN.
fn fill_buffers(reflection: &Reflection, seed: u64) -> (Inputs, HashMap<String, Vec<u8>>) {
    let (mut inputs, mut random) = (Inputs::random(seed), Rng::with_seed(seed));
    let mut buffers = HashMap::new();
    for binding in &reflection.bindings {
        let size = binding.contents.as_ref().map_or(0, |contents| 2 * contents.size) + 256;
        let word = |_| if random.u32(..4) == 0 { 0 } else { random.u32(..) & 0xbfff_bfff | 0x2000_2000 };
        let mut bytes: Vec<_> = (0..size / 4).map(word).flat_map(u32::to_le_bytes).collect();
        if binding.name == "Source" {
            bytes[..4].fill(0);
        }
        let shift = match binding.register {
            Some('t') => shifts::T,
            Some('u') => shifts::U,
            _ => shifts::B,
        };
        inputs.bind(shift + binding.binding.unwrap_or(0), 0, &bytes);
        buffers.insert(binding.name.clone(), bytes);
    }
    (inputs, buffers)
}

fn compare_outcomes(ours: &Outcome, theirs: &Outcome, inputs: &mut Inputs) -> Result {
    let output = inputs.descriptor(shifts::U, 0);
    for &address in ours.written.keys().chain(theirs.written.keys()) {
        let [own, other] =
            [ours, theirs].map(|it| it.written.get(&address).map(|word| (word.bits & !word.undefined, word.undefined)));
        if own != other {
            let place = match address.checked_sub(output).filter(|&offset| offset < 1 << 32) {
                Some(offset) => format!("Out[{}], read from B{}", offset / 4, offset / 4 / u64::from(OUTPUT_WORDS)),
                None => inputs.describe(address),
            };
            return Err(format!("{place} is {own:x?}, but {other:x?} with DXC").into());
        }
    }
    Ok(())
}

/// Compares the offsets and sizes in the buffer definitions of two DXIL listings.
fn compare_offsets(ours: &str, theirs: &str) -> Result {
    fn figures(listing: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
        listing.lines().filter_map(|line| Some((line, line.split_once("; Offset:")?.1.split_whitespace().collect())))
    }
    match figures(ours).zip(figures(theirs)).find(|(own, other)| own.1 != other.1) {
        Some(((own, _), (other, _))) => Err(format!("the listing has\n{own}\nwhere DXC's has\n{other}").into()),
        None if figures(ours).count() != figures(theirs).count() => Err("the listings have different members".into()),
        None => Ok(()),
    }
}
