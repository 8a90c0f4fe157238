//! A host's side: from ticks to what its clients are sent.

use std::collections::{BTreeMap, BTreeSet};

use tintype_kernel::{
    BlobError, BlobId, Blobs, Change, Kind, RowId, Schema, State, StoredBlob, TableId, Tick,
};
use tintype_replay::Entry;

use super::extensions::{Urgent, anticipate};
use super::wire::Delta;
use crate::Game;
use crate::steps::Clock;

/// Changes are merged over this many ticks, which is 20 Hz.
pub(super) const PERIOD_TICKS: u64 = 3;

/// One [`Delta`], ready for any number of clients.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Update {
    /// Its bytes.
    pub bytes: Vec<u8>,
    /// How many of those each table takes.
    pub by_table: BTreeMap<TableId, usize>,
    /// The blobs that it refers to.
    pub blobs: Vec<BlobId>,
}

/// Remembers what clients have. Comparing that with a later state visits only what has been written since.
pub struct Sender {
    game: Game,
    empty: State,
    sent: State,
    tick: Tick,
}

impl Sender {
    /// One for a session that has run a tick.
    pub fn new(game: &Game, schema: &Schema, first: &Entry) -> Self {
        Self {
            game: game.clone(),
            empty: State::empty(schema),
            sent: first.state.clone(),
            tick: first.record.tick,
        }
    }

    /// What takes a client with empty tables to where the others are.
    pub fn snapshot(&self) -> Update {
        self.update_from(&self.empty, 0)
    }

    /// What is to be sent after a tick, if it is time.
    pub fn follow(&mut self, Entry { record, state, .. }: &Entry) -> Option<Update> {
        let urgent = self.game.all::<Urgent>();
        let is_event = |change: &Change| urgent.iter().any(|urgent| urgent.covers(change, state));
        if record.tick.0 < self.tick.0 + PERIOD_TICKS && !record.changes.iter().any(is_event) {
            return None;
        }
        let [before, now] = [&self.sent, state]
            .map(|state| state.rows().cell(RowId::ONLY, Clock::world_tick).unwrap_or_default().0);
        let anticipated_ticks = now.saturating_sub(before).min(PERIOD_TICKS) as u8;
        let mut theirs = std::mem::replace(&mut self.sent, state.clone());
        anticipate(&self.game, &mut theirs, anticipated_ticks);
        self.tick = record.tick;
        Some(self.update_from(&theirs, anticipated_ticks))
    }

    fn update_from(&self, theirs: &State, anticipated_ticks: u8) -> Update {
        let (mut changes, mut update) = (theirs.changes_to(&self.sent), Update::default());
        changes.retain(|change| {
            self.sent.table(change.table).is_some_and(|table| table.schema().kind != Kind::Local)
        });
        changes
            .iter()
            .flat_map(|change| change.edit.values())
            .for_each(|value| value.visit_blobs(&mut |id| update.blobs.push(id)));
        let delta = Delta { tick: self.tick, hash: self.sent.hash(), anticipated_ticks, changes };
        update.bytes =
            delta.encode(|table, bytes| *update.by_table.entry(table).or_default() += bytes);
        update
    }
}

/// The blobs that an update needs and a client `has` not had, each after those that it needs itself.
pub fn blobs_for(
    update: &Update,
    has: &mut BTreeSet<BlobId>,
    blobs: &Blobs,
) -> Result<Vec<(BlobId, StoredBlob)>, BlobError> {
    let (mut pending, mut ordered) =
        (Vec::from_iter(update.blobs.iter().map(|&id| (id, None))), Vec::new());
    while let Some((id, opened)) = pending.pop() {
        match opened {
            Some(blob) => ordered.push((id, blob)),
            None if has.insert(id) => {
                let blob = blobs.stored(id)?;
                let references = blob.references();
                pending.push((id, Some(blob)));
                pending.extend(references.into_iter().map(|id| (id, None)));
            }
            None => {}
        }
    }
    Ok(ordered)
}
