//! A safe place to start in a scene that names none.

use glam::{Vec3, vec3};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::Triangle;

use super::Scene;
use crate::Bounds;

/// How many floors are tried.
const CANDIDATES: usize = 64;
/// How much room and floor there must be all round.
const ELBOW: f32 = 0.5;

impl Scene {
    /// Below its first camera if that will do, or else on the largest and lowest floor that has room.
    pub fn foothold(&self) -> Option<Vec3> {
        let faces = self.nodes.iter().flat_map(|node| {
            node.mesh.iter().flat_map(move |mesh| {
                mesh.surface().map(move |triangle| {
                    let [a, b, c] = mesh.positions(triangle).map(|point| node.place(point));
                    if node.scale.element_product() < 0.0 { [a, c, b] } else { [a, b, c] }
                })
            })
        });
        let (faces, bottom) = (Vec::from_iter(faces), self.bounds().min.y);
        let merit = |face: &[Vec3; 3]| area_vector(face).y / (1.0 + face[0].y - bottom);
        let mut floors = Vec::from_iter(
            faces.iter().filter(|face| area_vector(face).normalize_or_zero().y > 0.85),
        );
        floors.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        // A large floor is often two triangles, with something on its middle.
        let spots = floors.iter().flat_map(|&&[a, b, c]| {
            [
                (a + b + c) / 3.0,
                a * 0.6 + (b + c) * 0.2,
                b * 0.6 + (a + c) * 0.2,
                c * 0.6 + (a + b) * 0.2,
            ]
        });
        let eye = self.nodes.iter().find(|node| node.lens.is_some()).map(|node| node.pose.position);
        let below =
            eye.and_then(|eye| Some(eye - Vec3::Y * first_hit(&faces, eye, Vec3::NEG_Y, 3.0)?.0));
        below
            .into_iter()
            .chain(spots.take(CANDIDATES))
            .find(|&feet| has_room(&faces, feet))
            .map(|feet| feet + Vec3::Y * 0.02)
    }
}

fn area_vector(&[a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// How far a ray goes, and whether it then meets the back of a face.
fn first_hit(faces: &[[Vec3; 3]], from: Vec3, way: Vec3, reach: f32) -> Option<(f32, bool)> {
    let hit = |face @ &[a, b, c]: &[Vec3; 3]| {
        Some((
            Triangle::new(a, b, c).cast_local_ray(&Ray::new(from, way), reach, false)?,
            area_vector(face).dot(way) > 0.0,
        ))
    };
    faces.iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn has_room(faces: &[[Vec3; 3]], feet: Vec3) -> bool {
    let column = Bounds { min: feet - ELBOW, max: feet + vec3(ELBOW, f32::INFINITY, ELBOW) };
    let near =
        Vec::from_iter(faces.iter().copied().filter(|&face| Bounds::around(face).meets(column)));
    let is_open = |place: Vec3| {
        first_hit(&near, place, Vec3::Y, f32::MAX)
            .is_none_or(|(height, is_inside)| height > 1.6 && !is_inside)
    };
    let knee = feet + Vec3::Y * 0.35;
    is_open(knee)
        && [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().all(|way| {
            let is_clear =
                |height: f32| first_hit(&near, knee + Vec3::Y * height, way, ELBOW).is_none();
            is_open(knee + way * ELBOW)
                && first_hit(&near, knee + way * ELBOW, Vec3::NEG_Y, 0.7).is_some()
                && [0.0, 0.7, 1.4].into_iter().all(is_clear)
        })
}
