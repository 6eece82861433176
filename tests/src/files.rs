//! Runs every `.hlsl` file under `tests/`.

fn main() -> std::process::ExitCode {
    hlslc_tests::main()
}
