//! Runs of ticks and snapshots of the tables, packed in memory or in a file.

use tintype_kernel::{Schema, State, Tick, TickRecord};

use crate::RecordError;
use crate::format::{self, Depth, Malformed, Part, Unpacked};
use crate::frames::FileFrame;
use crate::memory;
use crate::packing::Packing;

pub(crate) enum Stored<T> {
    InMemory(T),
    OnDisk(FileFrame),
}

pub(crate) struct Chunk {
    pub first: Tick,
    pub last: Tick,
    /// `None` if damage has hidden where it is.
    pub frame: Option<Stored<Packing>>,
    pub timings: Option<Stored<Packing>>,
}

/// The state at the last tick of a chunk.
pub(crate) struct Keyframe {
    pub tick: Tick,
    pub state: Stored<State>,
}

impl Stored<Packing> {
    pub(crate) fn unpack(&self) -> Result<Unpacked, Malformed> {
        match self {
            Self::InMemory(packing) => packing.frame()?.unpack(),
            Self::OnDisk(frame) => frame.read()?.unpack(),
        }
    }
}

impl Chunk {
    /// Equal for chunks with equal records.
    pub(crate) fn checksum(&self) -> Option<u64> {
        Some(match self.frame.as_ref()? {
            Stored::InMemory(packing) => packing.frame().ok()?.head.checksum,
            Stored::OnDisk(frame) => frame.head.checksum,
        })
    }

    pub(crate) fn records(&self, depth: Depth) -> Result<Vec<TickRecord>, RecordError> {
        let raw = self
            .frame
            .as_ref()
            .ok_or_else(|| "the head of their frame is damaged".to_owned())
            .and_then(Stored::unpack);
        let records = raw
            .and_then(|raw| format::decode_ticks(&raw, self.first, depth))
            .map_err(|cause| self.damaged(cause))?;
        let fits = records.last().is_some_and(|record| record.tick == self.last);
        if fits {
            Ok(records)
        } else {
            Err(self.damaged("it holds other ticks than it says".into()))
        }
    }

    /// Applies each tick's changes to `state`, and shows the result to `visit`.
    pub(crate) fn replay(
        &self,
        state: &mut State,
        depth: Depth,
        mut visit: impl FnMut(TickRecord, &State),
    ) -> Result<(), RecordError> {
        for record in self.records(depth)? {
            self.apply(&record, state)?;
            visit(record, state);
        }
        Ok(())
    }

    /// Applies one of its ticks to the state before that, and checks the result.
    pub(crate) fn apply(&self, record: &TickRecord, state: &mut State) -> Result<(), RecordError> {
        memory::apply_within_limit(&record.changes, state).map_err(|cause| self.damaged(cause))?;
        if state.hash() != record.hash {
            return Err(
                self.damaged(format!("tick {}'s changes do not give its hash", record.tick))
            );
        }
        Ok(())
    }

    pub(crate) fn damaged(&self, cause: Malformed) -> RecordError {
        RecordError::Damaged {
            part: Part::Ticks { first: self.first, last: self.last }.to_string(),
            cause,
        }
    }
}

impl Keyframe {
    pub(crate) fn load(&self, schema: &Schema) -> Option<State> {
        match &self.state {
            Stored::InMemory(state) => Some(state.clone()),
            Stored::OnDisk(frame) => {
                format::decode_snapshot(&frame.read().ok()?.unpack().ok()?, schema).ok()
            }
        }
    }
}
