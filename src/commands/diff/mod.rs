mod html;
mod plot;

use std::fmt;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tintype_replay::output::is_one_file;
use tintype_replay::text::{printable, suggest};
use tintype_replay::{Alignment, DiffKind, DiffOptions, Recording};

use super::Stretch;
use crate::command_files::CommandFiles;
use crate::failure::{Failure, Outcome, Status};
use crate::output::{self, counted};
use crate::product::Product;

/// The most fields that the text lists in each part. The JSON has more.
const LISTED: usize = 12;

#[derive(Args)]
pub(crate) struct Diff {
    /// A recording
    a: PathBuf,
    /// The recording to compare it with
    b: PathBuf,
    /// Let fractional numbers be this far apart
    #[arg(long, value_name = "X")]
    tolerance: Option<f32>,
    /// Leave out a TABLE, a TABLE.FIELD, or *.FIELD
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    ignore: Vec<String>,
    #[command(flatten)]
    stretch: Stretch,
    /// Line the two up from this mark, or with `world` by world tick, and compare only their worlds
    #[arg(long, value_name = "MARK|world")]
    align: Option<String>,
    /// Match rows by their names, not their ids
    #[arg(long)]
    by_name: bool,
    /// Write a report with pictures and plots
    #[arg(long, value_name = "X.html")]
    html: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Accept a recording that is cut off
    #[arg(long)]
    allow_partial: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    diff: tintype_replay::Diff,
    /// The kind, or `build` where only that can explain a difference in state.
    cause: Option<serde_json::Value>,
    #[serde(skip)]
    recordings: [&'a Recording; 2],
    #[serde(skip)]
    options: DiffOptions,
}

impl Diff {
    pub(crate) fn run(self) -> Outcome<Status> {
        let (a, b) = (
            super::open_to_judge(&self.a, self.allow_partial)?,
            super::open_to_judge(&self.b, self.allow_partial)?,
        );
        let files = CommandFiles::default();
        [&self.a, &self.b].into_iter().for_each(|path| files.protect(path));
        let html = files.optional_output(&self.html, Product::Other)?;

        let (options, bar) = (self.options([&a, &b])?, output::progress(a.timeline().last()));
        let diff = tintype_replay::diff(&a, &b, &options, move |tick| bar.set_position(tick.0))?;
        if diff.same && diff.compared.is_none() {
            return Err(Failure::trouble("they have no tick to compare between --from and --to"));
        }
        let cause = diff.kind.map(|kind| {
            if kind == DiffKind::State && diff.other_build {
                "build".into()
            } else {
                serde_json::json!(kind)
            }
        });
        let report = Report { diff, cause, recordings: [&a, &b], options };
        html.map_or(Ok(()), |file| file.write(html::page(&report)?.as_bytes()))?;
        output::report(&report, self.json)?;
        Ok(if report.diff.same { Status::Success } else { Status::Different })
    }

