//! Finds or installs what the tests of the build-system integrations and of the example application need.

use std::ffi::OsString;
use std::fs;
use std::io::stderr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::setup::{conda_install, install_packages};
use crate::{Result, is_on_path, run};

/// A release that keeps its state in SQLite, and so needs no database server.
const BUILDGRID: &str = "buildgrid==0.0.97";
const LAYER: &str = "share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json";

/// Adds to the variables that the tests get, and to the end of their search path: these folders have a Python and
/// a Java too, which must not hide the system's.
pub fn provide(tools: &Path, path: &mut Vec<PathBuf>, variables: &mut Vec<(&'static str, OsString)>) -> Result {
    if !["cmake", "ninja", "make", "c++"].into_iter().all(is_on_path) {
        install_packages(&["cmake", "ninja-build", "make", "g++"], "CMake, Ninja, Make and a C++ compiler")?;
    }
    if !is_on_path("bazel") {
        let prefix = tools.join("bazel");
        if !prefix.join("bin/bazel").exists() && !conda_install(&prefix, &["bazel=9"])? {
            return Err("the tests need Bazel 9 on PATH, or micromamba to fetch it".into());
        }
        path.push(prefix.join("bin"));
        variables.push(("JAVA_HOME", prefix.join("lib/jvm").into()));
    }
    if !is_on_path("bgd") {
        let prefix = tools.join("buildgrid");
        if !prefix.join("bin/bgd").exists() {
            run(Command::new("python3").args(["-m", "venv"]).arg(&prefix))?;
            run(Command::new(prefix.join("bin/pip")).args(["install", "--quiet", BUILDGRID]).stdout(stderr()))?;
        }
        path.push(prefix.join("bin"));
    }
    if std::env::var_os("VK_ADD_LAYER_PATH").is_none() {
        variables
            .extend(validation_layers(&tools.join("validation"))?.map(|folder| ("VK_ADD_LAYER_PATH", folder.into())));
    }
    Ok(())
}

/// The folder of their manifest, or `None` if they were installed where the loader looks anyway. Those of
/// conda-forge come first, because a distribution's may be too old to take their settings from the environment.
fn validation_layers(prefix: &Path) -> Result<Option<PathBuf>> {
    if !prefix.join(LAYER).exists() && !conda_install(prefix, &["vulkan-validation-layers"])? {
        if !Path::new("/usr").join(LAYER).exists() {
            install_packages(&["vulkan-validationlayers"], "the Vulkan validation layers")?;
        }
        return Ok(None);
    }
    // The package's manifest leaves its library to the search path.
    let folder = prefix.join("manifests");
    let manifest = fs::read_to_string(prefix.join(LAYER))?.replace("\"libVkLayer", "\"../lib/libVkLayer");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("validation.json"), manifest)?;
    Ok(Some(folder))
}
