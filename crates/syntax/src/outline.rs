//! Splits a file into its top-level declarations without parsing them.
//!
//! Brackets and a few keywords show where a declaration ends. That is a hundred times cheaper than parsing and checking
//! it, so a caller can leave out declarations that it does not need. Four plain shapes are recognised exactly, each
//! with the names that it declares:
//!
//! ```hlsl
//! float3 shade(Light light) { .. }       // a function, or a prototype, or a template of one
//! struct Light : Base { .. };            // a struct, or a template of one; its methods are outlined too
//! static const float2 JITTER = { 1, 2 }; // a constant whose initialiser can have no effect
//! enum Mode { FAST, FINE };              // an enum
//! ```
//!
//! Anything else, valid or not, is an item of another kind that reaches to the next `;` or to the end of its body.

use std::ops::Range;

use hlslc_preprocess::{Token, TokenKind};
use hlslc_source::{Interner, Symbol, kw};

use crate::ScalarKeyword;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ItemKind {
    /// `is_marked` if it has an attribute, a semantic or `export`, by which a library may offer it.
    Function {
        name: Symbol,
        is_marked: bool,
    },
    Struct(Symbol),
    Constant(Symbol),
    /// The definition of an enum, and of no variable.
    Enum,
    /// The head of a namespace or a `cbuffer`, with its `{`.
    Open,
    /// The `}` of one.
    Close,
    UsingNamespace,
    /// Variables or aliases.
    Variables,
    Other,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub tokens: Range<usize>,
    /// Where the `{` of a function's or a struct's body is. Without a body, it is the end of `tokens`.
    pub body: usize,
    /// How many of the next items are methods of this struct.
    pub methods: usize,
}

impl Item {
    /// Every name that the item may declare, and perhaps some more.
    #[inline]
    pub fn declared_names(&self, tokens: &[Token], mut found: impl FnMut(Symbol)) {
        use TokenKind::*;
        if let ItemKind::Function { name, .. } | ItemKind::Struct(name) | ItemKind::Constant(name) = self.kind {
            return found(name);
        }
        if self.kind == ItemKind::Enum {
            for pair in tokens[self.tokens.clone()].windows(2) {
                let starts_name = matches!(pair[0].kind, LBrace | Comma) || is_record_keyword(pair[0].symbol);
                if starts_name && is_name(&pair[1]) {
                    found(pair[1].symbol);
                }
            }
            return;
        }
        let mut in_initializer = false;
        for at in self.tokens.start..self.body {
            let before = tokens[at.saturating_sub(1)];
            let is_declared = match (tokens[at].kind, tokens[at + 1].kind) {
                (Equal | Comma | Semicolon | RBrace, _) => {
                    in_initializer = tokens[at].kind == Equal;
                    false
                }
                (Identifier, Semicolon | Comma | Equal | Colon | LBracket | LBrace | RBrace | LParen) => true,
                // These are `float x < annotations >` and `float (x)`.
                (Identifier, Less) => at > self.tokens.start && (is_name(&before) || before.kind == Greater),
                (Identifier, RParen) => before.kind == LParen && !tokens[at.saturating_sub(2)].is(kw::Register),
                _ => false,
            };
            if is_declared && !in_initializer && is_name(&tokens[at]) {
                found(tokens[at].symbol);
            }
        }
    }
}

/// The items in a `range` of a file's tokens, in order. `None` if its brackets do not match, or it ends within an item.
pub fn outline(tokens: &[Token], range: Range<usize>, names: &Interner) -> Option<Vec<Item>> {
    let mut outliner = Outliner { tokens, names, items: Vec::with_capacity(range.len() / 24) };
    let mut open_scopes = 0usize;
    let mut at = range.start;
    while at < range.end {
        let item = outliner.push_item(at)?;
        at = item.tokens.end;
        match item.kind {
            ItemKind::Open => open_scopes += 1,
            ItemKind::Close => open_scopes = open_scopes.checked_sub(1)?,
            _ => {}
        }
    }
    (open_scopes == 0 && at == range.end).then_some(outliner.items)
}

