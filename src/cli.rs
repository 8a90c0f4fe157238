//! The command line. Each command's own arguments are beside its code.

use clap::{Parser, Subcommand};
use glam::DVec3;
use tintype_render::Size;
use tintype_services::Pose;
use tintype_services::net::wire;

use crate::commands;
use crate::failure::{Failure, Outcome};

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
LEVEL is a path, or the name of a built-in level. FILE is a recording (.ttr).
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
    /// List the built-in levels
    Levels(commands::Levels),
    /// Load a level and its models, and report every problem
    Check(commands::Check),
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
    /// Find where and how two recordings first differ
    Diff(commands::Diff),
    /// Show the last change to a field, and the messages that led to it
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

/// Reads `X,Y,Z`.
pub(crate) fn point(text: &str) -> Result<DVec3, String> {
    let number = |part: &str| part.trim().parse().ok().filter(|x: &f64| x.abs() <= 1e12);
    let numbers: Option<Vec<_>> = text.split(',').map(number).collect();
    match numbers.as_deref() {
        Some(&[x, y, z]) => Ok(DVec3::new(x, y, z)),
        _ => Err("a point is three numbers with commas between them, such as 0,1.6,-4".into()),
    }
}

/// Reads `WxH`.
pub(crate) fn size(text: &str) -> Result<Size, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0);
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(Size { width: side(width)?, height: side(height)? }));
    size.ok_or_else(|| "a size is two whole numbers above 0, such as 1280x720".into())
}

/// The view that `--eye` and `--target` describe.
pub(crate) fn view(eye: DVec3, target: DVec3) -> Outcome<Pose> {
    let turned = Pose::looking_at(glam::Vec3::ZERO, (target - eye).normalize_or_zero().as_vec3());
    let turned = turned.ok_or_else(|| Failure::trouble("--target must not be where --eye is"))?;
    Ok(Pose { position: eye.as_vec3(), ..turned })
}

/// Reads what a player is called.
pub(crate) fn name(text: &str) -> Result<String, String> {
    let fits = wire::is_name(text.trim()) && !text.trim().is_empty();
    if fits {
        Ok(text.trim().into())
    } else {
        Err(format!(
            "a name has from 1 to {} characters, and no control characters",
            wire::MAX_NAME
        ))
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn a_point_is_three_finite_numbers() {
        assert_eq!(point("-1, 2.5,3e2"), Ok(DVec3::new(-1.0, 2.5, 300.0)));
        assert!(
            ["1,2", "1,2,3,4", "1,nan,3", "inf,0,0", ""].iter().all(|text| point(text).is_err())
        );
    }
}
