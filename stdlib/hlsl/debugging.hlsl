// Aids to debugging.

/// Stops in the debugger, if one is attached.
[[alias(__builtin_hlsl_debug_break)]] void DebugBreak();
