//! Trying one recording.

use std::fmt;
use std::path::Path;

use indicatif::{MultiProgress, ProgressBar};
use serde::Serialize;
use tintype_kernel::{State, Tick};
use tintype_replay::{Condition, Recording, Timeline, Verification, unseen_names};
use tintype_services::game::{self, SIMULATION_VERSION};

use crate::command_files::{self, Level};
use crate::commands::open_to_judge;
use crate::failure::{Failure, Outcome};
use crate::output::{self, counted};
use crate::program;
use crate::simulation;
use crate::stderr;

pub(super) struct Verifier {
    /// In place of each recording's own.
    pub level: Option<Level>,
    /// Each with its text.
    pub expected: Vec<(String, Condition)>,
    pub allow_partial: bool,
    pub bars: MultiProgress,
}

#[derive(Serialize)]
pub(super) struct Trial {
    ticks: Tick,
    /// The version that made the recording.
    simulation: u32,
    /// Whether that is not this one.
    other_simulation: bool,
    #[serde(flatten)]
    gaps: Gaps,
    #[serde(flatten)]
    conclusion: Conclusion,
}

/// What a comparison with the record leaves out.
#[derive(Default, Serialize)]
struct Gaps {
    /// The tables and fields that only the recording has.
    only_recorded: Vec<String>,
    /// Those that only this build has.
    only_simulated: Vec<String>,
    /// How many ticks came from another simulation, and were taken as they are.
    inherited: u64,
    /// The ticks of the recorded failures that do not happen again.
    not_repeated: Vec<Tick>,
}

#[derive(Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
enum Conclusion {
    /// On another level, all that was expected holds.
    Met,
    Unmet {
        message: String,
    },
    #[serde(untagged)]
    Compared(Verification),
}

impl Verifier {
    pub(super) fn try_out(&self, path: &Path) -> Outcome<Trial> {
        let recording = open_to_judge(path, self.allow_partial)?;
        command_files::check_can_be_simulated(&recording)?;
        let (ticks, simulation) = (recording.timeline().last(), recording.header().simulation);
        let bar = self.bars.add(output::progress(ticks));
        let runtime =
            tokio::runtime::Builder::new_current_thread().build().map_err(Failure::trouble)?;
        let conclusion = runtime.block_on(async {
            match &self.level {
                Some(level) => self.on_level(&recording, level, &bar).await,
                None => self.as_recorded(&recording, &bar).await,
            }
        })?;
        let gaps =
            if self.level.is_some() { Gaps::default() } else { Gaps::of(&recording, &conclusion) };
        if gaps.inherited > ticks.0 {
            let cause = "all its ticks are inherited from another simulation, so there is nothing to verify";
            return Err(Failure::in_file(path, cause));
        }
        Ok(Trial {
            ticks,
            simulation,
            other_simulation: simulation != SIMULATION_VERSION,
            gaps,
            conclusion,
        })
    }

    async fn as_recorded(&self, recording: &Recording, bar: &ProgressBar) -> Outcome<Conclusion> {
        let kernel = || program::game().kernel(recording.blobs());
        let verification = tintype_replay::verify(
            recording,
            || simulation::build(kernel()),
            |tick| bar.set_position(tick.0),
        )
        .await?;
        let end = recording.at(recording.timeline().last())?.state.conformed(&kernel().schema());
        let is_same = verification == Verification::Same;
        let unmet = is_same.then(|| self.unmet(recording, recording.timeline(), &end)).flatten();
        Ok(unmet.unwrap_or(Conclusion::Compared(verification)))
    }

