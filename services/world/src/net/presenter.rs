//! What a client shows: the replica, with its own player predicted and the rest smoothed.

use std::collections::{BTreeSet, VecDeque};

use glam::Vec3;
use tintype_kernel::{BlobId, Blobs, Change, Edit, Input, PlayerId, Row, State};

use super::predictor::Predictor;
use super::smoothing::{LEAP, LINGERING, Mover, Smoothing};
use super::wire::{Batch, MAX_INPUTS};
use crate::camera::Viewing;
use crate::player::Player;
use crate::registrar::Object;
use crate::{Action, Game, Key, Keys};

/// Keeps a client's inputs until the host has confirmed them, and makes the states that are drawn.
pub struct Presenter {
    game: Game,
    player: PlayerId,
    confirmed: u32,
    unconfirmed: VecDeque<Input>,
    /// The replica, with the rows whose blobs are still on their way as they were before.
    whole: State,
    predictor: Predictor,
    /// The predictor's player, or the last that it had.
    predicted: Option<Player>,
    /// From where the player is predicted to where they are shown.
    error: Vec3,
    smoothing: Smoothing,
}

impl Presenter {
    /// One that has made no input, for `empty` tables.
    pub fn new(game: &Game, player: PlayerId, empty: State) -> Self {
        Self {
            game: game.clone(),
            player,
            confirmed: 0,
            unconfirmed: VecDeque::new(),
            predictor: Predictor::new(game, player, empty.clone()),
            whole: empty,
            predicted: None,
            error: Vec3::ZERO,
            smoothing: Smoothing::default(),
        }
    }

    /// One that goes on with the same inputs in the next level.
    pub fn for_level(&self, empty: State) -> Self {
        Self {
            confirmed: self.confirmed,
            unconfirmed: self.unconfirmed.clone(),
            ..Self::new(&self.game, self.player, empty)
        }
    }

    /// Whether the host has had every input.
    pub fn is_settled(&self) -> bool {
        self.unconfirmed.is_empty()
    }

    /// Whether an input that the host has not had does more than walk and look, and so may change the world.
    pub fn awaits_effects(&self) -> bool {
        let of_hands =
            |keys: Keys| keys.without(Keys::from_iter(Key::OF_FEET) | Key::Rewind | Key::Slow);
        let held = self.whole.rows().cell(self.player.into(), Player::held).unwrap_or_default();
        self.unconfirmed
            .iter()
            .map(|&input| Action::from(input))
            .any(|action| of_hands(action.keys) != of_hands(held) || action.roll.0 != 0)
    }

    /// What is to be sent to the host.
    pub fn batch(&self) -> Batch {
        Batch { first: self.confirmed, inputs: self.unconfirmed.iter().copied().collect() }
    }

    /// Whether another input would fit in a batch. If not, the host has been silent for a while.
    pub fn has_room(&self) -> bool {
        self.unconfirmed.len() < MAX_INPUTS
    }

    /// Adds this tick's input.
    pub fn play(&mut self, input: Input) {
        self.unconfirmed.push_back(input);
        self.predictor.step(input);
        self.follow_player(|_, error| error);
    }

    /// Takes in the replica, which has had so many inputs, and predicts from there afresh.
    pub fn receive(
        &mut self,
        replica: &State,
        confirmed: u32,
        blobs: &Blobs,
        has: impl Fn(BlobId) -> bool,
    ) {
        let count = self.unconfirmed.len().min(confirmed.saturating_sub(self.confirmed) as usize);
        self.unconfirmed.drain(..count);
        self.confirmed += count as u32;

        let (mut whole, mut movers) = (replica.clone(), BTreeSet::new());
        for Change { table, row, edit, .. } in self.whole.changes_to(replica) {
            let (mut lacks, Some(earlier)) = (false, self.whole.table(table)) else { continue };
            edit.values().iter().for_each(|value| value.visit_blobs(&mut |id| lacks |= !has(id)));
            if lacks {
                _ = whole.apply(&Change {
                    table,
                    row,
                    edit: earlier.get(row).cloned().map_or(Edit::Remove, Edit::Insert),
                    cause: None,
                });
            }
            movers.extend(match &*earlier.schema().path() {
                Object::TABLE => Some(Mover::Object(row)),
                Player::TABLE if row != self.player.into() => Some(Mover::Player(row)),
                _ => None,
            });
        }
        movers.iter().for_each(|&mover| self.smoothing.glide(mover, &self.whole, &whole));
        let objects = movers.into_iter().filter_map(|mover| match mover {
            Mover::Object(id) => Some(id),
            Mover::Player(_) => None,
        });
        let earlier = self.predictor.state.clone();
        self.predictor.restart(&whole, objects, blobs);
        self.unconfirmed.iter().for_each(|&input| self.predictor.step(input));
        self.smoothing.correct(&earlier, &self.predictor.state, &self.predictor.moved);
        self.follow_player(|correction, error| error - correction);
        self.whole = whole;
    }

    /// Takes the predictor's player. `error` gives the new error from how far they have moved and the old one.
    fn follow_player(&mut self, error: fn(Vec3, Vec3) -> Vec3) {
        // One who joined after the tick that a rewind has reached has no row until play goes on.
        let Some(now) = self.predictor.state.get::<Player>(self.player.into()) else { return };
        let before = self.predicted.as_ref().filter(|before| before.crossings == now.crossings);
        self.error = before
            .map(|before| error(now.position - before.position, self.error))
            .filter(|error| error.length() < LEAP)
            .unwrap_or_default();
        self.predicted = Some(now);
    }

    /// The replica as it is predicted to be after the last input, for a script to read.
    pub fn foreseen(&self) -> State {
        let mut state = self.predictor.state.clone();
        self.predicted.iter().for_each(|player| state.put(self.player.into(), player));
        state
    }

    /// The state to draw in this tick. `own` has the replica with this machine's local tables.
    pub fn present(&mut self, own: &State) -> State {
        let mut state = self.whole.with_local(own);
        self.smoothing.apply(&mut state, &self.predictor.state, &self.predictor.moved);
        self.error *= LINGERING;
        if let Some(player) = self
            .predicted
            .clone()
            .map(|player| Player { position: player.position + self.error, ..player })
        {
            // The view camera has followed the replica's player.
            if let Some((view, eye)) = own
                .get::<Viewing>(Viewing::VIEWER)
                .zip(own.get::<Player>(self.player.into()).map(|player| player.eye()))
            {
                let pose =
                    view.pose(eye).mix(player.eye().compose(eye.relate(view.pose(eye))), view.lead);
                let [position, rotation] = [view.position.is_some(), view.rotation.is_some()];
                state.put(
                    Viewing::VIEWER,
                    &Viewing {
                        position: position.then_some(pose.position),
                        rotation: rotation.then_some(pose.rotation),
                        ..view
                    },
                );
            }
            state.put(self.player.into(), &player);
        }
        state
    }
}
