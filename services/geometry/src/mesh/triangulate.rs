//! Fills a flat polygon with triangles whose boundary is exactly the polygon's edges.
//!
//! That holds for any input, which is what keeps cuts watertight. A polygon that crosses itself
//! gets overlapping triangles, but never a gap.

use glam::{DVec2, DVec3, Vec3};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::chain::{self, Corner, Edge};
use crate::mesh::Triangle;

/// Up to this many edges, clipping ears is faster than setting up a Delaunay triangulation.
const FEW_EDGES: usize = 16;

/// A corner, seen from the side on which the polygon runs anticlockwise.
#[derive(Clone, Copy)]
struct Node {
    corner: Corner,
    at: DVec2,
}

/// Appends one face to `out`, with the material and flags of `like`. It reorders the edges.
pub(crate) fn triangulate(
    edges: &mut [Edge],
    normal: DVec3,
    position: impl Fn(Corner) -> Vec3,
    like: Triangle,
    out: &mut Vec<Triangle>,
) {
    let mut flags = like.flags & !Triangle::CONTINUES_FACE;
    let mut emit = |[a, b, c]: [Corner; 3]| {
        if a.point != b.point && b.point != c.point && c.point != a.point {
            out.push(Triangle { corners: [a.vertex, b.vertex, c.vertex], flags, ..like });
            flags |= Triangle::CONTINUES_FACE;
        }
    };
    if let [first, second, third] = *edges {
        let apex = if second.from.point == first.to.point { second.to } else { third.to };
        return emit([first.from, first.to, apex]);
    }

    // Dropping an axis keeps the coordinates exact, where a rotation would round them.
    let axis = normal.abs().max_position();
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let (u, v) = if normal[axis] < 0.0 { (v, u) } else { (u, v) };
    let node = |corner| {
        let point = position(corner);
        Node { corner, at: DVec2::new(point[u].into(), point[v].into()) }
    };
    let nodes = |ring: Vec<Corner>| ring.into_iter().map(node).collect::<Vec<_>>();
    let rings: Vec<_> = chain::loops(edges).into_iter().map(nodes).collect();

    let simple = edges.len() <= FEW_EDGES && rings.iter().all(|ring| area(ring) >= 0.0);
    if let Some(triangles) = (!simple).then(|| delaunay(&rings)).flatten() {
        return triangles.into_iter().for_each(emit);
    }
    bridge_holes(rings).into_iter().for_each(|ring| clip_ears(ring, &mut emit));
}

/// `None` if edges cross or overlap, or if two points are in one place.
fn delaunay(rings: &[Vec<Node>]) -> Option<Vec<[Corner; 3]>> {
    let mut nodes: Vec<_> = rings.iter().flatten().copied().collect();
    nodes.sort_by_key(|node| node.corner.point);
    nodes.dedup_by_key(|node| node.corner.point);
    let index = |node: &Node| nodes.partition_point(|other| other.corner.point < node.corner.point);
    let edges: Vec<_> =
        rings.iter().flat_map(|ring| pairs(ring)).map(|(a, b)| [index(a), index(b)]).collect();

    let points =
        nodes.iter().map(|node| spade::mitigate_underflow(Point2::new(node.at.x, node.at.y)));
    let mut crossed = false;
    let mesh: ConstrainedDelaunayTriangulation<_> =
        ConstrainedDelaunayTriangulation::try_bulk_load_cdt(
            points.collect(),
            edges.clone(),
            |_| crossed = true,
        )
        .ok()?;
    if crossed || mesh.num_vertices() != nodes.len() || mesh.num_constraints() != edges.len() {
        return None;
    }

    // Flood inwards from the left of every edge. Reaching the right of one means an overlap.
    let handle = spade::handles::FixedVertexHandle::from_index;
    let boundary = edges.iter().map(|&[a, b]| mesh.get_edge_from_neighbors(handle(a), handle(b)));
    let boundary: Vec<_> = boundary.collect::<Option<_>>()?;
    let mut inside = vec![false; mesh.num_all_faces()];
    let mut frontier: Vec<_> = boundary.iter().map(|edge| edge.face()).collect();
    let mut triangles = Vec::new();
    while let Some(face) = frontier.pop() {
        if !std::mem::replace(&mut inside[face.index()], true) {
            let face = face.as_inner()?;
            triangles.push(face.vertices().map(|vertex| nodes[vertex.index()].corner));
            let open = face.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
            frontier.extend(open.map(|edge| edge.rev().face()));
        }
    }
    boundary.iter().all(|edge| !inside[edge.rev().face().index()]).then_some(triangles)
}

