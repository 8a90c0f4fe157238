//! A client's guess at what the host will make of its inputs.

use std::collections::BTreeSet;

use tintype_kernel::{Blobs, Input, PlayerId, Row, RowId, State};

use super::extensions::{Prediction, anticipate};
use crate::physics::{Forecast, Mover, Openings, Walk};
use crate::player::{Intent, Player, Takeover, within_reach};
use crate::registrar::Object;
use crate::steps::Clock;
use crate::{Action, Game, Key};

/// Runs ahead of a replica: one player's moves, and what the mechanics can foresee.
pub(super) struct Predictor {
    game: Game,
    player: PlayerId,
    blobs: Blobs,
    forecast: Forecast,
    /// The tables after the last input.
    pub state: State,
    /// The objects that it has moved from where the replica has them.
    pub moved: BTreeSet<RowId>,
}

impl Predictor {
    pub(super) fn new(game: &Game, player: PlayerId, empty: State) -> Self {
        Self {
            game: game.clone(),
            player,
            blobs: Blobs::default(),
            forecast: Forecast::default(),
            state: empty,
            moved: BTreeSet::new(),
        }
    }

    /// Starts again from a replica, in which some objects have changed since the last.
    pub(super) fn restart(
        &mut self,
        replica: &State,
        changed: impl Iterator<Item = RowId>,
        blobs: &Blobs,
    ) {
        let mut stale = std::mem::take(&mut self.moved);
        stale.extend(changed);
        stale.into_iter().for_each(|id| self.forecast.set(id, replica.get(id), blobs));
        (self.state, self.blobs) = (replica.clone(), blobs.clone());
    }

    /// Runs a tick, in the order of the host's phases.
    pub(super) fn step(&mut self, input: Input) {
        let (action, who, game) = (Action::from(input), self.player, self.game.clone());
        let Some(mut row) = self.state.get::<Player>(who.into()) else { return };
        let pressed = action.keys.without(std::mem::replace(&mut row.held, action.keys));
        if action.keys.has(Key::Rewind)
            || self.state.rows().cell(RowId::ONLY, Clock::rewinding) == Some(true)
        {
            return self.state.put(who.into(), &row);
        }
        let (mut walk, mut look) = (Walk::standing(who), None);
        if game.world_played_by(&self.state, who).is_none() {
            let intent = Intent { pressed, yaw_before: row.yaw, game: &game };
            row.aim(action, pressed);
            let reach = pressed.has(Key::Use).then(|| within_reach(&game, &self.state, who, &row));
            look = reach.flatten().map(|reach| reach.look(who));
            let mut takeovers = game.all::<Takeover>().iter();
            walk.glide =
                takeovers.find_map(|by| (by.predict)(who, &mut row, intent, &mut self.state));
            (walk.heading, walk.jump) = (row.heading(), pressed.has(Key::Jump));
        }
        self.state.put(who.into(), &row);

        let (before, predictions) = (self.state.clone(), game.all::<Prediction>());
        let planes = predictions.iter().flat_map(|prediction| match prediction {
            Prediction::Openings(openings) => openings(&before, &self.blobs, who),
            _ => Vec::new(),
        });
        let openings = Openings([(Mover::Player(who), planes.collect())].into());
        self.run_motors(&before);
        row.set_walker(self.forecast.walk(&game, &before, row.walker(), &walk, &openings));
        self.state.put(who.into(), &row);

        let used = look.and_then(|look| self.forecast.used(&game, &before, look));
        for prediction in predictions {
            match (prediction, &used) {
                (Prediction::Walked(walked), _) => {
                    walked(&mut self.state, &before, &self.blobs, who)
                }
                (Prediction::Used(amend), Some(used)) => amend(&mut self.state, used),
                _ => {}
            }
        }
    }

    fn run_motors(&mut self, before: &State) {
        self.forecast.begin_tick();
        anticipate(&self.game, &mut self.state, 1);
        let is_object =
            |table| before.table(table).is_some_and(|table| table.schema().path() == Object::TABLE);
        let changes = before.changes_to(&self.state).into_iter();
        let changed = changes.filter(|change| is_object(change.table)).map(|change| change.row);
        for id in BTreeSet::from_iter(changed) {
            if let Some((from, to)) = before.get::<Object>(id).zip(self.state.get::<Object>(id)) {
                self.forecast.drive(id, from.pose(), to.pose());
                self.moved.insert(id);
            }
        }
    }
}
