//! Runs one pass on each small file in `tests/passes`.
//!
//! The folder names the pass. A file holds a module in the IR's text form, and below the line [`RULE`] the functions that
//! the pass makes of it. `UPDATE_EXPECT=1 cargo test -p hlslc-opt --lib` writes that part.

#[path = "../tests/common/mod.rs"]
mod common;

use super::*;
use common::{FOR_SCALAR, FOR_STRUCTURED};
use hlslc_source::Interner;
use std::fs;
use std::path::Path;

const RULE: &str = "// ----\n";

fn check(folder: &str, options: Options, pass: impl Fn(&mut Passes) -> Result<()>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes").join(folder);
    for entry in fs::read_dir(folder).expect("the pass has a folder of tests") {
        let path = entry.expect("the folder can be read").path();
        let file = fs::read_to_string(&path).expect("the test can be read");
        let source = file.split(RULE).next().unwrap_or_default();
        let mut names = Interner::new();
        let parsed = Module::parse(source, &mut names).and_then(|module| module.verify().map(|()| module));
        let mut module = parsed.unwrap_or_else(|fault| panic!("{}: {fault}", path.display()));
        assert!(pass(&mut Passes { module: &mut module, options: &options }).is_ok(), "{} fails", path.display());
        let text = module.display(&names);
        let (_declarations, functions) = text.split_once("\n\n").expect("a function is left");
        expect_test::expect_file![path].assert_eq(&format!("{source}{RULE}{functions}"));
    }
}

/// For a pass on one function that cannot fail.
fn check_function_pass(folder: &str, pass: impl Fn(&mut Builder)) {
    check(folder, FOR_STRUCTURED, |passes| {
        passes.each_function(folder, |builder| {
            pass(builder);
            Ok(())
        })
    });
}

#[test]
fn peepholes() {
    check("peephole", FOR_STRUCTURED, |passes| passes.rebuild(Phase::Middle, Unroll::Nothing).map(drop));
}

#[test]
fn rebuilding() {
    check("rebuild", FOR_SCALAR, |passes| passes.rebuild(Phase::First, Unroll::Hinted).map(drop));
}

#[test]
fn scalarising() {
    check("scalarize", FOR_SCALAR, |passes| passes.rebuild(Phase::Last, Unroll::Nothing).map(drop));
}

#[test]
fn dead_code_elimination() {
    check("dead-code", FOR_SCALAR, |passes| {
        passes.remove_dead_code();
        Ok(())
    });
}

#[test]
fn choices_between_resources() {
    check("resource-choice", FOR_STRUCTURED, |passes| passes.remove_resource_choices());
}

#[test]
fn nesting_early_exits() {
    check_function_pass("early-exits", early_exits::nest);
}

#[test]
fn threading_jumps() {
    check_function_pass("jump-threading", jump_threading::thread);
}

#[test]
fn hoisting() {
    check_function_pass("hoist", |builder| hoist::hoist(&mut builder.function));
}

#[test]
fn gathering_constant_loads() {
    check_function_pass("constant-loads", constant_loads::gather);
}

#[test]
fn regrouping_products() {
    check("products", FOR_STRUCTURED, |passes| {
        passes.each_function("regrouping", |builder| {
            products::regroup(builder);
            Ok(())
        })?;
        passes.remove_dead_code();
        Ok(())
    });
}

#[test]
fn sharing_factors() {
    check_function_pass("common-factors", common_factors::share);
}

#[test]
fn nesting_short_circuits() {
    check_function_pass("short-circuits", short_circuits::nest);
}

#[test]
fn spreading_precise() {
    check_function_pass("precise", |builder| precise::spread(&mut builder.function));
}

#[test]
fn spilling() {
    check_function_pass("spill", spill::spill);
}

#[test]
fn structuring_jumps() {
    check_function_pass("structured-jumps", structured_jumps::legalize);
}
