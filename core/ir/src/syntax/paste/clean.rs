//! Blanks out what copying has put around IR: gutters, marks, banners and other modules.
//!
//! Nothing moves. A mark becomes as many spaces and a line that is left out becomes empty, so every
//! line and column in the result is the one that the user sees.

use std::borrow::Cow;

use super::{Clutter, Gap};

/// A text on its way to being clean, and what has been done to it.
pub struct Cleaner<'a> {
    pub text: Cow<'a, str>,
    /// Each kind that was blanked, with its first line.
    pub clutter: Vec<(Clutter, u32)>,
    pub gaps: Vec<(Gap, u32)>,
}

pub const BANNER: &str = "*** IR Dump";
const BUNDLE_MARK: &str = "__CLANG_OFFLOAD_BUNDLE__";
const DIFF_HEADERS: [&str; 7] =
    ["diff -", "index ", "--- ", "+++ ", "@@ ", "new file mode ", "\\ No newline"];

impl<'a> Cleaner<'a> {
    /// From the outside in: a quoted reply can hold a fence, and that a numbered diff.
    pub fn clean(text: &'a str) -> Self {
        let mut cleaner = Self { text: text.into(), clutter: Vec::new(), gaps: Vec::new() };
        cleaner.typography();
        cleaner.blank(Clutter::QuoteMarks, |_, line| {
            line.len() - line.trim_start_matches(['>', ' ', '\t']).len()
        });
        cleaner.fence();
        cleaner.line_numbers();
        cleaner.diff();
        cleaner.leave_out(Clutter::Banner, |_, line| line.starts_with(BANNER));
        cleaner.other_modules();
        cleaner.unfinished_line();
        cleaner
    }

    /// Compilers escape all that is not ASCII, so these are foreign even inside a string.
    fn typography(&mut self) {
        let is_space = |c: char| {
            !c.is_ascii()
                && (c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}'))
        };
        self.replace(Clutter::OddSpaces, is_space, " ");
        self.replace(Clutter::CurlyQuotes, |c| matches!(c, '“' | '”'), "\"");
    }

    fn replace(&mut self, kind: Clutter, is_odd: fn(char) -> bool, plain: &str) {
        let first = self.lines().find(|(_, line)| line.contains(is_odd));
        if let Some((number, _)) = first {
            self.clutter.push((kind, number));
            self.text = self.text.replace(is_odd, plain).into();
        }
    }

    /// Only where one fenced block defines functions is it clear which is meant.
    fn fence(&mut self) {
        let (mut open, mut defines, mut blocks) = (None, false, Vec::new());
        for (number, line) in self.lines() {
            defines |= line.contains("define ");
            if line.trim_start().starts_with("```") {
                match open.take() {
                    Some(start) => blocks.extend(defines.then_some(start + 1..number)),
                    None => (open, defines) = (Some(number), false),
                }
            }
        }
        if let [block] = &blocks[..] {
            self.leave_out(Clutter::Fence, |number, _| !block.contains(&number));
        }
    }

    /// A label such as `3:` looks like a line number, so most lines must have one.
    fn line_numbers(&mut self) {
        let numbered = || self.lines().filter_map(|(at, line)| Some((at, gutter(line)?.0)));
        if numbered().count() * 2 <= self.lines().count() {
            return;
        }
        let skip = numbered().zip(numbered().skip(1)).find(|(one, next)| next.1 > one.1 + 1);
        self.gaps.extend(skip.map(|(_, (at, _))| (Gap::Lines, at)));
        self.blank(Clutter::LineNumbers, |_, line| gutter(line).map_or(0, |(_, width)| width));
    }

    /// Reads the new side of a diff, or the old one if it adds and keeps nothing.
    fn diff(&mut self) {
        let is_header = |line: &str| DIFF_HEADERS.iter().any(|start| line.starts_with(start));
        let body =
            || self.lines().map(|(_, line)| line.trim_start()).filter(|line| !is_header(line));
        if !body().any(|line| line.starts_with(['+', '-'])) {
            return;
        }
        let has_new_side = body().any(|line| !line.starts_with('-'));
        let is_later_hunk = |(_, line): &(u32, &str)| {
            let start = line.trim_start().strip_prefix("@@ -").and_then(leading_number);
            start.is_some_and(|(first, _)| first > 1)
        };
        let skip = self.lines().find(is_later_hunk);
        self.gaps.extend(skip.map(|(at, _)| (Gap::Lines, at)));
        self.blank(Clutter::DiffMarks, |_, line| match line.trim_start() {
            rest if is_header(rest) => line.len(),
            rest if rest.starts_with('+') || rest.starts_with('-') && !has_new_side => {
                line.len() - rest.len() + 1
            }
            _ => 0,
        });
        self.leave_out(Clutter::RemovedLines, |_, line| line.starts_with('-'));
    }

