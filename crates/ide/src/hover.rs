//! What to show about the name under the pointer.

use std::ops::Range;

use hlslc::Target;
use hlslc_ir::SystemValue;
use hlslc_sema::{ExprKind, Item, Storage, Type};

use crate::declaration::library_documentation;
use crate::lexical::{comment_about, word_at};
use crate::mention::{Meaning, Mention};
use crate::placement::Placement;
use crate::unit::Unit;
use crate::{Workspace, semantics};

#[derive(Debug, Clone, Default)]
pub struct Hover {
    pub range: Range<usize>,
    /// HLSL.
    pub code: String,
    /// Markdown.
    pub documentation: Option<String>,
    /// Markdown: bindings and byte offsets, one a line.
    pub placements: Vec<String>,
}

impl Workspace {
    pub fn hover(&mut self, path: &str, offset: usize) -> Option<Hover> {
        let unit = self.unit(path)?;
        let Some(mention) = unit.mention_at(path, offset) else {
            let text = self.text(path)?;
            let range = word_at(&text, offset);
            return system_value(&text, range.clone()).or_else(|| swizzle(&unit, path, range));
        };
        let (code, placements) = match mention.meaning {
            Meaning::Item(item) => (unit.declaration(mention.name, item), self.placements(&unit, item, mention)),
            Meaning::Macro => {
                let definition = unit.records.definitions.iter().find(|it| it.span == mention.definition)?;
                (unit.macro_declaration(definition), Vec::new())
            }
            Meaning::TemplateParameter => return None,
        };
        Some(Hover {
            range: mention.written.range.clone(),
            code,
            documentation: unit.documentation(mention),
            placements,
        })
    }

    fn placements(&mut self, unit: &Unit, item: Item, mention: &Mention) -> Vec<String> {
        let targets = self.project.stated_targets(&unit.path).unwrap_or_else(|| vec![Target::Spirv, Target::Dxil]);
        let mut lines = Vec::new();
        for target in targets {
            // The other target has flags and macros of its own.
            let other = if target == unit.options.target {
                None
            } else {
                let configured = self.configurations(&unit.path).into_iter().find(|options| options.target == target);
                self.check(&unit.path, configured.unwrap_or_else(|| hlslc::Options { target, ..unit.options.clone() }))
            };
            let (unit, item, definition) = match &other {
                None => (unit, item, mention.definition),
                Some(other) => {
                    let same = unit.name_place(mention.name, mention.definition);
                    let Some(Mention { meaning: Meaning::Item(item), definition, .. }) =
                        same.and_then(|place| other.mention_at(&place.path, place.range.start))
                    else {
                        continue;
                    };
                    (other, *item, *definition)
                }
            };
            let api = if target == Target::Spirv { "Vulkan" } else { "Direct3D" };
            let options = hlslc::Options { describe: true, ..unit.options.clone() };
            let can_build = options.target == target && options.profile.stage.is_some();
            let build = || can_build.then(|| self.compile(&unit.path, &options)?.interface).flatten();
            let found =
                Placement::new(unit, item, target, &build).map(|placement| placement.describe(item, definition));
            lines.extend(found.into_iter().flatten().map(|line| format!("**{api}**: {line}")));
        }
        lines
    }
}

impl Unit {
    pub fn documentation(&self, mention: &Mention) -> Option<String> {
        let program = &self.program;
        let Some(written) =
            self.sources.resolve(mention.definition).filter(|_| !self.sources.is_stdlib(mention.definition))
        else {
            let this = match mention.meaning {
                Meaning::Item(Item::Function(id)) if program.functions[id].has_this => {
                    program.functions[id].parameters.first()
                }
                Meaning::Item(Item::Field(..)) => return None,
                _ => None,
            };
            let owner = match this.map(|&this| program.types[program.variables[this].ty]) {
                Some(Type::Object(object)) => object.kind.name(),
                _ => "",
            };
            return library_documentation(owner, self.name(mention.name)).map(str::to_owned);
        };
        // The comment above a parameter is its function's.
        let is_parameter = |id| matches!(program.variables[id].storage, Storage::Parameter(_));
        match mention.meaning {
            Meaning::Item(Item::Variable(id)) if is_parameter(id) => None,
            _ => comment_about(&self.sources.file(written.file).text, written.range.start),
        }
    }
}

fn system_value(text: &str, range: Range<usize>) -> Option<Hover> {
    let word = text[range.clone()].trim_end_matches(|character: char| character.is_ascii_digit());
    let value = SystemValue::from_name(word).filter(|_| text[..range.start].trim_end().ends_with(':'))?;
    let (ty, purpose) = semantics::describe(value);
    Some(Hover {
        range,
        code: format!("{ty} {}", value.name()),
        documentation: Some(purpose.into()),
        ..Hover::default()
    })
}

fn swizzle(unit: &Unit, path: &str, range: Range<usize>) -> Option<Hover> {
    let ends_here = |span| unit.written_in(span, path).is_some_and(|found| found.end == range.end);
    let mut swizzles = unit.program.bodies.exprs.values().filter(|expr| matches!(expr.kind, ExprKind::Swizzle(..)));
    let expr = swizzles.find(|expr| ends_here(expr.span))?;
    Some(Hover { range, code: unit.type_name(expr.ty), ..Hover::default() })
}
