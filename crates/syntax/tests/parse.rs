use hlslc_source::{Interner, SourceMap};
use hlslc_syntax::{NameKind, SnippetParser, Tree, dump};

fn builtin(name: &str) -> Option<NameKind> {
    match name {
        "vector" | "Buffer" => Some(NameKind::TypeTemplate),
        "Load" => Some(NameKind::FunctionTemplate),
        _ => None,
    }
}

/// The tree on one line, and each error after its line number.
fn parse(text: &str) -> (String, Vec<String>) {
    let (mut tree, mut sources, mut names, mut diagnostics) =
        (Tree::default(), SourceMap::new(), Interner::new(), vec![]);
    let decls = SnippetParser::new(builtin).parse(
        text.to_owned().leak(),
        &mut tree,
        &mut sources,
        &mut names,
        &mut diagnostics,
    );
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let errors = errors.map(|error| format!("{}: {}", sources.location(error.span).unwrap().line, error.message));
    (dump(&tree, decls, &names).split_whitespace().collect::<Vec<_>>().join(" "), errors.collect())
}

#[track_caller]
fn has(text: &str, node: &str) {
    let (tree, errors) = parse(text);
    assert_eq!(errors, [""; 0]);
    assert!(tree.contains(node), "{tree}");
}

#[track_caller]
fn recovers(text: &str, expected: &[&str], node: &str) {
    let (tree, errors) = parse(text);
    assert_eq!(errors, expected);
    assert!(tree.contains(node), "{tree}");
}

#[test]
fn operators_group_as_in_c() {
    has("int x = a - b - c * -d << 1 < e;", "(< (<< (- (- a b) (* c (- d))) 1) e)");
    has("int x = a ? b : c ? d : e += f = g;", "(? a b (? c d (+= e (= f g))))");
}

#[test]
fn a_name_decides_between_cast_and_subtraction() {
    has("struct a {}; int x = (a)-b;", "(cast a (- b))");
    has("struct a {}; int f(int a) { return (a)-b; }", "(- a b)");
    has(
        "namespace n { typedef int a; } int x = (a)-b; using namespace n; int y = (a)-b;",
        "(- a b)) (using namespace n) (variable int y (cast a",
    );
    has("struct B { typedef int a; }; struct D : B { int f(); }; int D::f() { return (a)-b; }", "(cast a (- b))");
}

#[test]
fn a_name_decides_between_template_and_comparison() {
    has("bool x = a < b > (c);", "(> (< a b) c)");
    has("template <int N> int a(int); bool x = a < b > (c);", "(call (<> a b) c)");
    has(
        "int x = b.Load<vector<int, 2>>(0) + (b.x < float(1));",
        "(call (. b (<> Load (type (<> vector (type int) 2)))) 0)",
    );
    has("Buffer<vector<int, (4 >> 1)>> b;", "(<> Buffer (type (<> vector (type int) (>> 4 1))))");
}

#[test]
fn methods_see_later_members() {
    has("struct S { int f() { return (T)-1; } typedef int T; };", "(cast T (- 1))");
}

#[test]
fn some_modifiers_are_names_too() {
    has("void f(sample float sample) { sample *= 2; }", "(variable sample float sample) (block (*= sample 2))");
}

#[test]
fn declarators_share_their_specifier() {
    has(
        "static struct { int a : 3; } s, t[2][];",
        "(variable static defined-above s) (variable (array (array static defined-above) 2) t)",
    );
    has("Buffer<float> b : register(ps, T3[1], space2) < int a = 1; >;", "b (register ps t3 1 space2))");
}

#[test]
fn templates() {
    has("template <Floats T, int N = 2> T f();", "(template (typename Floats T) (value int N 2) (function T f))");
    has("template <class T> struct S; template <class T> struct S<T[2]> {};", "(struct (<> S (type (array T 2))))");
    has("struct S { S operator<<(int) const; };", "(function S operator<< (variable int) const)");
}

#[test]
fn one_mistake_gives_one_error() {
    recovers("int a = 1\nint b;", &["1: expected ';' after the declaration"], "(variable int b)");
    recovers("struct S {}\nfloat f() {}", &["1: expected ';' after the definition"], "(function float f");
    recovers(
        "void f() {\nint a = g(1, +);\nif (a +) b; else c;\nd;\n}",
        &["2: expected an expression, found ')'", "3: expected an expression, found ')'"],
        "(variable int a error) (if error b c) d",
    );
    recovers("void f() { if (a { b; } else c; }", &["1: expected ')', found '{'"], "(if error (block b) c)");
    recovers(
        "[a(1] int f(int x { x; }",
        &["1: expected ')', found ']'", "1: expected ')', found '{'"],
        "(attribute a 1) int f (variable int x) (block x)",
    );
    recovers("void f() { if (a) {\n", &["2: expected '}' at the end of the file"], "(if a (block))");
}

#[test]
fn nesting_is_limited() {
    let text = format!("int x = {}1{};", "(".repeat(10_000), ")".repeat(10_000));
    recovers(&text, &["1: nesting is more than 256 levels deep"], "error");
}
