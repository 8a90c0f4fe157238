//! Which blobs a session still needs: those of the present world, and of the past that a rewind
//! can reach.

use std::collections::BTreeMap;

use tintype_kernel::{BlobId, Inputs, Lineage, State, Tick, TickRecord, WorldTick};

/// How long an abandoned future stays within reach.
const GRACE_TICKS: u64 = 2 * Tick::RATE as u64;

/// A tick that put blobs into the tables.
struct Arrival {
    blobs: Vec<BlobId>,
    /// When it was first seen to have been undone.
    abandoned: Option<Tick>,
}

/// Every blob in a world was in an older one, or arrived in a tick since. Keeping the arrivals
/// spares reading the past.
#[derive(Default)]
pub(crate) struct BlobLiveness {
    arrivals: BTreeMap<Tick, Arrival>,
    /// Whether an arrival may be off the way to the present.
    in_doubt: bool,
    /// Whether any has been taken back since the last pruning.
    has_forgotten: bool,
}

impl BlobLiveness {
    pub(crate) fn note(&mut self, record: &TickRecord) {
        if record.equals.is_some() {
            self.in_doubt = true;
            return;
        }
        let blobs = blobs_of_tick(record);
        if !blobs.is_empty() {
            self.arrivals.insert(record.tick, Arrival { blobs, abandoned: None });
        }
    }

    pub(crate) fn forget_after(&mut self, tick: Tick) {
        self.has_forgotten |= !self.arrivals.split_off(&Tick(tick.0 + 1)).is_empty();
        self.arrivals.values_mut().for_each(|arrival| arrival.abandoned = None);
        self.in_doubt = true;
    }

    /// Forgets the arrivals of abandoned futures, and those up to the `oldest` world that is
    /// kept. Says whether there were any.
    pub(crate) fn prune(&mut self, lineage: &Lineage, present: Tick, oldest: WorldTick) -> bool {
        if std::mem::take(&mut self.in_doubt) {
            for (&tick, arrival) in &mut self.arrivals {
                let undone = !lineage.leads_to(tick, present);
                arrival.abandoned = undone.then(|| arrival.abandoned.unwrap_or(present));
                self.in_doubt |= undone;
            }
        }
        let before = self.arrivals.len();
        self.arrivals.retain(|&tick, arrival| match arrival.abandoned {
            Some(since) => present.0 - since.0 < GRACE_TICKS,
            None => lineage.world_tick(tick) > oldest,
        });
        std::mem::take(&mut self.has_forgotten) || self.arrivals.len() < before
    }

    /// The blobs in some states, and all that have arrived.
    pub(crate) fn roots(&self, states: [&State; 2]) -> Vec<BlobId> {
        let mut roots =
            Vec::from_iter(self.arrivals.values().flat_map(|arrival| &arrival.blobs).copied());
        let rows = states.into_iter().flat_map(State::tables).flat_map(|(_, table)| table.iter());
        rows.flat_map(|(_, cells)| cells.iter())
            .for_each(|value| value.visit_blobs(&mut |id| roots.push(id)));
        roots
    }
}

pub(crate) fn blobs_of_inputs(inputs: &Inputs) -> Vec<BlobId> {
    let mut blobs = Vec::new();
    inputs.commands.iter().for_each(|c| c.argument.visit_blobs(&mut |id| blobs.push(id)));
    blobs
}

pub(crate) fn blobs_of_tick(record: &TickRecord) -> Vec<BlobId> {
    let mut blobs = blobs_of_inputs(&record.inputs);
    for change in &record.changes {
        change.edit.values().iter().for_each(|value| value.visit_blobs(&mut |id| blobs.push(id)));
    }
    blobs
}
