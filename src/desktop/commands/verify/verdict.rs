//! What came of trying one recording.

use std::fmt;

use serde::Serialize;
use tintype_kernel::Tick;
use tintype_replay::{Recording, Verification};
use tintype_services::game::SIMULATION_VERSION;
use tintype_tools::output::{self, counted};

use crate::program;

#[derive(Serialize)]
pub(super) struct Trial {
    pub ticks: Tick,
    /// The version that made the recording.
    pub simulation: u32,
    /// Whether that is not this one.
    pub other_simulation: bool,
    /// The file of the level that it was tried on, unless that was its own copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    /// Where the new run of a failure is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_run: Option<String>,
    /// Whether it was solved, and its new run is not.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unsolved: bool,
    #[serde(flatten)]
    pub gaps: Gaps,
    #[serde(flatten)]
    pub conclusion: Conclusion,
}

/// What a comparison with the record leaves out.
#[derive(Default, Serialize)]
pub(super) struct Gaps {
    /// The tables and fields that only the recording has.
    only_recorded: Vec<String>,
    /// Those that only this build has.
    only_simulated: Vec<String>,
    /// How many ticks came from another simulation, and were taken as they are.
    pub inherited: u64,
    /// The ticks of the recorded failures that do not happen again.
    not_repeated: Vec<Tick>,
}

#[derive(Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
pub(super) enum Conclusion {
    /// On another level, all that was expected holds.
    Met,
    Unmet {
        message: String,
    },
    /// It differed from this tick on, and has been recorded anew.
    Updated {
        tick: Tick,
    },
    #[serde(untagged)]
    Compared(Verification),
}

impl Gaps {
    pub(super) fn of(recording: &Recording, conclusion: &Conclusion) -> Self {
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
        matches!(
            self.conclusion,
            Conclusion::Met | Conclusion::Updated { .. } | Conclusion::Compared(Verification::Same)
        )
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.conclusion {
            Conclusion::Met => write!(f, "ok on that level, {}", counted(self.ticks, "tick")),
            Conclusion::Updated { tick } => {
                write!(f, "recorded anew, as it differed from tick {tick}")
            }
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
        self.gaps.fmt(f)?;
        if let Some(level) = self.level.as_ref().filter(|_| !self.passed()) {
            write!(f, "\n  that is on {level}")?;
        }
        if self.unsolved {
            write!(f, "\n  its inputs no longer solve the level, so --update leaves it alone")?;
        }
        self.new_run.iter().try_for_each(|path| write!(f, "\n  the new run is {path}"))
    }
}
