//! DXC's command line.
//!
//! Every flag is a row of [`FLAGS`], which also gives the help text and the table in the docs.

mod flags;
mod values;

use std::path::Path;

use hlslc_ir::{Profile, ShaderModel, Target};
use hlslc_source::{Format, LanguageVersion, nearest};

use crate::options::LATEST_MINOR;
use crate::{Emit, Options};

pub use flags::FLAGS;

/// What a command line asks for.
#[derive(Debug, Clone)]
pub struct Command {
    pub options: Options,
    pub input: Option<String>,
    pub files: OutputFiles,
    pub report: Report,
    pub encoding: Encoding,
    /// What to print instead of compiling.
    pub query: Option<Query>,
    /// Remarks on the arguments themselves.
    pub warnings: Vec<String>,
    /// Whether `-Qembed_debug` or `-Qstrip_debug` puts debug information in the container or keeps it out.
    pub embeds_debug: Option<bool>,
    /// `-Qstrip_priv`. Only a container that is read can have private data to strip.
    pub strips_private_data: bool,
}

/// How text is written to files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    /// That of C's `wchar_t`.
    pub const WIDE: Self = if cfg!(windows) { Self::Utf16 } else { Self::Utf32 };
}

/// Where the results go.
#[derive(Debug, Clone, Default)]
pub struct OutputFiles {
    pub object: Option<String>,
    pub listing: Option<String>,
    pub header: Option<String>,
    /// The name of the array in the header.
    pub header_variable: Option<String>,
    pub diagnostics: Option<String>,
    pub preprocessed: Option<String>,
    pub reflection: Option<String>,
    pub root_signature: Option<String>,
    pub hash: Option<String>,
    /// A file, or a folder that ends in a slash.
    pub pdb: Option<String>,
    /// The reflection JSON.
    pub interface: Option<String>,
    /// Whether to write a make rule, and no object unless a file is named for one.
    pub wants_dependencies: bool,
    pub dependencies: Option<String>,
    /// What the rule makes, if not the object.
    pub dependency_target: Option<String>,
    pub has_phony_headers: bool,
    pub edits: ContainerEdits,
}

impl OutputFiles {
    /// Where `-P` writes.
    pub fn preprocessed_for(&self, input: &str) -> String {
        self.preprocessed.clone().unwrap_or_else(|| with_extension(input, "i"))
    }
}

/// The name of a file that is made from the one at `path`. What comes from standard input goes to standard output.
pub fn with_extension(path: &str, extension: &str) -> String {
    if path == "-" { path.to_owned() } else { Path::new(path).with_extension(extension).display().to_string() }
}

/// What to do with a finished DXIL container. Each of the paths is a file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ContainerEdits {
    /// `-dumpbin`: the input is the container.
    pub reads_container: bool,
    /// The object file gets the root signature alone.
    pub extracts_root_signature: bool,
    pub new_root_signature: Option<String>,
    pub root_signature_to_verify: Option<String>,
    pub new_private_data: Option<String>,
    /// A library whose compiler's version this one takes, so that DXC links the two.
    pub link_version: Option<String>,
    /// Where the private data goes.
    pub private_data: Option<String>,
}

impl ContainerEdits {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// How diagnostics are shown.
#[derive(Debug, Clone)]
pub struct Report {
    /// `None` leaves it to whether the output is a terminal.
    pub color: Option<bool>,
    pub format: Format,
    pub show_groups: bool,
    /// Zero for no limit.
    pub error_limit: usize,
    pub show_includes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Query {
    Help,
    Version,
}

/// How a flag takes its values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    /// As many further arguments as its usage names.
    Separate,
    /// `-Fo x` or `-Fox`.
    JoinedOrSeparate,
    /// `-fspv-debug=line`.
    Joined,
}

type Handler = fn(&mut Command, &[&str]) -> Result<(), String>;

#[derive(Clone, Copy)]
enum Action {
    Apply(Handler),
    Ignore,
    Reject,
}

/// What the compiler does about a flag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Support {
    Honoured,
    /// Accepted, because the shader's results and interface do not depend on it.
    Ignored,
    Rejected,
}

