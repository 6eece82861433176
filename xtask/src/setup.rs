//! Finds or installs what the tests need. All but Debian's packages go under `target/tools`.

use std::ffi::OsString;
use std::io::stderr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, cargo, is_on_path, run, target_folder};

const CONDA_PACKAGES: [&str; 3] = ["mesa-lavapipe", "libvulkan-loader", "spirv-tools"];
const DEBIAN_VULKAN_PACKAGES: [&str; 3] = ["mesa-vulkan-drivers", "libvulkan1", "spirv-tools"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Suite {
    /// Compiles, validates and runs shaders.
    Shaders,
    /// Also drives an editor, a debugger and build systems.
    Everything,
}

/// The variables under which a suite finds all that it needs.
pub fn environment(suite: Suite) -> Result<Vec<(&'static str, OsString)>> {
    let tools = target_folder()?.join("tools");
    let mut variables = Vec::new();
    let mut path = vec![tools.join("bin")];

    let has_own_driver = std::env::var_os("VK_DRIVER_FILES").is_some() && is_on_path("spirv-val");
    if !has_own_driver {
        let prefix = vulkan_prefix(&tools.join("vulkan"))?;
        variables.push((
            "VK_DRIVER_FILES",
            lavapipe_in(&prefix).ok_or("lavapipe is missing after its installation")?.into(),
        ));
        path.push(prefix.join("bin"));
        variables.push(("VULKAN_SDK", prefix.into()));
    }
    if !["llvm-as", "llvm-dis", "llvm-bcanalyzer"].into_iter().all(is_on_path) {
        install_packages(&["llvm"], "LLVM's bitcode tools")?;
    }
    if !is_on_path("dxil-to-spirv") {
        build_translator(&tools)?;
    }

    path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    if suite == Suite::Everything {
        if !is_on_path("nvim") {
            let prefix = tools.join("neovim");
            if !prefix.join("bin/nvim").exists() && !conda_install(&prefix, &["nvim"])? {
                eprintln!(
                    "note: the language server's tests need Neovim 0.11 or later on PATH, or micromamba to fetch it"
                );
            }
            path.push(prefix.join("bin"));
        }
        if is_installed("python3-renderdoc") == Some(false) {
            install_packages(&["python3-renderdoc"], "RenderDoc and its Python module")?;
        }
        crate::build_tools::provide(&tools, &mut path, &mut variables)?;
    }
    variables.push(("PATH", std::env::join_paths(path)?));
    Ok(variables)
}

/// The manifest of the lavapipe that is installed under `prefix`.
fn lavapipe_in(prefix: &Path) -> Option<PathBuf> {
    let names = [format!("lvp_icd.{}.json", std::env::consts::ARCH), "lvp_icd.json".to_owned()];
    names.into_iter().map(|name| prefix.join("share/vulkan/icd.d").join(name)).find(|path| path.exists())
}

/// A folder with lavapipe and `spirv-val` under it. conda-forge's come first, since a distribution's may be too old
/// for mesh shaders and recent extensions.
fn vulkan_prefix(own: &Path) -> Result<PathBuf> {
    if lavapipe_in(own).is_some() {
        return Ok(own.to_owned());
    }
    if conda_install(own, &CONDA_PACKAGES)? {
        return Ok(own.to_owned());
    }
    let system = Path::new("/usr");
    if lavapipe_in(system).is_none() || !is_on_path("spirv-val") {
        install_packages(&DEBIAN_VULKAN_PACKAGES, "lavapipe and spirv-val (or micromamba, to fetch them)")?;
    }
    eprintln!("note: using the system's lavapipe; with micromamba on PATH, the tests get a recent one");
    Ok(system.to_owned())
}

/// Makes an environment of conda-forge's packages. Returns whether there is a program to do that.
pub fn conda_install(prefix: &Path, packages: &[&str]) -> Result<bool> {
    let Some(conda) = ["micromamba", "mamba", "conda"].into_iter().find(|program| is_on_path(program)) else {
        return Ok(false);
    };
    let mut command = Command::new(conda);
    command.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(prefix);
    run(command.args(packages).stdout(stderr())).map(|()| true)
}

/// Builds `dxil-to-spirv`; once it is current, this takes no time.
fn build_translator(tools: &Path) -> Result {
    if !tools.join("bin/dxil-to-spirv").exists() {
        let has_libclang = std::env::var_os("LIBCLANG_PATH").is_some() || is_installed("libclang-dev") != Some(false);
        if !(has_libclang && is_on_path("cmake") && is_on_path("c++") && is_on_path("make")) {
            install_packages(&["cmake", "g++", "make", "libclang-dev"], "CMake, a C++ compiler and libclang")?;
        }
        eprintln!("note: building dxil-spirv, which takes a few minutes the first time");
    }
    let mut command = cargo("install");
    command.args(["--quiet", "--locked", "--path", "tests/dxil-to-spirv", "--root"]).arg(tools);
    run(command.arg("--target-dir").arg(tools.join("build")).stdout(stderr()))
}

/// `None` on a system without Debian's packages.
fn is_installed(package: &str) -> Option<bool> {
    Some(Command::new("dpkg-query").args(["--status", package]).output().ok()?.status.success())
}

/// Installs Debian packages if this user may, and otherwise says what to install.
pub fn install_packages(packages: &[&str], what: &str) -> Result {
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n");
    if !(is_root && is_on_path("apt-get")) {
        let packages = packages.join(" ");
        return Err(
            format!("the tests need {what}; on Debian or Ubuntu, run\n    sudo apt-get install {packages}").into()
        );
    }
    let apt = |arguments: &[&str]| {
        run(Command::new("apt-get")
            .env("DEBIAN_FRONTEND", "noninteractive")
            .arg("-qq")
            .args(arguments)
            .stdout(stderr()))
    };
    apt(&["update"])?;
    apt(&[&["install", "--no-install-recommends"], packages].concat())
}
