//! Typed views of a table's rows.

use std::marker::PhantomData;

use crate::{
    Cells, Field, FieldSchema, FieldSet, Kind, Read, RowId, ServiceId, Table, TableSchema, Text,
    Value,
};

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

    /// Converts one field.
    fn cell(&self, field: usize) -> Value {
        self.to_cells()[field].clone()
    }

    /// The fields that are not as in some stored cells.
    fn differing(&self, cells: &[Value]) -> FieldSet {
        FieldSet::differing(cells, &self.to_cells())
    }
}

impl TableSchema {
    pub(crate) fn of<R: Row>(owner: ServiceId, kind: Kind) -> Self {
        let (world, name, fields) = ("".into(), R::TABLE.into(), R::fields());
        Self { world, name, kind, owner, fields, inferred: false }
    }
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

                fn cell(&self, field: usize) -> $crate::Value {
                    const CELLS: &[fn(&$name) -> $crate::Value] =
                        &[$(|row| $crate::Field::to_value(&row.$field)),+];
                    CELLS[field](self)
                }

                fn differing(&self, cells: &[$crate::Value]) -> $crate::FieldSet {
                    let mut fields = $crate::FieldSet::default();
                    $(if !$crate::Field::is_stored_as(&self.$field, &cells[Index::$field as usize]) {
                        fields |= Self::$field.only();
                    })+
                    fields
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

    /// This field of one row, as the [ground](crate::Context::because) for a write.
    pub fn of(self, row: RowId) -> Read
    where
        R: Row,
    {
        Read { table: R::TABLE, row, field: self.index.into() }
    }

    /// This field with a value, for [`Context::set_all`](crate::Context::set_all).
    pub fn to(self, value: T) -> Assignment<R> {
        Assignment { field: self.index, value: value.to_value(), marker: PhantomData }
    }

    /// The set of just this field.
    pub const fn only(self) -> FieldSet {
        FieldSet::of(self.index)
    }
}

/// A value for one field of the row type `R`.
pub struct Assignment<R> {
    pub(crate) field: u8,
    pub(crate) value: Value,
    marker: PhantomData<fn(R)>,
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

    /// The first row that has some text in a field. Asking again is quick, until a row or a text changes.
    pub fn find(&self, column: Column<R, Text>, text: &str) -> Option<RowId> {
        self.table?.find(column.index.into(), text)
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