#[derive(Clone, Copy)]
pub struct Flag {
    /// Without the leading `-` or `/`. Where DXC allows `_` for `-`, so does hlslc.
    pub name: &'static str,
    /// Its values, such as `<file>`.
    pub values: &'static str,
    pub help: &'static str,
    form: Form,
    action: Action,
}

impl Flag {
    pub fn support(&self) -> Support {
        match self.action {
            Action::Apply(_) => Support::Honoured,
            Action::Ignore => Support::Ignored,
            Action::Reject => Support::Rejected,
        }
    }

    /// The flag as the help shows it.
    pub fn usage(&self) -> String {
        let space = if self.form == Form::Joined || self.values.is_empty() { "" } else { " " };
        format!("-{}{space}{}", self.name, self.values)
    }

    /// The flag with `values`, in its usual spelling.
    fn arguments(&self, values: &[&str]) -> Vec<String> {
        let name = format!("-{}", self.name);
        if self.form == Form::Joined {
            vec![name + values[0]]
        } else {
            std::iter::once(name).chain(values.iter().map(|&value| value.into())).collect()
        }
    }

    /// What follows this flag's name in `argument`, if `argument` can be this flag.
    fn strip<'a>(&self, argument: &'a str) -> Option<&'a str> {
        let (name, rest) = argument.split_at_checked(self.name.len())?;
        let is_same =
            name.bytes().zip(self.name.bytes()).all(|(written, own)| written == own || (written, own) == (b'_', b'-'));
        let may_have_rest = self.form != Form::Separate || !self.values.is_empty() && rest.starts_with(['=', ' ']);
        (is_same && (rest.is_empty() || may_have_rest)).then_some(rest)
    }

    /// Takes this flag's values from `joined`, which followed its name, and from the `rest` of the arguments.
    fn take_values<'a>(
        &self,
        joined: &'a str,
        rest: &mut impl Iterator<Item = &'a str>,
    ) -> Result<Vec<&'a str>, String> {
        let count = self.values.matches('<').count();
        // Build systems often pass a flag and its value as one word: "-HV 2021".
        let joined = joined.trim_start_matches(' ');
        let mut values = match self.form {
            Form::Joined => vec![joined],
            _ if joined.is_empty() => Vec::new(),
            Form::JoinedOrSeparate => vec![joined],
            Form::Separate => joined.strip_prefix('=').unwrap_or(joined).splitn(count, ' ').collect(),
        };
        while values.len() < count {
            values.push(rest.next().ok_or_else(|| format!("a value is missing: {}", self.usage()))?);
        }
        Ok(values)
    }
}

/// The flag with the longest name that `text` can be, and the rest of the text.
fn longest(text: &str) -> Option<(&'static Flag, &str)> {
    // The first letter rules out nearly all flags, and is much cheaper to compare than a name.
    let candidates = FLAGS.iter().filter(|flag| flag.name.as_bytes().first() == text.as_bytes().first());
    candidates.filter_map(|flag| Some((flag, flag.strip(text)?))).max_by_key(|(flag, _)| flag.name.len())
}

/// The flag that `argument` is, and the rest of the argument. `None` for the name of a file.
fn recognise(argument: &str) -> Result<Option<(&'static Flag, &str)>, String> {
    if let Some(text) = argument.strip_prefix('/') {
        // `/Temp/a.hlsl` is a path, but `/I/include` and `/DA=1/2` are flags.
        let is_path = |flag: &Flag, rest: &str| {
            let takes_path = matches!(flag.values, "<file>" | "<folder>") && !rest.ends_with(".hlsl");
            !takes_path && !rest.contains('=') && rest.contains(['/', '.'])
        };
        return Ok(longest(text).filter(|&(flag, rest)| !is_path(flag, rest)));
    }
    match argument.strip_prefix('-').filter(|text| !text.is_empty()) {
        Some(text) => match longest(text).or_else(|| longest(text.strip_prefix('-')?)) {
            None => Err(unknown(argument)),
            found => Ok(found),
        },
        None => Ok(None),
    }
}

fn unknown(argument: &str) -> String {
    let name = argument.trim_start_matches('-').split_inclusive('=').next().unwrap_or_default();
    match nearest(name, FLAGS.iter().map(|flag| flag.name)) {
        Some(nearest) => format!("unknown argument '{argument}'; did you mean '-{nearest}'?"),
        None => format!("unknown argument '{argument}'; see --help"),
    }
}

