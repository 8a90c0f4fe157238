//! Who else may have a hand in a game, where the front end has sockets or a terminal.

use tintype_kernel::Inputs;
use tintype_replay::{Entry, Session};
use tintype_tui::Order;

use crate::failure::Outcome;

/// Those who play along.
pub(crate) trait Company: Send {
    /// Whether the host is no player.
    fn is_headless(&self) -> bool;
    /// Whether all who came have gone.
    fn is_deserted(&self) -> bool;
    /// Hears of a level that has run its first tick.
    fn begin(&mut self, level: &str);
    /// Adds their inputs for a tick to the host's.
    fn gather(&mut self, inputs: Inputs) -> Inputs;
    /// Tells them of a tick.
    fn publish(&mut self, session: &Session, entry: &Entry);
}

/// An inspector that follows a level's recording, and sends orders back.
pub(crate) trait Inspection: Send {
    /// What it has asked for since the last time; `None` when its user has quit.
    fn orders(&self) -> Option<Vec<Order>>;
    /// Waits until it has closed.
    fn finish(self: Box<Self>) -> Outcome<()>;
}
