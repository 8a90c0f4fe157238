//! Reads a glTF scene's skins, morph targets and animations.

use std::collections::BTreeMap;

use glam::{DVec3, DVec4, Mat4, Vec2, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Animation, Index, Node, animation};
use tintype_kernel::Blobs;

use super::document::{Document, item, part};
use super::material::Materials;
use super::scene::{self, Placed};
use super::{Flaw, accessor};
use crate::mesh::rig::{Bone, Channel, Clip, Interpolation, Joint, Morph, Property, Rig, Skinned};

/// Whether the scene is anything but its vertices where its nodes put them.
pub(super) fn is_needed(file: &Document) -> bool {
    let root = &file.root;
    let weights = root
        .meshes
        .iter()
        .map(|mesh| &mesh.weights)
        .chain(root.nodes.iter().map(|node| &node.weights));
    !root.animations.is_empty()
        || !root.skins.is_empty()
        || weights.flatten().flatten().any(|&weight| weight != 0.0)
}

struct Reader<'a> {
    file: &'a Document<'a>,
    rig: Rig,
    /// By node.
    bones: BTreeMap<usize, u32>,
    /// Where each skin's joints start.
    skins: BTreeMap<usize, u32>,
}

/// `placed` is all that the scene has, so its nodes are known to be a tree.
pub(super) fn read(file: &Document, placed: &[Placed], blobs: &Blobs) -> Result<Rig, Flaw> {
    let (mut reader, mut materials) = (
        Reader { file, rig: Rig::default(), bones: BTreeMap::new(), skins: BTreeMap::new() },
        Materials::new(file, blobs),
    );
    let mut pending = Vec::from_iter(scene::top_nodes(file)?.into_iter().map(|node| (node, None)));
    while let Some((index, parent)) = pending.pop() {
        let (node, own) = (item(&file.root.nodes, index, "node")?, reader.rig.bones.len() as u32);
        let (scale, rotation, translation) =
            scene::parent_from_node(node).as_mat4().to_scale_rotation_translation();
        let weights = node
            .weights
            .clone()
            .or_else(|| file.root.meshes.get(node.mesh?.value())?.weights.clone())
            .unwrap_or_default();
        let rotation = if rotation.is_finite() { rotation } else { glam::Quat::IDENTITY };
        reader.rig.bones.push(Bone { parent, translation, rotation, scale, weights });
        reader.bones.insert(index.value(), own);
        pending.extend(node.children.iter().flatten().map(|&child| (child, Some(own))));
    }
    placed.iter().try_for_each(|placed| {
        reader.add(placed, &mut materials).map_err(|flaw| placed.blame(flaw))
    })?;
    for (index, animation) in file.root.animations.iter().enumerate() {
        let clip = reader
            .clip(animation, index)
            .map_err(|flaw| format!("{}: {flaw}", part("animation", index, &animation.name)))?;
        reader.rig.clips.push(clip);
    }
    let rig = Rig { materials: materials.list, ..reader.rig };
    rig.check().map(|()| rig)
}

