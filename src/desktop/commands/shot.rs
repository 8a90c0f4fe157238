use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use glam::DVec3;
use tintype_kernel::{Blobs, Tick};
use tintype_render::Size;
use tintype_replay::{Session, Timeline};
use tintype_tools::interrupt::Interrupt;
use tintype_tools::product::Product;

use crate::command_files::{self, CommandFiles};
use crate::desktop::arguments;
use crate::failure::{Failure, Outcome, Status};
use crate::headless::{self, HeadlessRenderer};
use crate::platform;
use crate::simulation;

#[derive(Args)]
pub(crate) struct Shot {
    /// A level file, the name of a built-in level, or a recording
    #[arg(value_name = "LEVEL|FILE")]
    source: PathBuf,
    /// A session tick, `end`, or the name of a mark. A level idles until that tick
    #[arg(long, value_name = "T", default_value = "end")]
    tick: String,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = arguments::size)]
    size: Size,
    /// Hide the HUD, and what the player holds
    #[arg(long)]
    no_hud: bool,
    /// Draw the view cameras' frustums and gizmos
    #[arg(long, conflicts_with = "no_hud")]
    gizmos: bool,
    /// Look from here, instead of through the first player's eyes
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true, requires = "target")]
    eye: Option<DVec3>,
    /// What --eye looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true, requires = "eye")]
    target: Option<DVec3>,
    /// The PNG file to write
    #[arg(short, long, value_name = "X.png")]
    output: PathBuf,
}

impl Shot {
    pub(crate) fn run(self) -> Outcome<Status> {
        let eye = self
            .eye
            .zip(self.target)
            .map(|(eye, target)| arguments::view(eye, target))
            .transpose()?;

        let files = CommandFiles::default();
        let draw = |timeline: &Timeline, tick, blobs: &Blobs| {
            let destination = files.outputs.claim(&self.output, Product::Picture)?;
            if self
                .output
                .extension()
                .is_some_and(|extension| !extension.eq_ignore_ascii_case("png"))
            {
                return Err(Failure::in_file(
                    &self.output,
                    "a shot is a PNG image, so name a .png file",
                ));
            }
            let mut headless = HeadlessRenderer::open()?;
            (headless.eye, headless.hud, headless.gizmos) = (eye, !self.no_hud, self.gizmos);
            let image = headless
                .draw_tick(timeline, tick, blobs, self.size)
                .map_err(|error| Failure::in_file(&self.source, error))?;
            destination.write(&headless::png(&image)?)?;
            Ok(Status::Success)
        };
        if tintype_tools::product::is_recording(&self.source) {
            files.outputs.protect(&self.source);
            let recording = super::open(&self.source)?;
            command_files::check_is_own(&recording)?;
            draw(recording.timeline(), super::resolve(&recording, &self.tick)?, recording.blobs())
        } else {
            let session = self.simulated(&files)?;
            draw(session.timeline(), session.timeline().last(), session.blobs())
        }
    }

    fn simulated(&self, files: &CommandFiles) -> Outcome<Session> {
        let level = files.level(&self.source)?;
        let until = if self.tick.eq_ignore_ascii_case("end") { Ok(0) } else { self.tick.parse() };
        let no_marks = |_| {
            Failure::in_file(
                &self.source,
                format!("`{}` is not a tick number; only a recording has marks", self.tick),
            )
        };
        let until = Tick(until.map_err(no_marks)?);
        platform::block_on(NonZeroUsize::MIN, async move {
            let mut session = simulation::unrecorded(&level);
            simulation::open(&mut session, &level).await?;
            simulation::play_out(&mut session, None, until, &Interrupt::default()).await?;
            Ok(session)
        })
    }
}
