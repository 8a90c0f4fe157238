use std::path::PathBuf;

use clap::Args;

use crate::arguments::Moment;
use crate::failure::{Failure, Outcome, Status};
use crate::output;
use crate::{GameView, reading};

#[derive(Args)]
pub struct Dump {
    /// A recording
    file: PathBuf,
    #[command(flatten)]
    moment: Moment,
    /// Print only this table; it can be given again
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    table: Vec<String>,
    /// Print the state as JSON
    #[arg(long)]
    json: bool,
}

impl Dump {
    pub fn run(self, game: &dyn GameView) -> Outcome<Status> {
        let recording = reading::open(&self.file, game)?;
        let entry = recording.at(self.moment.or_end(&recording)?)?;
        let dump = tintype_replay::Dump::new(recording.timeline(), entry)
            .only(&self.table, recording.timeline().schema())
            .map_err(|error| Failure::in_file(&self.file, error))?;
        output::report(&dump, self.json)?;
        Ok(Status::Success)
    }
}
