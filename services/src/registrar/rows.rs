use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobId, Blobs, RowId, Text, choice, row};

use crate::geometry::Cutter;
use crate::mesh::Mesh;
use crate::{Bounds, Color, Pose};

choice! {
    /// How an object takes part in physics.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Body {
        /// It stays where it is, and blocks.
        Fixed = "fixed",
        /// It falls, and can be pushed.
        Dynamic = "dynamic",
        /// Everything passes through it.
        None = "none",
    }
}

row! {
    /// Something that stands in the world, or is folded inside a photo.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct Object in "objects" {
        /// Its name, which no other object in the world has.
        pub name: Text,
        /// Where its mesh's origin is.
        pub position: Vec3,
        /// How it is turned.
        pub rotation: Quat,
        /// How its mesh is stretched. Every component is positive.
        pub scale: Vec3,
        /// Its volume in m³, after scale and cuts.
        pub volume: f32,
        /// The volume that it, or what it is a copy of, had before any cut.
        pub whole_volume: f32,
        /// How it takes part in physics.
        pub body: Body,
        /// The velocity that a dynamic object is added with, in m/s. `bodies` has the present one.
        pub start_velocity: Vec3,
        /// Likewise its angular velocity, in radians a second.
        pub start_spin: Vec3,
        /// A colour that multiplies its mesh's own.
        pub color: Color,
        /// The groups that it is in.
        pub tags: Vec<Text>,
        /// Its [`Mesh`].
        pub mesh: BlobId,
        /// For a dynamic object that is not a plain box or sphere, a [`Mesh`] of convex solids
        /// that it collides as.
        pub hulls: Option<BlobId>,
        /// The lowest corner of its mesh.
        pub min: Vec3,
        /// The highest corner of its mesh.
        pub max: Vec3,
        /// The [`Light`] that it is lit by.
        pub light: RowId,
        /// The filter that it is seen through.
        pub filter: Option<Text>,
        /// For an exit, the level that it leads to.
        pub next: Option<Text>,
        /// For a photo that lies in the world, its [`Exposure`](crate::photo::Exposure).
        pub photo: Option<BlobId>,
    }
}

/// The part of an object that a cut changes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Form {
    /// Its mesh.
    pub mesh: BlobId,
    /// Its convex solids.
    pub hulls: Option<BlobId>,
    /// The box around the mesh.
    pub bounds: Bounds,
    /// The mesh's volume, before any scale.
    pub volume: f64,
}

impl Form {
    /// Stores a mesh, and the hulls that go with it.
    pub fn new(mesh: Mesh, hulls: Option<Mesh>, blobs: &Blobs) -> Self {
        let volume = mesh.volume();
        Self::measured(mesh, volume, hulls, blobs)
    }

    pub(crate) fn measured(mesh: Mesh, volume: f64, hulls: Option<Mesh>, blobs: &Blobs) -> Self {
        let bounds = mesh.bounds();
        Self { mesh: blobs.put(mesh), hulls: hulls.map(|hulls| blobs.put(hulls)), bounds, volume }
    }
}

impl Object {
    /// The tag of exits.
    pub const EXIT: &'static str = "exit";

    /// The tag of photos that lie in the world.
    pub const PHOTO: &'static str = "photo";

    /// A fixed, white, uncut object.
    pub fn new(name: &str, form: &Form, pose: Pose, scale: Vec3) -> Self {
        let mut object = Self { name: name.into(), scale, ..Self::default() }.at(pose);
        object.set_form(form);
        Self { whole_volume: object.volume, ..object }
    }

    /// Its position and rotation.
    pub fn pose(&self) -> Pose {
        Pose { position: self.position, rotation: self.rotation }
    }

    /// The box around it, in its own space, in metres.
    pub fn own_bounds(&self) -> Bounds {
        Bounds { min: self.min * self.scale, max: self.max * self.scale }
    }

