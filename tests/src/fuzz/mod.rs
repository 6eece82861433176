//! `cargo xtask fuzz`: seeded searches for wrong results, invalid output, crashes and hangs.

mod differential;
mod expressions;
mod machine;
mod mutation;
mod program;
mod types;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::{Parser, ValueEnum};

use crate::tools::Tools;
use crate::{ROOT, Result};
use differential::Differential;
use mutation::Mutation;

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Runs random programs at -Od and -O3, as SPIR-V and DXIL, and through DXC if it is on PATH
    Programs,
    /// Compiles damaged copies of the tests
    Mutations,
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
    /// Damages other shaders than the tests: each line of this file is a path, and then flags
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
    std::fs::create_dir_all(&settings.folder)?;
    let (tools, folder) = (Tools::find()?, settings.folder.canonicalize()?);
    let seeds = settings.seed..settings.seed + settings.count;
    let (tried, faults) = match settings.kind {
        Kind::Programs => {
            let has_peer = !settings.alone && Command::new("dxc").arg("--version").output().is_ok();
            let peer = has_peer.then(|| Tools::for_compiler("dxc".into()));
            let mut search = Differential::new(&tools, peer.as_ref(), folder);
            // Shrinking runs a program hundreds of times.
            let counts = try_seeds(seeds, settings.faults, Duration::from_secs(1200), |seed| search.check(seed))?;
            println!("{} programs also ran through DXC", search.verdicts);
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
