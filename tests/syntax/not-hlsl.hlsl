// compile: -T lib_6_3
struct Light {
public: // error: 'public' is a reserved keyword in HLSL
    float power = 1; // error: struct members cannot have default values
    Light() {} // error: HLSL has no constructors
    operator float() { return 0; } // error: conversion operators cannot be overloaded
    void operator+=(float x) {} // error: overloading 'operator+=' is not allowed
};

void clear(float &x) { // error: references are unsupported
    volatile float y = x; // error: 'volatile' is a reserved keyword
    float2 z(1, 2); // error: cannot be initialized with parentheses
    goto done; // error: 'goto' is a reserved keyword
    x = 1.0f16; // error: the suffix 'f16' requires -enable-16bit-types
    x = 09; // error: invalid digit in octal constant
}

Buffer<vector<float, 4>> colors; // error: must end in '> >'
Texture2D a : register(x0); // error: the type of a register must be
Texture2D b : register(t0, spice1); // error: expected a register space
row_major untyped; // error: 'untyped' is declared without a type
