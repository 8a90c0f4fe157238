//! Pictures of recorded ticks, for files and for the inspector.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbaImage};
use tintype_kernel::PlayerId;
use tintype_kernel::{Blobs, Schema, State, Tick};
use tintype_render::{Frame, Offscreen, Quality, RenderError, Size};
use tintype_replay::Timeline;
use tintype_services::surface::Past;
use tintype_services::{Pose, game};
use tintype_tui::Photographer;

use crate::failure::{Failure, Outcome};
use crate::program;

pub(crate) struct HeadlessRenderer {
    screen: Offscreen,
    schema: Schema,
    /// Instead of the first player's.
    pub eye: Option<Pose>,
    player: PlayerId,
    pub hud: bool,
    pub gizmos: bool,
}

impl HeadlessRenderer {
    pub(crate) fn open() -> Result<Self, RenderError> {
        Self::with(Quality::Top)
    }

    fn with(quality: Quality) -> Result<Self, RenderError> {
        Ok(Self {
            screen: Offscreen::new(quality)?,
            schema: program::game().schema().clone(),
            eye: None,
            player: game::FIRST_PLAYER,
            hud: true,
            gizmos: false,
        })
    }

    /// Draws a tick of a timeline of any version.
    pub(crate) fn draw_tick(
        &mut self,
        timeline: &Timeline,
        tick: Tick,
        blobs: &Blobs,
        size: Size,
    ) -> Result<RgbaImage, String> {
        let state =
            timeline.at(tick).map_err(|error| error.to_string())?.state.conformed(&self.schema);
        self.player = viewer(timeline);
        let past = Past::gather(timeline, tick, &state, |earlier| earlier.conformed(&self.schema));
        self.draw(&state, &past, blobs, size)
    }

    fn draw(
        &mut self,
        state: &State,
        past: &Past,
        blobs: &Blobs,
        size: Size,
    ) -> Result<RgbaImage, String> {
        let mut frame = Frame::new(state, blobs, self.player);
        frame.game = program::game();
        (frame.eye, frame.hud, frame.past) = (self.eye, self.hud, Some(past));
        (frame.gizmos, frame.body) = (self.gizmos, self.gizmos && self.eye.is_some());
        self.screen.draw(&frame, size).map_err(|error| error.to_string())
    }
}

/// Whose view a recording is: the first player's, unless a client made it.
pub(crate) fn viewer(timeline: &Timeline) -> PlayerId {
    let inputs = (0..600)
        .map_while(|tick| timeline.at(Tick(tick)).ok())
        .map(|entry| entry.record.inputs.clone());
    inputs
        .take_while(|inputs| inputs.mirrored().is_some())
        .find_map(|inputs| inputs.players.into_keys().next())
        .unwrap_or(game::FIRST_PLAYER)
}

pub(crate) fn png(image: &RgbaImage) -> Outcome<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    DynamicImage::from(image.clone())
        .into_rgb8()
        .write_to(&mut png, ImageFormat::Png)
        .map_err(Failure::trouble)?;
    Ok(png.into_inner())
}

/// Opens the GPU only when the inspector first wants a picture.
#[derive(Default)]
pub(crate) struct LazyRenderer(Option<Result<HeadlessRenderer, String>>);

impl Photographer for LazyRenderer {
    fn picture(
        &mut self,
        state: &State,
        blobs: &Blobs,
        [width, height]: [u32; 2],
    ) -> Result<RgbaImage, String> {
        let headless = self.0.get_or_insert_with(|| {
            HeadlessRenderer::with(Quality::Fast).map_err(|error| error.to_string())
        });
        let headless = headless.as_mut().map_err(|cause| cause.clone())?;
        // In half blocks, letters would be a blur.
        headless.hud = width >= 480;
        headless.draw(
            &state.conformed(&headless.schema),
            &Past::default(),
            blobs,
            Size { width, height },
        )
    }
}
