//! Names that no tick has. `objects[crat] missing` holds for ever, and so checks nothing.

use std::collections::{BTreeMap, BTreeSet};

use tintype_kernel::{Edit, Schema, TableId, TableSchema, Text, Tick, TickRecord, Value};

use super::Condition;
use super::expression::Expression;
use super::literal::Literal;
use crate::Timeline;
use crate::path::Index;
use crate::path::word::Word;
use crate::text::{is_slip, suggest};

/// A name in a condition that is in no tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnseenName {
    /// Which of the conditions has it.
    pub condition: usize,
    /// Whether, without quotes, it is one slip from a name that there is, or a value of several
    /// words. The condition must not then count as having held. Any other may be of something
    /// that never came about.
    pub is_slip: bool,
    /// What to tell its author.
    pub message: String,
}

/// Stands in for a field whose texts are the messages' names.
const MESSAGE: &str = "$message";

/// Text that a condition expects to find in some field.
struct Mention<'a> {
    condition: usize,
    field: &'a str,
    word: &'a Word,
    /// If it is a row's name, the path of that row's table.
    row_of: Option<&'a str>,
}

/// For the fields of some names, each text that has been in one, and in which tables.
struct Seen<'a> {
    fields: BTreeMap<&'a str, BTreeMap<Text, BTreeSet<TableId>>>,
    schema: &'a Schema,
}

/// Looks through a timeline for the rows that conditions name, and the words without quotes that
/// they compare with. A copy's name, such as `crate~2`, stands for its source's.
pub fn unseen_names<'a>(
    timeline: &Timeline,
    conditions: impl IntoIterator<Item = &'a Condition>,
) -> Vec<UnseenName> {
    let mut unseen = Vec::from_iter(conditions.into_iter().enumerate().flat_map(mentions));
    let fields = unseen.iter().map(|mention| (mention.field, BTreeMap::new())).collect();
    let (mut seen, mut next) = (Seen { fields, schema: timeline.schema() }, Tick(0));
    while !unseen.is_empty() && next < timeline.lineage().next() {
        // Whoever reads the ticks themselves reports any damage.
        let records = timeline.records_around(next).unwrap_or_default();
        next = Tick(records.last().map_or(next, |record| record.tick).0 + 1);
        if records.iter().filter(|record| seen.note(record)).count() > 0 {
            unseen.retain(|mention| !seen.has(mention));
        }
    }
    unseen.iter().map(|mention| seen.report(mention)).collect()
}

fn mentions((index, condition): (usize, &Condition)) -> Vec<Mention<'_>> {
    let mention = |field, word, row_of| Some(Mention { condition: index, field, word, row_of });
    let mentions = condition.expression.walk().into_iter().filter_map(|part| match part {
        Expression::Path(path) | Expression::Previous(path) | Expression::Changed(path) => {
            match &path.row {
                Index::One(row) if row.text.parse::<u64>().is_err() => {
                    mention("name", row, Some(&*path.table_path))
                }
                _ => None,
            }
        }
        Expression::Test(_, subject, Literal::Text(word)) if !word.is_quoted => {
            mention(subject.path()?.field_name.as_ref()?, word, None)
        }
        Expression::Test(_, subject, Literal::Either(meanings))
            if let [Literal::Text(word)] = &meanings[..]
                && !word.is_quoted =>
        {
            mention(subject.path()?.field_name.as_ref()?, word, None)
        }
        Expression::Sent(name, _) => mention(MESSAGE, name, None),
        _ => None,
    });
    let mut mentions = Vec::from_iter(mentions);
    mentions.sort_by_key(|mention| mention.row_of.is_none());
    mentions
}

fn each_text(value: &Value, visit: &mut impl FnMut(&Text)) {
    match value {
        Value::Text(text) => visit(text),
        Value::List(items) => items.iter().for_each(|item| each_text(item, visit)),
        Value::Map(entries) => {
            entries.iter().flat_map(|(key, it)| [key, it]).for_each(|it| each_text(it, visit))
        }
        _ => {}
    }
}

