//! The digests are those that Microsoft's validator gives the same containers.

use hlslc_dxil::root_signature::compile_root_signature;
use hlslc_source::Span;

fn digest(root_signature: &str) -> u128 {
    let container = compile_root_signature(root_signature, Span::NONE, false).unwrap();
    u128::from_be_bytes(container[4..20].try_into().unwrap())
}

#[test]
fn the_last_bytes_fit_beside_the_length() {
    assert_eq!(digest(""), 0xcb82_1879_39db_c183_93dc_7e32_5b08_6331);
    assert_eq!(
        digest("DescriptorTable(SRV(t0)), CBV(b1), StaticSampler(s0)"),
        0x2838_5434_a5e7_351f_2355_8d24_a811_94ab
    );
}

#[test]
fn the_last_bytes_need_a_block_of_their_own() {
    assert_eq!(digest("CBV(b0), CBV(b1), CBV(b2)"), 0x06fc_64a8_de83_bb2c_6578_8e5d_8e45_5f4d);
}
