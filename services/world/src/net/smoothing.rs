//! Where a client shows what moves, so that neither an update nor a correction is seen as a jump.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use tintype_kernel::{RowId, State};

use super::sender::PERIOD_TICKS;
use crate::Pose;
use crate::player::Player;
use crate::registrar::{Body, Object};

/// What is further than this from where it is shown was put there, and does not glide.
pub(super) const LEAP: f32 = 2.0;
/// One more than an update takes to come, so that one which is a little late causes no stop.
const GLIDE_TICKS: u8 = PERIOD_TICKS as u8 + 1;
/// The share of a correction that is still to be shown after a tick.
pub(super) const LINGERING: f32 = 0.85;
/// What is less than this far above a predicted object is shown riding on it, also in a jump.
const HEADROOM: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mover {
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

    fn can_ride(self, state: &State) -> bool {
        match self {
            Self::Object(id) => state.rows().cell(id, Object::body) == Some(Body::Dynamic),
            Self::Player(_) => true,
        }
    }
}

#[derive(Default)]
pub(super) struct Smoothing {
    /// Where each is shown on its way to the replica's pose, and how many ticks it has left to arrive.
    gliding: BTreeMap<Mover, (Pose, u8)>,
    /// The objects that are shown as they are predicted, each with what is left of its last correction.
    ahead: BTreeMap<RowId, Pose>,
    /// How far each rider of those is shifted, to keep its place on one.
    shifts: BTreeMap<Mover, Vec3>,
}

impl Smoothing {
    /// Has something that changed between two replicas glide to its new pose.
    pub(super) fn glide(&mut self, mover: Mover, old: &State, new: &State) {
        let shown = self.gliding.remove(&mover).map(|(pose, _)| pose).or(mover.pose(old));
        if let Some((from, to)) = shown.zip(mover.pose(new))
            && from != to
            && from.position.distance(to.position) < LEAP
        {
            self.gliding.insert(mover, (from, GLIDE_TICKS));
        }
    }

    /// Takes in that a prediction has been made afresh, which has `moved` some objects.
    pub(super) fn correct(&mut self, old: &State, new: &State, moved: &BTreeSet<RowId>) {
        moved.iter().for_each(|&id| _ = self.ahead.entry(id).or_default());
        self.ahead.retain(|&id, error| {
            let mover = Mover::Object(id);
            let Some((old, new)) = mover.pose(old).zip(mover.pose(new)) else { return false };
            *error = new.relate(old.compose(*error));
            let is_settled = error.position.length() < 1e-3 && error.rotation.xyz().length() < 1e-3;
            error.position.length() < LEAP
                && (moved.contains(&id) || !is_settled || self.gliding.contains_key(&mover))
        });
    }

    /// Moves all that it smooths a tick on, in a copy of the replica.
    pub(super) fn apply(&mut self, state: &mut State, predicted: &State, moved: &BTreeSet<RowId>) {
        let mut riders = BTreeSet::from_iter(self.shifts.keys().copied());
        self.gliding.retain(|mover, (pose, left)| {
            let Some(goal) = mover.pose(state) else { return false };
            (*pose, *left) = (pose.mix(goal, 1.0 / f32::from(*left)), *left - 1);
            mover.put(*pose, state);
            riders.extend(mover.can_ride(state).then_some(*mover));
            *left > 0
        });

        moved.iter().for_each(|&id| _ = self.ahead.entry(id).or_default());
        let mut decks = Vec::new();
        for (&id, error) in &mut self.ahead {
            *error = Pose::default().mix(*error, LINGERING);
            if let Some((late, pose)) =
                state.get::<Object>(id).zip(Mover::Object(id).pose(predicted))
            {
                let pose = pose.compose(*error);
                decks.push((late.bounds(), pose.position - late.position));
                state.put(id, &late.at(pose));
            }
        }
        for (rider, pose) in
            Vec::from_iter(riders.into_iter().map(|rider| (rider, rider.pose(state))))
        {
            let shift = self.shifts.remove(&rider).unwrap_or_default();
            let Some(pose) = pose else { continue };
            let deck = decks.iter().find(|(deck, _)| {
                let height = pose.position.y - deck.max.y;
                (-0.3..HEADROOM).contains(&height)
                    && deck.distance(pose.position.with_y(deck.max.y)) == 0.0
            });
            let shift = deck.map_or(Vec3::ZERO, |&(_, lead)| lead).lerp(shift, 0.5);
            if shift.length() > 1e-3 {
                self.shifts.insert(rider, shift);
                rider.put(Pose { position: pose.position + shift, ..pose }, state);
            }
        }
    }
}
