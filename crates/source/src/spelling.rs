//! Guesses what a misspelt name was meant to be.

/// The one of `known` that `wrong` is most likely a slip for. A third of its letters may differ, apart from their case.
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = wrong.to_lowercase();
    let limit = wrong.len() / 3;
    let plausible = known.into_iter().filter(|&name| name != wrong && name.len().abs_diff(wrong.len()) <= limit);
    let plausible = plausible.filter(|name| least_distance(wrong, name) <= limit);
    let scored = plausible.map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name));
    scored.filter(|&(distance, _)| distance <= limit).min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// How many letters one name has that the other lacks, wherever they stand. It takes at least that many edits, and
/// counting is far quicker than finding them.
fn least_distance(first: &str, second: &str) -> usize {
    let mut surplus = [0_isize; 32];
    for (name, step) in [(first, 1), (second, -1)] {
        for byte in name.bytes().filter(u8::is_ascii_alphabetic) {
            surplus[usize::from(byte % 32)] += step;
        }
    }
    let extra: isize = surplus.iter().filter(|&&count| count > 0).sum();
    let missing = extra - surplus.iter().sum::<isize>();
    extra.max(missing).unsigned_abs()
}
