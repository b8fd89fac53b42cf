//! Sizes as people type them.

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
    // "1,5k" is a decimal comma, not 15k.
    if whole.split(',').skip(1).any(|group| group.len() != 3) {
        return None;
    }
    let digits: u64 = (whole.replace(',', "") + fraction).parse().ok()?;
    let scale = 10u64.checked_pow(u32::try_from(fraction.len()).ok()?)?;
    let scaled = digits.checked_mul(unit)?;
    Some(scaled / scale).filter(|&bytes| scaled % scale == 0 && bytes <= u32::MAX.into())
}

#[cfg(test)]
mod tests {
    use super::parse_size;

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
