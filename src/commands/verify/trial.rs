//! Trying one recording.

use std::fmt;
use std::path::Path;

use indicatif::{MultiProgress, ProgressBar};
use serde::Serialize;
use tintype_kernel::{State, Tick};
use tintype_replay::{Condition, Recording, Verification};
use tintype_services::game::{self, SIMULATION_VERSION};

use crate::commands::open_to_judge;
use crate::failure::{Failure, Outcome};
use crate::library::Level;
use crate::output::{self, counted};
use crate::simulation;

pub(super) struct Judge {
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
    ruling: Ruling,
}

#[derive(Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
enum Ruling {
    /// On another level, all that was expected holds.
    Met,
    Unmet {
        message: String,
    },
    #[serde(untagged)]
    Compared(Verification),
}

impl Judge {
    pub(super) fn try_out(&self, path: &Path) -> Outcome<Trial> {
        let recording = open_to_judge(path, self.allow_partial)?;
        Level::check_is_own(&recording)?;
        let (ticks, simulation) = (recording.timeline().last(), recording.header().simulation);
        let bar = self.bars.add(output::progress(ticks));
        let runtime =
            tokio::runtime::Builder::new_current_thread().build().map_err(Failure::trouble)?;
        let ruling = runtime.block_on(async {
            match &self.level {
                Some(level) => self.on_level(&recording, level, &bar).await,
                None => self.as_recorded(&recording, &bar).await,
            }
        })?;
        Ok(Trial { ticks, simulation, other_simulation: simulation != SIMULATION_VERSION, ruling })
    }

    async fn as_recorded(&self, recording: &Recording, bar: &ProgressBar) -> Outcome<Ruling> {
        let kernel = || game::kernel(recording.blobs());
        let verification = tintype_replay::verify(
            recording,
            || simulation::build(kernel()),
            |tick| bar.set_position(tick.0),
        )
        .await?;
        let end = recording.at(recording.timeline().last())?.state.conformed(&kernel().schema());
        Ok(self
            .unmet(&end)
            .filter(|_| verification == Verification::Same)
            .unwrap_or(Ruling::Compared(verification)))
    }

    async fn on_level(
        &self,
        recording: &Recording,
        level: &Level,
        bar: &ProgressBar,
    ) -> Outcome<Ruling> {
        recording.check()?;
        let mut session = simulation::unrecorded(level);
        for tick in (0..=recording.timeline().last().0).map(Tick) {
            let inputs = if tick == Tick(0) {
                game::opening(&level.file)
            } else {
                recording.at(tick)?.record.inputs.clone()
            };
            if let Err(error) = session.step(inputs).await {
                return Ok(Ruling::Compared(Verification::Crashed {
                    tick,
                    message: error.to_string(),
                    recorded: false,
                }));
            }
            bar.set_position(tick.0);
        }
        Ok(self.unmet(session.state()).unwrap_or(Ruling::Met))
    }

    fn unmet(&self, end: &State) -> Option<Ruling> {
        let unmet = self.expected.iter().filter(|(_, condition)| !condition.holds(end));
        let unmet = Vec::from_iter(unmet.map(|(text, condition)| {
            format!("`{text}` does not hold at the end: found {}", condition.test(end).found)
        }));
        (!unmet.is_empty()).then(|| Ruling::Unmet { message: unmet.join("; ") })
    }
}

impl Trial {
    pub(super) fn passed(&self) -> bool {
        matches!(self.ruling, Ruling::Met | Ruling::Compared(Verification::Same))
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.ruling {
            Ruling::Met => write!(f, "ok on that level, {}", counted(self.ticks, "tick")),
            Ruling::Unmet { message } => message.fmt(f),
            Ruling::Compared(Verification::Same) => {
                write!(f, "ok, {}", counted(self.ticks, "tick"))
            }
            Ruling::Compared(Verification::Diverged(divergence)) => divergence.fmt(f),
            Ruling::Compared(Verification::Crashed { tick, message, recorded }) => {
                write!(
                    f,
                    "crashed in tick {tick}{}: {message}",
                    if *recorded { ", as recorded" } else { "" }
                )
            }
            Ruling::Compared(other) => write!(f, "{other:?}"),
        }?;
        if self.other_simulation {
            write!(
                f,
                "\n  it was made by simulation version {}, and this is version {SIMULATION_VERSION}",
                self.simulation
            )?;
        }
        Ok(())
    }
}
