//! Rules that say which files a compilation read, in the form that Make, Ninja and CMake all take.

/// `files` starts with the main file. With `has_phony_headers`, Make does not fail when a header is deleted.
pub fn make_rule(target: &str, files: &[&str], has_phony_headers: bool) -> Result<String, String> {
    if let Some(path) = files.iter().chain([&target]).find(|path| path.contains(['\n', '\r'])) {
        return Err(format!("a make rule cannot name {path:?}, which has a line break"));
    }
    let files: Vec<_> = files.iter().map(|path| escape(path)).collect();
    let headers = files.iter().skip(1).filter(|_| has_phony_headers);
    let phony: String = headers.map(|header| format!("\n{header}:\n")).collect();
    Ok(format!("{}: {}\n{phony}", escape(target), files.join(" \\\n ")))
}

fn escape(path: &str) -> String {
    let mut text = String::with_capacity(path.len());
    for (index, character) in path.char_indices() {
        let is_drive = index == 1 && path[index + character.len_utf8()..].starts_with(['/', '\\']);
        match character {
            // Backslashes stand for themselves, except before a blank.
            ' ' | '\t' => text.extend(path[..index].chars().rev().take_while(|&it| it == '\\').chain(['\\'])),
            '#' => text.push('\\'),
            ':' if !is_drive => text.push('\\'),
            '$' => text.push('$'),
            _ => {}
        }
        text.push(character);
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn awkward_paths_are_escaped() {
        let rule = super::make_rule(r"C:\out\a b.spv", &["#1$.hlsl", r"odd\ x:y.h"], true).unwrap();
        assert_eq!(rule, "C:\\out\\a\\ b.spv: \\#1$$.hlsl \\\n odd\\\\\\ x\\:y.h\n\nodd\\\\\\ x\\:y.h:\n");
        assert!(super::make_rule("a\nb", &[], false).is_err());
    }
}
