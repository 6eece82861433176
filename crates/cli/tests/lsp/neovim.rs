//! Real Neovim, set up with the lines in the docs or with the plug-in.

use std::path::Path;
use std::process::Command;

const DOCS: &str = include_str!("../../../../docs/editors.md");

/// With `init.lua` and `test.lua` of `folder`.
fn run_neovim(folder: &Path) {
    let own = Path::new(env!("CARGO_BIN_EXE_hlslc")).parent().unwrap().to_owned();
    let path = [own].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())).collect::<Vec<_>>();
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "--clean", "-n", "-u", "init.lua", "-l", "test.lua"]).current_dir(folder);
    neovim.env("PATH", std::env::join_paths(path).unwrap()).env("XDG_STATE_HOME", folder);
    let output = neovim.output().expect("Neovim 0.11 or later is on PATH; `cargo xtask test` installs it");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn neovim_gets_diagnostics_completion_definition_and_rename() {
    let folder = tempfile::tempdir().unwrap();
    let setup =
        DOCS.split("```lua").find(|block| block.starts_with("\nvim.filetype")).unwrap().split("```").next().unwrap();
    for (name, text) in [
        ("init.lua", setup),
        ("test.lua", include_str!("neovim.lua")),
        ("hlslc.toml", ""),
        ("light.hlsli", "struct Light { float3 color; float range; };\n"),
        ("main.hlsl", "#include \"light.hlsli\"\nfloat f(Light l) {\n    return /* 😀 */ l.range + oops;\n}\n"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    run_neovim(folder.path());
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("light.hlsli"), "struct Light { float3 color; float radius; };\n");
    assert!(read("main.hlsl").contains("return /* 😀 */ l.radius + l.color;"), "{}", read("main.hlsl"));
}

#[test]
fn the_plug_in_picks_a_permutation_completes_and_formats() {
    let editors = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../editors");
    let folder = tempfile::tempdir().unwrap();
    for name in ["hlslc.toml", "lit.shade"] {
        std::fs::copy(editors.join("sample").join(name), folder.path().join(name)).unwrap();
    }
    std::fs::write(folder.path().join("init.lua"), format!("vim.opt.runtimepath:append({:?})", editors.join("neovim")))
        .unwrap();
    std::fs::write(folder.path().join("test.lua"), include_str!("neovim_plugin.lua")).unwrap();
    run_neovim(folder.path());
    let [made, expected] =
        [folder.path().join("lit.shade"), editors.join("sample/expected.txt")].map(std::fs::read_to_string);
    assert_eq!(made.unwrap(), expected.unwrap());
}
