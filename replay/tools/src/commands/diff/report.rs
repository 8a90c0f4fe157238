//! A difference between two recordings, in words.

use std::fmt;

use serde::Serialize;
use tintype_kernel::Tick;
use tintype_replay::text::printable;
use tintype_replay::{Alignment, Diff, DiffKind, DiffOptions, LineDifference, Recording};

use crate::failure::Outcome;
use crate::output::{self, counted};

/// The most items that the text lists in each part. The JSON has more.
const LISTED: usize = 12;

#[derive(Serialize)]
pub(super) struct Report<'a> {
    #[serde(flatten)]
    pub diff: Diff,
    /// The kind, or `build` where only that can explain a difference in state.
    cause: Option<serde_json::Value>,
    /// What each was given in the first tick in which that differs.
    #[serde(skip)]
    inputs: Vec<String>,
    #[serde(skip)]
    pub recordings: [&'a Recording; 2],
    #[serde(skip)]
    pub options: DiffOptions,
}

impl<'a> Report<'a> {
    pub(super) fn new(
        diff: Diff,
        recordings: [&'a Recording; 2],
        options: DiffOptions,
    ) -> Outcome<Self> {
        let cause = diff.kind.map(|kind| match kind == DiffKind::State && diff.other_build {
            true => "build".into(),
            false => serde_json::json!(kind),
        });
        let unsound =
            if diff.rollback_faults.iter().any(Option::is_some) { "rollback" } else { "crash" };
        let cause = cause.or_else(|| (!diff.same).then(|| unsound.into()));
        let mut inputs = Vec::new();
        let ticks = diff
            .first_input
            .and_then(|tick| options.pair(recordings, options.step_at(recordings[0], tick)));
        for (recording, tick) in recordings.iter().zip(ticks.into_iter().flatten()) {
            inputs.extend(recording.at(tick)?.record.inputs.value().map(ToString::to_string));
        }
        Ok(Self { diff, cause, inputs, recordings, options })
    }

    fn is_of_frames(&self) -> bool {
        self.recordings[0].timeline().schema().is_inferred()
            && self.options.alignment != Alignment::Session
            || self
                .recordings
                .iter()
                .all(|it| it.timeline().schema().is_inferred() && !it.timeline().has_rollback())
    }

    /// One of the first recording's ticks, as its game counts.
    pub(super) fn when(&self, tick: Tick) -> String {
        match self.is_of_frames() {
            true => format!("frame {}", self.recordings[0].timeline().lineage().world_tick(tick)),
            false => format!("tick {tick}"),
        }
    }

    pub(super) fn headline(&self) -> String {
        let [a, b] = self.recordings;
        let build = |recording: &Recording| {
            format!("{} ({})", recording.header().program, recording.header().build)
        };
        let Some(first) = &self.diff.first else {
            let mut headline = match self.diff.same {
                true => format!("same, {}", self.range()),
                false => format!("they agree {}, but a peer failed", self.range()),
            };
            if self.diff.other_build {
                headline += ", though different builds made them";
            }
            if let Some(tick) = self.diff.first_input {
                headline += &format!("; the inputs differ in {}, to no effect", self.when(tick));
            }
            return headline;
        };
        if (self.diff.kind, self.options.alignment) == (Some(DiffKind::Length), Alignment::World) {
            let [a, b] =
                self.recordings.map(|it| it.timeline().lineage().world_tick(it.timeline().last()));
            let shorter = if a < b { "A" } else { "B" };
            return format!(
                "different after world tick {}: they agree until {shorter} ends; A comes to world tick {a}, and B to {b}",
                a.min(b)
            );
        }
        let why = match (self.diff.kind, self.diff.first_input) {
            (Some(DiffKind::Level), _) if first.changes.is_empty() => {
                "their levels number rows differently, and all else is the same".to_owned()
            }
            (Some(DiffKind::Level), _) => "they were started on different levels".to_owned(),
            (Some(DiffKind::Length), _) => format!(
                "they agree until one ends; A has {}, and B has {}",
                counted(a.timeline().last(), "tick"),
                b.timeline().last()
            ),
            _ if matches!(self.options.alignment, Alignment::Replica(_)) => {
                "the client did not see this; are both of one game, and of one level of it?"
                    .to_owned()
            }
            (_, Some(tick)) => format!("the inputs first differ in {}", self.when(tick)),
            _ if first.tick == Tick(0) && self.is_of_frames() => "they start from different states".to_owned(),
            _ if self.diff.other_build => format!(
                "the same level and inputs gave another state, in different builds: {} and {}",
                build(a),
                build(b)
            ),
            _ if self.is_of_frames() => "the same inputs gave another state".to_owned(),
            _ if self.options.alignment != Alignment::Session => {
                "the level is the same, and so are the inputs since the two were lined up"
                    .to_owned()
            }
            _ if !self.diff.builds_named => {
                "the same level and inputs gave another state; they do not name their builds, which may differ"
                    .to_owned()
            }
            _ => "the same level, inputs and build gave another state".to_owned(),
        };
        let other = match first.frame.filter(|_| self.is_of_frames()) {
            Some(frame) if [first.tick.0, first.tick_b.0] != [frame.0; 2] => {
                format!(" (tick {} in A, {} in B)", first.tick, first.tick_b)
            }
            _ if first.tick_b == first.tick => String::new(),
            _ => format!(" ({} in B)", first.tick_b),
        };
        format!("different from {}{other}: {why}", self.when(first.tick))
    }

    /// The ticks that were found to be the same.
    fn range(&self) -> String {
        let compared = self.diff.compared.unwrap_or_default();
        let of = |side: usize| {
            let ([first, last], end) = (compared[side], self.recordings[side].timeline().last());
            format!("ticks {first} to {last} of {end}")
        };
        match self.options.alignment {
            Alignment::Session if compared[0][0].0 == 0 => {
                format!("over {}", counted(compared[0][1], "tick"))
            }
            Alignment::Session => format!("in {}", of(0)),
            Alignment::Confirmed => {
                let [first, last] = compared[0]
                    .map(|tick| self.recordings[0].timeline().lineage().world_tick(tick));
                let [a, b] = self.recordings.map(|recording| recording.timeline().confirmed());
                format!(
                    "in the confirmed frames {first} to {last} (A confirmed {a} frames, and B {b})"
                )
            }
            Alignment::Replica(client) => {
                format!("in what the client saw, which is the host's {}", of(1 - client))
            }
            _ => format!("in A's {} and B's {}", of(0), of(1)),
        }
    }

    /// What the comparison of their ticks does not cover.
    pub(super) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        let sides = [("A", &self.diff.only_a), ("B", &self.diff.only_b)];
        for ((side, only), recording) in sides.into_iter().zip(self.recordings) {
            if !only.is_empty() {
                remarks.push(format!("not compared: only {side} has {}", output::listed(only)));
            }
            let crash = recording.crashes().first();
            remarks.extend(
                crash.map(|crash| {
                    format!("{side} failed in tick {}: {}", crash.tick, crash.message)
                }),
            );
        }
        if let [a, b] = &self.inputs[..] {
            remarks.push(format!("inputs: {a} against {b}"));
        }
        remarks
    }

