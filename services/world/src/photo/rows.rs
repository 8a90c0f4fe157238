use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobId, PlayerId, RowId, State, Text, choice, row};

use crate::geometry::Lens;
use crate::registrar::Object;
use crate::{Bounds, Filter, Pose, Turn};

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

choice! {
    /// Which filters a camera's copies get.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Filtering {
        /// The camera's, on top of those that they had.
        Stack = "stack",
        /// The camera's, in place of those.
        Replace = "replace",
        /// Those that they had.
        Keep = "keep",
        /// None.
        None = "none",
    }
}

row! {
    /// A camera.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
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
        /// How many more photos it can take, if there is a limit.
        pub film: Option<u32>,
        /// If there are any, the names and tags of all that it sees.
        pub only: Vec<Text>,
        /// The names and tags of what it does not see.
        pub ignores: Vec<Text>,
        /// Its filters.
        pub filters: Vec<Filter>,
        /// What becomes of those, and of its subjects' own.
        pub filtering: Filtering,
        /// Whether its photos have a backdrop.
        pub backdrop: bool,
        /// Whether its photos cut the world where they are placed.
        pub cuts: bool,
        /// Whether it stands by itself, and is set off by its button.
        pub fixed: bool,
        /// Whether it can be carried about all the same.
        pub movable: bool,
        /// How long after its button it takes the photo.
        pub timer_ticks: u32,
        /// How much of that is left.
        pub countdown_ticks: Option<u32>,
        /// Who pressed the button last.
        pub operator: PlayerId,
        /// What it is in the world, unless it is held.
        pub object: Option<RowId>,
        /// The level of the inner world that is its icon.
        pub icon: Option<BlobId>,
        /// Who holds it.
        pub holder: Option<PlayerId>,
    }
}

tintype_kernel::layout!(Camera, up to holder);

impl Camera {
    /// The shape of its frustum.
    pub fn lens(&self) -> Lens {
        Lens { fov: self.fov, aspect: self.aspect, near: self.near, far: self.far }
    }

    /// Whether its photos have an object that is in their frustum.
    pub fn sees(&self, object: &Object) -> bool {
        let is_like = |name: &str| {
            object.tags.iter().any(|tag| tag.strip_prefix(Object::LIKENESS_OF) == Some(name))
        };
        let is_among =
            |names: &[Text]| names.iter().any(|name| object.answers_to(name) || is_like(name));
        object.photographable
            && !object.flat
            && !is_among(&self.ignores)
            && (self.only.is_empty() || is_among(&self.only))
    }

    /// The filters that it gives a copy of something that has these.
    pub fn filter(&self, own: &[Filter]) -> Vec<Filter> {
        match self.filtering {
            Filtering::Stack => Filter::stack(own, &self.filters),
            Filtering::Replace => self.filters.clone(),
            Filtering::Keep => own.to_vec(),
            Filtering::None => Vec::new(),
        }
    }

    /// The camera that an object is.
    pub fn of_object(state: &State, object: RowId) -> Option<(RowId, Self)> {
        state.rows::<Self>().iter().find(|(_, camera)| camera.object == Some(object))
    }
}

row! {
    /// A roll of film that lies in the world. The row's id is its object's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Film in "films" {
        /// How many photos it is good for.
        pub shots: u32,
    }
}

tintype_kernel::layout!(Film, up to shots);

row! {
    /// A machine that duplicates photos. The row's id is its object's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Copier in "copiers" {
        /// How many more times it works, if there is a limit.
        pub uses: Option<u32>,
    }
}

tintype_kernel::layout!(Copier, up to uses);

row! {
    /// A photo that was taken as the level loaded. These name one another, so one can hold itself.
    #[non_exhaustive]
    pub struct Prefab in "prefabs" {
        /// Its level's path from the one in play, and its name there.
        pub name: Text,
        /// Its [`Exposure`](super::Exposure).
        pub exposure: BlobId,
    }
}

impl Prefab {
    /// The exposure of this name.
    pub fn find(state: &State, name: &str) -> Option<BlobId> {
        state.rows().cell(RowId::of_name(name), Self::exposure)
    }

    /// The exposure of a photo that lies in the world.
    pub fn exposure_of(card: &Object, state: &State) -> Option<BlobId> {
        card.photo.or_else(|| Self::find(state, card.prefab.as_ref()?))
    }
}

row! {
    /// The picture of the sky and the background that closes a placed photo's frustum.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Backdrop in "backdrops" {
        /// Where the frustum's apex is.
        pub position: Vec3,
        /// The way that it faces.
        pub rotation: Quat,
        /// Half the picture's width and height, and its distance.
        pub reach: Vec3,
        /// The [`Exposure`](super::Exposure) that it shows.
        pub exposure: BlobId,
        /// The filters that it is seen through.
        pub filters: Vec<Filter>,
        /// The latest light when it was placed. It never hides the objects of later ones.
        pub last_light: RowId,
    }
}

tintype_kernel::layout!(Backdrop, up to last_light);

impl Backdrop {
    /// The frustum's apex.
    pub fn eye(&self) -> Pose {
        Pose { position: self.position, rotation: self.rotation }
    }

    /// The picture, as seen from there.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: -self.reach, max: self.reach.with_z(-self.reach.z) }
    }

    pub(super) fn at(self, Pose { position, rotation }: Pose) -> Self {
        Self { position, rotation, ..self }
    }
}

row! {
    /// Packed with a silhouette, to say whose it is.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Portrait in "portraits" {
        /// Whose.
        pub player: PlayerId,
    }
}

tintype_kernel::layout!(Portrait, up to player);

row! {
    /// Packed with a fixed camera in a photo.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct ScreenStill in "screen_stills" {
        /// An [`Exposure`](super::Exposure) of what its screen showed then, unless that was dark.
        pub exposure: Option<BlobId>,
    }
}

tintype_kernel::layout!(ScreenStill, up to exposure);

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
        /// The filters that later photos have put on all that is in it.
        pub filters: Vec<Filter>,
    }
}

impl Photo {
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
        /// Film that fits any camera that has run out.
        pub film: u32,
        /// The fixed camera that they are moving.
        pub lugging: Option<RowId>,
        /// Why their last key did nothing, if it did not.
        pub notice: Option<Text>,
    }
}
