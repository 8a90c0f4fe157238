//! A mesh as bytes: a self-describing head, then its arrays.

use bytemuck::{Pod, Zeroable, cast, cast_slice, pod_collect_to_vec};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, BlobId};

use super::{Material, Mesh, Primitive, SharedMeshData, Shell};
use tintype_kernel::packed;

const _: () = assert!(cfg!(target_endian = "little"), "mesh blobs are little-endian");

#[derive(Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
struct Head {
    points: usize,
    vertices: usize,
    triangles: usize,
    shells: Vec<Shell>,
    #[serde(rename = "heritage")]
    shared: SharedMeshData,
    primitive: Option<Primitive>,
    /// Whether they follow the triangles. Without them, all are zero.
    second_uvs: bool,
}

tintype_kernel::layout!(Head, up to primitive);

/// A vertex, split into what every mesh stores and its second coordinates.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct StoredVertex([u32; 8], Vec2);

impl Blob for Mesh {
    const KIND: &'static str = "mesh/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.encode_in_pieces(&mut |piece| bytes.extend_from_slice(piece));
    }

    fn encode_in_pieces(&self, take: &mut dyn FnMut(&[u8])) {
        let head = Head {
            points: self.points.len(),
            vertices: self.vertices.len(),
            triangles: self.triangles.len(),
            shells: self.shells.clone(),
            shared: self.shared.clone(),
            primitive: self.primitive,
            second_uvs: self.vertices.iter().any(|vertex| vertex.second_uv != Vec2::ZERO),
        };
        let mut start = Vec::new();
        packed::encode(&head, &mut start);
        let vertices = cast_slice::<_, StoredVertex>(&self.vertices);
        let second_uvs = vertices.iter().filter(|_| head.second_uvs).map(|vertex| vertex.1);
        take(&start);
        take(cast_slice(&self.points));
        take(cast_slice(&Vec::from_iter(vertices.iter().map(|vertex| vertex.0))));
        take(cast_slice(&self.triangles));
        take(cast_slice(&Vec::from_iter(second_uvs)));
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        let head: Head = packed::decode(&mut bytes)?;
        let points = array(&mut bytes, head.points)?;
        let vertices = array(&mut bytes, head.vertices)?;
        let triangles = array(&mut bytes, head.triangles)?;
        let second_uvs = array(&mut bytes, if head.second_uvs { head.vertices } else { 0 })?;
        let vertices =
            std::iter::zip(vertices, second_uvs.into_iter().chain(std::iter::repeat(Vec2::ZERO)));
        let vertices = vertices.map(|(first, second)| cast(StoredVertex(first, second))).collect();
        let mesh = Self::new(points, vertices, triangles, head.shells, head.shared);
        mesh.check()?;
        Ok(Self { primitive: head.primitive, ..mesh })
    }

    fn references(&self) -> Vec<BlobId> {
        self.materials().iter().flat_map(Material::textures).collect()
    }
}

fn array<T: Pod>(bytes: &mut &[u8], count: usize) -> Result<Vec<T>, String> {
    let length = count.checked_mul(size_of::<T>());
    let taken = length.and_then(|length| bytes.split_off(..length)).ok_or("it ends too soon")?;
    Ok(pod_collect_to_vec(taken))
}

impl Mesh {
    /// Whether every index is in range, which all code that is given a mesh relies on.
    fn check(&self) -> Result<(), String> {
        let material = |index: u16| usize::from(index) < self.materials().len();
        let vertex = |index: &u32| (*index as usize) < self.vertices.len();
        let shell = |shell: &Shell| {
            self.triangles.get(shell.triangles.clone()).is_some()
                && shell.filling.is_none_or(|filling| material(filling.material))
        };
        let sound = self.points.iter().all(|point| point.is_finite())
            && self.vertices.iter().all(|v| (v.point as usize) < self.points.len())
            && self.triangles.iter().all(|t| material(t.material) && t.corners.iter().all(vertex))
            && self.shells.iter().all(shell);
        if sound { Ok(()) } else { Err("an index or a position is out of range".into()) }
    }
}
