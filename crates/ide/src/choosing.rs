//! Shows and changes how a file is compiled: as part of which shader, and in which of its variants.

use crate::files::name_of;
use crate::variants::{Choice, SHADER, target_name};
use crate::{Workspace, problem};

/// How a file is compiled, and what else it could be.
#[derive(Debug, Clone)]
pub struct Choices {
    /// A few words, for a status bar.
    pub summary: String,
    /// Each has more than one value.
    pub choices: Vec<Choice>,
}

/// What a shader compiles to.
#[derive(Debug, Clone)]
pub struct Assembly {
    /// Like a file's name.
    pub title: String,
    /// The disassembly, or the errors that there are in its place.
    pub text: String,
}

impl Workspace {
    pub fn choices(&mut self, path: &str) -> Option<Choices> {
        let context = self.context(path)?;
        let mut choices = self.project.choices(&context);
        let mut summary = context.label.clone().unwrap_or_else(|| target_name(context.options.target).into());
        if context.shader != path {
            summary = format!("{}: {summary}", name_of(&context.shader));
            let mut values: Vec<_> = self.project.includers(path).iter().map(|it| self.project.short(it)).collect();
            values.sort();
            choices.insert(0, Choice { name: SHADER.into(), value: self.project.short(&context.shader), values });
        }
        choices.retain(|choice| choice.values.len() > 1);
        Some(Choices { summary, choices })
    }

    /// Gives one of the [`Workspace::choices`] another of its values. Where the manifest's filter forbids the result,
    /// other choices change too.
    pub fn choose(&mut self, path: &str, name: &str, value: &str) -> Result<(), String> {
        let choices = self.choices(path).ok_or("this file is not a shader")?.choices;
        let Some(choice) = choices.iter().find(|choice| choice.name == name) else {
            let names: Vec<_> = choices.iter().map(|choice| choice.name.as_str()).collect();
            return Err(format!("this file has no choice of '{name}'; it has: {}", names.join(", ")));
        };
        if !choice.values.iter().any(|known| known == value) {
            return Err(format!("'{name}' cannot be '{value}'; it can be: {}", choice.values.join(", ")));
        }
        if name == SHADER {
            let shader = self.project.includers(path).into_iter().find(|shader| self.project.short(shader) == value);
            let unit = shader.and_then(|shader| self.check_reading(&shader, path));
            let unit = unit.ok_or_else(|| format!("no permutation of '{value}' includes this file"))?;
            self.adopt(path, &unit.context);
        } else if let Some(context) = self.context(path) {
            self.project.wishes.entry(context.shader.clone()).or_default().set(name, value);
            self.forget_checks(path, &context.shader);
        }
        Ok(())
    }

    /// Whether the place is in a branch that the chosen variant skips.
    pub fn is_inactive(&mut self, path: &str, offset: usize) -> bool {
        self.unit(path).is_some_and(|unit| !unit.compiles(path, offset))
    }

    /// Chooses a shader and a variant that compile the place.
    pub fn choose_for(&mut self, path: &str, offset: usize) -> Result<(), String> {
        let unit = self.unit_at(path, offset).filter(|unit| unit.compiles(path, offset));
        self.adopt(path, &unit.ok_or("no permutation was found that compiles this branch")?.context);
        Ok(())
    }

    pub fn assembly(&mut self, path: &str) -> Option<Assembly> {
        let mut context = self.context(path)?;
        context.options.listing = true;
        let output = self.compile(&context.shader, &context.options)?;
        let extension = if context.options.target == hlslc::Target::Spirv { "spvasm" } else { "ll" };
        let mut text = context.label.iter().map(|label| format!("; {label}\n")).collect::<String>();
        match output.text {
            Some(listing) => text += &listing,
            None => text.extend(problem::errors(&output).map(|error| format!("; {error}\n"))),
        }
        Some(Assembly { title: format!("{}.{extension}", name_of(&context.shader)), text })
    }

    /// Whether a manifest lists the file as a shader.
    pub fn is_listed(&mut self, path: &str) -> bool {
        self.project.is_listed(path)
    }
}
