//! Solutions as short lists of steps: from a person's play or from the bot's, to a script that people can read.

mod rehearsal;
mod shorten;
mod transcribe;

use tintype_replay::Timeline;
use tintype_services::files::has_extension;
use tintype_services::game;
use tintype_services::script::{Step, Writer};

use crate::command_files::Level;
use crate::failure::{Failure, Outcome};
use crate::platform;
pub(crate) use rehearsal::{Deed, Rehearsal};
pub(crate) use shorten::shorten;
use transcribe::{Fidelity, Frame};

/// The simulation that is spent on making a kept solution shorter. It is a few seconds' worth.
const SHORTENING_TICKS: u64 = 60_000;

/// A number as a script should have it: with so many decimals.
pub(crate) fn rounded(number: f32, decimals: i32) -> f32 {
    let scale = 10f64.powi(decimals);
    ((f64::from(number) * scale).round() / scale) as f32
}

pub(crate) fn script(steps: &[Step]) -> String {
    String::from_iter(steps.iter().map(|step| format!("{step}\n"))) + "expect solved\n"
}

/// Whether a level is a file of its player's own, beside which a script can be written.
pub(crate) fn can_be_kept_for(level: &Level) -> bool {
    let path = level.file.source.path();
    level.pack.is_none() && has_extension(path, &["toml"]) && path.is_file()
}

/// Writes the way that led to a timeline's present as the level's solution, and says what was done.
pub(crate) fn keep(level: &Level, timeline: &Timeline) -> Outcome<String> {
    let text = written_down(level, timeline)?;
    let path = level.solution_path();
    let write = |path: &_, bytes: &[u8]| {
        platform::write_whole(path, bytes).map_err(|cause| Failure::in_file(path, cause))
    };
    let name = |path: &std::path::Path| path.file_name().unwrap_or_default().display().to_string();
    let mut told = format!("Kept as {}, in {} lines.", name(&path), text.lines().count());
    if let Some(old) = std::fs::read(&path).ok().filter(|old| old != text.as_bytes()) {
        let names = (1..).map(|number| path.with_added_extension(format!("old-{number}")));
        let aside = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
        write(&aside, &old)?;
        told += &format!(" The one before is {}.", name(&aside));
    }
    write(&path, text.as_bytes()).map(|()| told)
}

/// The most readable script that still solves the level. The last resort is the very inputs.
fn written_down(level: &Level, timeline: &Timeline) -> Outcome<String> {
    let lineage = timeline.lineage();
    let mut ticks =
        Vec::from_iter(std::iter::successors(Some(lineage.origin(timeline.last())), |&tick| {
            lineage.parent(tick)
        }));
    ticks.reverse();
    let (mut frames, mut exact) = (Vec::new(), Writer::default());
    for tick in ticks {
        let entry = timeline.at(tick).map_err(Failure::trouble)?;
        if !frames.is_empty() {
            exact.tick(&entry.record.inputs).map_err(Failure::trouble)?;
        }
        frames.push(Frame::of(&entry));
        if game::is_solved(&entry.state) {
            break;
        }
    }
    let mut rehearsal = Rehearsal::new(&Level { blobs: level.blobs.layer(), ..level.clone() })?;
    for fidelity in Fidelity::RISING {
        if let Some(steps) =
            shorten(&mut rehearsal, transcribe::steps(&frames, fidelity), SHORTENING_TICKS)
        {
            return Ok(script(&steps));
        }
    }
    exact.line("expect solved");
    Ok(exact.finish())
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use tintype_kernel::Tick;
    use tintype_services::Source;
    use tintype_services::script::Script;
    use tintype_tools::interrupt::Interrupt;

    use super::*;
    use crate::command_files::CommandFiles;
    use crate::{program, simulation};

    /// Plays a script, which must solve a level, and gives what would be kept of that.
    fn kept(level: &Level, script: &str) -> String {
        let (level, script) = (
            level.clone(),
            Script::parse(Source::new("a.script", script), program::game().schema()).unwrap(),
        );
        let played = platform::block_on(NonZeroUsize::MIN, async move {
            let mut session = simulation::unrecorded(&level);
            simulation::open(&mut session, &level).await?;
            simulation::play_out(&mut session, Some(script), Tick(0), &Interrupt::default())
                .await?;
            assert!(game::is_solved(session.state()));
            written_down(&level, session.timeline())
        });
        played.unwrap()
    }

    #[test]
    fn dithering_and_what_was_rewound_are_left_out() {
        let level = CommandFiles::default().level("gap".as_ref()).unwrap();
        let script = kept(
            &level,
            "input forward yaw=700 ticks=20\nwait 50\njump\nwait 50\nwalk to 0.83 7.21\nuse\nwalk to -2 6\nmark good\nlook 90 30\nplace\n\
             rewind to good\nwalk to 0.02 4.03\nlook 0.3 -0.2\nwait 40\nplace\nwalk to 1 -5\nwalk to -1 -12\nwalk to 0 -23",
        );
        let commands = Vec::from_iter(
            script.lines().filter(|line| !line.starts_with("walk to") && !line.starts_with("look")),
        );
        assert_eq!(commands, ["use", "place", "expect solved"], "{script}");
        assert!(script.lines().count() <= 9, "{script}");
        kept(&level, &script);
    }

    #[test]
    fn jumps_rolls_carrying_portals_ladders_and_projections_are_written_as_steps() {
        for name in ["loft", "relay", "looking-glass", "ladder", "mural"] {
            let level = CommandFiles::default().level(name.as_ref()).unwrap();
            let solution = crate::built_in::file(&level.solution_path()).unwrap();
            let script = kept(&level, str::from_utf8(solution).unwrap());
            assert!(!script.contains("input"), "{name}: {script}");
            kept(&level, &script);
        }
    }
}
