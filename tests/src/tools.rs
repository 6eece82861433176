//! The programs that tests start: the compiler, the validators and the DXIL translator.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

use crate::directives::{Target, TestFile};
use crate::{ROOT, Result};

/// For one compilation. DXC never ends on a few generated programs.
const PATIENCE: &str = "60s";

pub struct Tools {
    compiler: PathBuf,
    has_dxv: bool,
    /// How many DXIL containers were checked, with `dxv` or without it.
    containers: AtomicUsize,
    /// How many more were for a profile that no released `dxv` takes.
    previews: AtomicUsize,
}

impl Tools {
    /// The compiler is the one that `HLSLC` names, or else a fresh debug build.
    pub fn find() -> Result<Self> {
        if let Some(compiler) = std::env::var_os("HLSLC") {
            return Ok(Self::for_compiler(compiler.into()));
        }
        let workspace = Path::new(ROOT).parent().ok_or("the tests are inside the workspace")?;
        succeed(Command::new(env!("CARGO")).arg("build").current_dir(workspace))?;
        let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
        Ok(Self::for_compiler(workspace.join(target).join("debug/hlslc")))
    }

    pub fn for_compiler(compiler: PathBuf) -> Self {
        let has_dxv = outside_cargo("dxv").arg("-help").output().is_ok();
        if !has_dxv {
            eprintln!("note: dxv is not on PATH, so DXIL is read back and run, but not validated");
        }
        Self { compiler, has_dxv, containers: AtomicUsize::new(0), previews: AtomicUsize::new(0) }
    }

    pub fn compiler(&self) -> &Path {
        &self.compiler
    }

    pub fn has_dxv(&self) -> bool {
        self.has_dxv
    }

    /// Says how many containers `dxv` has seen or missed. The line also goes to the file that
    /// `HLSLC_VALIDATION_REPORT` names, so that `cargo xtask test` can end with it.
    pub fn report_validation(&self) -> Result {
        let count = self.containers.load(Ordering::Relaxed);
        let previews = self.previews.load(Ordering::Relaxed);
        let line = if self.has_dxv {
            format!(
                "{previews} DXIL containers went unvalidated, being for 6.10 or lib_6_x; dxv checked the other {count}"
            )
        } else {
            format!("{} DXIL containers went unvalidated, because dxv is not on PATH", count + previews)
        };
        println!("{line}");
        if let Some(path) = std::env::var_os("HLSLC_VALIDATION_REPORT") {
            fs::write(path, line)?;
        }
        Ok(())
    }

    /// Compiles a test for its target, and validates the module if there is one.
    pub fn compile(&self, file: &TestFile, arguments: &[String]) -> Result<Compilation> {
        let is_listed = file.all("check").chain(file.all("absent")).next().is_some();
        let folder = TempDir::new()?;
        let (object, text) = (folder.path().join("object"), folder.path().join("text"));
        let only_preprocesses = arguments.iter().any(|argument| argument == "-P");
        let is_root_signature = arguments.iter().any(|argument| argument.starts_with("rootsig_"));
        let mut command = outside_cargo("timeout");
        command.arg(PATIENCE).arg(&self.compiler).current_dir(file.path.parent().ok_or("a test is in a folder")?);
        command.args((file.target == Target::Spirv).then_some("-spirv")).args(arguments);
        command.arg("-I").arg(Path::new(ROOT).join("include")).arg(&file.path);
        let description = command.get_args().skip(1).map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ");
        if only_preprocesses {
            command.arg("-Fi").arg(&text);
        } else {
            command.arg("-Fo").arg(&object);
            if is_listed && !is_root_signature {
                command.arg("-Fc").arg(&text);
            }
        }

        let output = start(&mut command)?;
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        let succeeded = output.status.success();
        let compilation = Compilation { description, succeeded, messages, object, text, _folder: folder };
        if !succeeded && output.status.code() != Some(1) {
            return compilation.fail(format!("the compiler ended with {}", output.status));
        }
        if succeeded && !only_preprocesses && !is_root_signature {
            self.validate(file.target, &fs::read(&compilation.object)?, arguments)
                .or_else(|error| compilation.fail(error))?;
        }
        Ok(compilation)
    }

