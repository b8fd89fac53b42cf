//! A shortcut through the lexer for the tokens that make up nearly all of a module. Whatever it is
//! not sure of goes to [`Token`]'s own patterns, which alone define the tokens.

use logos::Logos;

use super::Token;
use crate::source::Span;

const DIGIT: u8 = 1;
/// A byte of a keyword.
const WORD: u8 = 2;
/// A byte of a name that needs no quotes.
const NAME: u8 = 4;
/// A byte that can make a word or an integer the start of some longer token.
const JOINS: u8 = 8;

const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT | WORD | NAME | JOINS,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => WORD | NAME | JOINS,
            b'-' | b'$' | b'.' => NAME | JOINS,
            b':' => JOINS,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Whether a name may hold this byte without quotes.
#[inline(always)]
pub(crate) fn is_name_byte(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & NAME != 0
}

/// The first token from `offset` on.
#[inline(always)]
pub(crate) fn token_from(text: &str, offset: u32) -> (Token, Span) {
    let bytes = text.as_bytes();
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
    let is = |class: u8, at: usize| CLASSES[usize::from(byte(at))] & class != 0;
    let end_of = |class: u8, mut at: usize| {
        while at < bytes.len() && CLASSES[usize::from(bytes[at])] & class != 0 {
            at += 1;
        }
        at
    };
    let mut start = offset as usize;
    while matches!(byte(start), b' ' | b'\n') {
        start += 1;
    }
    let next = start + 1;
    let alone = |token, end| (!is(JOINS, end)).then_some((token, end));
    let found = match byte(start) {
        // `u0x1` and `f0x1` are numbers.
        b'a'..=b'z' if byte(next) != b'0' => alone(Token::Word, end_of(WORD, next)),
        b'0'..=b'9' => alone(Token::Int, end_of(DIGIT, next)),
        b'%' if is(DIGIT, next) => Some((Token::Local, end_of(DIGIT, next))),
        b'%' if is(NAME, next) => Some((Token::Local, end_of(NAME, next))),
        b'@' if is(NAME, next) && !is(DIGIT, next) => Some((Token::Global, end_of(NAME, next))),
        b'!' if is(DIGIT, next) => Some((Token::MetadataNumber, end_of(DIGIT, next))),
        b'!' if is(NAME, next) => {
            Some((Token::MetadataName, end_of(NAME, next))).filter(|&(_, end)| byte(end) != b'\\')
        }
        b',' => Some((Token::Comma, next)),
        b'=' => Some((Token::Equals, next)),
        b'(' => Some((Token::OpenParen, next)),
        b')' => Some((Token::CloseParen, next)),
        b'[' => Some((Token::OpenBracket, next)),
        b']' => Some((Token::CloseBracket, next)),
        _ => None,
    };
    match found {
        Some((token, end)) => (token, Span::new(start as u32, end as u32)),
        None => by_patterns(text, start),
    }
}

#[inline(never)]
fn by_patterns(text: &str, offset: usize) -> (Token, Span) {
    let mut lexer = Token::lexer(text.as_bytes());
    lexer.bump(offset);
    let token = lexer.next();
    let (start, end) = (lexer.span().start, lexer.span().end);
    let (token, start, end) = match token {
        Some(Ok(token)) => (token, start, end),
        // The lexer works on bytes and may have stopped inside a character, so take exactly one.
        Some(Err(())) => {
            let start = text.floor_char_boundary(start);
            (Token::Stray, start, text.ceil_char_boundary(start + 1))
        }
        None => (Token::End, start, end),
    };
    (token, Span::new(start as u32, end as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_agrees_with_the_patterns_on_every_short_text() {
        let alphabet: Vec<_> = " \nux0e1A_-.$:%@!\\\",(é".chars().collect();
        let mut texts = vec![String::new()];
        for _ in 0..4 {
            let longer = |text: &String| alphabet.iter().map(|c| format!("{text}{c}")).collect();
            texts = texts.iter().flat_map::<Vec<_>, _>(longer).collect();
            for text in &texts {
                assert_eq!(token_from(text, 0), by_patterns(text, 0), "{text:?}");
            }
        }
    }
}
