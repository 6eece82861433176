use hlslc_format::{Braces, Indent, Style, format};

/// Also checks that a second pass changes nothing.
#[track_caller]
fn check_with(style: Style, text: &str, expected: &str) {
    let formatted = format(text, &style).unwrap();
    assert_eq!(formatted, expected, "\n{formatted}");
    assert_eq!(format(&formatted, &style).unwrap(), expected);
}

#[track_caller]
fn check(text: &str, expected: &str) {
    check_with(Style::default(), text, expected);
}

/// `expected` is what its own lines become when they have lost their indentation.
#[track_caller]
fn check_indentation(expected: &str) {
    check(&expected.lines().map(|line| line.trim_start().to_owned() + "\n").collect::<String>(), expected);
}

#[test]
fn operators_are_told_by_their_neighbours() {
    for (text, expected) in [
        ("x=-a- -b*+c;", "x = -a - -b * +c;"),
        ("x = - - a + ! b;", "x = - -a + !b;"),
        ("y=a ++ + ++ b?c [ 0 ] . x:f ( 1,2 ) ;", "y = a++ + ++b ? c[0].x : f(1, 2);"),
        ("x = (float) -a + (T)-b + (n) - 1 + f(a)-1;", "x = (float)-a + (T)-b + (n) - 1 + f(a) - 1;"),
        ("Texture2D < float4 >t:register(t0);", "Texture2D<float4> t : register(t0);"),
        ("A<vector<float,2>>a=b.Load<B>(c>>1);", "A<vector<float, 2>> a = b.Load<B>(c >> 1);"),
        ("f(a < b,c > d,e<g&&h>i);", "f(a < b, c > d, e < g && h > i);"),
        ("[[vk::binding(0,1)]]S s;", "[[vk::binding(0, 1)]] S s;"),
        ("for(int i=0;i<n;++i)x+=1 .x;", "for (int i = 0; i < n; ++i) x += 1 .x;"),
        ("void f(const S& s, T *t);", "void f(const S& s, T *t);"),
        ("S operator+(S b);", "S operator+(S b);"),
    ] {
        check(text, &format!("{expected}\n"));
    }
}

#[test]
fn statements_are_indented_by_what_they_are_in() {
    check_indentation(
        "template <typename T>
[numthreads(1, 1, 1)]
void f(int a,
    int b)
{
    DECLARE(x)
    [unroll]
    for (;;)
        if (a)
            x = f(b,
                c);
        else if (b) {
            // A remark.
        } else
            x = b +
                c;
    switch (a) {
        // The first.
        case 0: x = 1; break;
        case 1:
        {
            break;
        }
        default:
            do {
                x--;
            } while (x);
    }
    float t[2] = {
        1, 2,
    };
}
enum E {
    A = 1,
    B,
};
",
    );
}

#[test]
fn each_branch_starts_with_the_same_brackets_open() {
    check_indentation(
        "#if A
void f(int a) {
#else
void f() {
#endif
    x = 1;
#if 0
    if (old) {
#endif
    y = 2;
}
",
    );
}

#[test]
fn directives_comments_and_the_arguments_of_macros_stay() {
    let text = "  #  define quote(x)  #x \\\n   + 1\n/* a\n   b */\nquote(a+b) TEXT(1,2) // c  d\n#if 0\nit's  prose\n#endif\n";
    check(text, text);
    let text = "// hlslc fmt off\nx  =  1;\n// hlslc fmt on\n";
    check(&format!("{text}y  =  2;"), &format!("{text}y = 2;\n"));
    check(
        "#define A \\\n\n\n\nint  x; // b \\\n  c  d\nin\\\nt  y;",
        "#define A \\\n\n\nint x; // b \\\n  c  d\nin\\\nt y;\n",
    );
}

#[test]
fn the_settings_place_braces_indent_and_break_lines() {
    let text = "void f()\n{\n\n\nif (a) { b(); c(); }\nelse // why\n{ d(); }\n\n\n\ne(first + second, third * fourth, fifth); }";
    let style = Style { indent: Indent::Spaces(2), braces: Braces::SameLine, width: 40, blank_lines: 0 };
    let expected = "void f() {\n  if (a) {\n    b();\n    c();\n  } else // why\n  { d(); }\n  e(first + second, third * fourth,\n    fifth);\n}\n";
    check_with(style, text, expected);
    let style = Style { indent: Indent::Tab, braces: Braces::NextLine, ..Style::default() };
    check_with(style, "if (a) {\nb();\n} else {\nc();\n}", "if (a)\n{\n\tb();\n}\nelse\n{\n\tc();\n}\n");
}

#[test]
fn line_ends_and_the_byte_order_mark_stay() {
    check("\u{feff}a ;\r\nb ;  \r\n\r\n", "\u{feff}a;\r\nb;\r\n");
    check("a ;\rb ;", "a;\rb;\r");
    check("", "");
}

#[test]
fn a_file_that_ends_in_a_comment_is_refused() {
    assert_eq!(format("x ; /* open", &Style::default()).unwrap_err().offset, 4);
}
