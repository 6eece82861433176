//! The formats for programs. Their columns count characters, from one.

use hlslc_source::{FileRange, SourceMap};
use serde_json::{Value, json};

use crate::{Report, explanations};

/// A range's file, and the line and column of its start and of the position after its end.
fn extent<'a>(sources: &'a SourceMap, place: &FileRange) -> (&'a str, [(u32, usize); 2]) {
    let text = &sources.file(place.file).text;
    let ends = [place.range.start, place.range.end].map(|offset| {
        let at = sources.location_of(&FileRange { file: place.file, range: offset..offset });
        let before = text.get(offset + 1 - at.column as usize..offset).unwrap_or("");
        (at.line, before.chars().count() + 1)
    });
    (sources.location_of(place).file_name, ends)
}

pub(crate) fn object(report: &Report<'_>) -> Value {
    let location = |place: &FileRange| {
        let (file, [start, end]) = extent(report.sources, place);
        json!({ "file": file, "line": start.0, "column": start.1, "end_line": end.0, "end_column": end.1 })
    };
    let notes = report
        .notes
        .iter()
        .map(|note| json!({ "message": note.message, "location": note.place.as_ref().map(location) }));
    json!({
        "severity": report.severity(),
        "code": report.code(),
        "message": report.diagnostic.message,
        "location": report.place.as_ref().map(location),
        "included_from": report.includes().iter().map(location).collect::<Value>(),
        "notes": notes.collect::<Value>(),
        "help": report.diagnostic.help,
    })
}

pub(crate) fn sarif_result(report: &Report<'_>) -> Value {
    let physical = |place: &FileRange| {
        let (file, [start, end]) = extent(report.sources, place);
        let region = json!({ "startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1 });
        json!({ "artifactLocation": { "uri": uri(file) }, "region": region })
    };
    let related = report.notes.iter().enumerate().filter_map(|(id, note)| {
        Some(json!({ "id": id, "message": { "text": note.message }, "physicalLocation": physical(note.place.as_ref()?) }))
    });
    let help = report.diagnostic.help.as_ref().map_or_else(String::new, |help| format!("\nhelp: {help}"));
    json!({
        "ruleId": report.code().unwrap_or("internal"),
        "level": report.severity(),
        "message": { "text": report.diagnostic.message.clone() + &help },
        "locations": report.place.iter().map(|place| json!({ "physicalLocation": physical(place) })).collect::<Value>(),
        "relatedLocations": related.collect::<Value>(),
    })
}

pub(crate) fn sarif_log(results: Vec<Value>) -> Value {
    let used = explanations().filter(|rule| results.iter().any(|result| result["ruleId"] == rule.code));
    let rules = used.map(
        |rule| json!({ "id": rule.code, "shortDescription": { "text": rule.title }, "help": { "text": rule.text } }),
    );
    let driver = json!({ "name": "hlslc", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>() });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    })
}

/// A relative path as a URI reference, and an absolute one as a `file:` URI.
fn uri(path: &str) -> String {
    let (start, path) = match path.as_bytes() {
        [b'/' | b'\\', b'/' | b'\\', ..] => ("file:".to_owned(), path),
        [b'/', ..] => ("file://".to_owned(), path),
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => {
            (format!("file:///{}", &path[..2]), &path[2..])
        }
        _ => (String::new(), path),
    };
    let escape = |byte: u8| match byte {
        b'\\' => "/".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    start + &path.bytes().map(escape).collect::<String>()
}

#[cfg(test)]
mod tests {
    #[test]
    fn absolute_paths_are_file_uris() {
        let uris = ["lib/a b.hlsl", "/lib/a.hlsl", r"C:\lib\a.hlsl", r"\\host\a.hlsl"].map(super::uri);
        assert_eq!(uris, ["lib/a%20b.hlsl", "file:///lib/a.hlsl", "file:///C:/lib/a.hlsl", "file://host/a.hlsl"]);
    }
}
