use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobError, BlobId, Blobs, Message, RowId, Text, choice, row};

use tintype_world::Pose;
use tintype_world::geometry::{Frustum, Lens};
use tintype_world::player::Player;
use tintype_world::registrar::Object;

choice! {
    /// What a projection's image has in it.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Shows {
        /// Its own objects and their shadows.
        Own = "own",
        /// All that could be seen from its viewpoint when they were flattened.
        Everything = "everything",
    }
}

choice! {
    /// The part of an image that a projection throws.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Channel {
        /// Its red.
        Red = "red",
        /// Its green.
        Green = "green",
        /// Its blue.
        Blue = "blue",
    }
}

row! {
    /// An image that can become real. The row's id is that of the mark on the ground below its eye.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Projection in "projections" {
        /// Its name.
        pub name: Text,
        /// Whether its objects are only an image.
        pub flat: bool,
        /// Whether it is switched on. If not, it throws no image and cannot be made real.
        pub on: bool,
        /// Its objects.
        pub members: Vec<RowId>,
        /// The [`Prefab`](tintype_world::photo::Prefab) of a level that it has yet to unfold.
        pub prefab: Option<Text>,
        /// How far up its eye looks.
        pub pitch: f32,
        /// Its horizontal field of view.
        pub fov: f32,
        /// Its image's width over its height.
        pub aspect: f32,
        /// Where its frustum begins.
        pub near: f32,
        /// Where it ends.
        pub far: f32,
        /// What its image has in it.
        pub shows: Shows,
        /// If that is everything, the [`Exposure`](tintype_world::photo::Exposure) of it.
        pub image: Option<BlobId>,
        /// The one colour that it throws.
        pub channel: Option<Channel>,
        /// Whether becoming real cuts its frustum out of the world.
        pub cuts: bool,
        /// How far from its eye a player's may be.
        pub tolerance: f32,
        /// How many degrees from its aim theirs may be.
        pub angle: f32,
        /// The object that flattens it when a player steps in.
        pub volume: Option<RowId>,
        /// How near to one of its objects a player may come before it is flattened.
        pub approach: Option<f32>,
        /// Whether it is real again when they have left.
        pub until_left: bool,
        /// The projection that switches it on by becoming real.
        pub after: Option<RowId>,
        /// The object that switches it on and off when it is used.
        pub switch: Option<RowId>,
        /// Whether a player is in its volume, or too near.
        pub entered: bool,
        /// Whether a player has stayed at its viewpoint since they last made it real, or tried to.
        pub spent: bool,
    }
}

tintype_kernel::layout!(Projection, up to spent);

row! {
    /// What a projection's ids were called, which is packed beside it.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    pub(super) struct Wiring in "wiring" {
        pub members: Vec<Text>,
        pub volume: Option<Text>,
        pub after: Option<Text>,
        pub switch: Option<Text>,
    }
}

tintype_kernel::layout!(Wiring, up to switch);

impl Projection {
    /// Its frustum, given its mark.
    pub fn frustum(&self, mark: &Object) -> Frustum {
        let eye =
            mark.pose().compose(Pose::new(Vec3::Y * Player::EYE_HEIGHT, 0.0, self.pitch, 0.0));
        Frustum {
            eye,
            lens: Lens { fov: self.fov, aspect: self.aspect, near: self.near, far: self.far },
        }
    }

    /// The projections that are packed in some objects, wired to the ids that those have.
    pub fn unpack_all(
        objects: &[(RowId, Object)],
        blobs: &Blobs,
    ) -> Result<Vec<(RowId, Self)>, BlobError> {
        let ids = std::cell::LazyCell::new(|| {
            std::collections::BTreeMap::from_iter(
                objects.iter().map(|(id, object)| (&object.name, *id)),
            )
        });
        let find = |name: &Text| ids.get(name).copied();
        let mut projections = Vec::new();
        for (id, object) in objects {
            if let (Some(projection), Some(wiring)) =
                (object.unpack::<Self>(blobs)?, object.unpack::<Wiring>(blobs)?)
            {
                let [volume, after, switch] =
                    [wiring.volume, wiring.after, wiring.switch].map(|name| find(&name?));
                projections.push((
                    *id,
                    Self {
                        members: wiring.members.iter().filter_map(find).collect(),
                        volume,
                        after,
                        switch,
                        ..projection
                    },
                ));
            }
        }
        Ok(projections)
    }
}

choice! {
    /// What has happened to a projection.
    #[non_exhaustive]
    pub enum Change {
        /// Its objects have become an image.
        Flattened = "flattened",
        /// They have become real.
        Real = "real",
        /// It has been switched on.
        On = "on",
        /// It has been switched off.
        Off = "off",
    }
}

/// A projection has changed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Projected {
    /// Which.
    pub projection: RowId,
    /// How.
    pub change: Change,
}

/// Switches a projection on or off.
#[derive(Clone, Copy, Debug)]
pub struct Switch {
    /// Which.
    pub projection: RowId,
    /// Which way.
    pub on: bool,
}

impl Message for Projected {
    const NAME: &'static str = "projected";

    fn detail(&self) -> Option<String> {
        Some(format!("{} {}", self.projection, self.change.name()))
    }
}

impl Message for Switch {
    const NAME: &'static str = "switch";
}
