//! Finds declarations from within a template that has no instance, and so has never been checked.
//!
//! Names are matched by their spelling: first with what the template itself declares, by the look of its tokens, and
//! then with what the shader declares outside functions. After a dot, the declared type of the name before it decides.

use std::ops::Range;

use hlslc_preprocess::TokenKind::{self, *};
use hlslc_sema::{Item, Type};
use hlslc_syntax::{Decl, DeclKind};

use crate::Kind;
use crate::lexical::{Lexeme, lexemes};
use crate::mention::{Meaning, Mention};
use crate::unit::{Unit, touches};

/// What a name in such a template probably stands for.
pub(crate) enum Guess<'a> {
    /// A name of the template's own, and the declaration that it ends.
    Own {
        name: Range<usize>,
        declaration: Range<usize>,
    },
    Outside(&'a Mention),
}

struct Template<'a> {
    /// Of the whole file.
    text: &'a str,
    lexemes: Vec<Lexeme>,
}

impl Unit {
    pub fn guess_at(&self, path: &str, text: &str, offset: usize) -> Option<Guess<'_>> {
        let templates =
            self.tree[self.tree.all::<Decl>()].iter().filter(|it| matches!(it.kind, DeclKind::Template { .. }));
        let ranges = templates.filter_map(|template| self.within(&self.sources.resolve(template.span)?, path));
        let range = ranges.filter(|range| range.contains(&offset)).min_by_key(|range| range.start)?;
        let moved = |lexeme: Lexeme| Lexeme {
            range: lexeme.range.start + range.start..lexeme.range.end + range.start,
            ..lexeme
        };
        let lexemes = lexemes(text.get(range.clone())?).filter(|lexeme| !lexeme.is_directive).map(moved).collect();
        let template = Template { text, lexemes };
        let at =
            template.lexemes.iter().position(|lexeme| lexeme.kind == Identifier && touches(&lexeme.range, offset))?;
        if template.kind(at.wrapping_sub(1)) == Dot && template.spelling(at.wrapping_sub(2)) != "this" {
            return self.member(&template, at).map(Guess::Outside);
        }
        let Some(declared) = template.declaration_of(at) else {
            return self.declared_outside(template.spelling(at)).map(Guess::Outside);
        };
        let name = template.lexemes[declared].range.clone();
        Some(Guess::Own { declaration: template.lexemes[template.start_of(declared)].range.start..name.end, name })
    }

    fn declarations_of(&self, name: &str) -> impl Iterator<Item = &Mention> {
        let name = self.names.get(name);
        self.mentions().iter().filter(move |mention| mention.is_declaration && Some(mention.name) == name)
    }

    fn declared_outside(&self, name: &str) -> Option<&Mention> {
        self.declarations_of(name).find(|mention| match mention.meaning {
            Meaning::Item(Item::Variable(id)) => self.program.globals.contains(&id),
            Meaning::TemplateParameter => false,
            meaning => !matches!(self.kind_of(mention.name, meaning), Kind::Field | Kind::Method),
        })
    }

    /// The field or method at `at`. Where the struct is not known, it is the only one with that name.
    fn member(&self, template: &Template, at: usize) -> Option<&Mention> {
        let is_member =
            |mention: &&Mention| matches!(self.kind_of(mention.name, mention.meaning), Kind::Field | Kind::Method);
        let members: Vec<_> = self.declarations_of(template.spelling(at)).filter(is_member).collect();
        let types = &self.program.types;
        let owner_of = |mention: &Mention| match mention.meaning {
            Meaning::Item(Item::Field(id, _)) => Some(types.structs[id].name),
            Meaning::Item(Item::Function(id)) => self.program.functions[id].owners.last().copied(),
            _ => None,
        };
        let receiver = at.checked_sub(2)?;
        let owner = match template.declaration_of(receiver) {
            Some(declared) => self.names.get(template.spelling(declared - 1)),
            None => match self.declared_outside(template.spelling(receiver)).map(|mention| mention.meaning) {
                Some(Meaning::Item(Item::Variable(id))) => match types[self.program.variables[id].ty] {
                    Type::Struct(id) => Some(types.structs[id].name),
                    _ => None,
                },
                _ => None,
            },
        };
        let only = members.first().filter(|first| members.iter().all(|other| other.definition == first.definition));
        members.iter().find(|member| owner_of(member) == owner).or(only).copied()
    }
}

impl Template<'_> {
    fn kind(&self, index: usize) -> TokenKind {
        self.lexemes.get(index).map_or(End, |lexeme| lexeme.kind)
    }

    fn spelling(&self, index: usize) -> &str {
        self.lexemes.get(index).map_or("", |lexeme| &self.text[lexeme.range.clone()])
    }

    /// The nearest one before `at` that is in scope, or else a member of the struct that is declared further down.
    fn declaration_of(&self, at: usize) -> Option<usize> {
        let is_declaration = |index: usize| self.spelling(index) == self.spelling(at) && self.is_declared(index);
        // How many blocks have been entered, going backwards. What they declare is out of scope.
        let mut depth = 0;
        // The parameters before such a block are too.
        let mut is_in_other_head = false;
        for index in (0..=at).rev() {
            match self.kind(index) {
                RBrace => depth += 1,
                LBrace if depth > 0 => {
                    depth -= 1;
                    is_in_other_head = true;
                }
                LBrace | LParen | Semicolon if depth == 0 => is_in_other_head = false,
                Identifier if depth == 0 && !is_in_other_head && is_declaration(index) => return Some(index),
                _ => {}
            }
        }
        let mut depth = 0;
        (0..self.lexemes.len()).find(|&index| {
            depth += i32::from(matches!(self.kind(index), LBrace | LParen));
            depth -= i32::from(matches!(self.kind(index), RBrace | RParen));
            index > at && depth == 1 && is_declaration(index)
        })
    }

    /// Whether the name at `index` follows a type, and is followed by what may follow a declared name.
    fn is_declared(&self, index: usize) -> bool {
        let before = index.wrapping_sub(1);
        let follows_type = match self.kind(before) {
            Identifier => !matches!(self.spelling(before), "return" | "else" | "case" | "do"),
            // A comparison has a space before its `>`.
            Greater | ShiftRight => !self.text[..self.lexemes[before].range.start].ends_with(' '),
            _ => false,
        };
        follows_type
            && matches!(
                self.kind(index + 1),
                Equal | Semicolon | Comma | RParen | LParen | LBracket | Colon | LBrace | Greater
            )
    }

    /// Where the declaration of the name at `index` starts.
    fn start_of(&self, index: usize) -> usize {
        let mut angles = 0;
        let ends_earlier = |&before: &usize| {
            angles += i32::from(self.kind(before) == Greater) + 2 * i32::from(self.kind(before) == ShiftRight);
            angles -= i32::from(self.kind(before) == Less);
            angles < 0
                || matches!(self.kind(before), Semicolon | LBrace | RBrace | LParen)
                || angles == 0 && self.kind(before) == Comma
        };
        (0..index).rev().find(ends_earlier).map_or(0, |before| before + 1)
    }
}
