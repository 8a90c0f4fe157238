//! The cutter that hands each solid to manifold-rust. Being independent of ours, it is also the
//! tests' oracle.

use glam::{DVec3, Vec2, Vec3};
use manifold_rust::linalg;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL64};

use super::{CutError, Keep, Parts, Region};
use crate::lookup::Lookup;
use crate::mesh::{Filling, Mesh, Shell, Triangle, Vertex, place_of};

/// Position, normal, texture coordinates, colour and second coordinates.
const PROPERTIES: usize = 14;

pub(super) fn split(mesh: &Mesh, region: &Region, keep: Keep) -> Result<Parts, CutError> {
    let corners = region.corners.map(|DVec3 { x, y, z }| linalg::Vec3::new(x, y, z));
    let frustum = Manifold::hull(&corners).as_original();
    let (mut insides, mut outsides) = (Vec::new(), Vec::new());
    for solid in mesh.each_shell() {
        let filling = solid.shells[0]
            .filling
            .ok_or_else(|| CutError::NotSolid("this mesh has sheets".into()))?;
        let whole = Manifold::from_mesh_gl64(&export(&solid));
        if whole.status() != Error::NoError {
            return Err(CutError::NotSolid(format!("of this mesh it says {:?}", whole.status())));
        }
        let (inside, outside) = whole.split(&frustum);
        let part =
            |part: &Manifold| import(&part.get_mesh_gl64(-1), frustum.original_id(), filling, mesh);
        insides.push(part(&inside));
        outsides.push(part(&outside));
    }
    let [inside, outside] = [insides, outsides].map(|parts| Mesh::joined(&parts, mesh));
    Ok(match (inside.is_empty(), outside.is_empty()) {
        (true, _) => Parts::Outside,
        (_, true) => Parts::Inside,
        _ => Parts::Across {
            inside: keep.has_inside().then_some(inside),
            outside: keep.has_outside().then_some(outside),
        },
    })
}

fn export(solid: &Mesh) -> MeshGL64 {
    let mut gl = MeshGL64 { num_prop: PROPERTIES as u64, ..MeshGL64::default() };
    let mut first_vertices = Lookup::default();
    for (vertex, index) in solid.vertices.iter().zip(0..) {
        let position = solid.points[vertex.point as usize].to_array();
        let floats =
            position.into_iter().chain(vertex.normal.to_array()).chain(vertex.uv.to_array());
        gl.vert_properties.extend(floats.map(f64::from).chain(vertex.color.map(f64::from)));
        gl.vert_properties.extend(vertex.second_uv.as_dvec2().to_array());
        let first = first_vertices.get_or(vertex.point, || index);
        if first != index {
            gl.merge_from_vert.push(index);
            gl.merge_to_vert.push(first);
        }
    }
    for triangle in &solid.triangles {
        gl.tri_verts.extend(triangle.corners.map(u64::from));
        // A face id is carried through to every piece of its triangle.
        gl.face_id.push(
            u64::from(triangle.material) << 8
                | u64::from(triangle.flags & !Triangle::CONTINUES_FACE),
        );
    }
    gl
}

fn import(gl: &MeshGL64, frustum_id: i32, filling: Filling, whole: &Mesh) -> Mesh {
    let properties = |index: u64| &gl.vert_properties[index as usize * gl.num_prop as usize..];
    let vector = |floats: &[f64]| DVec3::from_slice(floats);
    let (mut points, mut vertices, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    let (mut point_ids, mut vertex_ids) = (Lookup::default(), Lookup::<[u32; 10], u32>::default());
    for (run, &id) in gl.run_index.windows(2).zip(&gl.run_original_id) {
        let is_cap = id.cast_signed() == frustum_id;
        for first in (run[0] as usize..run[1] as usize).step_by(3) {
            let corners = [0, 1, 2].map(|i| properties(gl.tri_verts[first + i]));
            let [a, b, c] = corners.map(vector);
            let places = [a, b, c].map(|point| place_of(point.as_vec3()));
            if places[0] == places[1] || places[1] == places[2] || places[2] == places[0] {
                continue;
            }
            let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
            let corners = corners.map(|floats| {
                let position: Vec3 = vector(floats).as_vec3();
                let point = point_ids.get_or(place_of(position), || {
                    points.push(position);
                    points.len() as u32 - 1
                });
                let vertex = if is_cap {
                    filling.vertex(point, position, normal)
                } else {
                    Vertex {
                        point,
                        normal: vector(&floats[3..]).as_vec3(),
                        uv: Vec2::new(floats[6] as f32, floats[7] as f32),
                        second_uv: Vec2::new(floats[12] as f32, floats[13] as f32),
                        color: [8, 9, 10, 11].map(|i| floats[i].round() as u16),
                    }
                };
                vertex_ids.get_or(bytemuck::cast(vertex), || {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                })
            });
            let face = gl.face_id[first / 3];
            let (material, flags) = if is_cap {
                (filling.material, Triangle::CAP)
            } else {
                ((face >> 8) as u16, face as u16 & 0xff)
            };
            triangles.push(Triangle { corners, material, flags });
        }
    }
    let shell = (!triangles.is_empty())
        .then_some(Shell { triangles: 0..triangles.len(), filling: Some(filling) });
    Mesh::new(points, vertices, triangles, Vec::from_iter(shell), whole.shared.clone())
}
