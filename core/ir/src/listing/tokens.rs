//! One line of IR as an editor colours it. The line need not be valid.

use serde::Serialize;

use crate::lexer::{self, Token};

/// Colouring stops after this many bytes, so that a megabyte of initializer costs nothing.
const LONGEST_LINE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TokenKind {
    Comment,
    Label,
    Global,
    Local,
    Meta,
    String,
    Number,
    Type,
    /// The word that says what a line does: an opcode, `define`, `attributes`.
    Keyword,
    Word,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LineToken {
    pub kind: TokenKind,
    /// Offsets in the line, in UTF-16 units.
    pub from: usize,
    pub to: usize,
    /// For a global, its name as the report gives it: no `@`, quotes or escapes.
    pub symbol: Option<String>,
}

/// The tokens of a line, without its punctuation.
pub fn line_tokens(line: &str) -> Vec<LineToken> {
    let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
    let (mut found, mut counted, mut units) = (Vec::new(), 0, 0);
    let mut push = |kind, start: usize, text: &str, symbol| {
        let from = units + line[counted..start].encode_utf16().count();
        (counted, units) = (start + text.len(), from + text.encode_utf16().count());
        found.push(LineToken { kind, from, to: units, symbol });
    };
    let (mut end, mut awaits_keyword) = (0, true);
    for (token, text, start) in lexer::tokens(line) {
        end = line.ceil_char_boundary(start + text.len());
        let is_prefix = matches!(token, Token::Local | Token::Equals | Token::Label)
            || matches!(text, "tail" | "musttail" | "notail");
        let kind = match kind_of(token, text) {
            Some(TokenKind::Word) if awaits_keyword && !is_prefix => Some(TokenKind::Keyword),
            // A field of debug info is spelled as a label is.
            Some(TokenKind::Label) if start > 0 => Some(TokenKind::Word),
            kind => kind,
        };
        awaits_keyword &= is_prefix;
        if let Some(kind) = kind {
            push(kind, start, text, (token == Token::Global).then(|| symbol_of(text)));
        }
    }
    // The lexer skips comments.
    if let Some(start) = line[end..].find(';').map(|at| end + at) {
        push(TokenKind::Comment, start, &line[start..], None);
    }
    found
}

fn kind_of(token: Token, text: &str) -> Option<TokenKind> {
    Some(match token {
        Token::Word if names_a_type(text) => TokenKind::Type,
        Token::Word => TokenKind::Word,
        Token::Label => TokenKind::Label,
        Token::Local => TokenKind::Local,
        Token::Global | Token::Comdat => TokenKind::Global,
        Token::MetadataName | Token::MetadataNumber => TokenKind::Meta,
        Token::AttributeGroup | Token::DebugRecord => TokenKind::Meta,
        Token::Int | Token::Float => TokenKind::Number,
        Token::String => TokenKind::String,
        _ => return None,
    })
}

fn names_a_type(word: &str) -> bool {
    const NAMED: [&str; 10] = [
        "ptr",
        "addrspace",
        "void",
        "half",
        "bfloat",
        "float",
        "double",
        "label",
        "metadata",
        "token",
    ];
    NAMED.contains(&word) || word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok())
}

fn symbol_of(global: &str) -> String {
    String::from_utf8_lossy(&lexer::unquote(&global[1..])).into_owned()
}

/// The lines of a text that name a global, counted from 1.
pub fn lines_naming(text: &str, symbol: &str) -> Vec<u32> {
    let names_it = |line: &str| {
        // A quoted name may spell any of its bytes as an escape.
        (line.contains(symbol) || line.contains('\\'))
            && lexer::tokens(line)
                .any(|(token, text, _)| token == Token::Global && symbol_of(text) == symbol)
    };
    let numbered = (1..).zip(super::lines(text));
    numbered.filter_map(|(number, line)| names_it(line).then_some(number)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coloured(line: &str) -> String {
        let units: Vec<_> = line.encode_utf16().collect();
        let spell = |token: LineToken| {
            format!("{:?}({})", token.kind, String::from_utf16_lossy(&units[token.from..token.to]))
        };
        line_tokens(line).into_iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_opcode_is_the_keyword_whatever_stands_before_it() {
        assert_eq!(
            coloured("  %x = tail call i32 @f(float 1.5) #0, !dbg !7 ; why"),
            "Local(%x) Word(tail) Keyword(call) Type(i32) Global(@f) Type(float) Number(1.5) \
             Meta(#0) Meta(!dbg) Meta(!7) Comment(; why)"
        );
        assert_eq!(coloured("@v = global i8 0"), "Global(@v) Word(global) Type(i8) Number(0)");
    }

    #[test]
    fn only_a_block_has_a_label() {
        assert_eq!(coloured("exit: ; preds"), "Label(exit:) Comment(; preds)");
        assert_eq!(coloured("!1 = !L(line: 3)"), "Meta(!1) Meta(!L) Word(line:) Number(3)");
    }

    #[test]
    fn offsets_count_utf16_units_and_pass_over_stray_text() {
        assert_eq!(coloured("é \"😀;\" i8 ; ü"), "String(\"😀;\") Type(i8) Comment(; ü)");
    }

    #[test]
    fn a_long_line_is_coloured_only_at_its_start() {
        let tokens = line_tokens(&"i8 é".repeat(100_000));
        assert_eq!(tokens.len(), LONGEST_LINE / "i8 é".len());
    }

    #[test]
    fn a_global_is_found_however_it_is_spelled() {
        let text = "@a\n@ab @a.b %a\n; @a\n@\"a\"\nptr @\"\\61\"";
        assert_eq!(lines_naming(text, "a"), [1, 4, 5]);
        assert_eq!(line_tokens("@\"\\C3\\A9\"")[0].symbol.as_deref(), Some("é"));
    }
}
