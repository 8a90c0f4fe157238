//! A frame of each level of the campaign, at moments along its solution, beside one of an empty sky and some under lamps.

use std::path::Path;

use tintype_kernel::Tick;
use tintype_render::{Frame, Offscreen, Quality, Size};
use tintype_services::game::FIRST_PLAYER;
use tintype_services::{Disk, Source};

use crate::rig::{Game, medians, solved_levels, time};

const SIZE: Size = Size { width: 640, height: 360 };
/// In a row, so that surfaces take their turns.
const FRAMES: u64 = 5;
/// Each with the number of moments that it is measured at.
const QUALITIES: [(Quality, u64); 3] = [(Quality::Plain, 8), (Quality::Fast, 2), (Quality::Top, 1)];

/// The mean over the moments of each one's median frame, and the slowest of those.
fn measure(game: &Game, screen: &mut Offscreen, moments: u64) -> [f64; 2] {
    let timeline = game.session.timeline();
    let times = (0..moments).map(|moment| {
        let first = timeline.last().0.saturating_sub(2 * FRAMES) * moment / moments;
        let [ms] = medians(FRAMES as usize, |i| {
            let state = timeline.at(Tick(first + 2 * i as u64)).unwrap().state;
            let mut frame = Frame::new(&state, game.session.blobs(), FIRST_PLAYER);
            frame.tier = None;
            [time(|| screen.draw(&frame, SIZE).unwrap())]
        });
        ms
    });
    times.fold([0.0; 2], |[mean, worst], ms| [mean + ms / moments as f64, ms.max(worst)])
}

pub(crate) fn run() {
    let mut screens =
        QUALITIES.map(|(quality, moments)| (Offscreen::new(quality).unwrap(), moments));
    println!("{}x{}, on {}\n", SIZE.width, SIZE.height, screens[0].0.driver());
    println!(
        "| level | starts in | plain | its slowest moment | fast | top |\n| --- | --- | --- | --- | --- | --- |"
    );
    let mut row = |name: &str, level: Source, script: Source| {
        let mut game = None;
        let start = time(|| {
            let session = &game.insert(Game::to_look_back_on(level)).session;
            let mut screen = Offscreen::new(Quality::Plain).unwrap();
            screen.draw(&Frame::new(session.state(), session.blobs(), FIRST_PLAYER), SIZE).unwrap();
            screen
        });
        let mut game = game.unwrap();
        game.play(script);
        let [[plain, slowest], [fast, _], [top, _]] =
            screens.each_mut().map(|(screen, moments)| measure(&game, screen, *moments));
        println!(
            "| {name} | {start:.0} ms | {plain:.1} ms | {slowest:.1} ms | {fast:.1} ms | {top:.1} ms |"
        );
    };
    row("the sky alone", Source::new("sky.toml", ""), Source::new("sky.script", "wait 20"));
    let (root, wait) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), || Source::new("wait.script", "wait 240"));
    match root.join("../shared/blender/room.glb") {
        room if room.exists() => row(
            "a room from Blender",
            Source::new(
                &room,
                "scene = 'room.glb'\nobject = [{ name = 'WindowCutter', visible = false }]",
            ),
            wait(),
        ),
        _ => println!("| NOT RUN: the room needs ../shared/blender |"),
    }
    for side in [2, 20] {
        let level = format!(
            "object = [{{ box = [170, 0.2, 170], position = [0, -0.1, -70], at = [[0, 0, 0], [0, 4, 0]] }}]
            light = [{{ position = [-4, 3, -4], range = 7, array = [{{ count = {side}, step = [4, 0, 0] }}, {{ count = {side}, step = [0, 0, -7] }}] }}]"
        );
        row(
            &format!("a hall with {} lamps", side * side),
            Source::new("hall.toml", &level),
            wait(),
        );
    }
    for path in &solved_levels(&[root.join("levels")]) {
        let [level, script] =
            [path, &path.with_extension("script")].map(|path| Source::read(&Disk, path).unwrap());
        row(&path.file_stem().unwrap().to_string_lossy(), level, script);
    }
}
