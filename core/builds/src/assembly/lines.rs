//! The lines of assembly without their comments.

use std::borrow::Cow;

use ldscope_isa::without_comment;

/// A line's number, from 1, and its code with any indentation.
pub type Line<'a> = (u32, Cow<'a, str>);

/// Leaves out the lines that hold no code.
pub fn uncommented(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut is_in_block = false;
    (1..).zip(text.lines()).filter_map(move |(number, line)| {
        let code = strip(line, &mut is_in_block);
        (!code.trim().is_empty()).then_some((number, code))
    })
}

fn strip<'a>(mut rest: &'a str, is_in_block: &mut bool) -> Cow<'a, str> {
    let mut code = Cow::Borrowed("");
    loop {
        if *is_in_block {
            let Some((_, after)) = rest.split_once("*/") else { return code };
            (rest, *is_in_block) = (after, false);
        }
        let before_comment = without_comment(rest);
        // The metadata has strings in single quotes, such as the formats of `printf`.
        if rest.ends_with('\'') && before_comment.contains('\'') {
            return code + rest;
        }
        let is_unquoted = |&at: &usize| rest[..at].matches('"').count().is_multiple_of(2);
        let Some(start) = before_comment.find("/*").filter(is_unquoted) else {
            return code + before_comment;
        };
        code += &rest[..start];
        (rest, *is_in_block) = (&rest[start + 2..], true);
    }
}

/// A statement's first word and the rest. `name = value` has `=` at the start of its rest.
pub fn split_word(code: &str) -> (&str, &str) {
    let (word, rest) = code.split_at(code.find([' ', '\t', '=', '(']).unwrap_or(code.len()));
    (word, rest.trim_start())
}

/// The label that a line starts with, with its colon, and the rest.
pub fn split_label(code: &str) -> Option<(&str, &str)> {
    let end = match code.strip_prefix('"') {
        Some(quoted) => quoted.find('"')? + 2,
        None => code.find(|c| !is_name_char(c)).filter(|&end| end > 0)?,
    };
    let rest = code[end..].trim_start().strip_prefix(':')?;
    Some((&code[..code.len() - rest.len()], rest.trim_start()))
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '.')
}

pub fn unquoted(text: &str) -> &str {
    text.trim().trim_matches('"')
}
