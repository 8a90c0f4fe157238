use glam::{Quat, Vec2, Vec3};
use tintype_kernel::{Text, WorldTick, row};

use super::{Arguments, Shot};
use crate::Pose;

row! {
    /// A view, a modifier, an action or a patch that the level has asked for.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Cue in "cues" {
        /// Its name.
        pub name: Text,
        /// Whether it has been started. If not, the row only holds its arguments.
        pub on: bool,
        /// Its place in the stack: the highest is on top.
        pub order: u32,
        /// When it was started.
        pub since: WorldTick,
        /// When it ends.
        pub until: Option<WorldTick>,
        /// Its arguments.
        pub arguments: Arguments,
    }
}

row! {
    /// What a camera shows: the viewer's as [`Self::VIEWER`], and a monitor's under its object's id.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Viewing in "views" {
        /// The view that is on top.
        pub name: Text,
        /// Those beneath it, from the bottom up.
        pub beneath: Vec<Text>,
        /// Where it is, unless that is the player's eye.
        pub position: Option<Vec3>,
        /// How it is turned, unless that is as their head.
        pub rotation: Option<Quat>,
        /// As [`Shot::fov`].
        pub fov: Option<f32>,
        /// As [`Shot::lead`].
        pub lead: f32,
    }
}

impl Viewing {
    /// The id of the viewer's row. No object's is as high.
    pub const VIEWER: tintype_kernel::RowId = tintype_kernel::RowId(1 << 52);

    /// Leaving out what equals the eye keeps the row dormant in the first person.
    pub(super) fn new(name: Text, shot: Shot, eye: Option<Pose>) -> Self {
        let Shot { pose: Pose { position, rotation }, fov, lead, .. } = shot;
        Self {
            name,
            beneath: Vec::new(),
            position: eye.is_none_or(|eye| eye.position != position).then_some(position),
            rotation: eye.is_none_or(|eye| eye.rotation != rotation).then_some(rotation),
            fov,
            lead,
        }
    }

    /// Its pose, given the player's eye.
    pub fn pose(&self, eye: Pose) -> Pose {
        Pose {
            position: self.position.unwrap_or(eye.position),
            rotation: self.rotation.unwrap_or(eye.rotation),
        }
    }
}

row! {
    /// The pose after one node, in the order in which the nodes ran.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct AfterNode in "view_nodes" {
        /// `VIEW/NODE`.
        pub name: Text,
        /// As [`Viewing::position`].
        pub position: Option<Vec3>,
        /// As [`Viewing::rotation`].
        pub rotation: Option<Quat>,
        /// As [`Shot::fov`].
        pub fov: Option<f32>,
        /// The node's gizmo in the world. Each two points are a line.
        pub lines: Vec<Vec3>,
        /// Its gizmo on the screen, which runs from -1 to 1 across and up. Each two points are a line.
        pub marks: Vec<Vec2>,
    }
}
