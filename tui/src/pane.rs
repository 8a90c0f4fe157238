//! The panes.

/// The parts of the screen that can have the focus, in the order in which they get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pane {
    Tables,
    Rows,
    Fields,
    Messages,
    Map,
    Tracks,
    Actors,
    Picture,
}

impl Pane {
    /// Whether it has a key of its own, and all the room while it is open.
    pub(crate) fn is_exclusive(self) -> bool {
        self > Self::Map
    }
}
