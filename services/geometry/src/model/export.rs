//! Writes a mesh as a `.glb` file.

use std::collections::BTreeMap;

use bytemuck::{Pod, cast_slice};
use glam::{DVec3, Vec3};
use serde_json::{Value, json};
use tintype_kernel::{BlobError, BlobId, Blobs, Text};

use crate::mesh::{Material, Mesh, Texture, Wrap};
use crate::{Bounds, Color, Pose};

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;

/// The buffer, and the JSON's top-level arrays.
#[derive(Default)]
struct Glb {
    buffer: Vec<u8>,
    lists: BTreeMap<&'static str, Vec<Value>>,
    images: BTreeMap<BlobId, usize>,
}

/// A `.glb` file of a mesh that stands at `origin`, with its materials and textures.
pub fn to_glb(mesh: &Mesh, origin: DVec3, blobs: &Blobs) -> Result<Vec<u8>, BlobError> {
    let mut glb = Glb::default();
    let node = if origin == DVec3::ZERO { json!({}) } else { json!({"translation": origin}) };
    let mesh = add_mesh(&mut glb, mesh, Color::WHITE, blobs)?;
    glb.node(node, mesh);
    Ok(glb.finish())
}

/// One use of a mesh in a scene.
pub struct Instance {
    /// What its node is called.
    pub name: Text,
    /// Its [`Mesh`].
    pub mesh: BlobId,
    /// Where it stands.
    pub pose: Pose,
    /// How it is stretched.
    pub scale: Vec3,
    /// What multiplies its colours.
    pub color: Color,
}

/// A `.glb` file with a node for each instance.
pub fn scene_to_glb(
    instances: impl Iterator<Item = Instance>,
    blobs: &Blobs,
) -> Result<Vec<u8>, BlobError> {
    let (mut glb, mut meshes) = (Glb::default(), BTreeMap::new());
    for Instance { name, mesh, pose: Pose { position, rotation }, scale, color } in instances {
        let index = match meshes.get(&(mesh, color.0)) {
            Some(&index) => index,
            None => add_mesh(&mut glb, &*blobs.get(mesh)?, color, blobs)?,
        };
        meshes.insert((mesh, color.0), index);
        glb.node(json!({"name": name, "translation": position, "rotation": rotation.normalize(), "scale": scale}), index);
    }
    Ok(glb.finish())
}

/// A glTF mesh must have a primitive, so an empty one gets no index.
fn add_mesh(
    glb: &mut Glb,
    mesh: &Mesh,
    tint: Color,
    blobs: &Blobs,
) -> Result<Option<usize>, BlobError> {
    let mut by_material = BTreeMap::<u16, Vec<u32>>::new();
    mesh.surface().for_each(|t| by_material.entry(t.material).or_default().extend(t.corners));

    let mut primitives = Vec::new();
    for (material, corners) in by_material {
        let material = &mesh.materials()[usize::from(material)];
        let material =
            &Material { color: material.color * tint.linear().extend(1.0), ..material.clone() };
        let mut used = corners.clone();
        used.sort_unstable();
        used.dedup();
        let indices: Vec<_> =
            corners.iter().map(|c| used.partition_point(|v| v < c) as u32).collect();
        let vertices = || used.iter().map(|&vertex| mesh.vertices()[vertex as usize]);

        let positions = Vec::from_iter(vertices().map(|v| mesh.points()[v.point as usize]));
        let Bounds { min, max } = Bounds::around(positions.iter().copied());
        let normals = Vec::from_iter(vertices().map(|v| v.normal.normalize_or(Vec3::Y)));
        let uvs = Vec::from_iter(vertices().map(|v| v.uv));
        let mut attributes = json!({
            "POSITION": glb.accessor(&positions, json!({"type": "VEC3", "componentType": FLOAT, "min": min, "max": max})),
            "NORMAL": glb.accessor(&normals, json!({"type": "VEC3", "componentType": FLOAT})),
            "TEXCOORD_0": glb.accessor(&uvs, json!({"type": "VEC2", "componentType": FLOAT})),
        });
        if vertices().any(|vertex| vertex.color != [u16::MAX; 4]) {
            let format =
                json!({"type": "VEC4", "componentType": UNSIGNED_SHORT, "normalized": true});
            attributes["COLOR_0"] =
                glb.accessor(&Vec::from_iter(vertices().map(|v| v.color)), format).into();
        }
        let indices =
            glb.accessor(&indices, json!({"type": "SCALAR", "componentType": UNSIGNED_INT}));
        let material = glb.material(material, blobs)?;
        primitives
            .push(json!({"attributes": attributes, "indices": indices, "material": material}));
    }

    Ok((!primitives.is_empty()).then(|| glb.add("meshes", json!({"primitives": primitives}))))
}

impl Glb {
    fn node(&mut self, mut node: Value, mesh: Option<usize>) {
        if let Some(mesh) = mesh {
            node["mesh"] = mesh.into();
        }
        self.add("nodes", node);
    }

    fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn accessor<T: Pod>(&mut self, elements: &[T], mut accessor: Value) -> usize {
        accessor["bufferView"] = self.view(cast_slice(elements)).into();
        accessor["count"] = elements.len().into();
        self.add("accessors", accessor)
    }

    fn material(&mut self, material: &Material, blobs: &Blobs) -> Result<usize, BlobError> {
        let mut pbr = json!({"baseColorFactor": material.color, "metallicFactor": 0});
        if let Some(texture) = material.texture {
            let image = match self.images.get(&texture) {
                Some(&image) => image,
                None => {
                    let file = blobs.get::<Texture>(texture)?;
                    let view = self.view(file.file());
                    self.add("images", json!({"bufferView": view, "mimeType": file.mime_type()}))
                }
            };
            self.images.insert(texture, image);
            let [s, t] = material.wrap.map(|wrap| match wrap {
                Wrap::Repeat => 10497,
                Wrap::Mirror => 33648,
                Wrap::Clamp => 33071,
            });
            let filter = if material.pixelated { 9728 } else { 9729 };
            let sampler =
                self.add("samplers", json!({"wrapS": s, "wrapT": t, "magFilter": filter}));
            pbr["baseColorTexture"] = json!({"index": self.add("textures", json!({"source": image, "sampler": sampler}))});
        }
        let mut json = json!({
            "pbrMetallicRoughness": pbr,
            "doubleSided": material.double_sided,
            "emissiveFactor": material.glow,
        });
        if let Some(cutoff) = material.alpha_cutoff {
            (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), cutoff.into());
        }
        Ok(self.add("materials", json))
    }

    fn finish(mut self) -> Vec<u8> {
        if !self.buffer.is_empty() {
            self.add("buffers", json!({"byteLength": self.buffer.len()}));
        }
        let nodes = self.lists.get("nodes").map_or(0, Vec::len);
        self.add(
            "scenes",
            if nodes == 0 { json!({}) } else { json!({"nodes": Vec::from_iter(0..nodes)}) },
        );
        let mut root = json!(self.lists);
        (root["asset"], root["scene"]) =
            (json!({"version": "2.0", "generator": "Tintype"}), 0.into());
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let mut chunks = Vec::new();
        for (tag, bytes) in [(b"JSON", text), (b"BIN\0", self.buffer)] {
            if !bytes.is_empty() {
                chunks.extend([&(bytes.len() as u32).to_le_bytes()[..], tag, &bytes].concat());
            }
        }
        let length = chunks.len() as u32 + 12;
        [&b"glTF"[..], &2u32.to_le_bytes(), &length.to_le_bytes(), &chunks].concat()
    }
}
