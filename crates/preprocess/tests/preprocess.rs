use hlslc_preprocess::{Options, Preprocessed, preprocess, print};
use hlslc_source::{Diagnostic, FileKind, Interner, SourceMap, SourceText, Span};

const HEADERS: [(&str, &str); 5] = [
    ("src/guarded.h", "// comment\n#ifndef G\n#define G\nguarded\n#endif\n"),
    ("src/once.h", "#pragma once\nonce"),
    ("src/half.h", "#ifndef H\n#define H\n#endif\nhalf"),
    ("lib/outer.h", "#include \"once.h\"\n__FILE__ __INCLUDE_LEVEL__"),
    ("src/itself.h", "#include \"itself.h\""),
];

struct Run {
    result: Preprocessed,
    sources: SourceMap,
    names: Interner,
    diagnostics: Vec<Diagnostic>,
}

fn run(text: &str) -> Run {
    let (mut sources, mut names, mut diagnostics) = (SourceMap::new(), Interner::new(), Vec::new());
    let main = sources.add_file("src/main.hlsl", text.to_owned().into(), FileKind::User, Span::NONE).unwrap();
    let resolver = |path: &str| HEADERS.iter().find(|header| header.0 == path).map(|header| SourceText::from(header.1));
    let options = Options { include_dirs: &["lib".into()], ..Options::default() };
    let result = preprocess(main, &options, &resolver, &mut sources, &mut names, &mut diagnostics);
    Run { result, sources, names, diagnostics }
}

#[track_caller]
fn gives(text: &str, expected: &str) {
    let run = run(text);
    assert_eq!(run.diagnostics, []);
    let tokens: Vec<_> = run.result.tokens.iter().map(|token| token.spelling(&run.names)).collect();
    assert_eq!(tokens.join(" ").trim_end(), expected);
}

#[track_caller]
fn fails(text: &str, line: u32, message: &str) {
    let run = run(text);
    let [error] = &run.diagnostics[..] else { panic!("{:?}", run.diagnostics) };
    assert!(error.is_error() && error.message.contains(message), "{error:?}");
    assert_eq!(run.sources.location(error.span).unwrap().line, line);
}

#[test]
fn numbers_end_where_a_swizzle_starts() {
    gives("1.xxx 1.0.y 2..rr 1e+3f 0xe+1 1.#INF .5h", "1 . xxx 1.0 . y 2. . rr 1e+3f 0xe + 1 1.#INF .5h");
}

#[test]
fn continuations_join_lines_and_tokens() {
    gives("ab\\\r\ncd +\\\n= // x\\\ny\nz", "abcd += z");
    gives("#define A 1 \\  \n + 2\rA", "1 + 2");
}

#[test]
fn a_macro_is_not_expanded_within_itself() {
    gives("#define a a b\n#define b a\na", "a a");
    gives("#define f(x) x + f(x)\nf(f(1))", "1 + f ( 1 ) + f ( 1 + f ( 1 ) )");
    gives("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g");
}

#[test]
fn arguments_may_span_lines_and_directives() {
    gives("#define F(a, b) b a\nF\n((1, 2),\n#if 0\n3\n#else\n4\n#endif\n) F;", "4 ( 1 , 2 ) F ;");
}

#[test]
fn pasting_and_quoting_take_arguments_as_written() {
    gives("#define N 4\n#define C(a, b) a##b\n#define X(a, b) C(a, b)\nC(v, N) X(v, N) C(, N) C(<, <)", "vN v4 4 <<");
    gives("#define C(a, b, c) [a##b##c]\nC(,,) C(1,,3) C(,2,)", "[ ] [ 13 ] [ 2 ]");
    gives("#define S(x) #x\nS( a  +\"b\\n\" )", r#""a +\"b\\n\"""#);
    fails("#define C(a, b) a##b\n\nC(+, x)", 3, "pasting formed '+x'");
}

#[test]
fn variadic_macros() {
    gives("#define F(a, ...) f(a, ##__VA_ARGS__)\nF(1) F(1, 2, 3)", "f ( 1 ) f ( 1 , 2 , 3 )");
    gives("#define F(rest...) #rest\nF() F(a,b)", "\"\" \"a,b\"");
}

#[test]
fn conditions_compute_as_c_does() {
    for condition in
        ["-1 > 0u", "1 || 1 / 0", "(2 + 3 * 4) >> 1 == 7", "'a' == 97 ? true : 0", "!unknown", "-7 / 2 == -3"]
    {
        gives(&format!("#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    gives("#define A\n#define D defined(A)\n#if D && !defined B\nyes\n#endif", "yes");
    gives("#if __has_include(<outer.h>) && !__has_include(\"no.h\")\nyes\n#endif", "yes");
    fails("#if 1 / 0\n#endif", 1, "division by zero");
    fails("\n#if 1 +\n#endif", 2, "incomplete");
}

#[test]
fn skipped_text_hides_directives_only_in_comments_and_strings() {
    gives(
        "#if 0\n/*\n#else\n*/ \"/*\" don't\nx \\\n#else\n#if 1\n#else\n#endif\n/**/ #elif 1\nyes\n#else\nno\n#endif",
        "yes",
    );
    fails("\n#ifdef A\n", 2, "unterminated conditional");
}

#[test]
fn guarded_headers_are_read_once() {
    let twice = |name: &str| format!("#include \"{name}\"\n#include \"../src/{name}\"\n");
    gives(&twice("guarded.h"), "guarded");
    gives(&twice("once.h"), "once");
    gives(&twice("half.h"), "half half");
    gives("#include \"guarded.h\"\n#undef G\n#include \"guarded.h\"", "guarded guarded");
}

#[test]
fn includes_search_beside_every_open_file() {
    gives("#define H <outer.h>\n#include H", "once \"lib/outer.h\" 1");
    fails("#include \"no.h\"\n#error not reached", 1, "'no.h' file not found");
    fails("#include \"itself.h\"", 1, "nested more than");
}

#[test]
fn computed_macros() {
    gives("#define L __LINE__\n#line 40 \"x\"\n\nL __FILE__ __COUNTER__ __COUNTER__", "41 \"x\" 0 1");
}

#[test]
fn printing_keeps_lines_pragmas_and_token_boundaries() {
    let run = run("#define P +\n  a P+b\n_Pragma(\"pack_matrix(row_major)\") c\n");
    let expected = "#line 2 \"src/main.hlsl\"\n  a + +b\n#pragma pack_matrix(row_major)\n#line 3 \"src/main.hlsl\"\n";
    assert_eq!(print(&run.result, &run.sources, &run.names), format!("{expected}{:>35}\n", "c"));
}
