//! The command line. Each command's own arguments are beside its code.

use clap::{Parser, Subcommand};

use crate::desktop::commands;

/// Take a photo, place it, and it becomes the world.
///
/// With no command, the game starts.
#[derive(Parser)]
#[command(name = "tintype", version, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

const AFTER_HELP: &str = "\
LEVEL is a path, the name of a built-in level, or PACK/NAME. FILE is a recording (.ttr), or - for standard input.
Exit status: 0 for success or \"same\"; 1 for \"different\" or a failed run; 2 for trouble; 130 if interrupted.
NO_COLOR in the environment turns colour off.";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play in a window, always recording
    Play(commands::Play),
    /// Play a level with others, who join by the code that this prints
    Host(commands::Host),
    /// Join a game that somebody hosts
    Join(commands::Join),
    /// Run a level headless, at full speed
    Run(commands::Run),
    /// List the built-in levels, or a pack's
    Levels(commands::Levels),
    /// Load a level and its models, and report every problem
    Check(commands::Check),
    /// Build a level in the window
    Edit(commands::Edit),
    /// Search for ways to a level's exit, and write each as a script
    Solve(commands::Solve),
    /// Test a folder of levels, and make one file of it to send
    Pack(commands::Pack),
    /// Write a working level and its solution, to start from
    New(commands::New),
    /// Print the JSON Schema of levels, for editors
    Schema,
    /// Draw a level, or any tick of a recording, as a PNG image
    Shot(commands::Shot),
    /// Scrub through a recording in the terminal, or through two side by side
    Inspect(commands::Inspect),
    /// Summarise a recording
    Info(commands::Info),
    /// Print the state at one tick of a recording
    Dump(commands::Dump),
    /// Simulate recordings again, and compare every tick
    Verify(commands::Verify),
    /// Find where and how two recordings first differ, or what the rollbacks of one get wrong
    Diff(commands::Diff),
    /// Show the last change to a field, and what led to it
    Why(commands::Why),
    /// List the ticks in which a condition holds
    Find(commands::Find),
    /// Shrink a recording to a short script that still shows a condition or its crash
    Minimize(commands::Minimize),
    /// Play a level at random, check invariants, and save what fails
    Soak(commands::Soak),
    /// Write a recording as a script, CSV, a model, a GIF, PNG frames or a Perfetto trace
    Export(commands::Export),
    /// Play a recording in a window, with seeking and a free camera
    Watch(commands::Watch),
    /// Split a glTF model by a frustum
    Slice(commands::Slice),
    /// Print a script that completes these commands in a shell
    Completions(commands::Completions),
    /// Print the manual page, in roff
    Man,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Cli::command().debug_assert();
    }
}
