//! The program on a desktop: the command line, the window, the editor and the sockets.

mod arguments;
mod cli;
mod commands;
mod editor;
mod net;
mod pack_check;
mod packing;
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use tintype_tools::output;

use self::cli::{Cli, Command};
use crate::failure::{Outcome, Status};
use crate::game_view::OwnGame;
use crate::program;

pub(crate) fn main() -> ExitCode {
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
