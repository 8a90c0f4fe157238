//! Flattens a glTF scene's nodes and primitives into one mesh.

use glam::{DMat3, DMat4, DQuat, DVec3, DVec4, Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node};

use super::document::{Document, item, part};
use super::extensions::VISIBILITY;
use super::material::{Materials, Usage};
use super::{Flaw, Model, accessor, caps};
use crate::mesh::{Corner, Mesh, Soup};

/// Beyond this, squares of coordinates would overflow in the physics.
const MAX_COORDINATE: f64 = 1e12;

/// A primitive of triangles, where a node puts it.
#[derive(Clone)]
pub(super) struct Placed<'a> {
    /// What a message calls it.
    name: String,
    pub primitive: &'a Primitive,
    pub node: Index<Node>,
    mode: Mode,
    positions: Index<Accessor>,
    pub scene_from_node: DMat4,
}

pub(super) fn count_triangles(file: &Document, placed: &[Placed]) -> Result<usize, Flaw> {
    let mut triangles = 0;
    for placed in placed {
        let corners = accessor::count(file, placed.primitive.indices.unwrap_or(placed.positions));
        triangles += triangle_count(placed.mode, corners.map_err(|flaw| placed.blame(flaw))?);
    }
    if triangles > Model::MAX_TRIANGLES {
        return Err(format!(
            "it has {triangles} triangles, and the limit is {}",
            Model::MAX_TRIANGLES
        ));
    }
    Ok(triangles)
}

pub(super) fn flatten(
    file: &Document,
    placed: &[Placed],
    origin: DVec3,
    materials: &mut Materials,
) -> Result<Mesh, Flaw> {
    let mut soup = Soup::default();
    for placed in placed {
        placed.add_to(&mut soup, file, materials, origin).map_err(|flaw| placed.blame(flaw))?;
    }
    Ok(caps::colored(soup.finish(materials.take()), &materials.thumbnails))
}

/// The scene's nodes, parents first, each with where it stands.
pub(super) fn walk(file: &Document) -> Result<Vec<(Index<Node>, DMat4)>, Flaw> {
    let (root, mut nodes) = (&file.root, Vec::new());
    let mut seen = vec![false; root.nodes.len()];
    let mut pending: Vec<_> =
        top_nodes(file)?.into_iter().rev().map(|n| (n, DMat4::IDENTITY)).collect();
    while let Some((index, scene_from_parent)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        let name = || part("node", index.value(), &node.name);
        if std::mem::replace(&mut seen[index.value()], true) {
            return Err(format!("{} is in a cycle of nodes, or has two parents", name()));
        }
        let scene_from_node = scene_from_parent * parent_from_node(node);
        if !scene_from_node.is_finite() {
            return Err(format!("{}: its transform is NaN or infinite", name()));
        }
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, scene_from_node)));

        nodes.push((index, scene_from_node));
    }
    Ok(nodes)
}

/// Whether a node, or one that it is within, is hidden.
pub(super) fn hidden_nodes(file: &Document) -> Result<Vec<bool>, Flaw> {
    let mut hidden = vec![false; file.root.nodes.len()];
    for index in walk(file)?.into_iter().map(|(index, _)| index.value()) {
        hidden[index] |= file.json["nodes"][index]["extensions"][VISIBILITY]["visible"] == false;
        file.root.nodes[index]
            .children
            .iter()
            .flatten()
            .for_each(|child| hidden[child.value()] = hidden[index]);
    }
    Ok(hidden)
}

