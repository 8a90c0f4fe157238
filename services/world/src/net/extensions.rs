//! What a mechanic can say about how its tables are sent.

use tintype_kernel::{Blobs, Change, Column, Edit, Field, FieldSet, PlayerId, Row, State};

use crate::player::Used;
use crate::{Extension, Game, Pose};

/// Changes that are events, and are sent at once instead of with the next update.
#[derive(Clone)]
pub struct Urgent {
    table: &'static str,
    fields: FieldSet,
}

impl Extension for Urgent {}

impl Urgent {
    /// Any change to a table.
    pub fn table<R: Row>() -> Self {
        Self { table: R::TABLE, fields: FieldSet::ALL }
    }

    /// A change to one field of a row.
    pub fn field<R: Row, T: Field>(column: Column<R, T>) -> Self {
        Self { table: R::TABLE, fields: column.only() }
    }

    pub(super) fn covers(&self, Change { table, edit, .. }: &Change, state: &State) -> bool {
        state.table(*table).is_some_and(|table| &*table.schema().name == self.table)
            && match edit {
                Edit::Set { field, .. } => self.fields.contains(*field),
                _ => self.fields == FieldSet::ALL,
            }
    }
}

/// Changes a state as some ticks will. Both ends do, so what it foresees rightly is never sent. A client
/// is also carried by the objects that it moves.
#[derive(Clone)]
pub struct Anticipation(pub fn(&mut State, u8));

impl Extension for Anticipation {}

pub(super) fn anticipate(game: &Game, state: &mut State, ticks: u8) {
    game.all::<Anticipation>().iter().for_each(|anticipation| anticipation.0(state, ticks));
}

/// What a mechanic does to a player, as a function of the tables, so that a client need not wait to hear of it.
#[derive(Clone)]
pub enum Prediction {
    /// Gives their [openings](crate::physics::Openings) as a tick begins.
    Openings(fn(&State, &Blobs, PlayerId) -> Vec<Pose>),
    /// Amends a state in which they have just moved, given the one that the tick began with.
    Walked(fn(&mut State, &State, &Blobs, PlayerId)),
    /// Amends one in which they have just used something.
    Used(fn(&mut State, &Used)),
}

impl Extension for Prediction {}
