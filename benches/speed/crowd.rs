//! The ticks after a photo has put hundreds of objects into one another.

use std::fmt::Write;

use tintype_services::Source;
use tintype_services::script::Driver;

use crate::rig::{Game, medians, time};

const TICKS: usize = 120;

pub(crate) fn run() {
    println!(
        "| placed into one another | the tick that places | the slowest of the next {TICKS} | the same, spread out |"
    );
    println!("| --- | --- | --- | --- |");
    for (what, keys, count, spread) in [
        ("boxes", "box = [1, 1, 1]", 300, 1.0),
        ("trees", "shape = 'tree'", 300, 1.0),
        ("arches", "shape = 'arch'", 300, 3.0),
        ("loose boxes", "box = [1, 1, 1]\nbody = 'dynamic'", 300, 4.5),
        ("loose boxes on one spot", "box = [1, 1, 1]\nbody = 'dynamic'", 130, 0.2),
    ] {
        let [[placing, slowest], [_, apart]] = [spread, 30.0].map(|spread| {
            medians(3, |_| {
                let mut game = about_to_place(keys, count, spread);
                let placing = time(|| game.play(Source::new("", "input raise click")));
                game.play(Source::new("", "expect count(photos) == 0"));
                let tick =
                    |_| time(|| game.runtime.block_on(game.session.step(Driver::idle())).unwrap());
                [placing, (0..TICKS).map(tick).fold(0.0, f64::max)]
            })
        });
        println!("| {count} {what} | {placing:.1} ms | {slowest:.1} ms | {apart:.1} ms |");
    }
}

/// It has a photo of a heap, with a ball to drop on it.
fn about_to_place(keys: &str, count: usize, spread: f32) -> Game {
    let mut level = "player.holds = 'c'\ncamera = [{ name = 'c', fov = 100 }]\n[[object]]\nbox = [300, 1, 300]\nposition = [0, -0.5, 0]
        [[object]]\nsphere = 0.5\nbody = 'dynamic'\nposition = [0, 7, -12]\n".to_owned();
    let mut dice = fastrand::Rng::with_seed(3);
    for _ in 0..count {
        let [x, z] = [(); 2].map(|()| (2.0 * dice.f32() - 1.0) * spread);
        _ = writeln!(
            level,
            "[[object]]\n{keys}\nposition = [{x}, 0.5, {}]",
            z - 10.0 - 2.0 * spread
        );
    }
    let mut game = Game::start(Source::new("crowd.toml", &level), None);
    game.play(Source::new("", "take\nlook 180 0\nhold raise\nwait 1"));
    game
}
