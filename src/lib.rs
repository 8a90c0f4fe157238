//! The whole `tintype` program, for any [`Game`]: the command line, the window and the devices. It is
//! wiring only.
//!
//! `tintype::main(Game::standard().with(Mine))` is that program with one more mechanic.
//! `docs/mechanics.md` builds one step by step, from the [`prelude`].

mod arguments;
mod blender;
mod built_in;
mod cli;
mod command_files;
mod commands;
mod editor;
mod failure;
mod game_view;
mod headless;
mod map;
mod net;
mod pack;
mod packing;
mod play;
pub mod prelude;
mod profile;
mod program;
mod simulation;
mod solution;
mod solver;
#[cfg(feature = "sound")]
mod sound;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use cli::{Cli, Command};
use failure::{Outcome, Status};
use game_view::OwnGame;
use tintype_tools::output;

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
        Some(Command::Edit(edit)) => edit.run(),
        Some(Command::Solve(solve)) => solve.run(),
        Some(Command::Pack(pack)) => pack.run(),
        Some(Command::New(new)) => new.run(),
        Some(Command::Schema) => {
            output::say_json(&program::game().level_schema())?;
            Ok(Status::Success)
        }
        Some(Command::Completions(completions)) => completions.run(Cli::command()),
        Some(Command::Man) => commands::man(Cli::command()),
        Some(Command::Shot(shot)) => shot.run(),
        Some(Command::Inspect(inspect)) => Ok(inspect.run(&OwnGame)?),
        Some(Command::Info(info)) => Ok(info.run(&OwnGame)?),
        Some(Command::Dump(dump)) => Ok(dump.run(&OwnGame)?),
        Some(Command::Verify(verify)) => verify.run(),
        Some(Command::Diff(diff)) => Ok(diff.run(&OwnGame)?),
        Some(Command::Why(why)) => Ok(why.run(&OwnGame)?),
        Some(Command::Find(find)) => Ok(find.run(&OwnGame)?),
        Some(Command::Minimize(minimize)) => minimize.run(),
        Some(Command::Soak(soak)) => soak.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Watch(watch)) => watch.run(),
        Some(Command::Slice(slice)) => slice.run(),
    }
}