impl Mention<'_> {
    /// Its text up to a copy's `~2`, and that.
    fn source_and_suffix(&self) -> (&str, &str) {
        let text = &*self.word.text;
        let suffix = text.rfind('~').filter(|&at| text[at + 1..].parse::<u64>().is_ok());
        text.split_at(suffix.unwrap_or(text.len()))
    }
}

impl Seen<'_> {
    /// Says whether there was anything new.
    fn note(&mut self, record: &TickRecord) -> bool {
        let mut is_news = false;
        if let Some(names) = self.fields.get_mut(MESSAGE) {
            for message in &record.messages {
                if !names.contains_key(&*message.name) {
                    is_news |= names.insert(Text::from(&*message.name), BTreeSet::new()).is_none();
                }
            }
        }
        for change in &record.changes {
            let Some(table) = self.schema.tables.get(usize::from(change.table.0)) else { continue };
            let first = if let Edit::Set { field, .. } = change.edit { field.into() } else { 0 };
            for (field, value) in table.fields.iter().skip(first).zip(change.edit.values()) {
                let name = if &*field.name == TableSchema::KEY { "name" } else { &field.name };
                if let Some(texts) = self.fields.get_mut(name) {
                    each_text(value, &mut |text| {
                        is_news |= texts.entry(text.clone()).or_default().insert(change.table)
                    });
                }
            }
        }
        is_news
    }

    fn paths(&self, tables: &BTreeSet<TableId>) -> Vec<String> {
        tables.iter().map(|id| self.schema.tables[usize::from(id.0)].path()).collect()
    }

    fn has(&self, mention: &Mention) -> bool {
        let (texts, Word { text, is_quoted }) = (&self.fields[mention.field], mention.word);
        let (source, suffix) = mention.source_and_suffix();
        let Some(table) = mention.row_of else {
            return texts
                .keys()
                .any(|seen| [text, source].iter().any(|it| seen.eq_ignore_ascii_case(it)));
        };
        // A source may be in any table, as a template is.
        !suffix.is_empty() && texts.contains_key(source)
            || texts.get(text).is_some_and(|tables| {
                *is_quoted || self.paths(tables).iter().any(|path| path == table)
            })
    }

    fn report(&self, mention: &Mention) -> UnseenName {
        let (&Mention { condition, field, row_of, .. }, Word { text, is_quoted }) =
            (mention, mention.word);
        let (texts, (source, suffix)) = (&self.fields[field], mention.source_and_suffix());
        let is_nearby = |tables: &BTreeSet<TableId>| {
            row_of.is_none_or(|table| self.paths(tables).iter().any(|path| path == table))
        };
        let slips = texts.iter().filter(|(name, _)| !is_quoted && is_slip(source, name));
        let meant = slips.min_by_key(|(_, tables)| !is_nearby(tables));
        let is_slip_nearby = meant.is_some_and(|(name, tables)| name != text && is_nearby(tables));
        if let Some((table, elsewhere)) = row_of.zip(texts.get(text)).filter(|_| !is_slip_nearby) {
            let elsewhere = self.paths(elsewhere).join("` and `");
            let message = format!(
                "`{text}` is in `{elsewhere}`, and in no tick in `{table}`; if that is meant, put it in quotes"
            );
            return UnseenName { condition, is_slip: false, message };
        }
        // It may be a word with the start of another condition after it.
        let is_several_words =
            row_of.is_none() && field != MESSAGE && text.contains(char::is_whitespace);
        let nearby = texts.iter().filter(|(_, tables)| is_nearby(tables));
        let suggestion = match meant {
            Some((name, _)) => format!("did you mean `{name}{suffix}`? If not, put it in quotes"),
            None if is_several_words => "if that is all one text, put it in quotes".into(),
            None => suggest(source, nearby.map(|(name, _)| name)),
        };
        let message = match row_of {
            Some(_) => format!("in no tick is anything called `{text}`; {suggestion}"),
            None if field == MESSAGE => format!("in no tick is `{text}` sent; {suggestion}"),
            None => format!("in no tick is any `{field}` `{text}`; {suggestion}"),
        };
        UnseenName { condition, is_slip: meant.is_some() || is_several_words, message }
    }
}
