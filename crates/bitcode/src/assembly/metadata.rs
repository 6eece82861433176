//! Prints the named lists and the nodes of metadata, and says in comments what debug information means.

use std::fmt::{self, Write};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Text;
use super::operand::{Syntax, escaped, list};
use crate::debug_nodes::{BASIC_TYPE, EXPRESSION, FLAGS, Holds, OPERATIONS, SUBPROGRAM, TEMPLATE_VALUE};
use crate::reader::{DebugNode, Instruction, Metadata, MetadataId, Module, Operand};

/// In a node that has a name, assembly has these fields before the others.
const FIRST_FIELDS: [&str; 5] = ["tag", "name", "linkageName", "arg", "scope"];

/// LLVM numbers nodes depth first, from the named lists and then from instructions.
pub(super) fn nodes_in_order_of_mention(module: &Module) -> IndexSet<MetadataId, FxBuildHasher> {
    let mut pending: Vec<_> = module.named_metadata.iter().flat_map(|list| &list.1).copied().collect();
    for instruction in module.instructions() {
        pending.extend(metadata_arguments(instruction));
        pending.extend(instruction.location);
        pending.extend(instruction.attachments.iter().map(|&(_, node)| node));
    }
    pending.reverse();
    let mut nodes = IndexSet::default();
    while let Some(id) = pending.pop() {
        match module.metadata(id) {
            Some(Metadata::Tuple { operands, .. }) if nodes.insert(id) => {
                pending.extend(operands.iter().rev().flatten())
            }
            Some(Metadata::Debug(node)) if nodes.insert(id) => {
                pending.extend((0..node.fields.len()).rev().filter_map(|position| node.reference(position)));
            }
            _ => {}
        }
    }
    nodes
}

fn metadata_arguments(instruction: &Instruction) -> impl Iterator<Item = MetadataId> {
    instruction.operands.iter().filter_map(|&it| if let Operand::Metadata(id) = it { Some(id) } else { None })
}

pub(super) fn print_lists(out: &mut Text, syntax: &Syntax) -> fmt::Result {
    for (name, nodes) in &syntax.module.named_metadata {
        writeln!(out, "!{name} = !{{{}}}", list(nodes.iter(), |&node| syntax.metadata(Some(node))))?;
    }
    Ok(())
}

pub(super) fn print_nodes(out: &mut Text, syntax: &Syntax) -> fmt::Result {
    let prefix = |is_distinct| if is_distinct { "distinct " } else { "" };
    for (number, &id) in syntax.nodes.iter().enumerate() {
        match syntax.module.metadata(id) {
            Some(Metadata::Tuple { is_distinct, operands }) => {
                let operands = list(operands.iter(), |&operand| syntax.metadata(operand));
                write!(out, "!{number} = {}!{{{operands}}}", prefix(*is_distinct))?;
            }
            Some(Metadata::Debug(node)) => {
                write!(out, "!{number} = {}", prefix(node.is_distinct))?;
                print_debug_node(out, syntax, node)?;
            }
            _ => unreachable!("only nodes have numbers"),
        }
        writeln!(out)?;
    }
    Ok(())
}

fn print_debug_node(out: &mut Text, syntax: &Syntax, node: &DebugNode) -> fmt::Result {
    let layout = node.layout;
    write!(out, "!{}(", layout.name)?;
    if layout.code == EXPRESSION.code {
        print_operations(out, &node.fields)?;
    }
    let has_usual_tag = layout.code == BASIC_TYPE.code || layout.code == TEMPLATE_VALUE.code;
    let mut positions: Vec<_> = (usize::from(has_usual_tag)..layout.fields.len().min(node.fields.len())).collect();
    positions.retain(|&position| layout.fields[position].is_required || node.fields[position] != 0);
    if layout.position("name").is_some() {
        let rank = |name| FIRST_FIELDS.iter().position(|&first| first == name).unwrap_or(FIRST_FIELDS.len());
        positions.sort_by_key(|&position| rank(layout.fields[position].name));
    }
    for (index, &position) in positions.iter().enumerate() {
        write!(out, "{}{}: ", if index == 0 { "" } else { ", " }, layout.fields[position].name)?;
        print_field(out, syntax, node, position)?;
    }
    out.write_str(")")
}

fn print_field(out: &mut Text, syntax: &Syntax, node: &DebugNode, position: usize) -> fmt::Result {
    let field = node.fields[position];
    match node.layout.fields[position].holds {
        Holds::Node | Holds::Scope => write!(out, "{}", syntax.metadata(node.reference(position))),
        Holds::Text => write!(out, "\"{}\"", escaped(text_of(syntax.module, node.reference(position)).as_bytes())),
        Holds::Number => write!(out, "{}", field as i64),
        Holds::Rotated => write!(out, "{}", if field & 1 == 0 { field >> 1 } else { !(field >> 1) } as i64),
        Holds::Bool => write!(out, "{}", field != 0),
        Holds::OneOf(names) => match names.iter().find(|name| name.0 == field) {
            Some((_, name)) => out.write_str(name),
            None => write!(out, "{field}"),
        },
        Holds::Flags => {
            let mut rest = field;
            for &(bits, name) in FLAGS {
                if rest & bits == bits {
                    rest &= !bits;
                    write!(out, "DIFlag{name}{}", if rest == 0 { "" } else { " | " })?;
                }
            }
            if rest == 0 { Ok(()) } else { write!(out, "{rest}") }
        }
    }
}

fn print_operations(out: &mut Text, fields: &[u64]) -> fmt::Result {
    let mut arguments_left = 0;
    for (position, &field) in fields.iter().enumerate() {
        out.write_str(if position == 0 { "" } else { ", " })?;
        match OPERATIONS.iter().find(|operation| arguments_left == 0 && operation.0 == field) {
            Some(&(_, name, arguments)) => {
                arguments_left = arguments;
                out.write_str(name)?;
            }
            None => {
                arguments_left = arguments_left.saturating_sub(1);
                write!(out, "{field}")?;
            }
        }
    }
    Ok(())
}

/// Empty for anything but a string.
fn text_of(module: &Module, id: Option<MetadataId>) -> &str {
    match id.and_then(|id| module.metadata(id)) {
        Some(Metadata::Text(text)) => text,
        _ => "",
    }
}

/// Names the variable that a call to `llvm.dbg.value` or `llvm.dbg.declare` is about, or any other instruction's line.
pub(super) fn print_debug_comment(out: &mut Text, syntax: &Syntax, instruction: &Instruction) -> fmt::Result {
    let module = syntax.module;
    if let [.., Operand::Metadata(variable), Operand::Metadata(expression)] = instruction.operands[..] {
        let variable = module.debug_node(variable).ok_or(fmt::Error)?;
        write!(out, " ; var:\"{}\" ", text_of(module, variable.named("name")))?;
        print_debug_node(out, syntax, module.debug_node(expression).ok_or(fmt::Error)?)?;
        // Scopes in a damaged file may enclose each other.
        const MOST_SCOPES: usize = 1024;
        let scopes = std::iter::successors(Some(variable), |node| module.debug_node(node.named("scope")?));
        if let Some(function) = scopes.take(MOST_SCOPES).find(|node| node.layout.code == SUBPROGRAM.code) {
            write!(out, " func:\"{}\"", text_of(module, function.named("name")))?;
        }
    } else if let Some(location) = instruction.location.and_then(|id| module.debug_node(id))
        && let [line @ (1..), column, ..] = location.fields[..]
    {
        write!(out, " ; line:{line} col:{column}")?;
    }
    Ok(())
}
