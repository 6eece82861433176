//! Makes a generated program smaller for as long as it still shows a fault.

use std::fs;
use std::ops::Range;
use std::path::Path;

use super::generator::NEEDED;
use crate::Result;

/// Leaves the smallest program that it finds at `path`. `shows_fault` judges what is there.
pub fn shrink(mut lines: Vec<String>, path: &Path, mut shows_fault: impl FnMut() -> bool) -> Result {
    let mut try_out = |lines: &mut Vec<String>, candidate: Vec<String>| -> Result {
        fs::write(path, candidate.join("\n"))?;
        if shows_fault() {
            *lines = candidate;
        }
        Ok(())
    };
    for length in [32, 8, 1] {
        remove_lines(&mut lines, length, &mut try_out)?;
    }
    simplify_operands(&mut lines, &mut try_out)?;
    remove_lines(&mut lines, 1, &mut try_out)?;
    Ok(fs::write(path, lines.join("\n") + "\n")?)
}

/// Keeps a candidate in place of the lines, if it shows the fault.
type TryOut<'a> = &'a mut dyn FnMut(&mut Vec<String>, Vec<String>) -> Result;

fn remove_lines(lines: &mut Vec<String>, length: usize, try_out: TryOut) -> Result {
    let mut start = lines.len();
    while start > 0 {
        start = start.saturating_sub(length);
        if let Some(removed) = removable(lines, start, length) {
            let rest = [&lines[..removed.start], &lines[removed.end..]].concat();
            try_out(lines, rest)?;
        }
    }
    Ok(())
}

/// At least `length` lines from `start`, and on to where their braces balance.
fn removable(lines: &[String], start: usize, length: usize) -> Option<Range<usize>> {
    let mut depth = 0;
    for (at, line) in lines.iter().enumerate().skip(start) {
        let closes = line.matches('}').count() as isize;
        let opens = line.matches('{').count() as isize;
        if depth == 0 && (line.ends_with(NEEDED) || line.starts_with(['/', '}']) || closes > opens) {
            return (at > start).then_some(start..at);
        }
        depth += opens - closes;
        if depth == 0 && at + 1 >= start + length {
            return Some(start..at + 1);
        }
    }
    None
}

/// Replaces each `((type)operand)` with `((type)1)`, outermost first.
fn simplify_operands(lines: &mut Vec<String>, try_out: TryOut) -> Result {
    for at in 0..lines.len() {
        let mut start = 0;
        // A claim holds only for the operands that it was written with.
        while start < lines[at].len() && !lines[at].contains("claim(") {
            if let Some(operand) = cast_operand(&lines[at], start) {
                let mut candidate = lines.clone();
                candidate[at].replace_range(operand, "1");
                try_out(lines, candidate)?;
            }
            start += 1;
        }
    }
    Ok(())
}

/// Where the operand is, if a cast of more than a number starts at `start`.
fn cast_operand(line: &str, start: usize) -> Option<Range<usize>> {
    let (ty, rest) = line[start..].strip_prefix("((")?.split_once(')')?;
    if !["bool", "int", "uint", "half", "float", "double"].iter().any(|name| ty.starts_with(name)) || ty.contains('(') {
        return None;
    }
    let mut depth = 1;
    let length = rest.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    })?;
    let first = line.len() - rest.len();
    rest[..length].parse::<i64>().is_err().then_some(first..first + length)
}
