//! The text being written, and how far the source has been copied into it.

use crate::error::{ErrorKind, InputError, InputResult};
use crate::ir::{ConstKind, HiddenUse, Holder, Module, Origin, Step, Text, TypeId};
use crate::lexer::is_name_byte;
use crate::source::Span;
use ldscope_base::limits::MAX_OUTPUT_BYTES;

/// Where the output comes from, from some offset up to the next mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The source, from this offset on.
    Copied(u32),
    /// In place of this part of the source.
    Edited(Span, Step),
    /// New, because of this part of the source.
    Added(Span, Step),
    /// Nothing: this part of the source is left out.
    Removed(Span, Step),
}

/// A stretch of the output.
#[derive(Clone, Copy, Default)]
pub(super) struct Written {
    start: u32,
    end: u32,
}

pub(super) struct Output<'m> {
    module: &'m Module,
    source: &'m str,
    text: String,
    /// All of the source before this has been copied or replaced.
    copied: u32,
    /// Changes inside text that is otherwise copied, in order.
    patches: Vec<(Span, String, Step)>,
    marks: Option<Vec<(u32, Mark)>>,
    /// The origin of the line that is being written.
    pub current: Origin,
}

impl<'m> Output<'m> {
    pub fn new(module: &'m Module, marks: Option<Vec<(u32, Mark)>>) -> Self {
        let source = module.source.text();
        // Natively, memory that is never written costs nothing, while growing copies it all.
        let text = String::with_capacity(
            MAX_OUTPUT_BYTES.min(source.len() * if cfg!(target_arch = "wasm32") { 2 } else { 6 }),
        );
        let mut output = Self {
            module,
            source,
            text,
            copied: 0,
            patches: Vec::new(),
            marks,
            current: Origin::Source(Span::default()),
        };
        module.metadata.hidden_uses.iter().for_each(|hidden| output.blank_if_dropped(hidden));
        output.patches.sort_by_key(|patch| patch.0);
        output.patches.dedup_by_key(|patch| patch.0);
        output
    }

    /// LLVM leaves `poison` for a deleted value in a debug record, and for a deleted expression in
    /// debug info. Elsewhere it leaves `null`, and the node is no longer uniqued.
    fn blank_if_dropped(&mut self, hidden: &HiddenUse) {
        let Some(step) = hidden.dropped else { return };
        let constant = &self.module.consts[hidden.constant];
        let blank = match hidden.holder {
            Holder::Node { start, debug_info }
                if !debug_info || matches!(constant.kind, ConstKind::Global(_)) =>
            {
                self.patches.extend(start.map(|start| (Span::at(start), "distinct ".into(), step)));
                "null".into()
            }
            _ => self.module.types.spell(constant.ty) + " poison",
        };
        self.patches.push((hidden.span, blank, step));
    }

    pub fn finish(self) -> InputResult<(String, Vec<(u32, Mark)>)> {
        if self.is_full() {
            let message = format!(
                "the rewritten IR is larger than the limit of {} MiB",
                MAX_OUTPUT_BYTES >> 20
            );
            return Err(InputError::new(ErrorKind::Limit, Span::default(), message));
        }
        Ok((self.text, self.marks.unwrap_or_default()))
    }

