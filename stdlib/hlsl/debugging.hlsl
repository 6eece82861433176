// Aids to debugging.

/// Stops in the debugger, if one is attached.
[[alias(__builtin_hlsl_debug_break)]] void DebugBreak();

namespace dx {
    /// Whether a debugger is attached.
    [[alias(__builtin_hlsl_is_debugger_present)]] bool IsDebuggerPresent();
}
