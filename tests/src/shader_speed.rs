//! `cargo xtask shader-speed`: runs heavy compute shaders from hlslc and from DXC on the same Vulkan device, and
//! compares their results and their times.

use std::path::Path;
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

pub fn main() -> ExitCode {
    exit_code(compare_all())
}

fn compare_all() -> Result<bool> {
    let compilers = [Tools::find()?, Tools::for_compiler("dxc".into())];
    let mut paths = Vec::new();
    crate::find_tests(&Path::new(ROOT).join("../xtask/shaders/heavy"), &mut paths)?;
    paths.sort();
    println!("{:18} {:>10} {:>10} {:>6}  results", "shader", "hlslc", "dxc", "ratio");
    let (mut log_sum, mut all_agree) = (0.0, true);
    for path in &paths {
        let ([ours, theirs], agree) = compare(&compilers, path)?;
        let (name, ratio) = (path.file_stem().unwrap_or_default().display(), ours.div_duration_f64(theirs));
        println!("{name:18} {ours:>10.2?} {theirs:>10.2?} {ratio:>6.3}  {}", if agree { "agree" } else { "DIFFER" });
        log_sum += ratio.ln();
        all_agree &= agree;
    }
    let mean = (log_sum / paths.len() as f64).exp();
    println!("geometric mean {mean:.3} (target: at most {TARGET})");
    Ok(all_agree && mean <= TARGET)
}

/// Each compiler's best time, taken alternately, and whether their results agree.
fn compare(compilers: &[Tools; 2], path: &Path) -> Result<([Duration; 2], bool)> {
    let file = TestFile::read(path, Target::Spirv)?;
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