pub(super) fn place_primitives<'a>(file: &'a Document) -> Result<Vec<Placed<'a>>, Flaw> {
    let (root, mut placed) = (&file.root, Vec::new());
    for (own, scene_from_node) in walk(file)? {
        let node = item(&root.nodes, own, "node")?;
        let name = || part("node", own.value(), &node.name);
        let Some(index) = node.mesh else { continue };
        let mesh =
            item(&root.meshes, index, "mesh").map_err(|flaw| format!("{}: {flaw}", name()))?;
        for (i, primitive) in mesh.primitives.iter().enumerate() {
            let name = format!("{}, primitive {i}", part("mesh", index.value(), &mesh.name));
            match (primitive.mode, primitive.attributes.get(&Valid(Semantic::Positions))) {
                (
                    Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)),
                    Some(&positions),
                ) => {
                    if primitive.attributes.contains_key(&Valid(Semantic::Joints(1))) {
                        file.warn("a vertex follows only its first four joints".into());
                    }
                    placed.push(Placed {
                        name,
                        primitive,
                        node: own,
                        mode,
                        positions,
                        scene_from_node,
                    });
                }
                (Valid(_), Some(_)) => {
                    file.warn(format!("{name} is points or lines, and is skipped"))
                }
                (Valid(_), None) => file.warn(format!("{name} has no positions, and is skipped")),
                _ => return Err(format!("{name}: its mode is unknown")),
            }
        }
        if placed.len() > Model::MAX_TRIANGLES {
            return Err(format!("it has over {} primitives", Model::MAX_TRIANGLES));
        }
    }
    Ok(placed)
}

/// The default scene's nodes, or the first scene's, or with no scene all that have no parent.
pub(super) fn top_nodes(file: &Document) -> Result<Vec<Index<Node>>, Flaw> {
    let root = &file.root;
    if root.scene.is_some() || !root.scenes.is_empty() {
        return Ok(item(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let children: std::collections::BTreeSet<_> =
        root.nodes.iter().flat_map(|n| n.children.iter().flatten()).collect();
    let nodes = (0..root.nodes.len() as u32).map(Index::new);
    let tops = Vec::from_iter(nodes.clone().filter(|node| !children.contains(node)));
    // If every node has a parent there is a cycle, which walking them all will name.
    Ok(if tops.is_empty() { nodes.collect() } else { tops })
}

pub(super) fn parent_from_node(node: &Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix).as_dmat4();
    }
    let rotation = node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0));
    DMat4::from_scale_rotation_translation(
        node.scale.map_or(DVec3::ONE, |scale| Vec3::from(scale).into()),
        DQuat::from_vec4(DVec4::from(rotation.as_dquat()).normalize_or(DVec4::W)),
        node.translation.map_or(DVec3::ZERO, |translation| Vec3::from(translation).into()),
    )
}

fn triangle_count(mode: Mode, corners: usize) -> usize {
    if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) }
}

pub(super) fn choose_origin(file: &Document, placed: &[Placed]) -> Result<DVec3, Flaw> {
    let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for placed in placed {
        for position in placed.positions(file).map_err(|flaw| placed.blame(flaw))? {
            (min, max) = (min.min(position), max.max(position));
        }
    }
    let center = ((min + max) / 2.0).round();
    let far_out = center.length() > 64.0 + 4.0 * min.distance(max);
    // It must survive being written to a file as a 32-bit translation.
    Ok(if far_out { center.as_vec3().as_dvec3() } else { DVec3::ZERO })
}

