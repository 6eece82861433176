//! Prints a module that was read as LLVM 3.7 assembly.
//!
//! The module may be damaged, so any step may fail: on an id that leads to nothing, on types or constants that nest
//! without end, and on a text that grows out of all proportion to the file.

mod function;
mod metadata;
mod operand;

use std::fmt::{self, Write};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::codes::attribute::ON_FUNCTION;
use crate::reader::{Form, Function, Group, Module, Operand, Variable};
use crate::types::{Type, TypeId};
use operand::{Syntax, escaped};

/// Given a callee's name and its arguments, appends the text of a comment on the call to the string, or nothing.
pub type CallComment<'a> = dyn Fn(&str, &[Operand], &mut String) + 'a;

impl Module {
    /// The module as text, from `target datalayout` to the last metadata node. `None` if it is malformed.
    pub fn to_assembly(&self, comment: &CallComment) -> Option<String> {
        const MOST_BYTES_PER_BYTE: usize = 4096;
        let printer = Printer { module: self, syntax: Syntax::new(self), groups: function_groups(self), comment };
        let mut out = Text { text: String::new(), limit: self.length.saturating_mul(MOST_BYTES_PER_BYTE) };
        printer.print(&mut out).ok()?;
        Some(out.text)
    }
}

/// A string that refuses to grow past a limit.
struct Text {
    text: String,
    limit: usize,
}

impl Write for Text {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        if self.text.len() > self.limit {
            return Err(fmt::Error);
        }
        self.text.write_str(more)
    }
}

impl Text {
    /// Prints a blank line and then `lines`, or nothing if there are none.
    fn paragraph(&mut self, lines: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        self.text.push('\n');
        let start = self.text.len();
        lines(self)?;
        if self.text.len() == start {
            self.text.pop();
        }
        Ok(())
    }
}

/// The groups of attributes that assembly refers to as `#n`: those of functions, and then those of calls.
fn function_groups(module: &Module) -> IndexMap<u64, &Group, FxBuildHasher> {
    let of_calls =
        module.instructions().filter_map(|it| if let Form::Call(list) = it.form { Some(list) } else { None });
    let lists = module.functions.iter().map(|function| function.attributes).chain(of_calls);
    lists.filter_map(|list| module.attributes.group(list, ON_FUNCTION)).map(|group| (group.id, group)).collect()
}

fn linkage_prefix(linkage: u64) -> Result<&'static str, fmt::Error> {
    Ok(match linkage {
        0 => "",
        2 => "appending ",
        3 => "internal ",
        7 => "extern_weak ",
        8 => "common ",
        9 => "private ",
        12 => "available_externally ",
        16 => "weak ",
        17 => "weak_odr ",
        18 => "linkonce ",
        19 => "linkonce_odr ",
        _ => return Err(fmt::Error),
    })
}

struct Printer<'a> {
    module: &'a Module,
    syntax: Syntax<'a>,
    groups: IndexMap<u64, &'a Group, FxBuildHasher>,
    comment: &'a CallComment<'a>,
}

