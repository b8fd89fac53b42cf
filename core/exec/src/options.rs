//! What a run takes besides [`Options`](ldscope_llc::options::Options).

use std::collections::BTreeMap;

use crate::launch::Grid;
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
    /// Workgroups along x, y and z, in place of `workgroups`.
    pub grid: Option<[u32; 3]>,
    /// The x, y and z of the one workgroup of the grid that runs. When absent, all do.
    pub workgroup: Option<[u32; 3]>,
    /// Replaces the step limit.
    pub max_steps: Option<u64>,
    /// By position, from 0. The others are made up.
    pub arguments: BTreeMap<u32, Argument>,
    /// Likewise, by their names in the IR or in a code object's metadata.
    pub named_arguments: BTreeMap<String, Argument>,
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
    pub const NAMES: &[&str] = &["kernel", "workgroups", "grid", "workgroup", "max_steps", "args"];

    /// Sets one option from text, and clears it for empty text. `args` is a list of numbers by
    /// position or by name, such as `2=128,scale=0.5`, and replaces all arguments.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.assign(&name.replace('-', "_"), value.trim())
            .map_err(|problem| OptionError::new(name, problem))
    }

    /// Gives an argument, by its position from 0 or by its name.
    pub fn give(&mut self, which: &str, argument: Argument) {
        match which.parse() {
            Ok(position) => self.arguments.insert(position, argument),
            Err(_) => self.named_arguments.insert(which.trim_start_matches('%').into(), argument),
        };
    }

    /// With only a workgroup, it is the smallest grid that has it.
    pub(crate) fn whole_grid(&self) -> Result<Option<Grid>, OptionError> {
        let (size, only) = (self.grid.or(self.workgroups.map(|x| [x, 1, 1])), self.workgroup);
        let Some(size) = size.or(only.map(|id| id.map(|it| it.saturating_add(1)))) else {
            return Ok(None);
        };
        let size = size.map(|it| it.max(1));
        match only.is_some_and(|id| id.iter().zip(size).any(|(&id, size)| id >= size)) {
            true => Err(OptionError::new(
                "workgroup",
                "it lies outside the grid; ids start at 0".into(),
            )),
            false => Ok(Some(Grid { size, only })),
        }
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<(), String> {
        let given = Some(value).filter(|value| !value.is_empty());
        match name {
            "kernel" => self.kernel = given.map(str::to_owned),
            "workgroups" => self.workgroups = given.map(positive).transpose()?,
            "grid" => self.grid = given.map(grid_size).transpose()?,
            "workgroup" => self.workgroup = given.map(workgroup_id).transpose()?,
            "max_steps" => self.max_steps = given.map(positive).transpose()?,
            "args" => {
                let numbers = entries(value)
                    .iter()
                    .map(|it| assignment(it))
                    .collect::<Result<Vec<_>, _>>()?;
                (self.arguments, self.named_arguments) = Default::default();
                numbers
                    .into_iter()
                    .for_each(|(which, text)| self.give(&which, Argument::Number(text)));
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

/// `4` or `4x2`.
pub fn grid_size(text: &str) -> Result<[u32; 3], String> {
    three(text.split('x').map(positive), 1)
}

/// `3` or `3,1`.
pub fn workgroup_id(text: &str) -> Result<[u32; 3], String> {
    let id = |it: &str| {
        it.trim().parse().map_err(|_| format!("expected a whole number from 0, found {it:?}"))
    };
    three(text.split(',').map(id), 0)
}

fn three(given: impl Iterator<Item = Result<u32, String>>, rest: u32) -> Result<[u32; 3], String> {
    let mut all = given.collect::<Result<Vec<_>, _>>()?;
    all.resize(all.len().max(3), rest);
    all.try_into().map_err(|_| "expected at most three numbers, for x, y and z".into())
}

/// Splits `2=128` or `n=128`.
pub fn assignment(entry: &str) -> Result<(String, String), String> {
    match entry.split_once('=').filter(|it| !it.0.trim().is_empty()) {
        Some((which, value)) => Ok((which.trim().to_owned(), value.trim().to_owned())),
        None => Err(format!(
            "expected an argument's position from 0 or its name, `=` and a value, found {entry:?}"
        )),
    }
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
