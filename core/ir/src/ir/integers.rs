//! The numbers in string attributes, read as LLVM reads them: `64`, `0x40`, `0b1000000` or `0100`.

use super::{GlobalId, Module};

/// Numbers with commas between them; `None` if any is not one.
pub fn integer_list(text: &str) -> Option<Vec<u32>> {
    text.split(',').map(integer).collect()
}

fn integer(text: &str) -> Option<u32> {
    let text = text.trim();
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        Some(("0o", digits)) => (8, digits),
        _ => (if text.starts_with('0') { 8 } else { 10 }, text),
    };
    u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

impl Module {
    /// The value of a function's attribute such as `"32"`.
    pub fn integer_attribute(&self, function: GlobalId, key: &str) -> Option<u32> {
        integer(self.string_attribute(self.globals[function].attrs(), key)?)
    }

    /// The value of a function's attribute such as `"1,256"`; the second number may be left out.
    pub fn integer_pair(&self, function: GlobalId, key: &str) -> Option<(u32, Option<u32>)> {
        let value = self.string_attribute(self.globals[function].attrs(), key)?;
        let (first, second) = value.split_once(',').unwrap_or((value, ""));
        let second = if second.trim().is_empty() { None } else { Some(integer(second)?) };
        Some((integer(first)?, second))
    }
}
