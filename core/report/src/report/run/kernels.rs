//! Picks the kernel to run.

use ldscope_base::words::{code, short_list};
use ldscope_llc::options::OptionError;

use super::Refusal;
use crate::report::demangle::demangle;
use crate::report::model::{Code, Diagnostic};

/// Whether `wanted` is a name in the source, with or without its parameters.
pub fn is_called(name: &str, wanted: &str) -> bool {
    let rest = name.trim_start_matches("void ").strip_prefix(wanted.trim_start_matches("void "));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['(', '<']))
}

/// Its position: by its symbol, else by its name in the source.
pub fn choose(symbols: &[String], wanted: Option<&str>) -> Result<usize, Refusal> {
    if let Some(exact) = symbols.iter().position(|it| Some(it.as_str()) == wanted) {
        return Ok(exact);
    }
    let all = Vec::from_iter(0..symbols.len());
    let is_meant = |&at: &usize| wanted.is_none_or(|it| is_called(&demangle(&symbols[at]), it));
    let found: Vec<_> = all.iter().copied().filter(is_meant).collect();
    let choices =
        |some: &[usize]| short_list(some.iter().map(|&at| code(&symbols[at])), some.len(), 12);
    let problem = match (&found[..], wanted) {
        (&[kernel], _) => return Ok(kernel),
        _ if all.is_empty() => {
            return Err(Refusal::Input(Diagnostic::error(
                Code::NotModelled,
                "the module has no kernel to run",
            )));
        }
        ([], Some(wanted)) => {
            format!("no kernel is called {}; the module has {}", code(wanted), choices(&all))
        }
        _ => format!("name one of {}", choices(&found)),
    };
    Err(OptionError::new("kernel", problem).into())
}
