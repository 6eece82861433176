// compile(spirv): -T cs_6_0 -fspv-target-env=vulkan1.1
#define LITERAL [[vk::ext_literal]]
#define REFERENCE [[vk::ext_reference]]
[[vk::ext_instruction(129)]] float add_one(float x);
[[vk::ext_instruction(129)]] float add_three(float x, float y, float z);
[[vk::ext_instruction(129)]] float add_literal(float x, LITERAL float y);
[[vk::ext_instruction(129)]] void add_nothing(float x, float y);
[[vk::ext_instruction(129)]] float add_integer(float x, int y);
[[vk::ext_instruction(128)]] int2 add_mixed(int2 x, int y);
[[vk::ext_instruction(124)]] uint2 widen(float x);
[[vk::ext_instruction(62)]] float store_and_give(REFERENCE float to, float value);
[[vk::ext_instruction(61)]] float load_value(float from);
[[vk::ext_instruction(61)]] uint load_other(REFERENCE float from);
[[vk::ext_instruction(61)]] float load(REFERENCE float from, LITERAL uint access);
[[vk::ext_instruction(81)]] float extract(float2 from, uint index);
[[vk::ext_instruction(9999)]] float unknown();
[[vk::ext_instruction(248)]] void label();
[[vk::ext_instruction(400)]] float copy_logical(float x);
[[vk::ext_instruction(26, "GLSL.std.450")]] float power(float x);
[[vk::ext_instruction(200, "GLSL.std.450")]] float beyond(float x);
[[vk::ext_instruction(1, "GLSL.std.451")]] float misspelt(float x);
[[vk::ext_instruction(5056)]] uint2 clock(uint scope);
[[vk::ext_instruction(350)]] float sum(uint scope, LITERAL uint operation, float x, uint cluster);

[[vk::ext_decorate(/* ArrayStride */ 6)]] // error: OpDecorate has too few operands
RWStructuredBuffer<float> Out;
[[vk::ext_storage_class(77)]] static float Nowhere; // error: 77 is not a storage class

[[vk::ext_capability(77777)]] // error: 77777 is not a known SPIR-V capability
[numthreads(1, 1, 1)]
void main() {
    float x = Out[0];
    Out[1] = add_one(x);                // error: OpFAdd has too few operands
    Out[2] = add_three(x, x, x);        // error: OpFAdd has too many operands
    Out[3] = add_literal(x, 1);         // error: operand 2 of OpFAdd must be an id, but is a literal
    add_nothing(x, x);                  // error: OpFAdd has a result
    Out[4] = add_integer(x, 1);         // error: operand 2 of OpFAdd must be a scalar or a vector of floats
    Out[5] = add_mixed(1, 2).x;         // error: operand 2 of OpIAdd must have the size of its result
    Out[6] = widen(x).y;                // error: must have the same size
    Out[7] = store_and_give(Out[0], x); // error: OpStore has no result
    Out[8] = load_value(x);             // error: operand 1 of OpLoad must be a pointer
    Out[9] = load_other(Out[0]);        // error: must have the type that its pointer points to
    Out[10] = load(Out[0], 2);          // error: OpLoad has too few operands
    Out[11] = load(Out[0], 0x8000);     // error: OpLoad has a value that is no enumerant
    Out[12] = extract(x, 0);            // error: operand 2 of OpCompositeExtract must be a literal, but is an id
    Out[13] = unknown();                // error: 9999 is not a known SPIR-V opcode
    label();                            // error: OpLabel cannot be written as an inline instruction
    Out[14] = copy_logical(x);          // error: OpCopyLogical needs SPIR-V 1.4
    Out[15] = power(x);                 // error: Pow takes 2 operands, but has 1
    Out[16] = beyond(x);                // error: GLSL.std.450 has no instruction 200
    Out[17] = misspelt(x);              // error: 'GLSL.std.451' is not an instruction set
    Out[18] = clock(3).x;               // error: OpReadClockKHR needs the capability ShaderClockKHR
    Out[19] = sum(3, 3, x, 4);          // error: ClusteredReduce needs the capability GroupNonUniformClustered
    Out[20] = Nowhere;
    vk::ext_execution_mode(/* LocalSize */ 17, 1); // error: OpExecutionMode has too few operands
}
