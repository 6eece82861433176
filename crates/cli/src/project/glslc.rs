//! `hlslc glslc`: glslc's command line, turned into DXC's.

use std::path::Path;

use hlslc::Command;
use hlslc::reflect::{BindingKind, Reflection};

use crate::report::Reporter;
use crate::status::Status;
use crate::{files, results};

/// glslc's name for a stage, its extension, and the profile.
const STAGES: [(&str, &str, &str); 8] = [
    ("vertex", "vert", "vs_6_8"),
    ("fragment", "frag", "ps_6_8"),
    ("tesscontrol", "tesc", "hs_6_8"),
    ("tesseval", "tese", "ds_6_8"),
    ("geometry", "geom", "gs_6_8"),
    ("compute", "comp", "cs_6_8"),
    ("mesh", "mesh", "ms_6_8"),
    ("task", "task", "as_6_8"),
];

/// Flags without a value, and what each becomes. Those that become nothing ask for what hlslc always does.
const SWITCHES: [(&str, &[&str]); 16] = [
    ("-O", &["-O3"]),
    ("-Os", &["-O3"]),
    ("-O0", &["-Od"]),
    ("-g", &["-Zi"]),
    ("-w", &["-no-warnings"]),
    ("-Werror", &["-WX"]),
    ("-MP", &["-MP"]),
    ("--version", &["--version"]),
    ("-fhlsl-16bit-types", &["-enable-16bit-types"]),
    ("-fhlsl-functionality1", &["-fspv-reflect"]),
    ("-finvert-y", &["-fvk-invert-y"]),
    ("-fpreserve-bindings", &["-fspv-preserve-bindings"]),
    ("-fauto-bind-uniforms", &["-fvk-auto-shift-bindings"]),
    ("-fauto-map-locations", &[]),
    ("-fhlsl-offsets", &[]),
    ("-fnan-clamp", &[]),
];

/// What `-f…-binding-base` can shift.
const BASES: [&str; 7] = ["cbuffer", "ubo", "texture", "sampler", "image", "ssbo", "uav"];

/// `--target-spv`, and the first environment with that version.
const SPIRV_VERSIONS: [(&str, &str); 5] = [
    ("spv1.0", "vulkan1.0"),
    ("spv1.3", "vulkan1.1"),
    ("spv1.4", "vulkan1.1spirv1.4"),
    ("spv1.5", "vulkan1.2"),
    ("spv1.6", "vulkan1.3"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// As for glslc, such as -fshader-stage=frag -fentry-point=main shader.hlsl -o shader.spv
    #[arg(required = true, allow_hyphen_values = true, value_name = "FILES AND FLAGS")]
    arguments: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Goal {
    #[default]
    Link,
    Object,
    Assembly,
    Preprocessed,
    Dependencies,
}

#[derive(Default)]
struct Request<'a> {
    /// In DXC's spelling.
    flags: Vec<String>,
    goal: Goal,
    /// Each with the profile that the flags before it name.
    inputs: Vec<(&'a str, Option<&'static str>)>,
    output: Option<&'a str>,
    environment: Option<&'a str>,
    /// It holds over `environment`.
    spirv_version: Option<&'a str>,
    /// What goes before and after the words, for `-mfmt`.
    brackets: Option<[&'static str; 2]>,
    bases: Vec<Base<'a>>,
    /// `-fhlsl-iomap`.
    maps_by_register: bool,
    writes_dependencies: bool,
    dependency_file: Option<&'a str>,
    dependency_target: Option<&'a str>,
    is_hlsl: bool,
}

struct Base<'a> {
    kind: &'a str,
    /// The only profile that it is for.
    only: Option<&'static str>,
    number: &'a str,
}

impl Arguments {
    pub fn run(self) -> Result<Status, String> {
        let request = Request::parse(&self.arguments)?;
        match request.inputs.len() {
            _ if request.flags.iter().any(|flag| flag == "--version") => {
                return files::print(&format!("hlslc {}\n", hlslc::VERSION));
            }
            0 => return Err("no input file".into()),
            1 => {}
            _ if request.goal == Goal::Link => return Err("several inputs need -c".into()),
            _ if request.output.or(request.dependency_file).is_some() => return Err("-o and -MF take one input".into()),
            _ => {}
        }
        let mut status = Status::Succeeded;
        for &(input, profile) in &request.inputs {
            status = status.max(request.compile(input, profile)?);
        }
        Ok(status)
    }
}

fn profile_of(stage: &str) -> Option<&'static str> {
    STAGES.iter().find(|known| known.0 == stage || known.1 == stage).map(|known| known.2)
}

