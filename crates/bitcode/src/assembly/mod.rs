//! Prints a module as LLVM 3.7 assembly.

mod function;
mod operand;

use std::fmt::{self, Write};

use crate::metadata::{Item, Metadata};
use crate::module::{AttributeSet, Attributes, Function, Linkage, Module, Value};
use crate::numbering::{Bodies, Numbers, Reachable};
use crate::types::Type;
use operand::{Syntax, escaped, list, name};

/// Given a callee and its arguments, appends the text of a comment on the call to the string, or nothing.
pub type CallComment<'a> = dyn Fn(Value, &[Value], &mut String) + 'a;

impl Module {
    /// The module as text, from `target datalayout` to the last metadata node.
    pub fn to_assembly(&self, comment: &CallComment) -> String {
        let reachable = Reachable::of(self, Bodies::Kept);
        let nodes = nodes_in_order_of_mention(self, &reachable);
        let mut syntax = Syntax {
            module: self,
            slots: Numbers::new(self.values.len(), 0, std::iter::empty()),
            nodes: Numbers::new(self.metadata.len(), 0, nodes.iter().copied()),
        };
        for function in &reachable.functions {
            syntax.number_locals(function);
        }
        let printer = Printer { module: self, reachable: &reachable, syntax: &syntax, comment };
        let mut text = String::new();
        printer.print(&mut text, &nodes).expect("a string takes any text");
        text
    }
}

/// LLVM numbers nodes depth first, from the named lists and then from instructions.
fn nodes_in_order_of_mention(module: &Module, reachable: &Reachable) -> Vec<Metadata> {
    let table = &module.metadata;
    let instructions = reachable.functions.iter().flat_map(|function| module.instructions(function.value));
    let attached = instructions.flat_map(|(instruction, _)| module.attachments(instruction)).map(|it| it.1);
    let mut pending: Vec<_> = table.named.iter().flat_map(|list| list.1.iter().copied()).chain(attached).collect();
    pending.reverse();
    let mut seen = cranelift_entity::EntitySet::new();
    let mut nodes = Vec::new();
    while let Some(id) = pending.pop() {
        if let Some(operands) = table.get(id).operands()
            && seen.insert(id)
        {
            nodes.push(id);
            pending.extend(operands.iter().rev());
        }
    }
    nodes
}

fn linkage_prefix(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::External => "",
        Linkage::Appending => "appending ",
        Linkage::Internal => "internal ",
    }
}

/// An attribute's word is its flag's name, in lower case and without underscores.
fn attribute_words(flags: Attributes) -> impl Iterator<Item = String> {
    flags.iter_names().map(|(name, _)| name.replace('_', "").to_lowercase())
}

fn attribute_group(set: &AttributeSet) -> String {
    let strings = set.strings.iter().map(|(key, text)| match &**text {
        "" => format!("\"{}\"", escaped(key)),
        text => format!("\"{}\"=\"{}\"", escaped(key), escaped(text)),
    });
    attribute_words(set.flags).chain(strings).collect::<Vec<_>>().join(" ")
}

struct Printer<'a> {
    module: &'a Module,
    reachable: &'a Reachable<'a>,
    syntax: &'a Syntax<'a>,
    comment: &'a CallComment<'a>,
}

