//! The split, on public models and on every awkward case.

use glam::{IVec3, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tintype_kernel::Blobs;
use tintype_services::geometry::{CutError, Cutter, Frustum, Keep, Lens, Parts};
use tintype_services::mesh::{Measures, Mesh, Primitive};
use tintype_services::model::Model;
use tintype_services::{Disk, Pose};

use crate::oracle::{frustum_into, pyramid, solid};
use crate::workshop::{Workshop, shared};

fn split(cutter: Cutter, mesh: &Mesh, frustum: &Frustum) -> [Mesh; 2] {
    cutter
        .split(mesh, &frustum.region(Pose::default(), Vec3::ONE), Keep::Both)
        .unwrap()
        .into_meshes(mesh)
}

/// Whether every edge has as many triangles on one side as on the other. Unlike being closed,
/// that also holds where two parts of a solid touch.
fn is_sealed(mesh: &Mesh) -> bool {
    let edges = mesh
        .surface()
        .map(|triangle| mesh.point_ids(triangle))
        .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut edges = Vec::from_iter(edges);
    let mut reversed = Vec::from_iter(edges.iter().map(|&[a, b]| [b, a]));
    edges.sort_unstable();
    reversed.sort_unstable();
    edges == reversed
}

#[track_caller]
fn assert_adds_up(whole: Measures, [inside, outside]: [Measures; 2], case: &str) {
    let skin = |part: Measures| part.area - part.cap_area;
    let (volume, area) = (inside.volume + outside.volume, skin(inside) + skin(outside));
    assert!(
        (volume - whole.volume).abs() <= 1e-5 * whole.volume,
        "{case}: volume {volume} of {}",
        whole.volume
    );
    assert!(
        (area - skin(whole)).abs() <= 1e-5 * whole.area,
        "{case}: area {area} of {}",
        skin(whole)
    );
}

/// One line of `expected.tsv`.
struct Expected {
    file: String,
    triangles: usize,
    bounds: [f64; 6],
    closed: bool,
    volume: Option<f64>,
    area: f64,
}

fn each_public_model(wanted: impl Fn(&Expected) -> bool, check: impl Fn(&Expected, &Model)) {
    let folder = shared("models");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|line| {
        let cells = Vec::from_iter(line.split('\t'));
        Expected {
            file: cells[0].into(),
            triangles: cells[1].parse().unwrap(),
            bounds: std::array::from_fn(|i| cells[2 + i].parse().unwrap()),
            closed: cells[8] == "1",
            volume: cells[11].parse().ok(),
            area: cells[13].parse().unwrap(),
        }
    });
    let rows = Vec::from_iter(rows.filter(wanted));
    assert!(!rows.is_empty());
    for expected in rows {
        check(
            &expected,
            &Model::load(&Disk, &folder.join(&expected.file), &Blobs::default()).unwrap(),
        );
    }
}

#[test]
#[cfg_attr(not(public_models), ignore = "it needs ../shared/models")]
fn public_models_load_as_expected() {
    each_public_model(
        |_| true,
        |expected, model| {
            let (file, bounds, measures) =
                (&expected.file, model.mesh.bounds(), model.mesh.measure());
            assert_eq!(
                (model.triangles, measures.closed),
                (expected.triangles, expected.closed),
                "{file}"
            );
            let found = [bounds.min, bounds.max]
                .map(|corner| (corner.as_dvec3() + model.origin).to_array());
            let slack = 1e-5 * f64::from(bounds.size().length());
            assert!(
                found
                    .as_flattened()
                    .iter()
                    .zip(expected.bounds)
                    .all(|(a, b)| (a - b).abs() < slack),
                "{file}: {found:?}"
            );
            assert!((measures.area / expected.area - 1.0).abs() < 1e-4, "{file}: {measures:?}");
            assert!(
                expected.volume.is_none_or(|volume| (measures.volume / volume - 1.0).abs() < 1e-4),
                "{file}: {measures:?}"
            );
        },
    );
}

