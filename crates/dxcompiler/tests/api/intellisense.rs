//! A file's declarations and diagnostics.

use dxcompiler::intellisense::cursor::{IDxcCursor, kind};
use dxcompiler::intellisense::{IDxcIntelliSense, IDxcTranslationUnit, diagnostic};

use crate::*;

const SOURCE: &str = "#define N 2
namespace scene { struct Light { float3 color; float power(uint lamp, TYPE t) { return color.x; } }; }
Texture2D<float4> Image;
float broken() { return missing; }";

fn parse() -> IDxcTranslationUnit {
    let intellisense: IDxcIntelliSense = create(dxcompiler::INTELLISENSE);
    let name = c"unsaved.hlsl".into();
    unsafe {
        let file = get(|out| intellisense.CreateUnsavedFile(name, SOURCE.as_ptr(), SOURCE.len() as u32, out));
        let index = object(|out| intellisense.CreateIndex(out));
        object(|out| index.ParseTranslationUnit(name, &c"-DTYPE=int".into(), 1, &file, 1, 0, out))
    }
}

/// The kind, the qualified name, the display name and the type of each declaration within `cursor`.
unsafe fn describe(cursor: &IDxcCursor, rows: &mut Vec<(u32, String)>) {
    let text = |string| unsafe { WideCStr::from_ptr_str(string) }.to_string_lossy();
    let mut count = MaybeUninit::uninit();
    unsafe {
        let children = get(|out| cursor.GetChildren(0, 10, Some(&mut count), out));
        for child in (0..count.assume_init()).map(|index| children.add(index as usize).read()) {
            let qualified = text(get(|out| child.GetQualifiedName(0, out)));
            let shown = text(get(|out| child.GetDisplayName(out)));
            let ty = narrow_text(get(|out| object(|out| child.GetCursorType(out)).GetSpelling(out)));
            rows.push((get(|out| child.GetKind(out)), format!("{qualified} | {shown} | {ty}")));
            describe(&child, rows);
        }
    }
}

#[test]
fn cursors_are_the_declarations() {
    let mut rows = Vec::new();
    unsafe { describe(&object(|out| parse().GetCursor(out)), &mut rows) };
    let expected = [
        (kind::NAMESPACE, "scene | scene | "),
        (kind::STRUCT, "scene::Light | Light | scene::Light"),
        (kind::FIELD, "scene::Light::color | color | float3"),
        (kind::METHOD, "scene::Light::power | power(uint, TYPE) | float (uint, TYPE)"),
        (kind::VARIABLE, "Image | Image | Texture2D<float4>"),
        (kind::FUNCTION, "broken | broken() | float ()"),
    ];
    assert_eq!(rows, expected.map(|(kind, text)| (kind, text.to_owned())));
}

#[test]
fn a_diagnostic_has_its_place() {
    let unit = parse();
    unsafe {
        assert_eq!(get(|out| unit.GetNumDiagnostics(out)), 1);
        let found = object(|out| unit.GetDiagnostic(0, out));
        assert_eq!(get(|out| found.GetSeverity(out)), diagnostic::ERROR);
        assert!(narrow_text(get(|out| found.GetSpelling(out))).contains("'missing'"));
        let location = object(|out| found.GetLocation(out));
        assert_eq!(get(|out| location.GetSpellingLocation(None, out, None, None)), 4);
        assert_eq!(get(|out| location.GetSpellingLocation(None, None, out, None)), 25);
    }
}