/// An argument that is no flag, and the last flag before it.
type Input<'a> = (&'a str, Option<&'static Flag>);

/// Flags that cannot be given together.
const EXCLUSIVE: [&[&str]; 8] = [
    &["Qstrip_priv", "setprivate", "Qpdb_in_private"],
    &["Zss", "Zsb"],
    &["Qkeep_reflect_in_dxil", "Qstrip_reflect_from_dxil"],
    &["Zpr", "Zpc"],
    &["Gfa", "Gfp"],
    &["Zi", "Zs"],
    &["pack-optimized", "pack-prefix-stable"],
    &["fvk-use-dx-layout", "fvk-use-gl-layout", "fvk-use-scalar-layout"],
];

/// Flags that mean nothing for SPIR-V.
const DXIL_ONLY: [&str; 11] = [
    "Fre",
    "Frs",
    "Fsh",
    "Fd",
    "dumpbin",
    "extractrootsignature",
    "setrootsignature",
    "verifyrootsignature",
    "setprivate",
    "getprivate",
    "setlinkversion",
];

impl Command {
    /// Reads the arguments after the program's name. Response files must have been expanded.
    pub fn parse<S: AsRef<str>>(arguments: impl IntoIterator<Item = S>) -> Result<Self, String> {
        let arguments: Vec<S> = arguments.into_iter().collect();
        let mut command = Self::new();
        let inputs = command.read(&arguments)?;
        command.take_inputs(&inputs);
        command.complete();
        Ok(command)
    }

    /// The same for a caller that only compiles, and so has no files to edit and nowhere to print help.
    pub fn parse_for_library<S: AsRef<str>>(arguments: impl IntoIterator<Item = S>) -> Result<Self, String> {
        let command = Self::parse(arguments)?;
        if command.query.is_some() || !command.files.edits.is_empty() {
            return Err("only the command has -help, -version and the flags that edit a container".into());
        }
        Ok(command)
    }

    /// Reads the arguments of `hlslc check`, which needs no profile and takes any number of inputs.
    pub fn parse_check(arguments: &[String]) -> Result<(Self, Vec<&str>), String> {
        let mut command = Self::new();
        command.options.emit = Emit::Analysis;
        command.options.warnings.groups.push(("divergent-derivative".into(), crate::WarningLevel::Warning));
        let inputs = command.read(arguments)?;
        Ok((command, inputs.into_iter().map(|input| input.0).collect()))
    }

