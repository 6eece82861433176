//! Values that stand for other values, until their uses have been replaced.

use cranelift_entity::SecondaryMap;
use hlslc_ir::{Function, InstId, Value};

#[derive(Default)]
pub struct Replacements {
    targets: SecondaryMap<InstId, Option<Value>>,
}

impl Replacements {
    pub fn add(&mut self, inst: InstId, value: Value) {
        self.targets[inst] = Some(value);
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(other) = value.as_inst().and_then(|inst| self.targets[inst]) {
            value = other;
        }
        value
    }

    /// Replaces every use of an alias.
    pub fn apply(&self, function: &mut Function) {
        if !self.targets.is_empty() {
            function.replace_uses(|value| self.resolve(value));
        }
    }
}