impl Printer<'_> {
    fn print(&self, out: &mut Text) -> fmt::Result {
        let module = self.module;
        writeln!(out, "target datalayout = \"{}\"", module.data_layout)?;
        writeln!(out, "target triple = \"{}\"", module.triple)?;
        out.paragraph(|out| self.structures(out))?;
        out.paragraph(|out| module.variables.iter().try_for_each(|variable| self.variable(out, variable)))?;
        for function in &module.functions {
            out.paragraph(|out| self.function(out, function))?;
        }
        out.paragraph(|out| self.attribute_groups(out))?;
        out.paragraph(|out| metadata::print_lists(out, &self.syntax))?;
        out.paragraph(|out| metadata::print_nodes(out, &self.syntax))
    }

    fn structures(&self, out: &mut Text) -> fmt::Result {
        for (id, ty) in self.module.types.iter() {
            if let Type::Struct { name: Some(_), .. } = ty {
                writeln!(out, "{} = type {}", self.syntax.ty(id), self.syntax.fields(id))?;
            }
        }
        Ok(())
    }

    fn variable(&self, out: &mut Text, variable: &Variable) -> fmt::Result {
        let Type::Pointer { pointee, address_space } = self.module.types[self.syntax.type_of(variable.value)?] else {
            return Err(fmt::Error);
        };
        let is_imported = variable.initializer.is_none() && variable.linkage == 0;
        let linkage = if is_imported { "external " } else { linkage_prefix(variable.linkage)? };
        write!(out, "{} = {linkage}", self.syntax.value(variable.value))?;
        if variable.has_unnamed_address {
            out.write_str("unnamed_addr ")?;
        }
        if address_space != 0 {
            write!(out, "addrspace({address_space}) ")?;
        }
        write!(out, "{} {}", if variable.is_constant { "constant" } else { "global" }, self.syntax.ty(pointee))?;
        if let Some(initializer) = variable.initializer {
            write!(out, " {}", self.syntax.value(initializer))?;
        }
        if variable.alignment != 0 {
            write!(out, ", {}", self.syntax.operand(Operand::Alignment(variable.alignment)))?;
        }
        writeln!(out)
    }

    fn function(&self, out: &mut Text, function: &Function) -> fmt::Result {
        let list = function.attributes;
        if let Some(group) = self.module.attributes.group(list, ON_FUNCTION).filter(|it| !it.words.is_empty()) {
            writeln!(out, "; Function Attrs: {}", group.words.join(" "))?;
        }
        let signature = self.module.types[function.ty].parts();
        let keyword = if function.body.is_some() { "define " } else { "declare " };
        let convention = if function.has_fast_convention { "fastcc " } else { "" };
        write!(out, "{keyword}{}{convention}", linkage_prefix(function.linkage)?)?;
        self.result_type(out, signature[0], list)?;
        write!(out, " {}(", self.syntax.value(function.value))?;
        for (position, &ty) in signature[1..].iter().enumerate() {
            self.parameter_type(out, ty, list, position)?;
            let value = function.body.as_ref().and_then(|body| body.parameters.clone().nth(position));
            if let Some(name) = value.and_then(|value| self.module.values[value].name.as_deref()) {
                write!(out, " %{}", operand::name(name))?;
            }
        }
        self.end_parameters(out, list)?;
        if function.alignment != 0 {
            write!(out, " {}", self.syntax.operand(Operand::Alignment(function.alignment)))?;
        }
        let Some(body) = &function.body else { return writeln!(out) };
        writeln!(out, " {{")?;
        self.body(out, body)?;
        writeln!(out, "}}")
    }

    /// Here and below, `list` has the attributes of a function or a call.
    fn result_type(&self, out: &mut Text, ty: TypeId, list: u64) -> fmt::Result {
        for word in self.module.attributes.group(list, 0).into_iter().flat_map(|group| &group.words) {
            write!(out, "{word} ")?;
        }
        write!(out, "{}", self.syntax.ty(ty))
    }

    fn parameter_type(&self, out: &mut Text, ty: TypeId, list: u64, position: usize) -> fmt::Result {
        write!(out, "{}{}", if position == 0 { "" } else { ", " }, self.syntax.ty(ty))?;
        let group = self.module.attributes.group(list, position as u64 + 1);
        group.into_iter().flat_map(|group| &group.words).try_for_each(|word| write!(out, " {word}"))
    }

    fn end_parameters(&self, out: &mut Text, list: u64) -> fmt::Result {
        match self.module.attributes.group(list, ON_FUNCTION).and_then(|group| self.groups.get_index_of(&group.id)) {
            Some(number) => write!(out, ") #{number}"),
            None => out.write_str(")"),
        }
    }

    fn attribute_groups(&self, out: &mut Text) -> fmt::Result {
        for (number, group) in self.groups.values().enumerate() {
            write!(out, "attributes #{number} = {{")?;
            for word in &group.words {
                write!(out, " {word}")?;
            }
            for (key, text) in &group.strings {
                write!(out, " \"{}\"", escaped(key.as_bytes()))?;
                if !text.is_empty() {
                    write!(out, "=\"{}\"", escaped(text.as_bytes()))?;
                }
            }
            writeln!(out, " }}")?;
        }
        Ok(())
    }
}
