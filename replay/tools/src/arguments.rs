//! The flags that several commands share.

use clap::Args;
use tintype_kernel::{Schema, Tick};
use tintype_replay::output::is_one_file;
use tintype_replay::{Alignment, Condition, DiffOptions, Recording, unseen_names};

use crate::failure::{Failure, Outcome};
use crate::output;
use crate::reading::resolve;

/// `--tick`, or `--frame`.
#[derive(Args, Default)]
pub struct Moment {
    /// A session tick, `end`, or the name of a mark
    #[arg(long, value_name = "T")]
    tick: Option<String>,
    /// A frame, or world tick, as it was run last
    #[arg(long, value_name = "N", conflicts_with = "tick")]
    frame: Option<u64>,
}

impl Moment {
    pub fn given(&self, recording: &Recording) -> Outcome<Option<Tick>> {
        let name = self.frame.map(|frame| format!("frame:{frame}")).or(self.tick.clone());
        name.map(|name| resolve(recording, &name)).transpose()
    }

    pub fn or_end(&self, recording: &Recording) -> Outcome<Tick> {
        Ok(self.given(recording)?.unwrap_or(recording.timeline().last()))
    }
}

/// `--from` and `--to`.
#[derive(Args, Clone)]
pub struct Stretch {
    /// The first tick: a session tick, frame:N, or the name of a mark
    #[arg(long, value_name = "T")]
    pub from: Option<String>,
    /// The last tick
    #[arg(long, value_name = "T")]
    pub to: Option<String>,
}

impl Stretch {
    pub fn ends(&self, recording: &Recording) -> Outcome<[Option<Tick>; 2]> {
        let [from, to] = [&self.from, &self.to]
            .map(|name| name.as_ref().map(|name| resolve(recording, name)).transpose());
        match [from?, to?] {
            [Some(from), Some(to)] if from > to => {
                Err(Failure::trouble(format!("--from, tick {from}, is after --to, tick {to}")))
            }
            ends => Ok(ends),
        }
    }

    /// Every tick, or every so many, with a bar for the progress.
    pub fn ticks(
        &self,
        recording: &Recording,
        every: usize,
    ) -> Outcome<impl Iterator<Item = Tick> + use<>> {
        let [from, to] = self.ends(recording)?;
        let (from, to) = (from.unwrap_or_default(), to.unwrap_or(recording.timeline().last()));
        let bar = output::progress(to);
        Ok((from.0..=to.0).step_by(every).inspect(move |&tick| bar.set_position(tick)).map(Tick))
    }
}

/// The ways to align, tolerate and ignore.
#[derive(Args, Default)]
pub struct Comparing {
    /// Let fractional numbers be this far apart; with NAME=, only those of a name as for --ignore
    #[arg(long, value_name = "[NAME=]X", allow_hyphen_values = true)]
    tolerance: Vec<String>,
    /// Leave out a TABLE, TABLE.FIELD, *.FIELD, TABLE[ROW] or TABLE[ROW].FIELD
    #[arg(long, value_name = "NAME")]
    ignore: Vec<String>,
    /// Line the two up from a mark, by world tick, by confirmed frame, or by session tick
    #[arg(long, value_name = "MARK|world|confirmed|session")]
    align: Option<String>,
    /// Match rows by their names, not their ids
    #[arg(long)]
    by_name: bool,
}

impl Comparing {
    pub fn is_given(&self) -> bool {
        self.by_name
            || self.align.is_some()
            || !self.tolerance.is_empty()
            || !self.ignore.is_empty()
    }

    pub fn options(&self, [a, b]: [&Recording; 2]) -> Outcome<DiffOptions> {
        let mut options = DiffOptions::usual([a, b]);
        self.excuse(&mut options, &[a, b].map(|recording| &**recording.timeline().schema()))?;
        warn_of_unseen_rows(&options, [a, b]);
        let is_mark = |word: &str| a.timeline().marks().iter().any(|mark| &*mark.name == word);
        let named = |word: &str| match word.to_lowercase().as_str() {
            "world" => Some(Alignment::World),
            "confirmed" if !is_mark(word) => Some(Alignment::Confirmed),
            "session" if !is_mark(word) => Some(Alignment::Session),
            _ => None,
        };
        match self.align.as_deref() {
            None if !is_one_file(a.path(), b.path()) && a.is_replica() && b.is_replica() => {
                return Err(Failure::trouble(
                    "both are what clients saw; compare each with the host's recording",
                ));
            }
            None => {}
            Some(_) if a.is_replica() != b.is_replica() => {
                return Err(Failure::trouble(
                    "a client's ticks are lined up with the host's already, so give no --align",
                ));
            }
            Some(word) if let Some(alignment) = named(word) => options.alignment = alignment,
            Some(mark) => {
                options.alignment = Alignment::From([resolve(a, mark)?, resolve(b, mark)?])
            }
        }
        Ok(options)
    }

    /// Adds all but the alignment to some options. Each name must be in one of the schemas.
    pub fn excuse(&self, options: &mut DiffOptions, schemas: &[&Schema]) -> Outcome<()> {
        let checked = |flag: &str, name: &str| match DiffOptions::check_pattern(name, schemas) {
            Ok(()) => Ok(name.to_owned()),
            Err(error) => Err(Failure::trouble(format!("{flag}: {error}"))),
        };
        options.by_name = self.by_name;
        for name in self.ignore.iter().flat_map(|names| listed(names)) {
            options.ignored.push(checked("--ignore", name)?);
        }
        for item in self.tolerance.iter().flat_map(|items| listed(items)) {
            let (name, number) =
                item.rsplit_once('=').map_or((None, item), |(name, number)| (Some(name), number));
            let tolerance = number.trim().parse().ok().filter(|x: &f64| *x >= 0.0);
            let tolerance = tolerance.ok_or_else(|| {
                Failure::trouble(format!("--tolerance must be 0 or more, and is `{number}`"))
            })?;
            match name {
                Some(name) => {
                    options.tolerances.push((checked("--tolerance", name.trim())?, tolerance))
                }
                None => options.tolerance = Some(tolerance as f32),
            }
        }
        Ok(())
    }
}

/// A row that neither has excuses nothing.
fn warn_of_unseen_rows(options: &DiffOptions, recordings: [&Recording; 2]) {
    for name in options.ignored.iter().chain(options.tolerances.iter().map(|(name, _)| name)) {
        let Some((row, _)) = name.split_once(']') else { continue };
        let unseen = recordings.map(|recording| {
            let timeline = recording.timeline();
            let is_missing = Condition::parse(&format!("{row}] missing"), timeline.schema());
            unseen_names(timeline, &is_missing).pop()
        });
        if let [Some(unseen), Some(_)] = unseen {
            crate::stderr::tell(format_args!("warning: `{name}`: {}", unseen.message));
        }
    }
}

/// The parts between commas, but for those in a row's brackets.
fn listed(text: &str) -> impl Iterator<Item = &str> {
    let mut open = 0;
    let parts = text.split(move |c| {
        open += i32::from(c == '[') - i32::from(c == ']');
        c == ',' && open <= 0
    });
    parts.map(str::trim)
}
