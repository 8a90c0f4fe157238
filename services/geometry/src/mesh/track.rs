//! A node's own movement, which takes its whole mesh and its children along.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, packed};

use super::ClipTime;
use super::rig::{Clip, Property};
use crate::Pose;

/// Where some clips put one node.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Track {
    /// In its parent's unscaled space, as the keys are.
    pub(crate) rest: Pose,
    pub(crate) parent_scale: Vec3,
    /// What a mirrored node is turned by, in its own space, for its mesh to need mirroring along X alone.
    pub(crate) turn: Quat,
    /// Each with the time at which it starts.
    pub(crate) clips: Vec<(f32, Clip)>,
}

impl Track {
    /// The name of each clip, and the times at which it starts and ends.
    pub fn clips(&self) -> impl Iterator<Item = (&str, Range<f32>)> {
        self.clips.iter().map(|(start, clip)| (&*clip.name, *start..clip.seconds))
    }

    /// The index of the clip of this name.
    pub fn clip(&self, name: &str) -> Option<u32> {
        self.clips().position(|(own, _)| own.eq_ignore_ascii_case(name)).map(|index| index as u32)
    }

    /// How the node stands to its parent, in metres.
    pub fn pose(&self, at: ClipTime) -> Pose {
        let Pose { mut position, mut rotation } = self.rest;
        for channel in self.clips.get(at.clip as usize).iter().flat_map(|(_, clip)| &clip.channels)
        {
            match (channel.property, &channel.sample(at.seconds)[..]) {
                (Property::Translation, &[x, y, z]) => position = Vec3::new(x, y, z),
                (Property::Rotation, &[x, y, z, w]) => {
                    rotation = Quat::from_vec4(Vec4::new(x, y, z, w).normalize_or(Vec4::W));
                }
                _ => {}
            }
        }
        let mirror = self.parent_scale.signum();
        let axis = rotation.xyz() * mirror * mirror.element_product();
        Pose {
            position: (position * self.parent_scale).clamp_length_max(1e6),
            rotation: Quat::from_vec4(axis.extend(rotation.w)) * self.turn,
        }
    }
}

impl Blob for Track {
    const KIND: &'static str = "track/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        let track: Self = packed::decode(&mut bytes)?;
        let mut channels = track.clips.iter().flat_map(|(_, clip)| &clip.channels);
        if channels.any(|channel| channel.times.is_empty()) {
            return Err("a channel has no keys".into());
        }
        Ok(track)
    }
}
