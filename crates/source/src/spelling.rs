//! Guesses what a misspelt name was meant to be.

/// The one of `known` that `wrong` is most likely a slip for. A third of its letters may differ, apart from their case.
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = wrong.to_lowercase();
    let limit = wrong.len() / 3;
    let plausible = known.into_iter().filter(|&name| name != wrong && name.len().abs_diff(wrong.len()) <= limit);
    let scored = plausible.map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name));
    scored.filter(|&(distance, _)| distance <= limit).min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}
