//! A value as a tag and its parts, wherever those are kept.

use tintype_kernel::{BlobId, Text, Value};

use super::Malformed;

/// Takes the parts of values.
#[expect(missing_docs, reason = "each writes the part that it is named after")]
pub trait Encoder {
    fn uint(&mut self, number: impl Into<u64>);
    fn int(&mut self, number: i64);
    fn floats(&mut self, floats: &[f32]);
    fn double(&mut self, number: f64);
    fn text(&mut self, text: &str);
    fn blob(&mut self, id: BlobId);

    fn values(&mut self, values: &[Value]) {
        self.uint(values.len() as u64);
        values.iter().for_each(|value| self.value(value));
    }

    fn value(&mut self, value: &Value) {
        self.uint(match value {
            Value::None => 0,
            Value::Float(_) | Value::Vec2(_) | Value::Vec3(_) | Value::Vec4(_) => {
                value.floats().len() as u8
            }
            Value::Bool(truth) => 5 + u8::from(*truth),
            Value::Int(_) => 7,
            Value::Text(_) => 8,
            Value::Blob(_) => 9,
            Value::List(_) => 10,
            Value::Double(_) => 11,
            Value::Uint(_) => 12,
            Value::Map(_) => 13,
        });
        match value {
            Value::None | Value::Bool(_) => {}
            Value::Int(number) => self.int(*number),
            Value::Text(text) => self.text(text),
            Value::Blob(id) => self.blob(*id),
            Value::List(items) => self.values(items),
            Value::Double(number) => self.double(*number),
            Value::Uint(number) => self.int(number.cast_signed()),
            Value::Map(entries) => {
                self.uint(entries.len() as u64);
                entries.iter().flat_map(|(key, value)| [key, value]).for_each(|it| self.value(it));
            }
            _ => self.floats(value.floats()),
        }
    }
}

/// Gives the parts of values, from bytes that a stranger may have made.
#[expect(missing_docs, reason = "each reads the part that it is named after")]
pub trait Decoder {
    /// How deep lists and maps may lie within one another.
    const MAX_DEPTH: u32;

    fn allowance(&mut self) -> &mut Allowance;
    fn uint<T: TryFrom<u64>>(&mut self) -> Result<T, Malformed>;
    fn int(&mut self) -> Result<i64, Malformed>;
    fn floats<const N: usize>(&mut self) -> Result<[f32; N], Malformed>;
    fn double(&mut self) -> Result<f64, Malformed>;
    fn text(&mut self) -> Result<Text, Malformed>;
    fn blob(&mut self) -> Result<BlobId, Malformed>;

    /// Reads a count, and then that many items. Nothing is reserved on the count's word alone.
    fn several<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        let count = self.uint()?;
        self.allowance().spend::<T>(count)?;
        (0..count).map(|_| item(self)).collect()
    }

    /// Reads a value that lies within so many lists.
    fn value(&mut self, depth: u32) -> Result<Value, Malformed> {
        Ok(match self.uint::<u64>()? {
            0 => Value::None,
            1 => Value::Float(self.floats::<1>()?[0]),
            2 => Value::Vec2(self.floats()?),
            3 => Value::Vec3(self.floats()?),
            4 => Value::Vec4(self.floats()?),
            tag @ (5 | 6) => Value::Bool(tag == 6),
            7 => Value::Int(self.int()?),
            8 => Value::Text(self.text()?),
            9 => Value::Blob(self.blob()?),
            10 if depth < Self::MAX_DEPTH => {
                Value::List(self.several(|d| d.value(depth + 1))?.into())
            }
            11 => Value::Double(self.double()?),
            12 => Value::Uint(self.int()?.cast_unsigned()),
            13 if depth < Self::MAX_DEPTH => {
                Value::Map(self.several(|d| Ok((d.value(depth + 1)?, d.value(depth + 1)?)))?.into())
            }
            _ => return Err(Malformed("a value is of no known kind, or lies too deep")),
        })
    }
}

/// The memory that one frame's or message's values may still take. A byte can stand for a hundred.
pub struct Allowance(usize);

impl Allowance {
    pub(crate) const FULL: Self = Self(512 << 20);

    pub(crate) fn spend<T>(&mut self, count: usize) -> Result<(), Malformed> {
        let rest = self.0.checked_sub(count.saturating_mul(size_of::<T>()));
        self.0 = rest.ok_or(Malformed("its values would take over 512 MiB"))?;
        Ok(())
    }
}
