mod trials;

use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;
use tintype_kernel::{Inputs, Tick};
use tintype_replay::{Recording, Trial};
use tintype_services::script::Writer;
use tintype_tools::interrupt::Interrupt;
use tintype_tools::output::{self, counted};
use tintype_tools::product::Product;
use tintype_tools::stderr;

use crate::command_files::{CommandFiles, Level};
use crate::failure::{Failure, Outcome, Status};
use crate::program;
use crate::simulation;
use trials::{Goal, Trials};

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
    trials: u64,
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
        let runtime =
            tokio::runtime::Builder::new_current_thread().build().map_err(Failure::trouble)?;
        // Every trial that crashes would print its panic.
        if matches!(goal, Goal::Crash { .. }) {
            std::panic::set_hook(Box::new(|_| {}));
        }
        if self.until.is_some() {
            // A level that cannot be opened would pass for inputs that never come to it.
            runtime.block_on(async {
                simulation::open(&mut simulation::unrecorded(&level), &level).await
            })?;
        }
        let mut player = Trials::new(&level, goal);
        let shown = self.candidates(&recording)?.into_iter().find_map(|inputs| {
            let Trial::Shown(count) = runtime.block_on(player.afresh(&inputs)) else { return None };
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
        let mut shrink = |is_afresh: bool, player: &mut Trials| {
            tintype_replay::shrink(inputs.clone(), |inputs| {
                finished = Instant::now() < deadline && !interrupt.has_come();
                trials += 1;
                spinner
                    .set_message(format!("trial {trials}, of {}", counted(inputs.len(), "tick")));
                match (finished, is_afresh) {
                    (false, _) => Trial::GiveUp,
                    (true, true) => runtime.block_on(player.afresh(inputs)),
                    (true, false) => runtime.block_on(player.onward(inputs)),
                }
            })
        };
        let mut inputs = shrink(false, &mut player);
        // Going on from another trial loses what a view camera remembers, which may have mattered.
        if runtime.block_on(player.afresh(&inputs)) != Trial::Shown(inputs.len()) {
            inputs = shrink(true, &mut player);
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
