//! What a tick costs beside rapier's own step, and as a world grows around a few bodies.

use std::fmt::Write;

use glam::Vec3;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use tintype_services::Source;
use tintype_services::physics::Motion;
use tintype_services::script::Driver;

use crate::rig::{Game, time};

const TICKS: usize = 240;
/// Enough for a resume point of the largest world, which are the furthest apart.
const FIELD_TICKS: usize = 2400;
const FLOOR: &str =
    "player.position = [0, 0, 60]\n[[object]]\nbox = [9000, 1, 9000]\nposition = [0, -0.5, 0]\n";

fn tick(game: &mut Game) -> f64 {
    time(|| game.runtime.block_on(game.session.step(Driver::idle())).unwrap())
}

fn awake(game: &Game) -> usize {
    game.session.state().rows::<Motion>().iter().filter(|(_, motion)| !motion.asleep).count()
}

pub(crate) fn run() {
    heap();
    println!(
        "\n| five bodies awake, beside | median tick | ratio | mean, with resume points | slowest |\n| --- | --- | --- | --- | --- |"
    );
    for (what, keys, counts) in [
        ("fixed objects", "", [1000, 100_000]),
        ("sleeping bodies", "body = 'dynamic'", [1000, 10_000]),
    ] {
        let mut games = counts.map(|count| field(keys, count));
        let rounds = Vec::from_iter((0..FIELD_TICKS).map(|_| games.each_mut().map(tick)));
        let mut base = None;
        for (i, count) in counts.into_iter().enumerate() {
            assert_eq!(awake(&games[i]), 5);
            let mut times = Vec::from_iter(rounds.iter().map(|round| round[i] * 1000.0));
            times.sort_by(f64::total_cmp);
            let (median, mean) =
                (times[FIELD_TICKS / 2], times.iter().sum::<f64>() / FIELD_TICKS as f64);
            println!(
                "| {count} {what} | {median:.0} µs | {:.2} | {mean:.0} µs | {:.1} ms |",
                median / *base.get_or_insert(median),
                times[FIELD_TICKS - 1] / 1000.0
            );
        }
    }
}

/// A thousand crates fall into a heap, in the game with its recording and in rapier alone.
fn heap() {
    let (mut level, mut bare) = (FLOOR.to_owned(), PhysicsWorld::default());
    bare.insert_collider(
        ColliderBuilder::cuboid(4500.0, 0.5, 4500.0).translation(Vec3::NEG_Y * 0.5).friction(0.6),
        None,
    );
    for i in 0..1000u16 {
        let [x, y, z] = [i % 10, i / 100, i / 10 % 10].map(f32::from);
        let place = Vec3::new(x * 1.3 + y * 0.45, 1.0 + y * 1.4, z * 1.3 + y * 0.35);
        _ = writeln!(level, "[[object]]\nbox = [1, 1, 1]\nbody = 'dynamic'\nposition = {place}");
        bare.insert(
            RigidBodyBuilder::dynamic().translation(place).angular_damping(0.3),
            ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(100.0).friction(0.6),
        );
    }
    let scratch = tempfile::tempdir().unwrap();
    let mut game =
        Game::start(Source::new("heap.toml", &level), Some(&scratch.path().join("a.ttr")));
    let [whole, step] = (0..TICKS)
        .fold([0.0; 2], |[whole, step], _| [whole + tick(&mut game), step + time(|| bare.step())])
        .map(|ms| ms / TICKS as f64);
    println!("| {} bodies awake | mean | ratio |\n| --- | --- | --- |", awake(&game));
    println!(
        "| rapier's step | {step:.2} ms | 1 |\n| a recorded tick | {whole:.2} ms | {:.2} |",
        whole / step
    );
}

fn field(keys: &str, count: u32) -> Game {
    let balls = "[[object]]\nsphere = 0.5\nbody = 'dynamic'\nposition = [-20, 2, 0]\nvelocity = [0, 0, 60]\narray = { count = 5, step = [-3, 0, 0] }";
    let rows = format!(
        "array = [{{ count = 100, step = [3, 0, 0] }}, {{ count = {}, step = [0, 0, -3] }}]",
        count / 100
    );
    let mut game = Game::start(
        Source::new(
            "field.toml",
            &format!(
                "{FLOOR}{balls}\n[[object]]\nbox = [1, 1, 1]\nposition = [10, 0.5, 0]\n{keys}\n{rows}"
            ),
        ),
        None,
    );
    game.play(Source::new("settle.script", "wait 200"));
    game
}
