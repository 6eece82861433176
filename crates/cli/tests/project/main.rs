//! `hlslc build` and its neighbours, run as people and build tools run them.

mod bazel;
mod building;
mod commands;
mod faults;
mod glslc;
mod keeping;
mod keys;
mod manual;
mod reflection;
mod stored;
mod tools;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use tempfile::TempDir;

const HLSLC: &str = env!("CARGO_BIN_EXE_hlslc");
const INTEGRATIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../integrations");

const TINTED: &str = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return TINT; }\n";
const PLAIN: &str = "float4 main() : SV_Target { return 0.5; }\n";

/// A folder of sources.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Writes so that the file is newer than any written before, for tools that go by time.
    fn edit(&self, name: &str, text: &str) {
        self.write(name, text);
        let first = self.modified(name);
        while self.modified(name) == first {
            self.write(name, text);
        }
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn modified(&self, name: &str) -> std::time::SystemTime {
        fs::metadata(self.path(name)).unwrap().modified().unwrap()
    }

    /// Every file below `folder`, but for the build's own notes.
    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let paths = files_below(&self.path(folder));
        let name = |path: &Path| path.strip_prefix(self.path(folder)).unwrap().to_str().unwrap().replace('\\', "/");
        paths
            .iter()
            .filter(|path| !name(path).starts_with(".hlslc"))
            .map(|path| (name(path), fs::read(path).unwrap()))
            .collect()
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(arguments).env_remove("HLSLC_CACHE");
        command
    }

    /// Runs a program that must succeed, and gives what it printed.
    #[track_caller]
    fn run(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> String {
        finish(&mut self.command(program, arguments), true)
    }

    #[track_caller]
    fn hlslc(&self, arguments: &str) -> String {
        self.run(HLSLC, &arguments.split(' ').collect::<Vec<_>>())
    }

    #[track_caller]
    fn hlslc_fails(&self, arguments: &str) -> String {
        finish(&mut self.command(HLSLC, &arguments.split(' ').collect::<Vec<_>>()), false)
    }

    /// What one process makes of a pixel shader.
    fn reference(&self, arguments: &[&str]) -> Vec<u8> {
        self.run(HLSLC, &[&["-T", "ps_6_0", "-Fo", ".reference"], arguments].concat());
        self.read(".reference")
    }
}

#[track_caller]
fn finish(command: &mut Command, should_succeed: bool) -> String {
    let output = command.output().unwrap_or_else(|error| {
        panic!("cannot start {:?}: {error}; `cargo xtask test` sets up what tests need", command.get_program())
    });
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.code().is_some_and(|code| (code == 0) == should_succeed),
        "{command:?}: {}\n{text}",
        output.status
    );
    text
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// A process that ends with the test.
struct Background(Child);

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let start = std::time::Instant::now();
    while !condition() {
        assert!(start.elapsed().as_secs() < 120, "it never happened that {what}");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