    fn options(&self, [a, b]: [&Recording; 2]) -> Outcome<DiffOptions> {
        if self.tolerance.is_some_and(|tolerance| tolerance.is_nan() || tolerance < 0.0) {
            return Err(Failure::trouble("--tolerance must be 0 or more"));
        }
        let tables = [a, b].into_iter().flat_map(|recording| &recording.timeline().schema().tables);
        let known = Vec::from_iter(tables.flat_map(|table| {
            let fields = table.fields.iter().map(|field| &*field.name).chain(["id"]);
            [table.path()].into_iter().chain(
                fields
                    .flat_map(|field| [format!("{}.{field}", table.path()), format!("*.{field}")]),
            )
        }));
        if let Some(unknown) = self.ignore.iter().find(|name| !known.contains(name)) {
            return Err(Failure::trouble(format!(
                "--ignore: there is no `{unknown}`; {}",
                suggest(unknown, &known)
            )));
        }
        let mut options = DiffOptions::default();
        (options.tolerance, options.ignored, options.by_name) =
            (self.tolerance, self.ignore.clone(), self.by_name);
        [options.from, options.to] = self.stretch.ends(a)?;
        options.alignment = match self.align.as_deref() {
            None if !is_one_file(a.path(), b.path()) && a.is_replica() && b.is_replica() => {
                return Err(Failure::trouble(
                    "both are what clients saw; compare each with the host's recording",
                ));
            }
            None => Alignment::usual([a, b]),
            Some(_) if a.is_replica() != b.is_replica() => {
                return Err(Failure::trouble(
                    "a client's ticks are lined up with the host's already, so give no --align",
                ));
            }
            Some(word) if word.eq_ignore_ascii_case("world") => Alignment::World,
            Some(mark) => Alignment::From([super::resolve(a, mark)?, super::resolve(b, mark)?]),
        };
        if let (Alignment::From([start, _]), Some(to)) = (options.alignment, options.to)
            && to < start
        {
            return Err(Failure::trouble(format!(
                "--to, tick {to}, is before the mark, tick {start}"
            )));
        }
        Ok(options)
    }
}

impl Report<'_> {
    fn headline(&self) -> String {
        let [a, b] = self.recordings;
        let build = |recording: &Recording| {
            format!("{} ({})", recording.header().program, recording.header().build)
        };
        let Some(first) = &self.diff.first else {
            let builds =
                if self.diff.other_build { ", though different builds made them" } else { "" };
            let builds = builds.to_owned()
                + &self
                    .diff
                    .first_input
                    .map(|tick| format!("; the inputs differ in tick {tick}"))
                    .unwrap_or_default();
            return format!("same, {}{builds}", self.range());
        };
        let why = match (self.diff.kind, self.diff.first_input) {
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
            (_, Some(tick)) => format!("the inputs first differ in tick {tick}"),
            _ if self.diff.other_build => format!(
                "the same level and inputs gave another state, in different builds: {} and {}",
                build(a),
                build(b)
            ),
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
        let other = if first.tick_b == first.tick {
            String::new()
        } else {
            format!(" ({} in B)", first.tick_b)
        };
        format!("different from tick {}{other}: {why}", first.tick)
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
            Alignment::Replica(client) => {
                format!("in what the client saw, which is the host's {}", of(1 - client))
            }
            _ => format!("in A's {} and B's {}", of(0), of(1)),
        }
    }

    /// What the comparison of their ticks does not cover.
    fn remarks(&self) -> Vec<String> {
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
        remarks
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |f: &mut fmt::Formatter<'_>, lines: Vec<String>| {
            lines.iter().take(LISTED).try_for_each(|line| writeln!(f, "  {line}"))?;
            if lines.len() > LISTED {
                writeln!(f, "  and {} more", lines.len() - LISTED)
            } else {
                Ok(())
            }
        };
        writeln!(f, "{}", printable(&self.headline()))?;
        list(f, self.remarks().iter().map(|remark| printable(remark).into()).collect())?;
        let mut changes = Vec::from_iter(self.diff.first.iter().flat_map(|first| &first.changes));
        // A row that is missing and has no name is bookkeeping for one that has.
        changes.sort_by_key(|change| change.name.is_none() && &*change.field == "id");
        list(f, changes.iter().map(ToString::to_string).collect())?;
        if !self.diff.spread.is_empty() {
            writeln!(f, "then it spreads to")?;
            list(
                f,
                self.diff
                    .spread
                    .iter()
                    .map(|onset| format!("tick {}: {}", onset.tick, onset.difference))
                    .collect(),
            )?;
        }
        match self.diff.extents[..] {
            [_, .., last] if last.fields == 0 => {
                write!(f, "by tick {} they are the same again", last.tick)
            }
            [_, .., last] => write!(
                f,
                "by tick {} they differ in {} of {}",
                last.tick,
                counted(last.fields, "field"),
                counted(last.rows, "row")
            ),
            _ => Ok(()),
        }
    }
}