fn cut_200_ways(expected: &Expected, Model { mesh, .. }: &Model) {
    let (whole, oracle) = (mesh.measure(), expected.closed.then(|| solid(mesh)));
    let mut crossings = 0;
    for seed in 0..200 {
        let case = format!("{}, seed {seed}", expected.file);
        let frustum = frustum_into(mesh.bounds(), 70.0, &mut fastrand::Rng::with_seed(seed));
        let parts = split(Cutter::Native, mesh, &frustum).map(|part| part.measure());
        crossings += usize::from(parts.iter().all(|part| part.triangles > 0));
        assert_adds_up(whole, parts, &case);
        assert!(!expected.closed || parts.iter().all(|part| part.closed), "{case}: {parts:?}");
        // The oracle takes far longer than all the rest.
        if let Some(oracle) = oracle
            .as_ref()
            .filter(|_| seed % 10 == 0 || std::env::var_os("TINTYPE_THOROUGH").is_some())
        {
            let volume = oracle.intersection(&pyramid(&frustum)).volume();
            assert!(
                (parts[0].volume - volume).abs() <= 1e-5 * whole.volume,
                "{case}: {parts:?} against {volume}"
            );
        }
    }
    assert!(crossings > 100, "{}: only {crossings} frustums cut it", expected.file);
}

#[test]
#[cfg_attr(not(public_models), ignore = "it needs ../shared/models")]
fn closed_public_models_give_closed_parts_that_add_up_and_agree_with_the_oracle() {
    each_public_model(|model| model.closed, cut_200_ways);
}

#[test]
#[cfg_attr(not(public_models), ignore = "it needs ../shared/models")]
fn open_public_models_keep_their_area() {
    each_public_model(|model| !model.closed, cut_200_ways);
}

#[test]
#[cfg_attr(not(public_models), ignore = "it needs ../shared/models")]
fn the_files_that_slice_writes_are_closed_and_keep_their_textures() {
    each_public_model(
        |model| model.closed,
        |expected, Model { mesh, .. }| {
            let shop = Workshop::new()
                .with("a.glb", std::fs::read(shared("models").join(&expected.file)).unwrap());
            let point = |point: Vec3| format!("{},{},{}", point.x, point.y, point.z);
            let (eye, target) = (
                mesh.bounds().max + mesh.bounds().size() * Vec3::new(0.3, 0.1, 0.6),
                mesh.bounds().center(),
            );
            let figures = shop.json(&format!("slice a.glb --eye {} --target {} --fov 14 --far 900 --inside inside.glb --outside outside.glb", point(eye), point(target)));
            let textures = |mesh: &Mesh| {
                Vec::from_iter(mesh.materials().iter().filter_map(|material| material.texture))
            };
            for name in ["inside", "outside"] {
                let part =
                    Model::load(&Disk, &shop.path(&format!("{name}.glb")), &Blobs::default())
                        .unwrap()
                        .mesh;
                let measures = part.measure();
                assert!(
                    measures.closed && figures[name]["closed"] == true,
                    "{} {name}",
                    expected.file
                );
                assert!(
                    (measures.volume / figures[name]["volume"].as_f64().unwrap() - 1.0).abs()
                        < 1e-5
                );
                assert_eq!(textures(&part).first(), textures(mesh).first());
            }
        },
    );
}

fn cut_50_times(mut mesh: Mesh) {
    let (bounds, mut oracle, mut dice) =
        (mesh.bounds(), solid(&mesh), fastrand::Rng::with_seed(50));
    let whole = mesh.volume();
    for cut in 0..50 {
        let frustum = frustum_into(bounds, 6.0, &mut dice);
        (mesh, oracle) = (frustum.difference(&mesh), oracle.difference(&pyramid(&frustum)));
        assert!(mesh.measure().closed, "cut {cut} leaks");
    }
    let (ours, theirs) = (mesh.volume(), oracle.volume());
    assert!((ours - theirs).abs() < 1e-5 * whole && ours > 0.1 * whole, "{ours} against {theirs}");
    let (ours, theirs) = (mesh.measure().triangles, oracle.num_tri());
    assert!(ours * 10 <= theirs * 12, "{ours} triangles against {theirs}");
}

#[test]
fn fifty_cuts_of_a_cube_neither_leak_nor_pile_up_triangles() {
    cut_50_times(Primitive::Cube.mesh());
}

#[test]
#[cfg_attr(not(public_models), ignore = "it needs ../shared/models")]
fn fifty_cuts_of_spot_neither_leak_nor_pile_up_triangles() {
    each_public_model(
        |model| model.file == "spot.glb",
        |_, model| cut_50_times(model.mesh.clone()),
    );
}

pub(crate) fn cuboid(min: Vec3, max: Vec3) -> Vec<[Vec3; 3]> {
    let cube = Primitive::Cube.mesh();
    cube.surface()
        .map(|triangle| {
            cube.positions(triangle).map(|corner| Vec3::select(corner.cmpgt(Vec3::ZERO), max, min))
        })
        .collect()
}

