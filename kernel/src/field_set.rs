//! A row's fields, one bit each.

use std::ops::{BitOr, BitOrAssign};

use crate::Value;

/// Some of a row's fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FieldSet(u64);

impl FieldSet {
    pub(crate) const CAPACITY: usize = 64;

    /// Every field.
    pub const ALL: Self = Self(u64::MAX);

    /// The set of just the field at an index.
    pub const fn of(index: u8) -> Self {
        Self(1 << index)
    }

    pub(crate) fn differing(old: &[Value], new: &[Value]) -> Self {
        let differing =
            old.iter().zip(new).zip(0..Self::CAPACITY as u8).filter(|((old, new), _)| old != new);
        differing.fold(Self::default(), |all, (_, field)| all | Self::of(field))
    }

    pub(crate) fn indices(self) -> impl Iterator<Item = usize> {
        let rest = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }

    /// Whether it has the field at an index.
    pub fn contains(self, index: u16) -> bool {
        self.0.checked_shr(index.into()).is_some_and(|bits| bits & 1 == 1)
    }

    /// Whether the two sets share a field.
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for FieldSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for FieldSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
