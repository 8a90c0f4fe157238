//! A recording's ticks in the schema of another build, matched by name.

use std::sync::Arc;

use tintype_kernel::{
    Cells, Change, Difference, Edit, Kind, MessageRecord, Schema, ServiceId, ServiceSet, Spot,
    State, TableId, TickRecord, Value,
};

use crate::format::Depth;
use crate::{Recording, RecordingError};

/// Goes through a recording from tick 0, keeping one state and no more than a chunk of ticks.
pub(crate) struct Translation<'a> {
    recording: &'a Recording,
    schema: Arc<Schema>,
    depth: Depth,
    /// How many chunks have been read, and what is left of the last.
    chunks: usize,
    records: std::vec::IntoIter<TickRecord>,
    /// The tables as they were recorded.
    recorded: State,
    /// Unless the two schemas have the same tables and fields.
    tables: Option<Translated>,
    /// For each recorded service, its slot here.
    services: Vec<Option<ServiceId>>,
}

struct Translated {
    state: State,
    /// For each recorded table, where it goes.
    routes: Vec<Option<Route>>,
}

type Conform = Box<dyn Fn(&[Value]) -> Cells + Send + Sync>;

struct Route {
    table: TableId,
    /// For each recorded field, its index here.
    fields: Vec<Option<u16>>,
    conform: Conform,
}

impl<'a> Translation<'a> {
    pub(crate) fn new(recording: &'a Recording, schema: Arc<Schema>, depth: Depth) -> Self {
        let old = recording.timeline().schema();
        let is_alike = old.tables.len() == schema.tables.len()
            && old.tables.iter().zip(&schema.tables).all(|(old, new)| {
                old.path() == new.path() && old.kind == new.kind && old.has_fields_of(new)
            });
        let routes = old.tables.iter().map(|old| {
            let (table, new) = schema.counterpart(old)?;
            let names = old.field_names();
            let fields =
                names.iter().map(|name| u16::try_from(new.field_index(name)?).ok()).collect();
            Some(Route { table, fields, conform: Box::new(new.conforming(&names)) })
        });
        let slot = |name: &str| schema.services.iter().position(|service| &*service.name == name);
        Self {
            recording,
            depth,
            chunks: 0,
            records: Vec::new().into_iter(),
            recorded: State::empty(old),
            tables: (!is_alike)
                .then(|| Translated { state: State::empty(&schema), routes: routes.collect() }),
            services: old.services.iter().map(|s| Some(ServiceId(slot(&s.name)? as u8))).collect(),
            schema,
        }
    }

    /// The tables after the tick that was given last.
    pub(crate) fn state(&self) -> &State {
        self.tables.as_ref().map_or(&self.recorded, |tables| &tables.state)
    }

    /// The next tick.
    pub(crate) fn next(&mut self) -> Result<Option<TickRecord>, RecordingError> {
        let (chunks, unreadable) =
            (&self.recording.timeline().chunks, |cause| self.recording.error(cause));
        if self.records.len() == 0
            && let Some(chunk) = chunks.get(self.chunks)
        {
            self.records = chunk.records(self.depth).map_err(unreadable)?.into_iter();
            self.chunks += 1;
        }
        let Some(mut record) = self.records.next() else { return Ok(None) };
        let chunk = &chunks[self.chunks - 1];
        chunk.apply(&record, &mut self.recorded).map_err(unreadable)?;
        if let Some(Translated { state, routes }) = &mut self.tables {
            let routed = |change: &Change| routes[usize::from(change.table.0)].as_ref()?.of(change);
            record.changes = record.changes.iter().filter_map(routed).collect();
            let applied = record.changes.iter().try_for_each(|change| state.apply(change));
            applied.map_err(|misfit| unreadable(chunk.damaged(misfit.to_string())))?;
            record.hash = state.hash();
            for message in &mut record.messages {
                let routed =
                    |spot: &Spot| routes.get(usize::from(spot.table.0))?.as_ref()?.spot(*spot);
                message.reads = message.reads.iter().filter_map(routed).collect();
            }
        }
        record.messages.iter_mut().for_each(|message| readdress(message, &self.services));
        Ok(Some(record))
    }

    /// How a simulated state differs from that of the last tick, each with its owner's slot here.
    ///
    /// What only the simulation has is compared with its default, and a table with an empty one.
    pub(crate) fn differences(&self, simulated: &State) -> Vec<Difference> {
        let mut differences = self.state().differences(simulated, Kind::Session);
        let old = self.recording.timeline().schema();
        differences.retain_mut(|difference| {
            let Some(table) = self.schema.tables.iter().find(|t| t.path() == difference.table)
            else {
                return true;
            };
            difference.owner = table.owner;
            let is_shared = old.counterpart(table).is_some_and(|(_, old)| {
                difference.is_of_row || old.field_index(&difference.field).is_some()
            });
            // The world cannot read a session's tables, so what is new in them changes nothing.
            is_shared || table.kind == Kind::World
        });
        differences
    }

    /// What the last tick's world holds that this build has no place for, each with its owner's
    /// slot in the recording.
    pub(crate) fn left_over(&self) -> Vec<Difference> {
        let Some(Translated { routes, .. }) = &self.tables else { return Vec::new() };
        let mut left = Vec::new();
        for ((_, table), route) in self.recorded.tables().zip(routes) {
            let is_kept = route.as_ref().is_some_and(|route| !route.fields.contains(&None));
            if table.schema().kind == Kind::World && !is_kept && !table.is_empty() {
                let counterpart = self.schema.counterpart(table.schema()).map(|(_, table)| table);
                left.extend(Difference::left_over(table, counterpart));
            }
        }
        left
    }
}

impl Route {
    fn spot(&self, spot: Spot) -> Option<Spot> {
        let field = match spot.field {
            Some(field) => Some((*self.fields.get(usize::from(field))?)?),
            None => None,
        };
        Some(Spot { table: self.table, field, ..spot })
    }

    fn of(&self, change: &Change) -> Option<Change> {
        let edit = match &change.edit {
            Edit::Insert(cells) => Edit::Insert((self.conform)(cells)),
            Edit::Set { field, value } => {
                Edit::Set { field: self.fields[usize::from(*field)]?, value: value.clone() }
            }
            Edit::Remove => Edit::Remove,
        };
        Some(Change { table: self.table, row: change.row, edit, cause: change.cause })
    }
}

fn readdress(message: &mut MessageRecord, services: &[Option<ServiceId>]) {
    let slot = |old: ServiceId| *services.get(usize::from(old.0))?;
    message.sender = message.sender.and_then(slot);
    let receivers = message.receivers.iter().filter_map(slot);
    message.receivers = ServiceSet(receivers.fold(0, |set, service| set | 1 << service.0));
}
