//! How two recordings differ: first, and at the playhead.

use std::collections::BTreeMap;

use tintype_kernel::{Kind, RowId, Text, Tick};
use tintype_replay::{
    Alignment, Diff, DiffKind, DiffOptions, FirstDifference, Recording, RecordingError, diff,
};

use crate::side::Side;

/// The names of the fields that differ, for each row that has any.
pub(crate) type DifferingRows = BTreeMap<RowId, Vec<Text>>;

pub(crate) struct Comparison {
    /// An error only means that the first difference is unknown: ticks are still compared.
    pub verdict: Result<Diff, RecordingError>,
    /// The differences at the playhead, by table path.
    tables: BTreeMap<String, DifferingRows>,
}

impl Comparison {
    pub(crate) fn new(a: &Recording, b: &Recording, progress: impl FnMut(Tick)) -> Self {
        let mut options = DiffOptions::default();
        options.alignment = Alignment::usual([a, b]);
        Self { verdict: diff(a, b, &options, progress), tables: BTreeMap::new() }
    }

    /// Looks again after a recording has grown, if that can change the verdict, or was made anew.
    pub(crate) fn reconsider(&mut self, sides: &[Side]) {
        let is_open = matches!(self.verdict, Ok(Diff { kind: None | Some(DiffKind::Length), .. }));
        if let [a, b] = sides
            && (is_open || sides.iter().all(|side| side.recording.is_complete()))
        {
            *self = Self::new(&a.recording, &b.recording, |_| {});
        }
    }

    pub(crate) fn first(&self) -> Option<&FirstDifference> {
        self.verdict.as_ref().ok()?.first.as_ref()
    }

    /// Compares what the sides have at the playhead. As in [`diff`], local tables do not count.
    pub(crate) fn update(&mut self, sides: &[Side]) {
        self.tables.clear();
        let [Side { still: Ok(a), .. }, Side { still: Ok(b), .. }] = sides else { return };
        for difference in a.state().differences(b.state(), Kind::Session) {
            let rows = self.tables.entry(difference.table).or_default();
            rows.entry(difference.row).or_default().push(difference.field);
        }
    }

    pub(crate) fn rows(&self, table_path: &str) -> Option<&DifferingRows> {
        self.tables.get(table_path)
    }
}
