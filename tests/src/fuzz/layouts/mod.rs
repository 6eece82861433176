//! Searches for data that lies in a buffer somewhere else than it should.
//!
//! A seed gives one shader with [`LAYOUTS`] buffers, each of a random type, and random layout flags. The shader copies
//! scalars between each buffer and a plain one, and the interpreter runs it on random bytes. For each target:
//!
//! - the module must be valid, and must read each scalar from the offset that its reflection gives;
//! - DXC's module must write the same words, and on Direct3D list the same offsets and sizes;
//! - we may refuse a layout only for where its members lie, and only if DXC fails on it too.
//!
//! DXC fails on a few layouts in a hundred, so its shader is split until each part agrees or is one layout.

mod judge;
mod reflected;
mod shader;
mod types;

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use hlslc::reflect::Reflection;

use crate::directives::Target;
use crate::tools::{Tools, outside_cargo};
use crate::{Result, shifts};
use judge::Subject;
use shader::{Batch, BufferKind, Layout};

/// Starting a compiler costs as much as several layouts.
const LAYOUTS: u32 = 40;

const SOURCE: &str = "layouts.hlsl";

pub struct Layouts<'a> {
    tools: &'a Tools,
    asks_dxc: bool,
    folder: PathBuf,
    /// For SPIR-V and for DXIL.
    counts: [Counts; 2],
}

#[derive(Default)]
struct Counts {
    passed: usize,
    refused: usize,
    /// On the others that passed, DXC fails or makes an invalid module.
    agreed: usize,
    /// Scalars that were read where reflection puts them.
    reflected: usize,
    /// Scalars that DXC reads somewhere else than its own listing puts them.
    misread: usize,
}

/// Something, or the messages of a compiler that refuses the shader.
type Refusable<T> = std::result::Result<T, String>;

/// What a compiler made of a shader.
struct Module {
    object: Vec<u8>,
    /// Only of DXIL.
    listing: String,
}

/// One seed on one target.
struct Trial {
    seed: u64,
    target: Target,
    arguments: Vec<String>,
}

