//! Meshes that move: skins, morph targets, and the clips that drive them.

use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, BlobId, Text};

use super::{Corner, Material, Mesh, SharedMeshData, Shell, Soup, Triangle, Vertex};
use crate::Bounds;
use tintype_kernel::packed;

/// A node of the model's scene. Its parent comes before it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Bone {
    pub parent: Option<u32>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Of its mesh's morph targets.
    pub weights: Vec<f32>,
}

tintype_kernel::layout!(Bone, up to weights);

/// What a vertex can follow.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Joint {
    pub bone: u32,
    pub bone_from_mesh: Mat4,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Skinned {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: Vec4,
    /// Joints, each with its weight.
    pub follows: [(u32, f32); 4],
}

/// One morph target of a run of vertices.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Morph {
    pub bone: u32,
    /// An index into that bone's weights.
    pub weight: u32,
    pub first_vertex: u32,
    /// For each vertex, what is added to its position and to its normal.
    pub offsets: Vec<[Vec3; 2]>,
}

tintype_kernel::layout!(Morph, up to offsets);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has a slope before its value, and one after.
    Cubic,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Channel {
    pub bone: u32,
    pub property: Property,
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    /// As many for each time.
    pub values: Vec<f32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Clip {
    pub name: Text,
    pub seconds: f32,
    pub channels: Vec<Channel>,
}

tintype_kernel::layout!(Clip, up to channels);

/// A moment of one of a rig's clips.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClipTime {
    /// The clip's index.
    pub clip: u32,
    /// How far into it.
    pub seconds: f32,
}

impl ClipTime {
    /// No clip at all: the model as it was saved.
    pub const REST: Self = Self { clip: u32::MAX, seconds: 0.0 };
}

/// A model with all that moves it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub struct Rig {
    pub(crate) bones: Vec<Bone>,
    pub(crate) joints: Vec<Joint>,
    pub(crate) vertices: Vec<Skinned>,
    /// Each with its material.
    pub(crate) triangles: Vec<([u32; 3], u16)>,
    pub(crate) materials: Vec<Material>,
    pub(crate) morphs: Vec<Morph>,
    pub(crate) clips: Vec<Clip>,
    /// One for each vertex, or none.
    pub(crate) second_uvs: Vec<Vec2>,
}

tintype_kernel::layout!(Rig, up to clips);

impl Rig {
    /// The name of each clip, and its length in seconds.
    pub fn clips(&self) -> impl Iterator<Item = (&str, f32)> {
        self.clips.iter().map(|clip| (&*clip.name, clip.seconds))
    }

