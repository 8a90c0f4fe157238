//! Names that no tick has. `objects[crat] missing` holds for ever, and so checks nothing.

use std::collections::{BTreeMap, BTreeSet};

use tintype_kernel::{Edit, Schema, Text, Tick, TickRecord, Value};

use super::{Condition, Literal, Subject};
use crate::Timeline;
use crate::path::Word;
use crate::text::{is_slip, suggest};

/// A name in a condition that is in no tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnseenName {
    /// Which of the conditions has it.
    pub condition: usize,
    /// Whether it is one slip from a name that there is, and is not in quotes. The condition must
    /// not then count as having held. Any other may be of something that never came about.
    pub is_slip: bool,
    /// What to tell its author.
    pub message: String,
}

/// Text that a condition expects to find in some field.
#[derive(Clone, Copy)]
struct Mention<'a> {
    condition: usize,
    field: &'a str,
    text: &'a str,
    is_quoted: bool,
    is_row: bool,
}

/// All that has been in the fields of some names, in any table.
struct Seen<'a>(BTreeMap<&'a str, BTreeSet<Text>>);

/// Looks through a timeline for the rows that conditions name, and the words without quotes that
/// they compare with. A copy's name, such as `crate~2`, stands for its source's.
pub fn unseen_names<'a>(
    timeline: &Timeline,
    conditions: impl IntoIterator<Item = &'a Condition>,
) -> Vec<UnseenName> {
    let mut unseen = Vec::from_iter(conditions.into_iter().enumerate().flat_map(mentions));
    let mut seen = Seen(unseen.iter().map(|mention| (mention.field, BTreeSet::new())).collect());
    let mut next = Tick(0);
    while !unseen.is_empty() && next < timeline.lineage().next() {
        // Whoever reads the ticks themselves reports any damage.
        let records = timeline.records_around(next).unwrap_or_default();
        next = Tick(records.last().map_or(next, |record| record.tick).0 + 1);
        if records.iter().fold(false, |any, record| seen.note(record, timeline.schema()) | any) {
            unseen.retain(|mention| !seen.has(mention));
        }
    }
    unseen.iter().map(|mention| seen.report(mention)).collect()
}

fn mentions<'a>((index, condition): (usize, &'a Condition)) -> Vec<Mention<'a>> {
    let Subject::Value(path) = &condition.subject else { return Vec::new() };
    let row = path.row.text.parse::<u64>().is_err().then_some(("name", &path.row, true));
    let value = match (&path.column, &condition.literal) {
        (Some(column), Literal::Text(word)) if !word.is_quoted => {
            Some((&*column.name, word, false))
        }
        _ => None,
    };
    let mention = |(field, word, is_row): (&'a str, &'a Word, bool)| Mention {
        condition: index,
        field,
        text: &word.text,
        is_quoted: word.is_quoted,
        is_row,
    };
    row.into_iter().chain(value).map(mention).collect()
}

impl Mention<'_> {
    /// Without a copy's number.
    fn source(&self) -> &str {
        let copy = self.text.rsplit_once('~').filter(|(_, number)| number.parse::<u64>().is_ok());
        copy.map_or(self.text, |(source, _)| source)
    }
}

impl Seen<'_> {
    /// Says whether there was anything new.
    fn note(&mut self, record: &TickRecord, schema: &Schema) -> bool {
        let mut is_news = false;
        for change in &record.changes {
            let Some(table) = schema.tables.get(usize::from(change.table.0)) else { continue };
            let first = if let Edit::Set { field, .. } = change.edit { field.into() } else { 0 };
            for (field, value) in table.fields.iter().skip(first).zip(change.edit.values()) {
                if let Value::Text(text) = value
                    && let Some(texts) = self.0.get_mut(&*field.name)
                {
                    is_news |= texts.insert(text.clone());
                }
            }
        }
        is_news
    }

    fn has(&self, mention: &Mention) -> bool {
        let texts = &self.0[mention.field];
        [mention.text, mention.source()].into_iter().any(|wanted| {
            texts.contains(wanted)
                || !mention.is_row && texts.iter().any(|text| text.eq_ignore_ascii_case(wanted))
        })
    }

    fn report(&self, mention: &Mention) -> UnseenName {
        let (Mention { condition, field, text, .. }, source) = (*mention, mention.source());
        let known = &self.0[field];
        let meant = known.iter().find(|name| is_slip(source, name)).filter(|_| !mention.is_quoted);
        let suggestion = match meant {
            Some(name) => format!("did you mean `{name}`? If not, put it in quotes"),
            None => suggest(source, known),
        };
        let message = match mention.is_row {
            true => format!("in no tick is anything called `{text}`; {suggestion}"),
            false => format!("in no tick is any `{field}` `{text}`; {suggestion}"),
        };
        UnseenName { condition, is_slip: meant.is_some(), message }
    }
}
