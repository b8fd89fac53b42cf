//! Numbers, sizes and shapes as people type them.

/// Reads a size in bytes, written as `32768`, `32,768`, `32k`, `32 KiB` or `1.5k`.
/// `k` and `KB` mean 1,024 bytes, as they do in GPU manuals.
pub fn parse_size(text: &str) -> Result<u64, String> {
    size_in_bytes(&text.trim().to_ascii_lowercase()).ok_or_else(|| {
        format!("expected whole bytes below 4 GiB, such as 32768, 32k or 32 KiB, found {text:?}")
    })
}

fn size_in_bytes(text: &str) -> Option<u64> {
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit: u64 = match unit {
        "" | "b" | "byte" | "bytes" => 1,
        "k" | "kb" | "kib" => 1 << 10,
        "m" | "mb" | "mib" => 1 << 20,
        _ => return None,
    };
    let amount = amount.trim_end();
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let digits: u64 = (without_separators(whole)? + fraction).parse().ok()?;
    let scale = 10u64.checked_pow(u32::try_from(fraction.len()).ok()?)?;
    let scaled = digits.checked_mul(unit)?;
    Some(scaled / scale).filter(|&bytes| scaled % scale == 0 && bytes <= u32::MAX.into())
}

/// Reads a whole number, written as `1024` or `1,024`.
pub fn parse_number(text: &str) -> Result<u32, String> {
    let number = without_separators(text.trim()).and_then(|digits| digits.parse().ok());
    number.ok_or_else(|| format!("expected a whole number, found {text:?}"))
}

/// `None` for a decimal comma: "1,5k" is not 15k.
pub fn without_separators(digits: &str) -> Option<String> {
    digits.split(',').skip(1).all(|group| group.len() == 3).then(|| digits.replace(',', ""))
}

/// A workgroup as it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Only the number of work-items.
    Flat(u32),
    Extents([u32; 3]),
}

impl Shape {
    pub fn work_items(self) -> u32 {
        match self {
            Self::Flat(count) => count,
            Self::Extents(extents) => extents.into_iter().fold(1, u32::saturating_mul),
        }
    }

    pub fn extents(self) -> Option<[u32; 3]> {
        match self {
            Self::Flat(_) => None,
            Self::Extents(extents) => Some(extents),
        }
    }
}

/// Reads `256`, `16x16` or `8x8x4`.
pub fn parse_shape(text: &str) -> Result<Shape, String> {
    let extents: Result<Vec<_>, _> = text.split(['x', 'X', '×']).map(parse_number).collect();
    match extents.as_deref() {
        Ok(&[count]) => Ok(Shape::Flat(count)),
        Ok(&[x, y]) => Ok(Shape::Extents([x, y, 1])),
        Ok(&[x, y, z]) => Ok(Shape::Extents([x, y, z])),
        _ => Err(format!("expected a whole number, or a shape such as 16x16, found {text:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workgroup_is_a_count_or_up_to_three_extents() {
        assert_eq!(parse_shape("1,024"), Ok(Shape::Flat(1024)));
        assert_eq!(parse_shape("32 x 8"), Ok(Shape::Extents([32, 8, 1])));
        assert_eq!(parse_shape("8x8x4").map(Shape::work_items), Ok(256));
        for text in ["", "x", "16x", "1x1x1x1", "10,24"] {
            assert!(parse_shape(text).is_err(), "{text}");
        }
    }

    #[test]
    fn every_spelling_of_a_size_gives_the_same_bytes() {
        for text in ["32768", "32,768", "32k", " 32 KiB ", "32KB", "32768 bytes"] {
            assert_eq!(parse_size(text), Ok(32768), "{text}");
        }
        assert_eq!(parse_size("1.5k"), Ok(1536));
    }

    #[test]
    fn what_is_not_a_whole_size_is_refused() {
        for text in ["", "k", "-1", "1.5", "1,5k", "32 kg", "4096 MiB", "1e3", "1.2.3k"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
