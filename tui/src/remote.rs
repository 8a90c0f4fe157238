//! Steering a game that is still running.

use tintype_kernel::Tick;

/// What the inspector asks of a running game. `None` stands for the game's latest tick, which its
/// recording may not have yet. The game should flush the recording after each order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Pause, and show this tick.
    Show(Option<Tick>),
    /// Run one tick from this one, and pause.
    Step(Option<Tick>),
    /// Play on from this tick.
    Resume(Option<Tick>),
}

/// The inspector's end of a line to a running game. It is dropped when the user quits.
pub trait Remote {
    /// Passes an order on, without waiting for it to be carried out.
    fn order(&self, order: Order);

    /// Whether the game has ended, so that the inspector should too.
    fn is_over(&self) -> bool;
}

/// A game under control.
pub(crate) struct ControlledGame {
    pub remote: Box<dyn Remote>,
    pub running: bool,
}

impl ControlledGame {
    pub(crate) fn order(&mut self, order: Order) {
        self.running = matches!(order, Order::Resume(_));
        self.remote.order(order);
    }
}
