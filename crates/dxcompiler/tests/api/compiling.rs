//! The compiler, its results and its include handlers.

use std::sync::{Arc, Mutex};

use dxcompiler::abi::{E_FAIL, E_INVALIDARG};
use dxcompiler::compiler::IDxcCompiler2;
use dxcompiler::includes::IDxcIncludeHandler_Impl;
use dxcompiler::result::kind;
use dxcompiler::version::{IDxcVersionInfo, IDxcVersionInfo3};
use windows_core::implement;

use crate::*;

const SHADER: &str = "float4 Tint; [RootSignature(\"CBV(b0)\")] float4 main() : SV_Target { return Tint; }";

fn reference(source: &str, line: &str) -> Vec<u8> {
    let options = hlslc::Command::parse(line.split(' ')).unwrap().options;
    hlslc::compile("hlsl.hlsl", source.to_owned(), &options, &hlslc::no_includes).object.unwrap()
}

fn kinds(result: &IDxcResult) -> Vec<u32> {
    unsafe { (0..result.GetNumOutputs()).map(|index| result.GetOutputByIndex(index)).collect() }
}

fn has_debug_module(container: &IDxcBlob) -> bool {
    hlslc_container::Container::parse(container.bytes()).unwrap().part(b"ILDB").is_some()
}

#[test]
fn objects_are_those_of_the_command() {
    for line in ["-T ps_6_0", "-T ps_6_6 -spirv", "-T ps_6_0 -Qstrip_reflect", "-T ps_6_0 -Zi -Qembed_debug"] {
        assert_eq!(product(&compile(SHADER, line)).bytes(), reference(SHADER, line), "{line}");
    }
}

#[test]
fn each_product_is_an_output() {
    use kind::*;
    assert_eq!(kinds(&compile(SHADER, "-T ps_6_0 -spirv")), [OBJECT, ERRORS, REMARKS]);
    let result = compile(SHADER, "-T ps_6_0 -Zi -Zss -Fd a.pdb");
    assert_eq!(kinds(&result), [OBJECT, ERRORS, PDB, SHADER_HASH, REFLECTION, ROOT_SIGNATURE, REMARKS]);
    assert!(output(&result, ERRORS).bytes().is_empty() && !has_debug_module(&product(&result)));
    assert_eq!(output(&result, SHADER_HASH).bytes()[..4], [1, 0, 0, 0]);
    let name = object(|name| {
        query::<IDxcBlob>(|iid, out| unsafe { result.GetOutput(PDB, iid, out, name) }).err().unwrap_or(S_OK)
    });
    assert_eq!(wide_text(&name), "a.pdb");
    assert_eq!(query::<IDxcBlob>(|iid, out| unsafe { result.GetOutput(HLSL, iid, out, None) }), Err(E_INVALIDARG));

    assert!(output(&compile("A", "-P -D A=42"), HLSL).text().contains("42"));
    assert_eq!(&*output(&compile(SHADER, "-T ps_6_0 a.hlsl -M -Fo a.bin"), TEXT).text(), "a.bin: a.hlsl\n");
}

#[test]
fn mistakes_are_in_the_result() {
    let result = compile("float4 main() : SV_Target { return x; }", "-T ps_6_0 a.hlsl -encoding wide");
    assert!(status(&result) == E_FAIL && errors(&result).starts_with("a.hlsl:1:36: error: "));
    assert!(output(&result, kind::ERRORS).cast::<IDxcBlobWide>().is_ok());
    assert!(output(&result, kind::OBJECT).bytes().is_empty());
    let result = compile(SHADER, "-nonsense");
    assert!(status(&result) == E_INVALIDARG && errors(&result).contains("'-nonsense'"));
}

