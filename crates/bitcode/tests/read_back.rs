//! LLVM's own tools must find the same module in our bitcode as in our assembly.

use std::io::Write;
use std::process::{Command, Stdio};

use hlslc_bitcode::{
    AtomicOp, Attributes, BinaryOp, Bodies, CallComment, CastOp, Flags, Linkage, Metadata, Module, Predicate, TypeId,
    Value, Variable, reader,
};

fn filter(program: &str, input: &[u8]) -> Vec<u8> {
    let mut child = Command::new(program)
        .args(["-", "-o", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {program} (`cargo xtask test` installs it): {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{program} rejects:\n{}", String::from_utf8_lossy(input));
    output.stdout
}

fn disassemble(bitcode: &[u8]) -> String {
    String::from_utf8(filter("llvm-dis", bitcode)).unwrap()
}

fn assembly_of(module: &Module, comment: &CallComment) -> String {
    reader::Module::read(&module.to_bitcode(Bodies::Kept), Bodies::Kept).unwrap().to_assembly(comment).unwrap()
}

/// Checks that both forms agree, and returns our assembly.
fn read_back(module: &Module) -> String {
    let assembly = assembly_of(module, &|_, _, _| ());
    // The order of a block's predecessors depends on the reader, and nothing else in a comment matters.
    let code = |text: String| text.lines().map(|line| line.split(';').next().unwrap().to_owned() + "\n").collect();
    let from_bitcode: String = code(disassemble(&module.to_bitcode(Bodies::Kept)));
    let from_assembly: String = code(disassemble(&filter("llvm-as", assembly.as_bytes())));
    assert_eq!(from_bitcode, from_assembly);
    assembly
}

#[track_caller]
fn assert_lines(text: &str, lines: &[&str]) {
    for line in lines {
        assert!(text.lines().any(|candidate| candidate.trim() == *line), "no line `{line}` in:\n{text}");
    }
}

/// A module positioned in an empty `main`.
fn module_with_main(result: TypeId, parameters: &[TypeId]) -> (Module, Value) {
    let mut module = Module::new("dxil-ms-dx", "e-m:e-p:32:32-i64:64");
    let ty = module.types.function(result, parameters);
    let main = module.add_function("main", ty, Linkage::External, Attributes::empty());
    let entry = module.new_block(main);
    module.position_at(entry);
    (module, main)
}

#[test]
fn arithmetic_and_vectors() {
    let (mut m, main) = module_with_main(TypeId::FLOAT, &[TypeId::FLOAT, TypeId::I64]);
    let (x, n) = (m.parameter(main, 0), m.parameter(main, 1));
    let (tenth, half, least) = (m.f32(0.1), m.f32(-0.5), m.i64(1 << 63));
    let product = m.binary(BinaryOp::FMul, x, tenth, Flags::FAST);
    let sum = m.binary(BinaryOp::Add, n, least, Flags::NO_SIGNED_WRAP);
    let converted = m.cast(CastOp::SiToFp, sum, TypeId::FLOAT);
    let less = m.compare(Predicate::FOlt, product, half, Flags::FAST);
    let chosen = m.select(less, product, converted);
    let pair = m.types.vector(TypeId::FLOAT, 2);
    let (constant, one) = (m.aggregate(pair, &[tenth, half]), m.i32(1));
    let vector = m.insert_element(constant, chosen, one);
    let wider = m.shuffle_vector(vector, constant, &[3, 0, 1]);
    m.compare(Predicate::FUne, wider, wider, Flags::NONE);
    let result = m.extract_element(wider, one);
    m.ret(Some(result));
    assert_lines(
        &read_back(&m),
        &[
            "%3 = fmul fast float %0, 0x3FB99999A0000000",
            "%4 = add nsw i64 %1, -9223372036854775808",
            "%6 = fcmp fast olt float %3, -5.000000e-01",
            "%10 = fcmp une <3 x float> %9, %9",
        ],
    );
}

#[test]
fn control_flow_with_forward_references() {
    let (mut m, main) = module_with_main(TypeId::VOID, &[TypeId::I32]);
    let entry = m.current_block();
    let [exit, dead_end, user, header, _never_placed] = [(); 5].map(|()| m.new_block(main));
    m.branch(header);
    // `user` is laid out before the block that defines its operand.
    m.position_at(user);
    m.position_at(header);
    let (counter, zero, minus_one) = (m.phi(TypeId::I32), m.i32(0), m.i32(u32::MAX));
    m.switch(counter, user, &[(minus_one, dead_end)]);
    m.position_at(user);
    let next = m.binary(BinaryOp::Sub, counter, minus_one, Flags::NONE);
    let again = m.compare(Predicate::Ult, next, m.parameter(main, 0), Flags::NONE);
    let back_edge = m.branch_if(again, header, exit);
    assert!(m.is_terminated());
    m.add_incoming(counter, zero, entry);
    m.add_incoming(counter, next, user);
    let hint = m.md_string("llvm.loop.unroll.disable");
    let hint = m.md_node(&[hint]);
    let hints = m.md_self_referential(&[hint]);
    m.attach(back_edge, "llvm.loop", hints);
    m.position_at(dead_end);
    m.unreachable();
    m.position_at(exit);
    m.ret(None);
    assert_lines(
        &read_back(&m),
        &[
            "%6 = phi i32 [ 0, %1 ], [ %3, %2 ]",
            "br i1 %4, label %5, label %8, !llvm.loop !0",
            "; <label>:5                                       ; preds = %2, %1",
            "!0 = distinct !{!0, !1}",
        ],
    );
}

#[test]
fn memory_and_globals() {
    let (mut m, main) = module_with_main(TypeId::VOID, &[TypeId::I32]);
    let (index, zero, two) = (m.parameter(main, 0), m.i32(0), m.i32(2));
    let words = m.types.array(TypeId::I32, 4);
    let shared =
        m.add_variable("\u{1}?shared@@", words, Variable { address_space: 3, align: 4, ..Variable::default() });
    let third = m.element_pointer(shared, &[zero, two], true);
    let old = m.atomic_rmw(AtomicOp::UMax, third, index);
    let indexed = m.element_pointer(shared, &[zero, index], false);
    let exchanged = m.compare_exchange(indexed, old, two);
    let exchanged = m.insert_value(exchanged, two, 0);
    let old = m.extract_value(exchanged, 0);
    let local = m.alloca(TypeId::I32, 4);
    m.store(local, old, 4);
    let float_pointer = m.types.pointer(TypeId::FLOAT, 3);
    let as_float = m.constant_cast(CastOp::Bitcast, third, float_pointer);
    m.load(as_float, 4);

    let halves = m.types.array(TypeId::HALF, 2);
    let members = [0x3C00, 0].map(|bits| m.scalar(TypeId::HALF, bits));
    let members = [m.aggregate(halves, &members), m.zero(words), m.i1(true)];
    let ty = m.types.named_struct("struct.Table<half>", &[halves, words, TypeId::I1]);
    let initializer = Some(m.aggregate(ty, &members));
    let data =
        Variable { linkage: Linkage::Internal, constant: true, unnamed_addr: true, initializer, ..Variable::default() };
    let table = m.add_variable("table", ty, data);
    let element = m.element_pointer(table, &[zero, zero, index], true);
    m.load(element, 2);
    m.ret(None);
    assert_lines(
        &read_back(&m),
        &[
            r#"@"\01?shared@@" = external addrspace(3) global [4 x i32], align 4"#,
            r#"%"struct.Table<half>" = type { [2 x half], [4 x i32], i1 }"#,
            "%2 = alloca i32, align 4",
            "%6 = insertvalue { i32, i1 } %5, i32 2, 0",
        ],
    );
}

/// A `main` that calls `@kept`, and `@pure` to no purpose; `@unused` is only declared.
fn module_with_calls() -> (Module, Value) {
    let (mut m, main) = module_with_main(TypeId::VOID, &[]);
    let ty = m.types.function(TypeId::I32, &[TypeId::I32]);
    let kept = m.add_function("kept", ty, Linkage::External, Attributes::NO_UNWIND | Attributes::NO_DUPLICATE);
    let pure = m.add_function("pure", ty, Linkage::External, Attributes::NO_UNWIND | Attributes::READ_NONE);
    m.add_function("unused", ty, Linkage::External, Attributes::empty());
    m.add_string_attribute(main, "denormals", "ftz");
    m.add_string_attribute(main, "helpers", "");
    let seven = m.i32(7);
    let result = m.call(kept, &[seven]);
    m.call(pure, &[result]);
    m.ret(None);
    let operands = [m.md_value(main), m.md_string("a \"name\""), Metadata::NULL, m.md_i32_node(&[1, 0])];
    let node = m.md_node(&operands);
    assert_eq!(node, m.md_node(&operands));
    m.set_named_metadata("entries", &[node]);
    (m, main)
}

#[test]
fn calls_attributes_and_metadata() {
    let (m, _) = module_with_calls();
    let assembly = read_back(&m);
    assert!(!assembly.contains("unused"));
    assert_lines(
        &assembly,
        &[
            r#"attributes #0 = { "denormals"="ftz" "helpers" }"#,
            "attributes #1 = { noduplicate nounwind }",
            r#"!0 = !{void ()* @main, !"a \22name\22", null, !1}"#,
        ],
    );
    let commented = assembly_of(&m, &|callee, _, note| note.extend(callee.matches("kept")));
    assert_lines(&commented, &["%1 = call i32 @kept(i32 7)  ; kept", "%2 = call i32 @pure(i32 %1)"]);
}

#[test]
fn dead_instructions_go_with_their_declarations() {
    let (mut m, main) = module_with_calls();
    m.remove_dead_instructions(main);
    let assembly = read_back(&m);
    assert!(assembly.contains("call i32 @kept") && !assembly.contains("pure"), "{assembly}");
}

#[test]
fn bodies_can_be_left_out() {
    let text = disassemble(&module_with_calls().0.to_bitcode(Bodies::Omitted));
    assert_lines(&text, &["declare void @main() #0", "!entries = !{!0}"]);
    assert!(!text.contains("kept"));
}
