//! The untyped content of one field.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::BlobId;

/// Text that is cheap to clone.
pub type Text = Arc<str>;

/// A row's values, one for each field.
pub type Cells = Arc<[Value]>;

/// Which kind of [`Value`] a field holds when it is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is the `Value` variant of the same name")]
pub enum FieldType {
    Bool,
    Int,
    Float,
    Vec2,
    Vec3,
    Vec4,
    Text,
    Blob,
    List,
    Double,
    Map,
    /// Several of those.
    Any,
    /// It is an inferred field that has never been set.
    Unset,
}

/// Whether a character is an instruction to a terminal instead of something to show.
pub fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// What a field holds. Numbers are equal only if their bits are, as determinism demands.
///
/// The variants are the whole vocabulary of a recording, so this list grows only with its format.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// An optional field that is not set.
    #[default]
    None,
    /// True or false.
    Bool(bool),
    /// A whole number, or a row's id.
    Int(i64),
    /// A number.
    Float(f32),
    /// Two numbers.
    Vec2([f32; 2]),
    /// Three numbers.
    Vec3([f32; 3]),
    /// Four numbers.
    Vec4([f32; 4]),
    /// Text, or the name of a choice.
    Text(Text),
    /// The address of a blob.
    Blob(BlobId),
    /// Several values.
    List(Arc<[Value]>),
    /// A number of double precision.
    Double(f64),
    /// A whole number that is too large for [`Self::Int`].
    Uint(u64),
    /// Values by their keys: a struct's fields in their order, or a map's entries sorted.
    Map(Arc<[(Value, Value)]>),
}

impl Value {
    /// The numbers of a float or a vector; nothing for other values.
    #[inline]
    pub fn floats(&self) -> &[f32] {
        match self {
            Self::Float(x) => std::slice::from_ref(x),
            Self::Vec2(v) => v,
            Self::Vec3(v) => v,
            Self::Vec4(v) => v,
            _ => &[],
        }
    }

    /// It as one number, if it is a number or a truth.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Bool(truth) => Some(truth.into()),
            Self::Int(n) => Some(n as f64),
            Self::Uint(n) => Some(n as f64),
            Self::Float(x) => Some(x.into()),
            Self::Double(x) => Some(x),
            _ => None,
        }
    }

    /// Which kind of value it is, unless it is not set.
    pub fn field_type(&self) -> Option<FieldType> {
        Some(match self {
            Self::None => return None,
            Self::Bool(_) => FieldType::Bool,
            Self::Int(_) | Self::Uint(_) => FieldType::Int,
            Self::Float(_) => FieldType::Float,
            Self::Double(_) => FieldType::Double,
            Self::Vec2(_) => FieldType::Vec2,
            Self::Vec3(_) => FieldType::Vec3,
            Self::Vec4(_) => FieldType::Vec4,
            Self::Text(_) => FieldType::Text,
            Self::Blob(_) => FieldType::Blob,
            Self::List(_) => FieldType::List,
            Self::Map(_) => FieldType::Map,
        })
    }

    /// It as a map's key or a row's name is written: text with no quotes, and parts with commas between.
    pub fn label(&self) -> String {
        let joined = |parts: Vec<String>| parts.join(",");
        match self {
            Self::Text(text) => text.to_string(),
            Self::List(items) => joined(items.iter().map(Self::label).collect()),
            Self::Map(entries) => match &entries[..] {
                [(key, value)] => format!("{}({})", key.label(), value.label()),
                _ => joined(entries.iter().map(|(_, value)| value.label()).collect()),
            },
            Self::Vec2(_) | Self::Vec3(_) | Self::Vec4(_) => {
                joined(self.floats().iter().map(f32::to_string).collect())
            }
            _ => self.to_string(),
        }
    }

    /// A hash that is the same on every machine.
    pub fn stable_hash(&self) -> u64 {
        self.hash_with(0)
    }

    /// Calls `visit` with each blob that this value refers to.
    pub fn visit_blobs(&self, visit: &mut impl FnMut(BlobId)) {
        match self {
            Self::Blob(id) => visit(*id),
            Self::List(items) => items.iter().for_each(|item| item.visit_blobs(visit)),
            _ => {}
        }
    }

    /// The most memory that it can hold beyond its own place.
    #[inline]
    pub fn held_bytes(&self) -> usize {
        const COUNTS: usize = 2 * size_of::<usize>();
        match self {
            Self::Text(text) => COUNTS + text.len(),
            Self::List(items) => COUNTS + Self::bytes_of(items.iter()),
            Self::Map(entries) => COUNTS + Self::bytes_of(entries.iter().flat_map(|(a, b)| [a, b])),
            _ => 0,
        }
    }

    pub(crate) fn bytes_of<'a>(values: impl Iterator<Item = &'a Self>) -> usize {
        values.map(|value| size_of::<Self>() + value.held_bytes()).sum()
    }

    pub(crate) fn hash_with(&self, seed: u64) -> u64 {
        let tagged = |tag: u64, bytes: &[u8]| xxh3_64_with_seed(bytes, seed.wrapping_add(tag));
        match self {
            Self::None => tagged(0, &[]),
            Self::Bool(b) => tagged(1, &[u8::from(*b)]),
            Self::Int(i) => tagged(2, &i.to_le_bytes()),
            Self::Float(_) | Self::Vec2(_) | Self::Vec3(_) | Self::Vec4(_) => {
                let floats = self.floats();
                let mut bytes = [[0; 4]; 4];
                for (to, x) in bytes.iter_mut().zip(floats) {
                    *to = x.to_le_bytes();
                }
                tagged(3, bytes[..floats.len()].as_flattened())
            }
            Self::Text(text) => tagged(4, text.as_bytes()),
            Self::Blob(id) => tagged(5, &id.0),
            Self::List(items) => items.iter().fold(tagged(6, &[]), |h, item| item.hash_with(h)),
            Self::Double(x) => tagged(7, &x.to_le_bytes()),
            Self::Uint(n) => tagged(8, &n.to_le_bytes()),
            Self::Map(entries) => entries
                .iter()
                .fold(tagged(9, &[]), |h, (key, value)| value.hash_with(key.hash_with(h))),
        }
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Blob(a), Self::Blob(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Double(a), Self::Double(b)) => a.to_bits() == b.to_bits(),
            (Self::Uint(a), Self::Uint(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            _ => {
                let (a, b) = (self.floats(), other.floats());
                !a.is_empty() && a.iter().map(|x| x.to_bits()).eq(b.iter().map(|x| x.to_bits()))
            }
        }
    }
}

