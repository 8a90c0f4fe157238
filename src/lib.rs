//! The whole `tintype` program, for any [`Game`]: the command line, the window and the devices. It is
//! wiring only.
//!
//! `tintype::main(Game::standard().with(Mine))` is that program with one more mechanic.
//! `docs/mechanics.md` builds one step by step, from the [`prelude`].

mod arguments;
mod built_in;
mod campaign;
mod cli;
mod command_files;
mod commands;
mod destination;
mod failure;
mod headless;
mod interrupt;
mod map;
mod markup;
mod net;
mod output;
mod play;
pub mod prelude;
mod product;
mod profile;
mod program;
mod simulation;
#[cfg(feature = "sound")]
mod sound;
mod stderr;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use cli::{Cli, Command};
use failure::{Outcome, Status};

pub use tintype_kernel as kernel;
pub use tintype_services as services;
pub use tintype_services::Game;

/// Does what the process's arguments ask, with this game. It is to be all of a program's `main`.
///
/// # Panics
/// If it is called twice.
pub fn main(game: Game) -> ExitCode {
    program::install(game);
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
            output::say_json(&program::game().level_schema()).map(|()| Status::Success)
        }
        Some(Command::Completions(completions)) => completions.run(Cli::command()),
        Some(Command::Man) => commands::man(Cli::command()),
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
