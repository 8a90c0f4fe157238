use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;
use tintype_kernel::{Fault, Input, Inputs, Text, Tick};
use tintype_replay::{Condition, Recording, SessionError, Trial};
use tintype_services::game::{self, FIRST_PLAYER};
use tintype_services::script::Writer;

use crate::failure::{Failure, Outcome, Status};
use crate::interrupt::Interrupt;
use crate::library::{Level, Library};
use crate::output::{self, counted};
use crate::product::Product;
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
    /// The first trial says in which service.
    Crash(Option<Option<Text>>),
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
        let (library, recording) = (Library::default(), super::open(&self.file)?);
        library.protect(&self.file);
        self.output.iter().try_for_each(|path| library.check_output(path, Product::Script))?;
        let level = Level::of_recording(&recording)?;
        let mut goal = match &self.until {
            Some(text) => {
                Goal::Condition(super::condition(text, &game::kernel(&level.blobs).schema())?)
            }
            None if recording.crashes().is_empty() => {
                return Err(Failure::in_file(
                    &self.file,
                    "it has no crash, so say what to look for with --until",
                ));
            }
            None => Goal::Crash(None),
        };
        let runtime =
            tokio::runtime::Builder::new_current_thread().build().map_err(Failure::trouble)?;
        // Every trial that crashes would print its panic.
        if matches!(goal, Goal::Crash(_)) {
            std::panic::set_hook(Box::new(|_| {}));
        }
        let mut play = |inputs: &[Input]| runtime.block_on(goal.trial(&level, inputs));

        let shown =
            self.candidates(&recording)?.into_iter().find_map(|mut inputs| match play(&inputs) {
                Trial::Shown(count) => {
                    inputs.truncate(count);
                    Some(inputs)
                }
                _ => None,
            });
        let Some(inputs) = shown else {
            output::tell(format_args!(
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
        inputs.iter().for_each(|&input| script.action(input.into()));
        self.until.iter().for_each(|condition| script.line(&format!("expect {condition}")));
        let shrunk =
            Shrunk { ticks_before, ticks: inputs.len(), trials, finished, script: script.finish() };
        self.output.iter().try_for_each(|path| library.write(path, shrunk.script.as_bytes()))?;
        match (self.json, &self.output) {
            (false, None) => {
                output::tell(&shrunk);
                output::say(&shrunk.script)
            }
            (json, _) => output::report(&shrunk, json),
        }
        .map(|()| Status::Success)
    }

    /// The first player's inputs: without what rewinds undid, and then all of them.
    fn candidates(&self, recording: &Recording) -> Outcome<[Vec<Input>; 2]> {
        let crash = recording.crashes().first().filter(|_| self.until.is_none());
        let (lineage, last) = (recording.timeline().lineage(), recording.timeline().last());
        let last = crash.map_or(last, |crash| Tick(crash.tick.0.saturating_sub(1)).min(last));
        let own = |inputs: &Inputs| inputs.players.get(&FIRST_PLAYER).copied();
        let [mut kept, mut all] = [Vec::new(), Vec::new()];
        for tick in (1..=last.0).map(Tick) {
            let input = own(&recording.at(tick)?.record.inputs);
            kept.extend(
                input.filter(|_| lineage.origin(tick) == tick && lineage.leads_to(tick, last)),
            );
            all.extend(input);
        }
        Ok([kept, all].map(|mut inputs| {
            inputs.extend(crash.and_then(|crash| own(&crash.inputs)));
            inputs
        }))
    }
}

impl Goal {
    async fn trial(&mut self, level: &Level, inputs: &[Input]) -> Trial {
        let mut session = simulation::unrecorded(level);
        let ticks = [game::opening(&level.file)]
            .into_iter()
            .chain(inputs.iter().map(|&input| Inputs::of(FIRST_PLAYER, input)));
        for (count, inputs) in ticks.enumerate() {
            match (session.step(inputs).await, &mut *self) {
                (Ok(entry), Self::Condition(condition)) if condition.holds(&entry.state) => {
                    return Trial::Shown(count);
                }
                (Ok(_), _) => {}
                (Err(SessionError::Fault { fault, .. }), Self::Crash(culprit)) => {
                    let service = match fault {
                        Fault::Panicked { service, .. } | Fault::Failed { service, .. } => {
                            Some(service)
                        }
                        _ => None,
                    };
                    return if *culprit.get_or_insert(service.clone()) == service {
                        Trial::Shown(count)
                    } else {
                        Trial::NotShown
                    };
                }
                (Err(_), _) => break,
            }
        }
        Trial::NotShown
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