/// Joins each hole to the ring around it, by an edge that runs there and back.
fn bridge_holes(rings: Vec<Vec<Node>>) -> Vec<Vec<Node>> {
    const TRIES: usize = 32;
    if rings.len() == 1 {
        return rings;
    }
    let (mut holes, mut outers): (Vec<_>, Vec<_>) = rings.into_iter().partition(|r| area(r) < 0.0);
    // Starting each hole at its rightmost node, and taking the rightmost hole first, means that
    // no hole that is still loose can hide all of the ring from it.
    for hole in &mut holes {
        let rightmost = (0..hole.len()).max_by(|&a, &b| hole[a].at.x.total_cmp(&hole[b].at.x));
        hole.rotate_left(rightmost.unwrap_or(0));
    }
    holes.sort_by(|a, b| a[0].at.x.total_cmp(&b[0].at.x));
    while let Some(hole) = holes.pop() {
        let from = hole[0].at;
        let inner = (from + hole[1].at) / 2.0;
        let around = outers.iter_mut().filter(|ring| contains(ring, inner) && area(ring) > 0.0);
        let Some(ring) = around.min_by(|a, b| area(a).total_cmp(&area(b))) else {
            outers.push(hole);
            continue;
        };
        let mut nearest: Vec<_> = (0..ring.len()).collect();
        nearest.sort_by(|&a, &b| {
            from.distance_squared(ring[a].at).total_cmp(&from.distance_squared(ring[b].at))
        });
        let visible = |&&i: &&usize| {
            let [before, to, after] = neighbours(ring, i).map(|node| node.at);
            let (left_of_in, left_of_out) =
                (turn(before, to, from) >= 0.0, turn(to, after, from) >= 0.0);
            let faces_hole = if turn(before, to, after) >= 0.0 {
                left_of_in && left_of_out
            } else {
                left_of_in || left_of_out
            };
            let mut walls = holes.iter().chain([&hole, ring]).flat_map(|ring| pairs(ring));
            faces_hole && !walls.any(|(a, b)| cross([from, to], [a.at, b.at]))
        };
        let i = *nearest.iter().take(TRIES).find(visible).unwrap_or(&nearest[0]);
        let back = [hole[0], ring[i]];
        ring.splice(i + 1..i + 1, hole.into_iter().chain(back));
    }
    outers
}

fn clip_ears(mut ring: Vec<Node>, emit: &mut impl FnMut([Corner; 3])) {
    /// What an ear must be. Each full round without one lowers the bar.
    #[derive(PartialEq, PartialOrd)]
    enum Standard {
        Shapely,
        Empty,
        Convex,
        Any,
    }
    let sign = if area(&ring) < 0.0 { -1.0 } else { 1.0 };
    let (mut i, mut misses) = (0, 0);
    while ring.len() >= 3 {
        let standard = match misses / ring.len() {
            _ if ring.len() == 3 => Standard::Any,
            0 => Standard::Shapely,
            1 => Standard::Empty,
            2 => Standard::Convex,
            _ => Standard::Any,
        };
        i %= ring.len();
        let ear = neighbours(&ring, i);
        let [a, b, c] = ear.map(|node| node.at);
        let margin = if standard == Standard::Shapely { 1e-4 * a.distance_squared(c) } else { 0.0 };
        let blocks = |node: &Node| {
            let within = |from, to| sign * turn(from, to, node.at) >= -margin;
            ![a, b, c].contains(&node.at) && within(a, b) && within(b, c) && within(c, a)
        };
        let convex = sign * turn(a, b, c) > margin;
        if standard == Standard::Any
            || convex && (standard == Standard::Convex || !ring.iter().any(blocks))
        {
            emit(ear.map(|node| node.corner));
            ring.remove(i);
            misses = 0;
        } else {
            misses += 1;
        }
        i += 1;
    }
}

