//! A recording as an animation, or as its frames.

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbaImage};
use tintype_kernel::Tick;
use tintype_render::Size;
use tintype_replay::Recording;

use super::Export;
use crate::cli;
use crate::darkroom::{self, Darkroom};
use crate::failure::{Failure, Outcome};
use crate::library::Library;

/// From 1, for the best colours, to 30, for the quickest.
const QUANTISING_SPEED: i32 = 15;

impl Export {
    pub(super) fn gif(&self, recording: &Recording) -> Outcome<u64> {
        let pictures = self.pictures(recording)?;
        self.write(|out| {
            let mut gif = GifEncoder::new_with_speed(out, QUANTISING_SPEED);
            gif.set_repeat(Repeat::Infinite).map_err(|error| self.unwritten(error))?;
            pictures
                .map(|picture| {
                    // A GIF counts in hundredths of a second, so the rounding is carried from frame to frame.
                    let (tick, picture) = picture?;
                    let [start, end] = [0, self.every()]
                        .map(|ticks| (tick.0 + u64::from(ticks)) * 100 / u64::from(Tick::RATE));
                    let delay = Delay::from_numer_denom_ms((end - start) as u32 * 10, 1);
                    gif.encode_frame(Frame::from_parts(picture, 0, 0, delay))
                        .map(|()| 1)
                        .map_err(|error| self.unwritten(error))
                })
                .sum()
        })
    }

    /// Each is named by its tick.
    pub(super) fn frames(&self, recording: &Recording, library: &Library) -> Outcome<u64> {
        let pictures = self.pictures(recording)?;
        std::fs::create_dir_all(&self.output).map_err(|error| self.unwritten(error))?;
        pictures
            .map(|picture| {
                let (tick, picture) = picture?;
                library
                    .write(
                        &self.output.join(format!("{:07}.png", tick.0)),
                        &darkroom::png(&picture)?,
                    )
                    .map(|()| 1)
            })
            .sum()
    }

    fn every(&self) -> u8 {
        self.every.map_or(3, u8::from)
    }

    fn pictures(
        &self,
        recording: &Recording,
    ) -> Outcome<impl Iterator<Item = Outcome<(Tick, RgbaImage)>>> {
        let eye =
            self.eye.zip(self.target).map(|(eye, target)| cli::view(eye, target)).transpose()?;
        let (ticks, mut darkroom) =
            (self.stretch.ticks(recording, self.every().into())?, Darkroom::open()?);
        (darkroom.eye, darkroom.hud) = (eye, !self.no_hud);
        Ok(ticks.map(move |tick| {
            let picture = darkroom.draw_tick(
                recording.timeline(),
                tick,
                recording.blobs(),
                self.size.unwrap_or(Size { width: 640, height: 360 }),
            );
            Ok((tick, picture.map_err(|error| Failure::in_file(&self.file, error))?))
        }))
    }
}
