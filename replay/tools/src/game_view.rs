//! What a game's own program knows of its recordings, beyond what they say.

use image::RgbaImage;
use tintype_kernel::{State, Tick};
use tintype_replay::Recording;
use tintype_tui::{Cartographer, Inspector, Positions};

/// Each method is asked about any recording, and keeps its default for another game's.
pub trait GameView {
    /// Fills in what an older file does not say of its fields.
    fn complete(&self, _recording: &mut Recording) {}

    fn is_solved(&self, _recording: &Recording, _state: &State) -> Option<bool> {
        None
    }

    /// An inspector of a recording, with all that the game lends it.
    fn inspector(&self, recording: Recording) -> Inspector {
        Inspector::new(recording)
    }

    fn cartographer(&self, recording: &Recording) -> Option<Box<dyn Cartographer>> {
        Some(Box::new(Positions::of(recording)?))
    }

    /// A picture of each of some ticks, unless they cannot be drawn here at all.
    fn pictures(
        &self,
        _ticks: &[(&Recording, Tick)],
        _size: [u32; 2],
    ) -> Option<Result<Vec<RgbaImage>, String>> {
        None
    }
}

/// Knows nothing.
pub struct AnyGame;

impl GameView for AnyGame {}
