//! The reflection interfaces. What the numbers should be is tested with the reader.

use dxcompiler::abi::{E_FAIL, E_INVALIDARG, E_NOINTERFACE, E_NOT_FOUND};
use dxcompiler::reflection::{ID3D12LibraryReflection, ID3D12ShaderReflection};
use dxcompiler::result::kind;

use crate::*;

const SOURCE: &str = "
    struct Light { float3 direction; uint flags; };
    cbuffer Frame : register(b2) { float scale; Light lights[2]; };
    RWBuffer<float> Out : register(u1);
    [shader(\"compute\")] [numthreads(8, 4, 2)] void main() { Out[0] = lights[1].direction.y; }";

fn reflect<I: Interface>(data: &IDxcBlob) -> Result<I, HRESULT> {
    query(|iid, out| unsafe { utils().CreateReflection(Some(&Buffer::new(data.bytes(), 0)), iid, out) })
}

#[test]
fn a_shader_is_reflected_from_its_container_or_its_reflection_data() {
    let results = ["-T cs_6_0", "-T cs_6_0 -Qstrip_reflect"].map(|line| compile(SOURCE, line));
    for data in [product(&results[0]), output(&results[1], kind::REFLECTION)] {
        assert_eq!(reflect::<ID3D12LibraryReflection>(&data), Err(E_NOINTERFACE));
        let shader: ID3D12ShaderReflection = reflect(&data).unwrap();
        unsafe {
            assert_eq!(get(|out| shader.GetDesc(out)).statistics.bindings, 2);
            assert!(get(|out| shader.GetDesc(out)).statistics.instructions > 0);
            assert_eq!(shader.GetThreadGroupSize(None, None, None), 64);
            assert_eq!(narrow_text(get(|out| shader.GetResourceBindingDesc(1, out)).name), "Out");
            assert_eq!(get(|out| shader.GetResourceBindingDescByName(c"Frame".into(), out)).numbers.first_register, 2);

            let buffer = &*shader.GetConstantBufferByName(c"Frame".into());
            let lights = buffer.GetVariableByIndex(1);
            assert!(
                std::ptr::eq(lights, shader.GetVariableByName(c"lights".into()))
                    && std::ptr::eq(lights.GetBuffer(), buffer)
            );
            assert_eq!(get(|out| lights.GetDesc(out)).numbers.offset, 16);
            assert_eq!(narrow_text(lights.GetType().GetMemberTypeName(1)), "flags");
            assert_eq!(get(|out| lights.GetType().GetMemberTypeByIndex(1).GetDesc(out)).shape.offset, 12);
        }
    }
}

#[test]
fn a_failed_look_up_gives_an_object_that_cannot_be_described() {
    let shader: ID3D12ShaderReflection = reflect(&product(&compile(SOURCE, "-T cs_6_0"))).unwrap();
    unsafe {
        let ty =
            (*shader.GetConstantBufferByIndex(9)).GetVariableByName(c"scale".into()).GetType().GetMemberTypeByIndex(0);
        assert_eq!(try_get(|out| ty.GetDesc(out)).err(), Some(E_FAIL));
        assert_eq!(try_get(|out| shader.GetResourceBindingDescByName(c"None".into(), out)).err(), Some(E_NOT_FOUND));
        assert_eq!(try_get(|out| shader.GetInputParameterDesc(0, out)).err(), Some(E_INVALIDARG));
    }
    assert_eq!(reflect::<ID3D12ShaderReflection>(&new_blob(b"no container", 0)), Err(E_INVALIDARG));
}

#[test]
fn a_library_has_functions() {
    let library: ID3D12LibraryReflection = reflect(&product(&compile(SOURCE, "-T lib_6_3"))).unwrap();
    unsafe {
        assert_eq!(get(|out| library.GetDesc(out)).numbers.functions, 1);
        let main = &*library.GetFunctionByIndex(0);
        let description = get(|out| main.GetDesc(out));
        assert_eq!(narrow_text(description.name), "main");
        assert_eq!([description.version, description.buffers, description.bindings], [0x5_0063, 1, 2]);
        assert_eq!(get(|out| main.GetConstantBufferByIndex(0).GetDesc(out)).numbers.bytes, 48);
        assert_eq!(try_get(|out| (*library.GetFunctionByIndex(-1)).GetDesc(out)).err(), Some(E_FAIL));
    }
}
