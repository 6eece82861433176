fn main() -> std::process::ExitCode {
    hlslc_tests::capture::main()
}
