//! Recordings that are still being written, and the game that writes one.

use super::{App, Outcome};
use crate::Order;
use crate::command::Action;

impl App {
    /// Whether anything can happen without the user.
    pub(crate) fn is_following(&self) -> bool {
        self.controlled.is_some() || self.sides.iter().any(|side| !side.recording.is_complete())
    }

    /// Takes in what has been written since the last time.
    pub(crate) fn follow_files(&mut self) -> Outcome {
        if self.controlled.as_ref().is_some_and(|controlled| controlled.remote.is_over()) {
            return Outcome::Quit;
        }
        if !self.sides.iter_mut().fold(false, |grown, side| side.follow() | grown) {
            return Outcome::Unchanged;
        }
        // The user's own move must reach the game before the file's growth hides it.
        self.catch_up();
        self.comparison.iter_mut().for_each(|comparison| comparison.reconsider(&self.sides));
        self.measure();
        self.load();
        Outcome::Changed
    }

    /// Passes an action on to the game if it is for that, and says whether it was.
    pub(super) fn steer_game(&mut self, action: Action) -> bool {
        let Some(controlled) = &mut self.controlled else { return false };
        let at_end = self.playhead.is_at_end() && !self.playhead.is_playing();
        controlled.order(match action {
            Action::PlayOrPause if controlled.running => Order::Show(None),
            Action::PlayOrPause | Action::Resume if at_end => Order::Resume(None),
            Action::Resume => Order::Resume(Some(self.playhead.tick())),
            Action::Step(1) if at_end => Order::Step(None),
            _ => return false,
        });
        self.playhead.pause_at(self.playhead.last());
        self.load();
        true
    }

    pub(super) fn show_in_game(&mut self) {
        if let Some(controlled) = &mut self.controlled {
            controlled.order(Order::Show(Some(self.playhead.tick())));
        }
    }
}
