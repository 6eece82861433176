//! The rules of entry points and of what they share with the application, for both targets.
//!
//! The checker has seen to the form of each declaration. What is left are the rules that need a whole interface:
//! semantics, the settings of a stage, and offsets. A mistake is refused on both targets. A rule that is a limit of
//! one API says so where it stands.

mod modes;
mod semantics;

use crate::Settings;
use crate::layout::{Layouts, Rules};
use hlslc_ir::{Module, ResourceOrigin, Storage, Target, Type};
use hlslc_source::{Code, Diagnostic, Interner, Span};

struct Validator<'a> {
    module: &'a Module,
    settings: &'a Settings,
    names: &'a Interner,
    diagnostics: &'a mut Vec<Diagnostic>,
}

pub fn check(module: &Module, settings: &Settings, names: &Interner, diagnostics: &mut Vec<Diagnostic>) {
    let mut validator = Validator { module, settings, names, diagnostics };
    for entry in &module.entry_points {
        let known = validator.diagnostics.len();
        semantics::check(&mut validator, entry);
        if validator.diagnostics.len() == known {
            modes::check(&mut validator, entry);
        }
    }
    if validator.is_direct3d() {
        validator.check_pack_offsets();
    }
}

impl Validator<'_> {
    fn is_direct3d(&self) -> bool {
        self.settings.target == Target::Dxil
    }

    fn report(&mut self, span: Span, code: Code, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(span, message).with_code(code));
    }

    fn require_model(&mut self, span: Span, what: &str, minor: u8) {
        if self.settings.profile.model.minor < minor {
            self.report(span, Code::NeedsModel, format!("'{what}' needs shader model 6.{minor} or later"));
        }
    }

    /// On Vulkan the same is checked of every struct in memory, under the rules that the options choose.
    fn check_pack_offsets(&mut self) {
        let types = &self.module.types;
        for global in self.module.globals.values() {
            if let (Storage::Resource(binding), Type::Resource(buffer)) = (&global.storage, types[global.ty])
                && matches!(binding.origin, ResourceOrigin::Block | ResourceOrigin::LooseUniforms)
                && types.members(buffer.element).iter().any(|member| member.pack_offset.is_some())
            {
                let mut layouts = Layouts::new(Target::Dxil);
                self.diagnostics.extend(layouts.overlaps(types, buffer.element, Rules::ConstantRows, self.names));
            }
        }
    }
}
