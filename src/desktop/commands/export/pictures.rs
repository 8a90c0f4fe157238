//! A recording as an animation, or as its frames.

use std::collections::BTreeSet;

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbaImage};
use tintype_kernel::Tick;
use tintype_render::Size;
use tintype_replay::Recording;
use tintype_tools::destination::Destination;
use tintype_tools::interrupt::Interrupt;

use super::Export;
use crate::desktop::arguments;
use crate::failure::{Failure, Outcome};
use crate::headless::{self, HeadlessRenderer};

/// From 1, for the best colours, to 30, for the quickest.
const QUANTISING_SPEED: i32 = 15;

impl Export {
    pub(super) fn gif(&self, recording: &Recording, destination: Destination) -> Outcome<u64> {
        let pictures = self.pictures(recording)?;
        destination.stream(|out| {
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

    /// Each is named by its tick. None goes into the folder until all are drawn.
    pub(super) fn frames(&self, recording: &Recording) -> Outcome<u64> {
        let ticks = self.stretch.ticks(recording, self.every().into())?;
        let names = BTreeSet::from_iter(ticks.map(frame_name));
        self.check_folder(&names)?;
        let (pictures, interrupt) = (self.pictures(recording)?, Interrupt::listen());
        let drawn = std::fs::create_dir_all(&self.output)
            .and_then(|()| tempfile::tempdir_in(&self.output))
            .map_err(|error| self.unwritten(error))?;
        for picture in pictures {
            let (tick, picture) = picture?;
            if interrupt.has_come() {
                return Err(Failure::interrupted());
            }
            std::fs::write(drawn.path().join(frame_name(tick)), headless::png(&picture)?)
                .map_err(|error| self.unwritten(error))?;
        }
        // Another export may have come to the folder since.
        self.check_folder(&names)?;
        for name in &names {
            let png =
                std::fs::read(drawn.path().join(name)).map_err(|error| self.unwritten(error))?;
            Destination::claim(&self.output.join(name))?.write(&png)?;
        }
        Ok(names.len() as u64)
    }

    /// Refuses a folder with a frame that would be left among these, or that cannot be replaced.
    fn check_folder(&self, names: &BTreeSet<String>) -> Outcome<()> {
        let entries = self.output.read_dir().into_iter().flatten().flatten();
        let found = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let tick_of = |name: &str| name.strip_suffix(".png")?.parse().ok().map(Tick);
        for name in BTreeSet::from_iter(
            found.filter(|name| tick_of(name).map(frame_name).as_ref() == Some(name)),
        ) {
            if !names.contains(&name) {
                let cause = format!(
                    "it has frames of an earlier export, such as {name}, which would be left among the new ones; choose another folder, or empty it"
                );
                return Err(Failure::in_file(&self.output, cause));
            }
            Destination::claim(&self.output.join(name))?;
        }
        Ok(())
    }

    fn every(&self) -> u8 {
        self.every.map_or(3, u8::from)
    }

    fn pictures(
        &self,
        recording: &Recording,
    ) -> Outcome<impl Iterator<Item = Outcome<(Tick, RgbaImage)>>> {
        let eye = self
            .eye
            .zip(self.target)
            .map(|(eye, target)| arguments::view(eye, target))
            .transpose()?;
        let (ticks, mut headless) =
            (self.stretch.ticks(recording, self.every().into())?, HeadlessRenderer::open()?);
        (headless.eye, headless.hud) = (eye, !self.no_hud);
        Ok(ticks.map(move |tick| {
            let picture = headless.draw_tick(
                recording.timeline(),
                tick,
                recording.blobs(),
                self.size.unwrap_or(Size { width: 640, height: 360 }),
            );
            Ok((tick, picture.map_err(|error| Failure::in_file(&self.file, error))?))
        }))
    }
}

fn frame_name(tick: Tick) -> String {
    format!("{:07}.png", tick.0)
}
