fn main() -> std::process::ExitCode {
    hlslc_tests::shader_speed::main()
}
