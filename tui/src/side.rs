//! One of the one or two recordings that are open.

use std::fmt;

use tintype_kernel::{Inputs, RowId, TableSchema, Tick, Value};
use tintype_replay::{RecordError, Recording, Timeline};

use crate::axis::Axis;
use crate::branch::{Branch, branches};
use crate::landmark::{Landmark, landmarks};
use crate::still::{Still, TableStill};
use crate::survey::Survey;
use crate::totals::Totals;

pub(crate) struct Side {
    pub recording: Recording,
    /// What tells it from the other recording, if there are two.
    pub letter: Option<char>,
    pub axis: Axis,
    /// Their ticks are the playhead's.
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

/// What the messages pane can ever have in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MailRoom {
    Nothing,
    Inputs,
    Messages,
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
    /// It has nothing to show until it is given [an axis](Self::lay_along) and [a step](Self::show).
    pub(crate) fn new(recording: Recording, letter: Option<char>) -> Self {
        Self {
            recording,
            letter,
            axis: Axis::default(),
            landmarks: Vec::new(),
            branches: Vec::new(),
            is_live: false,
            survey: None,
            totals: Totals::default(),
            still: Err(Gap::EndedAt(Tick(0))),
        }
    }

    /// Only session ticks have branches.
    pub(crate) fn lay_along(&mut self, axis: Axis) {
        self.landmarks = landmarks(&self.recording, &axis);
        self.branches =
            if axis.is_session() { branches(self.timeline().lineage()) } else { Vec::new() };
        self.axis = axis;
    }

    /// Its last step.
    pub(crate) fn last(&self) -> Tick {
        self.axis.last(self.timeline())
    }

    pub(crate) fn tick_at(&self, step: Tick) -> Option<Tick> {
        self.axis.tick(self.timeline(), step)
    }

    /// Takes in what has been written since, and says whether there was any. A file that cannot be
    /// read just now stays as it was.
    pub(crate) fn follow(&mut self) -> bool {
        let grown = self.recording.follow().unwrap_or(false);
        if grown {
            (self.is_live, self.totals.tick) = (true, None);
            self.survey.take_if(|_| self.recording.is_complete());
        }
        grown
    }

    pub(crate) fn show(&mut self, step: Tick) {
        let tick = self.tick_at(step).ok_or(Gap::EndedAt(self.last()));
        self.still = tick.and_then(|tick| still_at(self.timeline(), tick));
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        self.recording.timeline()
    }

    /// Its table of the same world and name, at the playhead.
    pub(crate) fn table(&self, wanted: &TableSchema) -> Option<TableStill<'_>> {
        self.still.as_ref().ok()?.table(wanted)
    }

    /// Whether a later rewind took the player off this tick's branch for good.
    pub(crate) fn is_abandoned(&self, step: Tick) -> bool {
        self.tick_at(step)
            .is_some_and(|tick| !self.timeline().lineage().leads_to(tick, self.timeline().last()))
    }

    /// Its id for a row that is listed, unless it is known to lack that.
    pub(crate) fn own_row(&self, table: &TableSchema, listed: RowId) -> Option<RowId> {
        self.table(table).map_or(Some(listed), |table| table.own(listed))
    }

    /// What its world's age is counted in.
    pub(crate) fn world_unit(&self) -> &'static str {
        if self.timeline().schema().is_inferred() { "frame" } else { "world" }
    }

    /// A game with a loop of its own may have no notes, and no inputs.
    pub(crate) fn mail_room(&self) -> MailRoom {
        let is_given =
            |inputs: &Inputs| inputs.value().is_some_and(|value| *value != Value::List([].into()));
        let first =
            || self.timeline().at(Tick(1)).is_ok_and(|entry| is_given(&entry.record.inputs));
        let schema = self.timeline().schema();
        if !schema.is_inferred()
            || !schema.services.is_empty()
            || !self.recording.crashes().is_empty()
        {
            MailRoom::Messages
        } else if first() {
            MailRoom::Inputs
        } else {
            MailRoom::Nothing
        }
    }

    pub(crate) fn landmarks_at(&self, tick: Tick) -> impl Iterator<Item = &Landmark> {
        let first = self.landmarks.partition_point(|landmark| landmark.tick < tick);
        self.landmarks[first..].iter().take_while(move |landmark| landmark.tick == tick)
    }
}

fn still_at(timeline: &Timeline, tick: Tick) -> Result<Still, Gap> {
    // The earlier tick first: if this one starts a chunk, that is the state it is decoded from.
    let before = tick.0.checked_sub(1).and_then(|before| timeline.at(Tick(before)).ok());
    let entry = timeline.at(tick).map_err(Gap::Unreadable)?;
    Ok(Still::new(entry, before.map(|entry| entry.state)))
}
