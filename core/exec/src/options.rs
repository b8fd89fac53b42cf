//! What a run takes besides [`Options`](ldscope_llc::options::Options).

use std::collections::BTreeMap;

use ldscope_base::numbers::without_separators;
use ldscope_llc::options::OptionError;

/// Which kernel to run, and on what. The GPUs, the workgroup's shape and launch-time LDS are in
/// [`Options`](ldscope_llc::options::Options).
///
/// ```
/// let mut run = ldscope::RunOptions::default();
/// run.set("args", "2=128, 3=0.5")?;
/// assert_eq!(run.arguments[&2], ldscope::Argument::Number("128".into()));
/// # Ok::<(), ldscope::OptionError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunOptions {
    /// A symbol or a name in the source language. It is needed only where there are several.
    pub kernel: Option<String>,
    /// How many workgroups to run, along x. When absent, one runs, and the grid counts as made up.
    pub workgroups: Option<u32>,
    /// Replaces the step limit.
    pub max_steps: Option<u64>,
    /// By position, from 0. The others are made up.
    pub arguments: BTreeMap<u32, Argument>,
    /// The pointer arguments whose buffers the report should hold.
    pub save: Vec<u32>,
}

/// The value of one of a kernel's arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// Such as `128`, `-1`, `0xff` or `0.5`. For a pointer to LDS, the bytes that it gets.
    Number(String),
    /// What a pointer points at. For any other type, the argument's own bytes.
    Bytes(Vec<u8>),
}

impl RunOptions {
    /// The options that [`set`](Self::set) takes, also with `-` in place of `_`.
    pub const NAMES: &[&str] = &["kernel", "workgroups", "max_steps", "args"];

    /// Sets one option from text, and clears it for empty text. `args` is a list of numbers by
    /// position, such as `2=128,3=0.5`, and replaces all arguments.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.assign(&name.replace('-', "_"), value.trim())
            .map_err(|problem| OptionError::new(name, problem))
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<(), String> {
        let given = Some(value).filter(|value| !value.is_empty());
        match name {
            "kernel" => self.kernel = given.map(str::to_owned),
            "workgroups" => self.workgroups = given.map(positive).transpose()?,
            "max_steps" => self.max_steps = given.map(positive).transpose()?,
            "args" => {
                let numbers = entries(value)
                    .into_iter()
                    .map(|entry| numbered(&entry).map(|(at, text)| (at, Argument::Number(text))));
                self.arguments = numbers.collect::<Result<_, _>>()?;
            }
            _ => {
                return Err(format!(
                    "there is no such option; the options are {}",
                    Self::NAMES.join(", ")
                ));
            }
        }
        Ok(())
    }
}

pub fn positive<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    without_separators(&text.replace('_', ""))
        .and_then(|digits| digits.parse::<u64>().ok())
        .filter(|&number| number > 0)
        .and_then(|it| it.try_into().ok())
        .ok_or_else(|| format!("expected a whole number from 1, found {text:?}"))
}

/// Splits `0=1,024,2=8` at the commas that are not part of a number.
fn entries(list: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for piece in list.split(',').filter(|piece| !piece.trim().is_empty()) {
        match entries.last_mut() {
            Some(entry) if !piece.contains('=') => entry.extend([",", piece]),
            _ => entries.push(piece.to_owned()),
        }
    }
    entries
}

/// Splits `2=128`.
pub fn numbered(entry: &str) -> Result<(u32, String), String> {
    let split = entry
        .split_once('=')
        .and_then(|(at, value)| Some((at.trim().parse().ok()?, value.trim().to_owned())));
    split.ok_or_else(|| {
        format!("expected an argument's position from 0, `=` and a value, found {entry:?}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_within_a_number_stays_there() {
        assert_eq!(entries("0=1,024, 2=1,5,"), ["0=1,024", " 2=1,5"]);
        assert_eq!(positive::<u64>("1,000,000"), Ok(1_000_000));
        assert!(positive::<u64>("1,5").is_err());
    }
}
