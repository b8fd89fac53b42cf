//! Tells apart the kernels whose names differ only in their parameters.

use std::collections::BTreeMap;

use ldscope_report::report::demangle::parameters;

/// For each symbol and its name, what to put after that name.
pub fn suffixes(kernels: &[(&str, &str)]) -> Vec<String> {
    let mut only_symbol = BTreeMap::new();
    for &(symbol, name) in kernels {
        only_symbol.entry(name).or_insert(Some(symbol)).take_if(|other| *other != symbol);
    }
    let suffix = |&(symbol, name): &(_, &str)| {
        only_symbol[name].map_or_else(|| parameters(symbol), |_| String::new())
    };
    kernels.iter().map(suffix).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_overloads_get_their_parameters() {
        let kernels = [
            ("_Z4scanPf", "scan"),
            ("_Z4scanPi", "scan"),
            ("_Z4foldPf", "fold"),
            ("_Z4foldPf", "fold"),
        ];
        assert_eq!(super::suffixes(&kernels), ["(float*)", "(int*)", "", ""]);
    }
}