fn centred(half: f32) -> Vec<[Vec3; 3]> {
    cuboid(Vec3::splat(-half), Vec3::splat(half))
}

fn any_frustum() -> impl Strategy<Value = Frustum> {
    any::<u64>().prop_map(|seed| {
        frustum_into(Primitive::Sphere.mesh().bounds(), 70.0, &mut fastrand::Rng::with_seed(seed))
    })
}

/// One whose planes run through the points, edges and faces of a grid of whole metres.
fn grid_frustum() -> impl Strategy<Value = Frustum> {
    ([-3..=3, -3..=3, -3..=3], 0..8u8, -2..=2i8, 0..8u8, 0..3u8, 1..5u8).prop_map(
        |(eye, yaw, pitch, roll, near, depth)| Frustum {
            eye: Pose::new(
                IVec3::from(eye).as_vec3(),
                f32::from(yaw) * 45.0,
                f32::from(pitch) * 45.0,
                f32::from(roll) * 45.0,
            ),
            lens: Lens { fov: 90.0, aspect: 1.0, near: near.into(), far: (near + depth).into() },
        },
    )
}

/// Boxes on that grid, which overlap, coincide, and touch by faces, edges and corners.
fn grid_boxes() -> impl Strategy<Value = Vec<Vec<[Vec3; 3]>>> {
    let one = ([-2..=1, -2..=1, -2..=1], [1..=3, 1..=3, 1..=3]).prop_map(|(min, size)| {
        let min = IVec3::from(min).as_vec3();
        cuboid(min, min + IVec3::from(size).as_vec3())
    });
    prop::collection::vec(one, 1..5)
}

