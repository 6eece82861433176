//! Reads the head of a function of the standard library, whose notation is in `stdlib/README.md`.

pub struct Parameter {
    pub ty: String,
    pub name: String,
    /// Whether it is `out` or `inout`.
    pub is_written: bool,
}

pub struct Signature {
    /// Empty unless it is a method.
    pub owner: String,
    pub name: String,
    /// The class and name of each template parameter.
    pub generics: Vec<(String, String)>,
    pub result: String,
    pub parameters: Vec<Parameter>,
}

impl Signature {
    /// None for a type or a constant.
    pub fn read(owner: &str, name: &str, declaration: &str) -> Option<Self> {
        let text = hlslc_stdlib::head(declaration);
        let (head, rest) = text.split_once('(').filter(|(head, _)| !head.contains(['=', '{']))?;
        let (generics, head) = match head.trim().strip_prefix("template <") {
            Some(template) => template.split_once('>')?,
            None => ("", head),
        };
        let generics = split_list(generics)
            .map(|generic| generic.split_once(' ').map(|(class, name)| (class.into(), name.into())));
        let parameters = split_list(rest.split_once(')')?.0).map(|parameter| {
            let (ty, name) = parameter.rsplit_once(char::is_whitespace)?;
            let written = ty.strip_prefix("out ").or(ty.strip_prefix("inout "));
            Some(Parameter {
                ty: written.unwrap_or(ty).trim().into(),
                name: name.into(),
                is_written: written.is_some(),
            })
        });
        Some(Self {
            owner: owner.into(),
            name: name.into(),
            generics: generics.collect::<Option<_>>().expect("a template parameter has a class and a name"),
            result: head.trim().rsplit_once(char::is_whitespace)?.0.trim().into(),
            parameters: parameters.collect::<Option<_>>().expect("a parameter has a type and a name"),
        })
    }
}

/// Splits at the commas that are outside angle brackets.
fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let items = list.split(move |letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        letter == ',' && depth == 0
    });
    items.map(str::trim).filter(|item| !item.is_empty())
}
