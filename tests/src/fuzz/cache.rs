//! Remembers the results of slow tools between runs, so that trying the same seeds on a new build costs little.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::Result;

/// Each line of its file is the hash of a question, a space and the answer. Several processes may share the file.
pub struct Cache {
    answers: HashMap<String, String>,
    file: File,
}

impl Cache {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        let text = fs::read_to_string(path)?;
        let answers = text.lines().filter_map(|line| line.split_once(' '));
        Ok(Self { answers: answers.map(|(key, answer)| (key.to_owned(), answer.to_owned())).collect(), file })
    }

    /// The answer, which is one line, to the question that `parts` make up.
    pub fn get(&mut self, parts: &[&[u8]], work_out: impl FnOnce() -> Result<String>) -> Result<String> {
        let key = blake3::hash(&parts.join(&0)).to_hex()[..32].to_owned();
        if let Some(answer) = self.answers.get(&key) {
            return Ok(answer.clone());
        }
        let answer = work_out()?;
        self.file.write_all(format!("{key} {answer}\n").as_bytes())?;
        self.answers.insert(key, answer.clone());
        Ok(answer)
    }
}
