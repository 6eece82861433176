//! The flags that disassemble and edit a finished DXIL container.

use hlslc::{Command, Output};
use hlslc_container::{Container, Draft, Part};

use crate::files;
use crate::status::Status;

const ROOT_SIGNATURE: &[u8; 4] = b"RTS0";
const COMPILER_VERSION: &[u8; 4] = b"VERS";
const PRIVATE_DATA: &[u8; 4] = b"PRIV";

/// `-dumpbin`.
pub fn edit_file(command: &Command, input: &str) -> Result<Status, String> {
    let bytes = files::read(input)?;
    let wanted = &command.files;
    let edits = &wanted.edits;
    let has_other_result = edits.private_data.is_some() || edits.root_signature_to_verify.is_some();
    let mut output = Output::default();
    if wanted.listing.is_some() || wanted.header.is_some() || command.options.listing && !has_other_result {
        let listing = hlslc_container::disassemble(&bytes);
        output.text = Some(listing.map_err(|error| format!("cannot disassemble '{input}': {error}"))?);
    }
    let needs_container = wanted.object.is_some() || has_other_result;
    output.object =
        Some(if needs_container { edit(command, stripped(command, &bytes, input)?, &[input])? } else { bytes });
    crate::results::write(command, input, &output).map(|()| Status::Succeeded)
}

fn stripped(command: &Command, bytes: &[u8], path: &str) -> Result<Draft, String> {
    let mut draft = Draft::new(&parse(bytes, path)?);
    for (is_stripped, name) in [
        (command.embeds_debug == Some(false), b"ILDB"),
        (command.options.dxil.strips_reflection, b"STAT"),
        (command.options.dxil.strips_root_signature, ROOT_SIGNATURE),
        (command.strips_private_data, PRIVATE_DATA),
    ] {
        if is_stripped {
            draft.remove(name);
        }
    }
    Ok(draft)
}

/// Edits the object that a compilation has just made.
pub fn edit_output(command: &Command, input: &str, output: &mut Output) -> Result<(), String> {
    let object = output.object.as_deref().ok_or("these flags make no container to edit")?;
    output.object = Some(edit(command, Draft::new(&parse(object, input)?), &output.dependencies())?);
    Ok(())
}

/// Returns what the object file gets.
fn edit(command: &Command, mut draft: Draft, sources: &[&str]) -> Result<Vec<u8>, String> {
    let edits = &command.files.edits;
    if let Some(path) = &edits.new_private_data {
        draft.set(PRIVATE_DATA, &files::read(path)?);
    }
    if let Some(path) = &edits.link_version {
        draft.set(COMPILER_VERSION, &part_in(path, COMPILER_VERSION, "compiler version")?);
    }
    if let Some(path) = &edits.new_root_signature {
        draft.set(ROOT_SIGNATURE, &part_in(path, ROOT_SIGNATURE, "root signature")?);
    }
    let bytes = draft.finish()?;
    if let Some(path) = &edits.root_signature_to_verify {
        draft.set(ROOT_SIGNATURE, &part_in(path, ROOT_SIGNATURE, "root signature")?);
        draft.finish()?;
    }

    let container = parse(&bytes, sources[0])?;
    if let Some(path) = &edits.private_data {
        files::protect(sources, path)?;
        files::write(path, container.part(PRIVATE_DATA).ok_or("the container has no private data")?)?;
    }
    if edits.extracts_root_signature {
        let bytes = container.part(ROOT_SIGNATURE).ok_or("the container has no root signature")?;
        return Ok(Container::write(&[Part { name: *ROOT_SIGNATURE, bytes }], true));
    }
    Ok(bytes)
}

fn part_in(path: &str, name: &[u8; 4], what: &str) -> Result<Vec<u8>, String> {
    let bytes = files::read(path)?;
    let part = parse(&bytes, path)?.part(name);
    Ok(part.ok_or_else(|| format!("'{path}' has no {what}"))?.to_vec())
}

fn parse<'a>(bytes: &'a [u8], path: &str) -> Result<Container<'a>, String> {
    Container::parse(bytes).map_err(|_| format!("'{path}' is not a DXIL container"))
}
