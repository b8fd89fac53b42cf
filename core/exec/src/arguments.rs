//! Checks the options against a kernel's parameters.

use crate::launch::Grid;
use crate::options::{Argument, RunOptions};
use ldscope_base::limits::MAX_RUN_WRITTEN_BYTES;
use ldscope_base::numbers::{parse_size, without_separators};
use ldscope_base::words::{bytes, code, count, short_list};
use ldscope_llc::options::OptionError;
use ldscope_sim::compute::float::{FloatFormat, bits_of};

const MOST_NAMES: usize = 16;

pub struct Parameter {
    pub name: Option<String>,
    /// As the input spells it.
    pub ty: String,
    pub kind: ParameterKind,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    /// Of at most 128 bits.
    Int(u32),
    Float(FloatFormat),
    /// Machine code records only the width of a number.
    Bits(u32),
    /// A pointer to global memory.
    Buffer,
    /// A pointer to launch-time LDS.
    Lds,
    Other,
}

impl ParameterKind {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_) | Self::Bits(_))
    }

    pub fn may_be_integer(self) -> bool {
        matches!(self, Self::Int(_) | Self::Bits(_))
    }
}

pub enum Passed<'a> {
    /// Integers are the launch's default or, if narrow, 1. Floats are 1, and each pointer has a
    /// buffer of its own, with no end.
    MadeUp,
    /// The argument's own bytes.
    Value(Vec<u8>),
    /// What it points at.
    Buffer(&'a [u8]),
}

pub struct Arguments<'a> {
    pub parameters: Vec<Parameter>,
    /// One for each of them.
    pub passed: Vec<Passed<'a>>,
    /// Each pointer to LDS, with the bytes that the options give it.
    pub lds: Vec<(u32, Option<u64>)>,
    /// What the options give each, by its position or its name.
    pub given: Vec<Option<&'a Argument>>,
    pub grid: Option<Grid>,
}

impl<'a> Arguments<'a> {
    pub fn new(params: Vec<Parameter>, options: &'a RunOptions) -> Result<Self, OptionError> {
        let mut arguments = Self {
            parameters: Vec::new(),
            passed: Vec::new(),
            lds: Vec::new(),
            given: Vec::new(),
            grid: options.whole_grid()?,
        };
        let missing = |index| {
            format!(
                "there is no argument {index}: the kernel takes {}",
                count(params.len() as u64, "argument")
            )
        };
        if let Some(&index) =
            options.arguments.keys().find(|&&index| index as usize >= params.len())
        {
            return Err(OptionError::new("arg", missing(index)));
        }
        let names = || params.iter().filter_map(|it| it.name.as_deref());
        if let Some(name) =
            options.named_arguments.keys().find(|name| !names().any(|it| it == *name))
        {
            let known = match names().count() {
                0 => "this kernel's have no names, so give its position".into(),
                all => format!("the kernel has {}", short_list(names().map(code), all, MOST_NAMES)),
            };
            return Err(OptionError::new(
                "arg",
                format!("no argument is called {}; {known}", code(name)),
            ));
        }
        for (param, index) in params.iter().zip(0..) {
            let by_name = param.name.as_ref().and_then(|name| options.named_arguments.get(name));
            let given = options.arguments.get(&index).or(by_name);
            arguments.given.push(given);
            let passed = arguments.pass(index, param, given);
            arguments.passed.push(passed.map_err(|problem| {
                OptionError::new(
                    "arg",
                    format!("argument {index} is {}: {problem}", code(&param.ty)),
                )
            })?);
        }
        for &index in &options.save {
            let param = params
                .get(index as usize)
                .ok_or_else(|| OptionError::new("save", missing(index)))?;
            if param.kind != ParameterKind::Buffer
                || matches!(arguments.passed[index as usize], Passed::Value(_))
            {
                let problem = format!("argument {index} is no buffer in global memory");
                return Err(OptionError::new("save", problem));
            }
        }
        Ok(Self { parameters: params, ..arguments })
    }

    /// The parameters that the options say nothing of, with their positions.
    pub fn made_up(&self) -> impl Iterator<Item = (u32, &Parameter)> {
        (0..).zip(&self.parameters).filter(|it| self.given[it.0 as usize].is_none())
    }

    pub fn position(&self, name: &str) -> Option<u32> {
        (0..).zip(&self.parameters).find(|it| it.1.name.as_deref() == Some(name)).map(|it| it.0)
    }

    fn pass(
        &mut self,
        index: u32,
        param: &Parameter,
        given: Option<&'a Argument>,
    ) -> Result<Passed<'a>, String> {
        Ok(match (given, param.kind) {
            (Some(Argument::Bytes(_)), ParameterKind::Lds) => {
                return Err("give its size in bytes".into());
            }
            (Some(Argument::Number(text)), ParameterKind::Lds) => {
                self.lds.push((index, Some(parse_size(text)?)));
                Passed::MadeUp
            }
            (None, kind) => {
                self.lds.extend((kind == ParameterKind::Lds).then_some((index, None)));
                Passed::MadeUp
            }
            (Some(Argument::Bytes(given)), _) if given.len() as u64 > MAX_RUN_WRITTEN_BYTES => {
                let most = MAX_RUN_WRITTEN_BYTES >> 20;
                return Err(format!("it is past the limit of {most} MiB on a run's global memory"));
            }
            (Some(Argument::Bytes(given)), ParameterKind::Buffer) => Passed::Buffer(given),
            (Some(Argument::Bytes(given)), _) if given.len() as u64 == param.bytes => {
                Passed::Value(given.clone())
            }
            (Some(Argument::Bytes(given)), _) => {
                return Err(format!("expected {}, found {}", bytes(param.bytes), given.len()));
            }
            (Some(Argument::Number(text)), kind) => {
                let all = number(kind, text)?.to_le_bytes();
                Passed::Value(all.into_iter().take(param.bytes as usize).collect())
            }
        })
    }
}

fn number(kind: ParameterKind, text: &str) -> Result<u128, String> {
    match kind {
        ParameterKind::Int(bits) => integer(text, bits)
            .ok_or_else(|| format!("expected a whole number that fits, found {text:?}")),
        ParameterKind::Bits(bits @ 16..) if text.contains('.') => {
            let formats = [FloatFormat::Half, FloatFormat::Single, FloatFormat::Double];
            number(ParameterKind::Float(formats[bits as usize / 32]), text)
        }
        ParameterKind::Bits(bits) => number(ParameterKind::Int(bits), text),
        ParameterKind::Float(format) => {
            let value = text.parse().map_err(|_| format!("expected a number, found {text:?}"))?;
            Ok(bits_of(format, value).into())
        }
        ParameterKind::Buffer if text == "0" => Ok(0),
        ParameterKind::Buffer => Err("give 0 for a null pointer, or a file as `@FILE`".into()),
        _ => Err("give its bytes in a file, as `@FILE`".into()),
    }
}

/// It may be signed or not, as IR's integers are.
fn integer(text: &str, bits: u32) -> Option<u128> {
    let (digits, is_negative) =
        text.strip_prefix('-').map_or((text, false), |digits| (digits, true));
    let magnitude = match digits.strip_prefix("0x") {
        Some(hex) => u128::from_str_radix(hex, 16).ok()?,
        None => without_separators(digits)?.parse().ok()?,
    };
    let mask = u128::MAX >> (128 - bits);
    match is_negative {
        true => (magnitude <= mask / 2 + 1).then(|| magnitude.wrapping_neg() & mask),
        false => (magnitude <= mask).then_some(magnitude),
    }
}
