//! The last change to a value, what caused it, and what led to that.
//!
//! A chain of messages lies within one tick. Two things lead on to earlier ones: the fields that a service
//! [went by](tintype_kernel::Context::because), and, where only time passing began a chain, whatever last acted on
//! the same thing. One walk back through the record answers all of those questions.

use std::collections::BTreeSet;
use std::sync::Arc;

use tintype_kernel::{
    Change, Edit, Kind, MessageId, MessageRecord, RowId, Spot, State, Tick, TickRecord, Value,
};

use crate::{FieldPath, RecordError, Timeline};

/// The most earlier changes that are given.
const MAX_EARLIER: usize = 24;

/// One change to a value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The value's path.
    pub path: FieldPath,
    /// The tick that made it.
    pub record: Arc<TickRecord>,
    /// The value before, unless its row was not there.
    pub old: Option<Value>,
    /// The value after, unless its row has gone.
    pub new: Option<Value>,
    /// The message that was being handled. A rebase's changes have none.
    pub cause: Option<MessageId>,
    /// The changes that led to it, the latest first. What has been so since tick 0 is left out.
    pub earlier: Vec<Explanation>,
}

enum Question {
    /// What last wrote this?
    Read(Spot),
    /// What last acted on one of these, other than time passing?
    Impetus(Vec<Spot>),
}

/// The last change up to a tick, if there was one. A world's value is followed back along that
/// world's own past, so what a rewind restored is explained by the tick that first made it.
///
/// `progress` hears of the ticks on the way.
pub fn why(
    timeline: &Timeline,
    path: &FieldPath,
    tick: Tick,
    mut progress: impl FnMut(Tick),
) -> Result<Option<Explanation>, RecordError> {
    let table = timeline.schema().tables.get(usize::from(path.table().0));
    let mut walk = Walk {
        timeline,
        rewinds: table.is_some_and(|it| it.kind == Kind::World),
        records: Vec::new(),
    };
    let row = path.row_in(&timeline.at(tick)?.state);
    let mut next = Some(walk.start(tick));
    while let Some(tick) = next {
        let record = walk.record(tick, &mut progress)?;
        next = walk.before(tick);
        // With no `row`, which is gone, any removal may be its.
        let writes = |row: Option<RowId>, change: &Change| {
            change.table == path.table()
                && row.map_or(change.edit == Edit::Remove, |row| row == change.row)
                && path.is_written_by(&change.edit)
        };
        let is_rollback = walk.rewinds && record.equals.is_some();
        if !is_rollback && !record.changes.iter().any(|change| writes(row, change)) {
            continue;
        }
        let (earlier, now) = walk.states(tick)?;
        let [old, new] = [earlier.as_ref(), Some(&now)].map(|state| path.read_changeable(state?));
        // Before tick 0, a row is as missing as after it.
        if old != new && (earlier.is_some() || row.is_some()) {
            let row = row.or_else(|| path.row_in(earlier.as_ref()?));
            let write = record.changes.iter().rposition(|change| writes(row, change));
            let cause = write.and_then(|index| record.changes[index].cause);
            let earlier = match write.filter(|_| walk.rewinds && cause.is_some()) {
                Some(index) => walk.follow(tick, index, &mut progress)?,
                None => Vec::new(),
            };
            return Ok(Some(Explanation { path: path.clone(), record, old, new, cause, earlier }));
        }
    }
    Ok(None)
}

/// Goes back tick by tick.
struct Walk<'a> {
    timeline: &'a Timeline,
    /// Whether it keeps to the world's own past.
    rewinds: bool,
    records: Vec<Arc<TickRecord>>,
}