fn neighbours(ring: &[Node], i: usize) -> [Node; 3] {
    [ring[(i + ring.len() - 1) % ring.len()], ring[i], ring[(i + 1) % ring.len()]]
}

fn pairs(ring: &[Node]) -> impl Iterator<Item = (&Node, &Node)> {
    ring.iter().zip(ring.iter().cycle().skip(1))
}

/// Positive if the way from `a` through `b` to `c` turns left.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

fn area(ring: &[Node]) -> f64 {
    pairs(ring).map(|(a, b)| turn(ring[0].at, a.at, b.at)).sum()
}

fn cross([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    turn(a, b, c) * turn(a, b, d) < 0.0 && turn(c, d, a) * turn(c, d, b) < 0.0
}

fn contains(ring: &[Node], point: DVec2) -> bool {
    let passes_right = |(a, b): &(&Node, &Node)| {
        let rises = b.at.y > point.y;
        (a.at.y > point.y) != rises && (turn(a.at, b.at, point) > 0.0) == rises
    };
    pairs(ring).filter(passes_right).count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::mesh::sides;

    fn corner(point: u32) -> Corner {
        Corner { point, vertex: point }
    }

    /// Checks that the triangles' boundary is the rings', and gives their signed areas.
    fn fill(rings: &[Vec<(i8, i8)>]) -> Vec<f32> {
        let (mut points, mut edges) = (Vec::new(), Vec::new());
        for ring in rings {
            let weld = |&(x, y): &(i8, i8)| {
                let place = Vec3::new(x.into(), y.into(), 0.0);
                points.push(place);
                corner(points.iter().position(|&point| point == place).unwrap() as u32)
            };
            edges.extend(chain::around(&Vec::from_iter(ring.iter().map(weld))));
        }
        let mut triangles = Vec::new();
        let like = Triangle { corners: [0; 3], material: 0, flags: 0 };
        triangulate(&mut edges, DVec3::Z, |c| points[c.point as usize], like, &mut triangles);

        let inner = triangles.iter().flat_map(|t| sides(t.corners.map(corner)));
        edges.extend(inner.map(|[from, to]| Edge { from, to }.reversed()));
        chain::cancel(&mut edges);
        assert_eq!(edges, []);
        let corners = triangles.iter().map(|t| t.corners.map(|i| points[i as usize]));
        corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect()
    }

    fn assert_covers(rings: &[Vec<(i8, i8)>], area: f32) {
        let areas = fill(rings);
        assert!(areas.iter().all(|&area| area >= 0.0), "{areas:?}");
        assert_eq!(areas.iter().sum::<f32>(), area);
    }

    #[test]
    fn collinear_points_and_concave_outlines_are_kept() {
        assert_covers(&[vec![(0, 0), (1, 0), (2, 0), (4, 0), (4, 4), (2, 1), (0, 4)]], 10.0);
    }

    #[test]
    fn holes_are_left_open_also_when_they_touch() {
        let square = vec![(0, 0), (9, 0), (9, 9), (0, 9)];
        let hole = |x: i8| vec![(x, x), (x, x + 2), (x + 2, x + 2), (x + 2, x)];
        assert_covers(&[square.clone(), hole(1), hole(5)], 73.0);
        assert_covers(&[square, hole(1), hole(3)], 73.0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

        #[test]
        fn any_scribble_keeps_its_boundary(rings in vec(vec((0..6i8, 0..6i8), 3..14), 1..4)) {
            let shoelace = |ring: &Vec<(i8, i8)>| {
                let edges = ring.iter().zip(ring.iter().cycle().skip(1));
                edges.map(|(a, b)| f32::from(a.0 * b.1 - a.1 * b.0) / 2.0).sum::<f32>()
            };
            let area: f32 = rings.iter().map(shoelace).sum();
            prop_assert_eq!(fill(&rings).iter().sum::<f32>(), area);
        }
    }
}