impl Reader<'_> {
    fn bone(&self, node: Index<Node>) -> Result<u32, Flaw> {
        self.bones
            .get(&node.value())
            .copied()
            .ok_or_else(|| format!("node {node} is not in the scene"))
    }

    /// The first of a skin's joints, and how many it has.
    fn skin(&mut self, index: Index<gltf::json::Skin>) -> Result<(u32, usize), Flaw> {
        let skin = item(&self.file.root.skins, index, "skin")?;
        if !self.skins.contains_key(&index.value()) {
            self.skins.insert(index.value(), self.rig.joints.len() as u32);
            let matrices = skin
                .inverse_bind_matrices
                .map(|index| accessor::read::<16>(self.file, index, &[Type::Mat4]))
                .transpose()?
                .unwrap_or_default();
            for (i, &node) in skin.joints.iter().enumerate() {
                let bone_from_mesh = matrices.get(i).map_or(Mat4::IDENTITY, |matrix| {
                    Mat4::from_cols_array(&matrix.map(|x| x as f32))
                });
                self.rig.joints.push(Joint { bone: self.bone(node)?, bone_from_mesh });
            }
        }
        Ok((self.skins[&index.value()], skin.joints.len()))
    }

    fn add(&mut self, placed: &Placed, materials: &mut Materials) -> Result<(), Flaw> {
        let (file, usage, bone) =
            (self.file, materials.usage(placed.primitive.material)?, self.bone(placed.node)?);
        let vector = |xyz: [f64; 3]| DVec3::from(xyz).as_vec3();
        let positions = placed.attribute::<3>(file, Semantic::Positions, &[Type::Vec3])?;
        let normals = placed.attribute::<3>(file, Semantic::Normals, &[Type::Vec3])?;
        let uvs = placed.attribute::<2>(file, Semantic::TexCoords(usage.uv_set), &[Type::Vec2])?;
        let colors = placed.attribute::<4>(file, Semantic::Colors(0), &[Type::Vec4, Type::Vec3])?;
        let joints = placed.attribute::<4>(file, Semantic::Joints(0), &[Type::Vec4])?;
        let weights = placed.attribute::<4>(file, Semantic::Weights(0), &[Type::Vec4])?;
        let skin = item(&file.root.nodes, placed.node, "node")?
            .skin
            .map(|skin| self.skin(skin))
            .transpose()?;
        let rigid = self.rig.joints.len() as u32;
        self.rig.joints.push(Joint { bone, bone_from_mesh: Mat4::IDENTITY });

        let first_vertex = self.rig.vertices.len() as u32;
        for (i, &position) in positions.iter().enumerate() {
            let mut follows = [(rigid, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)];
            if let (Some((first, count)), Some(joints), Some(weights)) =
                (skin, joints.get(i), weights.get(i))
                && weights.iter().sum::<f64>() > 0.0
            {
                if let Some((joint, _)) = joints
                    .iter()
                    .zip(weights)
                    .find(|&(&joint, &weight)| weight != 0.0 && joint as usize >= count)
                {
                    return Err(format!(
                        "vertex {i} follows joint {joint}, but its skin has {count}"
                    ));
                }
                follows = std::array::from_fn(|k| {
                    (
                        first.saturating_add(joints[k] as u32),
                        (weights[k] / weights.iter().sum::<f64>()) as f32,
                    )
                });
            }
            self.rig.vertices.push(Skinned {
                position: vector(position),
                normal: normals.get(i).copied().map_or(Vec3::ZERO, vector),
                uv: uvs.get(i).map_or(Vec2::ZERO, |uv| {
                    usage.uv_transform.transform_point2(uv.map(|x| x as f32).into())
                }),
                color: colors.get(i).map_or(Vec4::ONE, |&color| DVec4::from(color).as_vec4()),
                follows,
            });
        }
        self.rig.triangles.extend(
            placed
                .triangles(file)?
                .map(|corners| (corners.map(|corner| first_vertex + corner as u32), usage.index)),
        );

        for (target, weight) in placed.primitive.targets.iter().flatten().zip(0..) {
            let read = |index: Option<_>| {
                index.map(|index| accessor::read::<3>(file, index, &[Type::Vec3])).transpose()
            };
            let parts =
                [read(target.positions)?, read(target.normals)?].map(Option::unwrap_or_default);
            let offsets = (0..positions.len()).map(|i| {
                parts.each_ref().map(|part| part.get(i).copied().map_or(Vec3::ZERO, vector))
            });
            self.rig.morphs.push(Morph { bone, weight, first_vertex, offsets: offsets.collect() });
        }
        Ok(())
    }

    fn clip(&self, animation: &Animation, index: usize) -> Result<Clip, Flaw> {
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
            let (Ok(bone), Valid(path), Valid(interpolation)) =
                (self.bone(channel.target.node), channel.target.path, sampler.interpolation)
            else {
                continue;
            };
            let (property, values) = match path {
                animation::Property::Translation => {
                    (Property::Translation, self.numbers::<3>(sampler.output, Type::Vec3)?)
                }
                animation::Property::Rotation => {
                    (Property::Rotation, self.numbers::<4>(sampler.output, Type::Vec4)?)
                }
                animation::Property::Scale => {
                    (Property::Scale, self.numbers::<3>(sampler.output, Type::Vec3)?)
                }
                animation::Property::MorphTargetWeights => {
                    (Property::Weights, self.numbers::<1>(sampler.output, Type::Scalar)?)
                }
            };
            let (interpolation, parts) = match interpolation {
                animation::Interpolation::Step => (Interpolation::Step, 1),
                animation::Interpolation::Linear => (Interpolation::Linear, 1),
                animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
            };
            let (times, count) = (
                self.numbers::<1>(sampler.input, Type::Scalar)?,
                accessor::count(self.file, sampler.output)?,
            );
            if times.is_empty() || !times.is_sorted() || count % (times.len() * parts) != 0 {
                return Err(format!(
                    "sampler {} needs rising times, and values for each",
                    channel.sampler
                ));
            }
            channels.push(Channel { bone, property, interpolation, times, values });
        }
        Ok(Clip {
            name: animation.name.clone().unwrap_or_else(|| format!("clip{}", index + 1)).into(),
            seconds: channels
                .iter()
                .filter_map(|channel| channel.times.last().copied())
                .fold(0.0, f32::max),
            channels,
        })
    }

    fn numbers<const N: usize>(
        &self,
        index: Index<gltf::json::Accessor>,
        shape: Type,
    ) -> Result<Vec<f32>, Flaw> {
        Ok(accessor::read::<N>(self.file, index, &[shape])?
            .into_iter()
            .flatten()
            .map(|x| x as f32)
            .collect())
    }
}
