mod csv;
mod trace;

use std::fmt;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Serialize;
use tintype_replay::Recording;

use crate::arguments::Stretch;
use crate::destination::{Destination, unwritten};
use crate::failure::{Failure, Outcome, Status};
use crate::output::{self, counted};
use crate::outputs::Outputs;
use crate::product::Product;
use crate::{GameView, reading};

/// The exports that any recording has.
#[derive(Args)]
pub struct Export {
    /// A recording
    pub file: PathBuf,
    /// What to write: a .csv file, a .json file for a trace, or - with --format
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The format [default: by the extension]
    #[arg(long, ignore_case = true)]
    pub format: Option<TextFormat>,
    #[command(flatten)]
    pub stretch: Stretch,
    /// For CSV, a column, such as `balls[0].pos` or `balls[*].pos.x` [default: every field]
    #[arg(long, value_name = "PATH")]
    pub field: Vec<String>,
    /// Print what was written as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum TextFormat {
    Csv,
    Trace,
}

#[derive(Serialize)]
struct Written {
    output: String,
    format: TextFormat,
    ticks: u64,
}

impl Export {
    pub fn run(self, game: &dyn GameView) -> Outcome<Status> {
        let (recording, outputs) = (reading::open(&self.file, game)?, Outputs::default());
        let format = match (
            self.format,
            self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str(),
        ) {
            (Some(format), _) => format,
            (_, Some("csv")) => TextFormat::Csv,
            (_, Some("json")) => TextFormat::Trace,
            _ => {
                return Err(Failure::in_file(
                    &self.output,
                    "name a .csv or .json file, or give --format",
                ));
            }
        };
        if format == TextFormat::Trace && !self.field.is_empty() {
            return Err(Failure::in_file(&self.output, "this format takes no --field"));
        }
        outputs.protect(&self.file);
        let ticks = self.write(format, &recording, outputs.claim(&self.output, Product::Other)?)?;
        let written = Written { output: self.output.display().to_string(), format, ticks };
        output::report(&written, self.json).map(|()| Status::Success)
    }

    /// Gives how many ticks it wrote.
    pub fn write(
        &self,
        format: TextFormat,
        recording: &Recording,
        destination: Destination,
    ) -> Outcome<u64> {
        match format {
            TextFormat::Csv => self.csv(recording, destination),
            TextFormat::Trace => self.trace(recording, destination),
        }
    }

    fn unwritten(&self, error: impl fmt::Display) -> Failure {
        unwritten(&self.output, error)
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wrote {} to {}", counted(self.ticks, "tick"), self.output)
    }
}
