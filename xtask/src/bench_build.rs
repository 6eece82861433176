//! Times `hlslc build`: cold, with nothing to do, and after an edit; and beside Ninja running DXC.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::{Result, cargo, is_on_path, run, target_folder, timed_command};

#[derive(clap::Args)]
pub struct Settings {
    /// Builds this manifest, and compares with Ninja. Without it, permutations are generated
    manifest: Option<PathBuf>,
    /// How many permutations to generate, in multiples of 100
    #[arg(long, default_values_t = [1000, 10_000])]
    count: Vec<u32>,
    /// The Cargo profile to build hlslc with
    #[arg(long, default_value = "release")]
    profile: String,
    /// Times this binary, and builds none
    #[arg(long, conflicts_with = "profile")]
    hlslc: Option<PathBuf>,
}

const FILES: u32 = 10;

/// Every permutation has tokens of its own, so that each is really compiled.
const SHADER: &str = r#"
#define LIBRARY engine
#include "library.hlsli"
#include "HEADER"
Texture2DArray<float4> Maps;
SamplerState State;
cbuffer Material { uint4 Settings; float4 Lights[8]; };

float4 main(float2 uv : TEXCOORD, float3 view : VIEW) : SV_Target {
    engine::Layer layer = engine::sampleLayer(Maps, State, Settings, uv * SCALE);
    float3 color = AMBIENT;
    for (int i = 0; i < LIGHTS; ++i) color += layer.shade(view, Lights[i % 8].xyz);
    return float4(color, 1);
}"#;

pub struct Measure {
    seconds: f64,
    /// In user and system mode together, which other work on the machine changes less.
    pub processor_seconds: f64,
    mebibytes: f64,
    /// The last line that the program printed.
    summary: String,
}

/// Needs GNU `time`.
pub fn measure(program: &Path, arguments: &[&str], folder: &Path) -> Result<Measure> {
    let mut command = timed_command("time");
    command.args(["-f", "%U %S %M"]).arg(program).args(arguments).current_dir(folder);
    let start = Instant::now();
    let output = command.output().map_err(|error| format!("cannot start GNU time: {error}"))?;
    let seconds = start.elapsed().as_secs_f64();
    let text = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(format!("{command:?} failed:\n{}{text}", String::from_utf8_lossy(&output.stdout)).into());
    }
    let mut lines = text.lines().rev();
    let figures =
        lines.next().unwrap_or("").split(' ').map(str::parse).collect::<std::result::Result<Vec<f64>, _>>()?;
    let [user, system, kibibytes] = figures[..] else { return Err("this is not GNU time".into()) };
    let summary = lines.next().and_then(|line| line.split(" (").next()).unwrap_or("").to_owned();
    Ok(Measure { seconds, processor_seconds: user + system, mebibytes: kibibytes / 1024.0, summary })
}

fn row(name: &str, measure: &Measure, cold: &Measure) {
    let Measure { seconds, processor_seconds, mebibytes, summary } = measure;
    let ratio = seconds / cold.seconds;
    let ratio = if ratio > 1.0 { format!("{ratio:.1}x") } else { format!("{:.2}%", 100.0 * ratio) };
    println!("| {name} | {seconds:.3} s | {ratio} | {processor_seconds:.2} s | {mebibytes:.1} MiB | {summary} |");
}

pub fn bench(settings: &Settings) -> Result {
    let hlslc = match &settings.hlslc {
        Some(hlslc) => hlslc.canonicalize()?,
        None => {
            run(cargo("build").args(["--profile", &settings.profile]))?;
            target_folder()?.join(if settings.profile == "dev" { "debug" } else { &settings.profile }).join("hlslc")
        }
    };
    println!("| Build | Time | Of the cold build | Processor time | Memory | Result |\n|---|--:|--:|--:|--:|---|");
    match &settings.manifest {
        Some(manifest) => against_ninja(&hlslc, &manifest.canonicalize()?),
        None => settings.count.iter().try_for_each(|&count| permutations(&hlslc, count)),
    }
}

fn permutations(hlslc: &Path, count: u32) -> Result {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text);
    let (lights, scales): (Vec<_>, Vec<_>) = ((1..=10).collect(), (1..=count.div_ceil(10 * FILES)).collect());
    let axes = format!("permutations = {{ LIGHTS = {lights:?}, SCALE = {scales:?} }}");
    write("hlslc.toml", &format!("[[shader]]\npath = '*.hlsl'\nprofile = 'ps_6_0'\n{axes}"))?;
    write("library.hlsli", &fs::read_to_string("xtask/shaders/library.hlsli")?)?;
    for file in 0..FILES {
        write(&format!("{file}.hlsl"), &SHADER.replace("HEADER", &format!("{file}.hlsli")))?;
        write(&format!("{file}.hlsli"), &format!("#define AMBIENT 0.{file}"))?;
    }
    let build = || measure(hlslc, &["build"], folder.path());
    let cold = build()?;
    row("Cold", &cold, &cold);
    row("Nothing to do", &median(build)?, &cold);
    write("0.hlsli", "#define AMBIENT 1")?;
    row("After editing a header of one file in ten", &build()?, &cold);
    Ok(())
}

fn median(measure: impl Fn() -> Result<Measure>) -> Result<Measure> {
    let mut all = (0..5).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    all.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(all.swap_remove(all.len() / 2))
}

fn against_ninja(hlslc: &Path, manifest: &Path) -> Result {
    let scratch = tempfile::tempdir()?;
    let root = manifest.parent().ok_or("a manifest is a file")?;
    let [ours, processes, theirs] =
        ["ours", "processes", "theirs"].map(|name| format!("{}/{name}", scratch.path().display()));
    let manifest = manifest.to_string_lossy();
    let build = |flags: &[&str]| measure(hlslc, &[&["build", &manifest, "--output"], flags].concat(), root);
    let cold = median(|| {
        _ = fs::remove_dir_all(&ours);
        build(&[&ours])
    })?;
    row("Cold", &cold, &cold);
    row("Nothing to do", &median(|| build(&[&ours]))?, &cold);

    let cores = std::thread::available_parallelism()?.to_string();
    let ninja =
        |output: &str| measure(Path::new("ninja"), &["-j", &cores, "-f", &format!("{output}/build.ninja")], root);
    build(&[&processes, "--emit", "ninja"])?;
    row("Ninja running hlslc", &ninja(&processes)?, &cold);
    run(Command::new("diff").args(["-rq", "-x", ".hlslc", "-x", "build.ninja", &ours, &processes]))?;
    if is_on_path("dxc") {
        build(&[&theirs, "--emit", "ninja"])?;
        // DXC writes either a depfile or an object, so it is spared the depfile.
        let file = format!("{theirs}/build.ninja");
        let text =
            fs::read_to_string(&file)?.replace("$hlslc $flags $in -Fo $out -MF $out.d", "dxc $flags $in -Fo $out");
        fs::write(&file, text.replace("  depfile = $out.d\n  deps = gcc\n", ""))?;
        row("Ninja running DXC", &ninja(&theirs)?, &cold);
    }
    println!("\nThe outputs are the same as those of one hlslc process each.");
    Ok(())
}
