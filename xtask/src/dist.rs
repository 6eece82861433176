//! Builds the archive of a release for this system, laid out as an installation prefix.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, cargo, run, target_folder};

/// Files of the checkout, and their places in the archive.
const FILES: [(&str, &str); 4] = [
    ("LICENSE", "share/doc/hlslc/LICENSE"),
    ("CHANGELOG.md", "share/doc/hlslc/CHANGELOG.md"),
    ("crates/capi/include/hlslc.h", "include/hlslc.h"),
    // Under this name `find_package(Hlslc)` finds it.
    ("integrations/cmake/Hlslc.cmake", "share/cmake/Hlslc/HlslcConfig.cmake"),
];

/// Each shell, and where it looks for completions.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "share/bash-completion/completions/hlslc"),
    ("fish", "share/fish/vendor_completions.d/hlslc.fish"),
    ("powershell", "share/powershell/hlslc.ps1"),
    ("zsh", "share/zsh/site-functions/_hlslc"),
];

const PACKAGES: [&str; 3] = ["hlslc-cli", "hlslc-capi", "hlslc-dxcompiler"];

/// The folder of what stands in for DXC under its names. It is apart, so that installing hlslc hides no DXC.
const AS_DXC: &str = "libexec/hlslc";

/// What a program links with, apart from the shared library itself.
fn link_libraries(library: &str) -> Vec<String> {
    if cfg!(target_env = "msvc") {
        vec![format!("{library}.lib"), format!("{library}.dll.lib")]
    } else if cfg!(windows) {
        vec![format!("lib{library}.a"), format!("lib{library}.dll.a")]
    } else {
        vec![format!("lib{library}.a")]
    }
}

#[derive(clap::Args)]
pub struct Settings {
    /// The Cargo profile to build with
    #[arg(long, default_value = "release")]
    profile: String,
}

pub fn build(Settings { profile }: &Settings) -> Result {
    run(cargo("build")
        .args(["--locked", "--profile", profile])
        .args(PACKAGES.iter().flat_map(|name| ["--package", name])))?;
    let built = target_folder()?.join(if profile == "dev" { "debug" } else { profile });
    let folder = target_folder()?.join("dist");
    let name = format!("hlslc-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));

    let prefix = Prefix::empty(folder.join(&name))?;
    for (source, place) in FILES {
        prefix.copy(Path::new(source), place)?;
    }
    prefix.add_command(&built)?;
    // Windows looks for shared libraries on PATH.
    prefix.add_library(&built, "hlslc_c", "lib", if cfg!(windows) { "bin" } else { "lib" })?;
    prefix.add_stand_ins(&built)?;

    // The tar that comes with Windows writes zip files too.
    let archive = format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" });
    run(Command::new("tar").current_dir(&folder).args(["-a", "-c", "-f", &archive, &name]))?;
    println!("{}", folder.join(archive).display());
    Ok(())
}

/// The folder that is archived.
struct Prefix(PathBuf);

impl Prefix {
    fn empty(folder: PathBuf) -> Result<Self> {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        Ok(Self(folder))
    }

    /// The command, and the files in which it describes itself.
    fn add_command(&self, built: &Path) -> Result {
        let name = format!("hlslc{EXE_SUFFIX}");
        let hlslc = self.copy(&built.join(&name), &format!("bin/{name}"))?;
        for (shell, place) in COMPLETIONS {
            run(Command::new(&hlslc).args(["completions", shell]).stdout(File::create(self.path(place)?)?))?;
        }
        run(Command::new(&hlslc).arg("manual").arg(self.0.join("share/man/man1")))
    }

    fn add_stand_ins(&self, built: &Path) -> Result {
        self.copy(&built.join(format!("hlslc{EXE_SUFFIX}")), &format!("{AS_DXC}/dxc{EXE_SUFFIX}"))?;
        let library = self.add_library(built, "dxcompiler", AS_DXC, AS_DXC)?;
        // Programs that sign for themselves load the validator under this name.
        self.copy(&library, &format!("{AS_DXC}/{DLL_PREFIX}dxil{DLL_SUFFIX}")).map(drop)
    }

    /// Returns the path of the shared library.
    fn add_library(&self, built: &Path, library: &str, link_folder: &str, shared_folder: &str) -> Result<PathBuf> {
        for name in link_libraries(library) {
            self.copy(&built.join(&name), &format!("{link_folder}/{name}"))?;
        }
        let name = format!("{DLL_PREFIX}{library}{DLL_SUFFIX}");
        let shared = self.copy(&built.join(&name), &format!("{shared_folder}/{name}"))?;
        if cfg!(target_os = "macos") {
            // Otherwise programs would look for it where it was built.
            run(Command::new("install_name_tool").args(["-id", &format!("@rpath/{name}")]).arg(&shared))?;
        }
        Ok(shared)
    }

    fn copy(&self, source: &Path, place: &str) -> Result<PathBuf> {
        let path = self.path(place)?;
        fs::copy(source, &path).map_err(|error| format!("cannot copy {}: {error}", source.display()))?;
        Ok(path)
    }

    /// The full path of a file, whose folder then exists.
    fn path(&self, place: &str) -> Result<PathBuf> {
        let path = self.0.join(place);
        fs::create_dir_all(path.parent().unwrap_or(&self.0))?;
        Ok(path)
    }
}
