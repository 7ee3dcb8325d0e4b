//! Enough JSON to read a source's records and pass them on unchanged.

mod parse;
#[cfg(test)]
mod tests;

use std::fmt::{self, Write};
use std::ops::Index;

pub use parse::Error;

/// A JSON value. `to_string` encodes it, and indexing by a name gives that member or `Null`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Json {
    /// `null`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Number(Number),
    /// Text.
    String(String),
    /// A list.
    Array(Vec<Json>),
    /// Members, in their order.
    Object(Vec<(String, Json)>),
}

/// A number as it was written, so that a long id or a price loses no digit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number(String);

impl Number {
    /// Returns the number's text, for `parse`.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Json {
    /// Reads one value in UTF-8, nested up to 128 deep.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        parse::document(bytes)
    }

    /// Makes an object.
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Json)>) -> Self {
        Self::Object(
            members
                .into_iter()
                .map(|(name, value)| (name.into(), value))
                .collect(),
        )
    }

    /// Returns the value if it is text.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the value if it is a number of digits alone that fits.
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Self::Number(number) => number.0.parse().ok(),
            _ => None,
        }
    }

    /// Returns the value if it is a list.
    pub fn as_array(&self) -> Option<&[Json]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }
}

impl Index<&str> for Json {
    type Output = Json;

    /// Of members with one name, the last prevails.
    fn index(&self, name: &str) -> &Json {
        let Self::Object(members) = self else {
            return &Json::Null;
        };
        members
            .iter()
            .rfind(|(given, _)| given == name)
            .map_or(&Json::Null, |(_, value)| value)
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Json {
            fn from(value: $integer) -> Self {
                Self::Number(Number(value.to_string()))
            }
        }
    )*};
}

from_integers!(i32, i64, u32, u64, usize);

impl From<f64> for Json {
    /// JSON has no infinity or NaN, so those are `Null`.
    fn from(value: f64) -> Self {
        if value.is_finite() {
            Self::Number(Number(value.to_string()))
        } else {
            Self::Null
        }
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Json>> FromIterator<T> for Json {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let comma = |place| if place == 0 { "" } else { "," };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(number) => f.write_str(&number.0),
            Self::String(text) => quote(f, text),
            Self::Array(items) => {
                f.write_char('[')?;
                for (place, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(place))?;
                }
                f.write_char(']')
            }
            Self::Object(members) => {
                f.write_char('{')?;
                for (place, (name, value)) in members.iter().enumerate() {
                    f.write_str(comma(place))?;
                    quote(f, name)?;
                    write!(f, ":{value}")?;
                }
                f.write_char('}')
            }
        }
    }
}

fn quote(f: &mut fmt::Formatter, mut text: &str) -> fmt::Result {
    f.write_char('"')?;
    while let Some(at) = text.bytes().position(needs_escape) {
        f.write_str(&text[..at])?;
        match text.as_bytes()[at] {
            control @ 0..=0x1f => write!(f, "\\u{control:04x}")?,
            mark => write!(f, "\\{}", char::from(mark))?,
        }
        text = &text[at + 1..];
    }
    write!(f, "{text}\"")
}

fn needs_escape(byte: u8) -> bool {
    matches!(byte, b'"' | b'\\' | 0..=0x1f)
}
