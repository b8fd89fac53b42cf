//! The user's text, and positions in it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use ldscope_base::limits::MAX_LINES;

/// Up to this many bytes, looking along a line is quicker than a table of the whole text.
const SHORT_LINE: u32 = 1024;

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// The empty span at `offset`.
    pub fn at(offset: u32) -> Self {
        Self::new(offset, offset)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// IR text without a byte-order mark and with `\n` line ends, however it was saved.
/// Lines and columns are those that an editor shows for the original.
#[derive(Debug)]
pub struct Source {
    text: Cow<'static, str>,
    line_starts: OnceLock<Vec<u32>>,
    /// After each character that is not ASCII: the offset in bytes, and in UTF-16 units.
    wide_ends: OnceLock<Vec<(u32, u32)>>,
}

impl Source {
    pub fn new(text: impl Into<Cow<'static, str>>) -> Self {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.to_mut().remove(0);
        }
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        Self { text, line_starts: OnceLock::new(), wide_ends: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The 1-based line that holds `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// The 1-based column of `offset`, in UTF-16 units as JavaScript counts them.
    pub fn column(&self, offset: u32) -> u32 {
        let start = self.line_starts()[self.line(offset) as usize - 1];
        if offset - start <= SHORT_LINE
            && self.text.as_bytes()[start as usize..offset as usize].is_ascii()
        {
            return offset - start + 1;
        }
        self.utf16_offset(offset) - self.utf16_offset(start) + 1
    }

    /// By a table, as counting along the line would be quadratic for a module on one line.
    fn utf16_offset(&self, offset: u32) -> u32 {
        let wide_ends = self.wide_ends.get_or_init(|| {
            let mut surplus = 0;
            let wide = self.text.char_indices().filter(|(_, c)| !c.is_ascii());
            let ends = wide.map(|(at, c)| {
                surplus += c.len_utf8() - c.len_utf16();
                ((at + c.len_utf8()) as u32, (at + c.len_utf8() - surplus) as u32)
            });
            std::iter::once((0, 0)).chain(ends).collect()
        });
        let (bytes, units) = wide_ends[wide_ends.partition_point(|end| end.0 <= offset) - 1];
        units + (offset - bytes)
    }

    /// How many lines an editor shows: one more than there are line ends.
    pub(crate) fn line_count(&self) -> u32 {
        self.line_starts().len() as u32
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_line_ends =
                memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            // A text with more is refused at its first line.
            std::iter::once(0).chain(after_line_ends.take(MAX_LINES)).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_text_reads_as_clean_text() {
        assert_eq!(Source::new("\u{feff}a\r\nb\r\n").text(), "a\nb\n");
    }

    #[test]
    fn columns_count_utf16_units() {
        let source = Source::new("first\né😀x");
        let x = source.text().find('x').unwrap() as u32;
        assert_eq!((source.line(x), source.column(x)), (2, 4));
    }
}
