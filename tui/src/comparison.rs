//! How two recordings differ: first, and at the playhead.

use std::collections::{BTreeMap, BTreeSet};

use tintype_kernel::{Difference, RowId, Text, Tick, Value};
use tintype_replay::{Diff, DiffKind, DiffOptions, FirstDifference, RecordingError, diff};

use crate::aliases::Aliases;
use crate::side::Side;
use crate::still::Still;

/// The names of the fields that differ, for each row that has any.
pub(crate) type DifferingRows = BTreeMap<RowId, Vec<Text>>;

pub(crate) struct Comparison {
    pub options: DiffOptions,
    /// An error only means that the first difference is unknown: ticks are still compared.
    pub verdict: Result<Diff, RecordingError>,
    /// The differences at the playhead, by table path.
    tables: BTreeMap<String, DifferingRows>,
    /// For each side, the indices of its messages that differ there.
    pub messages: [BTreeSet<usize>; 2],
}

impl Comparison {
    pub(crate) fn new(
        [a, b]: &[Side; 2],
        options: DiffOptions,
        progress: impl FnMut(Tick),
    ) -> Self {
        let verdict = diff(&a.recording, &b.recording, &options, progress);
        Self { options, verdict, tables: BTreeMap::new(), messages: Default::default() }
    }

    /// Looks again after a recording has grown, if that can change the verdict, or was made anew.
    pub(crate) fn reconsider(&mut self, sides: &[Side]) {
        let is_open = matches!(self.verdict, Ok(Diff { kind: None | Some(DiffKind::Length), .. }));
        if let Some(both) = sides.first_chunk()
            && (is_open || sides.iter().all(|side| side.recording.is_complete()))
        {
            *self = Self::new(both, self.options.clone(), |_| {});
        }
    }

    pub(crate) fn first(&self) -> Option<&FirstDifference> {
        self.verdict.as_ref().ok()?.first.as_ref()
    }

    /// Compares what the sides have at the playhead, as [`diff`] would.
    pub(crate) fn update(&mut self, sides: &mut [Side]) {
        (self.tables, self.messages) = Default::default();
        let [
            Side { still: Ok(a), recording: first, .. },
            Side { still: Ok(b), recording: second, .. },
        ] = sides
        else {
            return;
        };
        let matches = self.options.matches(a.state(), b.state()).into_iter();
        b.aliases = matches.map(|(table, matches)| (table, Aliases::new(&matches))).collect();
        for difference in self.options.compare(a.state(), b.state()) {
            let row = listed_row(&difference, b);
            self.tables
                .entry(difference.table)
                .or_default()
                .entry(row)
                .or_default()
                .push(difference.field);
        }
        let ticks = [(&*a, &*first), (b, second)]
            .map(|(still, it)| (still.entry(), &**it.timeline().schema()));
        for message in self.options.compare_messages(ticks) {
            self.messages[0].extend(message.a);
            self.messages[1].extend(message.b);
        }
    }

    pub(crate) fn rows(&self, table_path: &str) -> Option<&DifferingRows> {
        self.tables.get(table_path)
    }
}

/// A row that only the second recording has goes by its id there.
pub(crate) fn listed_row(difference: &Difference, second: &Still) -> RowId {
    let aliases = second
        .aliases
        .get(&difference.table)
        .filter(|_| difference.is_of_row && difference.a == Value::None);
    aliases.map_or(difference.row, |aliases| aliases.listed(difference.row))
}
