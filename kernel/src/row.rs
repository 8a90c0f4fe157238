//! Typed views of a table's rows.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

use crate::{Cells, Field, FieldSchema, Table, Value};

/// A row's stable id within its table.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct RowId(pub u64);

impl RowId {
    /// The id of the row in a table that has just one.
    pub const ONLY: Self = Self(0);

    /// An id derived from a name, for tables that are looked up by one. It fits a JSON number.
    pub fn of_name(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(name.as_bytes()) >> 11)
    }
}

impl fmt::Display for RowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A struct that is stored as a table's row. Declare one with [`row!`](crate::row!).
pub trait Row: Sized + 'static {
    /// The table's name.
    const TABLE: &'static str;
    /// The fields, in order.
    fn fields() -> Vec<FieldSchema>;
    /// Converts for storage.
    fn to_cells(&self) -> Cells;
    /// Converts back. A cell that is missing or of another type gives its field's default.
    fn from_cells(cells: &[Value]) -> Self;
}

/// Declares a [`Row`], and for each field a [`Column`] constant of the same name.
///
/// See the [crate's example](crate).
#[macro_export]
macro_rules! row {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident in $table:literal {
            $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)+
        }
    ) => {
        #[derive(Clone, Debug, PartialEq)]
        $(#[$meta])*
        $vis struct $name { $($(#[$field_meta])* $field_vis $field: $type,)+ }

        #[allow(non_camel_case_types, non_upper_case_globals, unused)]
        const _: () = {
            enum Index { $($field),+ }

            impl $name {$(
                #[doc = concat!("The `", stringify!($field), "` column.")]
                $field_vis const $field: $crate::Column<Self, $type> =
                    $crate::Column::at(Index::$field as u8);
            )+}

            impl $crate::Row for $name {
                const TABLE: &'static str = $table;

                fn fields() -> Vec<$crate::FieldSchema> {
                    use $crate::NoRowDefault as _;
                    let default = $crate::RowDefault::<Self>::row();
                    vec![$($crate::FieldSchema::new(stringify!($field), &default.$field)),+]
                }

                fn to_cells(&self) -> $crate::Cells {
                    [$($crate::Field::to_value(&self.$field)),+].into()
                }

                fn from_cells(cells: &[$crate::Value]) -> Self {
                    Self { $($field: Self::$field.read(cells)),+ }
                }
            }
        };
    };
}

/// Gives a row's `Default` if it has one, as an inherent function wins over a trait's.
pub struct RowDefault<R>(PhantomData<R>);

impl<R: Default> RowDefault<R> {
    /// The row's own default.
    pub fn row() -> R {
        R::default()
    }
}

/// What [`RowDefault`] falls back on.
pub trait NoRowDefault<R: Row> {
    /// A row with the default of each field's type.
    fn row() -> R {
        R::from_cells(&[])
    }
}

impl<R: Row> NoRowDefault<R> for RowDefault<R> {}

/// One field of the row type `R`, for reading or writing it without converting the whole row.
pub struct Column<R, T> {
    pub(crate) index: u8,
    marker: PhantomData<fn(R) -> T>,
}

impl<R, T> Clone for Column<R, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R, T> Copy for Column<R, T> {}

impl<R, T: Field> Column<R, T> {
    #[doc(hidden)]
    pub const fn at(index: u8) -> Self {
        assert!((index as usize) < FieldSet::CAPACITY, "a row has at most 64 fields");
        Self { index, marker: PhantomData }
    }

    /// This field's value in a row's cells.
    pub fn read(self, cells: &[Value]) -> T {
        cells.get(usize::from(self.index)).and_then(T::from_value).unwrap_or_default()
    }

    /// The set of just this field.
    pub const fn only(self) -> FieldSet {
        FieldSet::of(self.index)
    }
}

/// Some of a row's fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FieldSet(u64);

impl FieldSet {
    pub(crate) const CAPACITY: usize = 64;

    /// Every field.
    pub const ALL: Self = Self(u64::MAX);

    pub(crate) const fn of(index: u8) -> Self {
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

/// The rows of one table, as `R`. A table that does not exist reads as empty.
pub struct Rows<'a, R> {
    table: Option<&'a Table>,
    marker: PhantomData<fn() -> R>,
}

impl<'a, R: Row> Rows<'a, R> {
    pub(crate) fn new(table: Option<&'a Table>) -> Self {
        Self { table, marker: PhantomData }
    }

    /// One row.
    pub fn get(&self, id: RowId) -> Option<R> {
        Some(R::from_cells(self.table?.get(id)?))
    }

    /// One field of one row.
    pub fn cell<T: Field>(&self, id: RowId, column: Column<R, T>) -> Option<T> {
        Some(column.read(self.table?.get(id)?))
    }

    /// Whether the row exists.
    pub fn contains(&self, id: RowId) -> bool {
        self.table.is_some_and(|table| table.get(id).is_some())
    }

    /// Every row, by rising id.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (RowId, R)> + use<'a, R> {
        self.cells().map(|(id, cells)| (id, R::from_cells(cells)))
    }

    /// Every row's cells, by rising id, for scans that [read](Column::read) few fields.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = (RowId, &'a Cells)> + use<'a, R> {
        self.table.into_iter().flat_map(Table::iter)
    }

    /// The id after the highest in use.
    pub fn next_id(&self) -> RowId {
        self.cells().next_back().map_or(RowId(0), |(id, _)| RowId(id.0 + 1))
    }

    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.table.map_or(0, Table::len)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
