//! The tokens of LLVM IR. Keywords are all `Word`s, so attributes of later releases still lex.

mod scan;

use std::borrow::Cow;

use logos::Logos;

pub(crate) use self::scan::{is_name_byte, token_from};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip(br"[ \t\n\x0c]+"))]
#[logos(skip(br";[^\n]*", allow_greedy = true))]
#[logos(skip(br"/\*([^*]|\*+[^*/])*\*+/"))]
pub enum Token {
    #[regex(br"[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    /// A block's label, or a field's name in debug info, with its colon.
    #[regex(br#"([-a-zA-Z$._0-9]+|"[^"]*"):"#)]
    Label,
    #[regex(br#"%([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"]*")"#)]
    Local,
    #[regex(br#"@([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"]*")"#)]
    Global,
    #[regex(br#"\$([-a-zA-Z$._][-a-zA-Z$._0-9]*|"[^"]*")"#)]
    Comdat,
    #[regex(br"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    #[regex(br"![0-9]+")]
    MetadataNumber,
    #[regex(br"#[0-9]+")]
    AttributeGroup,
    #[regex(br"#dbg_[a-z_]+")]
    DebugRecord,
    #[regex(br"\^[0-9]+")]
    Summary,
    #[regex(br"-?[0-9]+")]
    #[regex(br"[us]0x[0-9a-fA-F]+", priority = 10)]
    Int,
    #[regex(br"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    #[regex(br"(0x[KLMHR]?|f0x)[0-9a-fA-F]+", priority = 10)]
    #[regex(br"[-+]?0x[0-9a-fA-F]+\.[0-9a-fA-F]*[pP][-+]?[0-9]+")]
    #[regex(br"[-+](inf|qnan|s?nan\(0x[0-9a-fA-F]+\))")]
    Float,
    #[regex(br#""[^"]*""#)]
    String,
    #[token(b"=")]
    Equals,
    #[token(b",")]
    Comma,
    #[token(b"*")]
    Star,
    #[token(b"!")]
    Bang,
    #[token(b"|")]
    Bar,
    #[token(b":")]
    Colon,
    #[token(b"...")]
    Ellipsis,
    #[token(b"(")]
    OpenParen,
    #[token(b")")]
    CloseParen,
    #[token(b"[")]
    OpenBracket,
    #[token(b"]")]
    CloseBracket,
    #[token(b"{")]
    OpenBrace,
    #[token(b"}")]
    CloseBrace,
    #[token(b"<")]
    OpenAngle,
    #[token(b">")]
    CloseAngle,
    /// Text that is no token.
    Stray,
    End,
}

/// The tokens of a text that the parser has accepted, each with its spelling and offset.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, &str, usize)> {
    Token::lexer(text.as_bytes()).spanned().map(move |(token, range)| {
        (token.unwrap_or(Token::Stray), text.get(range.clone()).unwrap_or_default(), range.start)
    })
}

/// The bytes that a name or string stands for, given its spelling without any sigil.
pub fn unquote(spelling: &str) -> Cow<'_, [u8]> {
    let Some(inner) = spelling.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return Cow::Borrowed(spelling.as_bytes());
    };
    if !inner.contains('\\') {
        return Cow::Borrowed(inner.as_bytes());
    }
    let hex = |digit: &u8| char::from(*digit).to_digit(16).map(|value| value as u8);
    let mut bytes = Vec::with_capacity(inner.len());
    let mut rest = inner.as_bytes();
    while let [first, tail @ ..] = rest {
        let (byte, used) = match (first, tail) {
            (b'\\', [b'\\', ..]) => (b'\\', 2),
            (b'\\', [high, low, ..]) => {
                hex(high).zip(hex(low)).map_or((b'\\', 1), |(high, low)| (high << 4 | low, 3))
            }
            _ => (*first, 1),
        };
        bytes.push(byte);
        rest = &rest[used..];
    }
    Cow::Owned(bytes)
}

/// How IR spells a name, without any sigil: the inverse of [`unquote`].
pub fn quote(name: &[u8]) -> Cow<'_, str> {
    if name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().fold(true, |all, &byte| all & is_name_byte(byte))
        && let Ok(plain) = str::from_utf8(name)
    {
        return Cow::Borrowed(plain);
    }
    let mut out = String::from('"');
    for &byte in name {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => out.push(char::from(byte)),
            _ => out += &format!("\\{byte:02X}"),
        }
    }
    Cow::Owned(out + "\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_release_spelling_of_a_float_is_one_token() {
        for text in [
            "1.0e+00",
            "-0.5",
            "0x3FF0000000000000",
            "0xH3C00",
            "f0x3F800000",
            "+inf",
            "-qnan",
            "+nan(0x3F)",
        ] {
            assert_eq!(tokens(text).collect::<Vec<_>>(), [(Token::Float, text, 0)]);
        }
    }

    #[test]
    fn names_survive_quoting() {
        for name in [&b"plain.name"[..], b"1st", b"a b", b"q\"\\\xff"] {
            assert_eq!(unquote(&quote(name)), name);
        }
    }
}
