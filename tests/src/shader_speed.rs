//! `cargo xtask shader-speed`: runs compute shaders from hlslc and from DXC on the same Vulkan device, and compares
//! their results and their times. DXIL gets there through dxil-spirv, as it does on Proton.
//!
//! There are two sets. `xtask/shaders/heavy` holds shaders of our own. Each file of `xtask/shaders/corpus` includes a
//! shader of a public project and describes its inputs. Both are written as execution tests, in which an `expect` line
//! only marks an output and gives the type of its values. For an image it has a value for each channel that is written.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use ash::vk::ShaderStageFlags;
use clap::Parser;

use crate::directives::{Target, TestFile};
use crate::fuzz::exit_code;
use crate::gpu::{self, Shader};
use crate::scene::{Resource, Scene, UNWRITTEN};
use crate::tools::Tools;
use crate::{ROOT, Result, run_test};

/// The two compilers may round differently, and some shaders add up thousands of terms.
const TOLERANCE: f32 = 1e-3;
/// Near zero, the tolerance is that of a value of this size.
const SMALL: f32 = 1e-2;
/// The share of values that may differ by more, since rounding can tip a comparison.
const MOST_TIPPED: f64 = 1e-3;
/// The most that our geometric mean may be, over DXC's.
const TARGET: f64 = 1.03;
/// The same for any one shader.
const WORST: f64 = 1.05;

const COMPILERS: [&str; 2] = ["hlslc", "dxc"];

#[derive(Parser)]
#[command(bin_name = "cargo xtask shader-speed")]
struct Settings {
    /// Only the shaders whose names contain this
    #[arg(default_value = "")]
    filter: String,
    /// A folder with clones of the corpus's projects, each under its own name; without it only our own shaders run
    #[arg(long, value_name = "DIR")]
    repos: Option<PathBuf>,
    /// Only writes the modules to this folder
    #[arg(long, value_name = "DIR", conflicts_with = "load")]
    save: Option<PathBuf>,
    /// Takes the modules of both sets from `--save`, on a machine that has a GPU and no compilers
    #[arg(long, value_name = "DIR", conflicts_with = "repos")]
    load: Option<PathBuf>,
    /// For how long each pair of shaders is timed
    #[arg(long, default_value_t = 1000)]
    milliseconds: u64,
}

/// Where the modules come from.
enum Source<'a> {
    Compilers([Tools; 2]),
    Saved(&'a Path),
}

pub fn main() -> ExitCode {
    exit_code(compare_all(&Settings::parse()))
}

