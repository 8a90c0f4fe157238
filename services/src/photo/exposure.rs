//! What a photo holds.

use glam::Quat;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, BlobId};

use crate::geometry::Lens;
use crate::packed;
use crate::registrar::{Light, Object};

/// A photo's contents, and all that is needed to draw its picture. It has no pixels.
///
/// Its objects stand relative to the eye that took it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Exposure {
    /// The frustum that it was cut by, and that it cuts the world by.
    pub lens: Lens,
    /// What placing it adds to the world, and what its picture shows.
    pub contents: Vec<Object>,
    /// The uncut objects whose shadows may fall in the picture.
    pub casters: Vec<Object>,
    /// The sun and the sky.
    pub light: Light,
    /// How the eye was turned under that sky.
    pub rotation: Quat,
}

impl Blob for Exposure {
    const KIND: &'static str = "exposure/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        let exposure: Self = packed::decode(&mut bytes)?;
        exposure.lens.check().map_err(|error| error.to_string())?;
        Ok(exposure)
    }

    fn references(&self) -> Vec<BlobId> {
        Object::blobs_of(self.contents.iter().chain(&self.casters))
    }
}
