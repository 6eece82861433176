//! Separate commands share what they have checked through `HLSLC_CACHE`.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The status, the messages and the listing.
fn compile(folder: &Path, cache: &str, value: &str) -> (bool, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
    command.current_dir(folder).env("HLSLC_CACHE", cache).args(["-T", "ps_6_0", "a.hlsl", "-D", value]);
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_cache_changes_no_result_even_if_it_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let functions: String = (0..300).map(|n| format!("float f{n}(float x) {{ return x * {n} * SCALE; }}\n")).collect();
    let text = format!("static const SCALE_TYPE SCALE = 2;\n{functions}float main() : SV_Target {{ return 1; }}");
    fs::write(folder.join("a.hlsl"), text).unwrap();
    // With a vector, each unreached function truncates its result.
    let values = ["SCALE_TYPE=float", "SCALE_TYPE=float2", "SCALE_TYPE=missing"];
    let expected = values.map(|value| compile(folder, "", value));
    assert!(expected[0].1.is_empty() && expected[1].0 && expected[1].1.contains("a.hlsl:301:") && !expected[2].0);

    let compare = || assert_eq!(values.map(|value| compile(folder, "cache", value)), expected);
    compare();
    let file = fs::read_dir(folder.join("cache/checked")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&file).unwrap();
    compare();
    assert_eq!(fs::read(&file).unwrap(), whole, "nothing is checked again");
    for damaged in [&whole[3..], &whole[..whole.len() - 3], &[0xff; 64]] {
        fs::write(&file, damaged).unwrap();
        compare();
    }
    assert_eq!(compile(folder, "a.hlsl/not-a-folder", values[0]), expected[0]);
}
