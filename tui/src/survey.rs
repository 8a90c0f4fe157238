//! What the tracks show: activity and plots across the timeline. A long recording takes a while to
//! read, so all columns get a first look before any gets a second.

use std::sync::Arc;

use tintype_kernel::{RowId, Schema, Spot, TableSchema, Tick, TickRecord, Value};
use tintype_replay::{FieldPath, Timeline};

use crate::axis::Axis;
use crate::ruler::Ruler;

/// A plot has this many samples in a column, as braille has dots.
pub(crate) const SAMPLES_PER_COLUMN: u16 = 2;

/// A number that is plotted.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Pin {
    pub table: String,
    pub row: RowId,
    /// A field's name, with a component if it is a vector.
    pub field: String,
    /// What the row was called when it was pinned.
    pub label: String,
}

impl Pin {
    /// Its path in a schema, given how that recording numbers its row.
    pub(crate) fn path(
        &self,
        schema: &Schema,
        own_row: impl Fn(&TableSchema, RowId) -> Option<RowId>,
    ) -> Option<FieldPath> {
        let row = own_row(schema.tables.iter().find(|it| it.path() == self.table)?, self.row)?;
        FieldPath::parse(&format!("{}[{row}].{}", self.table, self.field), schema).ok()
    }
}

/// What a survey is of.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct SurveySubject {
    pub ruler: Ruler,
    pub row: Option<Spot>,
    pub paths: Vec<Option<FieldPath>>,
}

pub(crate) struct Survey {
    pub brief: SurveySubject,
    /// For each service and column, the most mail and writes that it had in one tick.
    pub services: Vec<Vec<u32>>,
    /// For each column, the most writes to the selected row in one tick.
    pub row: Vec<u32>,
    /// For each pin, its samples so far.
    pub plots: Vec<Vec<Option<f64>>>,
    /// For each column that has not been read to its end, the tick to go on from.
    unread: std::collections::VecDeque<(usize, Tick)>,
}

impl Survey {
    pub(crate) fn new(brief: SurveySubject, timeline: &Timeline) -> Self {
        let columns = brief.ruler.columns();
        Self {
            services: vec![vec![0; columns]; timeline.schema().services.len()],
            row: vec![0; columns],
            plots: vec![Vec::new(); brief.paths.len()],
            unread: (0..columns)
                .map(|column| (column, brief.ruler.ticks_of(column).first))
                .collect(),
            brief,
        }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.unread.is_empty()
    }

    /// Takes one sample, or reads one chunk. What cannot be read stays blank.
    pub(crate) fn step(&mut self, timeline: &Timeline, axis: &Axis) {
        let fine = self.brief.ruler.finer(SAMPLES_PER_COLUMN);
        if let Some(taken) =
            self.plots.first().map(Vec::len).filter(|&taken| taken < fine.columns())
        {
            let entry = axis
                .tick(timeline, fine.tick(taken as u16))
                .and_then(|tick| timeline.at(tick).ok());
            for (plot, path) in self.plots.iter_mut().zip(&self.brief.paths) {
                let value = path
                    .as_ref()
                    .zip(entry.as_ref())
                    .and_then(|(path, entry)| path.read(&entry.state));
                plot.push(
                    value.as_ref().and_then(Value::number).filter(|number| number.is_finite()),
                );
            }
        } else if let Some((column, from)) = self.unread.pop_front() {
            let last = self.brief.ruler.ticks_of(column).last.min(axis.last(timeline));
            let records =
                axis.tick(timeline, from).and_then(|tick| timeline.records_around(tick).ok());
            let is_in_column = |record: &&Arc<TickRecord>| {
                axis.step(record.tick).is_some_and(|step| (from..=last).contains(&step))
            };
            for record in records.iter().flatten().filter(is_in_column) {
                self.count(column, record, timeline);
            }
            let read = records
                .iter()
                .flatten()
                .last()
                .map(|record| axis.step_from(Tick(record.tick.0 + 1)));
            let next = read.map_or(from.0 + u64::from(Tick::RATE), |next| next.0.max(from.0 + 1));
            self.unread.extend((next <= last.0).then_some((column, Tick(next))));
        }
    }

    fn count(&mut self, column: usize, record: &TickRecord, timeline: &Timeline) {
        let tables = &timeline.schema().tables;
        let mail = record.messages.iter().flat_map(|message| message.receivers.iter());
        let writes = record
            .changes
            .iter()
            .filter_map(|change| Some(tables.get(usize::from(change.table.0))?.owner));
        let mut counts = [0; 256];
        mail.chain(writes).for_each(|service| counts[usize::from(service.0)] += 1);
        for (track, count) in self.services.iter_mut().zip(counts) {
            track[column] = track[column].max(count);
        }
        let writes = record
            .changes
            .iter()
            .filter(|change| self.brief.row.is_some_and(|row| change.touches(row)));
        self.row[column] = self.row[column].max(writes.count() as u32);
    }
}
