//! A client's copy of the host's tables.

use tintype_kernel::{Kind, Schema, State, Tick};

use super::sender::PERIOD_TICKS;
use super::wire::{Delta, Malformed};
use crate::Game;

/// The world's and the session's tables, as of one of the host's ticks.
pub struct Replica {
    game: Game,
    state: State,
    tick: Tick,
}

impl Replica {
    /// One with no rows.
    pub fn new(game: &Game, schema: &Schema) -> Self {
        Self { game: game.clone(), state: State::empty(schema), tick: Tick(0) }
    }

    /// The tables.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The host's tick that they are of.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Takes in a delta. If that does not give the host's hash, nothing changes.
    pub fn apply(&mut self, delta: &Delta) -> Result<(), Malformed> {
        let mut state = self.state.clone();
        super::extensions::anticipate(
            &self.game,
            &mut state,
            delta.anticipated_ticks.min(PERIOD_TICKS as u8),
        );
        for change in &delta.changes {
            let is_shared =
                state.table(change.table).is_some_and(|table| table.schema().kind != Kind::Local);
            let is_finite =
                change.edit.values().iter().flat_map(|value| value.floats()).all(|x| x.is_finite());
            if !is_shared || !is_finite || state.apply(change).is_err() {
                return Err(Malformed("a change does not fit the tables"));
            }
        }
        if state.hash() != delta.hash {
            return Err(Malformed("its changes do not give its hash"));
        }
        (self.state, self.tick) = (state, delta.tick);
        Ok(())
    }
}
