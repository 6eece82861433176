//! `cargo xtask shader-speed`: runs heavy compute shaders from hlslc and from DXC on the same Vulkan device, and
//! compares their results and their times. DXIL gets there through dxil-spirv, as it does on Proton.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use crate::directives::{Target, TestFile};
use crate::fuzz::exit_code;
use crate::run_test::Observation;
use crate::scene::{Scene, UNWRITTEN};
use crate::tools::Tools;
use crate::{ROOT, Result, run_test};

const ROUNDS: usize = 9;
/// The two compilers may round differently, and the shaders add up thousands of terms.
const TOLERANCE: f32 = 1e-3;
/// The most that our geometric mean may exceed DXC's by.
const TARGET: f64 = 1.03;
/// The same for any one shader.
const WORST: f64 = 1.05;

pub fn main() -> ExitCode {
    exit_code(compare_all())
}

fn compare_all() -> Result<bool> {
    let compilers = [Tools::find()?, Tools::for_compiler("dxc".into())];
    let mut paths = Vec::new();
    crate::find_tests(&Path::new(ROOT).join("../xtask/shaders/heavy"), &mut paths)?;
    paths.sort();
    let spirv_passes = compare_target(&compilers, &paths, Target::Spirv)?;
    let dxil_passes = compare_target(&compilers, &paths, Target::Dxil)?;
    Ok(spirv_passes && dxil_passes)
}

/// Prints one target's table, and tells whether all its results agree and its times are good enough.
fn compare_target(compilers: &[Tools; 2], paths: &[PathBuf], target: Target) -> Result<bool> {
    println!("{:18} {:>10} {:>10} {:>6}  results", target.name(), "hlslc", "dxc", "ratio");
    let mut log_sum = 0.0;
    let mut all_pass = true;
    for path in paths {
        let ([ours, theirs], agree) = compare(compilers, path, target)?;
        let (name, ratio) = (path.file_stem().unwrap_or_default().display(), ours.div_duration_f64(theirs));
        println!("{name:18} {ours:>10.2?} {theirs:>10.2?} {ratio:>6.3}  {}", if agree { "agree" } else { "DIFFER" });
        log_sum += ratio.ln();
        all_pass &= agree && ratio <= WORST;
    }
    let mean = (log_sum / paths.len() as f64).exp();
    println!("geometric mean {mean:.3} (target: at most {TARGET}, and {WORST} for each shader)");
    Ok(all_pass && mean <= TARGET)
}

/// Each compiler's best time, taken alternately, and whether their results agree.
fn compare(compilers: &[Tools; 2], path: &Path, target: Target) -> Result<([Duration; 2], bool)> {
    let file = TestFile::read(path, target)?;
    let (scene, arguments) =
        (Scene::read(&file)?, file.arguments(file.all("run").next().ok_or("the shader has no `run` line")?));
    let (mut best, mut results) = ([Duration::MAX; 2], [Vec::new(), Vec::new()]);
    for which in (0..2).cycle().take(2 * ROUNDS) {
        let Observation { mut contents, elapsed, .. } =
            run_test::execute(&compilers[which], &file, &scene, &arguments)?;
        best[which] = best[which].min(elapsed);
        results[which] = contents.pop().ok_or("the shader has no output")?;
        results[which].truncate(4 * scene.resources.last().map_or(0, |output| output.expected.len()));
    }
    let is_float = file.lines.iter().any(|line| line.contains("<float> Results"));
    let is_same = |(&ours, &theirs): (&[u8; 4], &[u8; 4])| match is_float {
        _ if ours == [UNWRITTEN; 4] => false,
        true => (f32::from_le_bytes(ours) / f32::from_le_bytes(theirs) - 1.0).abs() <= TOLERANCE || ours == theirs,
        false => ours == theirs,
    };
    Ok((best, results[0].as_chunks().0.iter().zip(results[1].as_chunks().0).all(is_same)))
}