impl Walk<'_> {
    /// A rollback that did not restore its frame may have made a change itself, so it is on the way.
    fn start(&self, tick: Tick) -> Tick {
        let origin = if self.rewinds { self.timeline.lineage().origin(tick) } else { tick };
        if origin != tick && self.timeline.is_unrestored(tick) { tick } else { origin }
    }

    fn before(&self, tick: Tick) -> Option<Tick> {
        match self.timeline.lineage().origin(tick) {
            origin if origin != tick && self.rewinds => Some(origin),
            _ => tick.0.checked_sub(1).map(|before| self.start(Tick(before))),
        }
    }

    fn record(
        &mut self,
        tick: Tick,
        progress: &mut impl FnMut(Tick),
    ) -> Result<Arc<TickRecord>, RecordError> {
        if self.records.first().is_none_or(|first| first.tick > tick) {
            self.records = self.timeline.records_around(tick)?;
            progress(tick);
        }
        Ok(self.records[(tick.0 - self.records[0].tick.0) as usize].clone())
    }

    /// Before a tick, and after it.
    fn states(&self, tick: Tick) -> Result<(Option<State>, State), RecordError> {
        let before = self.before(tick).map(|before| self.timeline.at(before)).transpose()?;
        Ok((before.map(|entry| entry.state), self.timeline.at(tick)?.state))
    }

    /// What led to one of a tick's changes.
    fn follow(
        &mut self,
        mut tick: Tick,
        index: usize,
        progress: &mut impl FnMut(Tick),
    ) -> Result<Vec<Explanation>, RecordError> {
        let record = self.record(tick, progress)?;
        let mut asked = BTreeSet::new();
        let mut open = questions(&record, index, &self.timeline.at(tick)?.state, &mut asked);
        let (mut found, mut end) = (Vec::new(), index);
        while !open.is_empty() && found.len() < MAX_EARLIER && tick > Tick(0) {
            let record = self.record(tick, progress)?;
            for index in (0..end.min(record.changes.len())).rev() {
                let change = &record.changes[index];
                let answered =
                    Vec::from_iter(open.extract_if(.., |question| {
                        question.is_answered_by(change, &record, &asked)
                    }));
                if !answered.is_empty() {
                    let is_impetus = answered.iter().all(|it| matches!(it, Question::Impetus(_)));
                    let (before, now) = self.states(tick)?;
                    open.extend(questions(&record, index, &now, &mut asked));
                    found.extend(self.explanation(
                        &record,
                        index,
                        is_impetus,
                        [before.as_ref().unwrap_or(&now), &now],
                    ));
                }
            }
            (tick, end) = (self.before(tick).unwrap_or_default(), usize::MAX);
        }
        found.truncate(MAX_EARLIER);
        Ok(found)
    }

    fn explanation(
        &self,
        record: &Arc<TickRecord>,
        index: usize,
        is_impetus: bool,
        states: [&State; 2],
    ) -> Option<Explanation> {
        // A message that sets several fields of a row sets the one that matters most first.
        let last = &record.changes[index];
        let is_along =
            |it: &&Change| (it.table, it.row, it.cause) == (last.table, last.row, last.cause);
        let along = record.changes[..index].iter().rev().take_while(is_along).count();
        let index = if is_impetus { index - along } else { index };
        let change = &record.changes[index];
        let path =
            FieldPath::of_spot(spot_of(change), self.timeline.schema(), &[states[1], states[0]])?;
        // The field may be written again in the same tick.
        let written = |it: &Change| match &it.edit {
            Edit::Set { value, .. } if spot_of(it) == spot_of(change) => Some(value.clone()),
            _ => None,
        };
        let old =
            record.changes[..index].iter().rev().find_map(written).or_else(|| path.read(states[0]));
        let new = written(change).or_else(|| path.read(states[1]));
        Some(Explanation {
            path,
            record: record.clone(),
            old,
            new,
            cause: change.cause,
            earlier: Vec::new(),
        })
    }
}

impl Question {
    fn is_answered_by(
        &self,
        change: &Change,
        record: &TickRecord,
        asked: &BTreeSet<Vec<Spot>>,
    ) -> bool {
        match self {
            Self::Read(spot) => change.touches(*spot),
            // A ball that bounces meets the same floor many times.
            Self::Impetus(spots) => {
                spots.iter().any(|spot| change.touches(*spot))
                    && match &reads(change, record)[..] {
                        [] => !is_of_time_passing(change, record),
                        reads => !asked.contains(reads),
                    }
            }
        }
    }
}

/// What one of a tick's changes leaves open. `asked` has the reads that were followed before.
fn questions(
    record: &TickRecord,
    index: usize,
    state: &State,
    asked: &mut BTreeSet<Vec<Spot>>,
) -> Vec<Question> {
    let change = &record.changes[index];
    let reads = reads(change, record);
    // To go by a field that one writes is to carry on with it, as a body does with its velocity.
    let is_carried_on =
        |spot: &Spot| record.changes.iter().any(|it| it.cause == change.cause && it.touches(*spot));
    let (carried, others): (Vec<Spot>, Vec<Spot>) =
        reads.iter().partition(|spot| is_carried_on(spot));
    let mut questions = Vec::from_iter(others.into_iter().map(Question::Read));
    if !carried.is_empty() || reads.is_empty() && is_of_time_passing(change, record) {
        questions.push(Question::Impetus(same_thing(change, record, state)));
    }
    asked.insert(reads);
    questions
}

fn chain<'a>(change: &Change, record: &'a TickRecord) -> impl Iterator<Item = &'a MessageRecord> {
    change.cause.into_iter().flat_map(|cause| cause.chain(&record.messages))
}

fn reads(change: &Change, record: &TickRecord) -> Vec<Spot> {
    chain(change, record).flat_map(|message| message.reads.iter().copied()).collect()
}

fn is_of_time_passing(change: &Change, record: &TickRecord) -> bool {
    chain(change, record)
        .last()
        .is_some_and(|first| first.sender.is_none() && first.name == "phase")
}

fn spot_of(change: &Change) -> Spot {
    let field = if let Edit::Set { field, .. } = change.edit { Some(field) } else { None };
    Spot { table: change.table, row: change.row, field }
}

/// The field that changed, and the rows of its id and name in other tables. The rest of its own row counts if
/// the row's owner began the change, and was not just told of it.
fn same_thing(change: &Change, record: &TickRecord, state: &State) -> Vec<Spot> {
    let Some(own) = state.table(change.table) else { return Vec::new() };
    let name = own.row_name(change.row);
    let others = state.tables().filter(|(id, table)| {
        *id != change.table
            && table.schema().kind == Kind::World
            && table.schema().world == own.schema().world
            && name.is_some()
            && table.row_name(change.row) == name
    });
    let is_own_doing =
        chain(change, record).all(|it| it.sender.is_none_or(|sender| sender == own.schema().owner));
    let written =
        Spot { field: spot_of(change).field.filter(|_| !is_own_doing), ..spot_of(change) };
    others.map(|(table, _)| Spot { table, row: change.row, field: None }).chain([written]).collect()
}
