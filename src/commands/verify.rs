use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use tintype_kernel::Tick;
use tintype_replay::Verification;
use tintype_services::game::{self, SIMULATION_VERSION};

use crate::failure::{Outcome, Status};
use crate::output::{self, counted};
use crate::simulation;

#[derive(Args)]
pub(crate) struct Verify {
    /// Recordings
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Accept a recording that is cut off
    #[arg(long)]
    allow_partial: bool,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    files: Vec<Verdict>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Verdict {
    Tried(Trial),
    Unreadable { file: String, result: &'static str, message: String },
}

#[derive(Serialize)]
struct Trial {
    file: String,
    ticks: Tick,
    /// The version that made the recording.
    simulation: u32,
    #[serde(flatten)]
    verification: Verification,
}

impl Verify {
    pub(crate) fn run(self) -> Outcome<Status> {
        let (mut worst, mut files) = (Status::Success, Vec::new());
        for path in &self.files {
            files.push(match self.try_out(path) {
                Ok(trial) => {
                    if trial.verification != Verification::Same {
                        worst = worst.max(Status::Different);
                    }
                    if !self.json {
                        output::say(&trial)?;
                    }
                    Verdict::Tried(trial)
                }
                Err(failure) => {
                    worst = worst.max(failure.report());
                    Verdict::Unreadable {
                        file: path.display().to_string(),
                        result: "unreadable",
                        message: failure.to_string(),
                    }
                }
            });
        }
        if self.json {
            output::say_json(&Report { ok: worst == Status::Success, files })?;
        }
        Ok(worst)
    }

    fn try_out(&self, path: &Path) -> Outcome<Trial> {
        let recording = super::open_to_judge(path, self.allow_partial)?;
        let (file, ticks, simulation) = (
            path.display().to_string(),
            recording.timeline().last(),
            recording.header().simulation,
        );
        let verification = simulation::block_on(NonZeroUsize::MIN, async move {
            let bar = output::progress(ticks);
            let kernel = || simulation::build(game::kernel(recording.blobs()));
            Ok(tintype_replay::verify(&recording, kernel, |tick| bar.set_position(tick.0)).await?)
        })?;
        Ok(Trial { file, ticks, simulation, verification })
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.file)?;
        match &self.verification {
            Verification::Diverged(divergence) => write!(f, "{divergence}"),
            Verification::Crashed { tick, message, recorded } => {
                write!(
                    f,
                    "crashed in tick {tick}{}: {message}",
                    if *recorded { ", as recorded" } else { "" }
                )
            }
            Verification::Same => write!(f, "ok, {}", counted(self.ticks, "tick")),
            other => write!(f, "{other:?}"),
        }?;
        if self.simulation != SIMULATION_VERSION {
            write!(
                f,
                "\n  it was made by simulation version {}, and this is version {SIMULATION_VERSION}",
                self.simulation
            )?;
        }
        Ok(())
    }
}
