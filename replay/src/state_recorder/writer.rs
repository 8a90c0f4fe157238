//! Makes ticks of what a game has said, on a thread of its own.

use std::sync::Arc;

use tintype_kernel::{
    Change, Inputs, Lineage, MessageId, MessageRecord, Phase, ServiceId, ServiceSchema, State,
    StateHash, Text, Tick, TickRecord, WorldTick,
};

use super::queue::{Entry, Queue};
use crate::inference::Inference;
use crate::seal::Sealer;
use crate::tape::{Tape, TapeReader};
use crate::timeline::NOT_RESTORED;
use crate::{Crash, FieldPath, Label, RecordError, Recorder, RecordingError, TickRate};

/// The one service, which sends the notes. A recording with none has none.
const GAME: &str = "game";
/// A chunk is a second long, or this.
const MAX_CHUNK_TICKS: u64 = 1000;

pub(super) struct Writer {
    file: Recorder,
    tapes: TapeReader,
    tables: Inference,
    lineage: Lineage,
    /// Of each frame that has led to the present.
    hashes: Vec<StateHash>,
    confirmed: Option<WorldTick>,
    sealer: Sealer,
    unsealed: Vec<Arc<TickRecord>>,
    next: Coming,
    has_notes: bool,
    /// Whether the file's schema lacks something.
    is_schema_due: bool,
    /// Whether a panic has been recorded since the last tick.
    has_just_crashed: bool,
}

/// What has been said of the tick that is being run.
#[derive(Default)]
struct Coming {
    inputs: Inputs,
    messages: Vec<MessageRecord>,
    /// Each is a path, and the message that explains its changes.
    causes: Vec<(String, MessageId)>,
    marks: Vec<Text>,
}

/// Nobody may wait for a writer that has ended, however it did.
struct Closing<'a>(&'a Queue);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Writer {
    pub(super) fn new(file: Recorder, rate: TickRate) -> Self {
        Self {
            file,
            tapes: TapeReader::default(),
            tables: Inference::default(),
            lineage: Lineage::default(),
            hashes: Vec::new(),
            confirmed: None,
            sealer: Sealer::new(rate.second_ticks().min(MAX_CHUNK_TICKS) as usize),
            unsealed: Vec::new(),
            next: Coming::default(),
            has_notes: false,
            is_schema_due: false,
            has_just_crashed: false,
        }
    }

    pub(super) fn run(mut self, queue: &Queue) -> Result<(), RecordingError> {
        let (_closing, mut last) = (Closing(queue), None);
        let outcome = loop {
            let entry = queue.pop(last.take());
            match self.take(last.insert(entry)) {
                Ok(()) if !matches!(last, Some(Entry::End { .. })) => {}
                outcome => break outcome,
            }
        };
        // All that came before a failure is kept.
        self.keep_loose_ends();
        let sealed = self.seal();
        let failed = outcome.is_err() || self.has_just_crashed;
        outcome.and(sealed).and(self.file.finish(failed).map(drop))
    }

    fn take(&mut self, entry: &mut Entry) -> Result<(), RecordingError> {
        match entry {
            Entry::Inputs(tape) => {
                self.next.inputs = Inputs::of_value(self.tapes.read(tape).value());
            }
            Entry::State(tape) => self.tick(tape, None)?,
            Entry::RolledBack(frame, tape) => self.tick(tape, Some(*frame))?,
            Entry::Confirmed(frame) => self.confirm(self.confirmed.unwrap_or_default().max(*frame)),
            Entry::Note { name, detail } => {
                _ = self.note(std::mem::take(name), std::mem::take(detail))
            }
            Entry::Cause { path, cause } => {
                let message = self.note("cause".into(), format!("{path}: {cause}"));
                self.next.causes.push((std::mem::take(path), message));
            }
            Entry::Mark(name) => self.next.marks.push(name.clone()),
            Entry::Flush { .. } => self.seal().and_then(|()| self.file.catch_up())?,
            Entry::Panic { message, .. } => {
                self.crash(message).and_then(|()| self.file.catch_up())?
            }
            Entry::Unrecordable(cause) => {
                self.next.inputs = Inputs::default();
                self.crash(&format!("the recording stopped: {cause}"))?;
                return Err(self.unrecordable(std::mem::take(cause)));
            }
            Entry::End { panic: Some(message) } if !self.has_just_crashed => self.crash(message)?,
            Entry::End { .. } => {}
        }
        Ok(())
    }

