mod html;
mod plot;
mod report;

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use tintype_replay::text::printable;
use tintype_replay::{Alignment, DiffOptions, Recording, RollbackCheck, check_rollbacks};

use crate::arguments::{Comparing, Stretch};
use crate::failure::{Failure, Outcome, Status};
use crate::output::{self, counted};
use crate::outputs::Outputs;
use crate::product::Product;
use crate::{GameView, reading};
use report::Report;

#[derive(Args)]
pub struct Diff {
    /// A recording
    a: PathBuf,
    /// The recording to compare it with [default: the runs of each frame in A, with one another]
    b: Option<PathBuf>,
    #[command(flatten)]
    comparing: Comparing,
    #[command(flatten)]
    stretch: Stretch,
    /// Write a report with pictures and plots
    #[arg(long, value_name = "X.html", requires = "b")]
    html: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Accept a recording that is cut off
    #[arg(long)]
    allow_partial: bool,
}

#[derive(Serialize)]
struct OnePeer {
    same: bool,
    #[serde(flatten)]
    check: RollbackCheck,
    crash: Option<String>,
}

impl Diff {
    pub fn run(self, game: &dyn GameView) -> Outcome<Status> {
        if self.a == Path::new("-") && self.b.as_ref() == Some(&self.a) {
            return Err(Failure::trouble("standard input can be only one of the two recordings"));
        }
        let a = reading::open_to_judge(&self.a, self.allow_partial, game)?;
        let same = match &self.b {
            Some(b) => {
                self.of_two([&a, &reading::open_to_judge(b, self.allow_partial, game)?], game)
            }
            None => self.of_one(&a),
        };
        Ok(if same? { Status::Success } else { Status::Different })
    }

    fn of_two(&self, [a, b]: [&Recording; 2], game: &dyn GameView) -> Outcome<bool> {
        let outputs = Outputs::default();
        [a, b].iter().for_each(|recording| outputs.protect(recording.path()));
        let html = outputs.claim_if_asked(&self.html, Product::Other)?;
        if a.timeline().schema().is_inferred() != b.timeline().schema().is_inferred() {
            let [a, b] = [a, b].map(|recording| &recording.header().program);
            return Err(Failure::trouble(format!("they are of different games, `{a}` and `{b}`")));
        }

        let mut options = self.comparing.options([a, b])?;
        [options.from, options.to] = self.stretch.ends(a)?;
        if let (Alignment::From([start, _]), Some(to)) = (options.alignment, options.to)
            && to < start
        {
            return Err(Failure::trouble(format!(
                "--to, tick {to}, is before the mark, tick {start}"
            )));
        }
        let bar = output::progress(a.timeline().last());
        let diff = tintype_replay::diff(a, b, &options, move |tick| bar.set_position(tick.0))?;
        if diff.same && diff.compared.is_none() {
            return Err(Failure::trouble("they have no tick to compare between --from and --to"));
        }
        let unconfirmed = [a, b].into_iter().find(|it| it.timeline().confirmed().0 == 0);
        if let Some(peer) =
            unconfirmed.filter(|_| diff.same && options.alignment == Alignment::Confirmed)
        {
            return Err(Failure::in_file(peer.path(), "it has no confirmed frame to compare"));
        }
        let report = Report::new(diff, [a, b], options)?;
        html.map_or(Ok(()), |file| file.write(html::page(&report, game)?.as_bytes()))?;
        output::report(&report, self.json).map(|()| report.diff.same)
    }

    fn of_one(&self, recording: &Recording) -> Outcome<bool> {
        if !recording.timeline().has_rollback() && recording.crashes().is_empty() {
            return Err(Failure::in_file(
                &self.a,
                "it has no rollbacks to check, so name a second recording",
            ));
        } else if self.stretch.from.is_some() || self.stretch.to.is_some() {
            return Err(Failure::trouble("--from and --to need a second recording"));
        }
        let mut options = DiffOptions::default();
        self.comparing.excuse(&mut options, &[recording.timeline().schema()])?;
        let check = check_rollbacks(recording, &options)?;
        let crash = recording.crashes().first().map(|crash| crash.message.clone());
        let result = OnePeer { same: check.fault.is_none() && crash.is_none(), check, crash };
        output::report(&result, self.json).map(|()| result.same)
    }
}

impl std::fmt::Display for OnePeer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let RollbackCheck { rollbacks, reruns, fault, .. } = &self.check;
        let rollbacks = counted(rollbacks, "rollback");
        let verdict = if self.same { "same" } else { "its frames agree" };
        match (fault, reruns) {
            (Some(fault), _) => fault.fmt(f),
            (None, 0) => write!(
                f,
                "{verdict}, in {rollbacks}; no frame was run again on the same inputs, so repeating is untested"
            ),
            (None, _) => write!(
                f,
                "{verdict}, in {rollbacks}, and in {} run again on the same inputs",
                counted(reruns, "frame")
            ),
        }?;
        self.crash.iter().try_for_each(|crash| write!(f, "\nit failed: {}", printable(crash)))
    }
}
