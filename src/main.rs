//! The `tintype` program: the command line, the window and the input devices. It is wiring only.

mod campaign;
mod cli;
mod commands;
mod destination;
mod failure;
mod headless;
mod interrupt;
mod library;
mod map;
mod markup;
mod net;
mod output;
mod play;
mod product;
mod profile;
mod simulation;
#[cfg(feature = "sound")]
mod sound;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use cli::{Cli, Command};
use failure::{Outcome, Status};

fn main() -> ExitCode {
    let status = dispatch(Cli::parse()).unwrap_or_else(|failure| failure.report());
    ExitCode::from(status as u8)
}

fn dispatch(cli: Cli) -> Outcome<Status> {
    match cli.command {
        None => commands::start(),
        Some(Command::Play(play)) => play.run(),
        Some(Command::Host(host)) => host.run(),
        Some(Command::Join(join)) => join.run(),
        Some(Command::Run(run)) => run.run(),
        Some(Command::Levels(levels)) => levels.run(),
        Some(Command::Check(check)) => check.run(),
        Some(Command::New(new)) => new.run(),
        Some(Command::Schema) => {
            output::say_json(&tintype_services::level::schema()).map(|()| Status::Success)
        }
        Some(Command::Completions(completions)) => completions.run(),
        Some(Command::Man) => commands::man(),
        Some(Command::Shot(shot)) => shot.run(),
        Some(Command::Inspect(inspect)) => inspect.run(),
        Some(Command::Info(info)) => info.run(),
        Some(Command::Dump(dump)) => dump.run(),
        Some(Command::Verify(verify)) => verify.run(),
        Some(Command::Diff(diff)) => diff.run(),
        Some(Command::Why(why)) => why.run(),
        Some(Command::Find(find)) => find.run(),
        Some(Command::Minimize(minimize)) => minimize.run(),
        Some(Command::Soak(soak)) => soak.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Watch(watch)) => watch.run(),
        Some(Command::Slice(slice)) => slice.run(),
    }
}
