//! What bounds the memory that reading a level takes. `docs/limits.md` states these.

use std::cell::Cell;

use toml::de::{DeTable, DeValue};

/// The most keys and values in a level with its includes, and again in what its templates add.
pub const MAX_VALUES: usize = 4_000_000;
/// The most things in a level and all those that it reaches.
pub const MAX_THINGS: usize = 500_000;
/// The most characters in a name or a tag.
pub const MAX_NAME: usize = 200;
/// The most characters in any other text that players do not read.
pub const MAX_WORD: usize = 1000;
/// The most tags on one object.
pub const MAX_TAGS: usize = 32;
/// The most names in a list.
pub const MAX_NAMES: usize = 1000;

/// The furthest from the origin that anything may be put, and the largest that it may be.
pub const MAX_METRES: f32 = 1e6;

/// How much is left of something.
pub struct Allowance(Cell<usize>);

impl Allowance {
    /// All of it.
    pub fn new(amount: usize) -> Self {
        Self(amount.into())
    }

    /// Takes some of it, unless there is not that much.
    pub fn spend(&self, amount: usize) -> bool {
        self.0.get().checked_sub(amount).map(|left| self.0.set(left)).is_some()
    }
}

/// About how many keys and values some TOML has. Parsing it takes a hundred bytes for each.
pub(crate) fn values_in_text(text: &str) -> usize {
    let starts_one = |pair: &&[u8]| match pair[0] {
        b'.' => !pair[1].is_ascii_digit(),
        sign => b"=,[{".contains(&sign),
    };
    text.as_bytes().windows(2).filter(starts_one).count()
}

pub(crate) fn values_in_table(table: &DeTable) -> usize {
    fn count(value: &DeValue) -> usize {
        1 + match value {
            DeValue::Table(table) => values_in_table(table),
            DeValue::Array(items) => items.iter().map(|item| count(item.get_ref())).sum(),
            _ => 0,
        }
    }
    table.values().map(|value| count(value.get_ref())).sum()
}