    /// Each with its title: the lists of what differs beside the fields.
    pub(super) fn sections(&self) -> Vec<(String, Vec<String>)> {
        let listed = |lines: &[LineDifference], place: &str| {
            let line = |LineDifference { a, b, text, .. }: &LineDifference| match [a, b]
                .map(|index| index.map(|it| it + 1))
            {
                [Some(a), Some(b)] => format!("{place} {a} of A is {b} of B: {}", text.trim()),
                [Some(a), None] => format!("- {place} {a} of A: {}", text.trim()),
                [_, b] => format!("+ {place} {} of B: {}", b.unwrap_or_default(), text.trim()),
            };
            Vec::from_iter(lines.iter().map(line))
        };
        let kind =
            if self.recordings[0].timeline().schema().is_inferred() { "note" } else { "message" };
        let mut sections = Vec::from_iter(self.diff.first.iter().map(|first| {
            let is_of_order = first.messages.iter().all(|it| it.a.and(it.b).is_some());
            let how = if is_of_order { "come in another order" } else { "differ" };
            (format!("its {kind}s {how}"), listed(&first.messages, kind))
        }));
        let mut level = listed(&self.diff.level_lines, "line");
        if level.is_empty() && self.diff.kind == Some(DiffKind::Level) && kind == "message" {
            level.push("their own texts are the same, so what they include or load is not".into());
        }
        sections.push(("the levels differ".into(), level));
        sections.retain(|(_, lines)| !lines.is_empty());
        sections
    }

    /// As [`Self::sections`], for what went wrong on one peer. That is the cause of the rest, so it comes first.
    pub(super) fn faults(&self) -> Vec<(String, Vec<String>)> {
        let faults =
            ["A", "B"].iter().zip(&self.diff.rollback_faults).filter_map(|(side, fault)| {
                let text = fault.as_ref()?.to_string();
                let mut lines = text.split("\n  ").map(str::to_owned);
                Some((format!("in {side}, {}", lines.next()?), lines.collect()))
            });
        faults.collect()
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |f: &mut fmt::Formatter<'_>, lines: Vec<String>| {
            lines.iter().take(LISTED).try_for_each(|line| writeln!(f, "  {}", printable(line)))?;
            if lines.len() > LISTED {
                writeln!(f, "  and {} more", lines.len() - LISTED)
            } else {
                Ok(())
            }
        };
        writeln!(f, "{}", printable(&self.headline()))?;
        list(f, self.remarks())?;
        let faults = self.faults();
        for (title, lines) in &faults {
            writeln!(f, "{title}")?;
            list(f, lines.clone())?;
        }
        if let Some(first) = &self.diff.first {
            if !faults.is_empty() {
                writeln!(f, "in {}, A against B", self.when(first.tick))?;
            }
            list(f, first.changes.iter().map(ToString::to_string).collect())?;
        }
        for (title, lines) in self.sections() {
            writeln!(f, "{title}")?;
            list(f, lines)?;
        }
        if !self.diff.spread.is_empty() {
            writeln!(f, "then it spreads to")?;
            list(
                f,
                self.diff
                    .spread
                    .iter()
                    .map(|onset| format!("{}: {}", self.when(onset.tick), onset.difference))
                    .collect(),
            )?;
        }
        match self.diff.extents[..] {
            [_, .., last] if last.fields == 0 => {
                write!(f, "by {} they are the same again", self.when(last.tick))
            }
            [_, .., last] => write!(
                f,
                "by {} they differ in {} of {}",
                self.when(last.tick),
                counted(last.fields, "field"),
                counted(last.rows, "row")
            ),
            _ => Ok(()),
        }
    }
}
