//! What the use key would work on.

use glam::Vec3;
use tintype_kernel::{PlayerId, RowId, State};

use super::{Gateway, Look, Player, Used};
use crate::registrar::{self, Object};
use crate::{Game, Key, Pose};

/// How far from the eye something can be used.
const REACH: f32 = 2.5;
/// The cosine of how far off the aim may be.
const AIM: f32 = 0.7;
/// Within this distance along the ground, something can be used without looking at it.
const AT_HAND: f32 = 1.2;

/// How much of the way to something must be clear for it to be used.
const SHORT: f32 = 0.95;

/// Something that a player can use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reach {
    /// Its id.
    pub id: RowId,
    /// The object.
    pub object: Object,
    /// Where the last stretch of the line to it starts: at their eye, or at a gateway's far side.
    pub from: Vec3,
    /// Where it ends.
    pub at: Vec3,
    /// That gateway.
    pub through: Option<Gateway>,
}

impl Reach {
    /// The line that must be clear for it to be used.
    pub(crate) fn look(&self, player: PlayerId) -> Look {
        let &Self { id: object, from, at, through, .. } = self;
        Look { player, object, from, to: from.lerp(at, SHORT), through }
    }
}

impl Look {
    /// What follows if the line is clear.
    pub(crate) fn used(self) -> Used {
        let Self { player, object, from, to, through } = self;
        Used { player, object, at: from.lerp(to, 1.0 / SHORT), through }
    }
}

/// The best aimed at of the usable objects that are within a player's reach, also through a gateway.
/// There is none while their use key is claimed.
pub fn within_reach(game: &Game, state: &State, who: PlayerId, player: &Player) -> Option<Reach> {
    if game.is_claimed(state, who, Key::Use) {
        return None;
    }
    let eye = player.eye();
    let gateways = Vec::from_iter(game.gateways(state).filter(|gateway| gateway.leads_elsewhere));
    let mut best: Option<(f32, Reach)> = None;
    for (id, object) in registrar::tagged(state, Object::USABLE)
        .filter(|(_, object)| object.is_active() && player.meets(object))
    {
        let middle = object.middle();
        let direct = gateways
            .iter()
            .all(|gateway| gateway.entry(eye.position, middle).is_none())
            .then_some((eye, eye.position, None));
        let beyond = gateways.iter().filter_map(|gateway| {
            let entry = gateway.entry(
                eye.position,
                gateway.entrance.transform(gateway.exit.untransform(middle)),
            )?;
            Some((gateway.carry(eye), gateway.exit.transform(entry.extend(-0.01)), Some(*gateway)))
        });
        for (eye, from, through) in direct.into_iter().chain(beyond) {
            if let Some((aim, at)) = aim(eye, &object, middle)
                .filter(|(aim, _)| best.as_ref().is_none_or(|(best, _)| aim >= best))
            {
                best = Some((aim, Reach { id, object: object.clone(), from, at, through }));
            }
        }
    }
    best.map(|(_, reach)| reach)
}

/// How well an eye is aimed at an object, and where, if it can reach it. What its ray meets first
/// comes before all that is only near the ray.
fn aim(eye: Pose, object: &Object, middle: Vec3) -> Option<(f32, Vec3)> {
    let own = object.pose().relate(eye);
    if let Some(distance) =
        object.own_bounds().entry(own.position, own.forward()).filter(|&distance| distance <= REACH)
    {
        return Some((2.0 + REACH - distance, eye.position + eye.forward() * distance));
    }
    // Of something tall, the part that is nearest to eye level is aimed at.
    let bounds = object.bounds();
    let level = middle.with_y(eye.position.y.max(bounds.min.y).min(bounds.max.y));
    let middle = if bounds.size().y > REACH { level } else { middle };
    let (offset, aim) =
        (middle - eye.position, (level - eye.position).normalize_or_zero().dot(eye.forward()));
    (offset.length() <= REACH && (offset.with_y(0.0).length() <= AT_HAND || aim >= AIM))
        .then_some((aim, middle))
}
