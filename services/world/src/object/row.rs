//! What stands in the world.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, BlobId, Blobs, RowId, Text, choice, packed, row};

use super::Copies;
use crate::mesh::Mesh;
use crate::{Bounds, Color, Filter, Pose};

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

choice! {
    /// What a photo's picture shows of an object. Its contents always have the copy.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Shown {
        /// The copy, or its stand-in.
        Copy = "copy",
        /// The original.
        Original = "original",
        /// Both.
        Both = "both",
        /// Neither.
        Neither = "neither",
    }
}

row! {
    /// Something that stands in the world, or is folded inside a photo.
    #[derive(Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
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
        /// The angular velocity that it is added with, in radians a second.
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
        /// The [`Light`](super::Light) that it is lit by.
        pub light: RowId,
        /// The filters that it is seen through, from the lowest up.
        pub filters: Vec<Filter>,
        /// For an exit, the level that it leads to.
        pub next: Option<Text>,
        /// For a photo that lies in the world, its [`Exposure`](crate::photo::Exposure).
        pub photo: Option<BlobId>,
        /// For one that a level has lying about, its [`Prefab`](crate::photo::Prefab) instead.
        pub prefab: Option<Text>,
        /// What using it does, if it is tagged as usable.
        pub prompt: Option<Text>,
        /// Whether it is drawn.
        pub visible: bool,
        /// Whether it is drawn faintly, as a preview.
        pub ghost: bool,
        /// Whether a projection has put its image in its place, or it is hidden from a lantern's light.
        pub flat: bool,
        /// Whether it still does its job.
        pub works: bool,
        /// The share of its whole volume that it needs for that.
        pub works_above: f32,
        /// The object that it moves with.
        pub parent: Option<RowId>,
        /// Those that move with it.
        pub children: Vec<RowId>,
        /// Whether cameras see it.
        pub photographable: bool,
        /// Whether photos can take it out of the world.
        pub cuttable: bool,
        /// Whether it looks different if either of those is false.
        pub marked: bool,
        /// What a picture shows of it.
        pub picture: Shown,
        /// Whether its children are copied and removed with it, wherever they are.
        pub children_follow: bool,
        /// Whether a copy moves as it did, instead of starting at rest.
        pub keeps_velocity: bool,
        /// The [`Object`] that photos have in its place.
        pub stand_in: Option<BlobId>,
        /// For a copy or a stand-in, what was photographed.
        pub original: Option<RowId>,
        /// Whether placing it moves its original there instead.
        pub teleports: bool,
        /// The rows of other services that were [packed](Self::pack) with it.
        pub luggage: Option<BlobId>,
        /// What it is made of.
        pub material: crate::Finish,
        /// For a sign, its [`Sign`](crate::words::Sign).
        pub sign: Option<BlobId>,
    }
}

tintype_kernel::layout!(Object, up to sign);

impl Default for Object {
    fn default() -> Self {
        Self {
            visible: true,
            works: true,
            works_above: 0.5,
            photographable: true,
            cuttable: true,
            marked: true,
            children_follow: true,
            // Missing cells give each field its type's default.
            ..tintype_kernel::Row::from_cells(&[])
        }
    }
}

impl Blob for Object {
    const KIND: &'static str = "object/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }

    fn references(&self) -> Vec<BlobId> {
        Self::blobs_of([self].into_iter())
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

    /// The tag of what the use key works on.
    pub const USABLE: &'static str = "usable";
    /// The tag of what photos put on their backdrop.
    pub const BACKGROUND: &'static str = "background";
    /// The tag of what has a [`Lamp`](super::Lamp).
    pub const LAMP: &'static str = "shining";
    /// What the tags of a likeness start with. Cameras take it for what the rest of such a tag names.
    pub const LIKENESS_OF: &'static str = "likeness of ";
    /// The tag of what an animation moves.
    pub const KEYFRAMED: &'static str = "keyframed";
    /// The tag of what has a model in place of its mechanic's mesh.
    pub const MODELLED: &'static str = "modelled";

    /// The prompt of what the use key takes up.
    pub const PICK_UP: &'static str = "pick up";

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

    /// What it weighs if it is dynamic, in kg.
    pub fn mass(&self) -> f32 {
        /// In kg/m³: a crate, not a block of stone.
        const DENSITY: f32 = 100.0;
        /// What a sheet, or a crumb, weighs at the least.
        const LEAST_MASS: f32 = 0.05;
        (self.volume * DENSITY).max(LEAST_MASS)
    }

    /// The middle of the box around it.
    pub fn middle(&self) -> Vec3 {
        self.pose().transform(self.own_bounds().center())
    }

    /// Whether cuts have left enough of it to work. Rounding must not break what needs all its volume.
    pub fn is_sound(&self) -> bool {
        self.volume >= self.works_above * self.whole_volume * 0.9999
    }

    /// Whether it works, and is not just an image.
    pub fn is_active(&self) -> bool {
        self.works && !self.flat
    }

    /// Whether it is drawn.
    pub fn shows(&self) -> bool {
        self.visible && !self.flat
    }

    /// Whether it is in a group.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| &**own == tag)
    }

