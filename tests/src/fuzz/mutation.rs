//! Damages the tests' shaders and command lines. Each must give a located error or a valid module.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use hlslc::source::Code;
use hlslc::{Command, Disk, IncludeResolver};

use crate::directives::{Target, TestFile};
use crate::tools::Tools;
use crate::{ROOT, Result};

/// Things that the tests do not have enough of.
const ODDITIES: &[&str] = &[
    "0",
    "-1",
    "4294967295",
    "2147483648",
    "18446744073709551615",
    "1e999",
    "65536",
    "\\\n",
    "\n#",
    "##",
    "\"",
    "/*",
    "\u{feff}",
    "é",
    "\0",
    "void",
    "[]",
    "{}",
    "static",
    "template<typename T>",
    "::",
    "this",
    "inout",
    "precise",
    "groupshared",
];

struct Sample {
    path: PathBuf,
    target: Target,
    arguments: Vec<String>,
    /// Words and single signs, with the spaces between them.
    pieces: Vec<String>,
}

pub struct Mutation<'a> {
    tools: &'a Tools,
    samples: Vec<Sample>,
    folder: PathBuf,
    /// Many mutations change nothing that shows, and validating is slow.
    validated: HashSet<Vec<u8>>,
}

fn pieces(lines: &[String]) -> Vec<String> {
    let code: String = lines.iter().flat_map(|line| [line.split("//").next().unwrap_or_default(), "\n"]).collect();
    let letters: Vec<_> = code.chars().collect();
    let is_word = |letter: &char| letter.is_alphanumeric() || *letter == '_';
    letters.chunk_by(|a, b| is_word(a) && is_word(b) || *a == ' ' && *b == ' ').map(String::from_iter).collect()
}

fn test_samples() -> Result<Vec<Sample>> {
    let (mut paths, mut samples) = (Vec::new(), Vec::new());
    crate::find_tests(Path::new(ROOT), &mut paths)?;
    paths.sort();
    for (path, target) in paths.iter().flat_map(|path| [(path, Target::Spirv), (path, Target::Dxil)]) {
        let file = TestFile::read(path, target)?;
        for command in file.all("compile").chain(file.all("run")) {
            let mut arguments = if target == Target::Spirv { vec!["-spirv".to_owned()] } else { Vec::new() };
            if command.name == "run" && target == Target::Spirv {
                arguments.push("-fspv-target-env=vulkan1.3".to_owned());
            }
            arguments.extend(file.arguments(command));
            samples.push(Sample { path: path.clone(), target, arguments, pieces: pieces(&file.lines) });
        }
    }
    Ok(samples)
}

/// `line` is a shader's path and then its flags.
fn listed_sample(line: &str) -> Result<Sample> {
    let mut words = line.split_whitespace().map(str::to_owned);
    let (path, arguments) = (words.next().ok_or("a line of the list is empty")?, words.collect::<Vec<_>>());
    let text = Disk::default().load(&path).ok_or_else(|| format!("cannot read '{path}'"))?;
    let target = if arguments.iter().any(|argument| argument == "-spirv") { Target::Spirv } else { Target::Dxil };
    let pieces = pieces(&text.lines().map(str::to_owned).collect::<Vec<_>>());
    Ok(Sample { path: path.into(), target, arguments, pieces })
}

impl<'a> Mutation<'a> {
    pub fn new(tools: &'a Tools, list: Option<&Path>, folder: PathBuf) -> Result<Self> {
        let samples = match list {
            Some(list) => fs::read_to_string(list)?.lines().map(listed_sample).collect::<Result<_>>()?,
            None => test_samples()?,
        };
        Ok(Self { tools, samples, folder, validated: HashSet::new() })
    }

    /// How many different modules went through a validator.
    pub fn validated(&self) -> usize {
        self.validated.len()
    }