impl<'a> Request<'a> {
    fn parse(arguments: &'a [String]) -> Result<Self, String> {
        let mut request = Self::default();
        let mut profile = None;
        let mut rest = arguments.iter().map(String::as_str).peekable();
        while let Some(argument) = rest.next() {
            let missing = || format!("{argument} needs a value");
            if let Some((_, flags)) = SWITCHES.iter().find(|switch| switch.0 == argument.replace('_', "-")) {
                request.flags.extend(flags.iter().map(|&flag| flag.to_owned()));
            } else if let Some(kind) = BASES.into_iter().find(|kind| argument == format!("-f{kind}-binding-base")) {
                let only = rest.next_if(|word| profile_of(word).is_some()).and_then(profile_of);
                request.bases.push(Base { kind, only, number: rest.next().ok_or_else(missing)? });
            } else if let Some(stage) = argument.strip_prefix("-fshader-stage=") {
                profile = Some(profile_of(stage).ok_or_else(|| format!("unknown stage '{stage}'"))?);
            } else if let Some(flag) =
                ["-o", "-D", "-I", "-x", "-MF", "-MT"].into_iter().find(|it| argument.starts_with(it))
            {
                let joined = Some(&argument[flag.len()..]).filter(|value| !value.is_empty());
                request.set(flag, joined.or_else(|| rest.next()).ok_or_else(missing)?)?;
            } else if argument.starts_with('-') && argument != files::STANDARD_STREAM {
                let (flag, value) = argument.split_once('=').unwrap_or((argument, ""));
                request.set(flag, value)?;
            } else {
                request.inputs.push((argument, profile));
            }
        }
        Ok(request)
    }

    fn set(&mut self, flag: &str, value: &'a str) -> Result<(), String> {
        let mut reach = |goal| self.goal = if goal > self.goal { goal } else { self.goal };
        match (flag, value) {
            ("-c", "") => reach(Goal::Object),
            ("-S", "") => reach(Goal::Assembly),
            ("-E", "") => reach(Goal::Preprocessed),
            ("-M" | "-MM", "") => reach(Goal::Dependencies),
            ("-MD", "") => self.writes_dependencies = true,
            ("-fhlsl-iomap", "") => self.maps_by_register = true,
            ("-MF", _) => self.dependency_file = Some(value),
            ("-MT", _) => self.dependency_target = Some(value),
            ("-o", _) => self.output = Some(value),
            // To glslc a macro without a value is empty.
            ("-D", _) => {
                self.flags.extend([flag.into(), format!("{value}{}", if value.contains('=') { "" } else { "=" })])
            }
            ("-I", _) => self.flags.extend([flag.into(), value.into()]),
            ("-fentry-point", _) => self.flags.extend(["-E".into(), value.into()]),
            ("-x", "hlsl") => self.is_hlsl = true,
            ("-x", _) => return Err(format!("hlslc compiles HLSL, and not '{value}'")),
            ("--target-env", "vulkan") => self.environment = None,
            ("--target-env", _) => self.environment = Some(value),
            ("--target-spv", _) => {
                let known = SPIRV_VERSIONS.iter().find(|version| version.0 == value);
                self.spirv_version = Some(known.ok_or("--target-spv takes spv1.0, or spv1.3 to spv1.6")?.1);
            }
            ("-mfmt", "bin") => self.brackets = None,
            ("-mfmt", "num") => self.brackets = Some(["", ""]),
            ("-mfmt", "c") => self.brackets = Some(["{", "}"]),
            ("-fresource-set-binding", _) => return Err(format!("{flag} is not supported; use [[vk::binding]]")),
            ("-fauto-combined-image-sampler", _) => {
                return Err(format!("{flag} is not supported; use [[vk::combinedImageSampler]]"));
            }
            _ => {
                return Err(format!(
                    "glslc's argument '{flag}{}{value}' is not supported",
                    if value.is_empty() { "" } else { "=" }
                ));
            }
        }
        Ok(())
    }

