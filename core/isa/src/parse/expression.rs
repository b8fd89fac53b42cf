//! Integer expressions, with the precedence of LLVM's assembler.

use super::cursor::Cursor;
use crate::Error;

const MAX_DEPTH: u8 = 64;

/// The longer spellings come first.
#[rustfmt::skip]
const OPERATORS: [(&str, u8); 19] = [
    ("||", 1), ("&&", 2), ("==", 3), ("!=", 3), ("<>", 3), ("<=", 3), (">=", 3), ("<<", 6), (">>", 6), ("<", 3),
    (">", 3), ("+", 4), ("-", 4), ("|", 5), ("^", 5), ("&", 5), ("*", 6), ("/", 6), ("%", 6),
];

const FUNCTIONS: [&str; 3] = ["alignto", "extrasgprs", "totalnumvgprs"];

/// What names stand for.
pub trait Symbols {
    fn value(&self, name: &str) -> Option<i64>;

    /// The address of a slot that holds the symbol's address, for `@gotpcrel`.
    fn slot(&self, _name: &str) -> Option<i64> {
        None
    }

    /// The value of a function that depends on the GPU, such as `totalnumvgprs`.
    fn function(&self, _name: &str, _arguments: &[i64]) -> Option<i64> {
        None
    }

    /// The address of the statement.
    fn here(&self) -> i64 {
        0
    }
}

impl<F: Fn(&str) -> Option<i64>> Symbols for F {
    fn value(&self, name: &str) -> Option<i64> {
        self(name)
    }
}

pub fn evaluate(text: &str, symbols: &dyn Symbols) -> Result<i64, Error> {
    let mut cursor = Cursor::new(text, symbols);
    let value = cursor.expression()?;
    if cursor.rest.is_empty() { Ok(value) } else { Err(cursor.expected("an operator")) }
}

impl Cursor<'_> {
    pub fn expression(&mut self) -> Result<i64, Error> {
        self.above(0)
    }

    /// An expression whose value must lie in a range.
    pub fn within(&mut self, low: i64, high: i64, what: &'static str) -> Result<i32, Error> {
        let start = self.rest;
        let value = self.expression()?;
        if (low..=high).contains(&value) {
            return Ok(value as i32);
        }
        self.rest = start;
        Err(self.expected(what))
    }

    fn above(&mut self, floor: u8) -> Result<i64, Error> {
        let mut left = self.term()?;
        while !self.rest.is_empty() && !self.rest.starts_with([',', ']', ':', ')']) {
            let next = OPERATORS.iter().find(|it| self.rest.starts_with(it.0));
            let Some(&(sign, level)) = next.filter(|it| it.1 > floor) else { break };
            self.eat(sign);
            let zero = self.expected("a divisor other than 0");
            left = apply(sign, left, self.above(level)?).ok_or(zero)?;
        }
        Ok(left)
    }

    pub fn term(&mut self) -> Result<i64, Error> {
        if self.depth == MAX_DEPTH {
            return Err(self.expected("a simpler expression"));
        }
        self.depth += 1;
        let value = if self.eat("-") {
            self.term()?.wrapping_neg()
        } else if self.eat("+") {
            self.term()?
        } else if self.eat("~") {
            !self.term()?
        } else if self.eat("!") {
            (self.term()? == 0).into()
        } else if self.eat("(") {
            self.arguments(|_, last| last)?
        } else if self.eat_call("max") {
            self.arguments(i64::max)?
        } else if self.eat_call("or") {
            self.arguments(|all, next| all | next)?
        } else if self.rest.starts_with(|it: char| it.is_ascii_digit()) {
            self.number()?
        } else if let Some(name) = FUNCTIONS.into_iter().find(|name| self.eat_call(name)) {
            self.function(name)?
        } else {
            self.symbol()?
        };
        self.depth -= 1;
        Ok(value)
    }

    fn arguments(&mut self, join: fn(i64, i64) -> i64) -> Result<i64, Error> {
        let mut value = self.expression()?;
        while self.eat(",") {
            value = join(value, self.expression()?);
        }
        self.expect("`)`").map(|()| value)
    }

    fn function(&mut self, name: &str) -> Result<i64, Error> {
        let mut arguments = vec![self.expression()?];
        while self.eat(",") {
            arguments.push(self.expression()?);
        }
        self.expect("`)`")?;
        self.symbols.function(name, &arguments).ok_or_else(|| Error::UndefinedSymbol(name.into()))
    }

    fn number(&mut self) -> Result<i64, Error> {
        let word = self.peek();
        let (digits, radix) = match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&word[2..], 16),
            [b'0', b'b' | b'B', _, ..] => (&word[2..], 2),
            // The nearest label of that number, before or after.
            [.., b'b' | b'f'] => return self.symbol(),
            [b'0', _, ..] => (word, 8),
            _ => (word, 10),
        };
        let value = u64::from_str_radix(digits, radix).map_err(|_| self.expected("a number"))?;
        self.word();
        Ok(value as i64)
    }

    fn symbol(&mut self) -> Result<i64, Error> {
        let name = if self.rest.starts_with('"') { self.quoted()? } else { self.word() };
        if name.is_empty() {
            return Err(self.expected("a number or a name"));
        }
        let start = self.rest;
        while self.eat("@") {
            self.word();
            self.relocation = Some(start[..start.len() - self.rest.len()].trim_end());
        }
        let value = match name {
            "." => Some(self.symbols.here()),
            _ if start.starts_with("@gotpcrel") => self.symbols.slot(name),
            _ => self.symbols.value(name),
        };
        value.ok_or_else(|| Error::UndefinedSymbol(name.to_owned()))
    }
}

/// A comparison that holds gives -1.
fn apply(sign: &str, left: i64, right: i64) -> Option<i64> {
    let truth = |holds: bool| -i64::from(holds);
    Some(match sign {
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "==" => truth(left == right),
        "!=" | "<>" => truth(left != right),
        "<=" => truth(left <= right),
        ">=" => truth(left >= right),
        "<" => truth(left < right),
        ">" => truth(left > right),
        "<<" => left.wrapping_shl(right as u32),
        ">>" => (left as u64).wrapping_shr(right as u32) as i64,
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        _ => left.checked_rem(right)?,
    })
}
