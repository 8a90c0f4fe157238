//! Writes a mesh as a `.glb` file.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::{Pod, cast_slice};
use glam::{DVec3, Vec3};
use serde_json::{Value, json};
use tintype_kernel::{BlobError, BlobId, Blobs, Text};

use super::extensions::{EMISSIVE_STRENGTH, SPECULAR, TEXTURE_TRANSFORM, TRANSMISSION, UNLIT};
use crate::mesh::{Map, Mapping, Material, Mesh, Shading, Slot, Texture, Wrap};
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
    extensions: BTreeSet<&'static str>,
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
        if material
            .color_map()
            .iter()
            .chain(material.maps.iter().flatten())
            .any(|map| map.mapping.second)
        {
            let uvs = Vec::from_iter(vertices().map(|v| v.second_uv));
            attributes["TEXCOORD_1"] =
                glb.accessor(&uvs, json!({"type": "VEC2", "componentType": FLOAT})).into();
        }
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

    fn extension<'a>(&mut self, part: &'a mut Value, name: &'static str) -> &'a mut Value {
        self.extensions.insert(name);
        &mut part["extensions"][name]
    }

    fn texture(&mut self, map: Map, blobs: &Blobs) -> Result<Value, BlobError> {
        let id = map.texture;
        let image = match self.images.get(&id) {
            Some(&image) => image,
            None => {
                let (file, kind) = blobs
                    .get::<Texture>(id)?
                    .portable()
                    .map_err(|cause| BlobError::Unreadable { id, cause })?;
                let view = self.view(&file);
                self.add("images", json!({"bufferView": view, "mimeType": kind}))
            }
        };
        self.images.insert(id, image);
        let [s, t] = map.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Mirror => 33648,
            Wrap::Clamp => 33071,
        });
        let filter = if map.pixelated { 9728 } else { 9729 };
        let sampler = self.add("samplers", json!({"wrapS": s, "wrapT": t, "magFilter": filter}));
        let Mapping { second, scale, rotation, offset } = map.mapping;
        let index = self.add("textures", json!({"source": image, "sampler": sampler}));
        let mut info = json!({"index": index, "texCoord": u8::from(second)});
        if map.mapping != (Mapping { second, ..Mapping::default() }) {
            *self.extension(&mut info, TEXTURE_TRANSFORM) =
                json!({"scale": scale, "rotation": rotation, "offset": offset});
        }
        Ok(info)
    }

    fn material(&mut self, material: &Material, blobs: &Blobs) -> Result<usize, BlobError> {
        let &Material {
            color, metallic, roughness, transmission, reflectance, specular, glow, ..
        } = material;
        let strength = glow.max_element().max(1.0);
        let mut json = json!({
            "pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": metallic, "roughnessFactor": roughness},
            "doubleSided": material.double_sided,
            "emissiveFactor": glow / strength,
        });
        if let Some(cutoff) = material.alpha_cutoff {
            (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), cutoff.into());
        } else if material.blended {
            json["alphaMode"] = "BLEND".into();
        }
        let tint = reflectance / Material::REFLECTANCE;
        let extensions = [
            (strength > 1.0, EMISSIVE_STRENGTH, json!({"emissiveStrength": strength})),
            (material.shading == Shading::Unlit, UNLIT, json!({})),
            (transmission > 0.0, TRANSMISSION, json!({"transmissionFactor": transmission})),
            (
                (tint, specular) != (Vec3::ONE, 1.0),
                SPECULAR,
                json!({"specularFactor": specular, "specularColorFactor": tint}),
            ),
        ];
        for (_, name, keys) in extensions.into_iter().filter(|(is_used, ..)| *is_used) {
            *self.extension(&mut json, name) = keys;
        }
        if let Some(map) = material.color_map() {
            json["pbrMetallicRoughness"]["baseColorTexture"] = self.texture(map, blobs)?;
        }
        for (slot, map) in
            Slot::ALL.into_iter().filter_map(|slot| Some((slot, material.map(slot)?)))
        {
            let mut info = self.texture(map, blobs)?;
            match slot {
                Slot::Normal => info["scale"] = material.normal_scale.into(),
                Slot::Occlusion => info["strength"] = material.occlusion_strength.into(),
                _ => {}
            }
            *match slot {
                Slot::MetallicRoughness => {
                    &mut json["pbrMetallicRoughness"]["metallicRoughnessTexture"]
                }
                Slot::Normal => &mut json["normalTexture"],
                Slot::Occlusion => &mut json["occlusionTexture"],
                Slot::Emissive => &mut json["emissiveTexture"],
                Slot::Transmission => {
                    &mut self.extension(&mut json, TRANSMISSION)["transmissionTexture"]
                }
            } = info;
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
        if !self.extensions.is_empty() {
            root["extensionsUsed"] = json!(self.extensions);
        }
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
