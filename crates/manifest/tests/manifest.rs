use hlslc_manifest::Manifest;

fn parse(text: &str) -> Manifest {
    Manifest::parse("/game/hlslc.toml", text.to_owned().into()).unwrap()
}

fn command_lines(text: &str) -> Vec<String> {
    let manifest = parse(text);
    manifest.shaders[0].variants().map(|variant| manifest.arguments(&variant).join(" ")).collect()
}

/// Each error as `blamed text: message (help)`.
fn mistakes(text: &str) -> Vec<String> {
    let mistakes = Manifest::parse("hlslc.toml", text.to_owned().into()).unwrap_err();
    let describe = |error: &hlslc::Diagnostic| {
        let help = error.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{}: {}{help}", mistakes.sources.text(error.span), error.message)
    };
    mistakes.diagnostics.iter().map(describe).collect()
}

const SHADER: &str = "[[shader]]\npath = 'a.hlsl'\nprofile = 'cs_6_0'\n";

#[test]
fn settings_add_up_from_the_general_to_the_particular() {
    let text = r#"
        targets = ["spirv", "dxil"]
        defines = { B = 0x10, A = true, OFF = false }
        spirv.flags = ["-fvk-use-dx-layout"]
        [[shader]]
        path = "a.hlsl"
        entries = { vs = "vs_6_0", ps = "ps_6_1" }
        dxil = { include = ["d3d", "/sdk"] }
    "#;
    let expected = [
        "-T vs_6_0 -E vs -Wcbuffer-layout -spirv -D B=16 -D A=1 -fvk-use-dx-layout",
        "-T ps_6_1 -E ps -Wcbuffer-layout -spirv -D B=16 -D A=1 -fvk-use-dx-layout",
        "-T vs_6_0 -E vs -D B=16 -D A=1 -I /game/d3d -I /sdk",
        "-T ps_6_1 -E ps -D B=16 -D A=1 -I /game/d3d -I /sdk",
    ];
    assert_eq!(command_lines(text), expected);
}

#[test]
fn a_filter_compares_words_and_sees_undefined_macros() {
    let text = format!("{SHADER}permutations = {{ MODE = ['FAST', 'FINE'], FOG = [false, true] }}\n");
    let lines = command_lines(&(text + "filter = 'MODE == FINE || !defined(FOG)'"));
    let defines: Vec<_> = lines.iter().map(|line| line.split_once("-spirv ").unwrap().1).collect();
    assert_eq!(defines, ["-D MODE=FAST", "-D MODE=FINE", "-D MODE=FINE -D FOG=1"]);
}

#[test]
fn a_star_stays_within_a_folder() {
    let manifest = parse("[[shader]]\npath = ['*.hlsl', './post/**/*.hlsl']\nexclude = 'old*'\nprofile = 'ps_6_0'");
    let lists = |path| manifest.shader_for(path).is_some();
    assert!(lists("/game/a.hlsl") && lists("/game/post/b.hlsl") && lists("/game/post/x/c.hlsl"));
    assert!(!lists("/game/x/a.hlsl") && !lists("/game/old.hlsl") && !lists("/other/a.hlsl"));
}

#[test]
fn every_mistake_is_located_and_a_slip_gets_a_suggestion() {
    assert_eq!(
        mistakes("includes = []\ntargets = ['sprv']\n[[shader]]\npath = 3\nprofile = 'ps_6_0'"),
        [
            "includes: unknown key 'includes' (did you mean 'include'?)",
            "'sprv': unknown target 'sprv' (did you mean 'spirv'?)",
            "3: expected a string, found integer",
        ]
    );
}

#[test]
fn each_kind_of_mistake_blames_its_own_text() {
    for (text, expected) in [
        ("flags = ['-Zpr', '-nonsense']".to_owned(), "'-nonsense': unknown argument"),
        ("flags = ['-HV 1999', 'x']".to_owned(), "['-HV 1999', 'x']: "),
        ("flags = ['-T ps_6_6']".to_owned(), "'-T ps_6_6': '-T ps_6_6' cannot be one of the flags"),
        ("flags = ['-Eother']".to_owned(), "'-Eother': '-Eother' cannot be one of the flags"),
        ("flags = ['-Frs', 'x']".to_owned(), "'-Frs': -Frs cannot be used with -spirv (a flag"),
        ("flags = ['-T', 'ps_6_0']".to_owned(), "'-T': '-T' cannot be one of the flags (set 'profile' instead)"),
        ("defines = { 1X = 1 }".to_owned(), "1X: '1X' cannot be a macro's name"),
        ("targets = []".to_owned(), "[]: this list is empty"),
        ("output = 'a".to_owned(), ": invalid literal string"),
        ("[[shader]]\npath = 'a.hlsl'".to_owned(), "[[shader]]: this shader has no 'profile'"),
        (SHADER.replace("cs_6_0", "cs_7_0"), "'cs_7_0': unknown profile"),
        (SHADER.replace("a.hlsl", "[a"), "'[a': invalid pattern"),
        (SHADER.replace("a.hlsl", "a/../b"), "'a/../b': '..' can only be at the start"),
        ("format.indent = 'wide'".into(), "'wide': expected a number from 1 to 16"),
        ("format.braces = 'next_line'".into(), "'next_line': unknown place for braces"),
        ("configuration.debug.flags = '-nonsense'".into(), "'-nonsense': unknown argument"),
        ("configuration.debug.profile = 'ps_6_0'".into(), "profile: unknown key"),
        (format!("{SHADER}permutations.A = [1, true]"), "true: this is in the list already"),
        (
            format!("{SHADER}permutations.FOG = [0, 1]\nfilter = '1 && FGO'"),
            "FGO: unknown permutation macro 'FGO' (did",
        ),
        (format!("{SHADER}permutations.A = [0, 1]\nfilter = 'A &&'"), "'A &&': invalid filter"),
        (format!("{SHADER}permutations.A = [0, 1.5]\nfilter = 'A'"), "'A': invalid filter"),
    ] {
        let found = mistakes(&text);
        assert!(found[0].starts_with(expected), "{text}\n{found:?}");
    }
}

#[test]
fn too_many_permutations_are_refused() {
    let axes: String = (0..70).map(|index| format!("A{index} = [0, 1]\n")).collect();
    assert!(mistakes(&format!("{SHADER}[shader.permutations]\n{axes}"))[0].contains("more than 16777216"));
}
