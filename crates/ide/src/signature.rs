//! The ways to call what the cursor is in the arguments of.

use hlslc_preprocess::TokenKind;
use hlslc_sema::CallSite;

use crate::attributes::attribute_at;
use crate::declaration::library_documentation;
use crate::lexical::{Before, comment_about};
use crate::unit::Unit;
use crate::{Signature, Workspace};

#[derive(Debug, Clone)]
pub struct SignatureHelp {
    /// Never empty. Each comes with its documentation.
    pub signatures: Vec<(Signature, Option<String>)>,
    /// The signature that fits best.
    pub active: usize,
    /// The argument that the cursor is in.
    pub argument: usize,
}

impl Workspace {
    pub fn signature_help(&mut self, path: &str, offset: usize) -> Option<SignatureHelp> {
        let text = self.text(path)?;
        let before = Before::new(&text[..offset]);
        let mut open = before.brackets.iter().rev().take_while(|bracket| bracket.kind != TokenKind::LBrace);
        let (callee, argument) = open.find_map(|bracket| {
            Some((callee(&before, bracket.index).filter(|_| bracket.kind == TokenKind::LParen)?, bracket.commas))
        })?;
        if let Some(help) = attribute_at(&text, callee.clone()) {
            return Some(SignatureHelp {
                signatures: vec![(help.signature()?, Some(help.purpose.into()))],
                active: 0,
                argument,
            });
        }
        let unit = self.unit_at(path, offset)?;
        let (signatures, chosen) = macro_signature(&unit, &text[callee.clone()])
            .or_else(|| overloads(&unit, path, callee.start))
            .or_else(|| {
                let mut repaired = before.repairs(&text[offset..]);
                repaired.find_map(|text| {
                    overloads(&self.check_as_if(unit.context.clone(), &[(path, text.into())])?, path, callee.start)
                })
            })?;
        let takes_argument = |index: &usize| signatures[*index].0.parameters.len() > argument;
        let active = chosen.filter(takes_argument).or((0..signatures.len()).find(takes_argument)).unwrap_or(0);
        Some(SignatureHelp { signatures, active, argument })
    }
}

/// The name before the bracket at `index` and any template arguments.
fn callee(before: &Before, index: usize) -> Option<std::ops::Range<usize>> {
    let mut name = index.checked_sub(1)?;
    if before.spelling(name) == ">" {
        name = before.lexemes[..name].iter().rposition(|lexeme| lexeme.kind == TokenKind::Less)?.checked_sub(1)?;
    }
    let word = before.spelling(name);
    let is_function = !matches!(word, "if" | "for" | "while" | "switch" | "return")
        && hlslc_syntax::ScalarKeyword::decode(word).is_none();
    (before.lexemes[name].kind == TokenKind::Identifier && is_function).then(|| before.lexemes[name].range.clone())
}

/// Signatures, and the one that the call as it stands resolves to.
type Found = (Vec<(Signature, Option<String>)>, Option<usize>);

fn macro_signature(unit: &Unit, name: &str) -> Option<Found> {
    let definition = unit.records.definitions.iter().rfind(|definition| unit.name(definition.name) == name)?;
    Some((vec![(unit.macro_signature(definition)?, comment(unit, definition.span))], None))
}

fn comment(unit: &Unit, span: hlslc_source::Span) -> Option<String> {
    let found = unit.sources.resolve(span)?;
    comment_about(&unit.sources.file(found.file).text, found.range.start)
}

fn overloads(unit: &Unit, path: &str, start: usize) -> Option<Found> {
    let is_here = |call: &&CallSite| unit.written_in(call.name.span, path).is_some_and(|range| range.start == start);
    let call = unit.program.index.calls.iter().find(is_here)?;
    let resolved = unit.mention_at(path, start).map(|mention| mention.definition);
    let (mut signatures, mut chosen) = (Vec::new(), None);
    for &candidate in &call.candidates {
        let name = unit.tree[candidate].name.ident;
        let documentation = match unit.sources.is_stdlib(name.span) {
            true => library_documentation(call.object.map_or("", |it| it.kind.name()), unit.name(name.symbol))
                .map(Into::into),
            false => comment(unit, name.span),
        };
        chosen = chosen.or((resolved == Some(name.span)).then_some(signatures.len()));
        signatures.push((unit.written_signature(candidate, call.object)?, documentation));
    }
    (!signatures.is_empty()).then_some((signatures, chosen))
}