impl<'a> Layouts<'a> {
    pub fn new(tools: &'a Tools, asks_dxc: bool, folder: PathBuf) -> Self {
        Self { tools, asks_dxc, folder, counts: Default::default() }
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
            let layouts = batch.layouts.iter().filter(|it| target == Target::Spirv || it.buffer != BufferKind::Address);
            let mut layouts = layouts.collect();
            if let Err(problem) = self.check_target(&trial, &mut layouts) {
                let path = self.folder.join(format!("layout-{seed}.hlsl"));
                let source = fs::read_to_string(self.folder.join(SOURCE))?;
                fs::write(&path, format!("// compile({}): {flags}\n{source}", target.name()))?;
                return Ok(Some(format!("{}: {problem}", path.display())));
            }
        }
        Ok(None)
    }

    /// If it fails, the last shader that was written shows why.
    fn check_target(&mut self, trial: &Trial, layouts: &mut Vec<&Layout>) -> Result {
        let (ours, reflection) = loop {
            self.write(layouts)?;
            match self.compile_ours(trial)? {
                Ok(compiled) => break compiled,
                Err(messages) => self.drop_refused(trial, layouts, messages)?,
            }
        };
        let mut subject = Subject::run(trial.seed, &ours, &reflection)?;
        let reflected = subject.check_reflection(layouts)?;
        let counts = &mut self.counts[trial.target as usize];
        counts.passed += layouts.len();
        counts.reflected += reflected;
        if self.asks_dxc { self.compare(trial, &mut subject, layouts) } else { Ok(()) }
    }

    fn drop_refused(&mut self, trial: &Trial, layouts: &mut Vec<&Layout>, messages: String) -> Result {
        let is_about_places = messages.contains("straddle") || messages.contains("overlaps");
        let Some(index) = layouts.iter().position(|layout| is_about_places && layout.is_named_in(&messages)) else {
            return Err(messages.into());
        };
        self.write(&[layouts.remove(index)])?;
        if self.asks_dxc && self.dxc_accepts(trial) {
            return Err(messages.into());
        }
        self.counts[trial.target as usize].refused += 1;
        Ok(())
    }

    fn compare(&mut self, trial: &Trial, subject: &mut Subject, layouts: &[&Layout]) -> Result {
        self.write(layouts)?;
        // Without its validator, DXC fails on fewer shaders of many layouts.
        let theirs = self.compile_with_dxc(trial, &["-Vd"]);
        let (agreeing, doubtful, problem) = match theirs.and_then(|theirs| subject.differences(&theirs, layouts)) {
            Ok(differences) => {
                let (agreeing, doubtful): (Vec<_>, Vec<_>) =
                    layouts.iter().partition(|layout| !differences.contains_key(&layout.number));
                (agreeing, doubtful, differences.into_values().collect::<String>())
            }
            Err(problem) => (Vec::new(), layouts.to_vec(), problem.to_string()),
        };
        let counts = &mut self.counts[trial.target as usize];
        counts.agreed += agreeing.len();
        counts.misread += agreeing.iter().map(|layout| subject.misread_words(layout).count()).sum::<usize>();
        if let ([_], [_]) = (layouts, &doubtful[..]) {
            return if self.dxc_accepts(trial) { Err(problem.into()) } else { Ok(()) };
        }
        // The layouts that the problem names are tried one by one, which saves halving.
        let (named, others): (Vec<_>, Vec<_>) = doubtful.iter().partition(|layout| layout.is_named_in(&problem));
        let size = if named.is_empty() { others.len().div_ceil(3) } else { others.len() };
        named.chunks(1).chain(others.chunks(size.max(1))).try_for_each(|part| self.compare(trial, subject, part))
    }

    fn write(&self, layouts: &[&Layout]) -> Result {
        Ok(fs::write(self.folder.join(SOURCE), shader::source(layouts))?)
    }

    fn compile_ours(&self, trial: &Trial) -> Result<Refusable<(Module, Reflection)>> {
        let json = self.folder.join("layouts.json");
        let level = if trial.seed.is_multiple_of(4) { "-Od" } else { "-O3" };
        let arguments = [level, "--reflect", json.to_str().ok_or("the folder's name is not text")?];
        let module = match self.compile(self.tools.compiler(), trial, &arguments)? {
            Ok(module) => module,
            Err(messages) => return Ok(Err(messages)),
        };
        self.tools.validate(trial.target, &module.object, &trial.arguments)?;
        Ok(Ok((module, Reflection::from_json(&fs::read(json)?)?)))
    }

    fn compile_with_dxc(&self, trial: &Trial, arguments: &[&str]) -> Result<Module> {
        Ok(self.compile(Path::new("dxc"), trial, arguments)??)
    }

    /// DXC's own check lets some invalid modules through.
    fn dxc_accepts(&self, trial: &Trial) -> bool {
        let is_valid = |module: Module| self.tools.validate(trial.target, &module.object, &trial.arguments).is_ok();
        self.compile_with_dxc(trial, &[]).is_ok_and(|module| trial.target == Target::Dxil || is_valid(module))
    }

    fn compile(&self, compiler: &Path, trial: &Trial, arguments: &[&str]) -> Result<Refusable<Module>> {
        let object = self.folder.join("layouts.object");
        let listing = self.folder.join("layouts.txt");
        let mut command = outside_cargo("timeout");
        command.arg("60s").arg(compiler).arg("-no-warnings").args(&trial.arguments).args(arguments);
        match trial.target {
            Target::Spirv => command.arg("-spirv"),
            Target::Dxil => command.arg("-Fc").arg(&listing),
        };
        let output = command.arg(self.folder.join(SOURCE)).arg("-Fo").arg(&object).output()?;
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        match output.status.code() {
            Some(0) => {}
            Some(1) => return Ok(Err(messages)),
            _ => return Err(format!("{} ends with {}: {messages}", compiler.display(), output.status).into()),
        }
        let object = fs::read(object)?;
        let listing = if trial.target == Target::Dxil { fs::read_to_string(listing)? } else { String::new() };
        Ok(Ok(Module { object, listing }))
    }
}

impl fmt::Display for Layouts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (target, counts) in ["SPIR-V", "DXIL"].iter().zip(&self.counts) {
            let Counts { passed, refused, agreed, reflected, misread } = counts;
            writeln!(f, "{target}: {passed} layouts passed and {refused} were refused")?;
            writeln!(f, "  {reflected} scalars were read where reflection puts them")?;
            if self.asks_dxc {
                writeln!(f, "  {agreed} layouts agreed with DXC, which fails on the other {}", passed - agreed)?;
                writeln!(f, "  {misread} scalars were left out, since DXC does not read them where it lists them")?;
            }
        }
        Ok(())
    }
}
