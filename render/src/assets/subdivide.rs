//! Splits large triangles, for light that is worked out only at their corners.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::drawable::Drawable;
use crate::uniforms::GpuVertex;

/// A mesh that is so large as to need more triangles than about this gets larger ones.
const MOST_ADDED: f32 = 6000.0;

/// Halves each edge until it is short. Both triangles of an edge get the same points on it, so no crack opens.
pub(super) fn subdivide(vertices: &mut Vec<GpuVertex>, lists: Vec<&mut Vec<u32>>, scale: Vec3) {
    let place = |vertices: &[GpuVertex], corner: u32| vertices[corner as usize].position * scale;
    let triangles = lists
        .iter()
        .flat_map(|list| list.as_chunks::<3>().0)
        .map(|it| it.map(|corner| place(vertices, corner)));
    let (area, length) = triangles.fold((0.0, 0.0f32), |(area, length), [a, b, c]| {
        (
            area + (b - a).cross(c - a).length() / 2.0,
            length.max(a.distance(b)).max(b.distance(c)).max(c.distance(a)),
        )
    });
    let longest = Drawable::LIT_EDGE.max((6.0 * area / MOST_ADDED).sqrt()).max(length / 64.0);

    let mut middles = FxHashMap::default();
    for list in lists {
        let mut pending = std::mem::take(list).as_chunks::<3>().0.to_vec();
        while let Some([a, b, c]) = pending.pop() {
            let length =
                |[from, to, _]: [u32; 3]| place(vertices, from).distance(place(vertices, to));
            let [a, b, c] = [[b, c, a], [c, a, b]]
                .into_iter()
                .fold([a, b, c], |most, it| if length(it) > length(most) { it } else { most });
            if length([a, b, c]) > longest {
                let middle = *middles.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                    vertices.push(between(vertices[a as usize], vertices[b as usize]));
                    vertices.len() as u32 - 1
                });
                pending.extend([[a, middle, c], [middle, b, c]]);
            } else {
                list.extend([a, b, c]);
            }
        }
    }
}

fn between(a: GpuVertex, b: GpuVertex) -> GpuVertex {
    GpuVertex {
        position: a.position.midpoint(b.position),
        normal: a.normal.midpoint(b.normal),
        uvs: [0, 1].map(|i| a.uvs[i].midpoint(b.uvs[i])),
        color: [0, 1, 2, 3].map(|i| a.color[i].midpoint(b.color[i])),
        cap: a.cap,
    }
}
