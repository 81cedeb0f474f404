//! Reading a value that came from `JSON.parse`. serde-wasm-bindgen words an error for each mismatch, and the formatting of
//! floats and of Unicode which that takes is 13 KB gzipped in every app.

use js_sys::{Array, Object};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use wasm_bindgen::{JsCast, JsValue};

/// The value as a `T`, if it has that shape. Its numbers must be whole, and not negative.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Option<T> {
    T::deserialize(Plain(value)).ok()
}

struct Plain(JsValue);

#[derive(Debug)]
struct Mismatch;

impl std::fmt::Display for Mismatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a mismatch")
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

impl IntoDeserializer<'_, Mismatch> for Plain {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Plain {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match (self.0.as_f64(), self.0.as_string(), self.0.as_bool()) {
            (Some(number), ..) if number as u64 as f64 == number => visitor.visit_u64(number as u64),
            (_, Some(text), _) => visitor.visit_string(text),
            (.., Some(flag)) => visitor.visit_bool(flag),
            _ => Err(Mismatch),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.0.is_null_or_undefined() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let array = self.0.dyn_into::<Array>().map_err(|_| Mismatch)?;
        visitor.visit_seq(SeqDeserializer::new(array.iter().map(Plain)))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_seq(visitor)
    }

    /// Only the fields that it knows are read, so any other is ignored.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_map(MapDeserializer::new(entries(Object::try_from(&self.0).ok_or(Mismatch)?, fields).into_iter()))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct map enum
        identifier ignored_any
    }
}

fn entries(object: &Object, fields: &[&'static str]) -> Vec<(&'static str, Plain)> {
    let entries = fields.iter().map(|field| (*field, Plain(crate::property(object, field))));
    entries.filter(|(_, value)| !value.0.is_undefined()).collect()
}
