mod pictures;
mod script;

use std::fmt;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use glam::DVec3;
use serde::Serialize;
use tintype_render::Size;
use tintype_replay::Recording;
use tintype_replay::output::is_descriptor;
use tintype_services::model;
use tintype_tools::arguments::Stretch;
use tintype_tools::commands::{self as any_game, TextFormat};
use tintype_tools::destination::{Destination, unwritten};
use tintype_tools::output::{self, counted};
use tintype_tools::product::Product;

use crate::command_files::{self, CommandFiles};
use crate::desktop::arguments;
use crate::failure::{Failure, Outcome, Status};
use crate::program;

#[derive(Args)]
pub(crate) struct Export {
    /// A recording
    file: PathBuf,
    /// What to write: a .script, .csv, .glb, .gif or .json file, a folder for frames, or - with --format
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The format [default: by the extension]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    stretch: Stretch,
    /// For CSV, a column, such as `objects[crate].position` [default: the first player's place and look]
    #[arg(long, value_name = "PATH")]
    field: Vec<String>,
    /// For a model, the tick whose world it is [default: end]
    #[arg(long, value_name = "T")]
    tick: Option<String>,
    /// For pictures, one in this many ticks [default: 3]
    #[arg(long, value_name = "N")]
    every: Option<NonZeroU8>,
    /// Their size in pixels [default: 640x360]
    #[arg(long, value_name = "WxH", value_parser = arguments::size)]
    size: Option<Size>,
    /// Hide the HUD, and what the player holds
    #[arg(long)]
    no_hud: bool,
    /// Look from here, instead of through the first player's eyes
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true, requires = "target")]
    eye: Option<DVec3>,
    /// What --eye looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true, requires = "eye")]
    target: Option<DVec3>,
    /// Print what was written as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Format {
    Script,
    Csv,
    Glb,
    Gif,
    Frames,
    Trace,
}

#[derive(Serialize)]
struct Written {
    output: String,
    format: Format,
    ticks: u64,
}

impl Export {
    pub(crate) fn run(self) -> Outcome<Status> {
        let (files, recording, format) =
            (CommandFiles::default(), super::open(&self.file)?, self.format()?);
        self.check_flags(format)?;
        files.outputs.protect(&self.file);
        if !matches!(format, Format::Csv | Format::Trace) {
            command_files::check_is_own(&recording)?;
        }
        let to = |product| files.outputs.claim(&self.output, product);
        let ticks = match format {
            Format::Script => self.script(&recording, to(Product::Script)?),
            Format::Csv => self.text(TextFormat::Csv, &recording, to(Product::Other)?),
            Format::Glb => self.model(&recording, to(Product::Model)?),
            Format::Gif => self.gif(&recording, to(Product::Picture)?),
            Format::Frames => self.frames(&recording),
            Format::Trace => self.text(TextFormat::Trace, &recording, to(Product::Other)?),
        }?;
        output::report(
            &Written { output: self.output.display().to_string(), format, ticks },
            self.json,
        )?;
        Ok(Status::Success)
    }

    fn format(&self) -> Outcome<Format> {
        if self.output == Path::new("-") || is_descriptor(&self.output) {
            let format = self.format.filter(|&format| format != Format::Frames);
            return format.ok_or_else(|| {
                Failure::trouble(
                    "for standard output, give --format script, csv, glb, gif or trace",
                )
            });
        }
        let extension =
            self.output.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let implied = match extension.as_deref() {
            None => Some(Format::Frames),
            Some("json") => Some(Format::Trace),
            Some(extension) => Format::from_str(extension, true).ok(),
        };
        self.format.or(implied).ok_or_else(|| {
            Failure::in_file(
                &self.output,
                "name a .script, .csv, .glb, .gif or .json file or a folder, or give --format",
            )
        })
    }

    fn check_flags(&self, format: Format) -> Outcome<()> {
        let is_drawn = matches!(format, Format::Gif | Format::Frames);
        let flags = [
            (
                "--from",
                self.stretch.from.is_some(),
                !matches!(format, Format::Script | Format::Glb),
            ),
            ("--to", self.stretch.to.is_some(), format != Format::Glb),
            ("--tick", self.tick.is_some(), format == Format::Glb),
            ("--field", !self.field.is_empty(), format == Format::Csv),
            ("--every", self.every.is_some(), is_drawn),
            ("--size", self.size.is_some(), is_drawn),
            ("--no-hud", self.no_hud, is_drawn),
            ("--eye", self.eye.is_some(), is_drawn),
        ];
        // Viewers slow down a GIF whose frames are shorter than two hundredths of a second.
        if format == Format::Gif && self.every == Some(NonZeroU8::MIN) {
            return Err(Failure::in_file(&self.output, "for a GIF, --every is at least 2"));
        }
        match flags.into_iter().find(|(_, given, fits)| *given && !fits) {
            Some((flag, ..)) => {
                Err(Failure::in_file(&self.output, format!("this format takes no {flag}")))
            }
            None => Ok(()),
        }
    }

    fn text(
        &self,
        format: TextFormat,
        recording: &Recording,
        destination: Destination,
    ) -> Outcome<u64> {
        let (file, output, stretch, field) =
            (self.file.clone(), self.output.clone(), self.stretch.clone(), self.field.clone());
        let export = any_game::Export {
            file,
            output,
            format: Some(format),
            stretch,
            field,
            json: self.json,
        };
        Ok(export.write(format, recording, destination)?)
    }

    fn model(&self, recording: &Recording, destination: Destination) -> Outcome<u64> {
        let state = recording
            .at(super::resolve(recording, self.tick.as_deref().unwrap_or("end"))?)?
            .state
            .conformed(program::game().schema());
        let glb = model::world_to_glb(&state, recording.blobs())
            .map_err(|error| Failure::in_file(&self.file, error))?;
        destination.write(&glb)?;
        Ok(1)
    }

    fn unwritten(&self, error: impl fmt::Display) -> Failure {
        unwritten(&self.output, error).into()
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wrote {} to {}", counted(self.ticks, "tick"), self.output)
    }
}
