//! What a level says to photography.

use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobId, Text};

use super::Camera;
use crate::Pose;
use crate::object::LevelPart;

/// Those that are not among the objects.
pub(crate) const CAMERAS: LevelPart<Vec<Camera>> = LevelPart::new("cameras");
pub(crate) const PRINTS: LevelPart<Vec<Print>> = LevelPart::new("prints");

/// A photo that is taken as the level loads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Print {
    /// The name of its [`Prefab`](crate::photo::Prefab).
    pub name: Text,
    /// The level that it is taken in, as an [`Exposure`](crate::photo::Exposure) from the origin.
    pub set: BlobId,
    pub eye: Pose,
    pub camera: Camera,
    /// Whether it holds all of that level, uncut.
    pub whole: bool,
}

tintype_kernel::layout!(Print, up to whole);
