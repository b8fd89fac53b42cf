//! Symbols as their authors wrote them.

use std::fmt::{self, Write};

use cpp_demangle::DemangleOptions;

/// A longer name is shortened to about this.
const LONG_NAME: usize = 100;

/// A short symbol can expand enormously. Past this many bytes for each of its own, it is left mangled.
const MAX_EXPANSION: usize = 64;

/// The C++, Rust or OpenMP name behind a symbol; the symbol itself if it is none of these.
pub fn demangle(symbol: &str) -> String {
    if let Some(region) = openmp_region(symbol) {
        return region;
    }
    let options = DemangleOptions::new().no_params().no_return_type();
    match source_name(symbol, &options) {
        Some(name) => shorten(&name),
        None if symbol.starts_with("_Z") => without_middle(symbol),
        None => symbol.to_owned(),
    }
}

/// Such as `(float*, int)`, which tells an overload from the others. Empty if the symbol does not say.
pub fn parameters(symbol: &str) -> String {
    let name = |options: DemangleOptions| source_name(symbol, &options.no_return_type());
    let names = name(DemangleOptions::new()).zip(name(DemangleOptions::new().no_params()));
    names
        .and_then(|(whole, bare)| whole.strip_prefix(&bare).map(without_middle))
        .unwrap_or_default()
}

fn source_name(symbol: &str, options: &DemangleOptions) -> Option<String> {
    let mut name = Bounded { text: String::new(), most: symbol.len() * MAX_EXPANSION };
    if let Ok(rust) = rustc_demangle::try_demangle(symbol) {
        write!(name, "{rust:#}").ok()?;
    } else {
        let cpp = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol))?;
        cpp.ok()?.structured_demangle(&mut name, options).ok()?;
    }
    Some(name.text)
}

/// `__omp_offloading_<device>_<file>_<function>_l<line>`, then a count if the line has several
/// regions, or the role of a symbol that belongs to the region.
fn openmp_region(symbol: &str) -> Option<String> {
    let place = symbol.strip_prefix("__omp_offloading_")?.splitn(3, '_').nth(2)?;
    let (function, line, rest) = place.rmatch_indices("_l").find_map(|(at, _)| {
        let after = &place[at + 2..];
        let (line, rest) = after.split_once('_').unwrap_or((after, ""));
        Some((&place[..at], line.parse::<u32>().ok()?, rest.trim_matches('_')))
    })?;
    let name = source_name(function, &DemangleOptions::new().no_return_type());
    let name = without_middle(name.as_deref().unwrap_or(function));
    let role = if rest.is_empty() { String::new() } else { format!(", {rest}") };
    Some(format!("{name} [target region at line {line}{role}]"))
}

/// A long `function<arguments>(parameters)::variable` loses its parameters first, and then the
/// middle of the function, which so reads the same as the function's own shortened name.
fn shorten(name: &str) -> String {
    match split_local(name) {
        Some((function, variable)) if name.len() > LONG_NAME => {
            format!("{}(…)::{}", without_middle(function), without_middle(variable))
        }
        _ => without_middle(name),
    }
}

fn split_local(name: &str) -> Option<(&str, &str)> {
    let (scope, variable) = name.rsplit_once("::").filter(|(_, last)| !last.contains('>'))?;
    let mut depth = 0;
    let opens_parameters = |c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth == 0
    };
    let function = &scope[..scope.rfind(opens_parameters)?];
    scope.ends_with(')').then_some((function, variable))
}

/// A checksum stands for what is left out, since two instantiations may differ only there.
pub(super) fn without_middle(name: &str) -> String {
    if name.len() <= LONG_NAME {
        return name.to_owned();
    }
    let head = &name[..name.floor_char_boundary(LONG_NAME / 2)];
    let tail = &name[name.ceil_char_boundary(name.len() - LONG_NAME * 2 / 5)..];
    // FNV-1a, which is the same on every platform and in every release.
    let mix = |sum: u32, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{head}…{:08x}…{tail}", name.bytes().fold(0x811c_9dc5, mix))
}

struct Bounded {
    text: String,
    most: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.text += piece;
        if self.text.len() > self.most { Err(fmt::Error) } else { Ok(()) }
    }
}

/// Without the function that a `__shared__` variable is declared in.
pub fn local_name(demangled: &str) -> &str {
    demangled.rsplit_once(")::").map_or(demangled, |(_, local)| local)
}

#[cfg(test)]
mod tests {
    use super::demangle;

    #[test]
    fn symbols_read_as_in_the_source() {
        for (symbol, name) in [
            ("_Z6reduceIfEvPT_i", "reduce<float>"),
            ("_ZZ7reversePfE4tile", "reverse(float*)::tile"),
            ("_ZN7reverse4TILE17h0123456789abcdefE", "reverse::TILE"),
            ("i", "i"),
            ("_Znonsense", "_Znonsense"),
        ] {
            assert_eq!(demangle(symbol), name);
        }
    }

    #[test]
    fn an_openmp_region_is_named_by_its_function_and_line() {
        for (place, name) in [
            ("_ZN4grid5relaxEPdi_l42", "grid::relax(double*, int) [target region at line 42]"),
            ("main_l7", "main [target region at line 7]"),
            ("norm_l2_l15_1", "norm_l2 [target region at line 15, 1]"),
            ("main_l7_debug__", "main [target region at line 7, debug]"),
            ("no_line", "__omp_offloading_fd00_1c_no_line"),
        ] {
            assert_eq!(demangle(&format!("__omp_offloading_fd00_1c_{place}")), name);
        }
    }

    #[test]
    fn a_long_variable_loses_its_functions_parameters_first() {
        let symbol = format!("_ZZ4gemmILi64EEv{}E6a_tile", "m".repeat(20));
        assert_eq!(demangle(&symbol), "gemm<64>(…)::a_tile");
    }

    #[test]
    fn instantiations_that_differ_only_in_the_middle_keep_different_names() {
        let arguments = "Li128E".repeat(30);
        let kernel = |middle| format!("4gemmI{arguments}Li{middle}E{arguments}EvPf");
        let [one, other] = [1, 2].map(|middle| demangle(&format!("_Z{}", kernel(middle))));
        assert_ne!(one, other);
        assert!(one.starts_with("gemm<128, ") && one.ends_with(", 128>") && one.len() < 110);
        assert_eq!(demangle(&format!("_ZZ{}E4tile", kernel(1))), one + "(…)::tile");
    }

    #[test]
    fn a_symbol_that_expands_enormously_stays_mangled() {
        let doublings: String =
            "0123456789ABCDEF".chars().map(|n| format!("S_IS{n}_S{n}_E")).collect();
        assert!(demangle(&format!("_ZZ1f1PIiiE{doublings}E1v")).starts_with("_ZZ1f1P"));
    }
}
