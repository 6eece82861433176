//! Writes what a successful compilation made to where the command line says.

use std::borrow::Cow;
use std::fmt::Write;

use hlslc::arguments::with_extension;
use hlslc::{Command, Emit, Output};

use crate::files::{self, STANDARD_STREAM};
use crate::report::tell;

const BYTES_PER_LINE: usize = 12;

/// A path, and what goes there.
type File<'a> = (String, Cow<'a, [u8]>);

/// Writes nothing unless every file that is asked for can be made.
pub fn write(command: &Command, input: &str, output: &Output) -> Result<(), String> {
    let mut writes = named_files(command, output)?;
    if let Some(text) = output.text.as_deref().filter(|_| writes.is_empty()) {
        let path = match command.options.emit {
            Emit::Preprocessed => command.files.preprocessed_for(input),
            _ => STANDARD_STREAM.to_owned(),
        };
        let bytes = files::encode(text, command.encoding, &path);
        writes.push((path, bytes));
    }
    let sources = output.dependencies();
    if command.files.wants_dependencies {
        writes.push(dependency_file(command, input, &sources)?);
    }
    writes.iter().try_for_each(|(path, _)| files::protect(&sources, path))?;
    writes.iter().try_for_each(|(path, bytes)| files::write(path, bytes))
}

/// The object, and what is made along with it.
fn named_files<'a>(command: &Command, output: &'a Output) -> Result<Vec<File<'a>>, String> {
    let wanted = &command.files;
    let pdb_path = wanted.pdb.as_ref().map(|path| match &output.pdb {
        Some(pdb) if *path != pdb.name => format!("{path}{}", pdb.name),
        _ => path.clone(),
    });
    let binary = |bytes: &'a Option<Vec<u8>>| bytes.as_deref().map(Cow::from);
    let listing = wanted.listing.as_ref().zip(output.text.as_ref());
    let header = wanted.header.as_ref().zip(output.object.as_ref()).map(|(path, object)| {
        files::encode(&c_header(command, object, output.text.as_deref()), command.encoding, path).into_owned().into()
    });
    let results = [
        (&pdb_path, output.pdb.as_ref().map(|pdb| Cow::from(&pdb.bytes)), "debug information"),
        (&wanted.object, binary(&output.object), "object"),
        (&wanted.listing, listing.map(|(path, text)| files::encode(text, command.encoding, path)), "listing"),
        (&wanted.header, header, "object"),
        (&wanted.reflection, binary(&output.reflection), "reflection data"),
        (&wanted.root_signature, binary(&output.root_signature), "root signature"),
        (&wanted.interface, output.interface.as_ref().map(|it| it.to_json().into_bytes().into()), "interface"),
        (&wanted.hash, output.hash.map(|hash| command.options.dxil.hash_record(hash).into()), "hash"),
    ];
    let mut writes = Vec::new();
    for (path, bytes, what) in results {
        let Some(path) = path else { continue };
        if output.object.is_none() {
            tell(&format!("hlslc: warning: '{path}' is not written, because these flags make no {what}\n"));
            continue;
        }
        writes.push((path.clone(), bytes.ok_or_else(|| format!("there is no {what} to write to '{path}'"))?));
    }
    Ok(writes)
}

fn dependency_file(command: &Command, input: &str, sources: &[&str]) -> Result<File<'static>, String> {
    let wanted = &command.files;
    let target = wanted.object.as_deref().or(wanted.header.as_deref()).unwrap_or(input);
    let made = wanted.dependency_target.as_deref().unwrap_or(target);
    let rule = hlslc_diagnostics::make_rule(made, sources, wanted.has_phony_headers)?;
    let path = match wanted.dependencies.as_deref() {
        Some("") => with_extension(target, "d"),
        path => path.unwrap_or(STANDARD_STREAM).to_owned(),
    };
    Ok((path, rule.into_bytes().into()))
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