#[test]
fn the_older_interfaces_embed_debug_information_unless_they_can_give_a_pdb() {
    let compiler: IDxcCompiler2 = create(dxcompiler::COMPILER);
    let source = new_blob(SHADER.as_bytes(), blob::UTF8);
    let texts = ["a.hlsl", "main", "ps_6_0"].map(wide);
    let [name, entry, profile] = texts.each_ref().map(Wide::from);
    let none = std::ptr::null();
    with_words("-Zi", |words, count| unsafe {
        let result = object(|out| compiler.Compile(&source, name, entry, profile, words, count, none, 0, None, out));
        assert!(has_debug_module(&product(&result)));

        let mut pdb = MaybeUninit::new(None);
        let result = object(|out| {
            compiler.CompileWithDebug(
                &source,
                name,
                entry,
                profile,
                words,
                count,
                none,
                0,
                None,
                out,
                None,
                Some(&mut pdb),
            )
        });
        assert!(!has_debug_module(&product(&result)));
        assert!(hlslc_container::pdb::is_pdb(pdb.assume_init().unwrap().bytes()));

        let result = object(|out| compiler.Preprocess(&source, name, words, count, none, 0, None, out));
        assert!(product(&result).text().contains("return Tint;"));
    });
}

/// Has `lib/a.h`, which includes `b.h` from the folder above, and notes what it is asked for.
#[implement(IDxcIncludeHandler)]
struct Files(Arc<Mutex<Vec<String>>>);

impl IDxcIncludeHandler_Impl for Files_Impl {
    unsafe fn LoadSource(&self, path: Wide, source: Out<Option<IDxcBlob>>) -> HRESULT {
        let path = path.read().unwrap().replace('\\', "/");
        self.0.lock().unwrap().push(path.clone());
        let text = match path.as_str() {
            "./lib/a.h" => "#include \"..\\b.h\"",
            "./lib/../b.h" => SHADER,
            _ => return E_FAIL,
        };
        source.unwrap().write(Some(new_blob(text.as_bytes(), blob::UTF8)));
        S_OK
    }
}

#[test]
fn a_handler_is_asked_for_paths_as_dxc_spells_them() {
    let asked = Arc::default();
    let handler = Files(Arc::clone(&asked)).into();
    product(&compile_with("#include \"a.h\"", "-T ps_6_0 src/main.hlsl -I lib", Some(&handler)));
    assert_eq!(*asked.lock().unwrap(), ["./src/a.h", "./lib/a.h", "./lib/../b.h"]);
    assert!(errors(&compile("#include \"a.h\"", "-T ps_6_0")).contains("'a.h'"));
}

#[test]
fn an_edited_header_is_noticed_on_every_thread() {
    let edit_and_compile = || {
        let folder = tempfile::tempdir().unwrap();
        let handler = object(|out| unsafe { utils().CreateDefaultIncludeHandler(out) });
        let line = format!("-T ps_6_0 -spirv -I {}", folder.path().display());
        let functions: String = (0..20).map(|number| format!("float f{number}() {{ return {number}; }}\n")).collect();
        for value in [1, 1, 1, 2, 2, 1] {
            let header = format!("float value() {{ return {value}; }}\n{functions}");
            std::fs::write(folder.path().join("a.h"), &header).unwrap();
            let main = "float main() : SV_Target { return value(); }";
            let result = compile_with(&format!("#include <a.h>\n{main}"), &line, Some(&handler));
            assert_eq!(product(&result).bytes(), reference(&(header + main), "-T ps_6_0 -spirv"));
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(edit_and_compile)));
}

#[test]
fn the_version_is_that_of_dxil_and_of_hlslc() {
    let version: IDxcVersionInfo = create(dxcompiler::COMPILER);
    assert_eq!(get(|minor| unsafe { version.GetVersion(None, minor) }), 9);
    let text = get(|out| unsafe { version.cast::<IDxcVersionInfo3>().unwrap().GetCustomVersionString(out) });
    assert_eq!(narrow_text(text), format!("hlslc-{}", hlslc::VERSION));
}
