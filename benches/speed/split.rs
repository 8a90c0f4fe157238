//! One mesh split into both its parts, against manifold-rust and against the least that any split
//! must do.

use std::path::Path;

use glam::Vec3;
use tintype_kernel::Blobs;
use tintype_services::geometry::{Cutter, Frustum, Keep};
use tintype_services::mesh::{Mesh, Triangle, Vertex};
use tintype_services::model::Model;
use tintype_services::{Disk, Pose};

use crate::oracle::{frustum_into, pyramid, solid};
use crate::rig::{medians, time};

const FRUSTUMS: usize = 20;

pub(crate) fn run() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/models");
    if !folder.is_dir() {
        return println!("NOT RUN: it needs the models in ../shared/models");
    }
    println!(
        "| model | triangles | split | manifold-rust | times faster | classify and copy | times that |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for name in ["spot", "scorpion"] {
        let Model { mesh, triangles, .. } =
            Model::load(&Disk, &folder.join(format!("{name}.glb")), &Blobs::default()).unwrap();
        let (oracle, mut dice) = (solid(&mesh), fastrand::Rng::with_seed(1));
        let frustums = std::iter::repeat_with(|| frustum_into(mesh.bounds(), 70.0, &mut dice));
        let cuts = |frustum: &Frustum| {
            (0.05..0.95).contains(&(frustum.intersection(&mesh).volume() / mesh.volume()))
        };
        let mut means = [0.0; 3];
        for frustum in frustums.filter(cuts).take(FRUSTUMS) {
            let pyramid = pyramid(&frustum);
            let times = medians(5, |_| {
                [
                    time(|| {
                        Cutter::Native
                            .split(&mesh, &frustum.region(Pose::default(), Vec3::ONE), Keep::Both)
                            .unwrap()
                    }),
                    time(|| oracle.split(&pyramid)),
                    time(|| classify_and_copy(&mesh, &frustum)),
                ]
            });
            means = [0, 1, 2].map(|i| means[i] + times[i] / FRUSTUMS as f64);
        }
        let [ours, theirs, floor] = means;
        println!(
            "| {name} | {triangles} | {ours:.2} ms | {theirs:.1} ms | {:.0} | {floor:.2} ms | {:.1} |",
            theirs / ours,
            ours / floor
        );
    }
}

/// Sorts the triangles by their corners' sides, and copies the points and vertices. It cuts nothing.
fn classify_and_copy(
    mesh: &Mesh,
    frustum: &Frustum,
) -> ([Vec<Triangle>; 2], Vec<Vec3>, Vec<Vertex>) {
    let region = frustum.region(Pose::default(), Vec3::ONE);
    let inside = Vec::from_iter(mesh.points().iter().map(|&point| region.contains(point)));
    let mut parts = [(); 2].map(|()| Vec::with_capacity(2 * mesh.points().len()));
    for triangle in mesh.surface() {
        parts[usize::from(mesh.point_ids(triangle).iter().all(|&point| inside[point as usize]))]
            .push(*triangle);
    }
    (parts, mesh.points().to_vec(), mesh.vertices().to_vec())
}
