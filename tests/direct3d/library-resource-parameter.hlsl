// compile(dxil): -T lib_6_3
export uint first(Buffer<uint> values) { return values[0]; } // error: can take or return a resource only in lib_6_x
