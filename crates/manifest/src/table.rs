//! TOML's values with their places, and the errors about their shapes.

use std::ops::Range;

use hlslc_source::{Diagnostic, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) type Checked<T> = Result<T, Diagnostic>;

/// The manifest is the first file of its source map, whose positions count from 1.
pub(crate) fn span_of(range: Range<usize>) -> Span {
    Span::new(range.start as u32 + 1, range.end as u32 + 1)
}

/// What `name` is probably a misspelling of.
pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let distance = |other: &str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    known.min_by_key(|other| distance(other)).filter(|other| distance(other) <= name.len().div_ceil(3))
}

/// The error for a `name` that is none of `known`.
pub(crate) fn unknown(what: &str, name: &str, span: Span, known: &[&str]) -> Diagnostic {
    let error = Diagnostic::error(span, format!("unknown {what} '{name}'"));
    match nearest(name, known.iter().copied()) {
        Some(nearest) => error.with_help(format!("did you mean '{nearest}'?")),
        None => error.with_help(format!("expected one of: {}", known.join(", "))),
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Value<'a>(&'a Spanned<DeValue<'a>>);

impl<'a> Value<'a> {
    pub fn span(self) -> Span {
        span_of(self.0.span())
    }

    pub fn raw(self) -> &'a DeValue<'a> {
        self.0.get_ref()
    }

    pub fn expected(self, what: &str) -> Diagnostic {
        Diagnostic::error(self.span(), format!("expected {what}, found {}", self.raw().type_str()))
    }

    pub fn string(self) -> Checked<&'a str> {
        self.raw().as_str().ok_or_else(|| self.expected("a string"))
    }

    pub fn boolean(self) -> Checked<bool> {
        self.raw().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// The elements of an array. Any other value stands for an array of itself.
    pub fn elements(self) -> Vec<Self> {
        self.raw().as_array().map_or_else(|| vec![self], |array| array.iter().map(Value).collect())
    }

    /// The same, where there must be at least one.
    pub fn some_elements(self) -> Checked<Vec<Self>> {
        let elements = Some(self.elements()).filter(|elements| !elements.is_empty());
        elements.ok_or_else(|| Diagnostic::error(self.span(), "this list is empty, so nothing would be compiled"))
    }

    pub fn table(self) -> Checked<Table<'a>> {
        self.raw().as_table().map(|table| Table::new(table, self.span())).ok_or_else(|| self.expected("a table"))
    }
}

pub(crate) struct Pair<'a> {
    pub key: &'a str,
    pub span: Span,
    pub value: Value<'a>,
}

pub(crate) struct Table<'a> {
    pub span: Span,
    /// In the order written.
    pub pairs: Vec<Pair<'a>>,
}

impl<'a> Table<'a> {
    pub fn new(table: &'a DeTable<'a>, span: Span) -> Self {
        let pairs = table.iter().map(|(key, value)| Pair {
            key: key.get_ref(),
            span: span_of(key.span()),
            value: Value(value),
        });
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_by_key(|pair| pair.span.start());
        Self { span, pairs }
    }

    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.pairs.iter().find(|pair| pair.key == key).map(|pair| pair.value)
    }

    /// The elements of the value at `key`; none if it is absent.
    pub fn list(&self, key: &str) -> Vec<Value<'a>> {
        self.get(key).map(Value::elements).unwrap_or_default()
    }

    /// An error for each key that is not `known`.
    pub fn strangers(&self, known: &[&str]) -> Vec<Diagnostic> {
        let strangers = self.pairs.iter().filter(|pair| !known.contains(&pair.key));
        strangers.map(|pair| unknown("key", pair.key, pair.span, known)).collect()
    }
}
