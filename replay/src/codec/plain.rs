//! Parts end to end, for messages that are too short to gain from columns.

use tintype_kernel::{BlobId, Text};

use super::{Allowance, Decoder, Encoder, Malformed, SHORT, narrow, varint};

/// The bytes of one message, so far.
#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Encoder for Writer {
    fn uint(&mut self, number: impl Into<u64>) {
        varint::push(&mut self.0, number.into());
    }

    fn int(&mut self, number: i64) {
        varint::push(&mut self.0, number);
    }

    fn floats(&mut self, floats: &[f32]) {
        self.0.extend(floats.iter().flat_map(|x| x.to_le_bytes()));
    }

    fn double(&mut self, number: f64) {
        self.0.extend(number.to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        varint::push_text(&mut self.0, text);
    }

    fn blob(&mut self, id: BlobId) {
        self.0.extend(id.0);
    }
}

/// Reads what a [`Writer`] wrote.
pub struct Reader<'a> {
    rest: &'a [u8],
    allowance: Allowance,
}

impl<'a> Reader<'a> {
    /// One at the start of a message.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, allowance: Allowance::FULL }
    }

    /// The next bytes, as they are.
    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or(SHORT)?;
        self.rest = rest;
        Ok(*bytes)
    }

    /// The message, unless there are bytes left over.
    pub fn end<T>(self, message: T) -> Result<T, Malformed> {
        if self.rest.is_empty() { Ok(message) } else { Err(Malformed("it goes on after its end")) }
    }
}

impl Decoder for Reader<'_> {
    const MAX_DEPTH: u32 = 8;

    fn allowance(&mut self) -> &mut Allowance {
        &mut self.allowance
    }

    fn uint<T: TryFrom<u64>>(&mut self) -> Result<T, Malformed> {
        narrow(varint::take::<u64>(&mut self.rest)?)
    }

    fn int(&mut self) -> Result<i64, Malformed> {
        varint::take(&mut self.rest)
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N], Malformed> {
        let mut floats = [0.0; N];
        for x in &mut floats {
            *x = f32::from_le_bytes(self.bytes()?);
        }
        Ok(floats)
    }

    fn double(&mut self) -> Result<f64, Malformed> {
        self.bytes().map(f64::from_le_bytes)
    }

    fn text(&mut self) -> Result<Text, Malformed> {
        varint::take_text(&mut self.rest).map(Text::from)
    }

    fn blob(&mut self) -> Result<BlobId, Malformed> {
        self.bytes().map(BlobId)
    }
}

#[cfg(test)]
mod tests {
    use tintype_kernel::Value;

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
