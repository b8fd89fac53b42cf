//! Picks the kernel to run.

use ldscope_base::words::{code, short_list};
use ldscope_llc::options::OptionError;

use super::Refusal;
use crate::report::model::{Code, Diagnostic};
use crate::report::naming::the_one_meant;

/// Its position: by its symbol, else by its name in the source.
pub fn choose(symbols: &[String], wanted: Option<&str>) -> Result<usize, Refusal> {
    let all = Vec::from_iter(0..symbols.len());
    let found = wanted.map_or_else(|| all.clone(), |name| the_one_meant(name, symbols));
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
