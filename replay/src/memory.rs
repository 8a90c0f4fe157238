//! What reading a recording may take, however the file was made. A few bytes can add a row of thousands of cells, so
//! the limits of single frames are not enough.

use tintype_kernel::{Change, Edit, State, Value};

/// For the tables of one tick.
const TABLES_MIB: usize = 1024;
/// For the marks, moments, rewinds and crashes of a whole file.
const OVERVIEW_MIB: usize = 256;
/// The tables are measured whenever this much may have been added.
const UNMEASURED_BYTES: usize = 16 << 20;

/// The most that a change adds to a state, with the copy of its row if an earlier state keeps that.
pub(crate) fn cost(change: &Change, state: &State) -> usize {
    let fields = state.table(change.table).map_or(0, |table| table.schema().fields.len());
    let cells = if change.edit == Edit::Remove { 0 } else { fields * size_of::<Value>() };
    size_of::<Change>() + cells + change.edit.values().iter().map(Value::held_bytes).sum::<usize>()
}

pub(crate) fn apply_within_limit(changes: &[Change], state: &mut State) -> Result<(), String> {
    let check = |state: &State| match state.size_bytes() > TABLES_MIB << 20 {
        true => Err(format!("its tables would take over {TABLES_MIB} MiB")),
        false => Ok(()),
    };
    let mut unmeasured = 0;
    for change in changes {
        unmeasured += cost(change, state);
        state.apply(change).map_err(|error| error.to_string())?;
        if unmeasured > UNMEASURED_BYTES {
            unmeasured = check(state).map(|()| 0)?;
        }
    }
    check(state)
}

/// Counts what a recording keeps in memory for as long as it is open.
#[derive(Default)]
pub(crate) struct Overview {
    bytes: usize,
}

impl Overview {
    pub(crate) fn add(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(bytes);
        match self.bytes > OVERVIEW_MIB << 20 {
            true => {
                Err(format!("the marks, moments, rewinds and crashes take over {OVERVIEW_MIB} MiB"))
            }
            false => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tintype_kernel::{FieldSchema, FieldType, RowId, Schema, TableId, TableSchema};

    use super::*;

    #[test]
    fn rows_that_are_added_without_end_are_refused_at_the_limit() {
        let (mut schema, mut table) = (Schema::default(), TableSchema::inferred("notes"));
        table.fields.push(FieldSchema::inferred("text", FieldType::Text));
        schema.tables.push(Arc::new(table));
        let edit = Edit::Insert([Value::Text("x".repeat(15 << 20).into())].into());
        let add =
            |row| Change { table: TableId(0), row: RowId(row), edit: edit.clone(), cause: None };
        let (mut state, changes) = (State::empty(&schema), Vec::from_iter((0..1000).map(add)));
        apply_within_limit(&changes[..60], &mut state).unwrap();
        assert_eq!(
            apply_within_limit(&changes[60..], &mut state).unwrap_err(),
            "its tables would take over 1024 MiB"
        );
        assert!(state.table(TableId(0)).unwrap().len() <= 71);
    }
}
