//! Runs generated programs in every way that we can, and shrinks those whose results differ.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::machine;
use super::program::{self, NEEDED, THREADS};
use crate::directives::{Target, TestFile};
use crate::scene::Scene;
use crate::tools::Tools;
use crate::{Result, run_test};

/// One way to compile and run a program.
#[derive(Clone, Copy)]
struct Way<'a> {
    compiler: &'static str,
    tools: &'a Tools,
    /// Another compiler, to disassemble DXIL: then the bitcode is tested too, and not only our listing of it.
    reader: Option<&'a Tools>,
    target: Target,
    level: &'static str,
}

impl Way<'_> {
    fn name(self) -> String {
        format!("{} {} {}", self.compiler, self.target.name(), self.level)
    }

    fn run(self, path: &Path) -> Result<Vec<u8>> {
        let file = TestFile::read(path, self.target)?;
        let mut arguments = file.arguments(file.all("run").next().ok_or("the program has no `run` line")?);
        arguments.push(self.level.to_owned());
        let scene = Scene::read(&file)?;
        let mut contents = match self.target {
            Target::Spirv => self.on_vulkan(&file, &scene, arguments)?,
            Target::Dxil => machine::execute(&scene, &self.disassembly(&file, arguments)?, THREADS)?,
        };
        let output =
            scene.resources.iter().position(|resource| resource.is_pure_output()).ok_or("the program has no output")?;
        Ok(contents.swap_remove(output))
    }

    /// The default layout puts a few structs where Vulkan forbids them, and the error advises another layout.
    fn on_vulkan(self, file: &TestFile, scene: &Scene, mut arguments: Vec<String>) -> Result<Vec<Vec<u8>>> {
        let run = run_test::execute(self.tools, file, scene, &arguments).or_else(|error| {
            if !error.to_string().contains("would straddle 16 bytes, which Vulkan") {
                return Err(error);
            }
            arguments.push("-fvk-use-scalar-layout".to_owned());
            run_test::execute(self.tools, file, scene, &arguments)
        });
        Ok(run?.contents)
    }

    fn disassembly(self, file: &TestFile, mut arguments: Vec<String>) -> Result<String> {
        // Nothing here reads the reflection, and checking it would take a sixth of the time.
        arguments.push("-Qstrip_reflect".to_owned());
        let compilation = self.tools.compile_listing(file, &arguments)?;
        if !compilation.succeeded {
            return compilation.fail("the compilation should succeed");
        }
        self.reader.map_or_else(|| compilation.text(), |reader| reader.disassemble(&compilation))
    }

    fn output(self, path: &Path) -> Option<Vec<u8>> {
        self.run(path).ok()
    }
}

enum Fault<'a> {
    /// With the first line of the message.
    Fails(Way<'a>, String),
    Differs(Way<'a>, Way<'a>),
    /// Both of the peer's back ends agree with each other, and not with ours.
    Outvoted(Way<'a>, [Way<'a>; 2]),
}

impl Fault<'_> {
    fn describe(&self) -> String {
        match self {
            Self::Fails(way, message) => format!("{} fails: {message}", way.name()),
            Self::Differs(one, other) | Self::Outvoted(one, [other, _]) => {
                format!("{} and {} differ", one.name(), other.name())
            }
        }
    }

    fn shows_in(&self, path: &Path) -> bool {
        match self {
            Self::Fails(way, message) => way.run(path).is_err_and(|error| summary(&error.to_string()) == *message),
            Self::Differs(one, other) => {
                one.output(path).zip(other.output(path)).is_some_and(|(one, other)| one != other)
            }
            Self::Outvoted(ours, peers) => {
                ours.output(path).zip(verdict(*peers, path)).is_some_and(|(ours, theirs)| ours != theirs)
            }
        }
    }
}

