//! When a run of ticks becomes a chunk, and when a snapshot follows it.

use std::io;
use std::sync::Arc;

use tintype_kernel::{State, Tick, TickRecord};

use crate::format::{self, Frame, Part};

/// A chunk ends early once it has this many changes, which keeps it far within a frame's limits.
const CHUNK_CHANGES: usize = 1 << 19;

/// A snapshot follows about this many changes, which bounds the cost of a seek and the reach of
/// damage, or twice as many as the state has cells, which bounds the snapshots' share of a file.
const SNAPSHOT_CHANGES: usize = 4096;
/// What reading a tick costs, beside its changes, counted in changes.
const TICK_WEIGHT: usize = 8;

/// A chunk that has just been completed, for the file.
pub(crate) struct Sealed {
    pub frame: Arc<Frame>,
    pub timings: Option<Arc<Frame>>,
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
}

impl Sealer {
    pub(crate) fn new(chunk_ticks: usize) -> Self {
        Self { chunk_ticks, ticks: 0, changes: 0, weight_since_snapshot: 0 }
    }

    /// Counts a tick, and says whether it fills its chunk.
    pub(crate) fn fills(&mut self, record: &TickRecord) -> bool {
        self.ticks += 1;
        self.changes += record.changes.len();
        self.weight_since_snapshot += TICK_WEIGHT + record.changes.len();
        // Tick 0 fills every table, so it gets a chunk that ordinary seeks need not decode.
        self.ticks >= self.chunk_ticks || self.changes >= CHUNK_CHANGES || record.tick == Tick(0)
    }

    /// Packs the ticks that have been counted, of which there is at least one, given the state after them.
    pub(crate) fn seal(
        &mut self,
        records: Vec<Arc<TickRecord>>,
        state: &State,
    ) -> io::Result<Sealed> {
        let (first, last) = (records[0].tick, records[records.len() - 1].tick);
        let raw = format::encode_ticks(records.iter().map(|record| &**record))?;
        let frame = Arc::new(Frame::pack(Part::Ticks { first, last }, &raw)?);
        let cells: usize = state.tables().map(|(_, t)| t.len() * t.schema().fields.len()).sum();
        let is_due = self.weight_since_snapshot >= SNAPSHOT_CHANGES.max(2 * cells);
        if is_due || last == Tick(0) {
            self.weight_since_snapshot = 0;
        }
        (self.ticks, self.changes) = (0, 0);
        let snapshot = is_due.then(|| state.clone());
        Ok(Sealed { frame, timings: None, records, snapshot, inherited: Vec::new() })
    }
}