impl Placed<'_> {
    pub(super) fn blame(&self, flaw: Flaw) -> Flaw {
        format!("{}: {flaw}", self.name)
    }

    fn positions(&self, file: &Document) -> Result<Vec<DVec3>, Flaw> {
        let positions = accessor::read(file, self.positions, &[Type::Vec3])?;
        let positions: Vec<_> = positions
            .into_iter()
            .map(|p| self.scene_from_node.transform_point3(p.into()))
            .collect();
        match positions.iter().position(|p| p.abs().max_element() > MAX_COORDINATE) {
            Some(i) => Err(format!("vertex {i} is over {MAX_COORDINATE:e} from the origin")),
            None => Ok(positions),
        }
    }

    /// An attribute's values, or none if the primitive lacks it.
    pub(super) fn attribute<const N: usize>(
        &self,
        file: &Document,
        semantic: Semantic,
        types: &[Type],
    ) -> Result<Vec<[f64; N]>, Flaw> {
        let Some(&index) = self.primitive.attributes.get(&Valid(semantic)) else {
            return Ok(Vec::new());
        };
        let (count, needed) =
            (accessor::count(file, index)?, accessor::count(file, self.positions)?);
        if count < needed {
            return Err(format!(
                "accessor {index} has {count} elements, but there are {needed} vertices"
            ));
        }
        accessor::read(file, index, types)
    }

    /// The vertices' first and second texture coordinates, as far as they have any.
    pub(super) fn uvs(&self, file: &Document, usage: Usage) -> Result<[Vec<Vec2>; 2], Flaw> {
        let [first, second] = usage.uv_sets.map(|set| {
            let Some(set) = set else { return Ok::<_, Flaw>(Vec::new()) };
            let uvs = self.attribute::<2>(file, Semantic::TexCoords(set.number), &[Type::Vec2])?;
            Ok(uvs
                .into_iter()
                .map(|uv| set.transform.transform_point2(uv.map(|x| x as f32).into()))
                .collect())
        });
        Ok([first?, second?])
    }

    fn add_to(
        &self,
        soup: &mut Soup,
        file: &Document,
        materials: &mut Materials,
        origin: DVec3,
    ) -> Result<(), Flaw> {
        let usage = materials.usage(self.primitive.material)?;
        let positions = self.positions(file)?;
        let normals = self.attribute::<3>(file, Semantic::Normals, &[Type::Vec3])?;
        let [uvs, second_uvs] = self.uvs(file, usage)?;
        let colors = self.attribute::<4>(file, Semantic::Colors(0), &[Type::Vec4, Type::Vec3])?;

        let linear = DMat3::from_mat4(self.scene_from_node);
        let mirrored = linear.determinant() < 0.0;
        // The inverse transpose, up to a positive factor. It exists for a flattening scale too.
        let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis];
        let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
            * if mirrored { -1.0 } else { 1.0 };
        let corner = |i: usize| Corner {
            position: (positions[i] - origin).as_vec3(),
            normal: normals.get(i).map_or(Vec3::ZERO, |&n| {
                (for_normals * DVec3::from(n)).normalize_or_zero().as_vec3()
            }),
            uv: uvs.get(i).copied().unwrap_or_default(),
            second_uv: second_uvs.get(i).copied().unwrap_or_default(),
            color: colors.get(i).map_or(Vec4::ONE, |&color| DVec4::from(color).as_vec4()),
        };

        self.triangles(file)?.for_each(|corners| soup.triangle(corners.map(corner), usage.index));
        Ok(())
    }

    /// Each triangle's vertices, anticlockwise also where its node mirrors it.
    pub(super) fn triangles(
        &self,
        file: &Document,
    ) -> Result<impl Iterator<Item = [usize; 3]> + use<>, Flaw> {
        let count = accessor::count(file, self.positions)?;
        let indices: Vec<_> = match self.primitive.indices {
            Some(index) => accessor::read(file, index, &[Type::Scalar])?
                .into_iter()
                .map(|[i]| i as usize)
                .collect(),
            None => (0..count).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index >= count) {
            return Err(format!("index {index} is out of range: there are {count} vertices"));
        }
        let (mode, mirrored) =
            (self.mode, DMat3::from_mat4(self.scene_from_node).determinant() < 0.0);
        Ok((0..triangle_count(mode, indices.len())).map(move |i| {
            let [a, b, c] = match mode {
                Mode::TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
                Mode::TriangleFan => [i + 1, i + 2, 0],
                _ => [3 * i, 3 * i + 1, 3 * i + 2],
            };
            if mirrored { [a, c, b] } else { [a, b, c] }.map(|i| indices[i])
        }))
    }
}