fn compare_all(settings: &Settings) -> Result<bool> {
    let source = match &settings.load {
        Some(folder) => Source::Saved(folder),
        None => Source::Compilers([Tools::find()?, Tools::for_compiler(COMPILERS[1].into())]),
    };
    let has_corpus = settings.repos.is_some() || settings.load.is_some();
    if !has_corpus {
        eprintln!("note: the corpus's shaders are left out, since --repos is not given");
    }
    let mut all_pass = true;
    let mut count = 0;
    for set in ["heavy"].into_iter().chain(has_corpus.then_some("corpus")) {
        let mut paths = Vec::new();
        crate::find_tests(&Path::new(ROOT).join("../xtask/shaders").join(set), &mut paths)?;
        paths.retain(|path| name_of(path).contains(&settings.filter));
        paths.sort();
        count += paths.len();
        for target in Target::ALL.into_iter().filter(|_| !paths.is_empty()) {
            let files = paths.iter().map(|path| TestFile::read(path, target)).collect::<Result<Vec<_>>>()?;
            match &settings.save {
                Some(folder) => files.iter().try_for_each(|file| save(settings, &source, file, folder))?,
                None => all_pass &= compare_set(settings, &source, &format!("{set}, {}", target.name()), &files)?,
            }
        }
    }
    if count == 0 {
        return Err(format!("no shader's name contains '{}'", settings.filter).into());
    }
    Ok(all_pass)
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn saved_path(folder: &Path, file: &TestFile, which: usize) -> PathBuf {
    folder.join(format!("{}.{}.{}.spv", name_of(&file.path), file.target.name(), COMPILERS[which]))
}

fn save(settings: &Settings, source: &Source, file: &TestFile, folder: &Path) -> Result {
    fs::create_dir_all(folder)?;
    for which in 0..COMPILERS.len() {
        let words = shader(settings, source, file, which)?.code;
        fs::write(saved_path(folder, file, which), words.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// What one of the two compilers makes of a file.
fn shader(settings: &Settings, source: &Source, file: &TestFile, which: usize) -> Result<Shader> {
    let tools = match source {
        Source::Compilers(compilers) => &compilers[which],
        Source::Saved(folder) => {
            let path = saved_path(folder, file, which);
            let module = fs::read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
            return Ok(Shader::new(ShaderStageFlags::COMPUTE, "main", &module));
        }
    };
    let mut arguments = if file.target == Target::Spirv { run_test::vulkan_arguments() } else { Vec::new() };
    arguments.extend(file.arguments(file.all("run").next().ok_or("the shader has no `run` line")?));
    if let Some(repos) = &settings.repos {
        arguments.extend(["-I".to_owned(), std::path::absolute(repos)?.display().to_string()]);
    }
    let compilation = tools.compile(file, &arguments)?;
    if !compilation.succeeded {
        return compilation.fail(format!("{} should compile this", COMPILERS[which]));
    }
    Ok(Shader { stage: ShaderStageFlags::COMPUTE, entry: "main".to_owned(), code: compilation.spirv(file.target)? })
}

/// Prints one table, and tells whether all its results agree and its times are good enough.
fn compare_set(settings: &Settings, source: &Source, title: &str, files: &[TestFile]) -> Result<bool> {
    println!("{title:28} {:>10} {:>10} {:>6}  results", COMPILERS[0], COMPILERS[1], "ratio");
    let mut log_sum = 0.0;
    let mut all_pass = true;
    for file in files {
        let scene = Scene::read(file)?;
        let shaders = [shader(settings, source, file, 0)?, shader(settings, source, file, 1)?];
        let differing = differing_share(&scene, &shaders)?;
        let times = gpu::time(&scene, &shaders, Duration::from_millis(settings.milliseconds))?;
        let ratio = times[0].div_duration_f64(times[1]);
        let results = match differing {
            0.0 => "agree".to_owned(),
            ..=MOST_TIPPED => format!("agree but for {:.4}%", 100.0 * differing),
            _ => format!("DIFFER in {:.2}%", 100.0 * differing),
        };
        println!("{:28} {:>10.2?} {:>10.2?} {ratio:>6.3}  {results}", name_of(&file.path), times[0], times[1]);
        log_sum += ratio.ln();
        all_pass &= differing <= MOST_TIPPED && ratio <= WORST;
    }
    let mean = (log_sum / files.len() as f64).exp();
    println!("geometric mean {mean:.3} (target: at most {TARGET}, and {WORST} for each shader)\n");
    Ok(all_pass && mean <= TARGET)
}

/// Runs both shaders, and gives the share of values that differ in the output where it is largest.
fn differing_share(scene: &Scene, shaders: &[Shader; 2]) -> Result<f64> {
    let (ours, theirs) = (gpu::execute(scene, &shaders[..1])?, gpu::execute(scene, &shaders[1..])?);
    let outputs = scene.resources.iter().zip(ours.iter().zip(&theirs)).filter(|(it, _)| !it.expected.is_empty());
    let mut largest = 0.0;
    for (output, (ours, theirs)) in outputs {
        if *theirs == output.contents() {
            return Err(
                format!("the shader leaves binding {} as it was, so its inputs are wrong", output.binding).into()
            );
        }
        largest = share_in(output, ours.as_chunks().0, theirs.as_chunks().0).max(largest);
    }
    Ok(largest)
}

fn share_in(output: &Resource, ours: &[[u8; 4]], theirs: &[[u8; 4]]) -> f64 {
    // A texel has a word for each channel, and writing three leaves the fourth undefined.
    let period = match output.image {
        Some(_) => output.texel_bytes() / 4,
        None if output.is_pure_output() => ours.len(),
        None => 1,
    };
    let is_same = |ours: [u8; 4], theirs: [u8; 4]| {
        if output.is_pure_output() && ours == [UNWRITTEN; 4] {
            return false;
        }
        let (x, y) = (f32::from_le_bytes(ours), f32::from_le_bytes(theirs));
        ours == theirs || output.expected[0].is_float() && (x - y).abs() <= TOLERANCE * y.abs().max(SMALL)
    };
    let compared = (0..ours.len()).filter(|at| at % period < output.expected.len());
    compared.clone().filter(|&at| !is_same(ours[at], theirs[at])).count() as f64 / compared.count() as f64
}