/// What went wrong, without the numbers that change as a program shrinks.
fn summary(error: &str) -> String {
    let line = error.lines().find_map(|line| Some(line.split_once("error: ")?.1)).or(error.lines().next());
    line.unwrap_or_default().chars().filter(|letter| !letter.is_ascii_digit()).take(80).collect()
}

/// The peer has faults of its own, so it counts only where its back ends agree.
fn verdict([one, other]: [Way; 2], path: &Path) -> Option<Vec<u8>> {
    one.output(path).filter(|one| other.output(path).as_ref() == Some(one))
}

pub struct Differential<'a> {
    ours: [Way<'a>; 4],
    peers: Option<[Way<'a>; 2]>,
    folder: PathBuf,
    /// How many programs the peer gave a verdict on.
    pub verdicts: u64,
}

impl<'a> Differential<'a> {
    pub fn new(tools: &'a Tools, peer: Option<&'a Tools>, folder: PathBuf) -> Self {
        let ways = [(Target::Spirv, "-Od"), (Target::Spirv, "-O3"), (Target::Dxil, "-Od"), (Target::Dxil, "-O3")];
        let ours = ways.map(|(target, level)| Way { compiler: "hlslc", tools, reader: peer, target, level });
        let peers = peer.map(|tools| {
            [Target::Dxil, Target::Spirv].map(|target| Way {
                compiler: "dxc",
                tools,
                reader: None,
                target,
                level: "-O3",
            })
        });
        Self { ours, peers, folder, verdicts: 0 }
    }

    /// Tries one program. If it shows a fault, leaves it in the folder, shrunk, and says what the fault is.
    pub fn check(&mut self, seed: u64) -> Result<Option<String>> {
        let program = program::generate(seed);
        let path = self.folder.join(format!("program-{seed}.hlsl"));
        fs::write(&path, program.lines.join("\n"))?;
        let Some(fault) = self.find_fault(&path, program.suits_dxc) else {
            fs::remove_file(&path)?;
            return Ok(None);
        };
        shrink(program.lines, &path, &fault)?;
        Ok(Some(format!("{}: {}", path.display(), fault.describe())))
    }

    fn find_fault(&mut self, path: &Path, asks_peer: bool) -> Option<Fault<'a>> {
        let (first, mut expected) = (self.ours[0], None);
        for way in self.ours {
            match way.run(path) {
                Err(error) => return Some(Fault::Fails(way, summary(&error.to_string()))),
                Ok(result) if *expected.get_or_insert_with(|| result.clone()) != result => {
                    return Some(Fault::Differs(first, way));
                }
                Ok(_) => {}
            }
        }
        let peers = self.peers.filter(|_| asks_peer)?;
        let theirs = peers[0].output(path)?;
        self.verdicts += 1;
        let fault = Fault::Outvoted(first, peers);
        (Some(theirs) != expected && fault.shows_in(path)).then_some(fault)
    }
}

/// Removes runs of lines, long ones first, for as long as the fault still shows.
fn shrink(mut lines: Vec<String>, path: &Path, fault: &Fault) -> Result {
    for length in [32, 8, 1, 1] {
        let mut start = lines.len();
        while start > 0 {
            start = start.saturating_sub(length);
            let Some(removed) = removable(&lines, start, length) else { continue };
            let rest = [&lines[..removed.start], &lines[removed.end..]].concat();
            fs::write(path, rest.join("\n"))?;
            if fault.shows_in(path) {
                lines = rest;
            }
        }
    }
    Ok(fs::write(path, lines.join("\n") + "\n")?)
}

/// At least `length` lines from `start`, and on to where their braces balance.
fn removable(lines: &[String], start: usize, length: usize) -> Option<Range<usize>> {
    let mut depth = 0;
    for (at, line) in lines.iter().enumerate().skip(start) {
        if depth == 0 && (line.ends_with(NEEDED) || line.starts_with(['/', '}'])) {
            return (at > start).then_some(start..at);
        }
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        if depth == 0 && at + 1 >= start + length {
            return Some(start..at + 1);
        }
    }
    None
}
