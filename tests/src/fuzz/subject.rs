//! A generated program in its file, and the ways to compile and run it.

use std::fs;
use std::path::{Path, PathBuf};

use super::generator::{THREADS, pixel_input};
use crate::directives::{Target, TestFile};
use crate::machine::{self, Inputs, Program, Settings, Stop};
use crate::scene::{RENDER_TARGET, Scene};
use crate::tools::outside_cargo;
use crate::{Result, run_test, shifts};

/// The words that the threads of a program write, each kind folded into one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Results {
    pub digest: u32,
    pub placed: u32,
    pub broken_claims: u32,
}

impl Results {
    /// From the output buffer. A pixel that was discarded early leaves its words as they were.
    pub fn read(bytes: &[u8]) -> Self {
        let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let mut results = Self { digest: 0, placed: 0, broken_claims: 0 };
        for &[digest, placed, broken, _] in words.as_chunks().0.iter().filter(|thread| thread[3] == 0) {
            results.digest = results.digest.wrapping_mul(0x9e37_79b1).wrapping_add(digest).rotate_left(5);
            results.placed = results.placed.wrapping_mul(0x9e37_79b1).wrapping_add(placed).rotate_left(5);
            results.broken_claims = results.broken_claims.saturating_add(broken);
        }
        results
    }
}

pub struct Object {
    pub bytes: Vec<u8>,
    pub arguments: Vec<String>,
}

pub struct Subject {
    path: PathBuf,
    /// For SPIR-V and for DXIL.
    files: Vec<TestFile>,
    pub scene: Scene,
    inputs: Inputs,
    /// The default layout puts a few structs where Vulkan forbids them. Once hlslc has said so, all compilers are
    /// given the layout that it advises.
    pub needs_scalar_layout: bool,
}

impl Subject {
    pub fn read(path: &Path) -> Result<Self> {
        let files = Target::ALL.iter().map(|&target| TestFile::read(path, target)).collect::<Result<Vec<_>>>()?;
        let scene = Scene::read(&files[0])?;
        let mut inputs = Inputs::default();
        for resource in scene.resources.iter().filter(|resource| resource.ty != RENDER_TARGET) {
            inputs.bind(resource.binding, resource.index, &resource.contents());
        }
        (0..THREADS).for_each(|lane| inputs.set_first_input(lane, pixel_input(lane)));
        Ok(Self { path: path.to_owned(), files, scene, inputs, needs_scalar_layout: false })
    }

    pub fn text(&self) -> String {
        self.files[0].lines.join("\n")
    }

    pub fn is_pixel_shader(&self) -> bool {
        !self.scene.earlier_stages.is_empty()
    }

    /// `compiler` is a command and its first arguments. `extra` arguments come last.
    pub fn compile(&mut self, compiler: &[&Path], target: Target, extra: &[&str]) -> Result<Object> {
        let file = &self.files[target as usize];
        let mut arguments = file.arguments(file.all("run").next().ok_or("the program has no `run` line")?);
        match target {
            Target::Spirv => arguments.extend(["-spirv".to_owned()].into_iter().chain(run_test::vulkan_arguments())),
            // Nothing here reads the reflection, and checking it would take a sixth of the time.
            Target::Dxil => arguments.push("-Qstrip_reflect".to_owned()),
        }
        if self.needs_scalar_layout && target == Target::Spirv {
            arguments.push("-fvk-use-scalar-layout".to_owned());
        }
        arguments.extend(extra.iter().map(|&argument| argument.to_owned()));
        let object = tempfile::NamedTempFile::new()?;
        let mut command = outside_cargo(compiler[0]);
        let output =
            command.args(&compiler[1..]).args(&arguments).arg(&self.path).arg("-Fo").arg(object.path()).output()?;
        if output.status.success() {
            return Ok(Object { bytes: fs::read(object.path())?, arguments });
        }
        let messages = String::from_utf8_lossy(&output.stderr);
        if messages.contains("straddl") && !self.needs_scalar_layout {
            self.needs_scalar_layout = true;
            return self.compile(compiler, target, extra);
        }
        Err(format!("the compiler ended with {}\n{messages}", output.status).into())
    }

    pub fn run(&mut self, object: &Object) -> Result<Results> {
        Ok(self.execute(&Program::read(&object.bytes)?, 0)?.0)
    }

    /// Runs an object that has debug information, with a debugger on one thread.
    pub fn step_through(&mut self, object: &Object, thread: u32) -> Result<(Results, Vec<Stop>)> {
        self.execute(&Program::read_for_debugger(&object.bytes)?, thread)
    }

    fn execute(&mut self, program: &Program, watched: u32) -> Result<(Results, Vec<Stop>)> {
        let settings = Settings { threads: THREADS, watched, ..Settings::default() };
        let outcome = machine::run(program, &mut self.inputs, settings)?;
        Ok((Results::read(&outcome.bytes(&mut self.inputs, shifts::U)?), outcome.stops))
    }
}
