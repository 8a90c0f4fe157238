//! A glTF scene, node by node.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use glam::{DMat4, DVec3, Vec3};
use gltf::json::Index;
use serde_json::{Map, Value};
use tintype_kernel::{Blobs, steers};

use super::document::Document;
use super::extensions::LIGHTS;
use super::lights::{self, Light};
use super::material::Materials;
use super::rig::{self, Excerpt};
use super::scene::{self, Placed};
use super::tree::{Tree, decomposed};
use super::{Flaw, ModelError, caps};
use crate::cut::Lens;
use crate::mesh::{ClipTime, Mesh, Rig, Track};
use crate::{Bounds, Files, Pose};

/// A glTF scene, node by node.
#[non_exhaustive]
pub struct Scene {
    /// Its nodes, parents first.
    pub nodes: Vec<Node>,
    /// Its custom properties.
    pub properties: Map<String, Value>,
    /// The program that wrote it.
    pub generator: String,
    /// What was left out.
    pub warnings: Vec<String>,
    places: BTreeMap<String, usize>,
}

/// One of a scene's nodes.
#[non_exhaustive]
pub struct Node {
    /// One that no other has, and that an object may have.
    pub name: String,
    /// The index of the node that it is within.
    pub parent: Option<usize>,
    /// Where it stands in the scene.
    pub pose: Pose,
    /// How it is stretched.
    pub scale: Vec3,
    /// Whether it is drawn, or shines.
    pub visible: bool,
    /// In its own space, and at rest.
    pub mesh: Option<Arc<Mesh>>,
    /// If clips change that mesh's shape, all that moves it, its ancestors too.
    pub rig: Option<Rig>,
    /// If they only move it, how.
    pub track: Option<Track>,
    /// If it is a camera, that camera's.
    pub lens: Option<Lens>,
    /// If it is a light, that.
    pub light: Option<Light>,
    /// Its custom properties.
    pub properties: Map<String, Value>,
}

impl Scene {
    /// Reads a file, and stores its textures.
    pub fn load(files: &dyn Files, path: &Path, blobs: &Blobs) -> Result<Self, ModelError> {
        super::open(files, path)
            .and_then(|file| read(&file, blobs))
            .map_err(|cause| ModelError { path: path.into(), cause })
    }

    /// The node of this name.
    pub fn node(&self, name: &str) -> Option<&Node> {
        self.nodes.get(*self.places.get(name)?)
    }

    /// The box around its meshes.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.nodes.iter().flat_map(|node| {
            node.mesh
                .iter()
                .flat_map(|mesh| mesh.bounds().corners().map(|corner| node.place(corner)))
        }))
    }
}

impl Node {
    /// A point of its mesh, in the scene.
    pub(super) fn place(&self, point: Vec3) -> Vec3 {
        self.pose.transform(point * self.scale)
    }
}

fn read(file: &Document, blobs: &Blobs) -> Result<Scene, Flaw> {
    let (json, tree, placed) = (&file.json, Tree::new(file)?, scene::place_primitives(file)?);
    scene::count_triangles(file, &placed)?;
    let (hidden, lights) = (scene::hidden_nodes(file)?, lights::read(json));
    let mut primitives = BTreeMap::<_, Vec<_>>::new();
    for placed in placed {
        primitives.entry(owner(file, &tree, placed.node.value())).or_default().push(placed);
    }
    let mut shapes = Shapes {
        file,
        tree: &tree,
        materials: Materials::new(file, blobs),
        shared: BTreeMap::new(),
    };
    let (mut nodes, mut names, mut places) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
    for &index in tree.order.iter().filter(|&&index| owner(file, &tree, index) == index) {
        let (node, raw, matrix) =
            (&file.root.nodes[index], &json["nodes"][index], tree.scene_from_node[index]);
        let own = primitives.remove(&index).unwrap_or_default();
        if matrix.determinant().abs() <= 1e-18 {
            if !own.is_empty() {
                file.warn("a node whose scale is 0 is left out".into());
            }
            continue;
        }
        let (scale, pose) = decomposed(matrix);
        let (mesh, rig, scale) = shapes.read(index, own, scale, pose)?;
        let light = raw["extensions"][LIGHTS]["light"].as_u64();
        let of_mesh = node.mesh.iter().flat_map(|mesh| properties(&json["meshes"][mesh.value()]));
        let of_light = light
            .into_iter()
            .flat_map(|light| properties(&json["extensions"][LIGHTS]["lights"][light as usize]));
        let mut properties = Map::from_iter(of_mesh.chain(of_light).chain(properties(raw)));
        // Exporters keep the names of morph targets there.
        properties.remove("targetNames");
        let name = properties.remove("name");
        let name = name.as_ref().and_then(Value::as_str).or(node.name.as_deref());
        places.insert(index, nodes.len());
        nodes.push(Node {
            name: claim(name.unwrap_or_default(), index, &mut names),
            parent: tree.parents[index].and_then(|parent| places.get(&parent).copied()),
            pose,
            scale,
            visible: !hidden[index],
            mesh: mesh.filter(|mesh| !mesh.is_empty()),
            track: tree.track(index).filter(|_| rig.is_none()),
            rig,
            lens: lens(file, raw),
            light: light.and_then(|light| lights.get(light as usize).copied()),
            properties,
        });
    }
    if nodes.iter().filter(|node| node.light.is_some_and(|light| light.is_sun)).count() > 1 {
        file.warn("a level has one sun, so only the first directional light shines".into());
    }
    Ok(Scene {
        places: nodes.iter().map(|node| node.name.clone()).zip(0..).collect(),
        nodes,
        properties: properties(&json["scenes"][file.root.scene.map_or(0, |scene| scene.value())]),
        generator: file.root.asset.generator.clone().unwrap_or_default(),
        warnings: file.take_warnings(),
    })
}

