// Chooses SPIR-V's arithmetic and conversion instructions by the kind of a component, for types that HLSL's own
// operators do not take.

#ifndef _HLSL_VK_KHR_OPCODE_SELECTOR_H_
#define _HLSL_VK_KHR_OPCODE_SELECTOR_H_

namespace vk {
namespace util {
namespace detail {

enum Kind { Unsigned, Signed, Floating };

template <typename Scalar> struct KindOf {
    static const Kind value = Scalar(1) / Scalar(2) != Scalar(0) ? Floating
                            : Scalar(0) - Scalar(1) < Scalar(0)  ? Signed
                                                                 : Unsigned;
};

template <uint opcode> struct Instruction {
    template <typename Result, typename Operand> [[vk::ext_instruction(opcode)]] static Result Unary(Operand x);
    template <typename T> [[vk::ext_instruction(opcode)]] static T Binary(T x, T y);
};

}

/// Arithmetic on any `T` whose components are `Scalar`s.
template <typename Scalar> struct ArithmeticSelector {
    static const detail::Kind kind = detail::KindOf<Scalar>::value;
    // Each instruction on floats follows its twin on integers.
    static const uint step = kind == detail::Floating ? 1 : 0;

    template <typename T> static T Negate(T x) {
        return detail::Instruction</* OpSNegate */ 126 + step>::template Unary<T>(x);
    }
    template <typename T> static T Add(T x, T y) { return detail::Instruction</* OpIAdd */ 128 + step>::Binary(x, y); }
    template <typename T> static T Sub(T x, T y) { return detail::Instruction</* OpISub */ 130 + step>::Binary(x, y); }
    template <typename T> static T Mul(T x, T y) { return detail::Instruction</* OpIMul */ 132 + step>::Binary(x, y); }
    template <typename T> static T Div(T x, T y) {
        return detail::Instruction</* OpUDiv, OpSDiv, OpFDiv */ 134 + kind>::Binary(x, y);
    }
};

/// Converts anything whose components are `From`s to a `Result` whose components are `To`s. No one instruction widens
/// an unsigned integer to a signed one, and this extends its highest bit.
template <typename From, typename To> struct ConversionSelector {
    static const detail::Kind from = detail::KindOf<From>::value;
    static const detail::Kind to = detail::KindOf<To>::value;
    static const bool resizes = sizeof(From) != sizeof(To);
    static const uint opcode =
          from == to && !resizes                             ? /* OpCopyObject */ 83
        : from == detail::Floating && to == detail::Floating ? /* OpFConvert */ 115
        : from == detail::Floating                           ? /* OpConvertFToU, OpConvertFToS */ 109 + to
        : to == detail::Floating                             ? /* OpConvertUToF, OpConvertSToF */ 112 - from
        : !resizes                                           ? /* OpBitcast */ 124
        : from == detail::Unsigned && to == detail::Unsigned ? /* OpUConvert */ 113
                                                             : /* OpSConvert */ 114;

    template <typename Result, typename Operand> static Result Convert(Operand x) {
        return detail::Instruction<opcode>::template Unary<Result>(x);
    }
};

}
}

#endif
