//! How a scene's nodes hang together, and which of them move.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat4, Quat, Vec3};

use super::document::Document;
use super::{Flaw, clips, scene};
use crate::Pose;
use crate::mesh::rig::{Channel, Clip, Interpolation, Property};
use crate::mesh::{ClipTime, Track};

pub(super) struct Tree<'a> {
    file: &'a Document<'a>,
    /// The scene's nodes, parents first.
    pub order: Vec<usize>,
    pub parents: Vec<Option<usize>>,
    pub scene_from_node: Vec<DMat4>,
    pub clips: Vec<Clip>,
    /// The time of the first key of any. Clips share one timeline, which in Blender starts at frame 1.
    start: f32,
    /// By node, the channels that change it, each with its clip.
    changes: BTreeMap<usize, Vec<(usize, Channel)>>,
    /// Whether a clip scales a node, or one that it is within.
    stretches: Vec<bool>,
}

/// A scale, and the pose that follows it.
pub(super) fn decomposed(matrix: DMat4) -> (Vec3, Pose) {
    let (scale, rotation, position) = matrix.to_scale_rotation_translation();
    (
        scale.as_vec3(),
        Pose { position: position.as_vec3(), rotation: rotation.normalize().as_quat() },
    )
}

impl<'a> Tree<'a> {
    pub(super) fn new(file: &'a Document) -> Result<Self, Flaw> {
        let (nodes, clips) = (&file.root.nodes, clips::read(file)?);
        let mut changes = BTreeMap::<_, Vec<_>>::new();
        for (clip, channel) in clips
            .iter()
            .enumerate()
            .flat_map(|(i, clip)| clip.channels.iter().map(move |it| (i, it)))
        {
            if nodes
                .get(channel.bone as usize)
                .is_some_and(|node| !keeps(channel, scene::parent_from_node(node)))
            {
                changes.entry(channel.bone as usize).or_default().push((clip, channel.clone()));
            }
        }
        let mut tree = Self {
            file,
            order: Vec::new(),
            parents: vec![None; nodes.len()],
            scene_from_node: vec![DMat4::IDENTITY; nodes.len()],
            start: clips
                .iter()
                .flat_map(|clip| &clip.channels)
                .map(|it| it.times[0])
                .reduce(f32::min)
                .unwrap_or(0.0),
            clips,
            changes,
            stretches: vec![false; nodes.len()],
        };
        for (index, matrix) in
            scene::walk(file)?.into_iter().map(|(index, matrix)| (index.value(), matrix))
        {
            tree.order.push(index);
            tree.scene_from_node[index] = matrix;
            tree.stretches[index] |= tree.has(index, Property::Scale);
            for child in nodes[index].children.iter().flatten().map(|child| child.value()) {
                (tree.parents[child], tree.stretches[child]) = (Some(index), tree.stretches[index]);
            }
        }
        Ok(tree)
    }

    fn has(&self, node: usize, property: Property) -> bool {
        self.changes
            .get(&node)
            .is_some_and(|all| all.iter().any(|(_, channel)| channel.property == property))
    }

    pub(super) fn is_animated(&self, node: usize) -> bool {
        self.changes.contains_key(&node)
    }

    /// Whether clips may change the shape of a node's mesh, so that a pose cannot follow them.
    pub(super) fn deforms(&self, node: usize) -> bool {
        let own = &self.file.root.nodes[node];
        own.mesh.is_some()
            && (own.skin.is_some() || self.stretches[node] || self.has(node, Property::Weights))
    }

    /// A node and its skin's joints, with all their ancestors.
    pub(super) fn skeleton(&self, node: usize) -> BTreeSet<usize> {
        let skin =
            self.file.root.nodes[node].skin.and_then(|skin| self.file.root.skins.get(skin.value()));
        let mut found = BTreeSet::new();
        for start in
            skin.iter().flat_map(|skin| &skin.joints).map(|joint| joint.value()).chain([node])
        {
            let mut line = std::iter::successors(Some(start), |&node| *self.parents.get(node)?);
            line.all(|node| found.insert(node));
        }
        found
    }

    /// How clips move a node within its parent, if any does.
    pub(super) fn track(&self, node: usize) -> Option<Track> {
        let moves = self.changes.get(&node)?.iter();
        let moves =
            Vec::from_iter(moves.filter(|(_, it)| {
                matches!(it.property, Property::Translation | Property::Rotation)
            }));
        let clip = |own: &[&(usize, Channel)]| {
            let whole = &self.clips[own[0].0];
            let channels =
                own.iter().map(|(_, channel)| Channel { bone: 0, ..channel.clone() }).collect();
            (self.start, Clip { name: whole.name.clone(), seconds: whole.seconds, channels })
        };
        let (own, parent) = (&self.file.root.nodes[node], self.parents[node]);
        let (parent_scale, parent_pose) =
            decomposed(parent.map_or(DMat4::IDENTITY, |parent| self.scene_from_node[parent]));
        let mut track = Track {
            rest: Pose {
                position: own.translation.map_or(Vec3::ZERO, Vec3::from),
                rotation: Quat::from_vec4(
                    glam::Vec4::from(own.rotation.unwrap_or_default().0)
                        .normalize_or(glam::Vec4::W),
                ),
            },
            parent_scale,
            turn: Quat::IDENTITY,
            clips: moves.chunk_by(|a, b| a.0 == b.0).map(clip).collect(),
        };
        let rest = parent_pose.relate(decomposed(self.scene_from_node[node]).1);
        track.turn = track.pose(ClipTime::REST).relate(rest).rotation;
        Some(track).filter(|track| !track.clips.is_empty() && track.turn.is_finite())
    }
}

/// Whether all a channel's keys leave a node as it is at rest. Exporters write many such.
fn keeps(channel: &Channel, parent_from_node: DMat4) -> bool {
    let (scale, Pose { position, rotation }) = decomposed(parent_from_node);
    let rest = match channel.property {
        Property::Translation => position.to_array().to_vec(),
        Property::Rotation => rotation.to_array().to_vec(),
        Property::Scale => scale.to_array().to_vec(),
        Property::Weights => return false,
    };
    let parts = if channel.interpolation == Interpolation::Cubic { 3 } else { 1 };
    let mut keys = channel.values.chunks(rest.len()).skip(parts / 2).step_by(parts);
    // A turn and its negative are the same, and a mirror may be along any axis.
    let signs: &[f32] =
        if channel.property == Property::Translation { &[1.0] } else { &[1.0, -1.0] };
    let is_near = |key: &[f32], sign: f32| {
        key.iter().zip(&rest).all(|(a, b)| (a * sign - b).abs() <= 1e-4 * b.abs().max(1.0))
    };
    keys.all(|key| signs.iter().any(|&sign| is_near(key, sign)))
}