    fn tick(&mut self, state: &Tape, back_to: Option<WorldTick>) -> Result<(), RecordingError> {
        let changes = self.tables.changes_to(self.tapes.read(state));
        let mut record = TickRecord::default();
        record.changes = changes.map_err(|cause| self.unrecordable(cause))?;
        let Coming { inputs, messages, causes, marks } = std::mem::take(&mut self.next);
        (record.tick, record.inputs, record.messages) = (self.lineage.next(), inputs, messages);

        let before = (!causes.is_empty()).then(|| self.tables.state().clone());
        self.tables.apply(&record.changes);
        record.hash = self.tables.state().hash();
        before.iter().for_each(|before| self.attribute(&mut record, &causes, before));

        record.equals =
            back_to.and_then(|frame| self.lineage.ancestor(self.lineage.latest()?, frame));
        self.lineage.push(record.equals);
        if let Some(frame) = back_to {
            if self.hashes.drain(frame.0 as usize..).next() != Some(record.hash) {
                record.moments.push(NOT_RESTORED.into());
            }
            if self.confirmed.is_some_and(|confirmed| confirmed > frame) {
                self.confirm(frame);
            }
        }
        self.hashes.push(record.hash);
        marks.into_iter().for_each(|name| self.file.mark(Label { name, tick: record.tick }));

        self.has_just_crashed = false;
        let is_full = self.sealer.fills(&record);
        self.unsealed.push(Arc::new(record));
        if is_full { self.seal() } else { Ok(()) }
    }

    fn attribute(&self, record: &mut TickRecord, causes: &[(String, MessageId)], before: &State) {
        for (path, message) in causes {
            let path = match FieldPath::parse(path, self.tables.schema()) {
                Ok(path) => path,
                Err(error) => {
                    let note = &mut record.messages[message.0 as usize];
                    note.name = "stray cause".into();
                    *note.detail.get_or_insert_default() += &format!(" ({error})");
                    continue;
                }
            };
            let Some(row) =
                [self.tables.state(), before].iter().find_map(|state| path.row_in(state))
            else {
                continue;
            };
            let is_earlier = |change: &Change| (change.table, change.row) < (path.table(), row);
            let first = record.changes.partition_point(is_earlier);
            let of_row = record.changes[first..].iter_mut();
            for change in
                of_row.take_while(|change| (change.table, change.row) == (path.table(), row))
            {
                if path.is_whole_row() || path.is_written_by(&change.edit) {
                    change.cause = Some(*message);
                }
            }
        }
    }

    fn note(&mut self, name: String, detail: String) -> MessageId {
        self.is_schema_due |= !std::mem::replace(&mut self.has_notes, true);
        let mut message = MessageRecord::new(name, Phase::Act);
        (message.sender, message.detail) =
            (Some(ServiceId(0)), Some(detail).filter(|it| !it.is_empty()));
        self.next.messages.push(message);
        MessageId(self.next.messages.len() as u32 - 1)
    }

    fn confirm(&mut self, frame: WorldTick) {
        if self.confirmed.replace(frame) != Some(frame) {
            self.file.confirmed = Some(frame);
        }
    }

    /// The notes of the tick that broke down have no other place than the message.
    fn crash(&mut self, panic: &str) -> Result<(), RecordingError> {
        let (mut message, tick) = (panic.to_owned(), self.lineage.next());
        for note in self.next.messages.drain(..) {
            message +=
                &format!("; after the note {} {}", note.name, note.detail.unwrap_or_default());
        }
        let inputs = std::mem::take(&mut self.next.inputs);
        self.next.causes.clear();
        self.has_just_crashed = true;
        self.seal()?;
        self.file.crash(Crash { tick, inputs, message, sync_test_ticks: None })
    }

    /// Marks that came after the last tick go on that one.
    fn keep_loose_ends(&mut self) {
        let tick = self.lineage.latest().unwrap_or(Tick(0));
        self.next.marks.drain(..).for_each(|name| self.file.mark(Label { name, tick }));
    }

    fn seal(&mut self) -> Result<(), RecordingError> {
        if self.unsealed.is_empty() {
            return Ok(());
        }
        if self.tables.take_growth() | std::mem::take(&mut self.is_schema_due) {
            let mut schema = self.tables.schema().clone();
            schema.services.extend(self.has_notes.then(|| ServiceSchema::new(GAME)));
            self.file.grow(&schema);
        }
        let sealed = self.sealer.seal(std::mem::take(&mut self.unsealed), self.tables.state());
        // Packing it here holds the game back if that cannot keep up.
        _ = sealed.frame.frame();
        self.file.chunk(&sealed)
    }

    fn unrecordable(&self, cause: String) -> RecordingError {
        self.file.error(RecordError::Unrecordable(cause))
    }
}
