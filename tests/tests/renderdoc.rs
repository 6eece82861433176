//! Runs `debugging/renderdoc_test.py`, which steps through shaders in RenderDoc.

use std::process::Command;

/// Debian's `python3-renderdoc` is for this one, whatever else is on PATH.
const PYTHON: &str = "/usr/bin/python3";

#[test]
fn renderdoc_steps_through_a_dispatch_and_a_draw() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/debugging/renderdoc_test.py");
    let home = tempfile::TempDir::new().expect("there is room for RenderDoc's settings");
    // RenderDoc listens on a port, so it gets a network of its own.
    let output = Command::new("unshare")
        .args(["--map-root-user", "--net", "timeout", "300", PYTHON, "-B", script])
        .env("HLSLC_CAPTURE", env!("CARGO_BIN_EXE_capture"))
        .env("HLSLC", hlslc_tests::capture::compiler().expect("the compiler builds"))
        .env("HOME", home.path())
        .output()
        .expect("util-linux's `unshare` is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
