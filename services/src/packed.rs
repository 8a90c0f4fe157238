//! The encoding of structured blobs: MessagePack with named fields, which a later version can
//! still read after it has gained some.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    rmp_serde::encode::write_named(bytes, value).expect("plain data can be written to memory");
}

/// Reads one value, and leaves `bytes` at what follows it.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, String> {
    rmp_serde::from_read(bytes).map_err(|error| error.to_string())
}
