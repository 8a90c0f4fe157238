//! A mesh as bytes: a self-describing head, then its three arrays as they lie in memory.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, BlobId};

use super::{Mesh, Primitive, SharedMeshData, Shell};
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
}

tintype_kernel::layout!(Head, up to primitive);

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
        };
        let mut start = Vec::new();
        packed::encode(&head, &mut start);
        [
            &start[..],
            cast_slice(&self.points),
            cast_slice(&self.vertices),
            cast_slice(&self.triangles),
        ]
        .into_iter()
        .for_each(take);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        let head: Head = packed::decode(&mut bytes)?;
        let points = array(&mut bytes, head.points)?;
        let vertices = array(&mut bytes, head.vertices)?;
        let triangles = array(&mut bytes, head.triangles)?;
        let mesh = Self::new(points, vertices, triangles, head.shells, head.shared);
        mesh.check()?;
        Ok(Self { primitive: head.primitive, ..mesh })
    }

    fn references(&self) -> Vec<BlobId> {
        self.materials().iter().filter_map(|material| material.texture).collect()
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
