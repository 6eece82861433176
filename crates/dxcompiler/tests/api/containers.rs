//! The parts of containers, signing, and debug information.

use dxcompiler::abi::*;
use dxcompiler::compiler::IDxcCompiler;
use dxcompiler::container::{IDxcContainerBuilder, IDxcContainerReflection};
use dxcompiler::pdb::{IDxcPdbUtils, IDxcPdbUtils2};
use dxcompiler::result::kind;
use dxcompiler::validator::{IDxcValidator, IN_PLACE, ROOT_SIGNATURE_ONLY};
use dxcompiler::version::IDxcVersionInfo3;
use hlslc_container::{Container, Part};

use crate::*;

const SHADER: &str = "float4 Tint; float4 main() : SV_Target { return Tint; }";

fn name(letters: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*letters)
}

fn compiled(flags: &str) -> IDxcBlob {
    product(&compile(SHADER, &format!("-T ps_6_0 {flags}")))
}

fn validate(container: &IDxcBlob, flags: u32) -> IDxcOperationResult {
    object(|out| unsafe { create::<IDxcValidator>(dxcompiler::VALIDATOR).Validate(container, flags, out) })
}

#[test]
fn parts_are_found_by_name() {
    let reader: IDxcContainerReflection = create(dxcompiler::CONTAINER_REFLECTION);
    let result = compile(SHADER, "-T ps_6_0");
    unsafe {
        assert_eq!(try_get(|out| reader.GetPartCount(out)), Err(E_NOT_VALID_STATE));
        assert_eq!(reader.Load(&new_blob(b"DXBC", 0)), E_INVALIDARG);
        assert_eq!(reader.Load(&product(&result)), S_OK);
        let index = get(|out| reader.FindFirstPartKind(name(b"HASH"), out));
        assert_eq!(get(|out| reader.GetPartKind(index, out)), name(b"HASH"));
        assert_eq!(object(|out| reader.GetPartContent(index, out)).bytes(), output(&result, kind::SHADER_HASH).bytes());
        assert_eq!(try_get(|out| reader.FindFirstPartKind(name(b"RTS0"), out)), Err(E_NOT_FOUND));
        assert_eq!(try_get(|out| reader.GetPartKind(get(|out| reader.GetPartCount(out)), out)), Err(E_BOUNDS));
    }
}

#[test]
fn a_rebuilt_container_is_signed_again() {
    let builder: IDxcContainerBuilder = create(dxcompiler::CONTAINER_BUILDER);
    let note = new_blob(b"note!", 0);
    unsafe {
        assert_eq!(builder.Load(&compiled("-O3")), S_OK);
        assert_eq!(builder.RemovePart(name(b"DXIL")), E_INVALIDARG);
        assert_eq!([(); 2].map(|()| builder.RemovePart(name(b"STAT"))), [S_OK, DXC_E_MISSING_PART]);
        assert_eq!([(); 2].map(|()| builder.AddPart(name(b"PRIV"), &note)), [S_OK, DXC_E_DUPLICATE_PART]);
    }
    let rebuilt = product(&object(|out| unsafe { builder.SerializeContainer(out) }));
    let container = Container::parse(rebuilt.bytes()).unwrap();
    assert!(container.is_signed() && container.part(b"STAT").is_none());
    assert_eq!(container.part(b"PRIV").unwrap(), b"note!");
}

#[test]
fn a_root_signature_is_checked_when_it_is_added() {
    let with_signature = |text: &str| {
        let signature = product(&compile(&format!("#define main \"{text}\""), "-T rootsig_1_1"));
        let serialized = new_blob(Container::parse(signature.bytes()).unwrap().part(b"RTS0").unwrap(), 0);
        let builder: IDxcContainerBuilder = create(dxcompiler::CONTAINER_BUILDER);
        assert_eq!(unsafe { [builder.Load(&compiled("-O3")), builder.AddPart(name(b"RTS0"), &serialized)] }, [S_OK; 2]);
        object(|out| unsafe { builder.SerializeContainer(out) })
    };
    product(&validate(&product(&with_signature("CBV(b0)")), ROOT_SIGNATURE_ONLY));
    let result = with_signature("CBV(b0, visibility = SHADER_VISIBILITY_VERTEX)");
    assert!(status(&result) == DXC_E_INCORRECT_ROOT_SIGNATURE && errors(&result).contains("'$Globals' (b0"));
}

#[test]
fn our_own_code_is_signed() {
    let [signed, unsigned] = ["-O3", "-Vd"].map(compiled);
    assert_eq!(product(&validate(&unsigned, 0)).bytes(), signed.bytes());
    assert_ne!(unsigned.bytes(), signed.bytes());
    product(&validate(&unsigned, IN_PLACE));
    assert_eq!(unsigned.bytes(), signed.bytes());
}

#[test]
fn code_that_has_changed_is_not_signed() {
    let [own, other] = ["-Vd", "-Vd -Od"].map(compiled);
    let [own, other] = [&own, &other].map(|blob| Container::parse(blob.bytes()).unwrap());
    let swap = |&part: &Part<'_>| {
        if part.name == *b"DXIL" { other.part(b"DXIL").unwrap() } else { own.part(&part.name).unwrap() }
    };
    let parts: Vec<_> = own.parts.iter().map(|part| Part { name: part.name, bytes: swap(part) }).collect();
    let result = validate(&new_blob(&Container::write(&parts, false), 0), 0);
    assert!(status(&result) == DXC_E_IR_VERIFICATION_FAILED && errors(&result).contains("has changed"));
    assert!(errors(&validate(&new_blob(b"no container", 0), IN_PLACE)).contains("malformed"));
}

