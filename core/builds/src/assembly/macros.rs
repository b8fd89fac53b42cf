//! A macro's parameters, the arguments of a call, and their substitution, as LLVM's assembler has them.

use super::lines::{Line, is_name_char};

pub struct Macro {
    pub parameters: Vec<Parameter>,
    pub body: Vec<Line<'static>>,
}

pub struct Parameter {
    pub name: String,
    default: String,
    takes_the_rest: bool,
}

impl Parameter {
    /// As in `count`, `count=4`, `count:req` or `rest:vararg`.
    pub fn parse(text: &str) -> Self {
        let (name, default) = text.split_once('=').unwrap_or((text, ""));
        let (name, qualifier) = name.split_once(':').unwrap_or((name, ""));
        let takes_the_rest = qualifier == "vararg";
        Self { name: name.to_owned(), default: default.to_owned(), takes_the_rest }
    }
}

/// The first argument, without the spaces around its operators, and what follows it. Commas part
/// arguments, and so do spaces that touch no operator: `a + 1 b, (c d)` has three.
fn split_argument(text: &str) -> (String, &str) {
    let is_operator = |c| "+-~/*=|^&!<>".contains(c);
    let (mut argument, mut depth, mut is_quoted) = (String::new(), 0u32, false);
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => break,
            ' ' | '\t' if depth == 0 => {
                rest = rest.trim_start();
                let goes_on = rest.starts_with(|c| is_operator(c) || c == ',');
                if goes_on || argument.ends_with(is_operator) {
                    continue;
                }
                break;
            }
            _ => {}
        }
        argument.push(c);
    }
    (argument, rest.trim_start())
}

pub fn split_arguments(mut text: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    while !text.is_empty() {
        let (argument, rest) = split_argument(text);
        arguments.push(argument);
        text = rest;
    }
    arguments
}

/// Each parameter's value in a call; `None` if the arguments do not match them.
pub fn bind(parameters: &[Parameter], mut text: &str) -> Option<Vec<String>> {
    let mut values: Vec<_> = parameters.iter().map(|it| it.default.clone()).collect();
    for position in 0.. {
        if text.is_empty() {
            break;
        }
        if parameters.get(position)?.takes_the_rest {
            text.clone_into(&mut values[position]);
            break;
        }
        let (argument, rest) = split_argument(text);
        let is_named = |(name, value): &(&str, &str)| {
            name.chars().all(is_name_char) && !value.starts_with('=')
        };
        let (index, value) = match argument.split_once('=').filter(is_named) {
            Some((name, value)) => (parameters.iter().position(|it| it.name == name)?, value),
            None => (position, &*argument),
        };
        if !value.is_empty() {
            value.trim_matches('"').clone_into(&mut values[index]);
        }
        text = rest;
    }
    Some(values)
}

/// What one expansion of a body puts in its lines.
pub struct Bindings<'a> {
    pub parameters: &'a [Parameter],
    pub values: &'a [String],
    /// For `\@`: how many macros were called before.
    pub calls: u64,
    /// For `\+`: how often this body was repeated before.
    pub repeats: Option<u64>,
    /// After `.altmacro`, a parameter needs no backslash.
    pub takes_bare_names: bool,
}

impl Bindings<'_> {
    /// Stops early once the line is longer than `most`.
    pub fn substitute(&self, mut rest: &str, most: usize) -> String {
        let mut line = String::new();
        while !rest.is_empty() && line.len() <= most {
            let escaped = rest.strip_prefix('\\');
            let after = escaped.unwrap_or(rest);
            let (name, after_name) =
                after.split_at(after.find(|c| !is_name_char(c)).unwrap_or(after.len()));
            let is_parameter = escaped.is_some() || self.takes_bare_names;
            let position = || self.parameters.iter().position(|it| it.name == name);
            if let Some(index) = is_parameter.then(position).flatten() {
                line += &self.values[index];
                let joined = after_name.strip_prefix('&').filter(|_| self.takes_bare_names);
                rest = joined.unwrap_or(after_name);
            } else if let Some(after) = rest.strip_prefix("\\()") {
                rest = after;
            } else if let Some(after) = rest.strip_prefix("\\@") {
                line += &self.calls.to_string();
                rest = after;
            } else if let Some((after, repeats)) = rest.strip_prefix("\\+").zip(self.repeats) {
                line += &repeats.to_string();
                rest = after;
            } else {
                let plain = (rest.len() - after_name.len()).max(rest.ceil_char_boundary(1));
                line += &rest[..plain];
                rest = &rest[plain..];
            }
        }
        line
    }
}
