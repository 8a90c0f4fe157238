//! Numbers, texts and values as bytes, for recordings and for a game's messages.
//!
//! What a value is made of is said once, by [`Encoder::value`] and [`Decoder::value`]. A recording
//! spreads those parts over columns, and [`Writer`] puts them end to end.

mod plain;
mod value;
pub(crate) mod varint;

pub use plain::{Reader, Writer};
pub use value::{Allowance, Decoder, Encoder};

/// Why some bytes are not what they should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub &'static str);

impl From<Malformed> for String {
    fn from(malformed: Malformed) -> Self {
        malformed.0.into()
    }
}

pub(crate) const SHORT: Malformed = Malformed("it ends too soon");

pub(crate) fn narrow<T: TryFrom<N>, N>(n: N) -> Result<T, Malformed> {
    T::try_from(n).map_err(|_| Malformed("a number is out of range"))
}
