use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{RowId, Text, choice, row};

use tintype_world::Component;
use tintype_world::registrar::Object;

row! {
    /// An object that can be climbed along its own Y axis. The row's id is the object's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Ladder in "ladders" {
        /// The object's name.
        pub name: Text,
    }
}

tintype_kernel::layout!(Ladder, up to name);

impl Component for Ladder {
    fn stowed(self) -> Option<Self> {
        None
    }
}

impl Ladder {
    /// Whether it is steep enough to be climbed. One that is not is a bridge.
    pub fn is_upright(ladder: &Object) -> bool {
        (ladder.rotation * Vec3::Y).y.abs() > 0.6
    }
}

choice! {
    /// How far a climb has come.
    #[non_exhaustive]
    pub enum Leg {
        /// Getting on.
        Mounting = "mounting",
        /// On the rungs.
        Climbing = "climbing",
        /// Going up past the top.
        Rising = "rising",
        /// Stepping off, over the top or back from the foot.
        Leaving = "leaving",
    }
}

row! {
    /// A player who is on a ladder. The row's id is theirs.
    #[non_exhaustive]
    pub struct Climb in "climbs" {
        /// The ladder's object.
        pub ladder: RowId,
        /// Whether they are on the side of its own +Z.
        pub in_front: bool,
        /// How far they have come.
        pub leg: Leg,
        /// Where their feet are going in the ladder's own space, unless they are on the rungs.
        pub goal: Vec3,
        /// How long they have been going there.
        pub ticks: u32,
    }
}