/// The node whose object has this one's mesh. gltfpack moves each mesh to a nameless child, to scale it there.
fn owner(file: &Document, tree: &Tree, index: usize) -> usize {
    let (nodes, raw) = (&file.root.nodes, &file.json["nodes"][index]);
    let node = &nodes[index];
    let is_bare = node.name.is_none()
        && node.mesh.is_some()
        && node.children.is_none()
        && node.camera.is_none();
    let is_part = is_bare
        && raw["extras"].is_null()
        && raw["extensions"].is_null()
        && !tree.is_animated(index);
    let parent = tree.parents[index]
        .filter(|&parent| nodes[parent].name.is_some() && nodes[parent].mesh.is_none());
    parent.filter(|_| is_part).unwrap_or(index)
}

/// Makes the nodes' meshes.
struct Shapes<'a> {
    file: &'a Document<'a>,
    tree: &'a Tree<'a>,
    materials: Materials<'a>,
    shared: BTreeMap<Index<gltf::json::Mesh>, Arc<Mesh>>,
}

type Shape = (Option<Arc<Mesh>>, Option<Rig>, Vec3);

impl Shapes<'_> {
    /// A node's mesh and rig, and the scale that they need.
    fn read(
        &mut self,
        index: usize,
        mut own: Vec<Placed>,
        scale: Vec3,
        pose: Pose,
    ) -> Result<Shape, Flaw> {
        let (file, tree) = (self.file, self.tree);
        if own.is_empty() {
            return Ok((None, None, scale));
        }
        let parts = BTreeSet::from_iter(own.iter().map(|placed| placed.node.value()));
        let deforms = parts.iter().any(|&part| tree.deforms(part));
        let is_morphed = |&part: &usize| {
            rig::weights(file, &file.root.nodes[part]).iter().any(|&weight| weight != 0.0)
        };
        if deforms || parts.iter().any(is_morphed) {
            let nodes = parts.iter().flat_map(|&part| tree.skeleton(part)).collect();
            let excerpt = Excerpt { nodes, object: (scale.abs(), pose.rotation, pose.position) };
            let clips = if deforms { &tree.clips[..] } else { &[] };
            let rig = rig::read(file, &own, clips, Some(&excerpt), &mut self.materials)?;
            let mesh = caps::colored(rig.frozen(ClipTime::REST), &self.materials.thumbnails);
            return Ok((
                Some(mesh.into()),
                Some(rig).filter(|rig| !rig.clips.is_empty()),
                scale.abs(),
            ));
        }

        // A pose and a scale cannot shear, so any shear goes into the mesh.
        let (exact_scale, rotation, position) =
            tree.scene_from_node[index].to_scale_rotation_translation();
        let object_from_scene =
            DMat4::from_scale_rotation_translation(exact_scale, rotation.normalize(), position)
                .inverse();
        let is_plain =
            (object_from_scene * tree.scene_from_node[index]).abs_diff_eq(DMat4::IDENTITY, 1e-5);
        let key = file.root.nodes[index].mesh.filter(|_| is_plain);
        if let Some(mesh) = key.and_then(|key| self.shared.get(&key)) {
            return Ok((Some(mesh.clone()), None, scale));
        }
        for placed in &mut own {
            placed.scene_from_node =
                key.map_or(object_from_scene * placed.scene_from_node, |_| DMat4::IDENTITY);
        }
        let mesh = Arc::new(scene::flatten(file, &own, DVec3::ZERO, &mut self.materials)?);
        self.shared.extend(key.map(|key| (key, mesh.clone())));
        Ok((Some(mesh), None, scale))
    }
}

fn claim(name: &str, index: usize, taken: &mut BTreeSet<String>) -> String {
    let mut name = name.trim().replace(|c| steers(c) || "~[]#".contains(c), "_");
    if name.is_empty() {
        name = format!("node{index}");
    }
    while !taken.insert(name.clone()) {
        name = format!("{name}.{index}");
    }
    name
}

fn properties(part: &Value) -> Map<String, Value> {
    part["extras"].as_object().cloned().unwrap_or_default()
}

fn lens(file: &Document, node: &Value) -> Option<Lens> {
    let camera = &file.json["cameras"][node["camera"].as_u64()? as usize]["perspective"];
    if camera.is_null() {
        file.warn("an orthographic camera is left out".into());
    }
    let aspect = camera["aspectRatio"].as_f64().unwrap_or(Lens::default().aspect.into());
    let fov = 2.0 * libm::atan(libm::tan(camera["yfov"].as_f64()? / 2.0) * aspect).to_degrees();
    Lens { fov: fov as f32, aspect: aspect as f32, ..Lens::default() }.check().ok()
}
