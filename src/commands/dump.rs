use std::path::PathBuf;

use clap::Args;

use crate::failure::{Outcome, Status};
use crate::output;

#[derive(Args)]
pub(crate) struct Dump {
    /// A recording
    file: PathBuf,
    /// A session tick, `end`, or the name of a mark
    #[arg(long, value_name = "T", default_value = "end")]
    tick: String,
    /// Print the state as JSON
    #[arg(long)]
    json: bool,
}

impl Dump {
    pub(crate) fn run(self) -> Outcome<Status> {
        let recording = super::open(&self.file)?;
        let entry = recording.at(super::resolve(&recording, &self.tick)?)?;
        let dump = tintype_replay::Dump::new(recording.timeline(), entry);
        output::report(&dump, self.json)?;
        Ok(Status::Success)
    }
}
