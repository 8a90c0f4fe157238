use std::path::PathBuf;

use clap::Args;
use tintype_services::script::Driver;

use crate::command_files::CommandFiles;
use crate::desktop::arguments;
use crate::desktop::net::{Code, HostConnection};
use crate::desktop::window::{Display, Played, Visit};
use crate::failure::{Outcome, Status};

#[derive(Args)]
pub(crate) struct Join {
    /// What `tintype host` has printed
    code: Code,
    /// What the others see over your head. Joining again with it makes you the same player
    #[arg(long, value_parser = arguments::name)]
    name: Option<String>,
    /// Let this script play, with no window, and leave when it ends
    #[arg(long, value_name = "S")]
    script: Option<PathBuf>,
    /// Record what you see to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Join {
    pub(crate) fn run(self) -> Outcome<Status> {
        let files = CommandFiles::default();
        let driver = self
            .script
            .map(|path| Outcome::Ok(Driver::new(files.script(&path)?.for_client()?)))
            .transpose()?;
        files.check_live_output(&self.output)?;
        let display = driver.is_none().then(|| Display::require("`--script`")).transpose()?;
        let connection = HostConnection::open(&self.code, &self.name.unwrap_or_default())?;
        let game = Played::Visited(
            Visit {
                connection,
                driver,
                output: self.output,
                machine: Default::default(),
                lingers: display.is_some(),
            }
            .into(),
        );
        match display {
            Some(display) => display.play(game, crate::profile::Profile::load()),
            None => game.run_headless(),
        }
    }
}
