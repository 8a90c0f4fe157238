//! Models in play: hollow bodies, seams, burial, and cuts that fail.

use glam::Vec3;
use tintype_kernel::Blobs;
use tintype_services::mesh::Mesh;
use tintype_services::model;

use crate::cutting::cuboid;
use crate::workshop::{Workshop, named};

fn glb(triangles: Vec<[Vec3; 3]>) -> Vec<u8> {
    model::to_glb(&Mesh::from_triangles(triangles), Default::default(), &Blobs::default()).unwrap()
}

/// Two legs under a top, 4 m wide and 3 m high.
fn gate() -> Vec<u8> {
    let leg = |x: f32| cuboid(Vec3::new(x - 0.3, 0.0, -0.8), Vec3::new(x + 0.3, 2.6, 0.8));
    glb([leg(-1.7), leg(1.7), cuboid(Vec3::new(-2.0, 2.5, -0.9), Vec3::new(2.0, 3.0, 0.9))]
        .concat())
}

const FLOOR: &str = "{ name = 'floor', box = [40, 1, 40], position = [0, -0.5, 0] }";

#[test]
fn a_decomposed_body_has_its_hollow_and_is_decomposed_once() {
    let level = |decompose| {
        format!(
            "object = [{FLOOR}, {{ name = 'gate', model = 'gate.glb', position = [0, 0, -3], body = 'dynamic', decompose = {decompose} }}]"
        )
    };
    let shop = Workshop::new().with("gate.glb", gate()).with("level.toml", level(false));
    shop.write("level.script", "wait 30\nwalk forward 90\nexpect players[0].position.z < -5.9\nexpect objects[gate].position.z > -3.01");
    shop.ends(1, "run level.toml --solution");

    shop.write("level.toml", level(true));
    let hash = || shop.json("run level.toml --solution --sync-test 2")["hash"].clone();
    let first = hash();
    let cached = shop.path("cache/tintype").read_dir().unwrap().next().unwrap().unwrap().path();
    let written = || cached.metadata().unwrap().modified().unwrap();
    let (when, bytes) = (written(), std::fs::read(&cached).unwrap());
    assert_eq!((hash(), written()), (first.clone(), when));
    std::fs::write(&cached, &bytes[..bytes.len() - 1]).unwrap();
    assert_eq!((hash(), std::fs::read(&cached).unwrap()), (first, bytes));
}

#[test]
fn a_gate_without_its_top_is_two_bodies_that_stand_where_they_were() {
    let level = format!(
        "player = {{ holds = 'camera1' }}\ncamera = [{{ mode = 'cut' }}]\nobject = [{FLOOR}, {{ name = 'gate', model = 'gate.glb', position = [0, 0, -8], body = 'dynamic' }}]"
    );
    let shop = Workshop::new().with("gate.glb", gate()).with("level.toml", level);
    shop.record("a", "wait 60\nlook 0 18\ntake\nwait 60\nwalk to 0 -12");
    let end = shop.json("dump a.ttr");
    for leg in ["gate", "gate~2"].map(|name| named(&end, "objects", name)) {
        let (volume, x) = (leg["volume"].as_f64().unwrap(), leg["position"][0].as_f64().unwrap());
        assert!((volume - 0.6 * 1.6 * 1.6).abs() < 0.01 && x.abs() < 0.01, "{leg}");
    }
}

#[test]
fn a_fine_floor_is_walked_at_full_speed_over_chunks_and_cuts_and_holds_a_slab() {
    let point = |x: i16, z: i16| Vec3::new(f32::from(x) / 4.0, 0.0, f32::from(z) / 4.0);
    let squares = (-60..60).flat_map(|x| {
        (-60..60).map(move |z| [point(x, z), point(x, z + 1), point(x + 1, z + 1), point(x + 1, z)])
    });
    let level = "player = { holds = 'camera1' }\ncamera = [{ far = 9 }]\nobject = [{ name = 'floor', model = 'floor.glb' },
        { name = 'slab', box = [1, 0.03, 1], position = [2, 9, -4], body = 'dynamic' }]";
    let shop = Workshop::new()
        .with("level.toml", level)
        .with("floor.glb", glb(squares.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()));
    shop.record("a", "take\nplace\nwalk forward 180\nexpect players[0].position.z < -11.99\nexpect players[0].position.y > -0.01\nwait 120
        expect objects[slab].position.y > 0.005\nexpect objects[slab].position.y < 0.02");
}

#[test]
fn a_player_inside_a_model_is_eased_out() {
    let level = format!("object = [{FLOOR}, {{ model = 'block.glb' }}]");
    let shop = Workshop::new()
        .with("level.toml", level)
        .with("block.glb", glb(cuboid(Vec3::new(-9.0, 0.001, -9.0), Vec3::new(9.0, 3.0, 9.0))));
    shop.record("a", "wait 5\nexpect players[0].position.y < 1\nwait 90\nexpect players[0].grounded\nexpect players[0].position.y > 2.99");
}

#[test]
fn an_object_whose_cut_fails_stays_whole_and_play_goes_on() {
    let level = format!(
        "cutter = 'manifold'\nplayer = {{ holds = 'camera1' }}\ncamera = [{{ mode = 'cut' }}]
        object = [{FLOOR}, {{ name = 'sail', model = 'sail.glb', position = [0, 1, -3] }}]"
    );
    let shop = Workshop::new()
        .with("level.toml", level)
        .with("sail.glb", glb(vec![[Vec3::ZERO, Vec3::X * 9.0, Vec3::Y]]));
    shop.record(
        "a",
        "take\nexpect failed_cuts[sail] exists\nexpect objects[floor].volume < 1599\nwait 5",
    );
    let [start, end] = ["0", "end"].map(|tick| shop.json(&format!("dump a.ttr --tick {tick}")));
    assert_eq!(named(&start, "objects", "sail"), named(&end, "objects", "sail"));
    assert!(named(&end, "failed_cuts", "sail")["cause"].as_str().unwrap().contains("sheets"));
    assert!(shop.ends(0, "info a.ttr").out.contains("cut failed at 2"));
    shop.ends(0, "verify a.ttr");
}

#[test]
fn bodies_with_round_bases_come_to_rest_on_a_cut_floor() {
    let rim = |i: u8, y| {
        let at = glam::Vec2::from_angle(f32::from(i % 24) * std::f32::consts::TAU / 24.0);
        Vec3::new(at.x, y, -at.y)
    };
    let side =
        |i| [[Vec3::ZERO, rim(i + 1, 0.0), rim(i, 0.0)], [rim(i, 0.0), rim(i + 1, 0.0), Vec3::Y]];
    let cone = |i: u8| {
        format!(
            "{{ model = 'cone.glb', body = 'dynamic', position = [{}, {}, 9], rotation = [{}, {}, 0] }}",
            i * 4,
            1 + i,
            i * 31,
            i * 9
        )
    };
    let level = format!(
        "player = {{ holds = 'camera1' }}\ncamera = [{{ mode = 'cut' }}]\nobject = [{FLOOR}, {}]",
        Vec::from_iter((0..5).map(cone)).join(", ")
    );
    let shop = Workshop::new()
        .with("level.toml", level)
        .with("cone.glb", glb((0..24).flat_map(side).collect()));
    let rests = (2..7).map(|i| {
        format!("expect objects[object{i}].position.y > -0.01\nexpect bodies[object{i}].asleep\n")
    });
    shop.record("a", &format!("take\nwait 600\n{}", String::from_iter(rests)));
}
