//! Asks the Vulkan driver for a pipeline for each generated program, to find output that crashes its compiler.
//!
//! Nothing is dispatched or drawn. The driver runs in a worker process, which is started again after a crash.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use ash::vk::ShaderStageFlags;

use super::generator;
use super::shrink::shrink;
use super::subject::Subject;
use crate::Result;
use crate::directives::Target;
use crate::gpu::{self, Shader};
use crate::tools::Tools;

/// The entry points of a program, in the pipeline's order. The module of each lies beside it, with this extension.
fn stages(subject: &Subject) -> &'static [(&'static str, ShaderStageFlags)] {
    match subject.is_pixel_shader() {
        true => &[("vs", ShaderStageFlags::VERTEX), ("main", ShaderStageFlags::FRAGMENT)],
        false => &[("main", ShaderStageFlags::COMPUTE)],
    }
}

/// The worker: for each program that a line of the input names, prints whether the driver made a pipeline.
pub fn serve() -> Result {
    for line in std::io::stdin().lines() {
        let path = PathBuf::from(line?);
        let subject = Subject::read(&path)?;
        let mut shaders = Vec::new();
        for &(entry, stage) in stages(&subject) {
            shaders.push(Shader::new(stage, entry, &fs::read(path.with_extension(entry))?));
        }
        println!("{}", gpu::accepts_pipeline(&subject.scene, &shaders)?);
    }
    Ok(())
}

pub struct Pipelines<'a> {
    tools: &'a Tools,
    asks_dxc: bool,
    shrinks: bool,
    folder: PathBuf,
    worker: Option<Child>,
    /// How many programs had each outcome.
    pub tally: BTreeMap<&'static str, u64>,
}

impl<'a> Pipelines<'a> {
    pub fn new(tools: &'a Tools, asks_dxc: bool, shrinks: bool, folder: PathBuf) -> Self {
        Self { tools, asks_dxc, shrinks, folder, worker: None, tally: BTreeMap::new() }
    }

    /// Tries one program. If the driver fails on our module and not on DXC's, leaves it in the folder, shrunk.
    pub fn check(&mut self, seed: u64) -> Result<Option<String>> {
        let lines = generator::generate(seed);
        let path = self.folder.join(format!("pipeline-{seed}.hlsl"));
        fs::write(&path, lines.join("\n"))?;
        let compiler = [self.tools.compiler()];
        let mut outcome = "have a pipeline at -O3 and -Od";
        for level in ["-O3", "-Od"] {
            match self.has_pipeline(&path, &compiler, level)? {
                Some(true) => continue,
                Some(false) => {}
                None => return Ok(Some(format!("{}: hlslc fails at {level}", path.display()))),
            }
            // With the macro, DXC sees the same words as hlslc, and so keeps the same functions as calls.
            let dxc = ["timeout", "10s", "dxc", "-D__hlslc__"].map(Path::new);
            if self.asks_dxc && self.has_pipeline(&path, &dxc, level)? == Some(false) {
                outcome = "fail in the driver, as they do with DXC";
                continue;
            }
            if self.shrinks {
                shrink(lines, &path, || matches!(self.has_pipeline(&path, &compiler, level), Ok(Some(false))))?;
            }
            return Ok(Some(format!("{}: the driver fails at {level}", path.display())));
        }
        *self.tally.entry(outcome).or_default() += 1;
        fs::remove_file(&path)?;
        Ok(None)
    }

    /// None if the program does not compile.
    fn has_pipeline(&mut self, path: &Path, compiler: &[&Path], level: &str) -> Result<Option<bool>> {
        let mut subject = Subject::read(path)?;
        let mut modules = Vec::new();
        for &(entry, _) in stages(&subject) {
            let profile: &[_] = if entry == "vs" { &["-T", "vs_6_6"] } else { &[] };
            let Ok(object) = subject.compile(compiler, Target::Spirv, &[&[level, "-E", entry], profile].concat())
            else {
                return Ok(None);
            };
            modules.push((path.with_extension(entry), object.bytes));
        }
        modules.iter().try_for_each(|(path, bytes)| fs::write(path, bytes))?;
        let answer = self.ask_worker(path)?;
        modules.iter().try_for_each(|(path, _)| fs::remove_file(path))?;
        Ok(Some(answer))
    }

    fn ask_worker(&mut self, path: &Path) -> Result<bool> {
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => {
                let mut command = Command::new(std::env::current_exe()?);
                command.arg("pipeline-worker").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?
            }
        };
        writeln!(worker.stdin.as_mut().expect("it is piped"), "{}", path.display())?;
        let mut answer = String::new();
        if BufReader::new(worker.stdout.as_mut().expect("it is piped")).read_line(&mut answer)? > 0 {
            self.worker = Some(worker);
            return Ok(answer.trim().parse()?);
        }
        // A signal ends a worker whose driver crashes. One that exits has said what is wrong with the set-up.
        match worker.wait()?.code() {
            None => Ok(false),
            Some(_) => Err("the worker cannot go on".into()),
        }
    }
}
