// The second row would start two bytes before the end of a row of the buffer.
// compile(dxil): -T ps_6_2 -enable-16bit-types -Od -Wno-target-layout
cbuffer Values {
    uint16_t narrow;
    row_major uint1x2 words;
};

uint2 main() : SV_Target {
    return words[1]; // warning(dxil): the index 1 is out of range
}
