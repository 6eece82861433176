//! Runs the application under the validation layers, and compares pixels with values worked out from the scene.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

const LIGHT: [f32; 3] = [240.0, 220.0, 180.0];
const DARK: [f32; 3] = [40.0, 80.0, 100.0];

/// The pixel that shows a point of the world.
fn project([x, y, z]: [f32; 3]) -> [usize; 2] {
    [(320.0 + 270.0 * x / z) as usize, (120.0 + 270.0 * (2.0 - y) / z) as usize]
}

fn scene(folder: &Path) -> Command {
    let mut scene = Command::new(env!("CARGO_BIN_EXE_scene"));
    scene.current_dir(folder);
    scene.envs(std::env::var_os("VULKAN_SDK").map(|sdk| ("LD_LIBRARY_PATH", Path::new(&sdk).join("lib"))));
    scene
}

fn pixels_in(folder: &Path) -> Vec<u8> {
    let file = std::io::Cursor::new(std::fs::read(folder.join("scene.png")).unwrap());
    let mut pixels = vec![0; 640 * 360 * 4];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn the_scene_is_valid_and_right() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = scene(folder.path());
    scene.arg("--validate").env("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true");
    scene.env("VK_KHRONOS_VALIDATION_REPORT_FLAGS", "error,warn,info");
    // The layer's cache would hide findings, and it remarks on a cache file that is missing.
    scene.env("VK_KHRONOS_VALIDATION_CHECK_SHADERS_CACHING", "false");
    let output = scene.output().unwrap();
    let [findings, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{errors}`cargo xtask test` sets up the driver and the layers");
    // The layer's greeting shows that it is on, and that this is where it reports.
    assert!(findings.contains("Validation Layer Active") && findings.matches("MessageID").count() == 1, "{findings}");

    let pixels = pixels_in(folder.path());
    let check = |[x, y]: [usize; 2], expected: [f32; 3]| {
        let found = &pixels[4 * (640 * y + x)..][..3];
        let is_close = found.iter().zip(expected).all(|(&found, expected)| (f32::from(found) - expected).abs() <= 2.0);
        assert!(is_close, "at {x}, {y}: {found:?}, and not {expected:?}");
    };
    let mix = |each: &dyn Fn(usize) -> f32| [0, 1, 2].map(each);

    check([10, 10], [153.0, 204.0, 255.0]);
    // The floor's squares are a unit wide, and it is lit in full.
    check(project([0.5, 0.0, 2.5]), LIGHT);
    check(project([-0.5, 0.0, 2.5]), DARK);
    check(project([0.5, 0.0, 3.5]), DARK);
    // Far away, the smallest levels blend them.
    (0..200).for_each(|x| check([x, 126], mix(&|channel| (LIGHT[channel] + DARK[channel]) / 2.0)));
    // A face towards the camera gets 0.8 of the light, and its box's tint.
    check(project([-2.3, 0.95, 4.25]), mix(&|channel| LIGHT[channel] * 0.8 * [1.0, 0.5, 0.25][channel]));
    check(project([3.25, 1.25, 6.0]), mix(&|channel| DARK[channel] * 0.8 * [0.5, 1.0, 0.5][channel]));
}

/// Ends the application with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn a_saved_shader_is_drawn_with() {
    let folder = tempfile::tempdir().unwrap();
    let shaders = folder.path().join("shaders");
    std::fs::create_dir(&shaders).unwrap();
    for name in ["hlslc.toml", "mipmap.hlsl", "scene.hlsl", "tiles.hlsli"] {
        std::fs::copy(Path::new("shaders").join(name), shaders.join(name)).unwrap();
    }
    let mut command = scene(folder.path());
    let mut running = Running(command.arg("--watch=shaders").stderr(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(running.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut wait_for = |start: &str| assert!(log.any(|line| line.starts_with(start)), "it never said {start:?}");
    let replace = |name: &str, old: &str, new: &str| {
        let text = std::fs::read_to_string(shaders.join(name)).unwrap();
        assert!(text.contains(old));
        std::fs::write(shaders.join(name), text.replace(old, new)).unwrap();
    };
    let red_of_floor = || {
        let [x, y] = project([0.5, 0.0, 2.5]);
        pixels_in(folder.path())[4 * (640 * y + x)]
    };

    wait_for("Drawn");
    assert_eq!(red_of_floor(), 240);
    replace("tiles.hlsli", "240", "oops");
    wait_for("Not drawn");
    replace("tiles.hlsli", "oops", "100");
    wait_for("Drawn");
    assert_eq!(red_of_floor(), 100);
    replace("scene.hlsl", "ambient", "haze");
    wait_for("Not drawn: the interface of scene.vertex has changed");
}