#[test]
fn a_pdb_has_the_sources_and_the_arguments() {
    let result = compile(SHADER, "a.hlsl -T ps_6_0 -D A=1 -Zi -Fd a.pdb");
    let pdb: IDxcPdbUtils2 = create(dxcompiler::PDB_UTILS);
    unsafe {
        assert!(pdb.Load(&product(&result)) == S_OK && pdb.IsPDBRef() == 1);
        assert!(pdb.Load(&output(&result, kind::PDB)) == S_OK && pdb.IsFullPDB() == 1);
        assert_eq!(&*object(|out| pdb.GetSource(0, out)).text(), SHADER);
        assert_eq!(try_get(|out| pdb.GetSource(1, out)), Err(E_INVALIDARG));
        let texts = [
            object(|out| pdb.GetName(out)),
            object(|out| pdb.GetTargetProfile(out)),
            object(|out| pdb.GetEntryPoint(out)),
            object(|out| pdb.GetDefine(0, out)),
            object(|out| pdb.GetFlag(0, out)),
        ];
        assert_eq!(texts.each_ref().map(wide_text), ["a.pdb", "ps_6_0", "main", "A=1", "-Zi"]);
        assert_eq!(object(|out| pdb.GetHash(out)).bytes(), output(&result, kind::SHADER_HASH).bytes());

        // A `BSTR` has its length in bytes before it.
        let profile = get(|out| pdb.cast::<IDxcPdbUtils>().unwrap().GetTargetProfile(out));
        assert_eq!(WideCStr::from_ptr_str(profile).to_string_lossy(), "ps_6_0");
        assert_eq!(profile.cast::<u32>().sub(1).read() as usize, 6 * size_of::<widestring::WideChar>());
    }
}

#[test]
fn a_slim_pdb_has_all_that_it_takes_to_compile_again() {
    let result = compile(SHADER, "a.hlsl -T ps_6_0 -D A=1 -Zs -Zss");
    let pdb: IDxcPdbUtils2 = create(dxcompiler::PDB_UTILS);
    unsafe {
        assert_eq!([pdb.Load(&output(&result, kind::PDB)).0, pdb.IsFullPDB(), pdb.IsPDBRef()], [0; 3]);
        assert_eq!(&*object(|out| pdb.GetSource(0, out)).text(), SHADER);
        assert!(wide_text(&object(|out| pdb.GetMainFileName(out))).ends_with("a.hlsl"));
        let words = (0..get(|out| pdb.GetArgCount(out))).map(|index| wide_text(&object(|out| pdb.GetArg(index, out))));
        assert_eq!(words.collect::<Vec<_>>().join(" "), "-T ps_6_0 -D A=1 -Zs -Zss");
        let version: IDxcVersionInfo3 = object(|out| pdb.GetVersionInfo(out)).cast().unwrap();
        assert_eq!(narrow_text(get(|out| version.GetCustomVersionString(out))), format!("hlslc-{}", hlslc::VERSION));
    }

    // A debugger finds the full PDB that it makes by the same hash, which a comment changes.
    let hash = |source: &str, line| output(&compile(source, line), kind::SHADER_HASH).bytes().to_vec();
    assert_eq!(hash(SHADER, "a.hlsl -T ps_6_0 -D A=1 -Zi -Zss"), output(&result, kind::SHADER_HASH).bytes());
    let commented = format!("{SHADER} // Tinted.");
    assert_ne!(hash(SHADER, "-T ps_6_0 -Zs -Zss"), hash(&commented, "-T ps_6_0 -Zs -Zss"));
    assert_eq!(hash(SHADER, "-T ps_6_0 -Zs -Zsb"), hash(&commented, "-T ps_6_0 -Zs -Zsb"));
}

#[test]
fn a_container_may_hold_its_pdb() {
    let result = compile(SHADER, "-T ps_6_0 -Zs -Qpdb_in_private");
    let object = product(&result);
    let container = Container::parse(object.bytes()).unwrap();
    assert!(container.is_signed() && container.part(b"PRIV") == Some(output(&result, kind::PDB).bytes()));
}

#[test]
fn both_compilers_disassemble() {
    let container = compiled("-O3");
    let old: IDxcCompiler = create(dxcompiler::COMPILER);
    let listing = object(|out| unsafe { old.Disassemble(&container, out) }).text();
    assert!(listing.contains("float4 Tint;") && listing.contains("define void @main()"), "{}", &*listing);

    let new: IDxcCompiler3 = old.cast().unwrap();
    let disassemble = |bytes| -> IDxcResult {
        query(|iid, out| unsafe { new.Disassemble(Some(&Buffer::new(bytes, 0)), iid, out) }).unwrap()
    };
    assert_eq!(*output(&disassemble(container.bytes()), kind::DISASSEMBLY).text(), *listing);
    assert_eq!(status(&disassemble(b"no container")), DXC_E_IR_VERIFICATION_FAILED);
}

#[test]
fn the_digest_suits_the_shader_model() {
    let preview = product(&compile(SHADER, "-T ps_6_10 -Vd"));
    assert_eq!(product(&validate(&preview, 0)).bytes()[4..20], [2; 16]);
    let offline = product(&compile("export float f() { return 1; }", "-T lib_6_x"));
    assert!(errors(&validate(&offline, 0)).contains("until it is linked"));
}
