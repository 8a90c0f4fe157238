//! How a game hands over its picture of a tick.

use tintype_kernel::{Blobs, RowId, State};

/// Draws a game's world from above.
pub trait Cartographer {
    /// The picture of one tick. It is asked for once each time that the playhead moves.
    ///
    /// The state has the recording's schema, which may be another version's:
    /// [conform](State::conformed) it before reading typed rows.
    fn map(&self, state: &State, blobs: &Blobs) -> Map;
}

/// A top-down picture in world units: x grows to the right, and y grows up the screen.
///
/// Lines and markers with a coordinate that is not finite are left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// The outlines, drawn in order.
    pub shapes: Vec<Shape>,
    /// The points of interest, drawn over the shapes. A view that is zoomed in follows the first.
    pub markers: Vec<Marker>,
}

/// An outline on a [`Map`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// Its lines, each as its two ends.
    pub lines: Vec<[[f32; 2]; 2]>,
    /// Red, green and blue.
    pub color: [u8; 3],
    /// The row that it shows.
    pub row: Option<RowRef>,
}

impl Shape {
    /// A shape that belongs to no row.
    pub fn new(lines: Vec<[[f32; 2]; 2]>, color: [u8; 3]) -> Self {
        Self { lines, color, row: None }
    }

    /// Highlights the shape while this row is selected.
    #[must_use]
    pub fn of(self, row: RowRef) -> Self {
        Self { row: Some(row), ..self }
    }
}

/// A labelled point on a [`Map`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// Where it is.
    pub at: [f32; 2],
    /// What is drawn there.
    pub symbol: char,
    /// What is written beside it, if there is room.
    pub label: String,
    /// Red, green and blue.
    pub color: [u8; 3],
    /// The row that it shows.
    pub row: Option<RowRef>,
    /// The same, for a table whose path was not known while compiling.
    pub(crate) found_in: Option<(String, RowId)>,
}

impl Marker {
    /// A marker that belongs to no row.
    pub fn new(at: [f32; 2], symbol: char, label: &str, color: [u8; 3]) -> Self {
        Self { at, symbol, label: label.to_owned(), color, row: None, found_in: None }
    }

    pub(crate) fn shown_row(&self) -> Option<(&str, RowId)> {
        let found = self.found_in.as_ref().map(|(table, row)| (&**table, *row));
        self.row.map(|it| (it.table, it.row)).or(found)
    }

    /// Highlights the marker while this row is selected.
    #[must_use]
    pub fn of(self, row: RowRef) -> Self {
        Self { row: Some(row), ..self }
    }
}

/// One row of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowRef {
    /// The table's [path](tintype_kernel::TableSchema::path).
    pub table: &'static str,
    /// The row's id.
    pub row: RowId,
}
