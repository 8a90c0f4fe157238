//! Fifty surfaces in view, under the capture manager and with all at High in every frame.

use tintype_render::{Frame, Offscreen, Quality, Size};
use tintype_services::Source;
use tintype_services::game::FIRST_PLAYER;
use tintype_services::surface::capture::Capture;
use tintype_services::viewer::Tier;

use crate::rig::{Game, time};

const SIZE: Size = Size { width: 1280, height: 720 };
/// A whole number of every tier's periods.
const FRAMES: u32 = 60;

/// A wall of mirrors, portals and monitors, which faces a colonnade.
fn level() -> Source {
    let place = |i: u32| {
        format!(
            "position = [{}, {}, -7], size = [1.3, 1]",
            (i % 10) as f32 * 1.5 - 6.75,
            (i / 10) as f32 * 1.15 + 0.7
        )
    };
    let of_kind = |kind: u32, keys: &str| {
        String::from_iter(
            (0..50)
                .filter(|i| i % 5 == kind || kind == 0 && i % 5 > 2)
                .map(|i| format!("{{ {}, {keys} }},", place(i))),
        )
    };
    let columns = (0..60).map(|i| format!("{{ box = [0.6, 6, 0.6], position = [{}, 3, {}] }}, {{ sphere = 0.6, position = [{0}, 6.5, {1}] }},", i % 10 * 4 - 18, i / 10 * 4 + 3));
    let text = format!(
        "camera = [{{ name = 'c', fixed = true, position = [0, 1.6, 2], rotation = [180, 0, 0] }}]\nmirror = [{}]\nportal = [{} {{ name = 'far', position = [0, 2, 1], rotation = [0, 0, 0], to = 'far' }}]\nmonitor = [{}]\nobject = [{{ box = [90, 1, 90], position = [0, -0.5, 0] }}, {}]",
        of_kind(0, "depth = 1"),
        of_kind(1, "depth = 1, to = 'far'"),
        of_kind(2, "depth = 1, camera = 'c'"),
        String::from_iter(columns),
    );
    Source::new("wall.toml", &text)
}

pub(crate) fn run() {
    println!(
        "| quality | managed | captures | all at High | captures | ratio | targets made | memory |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    for quality in [Quality::Fast, Quality::Top] {
        let mut game = Game::start(level(), None);
        let mut screens =
            [None, Some(Tier::High)].map(|tier| (tier, Offscreen::new(quality).unwrap(), 0.0));
        let mut warm = None;
        for number in 0..2 * FRAMES {
            game.play(Source::new(
                "sway",
                if number % 20 < 10 { "walk left 1" } else { "walk right 1" },
            ));
            if number == FRAMES {
                warm = Some(screens.each_ref().map(|(_, screen, _)| screen.usage()));
            }
            // The baseline is the same in every frame, so a tenth of them will do.
            for (tier, screen, total_ms) in
                screens.iter_mut().filter(|(tier, ..)| tier.is_none() || number % 10 == 0)
            {
                let mut frame =
                    Frame::new(game.session.state(), game.session.blobs(), FIRST_PLAYER);
                frame.tier = *tier;
                let ms = time(|| screen.draw(&frame, SIZE).unwrap());
                *total_ms += if warm.is_some() { ms } else { 0.0 };
            }
        }
        assert_eq!(
            game.session
                .state()
                .rows::<Capture>()
                .iter()
                .filter(|(_, capture)| capture.tier > Tier::Off)
                .count(),
            50
        );
        let (warm, frames) = (warm.unwrap(), [FRAMES, FRAMES / 10].map(f64::from));
        let [managed, all] = [0, 1].map(|i| {
            (
                screens[i].2 / frames[i],
                (screens[i].1.usage().captures - warm[i].captures) as f64 / frames[i],
            )
        });
        let usage = screens[0].1.usage();
        println!(
            "| {quality:?} | {:.0} ms | {:.1} | {:.0} ms | {:.0} | {:.2} | {} | {:.0} MB |",
            managed.0,
            managed.1,
            all.0,
            all.1,
            managed.0 / all.0,
            usage.targets_made - warm[0].targets_made,
            usage.capture_bytes as f64 / 1e6
        );
    }
}
