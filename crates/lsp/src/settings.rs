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

/// `None` if `value` has none.
pub(crate) fn read(mut value: Value) -> Result<Option<hlslc_ide::Settings>, String> {
    let value = value.get_mut(SECTION).map(Value::take).unwrap_or(value);
    let Some(written) = serde_json::from_value(value).map_err(|error| error.to_string())? else { return Ok(None) };
    let Written { target, profile, entry, include, defines, flags } = written;
    let given = |text: String| Some(text).filter(|text| !text.is_empty());
    let known = |name: String| {
        let found = TARGETS.iter().find(|known| known.0 == name).map(|known| known.1);
        found.ok_or_else(|| format!("the target is \"spirv\" or \"dxil\", and not \"{name}\""))
    };
    let target = given(target).map(known).transpose()?;
    let profile = given(profile);
    let entry_point = given(entry);
    Ok(Some(hlslc_ide::Settings { target, profile, entry_point, include_dirs: include, defines, flags }))
}
