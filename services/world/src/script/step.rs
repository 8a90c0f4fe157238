//! Lines of a script as a program makes them, and playing those on a world that has no record.

use std::fmt;

use glam::Vec2;
use tintype_kernel::{InnerKernel, Inputs, State, Text};
use tintype_replay::text::printable;

use super::Order;
use super::steer::{Progress, Steering};
use crate::commands::FIRST_PLAYER;
use crate::{Action, Game, Key, Keys};

/// One line, which it displays as. A [`Driver`](super::Driver) gives the same inputs for that as [`Self::play`] does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// `wait`, for so many ticks.
    Wait(u64),
    /// `walk` with one of the four keys, for so many ticks.
    Walk(Key, u64),
    /// `walk to`, with X and Z.
    WalkTo(Vec2),
    /// `look`, with the yaw and the pitch.
    Look(Vec2),
    /// `jump`, `drop`, `ping` or `press`.
    Press(Key),
    /// `use`.
    Use,
    /// `select`.
    Select(Text),
    /// `take`.
    Take,
    /// `roll`.
    Roll(f32),
    /// `place`.
    Place,
}

impl Step {
    /// Carries it out as the first player, and shows `each_tick` every new state. An error says why the line
    /// failed. A `use` that touches nothing is one.
    pub fn play(
        &self,
        game: &Game,
        world: &mut InnerKernel,
        mut each_tick: impl FnMut(&State),
    ) -> Result<(), String> {
        let (order, mut progress) = (self.order(), Progress::default());
        loop {
            let steering = Steering::new(
                game,
                world.state(),
                None,
                FIRST_PLAYER,
                Keys::default(),
                &mut progress,
            );
            let Some(action) = steering.follow(&order)? else {
                return progress.warning.map_or(Ok(()), Err);
            };
            progress.ticks += 1;
            world
                .tick(Inputs::of(FIRST_PLAYER, action.into()))
                .map_err(|fault| fault.to_string())?;
            each_tick(world.state());
        }
    }

    fn order(&self) -> Order {
        match *self {
            Self::Wait(ticks) => Order::Repeat { action: Action::default(), ticks },
            Self::Walk(key, ticks) => {
                Order::Repeat { action: Action { keys: key.into(), ..Action::default() }, ticks }
            }
            Self::WalkTo(place) => Order::WalkTo(place),
            Self::Look(Vec2 { x: yaw, y: pitch }) => Order::Look { yaw, pitch },
            Self::Press(key) => Order::Press(key),
            Self::Use => Order::Use,
            Self::Select(ref name) => Order::Select(name.to_string()),
            Self::Take => Order::Take,
            Self::Roll(degrees) => Order::Roll(degrees),
            Self::Place => Order::Place,
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        let pair = |pair: &Vec2| format!("{} {}", pair.x + 0.0, pair.y + 0.0);
        match self {
            Self::Wait(ticks) => write!(f, "wait {ticks}"),
            Self::Walk(key, ticks) => write!(f, "walk {} {ticks}", key.name()),
            Self::WalkTo(place) => write!(f, "walk to {}", pair(place)),
            Self::Look(angles) => write!(f, "look {}", pair(angles)),
            Self::Press(key @ (Key::Jump | Key::Drop | Key::Ping)) => f.write_str(key.name()),
            Self::Press(key) => write!(f, "press {}", key.name()),
            Self::Use => f.write_str("use"),
            Self::Select(name) => write!(f, "select {}", printable(name)),
            Self::Take => f.write_str("take"),
            Self::Roll(degrees) => write!(f, "roll {}", degrees + 0.0),
            Self::Place => f.write_str("place"),
        }
    }
}
