//! Going on from a moment of the past.

use crate::{Saved, State};

/// Everything that is needed to continue the world bit for bit.
#[derive(Clone)]
pub struct ResumePoint {
    pub(crate) state: State,
    /// One for each world service.
    pub(crate) saved: Vec<Option<Saved>>,
    size_bytes: usize,
}

impl ResumePoint {
    pub(crate) fn new(state: State, saved: Vec<Option<Saved>>) -> Self {
        Self {
            size_bytes: saved.iter().flatten().map(|saved| saved.size_bytes).sum(),
            state,
            saved,
        }
    }

    /// One from which every service starts cold from the tables, as after a [rebase](crate::Command::rebase).
    pub fn cold(state: State) -> Self {
        Self::new(state, Vec::new())
    }

    /// The tables at that moment.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Roughly how much memory the services' private state takes.
    pub fn size_bytes(&self) -> usize {
        self.size_bytes
    }
}
