//! The values of flags that take more than a name or a path.

use std::str::FromStr;

use hlslc_ir::RegisterClass;
use hlslc_source::Format;

use super::{Command, Encoding};
use crate::spirv::{RegisterBinding, Shift, Slot, TargetEnv};
use crate::{DxilDebug, Emit, WarningLevel, parse_profile};

pub(super) fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("'{text}' is not a number in range"))
}

/// The one of `choices` that `text` names.
pub(super) fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        format!("'{text}' is not one of {}", names.join(", "))
    })
}

/// Whether `text` names version 1.0, and not 1.1.
pub(super) fn is_root_signature_1_0(text: &str) -> Result<bool, String> {
    choice(text, &[("rootsig_1_0", true), ("rootsig_1_1", false)])
}

pub(super) fn profile(command: &mut Command, name: &str) -> Result<(), String> {
    if name.starts_with("rootsig_") {
        command.options.dxil.root_signature_1_0 = is_root_signature_1_0(name)?;
        command.options.emit = Emit::RootSignature;
        return Ok(());
    }
    let unknown = || format!("unknown profile '{name}'; there are vs, ps, cs, gs, hs, ds, ms, as and lib, up to _6_9");
    command.options.profile = parse_profile(name).ok_or_else(unknown)?;
    if !name.contains("_6_") {
        command.warnings.push(format!("compiling {name} as shader model 6.0"));
    }
    Ok(())
}

/// A flag in this place means that the name is missing. A library would otherwise lose that flag in silence.
pub(super) fn entry_point(name: &str) -> Result<String, String> {
    if name.starts_with('-') { Err(format!("expected a name, and not '{name}'")) } else { Ok(name.to_owned()) }
}

pub(super) fn encoding(name: &str) -> Result<Encoding, String> {
    use Encoding::*;
    choice(&name.to_ascii_lowercase(), &[("utf8", Utf8), ("utf16", Utf16), ("utf32", Utf32), ("wide", Encoding::WIDE)])
}

pub(super) fn warning(command: &mut Command, text: &str) {
    let warnings = &mut command.options.warnings;
    match text {
        "error" | "no-error" => warnings.as_errors = text == "error",
        "everything" => warnings.everything = true,
        "no-everything" => warnings.silent = true,
        _ if let Some(name) = text.strip_prefix("no-error=") => warnings.never_errors.push(name.into()),
        _ if let Some(name) = text.strip_prefix("error=") => warnings.groups.push((name.into(), WarningLevel::Error)),
        _ if let Some(name) = text.strip_prefix("no-") => warnings.groups.push((name.into(), WarningLevel::Ignored)),
        _ => warnings.groups.push((text.into(), WarningLevel::Warning)),
    }
}

pub(super) fn diagnostics_format(text: &str) -> Result<Format, String> {
    use Format::*;
    choice(text, &[("clang", Clang), ("msvc", Msvc), ("msvc-fallback", Msvc), ("json", Json), ("sarif", Sarif)])
}

pub(super) fn denormals(command: &mut Command, text: &str) -> Result<(), String> {
    use hlslc_ir::Denormals::{Any, FlushToZero, Preserve};
    let mode = choice(&text.to_ascii_lowercase(), &[("any", Any), ("preserve", Preserve), ("ftz", FlushToZero)])?;
    command.options.dxil.denormals = mode;
    command.options.spirv.denormals = mode;
    Ok(())
}

pub(super) fn target_env(text: &str) -> Result<TargetEnv, String> {
    choice(text, &TargetEnv::all().map(|env| (env.name(), env)).collect::<Vec<_>>())
}

/// Each kind of debug information brings those that it needs.
pub(super) fn spirv_debug(command: &mut Command, kind: &str) -> Result<(), String> {
    let kinds = [
        ("file", (true, false, false, false)),
        ("source", (true, true, false, false)),
        ("line", (true, true, true, false)),
        ("tool", (false, false, false, false)),
        ("rich", (true, false, true, true)),
        ("rich-with-source", (true, true, true, true)),
        ("vulkan", (true, false, true, true)),
        ("vulkan-with-source", (true, true, true, true)),
    ];
    let (file, source, line, rich) = choice(kind, &kinds)?;
    let debug = &mut command.options.spirv.debug;
    debug.file |= file;
    debug.source |= source;
    debug.line |= line;
    debug.rich |= rich;
    debug.tool |= kind == "tool";
    Ok(())
}

/// `-Zi`.
pub(super) fn debug(command: &mut Command) -> Result<(), String> {
    command.options.dxil_debug = Some(DxilDebug::default());
    spirv_debug(command, "line")?;
    spirv_debug(command, "tool")
}

pub(super) fn shift(command: &mut Command, class: RegisterClass, values: &[&str]) -> Result<(), String> {
    let space = if values[1] == "all" { None } else { Some(number(values[1])?) };
    let shifts = &mut command.options.spirv.bindings.shifts;
    if shifts.iter().any(|shift| shift.class == class && shift.space.is_some() != space.is_some()) {
        return Err("a shift for all spaces cannot be used with one for a single space".into());
    }
    shifts.push(Shift { class, amount: number(values[0])?, space });
    Ok(())
}

/// A binding and then a set.
pub(super) fn slot(values: &[&str]) -> Result<Slot, String> {
    Ok(Slot { binding: number(values[0])?, set: number(values[1])? })
}

pub(super) fn bind_register(command: &mut Command, values: &[&str]) -> Result<(), String> {
    use RegisterClass::*;
    let (letter, register) = values[0].split_at_checked(1).unwrap_or_default();
    let class =
        choice(letter, &[("b", ConstantBuffer), ("t", ShaderResource), ("u", UnorderedAccess), ("s", Sampler)])?;
    let binding =
        RegisterBinding { class, register: number(register)?, space: number(values[1])?, slot: slot(&values[2..])? };
    command.options.spirv.bindings.registers.push(binding);
    Ok(())
}

pub(super) fn hexadecimal(text: &str) -> Result<u32, String> {
    u32::from_str_radix(text.trim_start_matches("0x"), 16).map_err(|_| format!("'{text}' is not a hexadecimal number"))
}

pub(super) fn slim_debug(command: &mut Command) {
    command.options.dxil_debug = Some(DxilDebug::default());
    command.options.dxil.has_slim_pdb = true;
    command.embeds_debug.get_or_insert(false);
}
