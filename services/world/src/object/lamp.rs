//! Objects that give off light.

use std::f32::consts::PI;

use serde::{Deserialize, Serialize};
use tintype_kernel::{RowId, Text, row};

use super::Object;
use crate::Color;

row! {
    /// An object that shines from its origin, along its -Z if it is a spot. The row's id is that of the
    /// object, which has the tag [`Object::LAMP`].
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Lamp in "lamps" {
        /// The object's name.
        pub name: Text,
        /// Whether it is switched on.
        pub on: bool,
        /// The colour of its light.
        pub color: Color,
        /// Its power, as Blender counts it.
        pub watts: f32,
        /// How far its light reaches.
        pub range: f32,
        /// For a spot, the full angle of its light, in degrees.
        pub cone: Option<f32>,
        /// The share of that over which its edge fades.
        pub blend: f32,
        /// Whether it throws shadows.
        pub shadows: bool,
        /// The latest [`Light`](super::Light) when it was last carried.
        pub last_light: RowId,
    }
}

tintype_kernel::layout!(Lamp, up to last_light);

impl Lamp {
    /// How bright white is at 1 m from a lamp of one watt.
    pub const BRIGHTNESS_A_WATT: f32 = 1.0 / (4.0 * PI * PI);

    /// Whether it gives any light.
    pub fn shines(&self, object: &Object) -> bool {
        self.on && object.is_active() && self.watts > 0.0
    }

    /// The latest light whose objects it shines on. What is placed after it looks like its photo, until the lamp is carried.
    pub fn reach(&self, object: &Object) -> RowId {
        object.light.max(self.last_light)
    }
}
