//! Checks the options against a kernel's parameters, and describes what each argument got.

use super::model::RunArgument;
use super::options::{Argument, RunOptions};
use ldscope_base::limits::MAX_RUN_WRITTEN_BYTES;
use ldscope_base::numbers::{parse_size, without_separators};
use ldscope_base::words::{bytes, code, count};
use ldscope_exec::ir::{float_bits, passed_type};
use ldscope_exec::launch::Argument as Passed;
use ldscope_ir::{AddrSpace, GlobalId, Module, Name, Param, Type, TypeId};
use ldscope_llc::options::OptionError;

pub struct Arguments<'a> {
    module: &'a Module,
    params: &'a [Param],
    options: &'a RunOptions,
    pub passed: Vec<Passed<'a>>,
    /// Each pointer to LDS, with the bytes that the options give it.
    pub lds: Vec<(u32, Option<u64>)>,
}

impl<'a> Arguments<'a> {
    pub fn new(
        module: &'a Module,
        kernel: GlobalId,
        options: &'a RunOptions,
    ) -> Result<Self, OptionError> {
        let params = module.globals[kernel].function().map_or(&[][..], |function| &function.params);
        let mut arguments = Self { module, params, options, passed: Vec::new(), lds: Vec::new() };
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
        for (param, index) in params.iter().zip(0..) {
            let passed = arguments.pass(index, passed_type(param));
            let ty = || code(&module.types.spell(passed_type(param)));
            arguments.passed.push(passed.map_err(|it| {
                OptionError::new("arg", format!("argument {index} is {}: {it}", ty()))
            })?);
        }
        for &index in &options.save {
            let param = params
                .get(index as usize)
                .ok_or_else(|| OptionError::new("save", missing(index)))?;
            if !arguments.is_buffer(passed_type(param))
                || matches!(arguments.passed[index as usize], Passed::Value(_))
            {
                return Err(OptionError::new(
                    "save",
                    format!("argument {index} is no buffer in global memory"),
                ));
            }
        }
        Ok(arguments)
    }

    fn is_buffer(&self, ty: TypeId) -> bool {
        matches!(
            self.module.types[ty],
            Type::Ptr(AddrSpace::FLAT | AddrSpace::GLOBAL | AddrSpace::CONSTANT)
        )
    }

    fn pass(&mut self, index: u32, ty: TypeId) -> Result<Passed<'a>, String> {
        let size = self.module.types.layout(ty).map_or(0, |layout| layout.store_size());
        Ok(match (self.options.arguments.get(&index), ty) {
            (Some(Argument::Bytes(_)), TypeId::LOCAL_PTR) => {
                return Err("give its size in bytes".into());
            }
            (Some(Argument::Number(text)), TypeId::LOCAL_PTR) => {
                self.lds.push((index, Some(parse_size(text)?)));
                Passed::MadeUp
            }
            (None, _) => {
                self.lds.extend((ty == TypeId::LOCAL_PTR).then_some((index, None)));
                Passed::MadeUp
            }
            (Some(Argument::Bytes(given)), _) if given.len() as u64 > MAX_RUN_WRITTEN_BYTES => {
                return Err(format!(
                    "its buffer is past the limit of {} MiB",
                    MAX_RUN_WRITTEN_BYTES >> 20
                ));
            }
            (Some(Argument::Bytes(given)), _) if self.is_buffer(ty) => Passed::Buffer(given),
            (Some(Argument::Bytes(given)), _) if given.len() as u64 == size => {
                Passed::Value(given.clone())
            }
            (Some(Argument::Bytes(given)), _) => {
                return Err(format!("expected {}, found {}", bytes(size), given.len()));
            }
            (Some(Argument::Number(text)), _) => {
                Passed::Value(self.number(ty, text)?.to_le_bytes()[..size as usize].into())
            }
        })
    }

    fn number(&self, ty: TypeId, text: &str) -> Result<u128, String> {
        match self.module.types[ty] {
            Type::Int(bits @ ..=128) => integer(text, bits)
                .ok_or_else(|| format!("expected a whole number that fits, found {text:?}")),
            Type::Float(kind) if kind.bits() <= 64 => {
                let value =
                    text.parse().map_err(|_| format!("expected a number, found {text:?}"))?;
                Ok(float_bits(kind, value).into())
            }
            _ if self.is_buffer(ty) && text == "0" => Ok(0),
            _ if self.is_buffer(ty) => {
                Err("give 0 for a null pointer, or a file as `@FILE`".into())
            }
            _ => Err("give its bytes in a file, as `@FILE`".into()),
        }
    }

    pub fn describe(&self, default_integer: u64) -> Vec<RunArgument> {
        let types = &self.module.types;
        let describe = |(param, index): (&Param, u32)| {
            let (ty, given) = (passed_type(param), self.options.arguments.get(&index));
            let value = match (given, &types[ty]) {
                (Some(Argument::Number(size)), _) if ty == TypeId::LOCAL_PTR => {
                    format!("{size} bytes of LDS")
                }
                (Some(Argument::Number(text)), _) => text.clone(),
                (Some(Argument::Bytes(given)), _) => bytes(given.len() as u64),
                (None, _) if ty == TypeId::LOCAL_PTR => "a share of launch-time LDS".into(),
                (None, Type::Ptr(_)) => "a buffer of small numbers".into(),
                (None, Type::Int(9..)) => default_integer.to_string(),
                (None, Type::Int(_) | Type::Float(_)) => "1".into(),
                (None, _) => format!("integers of {default_integer}, floats of 1, and buffers"),
            };
            let name = match param.name {
                Name::Written(name) => {
                    Some(self.module.text(name)).filter(|it| it.parse::<u32>().is_err())
                }
                _ => None,
            };
            let takes_number =
                ty == TypeId::LOCAL_PTR || matches!(types[ty], Type::Int(_) | Type::Float(_));
            RunArgument {
                index,
                name: name.map(str::to_owned),
                ty: types.spell(ty),
                value,
                given: given.is_some(),
                takes_number,
            }
        };
        self.params.iter().zip(0..).map(describe).collect()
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
