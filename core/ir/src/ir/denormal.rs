//! What a function's attributes say about denormal floats.

use super::{Module, Text};

/// The attributes that hold a mode, the one for `float` alone first.
pub(crate) const DENORMAL_ATTRIBUTES: [&str; 2] = ["denormal-fp-math-f32", "denormal-fp-math"];

/// The modes for results and for inputs in such an attribute's value, if it is valid.
pub(crate) fn denormal_modes(value: &str) -> Option<[&str; 2]> {
    let (results, inputs) = value.split_once(',').unwrap_or((value, ""));
    let modes = [results, if inputs.is_empty() { results } else { inputs }];
    let is_mode =
        |mode| matches!(mode, "" | "ieee" | "preserve-sign" | "positive-zero" | "dynamic");
    modes.into_iter().all(is_mode).then_some(modes)
}

impl Module {
    /// Whether `float` denormals become a zero of the same sign, both as inputs and as results.
    pub fn flushes_denormals(&self, attributes: Text) -> bool {
        // After LLVM 22 this reads `denormal_fpenv(ieee, float: preservesign|preservesign)`.
        if let Some(environment) = self.attribute_arguments(attributes, "denormal_fpenv") {
            let of_float = environment.rsplit("float:").next().unwrap_or_default();
            return of_float.split('|').all(|mode| mode.trim() == "preservesign");
        }
        let value =
            DENORMAL_ATTRIBUTES.iter().find_map(|key| self.string_attribute(attributes, key));
        value.and_then(denormal_modes) == Some(["preserve-sign"; 2])
    }
}
