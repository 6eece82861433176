use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

const SHADER: &str = "#include \"value.h\"\n// Größe\nfloat4 main() : SV_Target {\n    return VALUE;\n}\n";

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        fs::create_dir(project.0.path().join("my lib")).unwrap();
        project.write("my lib/value.h", "#define VALUE 0.5");
        project.write("a.hlsl", SHADER);
        project.write("flags", "-T ps_6_0 -spirv\r\n-I \"my lib\"\r\n");
        project
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn run(&self, line: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_hlslc")).args(line.split(' ')).current_dir(&self.0).output().unwrap()
    }

    #[track_caller]
    fn succeeds(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn fails(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

#[test]
fn each_output_goes_to_its_file() {
    let project = Project::new();
    assert_eq!(project.succeeds("@flags a.hlsl -Fo a.spv -Fc a.txt -Fh a.h -Vn code -MD"), "");
    assert_eq!(project.read("a.spv")[..4], [0x03, 0x02, 0x23, 0x07]);
    assert!(project.text("a.h").contains("const unsigned char code[] = {\n  0x03, 0x02, 0x23, 0x07,"));
    assert_eq!(project.text("a.d"), "a.spv: a.hlsl \\\n my\\ lib/value.h\n");
    assert_eq!(project.text("a.txt"), project.succeeds("@flags a.hlsl"));
}

#[test]
fn preprocessed_text_compiles_to_the_same_object() {
    let project = Project::new();
    project.succeeds("@flags a.hlsl -P");
    assert!(project.text("a.i").contains("return 0.5;"));
    assert_eq!(project.succeeds("-T ps_6_0 -spirv a.i"), project.succeeds("@flags a.hlsl"));
}

#[test]
fn files_may_be_saved_as_any_editor_saves_them() {
    let project = Project::new();
    let expected = project.succeeds("@flags a.hlsl");
    let marked = format!("\u{feff}{}", SHADER.replace('\n', "\r\n"));
    let latin_1 = SHADER.chars().map(|character| character as u8).collect();
    let utf_16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    // The second byte of this Shift-JIS character is that of a backslash, but it joins no lines.
    let shift_jis = [b"/* \x95\x5c */ // \x82\xb7\x95\x5c\r\n", SHADER.trim_end().as_bytes()].concat();
    for bytes in [utf_16, marked.into_bytes(), latin_1, shift_jis, SHADER.replace('\n', "\r").into_bytes()] {
        project.write("a.hlsl", bytes);
        assert_eq!(project.succeeds("@flags a.hlsl"), expected);
    }
}

#[test]
fn an_include_may_be_spelled_as_on_windows() {
    let project = Project::new();
    let expected = project.succeeds("@flags a.hlsl");
    project.write("my lib/Größe.h", "#pragma once\nstatic const float VALUE = 0.5;");
    let includes = "\"MY LIB\\größe.H\"\n#include <GRÖßE.h>";
    project.write("a.hlsl", SHADER.replace("\"value.h\"", includes));
    assert_eq!(project.succeeds("@flags a.hlsl"), expected);
    // Where the system ignores letter case, the file is found under the name that was written.
    let ignores_case = project.0.path().join("MY LIB").exists();
    let header = if ignores_case { "MY\\ LIB/größe.H" } else { "my\\ lib/Größe.h" };
    assert_eq!(project.succeeds("@flags a.hlsl -M"), format!("a.hlsl: a.hlsl \\\n {header}\n"));
}

#[test]
fn the_folder_makes_no_difference() {
    let compile = |target: &str| {
        let project = Project::new();
        project.write("flags", format!("-T ps_6_0 -I \"my lib\" {target}"));
        project.succeeds("@flags a.hlsl -Zi -Fo a");
        project.read("a")
    };
    for target in ["-Qembed_debug", "-spirv"] {
        assert_eq!(compile(target), compile(target));
    }
}

#[test]
fn an_error_shows_its_line_and_leaves_the_output_alone() {
    let project = Project::new();
    project.write("a.spv", "earlier");
    project.write("my lib/value.h", "");
    let errors = project.fails("@flags a.hlsl -Fo a.spv");
    assert!(
        errors.starts_with("a.hlsl:4:12: error: ") && errors.contains("\n    return VALUE;\n           ^~~~~\n"),
        "{errors}"
    );
    assert_eq!(project.text("a.spv"), "earlier");
    project.succeeds("@flags a.hlsl -Fo a.spv -DVALUE");
    assert_eq!(project.read("a.spv")[..4], [0x03, 0x02, 0x23, 0x07]);
}

#[test]
fn files_that_cannot_be_used_are_named() {
    let project = Project::new();
    project.write("loop", "@loop");
    assert!(project.fails("@flags missing.hlsl").contains("cannot read 'missing.hlsl'"));
    assert!(project.fails("@flags a.hlsl -Fo no/a.spv").contains("cannot write 'no/a.spv'"));
    assert!(project.fails("@loop").contains("includes itself"));
}

#[test]
fn no_output_replaces_a_source() {
    let project = Project::new();
    project.write("value.h", "#define VALUE 1");
    for flags in ["-Fo a.hlsl", "-Fo ./a.hlsl", "-Fe a.hlsl", "-Fh value.h", "-Fe ./value.h", "-P -Fi value.h"] {
        assert!(project.fails(&format!("@flags a.hlsl {flags}")).contains("both an input and an output"), "{flags}");
        assert_eq!([project.text("a.hlsl"), project.text("value.h")], [SHADER, "#define VALUE 1"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_redirected_stream_keeps_what_others_write() {
    let project = Project::new();
    std::os::unix::fs::symlink("/dev/stderr", project.0.path().join("link")).unwrap();
    let streams = [("/dev/stderr", 2), ("/dev/stdout", 1), ("/proc/self/fd/2", 2), ("link", 2), ("/dev/fd/3", 3)];
    for (path, number) in streams {
        // Only the standard streams share their position with the shell.
        let redirection = if number == 3 { ">>" } else { ">" };
        let compile = format!("\"$0\" -T ps_6_0 a.hlsl -Fe {path}");
        let script =
            format!("rm -f log; (echo before >&{number}; {compile}; echo after >&{number}) {number}{redirection}log");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_hlslc")]).current_dir(&project.0).status().unwrap();
        let log = project.text("log");
        assert!(log.starts_with("before\na.hlsl:1:") && log.ends_with("after\n"), "{path}: {log}");
    }
}

#[cfg(unix)]
#[test]
fn the_parent_of_a_linked_folder_is_that_of_its_target() {
    let project = Project::new();
    let expected = project.succeeds("@flags a.hlsl");
    fs::create_dir(project.0.path().join("my lib/inner")).unwrap();
    std::os::unix::fs::symlink("my lib/inner", project.0.path().join("link")).unwrap();
    project.write("value.h", "#error the wrong header");
    project.write("my lib/inner/up.h", "#include \"../value.h\"");
    project.write("my lib/main.hlsl", SHADER);
    project.write("b.hlsl", SHADER.replace("value.h", "link/up.h"));
    project.write("c.hlsl", SHADER.replace("\"value.h\"", "<value.h>"));
    project.write("my lib/inner/d.hlsl", SHADER.replace("value.h", "../VALUE.h"));
    for input in ["b.hlsl", "c.hlsl -I link/..", "link/d.hlsl", "link/../main.hlsl"] {
        assert_eq!(project.succeeds(&format!("-T ps_6_0 -spirv {input}")), expected, "{input}");
    }
}

#[test]
fn an_empty_entry_point_swallows_no_flag() {
    let project = Project::new();
    project.write("l.hlsl", "export float f(float x) { return x; }");
    project.write("empty", "-E \"\"");
    project.succeeds("-T lib_6_6 l.hlsl -E  -Fo first");
    project.succeeds("-T lib_6_6 l.hlsl @empty -Fo second");
    assert!(project.read("first").starts_with(b"DXBC") && project.read("first") == project.read("second"));
}

#[test]
fn text_files_have_the_encoding_that_is_asked_for() {
    let project = Project::new();
    let listing = format!("\u{feff}{}", project.succeeds("@flags a.hlsl -encoding utf16"));
    project.succeeds("@flags a.hlsl -encoding utf16 -Fc a.txt");
    assert_eq!(project.read("a.txt"), listing.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.succeeds("@flags a.hlsl -encoding UTF32 -Fh a.h");
    assert_eq!(project.read("a.h")[..8], [0xff, 0xfe, 0, 0, b'#', 0, 0, 0]);
}

#[test]
fn shaders_with_the_same_code_may_have_a_pdb_each() {
    let project = Project::new();
    project.write("b.hlsl", format!("{SHADER}// Another."));
    project.write("value.h", "#define VALUE 1");
    let hashes = |flag: &str| {
        ["a", "b"].map(|name| {
            project.succeeds(&format!("-T ps_6_0 {name}.hlsl -Zi {flag} -Fo object -Fd ./ -Fsh hash"));
            project.read("hash")
        })
    };
    let [a, b] = hashes("-Zsb");
    assert!(a == b && a[0] == 0);
    let [a, b] = hashes("-Zss");
    assert!(a != b && a[0] == 1);
    let is_pdb = |entry: &fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == "pdb");
    assert_eq!(fs::read_dir(&project.0).unwrap().flatten().filter(is_pdb).count(), 3);
}

#[test]
fn a_reader_may_leave_early() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = Command::new(env!("CARGO_BIN_EXE_hlslc")).arg("--help").stdout(writer).status().unwrap();
    assert_eq!(status.code(), Some(0));
}

#[test]
fn help_lists_the_flags() {
    assert!(Project::new().succeeds("--help").contains("-fvk-b-shift <shift> <space>"));
}

#[test]
fn check_takes_many_files_and_no_profile() {
    let project = Project::new();
    project.write("b.hlsli", "float f() { return y; }");
    project.write("c.hlsli", "float g() { return LEVEL; }");
    assert_eq!(project.succeeds("check -DLEVEL=1 c.hlsli"), "");
    let errors = project.fails("check b.hlsli -fdiagnostics-format=json c.hlsli");
    assert!(
        matches!(errors.lines().collect::<Vec<_>>()[..], [b, c] if b.contains("b.hlsli") && c.contains("c.hlsli")),
        "{errors}"
    );
}

#[test]
fn explain_knows_codes_and_groups() {
    let project = Project::new();
    assert!(project.succeeds("explain e201").starts_with("E201: A name is not declared"));
    assert!(project.succeeds("explain -Wconversion").contains("color.rgb"));
    assert!(project.fails("explain E999").contains("'E999' is no code"));
}

#[test]
fn debug_information_goes_to_the_object_or_to_a_pdb() {
    let project = Project::new();
    project.write("value.h", "#define VALUE 1");
    let has_source = |name: &str| project.read(name).windows(4).any(|part| part == b"ILDB");
    project.succeeds("-T ps_6_0 a.hlsl -Zi -Fo embedded");
    project.succeeds("-T ps_6_0 a.hlsl -Zi -Fo apart -Fd a.pdb");
    assert_eq!(["embedded", "apart", "a.pdb"].map(has_source), [true, false, true]);
    project.succeeds("-T ps_6_0 a.hlsl -Zi -Fo apart -Fd ./ -Fsh hash");
    let hash: String = project.read("hash")[4..].iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(has_source(&format!("{hash}.pdb")));
}

#[test]
fn a_library_exports_what_it_is_told_to() {
    let project = Project::new();
    project.write("l.hlsl", "float plain(float x) { return x; } export float marked(float x) { return -x; }");
    let exported = |flags: &str| {
        let listing = project.succeeds(&format!("-T lib_6_3 l.hlsl {flags}"));
        ["plain", "marked", "other"].map(|name| listing.contains(&format!("?{name}@@")))
    };
    assert_eq!(exported("-O3"), [false, true, false]);
    assert_eq!(exported("-default-linkage external"), [true, true, false]);
    assert_eq!(exported("-exports plain;other=marked"), [true, false, true]);
    assert_eq!(exported("-export-shaders-only"), [false; 3]);
    assert!(project.fails("-T lib_6_3 l.hlsl -exports missing").contains("'missing'"));
}

#[test]
fn a_container_takes_a_root_signature_that_suits_it() {
    let project = Project::new();
    let macros = "#define GOOD \"DescriptorTable(SRV(t0, numDescriptors = 2))\"\n#define BAD \"SRV(t1)\"\n";
    project.write(
        "r.hlsl",
        format!("{macros}Buffer<float> B : register(t1); float main() : SV_Target {{ return B[0]; }}"),
    );
    for line in ["-T rootsig_1_0 -E GOOD -Fo good", "-T rootsig_1_1 -E BAD -Fo bad", "-T ps_6_0 -Fo bare"] {
        project.succeeds(&format!("r.hlsl {line}"));
    }
    project.succeeds("-dumpbin bare -verifyrootsignature good");
    assert!(
        project.fails("-dumpbin bare -verifyrootsignature bad").contains("'B' (t1, space0) needs a descriptor table")
    );
    assert!(project.fails("-T ps_6_0 r.hlsl -setrootsignature bad -Fo whole").contains("needs a descriptor table"));
    assert!(project.fails("-dumpbin bare -extractrootsignature -Fo again").contains("has no root signature"));

    project.succeeds("-dumpbin bare -setrootsignature good -Fo whole");
    project.succeeds("-dumpbin whole -extractrootsignature -Fo again");
    assert_eq!(project.read("again"), project.read("good"));
    project.succeeds("-dumpbin whole -Qstrip_rootsignature -Fo whole");
    assert_eq!(project.read("whole"), project.read("bare"));
}

#[test]
fn a_container_carries_private_data() {
    let project = Project::new();
    project.write("value.h", "#define VALUE 1");
    project.succeeds("-T ps_6_0 a.hlsl -setprivate value.h -Fo noted");
    project.succeeds("-dumpbin noted -getprivate note");
    assert_eq!(project.text("note"), "#define VALUE 1");
    assert!(project.fails("-dumpbin noted -Qstrip_priv -getprivate note").contains("has no private data"));
    assert!(project.fails("-dumpbin a.hlsl -Fo copy").contains("'a.hlsl' is not a DXIL container"));
}

#[test]
fn a_container_disassembles_to_its_listing() {
    let project = Project::new();
    project.write("value.h", "Buffer<float4> Values;\n#define VALUE Values[1]");
    project.succeeds("-T ps_6_6 a.hlsl -Zi -Fd a.pdb -Fo a.dxil -Fc a.txt");
    let listing = project.succeeds("-dumpbin a.dxil");
    assert_eq!(listing, project.text("a.txt"));
    assert!(listing.contains("; AnnotateHandle(res,props)  resource: TypedBuffer<4xF32>"), "{listing}");
    assert!(project.succeeds("-dumpbin a.pdb").contains("; line:4 col:"));

    assert_eq!(project.succeeds("-dumpbin a.dxil -Fh a.h -Vn code"), "");
    assert!(project.text("a.h").contains(&listing) && project.text("a.h").contains("code[] = {\n  0x44, 0x58,"));
    assert!(project.fails("-dumpbin a.hlsl").contains("cannot disassemble 'a.hlsl'"));
}

#[test]
fn a_library_takes_the_link_version_of_another() {
    let project = Project::new();
    project.write("f.hlsl", "export float f() { return 1; }");
    project.succeeds("-T lib_6_3 f.hlsl -Fo own");
    let own = project.read("own");
    let version = hlslc_container::Container::parse(&own).unwrap().part(b"VERS").unwrap();
    assert!(version.ends_with(b"1.9.0.5402\0"));

    let part = hlslc_container::Part { name: *b"VERS", bytes: b"any version." };
    project.write("other", hlslc_container::Container::write(&[part], false));
    project.succeeds("-T lib_6_3 f.hlsl -setlinkversion other -Fo changed");
    let changed = project.read("changed");
    let changed = hlslc_container::Container::parse(&changed).unwrap();
    assert!(changed.is_signed() && changed.part(b"VERS") == Some(part.bytes));
}

#[test]
fn a_misspelt_name_draws_the_nearest() {
    let project = Project::new();
    assert!(project.fails("@flags a.hlsl -fvk-invret-y").contains("did you mean '-fvk-invert-y'?"));
    let remarks = project.run("@flags a.hlsl -Wno-convrsion -Wno-unused-function").stderr;
    assert_eq!(remarks, b"hlslc: warning: unknown warning 'convrsion'; did you mean 'conversion'?\n");
    project.write("b.hlsl", "#include \"vlaue.h\"");
    assert!(project.fails("@flags b.hlsl").contains("did you mean 'value.h'?"));
}
