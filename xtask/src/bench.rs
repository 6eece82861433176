//! One table of hlslc's time and memory, and of how many times longer each peer takes.
//!
//! The compilers take turns, so that a busy moment slows all of them, and each figure is a median.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Result, cargo, is_on_path, target_folder, timed_command};

#[derive(clap::Args)]
pub struct Settings {
    /// Times only the shaders whose names contain this; `interfaces` times only the ways of using hlslc
    filter: Option<String>,
    /// How often each compiler runs for each row
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// The Cargo profile to build hlslc with
    #[arg(long, default_value = "release")]
    profile: String,
}

pub struct Shader {
    pub name: &'static str,
    pub path: &'static str,
    pub profile: &'static str,
}

pub const SHADERS: [Shader; 5] = [
    Shader { name: "trivial", path: "xtask/shaders/trivial.hlsl", profile: "ps_6_0" },
    Shader { name: "lighting", path: "examples/lighting.hlsl", profile: "ps_6_0" },
    Shader { name: "blur", path: "examples/blur.hlsl", profile: "cs_6_0" },
    Shader { name: "uber", path: "xtask/shaders/uber.hlsl", profile: "ps_6_0" },
    Shader { name: "headers", path: "xtask/shaders/headers.hlsl", profile: "ps_6_0" },
];

/// The target, and the option that sets how much is done.
#[derive(Clone, Copy)]
struct Mode(&'static str, &'static str);

const MODES: &[Mode] =
    &[Mode("SPIR-V", "-O3"), Mode("SPIR-V", "-Od"), Mode("DXIL", "-O3"), Mode("DXIL", "-Od"), Mode("", "-P")];
const PEERS: [&str; 3] = ["dxc", "glslang", "slangc"];

/// The arguments that make `compiler` do a row's work; `None` if it cannot.
fn arguments<'a>(compiler: &str, shader: &Shader, mode: Mode, output: &'a str) -> Option<Vec<&'a str>> {
    let Shader { path, profile, .. } = *shader;
    let glslang = ["-D", "-e", "main", "-S", if profile.starts_with("cs") { "comp" } else { "frag" }, path];
    Some(match (compiler, mode) {
        ("glslang", Mode(_, "-P")) => [&glslang[..], &["-E"]].concat(),
        ("glslang", Mode("SPIR-V", level)) => {
            [&glslang[..], &["-V", "-o", output], if level == "-Od" { &["-Od"] } else { &[] }].concat()
        }
        ("slangc", Mode(_, "-P")) => vec![path, "-E"],
        ("slangc", Mode("SPIR-V", level)) => {
            let level = if level == "-Od" { "-O0" } else { level };
            vec![path, "-entry", "main", "-profile", profile, "-target", "spirv", level, "-o", output]
        }
        ("glslang" | "slangc", _) => return None,
        (_, Mode(_, "-P")) => vec!["-P", path, "-Fi", output],
        (_, Mode("SPIR-V", level)) => vec!["-spirv", "-T", profile, level, path, "-Fo", output],
        (_, Mode(_, level)) => vec!["-T", profile, level, path, "-Fo", output],
    })
}

/// One compiler's part in one row.
pub struct Contender<'a> {
    program: PathBuf,
    arguments: Vec<&'a str>,
    times: Vec<Duration>,
}

impl<'a> Contender<'a> {
    pub fn new(program: PathBuf, arguments: Vec<&'a str>) -> Self {
        Self { program, arguments, times: Vec::new() }
    }

    pub fn take_turn(&mut self) {
        let mut command = timed_command(&self.program);
        command.args(&self.arguments).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        self.times.extend(command.status().is_ok_and(|status| status.success()).then(|| start.elapsed()));
    }

    /// In milliseconds; `None` if the compiler rejects the shader.
    pub fn median(&mut self) -> Option<f64> {
        self.times.sort();
        Some(self.times.get(self.times.len() / 2)?.as_secs_f64() * 1e3)
    }

    /// As GNU `time` reports it.
    fn peak_memory(&self) -> String {
        let output = timed_command("time").args(["-f", "%M"]).arg(&self.program).args(&self.arguments).output();
        let kibibytes =
            output.ok().and_then(|it| String::from_utf8_lossy(&it.stderr).lines().last()?.parse::<f64>().ok());
        kibibytes.map_or("?".to_owned(), |size| format!("{:.1} MiB", size / 1024.0))
    }

    /// The milliseconds that the same compilation takes as a call on a `Compiler` that has been used before.
    fn library_time(&self, timer: &Path, runs: u16) -> Result<f64> {
        let output =
            Command::new(timer).arg(runs.to_string()).args(&self.arguments).stderr(Stdio::inherit()).output()?;
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    }
}

pub fn run(settings: &Settings) -> Result {
    let build = |what: &[&str]| crate::run(cargo("build").args(["--profile", &settings.profile]).args(what));
    build(&[])?;
    build(&["--package", "hlslc-capi", "--package", "hlslc-dxcompiler", "--package", "xtask", "--lib", "--examples"])?;
    let built = target_folder()?.join(if settings.profile == "dev" { "debug" } else { &settings.profile });
    let folder = tempfile::tempdir()?;
    let output = folder.path().join("output.spv").to_string_lossy().into_owned();
    let peers: Vec<_> = PEERS.into_iter().filter(|peer| is_on_path(peer)).collect();

    let peer_columns: String = peers.iter().map(|peer| format!(" {peer} | {peer} memory |")).collect();
    println!("| Shader | Target | Mode | Command | Library call | Memory |{peer_columns}");
    println!("|---|---|---|{}", "--:|".repeat(3 + 2 * peers.len()));
    for shader in SHADERS.iter().filter(|shader| shader.name.contains(settings.filter.as_deref().unwrap_or(""))) {
        for &mode in MODES {
            let contender =
                |name: &str, program: PathBuf| Some(Contender::new(program, arguments(name, shader, mode, &output)?));
            let mut ours = contender("hlslc", built.join("hlslc")).ok_or("hlslc has every mode")?;
            let mut others: Vec<_> = peers.iter().map(|&peer| contender(peer, peer.into())).collect();
            for _ in 0..settings.runs {
                others.iter_mut().flatten().chain([&mut ours]).for_each(Contender::take_turn);
            }

            let time = ours.median().ok_or_else(|| format!("hlslc {} fails", ours.arguments.join(" ")))?;
            let library = ours.library_time(&built.join("examples/time_library"), settings.runs)?;
            let (name, Mode(target, level), memory) = (shader.name, mode, ours.peak_memory());
            print!("| {name} | {target} | `{level}` | {time:.2} ms | {library:.2} ms | {memory} |");
            for other in &mut others {
                match other.as_mut().map(|other| (other.median(), other)) {
                    Some((Some(theirs), other)) => print!(" {:.1}x | {} |", theirs / time, other.peak_memory()),
                    Some((None, _)) => print!(" fails | |"),
                    None => print!(" | |"),
                }
            }
            println!();
        }
    }
    if settings.filter.is_none() {
        crate::bench_overhead::print(&built, folder.path())?;
    }
    if settings.filter.as_deref().is_none_or(|filter| filter == "interfaces") {
        crate::bench_interfaces::print(&built)?;
    }
    Ok(())
}
