use std::{fmt, str};

use super::{needs_escape, Json, Number};

const MAX_DEPTH: usize = 128;

/// Why bytes are not JSON, and the offset at which that shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// They are not UTF-8.
    Encoding(usize),
    /// They break the grammar.
    Syntax(usize),
    /// They nest too deeply.
    Depth(usize),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Encoding(at) => write!(f, "not UTF-8 at byte {at}"),
            Self::Syntax(at) => write!(f, "not JSON at byte {at}"),
            Self::Depth(at) => write!(f, "nested over {MAX_DEPTH} deep at byte {at}"),
        }
    }
}

impl std::error::Error for Error {}

pub fn document(bytes: &[u8]) -> Result<Json, Error> {
    let text = str::from_utf8(bytes).map_err(|error| Error::Encoding(error.valid_up_to()))?;
    let mut parser = Parser {
        rest: text,
        length: text.len(),
    };
    let value = parser.value(0)?;
    parser.require(parser.rest.is_empty())?;
    Ok(value)
}

struct Parser<'a> {
    rest: &'a str,
    length: usize,
}

impl<'a> Parser<'a> {
    /// Reads a value and the space around it.
    fn value(&mut self, depth: usize) -> Result<Json, Error> {
        self.space();
        let value = match self.rest.bytes().next() {
            Some(b'[' | b'{') if depth == MAX_DEPTH => return Err(Error::Depth(self.offset())),
            Some(b'[') => Json::Array(self.sequence("[", "]", |parser| parser.value(depth + 1))?),
            Some(b'{') => Json::Object(self.sequence("{", "}", |parser| parser.member(depth + 1))?),
            Some(b'"') => Json::String(self.string()?),
            _ if self.accept("null") => Json::Null,
            _ if self.accept("true") => Json::Bool(true),
            _ if self.accept("false") => Json::Bool(false),
            _ => Json::Number(self.number()?),
        };
        self.space();
        Ok(value)
    }

    fn sequence<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.expect(open)?;
        self.space();
        let mut items = Vec::new();
        while !self.accept(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Result<(String, Json), Error> {
        self.space();
        let name = self.string()?;
        self.space();
        self.expect(":")?;
        Ok((name, self.value(depth)?))
    }

    fn number(&mut self) -> Result<Number, Error> {
        let start = self.rest;
        self.accept("-");
        if !self.accept("0") {
            self.digits()?;
        }
        if self.accept(".") {
            self.digits()?;
        }
        if self.accept("e") || self.accept("E") {
            let _signed = self.accept("+") || self.accept("-");
            self.digits()?;
        }
        Ok(Number(start[..start.len() - self.rest.len()].into()))
    }

    fn digits(&mut self) -> Result<(), Error> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        self.require(!digits.is_empty())
    }

    fn string(&mut self) -> Result<String, Error> {
        self.expect("\"")?;
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|byte| !needs_escape(byte)));
            if self.accept("\"") {
                return Ok(text);
            }
            // Neighbouring escapes are decoded together, since two can be one character.
            let mut units = vec![self.escape()?];
            while self.rest.starts_with('\\') {
                units.push(self.escape()?);
            }
            text.push_str(&String::from_utf16_lossy(&units));
        }
    }

    /// Reads one escape as a unit of UTF-16.
    fn escape(&mut self) -> Result<u16, Error> {
        const SHORT: [(&str, u8); 8] = [
            ("\"", b'"'),
            ("\\", b'\\'),
            ("/", b'/'),
            ("b", 8),
            ("f", 12),
            ("n", b'\n'),
            ("r", b'\r'),
            ("t", b'\t'),
        ];
        self.expect("\\")?;
        if let Some(&(_, unit)) = SHORT.iter().find(|(letter, _)| self.accept(letter)) {
            return Ok(unit.into());
        }
        self.expect("u")?;
        let hex = self.rest.get(..4).filter(|hex| !hex.starts_with('+'));
        let unit = hex
            .and_then(|hex| u16::from_str_radix(hex, 16).ok())
            .ok_or(Error::Syntax(self.offset()))?;
        self.rest = &self.rest[4..];
        Ok(unit)
    }

    fn space(&mut self) {
        self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    }

    /// `wanted` must give one answer for all bytes beyond ASCII, or it would split a character.
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let length = self.rest.bytes().take_while(|&byte| wanted(byte)).count();
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn accept(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn expect(&mut self, token: &str) -> Result<(), Error> {
        let found = self.accept(token);
        self.require(found)
    }

    fn require(&self, holds: bool) -> Result<(), Error> {
        holds.then_some(()).ok_or(Error::Syntax(self.offset()))
    }

    fn offset(&self) -> usize {
        self.length - self.rest.len()
    }
}
