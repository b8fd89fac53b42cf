//! Reads [`Options`] from JSON or a JavaScript object, through [`Options::set`].

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{OptionError, Options};

// Read as a map, not a struct: serde-wasm-bindgen never shows a struct its unknown fields.
impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(OptionsVisitor)
    }
}

struct OptionsVisitor;

impl<'de> Visitor<'de> for OptionsVisitor {
    type Value = Options;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of options")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Options, A::Error> {
        let mut options = Options::default();
        while let Some(name) = map.next_key::<String>()? {
            let named = |error: A::Error| OptionError::new(&name, error.to_string());
            let value = map.next_value().map_err(named).map_err(de::Error::custom)?;
            let result = match value {
                Some(AsText(text)) => options.set(&name, &text),
                None if Options::NAMES.contains(&name.replace('-', "_").as_str()) => Ok(()),
                None => options.set(&name, ""),
            };
            result.map_err(de::Error::custom)?;
        }
        Ok(options)
    }
}

/// A string, number, boolean or list, as it would be typed on the command line.
struct AsText(String);

impl<'de> Deserialize<'de> for AsText {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AsTextVisitor).map(AsText)
    }
}

struct AsTextVisitor;

impl<'de> Visitor<'de> for AsTextVisitor {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string, a whole number, a boolean or a list of strings")
    }

    fn visit_bool<E>(self, value: bool) -> Result<String, E> {
        Ok(value.to_string())
    }

    fn visit_i64<E>(self, value: i64) -> Result<String, E> {
        Ok(value.to_string())
    }

    fn visit_u64<E>(self, value: u64) -> Result<String, E> {
        Ok(value.to_string())
    }

    fn visit_str<E>(self, value: &str) -> Result<String, E> {
        Ok(value.to_owned())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<String, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element::<String>()? {
            items.push(item);
        }
        Ok(items.join(","))
    }
}