    /// Keeps the GPU's module. Of several, a bundle's first will do: all come from one source.
    fn other_modules(&mut self) {
        let modules = self.modules();
        let devices: Vec<_> =
            modules.iter().filter(|module| module.is_device == Some(true)).collect();
        if devices.is_empty() || devices.len() > 1 && !self.text.contains(BUNDLE_MARK) {
            return;
        }
        let module_at =
            |number| &modules[modules.partition_point(|it| it.first_line <= number) - 1];
        self.leave_out(Clutter::HostCode, |number, _| module_at(number).is_device == Some(false));
        if let Some(second) = devices.get(1) {
            self.gaps.push((Gap::OtherGpus, second.first_line));
            self.erase(|number, line| if number >= second.first_line { line.len() } else { 0 });
        }
    }

    /// A module starts wherever a header follows a definition.
    fn modules(&self) -> Vec<Part> {
        let mut modules = vec![Part { first_line: 1, is_device: None }];
        let mut in_header = true;
        for (number, line) in self.lines().filter(|(_, line)| !line.trim_start().starts_with(';')) {
            let line = line.trim_start();
            let is_header = line.starts_with("source_filename") || line.starts_with("target ");
            if is_header && !in_header {
                modules.push(Part { first_line: number, is_device: None });
            }
            in_header = is_header;
            if let (Some(triple), Some(module)) =
                (line.strip_prefix("target triple"), modules.last_mut())
            {
                module.is_device = Some(triple.contains("\"amdgcn") || triple.contains("\"amdgpu"));
            }
        }
        modules
    }

    /// The tail of a module can do without its last line, if the text ends in the middle of it.
    fn unfinished_line(&mut self) {
        let Some((last, line)) = self.lines().last() else { return };
        let (line, code) = (line.trim(), line.split(';').next().unwrap_or(line).trim());
        let is_debug_info = code.contains("= !DI") || code.contains("distinct !DI");
        let closer = if is_debug_info { ')' } else { '}' };
        let is_in_tail = code.starts_with('!') || code.starts_with("attributes #");
        if is_in_tail && !code.ends_with(closer) && !line.ends_with(closer) {
            self.gaps.push((Gap::UnfinishedLine, last));
            self.erase(|number, line| if number == last { line.len() } else { 0 });
        }
    }

    /// The lines that hold anything, with their numbers.
    fn lines(&self) -> impl Iterator<Item = (u32, &str)> {
        (1..).zip(self.text.split('\n')).filter(|(_, line)| !line.trim().is_empty())
    }

    /// `is_clutter` is given each line without its indentation.
    fn leave_out(&mut self, kind: Clutter, is_clutter: impl Fn(u32, &str) -> bool) {
        self.blank(
            kind,
            |number, line| if is_clutter(number, line.trim_start()) { line.len() } else { 0 },
        );
    }

    /// `width` gives the bytes of clutter at the start of a line.
    fn blank(&mut self, kind: Clutter, width: impl Fn(u32, &str) -> usize) {
        let is_cluttered =
            |&(number, line): &(u32, &str)| !line[..width(number, line)].trim().is_empty();
        let Some((first, _)) = self.lines().find(is_cluttered) else { return };
        self.clutter.push((kind, first));
        self.erase(width);
    }

    fn erase(&mut self, width: impl Fn(u32, &str) -> usize) {
        let mut text = String::with_capacity(self.text.len() + 1);
        for (number, line) in (1..).zip(self.text.split('\n')) {
            let (clutter, rest) = line.split_at(width(number, line));
            if !rest.is_empty() {
                text.extend(clutter.chars().map(|c| if c == '\t' { c } else { ' ' }));
            }
            text.extend([rest, "\n"]);
        }
        text.pop();
        self.text = text.into();
    }
}

/// One of the modules in a text.
struct Part {
    first_line: u32,
    /// Whether its triple is an AMD GPU's, if it has one.
    is_device: Option<bool>,
}

/// A line's number as `cat -n`, `grep -n`, `bat` or an editor writes it, and the bytes that it takes.
fn gutter(line: &str) -> Option<(u64, usize)> {
    let (number, rest) = leading_number(line.trim_start())?;
    let rest = rest
        .strip_prefix([':', '.', '-', '→'])
        .or_else(|| rest.trim_start().strip_prefix(['|', '│']))
        .unwrap_or(rest);
    Some((number, line.len() - rest.len()))
}

fn leading_number(text: &str) -> Option<(u64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number: u32 = text[..text.len() - rest.len()].parse().ok()?;
    Some((number.into(), rest))
}
