//! `ttr`: the tools that only read, for the recordings of any game.

use std::process::ExitCode;

use clap::Parser;
use tintype_tools::{AnyGame, commands};

/// Summarise, diff, search and inspect the recordings (.ttr) of any game.
#[derive(Parser)]
#[command(name = "ttr", version, after_help = AFTER_HELP)]
enum Command {
    /// Summarise a recording
    Info(commands::Info),
    /// Print the state at one tick of a recording
    Dump(commands::Dump),
    /// Find where and how two recordings first differ, or what the rollbacks of one get wrong
    Diff(commands::Diff),
    /// List the ticks in which a condition holds
    Find(commands::Find),
    /// Show the last change to a field, and what led to it
    Why(commands::Why),
    /// Scrub through a recording in the terminal, or through two side by side
    Inspect(commands::Inspect),
    /// Write fields over time as CSV, or the messages as a Perfetto trace
    Export(commands::Export),
}

const AFTER_HELP: &str = "\
A recording is a file, or - for standard input.
Exit status: 0 for success or \"same\"; 1 for \"different\" or \"not found\"; 2 for trouble.
NO_COLOR in the environment turns colour off.";

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Info(info) => info.run(&AnyGame),
        Command::Dump(dump) => dump.run(&AnyGame),
        Command::Diff(diff) => diff.run(&AnyGame),
        Command::Find(find) => find.run(&AnyGame),
        Command::Why(why) => why.run(&AnyGame),
        Command::Inspect(inspect) => inspect.run(&AnyGame),
        Command::Export(export) => export.run(&AnyGame),
    };
    ExitCode::from(outcome.unwrap_or_else(|failure| failure.report()) as u8)
}
