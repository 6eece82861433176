//! Cuts a file into declarations.

use std::collections::HashMap;
use std::mem::take;

pub struct Declaration {
    /// On one line, without comments.
    pub text: String,
    pub documentation: String,
    /// Empty, or ending in `::`.
    pub namespace: String,
    /// The object types that have it as a method.
    pub owners: Vec<String>,
}

impl Declaration {
    pub fn is_type(&self) -> bool {
        self.text.starts_with("struct ") || self.text.starts_with("typedef ")
    }

    pub fn name(&self) -> &str {
        let text = self.text.as_str();
        let head = text[..head_length(text)].trim_end();
        let name = head.rsplit_once(' ').map_or(head, |(_, name)| name);
        name.split_once('[').filter(|&(name, _)| name != "operator").map_or(name, |(array, _)| array)
    }

    pub fn alias(&self) -> Option<&str> {
        Some(self.text.split_once("alias(")?.1.split_once(')')?.0)
    }
}

/// How much of a declaration comes before its parameters, members or initialiser.
pub fn head_length(text: &str) -> usize {
    let mut depth = 0;
    let end = text.find(|character| {
        depth += i32::from(matches!(character, '[' | '<')) - i32::from(matches!(character, ']' | '>'));
        depth == 0 && matches!(character, '(' | '{' | '=' | ';')
    });
    end.unwrap_or_else(|| panic!("`{text}` is not a declaration"))
}

#[derive(Default)]
struct Reader {
    declarations: Vec<Declaration>,
    interfaces: HashMap<String, Vec<String>>,
    namespace: String,
    owners: Vec<String>,
    documentation: Vec<String>,
    pending: Vec<String>,
}

pub fn read(file: &str) -> Vec<Declaration> {
    let mut reader = Reader::default();
    file.lines().for_each(|line| reader.line(line.trim()));
    assert!(reader.pending.is_empty(), "unfinished: {:?}", reader.pending);
    reader.declarations
}

impl Reader {
    fn line(&mut self, line: &str) {
        if let Some(comment) = line.strip_prefix("/// ") {
            self.documentation.push(comment.into());
        } else if line == "}" && self.pending.is_empty() {
            self.namespace.clear();
            self.owners.clear();
        } else if !line.is_empty() && !line.starts_with("//") {
            self.pending.push(line.into());
            if self.finish(self.pending.join(" ")) {
                self.pending.clear();
                self.documentation.clear();
            }
        }
    }

    /// Takes `text` if it is a whole declaration or the start of a block.
    fn finish(&mut self, text: String) -> bool {
        if let Some(rest) = text.strip_prefix("namespace ") {
            self.namespace = rest.replace(" {", "::");
        } else if let Some(rest) = text.strip_prefix("interface ") {
            let Some((name, list)) = rest.strip_suffix(" {").and_then(|head| head.split_once(" : ")) else {
                return false;
            };
            let members = |owner: &str| self.interfaces.get(owner).cloned().unwrap_or_else(|| vec![owner.into()]);
            self.owners = list.split(", ").flat_map(members).collect();
            self.interfaces.insert(name.into(), self.owners.clone());
        } else if text.ends_with([';', '}']) && text.matches('{').count() == text.matches('}').count() {
            let documentation = take(&mut self.documentation).join(" ");
            let (namespace, owners) = (self.namespace.clone(), self.owners.clone());
            self.declarations.push(Declaration { text, documentation, namespace, owners });
        } else {
            return false;
        }
        true
    }
}
