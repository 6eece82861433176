fn main() -> std::process::ExitCode {
    hlslc_tests::fuzz::main()
}
