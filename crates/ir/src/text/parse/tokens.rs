//! Splits the text form into words and punctuation.

use logos::Logos;
use std::str::FromStr;

/// A message that names a line.
pub type Result<T> = std::result::Result<T, String>;

#[derive(Logos)]
#[logos(skip(r"\s+|//[^\n]*", allow_greedy = true))]
enum Token {
    #[regex(r"[%@-]?[A-Za-z0-9_.]+(::[A-Za-z0-9_]+|-[0-9]+)?")]
    Word,
    #[regex(r#""([^"\\]|\\.)*""#)]
    Text,
    #[regex(r"->|[(){}\[\]<>,:;=*!]")]
    Punctuation,
}

pub struct Tokens<'a> {
    text: &'a str,
    /// Each token with its offset in the text.
    tokens: Vec<(usize, &'a str)>,
    position: usize,
}

impl<'a> Tokens<'a> {
    /// A character that belongs to no token becomes one of its own, which nothing accepts.
    pub fn new(text: &'a str) -> Self {
        let tokens = Token::lexer(text).spanned().map(|(_, span)| (span.start, &text[span])).collect();
        Self { text, tokens, position: 0 }
    }

    /// The names of all functions, in order.
    pub fn function_names(&self) -> Vec<&'a str> {
        let words: Vec<_> = self.tokens.iter().map(|&(_, word)| word).collect();
        let name = |window: &[&'a str]| match *window {
            ["function", "noinline", name] | ["function", name, "("] => Some(name),
            _ => None,
        };
        words.windows(3).filter_map(name).collect()
    }

    /// The next token, which is empty at the end of the text.
    pub fn peek(&self) -> &'a str {
        self.tokens.get(self.position).map_or("", |&(_, token)| token)
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.position += 1;
        token
    }

    pub fn eat(&mut self, expected: &str) -> bool {
        let is_next = self.peek() == expected;
        self.position += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, expected: &str) -> Result<()> {
        self.take_as(&format!("'{expected}'"), |token| (token == expected).then_some(()))
    }

    /// Takes a token that `read` has a meaning for. `what` says what that would be.
    pub fn take_as<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        read(self.take()).ok_or_else(|| self.unexpected(what))
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        self.take_as("a number", |token| token.parse().ok())
    }

    /// The message for the token that was taken last.
    pub fn unexpected(&self, what: &str) -> String {
        let (offset, token) = self.tokens.get(self.position - 1).copied().unwrap_or((self.text.len(), ""));
        let line = self.text[..offset].matches('\n').count() + 1;
        format!("line {line}: expected {what}, found '{token}'")
    }
}

/// The contents of a string as Rust's `Debug` writes it.
pub fn unquote(token: &str) -> Option<String> {
    let mut characters = token.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        text.push(match characters.next()? {
            '0' => '\0',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'u' => {
                let digits: String = characters.by_ref().skip(1).take_while(|&digit| digit != '}').collect();
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
            }
            itself => itself,
        });
    }
    Some(text)
}
