//! Variables and function headers.

use super::Printer;
use crate::ir::{Global, GlobalKind};

impl Printer<'_> {
    pub(super) fn global(&mut self, global: &Global) {
        match &global.kind {
            GlobalKind::Variable(variable) => {
                self.out.write([
                    "@",
                    &global.name.spelling(),
                    " = ",
                    self.module.text(variable.head),
                    " ",
                ]);
                self.ty(global.value_ty);
                if let Some(initializer) = variable.initializer {
                    self.out.push(" ");
                    self.constant(initializer);
                }
                for &property in &variable.properties {
                    self.out.write([", ", self.module.text(property)]);
                }
                if let Some(align) = variable.align {
                    self.align(align);
                }
                self.attachments(&global.attachments, ", !");
                self.out.word(variable.attrs);
            }
            GlobalKind::Function(function) => {
                self.out.push(self.module.text(function.head));
                self.out.word(function.attrs);
                self.out.word(function.tail);
                // A declaration's attachments are part of its head.
                if function.body.is_some() {
                    self.attachments(&global.attachments, " !");
                }
            }
            GlobalKind::Alias(_) | GlobalKind::Undeclared => unreachable!("no pass changes these"),
        }
    }
}