    /// From here on nothing is repeated, so the rest adds little and ends soon.
    #[inline]
    fn is_full(&self) -> bool {
        self.text.len() > MAX_OUTPUT_BYTES
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    #[inline]
    pub fn write<const N: usize>(&mut self, parts: [&str; N]) {
        parts.into_iter().for_each(|part| self.push(part));
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) {
        self.push(itoa::Buffer::new().format(number));
    }

    /// Writes a space and the text, unless it is empty.
    pub fn word(&mut self, text: Text) {
        if !text.is_empty() {
            self.write([" ", self.module.text(text)]);
        }
    }

    /// Writes source text that may mention a removed global.
    pub fn metadata_text(&mut self, text: Text) {
        let span = text.span();
        if span.end as usize > self.source.len() {
            self.push(self.module.text(text))
        } else {
            self.copy_patched(span, false)
        }
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn ty(&mut self, ty: TypeId) {
        self.module.types.write(ty, &mut self.text);
    }

    pub fn since(&self, start: usize) -> Written {
        u32::try_from(self.text.len())
            .map_or(Written::default(), |end| Written { start: start as u32, end })
    }

    /// Writes something again. Returns false if it is empty.
    #[inline]
    pub fn repeat(&mut self, Written { start, end }: Written) -> bool {
        if !self.is_full() {
            self.text.extend_from_within(start as usize..end as usize);
        }
        start < end
    }

    /// Makes all since `start` the first of `count` equal items, separated by commas.
    pub fn repeat_as_list(&mut self, start: usize, count: usize) {
        let end = (self.text.len() - start + 2).saturating_mul(count).saturating_add(start) - 2;
        while self.text.len() < end && !self.is_full() {
            let length = (self.text.len() - start).min(end - self.text.len() - 2);
            self.text.push_str(", ");
            self.text.extend_from_within(start..start + length);
        }
    }

    #[inline]
    fn mark(&mut self, mark: Mark) {
        if let Some(marks) = &mut self.marks {
            marks.push((self.text.len() as u32, mark));
        }
    }

    pub fn has_passed(&self, offset: u32) -> bool {
        self.copied > offset
    }

    #[inline]
    pub fn copy_to(&mut self, end: u32) {
        if end > self.copied {
            let span = Span::new(self.copied, end);
            self.copied = end;
            self.mark(Mark::Copied(span.start));
            self.copy_patched(span, true);
        }
    }

    #[inline]
    fn copy_patched(&mut self, mut span: Span, mark: bool) {
        for index in self.patches_before(span.start)..self.patches_before(span.end) {
            let (patched, _, step) = self.patches[index];
            self.push_source(Span::new(span.start, patched.start));
            if mark {
                self.mark(Mark::Edited(patched, step));
            }
            if !self.patches[index].1.is_empty() {
                self.end_word();
            }
            self.text.push_str(&self.patches[index].1);
            if mark {
                self.mark(Mark::Copied(patched.end));
            }
            span.start = patched.end.min(span.end);
        }
        self.push_source(span);
    }

    #[inline]
    fn push_source(&mut self, span: Span) {
        let text = &self.source[span.range()];
        if text.bytes().next().is_some_and(is_name_byte) {
            self.end_word();
        }
        self.push(text);
    }

    /// The source needs no space beside a bracket, quote or `*`, but a word may have replaced it.
    #[inline]
    fn end_word(&mut self) {
        if self.text.bytes().next_back().is_some_and(is_name_byte) {
            self.text.push(' ');
        }
    }

    #[inline]
    fn patches_before(&self, offset: u32) -> usize {
        self.patches.partition_point(|patch| patch.0.start < offset)
    }

    pub fn copy_rest(&mut self) {
        self.copy_to(self.source.len() as u32);
    }

    /// Copies up to `offset`, less its indentation if it starts a line.
    #[inline]
    pub fn copy_to_line_of(&mut self, offset: u32) {
        let gap = &self.source.as_bytes()[self.copied.min(offset) as usize..offset as usize];
        let indent = gap.iter().rev().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
        self.copy_to(offset - indent as u32);
    }

    /// Copies up to `offset` and on to the next line, if no more than a comment is in between.
    pub fn copy_through_line(&mut self, offset: u32) {
        if offset >= self.copied {
            self.copy_to(self.end_of_blank_line(offset).unwrap_or(offset));
        }
    }

    /// Where the next line starts, if only space and a comment follow `offset` on this one.
    #[inline]
    fn end_of_blank_line(&self, offset: u32) -> Option<u32> {
        let rest = &self.source.as_bytes()[offset as usize..];
        let first =
            rest.iter().position(|&byte| byte != b' ' && byte != b'\t').unwrap_or(rest.len());
        match rest.get(first) {
            Some(b'\n') => Some(offset + first as u32 + 1),
            Some(b';') | None => {
                Some(offset + memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1) as u32)
            }
            Some(_) => None,
        }
    }

    #[inline]
    fn start_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    /// Starts a line of its own for an added item, or takes the place of one from the source.
    #[inline]
    pub fn begin(&mut self, origin: Origin, lead: &str) {
        self.current = origin;
        match origin {
            Origin::Added(cause, step) => {
                self.start_line();
                self.mark(Mark::Added(cause, step));
                self.push(lead);
            }
            Origin::Edited(span, step) => {
                self.copy_to(span.start);
                self.mark(Mark::Edited(span, step));
            }
            Origin::Source(span) => self.copy_to(span.start),
        }
        self.end_word();
    }

    #[inline]
    pub fn end(&mut self, origin: Origin) {
        if origin.is_added() {
            self.text.push('\n')
        } else {
            self.copied = self.copied.max(origin.span().end)
        }
    }

    /// Leaves out part of the source, and its line too if nothing else is on it.
    pub fn remove(&mut self, span: Span, step: Step) {
        self.copy_to_line_of(span.start);
        self.mark(Mark::Removed(span, step));
        let is_alone = self.text.is_empty() || self.text.ends_with('\n');
        self.copied = self
            .copied
            .max(self.end_of_blank_line(span.end).filter(|_| is_alone).unwrap_or(span.end));
    }

    /// Leaves out a `; preds = …` comment after the label at `label`.
    pub fn drop_predecessors_comment(&mut self, label: Span, step: Step) {
        let comment = self.source[label.end as usize..].trim_start_matches([' ', '\t']);
        if comment.starts_with("; preds") {
            self.copy_to(label.end);
            self.mark(Mark::Edited(label, step));
            self.copied = (self.source.len() - comment.len()
                + comment.find('\n').unwrap_or(comment.len())) as u32;
        }
    }

    /// Writes a later part of the source now, and leaves it out when its turn comes.
    pub fn hoist(&mut self, span: Span, step: Step) {
        let origin = Origin::Added(span, step);
        self.begin(origin, "");
        self.push(&self.source[span.range()]);
        self.end(origin);
        self.patches.insert(self.patches_before(span.start), (span, String::new(), step));
    }
}
