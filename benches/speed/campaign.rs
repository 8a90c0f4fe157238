//! Playing and verifying solutions against real time.

use std::fmt::Write;
use std::path::Path;

use tintype_kernel::Tick;
use tintype_replay::{Recording, Verification, verify};
use tintype_services::{Disk, Source, game};

use crate::rig::{Game, medians, solved_levels, time};

pub(crate) fn run() {
    println!("| level | real time | recording | verifying | times real time |");
    println!("| --- | --- | --- | --- | --- |");
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mechanics = root.join("services/mechanics/src").read_dir().unwrap();
    let galleries = mechanics.map(|entry| entry.unwrap().path().join("gallery"));
    let galleries = galleries.chain([root.join("levels/gallery")]).collect();
    for (name, folders) in [("the campaign", vec![root.join("levels")]), ("the gallery", galleries)]
    {
        let mut total = [0.0; 3];
        for level in solved_levels(&folders) {
            let read = |path: &Path| Source::read(&Disk, path).unwrap();
            let times = measure(|| read(&level), &read(&level.with_extension("script")));
            row(&level.file_stem().unwrap().to_string_lossy(), times);
            total = [0, 1, 2].map(|i| total[i] + times[i]);
        }
        row(name, total);
    }
    let (level, script) = boxes();
    row("a level of boxes", measure(|| level.clone(), &script));
}

/// The milliseconds that a solution lasts, takes to record from its level's text, and takes to verify from its file.
fn measure(level: impl Fn() -> Source, script: &Source) -> [f64; 3] {
    let scratch = tempfile::tempdir().unwrap();
    medians(3, |round| {
        let (path, mut ticks) = (scratch.path().join(format!("{round}.ttr")), Tick(0));
        let recording = time(|| {
            let mut game = Game::start(level(), Some(&path));
            game.play(script.clone());
            assert!(game::is_solved(game.session.state()));
            ticks = game.session.timeline().last();
            game.session.finish().unwrap();
        });
        let verifying = time(|| {
            let recording = Recording::open(&path).unwrap();
            let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
            let kernel = || game::kernel(recording.blobs()).build().unwrap();
            assert_eq!(
                runtime.block_on(verify(&recording, kernel, |_| {})).unwrap(),
                Verification::Same
            );
        });
        [ticks.0 as f64 * 1000.0 / f64::from(Tick::RATE), recording, verifying]
    })
}

fn row(name: &str, [real, recording, verifying]: [f64; 3]) {
    println!(
        "| {name} | {:.1} s | {recording:.1} ms | {verifying:.1} ms | {:.0} |",
        real / 1000.0,
        real / verifying
    );
}

/// A minute's walk among a hundred boxes, with a photo of some placed on the way.
fn boxes() -> (Source, Source) {
    let level = "player.holds = 'camera'\ncamera = [{ name = 'camera', far = 20 }]\nexit = [{ position = [0, 0, 6] }]
object = [
    { box = [80, 1, 80], position = [0, -0.5, 0] },
    { box = [1, 2, 1], position = [-13.5, 1, -5], array = [{ count = 10, step = [3, 0, 0] }, { count = 10, step = [0, 0, -3] }] },
]";
    let mut script = "take\nlook 10 0\nplace\n".to_owned();
    (0..6).for_each(|_| _ = writeln!(script, "walk to 9 3\nwalk to -9 3"));
    (
        Source::new("boxes.toml", level),
        Source::new("boxes.script", &(script + "walk to 0 3\nwalk to 0 6")),
    )
}
