//! Which kernel a typed name means. Every flag and field that takes a kernel's name asks here.

use super::demangle::{demangle, without_middle};

/// Whether `typed` is the symbol, or [the name](is_name) in the source.
pub fn means(typed: &str, symbol: &str) -> bool {
    typed == symbol || is_name(typed, &demangle(symbol))
}

/// Whether `typed` is this demangled name. Spaces, `void`, parameters, template arguments and
/// namespaces may each be given or left out.
pub fn is_name(typed: &str, name: &str) -> bool {
    let spaced = typed.trim().trim_start_matches("void ");
    let typed = spaced.replace(' ', "");
    let name = name.replace(' ', "");
    let template = name.split('<').next().unwrap_or_default();
    let unqualified = template.rfind("::").map_or(0, |at| at + 2);
    let is_whole = |name: &str| {
        typed.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
    };
    // A long name is shown without its middle, so one that is typed in full must lose it too.
    let is_long_form = || {
        let ends = spaced.match_indices('(').map(|(at, _)| at).chain([spaced.len()]);
        name.contains('…')
            && ends.into_iter().any(|end| without_middle(&spaced[..end]).replace(' ', "") == name)
    };
    [&name, template, &name[unqualified..], &template[unqualified..]].into_iter().any(is_whole)
        || is_long_form()
}

/// For a caller that needs one kernel: the positions of those that `typed` may mean. A symbol means
/// no kernel but its own.
pub fn the_one_meant(typed: &str, symbols: &[impl AsRef<str>]) -> Vec<usize> {
    let matching = |rule: fn(&str, &str) -> bool| {
        Vec::from_iter((0..symbols.len()).filter(|&at| rule(typed, symbols[at].as_ref())))
    };
    let exact = matching(|typed, symbol| typed == symbol);
    if exact.is_empty() { matching(means) } else { exact }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GEMM: &str = "_ZN2ns4gemmILi64ELi8EEEvPf";

    #[test]
    fn a_kernel_answers_to_each_way_of_writing_its_name() {
        for typed in [GEMM, "gemm", "ns::gemm", "gemm<64,8>", "void ns::gemm<64, 8>(float*)"] {
            assert!(means(typed, GEMM), "{typed}");
        }
        for typed in ["gem", "ns", "gemm<64", "gemm<64, 16>", ""] {
            assert!(!means(typed, GEMM), "{typed}");
        }
    }

    #[test]
    fn a_name_that_is_shown_shortened_can_be_typed_in_full() {
        let symbol = format!("_Z4gemmI{}EvPf", "Li128E".repeat(40));
        let typed = format!("void gemm<{}128>(float*)", "128, ".repeat(39));
        assert!(
            means(&typed, &symbol)
                && !means(&typed.replacen("128, 128, ", "128, 256, ", 15), &symbol)
        );
    }

    #[test]
    fn a_symbol_wins_over_the_names_of_other_kernels() {
        assert_eq!(the_one_meant("gemm", &[GEMM, "gemm"]), [1]);
        assert_eq!(the_one_meant("gemm", &[GEMM, "other", "_Z4gemmPi"]), [0, 2]);
    }
}
