//! What a tick costs when there is nothing to do: the kernel, its actors and the record.

use tintype_services::Source;
use tintype_services::script::Driver;

use crate::rig::{Game, medians, time};

const TICKS: usize = 6000;

pub(crate) fn run() {
    let scratch = tempfile::tempdir().unwrap();
    let level =
        Source::new("empty.toml", "object = [{ box = [9, 1, 9], position = [0, -0.5, 0] }]");
    let Game { runtime, mut session } = Game::start(level, Some(&scratch.path().join("a.ttr")));
    let [ms] = medians(21, |_| {
        [time(|| {
            runtime.block_on(async {
                for _ in 0..TICKS {
                    session.step(Driver::idle()).await.unwrap();
                }
            })
        })]
    });
    println!("| a recorded tick, standing on a floor | {:.1} µs |", ms * 1000.0 / TICKS as f64);
}
