use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobId, PlayerId, RowId, Text, choice, row};

use crate::Turn;
use crate::geometry::Lens;

choice! {
    /// What taking a photo does to the world.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Mode {
        /// Nothing.
        Copy = "copy",
        /// The world loses what the photo takes.
        Cut = "cut",
    }
}

row! {
    /// A camera.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct Camera in "cameras" {
        /// Its name.
        pub name: Text,
        /// Its horizontal field of view, in degrees.
        pub fov: f32,
        /// Its pictures' width over their height.
        pub aspect: f32,
        /// Where its frustum begins.
        pub near: f32,
        /// Where its frustum ends.
        pub far: f32,
        /// What its photos do to the world.
        pub mode: Mode,
        /// Who carries it.
        pub holder: Option<PlayerId>,
    }
}

impl Camera {
    /// The shape of its frustum.
    pub fn lens(&self) -> Lens {
        Lens { fov: self.fov, aspect: self.aspect, near: self.near, far: self.far }
    }
}

row! {
    /// A photo that a player carries.
    #[non_exhaustive]
    pub struct Photo in "photos" {
        /// Its name.
        pub name: Text,
        /// Its [`Exposure`](super::Exposure).
        pub exposure: BlobId,
        /// Who carries it.
        pub holder: PlayerId,
        /// How far it is turned anticlockwise, in degrees.
        pub roll: f32,
    }
}

impl Photo {
    /// A player's photos are `shot1`, `shot2` and so on.
    pub(super) fn name_of_taken(number: u32) -> Text {
        format!("shot{number}").into()
    }

    pub(super) fn turn(&mut self, turn: Turn) {
        self.roll = Turn::of(self.roll).wrapping_add(turn).degrees();
    }
}

choice! {
    /// The kind of thing that a player has in their hands.
    #[non_exhaustive]
    pub enum Item {
        /// They carry nothing.
        Nothing = "nothing",
        /// Their selected camera.
        Camera = "camera",
        /// Their selected photo.
        Photo = "photo",
    }
}

row! {
    /// What one player holds. The row's id is theirs.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Hands in "hands" {
        /// What is in their hands.
        pub item: Item,
        /// Whether it is held up to the eye.
        pub raised: bool,
        /// The camera that they last selected.
        pub camera: Option<RowId>,
        /// The photo that they last selected.
        pub photo: Option<RowId>,
        /// How many photos they have taken.
        pub taken: u32,
        /// Why their last click did nothing, if it did not.
        pub notice: Option<Text>,
    }
}