    fn compile(&self, input: &str, profile: Option<&'static str>) -> Result<Status, String> {
        if !self.is_hlsl && !input.ends_with(".hlsl") {
            return Err(format!("to glslc '{input}' is GLSL; if it is HLSL, add -x hlsl"));
        }
        let source = files::read_input(input)?;
        let pragma = source.lines().find_map(|line| {
            let stage = line.trim().strip_prefix("#pragma")?.trim().strip_prefix("shader_stage")?;
            profile_of(stage.split(['(', ')']).nth(1)?.trim())
        });
        let from_name = || input.trim_end_matches(".hlsl").rsplit_once('.').and_then(|name| profile_of(name.1));
        let profile = profile.or(pragma).or_else(from_name).or((self.goal >= Goal::Preprocessed).then_some("lib_6_8"));
        let profile = profile.ok_or_else(|| format!("the stage of '{input}' is unknown; give -fshader-stage"))?;

        let mut command = Command::parse(self.arguments_for(input, profile)?)?;
        command.options.describe = !self.bases.is_empty();
        let mut output = hlslc::compile(input, source, &command.options, &files::Includes);
        let mut reporter = Reporter::new(&command);
        reporter.add(&output);
        let status = reporter.finish()?;
        if !output.succeeded() {
            return Ok(status);
        }
        output.interface.iter().try_for_each(|interface| self.check_storage_buffers(interface, profile))?;
        if let (Some([open, close]), Some(object)) = (self.brackets, &mut output.object) {
            let words: Vec<_> =
                object.as_chunks().0.iter().map(|&word| format!("{:#010x}", u32::from_le_bytes(word))).collect();
            let lines: Vec<_> = words.chunks(4).map(|line| line.join(",")).collect();
            *object = format!("{open}{}{close}\n", lines.join(",\n")).into_bytes();
        }
        if self.goal == Goal::Dependencies {
            output.text = None;
        }
        results::write(&command, input, &output).map(|()| status)
    }

    fn arguments_for(&self, input: &str, profile: &str) -> Result<Vec<String>, String> {
        // glslang's HLSL has the operators of 2018: `&&` and `?:` work on vectors.
        let mut arguments = ["-spirv", "-HV", "2018", "-T", profile].map(String::from).to_vec();
        let environment = self.spirv_version.or(self.environment);
        arguments.extend(environment.map(|environment| format!("-fspv-target-env={environment}")));
        arguments.extend(self.flags.iter().cloned().chain(self.shifts(profile)));

        let name = Path::new(input).file_name().unwrap_or_default().to_string_lossy();
        let stem = name.strip_suffix(".hlsl").unwrap_or(&name);
        let default = match self.goal {
            Goal::Link => "a.spv".into(),
            Goal::Assembly => format!("{stem}.spvasm"),
            Goal::Object | Goal::Preprocessed | Goal::Dependencies => format!("{stem}.spv"),
        };
        let file = self.output.unwrap_or(&default);
        let stream = self.output.unwrap_or(files::STANDARD_STREAM);
        let beside = format!("{file}.d");
        let (mut words, rule_file) = match self.goal {
            Goal::Link | Goal::Object => (vec!["-Fo", file], &*beside),
            Goal::Assembly => (vec!["-Fc", file], &*beside),
            Goal::Preprocessed => (vec!["-P", "-Fi", stream], &*beside),
            Goal::Dependencies => (vec!["-P"], stream),
        };
        if self.writes_dependencies || self.goal == Goal::Dependencies {
            let target = if self.goal == Goal::Dependencies { &default } else { file };
            words.extend([
                "-MF",
                self.dependency_file.unwrap_or(rule_file),
                "-MT",
                self.dependency_target.unwrap_or(target),
            ]);
        }
        arguments.extend(words.into_iter().map(String::from));
        Ok(arguments)
    }

    /// The last base of any of these `kinds` that applies to `profile`.
    fn base(&self, kinds: &[&str], profile: &str) -> &str {
        let applies = |base: &&Base| kinds.contains(&base.kind) && base.only.is_none_or(|only| only == profile);
        // One for a stage holds over one for all.
        self.bases.iter().filter(applies).max_by_key(|base| base.only.is_some()).map_or("0", |base| base.number)
    }

    fn shifts(&self, profile: &str) -> impl Iterator<Item = String> {
        let writable: &[&str] = if self.maps_by_register { &["uav"] } else { &["image"] };
        let classes = [('b', &["cbuffer", "ubo"][..]), ('t', &["texture"]), ('s', &["sampler"]), ('u', writable)];
        let shifts = classes.map(|(class, kinds)| (class, self.base(kinds, profile)));
        let shifts = shifts.into_iter().filter(|shift| shift.1 != "0");
        shifts.flat_map(|(class, number)| [format!("-fvk-{class}-shift"), number.into(), "all".into()])
    }

    /// Without `-fhlsl-iomap`, storage buffers have a base of their own, whatever the class of their registers.
    fn check_storage_buffers(&self, interface: &Reflection, profile: &str) -> Result<(), String> {
        let buffers = interface.bindings.iter().filter(|it| it.kind == BindingKind::StorageBuffer);
        for buffer in buffers.filter(|_| !self.maps_by_register) {
            let kind = if buffer.writable { "image" } else { "texture" };
            if self.base(&[kind], profile) != self.base(&["ssbo"], profile) {
                return Err(format!(
                    "'{}' cannot be bound as glslc binds it; add -fhlsl-iomap, or make -fssbo-binding-base equal -f{kind}-binding-base",
                    buffer.name
                ));
            }
        }
        Ok(())
    }
}