impl Eq for Value {}

/// Text is quoted and escaped, so the result is safe to print on a terminal.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn list<T: fmt::Display>(f: &mut fmt::Formatter<'_>, items: &[T]) -> fmt::Result {
            f.write_str("[")?;
            for (i, item) in items.iter().enumerate() {
                f.write_str(if i == 0 { "" } else { ", " })?;
                item.fmt(f)?;
            }
            f.write_str("]")
        }
        match self {
            Self::None => f.write_str("none"),
            Self::Bool(b) => write!(f, "{b}"),
            Self::Int(i) => write!(f, "{i}"),
            Self::Float(x) if x.abs() < 1e-5 && *x != 0.0 => write!(f, "{x:e}"),
            Self::Float(x) => x.fmt(f),
            Self::Vec2(_) | Self::Vec3(_) | Self::Vec4(_) => {
                list(f, &Vec::from_iter(self.floats().iter().copied().map(Self::Float)))
            }
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Blob(id) => write!(f, "#{:.8}", id.to_string()),
            Self::List(items) => list(f, items),
            Self::Double(x) if x.abs() < 1e-5 && *x != 0.0 || x.abs() >= 1e21 => write!(f, "{x:e}"),
            Self::Double(x) => x.fmt(f),
            Self::Uint(n) => write!(f, "{n}"),
            Self::Map(entries) => {
                f.write_str("{")?;
                for (i, (key, value)) in entries.iter().enumerate() {
                    let comma = if i == 0 { "" } else { ", " };
                    write!(f, "{comma}{}: {value}", key.label().escape_debug())?;
                }
                f.write_str("}")
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => serializer.serialize_none(),
            Self::Bool(b) => b.serialize(serializer),
            Self::Int(i) => i.serialize(serializer),
            Self::Float(x) => x.serialize(serializer),
            Self::Vec2(_) | Self::Vec3(_) | Self::Vec4(_) => self.floats().serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Blob(id) => id.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Double(x) => x.serialize(serializer),
            Self::Uint(n) => n.serialize(serializer),
            Self::Map(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key.label(), value)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_compare_by_their_bits() {
        assert_eq!(Value::Float(f32::NAN), Value::Float(f32::NAN));
        assert_ne!(Value::Float(0.0), Value::Float(-0.0));
        assert_ne!(Value::Vec2([1.0, 0.0]), Value::Vec3([1.0, 0.0, 0.0]));
        assert_ne!(Value::None, Value::Bool(false));
    }

    #[test]
    fn text_is_shown_without_control_characters() {
        assert_eq!(Value::Text("a\x1b[2J".into()).to_string(), r#""a\u{1b}[2J""#);
    }
}
