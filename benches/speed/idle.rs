//! What props cost while nothing touches them, beside as many plain boxes.

use std::fmt::Write;

use tintype_services::Source;

use crate::rig::{Game, medians, time};

const COUNT: usize = 10_000;
const TICKS: usize = 600;

/// Each kind of prop, and the keys that it needs.
const PROPS: [(&str, &str); 10] = [
    ("door", ""),
    ("ladder", "height = 3"),
    ("pane", ""),
    ("platform", "box = [1, 1, 1]\ntravel = [0, 2, 0]\nrunning = false"),
    ("switch", ""),
    ("plate", ""),
    ("socket", ""),
    ("trigger", "box = [1, 1, 1]"),
    ("wire", "power = 'switch1'\npath = [[0, 0, 0], [1, 0, 0]]"),
    ("receiver", ""),
];

/// A field of things, and a player beside it with five rolling balls.
fn level(kind: impl Fn(usize) -> (&'static str, &'static str)) -> Game {
    let mut text = "[[object]]\nbox = [4000, 1, 4000]\nposition = [0, -0.5, 0]\n".to_owned();
    for ball in 0..5 {
        let place = -10 - 3 * ball;
        _ = writeln!(
            text,
            "[[object]]\nsphere = 0.5\nbody = 'dynamic'\nposition = [{place}, 2, 0]\nvelocity = [0, 0, 60]"
        );
    }
    for i in 0..COUNT {
        let ((kind, keys), [x, z]) = (kind(i), [i % 100, i / 100].map(|step| 10 + 4 * step));
        _ = writeln!(text, "[[{kind}]]\nposition = [{x}, 0, {z}]\n{keys}");
    }
    let mut game = Game::start(Source::new("field.toml", &text), None);
    game.play(Source::new("settle.script", "wait 10"));
    game
}

pub(crate) fn run() {
    let mut games = [level(|_| ("object", "box = [1, 1, 1]")), level(|i| PROPS[i % PROPS.len()])];
    let stroll = format!("walk forward {0}\nwalk back {0}", TICKS / 2);
    let [plain, props] = medians(15, |_| {
        games.each_mut().map(|game| time(|| game.play(Source::new("stroll.script", &stroll))))
    });
    println!("| a tick, walking beside {COUNT} | time | ratio |\n| --- | --- | --- |");
    for (what, ms) in [("plain boxes", plain), ("idle props of ten kinds", props)] {
        println!("| {what} | {:.1} µs | {:.2} |", ms * 1000.0 / TICKS as f64, ms / plain);
    }
}
