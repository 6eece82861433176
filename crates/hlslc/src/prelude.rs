//! The macros that are defined before the main file.

use std::fmt::Write;

use crate::options::PROFILES;
use crate::{Options, Target};

/// Shaders test for DXC and its version to choose what they may use, so hlslc answers as the release that it follows.
/// The date is fixed because the output must not depend on when it was made.
const ALWAYS: &str = "\
#define __hlslc__ 1
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 2607
#define __DXC_VERSION_COMMITS 0
#define __clang_major__ 3
#define __clang_minor__ 7
#define __clang_patchlevel__ 0
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __DATE__ \"Jan  1 1970\"
#define __TIME__ \"00:00:00\"
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
";

pub(crate) fn prelude(options: &Options) -> String {
    let mut text = String::with_capacity(2 * ALWAYS.len()) + ALWAYS;
    let mut define = |name: &str, value: &dyn std::fmt::Display| _ = writeln!(text, "#define {name} {value}");
    define("__HLSL_VERSION", &options.language.year());
    if let Some(profile) = PROFILES.iter().find(|profile| profile.1 == options.profile.stage) {
        define("__SHADER_TARGET_STAGE", &profile.3);
    }
    define("__SHADER_TARGET_MAJOR", &options.profile.model.major);
    define("__SHADER_TARGET_MINOR", &options.profile.model.minor);
    if options.has_16_bit_types {
        define("__HLSL_ENABLE_16_BIT", &1);
    }
    if options.target == Target::Spirv {
        define("__spirv__", &1);
        define("__SPIRV_MAJOR_VERSION__", &1);
        define("__SPIRV_MINOR_VERSION__", &options.spirv.target_env.spirv_minor());
    }
    for definition in &options.defines {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        // The empty comment keeps a final backslash from joining the next definition.
        define(name, &format_args!("{} /**/", value.lines().next().unwrap_or("")));
    }
    text
}
