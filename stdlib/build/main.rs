//! Indexes the library's declarations by name.

#[path = "../src/hash.rs"]
mod hash;
mod headers;
mod reader;
mod variants;

use reader::Declaration;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs, io};

#[derive(Default)]
struct Entry {
    is_type: bool,
    documentation: String,
    declarations: Vec<String>,
}

/// By name and owner.
#[derive(Default)]
struct Index(BTreeMap<(String, String), Entry>);

impl Index {
    fn entry(&mut self, name: &str, owner: &str) -> &mut Entry {
        self.0.entry((name.into(), owner.into())).or_default()
    }

    /// The hash table. It is at most a quarter full, so that most names that are not in it meet an empty slot.
    fn slots(&self) -> Vec<(u16, u16)> {
        let size = (4 * self.0.len()).next_power_of_two();
        let mut slots = vec![(u16::MAX, 0); size];
        for (number, (name, owner)) in (0..).zip(self.0.keys()) {
            let (first, tag) = hash::of(owner, name);
            let free = (first..).find(|slot| slots[slot % size].0 == u16::MAX);
            slots[free.expect("the table has room") % size] = (number, tag);
        }
        slots
    }

    fn add(&mut self, declaration: &Declaration) {
        let owners = if declaration.owners.is_empty() { &[String::new()][..] } else { &declaration.owners };
        let name = format!("{}{}", declaration.namespace, declaration.name());
        for owner in owners {
            let texts = variants::of(&declaration.text, owner);
            if let Some(alias) = declaration.alias().filter(|_| owner.is_empty()) {
                self.entry(alias, "").declarations.extend_from_slice(&texts);
            }
            let entry = self.entry(&name, owner);
            for text in texts {
                if !entry.declarations.contains(&text) {
                    entry.declarations.push(text);
                }
            }
            if entry.documentation.is_empty() {
                entry.documentation.clone_from(&declaration.documentation);
            }
        }
        if declaration.is_type() {
            self.entry(declaration.name(), "").is_type = true;
        }
    }
}

/// All the strings in one, each once.
#[derive(Default)]
struct Text<'a> {
    joined: String,
    starts: HashMap<&'a str, usize>,
}

impl<'a> Text<'a> {
    fn run(&mut self, text: &'a str) -> String {
        let start = *self.starts.entry(text).or_insert_with(|| {
            self.joined.push_str(text);
            self.joined.len() - text.len()
        });
        format!("Run({start}, {})", start + text.len())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=hlsl");
    println!("cargo::rerun-if-changed=include");
    let mut paths = fs::read_dir("hlsl")?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let mut index = Index::default();
    for path in paths {
        reader::read(&fs::read_to_string(path)?).iter().for_each(|declaration| index.add(declaration));
    }

    // Names come first, so that a search touches few pages.
    let mut text = Text::default();
    let keys: Vec<_> = index.0.keys().map(|(name, owner)| (text.run(name), text.run(owner))).collect();
    let (mut entries, mut declarations) = (String::new(), Vec::new());
    for ((name, owner), entry) in keys.iter().zip(index.0.values()) {
        let (first, is_type, documentation) = (declarations.len(), entry.is_type, text.run(&entry.documentation));
        declarations.extend(entry.declarations.iter().map(|declaration| text.run(declaration)));
        writeln!(
            entries,
            "Entry {{ name: {name}, owner: {owner}, is_type: {is_type}, documentation: {documentation}, \
             declarations: Run({first}, {}) }},",
            declarations.len()
        )?;
    }
    let slots = index.slots();
    let tables = format!(
        "static ENTRIES: [Entry; {}] = [{entries}];\nstatic DECLARATIONS: [Run; {}] = [{}];\n\
         static SLOTS: [(u16, u16); {}] = {slots:?};\n",
        keys.len(),
        declarations.len(),
        declarations.join(","),
        slots.len()
    );
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("headers.rs"), headers::code()?)?;
    fs::write(folder.join("text.hlsl"), text.joined)?;
    Ok(fs::write(folder.join("index.rs"), tables)?)
}
