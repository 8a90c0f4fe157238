//! However solids are cut, and cut again, both parts are sealed and their volumes add up.
//!
//! Sizes and angles are round but for a nudge, since the hard cuts are those that almost coincide.

#![no_main]

use arbitrary::Arbitrary;
use glam::{IVec3, Vec3};
use libfuzzer_sys::fuzz_target;
use tintype_services::Pose;
use tintype_services::geometry::{Cutter, Frustum, Keep, Lens};
use tintype_services::mesh::{Mesh, Primitive};

#[derive(Arbitrary, Debug)]
struct Case {
    first: Solid,
    others: [Option<Solid>; 3],
    cuts: Vec<Cut>,
}

#[derive(Arbitrary, Debug)]
struct Solid {
    middle: [i8; 3],
    size: [u8; 3],
    turn: Option<[Number; 3]>,
}

#[derive(Arbitrary, Debug)]
struct Cut {
    eye: [Number; 3],
    turn: [Number; 3],
    fov: u8,
    near: u8,
    depth: u8,
    keeps_inside: bool,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Number {
    steps: i8,
    /// Its sign, and how many halvings of a step it is.
    nudge: Option<i8>,
}

impl Number {
    fn of(self, step: f32, steps: i8) -> f32 {
        let nudge = self.nudge.map_or(0.0, |nudge| {
            f32::from(nudge.signum()) / 2f32.powi(i32::from(nudge.unsigned_abs() % 26))
        });
        (f32::from(self.steps % steps) + nudge) * step
    }
}

fn pose(position: Vec3, turn: [Number; 3]) -> Pose {
    let [yaw, pitch, roll] = turn.map(|angle| angle.of(15.0, 24));
    Pose::new(position, yaw, pitch, roll)
}

fuzz_target!(|case: Case| {
    let cube = Primitive::Cube.mesh();
    let triangles =
        |solid: &Solid| {
            let middle = IVec3::from(solid.middle.map(|x| i32::from(x % 4))).as_vec3() / 2.0;
            let size = Vec3::from(solid.size.map(|x| f32::from(x % 4 + 1)));
            let pose = pose(middle, solid.turn.unwrap_or([Number { steps: 0, nudge: None }; 3]));
            Vec::from_iter(cube.surface().map(|triangle| {
                cube.positions(triangle).map(|corner| pose.transform(corner * size))
            }))
        };
    let mut mesh =
        Mesh::from_triangles(case.others.iter().flatten().chain([&case.first]).flat_map(triangles));
    let whole = mesh.volume();
    if mesh.has_sheets() {
        return;
    }
    for cut in case.cuts.iter().take(8) {
        let near = f32::from(cut.near % 8) / 2.0;
        let lens = Lens {
            fov: f32::from(cut.fov % 11 + 1) * 15.0,
            aspect: 1.0,
            near,
            far: near + f32::from(cut.depth % 16 + 1) / 2.0,
        };
        let frustum = Frustum { eye: pose(cut.eye.map(|x| x.of(0.5, 8)).into(), cut.turn), lens };
        let parts =
            Cutter::Native.split(&mesh, &frustum.region(Pose::default(), Vec3::ONE), Keep::Both);
        let [inside, outside] = parts.unwrap().into_meshes(&mesh);
        assert!(is_sealed(&inside) && is_sealed(&outside));
        let volumes = [&inside, &outside, &mesh].map(Mesh::volume);
        assert!((volumes[0] + volumes[1] - volumes[2]).abs() <= 1e-4 * whole, "{volumes:?}");
        assert!(volumes.iter().all(|&volume| volume >= -1e-4 * whole), "{volumes:?}");
        mesh = if cut.keeps_inside { inside } else { outside };
    }
});

/// Whether every edge has as many triangles on one side as on the other.
fn is_sealed(mesh: &Mesh) -> bool {
    let corners = mesh.parts().flatten().map(|triangle| mesh.point_ids(triangle));
    let mut edges = Vec::from_iter(corners.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]));
    let mut reversed = Vec::from_iter(edges.iter().map(|&[a, b]| [b, a]));
    edges.sort_unstable();
    reversed.sort_unstable();
    edges == reversed
}
