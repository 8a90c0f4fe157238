//! What a tick costs when there is nothing to do, against as many deliveries to an actor that does nothing.

use tintype_kernel::{Declaration, Inputs, Kernel, Phase, Service};
use tintype_services::Source;
use tintype_services::script::Driver;

use crate::rig::{Game, medians, time};

const TICKS: usize = 6000;

struct Idler;

impl Service for Idler {
    const NAME: &'static str = "idler";

    fn declare(service: &mut Declaration<Self>) {
        Phase::ALL.iter().for_each(|&phase| _ = service.on_phase(phase, |_, _| Ok(())));
    }
}

pub(crate) fn run() {
    let scratch = tempfile::tempdir().unwrap();
    let level =
        Source::new("empty.toml", "object = [{ box = [9, 1, 9], position = [0, -0.5, 0] }]");
    let Game { runtime, mut session } = Game::start(level, Some(&scratch.path().join("a.ttr")));
    let mut bare = runtime.block_on(async { Kernel::builder().service(|| Idler).build().unwrap() });
    let [game, bare] = medians(21, |_| {
        let game = async {
            for _ in 0..TICKS {
                session.step(Driver::idle()).await.unwrap();
            }
        };
        let bare = async {
            for _ in 0..TICKS {
                bare.tick(Inputs::default()).await.unwrap();
            }
        };
        [time(|| runtime.block_on(game)), time(|| runtime.block_on(bare))]
    })
    .map(|ms| ms * 1000.0 / TICKS as f64);
    println!("| a tick | time | ratio |\n| --- | --- | --- |");
    println!("| of one actor that does nothing in five phases | {bare:.1} µs | 1 |");
    println!("| recorded, standing on a floor | {game:.1} µs | {:.1} |", game / bare);
}
