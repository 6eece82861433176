//! Works out what each token does, from its neighbours and the brackets around it.
//!
//! Without the declarations some cannot be told: `(a)-b` is a cast or a subtraction, and `a* b` a product or, in a
//! header that is shared with C++, a pointer. Those get [`Role::Unclear`], and keep the spaces that they have.

use std::collections::HashSet;

use hlslc_preprocess::TokenKind::{self, *};
use hlslc_syntax::ScalarKeyword;

use crate::piece::{Branches, Piece};

/// How many tokens the arguments of a template may have.
const MAX_TEMPLATE_TOKENS: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Other,
    /// A name, a literal, or a bracket that ends an operand.
    Operand,
    /// A keyword that an expression or a statement follows.
    Keyword,
    Prefix,
    Postfix,
    /// Also `=`, `?`, and the `:` of a conditional or a semantic.
    Binary,
    Unclear,
    TemplateOpen,
    TemplateClose,
    BlockOpen,
    BlockClose,
    /// The `)` after the condition of an `if`, a loop or a `switch`.
    HeaderClose,
    /// The `)` after a built-in type.
    CastClose,
    AttributeClose,
    /// `case`, `default` or an access specifier.
    Label,
    LabelColon,
    /// The `;` after a statement, or the `,` after an enumerator.
    Terminator,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bracket {
    Block,
    Enum,
    List,
    Header,
    Call,
    MacroCall,
    Group,
    Attribute,
    Subscript,
}

#[derive(Clone, Default)]
struct State {
    open: Vec<Bracket>,
    /// How many of those are calls of macros.
    macro_calls: usize,
    /// The last two tokens, the nearest first.
    previous: [Option<usize>; 2],
    is_in_label: bool,
    is_in_enum_head: bool,
}

pub(crate) fn assign(pieces: &mut [Piece]) {
    let macros: HashSet<&str> = pieces.iter().filter_map(defined_macro).collect();
    let mut state = State::default();
    let mut branches = Branches::new();
    for index in 0..pieces.len() {
        pieces[index].depth = state.open.len();
        pieces[index].is_macro_argument = state.macro_calls > 0;
        let Some(kind) = pieces[index].token() else {
            branches.follow(&pieces[index], &mut state);
            continue;
        };
        if pieces[index].role != Role::TemplateClose {
            pieces[index].role = state.role_of(kind, index, pieces, &macros);
        }
        state.previous = [Some(index), state.previous[0]];
    }
}

/// The name of a macro with parameters.
fn defined_macro<'a>(piece: &Piece<'a>) -> Option<&'a str> {
    match piece.directive()? {
        ("define", rest) => Some(rest.split_once('(')?.0),
        _ => None,
    }
}

fn is_spelled_like_macro(name: &str) -> bool {
    name.len() > 1 && !name.contains(char::is_lowercase) && name.contains(char::is_uppercase)
}

impl State {
    fn role_of(&mut self, kind: TokenKind, index: usize, pieces: &mut [Piece], macros: &HashSet<&str>) -> Role {
        let (last_text, last_role) =
            self.previous[0].map_or(("", Role::Other), |at| (pieces[at].text, pieces[at].role));
        let follows_operand = matches!(last_role, Role::Operand | Role::Postfix | Role::TemplateClose);
        match kind {
            Identifier => self.role_of_word(pieces[index].text, pieces.get(index + 1)),
            Number | String | Char => Role::Operand,
            LParen => {
                let is_macro = macros.contains(last_text) || is_spelled_like_macro(last_text);
                self.enter(match last_text {
                    "if" | "for" | "while" | "switch" => Bracket::Header,
                    _ if is_macro => Bracket::MacroCall,
                    _ if follows_operand => Bracket::Call,
                    _ => Bracket::Group,
                })
            }
            LBracket => self.enter(if follows_operand { Bracket::Subscript } else { Bracket::Attribute }),
            LBrace => self.open_brace(last_text),
            RParen | RBracket => self.close_bracket(pieces),
            RBrace => self.close_brace(),
            _ if last_text == "operator" => Role::Unclear,
            Semicolon if self.is_among_statements() => {
                (self.is_in_label, self.is_in_enum_head) = (false, false);
                Role::Terminator
            }
            Comma if self.open.last() == Some(&Bracket::Enum) => Role::Terminator,
            Colon if self.is_in_label => {
                self.is_in_label = false;
                Role::LabelColon
            }
            Less if self.previous[0].is_some_and(|at| pieces[at].is(Identifier)) && mark_template(index, pieces) => {
                Role::TemplateOpen
            }
            PlusPlus | MinusMinus if follows_operand => Role::Postfix,
            Not | Tilde | PlusPlus | MinusMinus => Role::Prefix,
            Plus | Minus | Star | Amp if !follows_operand => Role::Prefix,
            Plus | Minus if self.may_follow_cast(pieces) => Role::Unclear,
            Star | Amp | AmpAmp
                if pieces.get(index + 1).is_some_and(|next| may_be_declarator(&pieces[index], next)) =>
            {
                Role::Unclear
            }
            Ellipsis | HashHash | Hash | Unknown | UnterminatedComment => Role::Unclear,
            Semicolon | Comma | Dot | ColonColon | Arrow => Role::Other,
            _ => Role::Binary,
        }
    }

