//! A glTF scene, node by node.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use glam::{DMat4, DVec3, Vec3};
use serde_json::{Map, Value};
use tintype_kernel::Blobs;
use tintype_kernel::steers;

use super::document::{Document, item};
use super::material::Materials;
use super::{Flaw, ModelError, scene};
use crate::cut::Lens;
use crate::mesh::{Mesh, Soup};
use crate::{Bounds, Files, Pose};

/// A glTF scene, node by node.
pub struct Scene {
    /// Its nodes.
    pub nodes: Vec<Node>,
    /// Its custom properties.
    pub properties: Map<String, Value>,
}

/// One of a scene's nodes.
pub struct Node {
    /// One that no other has, and that an object may have.
    pub name: String,
    /// Where it stands in the scene.
    pub pose: Pose,
    /// How it is stretched.
    pub scale: Vec3,
    /// In its own space, and at rest.
    pub mesh: Option<Arc<Mesh>>,
    /// If it is a camera, that camera's.
    pub lens: Option<Lens>,
    /// If it is a directional light, that light's linear colour.
    pub sunlight: Option<Vec3>,
    /// Its custom properties.
    pub properties: Map<String, Value>,
}

impl Scene {
    /// Reads a file, and stores its textures.
    pub fn load(files: &dyn Files, path: &Path, blobs: &Blobs) -> Result<Self, ModelError> {
        Document::open(files, path)
            .and_then(|file| read(&file, blobs))
            .map_err(|cause| ModelError { path: path.into(), cause })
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
    let json: Value = serde_json::from_slice(&file.text).map_err(|error| error.to_string())?;
    let placed = scene::place_primitives(file, &mut Vec::new())?;
    if scene::count_triangles(file, &placed)? == 0 {
        return Err("its scene has no triangles".into());
    }
    let mut primitives = BTreeMap::<_, Vec<_>>::new();
    placed.into_iter().for_each(|placed| primitives.entry(placed.node).or_default().push(placed));
    let (mut nodes, mut names, mut shared, mut images) =
        (Vec::new(), BTreeSet::new(), BTreeMap::new(), BTreeMap::new());
    for (index, scene_from_node) in
        scene::walk(file)?.into_iter().filter(|(_, matrix)| matrix.determinant().abs() > 1e-18)
    {
        let (node, raw) = (item(&file.root.nodes, index, "node")?, &json["nodes"][index.value()]);
        let (scale, rotation, position) = scene_from_node.to_scale_rotation_translation();
        // A pose and a scale cannot shear, so any shear goes into the mesh.
        let shear = DMat4::from_scale_rotation_translation(scale, rotation.normalize(), position)
            .inverse()
            * scene_from_node;
        let key = node.mesh.filter(|_| shear.abs_diff_eq(DMat4::IDENTITY, 1e-5));
        let mut mesh = key.and_then(|key| shared.get(&key).cloned());
        if let (None, Some(own)) = (&mesh, primitives.remove(&index)) {
            let (mut soup, mut materials) = (Soup::default(), Materials::new(file, blobs));
            materials.images = images;
            for mut placed in own {
                placed.scene_from_node = key.map_or(shear, |_| DMat4::IDENTITY);
                placed
                    .add_to(&mut soup, file, &mut materials, DVec3::ZERO)
                    .map_err(|flaw| placed.blame(flaw))?;
            }
            images = materials.images;
            mesh = Some(Arc::new(soup.finish(materials.list))).filter(|mesh| !mesh.is_empty());
            shared.extend(key.zip(mesh.clone()));
        }
        nodes.push(Node {
            name: claim(node.name.as_deref().unwrap_or_default(), index.value(), &mut names),
            pose: Pose { position: position.as_vec3(), rotation: rotation.normalize().as_quat() },
            scale: scale.as_vec3(),
            mesh,
            lens: lens(&json, raw),
            sunlight: sunlight(&json, raw),
            properties: node
                .mesh
                .iter()
                .flat_map(|mesh| properties(&json["meshes"][mesh.value()]))
                .chain(properties(raw))
                .collect(),
        });
    }
    Ok(Scene {
        nodes,
        properties: properties(&json["scenes"][file.root.scene.map_or(0, |scene| scene.value())]),
    })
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

fn lens(json: &Value, node: &Value) -> Option<Lens> {
    let camera = &json["cameras"][node["camera"].as_u64()? as usize]["perspective"];
    let aspect = camera["aspectRatio"].as_f64().unwrap_or(Lens::default().aspect.into());
    let fov = 2.0 * libm::atan(libm::tan(camera["yfov"].as_f64()? / 2.0) * aspect).to_degrees();
    Lens { fov: fov as f32, aspect: aspect as f32, ..Lens::default() }.check().ok()
}

fn sunlight(json: &Value, node: &Value) -> Option<Vec3> {
    const LIGHTS: &str = "KHR_lights_punctual";
    let light = &json["extensions"][LIGHTS]["lights"]
        [node["extensions"][LIGHTS]["light"].as_u64()? as usize];
    (light["type"] == "directional")
        .then(|| Vec3::from([0, 1, 2].map(|i| light["color"][i].as_f64().unwrap_or(1.0) as f32)))
}
