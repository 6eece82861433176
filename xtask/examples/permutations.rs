//! `permutations COUNT RUNNER ARGUMENTS...` compiles a shader for each value of the macro `VARIANT` below `COUNT`.
//!
//! `RUNNER` is `library` for one `Compiler`, or else a command that is started for each.

use hlslc::{Command, Compiler, Disk, IncludeResolver};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let count: u32 = arguments.next().ok_or("how many?")?.parse()?;
    let (runner, common) = (arguments.next().ok_or("with what?")?, arguments.collect::<Vec<_>>());
    let compiler = Compiler::new(Disk::default());
    for variant in 0..count {
        let arguments = [&common[..], &[format!("-DVARIANT={variant}")]].concat();
        if runner != "library" {
            std::process::Command::new(&runner).args(arguments).status()?.success().then_some(()).ok_or("it fails")?;
            continue;
        }
        let command = Command::parse(arguments)?;
        let path = command.input.ok_or("which shader?")?;
        let output = compiler.compile(&path, compiler.load(&path).ok_or("no such shader")?, &command.options);
        std::fs::write(command.files.object.ok_or("where to?")?, output.object.ok_or("it fails")?)?;
    }
    Ok(())
}
