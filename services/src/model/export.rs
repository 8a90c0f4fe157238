//! Writes a mesh as a `.glb` file.

use std::collections::BTreeMap;

use bytemuck::{Pod, cast_slice};
use glam::{DVec3, Vec3};
use serde_json::{Value, json};
use tintype_kernel::{BlobError, Blobs};

use crate::Bounds;
use crate::mesh::{Material, Mesh, Texture, Wrap};

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;

/// The buffer, and the JSON's top-level arrays.
#[derive(Default)]
struct Glb {
    buffer: Vec<u8>,
    lists: BTreeMap<&'static str, Vec<Value>>,
}

/// A `.glb` file of a mesh that stands at `origin`, with its materials and textures.
pub fn to_glb(mesh: &Mesh, origin: DVec3, blobs: &Blobs) -> Result<Vec<u8>, BlobError> {
    let mut by_material = BTreeMap::<u16, Vec<u32>>::new();
    mesh.surface().for_each(|t| by_material.entry(t.material).or_default().extend(t.corners));

    let mut glb = Glb::default();
    let mut primitives = Vec::new();
    for (material, corners) in by_material {
        let material = &mesh.materials()[usize::from(material)];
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

    // A mesh must have a primitive, so an empty part is a node with none.
    let mut node = json!({});
    if !primitives.is_empty() {
        node["mesh"] = glb.add("meshes", json!({"primitives": primitives})).into();
        glb.add("buffers", json!({"byteLength": glb.buffer.len()}));
    }
    if origin != DVec3::ZERO {
        node["translation"] = json!(origin);
    }
    let node = glb.add("nodes", node);
    glb.add("scenes", json!({"nodes": [node]}));
    Ok(glb.finish())
}

impl Glb {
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
            let texture = blobs.get::<Texture>(texture)?;
            let view = self.view(texture.file());
            let image =
                self.add("images", json!({"bufferView": view, "mimeType": texture.mime_type()}));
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

    fn finish(self) -> Vec<u8> {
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