    /// The position and the normal of each vertex of its [outline](Self::outline).
    pub fn pose(&self, at: ClipTime) -> Vec<[Vec3; 2]> {
        let mut bones = self.bones.clone();
        for channel in self.clips.get(at.clip as usize).into_iter().flat_map(|clip| &clip.channels)
        {
            let (bone, values) = (&mut bones[channel.bone as usize], channel.sample(at.seconds));
            match (channel.property, &values[..]) {
                (Property::Translation, &[x, y, z]) => bone.translation = Vec3::new(x, y, z),
                (Property::Rotation, &[x, y, z, w]) => {
                    bone.rotation = Quat::from_vec4(Vec4::new(x, y, z, w).normalize_or(Vec4::W))
                }
                (Property::Scale, &[x, y, z]) => bone.scale = Vec3::new(x, y, z),
                (Property::Weights, _) => bone.weights = values,
                _ => {}
            }
        }
        let mut scene_from_bone = Vec::<Mat4>::with_capacity(bones.len());
        for bone in &bones {
            let parent =
                bone.parent.map_or(Mat4::IDENTITY, |parent| scene_from_bone[parent as usize]);
            scene_from_bone.push(
                parent
                    * Mat4::from_scale_rotation_translation(
                        bone.scale,
                        bone.rotation,
                        bone.translation,
                    ),
            );
        }
        let joints = Vec::from_iter(
            self.joints
                .iter()
                .map(|joint| scene_from_bone[joint.bone as usize] * joint.bone_from_mesh),
        );

        let mut posed = Vec::from_iter(
            self.vertices.iter().map(|&Skinned { position, normal, .. }| [position, normal]),
        );
        for morph in &self.morphs {
            let weight = bones[morph.bone as usize]
                .weights
                .get(morph.weight as usize)
                .copied()
                .unwrap_or(0.0);
            for (vertex, offset) in
                posed.iter_mut().skip(morph.first_vertex as usize).zip(&morph.offsets)
            {
                *vertex = [0, 1].map(|i| vertex[i] + offset[i] * weight);
            }
        }
        for ([position, normal], Skinned { follows, .. }) in posed.iter_mut().zip(&self.vertices) {
            let matrix: Mat4 = follows
                .iter()
                .filter(|(_, weight)| *weight != 0.0)
                .map(|&(joint, weight)| joints[joint as usize] * weight)
                .sum();
            let linear = Mat3::from_mat4(matrix);
            let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis];
            *normal = (Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
                * *normal
                * linear.determinant().signum())
            .normalize_or_zero();
            *position = Some(linear * *position + matrix.w_axis.truncate())
                .filter(|place| place.abs().max_element() < 1e12)
                .unwrap_or_default();
        }
        // Without normals of its own, a model is shaded by its faces.
        let lacking = Vec::from_iter(posed.iter().map(|[_, normal]| *normal == Vec3::ZERO));
        for (corners, _) in
            self.triangles.iter().filter(|(corners, _)| lacking[corners[0] as usize])
        {
            let [a, b, c] = corners.map(|corner| posed[corner as usize][0]);
            corners.iter().for_each(|&corner| posed[corner as usize][1] += (b - a).cross(c - a));
        }
        posed.iter().map(|&[position, normal]| [position, normal.normalize_or(Vec3::Y)]).collect()
    }

    /// Its triangles, for drawing alone: they are neither welded nor posed.
    pub fn outline(&self) -> Mesh {
        let vertex = |(&Skinned { normal, uv, color, .. }, point): (&Skinned, u32)| Vertex {
            point,
            normal,
            uv,
            second_uv: self.second_uv(point),
            color: color.to_array().map(|channel| (channel * 65535.0).round() as u16),
        };
        Mesh::new(
            self.vertices.iter().map(|vertex| vertex.position).collect(),
            self.vertices.iter().zip(0..).map(vertex).collect(),
            self.triangles
                .iter()
                .map(|&(corners, material)| Triangle { corners, material, flags: 0 })
                .collect(),
            vec![Shell { triangles: 0..self.triangles.len(), filling: None }],
            SharedMeshData { materials: self.materials.clone(), ..SharedMeshData::default() },
        )
    }

    fn second_uv(&self, vertex: u32) -> Vec2 {
        self.second_uvs.get(vertex as usize).copied().unwrap_or_default()
    }

    /// It in one pose, as a mesh that can be cut.
    pub fn frozen(&self, at: ClipTime) -> Mesh {
        let (posed, mut soup) = (self.pose(at), Soup::default());
        let corner = |index: u32| {
            let ([position, normal], Skinned { uv, color, .. }) =
                (posed[index as usize], self.vertices[index as usize]);
            Corner { position, normal, uv, color, second_uv: self.second_uv(index) }
        };
        self.triangles
            .iter()
            .for_each(|&(corners, material)| soup.triangle(corners.map(corner), material));
        soup.finish(self.materials.clone())
    }

    /// A box around a sample of the poses of all its clips.
    pub fn reach(&self) -> Bounds {
        let instants = self.clips.iter().zip(0..).flat_map(|(Clip { seconds, .. }, clip)| {
            (0..=16u8).map(move |i| ClipTime { clip, seconds: seconds * f32::from(i) / 16.0 })
        });
        Bounds::around(
            instants
                .chain([ClipTime::REST])
                .flat_map(|at| self.pose(at))
                .map(|[position, _]| position),
        )
    }

    /// The index of the clip of this name.
    pub fn clip(&self, name: &str) -> Option<u32> {
        self.clips
            .iter()
            .position(|clip| clip.name.eq_ignore_ascii_case(name))
            .map(|index| index as u32)
    }

    /// Whether every index is in range, which posing relies on.
    pub(crate) fn check(&self) -> Result<(), String> {
        let bone = |index: u32| (index as usize) < self.bones.len();
        let channel = |channel: &Channel| bone(channel.bone) && !channel.times.is_empty();
        let sound = self
            .bones
            .iter()
            .zip(0..)
            .all(|(bone, own)| bone.parent.is_none_or(|parent| parent < own))
            && self.joints.iter().all(|joint| bone(joint.bone))
            && self.morphs.iter().all(|morph| bone(morph.bone))
            && self.clips.iter().flat_map(|clip| &clip.channels).all(channel)
            && self
                .vertices
                .iter()
                .flat_map(|vertex| vertex.follows)
                .all(|(joint, weight)| weight == 0.0 || (joint as usize) < self.joints.len())
            && self.triangles.iter().all(|(corners, material)| {
                usize::from(*material) < self.materials.len()
                    && corners.iter().all(|&corner| (corner as usize) < self.vertices.len())
            });
        if sound {
            Ok(())
        } else {
            Err("an index of its skins or animations is out of range".into())
        }
    }
}

impl Channel {
    pub(super) fn sample(&self, seconds: f32) -> Vec<f32> {
        let parts = if self.interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = self.values.len() / self.times.len() / parts;
        let part = |key: usize, part: usize| &self.values[(key * parts + part) * width..][..width];
        let after = self.times.partition_point(|&time| time <= seconds);
        let [from, to] = [after.saturating_sub(1), after.min(self.times.len() - 1)];
        let span = self.times[to] - self.times[from];
        if self.interpolation == Interpolation::Step || span <= 0.0 {
            return part(from, parts / 2).to_vec();
        }
        let (t, a, b) =
            ((seconds - self.times[from]) / span, part(from, parts / 2), part(to, parts / 2));
        match self.interpolation {
            Interpolation::Cubic => {
                let bend = |i: usize| {
                    (part(from, 2)[i] * (1.0 - t) - part(to, 0)[i] * t) * t * (1.0 - t) * span
                };
                (0..width).map(|i| a[i] + (b[i] - a[i]) * crate::curve::ease(t) + bend(i)).collect()
            }
            _ if self.property == Property::Rotation && width == 4 => {
                let [a, b] =
                    [a, b].map(|q| Quat::from_vec4(Vec4::from_slice(q).normalize_or(Vec4::W)));
                a.slerp(b, t).to_array().into()
            }
            _ => a.iter().zip(b).map(|(a, b)| a + (b - a) * t).collect(),
        }
    }
}

impl Blob for Rig {
    const KIND: &'static str = "rig/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode::<Self>(&mut bytes).and_then(|rig| rig.check().map(|()| rig))
    }

    fn references(&self) -> Vec<BlobId> {
        self.materials.iter().flat_map(Material::textures).collect()
    }
}
