//! Closing the seams that rounding has left open.

use std::collections::{BTreeMap, BTreeSet};

use glam::{I64Vec3, Vec3};

use super::{Mesh, chain};

/// Points on an open edge that are nearer than this share of the mesh's size are one point. It allows for
/// sines in single precision, and for text with six decimals.
const TOLERANCE: f32 = 4e-6;

/// For each point on an open edge that all but lies on an earlier one, that one's place. What is closed already
/// is left as it is, however fine.
pub(super) fn mends(mesh: &Mesh) -> BTreeMap<u32, Vec3> {
    let mut open = Vec::new();
    chain::outline(mesh, &mesh.triangles, &mut open);
    // Far from its origin, a small mesh has coarser numbers than its size would suggest.
    let tolerance = (TOLERANCE * mesh.bounds().size().max_element())
        .max(2.0 * f32::EPSILON * mesh.shared.reach.max_element());
    let cell = |place: Vec3| (place / (8.0 * tolerance)).floor().as_i64vec3();

    let (mut kept, mut mends) = (BTreeMap::<[i64; 3], Vec<Vec3>>::new(), BTreeMap::new());
    for point in BTreeSet::from_iter(open.iter().map(|edge| edge.from.point)) {
        let place = mesh.points[point as usize];
        let [low, high] = [place - tolerance, place + tolerance].map(cell);
        let corners = (0..8)
            .map(|i| I64Vec3::select([i & 1, i & 2, i & 4].map(|bit| bit != 0).into(), high, low));
        let cells = corners.take(if low == high { 1 } else { 8 });
        let mut near = cells.filter_map(|cell| kept.get(&cell.to_array())).flatten();
        match near.find(|other| other.distance(place) <= tolerance) {
            Some(&other) => drop(mends.insert(point, other)),
            None => kept.entry(cell(place).to_array()).or_default().push(place),
        }
    }
    mends
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{PI, TAU};

    use super::*;

    /// Its seam and its poles are as sines and cosines leave them.
    fn ball(radius: f32, middle: Vec3) -> Vec<[Vec3; 3]> {
        let at = |around: u8, down: u8| {
            let (ring, height) = libm::sincosf(PI * f32::from(down) / 12.0);
            let (x, z) = libm::sincosf(TAU * f32::from(around) / 24.0);
            middle + Vec3::new(x * ring, height, z * ring) * radius
        };
        let quad = |i, j| [at(i, j), at(i, j + 1), at(i + 1, j + 1), at(i + 1, j)];
        let quads = (0..24).flat_map(|i| (0..12).map(move |j| quad(i, j)));
        quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
    }

    #[test]
    fn a_ball_of_sines_is_a_solid_at_any_size_and_place() {
        for (radius, offset) in [(1.0, 0.0), (1e-4, 0.0), (3e4, 0.0), (1.0, 0.7), (0.5, 900.0)] {
            let mesh = Mesh::from_triangles(ball(radius, Vec3::splat(offset)));
            let share = mesh.volume() / (4.0 / 3.0 * f64::from(PI * radius * radius * radius));
            assert!((0.96..1.0).contains(&share), "{radius} at {offset}: {share}");
            assert_eq!((mesh.points().len(), mesh.leaks()), (24 * 11 + 2, 0));
        }
    }

    #[test]
    fn a_real_gap_stays_open_and_closed_solids_stay_apart() {
        let sheet = |x: f32| [Vec3::X * x, Vec3::new(x, 1.0, 0.0), Vec3::new(x.signum(), 0.0, 0.0)];
        assert_eq!(Mesh::from_triangles([sheet(-1e-4), sheet(1e-4)]).points().len(), 6);

        let solid = |side: f32| {
            let [a, b, c, d] = [Vec3::X * 1e-7, Vec3::X, Vec3::X + Vec3::Y, Vec3::X + Vec3::Z]
                .map(|corner| corner * Vec3::new(side, side, 1.0));
            [[a, c, b], [a, b, d], [a, d, c], [b, c, d]]
        };
        assert_eq!(Mesh::from_triangles([solid(1.0), solid(-1.0)].concat()).points().len(), 8);
    }
}
