//! Numbers, texts and values as bytes.
//!
//! Whole numbers are LEB128, and signed ones zigzagged first. Fractional ones are their four bytes.

use tintype_kernel::{BlobId, Text, Value};

use super::wire::{Malformed, Version};

/// How deep lists may lie within lists.
const MAX_DEPTH: u32 = 8;
/// The most memory that one message's values may take.
const MAX_DECODED_BYTES: usize = 512 << 20;

pub(super) type Read<T> = Result<T, Malformed>;

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub(super) fn uint(&mut self, number: impl Into<u64>) {
        let mut rest = number.into();
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }

    pub(super) fn int(&mut self, number: i64) {
        self.uint((number << 1 ^ number >> 63).cast_unsigned());
    }

    pub(super) fn text(&mut self, text: &str) {
        self.uint(text.len() as u64);
        self.0.extend(text.bytes());
    }

    pub(super) fn values(&mut self, values: &[Value]) {
        self.uint(values.len() as u64);
        values.iter().for_each(|value| self.value(value));
    }

    pub(super) fn value(&mut self, value: &Value) {
        self.0.push(match value {
            Value::None => 0,
            Value::Float(_) | Value::Vec2(_) | Value::Vec3(_) | Value::Vec4(_) => {
                value.floats().len() as u8
            }
            Value::Bool(truth) => 5 + u8::from(*truth),
            Value::Int(_) => 7,
            Value::Text(_) => 8,
            Value::Blob(_) => 9,
            Value::List(_) => 10,
        });
        match value {
            Value::Int(number) => self.int(*number),
            Value::Text(text) => self.text(text),
            Value::Blob(id) => self.0.extend(id.0),
            Value::List(items) => self.values(items),
            _ => self.0.extend(value.floats().iter().flat_map(|x| x.to_le_bytes())),
        }
    }
}

pub(super) struct Reader<'a> {
    rest: &'a [u8],
    /// What is left of [`MAX_DECODED_BYTES`].
    allowance: usize,
}

const SHORT: Malformed = Malformed("it ends too soon");

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, allowance: MAX_DECODED_BYTES }
    }

    pub(super) fn bytes<const N: usize>(&mut self) -> Read<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or(SHORT)?;
        self.rest = rest;
        Ok(*bytes)
    }

    pub(super) fn uint<T: TryFrom<u64>>(&mut self) -> Read<T> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.bytes()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(number).map_err(|_| Malformed("a number is too large"));
            }
        }
        Err(Malformed("a number is too long"))
    }

    pub(super) fn int(&mut self) -> Read<i64> {
        self.uint().map(|bits: u64| (bits >> 1).cast_signed() ^ -(bits & 1).cast_signed())
    }

    pub(super) fn text(&mut self) -> Read<Text> {
        let length = self.uint::<usize>()?;
        str::from_utf8(self.rest.split_off(..length).ok_or(SHORT)?)
            .map(Text::from)
            .map_err(|_| Malformed("a text is not UTF-8"))
    }

    pub(super) fn version(&mut self) -> Read<Version> {
        Ok(Version { protocol: self.uint()?, simulation: self.uint()?, tables: self.uint()? })
    }

    /// Each item takes a byte at least, so a false count runs out of them before it costs memory.
    pub(super) fn several<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<Vec<T>> {
        let count: usize = self.uint()?;
        self.allowance = self
            .allowance
            .checked_sub(count.saturating_mul(size_of::<T>()))
            .ok_or(Malformed("its values would take over 512 MiB"))?;
        (0..count).map(|_| item(self)).collect()
    }

    pub(super) fn floats<const N: usize>(&mut self) -> Read<[f32; N]> {
        let mut floats = [0.0; N];
        floats
            .iter_mut()
            .try_for_each(|x| self.bytes().map(|bytes| *x = f32::from_le_bytes(bytes)))?;
        Ok(floats)
    }

    pub(super) fn value(&mut self, depth: u32) -> Read<Value> {
        Ok(match self.bytes()? {
            [0] => Value::None,
            [1] => Value::Float(self.floats::<1>()?[0]),
            [2] => Value::Vec2(self.floats()?),
            [3] => Value::Vec3(self.floats()?),
            [4] => Value::Vec4(self.floats()?),
            [tag @ (5 | 6)] => Value::Bool(tag == 6),
            [7] => Value::Int(self.int()?),
            [8] => Value::Text(self.text()?),
            [9] => Value::Blob(BlobId(self.bytes()?)),
            [10] if depth < MAX_DEPTH => Value::List(self.several(|r| r.value(depth + 1))?.into()),
            _ => return Err(Malformed("a value is of no known kind, or lies too deep")),
        })
    }

    pub(super) fn end<T>(self, message: T) -> Read<T> {
        if self.rest.is_empty() { Ok(message) } else { Err(Malformed("it goes on after its end")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_that_would_take_too_much_memory_is_refused_before_its_items() {
        let mut writer = Writer::default();
        writer.uint(30_000_000u32);
        assert_eq!(
            Reader::new(&writer.0).several(|_| Ok(Value::None)),
            Err(Malformed("its values would take over 512 MiB"))
        );
    }
}