    /// A box around it, in the space that it stands in.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.own_bounds().corners().map(|corner| self.pose().transform(corner)))
    }

    /// Whether it still does its job, as it does until most of it has been cut away.
    pub fn works(&self) -> bool {
        self.volume >= self.whole_volume / 2.0
    }

    pub(crate) fn at(self, Pose { position, rotation }: Pose) -> Self {
        Self { position, rotation, ..self }
    }

    pub(crate) fn set_form(&mut self, form: &Form) {
        (self.mesh, self.hulls) = (form.mesh, form.hulls);
        (self.min, self.max) = (form.bounds.min, form.bounds.max);
        self.volume = (form.volume * self.scale.as_dvec3().element_product()) as f32;
    }

    /// The blobs that some objects need, each once.
    pub(crate) fn blobs_of<'a>(objects: impl Iterator<Item = &'a Self>) -> Vec<BlobId> {
        let blobs = objects.flat_map(|object| [Some(object.mesh), object.hulls, object.photo]);
        Vec::from_iter(BTreeSet::from_iter(blobs.flatten()))
    }
}

row! {
    /// The objects that have one tag.
    #[non_exhaustive]
    pub struct Group in "groups" {
        /// The tag.
        pub name: Text,
        /// The objects, by rising id.
        pub members: Vec<RowId>,
    }
}

row! {
    /// How many copies have been made of one object.
    #[non_exhaustive]
    pub struct Copies in "names" {
        /// The original's name.
        pub name: Text,
        /// The suffix of the latest copy.
        pub last: u64,
    }
}

impl Copies {
    /// What stands between a copy's name and its suffix.
    pub const SEPARATOR: char = '~';
}

row! {
    /// A sun and a sky.
    #[derive(Serialize, Deserialize)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct Light in "lights" {
        /// The direction in which the sun stands, of length 1.
        pub sun: Vec3,
        /// The sun's colour.
        pub color: Color,
        /// The sun's strength; 1 is daylight.
        pub intensity: f32,
        /// The sky straight up.
        pub zenith: Color,
        /// The sky at eye level, and the haze.
        pub horizon: Color,
        /// The sky straight down.
        pub ground: Color,
    }
}

impl Light {
    /// The id of the level's own light.
    pub const OF_LEVEL: RowId = RowId(0);

    /// Where the sun stands unless a level says otherwise, as yaw and pitch.
    pub(crate) const DAYLIGHT: [f32; 2] = [-125.0, 48.0];
}

impl Default for Light {
    fn default() -> Self {
        let [yaw, pitch] = Self::DAYLIGHT;
        Self {
            sun: Pose::new(Vec3::ZERO, yaw, pitch, 0.0).forward(),
            color: Color([0xff, 0xf1, 0xdc]),
            intensity: 1.0,
            zenith: Color([0x4a, 0x8c, 0xd8]),
            horizon: Color([0xd6, 0xe6, 0xf0]),
            ground: Color([0x8f, 0xaf, 0xc8]),
        }
    }
}

row! {
    /// The level's settings, and how far play has come.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct Stage in "level" {
        /// The level's name.
        pub name: Text,
        /// Whether a player has stepped into an exit.
        pub solved: bool,
        /// The level that that exit leads to.
        pub next: Option<Text>,
        /// A line of advice.
        pub hint: Option<Text>,
        /// Where a player's feet start.
        pub start: Vec3,
        /// The way that they face.
        pub start_yaw: f32,
        /// How far up they look.
        pub start_pitch: f32,
        /// The camera that the first player starts with.
        pub holds: Option<Text>,
        /// The height of the lowest thing that was ever added. Falls are measured from it.
        pub bottom: f32,
        /// How photos divide objects.
        pub cutter: Cutter,
        /// World ticks that a rewind goes back in a tick.
        pub rewind_speed: f32,
        /// How far behind the furthest world tick a rewind may go.
        pub rewind_limit_ticks: Option<u64>,
    }
}

impl Stage {
    /// How far below the bottom a player has fallen off the world.
    pub(crate) const FALLEN_DEPTH: f32 = 8.0;

    /// How far below the bottom things stop falling, so that they stop costing time.
    pub(crate) const LIMBO_DEPTH: f32 = 150.0;
}
