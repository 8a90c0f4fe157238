//! What this game lends the commands that only read.

use image::RgbaImage;
use tintype_kernel::{Row, State, Tick};
use tintype_render::Size;
use tintype_replay::Recording;
use tintype_services::game;
use tintype_services::player::Player;
use tintype_tools::{AnyGame, GameView};
use tintype_tui::{Cartographer, Inspector};

use crate::headless::{HeadlessRenderer, LazyRenderer};
use crate::map::MapMaker;
use crate::program;

pub(crate) struct OwnGame;

fn is_own(recording: &Recording) -> bool {
    game::is_own(recording.timeline().schema())
}

impl GameView for OwnGame {
    fn complete(&self, recording: &mut Recording) {
        if is_own(recording) {
            recording.assume_domains(program::game().schema());
        }
    }

    fn is_solved(&self, recording: &Recording, state: &State) -> Option<bool> {
        is_own(recording).then(|| game::is_solved(&state.conformed(program::game().schema())))
    }

    fn inspector(&self, recording: Recording) -> Inspector {
        if !is_own(&recording) {
            return AnyGame.inspector(recording);
        }
        Inspector::new(recording)
            .with_map(MapMaker::new())
            .with_pictures(LazyRenderer::default())
            .opening_on(Player::TABLE)
    }

    fn cartographer(&self, recording: &Recording) -> Option<Box<dyn Cartographer>> {
        if is_own(recording) {
            Some(Box::new(MapMaker::new()))
        } else {
            AnyGame.cartographer(recording)
        }
    }

    fn pictures(
        &self,
        ticks: &[(&Recording, Tick)],
        [width, height]: [u32; 2],
    ) -> Option<Result<Vec<RgbaImage>, String>> {
        let is_drawable = ticks.iter().all(|(recording, _)| is_own(recording));
        let mut headless = is_drawable.then(HeadlessRenderer::open)?.ok()?;
        headless.hud = false;
        let draw = |&(recording, tick): &(&Recording, Tick)| {
            headless.draw_tick(
                recording.timeline(),
                tick,
                recording.blobs(),
                Size { width, height },
            )
        };
        Some(ticks.iter().map(draw).collect())
    }
}