    /// Checks a module or container that was compiled with `arguments`.
    pub fn validate(&self, target: Target, object: &[u8], arguments: &[String]) -> Result {
        let folder = TempDir::new()?;
        let (path, scratch) = (folder.path().join("object"), folder.path().join("scratch"));
        fs::write(&path, object)?;
        if target == Target::Spirv {
            return validate_spirv(&path, arguments);
        }
        let is_preview = arguments.iter().any(|argument| argument.ends_with("_6_10") || argument == "lib_6_x");
        let count = if is_preview { &self.previews } else { &self.containers };
        count.fetch_add(1, Ordering::Relaxed);
        let runs_dxv = self.has_dxv && !is_preview;
        let code = bitcode_of(object, b"DXIL").ok_or("the container has no DXIL part")?;
        // dxv reads the code, but not the other two modules.
        let code = (!runs_dxv).then_some(code);
        for bitcode in [code, bitcode_of(object, b"STAT"), bitcode_of(object, b"ILDB")].into_iter().flatten() {
            fs::write(&scratch, bitcode)?;
            succeed(Command::new("llvm-bcanalyzer").arg(&scratch))?;
        }
        if runs_dxv {
            succeed(outside_cargo("dxv").arg(&path).arg("-o").arg(&scratch))?;
            if fs::read(&scratch)? != object && !arguments.iter().any(|argument| argument == "-Vd") {
                return Err("dxv signs the container differently".into());
            }
        }
        Ok(())
    }
}

/// One run of the compiler.
pub struct Compilation {
    description: String,
    pub succeeded: bool,
    pub messages: String,
    object: PathBuf,
    text: PathBuf,
    _folder: TempDir,
}

impl Compilation {
    /// An error that shows the command and what it said.
    pub fn fail<T>(&self, reason: impl std::fmt::Display) -> Result<T> {
        Err(format!("{reason}\n$ {}\n{}", self.description, self.messages).into())
    }

    /// The disassembly, or the preprocessed source.
    pub fn text(&self) -> Result<String> {
        Ok(fs::read_to_string(&self.text)?)
    }

    /// The module as Vulkan takes it.
    pub fn spirv(&self, target: Target) -> Result<Vec<u32>> {
        let bytes = match target {
            Target::Spirv => fs::read(&self.object)?,
            Target::Dxil => {
                let translation = succeed(Command::new("dxil-to-spirv").stdin(File::open(&self.object)?));
                translation.or_else(|error| self.fail(error))?.stdout
            }
        };
        Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    }
}

fn validate_spirv(module: &Path, arguments: &[String]) -> Result {
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    if has("-Vd") {
        return Ok(());
    }
    let environment = arguments.iter().rev().find_map(|argument| argument.strip_prefix("-fspv-target-env="));
    let environment = match environment.unwrap_or("vulkan1.0") {
        "vulkan1.1spirv1.4" => "vulkan1.1spv1.4",
        "universal1.5" => "spv1.5",
        environment => environment,
    };
    let layout = match () {
        () if has("-fvk-use-dx-layout") || has("-fvk-use-scalar-layout") => Some("--scalar-block-layout"),
        () if has("-fvk-use-gl-layout") => None,
        () => Some("--relax-block-layout"),
    };
    succeed(Command::new("spirv-val").args(["--target-env", environment]).args(layout).arg(module)).map(drop)
}

/// The bitcode in one of a container's parts.
pub fn bitcode_of<'a>(container: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    const PART_COUNT: usize = 28;
    const BITCODE_LENGTH: usize = 28;
    let word = |at: usize| Some(u32::from_le_bytes(*container.get(at..)?.first_chunk()?) as usize);
    let mut parts = (1..=word(PART_COUNT)?).filter_map(|index| word(PART_COUNT + 4 * index));
    let part = parts.find(|&at| container.get(at..at + 4) == Some(name))?;
    container.get(part + BITCODE_LENGTH + 4..)?.get(..word(part + BITCODE_LENGTH)?)
}

/// A command that is, or starts, one of DXC's programs. Cargo puts its own folders on the path for libraries, where
/// those programs would find our `libdxcompiler.so` ahead of theirs, and hlslc would be its own judge.
pub fn outside_cargo(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_remove("LD_LIBRARY_PATH");
    command
}

fn start(command: &mut Command) -> Result<Output> {
    command.output().map_err(|error| {
        format!("cannot start {:?}: {error}; `cargo xtask test` sets up what tests need", command.get_program()).into()
    })
}

fn succeed(command: &mut Command) -> Result<Output> {
    let output = start(command)?;
    if output.status.success() {
        return Ok(output);
    }
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    Err(format!("{:?} failed:\n{out}{err}", command.get_program()).into())
}
