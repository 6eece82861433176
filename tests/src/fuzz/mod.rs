//! `cargo xtask fuzz`: seeded searches for wrong results, invalid output, crashes and hangs.

mod cache;
mod differential;
mod generator;
mod layouts;
mod mutation;
mod pipelines;
mod same_code;
mod shaders;
mod shrink;
mod stepping;
mod subject;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::{Parser, ValueEnum};

use crate::tools::{Tools, outside_cargo};
use crate::{ROOT, Result};
use differential::Differential;
use layouts::Layouts;
use mutation::Mutation;
use pipelines::Pipelines;
use shaders::Shaders;
use stepping::Stepping;

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Runs random programs at -Od and -O3, as SPIR-V and DXIL, and through DXC if it is on PATH
    Programs,
    /// Steps through random programs, and compares what a debugger shows at -O3 with what it shows at -Od
    Stepping,
    /// Reads and writes random types in every kind of buffer, beside DXC if it is on PATH; a seed is 40 layouts
    Layouts,
    /// Compiles damaged copies of the tests
    Mutations,
    /// Runs the shaders of --shaders as hlslc and DXC compile them, on random inputs; a seed is a line's number
    Shaders,
    /// Has the Vulkan driver make a pipeline of each random program, and runs none
    Pipelines,
    /// The process in which `pipelines` calls the driver
    #[value(hide = true)]
    PipelineWorker,
}

#[derive(Parser)]
#[command(bin_name = "cargo xtask fuzz")]
struct Settings {
    kind: Kind,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many seeds to try
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// Stops after this many faults
    #[arg(long, default_value_t = 5)]
    faults: usize,
    /// Leaves DXC out, even if it is on PATH
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    programs: differential::Thoroughness,
    /// The shaders to compare, or to damage in place of the tests: each line of this file is a path, and then flags
    #[arg(long)]
    shaders: Option<PathBuf>,
    /// Where inputs that show a fault are left
    #[arg(long, default_value_os_t = Path::new(ROOT).join("../target/fuzz"))]
    folder: PathBuf,
}

pub fn main() -> ExitCode {
    exit_code(run(&Settings::parse()))
}

/// Ends a program whose work says whether all was well.
pub(crate) fn exit_code(outcome: Result<bool>) -> ExitCode {
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(settings: &Settings) -> Result<bool> {
    if let Kind::PipelineWorker = settings.kind {
        return pipelines::serve().map(|()| true);
    }
    std::fs::create_dir_all(&settings.folder)?;
    let tools = Tools::find()?;
    let folder = settings.folder.canonicalize()?;
    let seeds = settings.seed..settings.seed + settings.count;
    let asks_dxc = !settings.alone && outside_cargo("dxc").arg("--version").output().is_ok();
    // Shrinking runs a program hundreds of times.
    let time_to_shrink = Duration::from_secs(1200);
    let (tried, faults) = match settings.kind {
        Kind::Programs => {
            let mut search = Differential::new(&tools, &settings.programs, asks_dxc, folder)?;
            let counts = try_seeds(seeds, settings.faults, time_to_shrink, |seed| search.check(seed))?;
            print_tally("programs", &search.tally);
            counts
        }
        Kind::Pipelines | Kind::PipelineWorker => {
            let mut search = Pipelines::new(&tools, asks_dxc, !settings.programs.no_shrinking, folder);
            let counts = try_seeds(seeds, settings.faults, time_to_shrink, |seed| search.check(seed))?;
            print_tally("programs", &search.tally);
            counts
        }
        Kind::Stepping => {
            let mut search = Stepping::new(&tools, &settings.programs, folder);
            let counts = try_seeds(seeds, settings.faults, time_to_shrink, |seed| search.check(seed))?;
            print!("{search}");
            counts
        }
        Kind::Layouts => {
            let mut search = Layouts::new(&tools, asks_dxc, folder);
            let counts = try_seeds(seeds, settings.faults, time_to_shrink, |seed| search.check(seed))?;
            print!("{search}");
            counts
        }
        Kind::Shaders => {
            let mut search = Shaders::new(&tools, settings.shaders.as_deref().ok_or("--shaders is needed")?, &folder)?;
            let lines = seeds.start..seeds.end.min(search.lines.len() as u64);
            let counts = try_seeds(lines, settings.faults, time_to_shrink, |line| search.check(line))?;
            print_tally("shaders", &search.tally);
            println!("on average {:.0}% of a shader's blocks ran", 100.0 * search.mean_coverage());
            counts
        }
        Kind::Mutations => {
            let mut search = Mutation::new(&tools, settings.shaders.as_deref(), folder)?;
            let counts = try_seeds(seeds, settings.faults, Duration::from_secs(60), |seed| search.check(seed))?;
            println!("{} different modules went through a validator", search.validated());
            counts
        }
    };
    println!("{} passed, {faults} failed", tried - faults);
    Ok(faults == 0)
}

fn print_tally(noun: &str, tally: &BTreeMap<&str, u64>) {
    for (outcome, count) in tally {
        println!("{count} {noun} {outcome}");
    }
}

/// Gives how many seeds were tried and how many showed a fault. One that outlasts `patience` ends the process.
fn try_seeds(
    seeds: Range<u64>,
    most_faults: usize,
    patience: Duration,
    mut check: impl FnMut(u64) -> Result<Option<String>>,
) -> Result<(usize, usize)> {
    let (started, starts) = mpsc::channel();
    let mut current = seeds.start;
    std::thread::spawn(move || {
        loop {
            match starts.recv_timeout(patience) {
                Ok(seed) => current = seed,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    eprintln!("error: seed {current} hangs");
                    std::process::exit(1);
                }
            }
        }
    });
    let (mut tried, mut faults) = (0, 0);
    for seed in seeds {
        started.send(seed)?;
        tried += 1;
        if let Some(fault) = check(seed)? {
            println!("{fault}");
            faults += 1;
            if faults == most_faults {
                break;
            }
        }
    }
    Ok((tried, faults))
}
