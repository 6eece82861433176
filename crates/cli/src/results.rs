//! Writes what a successful compilation made to where the command line says.

use std::fmt::Write;
use std::path::Path;

use hlslc::{Command, Emit, Output};

use crate::files::{self, STANDARD_STREAM};

const BYTES_PER_LINE: usize = 12;

pub fn write(command: &Command, input: &str, output: &Output) -> Result<(), String> {
    let (wanted, text) = (&command.files, output.text.as_deref());
    // The hash file holds a word of flags, which would say that the source is hashed too, and then the digest.
    let hash = output.hash.map(|hash| [&[0; 4], &hash[..]].concat());
    let header = wanted.header.as_ref().and(output.object.as_deref()).map(|object| c_header(command, object, text));
    let interface = output.interface.as_ref().map(|interface| interface.to_json());
    let pdb_path = wanted
        .pdb
        .as_ref()
        .zip(output.pdb.as_ref())
        .map(|(path, pdb)| if *path == pdb.name { path.clone() } else { format!("{path}{}", pdb.name) });
    let results = [
        (&pdb_path, output.pdb.as_ref().map(|pdb| &pdb.bytes[..]), "debug information"),
        (&wanted.object, output.object.as_deref(), "object"),
        (&wanted.listing, text.map(str::as_bytes), "listing"),
        (&wanted.header, header.as_ref().map(String::as_bytes), "object"),
        (&wanted.reflection, output.reflection.as_deref(), "reflection data"),
        (&wanted.root_signature, output.root_signature.as_deref(), "root signature"),
        (&wanted.interface, interface.as_ref().map(String::as_bytes), "interface"),
        (&wanted.hash, hash.as_deref(), "hash"),
    ];
    let mut writes = Vec::new();
    if output.object.is_some() {
        for (path, bytes, what) in results {
            if let Some(path) = path {
                writes.push((path.clone(), bytes.ok_or_else(|| format!("there is no {what} to write to '{path}'"))?));
            }
        }
    }
    if let Some(text) = text.filter(|_| writes.is_empty()) {
        let path = match command.options.emit {
            Emit::Preprocessed => wanted.preprocessed.clone().unwrap_or_else(|| with_extension(input, "i")),
            _ => STANDARD_STREAM.to_owned(),
        };
        writes.push((path, text.as_bytes()));
    }
    let rule;
    if wanted.wants_dependencies {
        let target = wanted.object.as_deref().or(wanted.header.as_deref()).unwrap_or(input);
        let made = wanted.dependency_target.as_deref().unwrap_or(target);
        rule = crate::depfile::rule(made, &output.dependencies(), wanted.has_phony_headers)?;
        let path = match wanted.dependencies.as_deref() {
            Some("") => with_extension(target, "d"),
            path => path.unwrap_or(STANDARD_STREAM).to_owned(),
        };
        writes.push((path, rule.as_bytes()));
    }
    if writes.iter().any(|write| write.0 == input && input != STANDARD_STREAM) {
        return Err(format!("'{input}' is both the input and an output"));
    }
    writes.iter().try_for_each(|(path, bytes)| files::write(path, bytes))
}

fn with_extension(path: &str, extension: &str) -> String {
    if path == STANDARD_STREAM {
        path.to_owned()
    } else {
        Path::new(path).with_extension(extension).display().to_string()
    }
}

fn c_header(command: &Command, object: &[u8], listing: Option<&str>) -> String {
    let variable =
        command.files.header_variable.clone().unwrap_or_else(|| format!("g_{}", command.options.entry_point));
    let mut text = listing.map_or_else(String::new, |listing| format!("#if 0\n{listing}\n#endif\n\n"));
    _ = writeln!(text, "const unsigned char {variable}[] = {{");
    for line in object.chunks(BYTES_PER_LINE) {
        text.push(' ');
        line.iter().for_each(|byte| _ = write!(text, " {byte:#04x},"));
        text.push('\n');
    }
    text + "};\n"
}