    fn role_of_word(&mut self, word: &str, next: Option<&Piece>) -> Role {
        let is_label = match word {
            "case" => true,
            "default" | "public" | "private" | "protected" => next.is_some_and(|next| next.is(Colon)),
            _ => false,
        };
        if is_label && self.is_among_statements() {
            self.is_in_label = true;
            return Role::Label;
        }
        self.is_in_enum_head |= word == "enum" && self.is_among_statements();
        match word {
            "if" | "else" | "for" | "while" | "do" | "switch" | "return" | "struct" | "template" => Role::Keyword,
            _ => Role::Operand,
        }
    }

    fn is_among_statements(&self) -> bool {
        matches!(self.open.last(), None | Some(Bracket::Block))
    }

    fn enter(&mut self, bracket: Bracket) -> Role {
        self.macro_calls += usize::from(bracket == Bracket::MacroCall);
        self.open.push(bracket);
        Role::Other
    }

    fn leave(&mut self) -> Option<Bracket> {
        let bracket = self.open.pop()?;
        self.macro_calls -= usize::from(bracket == Bracket::MacroCall);
        Some(bracket)
    }

    fn open_brace(&mut self, previous: &str) -> Role {
        if !self.is_among_statements() || matches!(previous, "=" | "return") {
            return self.enter(Bracket::List);
        }
        let is_enum = std::mem::take(&mut self.is_in_enum_head);
        self.enter(if is_enum { Bracket::Enum } else { Bracket::Block });
        Role::BlockOpen
    }

    /// Brackets that the code forgot to close end with the brace.
    fn close_brace(&mut self) -> Role {
        loop {
            match self.leave() {
                Some(Bracket::List) => return Role::Operand,
                Some(Bracket::Block | Bracket::Enum) | None => return Role::BlockClose,
                Some(_) => {}
            }
        }
    }

    fn close_bracket(&mut self, pieces: &[Piece]) -> Role {
        if matches!(self.open.last(), Some(Bracket::Block | Bracket::Enum | Bracket::List)) {
            return Role::Unclear;
        }
        match self.leave() {
            Some(Bracket::Header) => Role::HeaderClose,
            Some(Bracket::Attribute) => Role::AttributeClose,
            Some(Bracket::Group) if self.follows_bracketed_type(pieces) => Role::CastClose,
            Some(_) => Role::Operand,
            None => Role::Unclear,
        }
    }

    /// Whether the last tokens are like `(float3`.
    fn follows_bracketed_type(&self, pieces: &[Piece]) -> bool {
        let [Some(name), Some(bracket)] = self.previous else { return false };
        pieces[bracket].is(LParen) && ScalarKeyword::decode(pieces[name].text).is_some()
    }

    /// Whether the last tokens are like `(T)`, and are not the arguments of a call.
    fn may_follow_cast(&self, pieces: &[Piece]) -> bool {
        let Some(last) = self.previous[0] else { return false };
        match &pieces[..=last] {
            [.., before, open, name, close] => {
                before.role != Role::Operand && open.is(LParen) && name.is(Identifier) && close.is(RParen)
            }
            _ => false,
        }
    }
}

/// As in `T& x`, `T *x` and `(T*)`.
fn may_be_declarator(operator: &Piece, next: &Piece) -> bool {
    let is_lopsided = operator.has_space != next.has_space && !operator.starts_line() && !next.starts_line();
    is_lopsided && next.is(Identifier) || matches!(next.token(), Some(RParen | Comma | Greater | Star))
}

/// Finds the `>` that closes the `<` at `open`, if those are the brackets of a template.
///
/// `f(a < b, c > d)` has the tokens of one too. So where there is more than one name between the brackets, the `<` must
/// be written as a template's is, with no space after it.
fn mark_template(open: usize, pieces: &mut [Piece]) -> bool {
    let is_declaration = pieces[..open].last().is_some_and(|last| last.text == "template");
    let is_tight = pieces.get(open + 1).is_some_and(|next| !next.has_space);
    let mut angles = 1;
    let mut parentheses = 0;
    for (index, piece) in pieces.iter().enumerate().skip(open + 1).take(MAX_TEMPLATE_TOKENS) {
        match piece.token() {
            None | Some(Identifier | Number | ColonColon) => {}
            Some(Semicolon | LBrace | RBrace) => return false,
            Some(LParen | LBracket) => parentheses += 1,
            Some(RParen | RBracket) if parentheses > 0 => parentheses -= 1,
            _ if parentheses > 0 => {}
            Some(Less) => angles += 1,
            Some(Greater) => angles -= 1,
            // One that an outer template has claimed closes this one too.
            Some(ShiftRight) if angles > 1 || piece.role == Role::TemplateClose => angles -= 2,
            Some(Comma | Plus | Minus | Star | Slash | Not | Ellipsis) if is_tight || is_declaration => {}
            Some(Equal | AmpAmp | PipePipe | EqualEqual) if is_declaration => {}
            _ => return false,
        }
        if angles <= 0 {
            pieces[index].role = Role::TemplateClose;
            return true;
        }
    }
    false
}
