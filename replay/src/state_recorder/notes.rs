//! What a game says about a tick, beside its state.

use std::fmt::Display;
use std::sync::Arc;

use serde::Serialize;

use super::queue::{Entry, Queue};
use crate::tape::{Tape, TapeReader, TapeWriter};

/// Adds to the tick that is being run, which is the next to be [recorded](crate::StateRecorder::tick). Clones
/// add to the same recording, from any thread.
#[derive(Clone)]
pub struct Notes(pub(super) Arc<Queue>);

/// What a row is called in a [path](Notes::cause), given its key in a map.
pub fn row_name<K: Serialize + ?Sized>(key: &K) -> String {
    let tape = TapeWriter::default().write(key, Tape::default());
    tape.map(|tape| TapeReader::default().read(&tape).value().label()).unwrap_or_default()
}

impl Notes {
    /// Records that something happened, as a message. The condition `sent(NAME)` finds it, and `diff` shows
    /// the notes that differ.
    pub fn note(&self, name: &str, detail: impl Display) {
        self.0.push(Entry::Note { name: name.into(), detail: detail.to_string() });
    }

    /// Names the tick, for `--tick` and `--align`.
    pub fn mark(&self, name: &str) {
        self.0.push(Entry::Mark(name.into()));
    }

    /// Says why a part of the state changes in this tick, for `why` and the inspector. `path` is as in a
    /// condition: a row such as `balls[3]`, or a field such as `balls[3].vel`.
    pub fn cause(&self, path: impl Display, cause: impl Display) {
        self.0.push(Entry::Cause { path: path.to_string(), cause: cause.to_string() });
    }
}