/// Cuts some solids as one mesh, and holds the parts against the oracle's for each alone.
#[track_caller]
fn check_solids(mesh: &Mesh, solids: &[Vec<[Vec3; 3]>], signs: &[f64], frustum: &Frustum) {
    let parts = split(Cutter::Native, mesh, frustum);
    assert!(parts.iter().all(is_sealed));
    assert_adds_up(mesh.measure(), parts.each_ref().map(Mesh::measure), "");
    let inside = |triangles: &Vec<_>| {
        solid(&Mesh::from_triangles(triangles.clone())).intersection(&pyramid(frustum)).volume()
    };
    let expected: f64 =
        solids.iter().zip(signs.iter().cycle()).map(|(solid, sign)| sign * inside(solid)).sum();
    assert!(
        (parts[0].volume() - expected).abs() < 1e-5 * mesh.volume(),
        "{} against {expected}",
        parts[0].volume()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn faces_in_a_plane_and_shells_that_overlap_or_touch(boxes in grid_boxes(), frustum in prop_oneof![grid_frustum(), any_frustum()]) {
        check_solids(&Mesh::from_triangles(boxes.concat()), &boxes, &[1.0], &frustum);
    }

    #[test]
    fn a_cavity_stays_hollow(frustum in prop_oneof![grid_frustum(), any_frustum()]) {
        let cavity = centred(1.0).into_iter().map(|[a, b, c]| [a, c, b]);
        let mesh = Mesh::from_triangles(centred(2.0).into_iter().chain(cavity));
        check_solids(&mesh, &[centred(2.0), centred(1.0)], &[1.0, -1.0], &frustum);
    }

    #[test]
    fn a_frustum_wholly_inside_a_solid_leaves_a_cavity(frustum in any_frustum()) {
        let [inside, outside] = split(Cutter::Native, &Mesh::from_triangles(centred(200.0)), &frustum).map(|part| part.measure());
        prop_assert!(inside.closed && outside.closed);
        prop_assert_eq!((inside.triangles, outside.triangles), (12, 24));
        prop_assert!((inside.volume / frustum.mesh().volume() - 1.0).abs() < 1e-2);
    }

    #[test]
    fn the_same_frustum_twice_changes_nothing(boxes in grid_boxes(), frustum in prop_oneof![grid_frustum(), any_frustum()]) {
        for mesh in [Mesh::from_triangles(boxes.concat()), Primitive::Sphere.mesh()] {
            let [inside, outside] = split(Cutter::Native, &mesh, &frustum);
            let again = |part| Cutter::Native.split(part, &frustum.region(Pose::default(), Vec3::ONE), Keep::Both).unwrap();
            prop_assert!(inside.is_empty() || matches!(again(&inside), Parts::Inside));
            prop_assert!(matches!(again(&outside), Parts::Outside));
        }
    }

    #[test]
    fn degenerate_triangles_and_fins_do_not_open_a_solid(frustum in any_frustum(), edge in 0..12usize) {
        let mut triangles = centred(1.0);
        let [a, b, c] = triangles.swap_remove(edge);
        let middle = (a + b) / 2.0;
        // A triangle of no area mends a split edge, two have corners in one place, and one is a fin.
        triangles.extend([[a, middle, c], [middle, b, c], [a, b, middle], [a, a, b], [c; 3], [b, c, (b + c) * 2.0 + a * 0.1]]);
        let mesh = Mesh::from_triangles(triangles);
        let parts = split(Cutter::Native, &mesh, &frustum).map(|part| part.measure());
        assert_adds_up(mesh.measure(), parts, "");
        prop_assert!((parts[0].volume - frustum.intersection(&Mesh::from_triangles(centred(1.0))).volume()).abs() < 1e-4);
    }

    #[test]
    fn any_heap_of_triangles_keeps_its_area(corners in prop::collection::vec([-2..=2, -2..=2, -2..=2], 3..60), frustum in prop_oneof![grid_frustum(), any_frustum()]) {
        let mesh = Mesh::from_triangles(corners.as_chunks().0.iter().map(|triangle| triangle.map(|corner| IVec3::from(corner).as_vec3())));
        assert_adds_up(mesh.measure(), split(Cutter::Native, &mesh, &frustum).map(|part| part.measure()), "");
    }

    #[test]
    fn a_flat_opening_is_cut_as_a_solid_and_a_sheet_gets_no_cap(frustum in any_frustum()) {
        let without = |gone: fn(&[Vec3; 3]) -> bool| Mesh::from_triangles(centred(1.0).into_iter().filter(|triangle| !gone(triangle)));
        let inside = |mesh: Mesh| frustum.intersection(&mesh).measure();
        let (whole, bottomless) = (inside(without(|_| false)), inside(without(|t| t.iter().all(|corner| corner.y < 0.0))));
        prop_assert!((whole.volume - bottomless.volume).abs() < 1e-5 && (whole.cap_area - bottomless.cap_area).abs() < 1e-4);
        prop_assert_eq!(inside(without(|t| t.iter().any(|corner| corner.y > 0.0))).cap_area, 0.0);
    }

    #[test]
    fn thirty_kilometres_out_a_cut_is_the_same(frustum in grid_frustum()) {
        let (mesh, far) = (Primitive::Sphere.mesh(), Vec3::new(30_000.0, 100.0, -30_000.0));
        let moved = Frustum { eye: Pose { position: frustum.eye.position + far, ..frustum.eye }, ..frustum };
        let parts = Cutter::Native.split(&mesh, &moved.region(Pose::new(far, 0.0, 0.0, 0.0), Vec3::ONE), Keep::Both).unwrap();
        prop_assert_eq!(parts.into_meshes(&mesh), split(Cutter::Native, &mesh, &frustum));
    }

    #[test]
    fn the_manifold_cutter_agrees_and_the_whole_one_goes_by_the_centre(frustum in any_frustum()) {
        let mesh = Mesh::from_triangles([centred(1.0), cuboid(Vec3::ZERO, Vec3::splat(1.5))].concat());
        let [native, manifold, whole] = [Cutter::Native, Cutter::Manifold, Cutter::Whole].map(|cutter| split(cutter, &mesh, &frustum).map(|part| part.measure()));
        for (ours, theirs) in native.iter().zip(manifold) {
            prop_assert!(theirs.closed && (ours.volume - theirs.volume).abs() < 1e-4 && (ours.cap_area - theirs.cap_area).abs() < 1e-3);
        }
        let centre = Mesh::from_triangles(cuboid(Vec3::splat(0.249), Vec3::splat(0.251)));
        prop_assert_eq!(whole[usize::from(frustum.intersection(&centre).is_empty())], mesh.measure());
    }
}

#[test]
fn the_manifold_cutter_refuses_a_sheet() {
    let frustum = Frustum { eye: Pose::new(Vec3::Z, 0.0, 0.0, 0.0), lens: Lens::default() };
    let sheet = Mesh::from_triangles([[Vec3::ZERO, Vec3::X, Vec3::Y]]);
    let refusal =
        Cutter::Manifold.split(&sheet, &frustum.region(Pose::default(), Vec3::ONE), Keep::Both);
    assert!(matches!(refusal, Err(CutError::NotSolid(_))));
}
