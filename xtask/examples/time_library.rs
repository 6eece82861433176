//! `time_library RUNS ARGUMENTS...` prints the median milliseconds of a compilation on one reused `Compiler`.

use std::time::Instant;

use hlslc::{Command, Compiler, SourceText};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let runs: usize = arguments.next().ok_or("how many runs?")?.parse()?;
    let command = Command::parse(arguments).map_err(|error| format!("{error:?}"))?;
    let path = command.input.ok_or("which shader?")?;
    let source = SourceText::decode(std::fs::read(&path)?);
    let compiler = Compiler::new(hlslc::Disk::default());

    let mut times = Vec::new();
    for _ in 0..runs {
        let start = Instant::now();
        if !compiler.compile(&path, source.clone(), &command.options).succeeded() {
            return Err("the shader does not compile".into());
        }
        times.push(start.elapsed());
    }
    times.sort();
    println!("{}", times[runs / 2].as_secs_f64() * 1e3);
    Ok(())
}
