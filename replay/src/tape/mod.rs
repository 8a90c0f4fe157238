//! Any `serde` value as a flat run of words, which is all that a game's thread makes of its state.
//!
//! A word is one part of the value, in the order of a walk from the top down. From its low end it has
//! a [`Tag`], its depth, the id of its field's name, and 32 bits of content. A wider content is the next word.

mod read;
mod write;

pub(crate) use read::{Node, Shape, TapeReader};
pub(crate) use write::TapeWriter;

/// The variant that stands for `Some`, where what is in that would pass for `None`.
pub(crate) const SOME: &str = "Some";

#[derive(Default)]
pub(crate) struct Tape {
    words: Vec<u64>,
    text: String,
    /// The names that have no id from an earlier tape, in the order of their ids.
    new_names: Vec<&'static str>,
}

impl Tape {
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + self.text.len()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tag {
    Bool,
    I32,
    U32,
    F32,
    /// These four take a second word.
    I64,
    U64,
    F64,
    /// Its content is its length, and the second word is where it starts.
    Text,
    Unit,
    /// A variant or a struct with nothing in it. Its content is its name's id.
    Name,
    None,
    /// From here on, the words that are one deeper are its parts.
    Some,
    /// Its content is its name's id, and it has one part.
    Variant,
    Struct,
    Tuple,
    Sequence,
    /// A sequence in hash order.
    Set,
    /// Keys and values, in turn.
    Map,
    /// A map of unknown length, which is what `#[serde(flatten)]` makes of a struct.
    Flattened,
}

impl Tag {
    const ALL: [Self; 19] = {
        use Tag::*;
        [
            Bool, I32, U32, F32, I64, U64, F64, Text, Unit, Name, None, Some, Variant, Struct,
            Tuple, Sequence, Set, Map, Flattened,
        ]
    };

    fn words(self) -> usize {
        1 + usize::from(matches!(self, Self::I64 | Self::U64 | Self::F64 | Self::Text))
    }
}
