//! When a run of ticks becomes a chunk, and when a snapshot follows it.

use std::sync::Arc;

use tintype_kernel::{BlobId, State, Tick, TickRecord};

use crate::format::{self, Part};
use crate::liveness::blobs_of_tick;
use crate::packing::Packing;

/// A chunk ends early once it has this many changes, so that the next can have its memory.
const CHUNK_CHANGES: usize = 1 << 16;

/// A snapshot follows about this many changes, which bounds the cost of a seek and the reach of
/// damage, or twice as many as the state has cells, which bounds the snapshots' share of a file.
const SNAPSHOT_CHANGES: usize = 8192;
/// What reading a tick costs, beside its changes, counted in changes.
const TICK_WEIGHT: usize = 8;

/// A chunk that has just been completed, for the file.
pub(crate) struct Sealed {
    pub frame: Packing,
    pub timings: Option<Packing>,
    /// Those that its ticks name.
    pub blobs: Vec<BlobId>,
    pub records: Vec<Arc<TickRecord>>,
    /// The state after its last tick, if the file is to have that.
    pub snapshot: Option<State>,
    /// The first and the last of each run of its ticks that is inherited.
    pub inherited: Vec<[Tick; 2]>,
}

/// Counts the ticks and changes since the last chunk, and since the last snapshot.
pub(crate) struct Sealer {
    /// A killed process loses the unfinished chunk.
    chunk_ticks: usize,
    ticks: usize,
    changes: usize,
    weight_since_snapshot: usize,
    ticks_since_snapshot: usize,
    blobs: Vec<BlobId>,
}

impl Sealer {
    pub(crate) fn new(chunk_ticks: usize) -> Self {
        Self {
            chunk_ticks,
            ticks: 0,
            changes: 0,
            weight_since_snapshot: 0,
            ticks_since_snapshot: 0,
            blobs: Vec::new(),
        }
    }

    /// Counts a tick, and says whether it fills its chunk.
    pub(crate) fn fills(&mut self, record: &TickRecord) -> bool {
        self.ticks += 1;
        self.ticks_since_snapshot += 1;
        self.blobs.extend(blobs_of_tick(record));
        self.changes += record.changes.len();
        self.weight_since_snapshot += TICK_WEIGHT + record.changes.len();
        // Tick 0 fills every table, so it gets a chunk that ordinary seeks need not decode.
        self.ticks >= self.chunk_ticks || self.changes >= CHUNK_CHANGES || record.tick == Tick(0)
    }

    /// Makes a chunk of the ticks that have been counted, of which there is at least one, given the state after them.
    pub(crate) fn seal(&mut self, records: Vec<Arc<TickRecord>>, state: &State) -> Sealed {
        let (first, last) = (records[0].tick, records[records.len() - 1].tick);
        let ticks = records.clone();
        let frame = Packing::of(move || {
            format::encode_ticks(ticks.iter().map(|it| &**it))?.pack(Part::Ticks { first, last })
        });
        let cells: usize = state.tables().map(|(_, t)| t.len() * t.schema().fields.len()).sum();
        let is_due = self.weight_since_snapshot >= SNAPSHOT_CHANGES.max(2 * cells)
            && self.ticks_since_snapshot >= self.chunk_ticks;
        if is_due || last == Tick(0) {
            (self.weight_since_snapshot, self.ticks_since_snapshot) = (0, 0);
        }
        (self.ticks, self.changes) = (0, 0);
        let snapshot = is_due.then(|| state.clone());
        let blobs = std::mem::take(&mut self.blobs);
        Sealed { frame, timings: None, blobs, records, snapshot, inherited: Vec::new() }
    }
}
