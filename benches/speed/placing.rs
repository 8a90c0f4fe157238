//! The whole tick that places a photo in a large level, against manifold-rust's cuts alone.

use std::f32::consts::TAU;
use std::fmt::Write;
use std::path::Path;

use glam::{Vec2, Vec3};
use manifold_rust::manifold::Manifold;
use tintype_kernel::{Blobs, State};
use tintype_services::game::FIRST_PLAYER;
use tintype_services::geometry::{Cutter, Frustum, Keep, Lens, Parts};
use tintype_services::mesh::Mesh;
use tintype_services::player::Player;
use tintype_services::registrar::{self, Object};
use tintype_services::{Source, model};

use crate::oracle::{pyramid, solid};
use crate::rig::{Game, medians, time};

const PROPS: usize = 299;
/// Props come in this many shapes.
const KINDS: u8 = 20;
const FAR: f32 = 45.0;

pub(crate) fn run() {
    let scratch = tempfile::tempdir().unwrap();
    let save = |name: String, mesh| {
        std::fs::write(
            scratch.path().join(name),
            model::to_glb(&mesh, Default::default(), &Blobs::default()).unwrap(),
        )
        .unwrap()
    };
    save("ground.glb".into(), ground());
    (0..KINDS).for_each(|kind| save(format!("{kind}.glb"), prop(kind)));

    let mut games = [1, 11].map(|districts| {
        let mut game = Game::start(
            Source::new(scratch.path().join("town.toml"), &level(districts)),
            Some(&scratch.path().join(format!("{districts}.ttr"))),
        );
        game.play(Source::new("", "wait 200"));
        game
    });
    let objects =
        games.each_ref().map(|game| Vec::from_iter(game.session.state().rows::<Object>().iter()));
    let triangles = |i: usize| {
        objects[i]
            .iter()
            .map(|(_, o)| games[i].session.blobs().get::<Mesh>(o.mesh).unwrap().surface().count())
            .sum::<usize>()
    };
    let sizes = [0, 1].map(|i| format!("{} triangles, {} objects", triangles(i), objects[i].len()));

    let (mut cut, mut worst, mut after) = (0, 0.0f64, 0.0);
    const ROUNDS: usize = 21;
    let [take, place, larger, theirs] = medians(ROUNDS, |round| {
        let yaw = round as f32 * 17.0;
        let [([take, place], cuts), ([_, larger], _)] = games.each_mut().map(|game| {
            let start = game.session.timeline().last();
            // A player aims for long enough that the file has caught up.
            let mut play = |script: String| {
                game.session.catch_up().unwrap();
                time(|| game.play(Source::new("", &script)))
            };
            play(format!("look {yaw} -4\nhold raise\nwait 1"));
            let take = play("input raise click".into());
            play(format!("look {} -8\nhold raise\nwait 1", yaw + 100.0));
            let cuts = cuts_for_manifold(game.session.state(), game.session.blobs());
            game.session.catch_up().unwrap();
            let place = time(|| game.play(Source::new("", "input raise click")));
            let next = (0..10).map(|_| time(|| game.play(Source::new("", "wait 1"))));
            after = next.fold(after, f64::max);
            let back = game.session.timeline().last().0 - start.0;
            game.play(Source::new("", &format!("expect count(photos) == 0\nexpect objects[ground~2] exists\nrewind {back}\nwait 1")));
            ([take, place], cuts)
        });
        (cut, worst) = (cut + cuts.len(), worst.max(place));
        [
            take,
            place,
            larger,
            time(|| Vec::from_iter(cuts.iter().map(|[solid, frustum]| solid.difference(frustum)))),
        ]
    });
    println!("| in a level of {} | time | ratio |\n| --- | --- | --- |", sizes[0]);
    println!(
        "| manifold-rust, cutting the {} objects that the frustum crosses | {theirs:.1} ms | 1 |",
        cut / ROUNDS
    );
    println!("| the tick that places | {place:.1} ms | {:.2} |", place / theirs);
    println!("| the slowest such tick | {worst:.1} ms | |");
    println!("| the slowest of the ten after each | {after:.1} ms | |");
    println!("| the tick that takes | {take:.1} ms | |");
    println!(
        "| the tick that places, with {} | {larger:.1} ms | {:.2} of the smaller level's |",
        sizes[1],
        larger / place
    );
}

