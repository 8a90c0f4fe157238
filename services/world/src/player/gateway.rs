//! Openings through which a player reaches, and holds things out, to somewhere else.

use glam::{Quat, Vec2, Vec3};
use tintype_kernel::{Message, PlayerId, State, Text};

use crate::{Extension, Filter, Game, Pose};

/// A rectangle that is entered from its +Z.
#[derive(Clone, Copy, Debug)]
pub struct Gateway {
    /// Where it stands. It lies in this pose's XY plane.
    pub entrance: Pose,
    /// Its lowest and its highest corner there.
    pub corners: [Vec2; 2],
    /// What goes in comes out here, towards -Z.
    pub exit: Pose,
    /// Whether that is another place, so that nothing behind it can be reached.
    pub leads_elsewhere: bool,
}

impl Gateway {
    /// Where a pose comes out.
    pub fn carry(&self, pose: Pose) -> Pose {
        self.exit.compose(self.entrance.relate(pose))
    }

    /// Where a pose beyond it seems to be, to one who looks in.
    pub fn image_of(&self, pose: Pose) -> Pose {
        self.entrance.compose(self.exit.relate(pose))
    }

    /// Whether a point of its plane is within it.
    pub fn spans(&self, point: Vec2) -> bool {
        point.cmpge(self.corners[0]).all() && point.cmple(self.corners[1]).all()
    }

    /// Where in its plane a line goes in, if it does.
    pub fn entry(&self, from: Vec3, to: Vec3) -> Option<Vec2> {
        let [from, to] = [from, to].map(|point| self.entrance.untransform(point));
        (from.z > 0.0 && to.z <= 0.0)
            .then(|| from.lerp(to, from.z / (from.z - to.z)).truncate())
            .filter(|&point| self.spans(point))
    }
}

/// Gives those of a mechanic's gateways that are open.
#[derive(Clone)]
pub struct Gateways(pub fn(&State) -> Vec<Gateway>);

impl Extension for Gateways {}

impl Game {
    /// Those of all its mechanics.
    pub fn gateways(&self, state: &State) -> impl Iterator<Item = Gateway> {
        self.all::<Gateways>().iter().flat_map(|gateways| gateways.0(state))
    }

    /// Where a pose is for an eye: as it is, or its image in a gateway if that is nearer.
    pub fn as_seen(&self, state: &State, eye: Vec3, pose: Pose) -> Pose {
        let images =
            self.gateways(state).filter(|gateway| gateway.leads_elsewhere).filter_map(|gateway| {
                let image = gateway.image_of(pose);
                gateway.entry(eye, image.position).map(|_| image)
            });
        let is_nearer = |a: &Pose, b: &Pose| a.position.distance(eye) < b.position.distance(eye);
        images.fold(pose, |best, image| if is_nearer(&image, &best) { image } else { best })
    }

    /// How a line of sight goes on from the first gateway within a distance that leads elsewhere, and how
    /// far off that is.
    pub(crate) fn first_gateway(
        &self,
        state: &State,
        eye: Pose,
        within: f32,
    ) -> Option<(Pose, f32)> {
        let end = eye.position + eye.forward() * within;
        let entered =
            self.gateways(state).filter(|gateway| gateway.leads_elsewhere).filter_map(|gateway| {
                let entry = gateway.entry(eye.position, end)?;
                let beyond = Pose {
                    position: gateway.exit.transform(entry.extend(-0.01)),
                    ..gateway.carry(eye)
                };
                Some((beyond, gateway.entrance.transform(entry.extend(0.0)).distance(eye.position)))
            });
        entered.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Where something that is held out from a point ends up: as it is, or beyond a gateway.
    pub fn held_out(&self, state: &State, from: Vec3, pose: Pose) -> Pose {
        let entered =
            self.gateways(state).find(|gateway| gateway.entry(from, pose.position).is_some());
        entered.map_or(pose, |gateway| gateway.carry(pose))
    }
}

/// Takes a player elsewhere, with their momentum.
#[derive(Clone, Debug)]
pub struct Cross {
    /// Who.
    pub player: PlayerId,
    /// Where their eye comes out.
    pub eye: Pose,
    /// How they are turned on the way.
    pub turn: Quat,
    /// How far they moved in this tick, before the turn.
    pub step: Vec3,
    /// The velocity that one in the air gains, where the way in or the way out is on the move.
    pub gain: Vec3,
    /// The way out of the far side.
    pub outwards: Vec3,
    /// How they see from then on, if that changes.
    pub sight: Option<Sight>,
}

/// How a player sees the world.
#[derive(Clone, Debug)]
pub struct Sight {
    /// The filters that they see through.
    pub filters: Vec<Filter>,
    /// The tags of what does not exist for them.
    pub absent: Vec<Text>,
}

impl Message for Cross {
    const NAME: &'static str = "cross";
}