impl Printer<'_> {
    fn print(&self, out: &mut String, nodes: &[Metadata]) -> fmt::Result {
        writeln!(out, "target datalayout = \"{}\"", self.module.data_layout)?;
        writeln!(out, "target triple = \"{}\"", self.module.triple)?;
        paragraph(out, |out| self.structures(out))?;
        paragraph(out, |out| self.variables(out))?;
        for function in &self.reachable.functions {
            paragraph(out, |out| self.function(out, function))?;
        }
        paragraph(out, |out| {
            let mut sets = self.reachable.attribute_sets.iter().enumerate();
            sets.try_for_each(|(index, set)| writeln!(out, "attributes #{index} = {{ {} }}", attribute_group(set)))
        })?;
        paragraph(out, |out| {
            let mut lists = self.module.metadata.named.iter();
            lists.try_for_each(|(name, nodes)| writeln!(out, "!{name} = {}", self.syntax.tuple(nodes)))
        })?;
        paragraph(out, |out| nodes.iter().try_for_each(|&node| self.node(out, node)))
    }

    fn structures(&self, out: &mut String) -> fmt::Result {
        for &(id, ty) in &self.reachable.types {
            if let Type::Struct { name: Some(_), fields } = ty {
                writeln!(out, "{} = type {}", self.syntax.ty(id), self.syntax.fields(fields))?;
            }
        }
        Ok(())
    }

    fn variables(&self, out: &mut String) -> fmt::Result {
        for variable in &self.reachable.variables {
            let data = variable.data;
            let linkage = if data.initializer.is_some() { linkage_prefix(data.linkage) } else { "external " };
            write!(out, "@{} = {linkage}", name(&variable.name))?;
            if data.unnamed_addr {
                out.push_str("unnamed_addr ");
            }
            if data.address_space != 0 {
                write!(out, "addrspace({}) ", data.address_space)?;
            }
            write!(
                out,
                "{} {}",
                if data.constant { "constant" } else { "global" },
                self.syntax.pointee(variable.value)
            )?;
            if let Some(initializer) = data.initializer {
                write!(out, " {}", self.syntax.value(initializer))?;
            }
            writeln!(out, "{}", operand::alignment(data.align))?;
        }
        Ok(())
    }

    fn function(&self, out: &mut String, function: &Function) -> fmt::Result {
        if !function.attributes.flags.is_empty() {
            let words: Vec<_> = attribute_words(function.attributes.flags).collect();
            writeln!(out, "; Function Attrs: {}", words.join(" "))?;
        }
        let signature = self.module.types[function.ty].parts();
        let result = self.syntax.ty(signature[0]);
        let name = name(&function.name);
        let parameters = list(&signature[1..], |&ty| self.syntax.ty(ty));
        let group = self.reachable.attribute_index(function).map_or(String::new(), |index| format!(" #{index}"));
        if function.blocks.is_empty() {
            return writeln!(out, "declare {result} @{name}({parameters}){group}");
        }
        writeln!(out, "define {}{result} @{name}({parameters}){group} {{", linkage_prefix(function.linkage))?;
        function::print_body(out, self.syntax, function, self.comment)?;
        writeln!(out, "}}")
    }

    fn node(&self, out: &mut String, node: Metadata) -> fmt::Result {
        let prefix = |is_distinct| if is_distinct { "distinct " } else { "" };
        write!(out, "{} = ", self.syntax.metadata(node))?;
        match self.module.metadata.get(node) {
            Item::Debug { schema, operands } => {
                let given = schema.fields.iter().zip(operands).filter(|field| *field.1 != Metadata::NULL);
                let fields: Vec<_> = given.map(|(name, &field)| self.debug_field(name, field)).collect();
                writeln!(out, "{}!{}({})", prefix(schema.is_distinct), schema.name, fields.join(", "))
            }
            Item::Node { distinct, operands } => writeln!(out, "{}{}", prefix(distinct), self.syntax.tuple(operands)),
            _ => unreachable!("only nodes have numbers"),
        }
    }

    fn debug_field(&self, name: &str, field: Metadata) -> String {
        match (name.strip_suffix('?'), self.module.metadata.get(field)) {
            (Some(flag), item) => format!("{flag}: {}", item != Item::Number(0)),
            (None, Item::String(text)) => format!("{name}: \"{}\"", escaped(text)),
            (None, _) => format!("{name}: {}", self.syntax.metadata(field)),
        }
    }
}

/// Prints a blank line and then `lines`, or nothing if there are none.
fn paragraph(out: &mut String, lines: impl FnOnce(&mut String) -> fmt::Result) -> fmt::Result {
    out.push('\n');
    let start = out.len();
    lines(out)?;
    if out.len() == start {
        out.pop();
    }
    Ok(())
}
