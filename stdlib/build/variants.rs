//! Spells out the overloads that one declaration stands for.

use crate::reader::head_length;

const OPTIONAL: &str = "[[optional]] ";

/// The declarations that `text` gives to `owner`, which is empty unless it is a method.
pub fn of(text: &str, owner: &str) -> Vec<String> {
    let is_absent = |name: &str| match name {
        "sampler" => owner.starts_with("vk::SampledTexture"),
        "offset" => owner.to_lowercase().contains("cube"),
        _ => false,
    };
    substitutions(text).iter().flat_map(|text| overloads(text, is_absent)).collect()
}

/// `[[for(T, a, b)]]` at the start repeats a declaration with each word in place of `T`.
fn substitutions(text: &str) -> Vec<String> {
    let Some((list, rest)) = text.strip_prefix("[[for(").and_then(|text| text.split_once(")]] ")) else {
        return vec![text.into()];
    };
    let (variable, words) = list.split_once(", ").expect("`for` has a variable and words");
    let is_boundary = |character: char| !character.is_alphanumeric() && character != '_';
    let substitute = |word| {
        let piece = |piece: &str| match piece.trim_end_matches(is_boundary) == variable {
            true => piece.replace(variable, word),
            false => piece.into(),
        };
        rest.split_inclusive(is_boundary).map(piece).collect()
    };
    words.split(", ").map(substitute).collect()
}

/// One overload for each number of optional parameters. A parameter that is left out is also left out of the
/// lists in the attributes and in the body.
fn overloads(text: &str, is_absent: impl Fn(&str) -> bool) -> Vec<String> {
    let (head, rest) = text.split_at(head_length(text));
    let Some((list, tail)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) else {
        return vec![text.into()];
    };
    let parameters = split_parameters(list);
    let required = parameters.iter().take_while(|parameter| !parameter.starts_with(OPTIONAL)).count();
    let overload = |count: usize| {
        let mut kept = Vec::new();
        let mut around = [head, tail].map(str::to_owned);
        for (position, parameter) in parameters.iter().enumerate() {
            let name = parameter.rsplit_once(' ').expect("parameters have names").1;
            if position < count && !is_absent(name) {
                kept.push(parameter.trim_start_matches(OPTIONAL));
            } else {
                for end in [',', ')', '"'] {
                    around = around.map(|text| text.replace(&format!(", {name}{end}"), &end.to_string()));
                }
            }
        }
        let [head, tail] = around;
        format!("{head}({}){tail}", kept.join(", "))
    };
    (required..=parameters.len()).map(overload).collect()
}

fn split_parameters(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        depth == 0 && character == ','
    };
    list.split(is_separator).map(str::trim).filter(|parameter| !parameter.is_empty()).collect()
}
