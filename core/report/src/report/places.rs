//! Names and lines for the globals and instructions that a report points at.

use crate::report::model::Location;
use crate::report::model::Name;
use std::cell::OnceCell;

use cranelift_entity::EntityRef;

use super::debug_loc::{debug_location, location_in_header};
use super::demangle::demangle;
use super::model::{CallStep, Diagnostic, SourceLocation};
use ldscope_base::words::code;
use ldscope_ir::source::{Source, Span};
use ldscope_ir::{GlobalId, InstId, MdId, MdKind, Module};

/// A global, or one instruction of a function.
#[derive(Clone, Copy)]
pub struct Place(GlobalId, Option<InstId>);

impl From<GlobalId> for Place {
    fn from(global: GlobalId) -> Self {
        Self(global, None)
    }
}

impl From<(GlobalId, InstId)> for Place {
    fn from((function, inst): (GlobalId, InstId)) -> Self {
        Self(function, Some(inst))
    }
}

/// Ids mean the same before and after a pass, so the last module answers for all of them.
pub struct Places<'a> {
    pub module: &'a Module,
    names: Vec<OnceCell<String>>,
}

impl<'a> Places<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, names: vec![OnceCell::new(); module.globals.len()] }
    }

    pub fn symbol(&self, global: GlobalId) -> String {
        self.module.globals[global].name.plain().into_owned()
    }

    /// The name in the source language.
    pub fn name(&self, global: GlobalId) -> &str {
        self.names[global.index()]
            .get_or_init(|| demangle(&self.module.globals[global].name.plain()))
    }

    /// That name, ready for a sentence.
    pub fn code(&self, global: GlobalId) -> String {
        code(self.name(global))
    }

    pub fn line(&self, place: impl Into<Place>) -> u32 {
        self.module.source.line(self.locate(place.into()).0.start)
    }

    pub fn source(&self, place: impl Into<Place>) -> Option<SourceLocation> {
        debug_location(self.module, self.locate(place.into()).1?)
    }

    pub fn names(&self, global: GlobalId) -> Name {
        Name { symbol: self.symbol(global), display: self.name(global).to_owned() }
    }

    pub fn location(&self, place: impl Into<Place>) -> Location {
        let place = place.into();
        Location { line: self.line(place), source: self.source(place) }
    }

    /// Makes a diagnostic point at a place.
    pub fn point(&self, diagnostic: Diagnostic, place: impl Into<Place>) -> Diagnostic {
        let place = place.into();
        let position = position(&self.module.source, self.locate(place).0);
        Diagnostic { source: self.source(place), ..diagnostic.at(position) }
    }

    /// Likewise at a kernel, which the diagnostic is then about.
    pub fn point_at_kernel(&self, diagnostic: Diagnostic, kernel: GlobalId) -> Diagnostic {
        self.point(diagnostic, kernel).about(self.symbol(kernel))
    }

    pub fn position(&self, place: Place) -> (u32, u32) {
        position(&self.module.source, self.locate(place).0)
    }

    /// The line of a user's header that [`source`](Self::source) has inlined.
    pub fn in_header(&self, place: Place) -> Option<SourceLocation> {
        location_in_header(self.module, self.locate(place).1?)
    }

    /// The direct call `inst`, in `caller`, as a step of a path.
    pub fn call_step(&self, caller: GlobalId, inst: InstId, callee: GlobalId) -> CallStep {
        CallStep {
            function: self.symbol(callee),
            display_name: self.name(callee).to_owned(),
            line: self.line((caller, inst)),
            source: self.source((caller, inst)),
            indirect: false,
            omitted_before: 0,
        }
    }

    fn locate(&self, Place(global, inst): Place) -> (Span, Option<MdId>) {
        let global = &self.module.globals[global];
        match global.body().zip(inst) {
            Some((body, inst)) => (body[inst].origin.span(), body.attachment(inst, MdKind::DBG)),
            None => (global.name_span, global.attachment(MdKind::DBG)),
        }
    }
}

/// `line 12`, or ``line 12 (`blur.hip:40`)``.
pub fn place(line: u32, source: &Option<SourceLocation>) -> String {
    match source {
        Some(source) => format!("line {line} ({})", source.code()),
        None => format!("line {line}"),
    }
}

/// The line and column of the first thing that a span holds.
pub fn position(source: &Source, span: Span) -> (u32, u32) {
    let text = source.slice(span);
    let start = span.start + text.find(|c: char| !c.is_whitespace()).unwrap_or(0) as u32;
    (source.line(start), source.column(start))
}
