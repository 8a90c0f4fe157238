//! The built-in solutions against real time, from reading the level to closing the recording.

use std::path::Path;

use tintype_kernel::Tick;
use tintype_services::{Disk, Source, game};

use crate::rig::{Game, medians, time};

pub(crate) fn run() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("levels");
    let files =
        [folder.join("gallery"), folder].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let mut levels = Vec::from_iter(files.map(|entry| entry.unwrap().path()));
    levels.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    levels.sort();
    let scratch = tempfile::tempdir().unwrap();
    let recording = scratch.path().join("a.ttr");

    println!("| level | real time | with no file | recording | times real time |");
    println!("| --- | --- | --- | --- | --- |");
    let row = |name: &str, [real, bare, recorded]: [f64; 3]| {
        println!(
            "| {name} | {:.1} s | {bare:.1} ms | {recorded:.1} ms | {:.0} |",
            real / 1000.0,
            real / recorded
        );
    };
    let mut total = [0.0; 3];
    for level in levels {
        let solve = |recording| {
            let mut game = Game::start(Source::read(&Disk, &level).unwrap(), recording);
            game.play(Source::read(&Disk, &level.with_extension("script")).unwrap());
            assert!(game::is_solved(game.session.state()));
            let ticks = game.session.timeline().last();
            game.session.finish().unwrap();
            ticks
        };
        let real = solve(None).0 as f64 * 1000.0 / f64::from(Tick::RATE);
        let times = medians(5, |_| [real, time(|| solve(None)), time(|| solve(Some(&recording)))]);
        row(&level.file_stem().unwrap().to_string_lossy(), times);
        total = [0, 1, 2].map(|i| total[i] + times[i]);
    }
    row("all", total);
}
