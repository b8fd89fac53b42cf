//! The small pieces that every sentence in a report is built from.

use std::fmt::Write;

/// A name or a piece of code, between backticks. It may be the user's own text.
pub fn code(text: &str) -> String {
    format!("`{}`", escape(text, |c| c == '`' || is_invisible(c)))
}

/// The user's text as [`code`], cut short.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => code(&format!("{}…", &text[..end])),
        None => code(text),
    }
}

/// Whether a terminal or a browser would act on the character instead of showing it.
pub fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes the chosen characters as IR does in a quoted name: `\0A` for a line feed.
pub fn escape(text: &str, chosen: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if chosen(c) {
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(escaped, "\\{byte:02X}");
            }
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// `8,252`.
pub fn number(value: impl Into<u64>) -> String {
    let mut digits = value.into().to_string();
    for at in (1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 wave`, `8 waves`.
pub fn count(value: impl Into<u64>, noun: &str) -> String {
    let value = value.into();
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

pub fn bytes(value: u64) -> String {
    count(value, "byte")
}

/// A limit: whole KiB where it is that.
pub fn capacity(value: u64) -> String {
    if value.is_multiple_of(1024) { format!("{} KiB", number(value / 1024)) } else { bytes(value) }
}

/// A phrase as the start of a sentence.
pub fn capitalized(phrase: &str) -> String {
    let mut sentence = phrase.to_owned();
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}

/// `a, b and c`.
pub fn list(items: &[impl AsRef<str>]) -> String {
    list_of(items, "and")
}

pub fn list_of(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// `` `a` and `b` ``.
pub fn code_list(items: &[impl AsRef<str>]) -> String {
    list(&Vec::from_iter(items.iter().map(|item| code(item.as_ref()))))
}

/// `a, b and 7 more`, from the first `most` of `total` items.
pub fn short_list(items: impl Iterator<Item = String>, total: usize, most: usize) -> String {
    let shown = if total > most + 1 { most } else { total };
    let mut items: Vec<_> = items.take(shown).collect();
    if total > shown {
        items.push(format!("{} more", number((total - shown) as u64)));
    }
    list(&items)
}

/// `gfx90a and gfx942`, cut short if there are many.
pub fn gpu_list(gpus: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 6;
    short_list(gpus.iter().map(|gpu| gpu.as_ref().to_owned()), gpus.len(), SHOWN)
}

/// Gathers the items that have equal keys, keeping the order in which keys first appear.
/// It is for short lists, such as those of GPUs.
pub fn group<K: PartialEq, T>(items: impl IntoIterator<Item = (K, T)>) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, item) in items {
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, members)) => members.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        let written = [0u64, 999, 1000, 163_840, 1_234_567].map(number);
        assert_eq!(written, ["0", "999", "1,000", "163,840", "1,234,567"]);
    }

    #[test]
    fn a_name_cannot_leave_its_backticks_or_drive_a_terminal() {
        assert_eq!(code("é`\x1b[2J\n"), "`é\\60\\1B[2J\\0A`");
    }
}