    /// Whether this is one of its tags, its name, or the name of what it is a copy of.
    pub fn answers_to(&self, name: &str) -> bool {
        self.has_tag(name) || Copies::source_of(&self.name) == name
    }

    /// Whether it may move or go, so that its shadow cannot be kept as it was.
    pub fn is_loose(&self) -> bool {
        self.body == Body::Dynamic
            || self.teleports
            || self.prompt.is_some()
            || self.has_tag(Self::KEYFRAMED)
    }

    /// Whether light bounces off it while it stands still. That is worked out anew when any such thing has moved, so
    /// it is only for what never does, and for what is as large as a door and is moved by hand.
    pub fn is_scenery(&self, parent_of: impl Fn(&Self) -> Option<Self>) -> bool {
        const DOOR: f32 = 1.8;
        let stays = |it: &Self| !it.is_loose() && it.luggage.is_none();
        let is_shutter = self.body == Body::Fixed
            && self.prompt.is_some()
            && self.own_bounds().size().length() > DOOR;
        let mut ancestors = std::iter::successors(parent_of(self), &parent_of).take(64);
        (stays(self) || is_shutter && !self.has_tag(Self::KEYFRAMED))
            && !self.ghost
            && ancestors.all(|it| stays(&it))
    }

    /// How it takes part in physics now.
    pub fn solidity(&self) -> Body {
        if self.flat { Body::None } else { self.body }
    }

    /// It, as something that the use key works on.
    #[must_use]
    pub fn usable(mut self, prompt: &str) -> Self {
        if !self.has_tag(Self::USABLE) {
            self.tags.push(Self::USABLE.into());
        }
        Self { prompt: Some(prompt.into()), ..self }
    }

    /// The same object somewhere else.
    pub fn at(self, Pose { position, rotation }: Pose) -> Self {
        Self { position, rotation, ..self }
    }

    /// It, as seen from an eye.
    pub(crate) fn folded(self, eye: Pose) -> Self {
        let pose = eye.relate(self.pose());
        self.turned(eye.rotation.inverse()).at(pose)
    }

    /// The inverse of [`Self::folded`].
    pub(crate) fn unfolded(self, eye: Pose) -> Self {
        let pose = eye.compose(self.pose());
        self.turned(eye.rotation).at(pose)
    }

    fn turned(self, turn: Quat) -> Self {
        // Adding zero turns -0 into 0.
        let [start_velocity, start_spin] =
            [self.start_velocity, self.start_spin].map(|v| turn * v + Vec3::ZERO);
        Self { start_velocity, start_spin, ..self }
    }

    /// Gives it another mesh, with the hulls, the box and the volume of that.
    pub fn set_form(&mut self, form: &Form) {
        (self.mesh, self.hulls) = (form.mesh, form.hulls);
        (self.min, self.max) = (form.bounds.min, form.bounds.max);
        self.volume = (form.volume * self.scale.as_dvec3().element_product()) as f32;
        // What is left of an animated mesh is cut from a pose, which may hold more than the one that it rests in.
        self.whole_volume = self.whole_volume.max(self.volume);
    }

    /// The blobs that some objects need, each once.
    pub(crate) fn blobs_of<'a>(objects: impl Iterator<Item = &'a Self>) -> Vec<BlobId> {
        let blobs = objects.flat_map(|object| {
            [
                Some(object.mesh),
                object.hulls,
                object.photo,
                object.stand_in,
                object.luggage,
                object.sign,
            ]
        });
        Vec::from_iter(BTreeSet::from_iter(blobs.flatten()))
    }
}