struct Outliner<'a> {
    /// The last is [`TokenKind::End`].
    tokens: &'a [Token],
    names: &'a Interner,
    items: Vec<Item>,
}

impl Outliner<'_> {
    fn kind(&self, at: usize) -> TokenKind {
        self.tokens.get(at).map_or(TokenKind::End, |token| token.kind)
    }

    /// Adds the item at `start`, and after a struct its methods.
    fn push_item(&mut self, start: usize) -> Option<&Item> {
        let index = self.items.len();
        self.items.push(Item { kind: ItemKind::Other, tokens: start..start, body: start, methods: 0 });
        self.items[index] = match self.structure(start) {
            Some(structure) => structure,
            None => {
                self.items.truncate(index + 1);
                self.item(start)?
            }
        };
        Some(&self.items[index])
    }

    /// `struct S : Base { .. };` or `struct S;`, if that is what starts here. Its methods are added to the items.
    fn structure(&mut self, start: usize) -> Option<Item> {
        use TokenKind::*;
        let head = self.after_prefix(start)?;
        let [keyword, name, next, ..] = &self.tokens[head..] else { return None };
        if !matches!(keyword.symbol, kw::Struct | kw::Class) || !is_name(name) {
            return None;
        }
        let kind = ItemKind::Struct(name.symbol);
        if next.kind == Semicolon {
            return Some(Item { kind, tokens: start..head + 3, body: head + 3, methods: 0 });
        }
        let body = self.skip_until(head + 2, &[LBrace, Semicolon])?;
        if !matches!(next.kind, LBrace | Colon | Less) || self.kind(body) != LBrace {
            return None;
        }
        let first_method = self.items.len();
        let mut at = body + 1;
        while self.kind(at) != RBrace {
            // Most members are as plain as `float x;`.
            if let [Token { kind: Identifier, .. }, Token { kind: Identifier, .. }, Token { kind: Semicolon, .. }, ..] =
                self.tokens[at..]
            {
                at += 3;
                continue;
            }
            let member = self.item(at)?;
            at = member.tokens.end;
            let has_body = member.body < at;
            match member.kind {
                // A prototype stays, since a definition outside the struct needs it.
                ItemKind::Function { is_marked: false, .. } if has_body => self.items.push(member),
                ItemKind::Variables | ItemKind::Other
                    if !has_body && self.initializes_with_effects(member.tokens.clone()) =>
                {
                    return None;
                }
                ItemKind::Open => return None,
                _ => {}
            }
        }
        let methods = self.items.len() - first_method;
        (self.kind(at + 1) == Semicolon).then_some(Item { kind, tokens: start..at + 2, body, methods })
    }

    /// Any item but a struct.
    fn item(&self, start: usize) -> Option<Item> {
        use TokenKind::*;
        let item = |kind, body, end| Some(Item { kind, tokens: start..end, body, methods: 0 });
        if self.kind(start) == RBrace {
            return item(ItemKind::Close, start + 1, start + 1);
        }
        let head = self.after_prefix(start)?;
        let first = self.tokens[head].symbol;
        // The words of a type come next, and then the declared name.
        let is_word = |token: &Token| {
            matches!(token.kind, Identifier | ColonColon | Less | Greater | ShiftRight | Number | Comma)
                && !token.is(kw::Operator)
        };
        let stop = head + self.tokens[head..].iter().position(|token| !is_word(token))?;
        if matches!(first, kw::Namespace | kw::Cbuffer | kw::Tbuffer) {
            let open = self.skip_until(stop, &[LBrace, Semicolon])?;
            if self.kind(open) == LBrace {
                return item(ItemKind::Open, open + 1, open + 1);
            }
        }
        let is_record = self.tokens[head..stop].iter().any(|token| is_record_keyword(token.symbol));
        if !is_record && (self.kind(stop) == LParen || self.tokens[stop].is(kw::Operator)) {
            let last = self.skip_until(stop, &[LBrace, Semicolon])?;
            let is_initializer = self.kind(last) == LBrace && self.kind(last - 1) == Equal;
            if !is_initializer {
                let end = if self.kind(last) == LBrace { self.after_group(last)? } else { last + 1 };
                let body = if self.kind(last) == LBrace { last } else { end };
                return item(self.function(start, head..stop, last).unwrap_or(ItemKind::Other), body, end);
            }
        }
        let end = self.skip_until(stop, &[Semicolon])? + 1;
        let kind = match first {
            kw::Using if self.tokens[head + 1].is(kw::Namespace) => ItemKind::UsingNamespace,
            kw::Enum if head == start && self.is_plain_enum(head..stop, end) => ItemKind::Enum,
            _ if is_record || self.tokens[start..head].iter().any(|token| token.is(kw::Template)) => ItemKind::Other,
            kw::Static if head == start => self.constant(head..stop, end).unwrap_or(ItemKind::Variables),
            _ => ItemKind::Variables,
        };
        item(kind, end, end)
    }

    /// Whether `words : Type { .. };`, which ends at `end`, is all that there is.
    fn is_plain_enum(&self, words: Range<usize>, end: usize) -> bool {
        use TokenKind::*;
        let is_word = |at: usize| self.kind(at) == Identifier;
        let has_type = self.kind(words.end) == Colon && is_word(words.end + 1);
        let open = if has_type { words.end + 2 } else { words.end };
        words.into_iter().all(is_word) && self.kind(open) == LBrace && self.after_group(open) == Some(end - 1)
    }

    /// Passes attributes and the heads of templates.
    fn after_prefix(&self, mut at: usize) -> Option<usize> {
        loop {
            if self.kind(at) == TokenKind::LBracket {
                at = self.after_group(at)?;
            } else if self.tokens[at].is(kw::Template) {
                at = self.after_angles(at + 1).unwrap_or(at + 1);
            } else {
                return Some(at);
            }
        }
    }

    /// The kind of `words(..) : SEMANTIC`, up to the `{` or `;` at `last`, if it is a plain function.
    fn function(&self, start: usize, words: Range<usize>, last: usize) -> Option<ItemKind> {
        use TokenKind::*;
        // A definition outside its struct or namespace goes by its last name, unless it belongs to a template.
        let mut unqualified = words.clone();
        while words.start == start && unqualified.len() > 3 && self.kind(unqualified.end - 2) == ColonColon {
            unqualified.end -= 2;
        }
        self.name_after_type(unqualified).filter(|_| self.kind(words.end) == LParen)?;
        let name = Some(&self.tokens[words.end - 1]).filter(|token| is_name(token))?.symbol;
        let after = self.after_group(words.end)?;
        // `const T (x);` declares a variable, and `template void f(int);` is an instantiation.
        let is_doubtful = after == words.end + 3 && is_name(&self.tokens[words.end + 1])
            || words.start > start && self.tokens[words.start - 1].is(kw::Template);
        let rest = &self.tokens[after..last];
        let has_semantic = matches!(rest, [colon, _] if colon.kind == Colon);
        let is_plain = rest.is_empty() || has_semantic || matches!(rest, [word] if word.is(kw::Const));
        let is_marked = has_semantic
            || self.tokens[start..words.end].iter().any(|token| token.kind == LBracket || token.is(kw::Export));
        (is_plain && !is_doubtful).then_some(ItemKind::Function { name, is_marked })
    }

    /// Whether a member may hold a static whose initialiser has an effect, which would run at start-up.
    fn initializes_with_effects(&self, member: Range<usize>) -> bool {
        let tokens = &self.tokens[member.clone()];
        let initializer = tokens.iter().position(|token| token.kind == TokenKind::Equal);
        initializer.is_some_and(|equal| {
            tokens.iter().any(|token| token.is(kw::Static))
                && self.may_have_effects(member.start + equal + 1..member.end)
        })
    }

    /// The kind of `static words[..] = ..;` if it declares one name and has no effect.
    fn constant(&self, words: Range<usize>, end: usize) -> Option<ItemKind> {
        use TokenKind::*;
        let name = self.name_after_type(words.clone())?;
        let mut at = words.end;
        while self.kind(at) == LBracket && self.kind(at + 1) != LBracket {
            at = self.after_group(at)?;
        }
        let is_plain = self.tokens[words].iter().all(|token| token.kind != Comma)
            && self.kind(at) == Equal
            && self.skip_until(at, &[Comma, Semicolon])? + 1 == end;
        (is_plain && !self.may_have_effects(at + 1..end)).then_some(ItemKind::Constant(name))
    }

    /// Whether an expression assigns, or calls anything but the constructor of a number.
    fn may_have_effects(&self, expression: Range<usize>) -> bool {
        use TokenKind::*;
        expression.into_iter().any(|at| match self.kind(at) {
            Identifier if self.kind(at + 1) == LParen => {
                let word = self.tokens[at].symbol;
                word != kw::Sizeof && ScalarKeyword::decode(self.names.name(word)).is_none()
            }
            Greater | ShiftRight | RParen => self.kind(at + 1) == LParen,
            Equal | PlusPlus | MinusMinus | PlusEqual | MinusEqual | StarEqual | SlashEqual | PercentEqual
            | AmpEqual | PipeEqual | CaretEqual | ShiftLeftEqual | ShiftRightEqual => true,
            _ => false,
        })
    }

    /// The last of `words`, if that is a name without a qualifier and a type comes before it.
    fn name_after_type(&self, words: Range<usize>) -> Option<Symbol> {
        let [.., before, name] = &self.tokens[words.clone()] else { return None };
        let is_alias = self.tokens[words].iter().any(|token| token.is(kw::Typedef) || token.is(kw::Using));
        let follows_type = matches!(before.kind, TokenKind::Identifier | TokenKind::Greater | TokenKind::ShiftRight);
        (is_name(name) && follows_type && !is_alias).then_some(name.symbol)
    }

    /// The first token of one of `kinds` from `at` on, outside brackets.
    fn skip_until(&self, mut at: usize, kinds: &[TokenKind]) -> Option<usize> {
        use TokenKind::*;
        loop {
            at = match self.kind(at) {
                kind if kinds.contains(&kind) => return Some(at),
                LParen | LBracket | LBrace => self.after_group(at)?,
                RParen | RBracket | RBrace | End => return None,
                _ => at + 1,
            };
        }
    }

    /// The token after the bracket that closes the one at `open`.
    fn after_group(&self, open: usize) -> Option<usize> {
        let opening = self.kind(open);
        let closing = match opening {
            TokenKind::LParen => TokenKind::RParen,
            TokenKind::LBracket => TokenKind::RBracket,
            _ => TokenKind::RBrace,
        };
        let mut rest = self.tokens[open..].iter();
        let mut depth = 0;
        loop {
            let bracket = rest.find(|token| token.kind == opening || token.kind == closing)?;
            depth += if bracket.kind == opening { 1 } else { -1 };
            if depth == 0 {
                return Some(self.tokens.len() - rest.len());
            }
        }
    }

    /// The token after `<..>` at `at`.
    fn after_angles(&self, mut at: usize) -> Option<usize> {
        use TokenKind::*;
        let mut depth = 0;
        while depth > 0 || self.kind(at) == Less && self.tokens[at - 1].is(kw::Template) {
            at = self.skip_until(at, &[Less, Greater, ShiftRight, LBrace, Semicolon])?;
            depth += match self.kind(at) {
                Less => 1,
                Greater => -1,
                ShiftRight => -2,
                _ => return None,
            };
            at += 1;
        }
        Some(at)
    }
}

fn is_name(token: &Token) -> bool {
    token.kind == TokenKind::Identifier && !token.symbol.is_keyword()
}

fn is_record_keyword(word: Symbol) -> bool {
    matches!(word, kw::Struct | kw::Class | kw::Interface | kw::Enum | kw::Union)
}
