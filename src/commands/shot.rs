use std::io::Cursor;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use glam::DVec3;
use tintype_kernel::{Blobs, State, Tick};
use tintype_render::{Frame, Offscreen, Quality, Size};
use tintype_replay::{RecordError, Recording, SessionOptions};
use tintype_services::game;

use crate::failure::{Failure, Outcome, Status};
use crate::interrupt::Interrupt;
use crate::library::Library;
use crate::{cli, simulation};

#[derive(Args)]
pub(crate) struct Shot {
    /// A level file, the name of a built-in level, or a recording
    #[arg(value_name = "LEVEL|FILE")]
    source: PathBuf,
    /// A session tick, `end`, or the name of a mark. A level idles until that tick
    #[arg(long, value_name = "T", default_value = "end")]
    tick: String,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: Size,
    /// Hide the HUD, and what the player holds
    #[arg(long)]
    no_hud: bool,
    /// Look from here, instead of through the first player's eyes
    #[arg(long, value_name = "X,Y,Z", value_parser = cli::point, allow_hyphen_values = true, requires = "target")]
    eye: Option<DVec3>,
    /// What --eye looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = cli::point, allow_hyphen_values = true, requires = "eye")]
    target: Option<DVec3>,
    /// The PNG file to write
    #[arg(short, long, value_name = "X.png")]
    output: PathBuf,
}

struct World {
    state: State,
    blobs: Blobs,
}

impl Shot {
    pub(crate) fn run(self) -> Outcome<Status> {
        let eye =
            self.eye.zip(self.target).map(|(eye, target)| cli::view(eye, target)).transpose()?;
        let library = Library::default();
        let world = if self.is_of_recording() {
            self.recorded(&library)
        } else {
            self.simulated(&library)
        }?;
        library.check_output(&self.output)?;

        let mut frame = Frame::new(&world.state, &world.blobs, game::FIRST_PLAYER);
        (frame.eye, frame.hud) = (eye, !self.no_hud);
        let image = Offscreen::new(Quality::Top)?.draw(&frame, self.size);
        let image = image::DynamicImage::from(
            image.map_err(|error| Failure::in_file(&self.source, error))?,
        );
        let mut png = Cursor::new(Vec::new());
        image.into_rgb8().write_to(&mut png, image::ImageFormat::Png).map_err(Failure::trouble)?;
        library.write(&self.output, png.get_ref()).map(|()| Status::Success)
    }

    fn is_of_recording(&self) -> bool {
        let other = |cause| matches!(cause, RecordError::NotARecording | RecordError::Io(_));
        self.source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ttr"))
            || self.source.is_file()
                && !Recording::open(&self.source).is_err_and(|error| other(error.cause))
    }

    fn recorded(&self, library: &Library) -> Outcome<World> {
        library.protect(&self.source);
        let recording = super::open(&self.source)?;
        let state = recording.at(super::resolve(&recording, &self.tick)?)?.state;
        let blobs = recording.blobs().clone();
        Ok(World { state: state.conformed(&game::kernel(&blobs).schema()), blobs })
    }

    fn simulated(&self, library: &Library) -> Outcome<World> {
        let level = library.level(&self.source)?;
        let until = if self.tick.eq_ignore_ascii_case("end") { Ok(0) } else { self.tick.parse() };
        let no_marks = |_| {
            Failure::in_file(
                &self.source,
                format!("`{}` is not a tick number; only a recording has marks", self.tick),
            )
        };
        let until = Tick(until.map_err(no_marks)?);
        simulation::block_on(NonZeroUsize::MIN, async move {
            let mut session = simulation::session(
                &level,
                game::kernel(&level.blobs),
                SessionOptions::default(),
                None,
            )?;
            simulation::play_out(&mut session, &level, None, until, &Interrupt::default()).await?;
            Ok(World { state: session.state().clone(), blobs: session.blobs().clone() })
        })
    }
}

fn size(text: &str) -> Result<Size, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0);
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(Size { width: side(width)?, height: side(height)? }));
    size.ok_or_else(|| "a size is two whole numbers above 0, such as 1280x720".into())
}
