//! Reads a glTF scene's skins, morph targets and animations.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, DVec4, Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::mesh::Semantic;
use gltf::json::{Index, Node};

use super::document::{Document, item};
use super::material::Materials;
use super::scene::{self, Placed};
use super::{Flaw, accessor};
use crate::mesh::rig::{Bone, Channel, Clip, Joint, Morph, Rig, Skinned};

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

/// The part of a scene that one of its objects is made of.
pub(super) struct Excerpt {
    /// With all their ancestors.
    pub nodes: BTreeSet<usize>,
    /// The scale, rotation and translation that the object has.
    pub object: (Vec3, Quat, Vec3),
}

/// The scene's nodes are known to be a tree. Each of the `clips`' channels has a node's number for its bone.
pub(super) fn read(
    file: &Document,
    placed: &[Placed],
    clips: &[Clip],
    excerpt: Option<&Excerpt>,
    materials: &mut Materials,
) -> Result<Rig, Flaw> {
    let mut reader =
        Reader { file, rig: Rig::default(), bones: BTreeMap::new(), skins: BTreeMap::new() };
    if let Some(&Excerpt { object: (scale, rotation, translation), .. }) = excerpt {
        let (still, rotation) = (Bone { scale: Vec3::ONE, ..Bone::default() }, rotation.inverse());
        reader.rig.bones = vec![
            Bone { scale: scale.recip(), ..still.clone() },
            Bone { parent: Some(0), rotation, translation: rotation * -translation, ..still },
        ];
    }
    let top = excerpt.map(|_| 1);
    let mut pending = Vec::from_iter(scene::top_nodes(file)?.into_iter().map(|node| (node, top)));
    while let Some((index, parent)) = pending.pop() {
        if excerpt.is_some_and(|excerpt| !excerpt.nodes.contains(&index.value())) {
            continue;
        }
        let (node, own) = (item(&file.root.nodes, index, "node")?, reader.rig.bones.len() as u32);
        let (scale, rotation, translation) =
            scene::parent_from_node(node).as_mat4().to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation } else { Quat::IDENTITY };
        reader.rig.bones.push(Bone {
            parent,
            translation,
            rotation,
            scale,
            weights: weights(file, node),
        });
        reader.bones.insert(index.value(), own);
        pending.extend(node.children.iter().flatten().map(|&child| (child, Some(own))));
    }
    placed
        .iter()
        .try_for_each(|placed| reader.add(placed, materials).map_err(|flaw| placed.blame(flaw)))?;
    let on_bone = |channel: &Channel| {
        reader.bones.get(&(channel.bone as usize)).map(|&bone| Channel { bone, ..channel.clone() })
    };
    let clips = clips.iter().map(|Clip { name, seconds, channels }| Clip {
        name: name.clone(),
        seconds: *seconds,
        channels: channels.iter().filter_map(on_bone).collect(),
    });
    let clips = clips.filter(|clip| excerpt.is_none() || !clip.channels.is_empty()).collect();
    let rig = Rig { materials: materials.take(), clips, ..reader.rig };
    rig.check().map(|()| rig)
}

/// Those of a node's morph targets, at rest.
pub(super) fn weights(file: &Document, node: &Node) -> Vec<f32> {
    let of_mesh = || file.root.meshes.get(node.mesh?.value())?.weights.clone();
    node.weights.clone().or_else(of_mesh).unwrap_or_default()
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
        let [uvs, second_uvs] = placed.uvs(file, usage)?;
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
        if !second_uvs.is_empty() {
            self.rig.second_uvs.resize(first_vertex as usize, Vec2::ZERO);
            self.rig.second_uvs.extend(second_uvs);
        }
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
                uv: uvs.get(i).copied().unwrap_or_default(),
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
}
