use std::fmt::Write;

use hlslc::arguments::{FLAGS, Support};
use hlslc::{Command, Emit, Stage};

fn parse(line: &str) -> Result<Command, String> {
    Command::parse(line.split(' '))
}

#[test]
fn flags_have_several_spellings() {
    for line in ["-T ps_6_2 -E f -Fo out/a.bin -D A=1/2 a.hlsl", "/Tps_6_2 /Ef /Foout/a.bin /DA=1/2 a.hlsl"] {
        let command = parse(line).unwrap();
        assert_eq!(command.options.profile.stage, Some(Stage::Pixel));
        assert_eq!(command.options.entry_point, "f");
        assert_eq!(command.options.defines, ["A=1/2"]);
        assert_eq!(command.files.object.as_deref(), Some("out/a.bin"));
        assert_eq!(command.input.as_deref(), Some("a.hlsl"));
    }
    assert!(parse("-T ps_6_0 /pack_optimized").unwrap().options.dxil.packs_optimally);
    assert_eq!(parse("--emit=ast").unwrap().options.emit, Emit::Ast);
}

#[test]
fn a_flag_and_its_value_may_be_one_word() {
    let together = ["-T ps_6_2", "-HV  2018", "-E f", "/D A=1", "-I my lib", "-fvk-b-shift 1 0", "-Fo ", "a b.bin"];
    let apart =
        ["-T", "ps_6_2", "-HV", "2018", "-E", "f", "-D", "A=1", "-I", "my lib", "-fvk-b-shift", "1", "0", "-Foa b.bin"];
    assert_eq!(format!("{:?}", Command::parse(together).unwrap()), format!("{:?}", Command::parse(apart).unwrap()));
}

#[test]
fn an_empty_value_leaves_its_flag_out() {
    let command = Command::parse(["-T", "lib_6_6", "-E", "", "-I", "", "-HV", "", "-Fo", "x", "", "a.hlsl"]).unwrap();
    assert_eq!(format!("{command:?}"), format!("{:?}", parse("-T lib_6_6 -Fo x a.hlsl").unwrap()));
}

#[test]
fn some_flags_change_how_others_are_read() {
    let command = parse("-T ps_6_0 -nonsense -Qunused-arguments").unwrap();
    assert_eq!(command.warnings, ["unknown argument '-nonsense' is ignored"]);
    assert!(!parse("-T ps_6_0 -Qkeep_reflect_in_dxil -Qstrip_reflect").unwrap().options.dxil.strips_reflection);
}

#[test]
fn an_absolute_path_is_not_a_flag() {
    for path in ["/tmp/a.hlsl", "/Temp/a.frag", "/Data/a.hlsl", "/Include/a.hlsl", "/Work/a"] {
        assert_eq!(parse(&format!("-T ps_6_0 {path}")).unwrap().input.as_deref(), Some(path));
    }
}

#[test]
fn preprocessing_may_name_its_output_as_fxc_does() {
    for line in ["-P out.i in.hlsl", "in.hlsl -P out.i", "-P -Fi out.i in.hlsl"] {
        let command = parse(line).unwrap();
        assert_eq!((command.input.unwrap(), command.files.preprocessed.unwrap()), ("in.hlsl".into(), "out.i".into()));
    }
}

#[test]
fn mistakes_are_named() {
    for (line, message) in [
        ("a.hlsl", "no target profile"),
        ("-T ms_6_4", "unknown profile 'ms_6_4'"),
        ("-T ps_6_0 -nonsense", "unknown argument '-nonsense'"),
        ("-T ps_6_0 -Fo", "a value is missing: -Fo <file>"),
        ("-T ps_6_0 -Zpr -Zpc", "-Zpr and -Zpc cannot be used together"),
        ("-T ps_6_0 -spirv -Frs a", "-Frs cannot be used with -spirv"),
        ("-T ps_6_0 -spirv -fvk-b-shift 1 x", "-fvk-b-shift: 'x' is not a number"),
        ("-T lib_6_6 -E -Fo x", "-E: expected a name, and not '-Fo'"),
        ("-T ps_6_0 -Zss", "-Zss needs -Zi or -Zs"),
        ("-T ps_6_0 -Zi -Zss -Zsb", "-Zss and -Zsb cannot be used together"),
        ("-T ps_6_0 -encoding latin1", "'latin1' is not one of utf8"),
        ("-T ps_6_0 -metal", "-metal is not supported"),
    ] {
        let error = parse(line).unwrap_err();
        assert!(error.contains(message), "{line}: {error}");
    }
}

/// `UPDATE_EXPECT=1 cargo test -p hlslc` rewrites the tables.
#[test]
fn the_docs_list_every_flag() {
    let page = expect_test::expect_file!["../../../docs/flags.md"];
    let mut text = page.data().split_once("\n## ").expect("the page has tables").0.to_owned();
    for (support, title, column) in [
        (Support::Honoured, "Supported", "Effect"),
        (Support::Ignored, "Accepted without effect", "Why"),
        (Support::Rejected, "Refused with an error", "Why, or what to do instead"),
    ] {
        _ = write!(text, "\n## {title}\n\n| Flag | {column} |\n|---|---|\n");
        for flag in FLAGS.iter().filter(|flag| flag.support() == support) {
            _ = writeln!(text, "| `{}` | {} |", flag.usage(), flag.help);
        }
    }
    page.assert_eq(&text);
}
