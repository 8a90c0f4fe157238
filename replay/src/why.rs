//! The last change to a value, and what caused it.

use std::sync::Arc;

use tintype_kernel::{Change, Edit, Kind, MessageId, RowId, Tick, TickRecord, Value};

use crate::{FieldPath, RecordError, Timeline};

/// One change to a value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The tick that made it.
    pub record: Arc<TickRecord>,
    /// The value before, unless its row was not there.
    pub old: Option<Value>,
    /// The value after, unless its row has gone.
    pub new: Option<Value>,
    /// The message that was being handled. A rebase's changes have none.
    pub cause: Option<MessageId>,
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
    let lineage = timeline.lineage();
    let rewinds = timeline
        .schema()
        .tables
        .get(usize::from(path.table.0))
        .is_some_and(|table| table.kind == Kind::World);
    let before =
        |tick: Tick| if rewinds { lineage.parent(tick) } else { tick.0.checked_sub(1).map(Tick) };
    let row = path.find_row(&timeline.at(tick)?.state).map(|(id, _)| id);

    let mut records: Vec<Arc<TickRecord>> = Vec::new();
    for tick in
        std::iter::successors(Some(if rewinds { lineage.origin(tick) } else { tick }), |&tick| {
            before(tick)
        })
    {
        if records.first().is_none_or(|first| first.tick > tick) {
            records = timeline.records_around(tick)?;
            progress(tick);
        }
        let record = &records[(tick.0 - records[0].tick.0) as usize];
        if !record.changes.iter().any(|change| may_touch(change, path, row)) {
            continue;
        }
        let earlier =
            before(tick).map(|tick| timeline.at(tick)).transpose()?.map(|entry| entry.state);
        let (old, new) = (
            earlier.as_ref().and_then(|state| path.read(state)),
            path.read(&timeline.at(tick)?.state),
        );
        // Before tick 0, a row is as missing as after it.
        if old != new && (earlier.is_some() || row.is_some()) {
            let row = row.or_else(|| Some(path.find_row(earlier.as_ref()?)?.0));
            let cause = record
                .changes
                .iter()
                .rfind(|change| may_touch(change, path, row))
                .and_then(|change| change.cause);
            return Ok(Some(Explanation { record: record.clone(), old, new, cause }));
        }
    }
    Ok(None)
}

/// With no `row`, which is gone, any removal may be its.
fn may_touch(change: &Change, path: &FieldPath, row: Option<RowId>) -> bool {
    change.table == path.table
        && row.map_or(change.edit == Edit::Remove, |row| row == change.row)
        && match change.edit {
            Edit::Set { field, .. } => path.field == Some(field.into()),
            Edit::Insert(_) | Edit::Remove => true,
        }
}
