//! Openings through which a player reaches, and holds things out, to somewhere else.

use glam::{Vec2, Vec3};
use tintype_kernel::State;

use crate::{Extension, Game, Pose};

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
    pub(crate) fn gateways(&self, state: &State) -> impl Iterator<Item = Gateway> {
        self.all::<Gateways>().iter().flat_map(|gateways| gateways.0(state))
    }

    /// Where something that is held out from a point ends up: as it is, or beyond a gateway.
    pub fn held_out(&self, state: &State, from: Vec3, pose: Pose) -> Pose {
        let entered =
            self.gateways(state).find(|gateway| gateway.entry(from, pose.position).is_some());
        entered.map_or(pose, |gateway| gateway.carry(pose))
    }
}