    async fn on_level(
        &self,
        recording: &Recording,
        level: &Level,
        bar: &ProgressBar,
    ) -> Outcome<Conclusion> {
        recording.check()?;
        let mut session = simulation::unrecorded(level);
        for tick in (0..=recording.timeline().last().0).map(Tick) {
            let inputs = if tick == Tick(0) {
                game::opening(&level.file)
            } else {
                recording.at(tick)?.record.inputs.clone()
            };
            if let Err(error) = session.step(inputs).await {
                return Ok(Conclusion::Compared(Verification::Crashed {
                    tick,
                    message: error.to_string(),
                    recorded: false,
                }));
            }
            bar.set_position(tick.0);
        }
        Ok(self.unmet(recording, session.timeline(), session.state()).unwrap_or(Conclusion::Met))
    }

    /// Judges the `end` of a run of a recording's inputs.
    fn unmet(&self, recording: &Recording, run: &Timeline, end: &State) -> Option<Conclusion> {
        let unmet = self.expected.iter().filter(|(_, condition)| !condition.holds(end));
        let mut unmet = Vec::from_iter(unmet.map(|(text, condition)| {
            format!("`{text}` does not hold at the end: found {}", condition.test(end).found)
        }));
        // What an edit has taken out of the level is still in the recording.
        let held = self.expected.iter().filter(|(_, condition)| condition.holds(end));
        for (text, condition) in held.filter(|(_, c)| !unseen_names(run, [c]).is_empty()) {
            for name in unseen_names(recording.timeline(), [condition]) {
                match name.is_slip {
                    true => unmet.push(format!("`{text}` checks nothing: {}", name.message)),
                    false => stderr::tell(format_args!(
                        "warning: {}: {}",
                        recording.path().display(),
                        name.message
                    )),
                }
            }
        }
        (!unmet.is_empty()).then(|| Conclusion::Unmet { message: unmet.join("; ") })
    }
}

impl Gaps {
    fn of(recording: &Recording, conclusion: &Conclusion) -> Self {
        let (timeline, own) = (recording.timeline(), program::game().schema().clone());
        let is_same = matches!(conclusion, Conclusion::Compared(Verification::Same));
        Self {
            only_recorded: timeline.schema().beyond(&own),
            only_simulated: own.beyond(timeline.schema()),
            inherited: timeline.inherited().iter().map(|run| run.end().0 - run.start().0 + 1).sum(),
            not_repeated: recording
                .crashes()
                .iter()
                .filter(|_| is_same)
                .map(|crash| crash.tick)
                .collect(),
        }
    }
}

/// Each on a line of its own, after a line break.
impl fmt::Display for Gaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (side, names) in
            [("the recording", &self.only_recorded), ("this build", &self.only_simulated)]
        {
            if !names.is_empty() {
                write!(f, "\n  only {side} has {}", output::listed(names))?;
            }
        }
        if self.inherited > 0 {
            let ticks = counted(self.inherited, "tick");
            write!(f, "\n  not simulated: {ticks} that it inherited from another simulation")?;
        }
        self.not_repeated.iter().try_for_each(|tick| {
            write!(f, "\n  it recorded a failure in tick {tick}, which does not happen again; `info` shows it")
        })
    }
}

impl Trial {
    pub(super) fn passed(&self) -> bool {
        matches!(self.conclusion, Conclusion::Met | Conclusion::Compared(Verification::Same))
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.conclusion {
            Conclusion::Met => write!(f, "ok on that level, {}", counted(self.ticks, "tick")),
            Conclusion::Unmet { message } => message.fmt(f),
            Conclusion::Compared(Verification::Same) => {
                write!(f, "ok, {}", counted(self.ticks, "tick"))
            }
            Conclusion::Compared(Verification::Diverged(divergence)) => divergence.fmt(f),
            Conclusion::Compared(Verification::Crashed { tick, message, recorded }) => {
                write!(
                    f,
                    "crashed in tick {tick}{}: {message}",
                    if *recorded { ", as recorded" } else { "" }
                )
            }
            Conclusion::Compared(other) => write!(f, "{other:?}"),
        }?;
        if self.other_simulation {
            write!(
                f,
                "\n  it was made by simulation version {}, and this is version {SIMULATION_VERSION}",
                self.simulation
            )?;
        }
        self.gaps.fmt(f)
    }
}
