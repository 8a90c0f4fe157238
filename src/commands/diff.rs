use std::path::PathBuf;

use clap::Args;
use tintype_replay::{DiffKind, Recording};

use crate::failure::{Outcome, Status};
use crate::output::{self, counted};

/// The most fields that the text lists. The JSON has them all.
const LISTED: usize = 20;

#[derive(Args)]
pub(crate) struct Diff {
    /// A recording
    a: PathBuf,
    /// The recording to compare it with
    b: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Accept a recording that is cut off
    #[arg(long)]
    allow_partial: bool,
}

impl Diff {
    pub(crate) fn run(self) -> Outcome<Status> {
        let a = super::open_to_judge(&self.a, self.allow_partial)?;
        let b = super::open_to_judge(&self.b, self.allow_partial)?;
        let bar = output::progress(a.timeline().last().min(b.timeline().last()));
        let diff = tintype_replay::diff(&a, &b, move |tick| bar.set_position(tick.0))?;
        if self.json { output::say_json(&diff) } else { output::say(describe(&diff, &a, &b)) }?;
        Ok(if diff.same { Status::Success } else { Status::Different })
    }
}

fn describe(diff: &tintype_replay::Diff, a: &Recording, b: &Recording) -> String {
    let [last_a, last_b] = [a, b].map(|recording| recording.timeline().last());
    let Some(first) = &diff.first else { return format!("same, over {}", counted(last_a, "tick")) };
    let why = match (diff.kind, diff.first_input) {
        (Some(DiffKind::Level), _) => "they were started on different levels".to_owned(),
        (Some(DiffKind::Length), _) => format!(
            "they agree until one ends; A has {}, and B has {last_b}",
            counted(last_a, "tick")
        ),
        (_, Some(tick)) => format!("the inputs first differ in tick {tick}"),
        (_, None) => "the same level and inputs gave another state".to_owned(),
    };
    let mut lines = vec![format!("different from tick {}: {why}", first.tick)];
    lines.extend(first.changes.iter().take(LISTED).map(|change| format!("  {change}")));
    if first.changes.len() > LISTED {
        lines.push(format!("  and {} more", first.changes.len() - LISTED));
    }
    lines.join("\n")
}
