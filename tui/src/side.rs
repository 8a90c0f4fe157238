//! One of the one or two recordings that are open.

use std::fmt;

use tintype_kernel::{TableSchema, Tick};
use tintype_replay::{RecordError, Recording, Timeline};

use crate::branch::{Branch, branches};
use crate::landmark::{Landmark, landmarks};
use crate::still::{Still, TableStill};
use crate::survey::Survey;
use crate::totals::Totals;

pub(crate) struct Side {
    pub recording: Recording,
    /// What tells it from the other recording, if there are two.
    pub letter: Option<char>,
    pub landmarks: Vec<Landmark>,
    pub branches: Vec<Branch>,
    /// Whether it has grown since it was opened.
    pub is_live: bool,
    /// These two are kept up only while their panes are open.
    pub survey: Option<Survey>,
    pub totals: Totals,

    /// What it has at the playhead.
    pub still: Result<Still, Gap>,
}

/// Why a recording has nothing to show for a tick.
pub(crate) enum Gap {
    EndedAt(Tick),
    Unreadable(RecordError),
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EndedAt(last) => write!(f, "ended at tick {last}"),
            Self::Unreadable(error) => error.fmt(f),
        }
    }
}

impl Side {
    pub(crate) fn new(recording: Recording, letter: Option<char>, tick: Tick) -> Self {
        let still = still_at(recording.timeline(), tick);
        let (landmarks, branches) =
            (landmarks(&recording), branches(recording.timeline().lineage()));
        Self {
            recording,
            letter,
            landmarks,
            branches,
            is_live: false,
            survey: None,
            totals: Totals::default(),
            still,
        }
    }

    /// Takes in what has been written since, and says whether there was any. A file that cannot be
    /// read just now stays as it was.
    pub(crate) fn follow(&mut self) -> bool {
        let grown = self.recording.follow().unwrap_or(false);
        if grown {
            (self.landmarks, self.branches) =
                (landmarks(&self.recording), branches(self.timeline().lineage()));
            (self.is_live, self.totals.tick) = (true, None);
            self.survey.take_if(|_| self.recording.is_complete());
        }
        grown
    }

    pub(crate) fn show(&mut self, tick: Tick) {
        self.still = still_at(self.timeline(), tick);
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        self.recording.timeline()
    }

    /// Its table of the same world and name, at the playhead.
    pub(crate) fn table(&self, wanted: &TableSchema) -> Option<TableStill<'_>> {
        self.still.as_ref().ok()?.table(wanted)
    }

    /// Whether a later rewind took the player off this tick's branch for good.
    pub(crate) fn is_abandoned(&self, tick: Tick) -> bool {
        let last = self.timeline().last();
        tick <= last && !self.timeline().lineage().leads_to(tick, last)
    }

    pub(crate) fn landmarks_at(&self, tick: Tick) -> impl Iterator<Item = &Landmark> {
        let first = self.landmarks.partition_point(|landmark| landmark.tick < tick);
        self.landmarks[first..].iter().take_while(move |landmark| landmark.tick == tick)
    }
}

fn still_at(timeline: &Timeline, tick: Tick) -> Result<Still, Gap> {
    if tick > timeline.last() {
        return Err(Gap::EndedAt(timeline.last()));
    }
    // The earlier tick first: if this one starts a chunk, that is the state it is decoded from.
    let before = tick.0.checked_sub(1).and_then(|before| timeline.at(Tick(before)).ok());
    let entry = timeline.at(tick).map_err(Gap::Unreadable)?;
    Ok(Still::new(entry, before.map(|entry| entry.state)))
}
