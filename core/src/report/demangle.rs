//! Symbols as their authors wrote them.

use std::fmt;
use std::sync::OnceLock;

use cpp_demangle::DemangleOptions;

/// A short symbol can expand enormously, and nobody reads a name this long.
const MAX_BYTES: usize = 160;

static PAGE_DEMANGLER: OnceLock<fn(&str) -> String> = OnceLock::new();

/// Gives the page's build, which leaves the demanglers out, its way to [`demangle_here`].
pub fn set_demangler(demangler: fn(&str) -> String) {
    PAGE_DEMANGLER.get_or_init(|| demangler);
}

/// The C++ or Rust name behind a symbol, without parameters; the symbol itself if it is neither.
pub fn demangle(symbol: &str) -> String {
    if cfg!(all(feature = "page-demangler", target_arch = "wasm32")) {
        let demangler = PAGE_DEMANGLER.get();
        demangler.map_or_else(|| symbol.to_owned(), |demangler| demangler(symbol))
    } else {
        demangle_here(symbol)
    }
}

/// [`demangle`], by code in this module whatever the build.
pub fn demangle_here(symbol: &str) -> String {
    let mut name = Bounded::default();
    let outcome = if let Ok(rust) = rustc_demangle::try_demangle(symbol) {
        fmt::write(&mut name, format_args!("{rust:#}"))
    } else if symbol.starts_with("_Z")
        && let Ok(cpp) = cpp_demangle::Symbol::new(symbol)
    {
        cpp.structured_demangle(&mut name, &DemangleOptions::new().no_params().no_return_type())
    } else {
        Err(fmt::Error)
    };
    match outcome {
        Ok(()) => name.text,
        Err(_) if name.is_cut => name.text + "…",
        Err(_) => symbol.to_owned(),
    }
}

#[derive(Default)]
struct Bounded {
    text: String,
    is_cut: bool,
}

impl fmt::Write for Bounded {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let room = piece.floor_char_boundary(MAX_BYTES - self.text.len());
        self.text += &piece[..room];
        self.is_cut |= room < piece.len();
        if self.is_cut { Err(fmt::Error) } else { Ok(()) }
    }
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
    fn a_long_name_is_cut() {
        let name = demangle(&format!("_Z300{}v", "x".repeat(300)));
        assert_eq!(name, "x".repeat(160) + "…");
    }
}
