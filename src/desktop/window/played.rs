//! What a window can play.

use tintype_services::game::Machine;

use super::visit::Visit;
use crate::failure::{Outcome, Status};
use crate::play::game_loop::GameLoop;
use crate::play::{PlayOptions, Role, link};
use crate::profile::Profile;

/// A game, wherever it is simulated.
pub(crate) enum Played {
    Own(Box<PlayOptions>),
    Visited(Box<Visit>),
}

impl Played {
    pub(super) fn role(&self, profile: &Profile) -> Role {
        match self {
            Self::Own(own) => Role::of(own, profile),
            Self::Visited(_) => Role::Guest,
        }
    }

    pub(super) fn machine(&self) -> &Machine {
        match self {
            Self::Own(own) => &own.machine,
            Self::Visited(visit) => &visit.machine,
        }
    }

    pub(super) fn feeder(self) -> link::Feeder {
        match self {
            Self::Own(options) => link::feeder(|feed| GameLoop::run(feed, *options)),
            Self::Visited(visit) => link::feeder(|feed| visit.run(feed)),
        }
    }

    /// Plays in real time with no window, until it ends or a signal comes.
    pub(crate) fn run_headless(self) -> Outcome<Status> {
        let link = link::Link::start(self.feeder())?;
        link.views.iter().for_each(drop);
        link.finish().map(|()| Status::Success)
    }
}
