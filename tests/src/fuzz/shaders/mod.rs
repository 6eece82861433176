//! Runs real shaders as hlslc and DXC compile them, on the same random inputs, and explains the differences.

mod explain;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::differential::gist;
use crate::Result;
use crate::machine::{self, Inputs, Program, Settings, WAVE_SIZE};
use crate::tools::{Tools, outside_cargo};
use explain::{Trial, Verdict};

/// How many sets of inputs each shader gets, not counting those on which DXC's module has no defined result.
const TRIALS: usize = 4;
const MOST_ATTEMPTS: u64 = 10;
/// Random counts make some loops very long.
const STEPS: usize = 3_000_000;
/// These say that the source leaves its result open.
const EXCUSING_WARNINGS: [&str; 2] = ["[-Wevaluation-order]", "[-Wuninitialized]"];

pub struct Shaders<'a> {
    tools: &'a Tools,
    /// Each is a path and then flags.
    pub lines: Vec<String>,
    /// DXC's objects are kept here, by the hash of the flags and the preprocessed source.
    folder: PathBuf,
    dxc_version: Vec<u8>,
    /// How many shaders had each outcome.
    pub tally: BTreeMap<&'static str, u64>,
    /// For each shader that was compared, the share of our blocks that ran.
    coverage: Vec<f64>,
}

impl<'a> Shaders<'a> {
    pub fn new(tools: &'a Tools, list: &Path, folder: &Path) -> Result<Self> {
        let lines = fs::read_to_string(list)?.lines().map(str::to_owned).collect();
        let dxc_version = outside_cargo("dxc").arg("--version").output().map_err(|_| "dxc is not on PATH")?.stdout;
        let folder = folder.join("dxc");
        fs::create_dir_all(&folder)?;
        Ok(Self { tools, lines, folder, dxc_version, tally: BTreeMap::new(), coverage: Vec::new() })
    }

    pub fn mean_coverage(&self) -> f64 {
        self.coverage.iter().sum::<f64>() / self.coverage.len() as f64
    }

    /// Compares the shader on one line of the list. Gives a difference that it cannot explain.
    pub fn check(&mut self, number: u64) -> Result<Option<String>> {
        let line = self.lines[number as usize].clone();
        let name = format!("{number} {}", line.split_whitespace().next().unwrap_or_default());
        let (outcome, detail) = match self.compare(&line) {
            Ok(found) => found,
            Err(error) => return Ok(Some(format!("{name}: {}", gist(error)))),
        };
        if outcome == Verdict::Unexplained.describe() {
            return Ok(Some(format!("{name}: {detail}")));
        }
        if !detail.is_empty() {
            println!("note: {name}: {detail}");
        }
        *self.tally.entry(outcome).or_default() += 1;
        Ok(None)
    }

    /// The outcome, and the particulars if they are of interest. An error is a failure of hlslc.
    fn compare(&mut self, line: &str) -> Result<(&'static str, String)> {
        let source = compile(self.tools.compiler(), &format!("{line} -P"), "-Fi")?.bytes;
        let theirs = match self.dxc_object(line, &source).and_then(|object| Program::read(&object)) {
            Ok(program) => program,
            Err(error) => {
                return Ok(("were not run: DXC refuses them, or the interpreter lacks something", gist(error)));
            }
        };
        let Output { bytes, messages } = compile(self.tools.compiler(), line, "-Fo")?;
        let ours = Program::read(&bytes)?;
        let has_warning = EXCUSING_WARNINGS.iter().any(|warning| messages.contains(warning));
        let has_min_precision = String::from_utf8_lossy(&source).contains("min16float");
        let threads = if theirs.has_barrier() { u32::MAX } else { 2 * WAVE_SIZE as u32 };
        let mut settings = Settings { threads, steps: STEPS, allows_broken_quads: true, ..Settings::default() };
        let mut verdicts = Vec::new();
        let mut visited = HashSet::new();
        let mut obstacle = String::new();
        for seed in 0..MOST_ATTEMPTS {
            // DXC's module runs first, and so decides which words of memory hold floats.
            let mut inputs = Inputs::random(seed);
            let expected = match machine::run(&theirs, &mut inputs, settings.clone()) {
                Ok(outcome) => outcome,
                Err(error) => {
                    obstacle = error.to_string();
                    settings.allows_divergent_indices = true;
                    continue;
                }
            };
            let found = machine::run(&ours, &mut inputs, Settings { steps: 4 * STEPS, ..settings.clone() });
            visited.extend(found.iter().flat_map(|outcome| outcome.visited.iter().copied()));
            let mut trial = Trial {
                ours: &ours,
                theirs: &theirs,
                inputs,
                settings: settings.clone(),
                has_warning,
                has_min_precision,
            };
            let unoptimised = || Program::read(&self.dxc_object(&format!("{line} -Od"), &source)?);
            let (verdict, detail) = trial.explain(&expected, &found, unoptimised);
            verdicts.push((verdict, format!("{}: with inputs {seed}, {detail}", verdict.describe())));
            if verdicts.len() == TRIALS {
                break;
            }
        }
        let Some((verdict, detail)) = verdicts.into_iter().max() else {
            return Ok(("were not compared: DXC's module has no defined result on any of the inputs", obstacle));
        };
        self.coverage.push(visited.len() as f64 / ours.block_count() as f64);
        Ok((verdict.describe(), if verdict >= Verdict::MinPrecision { detail } else { String::new() }))
    }

    fn dxc_object(&self, line: &str, source: &[u8]) -> Result<Vec<u8>> {
        let key = blake3::hash(&[&self.dxc_version, line.as_bytes(), source].join(&0));
        let path = self.folder.join(key.to_hex().as_str());
        if !path.exists() {
            fs::write(&path, compile(Path::new("dxc"), &format!("{line} -Vd"), "-Fo")?.bytes)?;
        }
        Ok(fs::read(path)?)
    }
}

struct Output {
    /// What the compiler wrote to the file.
    bytes: Vec<u8>,
    messages: String,
}

fn compile(compiler: &Path, line: &str, output_flag: &str) -> Result<Output> {
    let file = tempfile::NamedTempFile::new()?;
    let output = outside_cargo(compiler).args(line.split_whitespace()).arg(output_flag).arg(file.path()).output()?;
    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
    if !output.status.success() {
        return Err(messages.into());
    }
    Ok(Output { bytes: fs::read(file.path())?, messages })
}