    /// Obeys the flags, and returns the other arguments.
    fn read<'a>(&mut self, arguments: &'a [impl AsRef<str>]) -> Result<Vec<Input<'a>>, String> {
        let forgives = arguments.iter().any(|argument| argument.as_ref() == "-Qunused-arguments");
        let mut seen = Vec::new();
        let mut inputs = Vec::new();
        let mut rest = arguments.iter().map(AsRef::as_ref);
        while let Some(argument) = rest.next() {
            let (flag, joined) = match recognise(argument) {
                Ok(Some(found)) => found,
                Ok(None) if argument.is_empty() => continue,
                Ok(None) => {
                    inputs.push((argument, seen.last().copied()));
                    continue;
                }
                Err(_) if forgives => {
                    self.warnings.push(format!("unknown argument '{argument}' is ignored"));
                    continue;
                }
                Err(error) => return Err(error),
            };
            let values = flag.take_values(joined, &mut rest)?;
            // A script's variable that is not set gives an empty value, which DXC takes for no flag at all.
            if values == [""] && flag.form != Form::Joined {
                continue;
            }
            match flag.action {
                Action::Apply(apply) => apply(self, &values).map_err(|error| format!("-{}: {error}", flag.name))?,
                Action::Ignore => {}
                Action::Reject => return Err(format!("-{} is not supported: {}", flag.name, flag.help)),
            }
            // Where the results go must not change them.
            if flag.values != "<file>" {
                self.options.recorded_arguments.extend(flag.arguments(&values));
            }
            seen.push(flag);
        }
        if self.query.is_none() {
            self.check(&seen)?;
        }
        if self.options.is_backward_compatible && seen.iter().all(|flag| flag.name != "HV") {
            self.options.language = LanguageVersion::V2016;
        }
        if seen.iter().any(|flag| flag.name == "Qkeep_reflect_in_dxil") {
            self.options.dxil.strips_reflection = false;
        }
        Ok(inputs)
    }

    fn new() -> Self {
        let profile = Profile { stage: None, model: ShaderModel { major: 6, minor: LATEST_MINOR } };
        let report =
            Report { color: None, format: Format::Clang, show_groups: true, error_limit: 0, show_includes: false };
        Self {
            options: Options::new(Target::Dxil, profile),
            input: None,
            files: OutputFiles::default(),
            report,
            encoding: Encoding::Utf8,
            query: None,
            warnings: Vec::new(),
            embeds_debug: None,
            strips_private_data: false,
        }
    }

    fn take_inputs(&mut self, inputs: &[Input<'_>]) {
        let is_after_p = |flag: Option<&Flag>| flag.is_some_and(|flag| matches!(flag.name, "P" | "Po"));
        let (input, preprocessed) = match *inputs {
            [] => return,

            // FXC's `/P out.i in.hlsl`.
            [(output, flag), (input, _)] | [(input, _), (output, flag)] if is_after_p(flag) => (input, Some(output)),
            // Build scripts that DXC accepts have stray words in them.
            [ref ignored @ .., (input, _)] => {
                self.warnings
                    .extend(ignored.iter().map(|(word, _)| format!("'{word}' is ignored: the input is '{input}'")));
                (input, None)
            }
        };
        self.input = Some(input.to_owned());
        self.files.preprocessed = self.files.preprocessed.take().or(preprocessed.map(str::to_owned));
    }

    fn check(&self, seen: &[&Flag]) -> Result<(), String> {
        let has = |name: &str| seen.iter().any(|flag| flag.name == name);
        for group in EXCLUSIVE {
            let mut given = group.iter().filter(|name| has(name));
            if let (Some(first), Some(second)) = (given.next(), given.next()) {
                return Err(format!("-{first} and -{second} cannot be used together"));
            }
        }
        if let Some(name) = DXIL_ONLY.iter().find(|name| self.options.target == Target::Spirv && has(name)) {
            return Err(format!("-{name} cannot be used with -spirv"));
        }
        if self.options.dxil_debug.is_none()
            && (has("Fd") || has("Qembed_debug") && self.options.target == Target::Dxil)
        {
            return Err("-Fd and -Qembed_debug need -Zi or -Zs".into());
        }
        if self.options.dxil_debug.is_none() && has("Zss") {
            return Err("-Zss needs -Zi or -Zs".into());
        }
        if has("fcgl") && self.options.target == Target::Dxil {
            return Err("-fcgl needs -spirv; for the code before optimisation, use --emit ir".into());
        }
        let bindings = &self.options.spirv.bindings;
        if !bindings.shifts.is_empty() && !bindings.registers.is_empty() {
            return Err("-fvk-bind-register cannot be used with a shift".into());
        }
        if has("extractrootsignature") && !has("Fo") {
            return Err("-extractrootsignature needs -Fo".into());
        }
        if !has("T")
            && !has("dumpbin")
            && !matches!(self.options.emit, Emit::Preprocessed | Emit::Tokens | Emit::Ast | Emit::Analysis)
        {
            return Err("no target profile; give one as in -T ps_6_0".into());
        }
        Ok(())
    }

    /// Fills in what follows from the arguments as a whole.
    fn complete(&mut self) {
        let files = &mut self.files;
        let writes_file = [&files.object, &files.reflection, &files.root_signature, &files.hash, &files.interface]
            .iter()
            .any(|file| file.is_some());
        self.options.listing =
            files.listing.is_some() || files.header.is_some() || !(writes_file || files.wants_dependencies);
        if let Some(debug) = &mut self.options.dxil_debug {
            debug.is_embedded = self.embeds_debug.unwrap_or(files.pdb.is_none());
            debug.pdb_name = files.pdb.clone().filter(|path| !path.ends_with(['/', '\\']));
        }
    }
}
