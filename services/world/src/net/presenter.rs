//! What a client shows: the replica, with its own player predicted and the rest smoothed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec3;
use tintype_kernel::{BlobId, Blobs, Change, Edit, Input, PlayerId, Row, RowId, State};

use super::sender::PERIOD_TICKS;
use super::wire::{Batch, MAX_INPUTS};
use crate::camera::Viewing;
use crate::physics::Forecast;
use crate::player::{Player, Takeover};
use crate::registrar::Object;
use crate::steps::Clock;
use crate::{Action, Game, Key, Keys, Pose};

/// What is further than this from where it is shown was put there, and does not glide.
const LEAP: f32 = 2.0;
/// One more than an update takes to come, so that one which is a little late causes no stop.
const GLIDE_TICKS: u8 = PERIOD_TICKS as u8 + 1;
/// The share of a correction that is still to be shown after a tick.
const LINGERING: f32 = 0.85;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mover {
    Object(RowId),
    Player(RowId),
}

impl Mover {
    fn pose(self, state: &State) -> Option<Pose> {
        match self {
            Self::Object(id) => Some(Pose {
                position: state.rows().cell(id, Object::position)?,
                rotation: state.rows().cell(id, Object::rotation)?,
            }),
            Self::Player(id) => state.get::<Player>(id).map(|player| player.stance()),
        }
    }

    fn put(self, pose: Pose, state: &mut State) {
        match self {
            Self::Object(id) => state
                .get::<Object>(id)
                .into_iter()
                .for_each(|object| state.put(id, &object.at(pose))),
            Self::Player(id) => state.get::<Player>(id).into_iter().for_each(|player| {
                state.put(id, &Player { position: pose.position, yaw: pose.yaw(), ..player })
            }),
        }
    }
}

/// Keeps a client's inputs until the host has confirmed them, and makes the states that are drawn.
pub struct Presenter {
    game: Game,
    player: PlayerId,
    confirmed: u32,
    unconfirmed: VecDeque<Input>,
    /// The replica, with the rows whose blobs are still on their way as they were before.
    whole: State,
    forecast: Forecast,
    predicted: Option<Player>,
    /// From where the player is predicted to where they are shown.
    error: Vec3,
    /// Where each is shown, and how many ticks it has left to arrive.
    gliding: BTreeMap<Mover, (Pose, u8)>,
}

impl Presenter {
    /// One that has made no input, for `empty` tables.
    pub fn new(game: &Game, player: PlayerId, empty: State) -> Self {
        Self {
            game: game.clone(),
            player,
            confirmed: 0,
            unconfirmed: VecDeque::new(),
            whole: empty,
            forecast: Forecast::default(),
            predicted: None,
            error: Vec3::ZERO,
            gliding: BTreeMap::new(),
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

    /// Whether an input that the host has not had does more than walk and look, which cannot be predicted.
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
        self.predicted = self.predicted.take().map(|player| self.predict(player, input));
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
        for mover in movers {
            let shown =
                self.gliding.remove(&mover).map(|(pose, _)| pose).or(mover.pose(&self.whole));
            if let Some((from, _)) = shown
                .zip(mover.pose(&whole))
                .filter(|(from, to)| from != to && from.position.distance(to.position) < LEAP)
            {
                self.gliding.insert(mover, (from, GLIDE_TICKS));
            }
            if let Mover::Object(id) = mover {
                self.forecast.set(id, whole.get(id), blobs);
            }
        }
        self.whole = whole;
        self.forecast.settle();

        // One who joined after the tick that a rewind has reached has no row until play goes on.
        if let Some(player) = self.whole.get::<Player>(self.player.into()) {
            let now =
                self.unconfirmed.iter().fold(player, |player, &input| self.predict(player, input));
            let shown = self
                .predicted
                .as_ref()
                .filter(|before| before.crossings == now.crossings)
                .map(|before| before.position + self.error);
            self.error = shown
                .map(|shown| shown - now.position)
                .filter(|error| error.length() < LEAP)
                .unwrap_or_default();
            self.predicted = Some(now);
        }
    }

    /// The replica with the predicted player, for a script to read.
    pub fn foreseen(&self) -> State {
        let mut state = self.whole.clone();
        self.predicted.iter().for_each(|player| state.put(self.player.into(), player));
        state
    }

    /// The state to draw in this tick. `own` has the replica with this machine's local tables.
    pub fn present(&mut self, own: &State) -> State {
        let mut state = self.whole.with_local(own);
        self.gliding.retain(|mover, (pose, left)| {
            let Some(goal) = mover.pose(&self.whole) else { return false };
            (*pose, *left) = (pose.mix(goal, 1.0 / f32::from(*left)), *left - 1);
            mover.put(*pose, &mut state);
            *left > 0
        });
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

    fn predict(&self, mut player: Player, input: Input) -> Player {
        let (action, state) = (Action::from(input), &self.whole);
        let is_rewinding = action.keys.has(Key::Rewind)
            || state.rows().cell(RowId::ONLY, Clock::rewinding) == Some(true);
        let pressed = action.keys.without(std::mem::replace(&mut player.held, action.keys));
        if !is_rewinding && self.game.world_played_by(state, self.player).is_none() {
            player.aim(action, pressed);
            if !self
                .game
                .all::<Takeover>()
                .iter()
                .any(|takeover| (takeover.moves)(state, self.player))
            {
                player.set_walker(self.forecast.stride(
                    &self.game,
                    state,
                    self.player,
                    &player,
                    pressed.has(Key::Jump),
                ));
            }
        }
        player
    }
}
