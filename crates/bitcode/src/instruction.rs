//! The kinds of instruction, with the number and the word that LLVM 3.7 has for each.

use bitflags::bitflags;

use crate::types::TypeId;

macro_rules! operations {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $code:literal $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum $name { $($variant),* }

        impl $name {
            /// Those that bitcode writes as `code`.
            pub(crate) fn with_code(code: u64) -> impl DoubleEndedIterator<Item = Self> {
                [$(Self::$variant),*].into_iter().filter(move |it| u64::from(it.code()) == code)
            }

            pub(crate) fn code(self) -> u32 {
                match self { $(Self::$variant => $code),* }
            }

            pub(crate) fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }
        }
    };
}

operations! {
    /// Bitcode tells the float operations from the integer ones by their operands' type.
    BinaryOp {
        Add 0 "add", Sub 1 "sub", Mul 2 "mul", UDiv 3 "udiv", SDiv 4 "sdiv", URem 5 "urem", SRem 6 "srem",
        Shl 7 "shl", LShr 8 "lshr", AShr 9 "ashr", And 10 "and", Or 11 "or", Xor 12 "xor",
        FAdd 0 "fadd", FSub 1 "fsub", FMul 2 "fmul", FDiv 4 "fdiv", FRem 6 "frem",
    }
}

operations! {
    CastOp {
        Trunc 0 "trunc", ZExt 1 "zext", SExt 2 "sext", FpToUi 3 "fptoui", FpToSi 4 "fptosi", UiToFp 5 "uitofp",
        SiToFp 6 "sitofp", FpTrunc 7 "fptrunc", FpExt 8 "fpext", PtrToInt 9 "ptrtoint",
        IntToPtr 10 "inttoptr", Bitcast 11 "bitcast", AddrSpaceCast 12 "addrspacecast",
    }
}

operations! {
    /// The comparisons of `fcmp` (`FO` is false on NaN, `FU` true) and of `icmp`.
    Predicate {
        FOeq 1 "oeq", FOgt 2 "ogt", FOge 3 "oge", FOlt 4 "olt", FOle 5 "ole", FOne 6 "one", FOrd 7 "ord",
        FUno 8 "uno", FUeq 9 "ueq", FUgt 10 "ugt", FUge 11 "uge", FUlt 12 "ult", FUle 13 "ule", FUne 14 "une",
        FFalse 0 "false", FTrue 15 "true",
        Eq 32 "eq", Ne 33 "ne", Ugt 34 "ugt", Uge 35 "uge", Ult 36 "ult", Ule 37 "ule",
        Sgt 38 "sgt", Sge 39 "sge", Slt 40 "slt", Sle 41 "sle",
    }
}

operations! {
    AtomicOp {
        Exchange 0 "xchg", Add 1 "add", Sub 2 "sub", And 3 "and", Nand 4 "nand", Or 5 "or", Xor 6 "xor",
        Max 7 "max", Min 8 "min", UMax 9 "umax", UMin 10 "umin",
    }
}

impl BinaryOp {
    /// The one that bitcode writes as `code` for operands whose components are of the type `scalar`.
    pub(crate) fn for_type(code: u64, scalar: TypeId) -> Option<Self> {
        let mut candidates = Self::with_code(code);
        if scalar.is_float() { candidates.next_back() } else { candidates.next() }
    }
}

impl Predicate {
    pub(crate) fn instruction_word(self) -> &'static str {
        if self.is_float() { "fcmp" } else { "icmp" }
    }

    pub fn is_float(self) -> bool {
        self.code() < Self::Eq.code()
    }
}

bitflags! {
    /// What an arithmetic instruction may assume. Give each only to the operations that LLVM allows it on.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
    pub struct Flags: u8 {
        /// Every fast-math flag: float arithmetic and `fcmp`.
        const FAST = 1;
        const NO_UNSIGNED_WRAP = 2;
        const NO_SIGNED_WRAP = 4;
        const EXACT = 8;
    }
}

impl Flags {
    pub const NONE: Self = Self::empty();

    const ENCODINGS: [(Self, u32); 4] =
        [(Self::FAST, 0b11111), (Self::NO_UNSIGNED_WRAP, 1), (Self::NO_SIGNED_WRAP, 2), (Self::EXACT, 1)];

    pub(crate) fn code(self) -> u32 {
        Self::ENCODINGS.iter().filter(|row| self.contains(row.0)).fold(0, |code, row| code | row.1)
    }
}

/// What an instruction does. Each variant's comment lists its operands; blocks are operands too.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Opcode {
    /// Left, right.
    Binary(BinaryOp, Flags),
    /// Left, right.
    Compare(Predicate, Flags),
    /// The value.
    Cast(CastOp),
    /// Condition, if true, if false.
    Select,
    /// The aggregate.
    ExtractValue(u32),
    /// The aggregate, the new member.
    InsertValue(u32),
    /// Vector, index.
    ExtractElement,
    /// Vector, element, index.
    InsertElement,
    /// Two vectors and a constant mask.
    ShuffleVector,
    /// The callee, then the arguments.
    Call,
    /// Pairs of a value and the block it comes from.
    Phi,
    /// The number of elements, always 1.
    Alloca {
        align: u32,
    },
    /// The pointer.
    Load {
        align: u32,
    },
    /// Pointer, value.
    Store {
        align: u32,
    },
    /// The pointer, then the indices.
    GetElementPtr {
        in_bounds: bool,
    },
    /// Pointer, value.
    AtomicRmw(AtomicOp),
    /// Pointer, expected value, new value.
    CompareExchange,
    /// The target.
    Branch,
    /// Condition, if true, if false.
    BranchIf,
    /// Selector, default block, then pairs of a constant and its block.
    Switch,
    /// The result, if there is one.
    Return,
    Unreachable,
}

impl Opcode {
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Branch | Self::BranchIf | Self::Switch | Self::Return | Self::Unreachable)
    }
}
