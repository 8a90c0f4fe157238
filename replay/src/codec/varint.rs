//! A `u64` as LEB128, an `i64` zigzagged first, and a text behind its length.

use integer_encoding::VarInt;

use super::{Malformed, SHORT, narrow};

const MAX_BYTES: usize = 10;

pub(crate) fn push(bytes: &mut Vec<u8>, number: impl VarInt) {
    let mut encoded = [0; MAX_BYTES];
    let length = number.encode_var(&mut encoded);
    encoded[..length].iter().for_each(|&byte| bytes.push(byte));
}

pub(crate) fn take<T: VarInt>(bytes: &mut &[u8]) -> Result<T, Malformed> {
    let failure =
        || if bytes.len() < MAX_BYTES { SHORT } else { Malformed("a number is too long") };
    let (number, length) = T::decode_var(bytes).ok_or_else(failure)?;
    *bytes = &bytes[length..];
    Ok(number)
}

pub(crate) fn push_text(bytes: &mut Vec<u8>, text: &str) {
    push(bytes, text.len() as u64);
    bytes.extend(text.as_bytes());
}

pub(crate) fn take_text<'a>(bytes: &mut &'a [u8]) -> Result<&'a str, Malformed> {
    let length: usize = narrow(take::<u64>(bytes)?)?;
    str::from_utf8(bytes.split_off(..length).ok_or(SHORT)?)
        .map_err(|_| Malformed("a text is not UTF-8"))
}
