//! Looking through a recording for a tick, a little at a time, so that the keys stay alive.

use std::sync::Arc;

use tintype_kernel::{Change, Edit, Kind, RowId, TableId, Tick, TickRecord};
use tintype_replay::{Condition, RecordError, Timeline};

use crate::browser::Listing;
use crate::command::Direction;
use crate::side::Side;
use crate::still::same_table;

const TICKS_PER_STEP: usize = 60;

/// A field, or a whole row, as one recording's changes name it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spot {
    pub table: TableId,
    pub row: RowId,
    pub field: Option<usize>,
}

impl Spot {
    /// What is selected, if this recording has such a table and field.
    pub(crate) fn selected(listing: &Listing, side: &Side) -> Option<Self> {
        let tables = &side.timeline().schema().tables;
        let index = tables.iter().position(|table| same_table(table, &listing.schema))?;
        let field = match listing.field() {
            Some(name) => Some(tables[index].field_index(name)?),
            None => None,
        };
        Some(Self { table: TableId(index as u16), row: listing.row?, field })
    }

    pub(crate) fn is_touched_by(self, change: &Change) -> bool {
        (change.table, change.row) == (self.table, self.row)
            && match (&change.edit, self.field) {
                (Edit::Set { field, .. }, Some(wanted)) => usize::from(*field) == wanted,
                _ => true,
            }
    }
}

pub(crate) enum Quarry {
    Change(Spot),
    /// The change that gave a value, whose cause is then shown.
    Origin(Spot),
    /// A tick in which it holds, after one in which it did not.
    Onset(Condition),
}

pub(crate) enum Progress {
    Looking,
    Found(Tick),
    Exhausted,
}

pub(crate) struct Search {
    pub side: usize,
    pub quarry: Quarry,
    /// The last tick that was looked at.
    pub reached: Tick,
    /// What to say if there is no such tick.
    pub regret: String,
    ticks: Box<dyn Iterator<Item = Tick>>,
    records: Vec<Arc<TickRecord>>,
}

impl Search {
    /// An origin is looked for from `now` itself, and for a world's table only in that world's own
    /// past. The rest start one tick from `now`.
    pub(crate) fn new(
        sides: &[Side],
        side: usize,
        quarry: Quarry,
        now: Tick,
        way: Direction,
        regret: String,
    ) -> Self {
        let timeline = sides[side].timeline();
        let (lineage, now) = (timeline.lineage().clone(), now.min(timeline.last()));
        let rewinds =
            |spot: &Spot| timeline.schema().tables[usize::from(spot.table.0)].kind == Kind::World;
        let ticks: Box<dyn Iterator<Item = Tick>> = match (&quarry, way) {
            (Quarry::Origin(spot), _) if rewinds(spot) => {
                Box::new(std::iter::successors(Some(lineage.origin(now)), move |&tick| {
                    lineage.parent(tick)
                }))
            }
            (Quarry::Origin(_), _) => Box::new((0..=now.0).rev().map(Tick)),
            (_, Direction::Previous) => Box::new((0..now.0).rev().map(Tick)),
            (_, Direction::Next) => Box::new((now.0 + 1..=timeline.last().0).map(Tick)),
        };
        Self { side, quarry, reached: now, regret, ticks, records: Vec::new() }
    }

    /// Having come to the end, it goes on from the start.
    pub(crate) fn wrapping(self) -> Self {
        Self { ticks: Box::new(self.ticks.chain((0..=self.reached.0).map(Tick))), ..self }
    }

    pub(crate) fn step(&mut self, timeline: &Timeline) -> Result<Progress, RecordError> {
        for _ in 0..TICKS_PER_STEP {
            let Some(tick) = self.ticks.next() else { return Ok(Progress::Exhausted) };
            self.reached = tick;
            if self.is_at(tick, timeline)? {
                return Ok(Progress::Found(tick));
            }
        }
        Ok(Progress::Looking)
    }

    fn is_at(&mut self, tick: Tick, timeline: &Timeline) -> Result<bool, RecordError> {
        match &self.quarry {
            Quarry::Change(spot) | Quarry::Origin(spot) => {
                if !self.records.iter().any(|record| record.tick == tick) {
                    self.records = timeline.records_around(tick)?;
                }
                let record = self.records.iter().filter(|record| record.tick == tick);
                Ok(record
                    .flat_map(|record| &record.changes)
                    .any(|change| spot.is_touched_by(change)))
            }
            Quarry::Onset(condition) => {
                let holds =
                    |tick| timeline.at(Tick(tick)).map(|entry| condition.holds(&entry.state));
                Ok(holds(tick.0)? && (tick.0 == 0 || !holds(tick.0 - 1)?))
            }
        }
    }
}
