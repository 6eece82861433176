//! Input at and past the limits in `docs/limits.md`, on a thread with a small stack.

use hlslc::{Command, Output, SourceText, compile};

const SMALL_STACK: usize = 128 << 10;

/// A row of the documented table, how many levels each step of the input takes, and the input for a number of steps.
type Shape = (&'static str, usize, fn(usize) -> String);

const SHAPES: [Shape; 10] = [
    ("Nested `#include`s", 1, |n| {
        format!("#if __INCLUDE_LEVEL__ < {n}\n#include \"self\"\n#else\n{}\n#endif", main("x"))
    }),
    ("Parameters of a macro", 1, |n| format!("#define F(a{}) a\n{}", each(n, |i| format!(", a{i}")), main("x"))),
    ("Macro calls nested", 1, |n| {
        format!("#define F(a) a\n{}", main(&format!("{}x{}", "F(".repeat(n), ")".repeat(n))))
    }),
    ("Nested brackets", 1, |n| main(&format!("{}x{}", "abs(".repeat(n), ")".repeat(n)))),
    ("Nested brackets", 1, |n| each(n, |i| format!("namespace N{i} {{")) + &"}".repeat(n) + &main("x")),
    ("Operators or `else if`s", 1, |n| main(&format!("x{}", " + x".repeat(n)))),
    ("Templates instantiated", 1, |n| {
        let general = "template <int N> struct T { static const int v = T<N - 1>::v + 1; };";
        format!("{general} template <> struct T<0> {{ static const int v = 0; }}; {}", main(&format!("T<{n}>::v")))
    }),
    ("Structs and arrays within", 1, |n| {
        let structs = each(n, |i| format!("struct S{} {{ S{i} a; }};", i + 1));
        format!("struct S0 {{ float a; }}; {structs} StructuredBuffer<S{n}> B; {}", main("(float)B[0]"))
    }),
    ("Calls and control flow", 1, |n| calls(n, "return sin(CALL);")),
    ("Calls and control flow", 2, |n| calls(n, "if (x > 0) x = CALL; return x;")),
];

fn main(result: &str) -> String {
    format!("float main(float x : X) : SV_Target {{ return {result}; }}")
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn calls(count: usize, body: &str) -> String {
    let chain =
        each(count, |i| format!("float f{}(float x) {{ {} }}\n", i + 1, body.replace("CALL", &format!("f{i}(x - 1)"))));
    format!("float f0(float x) {{ return x; }}\n{chain}{}", main(&format!("f{count}(x)")))
}

fn documented_limit(row: &str) -> usize {
    let line = include_str!("../../../docs/limits.md").lines().find(|line| line.starts_with(&format!("| {row}")));
    line.unwrap().split('|').nth(2).unwrap().trim().replace(',', "").parse().unwrap()
}

fn compile_on_small_stack(source: String, target: &'static str) -> Output {
    let work = move || {
        let (options, source) = (Command::parse(["-T", "ps_6_0", target]).unwrap().options, SourceText::from(source));
        compile("a", source.clone(), &options, &|_: &str| Some(source.clone()))
    };
    std::thread::Builder::new().stack_size(SMALL_STACK).spawn(work).unwrap().join().unwrap()
}

#[test]
fn a_chain_of_else_ifs_does_not_count_as_nesting() {
    let chain = each(2 * documented_limit("Calls and control flow"), |i| format!("if (x == {i}) x += sin(x); else "));
    for target in ["-spirv", "-O3"] {
        let source = format!("float main(float x : X) : SV_Target {{ {chain} x = 0; return x; }}");
        let output = compile_on_small_stack(source, target);
        assert!(output.object.is_some(), "{:?}", output.diagnostics.first());
    }
}

#[test]
fn input_just_within_a_limit_compiles() {
    for (row, levels, source) in SHAPES {
        for target in ["-spirv", "-O3"] {
            // The entry point takes a few levels itself.
            let output = compile_on_small_stack(source((documented_limit(row) - 8) / levels), target);
            assert!(output.object.is_some(), "{row}: {:?}", output.diagnostics.first());
        }
    }
}

#[test]
fn the_refusal_of_input_past_a_limit_names_it() {
    for (row, levels, source) in SHAPES {
        let limit = documented_limit(row);
        let output = compile_on_small_stack(source((limit + 8) / levels), "-spirv");
        let error = output.diagnostics.iter().find(|diagnostic| diagnostic.is_error()).expect(row);
        assert!(error.message.replace(',', "").contains(&limit.to_string()), "{row}: {}", error.message);
    }
}
