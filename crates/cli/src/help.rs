//! The text of `--help`, from the table of flags.

use std::fmt::Write;

use hlslc::arguments::{FLAGS, Support};

pub const PURPOSE: &str = "Compiles HLSL to DXIL or SPIR-V, with the flags of DXC";

pub const USAGE: &str = "\
Usage: hlslc -T <profile> [flags] <input>
       hlslc <command> ...

  hlslc -T ps_6_6 -E main shader.hlsl -Fo shader.dxil
  hlslc -T ps_6_6 -E main shader.hlsl -Fo shader.spv -spirv

Without an output file the assembly is printed. A flag may start with / as well as -,
@file stands for the arguments in that file, and the file name - is standard input or output.
";

const USAGE_WIDTH: usize = 34;
const LINE_WIDTH: usize = 100;

pub fn text() -> String {
    let mut text = format!("{PURPOSE}.\n\n{USAGE}\nCommands:\n{}\nFlags:\n", crate::subcommands::summary());
    for flag in FLAGS.iter().filter(|flag| flag.support() == Support::Honoured) {
        let usage = flag.usage();
        let gap = if usage.len() > USAGE_WIDTH { format!("\n  {:USAGE_WIDTH$}", "") } else { String::new() };
        _ = writeln!(text, "  {usage:USAGE_WIDTH$}{gap} {}", flag.help);
    }
    text.push_str("\nAccepted without effect:");
    let mut column = LINE_WIDTH;
    for flag in FLAGS.iter().filter(|flag| flag.support() == Support::Ignored) {
        if column + flag.name.len() >= LINE_WIDTH {
            text.push_str("\n ");
            column = 0;
        }
        _ = write!(text, " -{}", flag.name);
        column += flag.name.len() + 2;
    }
    text + "\n"
}
