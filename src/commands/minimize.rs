use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;
use tintype_kernel::{Fault, Inputs, Text, Tick};
use tintype_replay::{Condition, Recording, Scene, Session, SessionError, SessionOptions, Trial};
use tintype_services::game;
use tintype_services::script::Writer;
use tintype_tools::interrupt::Interrupt;
use tintype_tools::output::{self, counted};
use tintype_tools::product::Product;
use tintype_tools::stderr;

use crate::command_files::{CommandFiles, Level};
use crate::failure::{Failure, Outcome, Status};
use crate::program;
use crate::simulation;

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

enum Goal {
    Condition(Condition),
    Crash {
        /// The services at fault, which the first trial shows.
        culprits: Option<Vec<Text>>,
        /// If it takes a sync test to show it, how far that goes back.
        sync_test_ticks: Option<u64>,
    },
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
        let mut goal = match (&self.until, recording.crashes().first()) {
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
        let mut play = |inputs: &[Inputs]| runtime.block_on(goal.trial(&level, inputs));

        let shown =
            self.candidates(&recording)?.into_iter().find_map(|mut inputs| match play(&inputs) {
                Trial::Shown(count) => {
                    inputs.truncate(count);
                    Some(inputs)
                }
                _ => None,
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
        let inputs = tintype_replay::shrink(inputs, |inputs| {
            finished = Instant::now() < deadline && !interrupt.has_come();
            trials += 1;
            spinner.set_message(format!("trial {trials}, of {}", counted(inputs.len(), "tick")));
            if finished { play(inputs) } else { Trial::GiveUp }
        });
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

impl Goal {
    fn sync_test_ticks(&self) -> Option<u64> {
        if let Self::Crash { sync_test_ticks, .. } = self { *sync_test_ticks } else { None }
    }

    async fn trial(&mut self, level: &Level, inputs: &[Inputs]) -> Trial {
        let mut options = SessionOptions::default();
        options.sync_test_ticks = self.sync_test_ticks();
        let mut session =
            Session::new(simulation::build(program::game().kernel(&level.blobs)), options, None);
        let ticks = [game::opening(&level.file)].into_iter().chain(inputs.iter().cloned());
        for (count, inputs) in ticks.enumerate() {
            // A script could not give a `goto` that removing ticks has left pointing at the future.
            if game::goes_to(&inputs).is_some_and(|tick| tick > session.timeline().last()) {
                break;
            }
            match (session.step(inputs).await, &mut *self) {
                (Ok(entry), Self::Condition(condition))
                    if condition.holds(Scene::at_end(session.timeline(), &entry.state)) =>
                {
                    return Trial::Shown(count);
                }
                (Ok(_), _) => {}
                (Err(error), Self::Crash { culprits, .. }) => {
                    let at_fault = services_at_fault(error);
                    let is_same = *culprits.get_or_insert_with(|| at_fault.clone()) == at_fault;
                    return if is_same { Trial::Shown(count) } else { Trial::NotShown };
                }
                (Err(_), _) => break,
            }
        }
        Trial::NotShown
    }
}

fn services_at_fault(error: SessionError) -> Vec<Text> {
    match error {
        SessionError::Fault {
            fault: Fault::Panicked { service, .. } | Fault::Failed { service, .. },
            ..
        } => vec![service],
        SessionError::Diverged(divergence) => divergence.services,
        _ => Vec::new(),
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