    /// Tries one input. If it shows a fault, leaves it in the folder and says what the fault is.
    pub fn check(&mut self, seed: u64) -> Result<Option<String>> {
        let mut rng = Rng::with_seed(seed);
        let [sample, donor] = [(); 2].map(|()| &self.samples[rng.usize(..self.samples.len())]);
        let (mut pieces, mut arguments) = (sample.pieces.clone(), sample.arguments.clone());
        for _ in 0..rng.u32(1..=3) {
            match rng.u32(..12) {
                0 => mutate(&mut rng, &mut arguments, &donor.arguments),
                1..4 => mutate(&mut rng, &mut pieces, &donor.pieces),
                _ => mutate(&mut rng, &mut pieces, &sample.pieces),
            }
        }
        arguments.extend(rng.bool().then(|| "-Od".to_owned()));
        let (source, path, target) = (pieces.concat(), sample.path.clone(), sample.target);
        let Some(fault) = self.fault(&path, target, &source, &arguments) else { return Ok(None) };
        let kept = self.folder.join(format!("mutation-{seed}.hlsl"));
        let line =
            arguments.iter().filter(|argument| *argument != "-spirv").map(String::as_str).collect::<Vec<_>>().join(" ");
        fs::write(&kept, format!("{source}\n// compile({}): {line}\n", target.name()))?;
        Ok(Some(format!("{}: {fault}", kept.display())))
    }

    fn fault(&mut self, path: &Path, target: Target, source: &str, arguments: &[String]) -> Option<String> {
        let include = Path::new(ROOT).join("include").display().to_string();
        let mut options = Command::parse(arguments.iter().map(String::as_str).chain(["-I", &include])).ok()?.options;
        let resolver = Disk::default();
        // Inline SPIR-V is written as given, so its author answers for whether it is valid and can be disassembled.
        let is_hlsl = !["vk::ext_", "vk::Spirv", "vk::spv"].iter().any(|prefix| source.contains(prefix));
        options.listing &= is_hlsl;
        let output = hlslc::compile(&path.display().to_string(), source.to_owned(), &options, &resolver);
        let mut errors = output.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        if output.crashed {
            return errors.next_back().map(|error| error.message.clone());
        }
        // Only a mistake in the options, or the lack of an entry point, has no place in the source.
        let needs_place =
            |code| !matches!(code, Some(Code::Options | Code::NeedsOption | Code::EntryPoint | Code::RootSignature));
        if let Some(error) =
            errors.find(|error| needs_place(error.code) && output.sources.location(error.span).is_none())
        {
            return Some(format!("an error has no location: {}", error.message));
        }
        let is_as_planned = (options.target == hlslc::Target::Spirv) == (target == Target::Spirv);
        let is_shader = !arguments.iter().any(|argument| argument.contains("rootsig_"));
        let object = output
            .object
            .filter(|object| is_as_planned && is_shader && is_hlsl && self.validated.insert(object.clone()))?;
        let error = self.tools.validate(target, &object, arguments).err()?.to_string();
        Some(error.split_whitespace().take(24).collect::<Vec<_>>().join(" "))
    }
}

fn mutate(rng: &mut Rng, pieces: &mut Vec<String>, donor: &[String]) {
    let is_solid = |piece: &String| !piece.trim().is_empty();
    let solid = |rng: &mut Rng, pieces: &[String]| {
        (0..16).filter_map(|_| rng.choice(0..pieces.len())).find(|&at| is_solid(&pieces[at]))
    };
    let (Some(at), Some(from)) = (solid(rng, pieces), solid(rng, donor)) else { return };
    let line = |pieces: &[String], at: usize| {
        let start = pieces[..at].iter().rposition(|piece| piece == "\n").map_or(0, |newline| newline + 1);
        start..pieces[at..].iter().position(|piece| piece == "\n").map_or(pieces.len(), |length| at + length + 1)
    };
    match rng.u32(..10) {
        0 => drop(pieces.remove(at)),
        1 => drop(pieces.drain(line(pieces, at))),
        2 => pieces.insert(at, donor[from].clone()),
        3 => {
            let start = line(pieces, at).start;
            pieces.splice(start..start, donor[line(donor, from)].iter().cloned());
        }
        4 => pieces[at] = ODDITIES[rng.usize(..ODDITIES.len())].to_owned(),
        // A piece of the same sort often leaves the program well formed, and so gets further.
        _ => {
            let sort = |piece: &String| {
                piece.chars().next().map(|first| (first.is_alphabetic(), first.is_numeric(), first.is_uppercase()))
            };
            let alike =
                donor[from..].iter().chain(donor).find(|piece| is_solid(piece) && sort(piece) == sort(&pieces[at]));
            pieces[at] = alike.unwrap_or(&donor[from]).clone();
        }
    }
}
