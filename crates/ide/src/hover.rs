//! What to show about the name under the pointer.

use std::ops::Range;

use hlslc::reflect::Reflection;
use hlslc::{Options, Target};
use hlslc_ir::SystemValue;
use hlslc_sema::{ExprKind, Item, Storage, Type};

use crate::attributes::attribute_at;
use crate::declaration::{library_documentation, library_signatures};
use crate::lexical::{Before, comment_about, word_at};
use crate::mention::{Meaning, Mention};
use crate::placement::Placement;
use crate::templates::Guess;
use crate::unit::Unit;
use crate::{Workspace, semantics, vulkan};

#[derive(Debug, Clone, Default)]
pub struct Hover {
    pub range: Range<usize>,
    /// HLSL.
    pub code: String,
    /// Markdown.
    pub documentation: Option<String>,
    /// Bindings and byte offsets, each with the API that it is for. The text is Markdown.
    pub placements: Vec<(&'static str, String)>,
    /// HLSL: what this use of a macro becomes.
    pub expansion: Option<String>,
}

impl Workspace {
    pub fn hover(&mut self, path: &str, offset: usize) -> Option<Hover> {
        let unit = self.unit_at(path, offset)?;
        let text = self.text(path)?;
        let range = word_at(&text, offset);
        if let Some(hover) = vulkan_template(&text, range.clone()) {
            return Some(hover);
        }
        let mention =
            match unit.mention_at(path, offset).map(Guess::Outside).or_else(|| unit.guess_at(path, &text, offset)) {
                Some(Guess::Outside(mention)) => mention,
                Some(Guess::Own { declaration, .. }) => {
                    return Some(Hover { range, code: text[declaration].to_owned(), ..Hover::default() });
                }
                None => {
                    return attribute(&text, range.clone())
                        .or_else(|| system_value(&text, range.clone()))
                        .or_else(|| swizzle(&unit, path, range.clone()))
                        .or_else(|| unchecked_intrinsic(&text, range));
                }
            };
        let mut hover = Hover { range, documentation: unit.documentation(mention), ..Hover::default() };
        match mention.meaning {
            Meaning::Item(item) => {
                hover.code = unit.declaration(mention.name, item);
                if Placement::concerns(&unit, item) {
                    hover.placements = self.placements(&unit, item, mention);
                }
            }
            Meaning::Macro => {
                let definition = unit.records.definitions.iter().find(|it| it.span == mention.definition)?;
                hover.code = unit.macro_declaration(definition);
                let body = unit.sources.text(definition.rest).trim();
                hover.expansion =
                    self.expansion(&unit, path, hover.range.clone()).filter(|expansion| expansion != body);
            }
            Meaning::TemplateParameter => return None,
        }
        Some(hover)
    }

    fn placements(&mut self, unit: &Unit, item: Item, mention: &Mention) -> Vec<(&'static str, String)> {
        let stated = self.project.stated_targets(&unit.context.shader);
        let mut lines = Vec::new();
        for target in stated.unwrap_or_else(|| vec![Target::Spirv, Target::Dxil]) {
            // The other target has flags and macros of its own.
            let other = if target == unit.context.options.target {
                None
            } else {
                self.project.on_target(&unit.context, target).and_then(|context| self.check(context))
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
            let build = || self.reflection(unit).filter(|_| unit.context.options.target == target);
            let found = Placement::new(unit, target, &build).map(|placement| placement.describe(item, definition));
            lines.extend(found.into_iter().flatten().map(|line| (api, line)));
        }
        lines
    }

    /// What a whole compilation says, if the shader has an entry point.
    pub(crate) fn reflection(&self, unit: &Unit) -> Option<Reflection> {
        unit.context.options.profile.stage?;
        self.compile(&unit.context.shader, &Options { describe: true, ..unit.context.options.clone() })?.interface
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

fn attribute(text: &str, range: Range<usize>) -> Option<Hover> {
    let help = attribute_at(text, range.clone())?;
    let code = if help.usage.contains("::") { format!("[[{}]]", help.usage) } else { format!("[{}]", help.usage) };
    Some(Hover { range, code, documentation: Some(help.purpose.into()), ..Hover::default() })
}

fn vulkan_template(text: &str, range: Range<usize>) -> Option<Hover> {
    let template = vulkan::TEMPLATES.iter().find(|template| *template.name == text[range.clone()])?;
    let before = Before::new(&text[..range.start]);
    let is_meant = [before.back(1), before.back(0)] == ["vk", "::"] && !before.is_in_comment_or_string;
    is_meant.then(|| Hover {
        range,
        code: template.usage(),
        documentation: Some(template.purpose.into()),
        ..Hover::default()
    })
}

/// A call that was never resolved, as in a template without instances.
fn unchecked_intrinsic(text: &str, range: Range<usize>) -> Option<Hover> {
    let name = &text[range.clone()];
    if !text[range.end..].starts_with('(') || Before::new(&text[..range.start]).is_in_comment_or_string {
        return None;
    }
    let code = library_signatures("", name).into_iter().next()?.label;
    Some(Hover { range, code, documentation: library_documentation("", name).map(str::to_owned), ..Hover::default() })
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
