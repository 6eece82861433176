//! Builds that are killed, starved of disk, misled or raced, each followed by one that must put everything right.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;
use std::time::Instant;

use crate::{Background, HLSLC, Project, assert_has, files_below};

const SOURCE: &str = "#include \"value.hlsli\"\nfloat4 main(float4 c : C) : SV_Target {
    [unroll] for (int i = 0; i < N * 8; ++i) c = c.yzwx * c + VALUE;\n    return c;\n}";
const VERSIONS: usize = 3;

/// A project whose versions differ in the contents of every output, and in which outputs there are.
struct Subject {
    project: Project,
    expected: Vec<BTreeMap<String, Vec<u8>>>,
}

impl Subject {
    fn new() -> Self {
        let mut subject = Self { project: Project::new(&[("a.hlsl", SOURCE)]), expected: Vec::new() };
        for version in 0..VERSIONS {
            subject.switch_to(version);
            subject.project.hlslc(&format!("build --output expected{version}"));
            subject.expected.push(subject.project.files(&format!("expected{version}")));
        }
        subject
    }

    fn switch_to(&self, version: usize) {
        let values: Vec<_> = (version..version + 6).collect();
        let shader =
            format!("path = 'a.hlsl', profile = 'ps_6_0', permutations = {{ N = {values:?}, UNUSED = [0, 1] }}");
        self.project.write("hlslc.toml", format!("output = 'out'\nheader = 'all.h'\nshader = {{ {shader} }}"));
        self.project.write("value.hlsli", format!("#define VALUE {version}.5"));
    }

    fn start(&self, arguments: &[&str]) -> Background {
        Background(self.project.command(HLSLC, arguments).stderr(Stdio::null()).spawn().unwrap())
    }

    /// Whatever is there is a whole output of some version.
    fn assert_nothing_is_partial(&self) {
        for (name, bytes) in self.project.files("out") {
            assert!(self.expected.iter().any(|files| files.get(&name) == Some(&bytes)), "{name} is partial");
        }
    }

    fn assert_next_build_gives(&self, version: usize) {
        self.switch_to(version);
        self.project.hlslc("build");
        assert!(self.project.files("out") == self.expected[version], "the outputs are not those of version {version}");
    }

    fn forget_cache(&self) {
        _ = fs::remove_dir_all(self.project.path("out/.hlslc/cache"));
    }
}

#[test]
fn a_build_may_be_killed_at_any_moment() {
    let (subject, mut random) = (Subject::new(), fastrand::Rng::with_seed(1));
    let mut interrupted = 0;
    for _ in 0..25 {
        subject.forget_cache();
        let start = Instant::now();
        subject.assert_next_build_gives(random.usize(..VERSIONS));
        let duration = start.elapsed();

        subject.forget_cache();
        subject.switch_to(random.usize(..VERSIONS));
        let mut build = subject.start(&["build"]);
        std::thread::sleep(duration.mul_f64(random.f64()));
        build.0.kill().unwrap();
        interrupted += u32::from(!build.0.wait().unwrap().success());
        subject.assert_nothing_is_partial();
        subject.assert_next_build_gives(random.usize(..VERSIONS));
    }
    assert!(interrupted >= 5, "only {interrupted} builds were still running");
}

#[test]
fn damaged_cache_entries_and_outputs_are_replaced() {
    let (subject, mut random) = (Subject::new(), fastrand::Rng::with_seed(2));
    for round in 0..12 {
        subject.assert_next_build_gives(round % VERSIONS);
        let mut files = files_below(&subject.project.path("out"));
        files.retain(|path| !path.ends_with(".hlslc/owned"));
        for path in &files {
            let mut bytes = fs::read(path).unwrap();
            let place = random.usize(..bytes.len().max(1));
            match random.u8(..8) {
                0 => bytes.truncate(place),
                1 => bytes.iter_mut().skip(place).take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
                2 => bytes.fill(0),
                3 => bytes = fs::read(&files[random.usize(..files.len())]).unwrap(),
                _ => continue,
            }
            fs::write(path, bytes).unwrap();
        }
        subject.assert_next_build_gives(round % VERSIONS);
    }
}

#[test]
fn a_damaged_list_of_outputs_removes_nothing_outside_the_folder() {
    let subject = Subject::new();
    subject.assert_next_build_gives(0);
    let absolute = subject.project.path("value.hlsli");
    subject.project.write("out/.hlslc/owned", format!("../a.hlsl\n{}\n", absolute.display()));
    subject.project.hlslc("build");
    assert!(absolute.exists() && subject.project.path("a.hlsl").exists());
    assert!(subject.project.files("out") == subject.expected[0]);
}

/// A limit on the size of files fails a write part of the way through, as a full disk does, and needs no privileges.
#[cfg(unix)]
#[test]
fn writes_may_fail_part_of_the_way() {
    let subject = Subject::new();
    for (round, blocks) in ["0", "1", "2", "4", "16"].into_iter().enumerate() {
        subject.assert_next_build_gives(round % VERSIONS);
        subject.switch_to((round + 1) % VERSIONS);
        subject.forget_cache();
        let script = "trap '' XFSZ; ulimit -f $1; exec \"$0\" build";
        assert_has(
            &crate::finish(&mut subject.project.command("sh", &["-c", script, HLSLC, blocks]), false),
            "cannot write",
        );
        subject.assert_nothing_is_partial();
        subject.assert_next_build_gives((round + 1) % VERSIONS);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let subject = Subject::new();
    subject.switch_to(0);
    assert_has(&subject.project.hlslc("build --cache a.hlsl"), "warning: results were not cached");
    assert!(subject.project.files("out") == subject.expected[0]);
}

#[test]
fn builds_may_run_at_once() {
    let subject = Subject::new();
    for round in 0..6 {
        let (version, cache) = (round % VERSIONS, format!("cache{round}"));
        subject.switch_to(version);
        let folders = ["out", "out", "out", "second", "third"];
        let builds = folders.map(|folder| subject.start(&["build", "--output", folder, "--cache", &cache]));
        for mut build in builds {
            assert!(build.0.wait().unwrap().success());
        }
        assert!(folders.iter().all(|folder| subject.project.files(folder) == subject.expected[version]));
    }
}
