//! What a light has beside its row: its look, and in a photo the shadows and lamps that it had.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, BlobError, BlobId, Blobs, choice, packed};

use super::{Lamp, Light, Object};
use crate::{Bounds, Color, Pose};

/// What stands in a light's space, as far as the world's objects do not say.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Surroundings {
    /// What threw its shadows when a photo was taken, uncut, and also outside the frustum. Without them,
    /// the objects that it lights do, and for the level's light, all do.
    pub casters: Option<Vec<Caster>>,
    /// The lamps that shone then, but for those that the photo has copies of.
    pub lamps: Vec<(Pose, Lamp)>,
    /// How it is drawn.
    pub look: Look,
}

choice! {
    /// How amounts of light become colours on a screen.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Tone {
        /// Colours stay as they are, up to nearly white.
        Vivid = "vivid",
        /// Bright light pales gradually, as under Blender's AgX.
        Filmic = "filmic",
    }
}

/// A level's way with light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Look {
    /// Whether light bounces, and the sky lights only what it reaches.
    pub bounce: bool,
    /// Its tone curve.
    pub tone: Tone,
    /// In stops, each of which doubles all light.
    pub exposure: f32,
    /// A panorama in place of the sky's colours.
    pub sky: Option<SkyImage>,
}

/// A picture of all that is around.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SkyImage {
    /// Its [`Texture`](crate::mesh::Texture), by longitude and latitude.
    pub texture: BlobId,
    /// What its light is multiplied by.
    pub strength: f32,
    /// How far it is turned to the left, in degrees.
    pub turn: f32,
}

/// An object, for its shadow and the light that bounces off it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
#[non_exhaustive]
pub struct Caster {
    /// Its mesh.
    pub mesh: BlobId,
    /// Where it stands in the light's space.
    pub pose: Pose,
    /// How its mesh is stretched.
    pub scale: Vec3,
    /// The box around it, in its own space, in metres.
    pub bounds: Bounds,
    /// Its colour, if light bounces off it.
    pub bounces: Option<Color>,
    /// Whether it is there for that alone, as its copy throws the shadow.
    pub shadowless: bool,
}

tintype_kernel::layout!(Caster, up to bounds);

impl Caster {
    pub(crate) fn new(object: &Object, light: &Light) -> Self {
        Self {
            mesh: object.mesh,
            pose: light.pose().relate(object.pose()),
            scale: object.scale,
            bounds: object.own_bounds(),
            ..Self::default()
        }
    }
}

impl Light {
    /// Its surroundings.
    pub fn surroundings(&self, blobs: &Blobs) -> Result<Arc<Surroundings>, BlobError> {
        self.casters.map_or_else(|| Ok(Arc::default()), |id| blobs.get(id))
    }
}

/// Casters alone are stored as a list, and anything more as a map.
impl Blob for Surroundings {
    const KIND: &'static str = "casters/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        match &self.casters {
            Some(casters) if self.lamps.is_empty() && self.look == Look::default() => {
                packed::encode(casters, bytes)
            }
            _ => packed::encode(self, bytes),
        }
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        if rmp::decode::read_array_len(&mut { bytes }).is_ok() {
            return Ok(Self { casters: Some(packed::decode(&mut bytes)?), ..Self::default() });
        }
        packed::decode(&mut bytes)
    }

    fn references(&self) -> Vec<BlobId> {
        let meshes = self.casters.iter().flatten().map(|caster| caster.mesh);
        Vec::from_iter(BTreeSet::from_iter(meshes.chain(self.look.sky.map(|sky| sky.texture))))
    }
}
