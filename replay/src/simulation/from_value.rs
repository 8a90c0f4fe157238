//! Turns a recorded [`Value`] back into the type that it was made from.

use serde::de::value::{Error, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use tintype_kernel::Value;

use crate::tape::SOME;

pub(super) fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    T::deserialize(Source(value))
}

#[derive(Clone, Copy)]
struct Source<'a>(&'a Value);

impl<'de> IntoDeserializer<'de, Error> for Source<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn entries<'de, 'a>(
    entries: &'a [(Value, Value)],
) -> MapDeserializer<'de, impl Iterator<Item = (Source<'a>, Source<'a>)>, Error> {
    MapDeserializer::new(entries.iter().map(|(key, value)| (Source(key), Source(value))))
}

/// What is in a `Some` that had to be spelt out.
fn spelt_out(value: &Value) -> Option<&Value> {
    let Value::Map(entries) = value else { return None };
    let [(Value::Text(name), inner)] = &entries[..] else { return None };
    (&**name == SOME && (*inner == Value::None || spelt_out(inner).is_some())).then_some(inner)
}

impl<'de> Deserializer<'de> for Source<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::None => visitor.visit_unit(),
            Value::Bool(truth) => visitor.visit_bool(*truth),
            Value::Int(number) => visitor.visit_i64(*number),
            Value::Uint(number) => visitor.visit_u64(*number),
            Value::Float(number) => visitor.visit_f32(*number),
            Value::Double(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text),
            Value::Blob(id) => visitor.visit_string(id.to_string()),
            Value::Vec2(_) | Value::Vec3(_) | Value::Vec4(_) => {
                SeqDeserializer::new(self.0.floats().iter().copied()).deserialize_any(visitor)
            }
            Value::List(items) => {
                SeqDeserializer::new(items.iter().map(Source)).deserialize_any(visitor)
            }
            Value::Map(map) => entries(map).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::None => visitor.visit_none(),
            value => visitor.visit_some(Source(spelt_out(value).unwrap_or(value))),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Value::Text(name) => visitor.visit_enum((**name).into_deserializer()),
            Value::Map(map) => visitor.visit_enum(MapAccessDeserializer::new(entries(map))),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i128(self.0.label().parse().map_err(de::Error::custom)?)
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u128(self.0.label().parse().map_err(de::Error::custom)?)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf seq tuple
        tuple_struct map struct identifier ignored_any
    }
}
