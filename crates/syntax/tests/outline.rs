use hlslc_source::{Interner, SourceMap};
use hlslc_syntax::{ItemKind, outline};

/// Each item as its kind and the names that it may declare.
fn items(text: &'static str) -> Option<Vec<String>> {
    let mut sources = SourceMap::new();
    let mut names = Interner::new();
    let mut tokens = Vec::new();
    hlslc_preprocess::tokenize(sources.add_snippet(text), &sources, &mut names, &mut tokens);
    let items = outline(&tokens, 0..tokens.len() - 1, &names)?;
    let describe = |item: &hlslc_syntax::Item| {
        let mut text = match item.kind {
            ItemKind::Function { is_marked: true, .. } => "Marked".to_owned(),
            ItemKind::Function { .. } => "Function".to_owned(),
            ItemKind::Struct(_) => "Struct".to_owned(),
            ItemKind::Constant(_) => "Constant".to_owned(),
            other => format!("{other:?}"),
        };
        item.declared_names(&tokens, |name| text += &format!(" {}", names.name(name)));
        text
    };
    Some(items.iter().map(describe).collect())
}

#[test]
fn plain_shapes_have_their_own_names() {
    for (text, expected) in [
        ("inline vector<float, 2> f(int a = (1, 2)) { { } }", &["Function f"][..]),
        ("void f(int x); template <class T, int N = (1 > 2)> T g(T x) {}", &["Function f", "Function g"]),
        ("[numthreads(1, 1, 1)] void f() {} float g() : SV_Target {}", &["Marked f", "Marked g"]),
        ("struct S; struct T : S { int a; int f() const {} int g(); };", &["Struct S", "Struct T", "Function f"]),
        ("template <> struct S<int> { int operator()(int i) { return i; } };", &["Struct S"]),
        ("static const float2 A[2] = { float2(1, 2), B, sizeof(C) };", &["Constant A"]),
        ("enum E { A = B, C }; enum class F : uint { D }; enum { G };", &["Enum E A C", "Enum F D", "Enum G"]),
        ("int n::S::f() { return g(); }", &["Function f"]),
        ("namespace n { cbuffer B : register(b0) { int x; } }", &["Open n", "Open B", "Variables x", "Close", "Close"]),
    ] {
        assert_eq!(items(text).unwrap(), expected, "{text}");
    }
}

#[test]
fn whatever_could_matter_unnamed_has_another_kind() {
    for (text, expected) in [
        ("static int a = next();", "Variables a"),
        ("static int a = b++;", "Variables a"),
        ("static int a = 1, b = 2;", "Variables a b"),
        ("Texture2D<float4> t : register(t0);", "Variables t"),
        ("const T (x);", "Other T x"),
        ("struct S { int a; } s;", "Other S a s"),
        ("struct S { static const int a = next(); };", "Other S a"),
        ("enum E { A = B, C } e;", "Other E A C e"),
        ("template <class T> int S<T>::f() { return g(); }", "Other S f"),
        ("template void f(int, int);", "Other f int"),
        ("using namespace n;", "UsingNamespace n"),
    ] {
        assert_eq!(items(text).unwrap(), [expected], "{text}");
    }
}

#[test]
fn brackets_that_do_not_match_give_no_outline() {
    for text in ["void f() {", "}", "namespace n {", "int a = (1;", "int a", "struct S { int a; ", "[a", "template <"] {
        assert_eq!(items(text), None, "{text}");
    }
}