/// Each object that the player's frustum crosses, and that frustum in its space.
fn cuts_for_manifold(state: &State, blobs: &Blobs) -> Vec<[Manifold; 2]> {
    let eye = state.get::<Player>(FIRST_PLAYER.into()).unwrap().eye();
    let frustum = Frustum { eye, lens: Lens { far: FAR, ..Lens::default() } };
    let crossed = |(_, object): (_, Object)| {
        let mesh = blobs.get::<Mesh>(object.mesh).unwrap();
        let parts = Cutter::Native
            .split(&mesh, &frustum.region(object.pose(), object.scale), Keep::Inside)
            .unwrap();
        matches!(parts, Parts::Across { .. }).then(|| {
            [solid(&mesh), pyramid(&Frustum { eye: object.pose().relate(eye), ..frustum })]
        })
    };
    registrar::near_frustum(state, &frustum).into_iter().filter_map(crossed).collect()
}

/// The player stands in the first district. The others are out of any photo's reach.
fn level(districts: u8) -> String {
    let mut level = format!(
        "player = {{ position = [0, 1, 0], holds = 'camera1' }}\ncamera = [{{ far = {FAR} }}]\nobject = [\n"
    );
    for district in 0..districts {
        let (x, mut dice) = (f32::from(district) * 120.0, fastrand::Rng::with_seed(7));
        let name = if district == 0 { "name = 'ground', " } else { "" };
        writeln!(level, "{{ {name}model = 'ground.glb', position = [{x}, 0, 0] }},").unwrap();
        for _ in 0..PROPS {
            let Vec2 { x: dx, y: z } =
                Vec2::from_angle(dice.f32() * TAU) * (4.0 + 28.0 * dice.f32().sqrt());
            let (model, y, yaw) = (
                Path::new(&dice.u8(..KINDS).to_string()).with_extension("glb"),
                0.5 + 5.0 * dice.f32(),
                dice.u16(..360),
            );
            writeln!(
                level,
                "{{ model = {model:?}, position = [{}, {y}, {z}], rotation = [{yaw}, {yaw}, 0] }},",
                x + dx
            )
            .unwrap();
        }
    }
    level + "]"
}

/// A closed surface that wraps round both ways, as a torus does.
fn wrapped(around: u16, across: u16, point: impl Fn(f32, f32) -> Vec3) -> Mesh {
    let at = |i: u16, j: u16| {
        point(f32::from(i % around) / f32::from(around), f32::from(j % across) / f32::from(across))
    };
    let quads = (0..around)
        .flat_map(|i| (0..across).map(move |j| [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)]));
    Mesh::from_triangles(
        quads
            .map(|quad| quad.map(|(i, j)| at(i, j)))
            .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]),
    )
}

/// A lumpy ring of 520 triangles.
fn prop(kind: u8) -> Mesh {
    wrapped(26, 10, |u, v| {
        let tube =
            Vec2::from_angle(v * TAU) * (0.4 + 0.1 * (u * TAU * 3.0 + f32::from(kind)).sin());
        let ring = Vec2::from_angle(u * TAU) * (1.0 + tube.x);
        Vec3::new(ring.x, tube.y, ring.y)
    })
}

/// A rolling disc of about 45,000 triangles, 70 m across, with a pinhole beside the player.
fn ground() -> Mesh {
    wrapped(150, 150, |u, v| {
        let out = 1.0 - (1.0 - 2.0 * v).abs();
        let Vec2 { x, y: z } = Vec2::from_angle(u * TAU) * (0.1 + 35.0 * out.sqrt());
        Vec3::new(
            x + 2.0,
            0.2 * (x / 3.0).sin() * (z / 2.0).cos()
                - (v * TAU).sin().signum() * (out * (1.0 - out)).sqrt().min(0.4),
            z,
        )
    })
}
