//! Share links: a document in a URL fragment. A version, once released, must open for ever.
//!
//! Version 1 is `v=1&name=value&…&ir=BASE64URL(ZLIB(UTF-8 text))`. The text comes last and has
//! a checksum, so a link that was cut short never opens as other IR.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::document::{MAX_TEXT_BYTES, field, parse_fields};

/// The longest fragment written, in characters. Longer ones are read.
const MAX_FRAGMENT: usize = 64_000;
/// No real IR this long compresses to [`MAX_FRAGMENT`], so it is refused without trying.
const MAX_SHARED_BYTES: usize = 2 << 20;

#[derive(Debug, PartialEq)]
pub struct Link {
    pub text: String,
    /// Options, the selection and, for the iframe, the element's attributes.
    pub fields: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkError {
    Damaged,
    UnknownVersion,
    InflatesTooFar,
    TooLongToShare,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Damaged => f.write_str(
                "This link is damaged, perhaps cut short when it was copied. Ask for it again.",
            ),
            Self::UnknownVersion => {
                f.write_str("This link was made by a newer ldscope than this one.")
            }
            Self::InflatesTooFar => write!(
                f,
                "This link holds more than {} MiB of text, the most that the page takes.",
                MAX_TEXT_BYTES >> 20
            ),
            Self::TooLongToShare => write!(
                f,
                "This IR is too long to share: a link holds {} characters after compression. \
                 Send the file.",
                ldscope_base::words::number(MAX_FRAGMENT as u64)
            ),
        }
    }
}

/// The fragment, without `#`, that opens as this text with these fields.
pub fn write(text: &str, fields: &[(String, String)]) -> Result<String, LinkError> {
    if text.len() > MAX_SHARED_BYTES {
        return Err(LinkError::TooLongToShare);
    }
    let fragment = form_urlencoded::Serializer::new(String::new())
        .append_pair("v", "1")
        .extend_pairs(fields)
        .append_pair("ir", &pack(text))
        .finish();
    if fragment.len() > MAX_FRAGMENT {
        return Err(LinkError::TooLongToShare);
    }
    Ok(fragment)
}

/// Reads a fragment, with or without its `#`.
pub fn read(fragment: &str) -> Result<Link, LinkError> {
    let mut fields = parse_fields(fragment.trim_start_matches('#'));
    match field(&fields, "v").and_then(|version| version.parse().ok()) {
        Some(1u32) => {}
        Some(2..) => return Err(LinkError::UnknownVersion),
        _ => return Err(LinkError::Damaged),
    }
    let text = unpack(field(&fields, "ir").ok_or(LinkError::Damaged)?)?;
    fields.retain(|(name, _)| name != "v" && name != "ir");
    Ok(Link { text, fields })
}

pub(crate) fn pack(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 6))
}

pub(crate) fn unpack(packed: &str) -> Result<String, LinkError> {
    let packed = URL_SAFE_NO_PAD.decode(packed).map_err(|_| LinkError::Damaged)?;
    match decompress_to_vec_zlib_with_limit(&packed, MAX_TEXT_BYTES) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| LinkError::Damaged),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(LinkError::InflatesTooFar),
        Err(_) => Err(LinkError::Damaged),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "; größe 😀\n@v = addrspace(3) global i32 poison\n";

    #[test]
    fn a_link_opens_as_what_was_shared() {
        let fields = [("gpu", "gfx950,gfx1030"), ("kernel", "a&ir=#<b> c")];
        let fields = fields.map(|(name, value)| (name.into(), value.into()));
        let link = read(&write(TEXT, &fields).unwrap()).unwrap();
        assert_eq!(link.text, TEXT);
        assert_eq!(link.fields, fields);
    }

    /// Never change this: links like it are in people's documents.
    #[test]
    fn a_version_1_link_opens_whole() {
        let link = read(
            "#v=1&gpu=gfx950%2Cgfx1030&llvm=22&kernel=k&selected-gpu=gfx1030&ir=eJxVjUsKwjAQhvc5xb9\
             soQupCN0Ucg8Ric60DI2ZMElFEO9uddf99_BVImNEILKSw52bY4s56i1EnIf-1OMFGS7IKkWTI54kMcKD5rxeF\
             7bEEU8Vgl-aFm8HlKrGm4NDh1xtX_a_3QYZ17_mPu4L4XUp2Q",
        );
        let Link { text, fields } = link.unwrap();
        assert!(text.starts_with("@tile = addrspace(3) global [8252 x i8] poison\n"));
        assert!(text.ends_with("  ret void\n}\n"));
        assert_eq!(
            crate::document::Document::new(&text, &fields).fields(),
            parse_fields("gpu=gfx950,gfx1030&llvm=22&kernel=k&selected-gpu=gfx1030")
        );
    }

    #[test]
    fn a_link_cut_anywhere_is_damaged() {
        let fragment = write(TEXT, &parse_fields("llvm=22")).unwrap();
        for end in 0..fragment.len() {
            assert_eq!(read(&fragment[..end]), Err(LinkError::Damaged), "{end}");
        }
    }

    #[test]
    fn a_later_version_is_named_as_such() {
        assert_eq!(read("#v=2&ir=x"), Err(LinkError::UnknownVersion));
    }

    #[test]
    fn inflation_stops_at_the_cap() {
        let bomb = compress_to_vec_zlib(&vec![b' '; MAX_TEXT_BYTES + 1000], 1);
        let fragment = format!("v=1&ir={}", URL_SAFE_NO_PAD.encode(bomb));
        assert_eq!(read(&fragment), Err(LinkError::InflatesTooFar));
    }

    #[test]
    fn text_that_compresses_badly_is_too_long_to_share() {
        let numbers = (0..40_000u64).map(|n| n.wrapping_mul(n * 2_654_435_761).to_string());
        let fragment = write(&numbers.collect::<String>(), &[]);
        assert_eq!(fragment, Err(LinkError::TooLongToShare));
    }
}
