//! Runs the commands in the manual, and follows its links.
//!
//! Each page gets a folder with a few shaders in it. A block of code whose first line is a comment with only a path in it
//! is written to that path. Each line of an `sh` block must succeed, and each `$` line of a `console` block must also
//! print the lines after it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{HLSLC, INTEGRATIONS, PLAIN, Project, files_below, finish};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// How lines start that build or install hlslc itself, and so take minutes and a checkout.
const INSTALLING: [&str; 4] =
    ["cargo ", "code --install-extension target/", "cp target/", "mkdir -p ~/.local && tar -xf target/"];

const WOOD: &str = "float4 vertex(float4 p : POSITION) : SV_Position { return p; }\n\
                    float4 pixel() : SV_Target { return 1; }\n";
const COMPUTE: &str = "[numthreads(8, 8, 1)] void main() {}\n";

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let mut pages = files_below(&Path::new(ROOT).join(folder));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
}

/// What the pages take for granted.
fn folder_for(page: &str) -> Project {
    let project = Project::new(&[
        ("prefix/share/cmake/Hlslc/HlslcConfig.cmake", &format!("include({INTEGRATIONS}/cmake/Hlslc.cmake)")),
        ("shader.hlsl", PLAIN),
        ("common/lights.hlsli", ""),
        ("lit/wood.hlsl", WOOD),
        ("post/blur.hlsl", COMPUTE),
        ("post/tonemap.hlsl", &COMPUTE.replace("8, 8", "64, 1")),
        ("shaders.cfg", "shader.hlsl -T ps\nlit/wood.hlsl -T ps -E pixel -D SHADOWS={0,1}"),
        ("notes.txt", "Private."),
        ("signature.hlsli", "#define SIGNATURE \"RootFlags(0)\""),
    ]);
    if page.contains("-dumpbin") {
        project.hlslc("-T rootsig_1_1 -E SIGNATURE signature.hlsli -Fo signature.bin");
        for (profile, name) in [("ps_6_0", "a"), ("lib_6_8", "ours"), ("lib_6_8", "theirs")] {
            project.hlslc(&format!("-T {profile} shader.hlsl -Fo {name}.dxil"));
        }
    }
    for example in page.split_whitespace().filter(|word| word.starts_with("examples/") && word.ends_with(".hlsl")) {
        for file in files_below(Path::new(ROOT).join(example).parent().unwrap()) {
            project.write(file.strip_prefix(ROOT).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        }
    }
    project
}

/// Returns what it printed, without the times in that.
fn run(project: &Project, line: &str) -> String {
    let inherited = std::env::var_os("PATH").unwrap();
    let path = [Path::new(HLSLC).parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&inherited));
    let mut shell = project.command("sh", &["-c", line]);
    shell.env("PATH", std::env::join_paths(path).unwrap());
    shell.env("HOME", project.path("home")).env("CMAKE_PREFIX_PATH", project.path("prefix"));
    without_times(&finish(&mut shell, true))
}

fn without_times(text: &str) -> String {
    let line = |line: &str| {
        line.rsplit_once(" (").filter(|_| line.ends_with(" s)")).map_or(line, |parts| parts.0).to_owned() + "\n"
    };
    text.lines().map(line).collect()
}

/// Returns how many commands it ran.
fn follow_block(project: &Project, language: &str, code: &str) -> usize {
    match language {
        "sh" => {
            let is_run = |line: &&str| !line.is_empty() && !INSTALLING.iter().any(|start| line.starts_with(start));
            let mut count = 0;
            for line in code.replace("\\\n", "").lines().filter(is_run) {
                run(project, line);
                count += 1;
            }
            count
        }
        "console" => {
            let transcripts: Vec<_> = code.strip_prefix("$ ").unwrap().split("\n$ ").collect();
            for transcript in &transcripts {
                let (line, printed) = transcript.split_once('\n').unwrap_or((transcript, ""));
                assert_eq!(run(project, line), without_times(printed), "{line}");
            }
            transcripts.len()
        }
        _ => {
            let comment = code.lines().next().and_then(|first| first.strip_prefix("// ").or(first.strip_prefix("# ")));
            if let Some(path) = comment.filter(|comment| comment.contains('.') && !comment.contains(' ')) {
                project.write(path, code);
            }
            0
        }
    }
}

#[test]
fn every_command_works() {
    let mut count = 0;
    for path in pages_in("docs").iter().filter(|path| !path.parent().unwrap().ends_with("maintainers")) {
        println!("{}", path.display());
        let page = fs::read_to_string(path).unwrap();
        let project = folder_for(&page);
        for block in page.split("\n```").skip(1).step_by(2) {
            let (language, code) = block.split_once('\n').unwrap();
            count += follow_block(&project, language, code);
        }
    }
    assert!(count > 30, "only {count} commands were found");
}

/// As GitHub makes one of a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches('#').trim().chars().filter(|&it| it.is_alphanumeric() || " -_".contains(it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for path in pages_in("docs").into_iter().chain([Path::new(ROOT).join("README.md")]) {
        let page = fs::read_to_string(&path).unwrap();
        let prose: String = page.split('`').step_by(2).collect();
        for link in
            prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains("://"))
        {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_section = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == section);
            if !target.exists() || !section.is_empty() && !fs::read_to_string(target).is_ok_and(has_section) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
