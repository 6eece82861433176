//! Writes the reference of the intrinsics to the file that the argument names.

fn main() -> std::io::Result<()> {
    std::fs::write(std::env::args_os().nth(1).expect("a file is named"), hlslc_ide::intrinsics_reference())
}
