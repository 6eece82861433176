//! Shell completions and manual pages, from the table of flags and the definitions of the commands.
//!
//! clap has no long flags with one dash. So each is declared with [`MARK`] before its name, and the generated text
//! loses the mark together with the second dash.

use std::fs;

use clap::{Arg, ArgAction, Command, ValueHint};
use clap_complete::Shell;
use hlslc::arguments::{FLAGS, Flag, Support};

use crate::files;
use crate::status::Status;

const MARK: &str = "ONEDASH";

/// What stands before a mark, and what replaces the two.
const SPELLINGS: [(&str, &str); 4] = [
    ("--", "-"),
    // Roff.
    (r"\-\-", r"\-"),
    // Fish. Its test for a command fails once there is such a flag on the line, so the condition goes too.
    (r#"-n "__fish_hlslc_needs_command" -l "#, "-o "),
    ("", ""),
];

pub fn print_completions(commands: Command, shell: Shell) -> Result<Status, String> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut with_flags(commands), "hlslc", &mut script);
    files::print(&without_marks(&script))
}

/// Writes `hlslc.1`, and a page for each command.
pub fn write_manual(commands: Command, folder: &str) -> Result<Status, String> {
    fs::create_dir_all(folder).map_err(|error| format!("cannot create '{folder}': {error}"))?;
    let mut whole = with_flags(commands);
    whole.build();
    for command in whole.get_subcommands().filter(|command| !command.is_hide_set()).chain([&whole]) {
        let page = clap_mangen::Man::new(command.clone());
        let mut roff = Vec::new();
        page.render(&mut roff).map_err(|error| error.to_string())?;
        files::write(&format!("{folder}/{}", page.get_filename()), without_marks(&roff).as_bytes())?;
    }
    Ok(Status::Succeeded)
}

fn with_flags(commands: Command) -> Command {
    commands
        .about(crate::help::PURPOSE)
        .after_long_help(crate::help::USAGE)
        .version(hlslc::VERSION)
        .disable_help_flag(true)
        .disable_version_flag(true)
        .subcommand_required(false)
        .args(FLAGS.iter().filter(|flag| is_listed(flag)).map(argument))
        .arg(Arg::new("input").help("The shader's source").value_hint(ValueHint::FilePath))
}

/// A shell would take `-?` for a pattern, and clap cannot have both `-name` and `-name=`.
fn is_listed(flag: &Flag) -> bool {
    let has_twin = FLAGS.iter().any(|other| flag.name.strip_suffix('=') == Some(other.name));
    flag.support() == Support::Honoured && flag.name != "?" && !has_twin
}

fn argument(flag: &Flag) -> Arg {
    let name = flag.name.trim_end_matches('=');
    let long = name.strip_prefix('-').map_or_else(|| format!("{MARK}{name}"), str::to_owned);
    let argument = Arg::new(flag.name).long(long).help(flag.help);
    if flag.values.is_empty() {
        return argument.action(ArgAction::SetTrue);
    }
    let hint = match flag.values {
        "<file>" => ValueHint::FilePath,
        "<folder>" => ValueHint::DirPath,
        _ => ValueHint::Other,
    };
    let names = flag.values.split(' ').map(|value| value.trim_matches(['<', '>']));
    argument.action(ArgAction::Append).value_names(names).value_hint(hint).require_equals(name != flag.name)
}

fn without_marks(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text).into_owned();
    SPELLINGS.iter().fold(text, |text, (long, single)| text.replace(&format!("{long}{MARK}"), single))
}
