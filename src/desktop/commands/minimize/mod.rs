mod trials;

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use rayon::prelude::*;
use serde::Serialize;
use tintype_kernel::{Inputs, Tick};
use tintype_replay::{Recording, Trial, shrink_side_by_side};
use tintype_services::script::Writer;
use tintype_tools::interrupt::Interrupt;
use tintype_tools::output::{self, counted};
use tintype_tools::product::Product;
use tintype_tools::stderr;

use crate::command_files::{CommandFiles, Level};
use crate::failure::{Failure, Outcome, Status};
use crate::program;
use trials::{Goal, Start, Trials};

/// The most trials at once. After one that succeeds, the rest are wasted.
const MAX_WIDTH: NonZeroUsize = NonZeroUsize::new(8).unwrap();

#[derive(Args)]
pub(crate) struct Minimize {
    /// A recording
    file: PathBuf,
    /// What the script must still come to [default: the recording's first crash]
    #[arg(long, value_name = "CONDITION")]
    until: Option<String>,
    /// Write the script to this file, instead of printing it
    #[arg(short, long, value_name = "S")]
    output: Option<PathBuf>,
    /// Settle for the shortest so far after this long
    #[arg(long, value_name = "S", default_value_t = 60)]
    seconds: u32,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Shrunk {
    ticks_before: usize,
    ticks: usize,
    trials: usize,
    /// Whether it ran out of things to try, and not of time.
    finished: bool,
    script: String,
}

impl Minimize {
    pub(crate) fn run(self) -> Outcome<Status> {
        let (files, recording) = (CommandFiles::default(), super::open(&self.file)?);
        files.outputs.protect(&self.file);
        let level = Level::of_recording(&recording)?;
        let destination = files.outputs.claim_if_asked(&self.output, Product::Script)?;
        let goal = match (&self.until, recording.crashes().first()) {
            (Some(text), _) => {
                let condition = super::condition(text, program::game().schema())?;
                super::check_names(recording.timeline(), [&condition])?;
                Goal::Condition(condition)
            }
            (None, Some(crash)) => {
                Goal::Crash { culprits: None, sync_test_ticks: crash.sync_test_ticks }
            }
            (None, None) => {
                return Err(Failure::in_file(
                    &self.file,
                    "it has no crash, so say what to look for with --until",
                ));
            }
        };
        let flags =
            goal.sync_test_ticks().map(|ticks| format!("# It fails with `--sync-test {ticks}`."));
        // Every trial that crashes would print its panic.
        if matches!(goal, Goal::Crash { .. }) {
            std::panic::set_hook(Box::new(|_| {}));
        }
        let mut first = Trials::new(&level, goal)?;
        if self.until.is_some() {
            first.check_level()?;
        }
        let shown = self.candidates(&recording)?.into_iter().find_map(|inputs| {
            let Trial::Shown(count) = first.play(&inputs, Start::Afresh) else { return None };
            Some(inputs[..count].to_vec())
        });
        let Some(inputs) = shown else {
            stderr::tell(format_args!(
                "{}: playing its inputs again never comes to that",
                self.file.display()
            ));
            return Ok(Status::Different);
        };

        let (deadline, interrupt) =
            (Instant::now() + Duration::from_secs(self.seconds.into()), Interrupt::listen());
        let (ticks_before, mut trials, mut finished) = (inputs.len(), 0, true);
        let spinner = indicatif::ProgressBar::new_spinner();
        let width = std::thread::available_parallelism()
            .map_or(NonZeroUsize::MIN, |cores| cores.min(MAX_WIDTH));
        let mut players = (0..width.get()).map(|_| first.another()).collect::<Outcome<Vec<_>>>()?;
        let mut shrink = |start| {
            shrink_side_by_side(inputs.clone(), width, |batch| {
                finished = Instant::now() < deadline && !interrupt.has_come();
                if !finished {
                    return vec![Trial::GiveUp];
                }
                trials += batch.len();
                spinner
                    .set_message(format!("trial {trials}, of {}", counted(batch[0].len(), "tick")));
                players
                    .par_iter_mut()
                    .zip(batch)
                    .map(|(player, inputs)| player.play(inputs, start))
                    .collect()
            })
        };
        let mut inputs = shrink(Start::Onward);
        // Going on from another trial loses what a view camera remembers, which may have mattered.
        if first.play(&inputs, Start::Afresh) != Trial::Shown(inputs.len()) {
            inputs = shrink(Start::Afresh);
        }
        spinner.finish_and_clear();

        let mut script = Writer::default();
        script.line(&format!(
            "# For the level of {}, which `tintype run` takes as a level too.",
            self.file.display()
        ));
        flags.iter().for_each(|line| script.line(line));
        let written = inputs.iter().try_for_each(|tick| script.tick(tick));
        written.map_err(|cause| Failure::in_file(&self.file, cause))?;
        self.until.iter().for_each(|condition| script.line(&format!("expect {condition}")));
        let shrunk =
            Shrunk { ticks_before, ticks: inputs.len(), trials, finished, script: script.finish() };
        destination.map_or(Ok(()), |file| file.write(shrunk.script.as_bytes()))?;
        match (self.json, &self.output) {
            (false, None) => {
                stderr::tell(&shrunk);
                output::say(&shrunk.script)
            }
            (json, _) => output::report(&shrunk, json),
        }?;
        Ok(Status::Success)
    }

    /// The ticks' inputs: without what rewinds undid, and then all of them.
    fn candidates(&self, recording: &Recording) -> Outcome<[Vec<Inputs>; 2]> {
        let crash = recording.crashes().first().filter(|_| self.until.is_none());
        let (lineage, last) = (recording.timeline().lineage(), recording.timeline().last());
        let last = crash.map_or(last, |crash| Tick(crash.tick.0.saturating_sub(1)).min(last));
        let [mut kept, mut all] = [Vec::new(), Vec::new()];
        for tick in (1..=last.0).map(Tick) {
            let inputs = &recording.at(tick)?.record.inputs;
            if lineage.origin(tick) == tick && lineage.leads_to(tick, last) {
                kept.push(inputs.clone());
            }
            all.push(inputs.clone());
        }
        Ok([kept, all].map(|mut inputs| {
            inputs.extend(
                crash.filter(|crash| crash.tick > Tick(0)).map(|crash| crash.inputs.clone()),
            );
            inputs
        }))
    }
}

impl fmt::Display for Shrunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = if self.finished { "" } else { "; more --seconds may shrink it further" };
        write!(
            f,
            "shrunk from {} to {} in {}{end}",
            self.ticks_before,
            counted(self.ticks, "tick"),
            counted(self.trials, "trial")
        )
    }
}
