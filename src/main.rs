//! The `tintype` program: the command line, the window and the input devices. It is wiring only.

mod cli;
mod commands;
mod failure;
mod interrupt;
mod library;
mod map;
mod output;
mod play;
mod simulation;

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
        Some(Command::Run(run)) => run.run(),
        Some(Command::Levels(levels)) => levels.run(),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Shot(shot)) => shot.run(),
        Some(Command::Inspect(inspect)) => inspect.run(),
        Some(Command::Info(info)) => info.run(),
        Some(Command::Dump(dump)) => dump.run(),
        Some(Command::Verify(verify)) => verify.run(),
        Some(Command::Diff(diff)) => diff.run(),
        Some(Command::Slice(slice)) => slice.run(),
    }
}
