//! Suns and skies.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobId, RowId, row};

use crate::{Color, Pose};

row! {
    /// A sun and a sky. Placed things keep the one that they were photographed under.
    #[derive(Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Light in "lights" {
        /// Where the space that it shines in has been put.
        pub position: Vec3,
        /// How that space has been turned.
        pub rotation: Quat,
        /// Its [`Surroundings`](super::Surroundings), unless they are the default.
        pub casters: Option<BlobId>,
        /// How many objects it lights. It goes with the last, unless it is the level's.
        pub users: u32,
        /// The direction in which the sun stands in its space, of length 1.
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
        /// How much of the sky has clouds, from 0 to 1.
        pub clouds: f32,
        /// How thick the haze is; at 1 it hides two thirds of what is 420 m away.
        pub haze: f32,
    }
}

tintype_kernel::layout!(Light, up to haze);

impl Light {
    /// The id of the level's own light.
    pub const OF_LEVEL: RowId = RowId(0);

    /// Where the sun stands unless a level says otherwise, as yaw and pitch.
    pub(crate) const DAYLIGHT: [f32; 2] = [-125.0, 48.0];

    /// Where its space is.
    pub fn pose(&self) -> Pose {
        Pose { position: self.position, rotation: self.rotation }
    }

    /// The same light, with its space somewhere else.
    pub fn at(self, Pose { position, rotation }: Pose) -> Self {
        Self { position, rotation, ..self }
    }
}

impl Default for Light {
    fn default() -> Self {
        let [yaw, pitch] = Self::DAYLIGHT;
        Self {
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            casters: None,
            users: 0,
            sun: Pose::new(Vec3::ZERO, yaw, pitch, 0.0).forward(),
            color: Color([0xff, 0xf1, 0xdc]),
            intensity: 1.0,
            zenith: Color([0x4a, 0x8c, 0xd8]),
            horizon: Color([0xd6, 0xe6, 0xf0]),
            ground: Color([0x8f, 0xaf, 0xc8]),
            clouds: 0.4,
            haze: 1.0,
        }
    }
}
