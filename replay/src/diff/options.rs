//! What counts as a difference between two states.

use std::collections::BTreeMap;

use tintype_kernel::{Difference, Kind, RowMatch, Schema, State, Table, Tick, Value};

use super::matching::{self, Renumbering};
use super::{Alignment, pattern};
use crate::{ConditionError, Recording};

/// What counts as a difference.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// How far apart two fractional numbers may be.
    pub tolerance: Option<f32>,
    /// The same for what a pattern covers, as in [`Self::ignored`]. The last that does counts.
    pub tolerances: Vec<(String, f64)>,
    /// Each is `TABLE`, `TABLE.FIELD`, `*.FIELD`, `TABLE[ROW]` or `TABLE[ROW].FIELD`.
    pub ignored: Vec<String>,
    /// Whether rows that have names are matched by those.
    pub by_name: bool,
    /// Whether, failing that, rows are matched by what they hold, and their numbering is no difference.
    pub by_content: bool,
    /// Which ticks go together.
    pub alignment: Alignment,
    /// The first tick to compare, in the first recording.
    pub from: Option<Tick>,
    /// The last.
    pub to: Option<Tick>,
}

impl DiffOptions {
    /// The [usual alignment](Alignment::usual), and for two levels, rows by their content.
    pub fn usual(recordings: [&Recording; 2]) -> Self {
        let alignment = Alignment::usual(recordings);
        let by_content = alignment == Alignment::Session
            && !recordings[0].timeline().schema().is_inferred()
            && matches!(recordings.map(|it| it.at(Tick(0))),
                [Ok(a), Ok(b)] if a.record.inputs.commands != b.record.inputs.commands);
        Self { alignment, by_content, ..Self::default() }
    }

    /// Fails if a pattern names nothing in some schemas.
    pub fn check_pattern(pattern: &str, schemas: &[&Schema]) -> Result<(), ConditionError> {
        pattern::check(pattern, schemas)
    }

    /// Whether unequal states may count as the same.
    pub fn is_lenient(&self) -> bool {
        self.tolerance.is_some()
            || !self.tolerances.is_empty()
            || !self.ignored.is_empty()
            || self.by_name
            || self.by_content
    }

    /// The differences between two states that count.
    pub fn compare(&self, a: &State, b: &State) -> Vec<Difference> {
        let mut differences = Vec::new();
        if self.by_name || self.by_content {
            let (tables, mut renumbering) = (self.matched_tables(a, b), Renumbering::default());
            tables
                .iter()
                .for_each(|(tables, matches)| renumbering.note(tables.each_ref(), matches));
            for ([a, b], matches) in tables {
                let all = Difference::in_matches(&a, &b, matches).into_iter();
                differences.extend(all.filter(|it| self.by_name || !renumbering.explains(it, &a)));
            }
        } else {
            differences = a.differences(b, self.up_to());
        }
        differences.retain(|difference| !self.excuses(difference));
        differences
    }

    /// By table path, the rows that go together, where that is not by their ids.
    pub fn matches(&self, a: &State, b: &State) -> BTreeMap<String, Vec<RowMatch>> {
        let tables =
            if self.by_name || self.by_content { self.matched_tables(a, b) } else { Vec::new() };
        tables.into_iter().map(|([table, _], matches)| (table.schema().path(), matches)).collect()
    }

    /// The two recordings' ticks at a step from where they are aligned, unless one has ended.
    pub fn pair(&self, recordings: [&Recording; 2], step: u64) -> Option<[Tick; 2]> {
        Some([self.alignment.tick(recordings, 0, step)?, self.alignment.tick(recordings, 1, step)?])
    }

    /// The first step at which the first recording has come to a tick.
    pub fn step_at(&self, a: &Recording, tick: Tick) -> u64 {
        self.alignment.step(a, 0, tick)
    }

    /// The last kind of table, or of service, that is compared.
    pub(super) fn up_to(&self) -> Kind {
        if self.alignment == Alignment::Session { Kind::Session } else { Kind::World }
    }

    fn matched_tables(&self, a: &State, b: &State) -> Vec<([Table; 2], Vec<RowMatch>)> {
        let (mut tables, matcher) =
            (Vec::new(), if self.by_name { matching::by_name } else { matching::by_content });
        a.unequal_tables(b, self.up_to(), |a, b| {
            tables.push(([a.clone(), b.clone()], matcher([a, b])))
        });
        tables
    }

    fn excuses(&self, difference: &Difference) -> bool {
        let own = self.tolerances.iter().rfind(|(name, _)| pattern::covers(name, difference));
        let tolerance = own.map(|&(_, tolerance)| tolerance).or(self.tolerance.map(f64::from));
        self.ignored.iter().any(|name| pattern::covers(name, difference))
            || tolerance.is_some_and(|tolerance| are_close(&difference.a, &difference.b, tolerance))
    }
}

fn are_close(a: &Value, b: &Value, tolerance: f64) -> bool {
    match (a, b) {
        _ if a == b => true,
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| are_close(a, b, tolerance))
        }
        (Value::Double(a), Value::Double(b)) => (a - b).abs() <= tolerance,
        _ => {
            let is_close = |(a, b): (&f32, &f32)| {
                a.to_bits() == b.to_bits() || (a - b).abs() <= tolerance as f32
            };
            !a.floats().is_empty()
                && a.floats().len() == b.floats().len()
                && a.floats().iter().zip(b.floats()).all(is_close)
        }
    }
}
