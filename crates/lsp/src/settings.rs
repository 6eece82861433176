//! The editor's settings.

use hlslc_manifest::TARGETS;
use serde::Deserialize;
use serde_json::Value;

/// Editors put each server's settings under its name, or hand them over bare.
const SECTION: &str = "hlslc";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    target: String,
    profile: String,
    entry: String,
    include: Vec<String>,
    defines: Vec<String>,
    flags: Vec<String>,
}

/// Each setting is that of `later` if it has one, and otherwise that of `initial`.
pub(crate) fn read(initial: &Value, later: &Value) -> Result<hlslc_ide::Settings, String> {
    let sections = [initial, later].into_iter().filter_map(|value| value.get(SECTION).unwrap_or(value).as_object());
    let merged =
        sections.flatten().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.clone(), value.clone()));
    let written = serde_json::from_value(Value::Object(merged.collect())).map_err(|error| error.to_string())?;
    let Written { target, profile, entry, include, defines, flags } = written;
    let given = |text: String| Some(text).filter(|text| !text.is_empty());
    let known = |name: String| {
        let found = TARGETS.iter().find(|known| known.0 == name).map(|known| known.1);
        found.ok_or_else(|| format!("the target is \"spirv\" or \"dxil\", and not \"{name}\""))
    };
    let target = given(target).map(known).transpose()?;
    let profile = given(profile);
    let entry_point = given(entry);
    Ok(hlslc_ide::Settings { target, profile, entry_point, include_dirs: include, defines, flags })
}
