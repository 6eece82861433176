//! What each code and warning group means, from the page that people read too.

const PAGE: &str = include_str!("../errors.md");

#[derive(Debug, Clone, Copy)]
pub struct Explanation {
    /// An error's code, or a warning's group.
    pub code: &'static str,
    pub title: &'static str,
    /// Markdown with two blocks of HLSL: an example of the mistake, and its fix.
    pub text: &'static str,
}

pub fn explanations() -> impl Iterator<Item = Explanation> {
    PAGE.split("\n## ").skip(1).filter_map(|section| {
        let (heading, text) = section.split_once('\n')?;
        let (code, title) = heading.trim_end().split_once(": ")?;
        Some(Explanation { code, title, text: text.trim() })
    })
}
